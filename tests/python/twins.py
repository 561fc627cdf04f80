"""The terrain paper's two tests, on terrain and on its resolved twin.

Run as a program, as `make reference` does, it remakes the twins' tables.
"""

import csv
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from host import ROOT, read_signals, succeed
from numpy.typing import NDArray

TABLES = Path(__file__).with_name("reference")
SOILS = ["gravel-1", "sand-1", "dirt-1", "wet-sand-1"]
TWIN = "terrain.ground.model='granular'"
# The library's particles of dirt-1 have half of its cohesion. Any new strength has them matched.
MATCHED = {"dirt-1": ["soil.grains.cohesion=2100.001"]}
# Twins that show what the solver's settings and the packing change, by the names of their tables.
CHECKS = {
    "finer": [
        f"simulation.{it}"
        for it in ("particles.iterations=8", "particles.substep=0.001", "step=0.005")
    ],
    "seed": ["simulation.seed=1"],
}
# Forces are means over this time (s).
BIN = 0.25

Array = NDArray[np.float64]
# Each is a row of places or times over a row of values.
Curves = dict[str, Array]


class Test(NamedTuple):
    """Times are in seconds, and places are values of x."""

    name: str
    half_width: float
    cutting: tuple[float, float]
    floor: tuple[float, float]
    berms: tuple[float, float]
    pile: float

    def run(self, soil: str, folder: Path, overrides: Sequence[str] = ()) -> Curves:
        scene = ROOT / "scenes" / "reference" / f"{self.name}.toml"
        options = ["--out", str(folder), "--no-report", f"--threads={min(os.cpu_count() or 1, 8)}"]
        of_soil = [f"soil.grains.base='{soil}'", *MATCHED.get(soil, [])]
        succeed("run", scene, *options, overrides=[*of_soil, *overrides])
        return self.read(folder)

    def read(self, folder: Path) -> Curves:
        rows, (x, y, heights) = read_signals(folder)[1:], read_grid(folder / "ground.asc")
        bins = np.floor(rows["time"] / BIN - 1e-6).astype(int)
        times = (np.arange(bins[-1] + 1) + 0.5) * BIN
        forward, up = (
            np.bincount(bins, rows[f"tool.force[{n}]"]) / np.bincount(bins) for n in "13"
        )
        return {
            "draught": np.array([times, -forward]),
            "lift": np.array([times, up]),
            "along": np.array([x, heights[abs(y) < 0.6 * self.half_width].mean(axis=0)]),
            "across": np.array([y, heights[:, within(x, self.berms)].mean(axis=1)]),
            "section": np.array([x, heights.sum(axis=0) * (y[1] - y[0])]),
        }

    def measure(self, curves: Curves) -> dict[str, float]:
        """In newtons, millimetres and litres."""
        (times, draught), (_, lift) = curves["draught"], curves["lift"]
        (x, along), (y, across), (_, section) = (
            curves[it] for it in ("along", "across", "section")
        )
        cell, berms = x[1] - x[0], (across + across[::-1])[y > self.half_width] / 2
        return {
            "mean force": np.hypot(draught, lift)[within(times, self.cutting)].mean(),
            "cut depth": -1e3 * along[within(x, self.floor)].mean(),
            "pile height": 1e3 * along.max(),
            "pile volume": 1e3 * cell * section[x > self.pile].sum(),
            "berm height": 1e3 * berms.max(),
            "berm volume": 1e3 * cell * berms.sum() * 2 * (self.berms[1] - self.berms[0]),
        }

    def table(self, label: str) -> Path:
        return TABLES / f"{self.name}-{label}.csv"


TESTS = [
    Test("bulldozing", 0.8, cutting=(1, 11), floor=(-2, 1), berms=(-1, 1.5), pile=1.5),
    Test("excavation", 0.6, cutting=(0.5, 8), floor=(-0.6, 0), berms=(-0.5, 1.2), pile=1.2),
]


def within(values: Array, bounds: tuple[float, float]) -> NDArray[np.bool_]:
    return (bounds[0] < values) & (values < bounds[1])


def read_grid(path: Path) -> tuple[Array, Array, Array]:
    """The cells' x and y, and their heights with y rising."""
    header = [float(line.split()[1]) for line in path.read_text().splitlines()[:5]]
    columns, rows, west, south, cell = header
    x, y = (np.arange(count, dtype=float) + 0.5 for count in (columns, rows))
    return west + cell * x, south + cell * y, np.loadtxt(path, skiprows=6)[::-1]


def load(path: Path) -> Curves:
    with path.open(newline="") as file:
        rows = list(csv.reader(file))
    names = dict.fromkeys(row[0] for row in rows)
    return {name: np.array([row[1:] for row in rows if row[0] == name], float) for name in names}


def store(path: Path, curves: Curves) -> None:
    rows = ([name, *(f"{it:.4g}" for it in row)] for name, curve in curves.items() for row in curve)
    path.write_text("".join(",".join(row) + "\n" for row in rows))


def remake(only: str) -> None:
    """Those whose names hold `only`."""
    runs = [(test, soil, soil, list[str]()) for test in TESTS for soil in SOILS]
    runs += [(TESTS[0], f"sand-1-{name}", "sand-1", keys) for name, keys in CHECKS.items()]
    for test, label, soil, overrides in runs:
        if only in test.table(label).name:
            print(test.table(label), flush=True)
            with tempfile.TemporaryDirectory() as folder:
                store(test.table(label), test.run(soil, Path(folder), [TWIN, *overrides]))


if __name__ == "__main__":
    remake("".join(sys.argv[1:]))
