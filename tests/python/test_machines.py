"""A whole machine as an FMU."""

import fmpy
import numpy as np
import pytest
from fmpy.validation import validate_fmu
from host import ROOT, pack, run, unpack
from numpy.testing import assert_array_equal

SCENE = ROOT / "scenes/excavator.toml"
VALVES = ["boom", "arm", "bucket", "slew", "left", "right"]


@pytest.fixture(scope="module")
def excavator(tmp_path_factory):
    return pack(SCENE, tmp_path_factory.mktemp("excavator") / "excavator.fmu")


def test_included_objects_have_structured_names(excavator):
    assert validate_fmu(str(excavator)) == []
    description = fmpy.read_model_description(str(excavator))
    assert description.variableNamingConvention == "structured"
    causality = {variable.name: variable.causality for variable in description.modelVariables}
    assert all(causality[f"digger.{valve}_valve.opening"] == "input" for valve in VALVES)
    assert causality["body.digger.left.frame.mass"] == "parameter"
    height = next(
        unknown
        for unknown in description.initialUnknowns
        if unknown.variable.name == "digger.bucket.position[3]"
    )
    bodies = {known.name for known in height.dependencies if known.name.startswith("body.")}
    assert "body.digger.bucket.position[3]" in bodies
    assert all(name.startswith("body.digger.bucket.") for name in bodies)


def test_the_excavator_is_driven_by_its_valves(excavator):
    """Each second, one lever is pulled and the others are let go."""
    levers = [["boom"], ["arm"], ["bucket"], ["slew"], ["left", "right"]]
    moved = ["boom_pin.position", "arm_pin.position", "bucket_pin.position", "slew.position"]
    moved = [f"digger.{name}" for name in [*moved, "carbody.position[1]"]]
    columns = [("time", float)] + [(f"digger.{valve}_valve.opening", float) for valve in VALVES]
    rows = [
        (second + part, *(float(valve in pulled) for valve in VALVES))
        for second, pulled in enumerate(levers)
        for part in (0.0, 0.99)
    ]
    result = fmpy.simulate_fmu(
        str(excavator),
        stop_time=len(levers),
        output_interval=0.01,
        input=np.array(rows, columns),
        output=moved,
    )
    for second, name in enumerate(moved):
        start, before, after = np.interp([0, second, second + 1], result["time"], result[name])
        assert abs(before - start) < 0.03, name
        assert 0.15 < after - before < 1.5, name


def test_replaying_the_excavators_work_gives_the_same_bits(excavator, tmp_path, instantiate):
    rows = run(SCENE, tmp_path, "simulation.duration=6")
    slave = instantiate(unpack(excavator))
    slave.initialize()
    assert_array_equal(slave.replay(rows[:-1]), slave.expected(rows[1:]))
    assert rows["digger.bucket.payload"].max() > 100.0
