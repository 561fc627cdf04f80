use super::caps::{Ellipse, Meridian};
use super::implicit::Operator;
use super::lattice::Lattice;
use super::material::Material;
use super::start::highest_frequency;
use super::tensor::Sym;
use super::{Boundary, GradientOperator, SolidDef, Strength};
use crate::math::{Mat3, Random, Vec3};
use crate::soil::{CapDef, SoilDef};
use nalgebra::{DMatrix, DVector};

fn lattice(counts: [usize; 3]) -> (SolidDef, Lattice) {
    let def = SolidDef {
        size: counts.map(|count| (count - 1) as f64),
        spacing: 1.0,
        walls: [Boundary::Free; 2],
        base: Boundary::Free,
        ..SolidDef::default()
    };
    let lattice = Lattice::new(&def).unwrap();
    (def, lattice)
}

#[test]
fn the_forest_soils_caps_are_where_the_derivation_puts_them() {
    let cone = Meridian { slope: 0.164_76, height: 1223.4, flow: 0.0 };
    let (tensile, compressive) =
        (Ellipse::tensile(&cone, 5e3), Ellipse::compressive(&cone, -0.5e6, 4.0));
    let own =
        [tensile.height, tensile.joint, compressive.height, compressive.center, compressive.joint];
    for (own, expected) in own.into_iter().zip([470.8, 4605.7, 45_028.4, -319_886.2, -220_772.8]) {
        assert!((own / expected - 1.0).abs() < 2e-4, "{own} for {expected}");
    }
}

#[test]
fn any_trial_stress_returns_to_one_that_stays_and_obeys_mohr_coulomb() {
    let mut random = Random::new(4);
    for case in 0..20_000 {
        let mut soil = SoilDef::library("forest").unwrap();
        soil.friction_angle_deg = random.between(-10.0, 50.0).max(0.0);
        soil.dilatancy_angle_deg = random.between(-10.0, 30.0).max(0.0);
        let tension = (case % 2 == 0).then(|| soil.cone_tip().min(1e4) * random.between(0.3, 0.99));
        soil.cap = Some(CapDef {
            tension,
            ratio: 10f64.powf(random.between(-1.0, 1.0)),
            ..CapDef::default()
        });
        let material = Material::new(&soil, &SolidDef::default());
        let (size, moduli) = (10f64.powf(random.between(1.0, 8.0)), material.moduli(1.0));
        let (mean, volume) = (random.between(-2.0, 1.0) * size, random.between(-0.19, 0.1));
        let spread = size * 10f64.powf(random.between(-3.0, 0.0));
        let trial = Sym([0.0; 6].map(|_| random.between(-spread, spread))).shifted(mean);
        let returned = material.surface.restore(&trial, moduli, volume);
        let stress = returned.stress;
        let again =
            material.surface.restore(&stress, moduli, volume + returned.dilation.min(0.0)).stress;
        let slack = 1e-4 * stress.norm_squared().sqrt() + 1e-9 * size;
        // With all its compaction spent, where the cap stands is the logarithm of a rounding error.
        let is_spent = volume + returned.dilation < -0.2 + 1e-9;
        assert!(
            is_spent || (again - stress).norm_squared().sqrt() <= slack,
            "{case}: {trial:?} to {stress:?} to {again:?}"
        );
        assert!(volume + returned.dilation >= -0.2 - 1e-9, "{case}");
        let principal = Mat3::from(stress.matrix()).symmetric_eigenvalues();
        let (sin, cos) = soil.friction_angle().sin_cos();
        let (low, high) = (principal.min(), principal.max());
        let excess = (high - low) / 2.0 + (high + low) / 2.0 * sin - soil.cohesion * cos;
        assert!(excess <= 3.0 * slack, "{case}: {excess}");
    }
}

#[test]
fn both_operators_are_exact_for_even_strain_and_least_squares_for_a_curve() {
    for (kind, counts) in [GradientOperator::Smoothed, GradientOperator::Mls]
        .into_iter()
        .flat_map(|kind| [[8, 7, 6], [5, 2, 3]].map(|counts| (kind, counts)))
    {
        let (lattice, mut operator, mut terms) =
            (lattice(counts).1, Operator::new(kind), Vec::new());
        let (slope, curve) = (Vec3::new(0.3, -0.7, 1.1), f64::from(kind == GradientOperator::Mls));
        for place in lattice.places() {
            operator.stencil(&lattice, place, &mut terms);
            let field = |at: Vec3| 5.0 + slope.dot(&at) + curve * at.x * (at.x + at.z);
            let found: Vec3 =
                terms.iter().map(|(other, weight)| weight * field(lattice.position(*other))).sum();
            let at = lattice.position(place);
            assert!(
                (found - slope - Vec3::new(2.0 * at.x + at.z, 0.0, at.x) * curve).norm() < 1e-8,
                "{kind:?} at {place:?}"
            );
        }
    }
}

/// The stiffness of a free lattice over its masses, built from the definitions alone.
fn dynamic_matrix(lattice: &Lattice, material: &Material, distortion: f64) -> DMatrix<f64> {
    let (places, size): (Vec<_>, _) = (lattice.places().collect(), 3 * lattice.len());
    let row = |terms: &[([usize; 3], f64)], part: usize| {
        let mut row = DVector::zeros(size);
        for (place, weight) in terms {
            let index = places.iter().position(|other| other == place).unwrap();
            row[3 * index + part] += weight / (material.density * lattice.volume(*place)).sqrt();
        }
        row
    };
    let slope = |place, part, axis: usize| {
        row(
            &lattice
                .stencil(place)
                .map(|(other, weight)| (other, weight[axis]))
                .collect::<Vec<_>>(),
            part,
        )
    };
    let mut matrix = DMatrix::zeros(size, size);
    let mut add = |row: DVector<f64>, stiffness: f64| matrix.ger(stiffness, &row, &row, 1.0);
    for &place in &places {
        let volume = lattice.volume(place);
        add((0..3).map(|axis| slope(place, axis, axis)).sum(), distortion * material.lame * volume);
        for (part, axis) in (0..9).map(|index| (index / 3, index % 3)) {
            add(
                slope(place, part, axis) + slope(place, axis, part),
                distortion * material.shear * volume / 2.0,
            );
            let mut next = place;
            next[axis] += 1;
            if places.contains(&next) {
                let bond = row(&[(next, 1.0), (place, -1.0)], part)
                    - (slope(place, part, axis) + slope(next, part, axis)) / 2.0;
                add(bond, material.shear * volume / lattice.axes[axis].share(place[axis]));
            }
        }
    }
    matrix
}

#[test]
fn the_lattice_has_only_rigid_motions_for_free_and_no_wave_above_the_bound() {
    for counts in [[2, 2, 2], [3, 3, 3], [4, 4, 4], [5, 5, 4], [7, 2, 6], [6, 3, 2]] {
        for (ratio, strength) in [
            (0.0, Strength::MohrCoulomb),
            (0.3, Strength::MohrCoulomb),
            (0.49, Strength::MohrCoulomb),
            (0.3, Strength::Elastic),
        ] {
            let (def, lattice) = lattice(counts);
            let soil = SoilDef { poissons_ratio: ratio, ..SoilDef::default() };
            let material = Material::new(&soil, &SolidDef { strength, ..def });
            let squares =
                dynamic_matrix(&lattice, &material, material.distortion()).symmetric_eigenvalues();
            let share = squares.max().sqrt() / highest_frequency(&lattice, &[material]);
            assert!((0.7..=1.0).contains(&share), "{counts:?}, {ratio}: {share}");
            assert_eq!(squares.iter().filter(|square| **square < 1e-9 * squares.max()).count(), 6);
        }
    }
}
