"""Names that could be taken for markup, a formula or a format are refused, or stay text."""

import csv
import ctypes
import json
import shutil
from xml.sax.saxutils import quoteattr

import fmpy
import pytest
from fmpy.validation import validate_fmu
from host import BUILT, ROOT, STRIP, Slave, gault, pack, succeed, unpack
from lxml import etree, html

NAMES = ['a<b&"c"', "=1+1", "%s%n", "-1", "@x", "a,b", "a'b", "../x", "a\nb\x1b[2J"]
ALL_AT_ONCE = '=1+1 <b>&"c"%s%n\'{sections},\n\x1b[2J'
OBJECTS = {
    "soil": "base = 'sand-1'",
    "terrain": "soil = 'sand-1'\nsize = [1, 1]",
    "solid": "soil = 'forest'\nsize = [1, 1, 1]",
    "body": "mass = 1\nshapes = [{ sphere = 0.1 }]",
    "joint": "type = 'ball'\nbodies = ['ball']\nanchor = [0, 0, 0]",
    "rock": "shape = { box = [1, 1, 1] }",
    "shaft": "inertia = 1",
    "line": "volume = 1e-3",
    "probe": "position = [0, 0]",
    "source": "soil = 'sand-1'",
    "particles": "soil = 'sand-1'\nradius = 0.1\nsize = [1, 1, 1]",
    "include": "file = 'empty.toml'",
}


def is_one_plain_line(text):
    return text.removesuffix("\n").isprintable()


@pytest.mark.parametrize("kind", OBJECTS)
def test_every_kind_of_object_refuses_them_by_the_rule(kind, tmp_path):
    scene = tmp_path / "scene.toml"
    (tmp_path / "empty.toml").write_text("format = 1\n")
    for name in ["plain", *NAMES]:
        scene.write_text(f"{STRIP.read_text()}\n[{kind}.{json.dumps(name)}]\n{OBJECTS[kind]}\n")
        result = gault("check", scene)
        assert result.returncode == (0 if name == "plain" else 2), (name, result.stderr)
        assert name == "plain" or "it must be up to 100 bytes of letters" in result.stderr
        assert is_one_plain_line(result.stderr)


@pytest.mark.parametrize("name", [name for name in NAMES if "," not in name])
def test_wheels_refuse_them_too(name, tmp_path):
    wheel = [f"--wheels={name},b", "--radius=0.4", "--width=0.3"]
    result = gault("ground", *wheel, "-o", tmp_path / "a.fmu")
    assert (result.returncode, is_one_plain_line(result.stderr)) == (2, True)


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """They are in its folder, its file, the files that it names, and a URDF's links and joints."""
    folder = tmp_path_factory.mktemp("names") / ALL_AT_ONCE
    folder.mkdir()
    inertia = '<mass value="20"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/>'
    parts = ['<link name="world"/>']
    for name in NAMES[:6]:
        parts.append(f"<link name={quoteattr(name)}><inertial>{inertia}</inertial></link>")
        ends = f'<parent link="world"/><child link={quoteattr(name)}/>'
        parts.append(f'<joint name={quoteattr(name)} type="continuous">{ends}</joint>')
    (folder / f"{ALL_AT_ONCE}.urdf").write_text(f'<robot name="%s&lt;">{"".join(parts)}</robot>')
    shutil.copy(ROOT / "tests/c/corner.obj", folder / f"{ALL_AT_ONCE}.obj")
    shutil.copy(ROOT / "scenes/bank.asc", folder / f"{ALL_AT_ONCE}.asc")
    urdf, obj, asc = (json.dumps(f"{ALL_AT_ONCE}.{kind}") for kind in ["urdf", "obj", "asc"])
    path = folder / f"{ALL_AT_ONCE}.toml"
    path.write_text(
        f"format = 1\nsimulation.duration = 0.05\ninclude.arm.file = {urdf}\n"
        f"terrain.ground = {{ soil = 'sand-1', heights.file = {asc} }}\n"
        "[body.stone]\nmotion = 'prescribed'\nposition = [0, 0, 1]\n"
        f"path = [{{ time = 0, position = [0, 0, 9] }}]\nshapes = [{{ mesh.file = {obj} }}]\n"
    )
    return path


def test_no_result_of_a_run_holds_them_as_syntax(scene, tmp_path):
    result = gault("run", scene, "--out", tmp_path, "--vtk")
    assert result.returncode == 0, result.stderr
    assert all(line.startswith("warning: ") for line in result.stderr.splitlines())
    assert all(map(is_one_plain_line, (result.stdout + result.stderr).split("\n")))
    assert "%s%n" in result.stderr
    with (tmp_path / "signals.csv").open(newline="") as file:
        names, *rows = csv.reader(file)
    assert {len(row) for row in rows} == {len(names)}
    assert {"arm.a_b__c_.position[1]", "arm._1_1.position[1]", "arm._s_n_joint.speed"} <= set(names)
    assert not any(name[0] in "=+-@" or set(name) & set('<&"%,') for name in names)
    assert "%s%n" not in (tmp_path / "report.html").read_text()
    json.loads((tmp_path / "summary.json").read_text())
    assert etree.parse(next(tmp_path.glob("*.pvd"))).xpath("//DataSet")


@pytest.mark.parametrize("fmi", [2, 3])
def test_an_fmu_holds_none_of_them_as_syntax(fmi, scene, tmp_path):
    fmu = pack(scene, tmp_path / f"{ALL_AT_ONCE}.fmu", fmi=fmi)
    assert validate_fmu(str(fmu)) == []
    folder = unpack(fmu, tmp_path / "unpacked")
    page = html.parse(folder / "documentation/index.html")
    assert page.findtext(".//h1") == fmpy.read_model_description(str(folder)).modelName
    assert not page.xpath("//b")
    assert "arm.a_b__c_.position[1]" in page.xpath("//td/text()")
    assert fmpy.simulate_fmu(str(folder))["stone.position[3]"][-1] == 9


def test_the_fmus_log_takes_them_as_text(strip_fmu, tmp_path):
    slave = Slave(unpack(strip_fmu, tmp_path / "%s%n"), name="%s%n")
    with pytest.raises(fmpy.fmi1.FMICallException):
        slave.fmu.setDebugLogging(True, [ALL_AT_ONCE])
    message = slave.log[-1]
    assert (message.instance, message.format) == ("%s%n", "%s")
    assert "%s%n" in message.text
    assert is_one_plain_line(message.text)
    slave.fmu.freeInstance()


def test_the_c_log_takes_them_as_text(scene):
    library, said = ctypes.CDLL(BUILT / "libgault.so"), []
    logger = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int, ctypes.c_char_p)
    log = logger(lambda _, __, text: said.append(text.decode()))
    loaded, world, found = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_uint64()
    assert not library.gault_scene_load(
        bytes(scene), None, ctypes.c_size_t(0), ctypes.byref(loaded)
    )
    assert not library.gault_world_create_from_scene(loaded, ctypes.byref(world))
    assert not library.gault_world_set_log(world, log, None)
    assert library.gault_world_find_body(world, ALL_AT_ONCE.encode(), ctypes.byref(found))
    assert library.gault_world_save_file(world, bytes(scene / "state"))
    library.gault_world_destroy(world)
    library.gault_scene_destroy(loaded)
    assert all(map(is_one_plain_line, said))
    assert sum("%s%n" in text for text in said) == 4


def test_a_signal_may_not_take_the_name_of_a_parameter(tmp_path):
    twin = '--set=body."body.ball"={mass=1, shapes=[{sphere=0.1}]}'
    succeed("check", STRIP, twin, overrides=[])
    result = gault("fmu", STRIP, twin, "-o", tmp_path / "a.fmu")
    assert result.returncode == 2
    assert "body.ball.position[1] would name two variables" in result.stderr
