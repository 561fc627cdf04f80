"""Comparisons with outside truth, written as `tests/rigs/evidence.rs` writes them."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple


class Truth(NamedTuple):
    topic: str
    source: str

    def report(
        self,
        case: str,
        values: Sequence[float],
        unit: str,
        within: tuple[Literal["share", "margin"], float],
    ) -> bool:
        """Whether the first of `values`, which is ours, is near enough to the second."""
        (ours, reference), (kind, most) = values, within
        holds = bool(abs(ours - reference) <= most * (abs(reference) if kind == "share" else 1))
        write("row", *self, case, reference, ours, unit, f"{kind} {most}", str(holds).lower())
        return holds

    def plot(
        self,
        axes: Sequence[str],
        label: str,
        drawn: Literal["Ours", "Reference"],
        points: Iterable[Sequence[float]],
    ) -> None:
        """`axes` is the title, and the names of x and y."""
        write("curve", self.topic, *axes, label, drawn, " ".join(f"{x},{y}" for x, y in points))


def write(*fields: object) -> None:
    if folder := os.environ.get("GAULT_EVIDENCE"):
        test = re.sub(r"\W+", "-", os.environ["PYTEST_CURRENT_TEST"].split("[")[0])
        with (Path(folder) / f"{test}.tsv").open("a", encoding="utf-8") as file:
            print(*fields, sep="\t", file=file)
