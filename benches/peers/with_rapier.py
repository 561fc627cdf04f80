"""Rapier in f32 and eight lanes: `rapier/`, at the path in PROGRAM. A substep makes two sweeps."""

import os

from timing import Program

import scenes


def spheres(count: int, substeps: int, contact_hz: float) -> None:
    world = Program(os.environ["PROGRAM"])
    world.send("world", 0, 0, -scenes.GRAVITY, scenes.SPHERES_STEP, substeps, scenes.DIAMETER)
    world.send("contact_hz", contact_hz)
    for centre, half in scenes.walls(count):
        world.send("wall", *centre, *half, scenes.FRICTION)
    for at in scenes.sphere_centres(count):
        world.send("sphere", *at, scenes.DIAMETER / 2, scenes.DENSITY, scenes.FRICTION)
    scenes.run_spheres(world, count)


def chain(links: int, substeps: int) -> None:
    world = Program(os.environ["PROGRAM"])
    world.send("world", *scenes.CHAIN_GRAVITY, scenes.CHAIN_STEP, substeps, 1)
    for link in scenes.links():
        world.send("link", *link.centre, link.pitch, link.mass, *link.inertia)
    for index in range(links):
        world.send("hinge", index, (index + 1) % links, scenes.LINK_SIZE[0] / 2)
    scenes.run_chain(world, 1)


if __name__ == "__main__":
    scenes.main(spheres, chain)
