"""The Python package: scenes, signals and states, and that it agrees with C and the FMU."""

import copy
import json
import pickle
import shutil
import subprocess
from decimal import Decimal

import numpy as np
import pytest
from host import BUILT, ROOT, RUNAWAY, STRIP, YARD, run, unpack
from numpy.testing import assert_array_equal

import gault

WRENCH = ("blade.force", "blade.torque")


@pytest.fixture
def world():
    with gault.load(STRIP) as loaded:
        yield loaded


def bits(values):
    return np.ascontiguousarray(values, np.float64).tobytes()


def ending(world):
    """All that is in it after some more digging."""
    table = world.run(0.2)
    return bits(list(table.values())), bits(world.terrain().heights()), world.particles().tobytes()


def test_python_the_command_and_the_fmu_give_the_same_bits(world, rows, slave):
    table = world.run()
    assert list(table) == list(rows.dtype.names)
    assert table["blade.force[1]"].min() < -1000
    assert all(bits(table[name]) == bits(rows[name]) for name in table)
    slave.initialize()
    assert bits(slave.replay(rows[:-1])) == bits(slave.expected(table)[1:])


def test_python_and_a_host_in_c_give_the_same_bits(world, tmp_path):
    program = tmp_path / "bulldoze"
    library = [f"-L{BUILT}", "-lgault", f"-Wl,-rpath,{BUILT}", "-lm"]
    source = [f"-I{ROOT / 'include'}", ROOT / "examples_c/bulldoze.c"]
    subprocess.run(["cc", "-ffp-contract=off", *source, *library, "-o", program], check=True)
    lines = subprocess.run([program, STRIP], check=True, capture_output=True).stdout.splitlines()
    from_c = [[float(number) for number in line.split(b",")] for line in lines[1:]]
    table = world.run(signals=WRENCH)
    assert bits(np.column_stack(list(table.values()))[1:]) == bits(from_c)


def test_inputs_set_by_name_give_the_bits_of_the_path(world, rows):
    inputs = [name for name, signal in world.signals.items() if signal.is_input]
    for row in rows[:-1]:
        world[inputs] = [row[name] for name in inputs]
        world.step()
    assert all(world[name] == rows[-1][name] for name in world.signals if name not in inputs)
    assert world.time == rows[-1]["time"]


def test_a_run_has_the_commands_rows_for_any_duration_and_interval(world, tmp_path):
    rows = run(STRIP, tmp_path, "simulation.duration=0.51", "output.interval=0.07")
    table = world.run(0.51, interval=0.07)
    assert all(bits(table[name]) == bits(rows[name]) for name in table)
    assert world.run(signals=[])["time"][-1] == pytest.approx(2.0, abs=1e-12)
    assert len(world.run()["time"]) == 1


def test_a_name_gives_a_number_a_vector_or_part_of_a_list(world):
    assert world["ball.position[3]"] == 1.0
    assert type(world["ball.position[3]"]) is float
    assert_array_equal(world["ball.position"], [2, 2, 1])
    assert_array_equal(world["ball.orientation", "ball.position[1]"], [1, 0, 0, 0, 2])
    assert_array_equal(world.read(f"ball.position[{part}]" for part in (3, 1)), [1, 2])
    assert world.read([]).shape == (0,)
    assert "ball.position" in world
    assert "ball.colour" not in world
    assert world.signals["blade.torque[1]"].unit == "N.m"


def test_values_may_be_any_array_of_real_numbers(world):
    world["blade.velocity"] = np.arange(6, dtype=">f4")[::-2]
    assert_array_equal(world["blade.velocity"], [5, 3, 1])
    world["blade.velocity[2]"] = np.int8(7)
    assert world["blade.velocity[2]"] == 7


def test_rates_accelerate_a_coupled_body(world):
    start = world["blade.position[3]"]
    world.step(0.1, rates={"blade.velocity": [0, 0, 10]})
    assert world["blade.position[3]"] - start == pytest.approx(0.05, abs=1e-9)


def test_a_teleported_ball_falls_from_there(world):
    world.teleport("ball", (1, -2, 5), velocity=(1, 0, 0))
    world.step(0.1)
    assert world["ball.position"] == pytest.approx([1.1, -2, 4.95], abs=0.02)
    assert world.statistics["substeps"] == 5


@pytest.mark.parametrize(
    ("misuse", "error", "words"),
    [
        (lambda w: w["blade.forse[1]"], KeyError, r'^no signal is named "blade.forse.*force\[1\]'),
        (lambda w: w["blade.force\0"], ValueError, "zero character"),
        (lambda w: w["\udc80"], ValueError, "UTF-8"),
        (lambda w: w[3], TypeError, "name must be a str"),
        (lambda w: w[[None]], TypeError, "name must be a str"),
        (lambda w: list(w), TypeError, "not iterable"),
        (
            lambda w: w.write("blade.position", [1, 2]),
            ValueError,
            r"blade.position.*\(2,\).*\(3,\)",
        ),
        (lambda w: w.write("blade.position", 1), ValueError, r"shape \(3,\)"),
        (lambda w: w.write("blade.position", [[1], 2, 3]), ValueError, "ragged"),
        (lambda w: w.write("blade.position", ["1", "2", "3"]), TypeError, "real numbers"),
        (lambda w: w.write("blade.position", [1, None, 3]), TypeError, "real numbers"),
        (lambda w: w.write("blade.position", [1, 2, np.nan]), ValueError, "NaN"),
        (lambda w: w.write("blade.force[1]", 1), gault.InvalidCallError, "output"),
        (lambda w: w.step(-1), ValueError, "duration is -1"),
        (lambda w: w.step("1"), TypeError, "real number"),
        (lambda w: w.step(follow_paths=True, rates={"x": 1}), KeyError, '"x"'),
        (lambda w: w.run(np.inf), ValueError, "duration is inf"),
        (lambda w: w.run(interval=0), ValueError, "interval is 0"),
        (lambda w: w.run(signals=["nothing"]), KeyError, "nothing"),
        (lambda w: w.teleport("bal", (0, 0, 0)), KeyError, '"ball"'),
        (lambda w: w.teleport("ball", (0, 0)), ValueError, "position has the shape"),
        (lambda w: w.restore(b"state"), TypeError, "Snapshot"),
        (lambda w: w.save_file("no/such/folder"), OSError, "no/such/folder"),
        (lambda w: setattr(w, "threads", 0), ValueError, "threads is 0"),
        (lambda w: setattr(w, "threads", -1), ValueError, "threads is -1"),
    ],
)
def test_misuse_raises_clearly_and_changes_nothing(world, misuse, error, words):
    before = world.snapshot().to_bytes()
    with pytest.raises(error, match=words) as raised:
        misuse(world)
    assert isinstance(raised.value, gault.Error | TypeError)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    assert world.snapshot().to_bytes() == before


def test_every_use_of_a_closed_world_says_so(world, tmp_path):
    ground, snapshot, heights = world.terrain(), world.snapshot(), world.terrain().heights()
    world.close()
    world.close()
    plain = ["step", "run", "follow_paths", "reset", "clone", "snapshot", "particles", "terrain"]
    properties = ["time", "step_size", "threads", "statistics", "signals", "soils", "grounds"]
    uses = [
        *(getattr(world, name) for name in plain),
        *(lambda name=name: getattr(world, name) for name in properties),
        lambda: world["ball.position"],
        lambda: world.write("blade.velocity[1]", 0),
        lambda: world.restore(snapshot),
        lambda: world.save_file(tmp_path / "state"),
        lambda: pickle.dumps(world),
        world.__enter__,
        ground.heights,
        lambda: ground.set_heights(heights),
    ]
    for use in uses:
        with pytest.raises(gault.ClosedError, match="the world is closed"):
            use()
    assert world.closed
    assert "closed" in repr(world)
    assert_array_equal(gault.World(snapshot).terrain().heights(), heights)


def test_every_kind_of_copy_continues_and_resets_bit_for_bit(world, tmp_path):
    from_start = ending(world)
    world.run(0.6)
    world.threads = 2
    world.save_file(tmp_path / "state")
    snapshot = world.snapshot()
    copies = [world.clone(), copy.copy(world), copy.deepcopy(world)]
    copies.append(pickle.loads(pickle.dumps(world)))
    expected = ending(world)
    assert len(world.particles()) > 10
    for twin in copies:
        assert (twin.threads, ending(twin)) == (2, expected)
        twin.reset()
        assert ending(twin) == from_start
        assert twin.run(signals=[])["time"][-1] == pytest.approx(2.0)
    for state in (
        snapshot,
        gault.Snapshot.load(tmp_path / "state"),
        gault.Snapshot.from_bytes((tmp_path / "state").read_bytes()),
        pickle.loads(pickle.dumps(snapshot)),
    ):
        world.restore(state)
        assert ending(world) == ending(gault.World(state)) == expected
    world.reset()
    assert ending(world) == from_start


def test_names_follow_a_restore_from_another_scene_and_back(world):
    ground = world.terrain()
    assert world["blade.position[1]"] == -1
    world.restore(gault.load(YARD).snapshot())
    assert (world["blade.position[1]"], world.step_size, ground.shape) == (499998, 0.01, (40, 60))
    assert "ball.position" not in world
    world.reset()
    assert (world["blade.position[1]"], world.step_size, ground.shape) == (-1, 0.02, (60, 60))


def test_a_damaged_state_is_refused(world):
    for damaged in (world.snapshot().to_bytes()[:-1], b""):
        with pytest.raises(gault.InvalidStateError):
            gault.Snapshot.from_bytes(damaged)


def test_a_world_that_diverged_is_revived_by_a_reset():
    pairs = (it.removeprefix("--set=").split("=") for it in RUNAWAY)
    world = gault.load(YARD, {key: json.loads(value) for key, value in pairs})
    with pytest.raises(gault.DivergedError):
        world.step(1.0)
    world.reset()
    world.step()
    assert world.time == 0.01


def test_a_world_that_stopped_gives_the_same_cause_at_each_later_step(tmp_path):
    (tmp_path / "scene.toml").write_text(
        "format = 1\n[terrain.t]\nsoil = 'sand-1'\nsize = [5000, 5000]\ncell = 0.1\n"
        "[body.boulder]\nmass = 50\nshapes = [{ box = [900, 900, 900] }]"
    )
    world, causes = gault.load(tmp_path / "scene.toml"), set()
    for _ in range(3):
        with pytest.raises(gault.DivergedError, match='"boulder" works more cells') as stop:
            world.step()
        causes.add(str(stop.value))
    assert (len(causes), world.time) == (1, 0)


def test_the_rest_of_the_c_api_is_in_reach(world):
    ffi, lib = gault.capi.ffi, gault.capi.lib
    assert "ball.position" in world
    with world.pointer() as pointer:
        ball = ffi.new("gault_body_id *")
        gault.capi.check(lib.gault_world_find_body(pointer, b"ball", ball))
        gault.capi.check(lib.gault_world_remove_body(pointer, ball[0]))
    assert "ball.position" not in world
    world.reset()
    assert world["ball.position[3]"] == 1


def test_warnings_of_scenes_and_of_steps_are_raised_once_and_kept():
    overrides = {"terrain.ground.cell": 1.5, "body.blade.position": [1, 2, 3]}
    with pytest.warns(gault.SimulationWarning, match="position is not used") as caught:
        world = gault.load(STRIP, overrides)
    assert len(caught) == 1
    with pytest.warns(gault.SimulationWarning, match="cutting edge is shorter") as caught:
        world.run(0.1)
    assert len(caught) == 1
    assert len(world.warnings) == 2


def test_overrides_take_pythons_and_numpys_values():
    name = "södra änden"
    world = gault.load(
        STRIP,
        {
            "body.ball.position": np.array([1.0, 0.1 + 0.2, 3.0]),
            "body.ball.velocity[1]": np.float32(0.5),
            "simulation.seed": np.int64(7),
            "probe": {name: {"position": (0, 1)}},
            "terrain.ground.heights": {"file": gault.SCENES / "site.asc"},
        },
    )
    assert_array_equal(world["ball.position", "ball.velocity[1]"], [1.0, 0.1 + 0.2, 3.0, 0.5])
    assert world[f"{name}.height"] == world.terrain().height_at(0, 1) != 0


@pytest.mark.parametrize(
    ("overrides", "error", "words"),
    [
        ({"terrain.ground.dpeth": 1}, gault.Error, 'dpeth.*"depth"'),
        ({"soil.loam.friction_angle_deg": 95}, ValueError, "friction_angle_deg is 95"),
        ({"soil.loam.cohesion": "5"}, gault.Error, "cohesion"),
        ({"soil.loam.cohesion": float("nan")}, ValueError, "cohesion"),
        ({"terrain.ground.soil": 'x"\n\x7f'}, gault.Error, "terrain.ground.soil"),
        ({"body.ball": {"mass": None}}, TypeError, "body.ball.mass is None"),
        ({"body.ball.mass": Decimal(1)}, TypeError, "body.ball.mass"),
        (["simulation.seed=1"], TypeError, "overrides must be a dict"),
    ],
)
def test_a_bad_override_is_named(overrides, error, words):
    with pytest.raises(error, match=words):
        gault.load(STRIP, overrides)


def test_a_missing_scene_is_named():
    with pytest.raises(gault.FileError, match=r"missing\.toml"):
        gault.load("missing.toml")


def test_parameters_and_both_kinds_of_override_agree_and_leave_the_scene_alone():
    scene, change = gault.Scene(STRIP), {"soil.loam.cohesion": 7000.0}
    worlds = [scene.build(change), scene.with_overrides(change).build(), gault.load(STRIP, change)]
    changed = {ending(world) for world in worlds}
    assert len(changed) == 1
    assert ending(scene.build()) == ending(gault.load(STRIP)) not in changed
    assert scene.parameters["soil.loam.cohesion"][:2] == (2100.0, "Pa")
    with pytest.raises(KeyError, match=r"soil\.loam\.cohesion"):
        scene.build({"soil.loam.cohesoin": 1})


def test_a_scene_may_be_text_or_dicts():
    assert ending(gault.Scene.parse(STRIP.read_text()).build()) == ending(gault.load(STRIP))
    tables = {"terrain": {"site": {"soil": "sand-1", "heights": {"file": "site.asc"}}}}
    scene = gault.Scene.parse(tables, {"terrain.site.cell": 0.5}, folder=gault.SCENES)
    assert (scene.duration, scene.build().terrain().shape) == (None, (20, 32))
    with pytest.raises(ValueError, match="duration must be given"):
        scene.build().run()


def test_a_pickled_scene_needs_none_of_its_files(tmp_path):
    folder = shutil.copytree(gault.SCENES, tmp_path / "scènes")
    scene = gault.Scene(folder / "wheel_loader.toml", {"simulation.seed": 5})
    shutil.rmtree(folder)
    twice = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(scene))))
    assert twice.parameters == scene.parameters
    assert ending(twice.build()) == ending(scene.build())


def test_an_fmu_packed_from_python_has_its_overrides(instantiate, tmp_path):
    scene = gault.Scene(STRIP, {"soil.loam.cohesion": 7000, "simulation.duration": 0.6})
    rows = run(STRIP, tmp_path, "soil.loam.cohesion=7000", "simulation.duration=0.6")
    slave = instantiate(unpack(scene.pack_fmu(tmp_path / "firm.fmu")))
    slave.initialize()
    assert bits(slave.replay(rows[:-1])) == bits(slave.expected(scene.build().run())[1:])
    with pytest.raises(ValueError, match=r"must end in \.fmu"):
        scene.pack_fmu(tmp_path / "scene.toml")
    with pytest.raises(gault.FileError, match=r"signals\.csv.firm\.fmu"):
        scene.pack_fmu(tmp_path / "signals.csv" / "firm.fmu")


def test_an_fmu_is_packed_for_either_version_of_fmi(tmp_path):
    scene = gault.Scene(STRIP)
    folder = unpack(scene.pack_fmu(tmp_path / "three.fmu", fmi=3))
    assert 'fmiVersion="3.0' in (folder / "modelDescription.xml").read_text()
    with pytest.raises(gault.InvalidValueError, match="fmi is 1"):
        scene.pack_fmu(tmp_path / "one.fmu", fmi=1)


def test_a_scene_tells_what_it_publishes_and_how_often(world):
    plain = gault.Scene(STRIP)
    assert (plain.output_interval, plain.published_signals(world)) == (None, world.signals)
    scene = gault.Scene(STRIP, {"output.signals": ["cut.height"], "output.interval": 0.1})
    outputs = [name for name, it in scene.published_signals(world).items() if not it.is_input]
    assert (scene.output_interval, outputs) == (0.1, ["cut.height"])
    assert scene.parameters["simulation.solver.method"].choices[:2] == ("auto", "direct")
    assert scene.parameters["simulation.seed"].choices == ()


def test_bodies_have_the_poses_of_their_signals_and_blocks_are_among_them(world):
    world.run(0.6)
    bodies = world.bodies()
    assert sorted(bodies["name"]) == ["ball", "blade"]
    (ball,) = bodies[bodies["name"] == "ball"]
    for field in ("position", "orientation", "velocity", "angular_velocity", "force", "torque"):
        assert_array_equal(ball[field], world[f"ball.{field}"])
    rock = gault.Scene.parse({"rock": {"crag": {"shape": {"box": [1, 1, 1]}}}})
    assert list(rock.build().bodies()["name"]) == [""]
    assert gault.Scene.parse({}).build().bodies()["position"].shape == (0, 3)


def test_only_a_coupled_body_has_an_impedance(world):
    shapes = {key: matrix.shape for key, matrix in world.impedance("blade").items()}
    assert shapes == {"stiffness": (6, 6), "damping": (6, 6)}
    with pytest.raises(gault.InvalidCallError, match="not coupled"):
        world.impedance("ball")


def test_each_library_soil_is_a_table_that_a_scene_takes():
    library = gault.soil_library()
    assert library["dirt-1"]["cohesion"] == 2100
    assert "cap" in library["forest"]
    assert "bekker" in library["dry-sand"]
    for table in library.values():
        terrain = {"ground": {"soil": "mine", "size": [1, 1]}}
        world = gault.Scene.parse({"soil": {"mine": table}, "terrain": terrain}).build()
        assert world.soils == {"mine": table}
