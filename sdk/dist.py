"""`make dist`: an SDK archive for Linux and one for Windows."""

import argparse
import shutil
import subprocess
import sys
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import notices
from cross import PLATFORMS, MissingError, Tools
from layout import VERSION, Build, install

# These are only type-checked, since nothing here can run them.
UNTRIED = ["aarch64-apple-darwin", "aarch64-unknown-linux-gnu"]


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


def archive(build: Build, others: list[Build], folder: Path) -> Path:
    name = f"gault-{VERSION}-{build.system}-x86_64"
    with tempfile.TemporaryDirectory() as scratch:
        install(build, Path(scratch, name), others)
        if build.system == "windows":
            return Path(shutil.make_archive(str(folder / name), "zip", scratch))
        with tarfile.open(folder / f"{name}.tar.gz", "w:gz", compresslevel=6) as file:
            file.add(Path(scratch, name), name, filter=anonymous)
    return folder / f"{name}.tar.gz"


def possible(tools: Tools, system: str) -> bool:
    try:
        tools.rust(PLATFORMS[system].rust)
    except MissingError as error:
        print(f"warning: no SDK or FMU runtime for {system}: {error}", file=sys.stderr)
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", type=Path, help="for the tools and the builds")
    parser.add_argument("--out", type=Path, default=Path("dist"))
    parser.add_argument("--platforms", nargs="*", choices=PLATFORMS, help="default: all it can")
    parser.add_argument("--check", action="store_true", help="only type-check macOS and ARM")
    arguments = parser.parse_args()
    tools = Tools(arguments.target.resolve() / "cross")
    if arguments.check:
        for target in UNTRIED:
            tools.cargo(target, "checks", "check", "--target", target)
        return
    systems = arguments.platforms or [it for it in PLATFORMS if possible(tools, it)]
    # Side by side, since the engine compiles on one core.
    with ThreadPoolExecutor() as pool:
        builds = list(pool.map(tools.build, systems))
    licences = notices.notices([PLATFORMS[it].rust for it in systems], tools.linked_in())
    arguments.out.mkdir(parents=True, exist_ok=True)
    for build in builds:
        (build.folder / notices.FILE).write_text(licences, encoding="utf-8")
        print(f"wrote {archive(build, [it for it in builds if it != build], arguments.out)}")


if __name__ == "__main__":
    try:
        main()
    except (MissingError, subprocess.CalledProcessError) as error:
        sys.exit(f"make dist failed: {error}")
