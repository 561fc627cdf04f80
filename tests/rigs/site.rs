//! A site that buckets, blades and wheels work over at random, for as long as is wanted.

use super::buckets::{CARRYING, CYCLE, SCOOP, bucket, way};
use super::{GRAVITY, blade, dynamic, with};
use gault::*;

const WHEEL_RADIUS: f64 = 0.5;
const WHEEL_MASS: f64 = 500.0;
/// Work starts and ends within this of the middle (m).
const REACH: f64 = 4.5;
/// Tools that start further out than this (m) work inwards, so that no soil piles up out of reach.
const MIDDLE: f64 = 2.5;

pub struct Site {
    pub world: World,
    pub ground: TerrainId,
    dice: u64,
}

impl Site {
    pub fn new(settings: &SimulationDef) -> Self {
        let mut world = World::new(settings).unwrap();
        let soils = ["dirt-1", "sand-1", "gravel-1"]
            .map(|name| world.add_soil(name, &SoilDef::library(name).unwrap()).unwrap());
        let def = with(|def: &mut TerrainDef| {
            (def.size, def.depth, def.layers) =
                ([14.0; 2], 0.5, vec![LayerDef::new(soils[1], 0.2)]);
            def.regions =
                vec![SoilRegionDef::new(soils[2], vec![[1.0, -9.0], [2.0, -9.0], [0.0, 9.0]])];
        });
        let ground = world.add_terrain("ground", soils[0], &def).unwrap();
        Self { world, ground, dice: settings.seed + 1 }
    }

    /// From -1 to 1.
    fn roll(&mut self) -> f64 {
        self.dice = self
            .dice
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.dice >> 11) as f64 / 2f64.powi(52) - 1.0
    }

    /// The highest of three places, or with a `sign` of -1 the lowest, so that the site stays about level.
    fn place(&mut self, sign: f64) -> [f64; 3] {
        let mut place = || {
            let [x, y] = [REACH * self.roll(), REACH * self.roll()];
            [x, y, self.world.terrain_height_at(self.ground, [x, y]).unwrap()]
        };
        [place(), place(), place()]
            .into_iter()
            .max_by(|a, b| (sign * a[2]).total_cmp(&(sign * b[2])))
            .unwrap()
    }

    fn add_tool(&mut self) -> BodyId {
        let (from, to) = (self.place(1.0), self.place(-1.0));
        let spread = if from[0].hypot(from[1]) > MIDDLE { 60.0 } else { 180.0 };
        let heading = (-from[1]).atan2(-from[0]).to_degrees() + spread * self.roll();
        let moved = |points: &[[f64; 5]], by: [f64; 3]| {
            let mut path = way(points, heading);
            for point in &mut path {
                point.time += self.world.time();
                point.position = [0, 1, 2].map(|axis| point.position[axis] + by[axis]);
            }
            path
        };
        let grading = [
            [0.0, -1.5, 0.0, 0.3, 0.0],
            [1.5, -1.0, 0.0, -0.08, 0.0],
            [7.0, 1.5, 0.0, -0.08, 0.0],
            [9.0, 1.0, 0.0, 1.0, 0.0],
        ];
        let tipping = [
            [9.0, 0.0, 0.0, 1.5, CARRYING],
            [10.0, 0.0, 0.0, 1.2, 70.0],
            [11.0, 0.0, 0.0, 1.5, 70.0],
        ];
        let paths = [moved(&grading, from), [moved(&SCOOP, from), moved(&tipping, to)].concat()];
        let is_bucket = self.roll() > -0.5;
        let (mut body, tool) = if is_bucket { bucket(0.02) } else { blade(1.6, 0.5) };
        body.path = paths[usize::from(is_bucket)].clone();
        let id = self.world.add_body("tool", &body).unwrap();
        self.world.set_tool(id, &tool).unwrap();
        id
    }

    /// One that its host draws to another place in a cycle, with slip or skid, and lets rise and fall.
    fn add_wheel(&mut self) -> (BodyId, BodyState) {
        let ([x, y, z], to) = (self.place(1.0), self.place(1.0));
        let velocity = [(to[0] - x) / CYCLE, (to[1] - y) / CYCLE, 0.0];
        let shape = Shape::Cylinder { radius: WHEEL_RADIUS, length: 0.4 };
        let mut def = dynamic(shape, WHEEL_MASS, [x, y, z + WHEEL_RADIUS + 0.1]);
        (def.motion, def.rotation_deg[2]) =
            (Motion::Coupled, velocity[1].atan2(velocity[0]).to_degrees());
        let wheel = self.world.add_body("wheel", &def).unwrap();
        self.world.set_wheel(wheel, &WheelDef::default()).unwrap();
        let turning = (1.1 + 0.3 * self.roll()) / WHEEL_RADIUS;
        let angular_velocity = [-velocity[1] * turning, velocity[0] * turning, 0.0];
        (wheel, BodyState { velocity, angular_velocity, ..self.world.body_state(wheel).unwrap() })
    }

    /// Works for [`CYCLE`] seconds. `step` must advance the world by the time that it is given.
    pub fn cycle(&mut self, mut step: impl FnMut(&mut World, f64)) {
        let (tool, (wheel, mut state)) = (self.add_tool(), self.add_wheel());
        let (world, length) = (&mut self.world, 1.0 / 60.0);
        for _ in 0..(CYCLE / length).round() as usize {
            world.drive_body(wheel, &state).unwrap();
            step(world, length);
            let [on_tool, on_wheel] = [tool, wheel].map(|body| world.body_wrench(body).unwrap());
            let loads = [on_tool.force, on_tool.torque, on_wheel.force, on_wheel.torque];
            assert!(loads.as_flattened().iter().all(|it| it.is_finite()), "at {} s", world.time());
            state.velocity[2] += length * (on_wheel.force[2] / WHEEL_MASS - GRAVITY);
            state.position =
                [0, 1, 2].map(|axis| state.position[axis] + length * state.velocity[axis]);
        }
        [tool, wheel].into_iter().for_each(|body| world.remove_body(body).unwrap());
    }

    /// The soil that it has and has lost (kg), by weighing. Every height must be a number.
    pub fn weigh(&self) -> f64 {
        assert!(super::heights(&self.world, self.ground).iter().all(|it| it.is_finite()));
        let mass = self.world.weigh_terrain(self.ground).unwrap();
        mass.held() + mass.lost - mass.received
    }
}
