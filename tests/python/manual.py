"""The manual's pages, and their fenced blocks."""

import re
from pathlib import Path
from typing import NamedTuple

from host import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(
    r"^(?:<!-- (?P<mark>\w+):?(?P<argument>(?:(?!-->).)*)-->\n)?"
    r"```(?P<language>\w*)\n(?P<code>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)


class Block(NamedTuple):
    """`mark` and `argument` are from a comment on the lines above it."""

    line: int
    language: str
    code: str
    mark: str
    argument: str


def blocks(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    return [
        Block(
            text.count("\n", 0, found.start("code")),
            found["language"],
            found["code"],
            found["mark"] or "",
            (found["argument"] or "").strip(),
        )
        for found in BLOCK.finditer(text)
    ]


def prose(page: Path) -> str:
    return BLOCK.sub("", page.read_text(encoding="utf-8"))
