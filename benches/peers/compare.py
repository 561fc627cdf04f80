"""`make bench-peers`: one table of each scene, run here and in the peers in turn on one core."""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import table
from cases import CASES, NAMES, Case, Entry
from install import HERE, Installed, MissingError, install
from table import Outcome

ROUNDS = 3
# A run that takes longer than the first (s) is not repeated, and one is ended at the second.
QUICK, LONGEST = 15, 300


class Runner:
    """Keeps each peer's best result in `folder`, for a later run to reuse."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.file = folder, folder / "results.json"
        self.engines: dict[str, Installed | str] = {}
        self.stored = json.loads(self.file.read_text()) if self.file.exists() else {}

    def engine(self, name: str) -> Installed | str:
        if name not in self.engines:
            try:
                self.engines[name] = install(name, self.folder)
            except MissingError as error:
                self.engines[name] = str(error)
        return self.engines[name]

    def run(self, case: Case, entry: Entry) -> Outcome:
        engine = self.engine(entry.engine)
        if isinstance(engine, str):
            return engine
        print(f"{case.title}: {NAMES[entry.engine]}", file=sys.stderr)
        script, core = HERE / f"with_{entry.engine}.py", max(os.sched_getaffinity(0))
        try:
            done = subprocess.run(
                [engine.python, script, case.scene, str(case.size), json.dumps(entry.settings)],
                cwd=self.folder,
                env=os.environ | {"PROGRAM": engine.program, "OMP_NUM_THREADS": "1"},
                preexec_fn=lambda: os.sched_setaffinity(0, {core}),
                capture_output=True,
                text=True,
                timeout=LONGEST,
            )
        except subprocess.TimeoutExpired:
            return f"it took over {LONGEST} s"
        results = [line for line in done.stdout.splitlines() if line.startswith("{")]
        if done.returncode or not results:
            print(done.stderr, file=sys.stderr)
            return (done.stderr.strip() or f"it ended with status {done.returncode}").split("\n")[
                -1
            ]
        return dict(json.loads(results[-1]))

    def rows(self, case: Case, reuse: bool) -> str:
        entries = [case.ours, *case.peers]
        keys = [json.dumps([case.name, *entry]) for entry in entries]
        best = {key: self.stored[key] for key in keys[1:] if reuse and key in self.stored}
        due = {key: entry for key, entry in zip(keys, entries, strict=True) if key not in best}
        for entry in due.values():
            self.engine(entry.engine)
        for _ in range(ROUNDS):
            for key, entry in list(due.items()):
                start, outcome = time.monotonic(), self.run(case, entry)
                if isinstance(outcome, str):
                    best.setdefault(key, outcome)
                elif key not in best or outcome["mean"] < best[key]["mean"]:
                    best[key] = outcome
                if isinstance(outcome, str) or time.monotonic() - start > QUICK:
                    del due[key]
        self.stored |= {key: best[key] for key in keys[1:] if not isinstance(best[key], str)}
        self.file.write_text(json.dumps(self.stored, indent=1))
        return table.rows(case, best[keys[0]], [best[key] for key in keys[1:]])


def processor() -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return found[1] if found else os.uname().machine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the peers, their results and table.md")
    parser.add_argument("--only", default="", help="a scene, with or without its size")
    parser.add_argument("--reuse", action="store_true", help="keep the peers' last results")
    parser.add_argument("--ours", type=json.loads, help="our settings, as a JSON object")
    arguments = parser.parse_args()
    cases = [case for case in CASES if arguments.only in ("", case.scene, case.name)]
    if not cases:
        parser.error(f"{arguments.only} is none of {', '.join(case.name for case in CASES)}")
    if sys.platform != "linux":
        parser.error("pinning and memory are read as on Linux, and this is not")
    if arguments.ours is not None:
        cases = [case._replace(ours=Entry("gault", arguments.ours)) for case in cases]
    arguments.folder.mkdir(parents=True, exist_ok=True)
    runner = Runner(arguments.folder.resolve())
    text = table.HEAD + "".join(runner.rows(case, arguments.reuse) for case in cases)
    text += table.METHOD.format(rounds=ROUNDS, processor=processor())
    if arguments.reuse:
        text += "The peers' rows may be from an earlier run.\n"
    (runner.folder / "table.md").write_text(text)
    print(text)
    if isinstance(runner.engine("gault"), str):
        sys.exit("our own side did not build")


if __name__ == "__main__":
    main()
