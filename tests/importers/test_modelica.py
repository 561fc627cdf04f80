"""The Modelica package in OpenModelica, without the standard library."""

import math

import numpy as np
import pytest
from host import run
from openmodelica import HERE, at, mean

G = 9.81
QUARTER_CAR = "Gault.Examples.QuarterCar"


@pytest.mark.parametrize("name", ["QuarterCar", "FourWheels", "Grading"])
def test_examples_build_without_warnings(build, name):
    assert "Warning" not in build(f"Gault.Examples.{name}").build_log


@pytest.mark.parametrize("period", [0.001, 0.005])
def test_quarter_car_is_carried_and_drives(build, period):
    car = build(QUARTER_CAR).run(f"-override=ground.samplePeriod={period}")
    assert mean(car, "wheel.force[3]", 3, 5) == pytest.approx(400 * G, rel=0.01)
    assert abs(at(car, "x", 1.0)) < 0.005
    # The motor aims for 1.35 m/s at the rim, and droops under the rolling resistance.
    assert 1.0 < mean(car, "speed", 4, 5) < 1.35
    assert 0.5 < at(car, "rut.rutDepth", 5.0) / mean(car, "wheel.sinkage", 3, 5) < 1.1


@pytest.mark.parametrize(
    ("model", "period"),
    [
        (QUARTER_CAR, 0.002),
        (QUARTER_CAR, 0.01),
        ("Checks.KnownLoad", 0.01),
        ("Checks.KnownLoad", 0.02),
    ],
)
def test_quarter_car_matches_the_same_inside_gault(build, tmp_path, model, period):
    car = build(model).run(f"-override=ground.samplePeriod={period}")
    inside = run(HERE / "quarter_car.toml", tmp_path)
    late = inside[inside["time"] >= 3]
    assert at(car, "x", 5.0) == pytest.approx(inside["wheel.position[1]"][-1], rel=0.05)
    assert mean(car, "wheel.sinkage", 3, 5) == pytest.approx(late["wheel.sinkage"].mean(), rel=0.05)
    assert at(car, "rut.rutDepth", 5.0) == pytest.approx(inside["rut.rut_depth"][-1], rel=0.1)
    assert at(car, "bodyZ", inside["time"]) == pytest.approx(inside["sprung.position[3]"], abs=0.01)


@pytest.mark.parametrize("body_mass", [200, 500])
def test_wheel_on_a_scene_sinks_as_bekker_has_it(build, body_mass):
    car = build("Checks.OnScene").run(f"-override=bodyMass={body_mass}")
    n, kc, kphi, width, diameter = 1.1, 990.0, 1528430.0, 0.3, 0.9
    load = (body_mass + 50) * G
    bekker = (3 * load / ((3 - n) * (kc + width * kphi) * math.sqrt(diameter))) ** (2 / (2 * n + 1))
    assert 0.7 < mean(car, "wheel.sinkage", 4, 5) / bekker < 1.4
    assert 0.45 - mean(car, "z", 4, 5) == pytest.approx(mean(car, "wheel.sinkage", 4, 5), rel=0.1)


def test_four_wheels_carry_the_vehicle_round_a_bend(simulate):
    car = simulate("Gault.Examples.FourWheels")
    loads = [mean(car, f"wheel[{i}].force[3]", 5, 7) for i in (1, 2, 3, 4)]
    assert sum(loads) == pytest.approx(1600 * G, rel=0.01)
    assert loads == pytest.approx([400 * G] * 4, rel=0.15)
    # A tyre's stiffness is that on hard ground. Sand spreads the load, so it gives less.
    assert 0 < mean(car, "wheel[1].deflection", 5, 7) < loads[0] / 300e3
    assert at(car, "position[1]", 3.0) > 1.0
    assert abs(at(car, "position[2]", 3.0)) < 0.05

    # Soil makes it run somewhat wider than Ackermann's circle.
    times = np.linspace(5, 7, 21)
    steps = [np.diff(at(car, f"position[{axis}]", times)) for axis in (1, 2)]
    curvature = (at(car, "heading", 7.0) - at(car, "heading", 5.0)) / np.hypot(*steps).sum()
    assert 0.7 < curvature / (math.tan(0.3) / 2.6) < 1.1


def test_four_wheels_log_no_warning(build):
    assert "| warning | gault: " not in build("Gault.Examples.FourWheels").attempt().stdout


def test_blade_cuts_its_depth_and_is_slowed(simulate):
    grader = simulate("Gault.Examples.Grading")
    assert at(grader, "floor.height", 5.0) == pytest.approx(-0.1, abs=0.01)
    assert at(grader, "blade.payload", 5.0) > 100
    assert at(grader, "speed", 5.0) < at(grader, "speed", 1.0) < 0.7
    power = -grader["blade.force[1]"] * grader["speed"]
    work = np.sum(np.diff(grader["time"]) * power[1:])
    assert at(grader, "blade.diggingEnergy", 5.0) == pytest.approx(work, rel=0.05)


def test_bucket_from_a_mesh_lifts_soil_from_a_height_file(simulate):
    scoop = simulate("Checks.Scoop")
    assert at(scoop, "z", 0.0) == pytest.approx(-0.1)
    payload = mean(scoop, "bucket.payload", 4.7, 5)
    assert payload > 20
    assert mean(scoop, "bucket.force[3]", 4.7, 5) == pytest.approx(-payload * G, rel=0.1)


@pytest.mark.parametrize(
    ("solver", "start", "interval"),
    [("dassl", 0, 0.01), ("ida", 0, 0.37), ("euler", 0, 0.0007), ("dassl", -1.003, 0.01)],
)
def test_ground_steps_once_a_sample_under_any_solver(build, tmp_path, solver, start, interval):
    flags = [f"-s={solver}", f"-startTime={start}", f"-stopTime={start + 2}"]
    convoy = build("Checks.Convoy").run(*flags, f"-stepSize={interval}")
    inside = run(HERE / "convoy.toml", tmp_path)
    assert convoy["crossings"][-1] > 10
    for here, there in [("front.wheel", "front"), ("rear", "rear")]:
        for part in ["force[1]", "force[3]", "torque[2]"]:
            # A row of gault's has the force of the step that ends there.
            found = at(convoy, f"{here}.{part}", start + inside["time"][:-1])
            assert found == pytest.approx(inside[f"{there}.{part}"][1:], rel=1e-4, abs=0.01)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("ground.soil=sand-9", '"sand-9", which is no soil of the scene or the library'),
        ("ground.cell=-1", "terrain.ground.cell is -1"),
        ("radius=0", "gault: Convoy.rear: shapes[1]"),
    ],
)
def test_bad_parameters_stop_with_gaults_message(build, override, message):
    done = build("Checks.Convoy").attempt(f"-override={override}")
    assert done.returncode > 0
    assert message in done.stdout


def test_gaults_warnings_reach_the_log(build):
    done = build("Checks.Scoop").attempt("-stopTime=0.1")
    assert done.returncode == 0
    (warning,) = [line for line in done.stdout.splitlines() if "| warning | gault: " in line]
    assert "slope.asc: no data in 1 of the 15 cells" in warning
