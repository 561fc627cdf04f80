//! A host's wheels on terrain.

use super::{best_seconds, verdict};
use crate::rigs::vehicles::{DRY_SAND, bekker_soil};
use crate::rigs::{GRAVITY, add_ground, dynamic, with, world};
use gault::*;

const STEP: f64 = 0.001;
const STEPS: u32 = 4000;
const MASS: f64 = 500.0;
const RADIUS: f64 = 0.5;

/// The seconds that a step takes for four wheels 0.4 m wide, which a host draws at 2 m/s with 20 %
/// slip and lets rise and fall.
fn four_wheels(cell: f64, tyre_stiffness: Option<f64>) -> f64 {
    let start = || {
        let mut world = world(STEP);
        add_ground(&mut world, &bekker_soil(DRY_SAND), |def| {
            (def.size, def.cell) = ([40.0, 6.0], cell)
        });
        let wheels = [[1.4, 0.8], [1.4, -0.8], [-1.4, 0.8], [-1.4, -0.8]].map(|[x, y]| {
            let mut def =
                dynamic(Shape::Cylinder { radius: RADIUS, length: 0.4 }, MASS, [x, y, RADIUS]);
            (def.motion, def.friction) = (Motion::Coupled, 0.8);
            let wheel = world.add_body("", &def).unwrap();
            world
                .set_wheel(wheel, &with(|def: &mut WheelDef| def.tyre_stiffness = tyre_stiffness))
                .unwrap();
            let (velocity, angular_velocity) = ([2.0, 0.0, 0.0], [0.0, 2.5 / RADIUS, 0.0]);
            (
                wheel,
                BodyState {
                    position: def.position,
                    velocity,
                    angular_velocity,
                    ..BodyState::default()
                },
            )
        });
        (world, wheels)
    };
    let seconds = best_seconds(start, |(mut world, mut wheels)| {
        for _ in 0..STEPS {
            wheels.iter().for_each(|(wheel, state)| world.drive_body(*wheel, state).unwrap());
            world.step(STEP).unwrap();
            for (wheel, state) in &mut wheels {
                state.velocity[2] +=
                    STEP * (world.body_wrench(*wheel).unwrap().force[2] / MASS - GRAVITY);
                state.position =
                    std::array::from_fn(|axis| state.position[axis] + STEP * state.velocity[axis]);
            }
        }
    });
    seconds / f64::from(STEPS)
}

pub fn all() {
    let cases = [(0.05, None), (0.05, Some(3e5)), (0.1, None), (0.02, None)].map(|(cell, tyre)| {
        let seconds = four_wheels(cell, tyre);
        println!(
            "  {cell} m cells, {}: {:.3} ms a step",
            if tyre.is_some() { "tyres" } else { "rigid" },
            1e3 * seconds
        );
        seconds / STEP
    });
    println!(
        "  goal of a tenth of the step on 0.05 m cells: {} ({:.3} of it)",
        verdict(cases[0] < 0.1),
        cases[0]
    );
}
