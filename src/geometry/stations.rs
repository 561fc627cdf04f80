//! A bounded set of points that stands for a mesh against the ground, however many triangles it has.

use super::{from_parry, probes};
use crate::math::{Vec3, spread_over_triangle};
use parry3d_f64::math::Vector;
use parry3d_f64::shape::TriMesh;
use std::f64::consts::PI;

/// A mesh with no more vertices than this keeps them all.
const FEW: usize = 256;
/// Otherwise it keeps up to this many of the outermost.
const OUTERMOST: usize = 1024;
/// They are sought in this many directions, which are about 2° apart.
const DIRECTIONS: usize = 8192;
/// It keeps no more once they fall short of it by less than this share of its length.
const SHORTFALL: f64 = 1e-5;
/// Points are spread over faces and hollows too, for bumps to meet.
const SPREAD: usize = 256;
const CANDIDATES: usize = 8 * SPREAD;

/// The stations in one cell of a lattice over the mesh's box.
pub(crate) struct Cluster {
    pub points: Vec<Vec3>,
    /// Of a ball that holds them.
    pub center: Vec3,
    pub radius: f64,
}

pub(crate) struct Stations {
    pub clusters: Vec<Cluster>,
    /// Every vertex is a station.
    pub is_coarse: bool,
}

impl Stations {
    /// Cells of the lattice along each axis.
    pub const CELLS: usize = 3;
    pub const MOST_OF_COARSE: usize = FEW + SPREAD;

    pub(super) fn new(surface: &TriMesh) -> Self {
        let mut points = outermost(surface);
        spread(&mut points, &candidates(surface));
        let whole = surface.local_aabb();
        let mut cells = vec![Vec::new(); Self::CELLS.pow(3)];
        for point in points {
            let at = (point - whole.mins) / whole.extents().max(Vector::splat(1e-12));
            let places = at.to_array().map(|at| (at * Self::CELLS as f64) as usize);
            let cell =
                places.iter().fold(0, |sum, &at| sum * Self::CELLS + at.min(Self::CELLS - 1));
            cells[cell].push(from_parry(point));
        }
        let cluster = |points: Vec<Vec3>| {
            let center = points.iter().sum::<Vec3>() / points.len() as f64;
            let radius = points.iter().map(|point| (point - center).norm()).fold(0.0, f64::max);
            Cluster { points, center, radius }
        };
        Self {
            is_coarse: surface.vertices().len() <= FEW,
            clusters: cells.into_iter().filter(|cell| !cell.is_empty()).map(cluster).collect(),
        }
    }
}

fn outermost(surface: &TriMesh) -> Vec<Vector> {
    if surface.vertices().len() <= FEW {
        return surface.vertices().to_vec();
    }
    let search = |index: usize| {
        // A Fibonacci spiral.
        let z = 1.0 - (2 * index + 1) as f64 / DIRECTIONS as f64;
        let (sin, cos) = (index as f64 * PI * (3.0 - 5f64.sqrt())).sin_cos();
        let across = (1.0 - z * z).sqrt();
        let direction = Vector::new(cos * across, sin * across, z);
        (f64::MAX, direction, probes::support(surface, direction))
    };
    let mut wanted: Vec<_> = (0..DIRECTIONS).map(search).collect();
    let (mut points, enough) =
        (Vec::new(), SHORTFALL * surface.local_aabb().extents().max_element());
    // Each time, mend the direction in which they fall shortest.
    while points.len() < OUTERMOST
        && let Some(&(_, _, point)) = wanted.iter().max_by(|a, b| a.0.total_cmp(&b.0))
    {
        points.push(point);
        wanted.retain_mut(|(shortfall, direction, vertex)| {
            *shortfall = shortfall.min((*vertex - point).dot(*direction));
            *shortfall > enough
        });
    }
    points
}

/// Points at equal steps of area. A third of them are on edges, which is where a blade bears.
fn candidates(surface: &TriMesh) -> Vec<Vector> {
    let area = |index: usize| surface.triangle(index as u32).scaled_normal().length();
    let pitch = (0..surface.num_triangles()).map(area).sum::<f64>() / CANDIDATES as f64;
    let (mut points, mut covered) = (Vec::new(), 0.0);
    for (index, triangle) in surface.triangles().enumerate() {
        covered += area(index);
        while (points.len() as f64 + 0.5) * pitch < covered {
            let count = points.len();
            let [u, v] = spread_over_triangle(count);
            let [a, b, c] = [0, 1, 2].map(|corner| triangle.vertices()[(corner + count / 3) % 3]);
            points.push(a + (b - a) * u + (c - a) * if count % 3 == 0 { 0.0 } else { v });
        }
    }
    points
}

/// Adds, again and again, the candidate that is farthest from all of `points`.
fn spread(points: &mut Vec<Vector>, candidates: &[Vector]) {
    // By coordinate, so that the loop is vectorised: each block of a rock comes through here.
    let [xs, ys, zs] =
        [0, 1, 2].map(|axis| candidates.iter().map(|it| it[axis]).collect::<Vec<_>>());
    let mut room = vec![f64::MAX; candidates.len()];
    let crowd = |room: &mut [f64], point: Vector| {
        for (((room, x), y), z) in room.iter_mut().zip(&xs).zip(&ys).zip(&zs) {
            let square = Vector::new(*x, *y, *z).distance_squared(point);
            *room = if square < *room { square } else { *room };
        }
    };
    points.iter().for_each(|&point| crowd(&mut room, point));
    for _ in 0..SPREAD {
        let most = greatest(&room);
        let Some(best) = room.iter().rposition(|&it| it == most) else { return };
        points.push(candidates[best]);
        crowd(&mut room, candidates[best]);
    }
}

/// Of `values` that are not negative, in several lanes at once.
fn greatest(values: &[f64]) -> f64 {
    let (packs, rest) = values.as_chunks::<8>();
    let larger = |a: f64, b: f64| if a > b { a } else { b };
    let lanes = packs
        .iter()
        .fold([0.0; 8], |most, pack| std::array::from_fn(|lane| larger(most[lane], pack[lane])));
    lanes.iter().chain(rest).copied().fold(0.0, larger)
}
