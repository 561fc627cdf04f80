"""FMI 3.0 beside 2.0, the patch of heights, and the page in each FMU."""

import ctypes
import re
from pathlib import Path

import fmpy
import numpy as np
import pytest
from fmpy.validation import validate_fmu
from host import ROOT, STRIP, gault, pack, run, unpack
from lxml import etree, html
from numpy.testing import assert_allclose, assert_array_equal

FMPY = Path(fmpy.__file__).parent
INPUTS = ROOT / "tests/fuzz/calls/inputs.toml"
PATCH = 'probe.cut.heights={counts=[5, 3], spacing=0.3, body="blade"}'


@pytest.fixture(scope="module")
def fmus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("versions")
    return {fmi: pack(STRIP, folder / f"v{fmi}.fmu", PATCH, fmi=fmi) for fmi in (2, 3)}


@pytest.fixture(scope="module")
def folders(fmus):
    return {fmi: unpack(fmu) for fmi, fmu in fmus.items()}


@pytest.fixture
def three(instantiate, folders):
    return instantiate(folders[3])


@pytest.mark.parametrize("fmi", [2, 3])
def test_fmpy_and_the_schema_find_no_fault(fmi, fmus, tmp_path):
    schema = etree.XMLSchema(etree.parse(FMPY / f"schema/fmi{fmi}/fmi{fmi}ModelDescription.xsd"))
    for fmu in [fmus[fmi], pack(INPUTS, tmp_path / "inputs.fmu", fmi=fmi)]:
        assert validate_fmu(str(fmu)) == []
        folder = unpack(fmu, tmp_path / fmu.stem)
        schema.assertValid(etree.parse(folder / "modelDescription.xml"))


def test_every_function_in_the_header_of_the_standard_is_exported(three):
    header = next(FMPY.rglob("fmi3Functions.h")).read_text()
    names = set(re.findall(r"fmi3FullName\((fmi3\w+)\)", header))
    assert len(names) == 75
    assert all(hasattr(three.fmu.dll, name) for name in names)
    assert three.fmu.getVersion() == "3.0"


def test_both_versions_give_the_bits_of_a_run(folders, instantiate, tmp_path):
    rows, two, three = run(STRIP, tmp_path, PATCH), *map(instantiate, folders.values())
    for slave in (two, three):
        slave.initialize()
        assert_array_equal(slave.replay(rows[:-1]), two.expected(rows[1:]))
    assert rows["blade.force[1]"][-1] < -100
    assert three.get("time") == three.time
    scalars = set(three.variables) - {"time", "cut.heights"}
    assert scalars == {name for name in two.variables if not name.startswith("cut.heights[")}
    for name in scalars:
        assert (three.reference(name), three.get(name)) == (two.reference(name), two.get(name))


def test_parameters_and_the_start_time_count_in_both_versions(folders, instantiate):
    def outputs(fmi, values):
        slave = instantiate(folders[fmi])
        slave.initialize(values | {"blade.position[3]": -0.15, "blade.velocity[1]": 0.5}, start=0.3)
        slave.step(0.4)
        return slave.read()

    tuned = {"soil.loam.cohesion": 9e3, "simulation.seed": 4, "threads": 2}
    assert outputs(3, tuned) == outputs(2, tuned) != outputs(2, {})


def test_a_patch_is_an_array_of_the_surface_beneath_its_body(tmp_path):
    x, y = np.meshgrid(np.arange(-4.0, 5), np.arange(4.0, -5, -1))
    header = "ncols 9\nnrows 9\nxllcenter -4\nyllcenter -4\ncellsize 1"
    np.savetxt(tmp_path / "slope.asc", 0.1 * x + 0.03 * y, header=header, comments="")
    slope = f"terrain.ground.heights.file='{tmp_path / 'slope.asc'}'"
    fmu = pack(STRIP, tmp_path / "slope.fmu", PATCH, slope, fmi=3)
    pose = {f"blade.position[{axis}]": value for axis, value in enumerate([1.0, -0.5, 2.0], 1)}
    last = fmpy.simulate_fmu(str(fmu), stop_time=0.04, start_values=pose)[-1]
    x, y = np.meshgrid(1.0 + 0.3 * np.arange(-2, 3), -0.5 + 0.3 * np.arange(-1, 2))
    assert (last["cut.center[1]"], last["cut.center[2]"]) == (1.0, -0.5)
    assert_allclose(last["cut.heights"], 0.1 * x + 0.03 * y, atol=1e-6)


def test_a_patch_starts_by_the_parameters_of_its_body(three):
    initial = {it.variable.name: it.dependencies for it in three.description.initialUnknowns}
    assert three.variables["body.blade.friction"] in initial["cut.heights"]
    assert three.variables["body.blade.friction"] not in initial["cut.height"]


def test_part_of_a_patch_is_scalars(tmp_path, instantiate):
    chosen = 'output.signals=["cut.heights[1]", "cut.heights[7]", "ground"]'
    slave = instantiate(unpack(pack(STRIP, tmp_path / "part.fmu", PATCH, chosen, fmi=3)))
    assert slave.outputs[-2:] == ["cut.heights[1]", "cut.heights[7]"]
    assert slave.get("cut.heights[7]") == 0.0


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("counts=[1, 3], spacing=1", "heights.counts[1] is 1"),
        ("counts=[3, 129], spacing=1", "heights.counts[2] is 129"),
        ("counts=[3, 3], spacing=0", "heights.spacing is 0"),
        ("counts=[3, 3], spacing=1, body='blode'", "heights.body is not known"),
    ],
)
def test_a_bad_patch_is_refused(keys, cause):
    result = gault("check", STRIP, f"--set=probe.cut.heights={{{keys}}}")
    assert result.returncode == 2
    assert cause in result.stderr


def test_a_state_continues_in_another_instance(three, folders, instantiate, rows):
    three.initialize()
    three.replay(rows[:50])
    other = instantiate(folders[3])
    saved = three.fmu.serializeFMUState(three.fmu.getFMUState())
    other.fmu.setFMUState(other.fmu.deserializeFMUState(saved))
    assert_array_equal(other.replay(rows[50:70]), three.replay(rows[50:70]))


def test_a_refused_call_logs_why_and_the_run_goes_on(three):
    three.initialize()
    fmu, heights = three.fmu, three.reference("cut.heights")
    for cause, call in [
        ("nValues is 1; the variables hold 15", lambda: fmu.getFloat64([heights])),
        ("part of an array", lambda: fmu.getFloat64([heights + 1])),
        ("is an output", lambda: fmu.setFloat64([heights], [0.0] * 15)),
        ("time is the independent variable", lambda: fmu.setFloat64([0], [1.0])),
        ("value reference 0", lambda: fmu.getInt32([0])),
        ("a Float64 or an Int32", lambda: fmu.getBoolean([1])),
        ("must be finite", lambda: three.set({"blade.position[1]": np.nan})),
        ("communication point is 5", lambda: fmu.doStep(5.0, 0.1)),
        ("no event mode", fmu.enterEventMode),
        ("out of order", fmu.enterInitializationMode),
    ]:
        with pytest.raises(fmpy.fmi1.FMICallException):
            call()
        assert cause in three.log[-1].text
        assert (three.log[-1].status, three.log[-1].category) == (3, "logStatusError")
    assert fmu.getBoolean([]) == []
    assert fmu.doStep(0.0, 0.1) == (False, False, False, 0.1)


def test_bad_instantiation_gives_null_and_a_reason(three, folders):
    good, token, fmu = bytes(folders[3] / "resources"), three.description.guid.encode(), three.fmu
    no_update = fmpy.fmi3.fmi3IntermediateUpdateCallback()

    def instantiates(token, path, events=False):
        made = fmu.fmi3InstantiateCoSimulation(
            b"a", token, path, False, False, events, True, None, 0, None, fmu.logMessage, no_update
        )
        fmu.fmi3FreeInstance(ctypes.c_void_p(made))
        return made is not None

    assert instantiates(token, good)
    assert instantiates(token, good + b"/")
    for cause, arguments in [
        ("resourcePath is a null pointer", (token, None)),
        ('resourcePath is "%s%n"', (token, b"%s%n")),
        ("pack the FMU again", (b"{0}", good)),
        ("no event mode", (token, good, True)),
    ]:
        assert not instantiates(*arguments)
        assert cause in three.log[-1].text


def test_ground_packs_fmi_3(tmp_path):
    fmu = str(tmp_path / "ground.fmu")
    made = gault("ground", "--wheels=1", "--radius=0.4", "--width=0.3", "--fmi=3", "-o", fmu)
    assert made.returncode == 0, made.stderr
    assert (validate_fmu(fmu), fmpy.read_model_description(fmu).fmiVersion) == ([], "3.0")
    rows = fmpy.simulate_fmu(fmu, stop_time=0.05, start_values={"wheel1.position[3]": 0.35})
    assert rows["wheel1.force[3]"][-1] > 100


@pytest.mark.parametrize("fmi", [2, 3])
def test_the_page_lists_every_variable_and_its_links_lead_somewhere(fmi, folders, instantiate):
    folder, slave = folders[fmi] / "documentation", instantiate(folders[fmi])
    page = html.parse(folder / "index.html")
    listed = {row[0].text: (int(row[1].text), row[2].text) for row in page.xpath("//tr[td]")}
    heights = listed.pop("cut.heights" + "[1] to [15]" * (fmi == 2))
    assert heights == (slave.reference("cut.heights" + "[1]" * (fmi == 2)), "m")
    others = [name for name in slave.variables if not name.startswith(("cut.heights", "time"))]
    assert listed == {it: (slave.reference(it), slave.variables[it].unit or "1") for it in others}
    assert f"FMI {fmi}.0" in page.getroot().text_content()
    assert all((folder / link).is_file() for link in page.xpath("//a/@href"))
