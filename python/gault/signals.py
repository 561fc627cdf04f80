"""From the names of signals to the library's ids."""

import itertools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from . import _convert
from .capi import ffi, lib
from .errors import NotFoundError

Names = str | Iterable[str]

# A program that makes up ever new lists of names must not fill the memory.
_MOST_SELECTIONS = 4096


class Signal(NamedTuple):
    """What a signal is. Its unit is in Modelica's notation, such as "N.m"."""

    unit: str
    description: str
    is_input: bool


class Selection(NamedTuple):
    """Signals in the order that they were asked for, with vectors spread out."""

    ids: Any
    size: int
    is_scalar: bool


def frozen(names: Names) -> str | tuple[str, ...]:
    """The names in a form that can be a key, and be used twice."""
    if isinstance(names, str):
        return names
    if not isinstance(names, Iterable):
        raise TypeError(f"a signal's name must be a str, not {type(names).__name__}")
    return tuple(names)


def describe_all(world: Any) -> dict[str, Signal]:
    return describe(world, lib.gault_world_list_signals, world)


def describe(world: Any, function: Callable[..., int], *arguments: Any) -> dict[str, Signal]:
    """The signals of `world` that a function lists."""
    ids = _convert.listing("gault_signal_id", function, *arguments).tolist()
    infos = (_convert.struct("gault_signal_info", lib.gault_signal_get_info, world, i) for i in ids)
    return {it["name"]: Signal(it["unit"], it["description"], bool(it["is_input"])) for it in infos}


class Directory:
    """The selections that have been made of one world's signals."""

    def __init__(self) -> None:
        self._selections: dict[str | tuple[str, ...], Selection] = {}

    def select(self, world: Any, names: Names) -> Selection:
        key = frozen(names)
        selection = self._selections.get(key)
        if selection is None:
            if len(self._selections) >= _MOST_SELECTIONS:
                self._selections.clear()
            selection = self._selections[key] = self._look_up(world, key)
        return selection

    def _look_up(self, world: Any, key: str | tuple[str, ...]) -> Selection:
        if isinstance(key, str):
            ids, is_scalar = _find_parts(world, key)
        else:
            parts = [self.select(world, _checked(name)) for name in key]
            ids, is_scalar = [(it.object, it.part) for part in parts for it in part.ids], False
        return Selection(ffi.new("gault_signal_id[]", ids), len(ids), is_scalar)


def _checked(name: str) -> str:
    _convert.text("a signal's name", name)
    return name


def _find(world: Any, name: str) -> tuple[int, int]:
    encoded = _convert.text("a signal's name", name)
    found = _convert.output("gault_signal_id", lib.gault_world_find_signal, world, encoded)
    return found.object, found.part


def _find_parts(world: Any, name: str) -> tuple[list[tuple[int, int]], bool]:
    """The id of a number and True, or those of a vector's parts and False."""
    try:
        return [_find(world, name)], True
    except NotFoundError as error:
        unknown = str(error)
    parts = []
    for number in itertools.count(1):
        try:
            parts.append(_find(world, f"{name}[{number}]"))
        except NotFoundError:
            break
    if not parts:
        raise NotFoundError(unknown)
    return parts, False
