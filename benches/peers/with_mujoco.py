"""MuJoCo: conjugate gradients for the spheres, and Newton's method for the chain."""

# It comes first, so that the peer's library counts in its memory.
import scenes  # isort: skip

import mujoco
import numpy as np
from timing import Array, Library


def spheres(count: int, iterations: int) -> None:
    width = scenes.box_width(count)
    planes = [("0 0 0", axis) for axis in ("0 0 1", "1 0 0", "0 1 0")]
    planes += [(f"{width} {width} 0", axis) for axis in ("-1 0 0", "0 -1 0")]
    world = [f'<geom type="plane" size="0 0 1" pos="{at}" zaxis="{axis}"/>' for at, axis in planes]
    for x, y, z in scenes.sphere_centres(count):
        world.append(f'<body pos="{x} {y} {z}"><freejoint/><geom/></body>')
    # Two steps is the shortest time constant that it allows a contact.
    model = mujoco.MjModel.from_xml_string(f"""<mujoco><size memory="6G"/>
        <option timestep="{scenes.SPHERES_STEP}" solver="CG" iterations="{iterations}"
                cone="elliptic" jacobian="sparse"/>
        <default><geom size="{scenes.DIAMETER / 2}" density="{scenes.DENSITY}"
                       friction="{scenes.FRICTION}" solref="{2 * scenes.SPHERES_STEP} 1"
                       solimp="0.95 0.99 0.001"/></default>
        <worldbody>{"".join(world)}</worldbody></mujoco>""")
    data = mujoco.MjData(model)
    scenes.run_spheres(Library(lambda: mujoco.mj_step(model, data), lambda: data.qpos), count)


def chain(count: int, split: int) -> None:
    """Two trees of exact hinges hang from the fixed link, and one soft ball joint joins them."""
    spec, half, links = mujoco.MjSpec(), scenes.LINK_SIZE[0] / 2, scenes.links()
    spec.option.timestep, spec.option.gravity = scenes.CHAIN_STEP / split, scenes.CHAIN_GRAVITY
    load = scenes.LOAD_LINK
    for side, strand in ((1, range(1, load + 1)), (-1, range(count - 1, load, -1))):
        body, pitch = spec.worldbody, 0.0
        for index in strand:
            turn, pitch = links[index].pitch - pitch, links[index].pitch
            body = body.add_body(
                name=str(index),
                pos=side * half * np.array([1 + np.cos(turn), 0, -np.sin(turn)]),
                quat=[np.cos(turn / 2), 0, np.sin(turn / 2), 0],
                mass=links[index].mass,
                inertia=links[index].inertia,
                ipos=[0, 0, 0],
                explicitinertial=True,
            )
            body.add_joint(pos=[-side * half, 0, 0], axis=[0, 1, 0])
    closure = spec.add_equality(
        type=mujoco.mjtEq.mjEQ_CONNECT,
        objtype=mujoco.mjtObj.mjOBJ_BODY,
        name1=str(load),
        name2=str(load + 1),
    )
    closure.data[:3] = [half, 0, 0]
    closure.solimp[:2] = 0.9999
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    ids = [0] + [model.body(str(index)).id for index in range(1, count)]

    def state() -> Array:
        # It would start again, and go on.
        if data.warning[mujoco.mjtWarning.mjWARN_BADQACC].number:
            raise SystemExit("it diverged")
        return np.hstack([data.xpos[ids], data.xmat[ids, ::3]])

    scenes.run_chain(Library(lambda: mujoco.mj_step(model, data), state), split)


if __name__ == "__main__":
    scenes.main(spheres, chain)
