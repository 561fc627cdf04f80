"""The FMU gives what the engine gives."""

import fmpy
import numpy as np
import pytest
from fmpy.validation import validate_fmu
from host import ROOT, STRIP, pack, run, unpack
from numpy.testing import assert_array_equal

FORCE = "blade.force[1]"


def assert_replays(slave, rows):
    assert slave.read() == list(slave.expected(rows)[0])
    assert_array_equal(slave.replay(rows[:-1]), slave.expected(rows[1:]))


def pushing_force(rows):
    """The mean force against the blade in its last second."""
    return -rows[FORCE][rows["time"] > 1.0].mean()


def test_replaying_a_run_gives_the_same_bits(slave, rows):
    slave.initialize()
    assert_replays(slave, rows)
    assert pushing_force(rows) > 100.0


@pytest.fixture(params=["own", "surveyed"])
def site(request):
    if request.param == "own":
        return ROOT / "scenes/bulldoze.toml"
    return request.getfixturevalue("shared") / "scenes/bulldoze_site.toml"


def test_site_validates_and_gives_the_bits_of_a_run(site, tmp_path, instantiate):
    fmu = pack(site, tmp_path / "site.fmu")
    assert validate_fmu(str(fmu)) == []
    rows = run(site, tmp_path / "run")
    slave = instantiate(unpack(fmu))
    slave.initialize()
    assert_replays(slave, rows)
    assert rows[FORCE].min() < -1000.0


def test_plain_simulation_with_an_input_table_digs(strip_fmu, rows):
    result = fmpy.simulate_fmu(str(strip_fmu), input=rows)
    assert result["cut.height"][0] == 0.0
    assert result["cut.height"][-1] == pytest.approx(-0.15, abs=0.01)
    assert pushing_force(result) == pytest.approx(pushing_force(rows), rel=0.1)


@pytest.mark.parametrize("steps", [[0.003], [0.037], [0.2], [0.013, 0.0, 1e-12, 0.051, 0.002]])
def test_any_step_size_digs_the_same_cut(steps, slave, rows):
    slave.initialize()
    impulse = 0.0
    while slave.time < 2.0 - 1e-9:
        for step in steps:
            step = min(step, max(2.0 - slave.time, 0.0))
            now = slave.time + 1e-12
            row = rows[np.searchsorted(rows["time"], now) - 1]
            slave.set({name: row[name] for name in slave.inputs})
            for name in ["blade.position[1]", "blade.position[3]"]:
                slave.set({name: np.interp(slave.time, rows["time"], rows[name])})
            slave.step(step)
            impulse -= slave.get(FORCE) * np.clip(slave.time - 1.0, 0.0, step)
    assert slave.get("cut.height") == pytest.approx(-0.15, abs=0.01)
    assert impulse == pytest.approx(pushing_force(rows), rel=0.2)


def test_soil_parameter_acts_like_the_scene_key(slave, rows, tmp_path):
    cohesion = 4.0 * slave.get("soil.loam.cohesion")
    stronger = run(STRIP, tmp_path, f"soil.loam.cohesion={cohesion}", "simulation.seed=7")
    slave.initialize({"soil.loam.cohesion": cohesion, "simulation.seed": 7})
    assert_replays(slave, stronger)
    assert pushing_force(stronger) > 1.5 * pushing_force(rows)


def test_start_time_is_on_the_clock_of_the_paths(slave, tmp_path):
    later = run(STRIP, tmp_path, "simulation.start_time=1.0", "simulation.duration=0.5")
    slave.initialize(start=1.0)
    assert slave.get("blade.position[1]") == pytest.approx(-0.5)
    assert_replays(slave, later)


def test_clock_far_from_zero_loses_no_step(slave):
    start = 1.7e9
    slave.initialize(start=start)
    for index in range(100):
        slave.fmu.doStep(start + index * 0.001, 0.001)
    assert slave.get("ball.velocity[3]") == pytest.approx(-0.981)


def test_two_threads_give_the_same_bits(slave, rows):
    slave.initialize({"threads": 2})
    assert_replays(slave, rows)


def test_two_instances_side_by_side_do_not_meet(slave, instantiate, strip, rows):
    other = instantiate(strip)
    slave.initialize()
    other.initialize({"soil.loam.density": 1200.0})
    for index in range(len(rows) - 1):
        row = rows[index : index + 1]
        assert_array_equal(slave.replay(row), slave.expected(rows[index + 1 : index + 2]))
        other.replay(row)
    assert other.get(FORCE) != slave.get(FORCE)


def test_outputs_in_initialization_follow_the_parameters_so_far(slave):
    slave.fmu.enterInitializationMode()
    mass = slave.get("ground.mass")
    slave.set({"soil.loam.density": slave.get("soil.loam.density") / 2.0})
    assert slave.get("ground.mass") == pytest.approx(mass / 2.0)


def test_inputs_hold_and_change_no_output_before_a_step(slave):
    slave.initialize({"blade.velocity[3]": 1.0})
    slave.step(0.1)
    assert (slave.get("blade.position[3]"), slave.get("blade.velocity[3]")) == (0.05, 1.0)
    outputs = slave.read()
    slave.set({"blade.position[3]": -0.3})
    slave.step(0.0)
    assert (slave.get("blade.position[3]"), slave.read()) == (-0.3, outputs)


def test_input_never_set_starts_at_the_pose_parameter(variant):
    slave = variant('body.ball.motion="coupled"')
    slave.set({"ball.position[1]": 1.5})
    slave.initialize({"body.ball.position[1]": 2.5, "body.ball.position[3]": 0.099})
    assert (slave.get("ball.position[1]"), slave.get("ball.position[3]")) == (1.5, 0.099)
    slave.step(0.02)
    assert slave.get("ball.force[3]") > 0.0


def test_first_real_pose_after_start_values_is_no_velocity(variant):
    slave = variant('body.blade.input="pose"')
    slave.initialize()
    slave.step(0.02)
    slave.set({"blade.position[1]": 1.0})
    slave.step(0.02)
    assert slave.get("blade.velocity[1]") == 0.0
    slave.set({"blade.position[1]": 1.01})
    slave.step(0.02)
    assert slave.get("blade.velocity[1]") == pytest.approx(0.5)


def test_a_machine_is_driven_by_its_motors_targets(tmp_path, instantiate):
    scene = STRIP.with_name("dozer.toml")
    fmu = pack(scene, tmp_path / "dozer.fmu")
    assert validate_fmu(str(fmu)) == []
    rows = run(scene, tmp_path / "run")
    slave = instantiate(unpack(fmu))
    slave.initialize()
    assert_replays(slave, rows)
    assert rows["blade.payload"].max() > 200.0
    assert rows["chassis.position[1]"].max() > -1.0
