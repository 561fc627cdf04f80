"""Bullet through PyBullet, with plain rigid bodies."""

# It comes first, so that the peer's library counts in its memory.
import scenes  # isort: skip

import numpy as np
import pybullet as bullet
from timing import Array, Library

UNDAMPED = {"linearDamping": 0, "angularDamping": 0}


def connect(gravity: scenes.Vec, step: float, iterations: int) -> None:
    bullet.connect(bullet.DIRECT)
    bullet.setGravity(*gravity)
    bullet.setPhysicsEngineParameter(
        fixedTimeStep=step, numSolverIterations=iterations, solverResidualThreshold=0
    )


def engine(bodies: list[int]) -> Library:
    def state() -> Array:
        poses = map(bullet.getBasePositionAndOrientation, bodies)
        return np.array([(*at, *bullet.getMatrixFromQuaternion(turn)[::3]) for at, turn in poses])

    return Library(bullet.stepSimulation, state)


def spheres(count: int, iterations: int) -> None:
    connect((0, 0, -scenes.GRAVITY), scenes.SPHERES_STEP, iterations)

    def add(mass: float, shape: int, at: list[float]) -> int:
        body: int = bullet.createMultiBody(mass, shape, basePosition=at, useMaximalCoordinates=True)
        # It multiplies the two coefficients.
        bullet.changeDynamics(body, -1, lateralFriction=scenes.FRICTION**0.5, **UNDAMPED)
        return body

    for centre, half in scenes.walls(count):
        add(0, bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=half), list(centre))
    ball = bullet.createCollisionShape(bullet.GEOM_SPHERE, radius=scenes.DIAMETER / 2)
    bodies = [add(scenes.SPHERE_MASS, ball, at.tolist()) for at in scenes.sphere_centres(count)]
    scenes.run_spheres(engine(bodies), count)


def chain(count: int, split: int, iterations: int) -> None:
    """PyBullet has no hinge between free bodies, so each is two ball joints on its axis."""
    connect(scenes.CHAIN_GRAVITY, scenes.CHAIN_STEP / split, iterations)
    x, width, _ = half = [length / 2 for length in scenes.LINK_SIZE]
    box, bodies = bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=half), []
    for index, link in enumerate(scenes.links()):
        turn = (0, np.sin(link.pitch / 2), 0, np.cos(link.pitch / 2))
        mass = link.mass if index else 0
        body = bullet.createMultiBody(mass, box, -1, link.centre, turn, useMaximalCoordinates=True)
        bullet.setCollisionFilterGroupMask(body, -1, 0, 0)
        if mass:
            bullet.changeDynamics(body, -1, mass, localInertiaDiagonal=link.inertia, **UNDAMPED)
        bodies.append(body)
    for index, first in enumerate(bodies):
        second, ball = bodies[(index + 1) % count], bullet.JOINT_POINT2POINT
        for y in (-width, width):
            anchors = (x, y, 0), (-x, y, 0)
            joint = bullet.createConstraint(first, -1, second, -1, ball, (0, 0, 0), *anchors)
            bullet.changeConstraint(joint, maxForce=1e12)
    scenes.run_chain(engine(bodies), split)


if __name__ == "__main__":
    scenes.main(spheres, chain)
