//! Strength and compaction against their closed forms.

use crate::rigs::evidence::{self, *};
use crate::rigs::solids::*;
use crate::rigs::*;
use gault::*;

#[test]
fn equal_pressure_compacts_by_the_hardening_law() {
    let mut soil = dolarevic();
    soil.cap = Some(with(|cap: &mut CapDef| cap.max_compaction = 0.1));
    for method in METHODS {
        let lost = compaction(&soil, &cube(6, method), &[0.5e6, 1e6, 2e6]);
        println!("{method:?}: {lost:.4?}");
        for (lost, expected) in lost.into_iter().zip([0.0632, 0.0918, 0.0996]) {
            evidence::solid(CLOSED_FORMS).require(
                "Compaction under equal pressure, by the cap's law",
                [lost, expected],
                "",
                Within::Share(0.01),
            );
        }
    }
}

#[test]
fn the_papers_triaxial_test_fails_at_261_kpa() {
    let models = [
        (Strength::MohrCoulomb, PlasticSplit::Multiplicative),
        (Strength::DruckerPrager, PlasticSplit::Multiplicative),
        (Strength::DruckerPrager, PlasticSplit::Additive),
    ];
    for (method, (strength, split)) in
        METHODS.into_iter().flat_map(|method| models.map(|model| (method, model)))
    {
        let mut def = cube(6, method);
        (def.strength, def.plastic_split) = (strength, split);
        let [axial, lateral] = failure_stresses(&dolarevic(), &def, 1e5, 0.0035);
        println!("{method:?}, {strength:?}, {split:?}: {axial:.0} at {lateral:.0}");
        evidence::solid(CLOSED_FORMS).require(
            "Failure in a triaxial cell, by Mohr–Coulomb",
            [axial / 1e3, 261.31],
            "kPa",
            Within::Share(0.01),
        );
    }
}

fn angle(soil: &SoilDef, strength: Strength, method: SolidMethod, across: Boundary) -> f64 {
    let mut def = cube(5, method);
    (def.strength, def.walls[1]) = (strength, across);
    mobilised_angle(failure_stresses(soil, &def, 1e4, 0.04))
}

#[test]
fn sand_fails_at_its_stated_angle_in_a_triaxial_cell_and_in_plane_strain() {
    let soils = [
        SoilDef::library("sand-1").unwrap(),
        SoilDef::library("gravel-1").unwrap(),
        material(5e6, 0.3, 22.0, 0.0),
    ];
    for (soil, method) in soils.iter().flat_map(|soil| METHODS.map(|method| (soil, method))) {
        let angles = [Boundary::Free, Boundary::Slip]
            .map(|across| angle(soil, Strength::MohrCoulomb, method, across));
        println!("{}°, {method:?}: {angles:.2?}", soil.friction_angle_deg);
        for angle in angles {
            evidence::solid(CLOSED_FORMS).require(
                "Friction angle, in a cell and in plane strain",
                [angle, soil.friction_angle_deg],
                "°",
                Within::Margin(0.5),
            );
        }
    }
}

#[test]
fn the_papers_cone_is_stronger_in_plane_strain() {
    // With associated flow, sin φ = 3a / √(1 − 3a²), and a is 0.16476 for 22°.
    let angle = angle(
        &material(2e7, 0.3, 22.0, 0.0),
        Strength::DruckerPrager,
        SolidMethod::Fast,
        Boundary::Slip,
    );
    assert!((angle - 31.05).abs() < 0.5, "{angle}");
}

fn assert_levels_off(spacing: f64, cohesion: f64, method: SolidMethod) {
    let factors = strip_footing(spacing, cohesion, method);
    println!("{spacing} m, {cohesion} Pa, {method:?}: {factors:.2?}");
    for &factor in &factors[3..] {
        evidence::solid(CLOSED_FORMS).require(
            "Bearing factor of a strip footing, by Prandtl",
            [factor, 5.14],
            "",
            Within::Ratios(4.6 / 5.14, 6.0 / 5.14),
        );
    }
}

#[test]
fn a_strip_footing_levels_off_near_prandtls_load() {
    for (spacing, cohesion) in [(0.1, 1e4), (0.1, 2e3), (0.1, 3e4), (0.15, 1e4), (0.12, 5e3)] {
        assert_levels_off(spacing, cohesion, SolidMethod::Fast);
    }
}

#[test]
#[ignore = "slow; make validate runs it"]
fn it_does_so_on_fine_lattices_and_by_the_implicit_method() {
    for (spacing, cohesion) in [0.075, 0.06, 0.05]
        .into_iter()
        .flat_map(|spacing| [2e3, 1e4, 3e4].map(|cohesion| (spacing, cohesion)))
    {
        assert_levels_off(spacing, cohesion, SolidMethod::Fast);
    }
    assert_levels_off(0.1, 1e4, SolidMethod::Implicit);
}
