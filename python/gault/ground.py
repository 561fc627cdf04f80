"""Terrains, solids and beds as arrays. Maps are indexed [row, column], with y rising by row."""

import math
from collections.abc import Callable
from typing import Any, ClassVar, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert, soils
from ._convert import Floats, Records
from ._handle import Handle
from .capi import check, ffi, lib
from .errors import InvalidValueError, NotFoundError

Region = tuple[slice, slice]
"""Rows and columns, such as `np.s_[10:20, 5:]`. It cuts a map as it would cut the whole array."""

Kind = TypeVar("Kind", bound="Ground")


class Owner(Protocol):
    """A world."""

    _handle: Handle


def _cells(region: Region | None, shape: tuple[int, int]) -> dict[str, int]:
    """The gault_region that `region` cuts from a map of `shape`."""
    region = (slice(None), slice(None)) if region is None else region
    is_pair = isinstance(region, tuple) and len(region) == 2
    if not is_pair or not all(isinstance(it, slice) and it.step in (None, 1) for it in region):
        raise InvalidValueError(
            f"region is {region!r}; it must be two slices with no step, such as np.s_[10:20, 5:]"
        )
    rows, columns = (range(length)[part] for length, part in zip(shape, region, strict=True))
    return {"row": rows.start, "column": columns.start, "rows": len(rows), "columns": len(columns)}


def _slices(column: int, row: int, columns: int, rows: int) -> Region:
    return slice(row, row + rows), slice(column, column + columns)


class Ground:
    """What a terrain, a solid and a bed have in common. It stands for the one of that name in its
    world, through resets and restores. All that it returns is a copy."""

    _KIND: ClassVar[str]
    # Further arguments of its functions for heights.
    _MISSING: ClassVar[tuple[float, ...]] = ()

    def __init__(self, owner: Owner, name: str) -> None:
        # Not its handle, so that what holds a world and its ground can be copied or pickled whole.
        self._owner = owner
        self.name = name

    @property
    def _handle(self) -> Handle:
        return self._owner._handle

    def __repr__(self) -> str:
        return f"<gault.{type(self).__name__} {self.name!r}>"

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of its maps."""
        info = self._info()
        return info["rows"], info["columns"]

    @property
    def cell(self) -> float:
        """A cell's width (m)."""
        return float(self._info()["cell"])

    @property
    def x(self) -> Floats:
        """The x of the centres of each column's cells (m)."""
        return self._centres(0, "columns")

    @property
    def y(self) -> Floats:
        """The y of the centres of each row's cells (m)."""
        return self._centres(1, "rows")

    @property
    def map_position(self) -> Floats | None:
        """The easting, northing and height of its `position`, if it lies on a map."""
        info = self._info()
        return info["map_position"] if info["has_map_position"] else None

    def heights(self, region: Region | None = None) -> Floats:
        """The resting surface's z (m). A solid has NaN where none of it is."""
        return self._map(self._function("read_heights"), region, *self._MISSING)

    def initial_heights(self, region: Region | None = None) -> Floats:
        """As `heights`, for the surface that it was made with."""
        return self._map(self._function("read_initial_heights"), region, *self._MISSING)

    def height_at(self, x: float, y: float) -> float:
        """As `heights`, at any point."""
        with self._handle as world:
            at = self._id(world), (x, y), *self._MISSING
            return float(_convert.output("double", self._function("get_height"), world, *at))

    def _function(self, name: str) -> Any:
        return getattr(lib, f"gault_{self._KIND}_{name}")

    def _id(self, world: Any) -> Any:
        find = getattr(lib, f"gault_world_find_{self._KIND}")
        return _convert.output(
            f"gault_{self._KIND}_id", find, world, _convert.text("name", self.name)
        )

    def _struct(self, kind: str, function: Callable[..., int], *arguments: Any) -> dict[str, Any]:
        with self._handle as world:
            return _convert.struct(kind, function, world, self._id(world), *arguments)

    def _info(self) -> dict[str, Any]:
        return self._struct(f"gault_{self._KIND}_info", self._function("get_info"))

    def _centres(self, axis: int, count: str) -> Floats:
        info = self._info()
        centres: Floats = info["corner"][axis] + (np.arange(info[count]) + 0.5) * info["cell"]
        return centres

    def _map(self, read: Callable[..., int], region: Region | None, *arguments: Any) -> Floats:
        with self._handle as world:
            cells = _cells(region, self.shape)
            values = np.empty((cells["rows"], cells["columns"]))
            if values.size:
                into = _convert.doubles(values), values.size
                check(read(world, self._id(world), cells, *arguments, *into))
            return values


class Terrain(Ground):
    """Ground that can be dug."""

    _KIND = "terrain"

    def set_heights(self, heights: ArrayLike, region: Region | None = None) -> None:
        """Takes soil away or adds it, undisturbed. Slopes that cannot stand then slide."""
        self._set(lib.gault_terrain_set_heights, "heights", heights, region)

    def compaction(self, region: Region | None = None, *, depth: float = 0.0) -> Floats:
        """The share of its volume that the soil at `depth` has lost; negative if it is loose."""
        return self._map(lib.gault_terrain_read_compaction, region, depth)

    def set_compaction(
        self, values: ArrayLike, region: Region | None = None, *, top: float = 0.0, bottom: float
    ) -> None:
        """Packs the soil between two depths. It keeps its mass, so the surface moves."""
        self._set(lib.gault_terrain_set_compaction, "values", values, region, top, bottom)

    def soil_share(self, soil: str, region: Region | None = None, *, depth: float = 0.0) -> Floats:
        """The share of the mass at `depth` that is of `soil`."""
        with self._handle as world:
            read = lib.gault_terrain_read_soil_share
            return self._map(read, region, depth, soils.find(world, soil))

    def soils(self, region: Region | None = None, *, depth: float = 0.0) -> NDArray[np.intp]:
        """The place in `World.soils` of the main soil at `depth`, or -1 in the bedrock."""
        with self._handle as world:
            cells = _cells(region, self.shape)
            shape = cells["rows"], cells["columns"]
            if 0 in shape:
                return np.zeros(shape, np.intp)
            read = lib.gault_terrain_read_soils
            ids = _convert.listing("gault_soil_id", read, world, self._id(world), cells, depth)
            return soils.places(world, ids).reshape(shape)

    def set_soil(
        self, soil: str, region: Region | None = None, *, top: float = 0.0, bottom: float
    ) -> None:
        """Replaces what lies between two depths with one of `World.soils`."""
        with self._handle as world:
            where = self._id(world), _cells(region, self.shape), top, bottom
            check(lib.gault_terrain_set_soil(world, *where, soils.find(world, soil)))

    def mass(self, soil: str | None = None) -> dict[str, float]:
        """Where its soil is (kg): `resting`, `fluidised`, `particles`, `lost` and `received`."""
        with self._handle as world:
            if soil is None:
                return self._struct("gault_soil_mass", lib.gault_terrain_get_mass)
            read = lib.gault_terrain_get_soil_mass
            return self._struct("gault_soil_mass", read, soils.find(world, soil))

    def earthworks(self, region: Region | None = None) -> dict[str, float]:
        """The volumes of `cut` and `fill` since it was made (m³)."""
        cells = ffi.NULL if region is None else [_cells(region, self.shape)]
        return self._struct("gault_earthworks", lib.gault_terrain_get_earthworks, cells)

    @property
    def revision(self) -> int:
        """A number that grows whenever heights change, for `changes`."""
        with self._handle as world:
            read = lib.gault_terrain_get_revision
            return int(_convert.output("uint64_t", read, world, self._id(world)))

    def changes(self, since: int) -> list[Region]:
        """Regions that cover all that has changed after a revision; everything, for 0."""
        with self._handle as world:
            after = self._id(world), _convert.count("since", since)
            found = _convert.listing("gault_region", lib.gault_terrain_list_changes, world, *after)
        return [_slices(*cells) for cells in found.tolist()]

    def touched(self) -> Region:
        """A region around every height that has ever changed."""
        with self._handle as world:
            read = lib.gault_terrain_get_touched_region
            cells = _convert.output("gault_region", read, world, self._id(world))
        return _slices(cells.column, cells.row, cells.columns, cells.rows)

    def _set(
        self,
        write: Callable[..., int],
        name: str,
        values: ArrayLike,
        region: Region | None,
        *arguments: Any,
    ) -> None:
        with self._handle as world:
            cells = _cells(region, self.shape)
            array = _convert.floats(name, values, (cells["rows"], cells["columns"]), fill=True)
            if array.size:
                given = _convert.doubles(array), array.size
                check(write(world, self._id(world), cells, *arguments, *given))


class Solid(Ground):
    """Ground that ruts and compacts, or a block that bends."""

    _KIND = "solid"
    _MISSING = (math.nan,)

    def points(self, region: Region | None = None) -> Records:
        """Its particles, indexed [layer, row, column] along its own z, y and x, from the base up.

        The fields are `position`, `displacement`, `velocity`, `stress`, `strain`, `pressure`,
        `von_mises`, `plastic_strain` and `compaction`. Tensors are xx, yy, zz, yz, xz, xy.
        """
        with self._handle as world:
            columns, rows, layers = self._info()["counts"].tolist()
            cells = _cells(region, (rows, columns))
            read, which = lib.gault_solid_read_particles, (self._id(world), cells)
            points = _convert.listing("gault_solid_point", read, world, *which, grows=True)
        return points.reshape(layers, cells["rows"], cells["columns"])

    def point_at(self, position: ArrayLike) -> dict[str, Any]:
        """The fields of `points` for the material that started at `position`."""
        start = _convert.vector("position", position, 3)
        return self._struct("gault_solid_point", lib.gault_solid_get_point, start)


class Bed(Ground):
    """Ground of resolved particles, which are among `World.particles`."""

    _KIND = "bed"

    def mass(self) -> dict[str, float]:
        """As `Terrain.mass`."""
        return self._struct("gault_soil_mass", lib.gault_bed_get_mass)

    def earthworks(self) -> dict[str, float]:
        """As `Terrain.earthworks`."""
        return self._struct("gault_earthworks", lib.gault_bed_get_earthworks)


def list_all(kind: type[Kind], owner: Owner) -> dict[str, Kind]:
    noun = kind._KIND
    lister, read = getattr(lib, f"gault_world_list_{noun}s"), getattr(lib, f"gault_{noun}_get_info")
    with owner._handle as world:
        ids = _convert.listing(f"gault_{noun}_id", lister, world).tolist()
        names = [_convert.struct(f"gault_{noun}_info", read, world, [it])["name"] for it in ids]
    return {name: kind(owner, name) for name in names}


def choose(kind: type[Kind], owner: Owner, name: str | None) -> Kind:
    """The ground of that kind and name, or with no name the only one."""
    if name is not None:
        with owner._handle as world:
            named = kind(owner, name)
            named._id(world)
            return named
    known = list_all(kind, owner)
    if not known:
        raise NotFoundError(f"the world has no {kind._KIND}")
    if len(known) > 1:
        raise InvalidValueError(f"the world has more than one {kind._KIND}; name one of {[*known]}")
    return known.popitem()[1]
