"""Soils, as the tables that a scene has for them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _convert
from .capi import UNSET, lib

_GROUPS = ("particle", "cap", "bekker")
_OPTIONAL = ("repose_angle_deg", "cap_tension")
# A soil has one of these groups only if this field of it is set.
_SWITCHES = {"cap": "cap_compression", "bekker": "bekker_n"}


def table_of(definition: dict[str, Any]) -> dict[str, Any]:
    """A gault_soil_def's fields, by the keys of `[soil.NAME]`."""
    table: dict[str, Any] = {}
    for field, value in definition.items():
        group, _, key = field.partition("_")
        switch = field if field in _OPTIONAL else _SWITCHES.get(group)
        if switch and definition[switch] == UNSET:
            continue
        if group in _GROUPS:
            table.setdefault(group, {})[key] = value
        else:
            table[field] = value
    return table


def soil_library() -> dict[str, dict[str, Any]]:
    """The soils that any scene may name, each with the keys of `[soil.NAME]`."""
    names = _convert.listing("gault_soil_info", lib.gault_soil_list_library, grows=True)["name"]
    return {
        name.decode(): table_of(_convert.struct("gault_soil_def", lib.gault_soil_def_library, name))
        for name in names.tolist()
    }


def _ids(world: Any) -> list[int]:
    return list(_convert.listing("gault_soil_id", lib.gault_world_list_soils, world).tolist())


def describe_all(world: Any) -> dict[str, dict[str, Any]]:
    tables = {}
    for bits in _ids(world):
        name = _convert.struct("gault_soil_info", lib.gault_soil_get_info, world, [bits])["name"]
        definition = _convert.struct("gault_soil_def", lib.gault_soil_get_def, world, [bits])
        tables[name] = table_of(definition)
    return tables


def find(world: Any, name: str) -> Any:
    encoded = _convert.text("soil", name)
    return _convert.output("gault_soil_id", lib.gault_world_find_soil, world, encoded)


def places(world: Any, ids: NDArray[np.uint64]) -> NDArray[np.intp]:
    """Where each of `ids` is among the world's soils; -1 for the null id."""
    found = np.full(ids.shape, -1, np.intp)
    for place, bits in enumerate(_ids(world)):
        found[ids == np.uint64(bits)] = place
    return found
