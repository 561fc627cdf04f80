"""Times and memory, taken alike for a library in this process and for a program beside it."""

import re
import resource
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def peak_megabytes(process: int | str = "self") -> float:
    """Resident. A process that has just ended has none."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    return int(found[1]) / 1024 if found else 0.0


INTERPRETER_MEGABYTES = peak_megabytes()


class Library:
    """A peer that is called from Python. It is not charged for the interpreter's memory."""

    def __init__(self, step: Callable[[], object], state: Callable[[], Array]) -> None:
        self.one_step, self.state = step, state

    def step(self, count: int) -> Array:
        clocks = [(time.perf_counter(), time.thread_time())]
        for _ in range(count):
            self.one_step()
            clocks.append((time.perf_counter(), time.thread_time()))
        return np.diff(clocks, axis=0)

    def megabytes(self) -> float:
        return peak_megabytes() - INTERPRETER_MEGABYTES


class Program:
    """One that times its own steps, and answers `step COUNT` and `state` with a line of numbers."""

    def __init__(self, *command: object) -> None:
        self.process = subprocess.Popen(
            list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def send(self, *words: object) -> None:
        print(*words, file=self.process.stdin, flush=True)

    def ask(self, *words: object) -> Array:
        self.send(*words)
        assert self.process.stdout
        line = self.process.stdout.readline()
        if not line:
            raise SystemExit(f"it ended with status {self.process.wait()}")
        return np.array(line.split(), dtype=float)

    def step(self, count: int) -> Array:
        return self.ask("step", count).reshape(-1, 2)

    def state(self) -> Array:
        return self.ask("state")

    def megabytes(self) -> float:
        return peak_megabytes(self.process.pid)


Engine = Library | Program


def run_job(command: list[str], folder: Path, script: str = "") -> tuple[Array, float, str]:
    """A whole process's wall and CPU seconds, its megabytes, and what it printed."""

    def clocks() -> Array:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return np.array([time.perf_counter(), usage.ru_utime + usage.ru_stime])

    (folder / "input").write_text(script)
    with (folder / "input").open() as given, (folder / "output").open("w") as printed:
        start, megabytes = clocks(), 0.0
        process = subprocess.Popen(command, cwd=folder, stdin=given, stdout=printed)
        # The system's own account of a child's memory counts what its parent held.
        while process.poll() is None:
            megabytes = max(megabytes, peak_megabytes(process.pid))
            time.sleep(min(0.05, 0.001 + (time.perf_counter() - start[0]) / 100))
    if process.returncode:
        raise SystemExit(f"it ended with status {process.returncode}")
    return clocks() - start, megabytes, (folder / "output").read_text()
