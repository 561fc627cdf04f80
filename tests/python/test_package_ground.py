"""The Python package: ground and particles as arrays."""

from pathlib import Path

import numpy as np
import pytest
from host import LANE, STRIP, run
from numpy.testing import assert_allclose, assert_array_equal

import gault

PATCH = np.s_[5:8, 10:15]


@pytest.fixture
def world():
    return gault.load(STRIP, {"terrain.ground.size": [6.0, 5.0]})


def test_heights_are_those_that_the_command_writes_with_y_rising(tmp_path):
    scene = gault.SCENES / "bulldoze.toml"
    run(scene, tmp_path, "simulation.duration=1.5")
    world = gault.load(scene)
    world.run(1.5, [])
    ground = world.terrain()
    heights = ground.heights()
    written = np.loadtxt(tmp_path / "ground.asc", skiprows=6)[::-1]
    assert_allclose(heights + ground.map_position[2], written, atol=1e-4)
    assert heights.shape == ground.shape == (len(ground.y), len(ground.x)) == (100, 160)
    assert ground.height_at(ground.x[7], ground.y[31]) == pytest.approx(heights[31, 7], abs=1e-12)
    cut = np.maximum(ground.initial_heights() - heights, 0).sum() * ground.cell**2
    assert ground.earthworks()["cut"] == pytest.approx(cut, rel=1e-6)
    assert cut > 0.01
    for region in (PATCH, np.s_[-3:, :-100], np.s_[90:999, :], np.s_[5:5, :], np.s_[9:3, 500:]):
        assert_array_equal(ground.heights(region), heights[region], strict=True)


def test_changes_keep_a_copy_of_the_heights_current(world):
    ground = world.terrain()
    assert ground.heights(ground.touched()).size == 0
    mine, revision = ground.heights(), ground.revision
    world.run(0.6, [])
    for region in ground.changes(revision):
        mine[region] = ground.heights(region)
    assert_array_equal(mine, ground.heights())
    assert np.count_nonzero(mine[ground.touched()]) == np.count_nonzero(mine) > 0
    assert ground.heights(ground.touched()).size < mine.size


def test_heights_that_are_set_are_read_back_and_weighed(world):
    ground = world.terrain("ground")
    wanted = np.arange(15).reshape(5, 3).T / 500
    ground.set_heights(wanted, PATCH)
    assert_allclose(ground.heights()[PATCH], wanted, atol=1e-9)
    volume = wanted.sum() * ground.cell**2
    assert ground.earthworks(PATCH)["fill"] == pytest.approx(volume)
    assert (
        ground.earthworks(np.s_[20:, :]) == ground.earthworks(np.s_[:0, :]) == {"cut": 0, "fill": 0}
    )
    assert ground.mass("loam")["received"] == pytest.approx(volume * world.soils["loam"]["density"])
    ground.set_heights(-0.1)
    assert_allclose(ground.heights(), -0.1, atol=1e-9)


def test_soil_and_compaction_are_set_and_read_by_depth():
    layers = [{"soil": "sand-1", "depth": 0.5}]
    world = gault.load(STRIP, {"terrain.ground.layers": layers})
    ground, names = world.terrain(), list(world.soils)
    ground.set_soil("sand-1", PATCH, bottom=0.2)
    expected = np.zeros(ground.shape)
    expected[PATCH] = 1
    assert_array_equal(ground.soil_share("sand-1", depth=0.05), expected)
    assert_array_equal(ground.soils(depth=0.05) == names.index("sand-1"), expected)
    assert (ground.soils(PATCH, depth=0.35) == names.index("loam")).all()
    assert (ground.soils(PATCH, depth=2.0) == -1).all()
    ground.set_compaction(0.02, PATCH, bottom=0.2)
    assert_allclose(ground.compaction(depth=0.05), 0.02 * expected, atol=1e-6)


@pytest.mark.parametrize(
    ("misuse", "error", "words"),
    [
        (lambda g: g.set_heights(np.zeros((60, 50))), ValueError, r"\(60, 50\).*\(50, 60\)"),
        (lambda g: g.set_heights(np.zeros(15), PATCH), ValueError, r"\(15,\).*\(3, 5\)"),
        (lambda g: g.set_heights(np.zeros(5), PATCH), ValueError, r"\(5,\).*\(3, 5\)"),
        (lambda g: g.set_heights(np.nan, PATCH), ValueError, "heights"),
        (lambda g: g.set_heights(1j, PATCH), TypeError, "real numbers"),
        (lambda g: g.heights(np.s_[::2, :]), ValueError, "two slices"),
        (lambda g: g.heights(np.s_[3, 4]), ValueError, "two slices"),
        (lambda g: g.heights(np.s_[:]), ValueError, "two slices"),
        (lambda g: g.height_at(99, 0), ValueError, "position"),
        (lambda g: g.set_soil("lome", bottom=0.1), KeyError, "lome"),
        (lambda g: g.changes(-1), ValueError, "since is -1"),
    ],
)
def test_misuse_raises_clearly_and_changes_nothing(world, misuse, error, words):
    before = world.snapshot().to_bytes()
    with pytest.raises(error, match=words):
        misuse(world.terrain())
    assert world.snapshot().to_bytes() == before


def test_ground_is_found_by_name_or_as_the_only_one():
    other = {"soil": "loam", "size": [1, 1], "position": [20, 0, 0]}
    world = gault.load(STRIP, {"terrain.other": other})
    assert world.terrain("other").x[0] == pytest.approx(19.55)
    with pytest.raises(ValueError, match=r"\['ground', 'other'\]"):
        world.terrain()
    with pytest.raises(KeyError, match="gruond"):
        world.terrain("gruond")
    with pytest.raises(KeyError, match="has no solid"):
        world.solid()


def test_particles_are_the_moving_soil_ahead_of_the_blade(world):
    assert world.particles()["position"].shape == (0, 3)
    world.run(1.0, [])
    particles = world.particles()
    assert len(set(particles["id"])) == world.statistics["particles"] > 20
    assert particles["mass"].sum() == pytest.approx(world.terrain().mass()["particles"])
    assert 0 < np.median(particles["position"][:, 0]) - world["blade.position[1]"] < 0.5
    assert particles["velocity"][:, 0].mean() > 0.1
    assert {list(world.soils)[place] for place in particles["soil"]} == {"loam"}


def test_a_solids_points_are_a_lattice_that_ruts():
    world = gault.load(LANE)
    assert {name: type(it) for name, it in world.grounds.items()} == {
        "site": gault.Terrain,
        "lane": gault.Solid,
    }
    lane = world.solid()
    start = lane.points()["position"]
    for axis in range(3):
        assert (np.diff(start[..., axis], axis=2 - axis) > 0).all()
    world.run(0.4, [])
    points = lane.points()
    assert_allclose(points["position"] - points["displacement"], start, atol=1e-5)
    assert points["displacement"][-1, ..., 2].min() < -0.03
    assert points["stress"].shape == (*points.shape, 6)
    assert_array_equal(lane.points(PATCH), points[:, 5:8, 10:15])
    assert lane.points(np.s_[:0, :]).size == 0
    assert lane.point_at([99.85, 200.05, 9.9])["stress"] == pytest.approx(world["rut.stress"])
    assert (lane.initial_heights() - lane.heights()).max() > 0.03
    assert np.isnan(lane.height_at(0, 0))
    assert_array_equal(world.terrain().map_position, [500000, 7000000, 300])


def test_a_beds_particles_smooth_into_its_soils_density():
    world = gault.load(Path(__file__).with_name("bin.toml"))
    world.step()
    bed = world.bed()
    assert bed.heights().shape == (6, 10)
    assert bed.map_position is None
    assert world.particles()["mass"].sum() == pytest.approx(sum(bed.mass().values()))
    fields = world.coarse_grain((0.1, 0, -0.15), (0.05, 0.05, 0.6), (3, 1, 2), width=0.04)
    assert fields.shape == (2, 1, 3)
    assert_allclose(fields["density"][0], world.soils["dirt-1"]["density"], rtol=0.15)
    assert (fields["density"][1] == 0).all()
