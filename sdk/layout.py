"""Where each file goes in an installed gault, or in an SDK.

layout.py install BUILT PREFIX
layout.py modelica BUILT PACKAGE
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import notices
from notices import ROOT

VERSION = re.findall(r'(?m)^version = "(.+)"', (ROOT / "Cargo.toml").read_text())[0]
SONAME = re.findall(r'SONAME: &str = "(.+)"', (ROOT / "capi/build.rs").read_text())[0]
RUNTIMES = {"linux": "libgault_fmu.so", "windows": "gault_fmu.dll", "darwin": "libgault_fmu.dylib"}
LICENCES = ["LICENSE-APACHE", "LICENSE-MIT"]


class Build(NamedTuple):
    """What Cargo left in `folder` for a `system`, with the tools that make C libraries for that."""

    system: str
    folder: Path
    compiler: list[str]
    archiver: list[str]


def put(source: Path, place: Path, mode: int = 0o644) -> None:
    """Makes a new file, since a running host may have the old one mapped."""
    if source.is_dir():
        for child in source.iterdir():
            if child.name != "__pycache__":
                put(child, place / child.name, mode)
        return
    place.parent.mkdir(parents=True, exist_ok=True)
    place.unlink(missing_ok=True)
    shutil.copyfile(source, place)
    place.chmod(mode)


def fill(template: str, folder: Path, **values: str) -> None:
    text = (ROOT / "sdk" / template).read_text()
    for name, value in values.items():
        text = text.replace(f"@{name}@", value)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / template).write_text(text)


def libraries(build: Build, prefix: Path) -> None:
    built, lib = build.folder, prefix / "lib"
    if build.system == "windows":
        put(built / "gault.dll", prefix / "bin/gault.dll", 0o755)
        put(built / "gault.lib", lib / "gault.lib")
        put(built / "gault.lib", lib / "libgault.dll.a")
        put(built / "gault.def", lib / "gault.def")
        return
    put(built / "libgault.a", lib / "libgault.a")
    if build.system == "darwin":
        put(built / "libgault.dylib", lib / "libgault.dylib", 0o755)
        return
    put(built / "libgault.so", lib / SONAME, 0o755)
    (lib / "libgault.so").unlink(missing_ok=True)
    (lib / "libgault.so").symlink_to(SONAME)


def modelica(build: Build, package: Path) -> None:
    """On Linux its libraries are static, because those ask for no version of glibc, and tools bring
    toolchains with an old one. The engine is renamed so that no libgault.so is preferred."""
    shutil.rmtree(package, ignore_errors=True)
    put(ROOT / "modelica/Gault", package)
    resources = package / "Resources"
    for name in LICENCES:
        put(ROOT / name, resources / name)
    put(build.folder / notices.FILE, resources / notices.FILE)
    folder = resources / "Library" / ("win64" if build.system == "windows" else "linux64")
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        source, code = resources / "Source/gault_modelica.c", Path(scratch, "gault_modelica.o")
        flags = "-std=c99", "-O2", "-fPIC", "-ffp-contract=off", f"-I{ROOT / 'include'}"
        subprocess.run([*build.compiler, *flags, "-c", source, "-o", code], check=True)
        subprocess.run([*build.archiver, "rcs", folder / "libGaultModelica.a", code], check=True)
    if build.system == "linux":
        put(build.folder / "libgault.a", folder / "libGaultEngine.a")
        return
    shutil.rmtree(resources / "Library/linux64")
    put(build.folder / "gault.dll", folder / "gault.dll", 0o755)
    put(build.folder / "gault.lib", folder / "libGaultEngine.a")
    subprocess.run([*build.archiver, "rcs", folder / "libGaultSystem.a"], check=True)


def install(build: Build, prefix: Path, others: list[Build]) -> None:
    """FMUs that it packs also hold the runtimes of `others`."""
    is_windows, share = build.system == "windows", prefix / "share/gault"
    program = "gault.exe" if is_windows else "gault"
    put(build.folder / program, prefix / "bin" / program, 0o755)
    put(ROOT / "include", prefix / "include")
    libraries(build, prefix)
    # An earlier release's would be refused by this one's command.
    for name in RUNTIMES.values():
        (prefix / "lib/gault" / name).unlink(missing_ok=True)
    for each in [build, *others]:
        name = RUNTIMES[each.system]
        put(each.folder / name, prefix / "lib/gault" / name, 0o755)
    put(build.folder / notices.FILE, prefix / "lib/gault" / notices.FILE)
    put(build.folder / notices.FILE, share / notices.FILE)
    rpath, private = ("", "") if is_windows else (" -Wl,-rpath,${libdir}", " -lm -lpthread -ldl")
    fill("gault.pc", prefix / "lib/pkgconfig", VERSION=VERSION, RPATH=rpath, PRIVATE=private)
    for name in ("config", "config-version", "targets"):
        fill(f"gault-{name}.cmake", prefix / "lib/cmake/gault", VERSION=VERSION)
    linked = "include", "python/examples", "tests/c/workers.supp"
    for name in ["README.md", "docs", "examples_c", "scenes", *linked, *LICENCES]:
        put(ROOT / name, share / name)
    if build.system != "darwin":
        modelica(build, share / "modelica/Gault")


def main() -> None:
    job, built, place = sys.argv[1:]
    tools = [shlex.split(os.environ.get(name, name.lower())) for name in ("CC", "AR")]
    build = Build(sys.platform, Path(built), *tools)
    os.umask(0o022)
    try:
        if job == "install":
            install(build, Path(place), [])
        else:
            modelica(build, Path(place))
    except OSError as error:
        sys.exit(f"cannot write to {place}: {error}")


if __name__ == "__main__":
    main()
