"""Writes docs/validation.md and its plots from the evidence that tests have left in a folder."""

import re
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from matplotlib import rcParams
from matplotlib.figure import Figure

HERE = Path(__file__).resolve().parent
DOCS = HERE.parents[1] / "docs"
PLOTS = "validation"


class Row(NamedTuple):
    source: str
    case: str
    reference: str
    ours: str
    unit: str
    bounds: str
    holds: str

    def error(self) -> float:
        reference, ours = float(self.reference), float(self.ours)
        is_share = reference != 0 and not self.bounds.startswith("margin")
        return abs(ours / reference - 1 if is_share else ours - reference)

    def cells(self) -> list[str]:
        reference, ours = float(self.reference), float(self.ours)
        kind, *limits = self.bounds.split()
        if kind == "margin" or reference == 0:
            error = self.amount(ours - reference, "+.2g")
        else:
            error = f"{percent(ours / reference - 1):+} %"
        match kind, [float(limit) for limit in limits]:
            case "share", [most]:
                allowed = f"{percent(most)} %"
            case "margin", [most]:
                allowed = self.amount(most, "g")
            case "ratios", [least, most]:
                allowed = f"{least:.3g} to {most:.3g} times"
            case _:
                allowed = ""
        verdict = "" if self.holds == "true" else "**missed**"
        return [self.case, self.amount(reference), self.amount(ours), error, allowed, verdict]

    def amount(self, value: float, style: str = ".4g") -> str:
        number = (
            f"{value:.0f}" if 1e4 <= abs(value) < 1e7 and style == ".4g" else f"{value:{style}}"
        )
        return f"{number}{self.unit}" if self.unit in ("", "°") else f"{number} {self.unit}"


class Curve(NamedTuple):
    label: str
    drawn: str
    points: str


def percent(share: float) -> float:
    value = float(f"{100 * share:.2g}") if abs(share) >= 1e-6 else 0
    return int(value) if value == int(value) else value


def draw(path: Path, axes: tuple[str, ...], curves: list[Curve]) -> None:
    """Ours are lines, and references are dots of the same colour."""
    figure = Figure(figsize=(4.8, 3.2), layout="constrained")
    plot, labels = figure.subplots(), list(dict.fromkeys(curve.label for curve in curves))
    for curve in dict.fromkeys(curves):
        x, y = zip(*(map(float, point.split(",")) for point in curve.points.split()), strict=True)
        is_paired = any(it.label == curve.label and it.drawn != curve.drawn for it in curves)
        label = None if is_paired and curve.drawn != "Ours" else curve.label
        style = "-" if curve.drawn == "Ours" else "o"
        size = 5 if len(x) < 20 else 2
        plot.plot(x, y, style, color=f"C{labels.index(curve.label)}", markersize=size, label=label)
    plot.set(title=axes[0], xlabel=axes[1], ylabel=axes[2])
    plot.grid(alpha=0.3)
    plot.legend()
    figure.savefig(path, dpi=90, metadata={"Software": None})


def worst(rows: list[Row]) -> list[Row]:
    """One row for each name of a case."""
    cases = defaultdict(list)
    for row in rows:
        cases[row.case].append(row)
    return [
        max(same, key=Row.error)._replace(case=f"{case} (worst of {len(same)})")
        if same[1:]
        else same[0]
        for case, same in cases.items()
    ]


def table(rows: list[Row]) -> str:
    lines = [["Case", "Reference", "Ours", "Error", "Allowed", ""], ["---"] * 6]
    lines += [[cell.replace("|", r"\|") for cell in row.cells()] for row in worst(rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def write_page(evidence: Path) -> None:
    rows: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    plots: dict[str, dict[tuple[str, ...], list[Curve]]] = defaultdict(lambda: defaultdict(list))
    for file in sorted(evidence.glob("*.tsv")):
        for line in file.read_text(encoding="utf-8").splitlines():
            kind, topic, *fields = line.split("\t")
            if kind == "row":
                rows[topic][fields[0]].append(Row(*fields))
            else:
                plots[topic][tuple(fields[:3])].append(Curve(*fields[3:]))
    opening, *sections = (HERE / "page.md").read_text(encoding="utf-8").split("\n## ")
    notes = {topic: text.strip() for topic, _, text in (it.partition("\n") for it in sections)}
    if notes.keys() != rows.keys():
        sys.exit(f"page.md and the evidence differ in the topics {notes.keys() ^ rows.keys()}")

    shutil.rmtree(DOCS / PLOTS, ignore_errors=True)
    (DOCS / PLOTS).mkdir()
    rcParams["font.size"] = 9
    summary, parts = ["| Topic | Cases | Missed |", "|---|---|---|"], []
    for topic, note in notes.items():
        own = [row for group in rows[topic].values() for row in worst(group)]
        missed = sum(row.holds != "true" for row in own)
        summary.append(f"| [{topic}](#{slug(topic)}) | {len(own)} | {missed} |")
        parts += [f"## {topic}", note]
        for axes, curves in plots[topic].items():
            name = f"{PLOTS}/{slug(axes[0])}.png"
            draw(DOCS / name, axes, curves)
            parts[-1] += ("\n" if parts[-1].endswith(".png)") else "\n\n") + f"![{axes[0]}]({name})"
        for source, group in rows[topic].items():
            parts += [f"Against {source}:", table(group)]
    page = "\n\n".join(part.strip() for part in [opening, "\n".join(summary), *parts] if part)
    (DOCS / "validation.md").write_text(page + "\n", encoding="utf-8")


def slug(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


if __name__ == "__main__":
    write_page(Path(sys.argv[1]))
