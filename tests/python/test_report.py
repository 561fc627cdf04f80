"""report.html, as a user sees it in a headless browser."""

import io
import os
import shutil
from urllib.parse import parse_qs, urlencode

import numpy as np
import pytest
from host import LANE, RUNAWAY, YARD, gault, read_signals, succeed
from PIL import Image
from playwright.sync_api import expect, sync_playwright

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
]
PATIENCE_MS = 120_000


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        missing = pytest.fail if "GAULT_REQUIRE_CHROMIUM" in os.environ else pytest.skip
        missing("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def page(browser):
    """A tab that must log nothing and fetch nothing but reports."""
    page = browser.new_page(viewport={"width": 820, "height": 700})
    page.set_default_timeout(PATIENCE_MS)
    messages, requests = [], []
    page.on("console", lambda message: messages.append(message.text))
    page.on("pageerror", lambda error: messages.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    page.close()
    # Screenshots, and not the page, cause the driver's note.
    assert [text for text in messages if "GPU stall due to ReadPixels" not in text] == []
    assert all(url.startswith("file:") and "/report.html" in url for url in requests), requests


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    folder = tmp_path_factory.mktemp("yard")
    succeed("run", YARD, "--out", folder, overrides=[])
    return folder


def report_of(folder, text):
    (folder / "scene.toml").write_text("format = 1\n" + text)
    succeed("run", folder / "scene.toml", "--out", folder, overrides=[])
    return folder


def settle(page):
    page.evaluate("new Promise(requestAnimationFrame)")
    expect(page.locator("body")).to_have_attribute("data-state", "ready")


def visit(page, folder, link=""):
    page.goto(f"{(folder / 'report.html').as_uri()}#{link}")
    settle(page)


def picture(page, selector="#view"):
    settle(page)
    box = page.locator(selector).first.bounding_box()
    png = page.screenshot(clip=box, style=".panel, #grid-note { visibility: hidden }")
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)


def changed(before, after):
    """The share of pixels that differ clearly."""
    return (np.abs(before - after).max(axis=2) > 24).mean()


def yellow(pixels):
    return pixels[..., 0] - pixels[..., 2] > 100


def view(page):
    settle(page)
    link = page.locator("#link").get_attribute("href")[1:]
    return {key: values[0] for key, values in parse_qs(link, keep_blank_values=True).items()}


def point_in(page, selector, across):
    box = page.locator(selector).first.bounding_box()
    return box["x"] + across * box["width"], box["y"] + box["height"] / 2


def drag(page, selector, start, end, button="left"):
    page.mouse.move(*point_in(page, selector, start))
    page.mouse.down(button=button)
    page.mouse.move(*point_in(page, selector, end))
    page.mouse.up(button=button)


def numbers(locator):
    texts = [text.replace("\N{MINUS SIGN}", "-") for text in locator.all_inner_texts()]
    return [float(text.removeprefix("at ").split()[0]) for text in texts]


def test_playing_and_scrubbing_change_the_picture_and_rewinding_restores_it(page, yard):
    visit(page, yard, "t=1")
    first = picture(page)
    page.click("#play")
    expect(page.locator("#time")).to_have_text("3.00 / 3.00 s")
    last = picture(page)
    page.mouse.click(*point_in(page, "#scrub", 2 / 3))
    assert float(view(page)["t"]) == pytest.approx(2, abs=0.05)
    between = picture(page)
    assert min(changed(first, last), changed(first, between), changed(between, last)) > 0.005
    page.keyboard.press("Home")
    page.keyboard.press("Shift+ArrowRight")
    assert changed(first, picture(page)) == 0
    page.keyboard.press("ArrowLeft")
    assert view(page)["t"] == "0.99"


def test_the_pointer_orbits_pans_and_zooms_and_a_link_returns_there(page, yard):
    visit(page, yard, "t=2")
    pictures = [picture(page)]
    for key, move in [
        ("yaw", lambda: drag(page, "#view", 0.5, 0.7)),
        ("target", lambda: drag(page, "#view", 0.5, 0.6, button="right")),
        ("distance", lambda: page.mouse.wheel(0, -200)),
    ]:
        before = view(page)
        move()
        pictures.append(picture(page))
        assert [name for name, value in view(page).items() if value != before[name]] == [key]
        assert changed(*pictures[-2:]) > 0.05
    link = page.locator("#link").get_attribute("href")[1:]
    page.click("#reset-view")
    assert changed(pictures[0], picture(page)) == 0
    visit(page, yard, link)
    assert changed(pictures[-1], picture(page)) < 0.001


def test_a_followed_body_is_where_the_signals_say_and_of_its_size(page, yard):
    rows = read_signals(yard)
    for row in rows[[300, 25]]:
        visit(page, yard, f"t={row['time']}&follow=red ball&distance=3&pitch=0&yaw=90")
        position = [row[f"'red ball'.position[{axis}]"] for axis in (1, 2, 3)]
        target = [float(part) for part in view(page)["target"].split(",")]
        assert target == pytest.approx(position, abs=3e-4, rel=0)
    pixels = picture(page)
    height, width, _ = pixels.shape
    across = np.flatnonzero(pixels[height // 2, :, 0] - pixels[height // 2, :, 2] > 50)
    across = across[abs(across - width / 2) < 0.2 * height]
    # A ball of 0.3 m at 3 m, in a view that is 34 degrees high.
    expected = height * np.tan(np.arcsin(0.1)) / np.tan(np.radians(17))
    assert len(across) == pytest.approx(expected, rel=0.03)


def test_the_ground_shows_its_cut_in_the_legends_colours(page, yard):
    def blue():
        pixels = picture(page)
        return (pixels[..., 2] - pixels[..., 0] > 60).mean()

    visit(page, yard, "t=3&pitch=90")
    deepest = np.loadtxt(yard / "ground.asc", skiprows=6).min() - 300
    assert numbers(page.locator("#legend-labels span"))[0] <= deepest + 0.002 < -0.09
    assert blue() > 0.01
    page.select_option("#field", "plain")
    assert blue() == 0
    page.select_option("#field", "height")
    assert numbers(page.locator("#legend-labels span")) == pytest.approx([300] * 3, abs=0.5)


def test_a_solid_shows_its_rut_and_a_cut_away_shows_the_stress_within(page, tmp_path):
    def share(is_coloured):
        red, _, blue = picture(page).transpose(2, 0, 1)
        return is_coloured(red - blue).mean()

    succeed("run", LANE, "--out", tmp_path, overrides=[])
    visit(page, tmp_path, "t=1.5&pitch=90&target=99.6,200,10&distance=1")
    assert share(lambda warmth: warmth < -30) > 0.3
    # The terrain has no plastic strain, so it would hide this if it were drawn over the patch.
    page.select_option("#field", "plastic_strain")
    assert share(lambda warmth: warmth > 80) > 0.2

    visit(page, tmp_path, "t=1&yaw=-90&pitch=0&target=100.1,200,9.7&distance=2&field=pressure")
    assert (
        numbers(page.locator("#legend-labels span"))[2]
        >= read_signals(tmp_path)["rut.pressure"].max()
    )
    closed = picture(page)
    page.select_option("#cut", "x")
    opened, link = picture(page), view(page)
    assert changed(closed, opened) > 0.3
    assert abs(float(link["at"]) - 200) < 0.25
    visit(page, tmp_path, "t=0&cut=y&at=1e9")
    visit(page, tmp_path, urlencode(link))
    assert changed(opened, picture(page)) < 0.001


@pytest.mark.slow
def test_a_minute_along_a_long_lane_stays_under_20_mb(page, tmp_path):
    overrides = [
        "simulation.duration=60",
        "terrain.site.size=[110, 10]",
        "solid.lane.size=[100, 2, 1]",
        "body.wheel.path[1].position[1]=55",
        "body.wheel.path[2].position[1]=55.2",
        "body.wheel.path[3]={time=60, position=[145, 200, 10.32], rotation_deg=[0, 14e3, 0]}",
    ]
    succeed("run", LANE, "--out", tmp_path, overrides=overrides)
    assert (tmp_path / "report.html").stat().st_size < 20e6
    visit(page, tmp_path, "t=59&follow=wheel&distance=5&pitch=60")
    pixels = picture(page)
    assert (pixels[..., 2] - pixels[..., 0] > 30).mean() > 0.01


def test_plots_filter_zoom_seek_and_read_out_the_signals(page, yard):
    rows = read_signals(yard)
    visit(page, yard)
    page.fill("#filter", "blade.force")
    area, figure = "figure:visible .area", page.locator("figure:visible")
    expect(figure).to_have_count(1)
    expect(figure).to_contain_text("blade force (N)")
    whole = picture(page, area)
    drag(page, area, 0.6, 0.8)
    expect(page.locator("#unzoom")).to_be_visible()
    page.mouse.move(0, 0)
    assert changed(whole, picture(page, area)) > 0.03

    page.mouse.click(*point_in(page, area, 0.5))
    settle(page)
    (time,) = numbers(figure.locator(".moment"))
    assert 1.5 < time < 2.4
    assert float(view(page)["t"]) == pytest.approx(time, abs=0.0051)
    row = rows[round(time / 0.01)]
    expected = [row[f"blade.force[{axis}]"] for axis in (1, 2, 3)]
    assert numbers(figure.locator(".readout span")) == pytest.approx(expected, rel=1e-3, abs=0.1)

    page.click("#unzoom")
    page.keyboard.press("Home")
    assert changed(whole, picture(page, area)) == 0


def test_plots_show_without_webgl(page, yard):
    page.add_init_script("""
        const real = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind) {
          return kind === "2d" ? real.call(this, kind) : null;
        };""")
    visit(page, yard, "t=1&yaw=30")
    expect(page.locator("#no-view")).to_contain_text("WebGL")
    assert yellow(picture(page, "figure:visible .area")).any(axis=0).mean() > 0.7


def test_a_failed_run_says_why_and_a_files_name_stays_text(page, tmp_path):
    scene = tmp_path / "<img src=x onerror=alert(1)> &amp; <!--.toml"
    shutil.copy(YARD, scene)
    result = gault("run", scene, "--out", tmp_path, *RUNAWAY)
    assert result.returncode == 1
    visit(page, tmp_path, "t=1e9&yaw=x&distance=-1&follow=nobody&field=<b>&target=1,2")
    expect(page.locator("#failure")).to_contain_text("diverged")
    assert page.locator("h1").text_content() == scene.name
    assert float(view(page)["t"]) == pytest.approx(read_signals(tmp_path)["time"][-1])


def test_the_camera_frames_what_moves_on_a_huge_floor(page, tmp_path):
    scene = """
        simulation = { step = 0.01, duration = 5.0 }
        [body.floor]
        motion = "static"
        friction = 0.0
        position = [0.0, 0.0, -0.5]
        shapes = [{ box = [1e4, 1e4, 1.0] }]
        [body.sledge]
        mass = 1.0
        position = [0.0, 0.0, 0.25]
        velocity = [20.0, 0.0, 0.0]
        shapes = [{ box = [1.0, 1.0, 0.5] }]"""
    report_of(tmp_path, scene)
    for time in (0, 5):
        visit(page, tmp_path, f"t={time}")
        assert 0.02 < yellow(picture(page)).mean() < 0.5


@pytest.mark.parametrize("shape", ["convex", "mesh"])
def test_a_hull_or_a_mesh_has_its_own_outline(page, tmp_path, shape):
    (tmp_path / "corner.obj").write_text(
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
    )
    scene = f"""
        simulation.duration = 0
        body.corner = {{ mass = 1.0, shapes = [{{ {shape} = {{ file = "corner.obj" }} }}] }}"""
    visit(page, report_of(tmp_path, scene), "follow=corner&yaw=-90&pitch=0&distance=4")
    pixels = picture(page)
    per_metre = len(pixels) / (2 * 4 * np.tan(np.radians(17)))
    assert yellow(pixels).sum() / per_metre**2 == pytest.approx(0.5, rel=0.03)


@pytest.mark.parametrize(
    ("objects", "has_replay"),
    [
        ("", False),
        ("terrain.ground = { soil = 'sand-1', size = [0.1, 0.1] }", True),
        ("solid.bed = { soil = 'forest', size = [1, 1, 0.5] }", True),
        ("particles.heap = { soil = 'sand-1', radius = 0.1, size = [1, 1, 1] }", True),
    ],
)
def test_a_scene_without_bodies_or_time_has_a_report(page, tmp_path, objects, has_replay):
    visit(page, report_of(tmp_path, f"simulation.duration = 0\n{objects}"))
    assert page.locator("#view").is_visible() == has_replay
    if has_replay:
        pixels = picture(page)
        assert (pixels[..., 0] > pixels[..., 2]).mean() > 0.02


@pytest.mark.slow
def test_a_busy_minute_on_a_large_site_stays_under_20_mb(page, tmp_path):
    scene = """
        simulation = { step = 0.001, duration = 60.0, gravity = [0, 0, 0] }
        terrain.site = { soil = "sand-1", size = [1000, 1000] }
        output.signals = ["*.angular_velocity"]"""
    for number in range(30):
        scene += f"""
        [body.top{number}]
        mass = 1.0
        position = [{number % 6}, {number // 6}, 2]
        angular_velocity = [0.1, {40 + number}, 0.1]
        shapes = [{{ box = [0.1, 0.3, 0.5] }}]"""
    report_of(tmp_path, scene)
    assert (tmp_path / "report.html").stat().st_size < 20e6
    visit(page, tmp_path, "t=60&filter=top29")
    assert yellow(picture(page)).mean() > 0.002
    expect(page.locator("#plot-note")).to_contain_text("least and greatest")
    last = read_signals(tmp_path)[-1]
    expected = [last[f"top29.angular_velocity[{axis}]"] for axis in (1, 2, 3)]
    shown = numbers(page.locator("figure:visible .readout span"))
    assert shown == pytest.approx(expected, abs=0.01)
