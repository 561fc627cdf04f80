//! Where a shape meets a height field.
//!
//! Each shape is probed at a few stations that move smoothly with it, so a resting body has no
//! contact that jumps about, and its cost does not grow with the cells under it.

use super::{Touch, footprint};
use crate::geometry::{PlacedShape, Shape};
use crate::heightfield::{Plane, Surface};
use crate::math::{Vec2, Vec3, tangents, to_world};
use std::f64::consts::{PI, TAU};

/// The most intervals between stations along one edge or axis.
const MAX_INTERVALS: usize = 3;
/// The most cells sampled along each side of a search for bumps.
const MAX_SAMPLES: usize = 24;
/// A cell is a bump if it stands this far (m) above the plane at a station.
const PROUD: f64 = 1e-4;
const RIM_STATIONS: u32 = 8;
/// Features of one round station: itself, and a bump in each quadrant.
const FEATURES: u32 = 5;

/// The kind of patch that a contact belongs to, which sets how stiffly elastic ground meets it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Footing {
    Flat { area: f64 },
    Ball { radius: f64 },
    Roller { length: f64 },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct GroundTouch {
    pub touch: Touch,
    /// Tells the same contact from one step to the next.
    pub feature: u32,
    pub footing: Footing,
    /// This contact's share of the footing.
    pub share: f64,
}

/// Where a box is probed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stations {
    Lattice,
    Corners,
}

/// Calls `found` for each place where `shape` is less than `margin` above `ground`.
///
/// With `bumps`, the cells between the stations are searched too.
pub(crate) fn touch_ground(
    shape: &PlacedShape,
    ground: &impl Surface,
    margin: f64,
    bumps: bool,
    stations: Stations,
    found: impl FnMut(GroundTouch),
) {
    let (bounds, layout) = (shape.bounds().grown(margin), ground.layout());
    let beneath = bounds.grown(layout.cell);
    let range = ground.range(layout.region_within(beneath.min.xy(), beneath.max.xy()));
    let [lowest, highest] = range.unwrap_or([f64::MIN, f64::MAX]);
    if bounds.min.z >= highest {
        return;
    }
    let mut probe =
        Probe { shape, ground, margin, highest, bumps: bumps && highest - lowest > PROUD, found };
    match shape.shape {
        Shape::Box { size } => probe.block(size.into(), stations),
        Shape::Sphere { radius } => probe.round(radius, 0.0, true),
        Shape::Capsule { radius, length } => probe.round(radius, length, true),
        Shape::Cylinder { radius, length } => {
            probe.round(radius, length, false);
            probe.caps(radius, length);
        }
        Shape::Convex(ref hull) => {
            footprint::touch_ground(hull.mesh(), &shape.pose, ground, margin, probe.found);
        }
        Shape::Mesh(ref mesh) => {
            footprint::touch_ground(mesh, &shape.pose, ground, margin, probe.found);
        }
    }
}

struct Probe<'a, S, F> {
    shape: &'a PlacedShape,
    ground: &'a S,
    margin: f64,
    /// No ground under the shape is higher.
    highest: f64,
    bumps: bool,
    found: F,
}

impl<S: Surface, F: FnMut(GroundTouch)> Probe<'_, S, F> {
    fn intervals(&self, length: f64) -> usize {
        ((length / self.ground.layout().cell).ceil() as usize).min(MAX_INTERVALS)
    }

    fn report(&mut self, touch: Touch, feature: u32, footing: Footing, share: f64) {
        if touch.gap < self.margin && share > 0.0 {
            (self.found)(GroundTouch { touch, feature, footing, share });
        }
    }

    /// A lattice of stations over the faces of a box.
    fn block(&mut self, size: Vec3, stations: Stations) {
        let counts = size
            .map(|length| if stations == Stations::Corners { 1 } else { self.intervals(length) });
        let thinnest = size.imin();
        let footing = Footing::Flat { area: size.product() / size[thinnest] };
        let share = (counts[thinnest] + 1) as f64 / counts.add_scalar(1).product() as f64;
        let pitch = size.zip_map(&counts, |length, count| length / count as f64);
        let patch = self.shape.pose.rotation.to_rotation_matrix().matrix().abs() * pitch / 2.0;
        let mut feature = 0;
        for k in 0..=counts.z {
            for j in 0..=counts.y {
                for i in 0..=counts.x {
                    let index = [i, j, k];
                    feature += 1;
                    if (0..3).any(|axis| index[axis] == 0 || index[axis] == counts[axis]) {
                        let local =
                            Vec3::from(index.map(|n| n as f64)).component_mul(&pitch) - size / 2.0;
                        self.flat_station(&local, patch.xy(), feature, footing, share);
                    }
                }
            }
        }
    }

    /// Stations round the rim of a cylinder's end, when it stands on that end.
    fn caps(&mut self, radius: f64, length: f64) {
        let axis = self.shape.pose.rotation * Vec3::y();
        if axis.z.abs() < 0.5 {
            return;
        }
        let footing = Footing::Flat { area: PI * radius * radius };
        let end = Vec3::y() * (-axis.z.signum() * length / 2.0);
        let first = FEATURES * (MAX_INTERVALS as u32 + 1);
        for station in 0..=RIM_STATIONS {
            let (sin, cos) = (TAU * f64::from(station) / f64::from(RIM_STATIONS)).sin_cos();
            let reach = if station == RIM_STATIONS { 0.0 } else { radius };
            let local = end + Vec3::new(cos, 0.0, sin) * reach;
            let share = 1.0 / f64::from(RIM_STATIONS + 1);
            self.flat_station(&local, Vec2::repeat(radius / 2.0), first + station, footing, share);
        }
    }

    /// A point fixed in the shape, which answers for the ground within `patch` of it.
    fn flat_station(
        &mut self,
        local: &Vec3,
        patch: Vec2,
        feature: u32,
        footing: Footing,
        share: f64,
    ) {
        let point = to_world(&self.shape.pose, local);
        let Some(plane) = self.ground.plane_at(point.xy()) else {
            return;
        };
        let mut gap = plane.clearance(point.z);
        let wider_than_a_cell = patch.max() > self.ground.layout().cell / 2.0;
        let proudest =
            (self.highest - plane.height) * plane.normal.z + patch.dot(&plane.normal.xy().abs());
        let may_matter = proudest > PROUD && gap < self.margin + patch.max().min(proudest);
        if self.bumps && wider_than_a_cell && may_matter {
            let floor = point.xy().push(plane.height);
            let face = self.face_towards(&plane);
            let own = gap;
            self.cell_tops(point.xy() - patch, point.xy() + patch).for_each(|top| {
                // A cell counts only as far as it both stands proud and comes near the face.
                let proud = (top - floor).dot(&plane.normal);
                let cell_gap = (point - top).dot(&face).max(own - proud);
                let is_nearer = cell_gap < gap.min(self.margin) - PROUD;
                if is_nearer && self.shape.underside(top.x, top.y).is_some() {
                    gap = cell_gap + PROUD;
                }
            });
        }
        self.report(Touch { point, normal: plane.normal, gap }, feature, footing, share);
    }

    /// The inward normal of the face that looks most towards `plane`.
    fn face_towards(&self, plane: &Plane) -> Vec3 {
        let rotation = self.shape.pose.rotation;
        let up = rotation.inverse_transform_vector(&plane.normal);
        let axis = up.iamax();
        rotation * Vec3::ith(axis, up[axis].signum())
    }

    /// Balls (`spherical`) or discs along the shape's axis.
    fn round(&mut self, radius: f64, length: f64, spherical: bool) {
        let axis = self.shape.pose.rotation * Vec3::y();
        let intervals = self.intervals(length);
        let pitch = length / intervals.max(1) as f64;
        let footing =
            if length > 0.0 { Footing::Roller { length } } else { Footing::Ball { radius } };
        for station in 0..=intervals {
            let center = self.shape.center() + axis * (station as f64 * pitch - length / 2.0);
            let Some(lowest) = self.lowest_point(&center, radius, (!spherical).then_some(axis))
            else {
                continue;
            };
            let feature = station as u32 * FEATURES;
            let quarter = 0.25 / (intervals + 1) as f64;
            let mut share = 4.0 * quarter;
            if self.bumps && lowest.gap < self.margin + radius {
                let is_mine =
                    |top: &Vec3| length == 0.0 || (top - center).dot(&axis).abs() <= pitch / 2.0;
                let reach = Vec2::repeat(radius + self.margin) + axis.xy().abs() * (pitch / 2.0);
                let bumps = self.deepest_bumps(&lowest, center.xy(), reach, is_mine);
                for (quadrant, (bump, weight)) in
                    (1..).zip(bumps).filter_map(|(n, bump)| Some((n, bump?)))
                {
                    // Along the axis the station stays put, or a ridge's cells would take turns.
                    let aside = if length > 0.0 { (bump.point - center).dot(&axis) } else { 0.0 };
                    let bump = Touch { point: bump.point - axis * aside, ..bump };
                    self.report(bump, feature + quadrant, footing, quarter * weight);
                    share -= quarter * weight;
                }
            }
            self.report(lowest, feature, footing, share);
        }
    }

    /// Where a ball, or a disc across `axis`, is nearest to the plane of the ground beneath it.
    fn lowest_point(&self, center: &Vec3, radius: f64, axis: Option<Vec3>) -> Option<Touch> {
        let towards = |normal: &Vec3| {
            let down = axis.map_or(-normal, |axis| axis * axis.dot(normal) - normal);
            Some(center + down.try_normalize(1e-3)? * radius)
        };
        let normal = self.smooth_normal(center.xy())?;
        let point = towards(&normal)?;
        let gap = (point.z - self.ground.height_at(point.xy())) * normal.z;
        Some(Touch { point, normal, gap })
    }

    /// The mean over a cell, which turns gradually where the surface's own normal flips.
    fn smooth_normal(&self, point: Vec2) -> Option<Vec3> {
        let layout = self.ground.layout();
        layout.cell_at(point)?;
        let drop = |axis: Vec2| {
            let half = axis * (layout.cell / 2.0);
            self.ground.height_at(point - half) - self.ground.height_at(point + half)
        };
        Some(Vec3::new(drop(Vec2::x()), drop(Vec2::y()), layout.cell).normalize())
    }

    /// In each quadrant about `lowest`, the cell that comes nearest to the shape, if it stands
    /// above the plane there and near enough to matter. With it comes how far it counts: ground that
    /// is pressed in by more than a bump's height, as ahead of a wheel in its own rut, smooths it out.
    fn deepest_bumps(
        &self,
        lowest: &Touch,
        center: Vec2,
        reach: Vec2,
        is_mine: impl Fn(&Vec3) -> bool,
    ) -> [Option<(Touch, f64)>; 4] {
        let floor = lowest.point - lowest.normal * lowest.gap;
        let [along, across] = tangents(&lowest.normal);
        let mut bumps = [None::<(Touch, f64)>; 4];
        for top in self.cell_tops(center - reach, center + reach) {
            let offset = top - floor;
            let weight = (offset.dot(&lowest.normal) / (-lowest.gap).max(PROUD) - 1.0).min(1.0);
            if weight <= 0.0 || !is_mine(&top) {
                continue;
            }
            let (gap, outward) = self.shape.distance_to(&top);
            let quadrant =
                usize::from(offset.dot(&along) > 0.0) + 2 * usize::from(offset.dot(&across) > 0.0);
            if gap < bumps[quadrant].map_or(self.margin, |bump| bump.0.gap) && outward.z < 0.0 {
                bumps[quadrant] = Some((Touch { point: top, normal: -outward, gap }, weight));
            }
        }
        bumps
    }

    /// The surface at the cell centres between `min` and `max`, thinned if there are very many.
    fn cell_tops(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = Vec3> {
        let layout = self.ground.layout();
        let region = layout.region_within(min, max);
        let thinned = |first: usize, count: usize| {
            let stride = count.div_ceil(MAX_SAMPLES).max(1);
            let start = if stride == 1 { first } else { first.next_multiple_of(stride) };
            (start..first + count).step_by(stride)
        };
        thinned(region.row, region.rows).flat_map(move |row| {
            thinned(region.column, region.columns).map(move |column| {
                let cell = [column as u32, row as u32];
                layout.center(cell).push(self.ground.height(cell))
            })
        })
    }
}
