//! The particles' contact law, and beds of them.

use crate::rigs::evidence::*;
use crate::rigs::*;
use gault::*;
use std::f64::consts::PI;

const RADIUS: f64 = 0.05;
const MASS: f64 = 2200.0 * 4.0 / 3.0 * PI * RADIUS * RADIUS * RADIUS;

fn add(world: &mut World, material: ParticleMaterial, particles: &[ParticleDef]) {
    let soil =
        world.add_soil("soil", &with(|soil: &mut SoilDef| soil.particle = material)).unwrap();
    world.add_particles(soil, particles).unwrap();
}

fn on_floor(gravity: [f64; 3]) -> World {
    let mut world = World::new(&with(|def: &mut SimulationDef| def.gravity = gravity)).unwrap();
    add_static(&mut world, vec![block([50.0, 50.0, 1.0]).at([0.0, 0.0, -0.5])], 0.5);
    world
}

#[test]
fn a_thousand_spheres_settle_in_a_box_without_creep() {
    let bed = Bed { side: 10, layers: 10 };
    let (mut world, walls) = bed.particles(&SimulationDef::default());
    run(&mut world, 6.0, |_| {});
    let before = centres(&world);
    run(&mut world, 1.0, |_| {});
    let (overlap, drift) =
        (bed.mean_overlap(&centres(&world)), mean_drift(&before, &centres(&world)));
    assert!(overlap < 0.01 && drift < 1e-4, "overlap {overlap}, drift {drift} m/s");
    let load = -world.body_wrench(walls).unwrap().force[2];
    assert!((load / (1000.0 * MASS * GRAVITY) - 1.0).abs() < 0.01, "{load}");
}

#[test]
fn stacked_spheres_overlap_by_hertz() {
    let (mut world, modulus) = (on_floor([0.0, 0.0, -GRAVITY]), 1e7);
    let stack = [RADIUS, 3.0 * RADIUS].map(|z| ParticleDef::new([0.0, 0.0, z], RADIUS));
    add(
        &mut world,
        with(|material: &mut ParticleMaterial| material.youngs_modulus = modulus),
        &stack,
    );
    run(&mut world, 3.0, |_| {});
    let effective = modulus / (2.0 * (1.0 - 0.15 * 0.15));
    let hertz =
        |force: f64, radius: f64| (0.75 * force / (effective * radius.sqrt())).powf(2.0 / 3.0);
    let [low, high] = [0, 1].map(|index| centres(&world)[index][2]);
    let (truth, within) =
        (Truth { topic: "Resolved particles", source: "Hertz" }, Within::Share(0.01));
    let on_wall = [RADIUS - low, hertz(2.0 * MASS * GRAVITY, RADIUS)];
    let between = [2.0 * RADIUS - high + low, hertz(MASS * GRAVITY, RADIUS / 2.0)];
    truth.require("Overlap of a sphere and a wall", on_wall.map(|it| 1e3 * it), "mm", within);
    truth.require("Overlap of two spheres", between.map(|it| 1e3 * it), "mm", within);
}

#[test]
fn two_spheres_follow_hertz_over_a_thousandfold_load() {
    for (gravity, modulus, upper) in [(1.0, 1e8, RADIUS), (30.0, 1e8, 0.02), (1000.0, 1e9, 0.08)] {
        let mut world = on_floor([0.0, 0.0, -gravity]);
        let stack = [
            ParticleDef::new([0.0, 0.0, RADIUS], RADIUS),
            ParticleDef::new([0.0, 0.0, 2.0 * RADIUS + upper], upper),
        ];
        add(&mut world, with(|it: &mut ParticleMaterial| it.youngs_modulus = modulus), &stack);
        run(&mut world, 3.0, |_| {});
        let (force, radius) =
            (MASS * (upper / RADIUS).powi(3) * gravity, RADIUS * upper / (RADIUS + upper));
        let hertz = (1.5 * (1.0 - 0.15 * 0.15) * force / (modulus * radius.sqrt())).powf(2.0 / 3.0);
        let overlap = RADIUS + upper - distance(centres(&world)[0], centres(&world)[1]);
        let case = format!("Overlap of two spheres under {force:.1} N");
        Truth { topic: "Resolved particles", source: "Hertz" }.require(
            case,
            [1e3 * overlap, 1e3 * hertz],
            "mm",
            Within::Share(0.01),
        );
    }
}

#[test]
fn a_sphere_holds_rolls_or_slides_as_its_friction_and_rolling_resistance_say() {
    for (slope, resistance) in [(0.08f64, 0.1), (0.3, 0.1), (0.3, 0.0), (2.5, 0.0)] {
        let (sin, cos) = slope.atan().sin_cos();
        let mut world = on_floor([0.6 * sin, 0.8 * sin, -cos].map(|part| part * GRAVITY));
        let material =
            with(|material: &mut ParticleMaterial| material.rolling_resistance = resistance);
        add(&mut world, material, &[ParticleDef::new([0.0, 0.0, RADIUS], RADIUS)]);
        run(&mut world, 1.0, |_| {});
        let expected =
            GRAVITY * (5.0 / 7.0 * (sin - resistance * cos)).max(sin - 0.5 * cos).max(0.0);
        let speed = norm(world.particles().next().unwrap().velocity);
        assert!((speed - expected).abs() < 0.01 * expected + 1e-5, "{speed} for {expected}");
    }
}

#[test]
fn cohesion_holds_a_pair_up_to_its_strength() {
    // Two spheres part at 2 × 0.02 m/s. The pull c·πr² stops them unless they get past its reach.
    for (cohesion, holds) in [(200.0, true), (5.0, false)] {
        let mut world =
            World::new(&with(|def: &mut SimulationDef| def.gravity = [0.0; 3])).unwrap();
        let pair = [-1.0, 1.0].map(|side| {
            let mut particle = ParticleDef::new([side * RADIUS, 0.0, 0.0], RADIUS);
            particle.velocity = [side * 0.02, 0.0, 0.0];
            particle
        });
        add(
            &mut world,
            with(|material: &mut ParticleMaterial| material.cohesion = cohesion),
            &pair,
        );
        world.step(0.01).unwrap();
        let slowed =
            0.02 - world.particles().map(|particle| particle.velocity[0]).fold(0.0, f64::max);
        assert!((slowed / (cohesion * PI * RADIUS * RADIUS / MASS * 0.01) - 1.0).abs() < 1e-3);
        run(&mut world, 2.0, |_| {});
        assert_eq!(distance(centres(&world)[0], centres(&world)[1]) < 2.01 * RADIUS, holds);
    }
}

#[test]
fn particles_and_a_dynamic_body_share_momentum() {
    for mass in [0.2, 10.0, 1000.0] {
        let mut world =
            World::new(&with(|def: &mut SimulationDef| def.gravity = [0.0; 3])).unwrap();
        let plate = world
            .add_body(
                "plate",
                &dynamic(Shape::Box { size: [0.05, 1.0, 1.0] }, mass, [0.3, 0.0, 0.0]),
            )
            .unwrap();
        let place = |n: u32| f64::from(n) * 0.15 - 0.225;
        let mut shot: Vec<_> =
            (0..16).map(|n| ParticleDef::new([0.0, place(n % 4), place(n / 4)], RADIUS)).collect();
        shot.iter_mut().for_each(|particle| particle.velocity = [1.0, 0.0, 0.0]);
        add(&mut world, ParticleMaterial::default(), &shot);
        run(&mut world, 1.0, |_| {});
        let speed = world.body_state(plate).unwrap().velocity[0];
        let momentum = mass * speed
            + world.particles().map(|particle| MASS * particle.velocity[0]).sum::<f64>();
        let energy = mass * speed * speed
            + world.particles().map(|particle| MASS * norm(particle.velocity).powi(2)).sum::<f64>();
        assert!((momentum / (16.0 * MASS) - 1.0).abs() < 1e-4, "{mass} kg: {momentum}");
        assert!(
            speed > 0.99 * 16.0 * MASS / (16.0 * MASS + mass) && energy < 16.0 * MASS,
            "{mass} kg: {speed}, {energy}"
        );
    }
}

#[test]
fn a_bed_carries_a_dynamic_body() {
    let (mut world, walls) = Bed { side: 8, layers: 4 }.particles(&SimulationDef::default());
    let lid = world
        .add_body("lid", &dynamic(Shape::Box { size: [0.8, 0.8, 0.1] }, 100.0, [0.48, 0.48, 0.6]))
        .unwrap();
    run(&mut world, 8.0, |_| {});
    let state = world.body_state(lid).unwrap();
    assert!(state.position[2] > 0.25 && norm(state.velocity) < 1e-3, "{state:?}");
    assert!(
        (world.body_wrench(walls).unwrap().force[2] / (-(100.0 + 256.0 * MASS) * GRAVITY) - 1.0)
            .abs()
            < 0.02
    );
}
