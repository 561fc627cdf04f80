"""Prints the licences of all that is linked into gault's programs and libraries."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FILE = "THIRD-PARTY.txt"
LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
OPENING = """\
gault's programs and libraries hold code from the projects below; each of them holds only some.
They also hold Rust's standard library, which is (c) The Rust Project Contributors, under the MIT or
the Apache-2.0 licence.
"""


def cargo(*arguments: str) -> str:
    command = [os.environ.get("CARGO", "cargo"), *arguments, "--locked"]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def crates(target: str) -> Iterator[tuple[str, list[Path]]]:
    """Each one's title, and its licence files."""
    options = "--workspace", "--edges", "normal,no-proc-macro", "--prefix", "none"
    tree = cargo("tree", *options, "--target", target)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = cargo("metadata", "--format-version", "1", "--filter-platform", target)
    for crate in json.loads(metadata)["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            files = sorted(Path(crate["manifest_path"]).parent.rglob("*"))
            files = [path for path in files if path.is_file() and LICENCE_FILE.match(path.name)]
            title = f"{crate['name']} {crate['version']} ({crate['license']})"
            # Its makers then have no other credit.
            makers = "" if files else f", by {', '.join(crate['authors']) or crate['repository']}"
            yield title + makers, files


def notices(targets: Iterable[str], others: Iterable[tuple[str, list[Path]]] = ()) -> str:
    """A text that many projects share is given once."""
    projects = dict(entry for target in targets for entry in crates(target)) | dict(others)
    texts: dict[str, tuple[str, list[str]]] = {}
    for title, files in sorted(projects.items()):
        for path in files:
            text = path.read_text(encoding="utf-8", errors="replace").strip()
            texts.setdefault(" ".join(text.split()), (text, []))[1].append(title)
    parts = [OPENING, "\n".join(sorted(projects))]
    for text, titles in texts.values():
        parts.append("\n".join(["", "=" * 100, *dict.fromkeys(titles), "", text]))
    return "\n".join(parts) + "\n"


def host() -> str:
    version = subprocess.check_output([os.environ.get("CARGO", "cargo"), "-vV"], encoding="utf-8")
    return version.split("host: ")[1].split()[0]


if __name__ == "__main__":
    sys.stdout.buffer.write(notices([host()]).encode())
