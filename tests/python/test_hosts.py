"""gault.hpp, and the MuJoCo and Bullet hosts of examples_c, built as a user would build them."""

import copy
import io
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import mujoco
import numpy as np
import pytest
from host import BUILT, ROOT, STRIP

EXAMPLES = ROOT / "examples_c"
DOZER = EXAMPLES / "mujoco_dozer.xml"
WHEELS = ["front_left", "front_right", "rear_left", "rear_right"]
GRAVITY = 9.81
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
GAULT = [f"-I{ROOT / 'include'}", f"-L{BUILT}", "-lgault", f"-Wl,-rpath,{BUILT}"]


def missing(what):
    (pytest.fail if "GAULT_REQUIRE_HOSTS" in os.environ else pytest.skip)(f"{what} is missing")


def tool(name):
    return shutil.which(name) or missing(name)


def execute(*command):
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return result


def compile_c(output, *arguments):
    folder = Path(mujoco.__file__).parent
    (library,) = folder.glob("libmujoco.so.*")
    flags = ["-isystem", folder / "include", library, f"-Wl,-rpath,{folder}", "-lm"]
    execute(tool("cc"), "-std=c99", "-O2", *WARNINGS, *arguments, *flags, "-o", output)
    return output


def compile_cpp(output, *arguments):
    execute(tool("c++"), "-std=c++17", *WARNINGS, *arguments, *GAULT, "-o", output)
    return output


class Run:
    """What an example prints, and the ground that it writes."""

    def __init__(self, *command, heights):
        result = execute(*command, heights)
        self.log = result.stderr
        header, text = result.stdout.split("\n", 1)
        table = np.loadtxt(io.StringIO(text), delimiter=",")
        self.columns = dict(zip(header.split(","), table.T, strict=True))
        keys = {key: float(value) for key, value in np.loadtxt(heights, str, max_rows=5)}
        self.heights = np.loadtxt(heights, skiprows=5)[::-1]
        self.cell = keys["cellsize"]
        self.x, self.y = (
            keys[f"{axis}llcenter"] + self.cell * np.arange(keys[count])
            for axis, count in (("x", "ncols"), ("y", "nrows"))
        )

    def during(self, name, start, end):
        time = self.columns["time"]
        return self.columns[name][(time >= start) & (time <= end)]

    def speed(self, name, start, end):
        return np.polyfit(self.during("time", start, end), self.during(name, start, end), 1)[0]

    def ground(self, x, y):
        return self.heights[
            np.ix_((self.y > y[0]) & (self.y < y[1]), (self.x > x[0]) & (self.x < x[1]))
        ]


# The C++ wrapper


def test_the_wrapper_passes_its_own_tests(tmp_path):
    program = compile_cpp(tmp_path / "tests", "-g", *sorted((ROOT / "tests/cpp").glob("*.cpp")))
    valgrind = os.environ.get("VALGRIND")
    memcheck = [valgrind, "-q", "--error-exitcode=1", "--leak-check=full"]
    execute(*(memcheck if valgrind else []), program, STRIP)


def test_the_wrapper_makes_every_definition():
    declared = re.findall(r"gault_(\w+)_def_default\(", (ROOT / "include/gault.h").read_text())
    made = re.findall(r"^GAULT_DEFAULTS\((\w+)\)", (ROOT / "include/gault.hpp").read_text(), re.M)
    assert set(made) == set(declared)


# MuJoCo's dozer


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    library = tmp_path_factory.mktemp("plugin") / "libgault_mujoco.so"
    compile_c(library, "-shared", "-fPIC", *sorted(EXAMPLES.glob("mujoco_plugin/*.c")), *GAULT)
    mujoco.mj_loadPluginLibrary(str(library))
    return library


@pytest.fixture(scope="module")
def dozer(plugin):
    program = compile_c(plugin.with_name("dozer"), EXAMPLES / "mujoco_dozer.c")
    return Run(program, plugin, DOZER, heights=plugin.with_name("ground.asc"))


@pytest.mark.parametrize("times", [(0.7, 1.0), (2.0, 3.5), (5.0, 7.5)], ids=str)
def test_the_ground_carries_the_dozer(dozer, times):
    support = sum(dozer.during(f"{body}.force[3]", *times).mean() for body in [*WHEELS, "blade"])
    assert support == pytest.approx(1080 * GRAVITY, rel=0.02)


def test_the_dozer_slips_more_as_it_pushes(dozer):
    rolling, pushing = (
        1 - dozer.speed("chassis[1]", *times) / (2.0 * 0.38) for times in [(2.0, 3.5), (6.0, 7.5)]
    )
    assert 0 < rolling < 0.12
    assert rolling + 0.05 < pushing < 0.7
    assert -0.7 * 1080 * GRAVITY < dozer.during("blade.force[1]", 6.0, 7.5).mean() < -1500
    assert dozer.speed("chassis[1]", 9.7, 10.5) < -0.5
    assert np.abs(dozer.columns["chassis[2]"]).max() < 0.1


def test_the_dozer_leaves_ruts_a_cut_and_a_pile(dozer):
    for side in (-0.56, 0.56):
        assert -0.04 < dozer.ground((-3.0, -2.0), (side - 0.1, side + 0.1)).mean() < -0.005
    assert np.abs(dozer.ground((-3.0, -2.0), (-0.15, 0.15))).max() < 1e-6
    assert dozer.ground((0.0, 1.0), (-0.25, 0.25)).mean() == pytest.approx(-0.05, abs=0.02)
    assert dozer.ground((1.0, 4.0), (-0.8, 0.8)).max() > 0.1


def test_the_dozer_keeps_the_soil_and_its_height_field_has_the_cut(dozer):
    mass = dozer.columns["ground.mass"]
    assert np.ptp(mass) < 1e-10 * mass[0]
    assert dozer.columns["ground.moving_mass"].max() > 50
    cut = -dozer.heights.clip(max=0).sum() * dozer.cell**2
    assert cut == pytest.approx(dozer.columns["ground.cut_volume"][-1], rel=1e-3)


def test_the_dozer_logs_nothing(dozer):
    assert dozer.log == ""


# MuJoCo's plugin


@pytest.fixture
def log(plugin):
    messages = []
    mujoco.set_mju_user_warning(messages.append)
    yield messages
    mujoco.set_mju_user_warning(None)


def load(*changes):
    text = DOZER.read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    model = mujoco.MjModel.from_xml_string(text)
    return model, mujoco.MjData(model)


def on_soil(worldbody, assets="", **keys):
    config = "".join(f'<config key="{key}" value="{value}"/>' for key, value in keys.items())
    model = mujoco.MjModel.from_xml_string(f"""<mujoco><extension><plugin plugin="gault.ground">
        <instance name="soil">{config}</instance></plugin></extension>
        {assets}<worldbody>{worldbody}</worldbody></mujoco>""")
    return model, mujoco.MjData(model)


def drive(model, data, steps=200):
    data.ctrl[:4] = 2.0
    mujoco.mj_step(model, data, steps)
    return np.concatenate([data.qpos, data.sensordata])


def test_reset_and_copy_take_the_ground_with_them(log):
    model, data = load()
    level = model.hfield_data.copy()
    first = drive(model, data)
    twin = copy.copy(data)
    assert (model.hfield_data != level).any()
    assert (drive(model, data) == drive(model, twin)).all()
    mujoco.mj_resetData(model, data)
    assert (model.hfield_data == level).all()
    assert (drive(model, data) == first).all()
    assert log == []


def test_asking_for_forces_does_not_step_the_ground(log):
    model, data = load()
    plain = drive(model, data)
    mujoco.mj_resetData(model, data)
    for _ in range(200):
        mujoco.mj_forward(model, data)
        asked = drive(model, data, 1)
    assert asked == pytest.approx(plain, abs=1e-6)


def test_a_machine_that_is_moved_does_not_plough_there(log):
    model, data = load()
    drive(model, data)
    mujoco.mj_forward(model, data)
    data.qpos[[0, 2]] = 2.0, 0.39
    mujoco.mj_forward(model, data)
    assert data.sensor("front_left.force[3]").data == 0
    drive(model, data)
    heights = model.hfield_data.reshape(80, 240)
    assert (heights[:, 80:130] == 0.5).all()
    assert heights[:, 130:].min() < 0.499


@pytest.mark.parametrize(
    ("geom", "height"),
    [
        ('type="sphere" size="0.3"', 0.3),
        ('type="box" size="0.1 0.3 0.4" euler="0 90 0"', 0.1),
        ('type="cylinder" size="0.4 0.1"', 0.1),
        ('type="capsule" size="0.2 0.3" zaxis="1 1 0"', 0.2),
        ('type="mesh" mesh="slab"', 0.15),
    ],
)
def test_each_kind_of_geom_lies_on_the_ground(log, geom, height):
    corners = " ".join(f"{x} {y} {z}" for x in (-0.3, 0.3) for y in (-0.4, 0.4) for z in (-0.15, 0))
    # The geom is in a fixed child, away from the body's origin and turned.
    model, data = on_soil(
        f"""<body name="thing" pos="0 0 {height + 0.5}"><freejoint/>
              <geom size="2" mass="0" contype="0" conaffinity="0"/>
              <body pos="0.2 0.1 -0.5" euler="0 0 30"><geom {geom} mass="40"/></body></body>""",
        f'<asset><mesh name="slab" vertex="{corners}"/></asset>',
        bodies="thing",
    )
    mujoco.mj_step(model, data, 400)
    assert data.qpos[2] == pytest.approx(height + 0.5, abs=0.01)
    assert data.qfrc_passive[2] == pytest.approx(40 * GRAVITY, rel=0.02)
    assert log == []


def test_a_mocap_bucket_digs_the_ground_of_a_scene(log, tmp_path):
    scene = tmp_path / "site.toml"
    scene.write_text('format = 1\n[terrain.site]\nsoil = "sand-1"\nsize = [4, 3]\n')
    # A floor, a back and two ends, as one concave mesh.
    corners = " ".join(
        f"{x} {y} {z}" for y in (-0.4, 0.4) for x, z in [(0, 0), (-0.6, 0), (-0.6, 0.5)]
    )
    model, data = on_soil(
        '<body name="bucket" mocap="true"><geom type="mesh" mesh="scoop"/></body>',
        f"""<asset><mesh name="scoop" inertia="shell" vertex="{corners}"
                  face="0 1 4 0 4 3 1 2 5 1 5 4 0 2 1 3 4 5"/></asset>
            <sensor><plugin instance="soil" name="bucket.payload"/></sensor>""",
        scene=scene,
        tools="bucket",
    )
    for time in np.arange(0.0, 3.0, model.opt.timestep):
        data.mocap_pos[0] = (
            min(time, 2.0) / 2,
            0,
            np.interp(time, [0, 0.5, 2, 2.7], [0, -0.1, -0.1, 0.3]),
        )
        mujoco.mj_step(model, data)
    assert data.sensordata[0] > 20
    drawn = mujoco.MjvScene(model, 1000)
    mujoco.mjv_updateScene(
        model, data, mujoco.MjvOption(), None, mujoco.MjvCamera(), mujoco.mjtCatBit.mjCAT_ALL, drawn
    )
    assert drawn.ngeom > 20
    assert log == []


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('value="blade"', 'value="spade"', 'tools: the model has no body "spade"'),
        ('value="blade"', 'value="rear_left"', 'body "rear_left"'),
        ('value="front_left ', 'value="chassis ', 'wheel "chassis"'),
        ("dirt-1", "dirt-9", 'no soil "dirt-9"'),
        ('value="12 4"', 'value="12"', 'size is "12"; it must be 2 numbers'),
        ('value="0.02"', 'value="2 cm"', 'grouser_height is "2 cm"'),
        ('value="0.05"', 'value="0.1"', 'nrow="40" ncol="120" size="5.95 1.95'),
        ('contype="2"', 'contype="1"', "collides with the hfield"),
        ('value="ground"', 'value="sky"', 'no geom "sky"'),
        ('key="soil"', 'key="scene"', "leave out soil, size and cell"),
        ("blade.payload", "blade.load", "blade.load"),
    ],
)
def test_a_bad_key_stops_the_model_from_loading(log, old, new, words):
    with pytest.raises(ValueError, match="plugin") as caught:
        load((old, new))
    assert words in str(caught.value) + "".join(log)


def test_a_failed_step_is_reported_and_mujoco_starts_again(log):
    model, data = load()
    first = drive(model, data)
    data.qvel[0] = 1e8
    mujoco.mj_step(model, data)
    assert "gault.ground: " in log[0]
    assert "velocity" in log[0]
    assert data.warning[mujoco.mjtWarning.mjWARN_BADQACC].number == 1
    mujoco.mj_resetData(model, data)
    assert (drive(model, data) == first).all()


# Bullet's rover


@pytest.fixture(scope="module")
def rover(tmp_path_factory):
    found = subprocess.run(
        [tool("pkg-config"), "--cflags", "--libs", "bullet"], capture_output=True, text=True
    )
    if found.returncode != 0:
        missing("Bullet")
    # As system headers, Bullet's are not held to our warnings.
    flags = [re.sub("^-I", "-isystem", flag) for flag in shlex.split(found.stdout)]
    folder = tmp_path_factory.mktemp("rover")
    program = compile_cpp(folder / "rover", EXAMPLES / "bullet_rover.cpp", *flags)
    return Run(program, heights=folder / "ground.asc")


@pytest.mark.parametrize("times", [(1.0, 1.5), (4.0, 6.0), (9.0, 10.0)], ids=str)
def test_the_ground_carries_the_rover(rover, times):
    support = rover.during("support", *times)
    assert support.mean() == pytest.approx(800 * GRAVITY, rel=0.02)
    assert support.std() < 0.1 * support.mean()


def test_the_rover_climbs_with_a_little_slip_and_holds_on_the_slope(rover):
    slip = 1 - rover.during("speed", 5.5, 6.5).mean() / 1.5
    reported = np.mean([rover.during(f"{wheel}.slip", 5.5, 6.5) for wheel in WHEELS])
    assert 0 < slip < 0.25
    assert reported == pytest.approx(slip, abs=0.03)
    assert rover.columns["y"][-1] - rover.during("y", 1.0, 1.5).mean() > 0.1
    assert abs(rover.speed("x", 8.7, 10.0)) < 0.01


def test_the_rover_leaves_ruts_where_its_wheels_ran_and_keeps_the_soil(rover):
    # It runs along Bullet's z = 0.5, which is y = -0.5 in the grid.
    assert np.abs(rover.columns["z"] - 0.5).max() < 0.05
    sinkage = rover.during("rear_left.sinkage", 3.5, 4.5).mean()
    assert 0.01 < sinkage < 0.08
    for side in (-1.2, 0.2):
        rut = -rover.ground((-3.0, -1.0), (side - 0.06, side + 0.06)).mean()
        assert rut == pytest.approx(sinkage, rel=0.35)
    assert np.abs(rover.ground((-6.0, -1.0), (0.8, 2.5))).max() < 1e-5
    mass = rover.columns["soil_mass"]
    assert np.ptp(mass) < 1e-10 * mass[0]


def test_bullet_collides_with_the_ground_that_gault_has(rover):
    assert float(re.search(r"within (\S+) m", rover.log)[1]) < 1e-5
    rut = -rover.ground((-2.6, -2.4), (-1.26, -1.14)).mean()
    assert float(re.search(r"lies (\S+) m", rover.log)[1]) == pytest.approx(rut, abs=0.005)


def test_the_rover_is_stable(rover):
    assert "making energy" not in rover.log
    assert np.abs(np.diff(rover.during("front_left.sinkage", 1.0, 10.0), 2)).mean() < 2e-3


def test_the_rover_logs_no_warning(rover):
    assert "warning" not in rover.log
