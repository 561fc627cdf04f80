//! Terrains, solids, beds, bodies and particles as grids, in the world's coordinates.

use super::file::{Array, CellType, Grid};
use crate::surface::{FIELDS, Patch, QUADS};
use gault::{BedId, FieldDef, Region, Result, Smoothing, SolidId, SolidPoint, TerrainId, World};
use nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, Vector3};
use std::collections::BTreeMap;

/// Without the parts where solids take its place.
pub fn terrain(world: &World, terrain: TerrainId, patches: &[Patch]) -> Result<Grid> {
    let layout = world.terrain_info(terrain)?.layout;
    let (mut numbers, mut cells, mut corners) = (BTreeMap::new(), Vec::new(), Vec::new());
    let center = |axis: usize, index| layout.corner[axis] + (index as f64 + 0.5) * layout.cell;
    let along = || 0..QUADS as isize;
    for patch in patches {
        for [x, y] in along().flat_map(|y| along().map(move |x| [x, y])) {
            let quad = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
            let quad = quad.map(|point| patch.cell(&layout, point));
            let [low, _, high, _] = quad.map(|cell| [center(0, cell.column), center(1, cell.row)]);
            let middle = [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0);
            if quad[0] != quad[1]
                && quad[0] != quad[3]
                && world.terrain_solid_at(terrain, middle)?.is_none()
            {
                corners.extend(quad.map(|cell| {
                    *numbers.entry([cell.row, cell.column]).or_insert_with(|| {
                        cells.push(cell);
                        cells.len() - 1
                    })
                }));
            }
        }
    }
    let sample = |read: fn(&World, _, _, &mut [f64]) -> Result<()>| {
        let mut values = vec![[0.0]; cells.len()];
        let mut pairs = cells.iter().zip(&mut values);
        pairs.try_for_each(|(&cell, value)| read(world, terrain, cell, value)).map(|()| values)
    };
    let heights = sample(World::read_terrain_heights)?;
    let points = (cells.iter().zip(&heights))
        .map(|(cell, &[height])| [center(0, cell.column), center(1, cell.row), height])
        .collect();
    let mut point_data = vec![Array::numbers("height", heights)];
    for field in FIELDS {
        point_data.push(Array::numbers(field.name, sample(field.read)?));
    }
    Ok(Grid { points, cell_type: CellType::Quad, corners, point_data })
}

pub fn solid(world: &World, solid: SolidId) -> Result<Grid> {
    let [columns, rows, levels] = world.solid_info(solid)?.counts;
    let points: Vec<_> =
        world.solid_particles(solid, Region { column: 0, row: 0, columns, rows })?.collect();
    let scalar = |name, read: fn(&SolidPoint) -> f64| {
        Array::numbers(name, points.iter().map(|it| [read(it)]))
    };
    let point_data = vec![
        Array::numbers("displacement", points.iter().map(|it| it.displacement)),
        Array::numbers("velocity", points.iter().map(|it| it.velocity)),
        Array::numbers("stress", points.iter().map(|it| tensor(it.stress))),
        Array::numbers("strain", points.iter().map(|it| tensor(it.strain))),
        scalar("pressure", SolidPoint::pressure),
        scalar("von_mises_stress", SolidPoint::von_mises),
        scalar("plastic_strain", |it| it.plastic_strain),
        scalar("compaction", |it| it.compaction),
    ];
    Ok(lattice(points.iter().map(|it| it.position).collect(), [columns, rows, levels], point_data))
}

/// Over all of a bed, from its floor to a kernel's width above its surface.
pub fn fields(world: &World, bed: BedId, smoothing: Smoothing, width: Option<f64>) -> Result<Grid> {
    const MAX_POINTS: f64 = 1e6;
    let info = world.bed_info(bed)?;
    let width = width
        .unwrap_or(info.diameters[1] * if smoothing == Smoothing::Gaussian { 1.0 } else { 2.0 });
    let (layout, mut heights) = (info.layout, vec![0.0; info.layout.columns * info.layout.rows]);
    world.read_bed_initial_heights(bed, layout.whole(), &mut heights)?;
    let floor = heights.iter().copied().fold(f64::MAX, f64::min) - info.depth;
    world.read_bed_heights(bed, layout.whole(), &mut heights)?;
    let top = heights.iter().copied().fold(floor, f64::max) + width;
    let size = [layout.columns as f64 * layout.cell, layout.rows as f64 * layout.cell, top - floor];
    let finest =
        (size[0] * size[1] * size[2] / MAX_POINTS).cbrt().max(info.diameters[1]).max(width / 2.0);
    let mut def = FieldDef::at([layout.corner[0], layout.corner[1], floor], width);
    def.smoothing = smoothing;
    def.counts = size.map(|side| (side / finest).ceil() as usize + 1);
    def.spacing =
        [size[0] / (def.counts[0] - 1) as f64, size[1] / (def.counts[1] - 1) as f64, finest];
    let points = world.coarse_grain(&def)?;
    let point_data = vec![
        Array::numbers("density", points.iter().map(|it| [it.density])),
        Array::numbers("velocity", points.iter().map(|it| it.velocity)),
        Array::numbers("strain_rate", points.iter().map(|it| tensor(it.strain_rate))),
        Array::numbers("stress", points.iter().map(|it| tensor(it.stress))),
        Array::numbers("pressure", points.iter().map(|it| [it.pressure()])),
    ];
    let [columns, rows, _] = def.counts;
    let place = |at: usize| {
        let index = [at % columns, at / columns % rows, at / (columns * rows)];
        [0, 1, 2].map(|axis| def.origin[axis] + index[axis] as f64 * def.spacing[axis])
    };
    Ok(lattice((0..points.len()).map(place).collect(), def.counts, point_data))
}

/// In the order that VTK takes six components to be in.
fn tensor([xx, yy, zz, yz, xz, xy]: [f64; 6]) -> [f64; 6] {
    [xx, yy, zz, xy, yz, xz]
}

/// Of `points` with x fastest and z slowest.
fn lattice(
    points: Vec<[f64; 3]>,
    [columns, rows, levels]: [usize; 3],
    point_data: Vec<Array>,
) -> Grid {
    let (layer, mut corners) = (columns * rows, Vec::new());
    for first in 0..layer * (levels - 1) {
        if first % columns + 1 < columns && first % layer / columns + 1 < rows {
            let below = [0, 1, columns + 1, columns].map(|offset| first + offset);
            corners.extend(below.into_iter().chain(below.map(|corner| corner + layer)));
        }
    }
    Grid { points, cell_type: CellType::Hexahedron, corners, point_data }
}

fn pose(position: [f64; 3], [w, x, y, z]: [f64; 4]) -> Isometry3<f64> {
    Isometry3::from_parts(
        position.into(),
        UnitQuaternion::new_normalize(Quaternion::new(w, x, y, z)),
    )
}

pub fn bodies(world: &World) -> Result<Grid> {
    let (mut points, mut corners) = (Vec::new(), Vec::new());
    let (mut numbers, mut velocities) = (Vec::new(), Vec::new());
    for (number, (body, state)) in world.body_states().enumerate() {
        let body_pose = pose(state.position, state.orientation);
        let [linear, angular] = [state.velocity, state.angular_velocity].map(Vector3::from);
        for shape in world.body_shapes(body)? {
            let (mesh, in_body) =
                (shape.shape.triangles(), pose(shape.position, shape.orientation));
            corners.extend(mesh.corners.iter().flatten().map(|&it| points.len() + it as usize));
            for vertex in mesh.vertices {
                let arm = body_pose.rotation * (in_body * Point3::from(vertex)).coords;
                points.push((body_pose.translation.vector + arm).into());
                velocities.push((linear + angular.cross(&arm)).into());
            }
        }
        numbers.resize(points.len(), number);
    }
    let point_data =
        vec![Array::integers("body", numbers), Array::numbers::<3>("velocity", velocities)];
    Ok(Grid { points, cell_type: CellType::Triangle, corners, point_data })
}

pub fn particles(world: &World) -> Grid {
    Grid {
        points: world.particles().map(|particle| particle.position).collect(),
        cell_type: CellType::Vertex,
        corners: (0..world.particles().len()).collect(),
        point_data: vec![
            Array::integers("id", world.particles().map(|particle| particle.id as usize)),
            Array::numbers("radius", world.particles().map(|particle| [particle.radius])),
            Array::numbers("mass", world.particles().map(|particle| [particle.mass])),
            Array::numbers("velocity", world.particles().map(|particle| particle.velocity)),
        ],
    }
}
