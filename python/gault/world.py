"""A world: stepping it, its signals and particles, and going back to earlier states."""

import contextlib
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, ground, signals, soils
from ._convert import AnyPath, Floats, Records
from ._handle import Handle, create
from ._schedule import schedule
from .capi import check, ffi, lib
from .errors import InvalidValueError, NotFoundError, SimulationWarning
from .ground import Bed, Ground, Solid, Terrain
from .signals import Names, Selection, Signal

_SMOOTHINGS = {"gaussian": lib.GAULT_SMOOTHING_GAUSSIAN, "heaviside": lib.GAULT_SMOOTHING_HEAVISIDE}


def create_world(make: Any, *arguments: Any) -> Any:
    return create("gault_world", make, *arguments, free=lib.gault_world_destroy)


def _create_snapshot(make: Any, *arguments: Any) -> Any:
    return create("gault_snapshot", make, *arguments, free=lib.gault_snapshot_destroy)


def _find_body(world: Any, name: str) -> Any:
    encoded = _convert.text("body", name)
    return _convert.output("gault_body_id", lib.gault_world_find_body, world, encoded)


def _save(world: Any) -> bytes:
    size = _convert.output("size_t", lib.gault_world_save, world, ffi.NULL, 0)
    state = ffi.new("char[]", size)
    _convert.output("size_t", lib.gault_world_save, world, state, size)
    return bytes(ffi.buffer(state))


class Snapshot:
    """A world's whole state, from `World.snapshot`. It never changes, and outlives its world."""

    def __init__(self, pointer: Any, lineage: object | None = None) -> None:
        self._pointer = pointer
        # States of one lineage have the same objects, so ids hold from one to another.
        self._lineage = lineage or object()

    @classmethod
    def from_bytes(cls, state: bytes) -> "Snapshot":
        """Reads what `to_bytes` wrote, or what `World.save_file` put in a file."""
        chars = ffi.from_buffer(memoryview(state))
        world = create_world(lib.gault_world_create_from_state, chars, len(chars))
        return cls(_create_snapshot(lib.gault_snapshot_create, world))

    @classmethod
    def load(cls, path: AnyPath) -> "Snapshot":
        """Reads a file that `World.save_file` wrote."""
        encoded = _convert.text("path", os.fspath(path))
        return cls(_create_snapshot(lib.gault_snapshot_load, encoded))

    def to_bytes(self) -> bytes:
        """The state in gault's stored format, which later releases keep opening."""
        return _save(create_world(lib.gault_world_create_from_snapshot, self._pointer))

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot.from_bytes, (self.to_bytes(),)

    def __deepcopy__(self, memo: object) -> "Snapshot":
        return self


class World:
    """Machines and ground, stepped together. `gault.load` and `Scene.build` make one.

    Threads may share a world, and take turns with it. A call that raises has changed nothing,
    except a step that diverges.
    """

    def __init__(self, snapshot: Snapshot, *, threads: int = 1) -> None:
        """Continues from `snapshot`, which is also where `reset` goes back to."""
        if not isinstance(snapshot, Snapshot):
            raise TypeError("World takes a Snapshot; for a scene, use gault.load or Scene.build")
        pointer = create_world(lib.gault_world_create_from_snapshot, snapshot._pointer)
        self._adopt(pointer, snapshot, threads)

    @classmethod
    def _built(cls, pointer: Any, duration: float | None, threads: int) -> "World":
        world = cls.__new__(cls)
        world._adopt(
            pointer, Snapshot(_create_snapshot(lib.gault_snapshot_create, pointer)), threads
        )
        world._duration = duration
        # The scene has shown these already.
        world._take_warnings(pointer)
        return world

    def _adopt(self, pointer: Any, start: Snapshot, threads: int) -> None:
        self._handle = Handle("world", pointer)
        self._start: Snapshot | None = start
        self._duration: float | None = None
        self._warnings: list[str] = []
        self._waiting = ffi.new("size_t *")
        self._meet(pointer, start._lineage)
        self.threads = threads

    def _meet(self, world: Any, lineage: object) -> None:
        """Forgets what was known of the objects that the world had."""
        self._lineage = lineage
        self._directory = signals.Directory()
        self._settings = _convert.struct("gault_simulation_def", lib.gault_world_get_def, world)
        self._step: float = self._settings["step"]

    # Stepping

    @property
    def time(self) -> float:
        """The simulated time (s)."""
        with self._handle as world:
            return float(_convert.output("double", lib.gault_world_get_time, world))

    @property
    def step_size(self) -> float:
        """The longest internal step (s), which is the scene's `step`."""
        with self._handle:
            return self._step

    def step(
        self,
        duration: float | None = None,
        *,
        follow_paths: bool = False,
        rates: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        """Advances exactly `duration` seconds, or else one `step_size`, without the GIL.

        With `follow_paths`, the scene's paths and tables set their inputs first. Inputs that are
        named in `rates` change during the step, by so much a second.
        """
        with self._handle as world:
            length = self._step if duration is None else duration
            changing = self._rates(world, rates) if rates else None
            if follow_paths:
                check(lib.gault_world_follow_paths(world, length))
            if changing:
                check(lib.gault_world_step_with_rates(world, length, *changing))
            else:
                check(lib.gault_world_step(world, length))
            check(lib.gault_world_take_warning(world, ffi.NULL, 0, self._waiting))
            raised = self._take_warnings(world) if self._waiting[0] else ()
        for warning in raised:
            warnings.warn(warning, SimulationWarning, stacklevel=2)

    def follow_paths(self, duration: float | None = None) -> None:
        """Sets inputs from the scene's paths and tables for a coming step, without taking it."""
        with self._handle as world:
            check(lib.gault_world_follow_paths(world, self._step if duration is None else duration))

    def run(
        self,
        duration: float | None = None,
        signals: Names | None = None,
        *,
        interval: float | None = None,
        follow_paths: bool = True,
    ) -> dict[str, Floats]:
        """Steps for `duration` seconds, or else to the scene's end, as `gault run` does.

        Returns `time` and each of `signals`, or else every signal, with a row for the start and
        one for each step or `interval`.
        """
        chosen = self.signals if signals is None else signals
        names = (chosen,) if isinstance(chosen, str) else tuple(chosen)
        with self._handle as world:
            parts = [self._directory.select(world, name) for name in names]
        times, rows = [], []

        def prepare(length: float, has_row: bool) -> None:
            if follow_paths:
                self.follow_paths(length)
            if has_row:
                times.append(self.time)
                rows.append(self.read(names))

        duration = self._time_left() if duration is None else duration
        for length, has_row in schedule(duration, self._step, interval):
            prepare(length, has_row)
            self.step(length)
        prepare(self._step, True)

        columns = np.split(np.array(rows), np.cumsum([it.size for it in parts], dtype=int), axis=1)
        table = {"time": np.array(times)}
        for name, part, values in zip(names, parts, columns, strict=False):
            table[name] = values[:, 0] if part.is_scalar else values
        return table

    def _time_left(self) -> float:
        if self._duration is None:
            raise InvalidValueError("duration must be given, since no scene gave this world one")
        return max(self._duration - (self.time - float(self._settings["start_time"])), 0.0)

    def _rates(self, world: Any, rates: Mapping[str, ArrayLike]) -> tuple[Any, Any, int]:
        values = [self._values(world, name, rate)[1].ravel() for name, rate in rates.items()]
        selection = self._directory.select(world, rates)
        return selection.ids, _convert.doubles(np.concatenate(values)), selection.size

    @property
    def threads(self) -> int:
        """How many threads share a step's work. Results are the same for any number."""
        with self._handle as world:
            return int(_convert.output("size_t", lib.gault_world_get_threads, world))

    @threads.setter
    def threads(self, threads: int) -> None:
        with self._handle as world:
            check(lib.gault_world_set_threads(world, _convert.count("threads", threads)))
            self._handle.has_threads = threads > 1

    @property
    def statistics(self) -> dict[str, Any]:
        """What the last step did: the fields of gault_statistics."""
        with self._handle as world:
            return _convert.struct("gault_statistics", lib.gault_world_get_statistics, world)

    @property
    def warnings(self) -> list[str]:
        """All that its scene and its steps have warned of. A world raises each kind once."""
        return list(self._warnings)

    def _take_warnings(self, world: Any) -> list[str]:
        taken = list(iter(lambda: _convert.message(lib.gault_world_take_warning, world), None))
        self._warnings += taken
        return taken

    # Signals

    @property
    def signals(self) -> dict[str, Signal]:
        """Every signal, by its name in signals.csv and in an FMU."""
        with self._handle as world:
            return signals.describe_all(world)

    def read(self, names: Names) -> Floats:
        """The values of signals in one flat array. A vector's name stands for all its parts."""
        with self._handle as world:
            return self._read(world, self._directory.select(world, names))

    def write(self, names: Names, values: ArrayLike) -> None:
        """Sets inputs for the steps to come, all or none, from values laid out as by `read`."""
        with self._handle as world:
            selection, array = self._values(world, names, values)
            given = _convert.doubles(array), selection.size
            check(lib.gault_world_write_signals(world, selection.ids, *given))

    def __getitem__(self, names: Names) -> Any:
        """As `read`, but a float for the name of one number."""
        with self._handle as world:
            selection = self._directory.select(world, names)
            values = self._read(world, selection)
        return values.item() if selection.is_scalar else values

    def __setitem__(self, names: Names, values: ArrayLike) -> None:
        self.write(names, values)

    def __contains__(self, name: str) -> bool:
        try:
            self.read(name)
        except NotFoundError:
            return False
        return True

    # Without this, Python would iterate by calling __getitem__ with numbers.
    __iter__ = None

    def _read(self, world: Any, selection: Selection) -> Floats:
        values = np.empty(selection.size)
        into = _convert.doubles(values), selection.size
        check(lib.gault_world_read_signals(world, selection.ids, *into))
        return values

    def _values(self, world: Any, names: Names, values: ArrayLike) -> tuple[Selection, Floats]:
        selection = self._directory.select(world, names)
        name = f"the value of {names}" if isinstance(names, str) else "values"
        return selection, _convert.floats(name, values, (selection.size,), fill=selection.size == 1)

    # Bodies, ground and particles

    def teleport(
        self,
        body: str,
        position: ArrayLike,
        orientation: ArrayLike = (1, 0, 0, 0),
        velocity: ArrayLike = (0, 0, 0),
        angular_velocity: ArrayLike = (0, 0, 0),
    ) -> None:
        """Puts one body somewhere at once, without sweeping through soil on the way."""
        state = (
            _convert.vector("position", position, 3),
            _convert.vector("orientation", orientation, 4),
            _convert.vector("velocity", velocity, 3),
            _convert.vector("angular_velocity", angular_velocity, 3),
        )
        with self._handle as world:
            check(lib.gault_body_teleport(world, _find_body(world, body), [state]))

    def bodies(self) -> Records:
        """Every body's `id`, `name`, `position`, `orientation`, `velocity`, `angular_velocity`,
        `force` and `torque`. A track's links and a rock's blocks are among them, named ""."""
        with self._handle as world:
            read, describe = lib.gault_world_read_bodies, lib.gault_body_get_info
            reports = _convert.listing("gault_body_report", read, world, grows=True)
            ids = reports["id"].tolist()
            names = [_convert.struct("gault_body_info", describe, world, [i])["name"] for i in ids]
        columns = {"id": reports["id"], "name": np.array(names, str)}
        for part in (reports["state"], reports["wrench"]):
            columns |= {field: part[field] for field in part.dtype.names or ()}
        bodies = np.empty(len(ids), [(key, it.dtype, it.shape[1:]) for key, it in columns.items()])
        for key, column in columns.items():
            bodies[key] = column
        return bodies

    def impedance(self, body: str) -> dict[str, Floats]:
        """The 6 x 6 `stiffness` and `damping` of all that a coupled body last touched."""
        with self._handle as world:
            read = lib.gault_body_get_impedance
            return _convert.struct("gault_impedance", read, world, _find_body(world, body))

    def terrain(self, name: str | None = None) -> Terrain:
        """The terrain called `name`, or else the only one."""
        return ground.choose(Terrain, self, name)

    def solid(self, name: str | None = None) -> Solid:
        """The solid called `name`, or else the only one."""
        return ground.choose(Solid, self, name)

    def bed(self, name: str | None = None) -> Bed:
        """The bed called `name`, or else the only one."""
        return ground.choose(Bed, self, name)

    @property
    def grounds(self) -> dict[str, Ground]:
        """Every terrain, solid and bed, by name."""
        kinds = (ground.list_all(kind, self) for kind in (Terrain, Solid, Bed))
        return {name: found for kind in kinds for name, found in kind.items()}

    @property
    def soils(self) -> dict[str, dict[str, Any]]:
        """Its soils in order, each with the keys of `[soil.NAME]`."""
        with self._handle as world:
            return soils.describe_all(world)

    def particles(self) -> Records:
        """Every particle's `id`, `position`, `velocity`, `radius`, `mass` and `soil`, which is a
        place in `soils`. Their order changes from step to step; their ids do not."""
        with self._handle as world:
            read = lib.gault_world_read_particles
            particles = _convert.listing("gault_particle", read, world, grows=True)
            particles["soil"] = soils.places(world, particles["soil"])
        return particles

    def coarse_grain(
        self,
        origin: ArrayLike,
        spacing: ArrayLike,
        counts: tuple[int, int, int],
        width: float,
        smoothing: Literal["gaussian", "heaviside"] = "gaussian",
    ) -> Records:
        """The particles' `density`, `velocity`, `strain_rate` and `stress` on a lattice with
        `counts` points along x, y and z. The result is indexed [z, y, x]."""
        if smoothing not in _SMOOTHINGS:
            raise InvalidValueError(f"smoothing is {smoothing!r}; it must be in {[*_SMOOTHINGS]}")
        _convert.vector("counts", counts, 3)
        lattice = ffi.new("gault_field_def *")
        check(lib.gault_field_def_default(lattice, ffi.sizeof(lattice[0])))
        lattice.origin = _convert.vector("origin", origin, 3)
        lattice.spacing = list(_convert.floats("spacing", spacing, (3,), fill=True))
        lattice.counts = [_convert.count("counts", it) for it in counts]
        lattice.width, lattice.smoothing = width, _SMOOTHINGS[smoothing]
        with self._handle as world:
            read = lib.gault_world_coarse_grain
            points = _convert.listing("gault_field_point", read, world, lattice, grows=True)
        return points.reshape(counts[::-1])

    @contextlib.contextmanager
    def pointer(self) -> Iterator[Any]:
        """Lends this thread the `gault_world *`, for any call of `capi.lib` but destroy."""
        with self._handle as world:
            try:
                yield world
            finally:
                self._meet(world, object())
                self._handle.has_threads = self.threads > 1

    # States

    def snapshot(self) -> Snapshot:
        """Its whole state, in memory."""
        with self._handle as world:
            return Snapshot(_create_snapshot(lib.gault_snapshot_create, world), self._lineage)

    def restore(self, snapshot: Snapshot) -> None:
        """Becomes the world of `snapshot`, and continues as that one did, bit for bit."""
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"snapshot must be a Snapshot, not {type(snapshot).__name__}")
        with self._handle as world:
            check(lib.gault_world_restore_snapshot(world, snapshot._pointer))
            if snapshot._lineage is not self._lineage:
                self._meet(world, snapshot._lineage)

    def reset(self) -> None:
        """Goes back to the state that it was made in."""
        with self._handle:
            assert self._start is not None
            self.restore(self._start)

    def save_file(self, path: AnyPath) -> None:
        """Writes its state for `Snapshot.load`. The file is never left half written."""
        with self._handle as world:
            check(lib.gault_world_save_file(world, _convert.text("path", os.fspath(path))))

    def clone(self) -> "World":
        """An independent world in the same state, with the same start and number of threads."""
        make, arguments = self.__reduce__()
        return make(*arguments)

    def __reduce__(self) -> tuple[Callable[..., "World"], tuple[Any, ...]]:
        with self._handle:
            return _revive, (self.snapshot(), self._start, self._duration, self.threads)

    # Closing

    @property
    def closed(self) -> bool:
        return self._handle.closed

    def close(self) -> None:
        """Frees it, once any call on another thread has ended. Dropping it does the same."""
        self._handle.close()
        self._start = None

    def __enter__(self) -> "World":
        with self._handle:
            return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return "<gault.World, closed>" if self.closed else f"<gault.World at {self.time:g} s>"


def _revive(state: Snapshot, start: Snapshot, duration: float | None, threads: int) -> World:
    world = World(state, threads=threads)
    world._start, world._duration = start, duration
    return world
