"""Fuzzes random sequences of C and FMI calls, each in a process of its own.

main.py [ONLY] [--seconds S | --cases N] [--seed N]
main.py ONLY --replay CASE       prints the calls of one case as it makes them
"""

import argparse
import os
import pickle
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from c_calls import CCalls
from fmi_calls import FmiCalls
from watch import Watch

TARGETS = {"c_calls": CCalls, "fmi_calls": FmiCalls}
RUNAWAY = 1 << 30
MOST_FAILURES = 10


def run_case(target, case, folder, echo):
    """In the child, which leaves its tally or its complaint in `folder`."""
    resource.setrlimit(resource.RLIMIT_DATA, (4 * RUNAWAY, 4 * RUNAWAY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.chdir(folder)
    if not echo:
        os.dup2(os.open("complaint", os.O_WRONLY | os.O_CREAT), 2)
    try:
        watch = Watch(case, echo)
        target.run(watch)
        Path("tally").write_bytes(pickle.dumps(watch.tally))
    except BaseException:
        traceback.print_exc(limit=-2)
        os._exit(1)
    os._exit(0)


def try_case(target, case, tally, echo=False):
    """What went wrong, if anything did."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sys.stdout.flush()
        child = os.fork()
        if child == 0:
            run_case(target, case, folder, echo)
        _, status, usage = os.wait4(child, 0)
        code, said = os.waitstatus_to_exitcode(status), folder / "complaint"
        said = said.read_text(errors="replace") if said.exists() else ""
        if code in (-signal.SIGPROF, -signal.SIGALRM):
            said = "it hangs"
        elif code == 0 and usage.ru_maxrss * 1024 > RUNAWAY:
            said = f"it took {usage.ru_maxrss >> 10} MiB"
        elif code == 0 and not said:
            tally.update(pickle.loads((folder / "tally").read_bytes()))
            return None
        last = (folder / "calls").read_text().splitlines()[-1:]
        return f"{said.strip() or f'it ends with {code}'}\n  after {''.join(last)[:600]}"


def fuzz(name, target, options):
    start, tally, failures, cases = time.monotonic(), Counter(), 0, 0
    while failures < MOST_FAILURES and (
        cases < options.cases if options.cases else time.monotonic() - start < options.seconds
    ):
        case = options.seed * 1_000_000 + cases
        if complaint := try_case(target, case, tally):
            print(f"FAILED: main.py {name} --replay {case}\n{complaint}\n", flush=True)
            failures += 1
        cases += 1
    accepted = {call for call, is_accepted in tally if is_accepted}
    print(
        f"{name}: {cases} cases in {time.monotonic() - start:.0f} s, with {tally.total()} calls, "
        f"of which {sum(tally[call, True] for call in accepted)} were accepted; {failures} failed"
    )
    print("  never accepted:", *sorted(set(target.functions) - accepted))
    return failures


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("only", nargs="?", default="")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int)
    parser.add_argument("--replay", type=int)
    options, failures = parser.parse_args(), 0
    for name in filter(lambda name: options.only in name, TARGETS):
        with tempfile.TemporaryDirectory() as folder:
            target = TARGETS[name](Path(folder))
            if options.replay is None:
                failures += fuzz(name, target, options)
            elif complaint := try_case(target, options.replay, Counter(), echo=True):
                return complaint
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main())
