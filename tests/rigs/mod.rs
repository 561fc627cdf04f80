//! Worlds that tests and benchmarks share, and the outside truth that they are held to.

// Each of the programs that include this uses a part of it.
#![allow(dead_code)]

pub mod buckets;
pub mod evidence;
pub mod meshes;
pub mod shared;
pub mod site;
pub mod solids;
pub mod vehicles;

use gault::*;

pub const GRAVITY: f64 = 9.81;

/// `T`'s default, changed by `edit`.
pub fn with<T: Default>(edit: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    edit(&mut value);
    value
}

pub fn world(step: f64) -> World {
    World::new(&with(|settings: &mut SimulationDef| settings.step = step)).unwrap()
}

pub fn block(size: [f64; 3]) -> ShapeDef {
    ShapeDef::new(Shape::Box { size })
}

pub fn add_static(world: &mut World, shapes: Vec<ShapeDef>, friction: f64) -> BodyId {
    let def = with(|def: &mut BodyDef| {
        (def.motion, def.shapes, def.friction) = (Motion::Static, shapes, friction)
    });
    world.add_body("", &def).unwrap()
}

pub fn dynamic(shape: Shape, mass: f64, position: [f64; 3]) -> BodyDef {
    with(|def: &mut BodyDef| {
        (def.shapes, def.mass, def.position) = (vec![ShapeDef::new(shape)], Some(mass), position)
    })
}

/// Steps for `duration`, with coupled bodies on their paths, and calls `watch` after each step.
pub fn run(world: &mut World, duration: f64, mut watch: impl FnMut(&World)) {
    let step = world.settings().step;
    for _ in 0..(duration / step).round() as usize {
        world.follow_paths(step).unwrap();
        world.step(step).unwrap();
        watch(world);
    }
}

pub fn norm(vector: [f64; 3]) -> f64 {
    vector.iter().map(|part| part * part).sum::<f64>().sqrt()
}

pub fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    norm([0, 1, 2].map(|axis| a[axis] - b[axis]))
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The slope and the intercept, by least squares.
pub fn fit_line(points: &[[f64; 2]]) -> [f64; 2] {
    let average =
        |of: fn(&[f64; 2]) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    let (x, y) = (average(|it| it[0]), average(|it| it[1]));
    let slope = (average(|it| it[0] * it[1]) - x * y) / (average(|it| it[0] * it[0]) - x * x);
    [slope, y - slope * x]
}

/// A library soil that keeps its volume.
pub fn steady_soil(name: &str) -> SoilDef {
    let mut soil = SoilDef::library(name).unwrap();
    (soil.swell_factor, soil.compression_index) = (1.0, 0.0);
    soil
}

pub fn add_ground(
    world: &mut World,
    soil: &SoilDef,
    edit: impl FnOnce(&mut TerrainDef),
) -> TerrainId {
    let soil = world.add_soil("soil", soil).unwrap();
    world.add_terrain("ground", soil, &with(edit)).unwrap()
}

pub fn heights(world: &World, terrain: TerrainId) -> Vec<f64> {
    let region = world.terrain_info(terrain).unwrap().layout.whole();
    let mut heights = vec![0.0; region.columns * region.rows];
    world.read_terrain_heights(terrain, region, &mut heights).unwrap();
    heights
}

/// A flat blade that faces +x, with its edge at the origin.
pub fn blade(width: f64, height: f64) -> (BodyDef, ToolDef) {
    let shape = block([0.02, width, height]).at([-0.01, 0.0, height / 2.0]);
    let edge = |z| [[0.0, -width / 2.0, z], [0.0, width / 2.0, z]];
    let body = with(|def: &mut BodyDef| {
        (def.motion, def.shapes, def.friction) = (Motion::Prescribed, vec![shape], 0.4)
    });
    (body, ToolDef::new(edge(0.0), edge(height), [1.0, 0.0, 0.0]))
}

pub fn add_tool(world: &mut World, (body, tool): &(BodyDef, ToolDef)) -> BodyId {
    let id = world.add_body("blade", body).unwrap();
    world.set_tool(id, tool).unwrap();
    id
}

/// A path through (time, distance along the heading, z), for a blade at the given rake.
pub fn path(points: &[[f64; 3]], rake_deg: f64, heading_deg: f64) -> Vec<PathPoint> {
    let (sin, cos) = heading_deg.to_radians().sin_cos();
    let point = |&[time, along, z]: &[f64; 3]| {
        PathPoint::new(time, [along * cos, along * sin, z], [0.0, rake_deg - 90.0, heading_deg])
    };
    points.iter().map(point).collect()
}

/// The soil's force against the heading (N).
pub fn draught(world: &World, blade: BodyId, heading_deg: f64) -> f64 {
    let ([x, y, _], (sin, cos)) =
        (world.body_wrench(blade).unwrap().force, heading_deg.to_radians().sin_cos());
    -(x * cos + y * sin)
}

/// A blade that starts in level ground and creeps forward.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub soil: &'static str,
    pub depth: f64,
    pub rake_deg: f64,
    pub friction: f64,
    pub heading_deg: f64,
    pub cell: f64,
    pub step: f64,
    /// Where the edge starts along its heading, which shifts it against the cells.
    pub start: f64,
}

impl Cut {
    pub const PLAIN: Self = Self {
        soil: "sand-1",
        depth: 0.2,
        rake_deg: 90.0,
        friction: 0.0,
        heading_deg: 0.0,
        cell: 0.1,
        step: 0.01,
        start: 0.0,
    };

    /// The horizontal force per width (N/m) of the wedge that takes least, by McKyes's formula.
    pub fn least_force(&self) -> f64 {
        let soil = steady_soil(self.soil);
        let (rake, phi, d) =
            (self.rake_deg.to_radians(), soil.friction_angle_deg.to_radians(), self.depth);
        let cot = |angle: f64| 1.0 / angle.tan();
        let force = |theta: f64| {
            let weight = 0.5 * soil.density * GRAVITY * d * d * (cot(rake) + cot(theta));
            let cohesion = soil.cohesion * d * (1.0 + cot(theta) * cot(theta + phi));
            (weight + cohesion) / (cot(rake + self.friction.atan()) + cot(theta + phi))
        };
        let locked = std::f64::consts::PI - rake - self.friction.atan() - phi;
        (1..1000)
            .map(|i| force(locked.min(1.57) * f64::from(i) / 1000.0))
            .fold(f64::INFINITY, f64::min)
    }

    /// Our force per width over that, at each step from 12 to 20 mm of travel. A shallow cut
    /// stops at 0.3 of its depth: beyond that it has raised a pile, which the formula lacks.
    pub fn ratios(&self) -> Vec<f64> {
        const WIDTH: f64 = 1.6;
        let mut world = world(self.step);
        add_ground(&mut world, &steady_soil(self.soil), |def| {
            (def.size, def.cell) = ([16.0; 2], self.cell)
        });
        let mut tool = blade(WIDTH, 0.8);
        tool.0.friction = self.friction;
        let points = [[0.0, self.start, -self.depth], [1.0, self.start + 0.05, -self.depth]];
        tool.0.path = path(&points, self.rake_deg, self.heading_deg);
        let (blade, expected) = (add_tool(&mut world, &tool), WIDTH * self.least_force());
        run(&mut world, 0.24, |_| {});
        let mut ratios = Vec::new();
        run(&mut world, (0.3 * self.depth).min(0.02) / 0.05 - 0.24, |world| {
            ratios.push(draught(world, blade, self.heading_deg) / expected)
        });
        ratios
    }
}

pub const BULLDOZING_TIME: f64 = 14.0;

/// The bulldozing test of Servin, Berglund and Nystedt (2021): a toothed blade, 1.6 m wide and
/// 0.37 m tall, cuts 0.05 m deep for 5 m at 0.5 m/s, and then lifts and backs away.
pub fn bulldozing(
    soil: &SoilDef,
    settings: &SimulationDef,
    cell: f64,
    heading_deg: f64,
) -> (World, TerrainId, BodyId) {
    let mut world = World::new(settings).unwrap();
    let ground = add_ground(&mut world, soil, |def| (def.size, def.cell) = ([12.0; 2], cell));
    let mut tool = blade(1.6, 0.37);
    let points = [[0.0, -3.25, 0.05], [1.0, -2.75, -0.05], [11.0, 2.25, -0.05], [12.0, 1.75, 0.8]];
    tool.0.path = path(&points, 90.0, heading_deg);
    let mut teeth = TeethDef::new(80, 0.01, 0.01, 0.0025);
    teeth.scale = 10.0;
    tool.1.teeth = Some(teeth);
    let blade = add_tool(&mut world, &tool);
    (world, ground, blade)
}

/// Spheres 0.1 m wide on a jittered lattice, over a box that is as wide.
pub struct Bed {
    pub side: usize,
    pub layers: usize,
}

impl Bed {
    pub const RADIUS: f64 = 0.05;
    const PITCH: f64 = 0.12;

    fn width(&self) -> f64 {
        self.side as f64 * Self::PITCH
    }

    pub fn centres(&self) -> Vec<[f64; 3]> {
        let mut state = 1u32;
        let mut place = |index: usize| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (index as f64 + 0.5) * Self::PITCH + 0.009 * (f64::from(state) / 2f64.powi(31) - 1.0)
        };
        let side = self.side;
        (0..side * side * self.layers)
            .map(|n| [n % side, n / side % side, n / side / side].map(&mut place))
            .collect()
    }

    pub fn add_box(&self, world: &mut World) -> BodyId {
        let (half, long) = (self.width() / 2.0, self.width() + 2.0);
        let mut shapes = vec![block([long, long, 1.0]).at([half, half, -0.5])];
        for at in [-0.5, self.width() + 0.5] {
            shapes.push(block([1.0, long, 3.0]).at([at, half, 1.5]));
            shapes.push(block([long, 1.0, 3.0]).at([half, at, 1.5]));
        }
        add_static(world, shapes, 0.5)
    }

    /// The bed as particles with a friction of 0.5 and no rolling resistance, and its box.
    pub fn particles(&self, settings: &SimulationDef) -> (World, BodyId) {
        let mut world = World::new(settings).unwrap();
        let walls = self.add_box(&mut world);
        let soil = with(|soil: &mut SoilDef| {
            (soil.particle.friction, soil.particle.rolling_resistance) = (0.5, 0.0)
        });
        let soil = world.add_soil("spheres", &soil).unwrap();
        let particles: Vec<_> =
            self.centres().into_iter().map(|at| ParticleDef::new(at, Self::RADIUS)).collect();
        world.add_particles(soil, &particles).unwrap();
        (world, walls)
    }

    /// Over all overlapping pairs and walls, as a share of the diameter.
    pub fn mean_overlap(&self, centres: &[[f64; 3]]) -> f64 {
        let mut overlaps = Vec::new();
        for (index, &[x, y, z]) in centres.iter().enumerate() {
            overlaps.extend(
                [x, y, z, self.width() - x, self.width() - y].map(|clear| Self::RADIUS - clear),
            );
            let pairs = centres[..index]
                .iter()
                .map(|&other| 2.0 * Self::RADIUS - distance([x, y, z], other));
            overlaps.extend(pairs.filter(|&overlap| overlap > 0.0));
        }
        overlaps.retain(|&overlap| overlap > 0.0);
        mean(&overlaps) / (2.0 * Self::RADIUS)
    }
}

/// The particles' centres, in the order of their ids.
pub fn centres(world: &World) -> Vec<[f64; 3]> {
    let mut particles: Vec<_> = world.particles().collect();
    particles.sort_by_key(|particle| particle.id);
    particles.iter().map(|particle| particle.position).collect()
}

pub fn mean_drift(before: &[[f64; 3]], after: &[[f64; 3]]) -> f64 {
    mean(&before.iter().zip(after).map(|(&a, &b)| distance(a, b)).collect::<Vec<_>>())
}

/// A grid of `count` square whose heights are a function of x and y.
pub fn relief(count: usize, cell: f64, height: impl Fn(f64, f64) -> f64) -> HeightGrid {
    let at = |index: usize| (index as f64 + 0.5 - count as f64 / 2.0) * cell;
    let values: Vec<f64> =
        (0..count * count).map(|n| height(at(n % count), at(n / count))).collect();
    HeightGrid::new(count, count, cell, values)
}
