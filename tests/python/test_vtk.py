"""The series of `--vtk`, read back with meshio."""

from xml.etree import ElementTree

import meshio
import numpy as np
import pytest
from host import RUNAWAY, YARD, gault, read_signals, succeed


def run(folder, *options):
    succeed("run", YARD, "--out", folder, "--no-report", "--vtk", *options, overrides=[])
    return index(folder)


def index(folder):
    """Each time's files, by the name of their part."""
    frames = {}
    for entry in ElementTree.parse(folder / "run.pvd").iter("DataSet"):
        frame = frames.setdefault(round(float(entry.get("timestep")), 9), {})
        frame[entry.get("name")] = folder / entry.get("file")
    return frames


def read(path):
    """The grid's arrays, with its `points` and the points of its `cells`."""
    mesh = meshio.read(path)
    (cells,) = mesh.cells
    arrays = {name: values.squeeze() for name, values in mesh.point_data.items()}
    return arrays | {"points": mesh.points, "cells": cells.data}


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    folder = tmp_path_factory.mktemp("yard")
    return folder, run(folder, "--vtk-interval=0.5")


def test_every_frame_has_every_part(yard):
    _, frames = yard
    assert list(frames) == [0, 0.5, 1, 1.5, 2, 2.5, 3]
    for frame in frames.values():
        assert list(frame) == ["bodies", "particles", "terrain ground"]
        assert all(len(read(path)["cells"]) for name, path in frame.items() if name != "particles")
    assert ElementTree.parse(frames[0]["particles"]).find(".//Piece").get("NumberOfPoints") == "0"


def test_the_last_terrain_is_the_final_grid(yard):
    folder, frames = yard
    terrain = read(frames[3]["terrain ground"])
    x, y, z = terrain["points"].T
    heights = np.loadtxt(folder / "ground.asc", skiprows=6)[::-1]
    assert (z[np.lexsort((x, y))] == heights.ravel()).all()
    assert (terrain["height_change"] == z - 300).all()
    assert [x.min(), y.max()] == pytest.approx([499997.05, 7000001.95], abs=1e-6, rel=0)
    a, b, _, d = terrain["points"][terrain["cells"]].transpose(1, 0, 2)
    assert np.cross(b - a, d - a)[:, 2] == pytest.approx(np.full(59 * 39, 0.01))


def test_bodies_and_particles_agree_with_the_signals(yard):
    folder, frames = yard
    row = read_signals(folder)[200]
    bodies, particles = read(frames[2]["bodies"]), read(frames[2]["particles"])
    blade, ball, _, post = (bodies["body"] == number for number in range(4))
    center = [row[f"'red ball'.position[{axis}]"] for axis in (1, 2, 3)]
    assert np.linalg.norm(bodies["points"][ball] - center, axis=1) == pytest.approx(0.3)
    assert np.ptp(bodies["points"][post], axis=0) == pytest.approx([0.2, 0.2, 1.0])
    assert bodies["points"][blade][:, 2].min() == pytest.approx(299.9, abs=1e-9, rel=0)
    assert bodies["velocity"][blade][:, 0] == pytest.approx(0.8)
    assert len(set(particles["id"])) == len(particles["cells"]) > 50
    assert 0.5 < particles["mass"].sum() / row["ground.moving_mass"] <= 1 + 1e-9


def test_a_large_site_is_whole_and_at_full_detail_where_it_was_dug(yard, tmp_path):
    frames = run(tmp_path, "--vtk-interval=9", "--set=terrain.ground.size=[1000,1000]")
    large, small = (read(it[3]["terrain ground"]) for it in (frames, yard[1]))
    assert len(large["points"]) < 500_000
    assert np.ptp(large["points"][:, :2], axis=0) == pytest.approx(999.9)
    cuts = [(it["height_change"] < -0.05).sum() for it in (large, small)]
    assert cuts[0] == pytest.approx(cuts[1], rel=0.1)


def test_a_failed_run_keeps_its_frames_and_the_next_run_removes_only_those(tmp_path):
    assert gault("run", YARD, "--out", tmp_path, "--vtk", *RUNAWAY).returncode == 1
    assert list(index(tmp_path)) == [0, 0.1]
    (tmp_path / "vtk" / "bodies-mine.vtu").touch()
    succeed("run", YARD, "--out", tmp_path, "--no-report", overrides=["simulation.duration=0"])
    assert [path.name for path in (tmp_path / "vtk").iterdir()] == ["bodies-mine.vtu"]
    assert not (tmp_path / "run.pvd").exists()
    assert not (tmp_path / "report.html").exists()


@pytest.mark.parametrize("interval", ["0", "-1", "nan", "soon"])
def test_a_bad_interval_is_refused(tmp_path, interval):
    result = gault("run", YARD, "--out", tmp_path, "--vtk", f"--vtk-interval={interval}")
    assert result.returncode == 2
    assert "--vtk-interval" in result.stderr
