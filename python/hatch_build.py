"""Builds the library, the command and the FMU runtime with Cargo, and puts them in the wheel."""

import json
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLE = "gault/_bundle"
SHARED_LIBRARIES = (".so", ".dylib", ".dll")
# The oldest that has ARM processors.
OLDEST_MACOS = "11.0"


def build(root: Path) -> Iterator[Path]:
    """The workspace's programs and shared libraries, wherever Cargo is set to put them."""
    cargo = shutil.which(os.environ.get("CARGO", "cargo"))
    if cargo is None:
        sys.exit("gault is built from source with Rust, and `cargo` is not on PATH: see rustup.rs")
    options = ["--release", "--workspace", "--locked", "--message-format=json-render-diagnostics"]
    built = subprocess.run([cargo, "build", *options], cwd=root, stdout=subprocess.PIPE, check=True)
    for line in built.stdout.splitlines():
        message = json.loads(line)
        if message["reason"] == "compiler-artifact" and message["package_id"].startswith("path+"):
            for name in message["filenames"]:
                if name == message["executable"] or name.endswith(SHARED_LIBRARIES):
                    yield Path(name)


def platform_tag() -> str:
    if sys.platform == "darwin":
        # Python's own may name two processors, and Cargo builds for one.
        oldest = os.environ.get("MACOSX_DEPLOYMENT_TARGET", OLDEST_MACOS)
        major, minor, *_ = [*oldest.split("."), "0"]
        return f"macosx_{major}_{minor if major == '10' else 0}_{platform.machine()}"
    return sysconfig.get_platform().replace("-", "_").replace(".", "_")


class CargoHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        files = {path: f"bin/{path.name}" for path in build(root)}
        # An editable install uses the checkout's files where they are.
        if version == "editable":
            return
        notices = next(iter(files)).with_name("THIRD-PARTY.txt")
        notices.write_bytes(subprocess.check_output([sys.executable, root / "sdk/notices.py"]))
        files[notices] = f"bin/{notices.name}"
        files |= {root / name: name for name in ("include/gault.h", "scenes")}
        build_data["force_include"] |= {str(path): f"{BUNDLE}/{to}" for path, to in files.items()}
        # It links to no Python, so one wheel serves every version.
        build_data["tag"] = f"py3-none-{platform_tag()}"
        build_data["pure_python"] = False
