"""Resolved ground through the command and the FMU, and the soil laboratory."""

import json
from pathlib import Path

import meshio
import numpy as np
import pytest
from host import gault, pack, read_signals, run, succeed, unpack

BIN = Path(__file__).with_name("bin.toml")
SMALL_CELL = ["--width=0.18", "--samples=1", "--confinements=1e4,5e4"]


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bin")
    succeed("run", BIN, "--out", folder, overrides=[])
    return folder


def test_the_fmu_of_a_bed_gives_the_commands_bits(whole, instantiate, tmp_path):
    slave, rows = instantiate(unpack(pack(BIN, tmp_path / "bin.fmu"))), read_signals(whole)
    slave.initialize()
    for _ in rows[1:]:
        slave.step(1 / 60)
    assert slave.read() == [rows[-1][name] for name in slave.outputs]
    assert rows["blade.force[1]"][-5:].mean() < -50
    assert (whole / "report.html").exists()


def test_a_run_that_is_resumed_has_the_bits_of_one_that_was_not(whole, tmp_path):
    options = ["run", BIN, "--out", tmp_path, "--save-interval=1e-9"]
    assert "no state" in gault(*options, "--resume").stderr
    succeed(*options, overrides=["simulation.duration=0.2"])
    other = gault(*options, "--resume", "--set=body.blade.friction=0.1")
    assert (other.returncode, "another scene" in other.stderr) == (2, True)
    # As a run that is killed leaves it.
    with (tmp_path / "signals.csv").open("a") as file:
        file.write("0.2166,1.0,")
    succeed(*options, "--resume", overrides=[])
    for name in "signals.csv", "ground.asc":
        assert (tmp_path / name).read_bytes() == (whole / name).read_bytes()


@pytest.mark.parametrize("kernel", ["gaussian", "heaviside"])
def test_the_fields_are_written_for_paraview(tmp_path, kernel):
    options = ["--no-report", "--vtk", "--vtk-interval=9", f"--smoothing={kernel}"]
    succeed("run", BIN, "--out", tmp_path, *options, overrides=[])
    mesh = meshio.read(max((tmp_path / "vtk").glob("fields-*.vtu")))
    fields, (x, y, z) = mesh.point_data, mesh.points.T
    inside = (abs(x - 0.3) < 0.1) & (abs(y) < 0.2) & (abs(z + 0.16) < 0.05)
    assert fields["density"][inside].mean() == pytest.approx(1474, rel=0.1)
    assert fields["stress"][inside, 2].mean() < -1e3
    assert fields["velocity"][:, 0].max() == pytest.approx(0.5, rel=0.3)
    assert all(np.isfinite(values).all() for values in fields.values())


def test_the_cell_writes_its_summary_curves_and_picture(tmp_path):
    succeed("triaxial", "wet-sand-1", "--out", tmp_path, *SMALL_CELL, overrides=[])
    found = summary(tmp_path)
    assert 25 < found["friction_angle_deg"] < 45
    assert min(found["cohesion"], found["dilatancy_angle_deg"], found["youngs_modulus"]) > 0
    assert {path.name for path in tmp_path.iterdir()} == {
        "summary.json",
        "curves.csv",
        "triaxial.png",
    }


def test_a_target_beyond_spheres_is_said_to_be_missed(tmp_path):
    result = gault(
        "calibrate", "sand-1", "--set=friction_angle_deg=80", "--out", tmp_path, *SMALL_CELL
    )
    found = summary(tmp_path)
    assert (result.returncode, found["reached"]) == (1, False)
    assert f"{found['friction_angle_deg']:.1f}° for 80.0°" in result.stderr


def test_a_soil_that_is_fitted_to_a_plate_opens_in_a_scene(tmp_path):
    depths = np.linspace(2, 40, 20)
    lines = [f"{depth:g};{1500 * (depth / 1e3) ** 0.8 * np.pi * 0.01:g}" for depth in depths]
    table = tmp_path / "plate.csv"
    table.write_text("Sinkage (mm);Force (kN)\n" + "\n".join(lines).replace(".", ","))
    options = ["calibrate", "dirt-1", "--plate", table, "--out", tmp_path / "fit"]
    assert "diameter" in gault(*options).stderr
    succeed(*options, "--plate-diameter=0.2", overrides=[])
    bekker = summary(tmp_path / "fit")["bekker"]
    assert [bekker["n"], bekker["kphi"]] == pytest.approx([0.8, 1.5e6], rel=1e-3)
    assert len(run(tmp_path / "fit" / "soil.toml", tmp_path / "run", "simulation.duration=0")) == 1


@pytest.mark.slow
def test_a_measured_triaxial_table_gives_particles_that_repeat_it(tmp_path):
    table = tmp_path / "tests.csv"
    table.write_text("confinement_kPa,deviator_kPa\n25,67.32\n50,117.32\n100,217.32\n")
    succeed("calibrate", "dirt-1", "--triaxial", table, "--out", tmp_path / "fit", overrides=[])
    found = summary(tmp_path / "fit")
    assert found["friction_angle_deg"] == pytest.approx(30, abs=0.5)
    assert found["cohesion"] == pytest.approx(5e3, abs=300)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["triaxial", "snad-1"], "sand-1"),
        (["triaxial", "sand-1", "--confinements=1e4"], "--confinements"),
        (["triaxial", "sand-1", "--width=100"], "--width"),
        (["triaxial", "sand-1", "--set=particle.friction=-1"], "particle.friction"),
        (["calibrate", "sand-1", "--plate=missing.csv"], "missing.csv"),
        (["calibrate", "sand-1", f"--triaxial={BIN}"], "confinement"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, arguments, words):
    result = gault(*arguments, "--out", tmp_path / "out")
    assert (result.returncode, words in result.stderr) == (2, True), result.stderr
    assert not (tmp_path / "out").exists()
