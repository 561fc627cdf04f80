//! A bucket's outline seen from its side: a convex polygon behind its mouth.

use super::tool_def::Plate;
use crate::math::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub(super) const MAX_CORNERS: usize = 12;
/// A corner that cuts off less than this share of the whole area is left out.
const SLIGHT: f64 = 2e-3;
/// Points less than this share of the mouth's height behind it are on it.
const FLUSH: f64 = 1e-3;

/// From the cutting edge round the floor and the back to the top edge. Each corner is how far it
/// is along the mouth from the cutting edge, and how far behind the mouth (m).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Profile(pub Vec<Vec2>);

impl Plate {
    pub(super) fn flatten(&self, point: &Vec3) -> Vec2 {
        let offset = point - self.edge[0];
        Vec2::new(offset.dot(&self.up), -offset.dot(&self.normal))
    }

    /// The inverse, at a `share` of the way along the edge.
    pub(super) fn raise(&self, corner: &Vec2, share: f64) -> Vec3 {
        self.edge[0].lerp(&self.edge[1], share) + self.up * corner.x - self.normal * corner.y
    }
}

/// The corners of the convex hull, anticlockwise (Andrew's monotone chain). Parry keeps its own
/// to itself in three dimensions.
pub(super) fn hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let half = |points: &mut dyn Iterator<Item = &Vec2>| {
        let mut chain = Vec::<Vec2>::new();
        for point in points {
            while let [.., before, last] = chain[..]
                && (last - before).perp(&(point - last)) <= 0.0
            {
                chain.pop();
            }
            chain.push(*point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}

/// Of a polygon, either way round.
pub(super) fn area(corners: &[Vec2]) -> f64 {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    sides.map(|(from, to)| from.perp(to)).sum::<f64>().abs() / 2.0
}

impl Profile {
    /// Around those of `points` that are behind a mouth of `height`; `None` if none is.
    pub fn around(points: impl Iterator<Item = Vec2>, height: f64) -> Option<Self> {
        let ends = [Vec2::zeros(), Vec2::new(height, 0.0)];
        let mut corners =
            hull(points.filter(|point| point.y > FLUSH * height).chain(ends).collect());
        corners.reverse();
        let edge = corners.iter().position(|corner| *corner == ends[0])?;
        corners.rotate_left(edge);
        let least = SLIGHT * area(&corners);
        // Thinning first keeps a smooth mesh's thousands of corners from taking long.
        while corners.len() > 64 * MAX_CORNERS {
            let last = corners.len() - 1;
            corners =
                (0..=last).filter(|at| at % 2 == 0 || *at == last).map(|at| corners[at]).collect();
        }
        while let Some((place, slightest)) =
            (1..).zip(corners.windows(3).map(area)).min_by(|a, b| a.1.total_cmp(&b.1))
            && (slightest < least || corners.len() > MAX_CORNERS)
        {
            corners.remove(place);
        }
        (corners.len() > 2).then_some(Self(corners))
    }

    pub fn of(plate: &Plate, points: &[[f64; 3]]) -> Option<Self> {
        Self::around(points.iter().map(|&point| plate.flatten(&point.into())), plate.height)
    }

    /// Its corners between the two edges, half-way along the width.
    pub fn points(&self, plate: &Plate) -> Vec<[f64; 3]> {
        self.0[1..self.0.len() - 1].iter().map(|corner| plate.raise(corner, 0.5).into()).collect()
    }

    pub fn area(&self) -> f64 {
        area(&self.0)
    }
}
