"""Chrono's soil contact model. It tests only the cells under the wheel, and moves no soil aside."""

# It comes first, so that the peer's library counts in its memory.
import scenes  # isort: skip

from typing import Any

import numpy as np
import pychrono as chrono
from pychrono import vehicle
from timing import Array, Library

Vector = chrono.ChVectorD


def add_wheel(system: Any) -> Any:
    """Returns its hub, which rises and falls on a carriage."""
    radius, width = scenes.WHEEL_RADIUS, scenes.WHEEL_WIDTH
    at = Vector(scenes.WHEEL_START, 0, radius)
    # A body weighs 1 kg unless it is told otherwise.
    density = (scenes.WHEEL_MASS - 1) / (np.pi * radius**2 * width)
    surface = chrono.ChMaterialSurfaceSMC()
    rim = chrono.ChBodyEasyCylinder(radius, width, density, False, True, surface)
    ground, carriage, hub = (chrono.ChBody() for _ in range(3))
    for body in (ground, carriage, hub, rim):
        body.SetPos(at)
        system.Add(body)
    ground.SetBodyFixed(True)
    drive = chrono.ChLinkMotorLinearPosition()
    drive.SetMotionFunction(chrono.ChFunction_Ramp(0, scenes.WHEEL_SPEED))
    drive.Initialize(carriage, ground, chrono.ChFrameD(at, chrono.QUNIT))
    lift = chrono.ChLinkLockPrismatic()
    lift.Initialize(hub, carriage, chrono.ChCoordsysD(at, chrono.QUNIT))
    axle, spin = chrono.ChLinkMotorRotationAngle(), scenes.WHEEL_SPEED / radius
    axle.SetAngleFunction(chrono.ChFunction_Ramp(0, spin / (1 - scenes.WHEEL_SLIP)))
    axle.Initialize(rim, hub, chrono.ChFrameD(at, chrono.Q_from_AngX(-np.pi / 2)))
    for link in (drive, lift, axle):
        system.Add(link)
    return hub


def wheel(cell: float) -> None:
    system = chrono.ChSystemSMC()
    system.Set_G_acc(Vector(0, 0, -scenes.GRAVITY))
    system.SetNumThreads(1, 1, 1)
    system.SetSolver(chrono.ChSolverSparseQR())
    chrono.ChCollisionModel.SetDefaultSuggestedEnvelope(0)
    chrono.ChCollisionModel.SetDefaultSuggestedMargin(0.001)
    terrain = vehicle.SCMDeformableTerrain(system, False)
    terrain.SetSoilParameters(*scenes.SOIL)
    terrain.EnableBulldozing(False)
    terrain.Initialize(*scenes.TERRAIN_SIZE, cell)
    diameter = 2 * scenes.WHEEL_RADIUS
    patch = Vector(diameter, scenes.WHEEL_WIDTH + 2 * cell, diameter)
    terrain.AddMovingPatch(add_wheel(system), Vector(0, 0, 0), patch)

    def heights() -> Array:
        xs, ys = (np.arange(round(size / cell)) * cell - size / 2 for size in scenes.TERRAIN_SIZE)
        return np.array([[terrain.GetHeight(Vector(x, y, 0)) for x in xs] for y in ys])

    scenes.run_wheel(Library(lambda: system.DoStepDynamics(scenes.WHEEL_STEP), heights), cell)


if __name__ == "__main__":
    scenes.main(wheel)
