"""Our side: `ours.rs`, at the path in PROGRAM. Settings are keys of a scene's [simulation]."""

import json
import math
import os
import tempfile
from pathlib import Path

import numpy as np
from timing import Program, run_job

import scenes


def command(scene: str, size: float, step: float, settings: dict[str, object]) -> list[str]:
    keys = [f"{key}={json.dumps(value)}" for key, value in {"step": step, **settings}.items()]
    return [os.environ["PROGRAM"], scene, str(size), *keys]


def spheres(count: int, **settings: object) -> None:
    scenes.run_spheres(Program(*command("spheres", count, scenes.SPHERES_STEP, settings)), count)


def chain(links: int, split: int = 1, **settings: object) -> None:
    scenes.run_chain(Program(*command("chain", links, scenes.CHAIN_STEP / split, settings)), split)


def wheel(cell: float, **settings: object) -> None:
    scenes.run_wheel(Program(*command("wheel", cell, scenes.WHEEL_STEP, settings)), cell)


def footprint(spacing: float, **settings: object) -> None:
    job = command("footprint", spacing, scenes.FOOTPRINT_STEP, settings)
    with tempfile.TemporaryDirectory() as folder:
        script = "step 1\nstate\n" * scenes.FOOTPRINT_STEPS
        whole, megabytes, printed = run_job(job, Path(folder), script)
    numbers = np.array(printed.split(), dtype=float).reshape(-1, 4)
    scenes.check_start(numbers[0, 2], np.array(math.prod(scenes.FOOTPRINT_NODES)))
    # Starting and ending count, as they must for the peer.
    times = numbers[:, :2] + (whole / len(numbers) - numbers[:, :2].mean(axis=0))
    scenes.report(times, megabytes, **scenes.footprint_quality(numbers[:, 3]))


if __name__ == "__main__":
    scenes.main(spheres, chain, wheel, footprint)
