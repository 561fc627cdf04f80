"""A host's own dynamic body on an FMU's ground, and the derivatives of inputs."""

from math import nan

import numpy as np
import pytest
from host import pack, unpack
from test_errors import assert_refused

G = 9.81
PUCK = """format = 1
[simulation]
step = 0.01
[body.puck]
mass = 2.0
shapes = [{ sphere = 0.1 }]
load_inputs = true
"""


@pytest.fixture(scope="module")
def blocks(shared, tmp_path_factory):
    """The unpacked FMU for each delay."""
    folder, scene = tmp_path_factory.mktemp("blocks"), shared / "scenes/host_mass.toml"
    return [unpack(pack(scene, folder / f"{n}.fmu", f"body.block.delay={n}")) for n in (0, 1)]


def drop(slave, mass, step, lag):
    """An explicit host that applies each force `lag` steps late. Gives the last of 3 seconds."""
    slave.initialize({"body.block.mass": mass})
    z, climb, forces, climbs = slave.get("block.position[3]"), 0.0, [0.0], []
    for _ in range(round(3 / step)):
        slave.set({"block.position[3]": z, "block.velocity[3]": climb})
        slave.step(step)
        forces.append(slave.get("block.force[3]"))
        climb += (forces[-1 - lag] / mass - G) * step
        z += climb * step
        climbs.append(climb)
    return np.array([climbs, forces[1:]])[:, -round(1 / step) :]


@pytest.mark.parametrize("delay", [0, 1])
@pytest.mark.parametrize("step", [0.001, 0.005, 0.02])
@pytest.mark.parametrize("mass", [20.0, 500.0, 20e3])
def test_a_hosts_block_comes_to_rest_carrying_its_weight(instantiate, blocks, mass, step, delay):
    slave = instantiate(blocks[delay])
    climb, force = drop(slave, mass, step, delay)
    assert np.abs(climb).max() < 0.002
    assert force == pytest.approx(mass * G, rel=0.02)
    assert slave.log == []


def test_a_master_that_is_late_is_told_to_set_the_delay(instantiate, blocks):
    slave = instantiate(blocks[0])
    drop(slave, 500.0, 0.005, 1)
    assert "set delay = 1" in slave.log[0].text


@pytest.fixture
def puck(instantiate, tmp_path):
    (tmp_path / "puck.toml").write_text(PUCK)
    slave = instantiate(unpack(pack(tmp_path / "puck.toml", tmp_path / "puck.fmu")))
    slave.initialize()
    return slave


def set_rate(slave, name, rate, order=1):
    slave.fmu.setRealInputDerivatives([slave.reference(name)], [order], [rate])


def test_an_input_follows_its_derivative_for_one_step(puck):
    assert puck.description.coSimulation.canInterpolateInputs
    puck.set({"puck.load_force[1]": 2.0})
    set_rate(puck, "puck.load_force[1]", 8.0)
    set_rate(puck, "puck.load_force[1]", 100.0, order=2)
    puck.step(1.0)
    assert puck.get("puck.velocity[1]") == pytest.approx(3.0)
    assert puck.get("puck.load_force[1]") == 2.0
    puck.step(1.0)
    assert puck.get("puck.velocity[1]") == pytest.approx(4.0)


def test_a_saved_state_has_the_derivatives(puck):
    set_rate(puck, "puck.load_force[1]", 8.0)
    state = puck.fmu.getFMUState()
    for _ in range(2):
        puck.fmu.doStep(0.0, 1.0)
        assert puck.get("puck.velocity[1]") == pytest.approx(2.0)
        puck.fmu.setFMUState(state)
    puck.fmu.freeFMUState(state)


def test_a_bad_derivative_is_refused_and_leaves_no_trace(puck):
    push, speed = map(puck.reference, ["puck.load_force[1]", "puck.velocity[1]"])
    give = puck.fmu.setRealInputDerivatives
    assert_refused(puck, "is not an input", lambda: give([push, speed], [1, 1], [8.0, 1.0]))
    assert_refused(puck, "load_force[1] is NaN", lambda: give([push], [1], [nan]))
    assert_refused(puck, "order is 0", lambda: give([push], [0], [8.0]))
    puck.step(1.0)
    assert puck.get("puck.velocity[1]") == 0
