"""Real-time deformable ground. Units are SI, and z is up.

>>> world = gault.load(gault.SCENES / "bulldoze.toml", {"terrain.ground.soil": "sand-1"})
>>> force = world.run(5.0, ["blade.force"])["blade.force"]
>>> heights = world.terrain().heights()
"""

from . import capi
from ._files import SCENES
from .batch import Batch
from .errors import (
    BatchError,
    ClosedError,
    DivergedError,
    Error,
    FileError,
    InvalidCallError,
    InvalidStateError,
    InvalidValueError,
    LimitError,
    NotFoundError,
    SimulationWarning,
)
from .ground import Bed, Ground, Region, Solid, Terrain
from .scene import Parameter, Scene, load
from .signals import Signal
from .soils import soil_library
from .world import Snapshot, World

__version__: str = capi.VERSION

__all__ = [
    "SCENES",
    "Batch",
    "BatchError",
    "Bed",
    "ClosedError",
    "DivergedError",
    "Error",
    "FileError",
    "Ground",
    "InvalidCallError",
    "InvalidStateError",
    "InvalidValueError",
    "LimitError",
    "NotFoundError",
    "Parameter",
    "Region",
    "Scene",
    "Signal",
    "SimulationWarning",
    "Snapshot",
    "Solid",
    "Terrain",
    "World",
    "capi",
    "load",
    "soil_library",
]
