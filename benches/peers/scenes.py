"""The scenes, how each is timed, and their quality from positions alone. SI units, z up.

spheres: 1000 or 10 000 fall from a jittered lattice into an open box, with no rolling resistance
and no sleeping. They settle for 4 s, and the next second is timed.

chain: a closed loop of 200 links on parallel hinges, without collisions. The top one is fixed, the
bottom one weighs 4 t, and a slant of gravity makes it swing. All of 3 s is timed.

wheel: a rigid cylinder, free to sink, is drawn over flat soil at 1 m/s with 20 % slip. The last
2 s of 4 are timed.

footprint: 1 kN falls at once on the middle 0.4 m square of an elastic block that has a fixed base
and 2048 nodes. The whole process is timed, for 0.5 s.

An engine that splits a scene's step is charged for all the parts.
"""

import itertools
import json
import math
import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from timing import Array, Engine

Vec = tuple[float, float, float]
GRAVITY = 9.81

DIAMETER, DENSITY, FRICTION = 0.1, 2200.0, 0.5
SPHERE_MASS = DENSITY * math.pi / 6 * DIAMETER**3
PITCH, JITTER = 0.12, 0.009
SIDES = {1000: 10, 10_000: 25}
SPHERES_STEP, SETTLING_STEPS, SPHERES_STEPS = 1 / 60, 240, 60

LINKS, LINK_SIZE, LINK_MASS, LOAD_MASS = 200, (0.2, 0.5, 0.04), 5.0, 4000.0
LOAD_LINK, CHAIN_STEP, CHAIN_STEPS = LINKS // 2, 0.01, 300
CHAIN_GRAVITY = (0.2, 0.0, -GRAVITY)

# Bekker's kphi, kc and n, cohesion, friction angle, Janosi's K, unloading stiffness, damping.
# That stiffness gives back 5 % of this sinkage, as our soils do.
SOIL = (2e6, 0.0, 1.1, 0.0, 30.0, 0.01, 3e7, 3e4)
TERRAIN_SIZE, WHEEL_STEP, WHEEL_STEPS, WHEEL_START = (8.0, 4.0), 0.002, 1000, -2.0
WHEEL_RADIUS, WHEEL_WIDTH, WHEEL_MASS, WHEEL_SPEED, WHEEL_SLIP = 0.5, 0.4, 500.0, 1.0, 0.2

FOOTPRINT_NODES, FOOTPRINT_STEP, FOOTPRINT_STEPS = (16, 16, 8), 0.01, 50


def main(*scenes: Callable[..., None]) -> None:
    """Runs the scene that the first argument names. The others are JSON: its size, and settings."""
    name, size, settings = sys.argv[1:]
    {scene.__name__: scene for scene in scenes}[name](json.loads(size), **json.loads(settings))


def report(times: Array, megabytes: float, **quality: float) -> None:
    """`times` are wall and CPU seconds: a row for each step, or only their means."""
    wall, cpu = 1e3 * np.atleast_2d(times).T
    result = {"wall": wall.mean(), "mean": cpu.mean(), "megabytes": megabytes, **quality}
    if times.ndim == 2:
        result |= {"p99": np.percentile(cpu, 99), "worst": cpu.max()}
    print(json.dumps({key: float(value) for key, value in result.items()}))


def box_width(count: int) -> float:
    return SIDES[count] * PITCH


def walls(count: int) -> list[tuple[Vec, Vec]]:
    """The centres and half lengths of the slabs around the box, which has a corner at 0."""
    half = box_width(count) / 2
    slabs: list[tuple[Vec, Vec]] = [((half, half, -0.5), (half + 1, half + 1, 0.5))]
    for at in (-0.5, 2 * half + 0.5):
        slabs += [((at, half, 1.5), (0.5, half + 1, 1.5)), ((half, at, 1.5), (half + 1, 0.5, 1.5))]
    return slabs


def sphere_centres(count: int) -> Array:
    side, state, centres = SIDES[count], 1, []
    for k, j, i in itertools.product(range(count // side**2), range(side), range(side)):
        for index in (i, j, k):
            state = (state * 1664525 + 1013904223) % 2**32
            centres.append((index + 0.5) * PITCH + JITTER * (state / 2**31 - 1))
    return np.array(centres).reshape(-1, 3)


def pile_quality(before: Array, after: Array) -> dict[str, float]:
    """Overlaps, of pairs and with walls, are in % of the diameter. Drift is in mm/s."""
    width, radius = box_width(len(after)), DIAMETER / 2
    inside = (after[:, 2] > 0) & (np.abs(after[:, :2] - width / 2).max(axis=1) < width / 2)
    pile = after[inside]
    pile = pile[np.argsort(pile[:, 0])]
    found = [radius - pile.ravel(), (pile[:, :2] + radius - width).ravel()]
    for shift in range(1, len(pile)):
        apart = pile[shift:] - pile[:-shift]
        if apart[:, 0].min() > DIAMETER:
            break
        depth = DIAMETER - np.linalg.norm(apart, axis=1)
        found.append(depth[depth > 0])
    overlaps = np.concatenate(found) * 100 / DIAMETER
    moved = np.linalg.norm(after - before, axis=1)[inside]
    return {
        "overlap": overlaps[overlaps > 0].mean(),
        "deepest": overlaps.max(),
        "drift": 1e3 * moved.mean() / (SPHERES_STEPS * SPHERES_STEP),
        "escaped": (~inside).sum(),
    }


def check_start(found: Array, wanted: Array) -> None:
    if not np.allclose(found, wanted, atol=1e-5):
        raise SystemExit("its scene starts unlike the others")


def run_spheres(engine: Engine, count: int) -> None:
    """Its state has a row for each sphere, which begins with the centre."""

    def centres() -> Array:
        return engine.state().reshape(count, -1)[:, :3].copy()

    check_start(centres(), sphere_centres(count))
    engine.step(SETTLING_STEPS)
    before = centres()
    times = engine.step(SPHERES_STEPS)
    report(times, engine.megabytes(), **pile_quality(before, centres()))


class Link(NamedTuple):
    """Its x runs from its first hinge to its second, and is turned by `pitch` about y."""

    centre: Vec
    pitch: float
    mass: float
    inertia: Vec


def links() -> list[Link]:
    """A tall rectangle: the fixed link, a strand down, the load, and a strand up."""
    a, b, c = LINK_SIZE
    share = LINK_MASS / 12
    light = (share * (b * b + c * c), share * (a * a + c * c), share * (a * a + b * b))
    metre_cube = (LOAD_MASS / 6,) * 3
    strand = LOAD_LINK - 1
    pitches = [0.0] + [math.pi / 2] * strand + [math.pi] + [-math.pi / 2] * strand
    x, z, loop = -a / 2, 0.0, []
    for index, pitch in enumerate(pitches):
        dx, dz = a * math.cos(pitch), -a * math.sin(pitch)
        mass, inertia = (LOAD_MASS, metre_cube) if index == LOAD_LINK else (LINK_MASS, light)
        loop.append(Link((x + dx / 2, 0.0, z + dz / 2), pitch, mass, inertia))
        x, z = x + dx, z + dz
    return loop


def chain_quality(states: Array) -> dict[str, float]:
    """In mm: the widest gap at a hinge, the stretch of the drop, and how far the load swings."""
    centre, half = states[..., :3], states[..., 3:] * LINK_SIZE[0] / 2
    gaps = np.linalg.norm(centre + half - np.roll(centre - half, -1, axis=1), axis=2)
    load = centre[:, LOAD_LINK]
    stretch = np.linalg.norm(load, axis=1) + links()[LOAD_LINK].centre[2]
    return {"gap": 1e3 * gaps.max(), "stretch": 1e3 * stretch.max(), "swing": 1e3 * load[-1, 0]}


def run_chain(engine: Engine, split: int) -> None:
    """Its state has each link's centre and x axis. It takes each step in `split` parts."""
    check_start(engine.state().reshape(LINKS, 6)[:, :3], np.array([it.centre for it in links()]))
    times, states = [], []
    for _ in range(CHAIN_STEPS // 10):
        times.append(engine.step(10 * split).reshape(10, split, 2).sum(axis=1))
        states.append(engine.state().reshape(LINKS, 6))
        if not np.abs(states[-1]).max() < 100:
            raise SystemExit(f"it diverged within {len(states) / 10} s")
    report(np.concatenate(times), engine.megabytes(), **chain_quality(np.array(states)))


def run_wheel(engine: Engine, cell: float) -> None:
    """Its state is the ground's heights, in rows along x. The rut is that of a metre, in mm."""
    engine.step(WHEEL_STEPS)
    times, megabytes = engine.step(WHEEL_STEPS), engine.megabytes()
    heights = engine.state().reshape(round(TERRAIN_SIZE[1] / cell), -1)
    row, column = (size // 2 for size in heights.shape)
    rut = -heights[row, column : column + round(1 / cell)].mean()
    report(times, megabytes, rut=1e3 * rut, berm=1e3 * heights.max())


def footprint_quality(sinkages: Array) -> dict[str, float]:
    """In mm, from a top node beside the middle at the end of each step."""
    return {"peak": 1e3 * sinkages.max(), "sinkage": 1e3 * sinkages.mean()}
