"""The MultiBody components beside the plain ones, if MODELICAPATH has the standard library."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from openmodelica import at, mean

SEARCHED = os.environ.get("MODELICAPATH", "")
FOLDERS = [Path(folder) for folder in SEARCHED.split(os.pathsep) if folder]
pytestmark = pytest.mark.skipif(
    not any(any(folder.glob("Modelica*/Mechanics/MultiBody")) for folder in FOLDERS),
    reason="MODELICAPATH has no Modelica Standard Library",
)

# A tool's own ModelicaServices resolves URIs. The one in the library's source does not.
LIBRARY = f"""
setModelicaPath({json.dumps(SEARCHED, ensure_ascii=False)});
loadModel(Complex); loadModel(ModelicaServices); loadModel(Modelica);
loadString("within ModelicaServices.ExternalReferences;
  function loadResource
    input String uri;
    output String fileReference;
  algorithm
    fileReference := OpenModelica.Scripting.uriToFilename(uri);
  end loadResource;");
getErrorString();
"""


def pair(simulate, name):
    return simulate(f"Gault.MultiBody.Examples.{name}", LIBRARY), simulate(f"Gault.Examples.{name}")


@pytest.mark.parametrize(
    ("model", "twin"),
    [
        ("Gault.MultiBody.Examples.QuarterCar", "Gault.Examples.QuarterCar"),
        ("Checks.Skewed", "Checks.KnownLoad"),
    ],
)
def test_quarter_car_matches_the_plain_one(simulate, model, twin):
    framed, plain = simulate(model, LIBRARY), simulate(twin)
    times = np.linspace(0, 5, 101)
    assert at(framed, "track.s", times) == pytest.approx(at(plain, "x", times), rel=0.02, abs=0.005)
    assert at(framed, "lift.s", times) == pytest.approx(at(plain, "bodyZ", times), abs=0.002)
    sinkage = mean(framed, "corner.wheel.sinkage", 3, 5)
    assert sinkage == pytest.approx(mean(plain, "wheel.sinkage", 3, 5), rel=0.03)


def test_four_wheels_match_the_plain_ones(simulate):
    framed, plain = pair(simulate, "FourWheels")
    times = np.linspace(0, 7, 71)
    for axis, plain_axis, sign, within in [(1, 1, 1, 0.1), (2, 3, 1, 0.005), (3, 2, -1, 0.1)]:
        expected = sign * at(plain, f"position[{plain_axis}]", times)
        assert at(framed, f"body.r_0[{axis}]", times) == pytest.approx(expected, abs=within)
    loads = [mean(framed, f"corner[{i}].wheel.force[2]", 5, 7) for i in (1, 2, 3, 4)]
    assert sum(loads) == pytest.approx(1600 * 9.81, rel=0.01)


def test_blade_matches_the_plain_one(simulate):
    framed, plain = pair(simulate, "Grading")
    assert at(framed, "track.s", 5.0) == pytest.approx(at(plain, "x", 5.0), rel=0.02)
    for axis, plain_axis in [(1, 1), (2, 3)]:
        expected = mean(plain, f"blade.force[{plain_axis}]", 2, 5)
        assert mean(framed, f"blade.force[{axis}]", 2, 5) == pytest.approx(expected, rel=0.02)
