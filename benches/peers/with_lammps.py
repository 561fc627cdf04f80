"""LAMMPS: linear springs with shear history, a restitution near 0.2, and ten steps to a blow."""

import math
import os
import re
import tempfile
from pathlib import Path

import numpy as np
from timing import run_job

import scenes


def spheres(count: int, stiffness: float) -> None:
    frequency = math.sqrt(stiffness / (scenes.SPHERE_MASS / 2))
    split = math.ceil(scenes.SPHERES_STEP / (math.pi / frequency / 10))
    law = f"hooke/history {stiffness} NULL {0.9 * frequency} {0.2 * frequency} {scenes.FRICTION} 1"
    width = scenes.box_width(count)
    pile = [
        f"pile\n\n{count} atoms\n1 atom types",
        f"0 {width} xlo xhi\n0 {width} ylo yhi\n0 3 zlo zhi\n\nAtoms\n",
    ]
    for number, (x, y, z) in enumerate(scenes.sphere_centres(count), 1):
        pile.append(f"{number} 1 {scenes.DIAMETER} {scenes.DENSITY} {x} {y} {z}")
    dump = "write_dump all custom {} x y z modify sort id format float %.9g\n"
    script = [
        "units si\natom_style sphere\nboundary f f f\nnewton off\ncomm_modify vel yes",
        f"read_data pile\npair_style gran/{law}\npair_coeff * *",
        "neighbor 0.01 bin\nneigh_modify delay 0 every 1 check yes\nfix move all nve/sphere",
        f"fix g all gravity {scenes.GRAVITY} vector 0 0 -1",
        *(f"fix {axis} all wall/gran {law} {axis}plane 0 {width}" for axis in "xy"),
        f"fix z all wall/gran {law} zplane 0 NULL\ntimestep {scenes.SPHERES_STEP / split}",
        f"run {scenes.SETTLING_STEPS * split}\n{dump.format('before')}",
        f"run {scenes.SPHERES_STEPS * split}\n{dump.format('after')}",
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pile").write_text("\n".join(pile) + "\n")
        _, megabytes, log = run_job([os.environ["PROGRAM"]], Path(folder), "\n".join(script))
        before, after = (np.loadtxt(Path(folder, it), skiprows=9) for it in ("before", "after"))
    wall, busy = re.findall(r"Loop time of (\S+).*?([\d.]+)% CPU use", log, re.DOTALL)[-1]
    times = np.array([1, float(busy) / 100]) * float(wall) / scenes.SPHERES_STEPS
    scenes.report(times, megabytes, **scenes.pile_quality(before, after))


if __name__ == "__main__":
    scenes.main(spheres)
