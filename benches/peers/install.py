"""Gets each engine from its registry, into a folder of its own. One that is there is kept."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
NUMPY = "numpy>=2,<3"


class MissingError(Exception):
    """Says why an engine cannot be had."""


class Installed(NamedTuple):
    """What runs its script, and the program that the script drives, if it is no library."""

    python: Path
    program: str = ""


def call(*command: object, **variables: str) -> str:
    words = list(map(str, command))
    try:
        done = subprocess.run(words, env=os.environ | variables, capture_output=True, text=True)
    except OSError as error:
        raise MissingError(f"it needs {words[0]}") from error
    if done.returncode:
        print(done.stderr, file=sys.stderr)
        raise MissingError(f"{Path(words[0]).name} could not install it")
    return done.stdout


def environment(folder: Path, packages: list[str], make: Callable[[], object]) -> Installed:
    """A copy of the packages' names says what the folder holds."""
    held, wanted = folder / "packages.txt", "\n".join(packages)
    if not held.exists() or held.read_text() != wanted:
        print(f"installing {', '.join(packages)}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        make()
        held.write_text(wanted)
    return Installed(folder / "bin/python")


def from_pip(folder: Path, *packages: str) -> Installed:
    def make() -> None:
        call(sys.executable, "-m", "venv", folder)
        call(folder / "bin/python", "-m", "pip", "install", NUMPY, *packages)

    return environment(folder, [NUMPY, *packages], make)


def from_conda(folder: Path, package: str) -> Installed:
    packages = [package, "numpy", "python>=3.10"]
    create = os.environ.get("MICROMAMBA", "micromamba"), "create", "--yes", "-p", folder
    channel = "--override-channels", "-c", "conda-forge"
    return environment(folder, packages, lambda: call(*create, *channel, *packages))


def from_cargo(manifest: Path, *arguments: object, **variables: str) -> str:
    print(f"building {manifest.parent.name}", file=sys.stderr)
    build = os.environ.get("CARGO", "cargo"), "build", "--release", "--message-format=json"
    printed = call(*build, "--manifest-path", manifest, *arguments, **variables)
    messages = map(json.loads, printed.splitlines())
    return str([it["executable"] for it in messages if it.get("executable")][-1])


def from_debian(program: str, package: str) -> str:
    found = shutil.which(program)
    if not found:
        raise MissingError(f"it needs {program}, from Debian's {package}")
    return found


def install(engine: str, root: Path) -> Installed:
    """`engine` is the end of its script's name."""
    folder = root / engine
    match engine:
        case "mujoco":
            return from_pip(folder, "mujoco==4.2.0")
        case "bullet":
            return from_pip(folder, "pybullet==3.2.7")
        case "chrono":
            return from_conda(folder, "pychrono=10")
        case "scm":
            # Later builds lack the vehicle module.
            return from_conda(folder, "pychrono=7")
        case "lammps":
            program = from_debian("lmp", "lammps")
        case "calculix":
            program = from_debian("ccx", "calculix-ccx")
        case "rapier":
            # It picks its instructions as it is built.
            manifest, flags = HERE / "rapier/Cargo.toml", "-C target-cpu=native"
            program = from_cargo(
                manifest, "--benches", "--locked", "--target-dir", folder, RUSTFLAGS=flags
            )
        case _:
            program = from_cargo(HERE.parents[1] / "Cargo.toml", "--bench", "peers")
    return Installed(from_pip(root / "numpy").python, program)
