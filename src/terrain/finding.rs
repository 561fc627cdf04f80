//! Finding a tool's edges and shapes from a body's surface.
//!
//! It works on slices and rays, so the surface need not be closed or wound any one way.

use super::ToolDef;
use super::profile::{Profile, area, hull};
use super::tool_def::Plate;
use crate::error::{Error, Result, coordinates};
use crate::geometry::{PlacedShape, to_parry};
use crate::math::{Mat3, Vec2, Vec3, spread_over_triangle};
use parry3d_f64::query::{Ray, RayCast};
use parry3d_f64::shape::Triangle;
use std::f64::consts::PI;

/// Where across the width slices are taken. They are uneven, so that not all meet teeth or ribs.
const SLICES: [f64; 13] =
    [0.14, 0.19, 0.23, 0.31, 0.36, 0.42, 0.49, 0.57, 0.61, 0.68, 0.77, 0.82, 0.87];
/// Slices whose areas are within this ratio are alike.
const ALIKE: f64 = 1.25;
const RAYS: usize = 96;
/// A hollow with less than this times the square of its mouth's height is a blade's curve.
const LEAST_HOLLOW: f64 = 0.12;
/// The outside comes to a point over this share of the mouth's height, however blunt its edge.
const BEVEL: f64 = 0.15;
/// The width is at least this far from the way that it cuts, as a cosine.
const CROSSWISE: f64 = 0.7;
/// If the ends of a face lie within this sine of level with each other, the lower one cuts.
const SQUARE_ON: f64 = 0.42;
/// Cells along each side of the grid on which symmetry is judged, and the points put into it.
const GRID: usize = 12;
const POINTS: f64 = 20_000.0;

type Segment = [Vec2; 2];

struct Skin(Vec<[Vec3; 3]>);

/// The blade or bucket that `shapes` make, which cuts roughly `towards`.
pub(crate) fn find_tool(shapes: &[PlacedShape], towards: [f64; 3]) -> Result<ToolDef> {
    let refuse = |why: &str| Error::invalid("cuts_towards", why);
    coordinates("cuts_towards", &towards)?;
    let towards = (Vec3::from(towards).try_normalize(1e-12))
        .ok_or_else(|| refuse("is zero; it must be a direction"))?;
    if shapes.is_empty() {
        return Err(refuse("needs shapes to find the tool from, and the body has none"));
    }
    let skin = Skin::of(shapes);
    let found = skin.width_axis(&towards).and_then(|along| skin.face(&along, &towards));
    let def = found.filter(|def| def.plate().is_ok()).ok_or_else(|| {
        refuse("finds no face in the body's shapes; give cutting_edge, top_edge and face")
    })?;
    def.completed(shapes)
}

impl ToolDef {
    /// With the inner and outer shape that it will work with, found from `shapes` where not given.
    pub(crate) fn completed(&self, shapes: &[PlacedShape]) -> Result<Self> {
        let (plate, skin) = (self.plate()?, Skin::of(shapes));
        let given = |key: &str, points: &[[f64; 3]]| match Profile::of(&plate, points) {
            None if !points.is_empty() => Err(Error::invalid(key, "has no point behind the face")),
            profile => Ok(profile),
        };
        let inner = match &self.inner_shape {
            Some(points) => given("inner_shape", points)?,
            None => skin.hollow(&plate),
        };
        let outer = match (&self.outer_shape, &inner) {
            (Some(points), None) if !points.is_empty() => {
                return Err(Error::invalid("outer_shape", "is for a bucket; give inner_shape too"));
            }
            (Some(points), _) => given("outer_shape", points)?,
            (None, inner) => inner.as_ref().and_then(|inner| skin.outside(&plate, inner)),
        };
        let points =
            |profile: Option<Profile>| Some(profile.map_or(Vec::new(), |it| it.points(&plate)));
        Ok(Self { inner_shape: points(inner), outer_shape: points(outer), ..self.clone() })
    }
}

impl Plate {
    /// How far the edge of `shapes` strays from its own straight one, as a plough's wings do (m).
    pub(super) fn stray_of(&self, shapes: &[PlacedShape]) -> f64 {
        let (skin, edge) = (Skin::of(shapes), self.edge[1] - self.edge[0]);
        let along = edge.normalize();
        let distances = [0.02, 0.25, 0.5, 0.75, 0.98].into_iter().filter_map(|share| {
            let level = self.raise(&Vec2::zeros(), share).dot(&along);
            let nearest = |[from, to]: Segment| {
                let share = (-from.dot(&(to - from)) / (to - from).norm_squared().max(1e-24))
                    .clamp(0.0, 1.0);
                from.lerp(&to, share).norm()
            };
            skin.slice(&along, level, |point| self.flatten(point))
                .into_iter()
                .map(nearest)
                .reduce(f64::min)
        });
        let (least, most) =
            distances.fold((f64::MAX, 0.0f64), |(least, most), it| (least.min(it), most.max(it)));
        // Shapes that are all as far from it are simply not at the edge. A raked wing is further
        // off in plan than it is at its nearest.
        if most - least > 0.05 * edge.norm() { (1.5 * most).min(edge.norm()) } else { 0.0 }
    }
}

/// How far along `ray` from `origin` the nearest of `segments` is, in the ray's lengths.
fn nearest(segments: &[Segment], origin: &Vec2, ray: &Vec2) -> Option<f64> {
    let hits = segments.iter().filter_map(|[from, to]| {
        let (side, offset) = (to - from, from - origin);
        let (distance, share) =
            (offset.perp(&side) / ray.perp(&side), offset.perp(ray) / ray.perp(&side));
        (distance > 0.0 && (0.0..=1.0).contains(&share)).then_some(distance)
    });
    hits.reduce(f64::min)
}

/// Without the corners that only rounding makes.
fn straightened(mut outline: Vec<Vec2>) -> Vec<Vec2> {
    let mut place = 0;
    while place < outline.len() && outline.len() > 2 {
        let [before, own, after] =
            [outline.len() - 1, 0, 1].map(|it| outline[(place + it) % outline.len()]);
        let (first, second) = ((own - before).normalize(), (after - own).normalize());
        match first.perp(&second).abs() < 1e-4 && first.dot(&second) > 0.0 {
            true => drop(outline.remove(place)),
            false => place += 1,
        }
    }
    outline
}

/// The one whose `size` is above that of `share` of the others.
fn quantile<T>(mut items: Vec<T>, share: f64, size: impl Fn(&T) -> f64) -> Option<T> {
    items.sort_by(|a, b| size(a).total_cmp(&size(b)));
    let place = (items.len().saturating_sub(1) as f64 * share) as usize;
    items.into_iter().nth(place)
}

impl Skin {
    fn of(shapes: &[PlacedShape]) -> Self {
        Self(shapes.iter().flat_map(PlacedShape::triangles).collect())
    }

    fn span(&self, axis: &Vec3) -> [f64; 2] {
        let places = self.0.as_flattened().iter().map(|corner| corner.dot(axis));
        places.fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)])
    }

    /// Where the plane at `level` along `axis` cuts it.
    fn slice(&self, axis: &Vec3, level: f64, flatten: impl Fn(&Vec3) -> Vec2) -> Vec<Segment> {
        let cut = |triangle: &[Vec3; 3]| {
            let mut crossings = (0..3).filter_map(|side| {
                let (from, to) = (triangle[side], triangle[(side + 1) % 3]);
                let [before, after] = [from, to].map(|corner| corner.dot(axis) - level);
                ((before > 0.0) != (after > 0.0))
                    .then(|| flatten(&from.lerp(&to, before / (before - after))))
            });
            Some([crossings.next()?, crossings.next()?])
        };
        self.0.iter().filter_map(cut).collect()
    }

    /// Spread evenly over it, by an additive recurrence.
    fn points(&self) -> Vec<Vec3> {
        let area = |[a, b, c]: &[Vec3; 3]| (b - a).cross(&(c - a)).norm();
        let each = self.0.iter().map(area).sum::<f64>() / POINTS;
        let (mut points, mut owed) = (Vec::new(), 0.0);
        for triangle @ [a, b, c] in &self.0 {
            owed += area(triangle) / each;
            while owed >= 1.0 {
                owed -= 1.0;
                let [u, v] = spread_over_triangle(points.len());
                points.push(a + (b - a) * u + (c - a) * v);
            }
        }
        points
    }

    /// A tool is its own mirror image across its width. A plain plate is so in every direction,
    /// and its width is then its longest.
    fn width_axis(&self, towards: &Vec3) -> Option<Vec3> {
        let points = self.points();
        let middle = points.iter().sum::<Vec3>() / points.len() as f64;
        let spread: Mat3 = points.iter().map(|at| (at - middle) * (at - middle).transpose()).sum();
        let principal = spread.try_symmetric_eigen(1e-12, 200)?.eigenvectors;
        // The body's own axes come first, and so win where they are as good.
        let axes = [Vec3::y(), Vec3::x(), Vec3::z()].into_iter();
        let axes = axes.chain(principal.column_iter().map(Vec3::from));
        let length = |axis: &Vec3| self.span(axis)[1] - self.span(axis)[0];
        let size = [Vec3::x(), Vec3::y(), Vec3::z()].iter().map(length).fold(0.0, f64::max);
        let mut best = None::<(Vec3, f64)>;
        for axis in axes.filter(|axis| axis.dot(towards).abs() < CROSSWISE) {
            let cost = asymmetry(&points, &middle, &axis, size) - 0.25 * length(&axis) / size;
            let is_better = |(other, least): (Vec3, f64)| {
                cost < least - if other.dot(&axis).abs() > 0.99 { 0.1 } else { 0.01 }
            };
            best = best.filter(|&best| !is_better(best)).or(Some((axis, cost)));
        }
        best.map(|best| best.0)
    }

    /// The mouth of its greatest hollow, or else the flat face that looks most `towards`.
    fn face(&self, along: &Vec3, towards: &Vec3) -> Option<ToolDef> {
        let ahead = (towards - along * along.dot(towards)).normalize();
        let (aside, [first, last]) = (along.cross(&ahead), self.span(along));
        let flatten = |point: &Vec3| Vec2::new(point.dot(&ahead), point.dot(&aside));
        let slices = SLICES.iter().map(|share| {
            let segments = self.slice(along, first + (last - first) * share, flatten);
            (straightened(hull(segments.concat())), segments)
        });
        // A small slice passes between teeth and ears. Of a swept blade, the foremost is taken.
        let mut slices: Vec<_> = slices.filter(|slice| slice.0.len() > 1).collect();
        let small =
            quantile(slices.iter().map(|slice| area(&slice.0)).collect(), 0.25, |&area| area)?;
        slices.retain(|slice| (area(&slice.0) - small).abs() <= 0.01 * small + 1e-12);
        let lead =
            |outline: &[Vec2]| outline.iter().map(|corner| corner.x).fold(f64::MIN, f64::max);
        let (outline, segments) = quantile(slices, 1.0, |slice| lead(&slice.0))?;
        let up = flatten(&Vec3::z());
        let score = |[from, to]: &Segment| {
            let (side, inward) = (to - from, Vec2::new(from.y - to.y, to.x - from.x));
            let depths = (1..8).map(|at| {
                let origin = from + side * (f64::from(at) / 8.0) - inward * 1e-6;
                nearest(&segments, &origin, &inward).unwrap_or(0.0)
            });
            // Towards the cut or upwards; and a hollow counts for far more than a flat.
            let facing = 1.0 - (inward.x + 0.3 * inward.dot(&up)) / side.norm() / 1.5;
            facing * side.norm_squared() * (depths.sum::<f64>() / 7.0 + 0.01)
        };
        let mut sides: Vec<Segment> = outline
            .iter()
            .zip(outline.iter().cycle().skip(1))
            .map(|(from, to)| [*from, *to])
            .collect();
        sides.sort_by(|a, b| (b[1] - b[0]).norm().total_cmp(&(a[1] - a[0]).norm()));
        let scored = sides.into_iter().take(16).map(|side| (side, score(&side)));
        let ([from, to], _) = scored.max_by(|a, b| a.1.total_cmp(&b.1))?;

        let side = (to - from).normalize();
        let is_square_on = side.x.abs() < SQUARE_ON && side.dot(&up).abs() > 0.1;
        let first_cuts = if is_square_on { side.dot(&up) > 0.0 } else { side.x < 0.0 };
        let [edge, top] = if first_cuts { [from, to] } else { [to, from] };
        let raise = |point: Vec2| ahead * point.x + aside * point.y;
        let ends = |point: Vec2| [first, last].map(|at| (raise(point) + along * at).into());
        Some(ToolDef::new(ends(edge), ends(top), raise(Vec2::new(side.y, -side.x)).into()))
    }

    /// What can be seen from the middle of the face, if that is a hollow with a wall at each end.
    fn hollow(&self, plate: &Plate) -> Option<Profile> {
        let along = (plate.edge[1] - plate.edge[0]).normalize();
        let eye = Vec2::new(plate.height / 2.0, -1e-6 * plate.height);
        let seen = SLICES.iter().filter_map(|&share| {
            let level = plate.raise(&Vec2::zeros(), share).dot(&along);
            let segments = self.slice(&along, level, |point| plate.flatten(point));
            let rays = (0..RAYS).map(|ray| (PI * (ray as f64 + 0.5) / RAYS as f64).sin_cos());
            let hits: Vec<_> = (rays.map(|(sin, cos)| Vec2::new(cos, sin)))
                .filter_map(|ray| Some(eye + ray * nearest(&segments, &eye, &ray)?))
                .collect();
            (4 * hits.len() > 3 * RAYS).then(|| Profile::around(hits.into_iter(), plate.height))?
        });
        let seen: Vec<_> = seen.collect();
        let [less, more] = [0.25, 0.75]
            .map(|share| quantile(seen.iter().map(Profile::area).collect(), share, |&area| area));
        // The wings of a plough are no bucket's ends.
        let is_even = 2 * seen.len() > SLICES.len() && more? < ALIKE * less?;
        let inner = quantile(seen, 0.5, Profile::area).filter(|_| is_even)?;
        let middle = plate.raise(&(inner.0.iter().sum::<Vec2>() / inner.0.len() as f64), 0.5);
        let is_walled = [along, -along].iter().all(|way| {
            let ray = Ray::new(to_parry(&middle), to_parry(way));
            let mut triangles =
                self.0.iter().map(|corners| Triangle::from(corners.map(|at| to_parry(&at))));
            triangles.any(|triangle| triangle.intersects_local_ray(&ray, f64::MAX))
        });
        (is_walled && inner.area() > LEAST_HOLLOW * plate.height.powi(2)).then_some(inner)
    }

    /// Around `inner` and its walls. A small slice leaves out the ears that it hangs by.
    fn outside(&self, plate: &Plate, inner: &Profile) -> Option<Profile> {
        let along = (plate.edge[1] - plate.edge[0]).normalize();
        let outlines = SLICES.iter().filter_map(|&share| {
            let level = plate.raise(&Vec2::zeros(), share).dot(&along);
            let points = self.slice(&along, level, |point| plate.flatten(point)).concat();
            let points = points.into_iter().filter(|point| point.norm() > BEVEL * plate.height);
            Profile::around(points.chain(inner.0.iter().copied()), plate.height)
        });
        quantile(outlines.collect(), 0.25, Profile::area)
    }
}

/// The share of `points` that have no mirror image across the plane through `middle` along `axis`.
fn asymmetry(points: &[Vec3], middle: &Vec3, axis: &Vec3, size: f64) -> f64 {
    let place = |offset: Vec3| {
        let index = |part: f64| (((part / size).clamp(-0.999, 0.999) + 1.0) * GRID as f64) as usize;
        offset.iter().fold(0, |place, &part| place * 2 * GRID + index(part))
    };
    let mut balance = vec![0.0f64; (2 * GRID).pow(3)];
    for offset in points.iter().map(|point| point - middle) {
        balance[place(offset)] += 1.0;
        balance[place(offset - axis * 2.0 * axis.dot(&offset))] -= 1.0;
    }
    balance.iter().map(|count| count.abs()).sum::<f64>() / (2.0 * points.len() as f64)
}
