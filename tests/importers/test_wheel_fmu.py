"""One wheel's FMU in FMPy, PyFMI and libcosim."""

import numpy as np
import pyfmi
import pytest
from host import Slave, pack, unpack
from libcosimpy.CosimExecution import CosimExecution
from libcosimpy.CosimManipulator import CosimManipulator
from libcosimpy.CosimObserver import CosimObserver
from libcosimpy.CosimSlave import CosimLocalSlave
from openmodelica import HERE, omc

G, MASS, RADIUS, STEP, STEPS = 9.81, 400.0, 0.5, 0.005, 600
INPUTS = ["wheel.position[3]", "wheel.velocity[3]"]
OUTPUTS = ["wheel.force[3]", "wheel.sinkage"]
SOFTER = {"soil.loose.bekker.kphi": 5e5}


class InFmpy:
    def __init__(self, fmu, parameters):
        self.slave = Slave(fmu.with_suffix(""))
        self.slave.initialize(parameters)

    def exchange(self, inputs):
        self.slave.set(dict(zip(INPUTS, inputs, strict=True)))
        self.slave.step(STEP)
        return [self.slave.get(name) for name in OUTPUTS]

    def close(self):
        self.slave.fmu.freeInstance()


class InPyfmi:
    def __init__(self, fmu, parameters):
        self.model = pyfmi.load_fmu(str(fmu), log_file_name=str(fmu.with_suffix(".log")))
        self.start(parameters)

    def start(self, parameters):
        for name, value in parameters.items():
            self.model.set(name, value)
        self.model.initialize(start_time=0.0)
        self.time = 0.0

    def exchange(self, inputs):
        self.model.set(INPUTS, inputs)
        assert self.model.do_step(self.time, STEP) == 0
        self.time += STEP
        return [self.model.get(name)[0] for name in OUTPUTS]

    def close(self):
        self.model.terminate()


class Cosim:
    """FMUs under libcosim's own master, with their variables as (instance, name)."""

    def __init__(self, **fmus):
        self.execution = CosimExecution.from_step_size(step_size=round(STEP * 1e9))
        self.variables = {}
        for instance, fmu in fmus.items():
            index = self.execution.add_local_slave(CosimLocalSlave(str(fmu), instance))
            assert index >= 0
            for variable in self.execution.slave_variables(index):
                self.variables[instance, variable.name.decode()] = (index, variable.reference)
        self.observer = CosimObserver.create_last_value()
        assert self.execution.add_observer(self.observer)

    def get(self, *variable):
        index, reference = self.variables[variable]
        return self.observer.last_real_values(index, [reference])[0]


class InLibcosim(Cosim):
    def __init__(self, fmu, parameters):
        super().__init__(ground=fmu)
        self.manipulator = CosimManipulator.create_override()
        assert self.execution.add_manipulator(self.manipulator)
        for name, value in parameters.items():
            assert self.execution.real_initial_value(*self.variables["ground", name], value)

    def exchange(self, inputs):
        for name, value in zip(INPUTS, inputs, strict=True):
            index, reference = self.variables["ground", name]
            assert self.manipulator.slave_real_values(index, [reference], [value])
        assert self.execution.step()
        return [self.get("ground", name) for name in OUTPUTS]

    def close(self):
        del self.execution


def drop(ground, steps=STEPS, z=RADIUS, climb=0.0):
    """An explicit host. Each row is z, its rate, the force and the sinkage after a step."""
    rows = []
    for _ in range(steps):
        force, sinkage = ground.exchange([z, climb])
        climb += (force / MASS - G) * STEP
        z += climb * STEP
        rows.append([z, climb, force, sinkage])
    return np.array(rows)


def assert_rests(rows):
    _, climb, force, _ = rows[-100:].T
    assert np.abs(climb).max() < 0.002
    assert force == pytest.approx(MASS * G, rel=0.02)


@pytest.fixture(scope="module")
def fmu(tmp_path_factory):
    """It is also unpacked beside itself."""
    fmu = pack(HERE / "wheel.toml", tmp_path_factory.mktemp("fmu") / "wheel.fmu")
    unpack(fmu)
    return fmu


@pytest.fixture
def load(fmu):
    loaded = []

    def load(importer, parameters=None):
        loaded.append(importer(fmu, parameters or {}))
        return loaded[-1]

    yield load
    for ground in loaded:
        ground.close()


@pytest.mark.parametrize("importer", [InFmpy, InPyfmi, InLibcosim])
def test_wheel_comes_to_rest_and_lower_in_softer_soil(load, importer):
    firm, soft = drop(load(importer)), drop(load(importer, SOFTER))
    assert_rests(firm)
    assert_rests(soft)
    assert firm[-1, 3] == pytest.approx(RADIUS - firm[-1, 0], rel=0.05)
    assert soft[-1, 3] > 1.5 * firm[-1, 3]


def test_pyfmi_agrees_with_fmpy_bit_for_bit(load):
    assert np.array_equal(drop(load(InPyfmi, SOFTER)), drop(load(InFmpy, SOFTER)))


def test_libcosim_agrees_with_fmpy(load):
    # Its steps come from a clock in nanoseconds, and differ in their last bits.
    found, expected = drop(load(InLibcosim, SOFTER)), drop(load(InFmpy, SOFTER))
    assert found == pytest.approx(expected, rel=1e-6, abs=1e-6)


def test_pyfmi_continues_from_a_state_in_any_instance(load):
    ground, other = load(InPyfmi, SOFTER), load(InPyfmi)
    host = drop(ground, 20)[-1, :2]
    state, time = ground.model.get_fmu_state(), ground.time
    first = drop(ground, 100, *host)
    moved = other.model.deserialize_fmu_state(ground.model.serialize_fmu_state(state))
    for instance, saved in [(ground, state), (other, moved)]:
        instance.model.set_fmu_state(saved)
        instance.time = time
        assert np.array_equal(drop(instance, 100, *host), first)
        instance.model.free_fmu_state(saved)


def test_pyfmi_resets_parameters_and_ruts(load):
    ground = load(InPyfmi, SOFTER)
    drop(ground, 100)
    ground.model.reset()
    ground.start({})
    assert np.array_equal(drop(ground, 100), drop(load(InFmpy), 100))


def test_libcosim_couples_it_with_a_modelica_host(load, tmp_path):
    export = 'buildModelFMU(Checks.Host, version="2.0", fmuType="cs", fileNamePrefix="host");'
    log = omc(tmp_path, export)
    assert (tmp_path / "host.fmu").is_file(), log
    # libcosim steps both sides at once.
    wheel = pack(HERE / "wheel.toml", tmp_path / "wheel.fmu", "body.wheel.delay=1")
    system = Cosim(host=tmp_path / "host.fmu", ground=wheel)
    for source, target in [
        (("host", "z"), ("ground", INPUTS[0])),
        (("host", "climb"), ("ground", INPUTS[1])),
        (("ground", OUTPUTS[0]), ("host", "force")),
    ]:
        ends = *system.variables[source], *system.variables[target]
        assert system.execution.connect_real_variables(*ends) == 0

    watched = [("host", "z"), ("host", "climb"), *(("ground", name) for name in OUTPUTS)]
    rows = []
    for _ in range(STEPS):
        assert system.execution.step()
        rows.append([system.get(*variable) for variable in watched])
    assert_rests(np.array(rows))
    assert RADIUS - rows[-1][0] == pytest.approx(RADIUS - drop(load(InFmpy))[-1, 0], rel=0.1)
