"""Many worlds, stepped in one call."""

import contextlib
import functools
import os
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _convert
from ._convert import Floats
from ._handle import Handle, create
from .capi import check, error_of, ffi, lib
from .errors import BatchError, Error, InvalidValueError, SimulationWarning
from .signals import Names, frozen
from .world import World

# The library's limit.
_MOST_THREADS = 256


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Batch:
    """Worlds that step side by side on the library's threads, each to the bits that it would alone.

    They stay ordinary worlds, to be read, reset or closed one by one.
    """

    def __init__(self, worlds: Iterable[World], *, threads: int | None = None) -> None:
        """There is a thread for each core, unless `threads` says otherwise."""
        self.worlds = tuple(worlds)
        if not all(isinstance(world, World) for world in self.worlds):
            raise TypeError("worlds must hold only Worlds")
        if not self.worlds or len(set(self.worlds)) < len(self.worlds):
            raise InvalidValueError("worlds must hold at least one world, and none twice")
        if threads is None:
            threads = min(_usable_cores(), len(self.worlds), _MOST_THREADS)
        self.threads = count = _convert.count("threads", threads)
        pool = create("gault_batch", lib.gault_batch_create, count, free=lib.gault_batch_destroy)
        self._handle = Handle("batch", pool)
        self._handle.has_threads = count > 1
        # Two batches that share worlds must wait for them in the same order.
        self._locking_order = sorted(range(len(self.worlds)), key=lambda i: id(self.worlds[i]))

    @contextlib.contextmanager
    def _hold(self) -> Iterator[tuple[Any, list[Any]]]:
        pointers = [None] * len(self.worlds)
        with self._handle as pool, contextlib.ExitStack() as held:
            for index in self._locking_order:
                pointers[index] = held.enter_context(self.worlds[index]._handle)
            yield pool, pointers

    def step(self, duration: float | None = None, *, follow_paths: bool = False) -> None:
        """As `World.step`, for all. If some fail, the others step and a `BatchError` says which."""
        reports = ffi.new("gault_step_report[]", len(self.worlds))
        errors, raised = {}, []
        with self._hold() as (pool, pointers):
            length = self._common_step() if duration is None else duration
            how = length, bool(follow_paths), reports, ffi.sizeof("gault_step_report")
            check(lib.gault_batch_step(pool, pointers, len(pointers), *how))
            for index, report in enumerate(reports):
                if report.status:
                    errors[index] = error_of(report.status, report.message)
                if report.warning_count:
                    raised += self.worlds[index]._take_warnings(pointers[index])
        for warning in raised:
            warnings.warn(warning, SimulationWarning, stacklevel=2)
        if errors:
            raise BatchError(errors)

    def _common_step(self) -> float:
        steps = {world._step for world in self.worlds}
        if len(steps) > 1:
            raise InvalidValueError("duration must be given, since the worlds' steps differ")
        return steps.pop()

    def read(self, names: Names) -> Floats:
        """As `World.read`, with a row for each world."""
        key = frozen(names)
        with self._handle:
            return np.array([world.read(key) for world in self.worlds])

    def write(self, names: Names, values: ArrayLike) -> None:
        """Sets inputs from values laid out as by `read`, in all the worlds or in none.

        For one signal, a flat array will do.
        """
        key = frozen(names)
        with self._hold():
            before = self.read(key)
            is_column = before.shape[1] == 1 and np.ndim(values) == 1
            rows = _convert.floats("values", values, before.shape[: 1 if is_column else 2])
            for done, (world, row) in enumerate(zip(self.worlds, rows, strict=True)):
                try:
                    world.write(key, row)
                except Error as error:
                    for written, old in zip(self.worlds[:done], before, strict=False):
                        written.write(key, old)
                    raise type(error)(f"world {done}: {error}") from None

    def reset(self) -> None:
        """Resets every world."""
        with self._hold():
            for world in self.worlds:
                world.reset()

    def close(self) -> None:
        """Ends its threads. The worlds live on."""
        self._handle.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Batch, threads=self.threads), (self.worlds,)

    def __len__(self) -> int:
        return len(self.worlds)

    def __getitem__(self, index: int) -> World:
        return self.worlds[index]

    def __iter__(self) -> Iterator[World]:
        return iter(self.worlds)

    def __enter__(self) -> "Batch":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
