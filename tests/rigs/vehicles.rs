//! Wheels, tracks and cones on the solid.

use super::solids::add_solid;
use super::{dynamic, mean, run, with, world};
use gault::*;

/// A carriage that draws a load along x, free to rise and fall.
pub struct Carriage {
    pub slider: BodyId,
    /// What bears on the ground.
    pub bodies: Vec<BodyId>,
}

/// What a pass leaves, and the mean force forwards along it.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub rut: f64,
    pub berm: f64,
    pub pull: f64,
}

/// `way` is times and x.
fn add_slider(
    world: &mut World,
    height: f64,
    [mass, damping]: [f64; 2],
    way: &[[f64; 2]],
) -> BodyId {
    let start = [way[0][1], 0.0, height];
    let carriage = with(|def: &mut BodyDef| {
        def.motion = Motion::Prescribed;
        def.path =
            way.iter().map(|&[time, x]| PathPoint::new(time, [x, 0.0, height], [0.0; 3])).collect();
    });
    let slider = with(|def: &mut BodyDef| {
        (def.mass, def.inertia, def.position) =
            (Some(mass), Some([1.0, 1.0, 1.0, 0.0, 0.0, 0.0]), start);
    });
    let [carriage, slider] = [carriage, slider].map(|def| world.add_body("", &def).unwrap());
    let mut lift = JointDef::new(JointType::Prismatic, start);
    lift.axis = Some([0.0, 0.0, 1.0]);
    // As a suspension's, so that being set down is no blow.
    lift.damping = damping;
    world.add_joint("", Some(carriage), slider, &lift).unwrap();
    slider
}

/// The spin that runs a rim of `radius` along `way` with `slip`.
fn spin_motor(way: &[[f64; 2]], radius: f64, slip: f64) -> MotorDef {
    let mut motor = MotorDef::new(Control::Speed, 0.0, 1e6);
    for [[start, from], [end, to]] in way.array_windows() {
        let spin = (to - from) / (end - start) / (radius * (1.0 - slip));
        motor.commands.extend([[start + 1e-3, spin], [end - 1e-3, spin]]);
    }
    motor
}

/// A wheel 1 m tall and 0.45 m wide.
pub fn add_wheel(world: &mut World, mass: f64, slip: f64, way: &[[f64; 2]]) -> Carriage {
    let (slider, hub) = (add_slider(world, 0.5, [10.0, 5e3], way), [way[0][1], 0.0, 0.5]);
    let mut wheel = dynamic(Shape::Cylinder { radius: 0.5, length: 0.45 }, mass - 10.0, hub);
    wheel.friction = 0.6;
    let wheel = world.add_body("wheel", &wheel).unwrap();
    let mut axle = JointDef::new(JointType::Hinge, hub);
    (axle.axis, axle.motor) = (Some([0.0, 1.0, 0.0]), Some(spin_motor(way, 0.5, slip)));
    world.add_joint("axle", Some(slider), wheel, &axle).unwrap();
    Carriage { slider, bodies: vec![wheel] }
}

/// The forest machine's bogie under its quarter of the weight.
pub fn bogie(slip: f64, way: &[[f64; 2]]) -> (World, Carriage) {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/machines/bogie.toml");
    let mut world = Scene::load(file, &["simulation.step=0.01"]).unwrap().build().unwrap();
    let slider = add_slider(&mut world, 0.51, [500.0, 5e3], way);
    let [beam, wheel] = ["beam", "front_wheel"].map(|name| world.find_body(name).unwrap());
    let mut pivot = JointDef::new(JointType::Hinge, [0.0, 0.0, 0.51]);
    pivot.axis = Some([0.0, 1.0, 0.0]);
    world.add_joint("pivot", Some(slider), beam, &pivot).unwrap();
    let mut drive = JointDef::new(JointType::Hinge, [0.6, 0.0, 0.51]);
    (drive.axis, drive.motor) = (Some([0.0, 1.0, 0.0]), Some(spin_motor(way, 0.46, slip)));
    world.add_joint("drive", Some(beam), wheel, &drive).unwrap();
    let bodies = world.bodies().collect();
    (world, Carriage { slider, bodies })
}

pub fn lane(size: [f64; 3], spacing: f64, method: SolidMethod) -> SolidDef {
    with(|def: &mut SolidDef| (def.size, def.spacing, def.method) = (size, spacing, method))
}

pub fn forest() -> SoilDef {
    SoilDef::library("forest").unwrap()
}

impl Carriage {
    /// Runs until `end`. The pull is of the last second, and the ground is that of `stretch` in x.
    pub fn pass(&self, world: &mut World, solid: SolidId, end: f64, stretch: [f64; 2]) -> Pass {
        let mut pulls = Vec::new();
        run(world, end - world.time(), |world| {
            let pull = self.bodies.iter().map(|&body| world.body_wrench(body).unwrap().force[0]);
            pulls.extend((world.time() > end - 1.0).then(|| pull.sum::<f64>()));
        });
        let level = |y: f64| {
            let x = |index| stretch[0] + (stretch[1] - stretch[0]) * f64::from(index) / 20.0;
            let height = |index| world.solid_height_at(solid, [x(index), y]).unwrap().unwrap();
            mean(&(0..=20).map(height).collect::<Vec<_>>())
        };
        let berm =
            (0..12).map(|index| level(0.2 + 0.03 * f64::from(index))).fold(f64::MIN, f64::max);
        Pass { rut: -mean(&[-0.1, 0.0, 0.1].map(level)), berm, pull: mean(&pulls) }
    }
}

pub fn wheel_pass(
    soil: &SoilDef,
    mass: f64,
    slip: f64,
    spacing: f64,
    method: SolidMethod,
    step: f64,
) -> Pass {
    let mut world = world(step);
    let solid = add_solid(&mut world, soil, &lane([3.0, 1.2, 0.45], spacing, method));
    let wheel = add_wheel(&mut world, mass, slip, &[[0.0, -1.0], [0.3, -1.0], [2.3, 1.0]]);
    wheel.pass(&mut world, solid, 2.3, [-0.4, 0.3])
}

pub fn bogie_pass(slip: f64, method: SolidMethod) -> Pass {
    let (mut world, bogie) = bogie(slip, &[[0.0, 0.0], [0.3, 0.0], [2.8, 2.5]]);
    let mut def = lane([5.1, 1.35, 0.45], 0.15, method);
    def.position[0] = 1.25;
    let solid = add_solid(&mut world, &forest(), &def);
    bogie.pass(&mut world, solid, 2.8, [0.6, 1.4])
}

/// A cone 0.2 m wide is struck by 30 kg at 2 m/s, over a rock whose top is at `rock_depth`. Returns
/// its tip's depth after each blow.
pub fn penetrometer(
    soil: &SoilDef,
    spacing: f64,
    rock_depth: Option<f64>,
    blows: usize,
) -> (World, Vec<f64>) {
    let mut world = world(0.005);
    add_solid(&mut world, soil, &lane([1.6, 1.6, 1.0], spacing, SolidMethod::Auto));
    if let Some(depth) = rock_depth {
        let rock = dynamic(Shape::Box { size: [0.6, 0.6, 0.3] }, 280.0, [0.0, 0.0, -depth - 0.15]);
        world.add_body("rock", &rock).unwrap();
    }
    let rim = (0..16).map(|index| f64::from(index) * std::f64::consts::TAU / 16.0);
    let mut points: Vec<_> =
        rim.map(|angle| [0.1 * angle.cos(), 0.1 * angle.sin(), 0.173]).collect();
    points.push([0.0; 3]);
    let mut cone = dynamic(Shape::Convex(Hull::new(&points).unwrap()), 10.0, [0.0; 3]);
    cone.friction = 0.3;
    let cone = world.add_body("cone", &cone).unwrap();
    let mut guide = JointDef::new(JointType::Prismatic, [0.0; 3]);
    guide.axis = Some([0.0, 0.0, -1.0]);
    let guide = world.add_joint("guide", None, cone, &guide).unwrap();
    let mut depths = Vec::new();
    for _ in 0..blows {
        let top = 0.173 - world.joint_report(guide).unwrap().position;
        let mut hammer =
            dynamic(Shape::Box { size: [0.1, 0.1, 0.1] }, 30.0, [0.0, 0.0, top + 0.06]);
        hammer.velocity[2] = -2.0;
        let hammer = world.add_body("", &hammer).unwrap();
        world
            .set_collision_filter(
                hammer,
                &with(|filter: &mut CollisionFilter| filter.ignore_soil = true),
            )
            .unwrap();
        run(&mut world, 0.2, |_| {});
        world.remove_body(hammer).unwrap();
        run(&mut world, 0.1, |_| {});
        depths.push(world.joint_report(guide).unwrap().position);
    }
    (world, depths)
}

/// Rows of Wong's table of soils: n, kc and kphi in SI units, cohesion, and friction angle.
pub const DRY_SAND: [f64; 5] = [1.1, 990.0, 1_528_430.0, 1040.0, 28.0];
pub const SANDY_LOAM: [f64; 5] = [0.7, 5270.0, 1_515_040.0, 1720.0, 29.0];
pub const CLAYEY_SOIL: [f64; 5] = [0.5, 13_190.0, 692_150.0, 4140.0, 13.0];

pub fn bekker_soil([n, kc, kphi, cohesion, friction_deg]: [f64; 5]) -> SoilDef {
    let mut soil = SoilDef::library("sand-2").unwrap();
    (soil.bekker, soil.cohesion, soil.friction_angle_deg) =
        (Some(BekkerDef::new(n, kc, kphi)), cohesion, friction_deg);
    soil
}

/// A driven wheel that is free to rise and fall.
pub struct WheelRig {
    pub radius: f64,
    pub width: f64,
    pub mass: f64,
    pub friction: f64,
    pub slip: f64,
}

impl WheelRig {
    /// It is drawn along `way`, which is times and x.
    pub fn add(&self, world: &mut World, way: &[[f64; 2]], def: &WheelDef) -> BodyId {
        let Self { radius, width, mass, friction, slip } = *self;
        let slider = add_slider(world, radius, [0.02 * mass, 10.0 * mass], way);
        let hub = [way[0][1], 0.0, radius];
        let mut wheel = dynamic(Shape::Cylinder { radius, length: width }, 0.98 * mass, hub);
        wheel.friction = friction;
        let wheel = world.add_body("", &wheel).unwrap();
        world.set_wheel(wheel, def).unwrap();
        let mut axle = JointDef::new(JointType::Hinge, hub);
        (axle.axis, axle.motor) = (Some([0.0, 1.0, 0.0]), Some(spin_motor(way, radius, slip)));
        world.add_joint("", Some(slider), wheel, &axle).unwrap();
        wheel
    }
}
