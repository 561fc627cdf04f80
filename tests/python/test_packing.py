"""`gault fmu`, and the file that it writes."""

import re
import shutil
import subprocess
import zipfile
from collections import Counter

import fmpy
import pytest
from fmpy.validation import validate_fmu
from host import BUILT, ROOT, STRIP, gault, pack, unpack

RUNTIME = BUILT / "libgault_fmu.so"
SCENES = [STRIP, *sorted((ROOT / "scenes").glob("*.toml"))]


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.stem)
def test_fmpy_finds_no_fault(scene, tmp_path):
    assert validate_fmu(str(pack(scene, tmp_path / "model.fmu"))) == []


def test_archive_is_laid_out_as_the_standard_asks(strip_fmu):
    with zipfile.ZipFile(strip_fmu) as archive:
        assert {
            "modelDescription.xml",
            "binaries/linux64/strip.so",
            "resources/scene.toml",
            "documentation/licenses/LICENSE-APACHE.txt",
            "documentation/licenses/LICENSE-MIT.txt",
        } <= set(archive.namelist())
        for entry in archive.infolist():
            assert entry.compress_type == zipfile.ZIP_DEFLATED
            assert entry.extract_version <= 20
            assert entry.date_time == (1980, 1, 1, 0, 0, 0)


def test_packing_again_gives_the_same_bytes_and_leaves_nothing_else(strip_fmu, tmp_path):
    again = pack(STRIP, tmp_path / "strip.fmu")
    assert again.read_bytes() == strip_fmu.read_bytes()
    assert list(tmp_path.iterdir()) == [again]


def test_description_gives_units_experiment_and_structure(slave):
    model = slave.description
    experiment = model.defaultExperiment
    assert (float(experiment.stopTime), float(experiment.stepSize)) == (2.0, 0.02)
    assert model.variableNamingConvention == "structured"
    assert model.coSimulation.canNotUseMemoryManagementFunctions
    assert slave.variables["blade.torque[2]"].unit == "N.m"
    assert slave.variables["soil.loam.cohesion"].unit == "Pa"
    assert all(unit.baseUnit is not None for unit in model.unitDefinitions)
    assert len({found.valueReference for found in model.modelVariables}) == len(slave.variables)
    assert all(output.dependencies == [] for output in model.outputs)
    initial = {found.variable.name: found.dependencies for found in model.initialUnknowns}
    assert slave.variables["body.ball.position[3]"] in initial["ball.position[3]"]
    assert slave.variables["soil.loam.density"] in initial["ground.mass"]
    assert all(known.causality == "parameter" for knowns in initial.values() for known in knowns)


def test_start_values_are_those_of_the_runtime(slave):
    for name in slave.inputs + slave.names("parameter"):
        assert slave.get(name) == float(slave.variables[name].start), name


def test_guid_follows_the_scene_even_where_the_variables_do_not(slave, variant):
    assert variant("probe.cut.position=[1.0, 1.0]").description.guid != slave.description.guid


def test_only_chosen_outputs_are_variables(slave, variant):
    chosen = variant('output.signals=["cut.height"]')
    assert (chosen.outputs, chosen.inputs) == (["cut.height"], slave.inputs)


def test_seed_beyond_32_bits_is_kept(variant):
    slave = variant("simulation.seed=5000000000")
    assert slave.get("simulation.seed") == 5e9


@pytest.mark.parametrize(("name", "naming"), [("2nd ball-a", "structured"), ("klöt 球", "flat")])
@pytest.mark.parametrize("fmi", [2, 3])
def test_any_name_of_a_body_validates(name, naming, fmi, tmp_path, instantiate):
    scene = tmp_path / "named.toml"
    scene.write_text(STRIP.read_text().replace("body.ball", f'body."{name}"'), encoding="utf-8")
    fmu = pack(scene, tmp_path / "named.fmu", fmi=fmi)
    assert validate_fmu(str(fmu)) == []
    slave = instantiate(unpack(fmu))
    assert slave.description.variableNamingConvention == naming
    slave.initialize({f"body.'{name}'.position[3]": 2.0})
    assert slave.get(f"'{name}'.position[3]") == 2.0


@pytest.mark.parametrize("fmi", [2, 3])
def test_empty_scene_validates_and_runs(fmi, tmp_path):
    scene = tmp_path / "empty.toml"
    scene.write_text("format = 1\n")
    fmu = str(pack(scene, tmp_path / "empty.fmu", fmi=fmi))
    assert validate_fmu(fmu) == []
    assert fmpy.simulate_fmu(fmu, stop_time=0.1)["time"][-1] == pytest.approx(0.1)


@pytest.mark.parametrize("name", ['3 <größe> & "co".v2.fmu', ".fmu", "x" * 250 + ".fmu"], ids=len)
def test_any_file_name_gives_an_identifier_that_loads(name, tmp_path, instantiate):
    slave = instantiate(unpack(pack(STRIP, tmp_path / name), tmp_path / "unpacked"))
    assert re.fullmatch(r"[A-Za-z]\w*", slave.description.coSimulation.modelIdentifier, re.ASCII)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--fmi", "4"], "--fmi"),
        (["--set", "soil.loam.cohesoin=1"], "cohesoin"),
    ],
)
def test_bad_argument_exits_with_2_and_keeps_the_old_file(arguments, cause, tmp_path):
    fmu = tmp_path / "old.fmu"
    fmu.write_text("old")
    result = gault("fmu", STRIP, "-o", fmu, *arguments)
    assert (result.returncode, fmu.read_text()) == (2, "old")
    assert cause in result.stderr


def test_neither_a_folder_nor_the_scene_is_overwritten(tmp_path):
    scene = tmp_path / "scene.toml"
    shutil.copy(STRIP, scene)
    for output in [tmp_path, scene]:
        result = gault("fmu", scene, "-o", output)
        assert result.returncode == 2
        assert str(output) in result.stderr
    assert scene.read_text() == STRIP.read_text()


def test_runtime_is_found_when_installed_or_named_and_asked_for_otherwise(tmp_path):
    program, library = tmp_path / "bin/gault", tmp_path / "lib/gault"
    program.parent.mkdir()
    shutil.copy(BUILT / "gault", program)

    def attempt(**environment):
        return gault("fmu", STRIP, "-o", tmp_path / "a.fmu", program=program, **environment)

    missing = attempt()
    assert missing.returncode == 2
    assert f'make install PREFIX="{tmp_path}"' in missing.stderr
    assert attempt(GAULT_FMU_RUNTIME=str(RUNTIME)).returncode == 0
    assert "it is not gault's FMU runtime" in attempt(GAULT_FMU_RUNTIME=str(STRIP)).stderr
    assert "GAULT_FMU_RUNTIME" in attempt(GAULT_FMU_RUNTIME=str(library)).stderr
    library.mkdir(parents=True)
    shutil.copy(RUNTIME, library)
    assert attempt().returncode == 0


def test_an_fmu_holds_each_runtime_that_is_named_or_the_one_that_is_chosen(tmp_path):
    fmu, windows = tmp_path / "a.fmu", tmp_path / "gault_fmu.dll"
    windows.write_bytes(re.sub(rb", \w+-linux\)", b", x86_64-windows)", RUNTIME.read_bytes()))

    def binaries(*options):
        both = f"{RUNTIME}:{windows}"
        assert gault("fmu", STRIP, "-o", fmu, *options, GAULT_FMU_RUNTIME=both).returncode == 0
        with zipfile.ZipFile(fmu) as archive:
            return [name[9:] for name in archive.namelist() if name.startswith("binaries/")]

    assert binaries() == ["linux64/a.so", "win64/a.dll"]
    assert binaries("--fmi", "3", "--platform", "windows") == ["x86_64-windows/a.dll"]
    assert "libgault_fmu.dylib" in gault("fmu", STRIP, "-o", fmu, "--platform", "macos").stderr
    twice = gault("fmu", STRIP, "-o", fmu, GAULT_FMU_RUNTIME=f"{RUNTIME}:{RUNTIME}")
    assert "another runtime is for linux64" in twice.stderr


def test_an_fmu_for_one_platform_is_under_5_mb(strip_fmu):
    assert strip_fmu.stat().st_size < 5e6


def test_runtime_exports_the_functions_of_both_standards_and_holds_no_packing_code():
    listing = subprocess.check_output(["nm", "--defined-only", "--dynamic", RUNTIME])
    exported = [line.split()[-1] for line in listing.splitlines()]
    assert Counter(name[:4] for name in exported) == {b"fmi2": 34, b"fmi3": 75}
    assert b"fmiModelDescription" not in RUNTIME.read_bytes()


def test_a_bed_settles_only_once_its_parameters_are_known(tmp_path, instantiate):
    slave = instantiate(unpack(pack(STRIP.with_name("bin.toml"), tmp_path / "bin.fmu")))

    def state_size():
        return len(slave.fmu.serializeFMUstate(slave.fmu.getFMUstate()))

    new = state_size()
    slave.initialize({"simulation.seed": 5})
    assert slave.get("ground.mass") > 100
    assert state_size() > 3 * new
    slave.fmu.reset()
    assert state_size() == new
    assert slave.get("ground.mass") > 100
