"""A few seeded cases of the fuzzers of calls, and what they have found."""

import subprocess
import sys

import pytest
from host import ROOT, STRIP, run


@pytest.mark.parametrize(("target", "cases"), [("c_calls", 12), ("fmi_calls", 8)])
def test_random_calls_do_no_harm(target, cases):
    command = [sys.executable, ROOT / "tests/fuzz/calls/main.py", target, f"--cases={cases}"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert f"{target}: {cases} cases" in result.stdout


@pytest.mark.parametrize("stepper", ["moreau_jean", "schatzman_paoli"])
def test_a_driven_body_that_could_bounce_feels_the_ground_as_a_spring(stepper, tmp_path):
    box = "{motion='coupled', restitution=0.5, position=[2,-2,0.2], shapes=[{box=[0.5,0.5,0.5]}]}"
    scene = [f"body.box={box}", "simulation.duration=0.1"]
    spook = run(STRIP, tmp_path, *scene)["box.force[3]"][-1]
    other = run(STRIP, tmp_path, *scene, f"simulation.solver.stepper={stepper}")["box.force[3]"][-1]
    assert spook > 1000
    assert other == pytest.approx(spook, rel=0.01)
