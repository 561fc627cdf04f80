"""Chrono's nonsmooth contacts: Gauss-Seidel for the spheres, and a sparse LU for the chain."""

# It comes first, so that the peer's library counts in its memory.
import scenes  # isort: skip

from typing import Any

import numpy as np
import pychrono as chrono
from timing import Array, Library

Vector = chrono.ChVector3d


def new_system(gravity: scenes.Vec, solver: Any) -> Any:
    system = chrono.ChSystemNSC()
    system.SetGravitationalAcceleration(Vector(*gravity))
    system.SetNumThreads(1, 1, 1)
    system.SetSolver(solver)
    return system


def engine(system: Any, bodies: list[Any], step: float) -> Library:
    def parts(vector: Any) -> scenes.Vec:
        return vector.x, vector.y, vector.z

    def state() -> Array:
        return np.array([parts(it.GetPos()) + parts(it.GetRot().GetAxisX()) for it in bodies])

    return Library(lambda: system.DoStepDynamics(step), state)


def spheres(count: int, iterations: int) -> None:
    solver = chrono.ChSolverPSOR()
    solver.SetMaxIterations(iterations)
    solver.EnableWarmStart(True)
    system = new_system((0, 0, -scenes.GRAVITY), solver)
    system.SetCollisionSystemType(chrono.ChCollisionSystem.Type_BULLET)
    chrono.ChCollisionModel.SetDefaultSuggestedEnvelope(0.005)
    chrono.ChCollisionModel.SetDefaultSuggestedMargin(0.005)
    material = chrono.ChContactMaterialNSC()
    material.SetFriction(scenes.FRICTION)

    def add(body: Any, at: scenes.Vec) -> Any:
        body.SetPos(Vector(*at))
        system.Add(body)
        return body

    for centre, half in scenes.walls(count):
        slab = chrono.ChBodyEasyBox(*(2 * length for length in half), 1000, False, True, material)
        add(slab, centre).SetFixed(True)
    ball = scenes.DIAMETER / 2, scenes.DENSITY, False, True, material
    bodies = [add(chrono.ChBodyEasySphere(*ball), at) for at in scenes.sphere_centres(count)]
    scenes.run_spheres(engine(system, bodies, scenes.SPHERES_STEP), count)


def chain(count: int, split: int) -> None:
    solver = chrono.ChSolverSparseLU()
    solver.LockSparsityPattern(True)
    system, bodies = new_system(scenes.CHAIN_GRAVITY, solver), []
    for link in scenes.links():
        body = chrono.ChBody()
        body.SetPos(Vector(*link.centre))
        body.SetRot(chrono.QuatFromAngleY(link.pitch))
        body.SetMass(link.mass)
        body.SetInertiaXX(Vector(*link.inertia))
        system.Add(body)
        bodies.append(body)
    bodies[0].SetFixed(True)
    for index, first in enumerate(bodies):
        at = first.TransformPointLocalToParent(Vector(scenes.LINK_SIZE[0] / 2, 0, 0))
        # The last hinge leaves out the loop's three redundant rows.
        whole = index + 1 < count
        hinge = chrono.ChLinkMateGeneric(True, True, whole, whole, whole, False)
        frame = chrono.ChFramed(at, chrono.QuatFromAngleX(np.pi / 2))
        hinge.Initialize(first, bodies[(index + 1) % count], frame)
        system.Add(hinge)
    scenes.run_chain(engine(system, bodies, scenes.CHAIN_STEP / split), split)


if __name__ == "__main__":
    scenes.main(spheres, chain)
