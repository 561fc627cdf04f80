"""`make bench ONLY=python`. Its argument is the program built from step.c."""

import functools
import os
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import gault

# Each figure is the best of several runs, which leaves out what else the machine was doing.
REPEATS = 7
BULLDOZE = gault.SCENES / "bulldoze.toml"
IDLE = Path(__file__).with_name("idle.toml")
# Short runs have a chance of finding both cores free.
BULLDOZING_STEPS = 200


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def advance(world: gault.World, steps: int) -> None:
    for _ in range(steps):
        world.step(follow_paths=True)


def step_overhead(program: str) -> None:
    steps, rounds = 200, 50
    world = gault.load(IDLE)
    command = [program, str(IDLE), str(steps), str(rounds)]
    from_c, from_python = [], []
    for _ in range(REPEATS):
        from_c.append(1e6 * float(subprocess.check_output(command)))
        from_python.append(
            1e6 * min(timeit.repeat(world.step, number=steps, repeat=rounds)) / steps
        )
    more = min(from_python) - min(from_c)
    print(
        f"  An idle step: {min(from_c):.1f} µs from C and {min(from_python):.1f} µs from Python, "
        f"{more:.1f} µs more (goal under 10: {verdict(more < 10)})"
    )
    names = ("probe.force", "probe.torque")
    reading = min(timeit.repeat(lambda: world.read(names), number=steps, repeat=rounds)) / steps
    print(f"  Reading six signals: {1e6 * reading:.1f} µs")


def reset_cost(name: str, duration: float) -> None:
    """After an episode, and with the first read, which makes the library list its signals again."""
    world = gault.load(gault.SCENES / name)
    signal = next(iter(world.signals))
    steps = round(duration / world.step_size)
    step_times, reset_times = [], []
    for _ in range(3):
        step_times.append(seconds(lambda: advance(world, steps)) / steps)
        reset_times.append(seconds(world.reset) + seconds(lambda: world[signal]))
    step, reset = min(step_times), min(reset_times)
    print(
        f"  A reset of {name} after {duration:g} s: {1e3 * reset:.2f} ms, or {reset / step:.2f} of "
        f"its mean steps (goal under 10: {verdict(reset < 10 * step)})"
    )


@functools.cache
def bulldozing() -> gault.World:
    """A world that resets to the middle of a cut."""
    world = gault.load(BULLDOZE)
    world.run(5.0, [])
    return gault.World(world.snapshot())


def bulldoze(world: gault.World | None) -> None:
    world = world or bulldozing()
    world.reset()
    advance(world, BULLDOZING_STEPS)


def two_worlds() -> None:
    """Two processes share nothing, so they show what the machine has to give."""
    worlds = [bulldozing().clone() for _ in range(2)]
    with (
        ThreadPoolExecutor(2) as threads,
        ProcessPoolExecutor(2, get_context("spawn")) as processes,
        gault.Batch(worlds, threads=2) as batch,
    ):

        def batched() -> None:
            batch.reset()
            for _ in range(BULLDOZING_STEPS):
                batch.step(follow_paths=True)

        ways: list[Callable[[], object]] = [
            lambda: bulldoze(worlds[0]),
            lambda: list(threads.map(bulldoze, worlds)),
            batched,
            lambda: list(processes.map(bulldoze, [None, None])),
        ]
        rounds = [[seconds(way) for way in ways] for _ in range(5 * REPEATS)]
    alone, *pairs = map(min, zip(*rounds, strict=True))
    threaded, in_batch, apart = (2 * alone / pair for pair in pairs)
    print(f"  Two bulldozing worlds over one, in throughput; two processes reach {apart:.2f}")
    print(f"    on two Python threads: {threaded:.2f} (goal 1.8: {verdict(threaded >= 1.8)})")
    print(f"    in a batch on two threads: {in_batch:.2f} (goal 1.8: {verdict(in_batch >= 1.8)})")


def main() -> None:
    print(f"From Python, starting at a load average of {os.getloadavg()[0]:.1f}")
    step_overhead(sys.argv[1])
    reset_cost("bulldoze.toml", 10.0)
    reset_cost("wheel_loader.toml", 6.0)
    reset_cost("grading.toml", 4.0)
    reset_cost("forest_ditch.toml", 1.0)
    two_worlds()


if __name__ == "__main__":
    main()
