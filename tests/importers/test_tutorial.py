"""The Modelica tutorial, as its reader would run it."""

import re
import subprocess

import pytest
from host import ROOT
from manual import blocks
from openmodelica import PACKAGES


def test_the_tutorials_wheel_drives_as_that_of_the_fmi_tutorial_does(tmp_path):
    installed = "PREFIX/share/gault/modelica/Gault/package.mo"
    for block in blocks(ROOT / "docs/tutorials/modelica.md"):
        if block.mark == "file":
            code = block.code.replace(installed, str(PACKAGES[0]))
            (tmp_path / block.argument).write_text(code, encoding="utf-8")
    done = subprocess.run(["omc", "run.mos"], cwd=tmp_path, capture_output=True, text=True)
    assert "The simulation finished successfully" in done.stdout, done.stdout + done.stderr
    assert "warning" not in done.stdout.lower(), done.stdout
    (stated,) = [it.code for it in blocks(ROOT / "docs/tutorials/fmi.md") if it.language == "text"]
    expected = [float(number) for number in re.findall(r"\d+\.\d+", stated)]
    assert [float(it) for it in done.stdout.split()[-2:]] == pytest.approx(expected, rel=0.15)
