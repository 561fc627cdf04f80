"""Who runs each scene, with what settings, and the goal that we are held to."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

# What a script reports: times in ms, memory, and its scene's figures of quality.
Result = dict[str, float]

NAMES = {
    "gault": "gault",
    "rapier": "Rapier 0.36.1",
    "mujoco": "MuJoCo 4.2.0",
    "bullet": "Bullet 3.2.7",
    "chrono": "Chrono 10",
    "scm": "Chrono 7 SCM",
    "lammps": "LAMMPS",
    "calculix": "CalculiX",
}


class Entry(NamedTuple):
    engine: str
    settings: Mapping[str, object] = {}


class Case(NamedTuple):
    """We must be `goal` times as fast as the fastest peer that `qualifies`, and `match` it."""

    scene: str
    size: float
    title: str
    quality: str
    goal: float
    matches: Callable[[Result, Result], bool]
    ours: Entry
    peers: list[Entry]
    qualifies: Callable[[Result], bool] = lambda _: True

    @property
    def name(self) -> str:
        return f"{self.scene}-{self.size}"


def within_a_tenth(*keys: str) -> Callable[[Result, Result], bool]:
    return lambda ours, peer: all(abs(ours[key] / peer[key] - 1) <= 0.1 for key in keys)


def spheres(count: int, settings: Mapping[str, object], others: list[Entry]) -> Case:
    return Case(
        "spheres",
        count,
        f"{count} spheres, 1/60 s",
        "overlap {overlap:.3f} %, at most {deepest:.2f} %; drift {drift:.2f} mm/s",
        3,
        lambda ours, peer: all(ours[key] <= peer[key] for key in ("overlap", "deepest", "escaped")),
        Entry("gault", settings),
        [
            Entry("rapier", {"substeps": 5, "contact_hz": 120}),
            Entry("lammps", {"stiffness": 100_000}),
            *others,
        ],
        lambda peer: not peer["escaped"],
    )


def holds_joints(result: Result) -> bool:
    return result["gap"] <= 1


CHAIN = Case(
    "chain",
    200,
    "200 links, 10 ms",
    "gap {gap:.3g} mm; stretch {stretch:.3g} mm; swing {swing:.0f} mm",
    3,
    lambda ours, peer: holds_joints(ours) and within_a_tenth("swing")(ours, peer),
    Entry("gault", {"solver.method": "nodal"}),
    # The strands' sideways vibration makes MuJoCo and Chrono diverge in fewer parts.
    [
        Entry("mujoco", {"split": 3}),
        Entry("chrono", {"split": 3}),
        Entry("rapier", {"substeps": 50}),
        Entry("bullet", {"split": 3, "iterations": 50}),
    ],
    holds_joints,
)


def wheel(cell: float) -> Case:
    title, quality = f"wheel on {100 * cell:g} cm, 2 ms", "rut {rut:.1f} mm; berm {berm:.1f} mm"
    matches = within_a_tenth("rut")
    return Case("wheel", cell, title, quality, 10, matches, Entry("gault"), [Entry("scm")])


FOOTPRINT = Case(
    "footprint",
    # Just over the peer's 0.08 m, which gives its seven layers and not eight.
    0.0801,
    "footprint, 10 ms",
    "sinkage {sinkage:.2f} mm, at most {peak:.2f} mm",
    100,
    within_a_tenth("sinkage", "peak"),
    Entry("gault"),
    [Entry("calculix", {"method": method}) for method in ("implicit", "explicit")],
)

# They would take minutes over the larger pile.
SLOW_PEERS = [Entry(engine, {"iterations": 10}) for engine in ("bullet", "chrono", "mujoco")]

# Our settings are the cheapest found that match the peer's quality. `--ours` tries others.
CASES = [
    spheres(1000, {"particles.substep": 0.0056, "particles.iterations": 1}, SLOW_PEERS),
    spheres(10_000, {"particles.substep": 0.0042, "particles.iterations": 2}, []),
    CHAIN,
    wheel(0.02),
    wheel(0.05),
    FOOTPRINT,
]
