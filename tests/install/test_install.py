"""The package as pip installs it, into new environments outside the checkout."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import fmpy
import pytest
from fmpy.validation import validate_fmu

ROOT = Path(__file__).resolve().parents[2]
TRENCH = (ROOT / "python/examples/trench.py").read_text()
# Both builds share the checkout's compiled dependencies.
BUILDING = os.environ | {
    "CARGO_TARGET_DIR": str(ROOT / os.environ.get("CARGO_TARGET_DIR", "target"))
}


def execute(*command, cwd=ROOT, env=BUILDING):
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wheel(folder):
    execute(sys.executable, "-m", "pip", "wheel", "--no-deps", f"--wheel-dir={folder}", ROOT)
    (built,) = folder.glob("gault-*.whl")
    assert "-py3-none-" in built.name
    assert not built.name.endswith("any.whl")
    return built


def git_url(folder):
    """A repository of the files as they are now, committed or not."""
    for name in execute("git", "ls-files", "-z", "-co", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        execute(*git, *command, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module", params=[wheel, git_url])
def installed(request, tmp_path_factory):
    """Runs a program of the new environment, which sees neither the source nor Rust."""
    source, home = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("home")
    programs = home / "a venv/bin"
    execute(sys.executable, "-m", "venv", programs.parent)
    execute(programs / "python", "-m", "pip", "install", "--no-cache-dir", request.param(source))
    shutil.rmtree(source)

    def run(program, *arguments):
        return execute(programs / program, *arguments, cwd=home, env={"PATH": str(programs)})

    run.home = home
    return run


def test_ten_lines_dig_a_trench_and_read_its_depth(installed):
    assert len(TRENCH.splitlines()) <= 10
    # The edge is 0.2 m down, and the site undulates by a few centimetres.
    assert float(installed("python", "-c", TRENCH).split()[0]) == pytest.approx(0.2, abs=0.06)


def test_it_is_typed_and_loads_its_own_library(installed):
    program = "import gault; print(gault.__version__, gault._files.LIBRARY, sep='\\n')"
    version, library = installed("python", "-c", program).splitlines()
    assert Path(library).is_relative_to(installed.home.resolve())
    assert (Path(library).parents[2] / "py.typed").exists()
    assert installed("gault", "--version").split() == ["gault", version]


def test_its_command_packs_an_fmu_that_fmpy_runs(installed):
    scene = installed("python", "-c", "import gault; print(gault.SCENES / 'excavation.toml')")
    arguments = scene.strip(), "--set", "simulation.duration=2"
    installed("gault", "fmu", *arguments, "-o", "dig.fmu")
    installed("gault", "run", *arguments, "--out", "results", "--no-report")
    with (installed.home / "results/signals.csv").open() as file:
        force = float(list(csv.DictReader(file))[-1]["bucket.force[1]"])
    fmu = str(installed.home / "dig.fmu")
    assert validate_fmu(fmu) == []
    result = fmpy.simulate_fmu(fmu, output=["bucket.force[1]"], output_interval=1 / 60)
    assert force < -100
    assert result["bucket.force[1]"][-1] == pytest.approx(force, rel=0.05)
