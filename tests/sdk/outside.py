"""What the tests of an installed gault share."""

import os
import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
STRICT = "-Wall", "-Wextra", "-Werror"


def execute(*command: str | Path, cwd: Path | None = None, **variables: str) -> str:
    """Without the variables that could lead back to the checkout's build."""
    leads = "CARGO_TARGET_DIR", "GAULT_FMU_RUNTIME", "LD_LIBRARY_PATH", "MAKEFLAGS"
    own = {name: value for name, value in os.environ.items() if name not in leads}
    done = subprocess.run(command, cwd=cwd, env=own | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout


def unpack(pattern: str, folder: Path) -> Path:
    """The newest archive of `make dist`."""
    shutil.unpack_archive(max(ROOT.glob(f"dist/{pattern}"), key=os.path.getmtime), folder)
    (sdk,) = folder.iterdir()
    return sdk


def assert_dug(printed: str) -> None:
    """By examples_c/push_blade.c, whose blade goes 0.1 m deep."""
    force, height = map(float, re.findall(r"-?\d+\.?\d*", printed))
    assert force < -1000
    assert abs(height + 0.1) < 0.01


def repository(folder: Path) -> str:
    """The URL of a new one, with the checkout's files as they are now, committed or not."""
    for name in execute("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (
        ["init", "-b", "main"],
        ["add", "."],
        ["commit", "--no-gpg-sign", "-m", "Test"],
    ):
        execute(*git, *command, cwd=folder)
    return folder.as_uri()
