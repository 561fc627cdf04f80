"""Work that grows as a square or a cube is done another way or refused, in bounded memory."""

import csv
import json
import math

import pytest
from capped import capped
from host import BUILT

GROUND = "[terrain.t]\nsoil = 'sand-1'\nsize = [100, 100]\ncell = 0.5\n"
GRAVITY = 9.81


def run(folder, scene, *overrides, memory=2 << 30, seconds=60):
    settings = "format = 1\nsimulation = { step = 0.01, duration = 0.01 }\n"
    (folder / "scene.toml").write_text(settings + scene)
    flags = [f"--set=simulation.{override}" for override in overrides]
    command = BUILT / "gault", "run", folder / "scene.toml", "-o", folder, "--no-report", *flags
    return capped(*command, memory=memory, seconds=seconds)


def last(folder, signal):
    with (folder / "signals.csv").open() as file:
        row = list(csv.DictReader(file))[-1]
    return next(float(value) for name, value in row.items() if name.split(" ")[0] == signal)


def balls(places):
    ball = "[body.b{}]\nmass = 1\nposition = {}\nshapes = [{{ sphere = 0.1 }}]\n"
    return "".join(ball.format(n, place) for n, place in enumerate(places))


def pile(side):
    cells = ((n % side, n // side % side, n // side**2) for n in range(side**3))
    return GROUND + balls([0.2 * x, 0.2 * y, 0.1 + 0.2 * z] for x, y, z in cells)


def tray(count):
    body = "[body.tray]\nmass = 1000\nposition = [0, 0, 0.1]\nshapes = [{ box = [30, 30, 0.2] }]\n"
    return GROUND + body + balls([n % 70 * 0.3 - 10, n // 70 * 0.3 - 10, 0.3] for n in range(count))


def solid(number, side):
    """With a ball on it to wake it."""
    return (
        f"[body.w{number}]\nmass = 9\nposition = [0, {-3 * number - 5}, 0.19]\n"
        "shapes = [{ sphere = 0.2 }]\n"
        f"[solid.s{number}]\nsoil = 'forest'\nmethod = 'implicit'\nsize = {[side] * 3}\n"
        f"spacing = 0.1\nposition = [0, {-3 * number - 5}, 0]\n"
    )


def block(number, radius, side, x):
    return (
        f"[particles.p{number}]\nsoil = 'sand-1'\nradius = {radius}\nsize = {[side] * 3}\n"
        f"position = [{x}, 0, 2]\n"
    )


def site(side, cell):
    return f"[terrain.t]\nsoil = 'sand-1'\nsize = [{side}, {side}]\ncell = {cell}\n"


def blade(width, path, thickness=0.02):
    """Upright and facing x, through each time and position of `path`."""
    points = ", ".join(f"{{ time = {time}, position = {place} }}" for time, place in path)
    ends = [[0, -width / 2], [0, width / 2]]
    return (
        f"[body.blade]\nmotion = 'coupled'\npath = [{points}]\n"
        f"shapes = [{{ box = [{thickness}, {width}, 1], position = [{-thickness / 2}, 0, 0.5] }}]\n"
        f"[body.blade.tool]\nface = [1, 0, 0]\ncutting_edge = {[[*end, 0] for end in ends]}\n"
        f"top_edge = {[[*end, 1] for end in ends]}\n"
    )


def globes(folder, kinds, height, extra=""):
    """Two of 50 000 triangles and 1 m across, the first fixed at the origin."""
    side, lines = 160, []
    for n in range((side + 1) * side):
        down, around = math.pi * (n // side) / side, math.tau * n / side
        ring = math.sin(down) / 2
        place = ring * math.cos(around), math.cos(down) / 2, ring * math.sin(around)
        lines.append("v {:.7f} {:.7f} {:.7f}".format(*place))
    for n in range(side * side):
        beside = n - n % side + (n + 1) % side
        lines.append(f"f {n + 1} {beside + 1} {beside + side + 1} {n + side + 1}")
    (folder / "a.obj").write_text("\n".join(lines))
    lower, upper = (f"shapes = [{{ {kind}.file = 'a.obj' }}]\n" for kind in kinds)
    return (
        f"[body.a]\nmotion = 'static'\n{lower}"
        f"[body.b]\nmass = 100\nposition = [0, 0, {height}]\n{upper}{extra}"
    )


def test_thousands_of_bodies_locked_to_one_move_as_their_whole_mass(tmp_path):
    count, scene = 3000, "[body.hub]\nmass = 1000\ninertia = [9, 9, 9]\nvelocity = [1, 0, 0]\n"
    for n in range(count):
        scene += f"[body.b{n}]\nmass = 1\ninertia = [1, 1, 1]\n"
        scene += f"[joint.j{n}]\ntype = 'lock'\nbodies = ['hub', 'b{n}']\nanchor = [0, 0, 0]\n"
    result = run(tmp_path, scene, "duration=0.3")
    assert (result.returncode, result.stderr) == (0, "")
    assert last(tmp_path, "hub.velocity[1]") == pytest.approx(1000 / (1000 + count), rel=1e-4)


@pytest.mark.parametrize("method", ["direct", "split"])
def test_a_tray_too_full_for_its_method_still_bears_its_load(method, tmp_path):
    result = run(tmp_path, tray(4000), f"solver.method={method}", "duration=0.1")
    assert result.returncode == 0
    assert "or was too large" in result.stderr
    assert last(tmp_path, "b3999.position[3]") == pytest.approx(0.3, abs=2e-3)


@pytest.mark.parametrize("method", ["direct", "nodal"])
def test_a_pile_too_deep_to_factorise_is_iterated(method, tmp_path):
    result = run(tmp_path, pile(24), f"solver.method={method}")
    assert result.returncode == 0
    assert "or was too large" in result.stderr
    assert last(tmp_path, "b0.velocity[3]") > -GRAVITY * 0.01


def test_the_exact_method_sweeps_a_pile_too_deep_to_factorise(tmp_path):
    result = run(tmp_path, pile(20), "solver.method=exact", "solver.max_iterations=100")
    assert result.returncode == 0
    assert json.loads((tmp_path / "summary.json").read_text())["unsolved"] > 0


def test_small_bodies_that_fly_together_are_not_taken_to_overlap(tmp_path):
    scene = balls([0.21 * (n % 12), 0.21 * (n // 12 % 12), 0.21 * (n // 144)] for n in range(1728))
    result = run(tmp_path, scene.replace("mass = 1", "mass = 1\nvelocity = [90, 0, 0]"))
    assert result.returncode == 0, result.stderr
    assert "contacts are found late" in result.stderr
    assert last(tmp_path, "b0.velocity[1]") == pytest.approx(90)


def test_sand_that_flies_together_is_not_taken_to_overlap(tmp_path):
    sand = block(0, 0.01, 0.6, 0) + "velocity = [0, 0, -50]\n"
    result = run(tmp_path, sand + block(1, 0.2, 0.5, 5))
    assert result.returncode == 0, result.stderr
    assert "contacts are found late" in result.stderr


@pytest.mark.parametrize("kind", ["mesh", "convex"])
def test_fine_meshes_that_meet_fast_do_not_cross(kind, tmp_path):
    scene = globes(tmp_path, ["mesh", kind], 1.05, "velocity = [0, 0, -15]\n")
    result = run(tmp_path, scene, seconds=30)
    assert result.returncode == 0, result.stderr
    assert "contacts are found late" in result.stderr
    assert last(tmp_path, "b.position[3]") == pytest.approx(1, abs=2e-3)


def test_fine_hulls_inside_one_another_are_pushed_apart(tmp_path):
    result = run(tmp_path, globes(tmp_path, ["convex"] * 2, 0.1), seconds=10)
    assert result.returncode == 0, result.stderr
    assert last(tmp_path, "b.velocity[3]") > 0


def test_a_tool_that_jumps_across_a_site_cuts_nothing_on_its_way(tmp_path):
    path = [(0, [-2000, -2000, -0.1]), (0.02, [2000, 2000, -0.1])]
    result = run(tmp_path, site(6000, 0.1) + blade(2, path), "duration=0.02")
    assert result.returncode == 0, result.stderr
    # What the blade itself displaces at three places.
    assert last(tmp_path, "t.cut_volume") < 3 * 2 * 0.2 * 0.1


def test_work_at_the_far_corners_of_a_site_writes_no_grid_of_all_between(tmp_path):
    places = [[x, y, -0.1] for y in (-2500, 2500) for x in (y, y + 0.5)]
    path = zip([0, 0.1, 0.11, 0.2], places, strict=True)
    result = run(tmp_path, site(6000, 0.1) + blade(2, path), "duration=0.2", seconds=5)
    assert result.returncode == 0, result.stderr
    assert "more than 100000000, so it gets no grid" in result.stderr


def test_a_cut_of_very_many_columns_does_not_look_at_every_particle_from_each(tmp_path):
    path = [(0, [0, 0, -0.1]), (0.01, [0, 0, -0.1]), (0.02, [2, 0, -0.1])]
    result = run(tmp_path, site(40, 0.02) + blade(30, path), "duration=0.03")
    assert result.returncode == 0, result.stderr
    assert last(tmp_path, "t.cut_volume") == pytest.approx(30 * 2 * 0.1, rel=0.05)
    assert last(tmp_path, "t.lost_mass") == 0


def test_a_raft_over_a_billion_cells_falls_asleep(tmp_path):
    raft = "[body.raft]\nmass = 1e6\nposition = [0, 0, 0.5]\nshapes = [{ box = [590, 590, 1] }]\n"
    result = run(tmp_path, site(600, 0.01) + raft, "sleep_time=0.05", "duration=1", seconds=5)
    assert result.returncode == 0, result.stderr
    assert last(tmp_path, "raft.velocity[3]") == 0


def test_ground_that_outgrows_the_memory_stops_the_world_and_not_the_process(tmp_path):
    scene = site(6000, 0.1) + blade(500, [(0, [-2900, 0, -0.001]), (100, [2900, 0, -0.001])])
    result = run(tmp_path, scene, "duration=100", "particles.max_count=1", memory=600 << 20)
    assert result.returncode == 1, result.stderr[:1000]
    assert "no memory for more worked ground" in result.stderr


OVERRUN = "works more cells of a terrain than the limit"
STOPS = {
    "a tool in millimetres": (
        site(5000, 0.1) + blade(1600, [(0, [0, 0, -0.5])], thickness=700),
        f'"blade" {OVERRUN}',
    ),
    "a wheel in millimetres": (
        site(5000, 0.1) + "[body.w]\nmass = 50\nposition = [0, 0, 100]\nwheel = true\n"
        "shapes = [{ cylinder = { radius = 600, length = 400 } }]\n",
        f'"w" {OVERRUN}',
    ),
    "a boulder in millimetres": (
        site(5000, 0.1) + "[body.r]\nmass = 50\nshapes = [{ box = [900, 900, 900] }]\n",
        f'"r" {OVERRUN}',
    ),
    "more boulders than there is memory to bury": (
        site(5000, 0.1)
        + "".join(
            f"[body.r{n}]\nmass = 50\nposition = [{n % 30 * 40}, {n // 30 * 40}, 0]\n"
            "shapes = [{ box = [30, 30, 30] }]\n"
            for n in range(900)
        ),
        "than there is memory for",
    ),
    "a track in millimetres": (
        site(5000, 0.1)
        + "".join(
            f"[body.w{n}]\nmass = 50\nposition = [{1000 * n}, 0, 340]\n"
            "shapes = [{ cylinder = { radius = 300, length = 500 } }]\n"
            for n in range(2)
        )
        + "[track.left]\nwheels = ['w0', 'w1']\nlinks = 40\nwidth = 500\nthickness = 40\n"
        "link_mass = 15\ntension = 15e3\nwheel = true\n",
        f'"left" {OVERRUN}',
    ),
    "bodies at one place": (balls([[0, 0, 0]] * 10_000), 'bodies such as "b'),
    "solids": ("".join(solid(n, 1.7) for n in range(10)), "matrix of the implicit solids"),
    "a solid beside a deep pile": (pile(28) + solid(0, 0.5), "matrix of the implicit solids"),
    "a solid that must take another's substeps": (
        "[soil.stiff]\nbase = 'forest'\nyoungs_modulus = 1e9\n"
        + solid(0, 1.2)
        + solid(1, 0.5).replace("implicit", "fast").replace("forest", "stiff"),
        "matrix of the implicit solids",
    ),
    "particles at one place": (
        "".join(block(n, 0.02, 0.2, n * 1e-5) for n in range(1000)),
        "particles overlap",
    ),
    "particles within bodies": (
        block(0, 0.02, 1, 0)
        + "".join(
            f"[body.b{n}]\nmotion = 'static'\nshapes = [{{ box = [9, 9, 9] }}]\n"
            for n in range(999)
        ),
        "particles overlap",
    ),
    "dust beside a boulder": (block(0, 0.005, 0.8, 0) + block(1, 1, 2.5, 9), "their sizes closer"),
}


@pytest.mark.parametrize("case", STOPS)
def test_a_step_past_a_limit_stops_with_its_cause(case, tmp_path):
    scene, expected = STOPS[case]
    result = run(tmp_path, scene)
    assert result.returncode == 1, result.stderr[:1000]
    assert expected in result.stderr
