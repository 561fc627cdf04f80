"""`gault solve`, and the choice of a solver in an FMU."""

import numpy as np
import pytest
from fmpy.fmi1 import FMICallException
from host import ROOT, gault, pack, run, succeed, unpack

SHAKING = ROOT / "scenes" / "rock" / "shaking.toml"
SHORT = "simulation.duration=0.2"


@pytest.fixture(scope="module")
def problem(tmp_path_factory):
    folder = tmp_path_factory.mktemp("problem")
    options = ["--out", folder, "--no-report", "--contact-problem"]
    succeed("run", SHAKING, *options, overrides=["simulation.duration=0.002"])
    return folder / "contact_problem.dat"


def test_a_runs_step_is_solved_into_one_number_a_line(problem, tmp_path):
    result = gault("solve", problem, "--out", tmp_path / "r.txt")
    said = dict(line.split()[:2] for line in result.stdout.splitlines())
    assert (result.returncode, list(said)) == (0, ["residual", "iterations", "time"])
    assert float(said["residual"]) < 1e-8
    weight = 2600 * (0.216 + 0.144) * 9.81
    assert np.loadtxt(tmp_path / "r.txt")[::3].sum() == pytest.approx(1e-3 * weight, rel=0.1)


def test_a_missed_tolerance_fails_and_still_gives_the_best(problem, tmp_path):
    options = ["--solver=fixed_point", "--max-iterations=2", "--out", tmp_path / "r.txt"]
    result = gault("solve", problem, *options)
    assert (result.returncode, "did not reach" in result.stderr) == (1, True)
    assert np.isfinite(np.loadtxt(tmp_path / "r.txt")).all()


def test_bad_input_is_refused(problem, tmp_path):
    for arguments, words in [
        ([problem, "--solver=gauss"], "gauss_seidel"),
        ([problem, "--out", problem], "overwrite"),
        ([problem, "--tolerance=5"], "tolerance"),
        ([tmp_path / "none.dat"], "none.dat"),
        ([SHAKING], "shaking.toml:1"),
    ]:
        result = gault("solve", *arguments)
        assert (result.returncode, words in result.stderr) == (2, True), result.stderr


def test_an_fmus_parameters_pick_its_stepper_and_its_solver(instantiate, tmp_path):
    folder = unpack(pack(SHAKING, tmp_path / "shaking.fmu"))
    keys = ["simulation.solver.stepper", "simulation.solver.friction_solver"]
    picked = [f"{keys[0]}='schatzman_paoli'", f"{keys[1]}='proximal'"]
    slave, rows = instantiate(folder), run(SHAKING, tmp_path / "run", SHORT, *picked)
    assert "2 is schatzman_paoli" in slave.variables[keys[0]].description
    with pytest.raises(FMICallException):
        instantiate(folder).initialize({keys[0]: 3})
    slave.initialize(dict(zip(keys, [2, 8], strict=True)))
    assert (slave.replay(rows[:-1]) == slave.expected(rows[1:])).all()
    assert (rows != run(SHAKING, tmp_path / "usual", SHORT))[-1]
