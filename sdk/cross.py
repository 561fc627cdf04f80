"""Builds gault for old Linux and for Windows. Zig links both, and brings their C libraries."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from layout import Build
from notices import ROOT

ZIG = ["ziglang==0.17.1", "cargo-zigbuild==0.24.1"]


class Platform(NamedTuple):
    """Its names in Rust and in Zig."""

    rust: str
    zig: str
    glibc: str = ""


# Under plain windows-gnu, each load of an FMU would use up some of the host's thread-local slots.
PLATFORMS = {
    "linux": Platform("x86_64-unknown-linux-gnu", "x86_64-linux-gnu", ".2.17"),
    "windows": Platform("x86_64-pc-windows-gnullvm", "x86_64-windows-gnu"),
}


class MissingError(Exception):
    """Says what to install."""


def printed(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True).strip()


class Tools:
    """Installs what it needs in `folder`, once."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.programs = folder, folder / "zig/bin"
        python, held = self.programs / "python", folder / "zig/packages.txt"
        if not held.exists() or held.read_text().split() != ZIG:
            subprocess.run([sys.executable, "-m", "venv", "--clear", held.parent], check=True)
            subprocess.run([python, "-m", "pip", "install", "--quiet", *ZIG], check=True)
            held.write_text("\n".join(ZIG))
        self.zig = Path(printed(python, "-c", "import ziglang; print(*ziglang.__path__)"), "zig")

    def rust(self, target: str) -> tuple[list[Path], list[str]]:
        """Folders for PATH and options for Cargo, with which there is a standard library."""
        own = Path(printed("rustc", "--print", "sysroot"), "lib/rustlib")
        from_source = ["-Zbuild-std=std,panic_unwind"]
        if (own / target).is_dir():
            return [], []
        if (own / "src/rust/library").is_dir():
            return [], from_source
        version, other = printed("rustc", "--version").split()[1], self.folder / "rust"
        if not list(other.glob(f"conda-meta/rust-src-{version}-*")):
            micromamba = shutil.which(os.environ.get("MICROMAMBA", "micromamba"))
            if not micromamba:
                raise MissingError(f"it needs `rustup target add {target}`, or micromamba")
            shutil.rmtree(other, ignore_errors=True)
            create = micromamba, "create", "--yes", "--quiet", "-p", str(other)
            packages = f"rust={version}", f"rust-src={version}"
            subprocess.run(
                [*create, "--override-channels", "-c", "conda-forge", *packages], check=True
            )
        return [other / "bin"], from_source

    def cargo(self, target: str, folder: str, *arguments: str, **variables: str) -> None:
        paths, options = self.rust(target)
        search = os.pathsep.join([*map(str, [*paths, self.programs]), os.environ["PATH"]])
        variables |= {"PATH": search} | ({"RUSTC_BOOTSTRAP": "1"} if options else {})
        common = "--release", "--workspace", "--locked", "--target-dir", str(self.folder / folder)
        subprocess.run(
            ["cargo", *arguments, *common, *options],
            cwd=ROOT,
            env=os.environ | variables,
            check=True,
        )

    def build(self, system: str) -> Build:
        rust, zig, glibc = PLATFORMS[system]
        strip = [f"--config=profile.release.package.gault-{it}.strip=true" for it in ("c", "cli")]
        built = self.folder / system / rust / "release"
        exports = {"GAULT_EXPORTS": str(built)} if system == "windows" else {}
        if exports:
            self.list_exports(built)
        self.cargo(rust, system, "zigbuild", "--target", rust + glibc, *strip, **exports)
        compiler = [str(self.zig), "cc", "-g0", "-target", zig + glibc]
        return Build(system, built, compiler, [str(self.zig), "ar"])

    def list_exports(self, built: Path) -> None:
        """Of both libraries. The import library is in Microsoft's format, which MinGW reads too."""
        header = re.sub(r"//.*|(?s:/\*.*?\*/)", "", (ROOT / "include/gault.h").read_text())
        runtime = "".join(path.read_text() for path in ROOT.glob("fmu/src/**/*.rs"))
        built.mkdir(parents=True, exist_ok=True)
        for library, names in [
            ("gault", re.findall(r"\b(gault_\w+)\(", header)),
            ("gault_fmu", re.findall(r"(?m)(?:fn |^\s*)(fmi[23][A-Z]\w+)\(", runtime)),
        ]:
            file = built / f"{library}.def"
            text = "\n".join([f"LIBRARY {library}.dll", "EXPORTS", *sorted(set(names)), ""])
            # A newer file would link the library again.
            if not file.exists() or file.read_text() != text:
                file.write_text(text)
        options = "-m", "i386:x86-64", "-d", "gault.def", "-l", "gault.lib"
        subprocess.run([self.zig, "dlltool", *options], cwd=built, check=True)

    def linked_in(self) -> list[tuple[str, list[Path]]]:
        """What Zig links in, with its licences."""
        home = self.zig.parent
        return [
            ("Zig's compiler runtime (MIT)", [home / "LICENSE"]),
            ("libunwind (Apache-2.0 WITH LLVM-exception)", [home / "lib/libunwind/LICENSE.TXT"]),
            ("MinGW-w64's runtime, on Windows (ZPL-2.1)", [home / "lib/libc/mingw/COPYING"]),
        ]
