//! What meets the soil of a wheel, a belt or a track's link: a profile drawn out along an axis.

use super::super::Terrain;
use super::bed::Tread;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{PlacedShape, Shape};
use crate::heightfield::{Cell, Region, Surface};
use crate::math::{Pose, Rotation, Vec2, Vec3, pose, to_local};
use crate::rigid::Body;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::f64::consts::TAU;

/// An axis that rises by more than this lies on its side, and meets the ground as any body does.
const TOPPLED: f64 = 0.7;
/// A face whose normal points down by less than this is no sole.
const STEEP: f64 = 0.49;
/// Of a belt's profile.
const FACES: u32 = 72;
/// Columns are cut into strips, up to so many, until there are so many in a wheel's radius.
const STRIPS: [f64; 2] = [12.0, 16.0];
/// A mesh is round if its two other lengths are within this ratio.
const ROUND: f64 = 1.05;

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Profile {
    Circle {
        radius: f64,
    },
    /// How far out each of its faces lies, all the way round.
    Belt {
        offsets: Vec<f64>,
    },
    /// Its outer face is towards −z.
    Link {
        length: f64,
        thickness: f64,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Outline {
    /// In the body. The axis is its y.
    frame: Pose,
    width: f64,
    profile: Profile,
    /// The place of the shape that it stands for, unless that is all of them.
    pub shape: Option<usize>,
}

fn facing(face: u32) -> Vec3 {
    let (sin, cos) = (TAU * f64::from(face) / f64::from(FACES)).sin_cos();
    Vec3::new(cos, 0.0, sin)
}

/// How far `shapes` reach along each of `directions`, which are in `frame`.
fn reaches(
    shapes: &[PlacedShape],
    frame: &Pose,
    directions: impl Iterator<Item = Vec3>,
) -> Vec<f64> {
    let reach = |direction: Vec3| {
        let turn = Rotation::rotation_between(&direction, &Vec3::x())
            .unwrap_or_else(|| Rotation::from_axis_angle(&Vec3::y_axis(), TAU / 2.0));
        let view = pose(Vec3::zeros(), turn) * frame.inverse();
        let of = |shape: &PlacedShape| match shape.shape.triangulated() {
            Some(_) => shape
                .triangles()
                .iter()
                .flatten()
                .map(|at| to_local(frame, at).dot(&direction))
                .fold(f64::MIN, f64::max),
            None => shape.moved_by(&view).bounds().max.x,
        };
        shapes.iter().map(of).fold(f64::MIN, f64::max)
    };
    directions.map(reach).collect()
}

/// The frame at the middle of `shapes` whose y is along `axis`, and their lengths in it.
fn centered(shapes: &[PlacedShape], axis: &Vec3) -> (Pose, Vec3) {
    let turn = Rotation::rotation_between(&Vec3::y(), axis).unwrap_or_else(Rotation::identity);
    let sides = (0..6).map(|side| Vec3::ith(side % 3, if side < 3 { 1.0 } else { -1.0 }));
    let reach = reaches(shapes, &pose(Vec3::zeros(), turn), sides);
    let [high, low] = [&reach[..3], &reach[3..]].map(Vec3::from_row_slice);
    (pose(turn * (high - low) / 2.0, turn), high + low)
}

impl Outline {
    /// That of a belt, or of its first cylinder, or of meshes that are round about one of its axes.
    pub fn of(body: &Body) -> Result<Self> {
        if let Some(belt) = body.belt.as_ref().filter(|_| !body.shapes.is_empty()) {
            let (frame, size) = centered(&body.shapes, &belt.axis);
            let offsets = reaches(&body.shapes, &frame, (0..FACES).map(facing));
            return Ok(Self {
                frame,
                width: size.y,
                profile: Profile::Belt { offsets },
                shape: None,
            });
        }
        let cylinder = body.shapes.iter().enumerate().find_map(|(index, it)| match it.shape {
            Shape::Cylinder { radius, length } => Some((it.pose, length, radius, Some(index))),
            _ => None,
        });
        let round = |axis: Vec3| {
            let (frame, size) = centered(&body.shapes, &axis);
            let reach = reaches(&body.shapes, &frame, (0..FACES).step_by(9).map(facing));
            let (least, most) =
                reach.iter().fold((f64::MAX, 0.0), |ends, &it| (it.min(ends.0), it.max(ends.1)));
            (most < ROUND * least && size.y > 0.0).then_some((frame, size.y, most, None))
        };
        let is_meshed = body.shapes.iter().any(|it| it.shape.triangulated().is_some());
        let axes = [Vec3::y(), Vec3::x(), Vec3::z()].into_iter().filter(|_| is_meshed);
        let Some((frame, width, radius, shape)) =
            cylinder.or_else(|| axes.into_iter().find_map(round))
        else {
            let why = "needs a belt, a cylinder among the body's shapes, or a mesh that is round about x, y or z";
            return Err(Error::new(ErrorKind::InvalidValue, why));
        };
        Ok(Self { frame, width, profile: Profile::Circle { radius }, shape })
    }

    pub fn link([length, width, thickness]: [f64; 3]) -> Self {
        Self {
            frame: Pose::identity(),
            width,
            profile: Profile::Link { length, thickness },
            shape: None,
        }
    }

    pub fn radius(&self) -> Option<f64> {
        match self.profile {
            Profile::Circle { radius } => Some(radius),
            _ => None,
        }
    }

    pub fn is_link(&self) -> bool {
        matches!(self.profile, Profile::Link { .. })
    }

    /// `None` if it has no sole towards the ground.
    pub fn placed(&self, body: &Body) -> Option<Sole> {
        let frame = body.pose * self.frame;
        let axis = frame.rotation * Vec3::y();
        let forward =
            axis.cross(&Vec3::z()).try_normalize(1e-9).filter(|_| axis.z.abs() < TOPPLED)?;
        let up = forward.cross(&axis);
        let [ahead, above] = [forward, up].map(|it| frame.rotation.inverse_transform_vector(&it));
        let section = |vector: Vec3| Vec2::new(vector.dot(&ahead), vector.dot(&above));
        let (mut faces, mut span) = (SmallVec::new(), [0.0f64; 2]);
        match &self.profile {
            Profile::Circle { radius } => span = [-radius, *radius],
            Profile::Belt { offsets } => {
                for (normal, &offset) in (0..).map(|face| section(facing(face))).zip(offsets) {
                    faces.extend((normal.y < -STEEP).then_some((normal, offset)));
                    if normal.x.abs() >= (TAU / f64::from(2 * FACES)).cos() - 1e-9 {
                        span[usize::from(normal.x > 0.0)] = offset * normal.x.signum();
                    }
                }
            }
            Profile::Link { length, thickness } => {
                let normal = Some(section(-Vec3::z())).filter(|normal| normal.y < -STEEP)?;
                faces.push((normal, thickness / 2.0));
                span =
                    [1.0, -1.0].map(|end| (normal.x * thickness + end * normal.y * length) / 2.0);
            }
        }
        let (center, radius, is_link) = (frame.translation.vector, self.radius(), self.is_link());
        Some(Sole { center, axis, forward, up, width: self.width, span, radius, faces, is_link })
    }
}

/// An outline's underside, where it is now.
pub(super) struct Sole {
    pub center: Vec3,
    pub axis: Vec3,
    /// Level, and square to the axis.
    pub forward: Vec3,
    up: Vec3,
    pub width: f64,
    /// From its rear to its front, along `forward`.
    span: [f64; 2],
    pub radius: Option<f64>,
    /// If it is not round: each face's outward normal along `forward` and `up`, and its offset.
    faces: SmallVec<[(Vec2, f64); 26]>,
    pub is_link: bool,
}

/// The share of a stretch `blur` long at `middle` that is within `ends`, and the middle of that share.
#[inline]
fn cover(middle: f64, blur: f64, ends: [f64; 2]) -> (f64, f64) {
    let [from, to] = [(middle - blur / 2.0).max(ends[0]), (middle + blur / 2.0).min(ends[1])];
    ((to - from).max(0.0) / blur, (from + to) / 2.0)
}

/// How a sole cuts columns into strips, and what all their treads share.
struct Slicing {
    /// A column's width along either direction, over which its share of an edge fades in.
    blur: f64,
    strips: u32,
    /// Of a column, in each.
    share: f64,
    /// From a column's middle to that of its last strip.
    outermost: f64,
    /// The ground's slope along `forward`.
    rise: f64,
    /// The height of a unit length along `up`, inverted.
    lift: f64,
    least_overlap: f64,
    /// The shear that a new tread starts with.
    fresh: Vec3,
}

/// A column that a sole is near.
struct Column {
    place: Cell,
    height: f64,
    /// From the sole's centre, along `forward` and `up`.
    ahead: f64,
    aside: f64,
    /// The sole's underside over its middle.
    middle: Option<(f64, Vec2)>,
    /// The share of its width that the sole covers, and the middle of that along the axis.
    crosswise: f64,
    across: f64,
}

impl Sole {
    pub fn length(&self) -> f64 {
        self.span[1] - self.span[0]
    }

    /// How far it is below its axis at `ahead`, and the normal into it there.
    #[inline(always)]
    fn underside(&self, ahead: f64) -> Option<(f64, Vec2)> {
        if let Some(radius) = self.radius {
            let below = (radius * radius - ahead * ahead).sqrt();
            return (ahead.abs() < 0.98 * radius)
                .then(|| (below, Vec2::new(-ahead, below) * (1.0 / radius)));
        }
        let depths = self
            .faces
            .iter()
            .map(|(normal, offset)| ((normal.x * ahead - offset) / normal.y, -normal));
        depths.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Its point that is deepest in ground with that `normal`, if it is round, or else the one
    /// beneath its middle.
    pub fn bottom(&self, normal: &Vec3) -> Vec3 {
        match self.radius {
            Some(radius) => self.center - self.radial(normal) * radius,
            None => self.center - self.up * self.underside(0.0).map_or(0.0, |it| it.0),
        }
    }

    /// `normal` without its part along the axis.
    pub fn radial(&self, normal: &Vec3) -> Vec3 {
        (normal - self.axis * self.axis.dot(normal)).try_normalize(1e-6).unwrap_or(self.up)
    }

    /// The cells that it may reach into. If it is round, it is no more than `sinkage` into ground
    /// with that `normal`.
    pub fn region(&self, terrain: &Terrain, normal: &Vec3, sinkage: f64) -> Region {
        let (middle, reach) = match self.radius {
            Some(radius) => {
                (self.bottom(normal), (2.0 * radius * sinkage).sqrt().min(2.0 * radius))
            }
            None => (
                self.bottom(normal) + self.forward * (self.span[0] + self.span[1]) / 2.0,
                self.length() / 2.0,
            ),
        };
        let (side, cell) = (Vec2::new(self.forward.y, self.forward.x).abs(), terrain.cell());
        let half = self.forward.xy().abs() * (reach + cell) + side * (self.width + cell) / 2.0;
        terrain.columns.layout().region_within(middle.xy() - half, middle.xy() + half)
    }

    /// Lists, in the cells' order, the columns of its [`Self::region`] that it reaches into or has
    /// yet to lower. Those among `before` keep what they had. `near` hears of all that it is near.
    pub fn find_treads(
        &self,
        terrain: &Terrain,
        Region { column: left, row: low, columns: width, rows }: Region,
        (normal, sinkage): (&Vec3, f64),
        mut before: &[Tread],
        treads: &mut Vec<Tread>,
        mut near: impl FnMut(Cell),
    ) {
        let slicing = self.slicing(terrain.cell(), (normal, sinkage), before);
        for row in low as u32..(low + rows) as u32 {
            for column in left as u32..(left + width) as u32 {
                let place = [column, row];
                let Some(found) = self.column_near(terrain, &slicing, place) else { continue };
                near(place);
                while before.first().is_some_and(|old| (old.cell[1], old.cell[0]) < (row, column)) {
                    before = &before[1..];
                }
                let known = before.iter().take_while(|old| old.cell == place).count();
                if known > 0 || !self.is_clear_of(&found, &slicing) {
                    self.add_treads(terrain, &found, &slicing, &before[..known], treads);
                }
            }
        }
    }

    #[inline(always)]
    fn slicing(&self, cell: f64, (normal, sinkage): (&Vec3, f64), before: &[Tread]) -> Slicing {
        let blur = cell * self.forward.xy().abs().max();
        let strips = self
            .radius
            .map_or(1.0, |radius| (STRIPS[1] * blur / radius).round().clamp(1.0, STRIPS[0]));
        let share = 1.0 / strips;
        // A link slips onto soil that the one behind it has sheared as far.
        let mut fresh = Vec3::zeros();
        if self.is_link && !before.is_empty() {
            fresh = before.iter().map(|old| old.shear).sum::<Vec3>() / before.len() as f64;
        }
        Slicing {
            blur,
            strips: strips as u32,
            share,
            outermost: blur * (1.0 - share) / 2.0,
            rise: -normal.dot(&self.forward) / normal.z,
            lift: 1.0 / self.up.z,
            least_overlap: -cell - sinkage,
            fresh,
        }
    }

    /// `None` if it passes beside the column or over a cell above it, or a solid has that place.
    #[inline(always)]
    fn column_near(&self, terrain: &Terrain, slicing: &Slicing, place: Cell) -> Option<Column> {
        let offset = terrain.center(place).push(self.center.z) - self.center;
        let (ahead, aside) = (offset.dot(&self.forward), offset.dot(&self.up));
        let (middle, height) = (self.underside(ahead), terrain.columns.height(place));
        let bottom = -(middle.map_or(0.0, |it| it.0) + aside) * slicing.lift;
        let along = offset.dot(&self.axis) + bottom * self.axis.z;
        let (crosswise, across) = cover(along, slicing.blur, [-self.width / 2.0, self.width / 2.0]);
        let is_missed = crosswise == 0.0
            || self.center.z + bottom > height + terrain.cell()
            || terrain.is_hidden(place);
        (!is_missed).then_some(Column { place, height, ahead, aside, middle, crosswise, across })
    }

    /// Most columns that a round sole is near are clear of it, even at their strip nearest to its axis.
    #[inline(always)]
    fn is_clear_of(&self, column: &Column, slicing: &Slicing) -> bool {
        let Some(radius) = self.radius else { return false };
        let (Column { height, ahead, aside, .. }, Slicing { rise, outermost, .. }) =
            (column, slicing);
        let nearest = (ahead.abs() - outermost).max(0.0);
        let needed = (self.center.z - height - rise.abs() * outermost) * self.up.z - aside;
        needed > 0.0 && needed * needed > radius * radius - nearest * nearest
    }

    /// Adds a tread for each strip of `column`, unless none is reached or owes anything. `known` are
    /// those that it had.
    #[inline(always)]
    fn add_treads(
        &self,
        terrain: &Terrain,
        column: &Column,
        slicing: &Slicing,
        known: &[Tread],
        treads: &mut Vec<Tread>,
    ) {
        let Column { place, height, ahead, aside, middle, crosswise, across } = *column;
        let Slicing { blur, strips, share, rise, lift, least_overlap, fresh, .. } = *slicing;
        let (columns, level) = (&terrain.columns, |below: f64| -(below + aside) * lift);
        let (rut, soil_left) = (columns.rut(place), columns.soil_depth(place));
        let (first, mut is_kept) = (treads.len(), false);
        for strip in 0..strips {
            let shift = blur * ((f64::from(strip) + 0.5) * share - 0.5);
            // A belt's ends slope, and so press down the soil that they come to.
            let (lengthwise, within) =
                if self.is_link { cover(ahead, blur, self.span) } else { (share, ahead + shift) };
            let underside = if within == ahead { middle } else { self.underside(within) };
            let (below, inward) =
                underside.filter(|_| lengthwise > 0.0).unwrap_or((f64::MIN, Vec2::y()));
            let mut tread = Tread {
                cell: place,
                strip,
                relief: 0.0,
                height,
                owed: [0.0; 2],
                anchor: Default::default(),
                shear: fresh,
                point: self.center + self.forward * within + self.axis * across
                    - self.up * below.max(0.0),
                normal: self.forward * inward.x + self.up * inward.y,
                area: lengthwise * crosswise * columns.area(),
                overlap: (height + rise * shift - self.center.z - level(below)).max(least_overlap),
                rut,
                soil_left,
            };
            if let Some(old) = known.get(strip as usize) {
                tread.recall(old);
            }
            is_kept |= tread.overlap > 0.0 || tread.owed != [0.0; 2];
            treads.push(tread);
        }
        if !is_kept {
            treads.truncate(first);
        }
    }
}
