"""Terrain against its resolved twin, whose runs are in `reference/`."""

import pytest
from evidence import Truth
from twins import CHECKS, SOILS, TESTS, load

SOURCE = "a resolved twin of about 50 000 particles"
UNITS = {"force": "N", "depth": "mm", "height": "mm", "volume": "l"}
PLOTS = {
    "draught": ["draught", "time (s)", "force against the motion (N)"],
    "lift": ["lift", "time (s)", "upward force (N)"],
    "along": ["section along the cut", "x (m)", "height (m)"],
    "across": ["section across the cut", "y (m)", "height (m)"],
}


def compare(truth, label, ours, reference, shape):
    """The names of the measures that are missed."""
    missed = []
    for name in reference:
        kind = name.split()[1]
        within = {"force": ("share", 0.25), "depth": ("margin", 10)}.get(kind, ("share", shape))
        if not truth.report(f"{label}: {name}", [ours[name], reference[name]], UNITS[kind], within):
            missed.append(name)
    return missed


@pytest.mark.parametrize("soil", SOILS)
@pytest.mark.parametrize("test", TESTS, ids=lambda test: test.name)
def test_terrain_has_the_force_of_its_twin(test, soil, tmp_path):
    truth = Truth(test.name.capitalize(), SOURCE)
    curves = test.run(soil, tmp_path), load(test.table(soil))
    shape = 0.1 if soil in ("gravel-1", "sand-1") else 0.3
    missed = compare(truth, soil, *map(test.measure, curves), shape)
    for name, (title, *axes) in PLOTS.items():
        for drawn, own in zip(["Ours", "Reference"], curves, strict=True):
            truth.plot([f"{truth.topic}: {title}", *axes], soil, drawn, own[name].T)
    assert "mean force" not in missed


@pytest.mark.parametrize("name", CHECKS)
def test_the_twin_depends_little_on_its_solver_or_its_packing(name):
    test, truth = TESTS[0], Truth("Bulldozing", "the twin of sand-1, run in another way")
    label = {"finer": "Against 4 times the sweeps at 5 ms", "seed": "Against another packing"}[name]
    usual, other = (test.measure(load(test.table(it))) for it in ("sand-1", f"sand-1-{name}"))
    assert compare(truth, label, usual, other, 0.1) == []


def test_the_least_force_plane_is_nearer_to_the_twin_than_rankines(tmp_path):
    test, truth = TESTS[0], Truth("Bulldozing", SOURCE)
    rankine = test.run("sand-1", tmp_path, ["body.tool.tool.failure_angle='rankine'"])
    forces = [test.measure(it)["mean force"] for it in (rankine, load(test.table("sand-1")))]
    case = 'sand-1 with `failure_angle = "rankine"`: mean force'
    assert not truth.report(case, forces, "N", ("share", 0.25))
