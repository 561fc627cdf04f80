//! Buckets, beds and what is poured into them.

use super::{GRAVITY, block, mean, run, with};
use gault::*;

/// The pitch (degrees) at which [`bucket`]'s mouth is level.
pub const CARRYING: f64 = -41.2;

/// One 1 m wide, with a floor of 0.8 m and a back of 0.7 m. Its edge is at the origin, facing +x.
pub fn bucket(wall: f64) -> (BodyDef, ToolDef) {
    let side = |y: f64| {
        let corners = [[0.0, 0.0], [-0.8, 0.0], [-0.8, 0.7]];
        let points = corners.map(|[x, z]| [[x, y, z], [x, y - y.signum() * wall, z]]);
        ShapeDef::new(Shape::Convex(Hull::new(points.as_flattened()).unwrap()))
    };
    let shapes = vec![
        block([0.8, 1.0, wall]).at([-0.4, 0.0, -wall / 2.0]),
        block([wall, 1.0, 0.7 + wall]).at([-0.8 - wall / 2.0, 0.0, 0.35 - wall / 2.0]),
        side(0.5),
        side(-0.5),
    ];
    let body = with(|def: &mut BodyDef| {
        (def.motion, def.shapes, def.friction) = (Motion::Prescribed, shapes, 0.4)
    });
    let edge = |x, z| [[x, -0.5, z], [x, 0.5, z]];
    (body, ToolDef::new(edge(0.0, 0.0), edge(-0.8, 0.7), [1.0, 0.0, 1.0]))
}

/// Through (time, x, y, z, pitch in degrees), all turned about z by `heading_deg`.
pub fn way(points: &[[f64; 5]], heading_deg: f64) -> Vec<PathPoint> {
    let (sin, cos) = heading_deg.to_radians().sin_cos();
    let point = |&[time, x, y, z, pitch]: &[f64; 5]| {
        PathPoint::new(time, [x * cos - y * sin, x * sin + y * cos, z], [0.0, pitch, heading_deg])
    };
    points.iter().map(point).collect()
}

/// As [`way`], starting and stopping gently between each two points.
pub fn eased(points: &[[f64; 5]], heading_deg: f64) -> Vec<PathPoint> {
    let between = |[from, to]: &[[f64; 5]; 2]| {
        let (from, to) = (*from, *to);
        (1..=120).map(move |part| {
            let share = f64::from(part) / 120.0;
            let eased = (1.0 - (std::f64::consts::PI * share).cos()) / 2.0;
            std::array::from_fn(|at| {
                from[at] + (to[at] - from[at]) * if at == 0 { share } else { eased }
            })
        })
    };
    let all: Vec<_> =
        [points[0]].into_iter().chain(points.array_windows().flat_map(between)).collect();
    way(&all, heading_deg)
}

/// A cut 0.2 m deep in level ground that fills [`bucket`], and lifts it by 6 s.
pub const SCOOP: [[f64; 5]; 6] = [
    [0.0, -1.5, 0.0, 0.1, 32.0],
    [1.5, -0.9, 0.0, -0.2, 28.0],
    [4.0, 0.3, 0.0, -0.2, 15.0],
    [5.0, 0.7, 0.0, 0.1, -15.0],
    [6.0, 0.8, 0.0, 1.0, CARRYING],
    [7.0, 0.8, 0.0, 1.0, CARRYING],
];

pub fn add_bucket(world: &mut World, wall: f64, path: Vec<PathPoint>) -> BodyId {
    let (mut body, tool) = bucket(wall);
    body.path = path;
    let id = world.add_body("bucket", &body).unwrap();
    world.set_tool(id, &tool).unwrap();
    id
}

/// An open box 1.6 m by 1.2 m and 0.6 m deep, with its floor's top at the origin.
pub fn bed() -> Vec<ShapeDef> {
    let mut shapes = vec![block([1.7, 1.3, 0.05]).at([0.0, 0.0, -0.025])];
    for side in [-1.0, 1.0] {
        shapes.push(block([0.05, 1.3, 0.6]).at([0.825 * side, 0.0, 0.3]));
        shapes.push(block([1.7, 0.05, 0.6]).at([0.0, 0.625 * side, 0.3]));
    }
    shapes
}

/// Pours `mass` at `rate` from a disc of 0.2 m.
pub fn pour(world: &mut World, soil: SoilId, position: [f64; 3], rate: f64, mass: f64) -> SourceId {
    let def = with(|def: &mut SourceDef| {
        (def.position, def.rate, def.mass) = (position, rate.into(), Some(mass))
    });
    world.add_source(&format!("source {}", world.sources().count()), soil, None, &def).unwrap()
}

/// The mean weight (kg) that `body` feels over the next `duration`.
pub fn felt_mass(world: &mut World, body: BodyId, duration: f64) -> f64 {
    let mut weights = Vec::new();
    run(world, duration, |world| {
        weights.push(-world.body_wrench(body).unwrap().force[2] / GRAVITY)
    });
    mean(&weights)
}

pub fn scene(name: &str, overrides: &[&str]) -> Scene {
    Scene::load(format!("{}/scenes/{name}.toml", env!("CARGO_MANIFEST_DIR")), overrides).unwrap()
}

/// How long one turn of [`dig_and_dump`] takes (s).
pub const CYCLE: f64 = 12.0;

/// A bucket that scoops from a new place of layered ground `count` times, and tips each load beside
/// the last.
pub fn dig_and_dump(count: usize) -> (World, TerrainId, [SoilId; 3]) {
    let mut world = super::world(1.0 / 60.0);
    let soils = ["dirt-1", "sand-1", "gravel-1"]
        .map(|name| world.add_soil(name, &SoilDef::library(name).unwrap()).unwrap());
    let def = with(|def: &mut TerrainDef| {
        (def.size, def.depth, def.layers) =
            ([12.0, 1.6 * count as f64 + 8.0], 0.5, vec![LayerDef::new(soils[1], 0.1)]);
        def.regions = vec![SoilRegionDef::new(
            soils[2],
            vec![[-0.3, -1e3], [0.2, -1e3], [0.2, 1e3], [-0.3, 1e3]],
        )];
    });
    let ground = world.add_terrain("ground", soils[0], &def).unwrap();
    let tipping = [
        [8.5, 3.0, 0.0, 1.5, CARRYING],
        [9.5, 3.0, 0.0, 1.2, 70.0],
        [10.5, 3.0, 0.0, 1.5, 70.0],
        [11.5, -1.5, 0.8, 0.8, 32.0],
    ];
    let cycle = |turn: usize| {
        let (start, aside) = (CYCLE * turn as f64, 1.6 * (turn as f64 - count as f64 / 2.0));
        SCOOP
            .into_iter()
            .chain(tipping)
            .map(move |[time, x, y, z, pitch]| [start + time, x, y + aside, z, pitch])
    };
    add_bucket(&mut world, 0.02, way(&(0..count).flat_map(cycle).collect::<Vec<_>>(), 0.0));
    (world, ground, soils)
}
