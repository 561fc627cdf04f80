//! Piles, walls and clods.

use crate::rigs::buckets::*;
use crate::rigs::evidence::{self, *};
use crate::rigs::*;
use crate::*;

#[test]
fn a_poured_pile_is_a_cone_at_its_angle_of_repose() {
    for (name, repose_deg, cell) in [
        ("sand-1", None, 0.1),
        ("gravel-1", Some(35.0), 0.1),
        ("dirt-1", None, 0.1),
        ("sand-2", Some(25.0), 0.07),
    ] {
        let (mut world, mut soil) = (world(1.0 / 60.0), library(name));
        soil.repose_angle_deg = repose_deg;
        let ground = add_ground(&mut world, &soil, |def| def.cell = cell);
        let (kind, repose) =
            (world.find_soil("soil").unwrap(), repose_deg.unwrap_or(soil.friction_angle_deg));
        let source = pour(&mut world, kind, [0.0, 0.0, 1.8], 150.0, 5000.0);
        run(&mut world, 40.0, |_| {});
        assert_eq!(world.source_report(source).unwrap().poured_mass, 5000.0);
        assert_eq!(world.particles().len(), 0);
        assert_near(world.terrain_mass(ground).unwrap().received, 5000.0, 1e-12);
        let volume = 5000.0 * soil.swell_factor / soil.density;
        let radius = (3.0 * volume / (std::f64::consts::PI * repose.to_radians().tan())).cbrt();
        let slopes: Vec<_> = (0..24)
            .map(|turn| {
                let (sin, cos) = (15.0 * f64::from(turn)).to_radians().sin_cos();
                let [high, low] = [0.25, 0.8].map(|share| {
                    world
                        .terrain_height_at(ground, [cos, sin].map(|it| it * share * radius))
                        .unwrap()
                });
                ((high - low) / (0.55 * radius)).atan().to_degrees()
            })
            .collect();
        for slope in slopes {
            evidence::terrain(CLOSED_FORMS).require(
                "Slope of a poured cone",
                [slope, repose],
                "°",
                Within::Margin(2.0),
            );
        }
    }
}

/// How far the crest drops beside a cut of `share` times the critical height, and 4 m from it.
fn crest_drop(name: &str, share: f64, cell: f64, heading_deg: f64) -> [f64; 2] {
    let (mut world, soil) = (world(1.0 / 60.0), library(name));
    let ground = add_ground(&mut world, &soil, |def| {
        (def.cell, def.depth, def.size) = (cell, 10.0, [14.0, 14.0])
    });
    let passive = (45.0 + soil.friction_angle_deg / 2.0).to_radians().tan();
    let depth = share * 4.0 * soil.cohesion / (soil.density * GRAVITY) * passive;
    let (whole, (sin, cos)) =
        (world.terrain_info(ground).unwrap().layout.whole(), heading_deg.to_radians().sin_cos());
    let cut =
        relief(whole.columns, cell, |x, y| if x * cos + y * sin < 0.0 { -depth } else { 0.0 });
    world.set_terrain_heights(ground, whole, &cut.values).unwrap();
    let total = account(&world, ground);
    run(&mut world, 8.0, |_| {});
    assert_near(account(&world, ground), total, 1e-12);
    [1.5 * cell, 4.0]
        .map(|back| -world.terrain_height_at(ground, [back * cos, back * sin]).unwrap() / depth)
}

#[test]
fn a_vertical_cut_stands_to_its_critical_height_and_then_falls() {
    for (name, cell, heading_deg) in [
        ("dirt-1", 0.1, 0.0),
        ("dirt-1", 0.07, 30.0),
        ("cfs-weak", 0.1, 45.0),
        ("dirt-2", 0.2, 90.0),
        ("cfs-weakest", 0.1, 10.0),
    ] {
        let [low, high] = [0.8, 1.3].map(|share| crest_drop(name, share, cell, heading_deg));
        println!("{name}: {low:.2?} and {high:.2?}");
        assert!(low == [0.0; 2] && high[0] > 0.2 && high[1] == 0.0);
    }
}

#[test]
fn a_kilogram_on_a_pits_wall_changes_only_its_neighbourhood() {
    for slope in [0.75, 2.0] {
        let mut world = world(1.0 / 60.0);
        let pit = relief(100, 0.1, |x, y| (slope * (x.hypot(y) - 3.5)).clamp(-1.5, 0.0));
        let ground = add_ground(&mut world, &library("sand-1"), |def| def.heights = Some(pit));
        let (before, kind) = (heights(&world, ground), world.find_soil("soil").unwrap());
        pour(&mut world, kind, [3.2, 0.0, 0.0], 100.0, 1.0);
        run(&mut world, 10.0, |_| {});
        let changes: Vec<_> =
            heights(&world, ground).iter().zip(before).map(|(now, before)| now - before).collect();
        assert_near(
            changes.iter().map(|change| change.abs()).sum::<f64>() * 0.01 * 1474.0,
            1.0,
            1e-6,
        );
        assert!(
            (0..10_000)
                .filter(|&at| changes[at].abs() > 1e-9)
                .all(|at| (40..60).contains(&(at / 100)) && at % 100 > 55)
        );
    }
}

#[test]
fn a_clod_stays_a_clod_where_sand_runs_apart() {
    let spread = |name: &str| {
        let mut world = world(0.01);
        add_ground(&mut world, &library(name), |_| {});
        // The load is tipped onto a plate, where it cannot settle into the ground.
        add_static(&mut world, vec![block([6.0, 6.0, 0.1]).at([5.0, 0.0, 0.6])], 0.6);
        let tipping = [
            [9.0, 4.0, 0.0, 1.4, CARRYING],
            [10.0, 4.0, 0.0, 0.75, 5.0],
            [12.0, 4.0, 0.0, 0.75, 60.0],
            [13.0, 3.0, 0.0, 1.2, 60.0],
        ];
        let bucket = add_bucket(&mut world, 0.01, way(&[&SCOOP[..], &tipping].concat(), 0.0));
        run(&mut world, 16.0, |_| {});
        assert_eq!(world.body_payload(bucket).unwrap(), 0.0);
        mean(&world.particles().map(|particle| particle.position[2] - 0.65).collect::<Vec<_>>())
    };
    let (clod, sand) = (spread("wet-sand-1"), spread("sand-1"));
    println!("{clod:.3} and {sand:.3} m high");
    assert!(clod > 2.0 * sand);
}
