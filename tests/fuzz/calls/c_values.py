"""Values that the C API is likely to accept, by the names of its arguments and fields.

A key is `owner.name` or just `name`, where the owner is a function or a struct. An entry takes the
case. A definition's other fields keep their defaults, and a dict sets some fields of one.
"""

from watch import ROOT

SCENES = [
    *(f"tests/python/{name}.toml" for name in ["strip", "lane", "dozer", "yard"]),
    *(f"scenes/machines/{name}.toml" for name in ["truck", "bogie", "excavator"]),
    "tests/formats/scene-1.toml",
    "tests/fuzz/calls/inputs.toml",
]
SOILS = ["dirt-1", "sand-1", "gravel-1", "wet-sand-1", "forest", "sandy-loam"]
OVERRIDES = ["simulation.seed=7", "simulation.sleep_time=0.02", "simulation.solver.method='split'"]
CORNERS = [[0, 0, 0], [0.4, 0, 0], [0, 0.4, 0], [0, 0, 0.4]]


def between(low, high):
    return lambda case: case.dice.uniform(low, high)


def one_of(*values):
    def choose(case):
        value = case.dice.choice(values)
        return value(case) if callable(value) else value

    return choose


def vector(*parts):
    return lambda case: [part(case) if callable(part) else part for part in parts]


def some(item, *counts):
    return lambda case: [item(case) for _ in range(case.dice.choice(counts))]


def name_of(*kinds):
    def choose(case):
        return case.dice.choice([it for kind in kinds for it in case.site.names[kind]] or ["none"])

    return choose


def region(case):
    return [case.dice.randrange(*bounds) for bounds in [(3,), (3,), (1, 9), (1, 9)]]


def cells(item):
    return lambda case: [item(case) for _ in range(min(case.area(), 400))]


def over_time(**fields):
    def points(case):
        times = sorted(case.dice.uniform(0, 0.5) for _ in range(case.dice.choice([0, 0, 1, 3])))
        return [{"time": time} | {key: it(case) for key, it in fields.items()} for time in times]

    return points


DEF = one_of({})
UNIT, SIGNED, SIDE = between(0, 1), between(-1, 1), between(0.1, 0.8)
FLAG = one_of(0, 0, 1)
POINT = one_of(vector(SIGNED, SIGNED), [0.1, 0.05])
PLACE = vector(between(-2, 2), between(-2, 2), between(-0.3, 0.8))
MOTION = one_of([0, 0, 0], vector(SIGNED, SIGNED, SIGNED))
ANGLES = one_of([0, 0, 0], [0, 0, 0], vector(*[between(-90, 90)] * 3))
AXIS = one_of([1, 0, 0], [0, 1, 0], [0, 0, 1], MOTION)
GROUND = one_of([0, 0, 0], [0, 0, 0], PLACE)
SHAFT, OIL = name_of("shaft", "joint"), name_of("line", "line", "tank")
BODY = one_of(lambda case: case.id("body_id"))

USUAL = {
    "name": lambda case: f"n{case.dice.randrange(1000)}",
    "soil_def_library.name": one_of(*SOILS),
    "scene_set_parameter.name": name_of("parameter"),
    "scene_set_parameter.value": one_of(1.0, UNIT, between(1, 2000)),
    "quantity": one_of("speed", "pressure", "flow", "torque", "opening", "force"),
    "path": one_of("state", "problem"),
    "contact_problem_solve.path": one_of("problem"),
    "world_write_contact_problem.path": one_of("problem"),
    "scene_load.path": lambda case: str(ROOT / case.dice.choice(SCENES)),
    "toml": lambda case: (ROOT / case.dice.choice(SCENES)).read_text(),
    "worlds": lambda case: case.handles["world"][-case.dice.randint(1, 3) :],
    "overrides": some(one_of(*OVERRIDES), 0, 0, 1),
    "state": lambda case: case.dice.choice(case.states or [b""]),
    "threads": one_of(1, 1, 2, 3),
    "duration": lambda case: case.site.step * case.dice.choice([0.3, 1, 1, 1, 3]),
    "index": one_of(0, 0, 1, 5),
    "since": one_of(0, 1, 20),
    "region": region,
    "depth": between(0, 0.15),
    "top": one_of(0.0),
    "bottom": between(0.05, 0.5),
    "position": PLACE,
    "solid_get_point.position": one_of([0.1, 0.05, -0.2]),
    "vec2": POINT,
    "vec3": MOTION,
    "rotation_deg": ANGLES,
    "velocity": MOTION,
    "angular_velocity": MOTION,
    "orientation": one_of([1, 0, 0, 0], [1, 0, 0, 0], [0.8, 0, 0.6, 0], [0, 0.6, 0, 0.8]),
    "body_state": one_of(DEF, lambda case: case.near_input()),
    "wrench.force": MOTION,
    "wrench.torque": MOTION,
    "axis": AXIS,
    "cuts_towards": AXIS,
    "commands": over_time(value=UNIT),
    "terrain_set_heights.heights": cells(between(-0.3, 0.3)),
    "terrain_set_compaction.values": cells(between(-0.05, 0.05)),
    "signals": some(lambda case: case.id("signal_id"), 0, 1, 1, 3),
    "values": some(SIGNED, 3),
    "rates": some(SIGNED, 3),
    "particles": some(DEF, 1, 5, 30),
    "particle_def.radius": between(0.02, 0.1),
    "probe_set_grid.columns": one_of(2, 5),
    "probe_set_grid.rows": one_of(2, 3),
    "probe_set_grid.spacing": UNIT,
    "simulation_def.step": one_of(0.002, 0.01, 0.02),
    "seed": one_of(0, 1, 2),
    "solver_method": one_of(0, 0, 1, 2, 3, 4, 5),
    "solver_stepper": one_of(0, 0, 0, 0, 1, 2),
    "solver_friction_solver": one_of(*[0] * 12, *range(12)),
    "solver_max_iterations": one_of(30),
    "max_iterations": one_of(30),
    "solver": one_of(*range(12)),
    "particles_simd": FLAG,
    "particles_max_count": one_of(40, 3000, 3000),
    "sleep_time": one_of(0.0, 0.02),
    "particles_park_time": one_of(0.02, 1.0),
    "soil_def": lambda case: case.library_soil(case.dice.choice(SOILS)),
    "terrain_def.size": vector(between(2, 5), between(2, 5)),
    "terrain_def.position": GROUND,
    "terrain_def.cell": one_of(0.1, 0.2),
    "terrain_def.depth": between(0.6, 2),
    "world_add_bed.ground": one_of(
        {"size": [0.4, 0.4], "depth": 0.25, "layers": [], "regions": []}
    ),
    "least_diameter": one_of(0.08),
    "greatest_diameter": one_of(0.1),
    "heights": one_of(None, None, None, {}),
    "height_grid_def.values": some(between(-0.2, 0.2), 9),
    "height_grid_def.columns": one_of(3),
    "height_grid_def.rows": one_of(3),
    "height_grid_def.spacing": one_of([3, 3]),
    "layers": some(DEF, 0, 0, 1),
    "layer_def.depth": between(0.1, 0.3),
    "regions": some(DEF, 0, 0, 1),
    "outline": some(POINT, 3, 4),
    "solid_def.size": vector(between(0.6, 1.4), between(0.6, 1.2), 0.6),
    "solid_def.position": GROUND,
    "solid_def.rotation_deg": one_of([0, 0, 0], [0, 0, 0], ANGLES),
    "solid_def.velocity": one_of([0, 0, 0], MOTION),
    "solid_def.angular_velocity": one_of([0, 0, 0], MOTION),
    "solid_def.spacing": one_of(0.2),
    "solid_def.terrain": one_of([0], lambda case: case.id("terrain_id")),
    "walls": some(one_of(0, 1, 2), 2),
    "base": one_of(0, 0, 1, 2),
    "method": one_of(0, 0, 1, 2),
    "strength": one_of(0, 0, 1, 2),
    "plastic_split": FLAG,
    "gradient_operator": FLAG,
    "surcharges": some(DEF, 0, 0, 1),
    "surcharge_def.pressure": between(0, 1e5),
    "surcharge_def.size": vector(SIDE, SIDE),
    "surcharge_def.position": one_of([0, 0]),
    "field_def.spacing": vector(SIDE, SIDE, SIDE),
    "counts": some(one_of(1, 3), 3),
    "width": SIDE,
    "smoothing": FLAG,
    "shapes": some(DEF, 0, 1, 1, 1, 1, 3),
    "shape_def.kind": one_of(0, 0, 1, 2, 3, 3, 4, 5),
    "shape_def.size": vector(SIDE, SIDE, SIDE),
    "shape_def.radius": between(0.1, 0.4),
    "shape_def.length": SIDE,
    "shape_def.position": MOTION,
    "vertices": one_of(CORNERS),
    "triangles": one_of([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]),
    "motion": one_of(0, 0, 0, 1, 2, 3, 3),
    "body_def.input": FLAG,
    "body_def.mass": one_of(-1.0, between(1, 500), between(1, 500)),
    "body_def.path": one_of([], over_time(position=PLACE)),
    "body_def.center_of_mass": one_of(None, None, None, MOTION),
    "body_def.inertia": one_of(None, None, None, [2, 3, 4, 0.1, 0, 0]),
    "restitution": one_of(0.0, UNIT),
    "delay": one_of(0, 0, 0, 0, 1, 2),
    "load_inputs": one_of(0, 0, 0, 0, 1),
    "world_add_joint.second": one_of([0], BODY, BODY),
    "joint_def.type": one_of(0, 0, 0, 1, 1, 2, 3, 4, 5),
    "anchor": PLACE,
    "second_anchor": PLACE,
    "collide": FLAG,
    "limits": one_of(None, None, [-0.5, 0.5]),
    "motor": one_of(None, {}),
    "rest_position": one_of(None, None, None, None, UNIT),
    "control": one_of(0, 1, 2),
    "max_effort": between(1, 1e4),
    "bond_def.stiffness": one_of(1e7, 1e9),
    "tensile_strength": between(1e3, 1e5),
    "bond_def.cohesion": between(1e3, 1e5),
    "fracture_energy": between(10, 100),
    "shape": one_of({"kind": 0}, {}),
    "voids": some(one_of({"kind": 0, "size": [0.1, 0.1, 2]}), 0, 0, 1),
    "fixed": some(one_of({"kind": 0}), 0, 1),
    "joint_sets": some(DEF, 0, 1, 2),
    "dip_deg": between(0, 90),
    "dip_direction_deg": between(0, 360),
    "joint_set_def.spacing": between(0.3, 0.6),
    "joint_set_def.bond": one_of(None, {}),
    "groups": one_of(1, 2, 3),
    "ignore_groups": one_of(0, 1, 2),
    "ignore_soil": FLAG,
    "ignored": FLAG,
    "wheels": some(BODY, 2, 3),
    "sprockets": some(BODY, 0, 1),
    "links": one_of(24, 30),
    "thickness": one_of(0.03),
    "link_mass": between(2, 15),
    "tension": between(1e3, 1e4),
    "shaft_def.inertia": between(0.1, 2),
    "shaft": SHAFT,
    "input": SHAFT,
    "output": SHAFT,
    "outputs": some(SHAFT, 2),
    "shafts": some(SHAFT, 1, 2),
    "torque_curve": one_of([[50, 200], [150, 400], [250, 300]]),
    "throttle": UNIT,
    "governor": FLAG,
    "converter_def.capacity": between(0.001, 0.02),
    "ratio": between(0.5, 10),
    "ratios": one_of([3.0, 1.0]),
    "reverse_ratios": one_of([], [3.0]),
    "gear": one_of(0.0, 1.0),
    "max_torque": between(10, 1e3),
    "engagement": UNIT,
    "volume": between(1e-4, 1e-2),
    **dict.fromkeys(["inlet", "outlet", "supply", "tank", "a", "b"], OIL),
    "pump_def": one_of({"shaft": None, "flow": 1e-3}, {"displacement": 1e-5}),
    "opening": SIGNED,
    "rated_flow": between(1e-4, 5e-3),
    "open_center": FLAG,
    "load_check": FLAG,
    "relief_valve_def.pressure": between(1e6, 3e7),
    "cylinder_def.joint": name_of("joint"),
    "bore": one_of(0.1),
    "rod": one_of(0.05),
    "hydraulic_motor_def.displacement": between(1e-6, 1e-4),
    "cutting_edge": one_of([[0, -0.4, -0.2], [0, 0.4, -0.2]]),
    "top_edge": one_of([[0, -0.4, 0.3], [0, 0.4, 0.3]], [[-0.3, -0.4, 0.2], [-0.3, 0.4, 0.2]]),
    "face": one_of([1, 0, 0]),
    "teeth": one_of(None, {"count": 4, "length": 0.1, "root_radius": 0.02, "tip_radius": 0.01}),
    "failure_angle": FLAG,
    "inner_shape": one_of([], [], [[-0.5, 0, -0.2], [-0.6, 0, 0.1]]),
    "tyre_stiffness": one_of(-1.0, 2e5),
    "wheel_def.grouser_height": one_of(0.0, 0.02),
    "source_def.body": one_of([0], BODY),
    "source_def.radius": SIDE,
    "rate": between(0, 300),
}
