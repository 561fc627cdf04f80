//! Pavlov's smooth wheel in dry sand, with the sand taken from its plate tests and its repose.

use crate::rigs::evidence::*;
use crate::rigs::shared::measured;
use crate::rigs::solids::add_solid;
use crate::rigs::vehicles::*;
use crate::rigs::*;
use gault::*;
use std::f64::consts::PI;

const TRUTH: Truth = Truth {
    topic: "A measured wheel",
    source: "C. Pavlov, Carnegie Mellon University: a smooth wheel of 58 mm radius in dry sand",
};
const RADIUS: f64 = 0.058;
const WIDTH: f64 = 0.05;
const SPACING: f64 = 0.01;
const REPOSE_DEG: f64 = 29.0;
/// Ten times the rig's. Inertia is still a thousandth of the pressure.
const SPEED: f64 = 0.1;

/// Bekker's law is fitted to the 60 mm plate, whose area is nearest to the wheel's patch.
fn sand() -> Option<SoilDef> {
    let plates =
        measured("cmu_plate_large_box.csv", ["plate_diameter_mm", "sinkage_mm", "pressure_kPa"])?;
    let logs: Vec<_> = (plates.iter())
        .filter(|&&[plate, sinkage, _]| plate == 60.0 && sinkage > 2.0)
        .map(|[_, sinkage, pressure]| [(sinkage / 1e3).ln(), (pressure * 1e3).ln()])
        .collect();
    let [n, intercept] = fit_line(&logs);
    let mut soil = SoilDef::library("sand-2").unwrap();
    (soil.density, soil.friction_angle_deg, soil.dilatancy_angle_deg) = (1330.0, REPOSE_DEG, 0.0);
    soil.bekker = Some(BekkerDef::new(n, 0.0, intercept.exp()));
    // It was not measured. Only the solid's rebound depends on it.
    soil.youngs_modulus = 1e6;
    Some(soil)
}

/// The mean of each slip's three runs: slip, load, pull and sinkage.
fn runs() -> Option<Vec<[f64; 4]>> {
    let columns =
        ["slip_angle_deg", "slip_ratio", "vertical_load_N", "drawbar_pull_N", "sinkage_mm"];
    let mut rows = measured("cmu_wheel_smooth.csv", columns)?;
    rows.retain(|row| row[0] == 0.0);
    let of_three = |runs: &[[f64; 5]; 3]| [1, 2, 3, 4].map(|at| mean(&runs.map(|run| run[at])));
    Some(rows.as_chunks().0.iter().map(of_three).collect())
}

/// The pull (N) and the sinkage (mm) over the last tenth of `travel`.
fn roll(mut world: World, [slip, load]: [f64; 2], travel: f64) -> [f64; 2] {
    let way = [[0.0, -travel / 2.0], [travel / SPEED, travel / 2.0]];
    // The rig's slip is over the greater of the two speeds, and ours is over the rim's.
    let slip = if slip < 0.0 { slip / (1.0 + slip).max(1e-9) } else { slip };
    let rig = WheelRig {
        radius: RADIUS,
        width: WIDTH,
        mass: load / GRAVITY,
        friction: REPOSE_DEG.to_radians().tan(),
        slip,
    };
    let (wheel, mut rows) = (rig.add(&mut world, &way, &WheelDef::default()), Vec::new());
    run(&mut world, 0.88 * travel / SPEED, |_| {});
    run(&mut world, 0.1 * travel / SPEED, |world| {
        let sinkage = RADIUS - world.body_state(wheel).unwrap().position[2];
        rows.push([world.body_wrench(wheel).unwrap().force[0], 1e3 * sinkage]);
    });
    [0, 1].map(|at| mean(&rows.iter().map(|row| row[at]).collect::<Vec<_>>()))
}

fn compare(model: &str, travel: f64, ground: impl Fn(&mut World, &SoilDef)) {
    let Some((soil, runs)) = sand().zip(runs()) else { return };
    let mut curves = [(); 4].map(|()| Vec::new());
    for [slip, load, pull, sinkage] in runs {
        let mut world = world(0.005);
        ground(&mut world, &soil);
        let ours = roll(world, [slip, load], travel);
        assert!(ours.iter().all(|it| it.is_finite()));
        let case = format!("{model}, slip {:.2}", slip + 0.002);
        let pulls = [ours[0] / load, pull / load];
        TRUTH.report(format!("{case}: pull over load"), pulls, "", Within::Margin(0.1));
        TRUTH.report(format!("{case}: sinkage"), [ours[1], sinkage], "mm", Within::Any);
        for (curve, value) in curves.iter_mut().zip([pulls[0], pulls[1], ours[1], sinkage]) {
            curve.push([slip, value]);
        }
    }
    let plots = [["Pull", "slip", "pull over load"], ["Sinkage", "slip", "sinkage (mm)"]];
    for (plot, [ours, measured]) in plots.into_iter().zip(curves.as_chunks().0.to_vec()) {
        TRUTH.plot(plot, model, Drawn::Ours, ours);
        TRUTH.plot(plot, "measured", Drawn::Reference, measured);
    }
}

#[test]
fn the_terrain_wheel_beside_the_measured_one() {
    compare("terrain", 0.75, |world, soil| {
        add_ground(world, soil, |def| (def.size, def.cell, def.depth) = ([1.4, 0.6], 0.007, 0.2));
    });
}

/// The pressure (kPa) under a plate of `diameter` that is pressed into a solid, at each millimetre.
fn press_solid(soil: &SoilDef, diameter: f64, depth_mm: usize) -> Vec<f64> {
    let mut world = world(0.005);
    add_solid(&mut world, soil, &lane([0.32, 0.32, 0.12], SPACING, SolidMethod::Fast));
    let plate = with(|def: &mut BodyDef| {
        let disc = Shape::Cylinder { radius: diameter / 2.0, length: 0.1 };
        (def.motion, def.shapes) = (Motion::Prescribed, vec![ShapeDef::new(disc)]);
        let point = |time, z| PathPoint::new(time, [0.0, 0.0, z], [90.0, 0.0, 0.0]);
        def.path = vec![point(0.0, 0.05), point(1.0, 0.0)];
    });
    let (plate, area) = (world.add_body("", &plate).unwrap(), PI * diameter * diameter / 4.0);
    let press = |_| {
        run(&mut world, 0.02, |_| {});
        world.body_wrench(plate).unwrap().force[2] / area / 1e3
    };
    (0..depth_mm).map(press).collect()
}

/// The angle of repose is a loose sand's least strength, so the solid's friction angle is the one
/// that bears the 60 mm plate at the wheel's depth.
fn solid_sand() -> Option<SoilDef> {
    const DEPTH_MM: usize = 16;
    let mut soil = sand()?;
    let BekkerDef { n, kphi, .. } = soil.bekker.unwrap();
    let trials = [REPOSE_DEG, 35.0, 41.0].map(|angle_deg| {
        soil.friction_angle_deg = angle_deg;
        [mean(&press_solid(&soil, 0.06, DEPTH_MM + 2)[DEPTH_MM - 3..]).ln(), angle_deg]
    });
    let [slope, intercept] = fit_line(&trials);
    soil.friction_angle_deg =
        slope * (kphi * (DEPTH_MM as f64 / 1e3).powf(n) / 1e3).ln() + intercept;
    Some(soil)
}

/// Its lattice follows the soil, so it cannot be ploughed as far as the rig went.
#[test]
fn the_solid_beside_the_measured_wheel() {
    let Some(soil) = solid_sand() else { return };
    compare("solid", 0.25, |world, _| {
        add_solid(world, &soil, &lane([0.5, 0.2, 0.08], SPACING, SolidMethod::Fast));
    });
}
