//! Which parts of a mesh are solid, and the mass properties that follow.
//!
//! A closed part is solid, however it is wound. What is left is weighed as one solid if it nearly
//! closes, and otherwise as a thin shell.

use super::mass::MassProperties;
use super::topology::{Patch, patches};
use super::{from_parry, probes};
use crate::math::{Mat3, Vec3};
use parry3d_f64::bounding_volume::{Aabb, BoundingVolume};
use parry3d_f64::math::Vector;
use parry3d_f64::shape::Triangle;

/// A shell is weighed as if it were this share of the mesh's greatest length thick.
const SHELL: f64 = 0.01;
/// A surface nearly closes if its holes leave its volume uncertain by less than this share.
const LEAK: f64 = 0.2;
/// Only so many parts are tried as cavities, since each is held against the whole of the largest.
const MAX_CAVITIES: usize = 64;

pub(super) fn bounds(points: impl Iterator<Item = Vector>) -> Aabb {
    points.fold(Aabb::new_invalid(), |all, point| all.merged(&Aabb::new(point, point)))
}

/// Each triangle's turn (1 or -1 to face out of its solid, or 0), and the mass at unit density.
pub(super) fn analyse(points: &[Vector], triangles: &[[u32; 3]]) -> (Vec<i8>, MassProperties) {
    let whole = bounds(points.iter().copied());
    let soup = Soup { points, triangles, origin: whole.center() };
    let (mut solids, mut open) = (Vec::new(), Vec::new());
    for patch in patches(triangles) {
        let sums = soup.sums(&patch.members);
        if patch.is_closed && sums.has_volume() {
            solids.push((patch, sums.solid));
        } else {
            open.extend(patch.members);
        }
    }
    solids.sort_by(|a, b| b.1.amount.abs().total_cmp(&a.1.amount.abs()));

    let (mut turns, mut total) = (vec![0; triangles.len()], Moments::default());
    let mut tried = 0;
    for (patch, moments) in &solids {
        let is_reversed = moments.amount * solids[0].1.amount < 0.0;
        tried += usize::from(is_reversed);
        let is_cavity = is_reversed && tried <= MAX_CAVITIES && soup.holds(&solids[0].0, patch);
        let sign = if (moments.amount < 0.0) == is_cavity { 1 } else { -1 };
        patch.members.iter().for_each(|&(triangle, turn)| turns[triangle] = sign * turn);
        total.add(moments, sign.into());
    }
    let (rest, thickness) = (soup.sums(&open), SHELL * whole.extents().max_element());
    if rest.nearly_closes() {
        total.add(&rest.solid, rest.solid.amount.signum());
    } else {
        total.add(&rest.shell, thickness);
    }
    if !total.is_physical() {
        // A surface that passes through itself can enclose negative volume.
        let all: Vec<_> = (0..triangles.len()).map(|triangle| (triangle, 1)).collect();
        total = Moments::default();
        total.add(&soup.sums(&all).shell, thickness);
    }
    (turns, total.mass_properties(&from_parry(soup.origin)))
}

struct Soup<'a> {
    points: &'a [Vector],
    triangles: &'a [[u32; 3]],
    /// Moments are about this point near it, which keeps their digits.
    origin: Vector,
}

impl Soup<'_> {
    fn corners(&self, triangle: usize) -> [Vector; 3] {
        self.triangles[triangle].map(|index| self.points[index as usize])
    }

    fn sums(&self, members: &[(usize, i8)]) -> Sums {
        let corners = |triangle| self.corners(triangle).map(|at| from_parry(at - self.origin));
        let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(&(c - a)) / 2.0;
        let mut sums = Sums::default();
        for &(triangle, _) in members {
            let corners = corners(triangle);
            sums.shell.add(&Moments::of_simplex(&corners), area(corners).norm());
        }
        // Cones from the middle of the surface, so that holes lose little.
        let apex = sums.shell.first / sums.shell.amount.max(f64::MIN_POSITIVE);
        for &(triangle, turn) in members {
            let corners @ [a, b, c] = corners(triangle);
            let (area, arm) = (area(corners) * f64::from(turn), (a + b + c) / 3.0 - apex);
            sums.solid.add(&Moments::of_simplex(&[a, b, c, apex]), area.dot(&arm) / 3.0);
            sums.flux += arm * area.transpose();
            sums.opening += area;
        }
        sums
    }

    /// Whether `inner` lies within `outer`, judged by their boxes and by one corner.
    fn holds(&self, outer: &Patch, inner: &Patch) -> bool {
        let around = |patch: &Patch| {
            bounds(patch.members.iter().flat_map(|&(triangle, _)| self.corners(triangle)))
        };
        let ray = probes::ray_from(self.corners(inner.members[0].0)[0]);
        let crossings = outer.members.iter().map(|&(triangle, turn)| {
            i32::from(turn) * probes::crossing(&Triangle::from(self.corners(triangle)), &ray)
        });
        around(outer).contains(&around(inner)) && crossings.sum::<i32>() != 0
    }
}

/// Integrals over some triangles.
#[derive(Default)]
struct Sums {
    shell: Moments,
    solid: Moments,
    /// ∮ x nᵀ dA, which for a closed surface is its volume times the identity.
    flux: Mat3,
    /// ∮ n dA, which for a closed surface is zero.
    opening: Vec3,
}

impl Sums {
    fn has_volume(&self) -> bool {
        self.solid.amount.abs() > 1e-9 * self.shell.amount.powf(1.5)
    }

    fn nearly_closes(&self) -> bool {
        let volume = self.solid.amount;
        let radius = self.shell.spread().trace().sqrt();
        let doubt = (self.flux - Mat3::identity() * volume).amax();
        self.has_volume() && doubt.max(self.opening.norm() * radius / 3.0) < LEAK * volume.abs()
    }
}

/// The integrals of 1, x and x xᵀ over an area or a volume.
#[derive(Default)]
struct Moments {
    amount: f64,
    first: Vec3,
    second: Mat3,
}

impl Moments {
    /// Of a triangle or a tetrahedron, per unit of its area or volume.
    fn of_simplex(corners: &[Vec3]) -> Self {
        let (count, sum) = (corners.len() as f64, corners.iter().sum::<Vec3>());
        let squares: Mat3 = corners.iter().map(|corner| corner * corner.transpose()).sum();
        let second = (squares + sum * sum.transpose()) / (count * (count + 1.0));
        Self { amount: 1.0, first: sum / count, second }
    }

    fn add(&mut self, other: &Self, weight: f64) {
        self.amount += other.amount * weight;
        self.first += other.first * weight;
        self.second += other.second * weight;
    }

    /// The covariance of position.
    fn spread(&self) -> Mat3 {
        let center = self.first / self.amount;
        self.second / self.amount - center * center.transpose()
    }

    fn inertia(&self) -> Mat3 {
        let spread = self.spread();
        (Mat3::identity() * spread.trace() - spread) * self.amount
    }

    fn is_physical(&self) -> bool {
        self.amount > 0.0 && self.inertia().cholesky().is_some()
    }

    fn mass_properties(&self, origin: &Vec3) -> MassProperties {
        let center = origin + self.first / self.amount;
        MassProperties { mass: self.amount, center, inertia: self.inertia() }
    }
}
