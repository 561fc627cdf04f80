//! Violent loads stay finite, and impossible parameters are refused.

use crate::rigs::solids::*;
use crate::rigs::vehicles::*;
use crate::rigs::*;
use gault::*;

fn assert_finite(world: &World, solid: SolidId) {
    for point in particles(world, solid) {
        let numbers = [
            &point.position[..],
            &point.velocity,
            &point.stress,
            &point.strain,
            &[point.plastic_strain, point.compaction],
        ];
        assert!(numbers.concat().iter().all(|number| number.is_finite()), "{point:?}");
        assert!(norm(point.velocity) < 100.0, "{point:?}");
    }
}

fn lattices() -> [(SolidMethod, f64); 2] {
    [(SolidMethod::Fast, 0.1), (SolidMethod::Implicit, 0.3)]
}

#[test]
fn a_spinning_wheel_digs_itself_in() {
    for ((method, spacing), soil) in
        lattices().into_iter().flat_map(|lattice| ["forest", "sand-1"].map(|soil| (lattice, soil)))
    {
        let mut world = world(0.01);
        let solid = add_solid(
            &mut world,
            &SoilDef::library(soil).unwrap(),
            &lane([2.4, 1.2, 0.6], spacing, method),
        );
        let wheel = add_wheel(&mut world, 600.0, 0.999, &[[0.0, 0.0], [3.0, 0.015]]);
        run(&mut world, 3.0, |_| {});
        assert_finite(&world, solid);
        let sinkage = 0.5 - world.body_state(wheel.slider).unwrap().position[2];
        assert!((0.03..0.65).contains(&sinkage), "{method:?} on {soil}: {sinkage}");
    }
}

#[test]
fn a_wheel_that_sinks_through_the_lattice_is_warned_of() {
    for (mass, is_torn) in [(300.0, false), (6000.0, true)] {
        let mut world = world(0.01);
        add_solid(&mut world, &forest(), &lane([3.0, 1.2, 0.4], 0.1, SolidMethod::Fast));
        add_wheel(&mut world, mass, 0.0, &[[0.0, 0.0], [2.0, 1.0]]);
        run(&mut world, 2.0, |_| {});
        assert_eq!(world.take_warnings().concat().contains("torn"), is_torn, "{mass} kg");
    }
}

#[test]
fn an_impact_at_10_m_per_s_is_stopped_and_gives_back_less_than_it_brought() {
    let cases = [
        ("forest", 0.25),
        ("forest", 0.49),
        ("sand-1", 0.49),
        ("frictionless", 0.3),
        ("dirt-3", 0.3),
    ];
    for ((method, spacing), (name, ratio)) in
        lattices().into_iter().flat_map(|lattice| cases.map(|case| (lattice, case)))
    {
        let (mut world, mut soil) = (world(0.01), SoilDef::library(name).unwrap());
        soil.poissons_ratio = ratio;
        let solid = add_solid(&mut world, &soil, &lane([1.8, 1.8, 0.9], spacing, method));
        let mut ball = dynamic(Shape::Sphere { radius: 0.3 }, 300.0, [0.03, 0.02, 0.5]);
        ball.velocity = [1.0, 0.0, -10.0];
        let ball = world.add_body("ball", &ball).unwrap();
        run(&mut world, 0.6, |world| {
            let state = world.body_state(ball).unwrap();
            assert!(
                state.position[2] > -0.9 && state.velocity[2] < 8.0,
                "{method:?}, {name}, {ratio}: {state:?}"
            );
        });
        assert_finite(&world, solid);
    }
}

#[test]
fn a_body_that_starts_inside_or_jumps_there_feels_no_blast() {
    let mut world = world(0.01);
    let solid = add_solid(&mut world, &forest(), &lane([2.0, 2.0, 1.0], 0.1, SolidMethod::Auto));
    let def = with(|def: &mut BodyDef| {
        (def.motion, def.shapes) = (Motion::Coupled, vec![block([0.5; 3])])
    });
    let body = world.add_body("box", &def).unwrap();
    for position in [[0.0, 0.0, 0.0], [0.3, 0.2, -0.5], [0.9, 0.0, -1.0]] {
        world
            .teleport_body(body, &with(|state: &mut BodyState| state.position = position))
            .unwrap();
        for _ in 0..10 {
            world.step(0.01).unwrap();
            assert!(norm(world.body_wrench(body).unwrap().force) < 2e4, "at {position:?}");
        }
    }
    assert_finite(&world, solid);
}

#[test]
fn impossible_parameters_are_refused_with_the_reason() {
    type Edit = fn(&mut SoilDef, &mut SolidDef);
    let cases: [(Edit, &str); 14] = [
        (|soil, _| soil.poissons_ratio = 0.5, "poissons_ratio is 0.5"),
        (
            |soil, _| soil.cohesion = 500.0,
            "cap.tension is 5000; it must be above 0 and below the cone's tip",
        ),
        (|soil, _| soil.cap.as_mut().unwrap().max_compaction = 1.0, "cap.max_compaction is 1"),
        (|soil, _| soil.cap.as_mut().unwrap().compression = f64::NAN, "cap.compression is NaN"),
        (|soil, _| soil.youngs_modulus = 1e4, "too soft to carry its own weight"),
        (|_, def| def.spacing = 0.0, "spacing is 0"),
        (|_, def| def.size[2] = 0.01, "each side must be at least the spacing"),
        (|_, def| def.size = [1e3, 1e3, 1.0], "the limit is 1e7"),
        (|_, def| def.method = SolidMethod::Implicit, "too many for the implicit method"),
        (
            |soil, def| {
                (soil.youngs_modulus, soil.density, def.method) = (1e13, 1.0, SolidMethod::Fast)
            },
            "needs substeps of",
        ),
        (
            |_, def| {
                (def.method, def.gradient_operator) = (SolidMethod::Fast, GradientOperator::Mls)
            },
            "use \"implicit\"",
        ),
        (
            |_, def| def.velocity[0] = 1.0,
            "velocity needs a solid whose walls and base are \"free\"",
        ),
        (
            |_, def| def.layers = vec![LayerDef::new(SoilId::from_bits(7), 0.5)],
            "layers[1].soil is not a soil",
        ),
        (
            |_, def| def.surcharges = vec![SurchargeDef::new(f64::INFINITY, [1.0; 2])],
            "surcharges[1].pressure is inf",
        ),
    ];
    for (edit, reason) in cases {
        let (mut world, mut soil, mut def) = (world(0.01), forest(), SolidDef::default());
        edit(&mut soil, &mut def);
        let refusal =
            world.add_soil("soil", &soil).and_then(|soil| world.add_solid("solid", soil, &def));
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
        assert_eq!(world.solids().count(), 0);
    }
}

#[test]
fn a_ball_that_punches_through_to_the_base_leaves_the_soil_at_rest() {
    let mut world = world(0.01);
    let soil = SoilDef::library("cs-weak").unwrap();
    let solid = add_solid(&mut world, &soil, &lane([2.0, 2.0, 0.8], 0.1, SolidMethod::Fast));
    let mut ball = dynamic(Shape::Sphere { radius: 0.2 }, 250.0, [0.0, 0.0, 0.4]);
    ball.velocity[2] = -10.0;
    world.add_body("ball", &ball).unwrap();
    run(&mut world, 3.0, |_| {});
    assert_finite(&world, solid);
    assert!(particles(&world, solid).iter().all(|point| norm(point.displacement) < 2.0));
}
