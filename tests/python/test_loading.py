"""Instantiation, and living in a host's process."""

import ctypes
import ctypes.util
import os
import platform
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import pytest
from host import ROOT, STRIP, gault, pack, read_signals, unpack
from numpy.testing import assert_array_equal

ODD_FOLDER = "mön dossier #1 100%"


def instantiates(slave, location, name="other", kind=1, guid=...):
    guid = slave.description.guid if guid is ... else guid
    name, guid, uri = (None if text is None else text.encode() for text in [name, guid, location])
    callbacks = ctypes.byref(slave.callbacks)
    component = slave.fmu.fmi2Instantiate(name, kind, guid, uri, callbacks, 0, 0)
    slave.fmu.fmi2FreeInstance(component)
    return component is not None


def test_fmu_runs_in_a_folder_with_spaces_and_accents(strip_fmu, tmp_path, instantiate, rows):
    slave = instantiate(unpack(strip_fmu, tmp_path / ODD_FOLDER))
    slave.initialize()
    assert_array_equal(slave.replay(rows[:30]), slave.expected(rows[1:31]))


@pytest.mark.parametrize("folder", [ODD_FOLDER, "a%20b"])
def test_every_form_of_resource_location_is_read(folder, slave, strip_fmu, tmp_path):
    resources = str(unpack(strip_fmu, tmp_path / folder) / "resources")
    for scheme in ["file:", "file:/", "file://", "file:///", "FILE://localhost"]:
        for path in [quote(resources), quote(resources) + "/", resources]:
            assert instantiates(slave, scheme + path), slave.log
    assert instantiates(slave, resources)


def test_bad_instantiation_gives_null_and_a_reason(slave, strip):
    good = (strip / "resources").as_uri()
    for cause, location, changes in [
        ("fmuResourceLocation is a null pointer", None, {}),
        ('fmuResourceLocation is ""', "", {}),
        (r"missing\u{23}%s", good + "/missing#%s", {}),
        ("scene.files: cannot be read", strip.as_uri(), {}),
        ("instanceName is a null pointer", good, {"name": None}),
        ("fmuGUID is a null pointer", good, {"guid": None}),
        ('GUID is "{0}"', good, {"guid": "{0}"}),
        ("must be fmi2CoSimulation", good, {"kind": 0}),
    ]:
        assert not instantiates(slave, location, **changes)
        assert cause in slave.log.pop().text
    assert slave.fmu.fmi2Instantiate(b"a", 1, b"b", b"c", None, 0, 0) is None


def test_edited_scene_is_refused(slave, strip_fmu, tmp_path):
    scene = unpack(strip_fmu, tmp_path) / "resources/scene.toml"
    scene.write_text(scene.read_text().replace("cell = 0.1", "cell = 0.2"))
    assert not instantiates(slave, scene.parent.as_uri())
    assert "pack the FMU again" in slave.log[-1].text


def test_instance_moves_between_threads(slave, rows):
    with ThreadPoolExecutor(1) as other:
        other.submit(slave.initialize).result()
    assert_array_equal(slave.replay(rows[:30]), slave.expected(rows[1:31]))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the constant is that of x86")
def test_rounding_mode_of_the_host_is_kept_and_changes_nothing(slave, rows):
    libm, upward = ctypes.CDLL(ctypes.util.find_library("m")), 0x800
    step, one, three = 0.02, 1.0, 3.0
    nearest_third = one / three
    libm.fesetround(upward)
    try:
        slave.initialize({"soil.loam.cohesion": 1.0})
        slave.fmu.reset()
        slave.initialize()
        for row in rows[:40]:
            slave.set({name: row[name] for name in slave.inputs})
            slave.fmu.doStep(row["time"], step)
        outputs, third = slave.read(), one / three
    finally:
        libm.fesetround(0)
    assert third > nearest_third
    assert outputs == list(slave.expected(rows)[40])


UNLOAD = """
import os, sys, threading, time
from pathlib import Path
from host import Slave

def tasks():
    time.sleep(0.05)  # The kernel lists a joined thread for a moment more.
    return len(os.listdir("/proc/self/task"))

def use():
    threads, before = int(sys.argv[2]), tasks()
    slave = Slave(Path(sys.argv[1]))
    slave.initialize({"threads": threads, "blade.position[3]": -0.2, "blade.velocity[1]": 1.0})
    slave.step(1.0)
    slave.fmu.serializeFMUstate(slave.fmu.getFMUstate())
    started = tasks() - before
    slave.fmu.freeInstance()
    print(started, tasks() - before, "strip.so" in Path("/proc/self/maps").read_text())

thread = threading.Thread(target=use)
thread.start()
thread.join()
"""


@pytest.mark.parametrize(("threads", "workers"), [(1, 0), (3, 3)])
def test_library_unloads_and_leaves_no_thread(threads, workers, strip):
    """A thread-local with a destructor would keep it mapped, or crash the thread's exit."""
    command = [sys.executable, "-c", UNLOAD, strip, str(threads)]
    result = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True)
    assert (result.returncode, result.stderr, result.stdout) == (0, "", f"{workers} 0 False\n")


@pytest.mark.parametrize("threads", [1, 2])
def test_a_thousand_loads_leave_no_memory_mapping_thread_or_file(threads, strip, slave, tmp_path):
    host = tmp_path / "host"
    build = [
        "cc",
        "-Wall",
        "-Wextra",
        "-Werror",
        ROOT / "tests/c/unloading/fmu.c",
        "-ldl",
        "-o",
        host,
    ]
    subprocess.run(build, check=True)
    model = [strip / "binaries/linux64/strip.so", strip / "resources", slave.description.guid]
    numbers = [1000, threads, slave.reference("threads"), slave.reference("ground.mass")]
    # The caches of malloc count as in use, and it maps arenas as threads happen to meet.
    exact = os.environ | {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.arena_max=1"}
    grown = subprocess.check_output([host, *model, *map(str, numbers)], env=exact)
    heap, *counts = map(int, grown.split())
    assert counts == [0, 0, 0]
    assert heap < 8000, "the least leak, of one block a round, would be 32000 bytes"


def test_sixteen_worlds_on_as_many_threads_give_what_each_gives_alone(strip, instantiate, rows):
    def dig(slave, number, meet=lambda: None):
        meet()
        slave.initialize({"simulation.seed": number, "soil.loam.cohesion": 500.0 + 100 * number})
        outputs = slave.replay(rows[:30])
        meet()
        # One call each, in which no thread holds Python's lock.
        slave.step(0.6)
        return [*outputs.flat, *slave.read()]

    alone = [dig(instantiate(strip), number) for number in range(16)]
    slaves, barrier = [instantiate(strip) for _ in alone], threading.Barrier(16, timeout=120)
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(dig, slaves, range(16), [barrier.wait] * 16)) == alone
    assert len({tuple(outputs) for outputs in alone}) == 16


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    """The environment of a locale with a decimal comma."""
    folder = tmp_path_factory.mktemp("locales")
    if not (shutil.which("localedef") and Path("/usr/share/i18n/locales/de_DE").exists()):
        missing = pytest.fail if "GAULT_REQUIRE_HOSTS" in os.environ else pytest.skip
        missing("localedef or the sources of locales are missing")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    return {"LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}


UNDER_LOCALE = """
import locale, sys
from pathlib import Path
from host import open_slave, read_signals

locale.setlocale(locale.LC_ALL, "")
assert locale.str(0.5) == "0,5"
rows = read_signals(Path(sys.argv[1]))
for folder in sys.argv[2:]:
    slave = open_slave(Path(folder))
    # Another start time is written as text, and read again.
    slave.initialize(start=0.25)
    slave.fmu.reset()
    slave.initialize()
    assert (slave.replay(rows[:-1]) == slave.expected(rows[1:])).all()
assert locale.str(0.5) == "0,5"
"""


def test_a_decimal_comma_and_an_odd_folder_change_no_bit(german, rows, strip_fmu, tmp_path):
    folder = tmp_path / ODD_FOLDER
    folder.mkdir()
    scene = shutil.copy(STRIP, folder / "schürfen é.toml")
    assert gault("run", scene, "--out", folder, "--no-report", **german).returncode == 0
    assert_array_equal(read_signals(folder), rows)
    assert gault("fmu", scene, "-o", folder / "strip.fmu", **german).returncode == 0
    assert (folder / "strip.fmu").read_bytes() == strip_fmu.read_bytes()
    fmus = [folder / "strip.fmu", pack(scene, folder / "three.fmu", fmi=3)]
    command = [sys.executable, "-c", UNDER_LOCALE, folder, *map(unpack, fmus)]
    subprocess.run(command, cwd=Path(__file__).parent, env=os.environ | german, check=True)
