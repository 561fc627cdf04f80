"""The Windows SDK, under Wine."""

import io
import re
import shutil
from pathlib import Path

import fmpy
import numpy as np
import pytest
from outside import STRICT, assert_dug, execute

HERE = Path(__file__).parent
MINGW = "x86_64-w64-mingw32-gcc"
OUTPUTS = ["blade.force[1]", "blade.force[3]", "ground.moving_mass"]
# The block is enough to set the threads to work.
SETTINGS = [
    "--set=body.blade.motion=prescribed",
    "--set=particles.block={soil='sand-1', radius=0.05, size=[4,4,0.5], position=[-5,2.9,0.6]}",
]


def dos(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    """Runs a program where there is no compiler."""
    home = tmp_path_factory.mktemp("wine")
    execute(
        MINGW,
        *STRICT,
        "-shared",
        HERE / "random.c",
        "-lbcrypt",
        "-o",
        home / "bcryptprimitives.dll",
    )
    variables = {
        "WINEPREFIX": str(home / "prefix"),
        "WINEPATH": dos(home),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe=d",
        "LC_ALL": "C.UTF-8",
    }
    yield lambda *command, cwd=None: execute("wine", *command, cwd=cwd, **variables)
    execute("wineserver", "--wait", **variables)


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosts")
    execute(MINGW, *STRICT, HERE / "fmu_host.c", "-o", folder / "host.exe")
    execute("cc", *STRICT, HERE / "fmu_host.c", "-ldl", "-o", folder / "host")
    return folder


def packed(wine, windows, folder, *arguments):
    """The folder of an FMU that gault.exe has packed."""
    wine(windows / "bin/gault.exe", "fmu", *arguments, "-o", "dig.fmu", cwd=folder)
    return Path(fmpy.extract(str(folder / "dig.fmu"), str(folder / "größe 1")))


def job(folder, rounds, steps, outputs):
    model = fmpy.read_model_description(str(folder))
    references = {it.name: str(it.valueReference) for it in model.modelVariables}
    return [model.guid, str(rounds), str(steps), *map(references.get, ["threads", *outputs])]


def on_windows(wine, hosts, folder, arguments):
    resources = (folder / "resources").as_uri().replace("file://", "file:///Z:")
    return wine(hosts / "host.exe", dos(folder / "binaries/win64/dig.dll"), resources, *arguments)


def test_a_windows_host_gets_the_forces_of_linux_and_unloads(wine, windows, hosts, tmp_path):
    scene = dos(windows / "share/gault/scenes/bulldoze.toml")
    folder = packed(wine, windows, tmp_path, scene, *SETTINGS)
    arguments = job(folder, 1, 480, OUTPUTS)
    library, resources = folder / "binaries/linux64/dig.so", (folder / "resources").as_uri()
    expected, found = [
        np.loadtxt(io.StringIO(printed))
        for printed in (
            execute(hosts / "host", library, resources, *arguments),
            on_windows(wine, hosts, folder, arguments),
        )
    ]
    # The systems' sines and logarithms differ in their last bits, and flowing soil magnifies that.
    first = np.argmax(expected[:, 2] > 0) + 1
    assert expected[:first, 0].min() < -10
    np.testing.assert_allclose(found[:first], expected[:first], rtol=1e-6, atol=1e-6)
    assert expected[:, 0].mean() < -1000
    assert found[:, 0].mean() == pytest.approx(expected[:, 0].mean(), rel=0.05)


def test_it_loads_more_often_than_windows_has_thread_local_slots(wine, windows, hosts, tmp_path):
    (tmp_path / "small.toml").write_text("format = 1\nterrain.ground.soil = 'sand-1'")
    folder = packed(wine, windows, tmp_path, "small.toml")
    assert float(on_windows(wine, hosts, folder, job(folder, 1100, 1, ["ground.mass"]))) > 0


def test_the_command_runs_and_resumes_a_starter(wine, windows, tmp_path):
    program = windows / "bin/gault.exe"
    wine(program, "new", "digging", "-o", "größe\\a.toml", cwd=tmp_path)
    run = program, "run", "größe\\a.toml", "--out", "out", "--save-interval", "0.01"
    wine(*run, "--set=simulation.duration=2", cwd=tmp_path)
    assert (tmp_path / "out/report.html").is_file()
    wine(*run, "--set=simulation.duration=3", "--resume", cwd=tmp_path)
    times = np.loadtxt(tmp_path / "out/signals.csv", delimiter=",", skiprows=1)[:, 0]
    assert times[-1] == pytest.approx(3)
    assert np.ptp(np.diff(times)) < 1e-9


def test_a_program_built_by_find_package_digs(wine, windows, tmp_path):
    cross = "-DCMAKE_SYSTEM_NAME=Windows", f"-DCMAKE_C_COMPILER={MINGW}"
    examples = windows / "share/gault/examples_c"
    execute("cmake", "-S", examples, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={windows}", *cross)
    execute("cmake", "--build", tmp_path)
    assert_dug(wine(tmp_path / "push_blade.exe"))


def test_the_import_library_is_in_microsofts_format_and_links(wine, windows, tmp_path):
    library = windows / "lib/gault.lib"
    # The header of a short import for x64, from the PE format's specification.
    assert b"\x00\x00\xff\xff\x00\x00\x64\x86" in library.read_bytes()
    source = windows / "share/gault/examples_c/push_blade.c"
    execute(MINGW, *STRICT, f"-I{windows}/include", source, library, "-o", tmp_path / "dig.exe")
    shutil.copy(windows / "bin/gault.dll", tmp_path)
    assert_dug(wine(tmp_path / "dig.exe"))


@pytest.mark.parametrize("name", ["bin/gault.exe", "bin/gault.dll", "lib/gault/gault_fmu.dll"])
def test_it_needs_only_the_systems_libraries(windows, name):
    needed = re.findall(r"DLL Name: (.*)\.dll", execute("objdump", "-p", windows / name))
    system = r"api-ms-win-.*|kernel32|ntdll|bcryptprimitives|advapi32|userenv|ws2_32|user32"
    assert needed
    assert [it for it in needed if not re.fullmatch(system, it.lower())] == []


def test_the_libraries_export_what_those_of_linux_do(windows, linux):
    def exports(name):
        table = execute("objdump", "-p", windows / name).split("[Ordinal/Name Pointer] Table")[1]
        return set(re.findall(r"\] (\w+)", table.split("\n\n")[0]))

    def of_linux(name):
        return set(execute("nm", "-Dj", "--defined-only", linux / name).split())

    assert exports("bin/gault.dll") == of_linux("lib/libgault.so")
    assert exports("lib/gault/gault_fmu.dll") == of_linux("lib/gault/libgault_fmu.so")
