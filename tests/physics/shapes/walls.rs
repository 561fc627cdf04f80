//! Hulls and meshes as walls for particles.

use super::*;

const RADIUS: f64 = 0.04;

fn add_spheres(world: &mut World, centres: impl IntoIterator<Item = [f64; 3]>) {
    let soil = world.add_soil("spheres", &SoilDef::default()).unwrap();
    let particles: Vec<_> = centres.into_iter().map(|at| ParticleDef::new(at, RADIUS)).collect();
    world.add_particles(soil, &particles).unwrap();
}

/// A loose column of 5 by 5 by 12, from `z` up.
fn column(z: f64) -> impl Iterator<Item = [f64; 3]> {
    (0..300).map(move |n| {
        let at = |index: i32| 0.09 * f64::from(index) + 0.004 * f64::from(n * 7 % 11 - 5) / 5.0;
        [at(n % 5 - 2), at(n / 5 % 5 - 2), z + at(n / 25)]
    })
}

#[test]
fn a_hopper_of_sheet_holds_and_weighs_its_particles_however_it_is_wound() {
    let hopper = |count| Soup::sheet(count, |u, v| [0.7 * u, 0.7 * v, 1.4 * u.abs().max(v.abs())]);
    let bowl = Soup::sheet(24, |u, v| [0.8 * u, 0.8 * v, 1.5 * (u * u + v * v)]);
    let bin = Soup::block([0.5, 0.5, 2.0], 2, 5).moved([0.0, 0.0, 1.0]);
    for soup in [hopper(2), hopper(8).flipped(1), bowl.flipped(3), bin.flipped(2)] {
        let mut world = world(0.01);
        let walls = add_static(&mut world, vec![ShapeDef::new(soup.mesh())], 0.5);
        add_spheres(&mut world, column(0.9));
        run(&mut world, 3.0, |_| {});
        let lowest = centres(&world).iter().map(|at| at[2]).fold(f64::MAX, f64::min);
        assert!(lowest > 0.9 * RADIUS, "{:?}: {lowest}", soup.mesh());
        let weight = GRAVITY * world.particles().map(|particle| particle.mass).sum::<f64>();
        let felt = -world.body_wrench(walls).unwrap().force[2];
        assert!((felt / weight - 1.0).abs() < 0.02, "{felt} of {weight}");
    }
}

#[test]
fn a_moving_sheet_sweeps_particles_on_either_side() {
    for direction in [1.0, -1.0] {
        let mut world =
            World::new(&with(|def: &mut SimulationDef| def.gravity = [0.0; 3])).unwrap();
        let sheet = with(|def: &mut BodyDef| {
            def.motion = Motion::Prescribed;
            def.shapes = vec![ShapeDef::new(Soup::sheet(3, |u, v| [0.0, 9.0 * u, 9.0 * v]).mesh())];
            def.path = path(&[[0.0, -direction, 0.0], [1.0, 4.0 * direction, 0.0]], 90.0, 0.0);
        });
        let sheet = world.add_body("", &sheet).unwrap();
        add_spheres(&mut world, column(-0.5));
        run(&mut world, 0.5, |_| {});
        let x = state(&world, sheet).position[0];
        assert!(world.particles().all(|particle| (particle.position[0] - x) * direction > 0.0));
    }
}

#[test]
fn a_particle_inside_a_solid_comes_out_but_one_in_its_cavity_stays() {
    let solid = || Soup::block([1.0; 3], 2, 6);
    let hollow = solid().and(Soup::block([0.8; 3], 1, 6).flipped(1));
    let shapes = [solid().hull(), solid().flipped(1).mesh(), solid().flipped(2).mesh()];
    let cases = shapes.map(|shape| (shape, 0.5)).into_iter().chain([(hollow.mesh(), -0.4)]);
    for (shape, floor) in cases {
        let mut world = world(0.01);
        add_static(&mut world, vec![ShapeDef::new(shape.clone())], 0.5);
        add_spheres(&mut world, [[0.0, 0.0, 0.3]]);
        run(&mut world, 3.0, |_| {});
        let at = centres(&world)[0];
        assert!(distance(at, [0.0, 0.0, floor + RADIUS]) < 0.002, "{shape:?}: {at:?}");
    }
}
