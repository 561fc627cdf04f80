"""The results as Markdown."""

from cases import NAMES, Case, Entry, Result

HEAD = """\
| Scene | Engine | Settings | Mean | 99 % | Worst | Wall | MB | Quality | Goal |
|---|---|---|---|---|---|---|---|---|---|
"""
METHOD = """
Times are milliseconds of CPU time for a step of the scene, and Wall is the mean by the clock. Each
row is the best of up to {rounds} runs, taken in turn on one core of: {processor}. Memory is the
process's peak, less Python's own. A peer that is timed as a whole has only a mean.
"""

# A result, or why there is none.
Outcome = Result | str


def rival(case: Case, peers: list[Outcome]) -> tuple[Entry, Result] | None:
    """The fastest of the peers that qualify."""
    pairs = zip(case.peers, peers, strict=True)
    ran = [(entry, it) for entry, it in pairs if not isinstance(it, str) and case.qualifies(it)]
    return min(ran, key=lambda pair: pair[1]["mean"], default=None)


def verdict(case: Case, ours: Outcome, peers: list[Outcome]) -> str:
    found = rival(case, peers)
    if isinstance(ours, str) or not found:
        return f"{case.goal} times: not measured"
    entry, peer = found
    ratio = peer["mean"] / ours["mean"]
    if not case.matches(ours, peer):
        word = "MISSED in quality"
    elif ratio < case.goal:
        word = "MISSED"
    else:
        word = "met, among those that ran" if any(isinstance(it, str) for it in peers) else "met"
    return f"**{ratio:.1f} times** {NAMES[entry.engine]}; goal of {case.goal}: {word}"


def row(case: Case, entry: Entry, outcome: Outcome, title: str = "", goal: str = "") -> str:
    settings = ", ".join(f"{key} {value}" for key, value in entry.settings.items())
    if isinstance(outcome, str):
        figures = [""] * 5 + [f"not run: {outcome}".replace("|", "\\|")]
    else:
        keys = "mean", "p99", "worst", "wall", "megabytes"
        figures = [f"{float(f'{outcome[key]:.3g}'):g}" if key in outcome else "" for key in keys]
        figures.append(case.quality.format(**outcome))
    return f"| {' | '.join([title, NAMES[entry.engine], settings, *figures, goal])} |\n"


def rows(case: Case, ours: Outcome, peers: list[Outcome]) -> str:
    first = row(case, case.ours, ours, case.title, verdict(case, ours, peers))
    return first + "".join(row(case, *pair) for pair in zip(case.peers, peers, strict=True))
