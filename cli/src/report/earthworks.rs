//! How much ground was cut and filled, and where.

use crate::surface::Ground;
use gault::{Region, Result, World};

/// A change of height (m) below this does not count towards the worked area.
pub const NOTICEABLE: f64 = 1e-3;

pub type Point = [f64; 2];

/// The south-west and north-east corners, in the world.
pub type Rectangle = [Point; 2];

#[derive(Default)]
pub struct Earthworks {
    /// Volumes (m³).
    pub cut: f64,
    pub fill: f64,
    /// The greatest lowering and raising (m); neither is negative.
    pub deepest: f64,
    pub highest: f64,
    /// Around all noticeable change.
    pub worked: Option<Rectangle>,
    deepest_at: Point,
    of_change: Moments,
    of_cut: Moments,
}

impl Earthworks {
    pub fn measure(world: &World, ground: Ground) -> Result<Self> {
        let layout = ground.info(world)?.layout;
        let touched = ground.touched_region(world)?.unwrap_or_default();
        let center = |axis: usize, index| layout.corner[axis] + (index as f64 + 0.5) * layout.cell;
        let mut works = Self::default();
        let (mut before, mut after) = (vec![0.0; touched.columns], vec![0.0; touched.columns]);
        for row in touched.row..touched.row + touched.rows {
            let strip = Region { row, rows: 1, ..touched };
            ground.read_both(world, strip, &mut before, &mut after)?;
            for (column, (before, after)) in (touched.column..).zip(before.iter().zip(&after)) {
                works.add([center(0, column), center(1, row)], layout.cell, after - before);
            }
        }
        Ok(works)
    }

    fn add(&mut self, center: Point, cell: f64, change: f64) {
        let (lowered, raised) = if change < 0.0 { (-change, 0.0) } else { (0.0, change) };
        self.cut += lowered * cell * cell;
        self.fill += raised * cell * cell;
        if lowered > self.deepest {
            (self.deepest, self.deepest_at) = (lowered, center);
        }
        self.highest = self.highest.max(raised);
        if change.abs() >= NOTICEABLE {
            let [low, high] = self.worked.get_or_insert([center; 2]);
            for axis in 0..2 {
                low[axis] = low[axis].min(center[axis] - cell / 2.0);
                high[axis] = high[axis].max(center[axis] + cell / 2.0);
            }
            self.of_change.add(center, change.abs());
            self.of_cut.add(center, lowered);
        }
    }

    /// The middle of the cut and the direction in which the work is longest, if there was work.
    /// Between two ruts the middle is hardly `lowered`, and then it moves across to the deeper.
    pub fn axis(&self, lowered: impl Fn(Point) -> f64) -> Option<(Point, Point)> {
        let middle @ [x, y] = self.of_cut.mean().or(self.of_change.mean())?;
        let along @ [dx, dy] = self.of_change.longest_direction();
        if self.deepest < NOTICEABLE || lowered(middle) > self.deepest / 10.0 {
            return Some((middle, along));
        }
        let aside = (self.deepest_at[1] - y) * dx - (self.deepest_at[0] - x) * dy;
        // The deepest place of all may be at the rut's edge, where a wheel stopped.
        let shifts = (0..=200).map(|part| aside * f64::from(part) / 100.0);
        let points = shifts.map(|shift| [x - shift * dy, y + shift * dx]);
        Some((points.max_by(|a, b| lowered(*a).total_cmp(&lowered(*b)))?, along))
    }
}

/// Of weighted points, about the first of them so that far-off coordinates lose nothing.
#[derive(Default)]
struct Moments {
    origin: Option<Point>,
    weight: f64,
    /// Weighted sums of x, y, xx, yy and xy.
    sums: [f64; 5],
}

impl Moments {
    fn add(&mut self, point: Point, weight: f64) {
        let origin = self.origin.get_or_insert(point);
        let [x, y] = [point[0] - origin[0], point[1] - origin[1]];
        self.weight += weight;
        for (sum, term) in self.sums.iter_mut().zip([x, y, x * x, y * y, x * y]) {
            *sum += weight * term;
        }
    }

    fn mean(&self) -> Option<Point> {
        let origin = self.origin.filter(|_| self.weight > 0.0)?;
        Some([0, 1].map(|axis| origin[axis] + self.sums[axis] / self.weight))
    }

    /// The first principal axis, to the nearest 5° so that work along x gets a section along x.
    fn longest_direction(&self) -> Point {
        let [x, y, xx, yy, xy] = self.sums.map(|sum| sum / self.weight);
        let angle = 0.5 * f64::atan2(2.0 * (xy - x * y), (xx - x * x) - (yy - y * y));
        let angle = ((angle.to_degrees() / 5.0).round() * 5.0).to_radians();
        [angle.cos(), angle.sin()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diagonal_trench_and_its_pile_are_measured() {
        let mut works = Earthworks::default();
        for step in 0..5 {
            works.add([1e6 + f64::from(step), f64::from(step)], 0.5, -0.25);
        }
        works.add([1e6 + 5.0, 5.0], 0.5, 1.0);
        assert_eq!(
            [works.cut, works.fill, works.deepest, works.highest],
            [0.3125, 0.25, 0.25, 1.0]
        );
        assert_eq!(works.worked, Some([[1e6 - 0.25, -0.25], [1e6 + 5.25, 5.25]]));
        let (middle, direction) = works.axis(|_| 0.25).unwrap();
        assert_eq!(middle, [1e6 + 2.0, 2.0]);
        assert!((direction[0] - direction[1]).abs() < 1e-12);
    }

    #[test]
    fn the_long_section_of_two_ruts_follows_the_deeper() {
        let mut works = Earthworks::default();
        for x in 0..9 {
            works.add([x.into(), -1.0], 1.0, -0.25);
            works.add([x.into(), 1.0], 1.0, -0.5);
        }
        let ([x, y], _) = works.axis(|[_, y]| 0.5 - (y - 1.0).abs()).unwrap();
        assert!((x - 4.0).abs() + (y - 1.0).abs() < 1e-12);
    }
}
