"""Each stated limit refuses quickly and clearly, in a process that has little memory and time."""

import json
import math
import struct
import subprocess
import zlib

import pytest
from capped import capped
from host import BUILT, ROOT

GROUND = "[terrain.t]\nsoil = 'sand-1'\n"
LOG = "[body.b]\nmotion = 'prescribed'\npath.file = 'a.csv'"
BODY = "[body.b]\nmass = 1\n"


def mesh(name):
    return BODY + f"shapes = [{{ mesh.file = '{name}' }}]"


def heights(name, keys=""):
    return GROUND + f"heights = {{ file = '{name}'{keys} }}"


def core(slices):
    """A rock of 200 sides, sliced across."""
    turns = [n * math.tau / 200 for n in range(200)]
    corners = [[math.cos(turn), math.sin(turn), z] for turn in turns for z in (0, slices)]
    return f"[rock.r]\nshape.convex = {corners}\njoint_sets = [{{ dip_deg = 0, spacing = 1 }}]"


def boreholes(count):
    hole = "{{ cylinder = {{ radius = 3, length = 200 }}, position = {}, rotation_deg = {} }}"
    places = ([n * step % 80 - 40 for step in (17, 29, 43)] for n in range(count))
    holes = (hole.format(place, [n * 37 % 90, 0, n * 11 % 90]) for n, place in enumerate(places))
    return ROCK % "" + f"\nvoids = [{', '.join(holes)}]"


def picture(side, interlaced):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = struct.pack(">IIBBBBB", side, side, 16, 0, 0, 0, interlaced)
    chunks = [(b"IHDR", header), (b"IDAT", zlib.compress(bytes(1000))), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*it) for it in chunks)


def tiff(side, *more):
    """Of one strip of doubles, which the file lacks. A tag is its number, type, count and value."""
    sizes = [(256, 4, 1, side), (257, 4, 1, side), (258, 3, 1, 64), (259, 3, 1, 8), (262, 3, 1, 1)]
    tags = [*sizes, (273, 4, 1, 8), (278, 4, 1, side), (279, 4, 1, 8), (339, 3, 1, 3), *more]
    entries = b"".join(struct.pack("<HHII", *tag) for tag in tags)
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4)


def surface(faces, points="<P id='1'>0 0 0</P><P id='2'>0 999 0</P><P id='3'>999 0 0</P>"):
    return f"""<LandXML><Units><Metric linearUnit='meter'/></Units><Surfaces><Surface name='s'>
    <Definition surfType='TIN'><Pnts>{points}</Pnts><Faces>{"<F>1 2 3</F>" * faces}</Faces>
    </Definition></Surface></Surfaces></LandXML>"""


def scattered(count):
    """Rows of a thousand, of which no two are in line."""
    row = [f"{n * 5 + n * n % 3} " for n in range(1000)]
    ends = (f"{n * 5 + n * n % 7 / 7:.1f} 0\n" for n in range(count // 1000))
    return "".join(end.join(row) + end for end in ends)


def buffers(count, size):
    listed = [{"uri": "a.bin", "byteLength": size}] * count
    return json.dumps({"asset": {"version": "2.0"}, "buffers": listed})


def gltf(rest):
    return '{"asset": {"version": "2.0"}, ' + rest + "}"


def nested_includes():
    return {f"{n}.toml": f"format = 1\ninclude.i.file = '{n + 1}.toml'" for n in range(12)}


def nested_nodes(depth, repeats):
    """A COLLADA file whose every node has the next so many times, and the last a triangle."""
    nodes = "".join(
        f"<node id='n{n}'>" + f"<instance_node url='#n{n + 1}'/>" * repeats + "</node>"
        for n in range(depth)
    )
    return f"""<COLLADA><library_geometries><geometry id='g'><mesh><source id='s'>
    <float_array id='a' count='9'>0 0 0 1 0 0 0 1 0</float_array><technique_common>
    <accessor source='#a' count='3' stride='3'/></technique_common></source><vertices id='v'>
    <input semantic='POSITION' source='#s'/></vertices><triangles count='1'>
    <input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles></mesh></geometry>
    </library_geometries><library_nodes>{nodes}
    <node id='n{depth}'><instance_geometry url='#g'/></node></library_nodes><library_visual_scenes>
    <visual_scene id='w'><node><instance_node url='#n0'/></node></visual_scene>
    </library_visual_scenes><scene><instance_visual_scene url='#w'/></scene></COLLADA>"""


def robot(links):
    joint = "<joint name='j{0}' type='fixed'><parent link='l0'/><child link='l{0}'/></joint>"
    parts = [f"<link name='l{n}'/>" for n in range(links)] + [
        joint.format(n) for n in range(1, links)
    ]
    return "<robot name='r'>" + "".join(parts) + "</robot>"


def includes(count, file):
    return "".join(f"include.i{n}.file = '{file}'\n" for n in range(count))


GRID = "ncols 20000\nnrows 20000\nxllcorner 0\nyllcorner 0\ncellsize 1\n0 0 0"
SCALE = ", spacing = 1.0, range = [0, 1]"
ROCK = "[rock.r]\ndensity = 2000\nshape = { box = [100, 100, 100] }\njoint_sets = [%s]"
SETS = ", ".join(
    f"{{ dip_deg = {dip}, dip_direction_deg = {way}, spacing = 1 }}"
    for dip, way in [(0, 0), (90, 0), (90, 90)]
)
COLLISION = "<collision><geometry><sphere radius='1'/></geometry></collision>"
NAMESPACES = " ".join(f"xmlns:n{n}='u'" for n in range(2000))
CRAWLER = (ROOT / "scenes/machines/crawler.toml").read_text().replace("format = 1", "")

# The scene, its files, and what the message holds. A number stands for a file of so many bytes,
# and a function makes a long text only when it is needed.
CASES = {
    "scene bytes": ("include.i.file = 'a.toml'", {"a.toml": 33 << 20}, "32 MiB"),
    "a file without end": ("include.i.file = '/dev/zero'", {}, "not a plain file"),
    "a table without end": (LOG.replace("a.csv", "/dev/zero"), {}, "not a plain file"),
    "scene bytes in all": (
        includes(5, "a.toml"),
        {"a.toml": lambda: "format = 1\n#" + "x" * (8 << 20)},
        "32 MiB in all",
    ),
    "nested lists": ("a = " + "[" * 100_000, {}, "scene.toml:2"),
    "nested keys": ("a." * 100_000 + "a = 1", {}, "scene.toml"),
    "nested includes": ("include.i.file = '0.toml'", nested_includes(), "8 deep"),
    "includes": (includes(1001, "a.toml"), {"a.toml": "format = 1"}, "1000 includes"),
    "links of a file": (includes(1, "a.urdf"), {"a.urdf": robot(501)}, "500"),
    "links of a scene": (includes(21, "a.urdf"), {"a.urdf": robot(500)}, "10000 links"),
    "links of a track": (CRAWLER.replace("links = 44", "links = 5001"), {}, "5000"),
    "blocks": (ROCK % SETS, {}, "20000 blocks"),
    "pieces left by voids": (boreholes(100), {}, "voids cut it into more than 20000"),
    "faces of a rock": (core(2600), {}, "500000 faces"),
    "work of cutting a rock": (core(500), {}, "1e9 tests"),
    "cells": (GROUND + "size = [1e4, 1e4]\ncell = 0.1", {}, "4e9"),
    "cells along a side": (GROUND + "size = [2e5, 1]\ncell = 0.1", {}, "1e6 along"),
    "particles of a block": (
        "[particles.p]\nsoil = 'sand-1'\nradius = 0.01\nsize = [9, 9, 9]",
        {},
        "max_count",
    ),
    "particles of a bed": (
        GROUND + "model = 'granular'\nsize = [90, 90]\ndiameters = [0.04, 0.06]",
        {},
        "max_count",
    ),
    "particles of a solid": (
        "[solid.s]\nsoil = 'forest'\nsize = [50, 50, 1]\nspacing = 0.02",
        {},
        "1e7",
    ),
    "particles of an implicit solid": (
        "[solid.s]\nsoil = 'forest'\nsize = [1, 1, 1]\nspacing = 0.02\nmethod = 'implicit'",
        {},
        "cube of 18",
    ),
    "particles of a long implicit solid": (
        "[solid.s]\nsoil = 'forest'\nsize = [300, 0.2, 0.2]\nspacing = 0.1\nmethod = 'implicit'",
        {},
        "20000 in any shape",
    ),
    "substeps of a solid": (
        "simulation.step = 1\nsoil.steel = { base = 'forest', youngs_modulus = 2e11 }\n"
        "[solid.s]\nsoil = 'steel'\nsize = [0.1, 0.1, 0.1]\nspacing = 0.01\nmethod = 'fast'",
        {},
        "100000 in a step",
    ),
    "substeps of a large solid": (
        "soil.rock = { base = 'forest', youngs_modulus = 2e11 }\n"
        "[solid.s]\nsoil = 'rock'\nsize = [4.95, 4.95, 4.95]\nspacing = 0.05",
        {},
        "1000 in a step",
    ),
    "memory of a solid": (
        "[solid.s]\nsoil = 'forest'\nsize = [40, 40, 0.6]\nspacing = 0.05",
        {},
        "cannot give",
    ),
    "memory of blocks": (
        "[rock.r]\nshape.box = [10, 10, 10]\njoint_sets = [{ dip_deg = 0, spacing = 0.4 }, "
        "{ dip_deg = 90, spacing = 0.4 }, { dip_deg = 90, dip_direction_deg = 90, spacing = 0.4 }]",
        {},
        "cannot give",
    ),
    "memory of particles": (
        "[particles.p]\nsoil = 'sand-1'\nradius = 0.05\nsize = [9, 9, 9]",
        {},
        "cannot give",
    ),
    "memory of a bed": (
        GROUND + "model = 'granular'\nsize = [20, 20]\ndepth = 1\ndiameters = [0.08, 0.09]",
        {},
        "cannot give",
    ),
    "memory of heights": (
        heights("a.asc") + "\nsize = [7000, 7000]\ncell = 1",
        {"a.asc": lambda: GRID + " 0" * 49_000_000},
        "cannot give",
    ),
    "heights that a file lacks": (
        heights("a.asc") + "\nsize = [7000, 7000]\ncell = 1",
        {"a.asc": GRID},
        "ends after 3",
    ),
    "memory of real time": ("simulation.real_time.memory = 2e9", {}, "cannot give"),
    "heights": (
        heights("a.asc") + "\nsize = [19000, 19000]\ncell = 1",
        {"a.asc": GRID},
        "64000000",
    ),
    "bytes of a grid": (heights("a.asc"), {"a.asc": 17 << 30}, "limit"),
    "bytes of points": (heights("a.xyz"), {"a.xyz": 2 << 30}, "limit"),
    "bytes of LandXML": (heights("a.xml"), {"a.xml": 2 << 30}, "limit"),
    "bytes decompressed at once": (
        heights("a.png", SCALE) + "\nsize = [10, 10]",
        {"a.png": picture(30_000, 1)},
        "limit",
    ),
    "bytes decompressed in all": (
        heights("a.png", SCALE) + "\nsize = [10, 10]",
        {"a.png": picture(200_000, 0)},
        "limit",
    ),
    "nesting of LandXML": (heights("a.xml"), {"a.xml": "<LandXML>" + "<a>" * 100_000}, "256"),
    "bytes of a mesh": (mesh("a.stl"), {"a.stl": 257 << 20}, "256 MiB"),
    "triangles": (
        mesh("a.obj"),
        {"a.obj": lambda: "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "f 1 2 3\n" * 2_000_001},
        "2000000",
    ),
    "memory of a mesh": (
        mesh("a.obj"),
        {"a.obj": lambda: "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "f 1 2 3\n" * 1_900_000},
        "cannot give",
    ),
    "memory of vertices": (
        mesh("a.obj"),
        {"a.obj": lambda: "v 0 0 0\n" * 30_000_000},
        "cannot give",
    ),
    "memory of a scene": (
        includes(1, "a.toml"),
        {"a.toml": lambda: "format = 1\na = [" + "[1]," * 7_000_000 + "]"},
        "cannot give",
    ),
    "memory of nested lists": (
        "a = [" + ("[" * 30 + "]" * 30 + ",") * 50_000 + "]",
        {},
        "cannot give",
    ),
    "memory of dotted keys": (
        "".join(f"[a{n}.1.2.3.4.5.6.7]\n" for n in range(150_000)),
        {},
        "cannot give",
    ),
    "memory of keys like numbers": (
        "".join(f"[{n}.1]\n" for n in range(700_000)),
        {},
        "cannot give",
    ),
    "memory of blank lines": (
        includes(1, "a.toml"),
        {"a.toml": lambda: "\n" * 13_000_000},
        "cannot give",
    ),
    "memory of bodies": (
        "".join(f"[body.b{n}]\nmotion = 'static'\n" for n in range(66_000)),
        {},
        "cannot give",
    ),
    "memory of small includes": (
        includes(999, "a.toml"),
        {"a.toml": "format = 1\n" + BODY + "shapes = [" + "{ sphere = 1 }," * 2000 + "]"},
        "cannot give",
    ),
    "memory of URDF": (
        includes(1, "a.urdf"),
        {"a.urdf": lambda: f"<robot><link name='l'>{COLLISION * 450_000}</link></robot>"},
        "cannot give",
    ),
    "memory of attributes": (
        mesh("a.dae"),
        {"a.dae": lambda: "<COLLADA>" + "<a b='' c='' d='' e='' f=''/>" * 1_500_000 + "</COLLADA>"},
        "cannot give",
    ),
    "memory of namespaces": (
        includes(1, "a.urdf"),
        {"a.urdf": lambda: f"<robot {NAMESPACES}>" + "<a xmlns:z='u'/>" * 200_000 + "</robot>"},
        "cannot give",
    ),
    "memory of an array of COLLADA": (
        mesh("a.dae"),
        {"a.dae": lambda: nested_nodes(0, 0).replace("0 0 0 1", "0 " * 36_000_000 + "1")},
        "cannot give",
    ),
    "memory of JSON": (
        mesh("a.gltf"),
        {"a.gltf": lambda: gltf('"nodes": [' + '{"mesh": 0},' * 1_000_000 + "{}]")},
        "cannot give",
    ),
    "memory of an accessor": (
        mesh("a.gltf"),
        {
            "a.gltf": gltf(
                '"accessors": [{"componentType": 5126, "type": "VEC3", "count": 15000000}],'
                '"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]'
            )
        },
        "cannot give",
    ),
    "memory of binary STL": (
        mesh("a.stl"),
        {"a.stl": lambda: bytes(80) + struct.pack("<I", 2_000_000) + bytes(100_000_000)},
        "cannot give",
    ),
    "a long STL file that is cut short": (
        mesh("a.stl"),
        {"a.stl": lambda: bytes(80) + struct.pack("<I", 2_000_000) + b"\xb5" * 99_000_000},
        "but it has the bytes of",
    ),
    "empty facets": (
        mesh("a.stl"),
        {"a.stl": lambda: "solid\n" + "facet\n" * 17_000_000 + "endsolid\n"},
        "2000000 triangles",
    ),
    "lists of a polylist": (
        mesh("a.dae"),
        {
            "a.dae": nested_nodes(0, 0)
            .replace("triangles", "polylist")
            .replace("<p>", f"<vcount>{'0 ' * 100_000}</vcount>{'<p/>' * 100_000}<p>")
        },
        "only one",
    ),
    "a key": (f"[body.{'a' * 1_000_000}]\nmass = 1", {}, "256 bytes"),
    "a quote that is never closed": (
        LOG,
        {"a.csv": lambda: 'time,x,y,z\n0,0,0,0\n1,0,0,"0\n' + f"{'2,0,0,0':999}\n" * 199_000},
        "a.csv:3: this row is longer",
    ),
    "a heading of points": (
        heights("a.xyz"),
        {"a.xyz": lambda: "a" * 100_000_000 + " b c\n0 0 0"},
        "bytes in a line",
    ),
    "a point of LandXML": (
        heights("a.xml"),
        {"a.xml": lambda: surface(0, f"<P>{'1 ' * 140_000_000}&amp;1</P>")},
        "bytes in a point",
    ),
    "memory of logs": (
        "".join(LOG.replace("body.b", f"body.b{n}") + "\n" for n in range(9)),
        {"a.csv": lambda: "time,x,y,z\n" + "".join(f"{n},0,0,0\n" for n in range(200_000))},
        "cannot give",
    ),
    "corners of a face": (
        mesh("a.obj"),
        {"a.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf" + " 1 2 3" * 4000},
        "10000",
    ),
    "nesting of nodes": (mesh("a.dae"), {"a.dae": nested_nodes(100, 1)}, "64"),
    "repeats of nodes": (mesh("a.dae"), {"a.dae": nested_nodes(40, 2)}, "2000000"),
    "nesting of XML": (
        mesh("a.dae"),
        {"a.dae": "<COLLADA>" + "<a>" * 100_000 + "</a>" * 100_000 + "</COLLADA>"},
        "a.dae",
    ),
    "nesting of JSON": (mesh("a.gltf"), {"a.gltf": '{"extras":' + "[" * 100_000}, "a.gltf"),
    "nodes of XML": (
        mesh("a.dae"),
        {"a.dae": lambda: "<COLLADA>" + "<a/>" * 4_000_001 + "</COLLADA>"},
        "4000000",
    ),
    "bytes of a table": (LOG, {"a.csv": 257 << 20}, "256 MiB"),
    "rows of a table": (LOG, {"a.csv": lambda: "time,x\r\n" + "1,0\r\n" * 50_000_000}, "200000"),
    "a line of a table": (LOG, {"a.csv": lambda: "time,x\n" + "," * 100_000_000}, "1 MiB"),
    "points": (heights("a.xyz"), {"a.xyz": lambda: "0 0 0\n" * 30_000_001}, "30000000"),
    "scattered points": (heights("a.xyz"), {"a.xyz": lambda: scattered(10_001_000)}, "10000000"),
    "memory of points": (
        heights("a.xyz"),
        {"a.xyz": lambda: "0 0 0\n" * 29_000_000},
        "cannot give",
    ),
    "memory of triangles": (
        heights("a.xyz"),
        {"a.xyz": lambda: scattered(6_000_000)},
        "cannot give",
    ),
    "faces": (heights("a.xml"), {"a.xml": lambda: surface(20_000_001)}, "20000000"),
    "samples of triangles": (
        heights("a.xml", ", spacing = 1.0"),
        {"a.xml": surface(2000)},
        "500000000",
    ),
    "a strip of a TIFF": (
        heights("a.tif", ", spacing = 1.0") + "\nsize = [10, 10]",
        {"a.tif": tiff(9000)},
        "in a strip",
    ),
    "memory of a strip": (
        heights("a.tif", ", spacing = 1.0") + "\nsize = [7000, 3000]\ncell = 1",
        {"a.tif": tiff(8000)},
        "cannot give",
    ),
    "a text of a TIFF": (
        heights("a.tif"),
        {"a.tif": tiff(9, (42113, 2, 1 << 31, 8))},
        "longer than",
    ),
    "buffers of glTF": (
        mesh("a.gltf"),
        {"a.gltf": buffers(9, 1 << 27), "a.bin": 1 << 27},
        "256 MiB",
    ),
    "surfaces of LandXML": (
        heights("a.xml"),
        {"a.xml": "<LandXML><Surfaces>" + "<Surface name='a'></Surface>" * 10_001},
        "10000",
    ),
}

# What is within these limits has to be read before they are known to be passed.
CAPS = {
    "memory of blocks": {"memory": 400 << 20},
    "nodes of XML": {"memory": 1 << 30},
    "faces": {"memory": 1 << 30, "seconds": 60},
    "scattered points": {"memory": 1 << 30, "seconds": 60},
}


@pytest.mark.parametrize("case", CASES)
def test_a_scene_past_a_limit_is_refused_in_little_memory_and_time(case, tmp_path):
    scene, files, expected = CASES[case]
    for name, content in (files | {"scene.toml": "format = 1\n" + scene}).items():
        content = content() if callable(content) else content
        with (tmp_path / name).open("wb") as file:
            if isinstance(content, int):
                file.truncate(content)
            else:
                file.write(content if isinstance(content, bytes) else content.encode())
    result = capped(BUILT / "gault", "check", tmp_path / "scene.toml", **CAPS.get(case, {}))
    assert result.returncode == 2, result.stderr[:1000]
    assert len(result.stderr) < 1000
    assert expected in result.stderr


def sheet(side):
    """A rough grid as binary STL."""
    corner = [
        [struct.pack("<3f", x, y, x * y % 7 / 9) for y in range(side + 1)] for x in range(side + 1)
    ]
    facets = (
        bytes(12) + corner[x + 1][y] + corner[x][y + 1] + corner[x + far][y + far] + bytes(2)
        for x in range(side)
        for y in range(side)
        for far in (0, 1)
    )
    return bytes(80) + struct.pack("<I", 2 * side**2) + b"".join(facets)


@pytest.mark.parametrize(
    "scene",
    [
        mesh("a.stl"),
        mesh("a.stl").replace("mesh.", "convex."),
        "".join(f"[body.b{n}]\nmotion = 'static'\n" for n in range(17_000)),
    ],
    ids=["mesh", "hull", "bodies"],
)
def test_a_large_scene_is_refused_under_every_cap_up_to_the_one_that_it_loads_in(scene, tmp_path):
    (tmp_path / "a.stl").write_bytes(sheet(350))
    (tmp_path / "scene.toml").write_text("format = 1\n" + scene)
    command = BUILT / "gault", "check", tmp_path / "scene.toml"
    results = (capped(*command, memory=megabytes << 20) for megabytes in range(80, 400, 10))
    assert "cannot give" in next(results).stderr
    first = next(it for it in results if "cannot give" not in it.stderr)
    assert first.returncode == 0, first.stderr[:1000]


@pytest.mark.parametrize(
    ("start", "limit"), [("3 1000001", "1000000"), ("3 9 1 27 27 10000001", "10000000")]
)
def test_a_contact_problem_past_a_limit_is_refused(start, limit, tmp_path):
    (tmp_path / "a.dat").write_text(start)
    result = capped(BUILT / "gault", "solve", tmp_path / "a.dat")
    assert result.returncode == 2
    assert f"from 0 to {limit}\n" in result.stderr


def test_an_fmu_that_could_not_load_its_scene_is_not_packed(tmp_path):
    thirds = ",".join([str(1 / 3)] * 4)
    rows = "".join(f"{n},{thirds}\n" for n in range(200_000))
    (tmp_path / "a.csv").write_text("time,x,y,z,yaw_rad\n" + rows)
    lift = "\n[body.c]\nmotion = 'prescribed'\npath.file = 'a.csv'"
    (tmp_path / "scene.toml").write_text("format = 1\n" + LOG + lift)
    command = BUILT / "gault", "fmu", tmp_path / "scene.toml", "-o", tmp_path / "a.fmu"
    result = capped(*command, memory=8 << 30)
    assert result.returncode == 2
    assert "thin the logs" in result.stderr
    assert not (tmp_path / "a.fmu").exists()


def test_a_host_is_refused_bodies_substeps_and_threads_past_their_limits(tmp_path):
    flags = [
        "-std=c99",
        "-Wall",
        "-Wextra",
        "-Werror",
        f"-I{ROOT / 'include'}",
        "-o",
        tmp_path / "host",
    ]
    libraries = [f"-L{BUILT}", "-lgault", f"-Wl,-rpath,{BUILT}"]
    subprocess.run(["cc", *flags, ROOT / "tests/c/limits/main.c", *libraries], check=True)
    result = capped(tmp_path / "host", memory=4 << 30)
    assert result.returncode == 0, result.stdout + result.stderr
    for message, expected in zip(
        result.stdout.splitlines(), ["1e6 steps", "256", "1048576"], strict=True
    ):
        assert expected in message
