"""A few seeded cases of the fuzzers of calls. `make fuzz` runs them for longer."""

import subprocess
import sys

import pytest
from host import ROOT


@pytest.mark.parametrize(("target", "cases"), [("c_calls", 12), ("fmi_calls", 8)])
def test_random_calls_do_no_harm(target, cases):
    command = [sys.executable, ROOT / "tests/fuzz/calls/main.py", target, f"--cases={cases}"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert f"{target}: {cases} cases" in result.stdout
