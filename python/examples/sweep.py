"""Sweeps a blade's cut over soils and blade settings on Dask, into results.csv and results.png.

Started again with the same --out, it makes only the runs that are missing.
"""

import argparse
import contextlib
import csv
import hashlib
import itertools
import json
import math
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any, NamedTuple

from distributed import Client, LocalCluster, as_completed
from matplotlib import colormaps
from matplotlib.figure import Figure
from tqdm import tqdm

import gault

SCENE = Path(__file__).with_name("sweep.toml")
SPEED = 0.5

Outcome = dict[str, Any]


class Case(NamedTuple):
    depth: float
    cohesion: float
    friction_angle_deg: float
    rake_deg: float


LEVELS: dict[str, list[float]] = {
    "depth": [0.1, 0.2],
    "cohesion": [0.0, 2000.0, 5000.0, 10000.0],
    "friction_angle_deg": [25.0, 30.0, 35.0, 40.0, 45.0],
    "rake_deg": [50.0, 60.0, 70.0, 80.0, 90.0],
}
RESULTS = ("draft_force", "vertical_force", "cut_volume", "digging_energy", "failure")


def simulate(case: Case, scene: gault.Scene) -> Outcome:
    """One run. The blade sinks to its depth in the first quarter, and the last half is measured."""
    duration = scene.duration or 0.0
    path = [
        {
            "time": time,
            "position": [SPEED * time, 0.0, z],
            "rotation_deg": [0.0, case.rake_deg - 90.0, 0.0],
        }
        for time, z in [(0.0, 0.0), (duration / 4, -case.depth), (duration, -case.depth)]
    ]
    overrides = {
        "soil.site.cohesion": case.cohesion,
        "soil.site.friction_angle_deg": case.friction_angle_deg,
        "body.blade.path": path,
    }
    try:
        with scene.with_overrides(overrides).build() as world:
            table = world.run(signals="blade.force")
            force = table["blade.force"][table["time"] > duration / 2].mean(axis=0)
            return {
                "draft_force": -float(force[0]),
                "vertical_force": float(force[2]),
                "cut_volume": world["ground.cut_volume"],
                "digging_energy": world["blade.digging_energy"],
            }
    except gault.Error as error:
        return {"failure": f"{type(error).__name__}: {error}"}


def on_cluster(
    cases: list[Case], scene: gault.Scene, address: str | None, workers: int | None
) -> Iterator[tuple[Case, Outcome]]:
    """Outcomes as they come. Dask gives the runs of a worker that dies to the others."""
    with contextlib.ExitStack() as stack:
        cluster = address or stack.enter_context(local_cluster(workers))
        client = stack.enter_context(Client(cluster))
        # The scene travels once. As a task's result, unlike scattered data, it outlives a worker.
        shared = client.submit(lambda it: it, scene, pure=False)
        futures = client.map(simulate, cases, scene=shared, pure=False)
        case_of = dict(zip(futures, cases, strict=True))
        for future in as_completed(futures):
            try:
                outcome = future.result()
            except CancelledError:
                raise ConnectionError("the cluster has gone") from None
            except Exception as error:
                # Such as when worker after worker dies under it, which may not happen again.
                outcome = {"failure": f"{type(error).__name__}: {error}", "retry": True}
            yield case_of[future], outcome
            # Or Dask would run it again if the worker that holds its result died.
            future.release()


def local_cluster(workers: int | None) -> LocalCluster:
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


class Journal:
    """Each outcome is a line of a file as soon as it is known, so an interruption loses none."""

    def __init__(self, path: Path, scene: gault.Scene) -> None:
        self.path = path
        # Outcomes of another scene, or another gault, do not count.
        self.stamp = hashlib.sha256(repr((gault.__version__, scene.pack())).encode()).hexdigest()
        self.outcomes: dict[Case, Outcome] = {}
        content = path.read_bytes() if path.exists() else b""
        for line in content.splitlines():
            # A kill or a power cut may have left a part of a line.
            with contextlib.suppress(ValueError, TypeError):
                stamp, case, outcome = json.loads(line)
                if stamp == self.stamp and not outcome.get("retry"):
                    self.outcomes[Case(*case)] = outcome
        if content and not content.endswith(b"\n"):
            self._append("")

    def add(self, case: Case, outcome: Outcome) -> None:
        self._append(json.dumps([self.stamp, case, outcome]))
        self.outcomes[case] = outcome

    def _append(self, line: str) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(line + "\n")


def write_table(outcomes: dict[Case, Outcome], path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, [*Case._fields, *RESULTS], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(case._asdict() | outcome for case, outcome in outcomes.items())


def plot(outcomes: dict[Case, Outcome], levels: dict[str, list[float]], path: Path) -> None:
    depths, cohesions, frictions, rakes = (sorted(levels[name]) for name in Case._fields)
    figure = Figure((2.5 + 2.6 * len(cohesions), 1.0 + 2.6 * len(depths)), layout="constrained")
    panels = figure.subplots(len(depths), len(cohesions), sharex=True, sharey="row", squeeze=False)
    for (row, depth), (column, cohesion) in itertools.product(*map(enumerate, (depths, cohesions))):
        panel = panels[row, column]
        for place, friction in enumerate(frictions):
            found = (outcomes[Case(depth, cohesion, friction, rake)] for rake in rakes)
            forces = [it.get("draft_force", math.nan) / 1000 for it in found]
            colour = colormaps["viridis"](place / len(frictions))
            panel.plot(rakes, forces, "o-", markersize=4, color=colour, label=f"{friction:g}°")
        panel.set_title(f"{depth:g} m deep, cohesion {cohesion / 1000:g} kPa", fontsize="medium")
        panel.grid(alpha=0.3)
    for panel in panels[:, 0]:
        panel.set_ylim(bottom=0)
    handles, labels = panels[0, 0].get_legend_handles_labels()
    figure.legend(handles[::-1], labels[::-1], title="Friction angle", loc="outside right center")
    figure.supxlabel("Rake: the blade's angle to the ground (°)")
    figure.supylabel("Draft force (kN)")
    figure.savefig(path, dpi=110)


def parse_levels(text: str) -> tuple[str, list[float]]:
    name, _, values = text.partition("=")
    with contextlib.suppress(ValueError):
        levels = list(dict.fromkeys(float(value) for value in values.split(",")))
        if name in LEVELS and all(map(math.isfinite, levels)):
            return name, levels
    raise argparse.ArgumentTypeError(f"{text!r} must be one of {[*LEVELS]}, then = and numbers")


def parse_arguments(argv: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--out", type=Path, required=True, help="the folder for the results")
    add("--scene", type=Path, default=SCENE, help="another scene with the names of sweep.toml")
    add("--vary", type=parse_levels, action="append", default=[], metavar="NAME=1,2,3")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--scheduler", metavar="ADDRESS", help="of a Dask cluster whose workers have gault")
    where("--workers", type=int, help="of a local cluster; by default one for each core")
    where("--serial", action="store_true", help="run in this process, without Dask")
    arguments = parser.parse_args(argv)
    if arguments.workers is not None and arguments.workers < 1:
        parser.error("--workers must be at least 1")
    return arguments


def sweep(arguments: argparse.Namespace) -> None:
    scene = gault.Scene(arguments.scene)
    levels = LEVELS | dict(arguments.vary)
    cases = [Case(*it) for it in itertools.product(*(levels[name] for name in Case._fields))]
    arguments.out.mkdir(parents=True, exist_ok=True)
    journal = Journal(arguments.out / "journal.jsonl", scene)
    missing = [case for case in cases if case not in journal.outcomes]

    if arguments.serial or not missing:
        finished: Iterator[tuple[Case, Outcome]] = ((it, simulate(it, scene)) for it in missing)
    else:
        finished = on_cluster(missing, scene, arguments.scheduler, arguments.workers)
    done = len(cases) - len(missing)
    for case, outcome in tqdm(finished, total=len(cases), initial=done, unit="run"):
        journal.add(case, outcome)

    outcomes = {case: journal.outcomes[case] for case in cases}
    write_table(outcomes, arguments.out / "results.csv")
    plot(outcomes, levels, arguments.out / "results.png")
    failed = sum("failure" in outcome for outcome in outcomes.values())
    print(f"{len(cases)} runs, {len(missing)} new, {failed} failed: see {arguments.out}")


if __name__ == "__main__":
    try:
        sweep(parse_arguments())
    except KeyboardInterrupt:
        sys.exit("interrupted; the same command goes on from here")
    except (gault.Error, OSError) as error:
        sys.exit(f"error: {error}")
