"""Reset, and states that are saved, restored and serialised."""

import ctypes

import pytest
from fmpy.fmi1 import FMICallException
from fmpy.fmi2 import fmi2FMUstate
from numpy.testing import assert_array_equal

MIDDLE = 60


@pytest.fixture
def digging(slave, rows):
    slave.initialize()
    slave.replay(rows[:MIDDLE])
    return slave


def assert_continues(slave, rows):
    assert slave.read() == list(slave.expected(rows)[MIDDLE])
    assert_array_equal(slave.replay(rows[MIDDLE:-1]), slave.expected(rows[MIDDLE + 1 :]))


def serialised(slave):
    return slave.fmu.serializeFMUstate(slave.fmu.getFMUstate())


@pytest.mark.parametrize("terminate", [False, True])
def test_reset_restores_parameters_inputs_and_ground(terminate, slave, rows):
    slave.initialize({"soil.loam.cohesion": 1.0, "threads": 2})
    slave.replay(rows[:MIDDLE])
    if terminate:
        slave.fmu.terminate()
    slave.fmu.reset()
    for name in slave.inputs + slave.names("parameter"):
        assert slave.get(name) == float(slave.variables[name].start), name
    slave.initialize()
    assert_array_equal(slave.replay(rows[:-1]), slave.expected(rows[1:]))


def test_restored_state_continues_bit_for_bit_and_can_be_used_again(digging, rows):
    assert digging.get("ground.moving_mass") > 0.0
    state = digging.fmu.getFMUstate()
    for _ in range(3):
        assert_continues(digging, rows)
        digging.fmu.setFMUstate(state)
        assert digging.get("blade.position[1]") == rows["blade.position[1]"][MIDDLE - 1]


def test_serialised_state_continues_in_a_new_instance(digging, rows, instantiate, strip):
    other = instantiate(strip)
    other.set({"soil.loam.cohesion": 1.0, "threads": 2})
    other.fmu.setFMUstate(other.fmu.deSerializeFMUstate(serialised(digging)))
    assert other.get("soil.loam.cohesion") == digging.get("soil.loam.cohesion")
    assert other.get("threads") == 2
    assert_continues(other, rows)


def test_state_from_before_initialization_keeps_its_parameters(slave):
    slave.set({"body.ball.position[3]": 3.0})
    state = slave.fmu.deSerializeFMUstate(serialised(slave))
    slave.initialize({"body.ball.position[3]": 5.0})
    slave.fmu.setFMUstate(state)
    slave.initialize()
    assert slave.get("ball.position[3]") == 3.0


def test_handle_is_reused_and_then_nulled(slave, rows):
    fmu = slave.fmu
    state = fmu.getFMUstate()
    handle = state.value
    slave.initialize()
    slave.replay(rows[:MIDDLE])
    fmu.fmi2GetFMUstate(fmu.component, ctypes.byref(state))
    assert state.value == handle
    fmu.reset()
    fmu.setFMUstate(state)
    assert_continues(slave, rows)
    fmu.freeFMUstate(state)
    assert state.value is None
    fmu.freeFMUstate(state)
    with pytest.raises(FMICallException):
        fmu.setFMUstate(fmi2FMUstate(handle))
    assert "was freed" in slave.log[-1].text


def test_damaged_or_foreign_state_is_refused_and_changes_nothing(digging, rows, variant):
    good = serialised(digging)
    other = variant("terrain.ground.depth=2.0")

    def flipped(place):
        return good[:place] + bytes([good[place] ^ 1]) + good[place + 1 :]

    for state, cause in [
        (b"", "is not one that a gault FMU serialised"),
        (good[:-1], f"it should have {len(good)}"),
        (good + b"\0", f"it should have {len(good)}"),
        (flipped(8), "format version"),
        (flipped(45), "is damaged"),
        (flipped(len(good) - 9), "is damaged"),
        (serialised(other), "is from another FMU"),
    ]:
        with pytest.raises(FMICallException):
            digging.fmu.deSerializeFMUstate(state)
        assert cause in digging.log[-1].text
    with pytest.raises(FMICallException):
        digging.fmu.setFMUstate(other.fmu.getFMUstate())
    assert "not from this instance" in digging.log[-1].text
    assert_continues(digging, rows)


def test_short_buffer_is_refused_and_not_written(slave):
    fmu, buffer = slave.fmu, ctypes.create_string_buffer(64)
    with pytest.raises(FMICallException):
        fmu.fmi2SerializeFMUstate(fmu.component, fmu.getFMUstate(), buffer, len(buffer))
    assert "size is 64" in slave.log[-1].text
    assert buffer.raw == bytes(64)


def test_diverged_instance_is_revived_by_a_state_or_a_reset(variant):
    slave = variant("simulation.gravity=[0.0, 0.0, 1e4]", "simulation.step=1.0")
    slave.initialize()
    state = slave.fmu.getFMUstate()
    for revive in [lambda: slave.fmu.setFMUstate(state), slave.fmu.reset]:
        for cause in ["diverged", "has failed"]:
            with pytest.raises(FMICallException):
                slave.step(200.0)
            assert cause in slave.log[-1].text
        revive()
    slave.initialize()
    slave.step(0.01)
    assert slave.get("ball.velocity[3]") == pytest.approx(100.0)


def test_a_light_hub_under_a_heavy_pull_continues_from_its_bytes(variant):
    """The pull raises the hub's inertia, which a delay reads before the next step has its own."""
    slave = variant(
        "body.hub={motion='coupled', mass=1, delay=1, position=[0,2,3], shapes=[{sphere=0.02}]}",
        "body.hub.load_inputs=true",
        "body.bob={mass=500, position=[0.5,2,2], shapes=[{sphere=0.2}]}",
        "joint.pin={type='ball', bodies=['hub','bob'], anchor=[0.5,2,3]}",
    )

    def advance():
        slave.fmu.doStep(0.1, 0.1)
        return slave.read()

    slave.initialize({"hub.load_force[3]": 4900.0, "hub.load_torque[3]": 0.01})
    slave.step(0.1)
    saved = slave.fmu.serializeFMUstate(slave.fmu.getFMUstate())
    first = advance()
    slave.fmu.setFMUstate(slave.fmu.deSerializeFMUstate(saved))
    assert advance() == first
