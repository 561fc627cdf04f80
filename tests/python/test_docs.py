"""Every fenced block of the manual, and every link.

A page's blocks are taken in order, in a folder that has `scenes`, `examples_c` and the files that
the manual supposes its reader to have. `$PREFIX` looks like an installed gault.

| Language | What is done                                                                        |
|----------|-------------------------------------------------------------------------------------|
| toml     | `gault check`, with `format = 1` put first if it is missing                         |
| python   | run, after the page's earlier ones                                                  |
| c, cpp   | compiled strictly and run; without a `main`, inside docs/fragment.c or .cpp         |
| sh       | run, but for targets of make and the lines in ELSEWHERE. Only tutorials run in full |
| text     | compared with what the block before it printed                                      |
| cmake    | found in the projects that tests/sdk builds                                         |

A comment just above a fence changes that:

    <!-- file: NAME -->       saves it, for a later line of shell or a scene to use
    <!-- append: NAME -->     adds it to that file
    <!-- before               puts these lines, which the reader does not see, ahead of it
    LINES
    -->
    <!-- excerpt: PATHS -->   its lines are in those files, in order
    <!-- slow -->             its commands are not run, but their flags and files must exist
"""

import base64
import json
import os
import re
import shlex
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import meshio
import numpy as np
import pytest
from host import BUILT, PYTHON_ENVIRONMENT, ROOT, gault
from manual import PAGES, blocks, prose
from PIL import Image

GIVEN = Path(__file__).with_name("docs")
STRICT = "-Wall", "-Wextra", "-Werror"
COMPILERS = {"c": ("cc", "-std=c99"), "cpp": ("c++", "-std=c++17")}
# Lines that build or download, and the files that show them to be tested.
ELSEWHERE = {
    "pip install .": ("tests/install/test_install.py", '"pip", "install"'),
    "pip install '.[examples]'": ("pyproject.toml", "\nexamples = "),
    "pip install fmpy": ("tests/python/requirements.txt", "fmpy=="),
    "cargo install --locked --git URL": ("tests/sdk/test_from_git.py", '"--locked", "--git"'),
    "omc run.mos": ("tests/importers/test_tutorial.py", '"omc", "run.mos"'),
}
# So small a sample misses a calibration's target, which exits with 1.
SMALL_CELL = "--samples 1 --width 0.14 --strain 0.04 --confinements 15000,40000 --threads 1"
NUMBER = r"-?\d+\.?\d*"


def name_of(page):
    return str(page.relative_to(ROOT))


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def write_boulder(path):
    """A tetrahedron, as binary glTF."""
    corners = np.float32([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
    data = corners[[0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]].tobytes()
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    points = {"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3"}
    model = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [points | {"min": [0, 0, 0], "max": [1, 1, 1]}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": uri}],
    }
    text = json.dumps(model).encode()
    text += b" " * (-len(text) % 4)
    path.write_bytes(struct.pack("<4s3I4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text)


@pytest.fixture(scope="module")
def given(tmp_path_factory):
    """The files that the reader is supposed to have."""
    folder = tmp_path_factory.mktemp("given")
    shutil.copytree(GIVEN, folder, dirs_exist_ok=True)
    for path in ("scenes", "scenes/machines", "examples_c", "python"):
        (folder / Path(path).name).symlink_to(ROOT / path)
    bucket = meshio.read(ROOT / "tests/importers/Checks/Resources/bucket.obj")
    quads = bucket.cells_dict["quad"]
    triangles = np.vstack([quads[:, :3], quads[:, [0, 2, 3]]])
    meshio.write_points_cells(folder / "bucket.stl", bucket.points, [("triangle", triangles)])
    write_boulder(folder / "boulder.glb")
    Image.linear_gradient("L").save(folder / "valley.png")
    # A survey of 100 m square, by GeoTIFF's tags for the scale, the corner and UTM zone 15.
    keys = (1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 26915)
    tags = {33550: (1.0, 1.0, 0.0), 33922: (0.0, 0.0, 0.0, 429400.0, 5150740.0, 0.0), 34735: keys}
    Image.new("F", (100, 100), 400).save(folder / "lidar.tif", tiffinfo=tags)
    return folder


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    (prefix / "include").symlink_to(ROOT / "include")
    (prefix / "lib/pkgconfig").mkdir(parents=True)
    for library in BUILT.glob("libgault.*"):
        (prefix / "lib" / library.name).symlink_to(library)
    text = read("sdk/gault.pc").replace("@RPATH@", " -Wl,-rpath,${libdir}")
    (prefix / "lib/pkgconfig/gault.pc").write_text(re.sub(r"@\w+@", "", text))
    return PYTHON_ENVIRONMENT | {
        "PREFIX": str(prefix),
        "HOME": str(prefix),
        "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig"),
        "PATH": os.pathsep.join([str(BUILT), str(Path(sys.executable).parent), os.environ["PATH"]]),
        "GAULT_FMU_RUNTIME": "",
        "MPLBACKEND": "agg",
    }


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is missing")


def assert_flags_and_files(line):
    words = shlex.split(line)
    flags = [word for word in words if word.startswith("--")]
    for word in words:
        if word.startswith(("scenes/", "examples_c/", "python/")):
            assert list(ROOT.glob(word)), word
    if words[0] == "gault":
        assert set(flags) <= set(re.findall(r"--[\w-]+", gault(words[1], "--help").stdout)), line
        overrides = [f"--set={words[i + 1]}" for i, word in enumerate(words) if word == "--set"]
        checked = gault("check", ROOT / words[2], *overrides)
        assert checked.returncode == 0, checked.stderr
    elif words[0] == "python":
        assert all(f'"{flag}"' in read(words[1]) for flag in flags), line


def shortened(line):
    if line.startswith("gault run") and "simulation.duration" not in line:
        return f"{line} --set simulation.duration=0.05 --no-report"
    if line.startswith(("gault triaxial", "gault calibrate")) and "--plate" not in line:
        return f"{line} {SMALL_CELL} || [ $? = 1 ]"
    return line


def assert_excerpt(code, paths):
    source = "".join(map(read, paths))
    for line in code.splitlines():
        _, found, source = source.partition(line.strip().rstrip(";"))
        assert found, f"{line} is not in {paths}"


def assert_cmake_is_built(code):
    projects = read("examples_c/CMakeLists.txt") + read("tests/sdk/test_from_git.py")
    for line in code.replace("URL", "{url}").replace("(host ", "(${example} ").splitlines():
        assert line.removesuffix(")") in projects, line


class Reader:
    """Does what a page says, in a folder."""

    def __init__(self, page, folder, environment):
        self.page, self.folder, self.environment = page, folder, environment
        self.printed = ""
        self.script = ""

    def execute(self, *command):
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def save(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def follow(self):
        own = blocks(self.page)
        # A scene may come before the table that it reads.
        for block in sorted(own, key=lambda it: it.language != "csv"):
            print(f"{name_of(self.page)}:{block.line}")
            if block.mark == "file" and block.language != "modelica":
                assert any(block.argument in it.code for it in own), "nothing uses this file"
            self.take(block)
        if self.script:
            self.execute(sys.executable, self.save("page.py", self.script))

    def take(self, block):
        _, language, code, mark, argument = block
        if mark == "before":
            code, mark = f"{argument}\n{code}", ""
        elif mark == "append":
            code, mark = (self.folder / argument).read_text(encoding="utf-8") + code, "file"
        if mark == "file":
            self.save(argument, code)
        match language, mark:
            case _, "excerpt":
                assert_excerpt(code, argument.split())
            case "toml", "" | "file":
                whole = code if "format = 1" in code else f"format = 1\n{code}"
                self.execute("gault", "check", self.save("block.toml", whole))
            case "c" | "cpp", "" | "file":
                self.compile_and_run(language, code)
            case "python", "":
                self.script += code
            case "sh", "" | "slow":
                self.shell(code, is_slow=mark == "slow")
            case "text", "":
                self.assert_printed(code)
            case "cmake", "":
                assert_cmake_is_built(code)
            case "python" | "csv", "file":
                pass
            case "modelica", "file":
                assert name_of(self.page) in read("tests/importers/test_tutorial.py")
            case _:
                pytest.fail(f"nothing tests a block of {language!r} that is marked {mark!r}")

    def compile_and_run(self, language, code):
        need(COMPILERS[language][0])
        lenient = []
        if "main(" not in code:
            frame = (GIVEN / f"fragment.{language}").read_text()
            body = re.sub(r"#include <gault.h(pp)?>", "", code)
            code = re.sub(r".*FRAGMENT.*", lambda _: body, frame)
            # What to do with its results is left to the reader.
            lenient = ["-Wno-unused-variable", "-Wno-unused-but-set-variable"]
        source = self.save(f"block.{language}", code)
        link = f"-I{ROOT}/include", f"-L{BUILT}", "-lgault", f"-Wl,-rpath,{BUILT}"
        self.execute(*COMPILERS[language], *STRICT, *lenient, source, *link, "-o", "block")
        self.execute("./block")

    def shell(self, code, is_slow):
        script = []
        for whole in code.replace("\\\n", " ").splitlines():
            line = re.sub(r"\s+#.*", "", whole)
            if line.startswith("make "):
                assert re.search(rf"(?m)^{line.split()[1]}:", read("Makefile")), line
            elif line in ELSEWHERE:
                path, words = ELSEWHERE[line]
                assert words in read(path), line
            elif is_slow:
                assert_flags_and_files(line)
            else:
                assert re.match(r"(gault|cc|export|python \w+\.py|\./\w+)( |$)", line), line
                if "pkg-config" in line:
                    need("pkg-config")
                script.append(line if self.page.parent.name == "tutorials" else shortened(line))
        self.printed = self.execute("sh", "-ec", "\n".join(script))

    def assert_printed(self, expected):
        """Flowing soil magnifies the differences between builds."""
        assert re.sub(NUMBER, "", self.printed) == re.sub(NUMBER, "", expected), self.printed
        found, stated = [[*map(float, re.findall(NUMBER, it))] for it in (self.printed, expected)]
        assert found == pytest.approx(stated, rel=0.15), self.printed


@pytest.mark.parametrize("page", [it for it in PAGES if blocks(it)], ids=name_of)
def test_the_code_works(page, given, environment, tmp_path):
    shutil.copytree(given, tmp_path, symlinks=True, dirs_exist_ok=True)
    Reader(page, tmp_path, environment).follow()


def test_no_fence_is_passed_over():
    assert [name_of(page) for page in PAGES if re.search("```|~~~", prose(page))] == []


def anchors(page):
    """As GitHub makes them."""
    found = []
    for heading in re.findall(r"(?m)^#+ (.*)", prose(page)):
        found.append(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-"))
    return {f"{name}-{i}" if i else name for name in found for i in range(found.count(name))}


def links(page):
    """Each one's file and anchor."""
    for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def test_links_lead_somewhere():
    known = {page: anchors(page) for page in PAGES}
    broken = [
        f"{name_of(page)}: {name_of(target)}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in known.get(target, ()))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}
