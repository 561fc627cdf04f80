//! The paper's elastic tests, and those with a reference from elsewhere.

use crate::assert_near;
use crate::rigs::evidence::{self, *};
use crate::rigs::solids::*;
use crate::rigs::*;
use gault::*;

fn assert_cubes_are_exact(sides: &[usize], moduli: &[f64]) {
    for (&side, &modulus) in
        sides.iter().flat_map(|side| moduli.iter().map(move |modulus| (side, modulus)))
    {
        for (method, ratio) in
            METHODS.into_iter().flat_map(|method| [0.1, 0.25, 0.49].map(|ratio| (method, ratio)))
        {
            let (soil, def) = (material(modulus, ratio, 0.0, 0.0), cube(side, method));
            let ratios = [
                uniaxial(&soil, def.clone(), 1.15),
                shortened(&soil, def.clone(), 0.85),
                hydrostatic(&soil, def, 0.85),
            ];
            println!("{side}³, E = {modulus:e}, ν = {ratio}, {method:?}: {ratios:.4?}");
            for ratio in ratios {
                evidence::solid(CLOSED_FORMS).require(
                    "Stress at 15 % strain, over St Venant–Kirchhoff's",
                    [ratio, 1.0],
                    "",
                    Within::Share(0.01),
                );
            }
        }
    }
}

#[test]
fn a_cube_follows_st_venant_kirchhoff_to_15_per_cent() {
    assert_cubes_are_exact(&[6], &[1e6]);
}

#[test]
#[ignore = "slow; make validate runs it"]
fn it_does_so_at_each_of_the_papers_resolutions_and_materials() {
    assert_cubes_are_exact(&[6, 9, 11], &[1e6, 1e8]);
}

#[test]
fn the_papers_operator_needs_the_papers_stabilisation() {
    let response = |factor| {
        let mut def = cube(6, SolidMethod::Auto);
        (def.gradient_operator, def.stabilisation) =
            (GradientOperator::Mls, Stabilisation::StressDivergence(factor));
        hydrostatic(&material(1e6, 0.25, 0.0, 0.0), def, 0.85)
    };
    assert_near(response(100.0), 1.0, 0.01);
    assert!((response(0.0) - 1.0).abs() > 0.05, "the paper finds 5 to 10 %");
}

#[test]
fn a_rigid_rotation_strains_nothing() {
    for (method, split) in [
        (SolidMethod::Fast, PlasticSplit::Multiplicative),
        (SolidMethod::Implicit, PlasticSplit::Multiplicative),
        (SolidMethod::Fast, PlasticSplit::Additive),
    ] {
        let (mut world, mut def) = (weightless(0.01), cube(6, method));
        (def.angular_velocity, def.velocity) = ([0.3, 0.4, 0.5], [1.0, 0.0, 0.0]);
        (def.strength, def.plastic_split) = (Strength::Elastic, split);
        let solid = add_solid(&mut world, &material(1e7, 0.25, 0.0, 0.0), &def);
        run(&mut world, 2.5, |_| {});
        // Spin itself strains it by less than ρ ω² r² / E.
        for point in particles(&world, solid) {
            assert!(point.strain.iter().all(|part| part.abs() < 7.5e-5), "{method:?}: {point:?}");
        }
        let corner = world.solid_particle(solid, [5, 0, 0]).unwrap();
        assert!(distance(corner.displacement, [2.5, 0.0, 0.0]) > 1.0, "it has turned by 100°");
        assert_near(distance(corner.position, [2.5, 0.0, 0.0]), 0.75_f64.sqrt(), 1e-3);
    }
}

#[test]
fn a_turned_solid_answers_as_an_upright_one() {
    let squeezed = |rotation_deg| {
        let (mut world, mut def) = (weightless(0.01), cube(6, SolidMethod::Fast));
        (def.base, def.rotation_deg, def.strength) =
            (Boundary::Fixed, rotation_deg, Strength::Elastic);
        def.surcharges = vec![SurchargeDef::new(5e4, [0.5; 2])];
        let solid = add_solid(&mut world, &material(1e6, 0.25, 0.0, 0.0), &def);
        run(&mut world, 0.1, |_| {});
        world.solid_particle(solid, [2, 3, 4]).unwrap()
    };
    let (upright, turned) = (squeezed([0.0; 3]), squeezed([20.0, -30.0, 110.0]));
    assert_near(turned.pressure(), upright.pressure(), 1e-6);
    assert_near(turned.von_mises(), upright.von_mises(), 1e-6);
    assert!((turned.stress[2] / upright.stress[2] - 1.0).abs() > 0.1);
}

#[test]
fn a_confined_column_has_its_constrained_modulus() {
    for (method, ratio) in
        METHODS.into_iter().flat_map(|method| [0.1, 0.3, 0.45].map(|ratio| (method, ratio)))
    {
        let mut world = world(if method == SolidMethod::Fast { 0.01 } else { 0.1 });
        let def = with(|def: &mut SolidDef| {
            (def.size, def.spacing, def.walls) = ([0.4, 0.4, 1.0], 0.1, [Boundary::Slip; 2]);
            (def.method, def.strength) = (method, Strength::Elastic);
        });
        let solid = add_solid(&mut world, &material(1e7, ratio, 0.0, 0.0), &def);
        let mut lid = dynamic(Shape::Box { size: [0.6, 0.6, 0.1] }, 200.0, [0.0, 0.0, 0.05]);
        lid.friction = 0.0;
        world.add_body("lid", &lid).unwrap();
        run(&mut world, 1.0, |_| {});
        let mut sinkages = Vec::new();
        run(&mut world, 1.0, |world| sinkages.push(world.solid_report(solid).unwrap().rut_depth));
        let constrained = 1e7 * (1.0 - ratio) / ((1.0 + ratio) * (1.0 - 2.0 * ratio));
        evidence::solid(CLOSED_FORMS).require(
            "Constrained modulus of a column",
            [200.0 * GRAVITY / 0.16 / mean(&sinkages) / 1e6, constrained / 1e6],
            "MPa",
            Within::Share(0.04),
        );
    }
}

#[test]
fn a_footprint_settles_as_finite_elements_say() {
    for (spacing, method) in
        [(0.1, SolidMethod::Fast), (0.1, SolidMethod::Implicit), (0.05, SolidMethod::Fast)]
    {
        let settlements = footprint(spacing, method);
        println!("{spacing} m, {method:?}: {settlements:.3?}");
        let (truth, case) =
            (evidence::solid("converged finite elements"), format!("{spacing} m, {method:?}"));
        truth.require(
            format!("Settlement under a footprint, at {case}"),
            [settlements[0], FOOTPRINT[0]],
            "mm",
            Within::Share(0.1),
        );
        let (plot, places) = (
            ["Settlement under a footprint", "from the centre (m)", "settlement (mm)"],
            (0..).map(|at| 0.1 * f64::from(at)),
        );
        truth.plot(plot, case, Drawn::Ours, places.clone().zip(&settlements).map(|(x, &y)| [x, y]));
        truth.plot(
            plot,
            "finite elements",
            Drawn::Reference,
            places.zip(FOOTPRINT).map(|(x, y)| [x, y]),
        );
        for (own, reference) in settlements.iter().zip(FOOTPRINT) {
            assert!((own - reference).abs() < 0.1 * FOOTPRINT[0], "{settlements:?}");
        }
    }
}

#[test]
fn a_steel_cantilever_sags_as_beam_theory_says() {
    let mut world = world(0.05);
    let mut steel = material(2e11, 0.0, 0.0, 1e8);
    steel.density = 7800.0;
    let def = with(|def: &mut SolidDef| {
        (def.size, def.spacing, def.walls) = ([0.1, 0.1, 1.0], 0.025, [Boundary::Free; 2]);
        def.rotation_deg = [0.0, 90.0, 0.0];
    });
    let solid = add_solid(&mut world, &steel, &def);
    assert_eq!(world.solid_info(solid).unwrap().method, SolidMethod::Implicit);
    run(&mut world, 0.3, |_| {});
    let sag = -world.solid_point(solid, [0.0; 3]).unwrap().displacement[2];
    evidence::solid(CLOSED_FORMS).require(
        "Sag of a steel cantilever",
        [sag, 7800.0 * GRAVITY * 0.01 / (8.0 * 2e11 * 1e-4 / 12.0)].map(|it| 1e3 * it),
        "mm",
        Within::Share(0.1),
    );
}

#[test]
fn a_pulse_travels_at_the_speed_of_sound() {
    let mut world = weightless(0.001);
    let def = with(|def: &mut SolidDef| {
        (def.size, def.spacing, def.walls) = ([0.1, 0.1, 6.0], 0.05, [Boundary::Slip; 2]);
        (def.strength, def.surcharges) =
            (Strength::Elastic, vec![SurchargeDef::new(1e3, [1.0; 2])]);
        // A sudden load would disperse on the lattice.
        def.surcharges[0].ramp = 0.04;
    });
    let solid = add_solid(&mut world, &material(1e6, 0.25, 0.0, 0.0), &def);
    while world.solid_point(solid, [0.0, 0.0, -4.0]).unwrap().stress[2] > -500.0 {
        world.step(0.001).unwrap();
    }
    evidence::solid(CLOSED_FORMS).require(
        "Speed of a pulse",
        [4.0 / (world.time() - 0.02), (1.2e6_f64 / 2000.0).sqrt()],
        "m/s",
        Within::Share(0.02),
    );
}
