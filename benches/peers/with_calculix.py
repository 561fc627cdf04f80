"""CalculiX, in linear bricks: implicit at the scene's step, or explicit at its own stable one."""

import itertools
import os
import re
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from timing import run_job

import scenes

SIDE, _, LEVELS = scenes.FOOTPRINT_NODES
SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))


def node(i: int, j: int, k: int) -> int:
    return 1 + i + SIDE * (j + SIDE * k)


def deck(procedure: str) -> str:
    cells, top, lines = SIDE - 1, LEVELS - 1, ["*NODE"]
    for i, j, k in itertools.product(range(SIDE), range(SIDE), range(LEVELS)):
        lines.append(f"{node(i, j, k)},{1.2 * i / cells:f},{1.2 * j / cells:f},{0.6 * k / top:f}")
    lines.append("*ELEMENT,TYPE=C3D8,ELSET=SOIL")
    for i, j, k in itertools.product(range(cells), range(cells), range(top)):
        corners = [node(i + a, j + b, k + c) for c in (0, 1) for a, b in SQUARE]
        lines.append(",".join(map(str, [corners[0], *corners])))
    loaded = itertools.product(range(5, 10), range(5, 10), SQUARE)
    shares = Counter(node(i + a, j + b, top) for i, j, (a, b) in loaded)
    lines += [
        f"*NSET,NSET=BASE,GENERATE\n1,{node(cells, cells, 0)}\n*BOUNDARY\nBASE,1,3",
        f"*NSET,NSET=PROBE\n{node(7, 7, top)}",
        "*MATERIAL,NAME=M\n*ELASTIC\n1e6,0.25\n*DENSITY\n1600",
        "*SOLID SECTION,ELSET=SOIL,MATERIAL=M",
        f"*STEP,INC=100000\n{procedure}\n*CLOAD",
        *(f"{number},3,{-1e3 * share / shares.total()}" for number, share in shares.items()),
        "*NODE PRINT,NSET=PROBE\nU\n*END STEP\n",
    ]
    return "\n".join(lines)


def footprint(_: float, method: str) -> None:
    ends = scenes.FOOTPRINT_STEP * np.arange(1, scenes.FOOTPRINT_STEPS + 1)
    keyword = {"implicit": "DIRECT", "explicit": "EXPLICIT"}[method]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "job.inp").write_text(deck(f"*DYNAMIC,{keyword}\n{ends[0]},{ends[-1]}"))
        whole, megabytes, _log = run_job([os.environ["PROGRAM"], "job"], Path(folder))
        printed = Path(folder, "job.dat").read_text()
    times, rises = np.array(re.findall(r"time +(\S+)\s+\d+ +\S+ +\S+ +(\S+)", printed), float).T
    quality = scenes.footprint_quality(-np.interp(ends, times, rises))
    scenes.report(whole / len(ends), megabytes, **quality)


if __name__ == "__main__":
    scenes.main(footprint)
