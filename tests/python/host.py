"""The `gault` command and thin FMI hosts, for the tests to drive."""

import csv
import ctypes
import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import fmpy
import numpy as np
from fmpy.fmi2 import FMU2Slave, fmi2CallbackFunctions, fmi2CallbackLoggerTYPE
from fmpy.fmi3 import FMU3Slave
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
BUILT = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
# For a new interpreter to import the checkout's package.
PYTHON_ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT / "python")}
STRIP = Path(__file__).with_name("strip.toml")
YARD = Path(__file__).with_name("yard.toml")
LANE = Path(__file__).with_name("lane.toml")
# With these, the yard's log passes the greatest speed allowed after 0.15 s.
RUNAWAY = [
    "--set=simulation.gravity=[0,0,1000]",
    "--set=body.log.position=[0,0,1e6]",
    "--set=body.log.velocity=[0,0,999850]",
]

Table = NDArray[np.void]


def gault(
    *arguments: str | Path, program: Path = BUILT / "gault", **environment: str
) -> subprocess.CompletedProcess[str]:
    inherited = {key: value for key, value in os.environ.items() if key != "GAULT_FMU_RUNTIME"}
    return subprocess.run(
        [program, *arguments], capture_output=True, text=True, env=inherited | environment
    )


def succeed(*arguments: str | Path, overrides: Sequence[str]) -> None:
    result = gault(*arguments, *(f"--set={override}" for override in overrides))
    assert result.returncode == 0, result.stderr


def pack(scene: Path, fmu: Path, *overrides: str, fmi: int = 2) -> Path:
    succeed("fmu", scene, "-o", fmu, f"--fmi={fmi}", overrides=overrides)
    return fmu


def unpack(fmu: Path, folder: Path | None = None) -> Path:
    return Path(fmpy.extract(str(fmu), str(folder or fmu.with_suffix(""))))


def run(scene: Path, folder: Path, *overrides: str) -> Table:
    """The rows of `gault run`'s signals.csv."""
    succeed("run", scene, "--out", folder, "--no-report", overrides=overrides)
    return read_signals(folder)


def read_signals(folder: Path) -> Table:
    with (folder / "signals.csv").open(newline="", encoding="utf-8") as file:
        names, *rows = csv.reader(file)
    return np.array([tuple(map(float, row)) for row in rows], [(name, float) for name in names])


class Message(NamedTuple):
    environment: int
    instance: str
    status: int
    category: str
    format: str
    text: str


# ctypes has no variadic callbacks. On Linux, a pointer after the format arrives as a fixed one.
LOGGER = ctypes.CFUNCTYPE(
    None, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_int, *[ctypes.c_char_p] * 3
)
ENVIRONMENT = 0x5011


class Slave:
    """One instance of an unpacked FMU, with its variables by name and its log."""

    def __init__(self, folder: Path, name: str = "tested") -> None:
        self.description = fmpy.read_model_description(str(folder), validate=False)
        self.variables = {variable.name: variable for variable in self.description.modelVariables}
        self.inputs = self.names("input")
        self.outputs = self.names("output")
        self.log: list[Message] = []
        self.time = 0.0
        self._instantiate(folder, name)

    def _instantiate(self, folder: Path, name: str) -> None:
        self._logger = LOGGER(self._record)
        self.callbacks = fmi2CallbackFunctions()
        self.callbacks.logger = ctypes.cast(self._logger, fmi2CallbackLoggerTYPE)
        self.callbacks.componentEnvironment = ENVIRONMENT
        self.fmu: Any = FMU2Slave(
            guid=self.description.guid,
            modelIdentifier=self.description.coSimulation.modelIdentifier,
            unzipDirectory=str(folder),
            instanceName=name,
        )
        self.fmu.instantiate(callbacks=self.callbacks)

    def _record(self, environment: int, name: bytes, status: int, *texts: bytes) -> None:
        self.log.append(Message(environment, name.decode(), status, *map(bytes.decode, texts)))

    def names(self, causality: str) -> list[str]:
        return [name for name, found in self.variables.items() if found.causality == causality]

    def reference(self, name: str) -> int:
        return int(self.variables[name].valueReference)

    def get(self, name: str) -> float:
        getter = getattr(self.fmu, f"get{self.variables[name].type}")
        return float(getter([self.reference(name)])[0])

    def set(self, values: Mapping[str, float]) -> None:
        for name, value in values.items():
            getattr(self.fmu, f"set{self.variables[name].type}")([self.reference(name)], [value])

    def read(self) -> list[float]:
        """Every output."""
        return list(self.fmu.getReal([self.reference(name) for name in self.outputs]))

    def initialize(self, values: Mapping[str, float] | None = None, start: float = 0.0) -> None:
        self.fmu.setupExperiment(startTime=start)
        self.set(values or {})
        self.fmu.enterInitializationMode()
        self.fmu.exitInitializationMode()
        self.time = start

    def step(self, duration: float) -> None:
        self.fmu.doStep(self.time, duration)
        self.time += duration

    def replay(self, rows: Table) -> NDArray[np.float64]:
        """The outputs after a step of the scene's own size from each row's inputs."""
        step = float(self.description.defaultExperiment.stepSize)
        outputs = []
        for row in rows:
            self.time = row["time"]
            self.set({name: row[name] for name in self.inputs})
            self.step(step)
            outputs.append(self.read())
        return np.array(outputs)

    def expected(self, rows: Table) -> NDArray[np.float64]:
        """The output columns of `rows`, laid out like the result of `replay`."""
        return np.column_stack([rows[name] for name in self.outputs])


class Slave3(Slave):
    """The same for FMI 3."""

    def _instantiate(self, folder: Path, name: str) -> None:
        self.fmu = FMU3Slave(
            guid=self.description.guid,
            modelIdentifier=self.description.coSimulation.modelIdentifier,
            unzipDirectory=str(folder),
            instanceName=name,
        )

        def record(environment: int, status: int, category: bytes, text: bytes) -> None:
            self.log.append(
                Message(environment, name, status, category.decode(), "", text.decode())
            )

        self.fmu.instantiate(logMessage=record)

    def read(self) -> list[float]:
        count = sum(int(np.prod(self.variables[name].shape or 1)) for name in self.outputs)
        return list(self.fmu.getFloat64([self.reference(name) for name in self.outputs], count))

    def initialize(self, values: Mapping[str, float] | None = None, start: float = 0.0) -> None:
        self.set(values or {})
        self.fmu.enterInitializationMode(startTime=start)
        self.fmu.exitInitializationMode()
        self.time = start


def open_slave(folder: Path) -> Slave:
    is_fmi3 = b'fmiVersion="3.0"' in (folder / "modelDescription.xml").read_bytes()
    return (Slave3 if is_fmi3 else Slave)(folder)
