"""Scenes, from which worlds and FMUs are made."""

import os
import subprocess
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from . import _convert, _toml
from ._convert import AnyPath
from ._files import PROGRAM
from ._handle import create
from .capi import UNSET, check, ffi, lib
from .errors import Error, FileError, InvalidValueError, SimulationWarning
from .signals import Signal, describe
from .world import World, create_world

Overrides = Mapping[str, object]
"""Values by their dotted keys, as after `--set`, such as `{"body.blade.path[2].time": 1.5}`."""

_PACKED = "scene.toml"


class Parameter(NamedTuple):
    """A number that `Scene.build` can change, as in an FMU."""

    value: float
    unit: str
    description: str
    is_integer: bool
    choices: tuple[str, ...] = ()
    """If it picks one of some words, those, for the values from 0."""


class Scene:
    """A scene that has been read and checked. It never changes, and reads no file again.

    A pickled one carries its meshes and heights, so it works on a machine that lacks their files.
    """

    def __init__(self, path: AnyPath, overrides: Overrides | None = None) -> None:
        self._pointer = _read(lib.gault_scene_load, _encoded(path), overrides=overrides)
        self._warn()

    @classmethod
    def parse(
        cls,
        scene: str | Mapping[str, object],
        overrides: Overrides | None = None,
        *,
        folder: AnyPath = "",
    ) -> "Scene":
        """From TOML text, or from its tables as dicts. Files that it names are in `folder`."""
        text = _toml.document({"format": 1, **scene}) if isinstance(scene, Mapping) else scene
        source = _convert.text("scene", text), _encoded(Path(folder, "<scene>"))
        parsed = cls._around(_read(lib.gault_scene_create_from_text, *source, overrides=overrides))
        parsed._warn()
        return parsed

    @classmethod
    def _around(cls, pointer: Any) -> "Scene":
        scene = cls.__new__(cls)
        scene._pointer = pointer
        return scene

    def _warn(self, known: Sequence[str] = ()) -> None:
        for warning in self.warnings:
            if warning not in known:
                warnings.warn(warning, SimulationWarning, stacklevel=3)

    def _info(self) -> dict[str, Any]:
        return _convert.struct("gault_scene_info", lib.gault_scene_get_info, self._pointer)

    @property
    def duration(self) -> float | None:
        """How long a run lasts (s), if the scene says."""
        duration: float = self._info()["duration"]
        return None if duration == UNSET else duration

    @property
    def output_interval(self) -> float | None:
        """Between the rows of `gault run` (s), or None for every step."""
        interval: float = self._info()["output_interval"]
        return None if interval == UNSET else interval

    def published_signals(self, world: World) -> dict[str, Signal]:
        """The signals of `world` that the scene's `[output]` chooses, and all its inputs."""
        with world._handle as pointer:
            return describe(pointer, lib.gault_scene_list_signals, self._pointer, pointer)

    @property
    def warnings(self) -> list[str]:
        """What was doubtful in it, though not wrong."""
        read, count = lib.gault_scene_read_warning, self._info()["warning_count"]
        return [_convert.message(read, self._pointer, index) or "" for index in range(count)]

    @property
    def parameters(self) -> dict[str, Parameter]:
        """The seed, and the numbers of the solver and of each soil, body and tool, by key."""
        read = lib.gault_scene_list_parameters
        return {
            it["name"].decode(): Parameter(
                float(it["value"]),
                it["unit"].decode(),
                it["description"].decode(),
                bool(it["is_integer"]),
                tuple(it["choices"].decode().split()),
            )
            for it in _convert.listing("gault_parameter", read, self._pointer, grows=True)
        }

    def build(self, parameters: Mapping[str, float] | None = None, *, threads: int = 1) -> World:
        """A new world, with other values for some of the scene's `parameters`."""
        scene = self._pointer
        if parameters:
            scene = _create(lib.gault_scene_create_copy, scene)
            for name, value in parameters.items():
                key = _convert.text("a parameter's name", name)
                check(lib.gault_scene_set_parameter(scene, key, _convert.floats(name, value, ())))
        pointer = create_world(lib.gault_world_create_from_scene, scene)
        return World._built(pointer, self.duration, threads)

    def with_overrides(self, overrides: Overrides) -> "Scene":
        """Another scene, made from `pack`, where includes are spread out and heights cropped."""
        scene = _unpack(self.pack(), overrides)
        scene._warn(self.warnings)
        return scene

    def pack(self) -> dict[str, bytes]:
        """A copy that needs no other file. Written into a folder, its "scene.toml" runs alike."""
        files = {}
        failures: list[BaseException] = []

        def keep(_: Any, path: Any, content: Any, size: int) -> None:
            files[ffi.string(path).decode()] = bytes(ffi.buffer(content, size))

        # An interrupt cannot pass through C, so it is raised afterwards.
        callback = ffi.callback(
            "gault_file_callback", keep, onerror=lambda _, error, __: failures.append(error)
        )
        check(lib.gault_scene_pack(self._pointer, callback, ffi.NULL))
        if failures:
            raise failures[0]
        return files

    def pack_fmu(self, path: AnyPath, *, fmi: Literal[2, 3] = 2) -> Path:
        """Writes it as a self-contained FMU of that version of FMI, as `gault fmu` does."""
        if fmi not in (2, 3):
            raise InvalidValueError(f"fmi is {fmi!r}; it must be 2 or 3")
        output = Path(path)
        if output.suffix.lower() != ".fmu":
            raise InvalidValueError(f"path is {str(output)!r}; it must end in .fmu")
        with tempfile.TemporaryDirectory() as folder:
            command = [str(PROGRAM), "fmu", str(_write(self.pack(), folder)), f"--output={output}"]
            result = subprocess.run(
                [*command, f"--fmi={int(fmi)}"], capture_output=True, encoding="utf-8"
            )
        if result.returncode:
            raise FileError(result.stderr.rpartition("error: ")[2].strip())
        return output

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self.pack(),)

    def __deepcopy__(self, memo: object) -> "Scene":
        return self


def load(path: AnyPath, overrides: Overrides | None = None, *, threads: int = 1) -> World:
    """The world of a scene file."""
    return Scene(path, overrides).build(threads=threads)


def _encoded(path: AnyPath) -> bytes:
    return _convert.text("path", os.fspath(path))


def _create(make: Any, *arguments: Any) -> Any:
    return create("gault_scene", make, *arguments, free=lib.gault_scene_destroy)


def _read(make: Any, *source: bytes, overrides: Overrides | None) -> Any:
    if not isinstance(overrides, Mapping | None):
        raise TypeError(f"overrides must be a dict by key, not {type(overrides).__name__}")
    lines = (f"{key}={_toml.inline(key, value)}" for key, value in (overrides or {}).items())
    texts = [ffi.new("char[]", _convert.text("an override", line)) for line in lines]
    return _create(make, *source, texts, len(texts))


def _write(files: Mapping[str, bytes], folder: str) -> Path:
    for name, content in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(content)
    return Path(folder, _PACKED)


def _unpack(files: Mapping[str, bytes], overrides: Overrides | None = None) -> Scene:
    with tempfile.TemporaryDirectory() as folder:
        path = _encoded(_write(files, folder))
        try:
            return Scene._around(_read(lib.gault_scene_load, path, overrides=overrides))
        except Error as error:
            # The folder is about to go, and would make one fault's message differ each time.
            raise type(error)(str(error).replace(folder + os.sep, "")) from None
