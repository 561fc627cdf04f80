"""`gault new`, its scenes, `gault schema` and `gault soils`."""

import json

import pytest
import tomllib
from host import ROOT, gault, pack, run, unpack

STARTERS = ROOT / "cli/starters"
KINDS = ["grading", "digging", "driving", "coupling", "rutting", "particles"]
SCHEMA = json.loads((ROOT / "scenes/scene.schema.json").read_text(encoding="utf-8"))
WHEELS = ["front_left", "front_right", "rear_left", "rear_right"]


def starter(kind):
    return (STARTERS / f"{kind}.toml").read_text(encoding="utf-8")


def output(*arguments):
    result = gault(*arguments)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.fixture(autouse=True)
def _work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def new(tmp_path):
    def make(kind):
        scene = tmp_path / "mine.toml"
        assert gault("new", kind, "-o", scene).returncode == 0
        return scene

    return make


@pytest.fixture
def rows_of(new, tmp_path):
    return lambda kind: run(new(kind), tmp_path / "out")


def test_new_lists_every_starter_with_its_summary():
    assert sorted(path.stem for path in STARTERS.glob("*.toml")) == sorted(KINDS)
    lines = output("new").splitlines()
    for kind in KINDS:
        summary = starter(kind).splitlines()[0].removeprefix("# ")
        assert any(kind in line and summary in line for line in lines), kind


@pytest.mark.parametrize("kind", KINDS)
def test_new_writes_a_scene_that_loads_without_warnings(kind, tmp_path):
    assert gault("new", kind).returncode == 0
    first, _, rest = (tmp_path / f"{kind}.toml").read_text(encoding="utf-8").partition("\n")
    assert first == "#:schema ./scene.schema.json"
    assert rest.lstrip("\n") == starter(kind)
    assert "is valid" in output("check", f"{kind}.toml")


def test_new_writes_the_schema_beside_the_scene(tmp_path):
    (tmp_path / "site").mkdir()
    assert gault("new", "grading", "-o", "site/mine.toml").returncode == 0
    assert json.loads((tmp_path / "site/scene.schema.json").read_bytes()) == SCHEMA
    assert gault("new", "digging", "-o", "site/second.toml").returncode == 0


def test_new_does_not_overwrite(tmp_path):
    scene = tmp_path / "grading.toml"
    scene.write_text("mine")
    result = gault("new", "grading")
    assert (result.returncode, scene.read_text()) == (2, "mine")
    assert scene.name in result.stderr


def test_unknown_kind_is_refused_with_the_kinds(tmp_path):
    result = gault("new", "flying")
    assert result.returncode == 2
    assert all(kind in result.stderr for kind in KINDS)
    assert not any(tmp_path.iterdir())


def test_grading_cuts_to_the_blades_depth_and_leaves_a_pile(rows_of):
    end = rows_of("grading")[-1]
    assert end["cut.height"] == pytest.approx(-0.1, abs=0.02)
    assert end["pile.height"] > 0.15


def test_digging_carries_soil_from_a_trench_to_a_heap(rows_of):
    rows = rows_of("digging")
    assert rows["bucket.payload"].max() > 150
    assert rows["bucket.payload"][-1] < 10
    assert rows["trench.height"][-1] < -0.1
    assert rows["heap.height"][-1] > 0.08


def test_driving_travels_and_leaves_ruts(rows_of):
    rows = rows_of("driving")
    assert rows["chassis.position[1]"][-1] - rows["chassis.position[1]"][0] > 5
    assert rows["rut.rut_depth"][-1] > 0.03


def test_coupling_leaves_ruts_without_a_host(rows_of):
    end = rows_of("coupling")[-1]
    assert end["rut.rut_depth"] > 0.02
    assert all(end[f"{wheel}.force[3]"] > 500 for wheel in WHEELS)


def test_coupling_bears_a_hosts_wheels(new, instantiate, tmp_path):
    slave = instantiate(unpack(pack(new("coupling"), tmp_path / "ground.fmu")))
    slave.initialize()
    mass, step, height, speed = 40.0, 0.005, 0.4, 0.0
    for _ in range(200):
        for wheel in WHEELS:
            slave.set({f"{wheel}.position[3]": height, f"{wheel}.velocity[3]": speed})
        slave.step(step)
        speed += (slave.get("front_left.force[3]") / mass - 9.81) * step
        height += speed * step
    for wheel in WHEELS:
        assert slave.get(f"{wheel}.force[3]") == pytest.approx(mass * 9.81, rel=0.05)


def test_rutting_ruts_and_compacts(rows_of):
    end = rows_of("rutting")[-1]
    assert end["rut.rut_depth"] > 0.02
    assert end["rut.compaction"] > 0


def test_particles_are_ploughed_into_a_heap(rows_of):
    end = rows_of("particles")[-1]
    assert end["furrow.height"] < -0.05
    assert end["ahead.height"] > 0.08


def test_schema_prints_the_schema():
    assert json.loads(output("schema")) == SCHEMA


def test_soils_has_a_row_for_each_of_the_library():
    starts = [line.split()[0] for line in output("soils").splitlines() if line.strip()]
    for name in SCHEMA["definitions"]["library_soil"]["enum"]:
        assert starts.count(name) == 1, name


def test_soil_is_printed_with_all_its_keys():
    soil = tomllib.loads(output("soils", "dirt-1"))["soil"]["dirt-1"]
    optional = {"base", "repose_angle_deg", "cap", "bekker"}
    assert set(soil) | optional == set(SCHEMA["definitions"]["soil"]["properties"])
    assert set(soil["particle"]) == set(SCHEMA["definitions"]["particle"]["properties"])


@pytest.mark.parametrize(("kind", "soil"), [("grading", "dirt-1"), ("driving", "dry-sand")])
def test_pasted_soil_changes_nothing(new, tmp_path, kind, soil):
    scene, brief = new(kind), "simulation.duration=1.5"
    before = run(scene, tmp_path / "before", brief)
    with scene.open("a", encoding="utf-8") as file:
        file.write("\n" + output("soils", soil))
    assert run(scene, tmp_path / "after", brief).tobytes() == before.tobytes()
