//! Laboratory tests of the solid.

use super::{block, mean, run, with};
use gault::*;

pub const METHODS: [SolidMethod; 2] = [SolidMethod::Fast, SolidMethod::Implicit];

pub fn weightless(step: f64) -> World {
    World::new(&with(|def: &mut SimulationDef| (def.step, def.gravity) = (step, [0.0; 3]))).unwrap()
}

/// A soil that neither dilates nor compacts.
pub fn material(modulus: f64, ratio: f64, friction_deg: f64, cohesion: f64) -> SoilDef {
    with(|soil: &mut SoilDef| {
        (soil.density, soil.youngs_modulus, soil.poissons_ratio) = (2000.0, modulus, ratio);
        (soil.friction_angle_deg, soil.cohesion) = (friction_deg, cohesion);
        soil.dilatancy_angle_deg = 0.0;
    })
}

pub fn add_solid(world: &mut World, soil: &SoilDef, def: &SolidDef) -> SolidId {
    let soil = world.add_soil("solid soil", soil).unwrap();
    world.add_solid("solid", soil, def).unwrap()
}

/// The paper's free cube of 1 m around the origin, with `side` particles along an edge.
pub fn cube(side: usize, method: SolidMethod) -> SolidDef {
    with(|def: &mut SolidDef| {
        (def.size, def.position, def.spacing) =
            ([1.0; 3], [0.0, 0.0, 0.5], 1.0 / (side - 1) as f64);
        (def.walls, def.base, def.method) = ([Boundary::Free; 2], Boundary::Free, method);
    })
}

pub fn particles(world: &World, solid: SolidId) -> Vec<SolidPoint> {
    let [x, y, z] = world.solid_info(solid).unwrap().counts;
    let at = |index| [index % x, index / x % y, index / x / y];
    (0..x * y * z).map(|index| world.solid_particle(solid, at(index)).unwrap()).collect()
}

/// A smooth body that goes through `points` of time and position.
pub fn add_driven(world: &mut World, shapes: Vec<ShapeDef>, points: &[(f64, [f64; 3])]) -> BodyId {
    let def = with(|def: &mut BodyDef| {
        (def.motion, def.shapes, def.friction) = (Motion::Prescribed, shapes, 0.0);
        def.path = points.iter().map(|&(time, at)| PathPoint::new(time, at, [0.0; 3])).collect();
    });
    world.add_body("", &def).unwrap()
}

fn on_axis(axis: usize, value: f64, others: f64) -> [f64; 3] {
    [0, 1, 2].map(|own| if own == axis { value } else { others })
}

/// Two smooth walls across `axis` that are `widths` apart at those times. Returns the far one.
pub fn add_walls(world: &mut World, axis: usize, widths: &[[f64; 2]]) -> BodyId {
    let wall = |side: f64| {
        let point =
            |&[time, width]: &[f64; 2]| (time, on_axis(axis, side * (width + 0.5) / 2.0, 0.0));
        add_driven(
            world,
            vec![block(on_axis(axis, 0.5, 4.0))],
            &widths.iter().map(point).collect::<Vec<_>>(),
        )
    };
    [-1.0, 1.0].map(wall)[1]
}

/// St Venant–Kirchhoff's force over the first area, per modulus (Eq 36 and 37 of the paper).
pub fn exact_response(stretch: f64) -> f64 {
    stretch * (stretch * stretch - 1.0) / 2.0
}

/// A cube under the dead load that should give it `stretch`. Returns the load that the stretch it
/// takes should need, over that one.
pub fn uniaxial(soil: &SoilDef, mut def: SolidDef, stretch: f64) -> f64 {
    let mut world = weightless(0.25);
    let pull = soil.youngs_modulus * exact_response(stretch);
    (def.base, def.strength) = (Boundary::Slip, Strength::Elastic);
    def.surcharges = vec![SurchargeDef::new(-pull, [1.0; 2])];
    def.surcharges[0].ramp = 2.0;
    if def.method == SolidMethod::Fast {
        world = weightless(0.002);
    }
    let solid = add_solid(&mut world, soil, &def);
    run(&mut world, 3.5, |_| {});
    let (all, [x, y, _]) = (particles(&world, solid), world.solid_info(solid).unwrap().counts);
    let top: Vec<_> = all[all.len() - x * y..].iter().map(|point| point.displacement[2]).collect();
    soil.youngs_modulus * exact_response(1.0 + mean(&top)) / pull
}

/// The force on two walls that shorten a cube to `stretch`, over the exact one. Under a dead load
/// it would buckle.
pub fn shortened(soil: &SoilDef, mut def: SolidDef, stretch: f64) -> f64 {
    let mut world = weightless(if def.method == SolidMethod::Fast { 0.01 } else { 0.25 });
    def.strength = Strength::Elastic;
    add_solid(&mut world, soil, &def);
    let (wall, mut forces) = (add_walls(&mut world, 2, &[[0.0, 1.0], [2.0, stretch]]), Vec::new());
    run(&mut world, 3.0, |_| {});
    run(&mut world, 1.0, |world| forces.push(world.body_wrench(wall).unwrap().force[2]));
    -mean(&forces) / (soil.youngs_modulus * exact_response(stretch))
}

/// The force on the walls that squeeze a cube to `stretch`, over the exact one.
pub fn hydrostatic(soil: &SoilDef, mut def: SolidDef, stretch: f64) -> f64 {
    let mut world = weightless(if def.method == SolidMethod::Fast { 0.01 } else { 0.25 });
    def.strength = Strength::Elastic;
    add_solid(&mut world, soil, &def);
    let walls = [0, 1, 2].map(|axis| add_walls(&mut world, axis, &[[0.0, 1.0], [2.0, stretch]]));
    run(&mut world, 4.0, |_| {});
    let force = mean(&[0, 1, 2].map(|axis| world.body_wrench(walls[axis]).unwrap().force[axis]));
    -force * (1.0 - 2.0 * soil.poissons_ratio) / (soil.youngs_modulus * exact_response(stretch))
}

/// The soil of the paper's plasticity tests.
pub fn dolarevic() -> SoilDef {
    material(91e6, 0.3, 22.0, 14e3)
}

/// The share of its volume that a cube has lost for good, once squeezed to each of `pressures`.
/// Both are found from the walls alone.
pub fn compaction(soil: &SoilDef, def: &SolidDef, pressures: &[f64]) -> Vec<f64> {
    let mut world = weightless(if def.method == SolidMethod::Fast { 0.005 } else { 0.02 });
    add_solid(&mut world, soil, def);
    let walls = [0, 1, 2].map(|axis| add_walls(&mut world, axis, &[[0.0, 1.0], [5.0, 0.95]]));
    let (step, stiffness) =
        (world.settings().step, soil.youngs_modulus / (1.0 - 2.0 * soil.poissons_ratio));
    let mut curve = vec![[0.0; 2]];
    run(&mut world, 5.0, |world| {
        // An explicit step's mean force is that of its middle.
        let lag = if def.method == SolidMethod::Fast { step / 2.0 } else { 0.0 };
        let width = 1.0 - 0.01 * (world.time() - lag);
        let pressure = world.body_wrench(walls[2]).unwrap().force[2] / width.powi(2);
        let elastic = (0..20)
            .fold(1.0, |stretch: f64, _| (1.0 - 2.0 * pressure * stretch / stiffness).sqrt());
        curve.push([pressure, 1.0 - (width / elastic).powi(3)]);
    });
    let at = |&pressure: &f64| {
        let [[a, low], [b, high]] =
            *curve.array_windows().find(|[_, next]| next[0] >= pressure).unwrap();
        low + (high - low) * (pressure - a) / (b - a)
    };
    pressures.iter().map(at).collect()
}

/// A cube is squeezed by `strain` between platens, while free walls press on its sides. With slip
/// walls in `def`, that is plane strain. Returns the axial and the lateral stress as it flows.
pub fn failure_stresses(soil: &SoilDef, def: &SolidDef, confinement: f64, strain: f64) -> [f64; 2] {
    let mut world = weightless(if def.method == SolidMethod::Fast { 0.01 } else { 0.05 });
    let solid = add_solid(&mut world, soil, def);
    let platen = add_walls(&mut world, 2, &[[0.0, 1.0], [2.0, 1.0 - strain]]);
    let mut walls = Vec::new();
    for axis in (0..2).filter(|&axis| def.walls[axis] == Boundary::Free) {
        for side in [-1.0, 1.0] {
            let wall = with(|def: &mut BodyDef| {
                (def.shapes, def.mass, def.friction) =
                    (vec![block(on_axis(axis, 0.5, 4.0))], Some(100.0), 0.0);
                def.position = on_axis(axis, side * 0.75, 0.0);
            });
            let wall = world.add_body("", &wall).unwrap();
            world
                .set_collision_filter(
                    wall,
                    &with(|filter: &mut CollisionFilter| filter.ignore_groups = u32::MAX),
                )
                .unwrap();
            let mut ram = JointDef::new(JointType::Prismatic, [0.0; 3]);
            ram.axis = Some(on_axis(axis, -side, 0.0));
            ram.motor = Some(MotorDef::new(Control::Effort, 0.0, confinement));
            ram.motor.as_mut().unwrap().commands = vec![[0.0, 0.0], [0.5, confinement]];
            world.add_joint("", None, wall, &ram).unwrap();
            walls.push(wall);
        }
    }
    run(&mut world, 1.5, |_| {});
    let mut stresses = [Vec::new(), Vec::new()];
    run(&mut world, 0.5, |world| {
        let all = particles(world, solid);
        let extent =
            |axis: usize| 2.0 * all.iter().map(|point| point.position[axis]).fold(0.0, f64::max);
        let force = |body, axis: usize| world.body_wrench(body).unwrap().force[axis];
        stresses[0].push(force(platen, 2) / (extent(0) * extent(1)));
        stresses[1].push(force(walls[1], 0) / (extent(1) * extent(2)));
    });
    stresses.map(|values| mean(&values))
}

/// The friction angle (degrees) that those stresses show in a soil without cohesion.
pub fn mobilised_angle([axial, lateral]: [f64; 2]) -> f64 {
    ((axial - lateral) / (axial + lateral)).asin().to_degrees()
}

/// The settlement (mm) at 0.1 m steps from the middle of 1 kN on 0.4 m square.
pub fn footprint(spacing: f64, method: SolidMethod) -> Vec<f64> {
    let mut world = weightless(if method == SolidMethod::Fast { 0.01 } else { 0.5 });
    let def = with(|def: &mut SolidDef| {
        (def.size, def.spacing, def.walls) = ([1.2, 1.2, 0.6], spacing, [Boundary::Free; 2]);
        (def.method, def.strength) = (method, Strength::Elastic);
        def.surcharges = vec![SurchargeDef::new(1e3 / 0.16, [0.4; 2])];
        def.surcharges[0].ramp = 0.5;
    });
    let solid = add_solid(&mut world, &material(1e6, 0.25, 0.0, 0.0), &def);
    run(&mut world, 1.5, |_| {});
    let sinkage = |step| {
        -1e3 * world.solid_point(solid, [0.1 * f64::from(step), 0.0, 0.0]).unwrap().displacement[2]
    };
    (0..7).map(sinkage).collect()
}

/// From a converged finite-element model.
pub const FOOTPRINT: [f64; 7] = [2.024, 1.890, 1.220, 0.519, 0.275, 0.149, 0.052];

/// N_c of a smooth strip 0.9 m wide, after each 10 mm of its travel into undrained clay.
pub fn strip_footing(spacing: f64, cohesion: f64, method: SolidMethod) -> Vec<f64> {
    let mut world = weightless(if method == SolidMethod::Fast { 0.01 } else { 0.05 });
    let def = with(|def: &mut SolidDef| {
        (def.size, def.spacing, def.walls) = ([4.8, 0.2, 1.6], spacing, [Boundary::Slip; 2]);
        def.method = method;
    });
    add_solid(&mut world, &material(10e6, 0.3, 0.0, cohesion), &def);
    let strip = block([0.9, 1.0, 0.2]).at([0.0, 0.0, 0.1]);
    let footing = add_driven(&mut world, vec![strip], &[(0.0, [0.0; 3]), (3.0, [0.0, 0.0, -0.06])]);
    let factor = |_| {
        run(&mut world, 0.5, |_| {});
        world.body_wrench(footing).unwrap().force[2] / (cohesion * 0.9 * 0.2)
    };
    (0..6).map(factor).collect()
}
