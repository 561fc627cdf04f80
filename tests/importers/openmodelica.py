"""Builds and runs Modelica models with OpenModelica."""

import csv
import json
import subprocess
from pathlib import Path

import numpy as np
from host import BUILT
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent
PACKAGES = [BUILT.parent / "modelica/Gault/package.mo", HERE / "Checks/package.mo"]

Results = dict[str, NDArray[np.float64]]


def omc(folder: Path, command: str, prelude: str = "") -> str:
    """What omc prints for `command`, with the packages loaded."""
    loads = [f"loadFile({json.dumps(str(path), ensure_ascii=False)});" for path in PACKAGES]
    (folder / "script.mos").write_text("\n".join([prelude, *loads, command, "getErrorString();"]))
    done = subprocess.run(["omc", "script.mos"], cwd=folder, capture_output=True, text=True)
    return done.stdout + done.stderr


class Simulator:
    """A model, compiled once to run with any parameters."""

    def __init__(self, folder: Path, model: str, prelude: str = "") -> None:
        self.folder = folder
        command = f'buildModel({model}, fileNamePrefix="model", outputFormat="csv");'
        self.build_log = omc(folder, command, prelude)
        assert (folder / "model").is_file(), self.build_log

    def attempt(self, *flags: str) -> subprocess.CompletedProcess[str]:
        command = [str(self.folder / "model"), *flags]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def run(self, *flags: str) -> Results:
        done = self.attempt(*flags)
        assert done.returncode == 0, done.stdout + done.stderr
        with (self.folder / "model_res.csv").open(newline="") as file:
            names, *rows = csv.reader(file)
        return dict(zip(names, np.array(rows, float).T, strict=True))


def at(results: Results, name: str, times: float | NDArray[np.float64]) -> NDArray[np.float64]:
    """The values just after any events at `times`."""
    return results[name][np.searchsorted(results["time"], np.add(times, 1e-7)) - 1]


def mean(results: Results, name: str, start: float, end: float) -> float:
    return float(np.mean(at(results, name, np.arange(start, end, 0.005))))
