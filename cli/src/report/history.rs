//! Signals over time, thinned to what a plot can show.

use gault::Signal;

/// A time and a value.
type Point = (f64, f64);

/// One signal.
pub struct Trace {
    pub name: String,
    pub unit: String,
    pub description: String,
    /// Of the first and the last row.
    ends: [Point; 2],
    /// The lowest and the highest point in each bin of rows, so that no peak is lost.
    bins: Vec<[Point; 2]>,
}

impl Trace {
    fn new(name: &str, unit: &str, description: &str) -> Self {
        let (name, description) = (name.into(), description.into());
        Self { name, unit: unit.into(), description, ends: Default::default(), bins: Vec::new() }
    }

    /// In order of time. A point may come twice.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let in_order =
            |&[low, high]: &[Point; 2]| if low.0 <= high.0 { [low, high] } else { [high, low] };
        let [first, last] = self.ends.map(|end| (!self.bins.is_empty()).then_some(end));
        first.into_iter().chain(self.bins.iter().flat_map(in_order)).chain(last)
    }
}

fn widen([low, high]: &mut [Point; 2], point: Point) {
    if point.1 < low.1 {
        *low = point;
    } else if point.1 >= high.1 {
        *high = point;
    }
}

pub struct History {
    pub traces: Vec<Trace>,
    /// Of the first and the last row.
    pub times: [f64; 2],
    rows: u64,
    /// At 2, every row is kept.
    pub rows_per_bin: u64,
}

impl History {
    /// For a run of about `rows` rows. Its memory does not grow with their number.
    pub fn new(signals: &[&Signal], rows: u64) -> Self {
        const BINS_IN_ALL: u64 = 1 << 20;
        let bins = (BINS_IN_ALL / signals.len().max(1) as u64).clamp(50, 50_000);
        let trace = |it: &&Signal| Trace::new(it.name(), it.unit(), it.description());
        Self {
            traces: signals.iter().map(trace).collect(),
            times: [0.0; 2],
            rows: 0,
            rows_per_bin: rows.div_ceil(bins).max(2),
        }
    }

    pub fn add(&mut self, time: f64, values: &[f64]) {
        let starts_bin = self.rows.is_multiple_of(self.rows_per_bin);
        for (trace, &value) in self.traces.iter_mut().zip(values) {
            let point = (time, value);
            trace.ends = [if self.rows == 0 { point } else { trace.ends[0] }, point];
            match trace.bins.last_mut().filter(|_| !starts_bin) {
                None => trace.bins.push([point; 2]),
                Some(bin) => widen(bin, point),
            }
        }
        self.times = [if self.rows == 0 { time } else { self.times[0] }, time];
        self.rows += 1;
    }

    pub fn bins(&self) -> u64 {
        self.rows.div_ceil(self.rows_per_bin)
    }

    /// Joins the bins in pairs.
    pub fn halve(&mut self) {
        let join = |pair: &[[Point; 2]]| {
            let mut joined = pair[0];
            pair[1..].iter().flatten().for_each(|&point| widen(&mut joined, point));
            joined
        };
        for trace in &mut self.traces {
            trace.bins = trace.bins.chunks(2).map(join).collect();
        }
        self.rows_per_bin *= 2;
    }

    /// With about a bin for each pixel.
    pub fn for_picture(mut self) -> Self {
        while self.bins() > 1000 {
            self.halve();
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_the_ends_and_a_peak_of_one_row() {
        let mut history = History::new(&[], 1_000_000);
        history.traces.push(Trace::new("a.b", "N", ""));
        for row in 0..1_000_000 {
            history.add(row.into(), &[if row == 54_321 { -7.0 } else { f64::from(row % 7 + 3) }]);
        }
        let points: Vec<_> = history.for_picture().traces[0].points().collect();
        assert!((1000..=2002).contains(&points.len()));
        assert!(points.contains(&(54_321.0, -7.0)));
        assert_eq!([points[0].0, points[points.len() - 1].0], [0.0, 999_999.0]);
        assert!(points.is_sorted_by_key(|point| point.0));
    }
}
