"""`gault ground`, and its FMU under an explicit host."""

import functools

import numpy as np
import pytest
from fmpy.fmi1 import FMICallException
from fmpy.validation import validate_fmu
from host import gault, pack, unpack
from numpy.testing import assert_array_equal

G, RADIUS, WIDTH = 9.81, 0.4, 0.3
SIZE = [f"--radius={RADIUS}", f"--width={WIDTH}"]
ONE = ["--wheels=1", *SIZE]
# A floor, a back and two ends, in millimetres. It cuts along x.
SCOOP = (
    "".join(f"v {x} {y} {z}\n" for y in (-400, 400) for x, z in [(0, 0), (-600, 0), (-600, 500)])
    + "f 1 2 5\nf 1 5 4\nf 2 3 6\nf 2 6 5\nf 1 3 2\nf 4 5 6\n"
)


def write(output, *options):
    result = gault("ground", "-o", output, *options)
    assert result.returncode == 0, result.stderr
    return output


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    @functools.cache
    def make(*options):
        return unpack(write(tmp_path_factory.mktemp("ground") / "ground.fmu", *options))

    return make


@pytest.fixture
def ground(instantiate, unpacked):
    def make(*options):
        slave = instantiate(unpacked(*options))
        slave.initialize()
        return slave

    return make


def vector(name, values):
    return {f"{name}[{at}]": value for at, value in enumerate(values, 1)}


def bodies(slave):
    return {name.split(".")[0] for name in slave.inputs}


# What it writes


def test_counted_wheels_take_motion_and_give_wrench_sinkage_and_slip(instantiate, tmp_path):
    fmu = write(tmp_path / "six.fmu", "--wheels=6", *SIZE, "--mass=50")
    assert validate_fmu(str(fmu)) == []
    slave = instantiate(unpack(fmu))
    assert bodies(slave) == {f"wheel{number}" for number in range(1, 7)}
    assert len(slave.inputs) == 6 * 13
    for part in ["force[1]", "torque[3]", "sinkage", "slip", "energy_error"]:
        assert f"wheel6.{part}" in slave.outputs
    assert slave.get("body.wheel6.mass") == 50


def test_named_wheels_start_apart_and_on_the_ground(ground):
    slave = ground("--wheels=left, right,rear", *SIZE)
    assert bodies(slave) == {"left", "right", "rear"}
    assert slave.get("left.position[2]") > slave.get("right.position[2]") + WIDTH
    assert slave.get("left.position[1]") > slave.get("rear.position[1]") + 2 * RADIUS
    assert slave.get("rear.position[3]") == RADIUS


def test_only_a_missing_mass_is_warned_of(tmp_path):
    command = ["ground", "-o", tmp_path / "one.toml", *ONE]
    assert "without --mass" in gault(*command).stderr
    assert "warning" not in gault(*command, "--mass=50").stderr


def test_its_scene_packs_to_an_fmu_that_gives_the_same_bits(ground, instantiate, tmp_path):
    options = [*ONE, "--mass=80", "--inertia=5", "--tyre-stiffness=2e5", "--grouser-height=0.02"]
    options += ["--soil=dry-sand", "--delay=unknown"]
    scene = write(tmp_path / "one.toml", *options)
    direct, packed = ground(*options), instantiate(unpack(pack(scene, tmp_path / "one.fmu")))
    packed.initialize()
    for slave in (direct, packed):
        slave.set({"wheel1.position[3]": RADIUS - 0.03, "wheel1.angular_velocity[2]": 1.0})
        slave.step(0.02)
    assert direct.get("wheel1.deflection") > 0
    assert_array_equal(direct.read(), packed.read())


def test_wheels_stand_on_a_height_file_that_the_fmu_carries(instantiate, tmp_path):
    heights = tmp_path / "slope.asc"
    row = " ".join(f"{100 + 0.1 * column}" for column in range(9))
    heights.write_text(
        "ncols 9\nnrows 5\nxllcorner 500\nyllcorner 900\ncellsize 1\n" + f"{row}\n" * 5
    )
    fmu = write(tmp_path / "slope.fmu", "--wheels=4", *SIZE, "--heights", heights)
    heights.unlink()
    slave = instantiate(unpack(fmu))
    slave.initialize()
    (x1, z1), (x3, z3) = ([slave.get(f"wheel{n}.position[{at}]") for at in (1, 3)] for n in (1, 3))
    assert (z1 - z3) / (x1 - x3) == pytest.approx(0.1, rel=0.01)
    slave.step(0.01)
    assert slave.get("wheel1.sinkage") < 0.005
    slave.set({"wheel1.position[3]": z1 - 0.03, "wheel3.position[3]": z3 - 0.03})
    slave.step(0.01)
    for name in ["wheel1", "wheel3"]:
        assert slave.get(f"{name}.sinkage") == pytest.approx(0.03, abs=0.005)


def test_a_bucket_from_a_mesh_digs_and_lifts_soil(ground, tmp_path):
    mesh = tmp_path / "scoop.obj"
    mesh.write_text(SCOOP)
    slave = ground("--bucket", mesh, "--scale=0.001", "--soil=sand-1", "--step=0.02")
    assert bodies(slave) == {"bucket"}
    times = np.arange(0, 3.01, 0.02)
    x, z = times.clip(max=2) / 2, np.interp(times, [0, 0.5, 2, 2.7], [0, -0.1, -0.1, 0.3])
    path, draughts = np.column_stack([x, 0 * x, z]), []
    for position, velocity in zip(path[:-1], np.diff(path, axis=0) / 0.02, strict=True):
        slave.set(vector("bucket.position", position) | vector("bucket.velocity", velocity))
        slave.step(0.02)
        draughts.append(-slave.get("bucket.force[1]"))
    assert np.mean(draughts[50:100]) > 100
    assert slave.get("bucket.payload") > 20
    assert slave.get("bucket.force[3]") == pytest.approx(-slave.get("bucket.payload") * G, rel=0.1)


def test_a_solid_has_the_same_wheel_signals_and_bears_the_wheel(ground):
    options = [*ONE, "--size=1.6,1.2", "--depth=0.4", "--cell=0.1"]
    terrain, solid = (ground(*options, f"--model={model}") for model in ["terrain", "solid"])
    assert solid.inputs == terrain.inputs
    assert {name for name in terrain.outputs if name.startswith("wheel1.")} <= set(solid.outputs)
    solid.set({"wheel1.velocity[3]": -0.1})
    solid.step(0.2)
    assert solid.get("wheel1.sinkage") == pytest.approx(0.02, abs=0.005)
    assert solid.get("wheel1.force[3]") > 100


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ([], "--wheels"),
        (["--wheels=4", "--radius=0.4"], "--width"),
        *(([f"--wheels={bad}", *SIZE], "--wheels") for bad in ["0", "-1", "2.5", "257", "nan"]),
        *(([f"--wheels={bad}", *SIZE], "--wheels") for bad in ["a,a", "a,", "bucket", "ground"]),
        (["--wheels=1", "--radius=0", "--width=0.3"], "--radius"),
        (["--wheels=1", "--radius=1e9", "--width=0.3"], "--radius"),
        (["--wheels=1", "--radius=0.4", "--width=1e9"], "--width"),
        ([*ONE, "--soil=sand-9"], "--soil"),
        ([*ONE, "--heights=missing.asc"], "--heights"),
        ([*ONE, "--size=4"], "--size"),
        ([*ONE, "--size=4,-1"], "--size"),
        ([*ONE, "--model=mud"], "--model"),
        ([*ONE, "--delay=2"], "--delay"),
        ([*ONE, "--step=0"], "--step"),
        ([*ONE, "--mass=1e30"], "--mass"),
        ([*ONE, "--inertia=5"], "--mass"),
        ([*ONE, "--friction=-1"], "--friction"),
        ([*ONE, "--grouser-height=-1"], "--grouser-height"),
        ([*ONE, "--tyre-stiffness=1e20"], "--tyre-stiffness"),
        ([*ONE, "--bucket-mass=5"], "--bucket"),
        (["--bucket=missing.obj"], "--bucket"),
    ],
    ids=lambda value: " ".join(it for it in value if it not in SIZE) if type(value) is list else "",
)
def test_a_bad_option_is_refused_by_name(tmp_path, options, named):
    result = gault("ground", "-o", tmp_path / "bad.fmu", *options)
    assert result.returncode == 2
    assert named in result.stderr.split("Usage:")[0]
    assert list(tmp_path.iterdir()) == []


def test_overrides_go_into_an_fmu_and_are_refused_for_a_scene(ground, tmp_path):
    override = "--set=soil.sandy-loam.cohesion=500"
    assert ground(*ONE, override).get("soil.'sandy-loam'.cohesion") == 500
    result = gault("ground", "-o", tmp_path / "one.toml", *ONE, override)
    assert result.returncode == 2
    assert "--set" in result.stderr


# A host's vehicle

BODY, UNSPRUNG, PITCH_INERTIA, SPIN_INERTIA = 1200.0, 50.0, 1500.0, 4.0
AHEAD, LEFT = np.array([1.3, 1.3, -1.3, -1.3]), np.array([0.8, -0.8, 0.8, -0.8])
WEIGHT = (BODY + 4 * UNSPRUNG) * G
READ = ["force[1]", "force[2]", "force[3]", "torque[2]", "sinkage", "slip"]


def drive(slave, step, lag):
    """A sprung car stands for 2 s and then drives for 3. Gives its signals by time and wheel."""
    given = [f"position[{at}]" for at in (1, 2, 3)] + ["orientation[1]", "orientation[3]"]
    given += ["velocity[1]", "velocity[3]", "angular_velocity[2]"]
    inputs, outputs = (
        [slave.reference(f"wheel{number}.{part}") for part in parts for number in (1, 2, 3, 4)]
        for parts in (given, READ)
    )
    x = speed = heave = rise = pitch = pitching = 0.0
    z, climb, angle, spin = np.zeros((4, 4))
    rows = [np.zeros((len(READ) + 3, 4))]
    for time in np.arange(0, 5, step):
        pose = [x + AHEAD, LEFT, RADIUS + z, np.cos(angle / 2), np.sin(angle / 2)]
        slave.fmu.setReal(inputs, np.concatenate([*pose, [speed] * 4, climb, spin]).tolist())
        slave.step(step)
        read = np.reshape(slave.fmu.getReal(outputs), (-1, 4))
        rows.append(np.vstack([read, RADIUS + z, [speed] * 4, spin]))
        pull, _, support, torque = rows[-1 - lag][:4]
        stroke, rate = z - heave + pitch * AHEAD, climb - rise + pitching * AHEAD
        strut = BODY * G / 4 + 30e3 * stroke + 2e3 * rate
        motor = 200 * (5 * np.clip(time - 2, 0, 1) - spin)
        speed += pull.sum() / (WEIGHT / G) * step
        rise += (strut.sum() / BODY - G) * step
        pitching -= strut @ AHEAD / PITCH_INERTIA * step
        climb = climb + ((support - strut) / UNSPRUNG - G) * step
        spin = spin + (torque + motor) / SPIN_INERTIA * step
        x, heave, pitch = x + speed * step, heave + rise * step, pitch + pitching * step
        z, angle = z + climb * step, angle + spin * step
    return dict(zip([*READ, "z", "speed", "spin"], np.moveaxis(rows[1:], 1, 0), strict=True))


@pytest.mark.parametrize(("step", "delay"), [(0.002, 0), (0.002, 1), (0.005, 0)])
def test_a_hosts_car_is_carried_and_told_its_sinkage_and_slip(ground, step, delay):
    options = [f"--mass={UNSPRUNG}", f"--inertia={SPIN_INERTIA}", f"--delay={delay}"]
    slave = ground("--wheels=4", *SIZE, *options)
    car = drive(slave, step, delay)
    standing, driving = (
        {name: car[name][round((end - 0.5) / step) : round(end / step)] for name in car}
        for end in (2, 5)
    )
    for part in (standing, driving):
        assert part["force[3]"].sum(axis=1).mean() == pytest.approx(WEIGHT, rel=0.02)
        assert np.abs(part["force[2]"].mean(axis=0)).max() < 0.01 * WEIGHT / 4
        assert part["sinkage"].mean(axis=0) == pytest.approx(
            RADIUS - part["z"].mean(axis=0), rel=0.1
        )
    assert np.abs(standing["speed"]).max() < 0.002
    assert np.abs(standing["slip"]).max() < 0.02
    assert driving["speed"].min() > 1
    slips = 1 - driving["speed"] / (driving["spin"] * RADIUS)
    assert driving["slip"].mean(axis=0) == pytest.approx(slips.mean(axis=0), abs=0.02)
    assert 0 < slips.mean() < 0.3
    assert slave.log == []


# Inputs that a careless host gives


@pytest.fixture(params=[[], ["--mass=100"]], ids=["prescribed", "with a mass"])
def pressed(request, ground):
    """Makes a wheel that is 2 cm into a small map."""

    def make():
        slave = ground(*ONE, "--size=4,4", *request.param)
        slave.set({"wheel1.position[3]": RADIUS - 0.02})
        return slave

    return make


def test_a_quaternion_is_normalised_and_a_zero_one_is_refused(pressed):
    unit, long = pressed(), pressed()
    for slave, length in [(unit, 1), (long, 8)]:
        slave.set(vector("wheel1.orientation", [0.8 * length, 0, 0, 0.6 * length]))
        slave.step(0.005)
    assert unit.get("wheel1.force[3]") > 100
    assert long.read() == pytest.approx(unit.read())
    long.set(vector("wheel1.orientation", [0, 0, 0, 0]))
    with pytest.raises(FMICallException):
        long.step(0.005)
    assert "wheel1.orientation is zero" in long.log[-1].text
    long.set({"wheel1.orientation[1]": 1})
    long.step(0.005)
    assert np.isfinite(long.read()).all()


def test_a_step_of_no_time_changes_nothing(pressed):
    plain, paused = pressed(), pressed()
    for _ in range(3):
        plain.step(0.005)
        paused.step(0.005)
        paused.step(0.0)
        assert_array_equal(paused.read(), plain.read())


def test_a_wheel_off_the_map_feels_nothing_and_may_come_back(pressed):
    slave = pressed()
    for x, is_borne in [(0, True), (2.5, False), (1e5, False), (1, True)]:
        slave.set(vector("wheel1.position", [x, 0, RADIUS - 0.02]) | {"wheel1.velocity[3]": 0})
        slave.step(0.005)
        assert (slave.get("wheel1.force[3]") > 0) == is_borne
        assert (slave.get("wheel1.sinkage") > 0) == is_borne


def test_inputs_that_jump_give_finite_outputs_and_keep_the_soil(pressed):
    slave, random = pressed(), np.random.default_rng(1)
    mass = slave.get("ground.mass")
    for _ in range(100):
        slave.set(
            vector("wheel1.position", random.uniform([-3, -3, -1], [3, 3, 1]))
            | vector("wheel1.orientation", random.normal(size=4))
            | vector("wheel1.velocity", random.normal(0, 10, 3))
            | vector("wheel1.angular_velocity", random.normal(0, 50, 3))
        )
        slave.step(random.choice([1e-6, 0.001, 0.02]))
        assert np.isfinite(slave.read()).all()
    assert slave.get("ground.mass") + slave.get("ground.lost_mass") == pytest.approx(mass, rel=1e-9)
