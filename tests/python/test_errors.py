"""A call that is wrong is refused, says why, and changes nothing."""

import ctypes
from math import inf, nan

import pytest
from fmpy.fmi1 import FMICallException
from fmpy.fmi2 import fmi2Discard, fmi2Error, fmi2LastSuccessfulTime, fmi2Terminated
from host import ENVIRONMENT
from numpy.testing import assert_array_equal

X, Z = "blade.position[1]", "blade.position[3]"


def assert_refused(slave, cause, call):
    slave.log.clear()
    with pytest.raises(FMICallException) as refusal:
        call()
    assert refusal.value.status == fmi2Error
    (message,) = slave.log
    assert message[:5] == (ENVIRONMENT, "tested", fmi2Error, "logStatusError", "%s")
    assert message.text.startswith(refusal.value.function)
    assert cause in message.text


def test_refused_calls_leave_a_run_as_it_was(slave, rows, capfd):
    slave.initialize()
    slave.replay(rows[:40])
    fmu, component, now = slave.fmu, slave.fmu.component, slave.time
    x, z, threads = map(slave.reference, [X, Z, "threads"])
    one = (ctypes.c_uint * 1)(x)
    for cause, call in [
        (f"{Z} is NaN", lambda: fmu.setReal([x, z], [5.0, nan])),
        (f"{Z} is 1e300", lambda: fmu.setReal([x, z], [5.0, 1e300])),
        ("value reference 9999 is unknown", lambda: fmu.setReal([x, 9999], [5.0, 0.0])),
        ("value reference 0 is unknown", lambda: fmu.getReal([0])),
        ("threads, whose type is Integer", lambda: fmu.getReal([threads])),
        ("not Boolean", lambda: fmu.setBoolean([x], [True])),
        ("not String", lambda: fmu.getString([x])),
        ("is an output", lambda: slave.set({"blade.force[1]": 1.0})),
        ("soil.loam.cohesion is fixed", lambda: slave.set({"soil.loam.cohesion": 1.0})),
        ("vr is a null pointer", lambda: fmu.fmi2GetReal(component, None, 1, None)),
        ("value is a null pointer", lambda: fmu.fmi2SetReal(component, one, 1, None)),
        ("FMUstate is a null pointer", lambda: fmu.fmi2GetFMUstate(component, None)),
        ("FMUstate is a null pointer", lambda: fmu.fmi2SetFMUstate(component, None)),
        ("step size is -0.02", lambda: fmu.doStep(now, -0.02)),
        ("step size is NaN", lambda: fmu.doStep(now, nan)),
        ("step size is inf", lambda: fmu.doStep(now, inf)),
        ("at most", lambda: fmu.doStep(now, 1e9)),
        ("communication point is 0,", lambda: fmu.doStep(0.0, 0.02)),
        ("communication point is NaN", lambda: fmu.doStep(nan, 0.02)),
        ("out of order", fmu.setupExperiment),
        ("out of order", fmu.enterInitializationMode),
        ("out of order", fmu.exitInitializationMode),
        ("not supported", fmu.cancelStep),
        ("order", lambda: fmu.setRealInputDerivatives([x], [0], [1.0])),
        ("not supported", lambda: fmu.getRealOutputDerivatives([x], [1])),
        ("not supported", lambda: fmu.getDirectionalDerivative([x], [z], [1.0])),
        ("logNothing", lambda: fmu.setDebugLogging(True, ["logNothing"])),
    ]:
        assert_refused(slave, cause, call)
    assert slave.get(X) == rows[X][39]
    slave.set({f"blade.orientation[{part}]": 0.0 for part in range(1, 5)})
    assert_refused(slave, "blade.orientation is zero", lambda: slave.step(0.02))
    assert_array_equal(slave.replay(rows[40:-1]), slave.expected(rows[41:]))
    assert capfd.readouterr() == ("", "")


def test_steps_are_refused_outside_a_run(slave):
    def step():
        slave.step(0.02)

    assert_refused(slave, "has not entered initialisation", step)
    assert_refused(slave, "has not entered initialisation", slave.fmu.exitInitializationMode)
    slave.fmu.enterInitializationMode()
    assert_refused(slave, "is in initialisation mode", step)
    assert_refused(slave, "is in initialisation mode", slave.fmu.terminate)
    slave.fmu.exitInitializationMode()
    step()
    outputs = slave.read()
    slave.fmu.terminate()
    assert_refused(slave, "has terminated", step)
    assert_refused(slave, "has terminated", lambda: slave.set({X: 0.0}))
    assert slave.read() == outputs


@pytest.mark.parametrize(
    ("name", "bad", "good"),
    [("soil.loam.friction_angle_deg", 95.0, 35.0), ("threads", 0, 1), ("threads", -2, 1)],
)
def test_parameter_out_of_range_is_named_and_can_be_corrected(name, bad, good, slave):
    assert_refused(slave, f"{name} is {bad:g}", lambda: slave.initialize({name: bad}))
    slave.set({name: good})
    slave.fmu.exitInitializationMode()
    slave.step(0.02)


def test_experiment_times_are_checked_and_kept(slave):
    fmu = slave.fmu
    assert_refused(slave, "start time is NaN", lambda: fmu.setupExperiment(startTime=nan))
    assert_refused(slave, "stop time is -1", lambda: fmu.setupExperiment(stopTime=-1.0))
    fmu.setupExperiment(stopTime=0.3)
    fmu.enterInitializationMode()
    fmu.exitInitializationMode()
    for _ in range(3):
        slave.step(0.1)
    assert slave.time > 0.3
    assert_refused(slave, "after the stop time", lambda: slave.step(0.1))


def test_harmless_calls_are_accepted(slave):
    fmu = slave.fmu
    slave.initialize()
    slave.set({name: slave.get(name) for name in ["soil.loam.cohesion", "soil.loam.density"]})
    fmu.setDebugLogging(True, [category.name for category in slave.description.logCategories])
    for way in ["Get", "Set"]:
        for kind in ["Real", "Integer", "Boolean", "String"]:
            getattr(fmu, f"fmi2{way}{kind}")(fmu.component, None, 0, None)
    fmu.fmi2FreeInstance(None)
    assert (fmu.getVersion(), fmu.getTypesPlatform(), slave.log) == ("2.0", "default", [])


def test_status_queries_are_answered_or_discarded(slave):
    fmu = slave.fmu
    slave.initialize(start=2.0)
    slave.step(0.25)
    assert fmu.getRealStatus(fmi2LastSuccessfulTime) == 2.25
    assert not fmu.getBooleanStatus(fmi2Terminated)
    for kind in ["", "Real", "Integer", "Boolean", "String"]:
        with pytest.raises(FMICallException) as answer:
            getattr(fmu, f"fmi2Get{kind}Status")(fmu.component, 0, None)
        assert answer.value.status == fmi2Discard


def test_null_component_is_an_error_everywhere(slave):
    functions = slave.fmu._functions
    takes_none = {"fmi2GetVersion", "fmi2GetTypesPlatform", "fmi2Instantiate", "fmi2FreeInstance"}
    assert len(functions) == 34
    for name in functions.keys() - takes_none:
        function = functions[name]
        assert function(*(kind() for kind in function.argtypes)) == fmi2Error, name


def test_warnings_of_the_scene_reach_the_logger(variant):
    (message,) = variant("body.blade.position=[1.0, 1.0, 1.0]").log
    assert (message.status, message.category) == (1, "logStatusWarning")
    assert "body.blade.position is not used" in message.text


def test_a_refused_step_or_start_leaves_the_bytes_of_the_state(slave):
    def assert_keeps_state(cause, call):
        before = slave.fmu.serializeFMUstate(slave.fmu.getFMUstate())
        assert_refused(slave, cause, call)
        assert slave.fmu.serializeFMUstate(slave.fmu.getFMUstate()) == before

    slave.set({"threads": 0, "soil.loam.cohesion": 10.0})
    slave.fmu.enterInitializationMode()
    assert_keeps_state("threads is 0", slave.fmu.exitInitializationMode)
    slave.set({"threads": 1, X: 0.5})
    slave.fmu.exitInitializationMode()
    assert_keeps_state("at most", lambda: slave.fmu.doStep(0.0, 1e30))


def test_a_body_carried_past_the_greatest_coordinate_still_takes_inputs(slave):
    slave.initialize({X: 1e9, Z: 1e9, "blade.velocity[1]": 1.0, "blade.velocity[3]": 1.0})
    slave.step(0.02)
    slave.set({X: 0.0, Z: 1.0})
    slave.step(0.02)
    assert slave.get(X) == 0.0
