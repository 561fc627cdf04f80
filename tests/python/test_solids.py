"""A solid through the FMU, and in the command's grids and VTK files."""

import json

import numpy as np
import pytest
from fmpy.validation import validate_fmu
from host import LANE, gault, pack, read_signals, run, succeed, unpack
from numpy.testing import assert_array_equal
from test_vtk import index, read

MIDDLE = 70
# In place of the wheel, a belt that runs a little faster than it travels.
BELT = [
    "body.wheel.shapes=[{ box = [0.8, 0.45, 0.2], position = [0, 0, -0.27] }]",
    "body.wheel.belt.speed=1.2",
    "body.wheel.path[2].rotation_deg=[0, -3, 0]",
    "body.wheel.path[3].rotation_deg=[0, -3, 0]",
]


@pytest.fixture(scope="module")
def lane(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lane")
    succeed("run", LANE, "--out", folder, "--vtk", "--vtk-interval=1", overrides=[])
    return folder


@pytest.mark.parametrize("overrides", [[], BELT], ids=["wheel", "belt"])
def test_the_fmu_equals_the_command_bit_for_bit_and_rolls_back(instantiate, tmp_path, overrides):
    rows = run(LANE, tmp_path, *overrides)
    assert rows["wheel.force[3]"][MIDDLE] > 1000
    assert rows["rut.rut_depth"][-1] > 0.01
    assert rows["rut.plastic_strain"][-1] > 0.01
    fmu = pack(LANE, tmp_path / "lane.fmu", *overrides)
    assert validate_fmu(str(fmu)) == []
    slave = instantiate(unpack(fmu))
    assert ("wheel.belt_speed" in slave.inputs) == bool(overrides)
    slave.initialize()
    assert_array_equal(slave.replay(rows[:MIDDLE]), slave.expected(rows[1 : MIDDLE + 1]))
    state = slave.fmu.getFMUstate()
    for saved in (state, slave.fmu.deSerializeFMUstate(slave.fmu.serializeFMUstate(state)), None):
        assert_array_equal(slave.replay(rows[MIDDLE:-1]), slave.expected(rows[MIDDLE + 1 :]))
        if saved:
            slave.fmu.setFMUstate(saved)


def test_a_caps_parameter_acts_as_its_override_does(instantiate, tmp_path, lane):
    rows = run(LANE, tmp_path, "soil.forest.cap.compression=6e4")
    assert rows["rut.compaction"][-1] != read_signals(lane)["rut.compaction"][-1]
    slave = instantiate(unpack(pack(LANE, tmp_path / "lane.fmu")))
    slave.initialize({"soil.forest.cap.compression": 6e4})
    assert_array_equal(slave.replay(rows[:-1]), slave.expected(rows[1:]))


def test_check_says_which_method_a_solid_uses():
    assert "lane: 31 x 13 x 8 particles 0.1 m apart, forest, by the fast method" in (
        gault("check", LANE).stdout
    )
    assert "implicit method" in gault("check", LANE, "--set=solid.lane.method=implicit").stdout


def test_the_solids_grid_is_on_the_map_and_within_the_terrains(lane):
    header = dict(line.split() for line in (lane / "lane.asc").read_text().splitlines()[:6])
    corner = [float(header[key]) for key in ("xllcorner", "yllcorner")]
    assert corner == pytest.approx([499998.5, 6999999.4], abs=1e-6, rel=0)
    solid, site = (np.loadtxt(lane / f"{name}.asc", skiprows=6) for name in ("lane", "site"))
    assert site[9:21, 10:40] == pytest.approx(solid, abs=1e-9, rel=0)
    assert solid[5, 13] == pytest.approx(300 - read_signals(lane)["rut.rut_depth"][-1], abs=1e-9)
    assert (lane / "lane-map.png").is_file()
    peak = json.loads((lane / "summary.json").read_text())["peak_awake_particles"]
    assert peak == read_signals(lane)["lane.awake_particles"].max() > 0


def test_a_grid_has_no_data_beside_a_turned_solid(tmp_path):
    run(LANE, tmp_path, "simulation.duration=0", "solid.lane.rotation_deg=[0,0,20]")
    heights = np.loadtxt(tmp_path / "lane.asc", skiprows=6)
    assert set(heights.ravel()) == {-9999, 300}
    assert (heights == 300).sum() == pytest.approx(30 * 12, rel=0.03)


def test_vtk_has_the_solid_as_hexahedra_in_a_hole_in_the_terrain(lane):
    frames, row = index(lane), read_signals(lane)[100]
    start, solid = (read(frames[time]["solid lane"]) for time in (0, 1))
    a, b, _, d, e = start["points"][start["cells"]].transpose(1, 0, 2)[:5]
    assert (np.cross(b - a, d - a) * (e - a)).sum(axis=1) == pytest.approx([1e-3] * (30 * 12 * 7))
    assert solid["points"] - solid["displacement"] == pytest.approx(start["points"], abs=1e-9)
    near = np.linalg.norm(start["points"] - [99.85, 200.05, 9.9], axis=1) < 0.08
    # A probe's stress is a mean over a spacing each way, with a tent's weight.
    offsets = np.abs(start["points"] - [99.85, 200.05, 9.9]) / 0.1
    tents = [np.clip(1 - np.abs(offsets + side), 0, None) for side in (-0.5, 0.5)]
    weights = ((tents[0] + tents[1]) / 2).prod(axis=1)
    for name, weight in (("stress", weights), ("strain", near / near.sum())):
        expected = [row[f"rut.{name}[{part}]"] for part in (1, 2, 3, 6, 4, 5)]
        assert weight @ solid[name] == pytest.approx(expected)
    assert weights @ solid["pressure"] == pytest.approx(row["rut.pressure"])
    for name in ("plastic_strain", "compaction"):
        assert solid[name][near].mean() == pytest.approx(row[f"rut.{name}"])
    assert np.abs(solid["velocity"]).max() > 0.05
    site = read(frames[1]["terrain site"])
    middles = np.abs(site["points"][site["cells"]].mean(axis=1) - [100, 200, 10])
    assert not ((middles[:, 0] < 1.49) & (middles[:, 1] < 0.59)).any()
    assert len(middles) >= 49 * 29 - 31 * 13
