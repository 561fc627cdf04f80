//! Every soil of the library, under a blade.

use crate::rigs::evidence::{self, *};
use crate::rigs::*;
use gault::{SimulationDef, SoilDef};

#[test]
fn cutting_force_meets_the_least_force_wedge_in_every_combination() {
    let mut cases = Vec::new();
    for soil in SoilDef::library_names() {
        for depth in [0.05, 0.1, 0.2, 0.4] {
            for rake_deg in [45.0, 60.0, 75.0, 90.0] {
                for friction in [0.0, 0.2, 0.4, 0.6] {
                    for cell in [0.05, 0.1, 0.2] {
                        // Headings and starts walk through their ranges as the rest go round.
                        let turn = cases.len() as f64;
                        let (heading_deg, start) =
                            (turn * 37.5 % 360.0, (turn * 0.618).fract() * cell);
                        cases.push(Cut {
                            soil,
                            depth,
                            rake_deg,
                            friction,
                            cell,
                            heading_deg,
                            start,
                            step: 0.01,
                        });
                    }
                }
            }
        }
    }
    let mut results: Vec<(f64, Cut)> = cases
        .iter()
        .flat_map(|&cut| cut.ratios().into_iter().map(move |ratio| (ratio, cut)))
        .collect();
    results.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (name, at) in [("Least", 0), ("Median", results.len() / 2), ("Greatest", results.len() - 1)]
    {
        let (ratio, cut) = results[at];
        println!("{cut:?}");
        let (case, forces) = (
            format!("{name} cutting force of {} cuts", cases.len()),
            [ratio, 1.0].map(|it| it * cut.least_force()),
        );
        evidence::terrain("the least-force wedge of Coulomb and McKyes").require(
            case,
            forces,
            "N/m",
            Within::Ratios(0.85, 1.25),
        );
    }
}

#[test]
fn every_library_soil_is_bulldozed_and_settles_with_its_mass_and_volume() {
    for name in SoilDef::library_names() {
        let (mut world, ground, blade) =
            bulldozing(&steady_soil(name), &SimulationDef::default(), 0.1, 0.0);
        let total = world.terrain_mass(ground).unwrap().held();
        let (mut forces, mut last_moving) = (Vec::new(), 0.0);
        run(&mut world, BULLDOZING_TIME + 2.0, |world| {
            forces.push(draught(world, blade, 0.0));
            if world.terrain_mass(ground).unwrap().moving() > 0.0 {
                last_moving = world.time();
            }
        });
        let mass = world.weigh_terrain(ground).unwrap();
        let mass_error = (mass.held() + mass.lost) / total - 1.0;
        let volume_error = heights(&world, ground).iter().sum::<f64>() * 0.01 / 0.42;
        println!(
            "{name}: mean force {:.0} N, cut at {:.4} m, settled {:.1} s after lifting, mass {mass_error:.0e}, volume {volume_error:.0e}",
            mean(&forces[60..660]),
            world.terrain_height_at(ground, [-1.0, 0.0]).unwrap(),
            last_moving - 11.0,
        );
        assert!(
            mass_error.abs() < 1e-12 && volume_error.abs() < 0.005 && mass.moving() == 0.0,
            "{name}"
        );
    }
}
