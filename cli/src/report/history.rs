//! Signals over time, thinned to what a picture can show.

use gault::Signal;

/// A time and a value.
type Point = (f64, f64);

/// One signal.
pub(super) struct Trace {
    pub name: String,
    pub unit: &'static str,
    /// The lowest and the highest point in each bin of rows, so that no peak is lost.
    bins: Vec<[Point; 2]>,
}

impl Trace {
    /// In order of time.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.bins
            .iter()
            .flat_map(|&[low, high]| if low.0 <= high.0 { [low, high] } else { [high, low] })
    }
}

pub struct History {
    pub(super) traces: Vec<Trace>,
    /// Of the first and the last row.
    pub(super) times: [f64; 2],
    rows: u64,
    rows_per_bin: u64,
}

impl History {
    /// For a run of about `rows` rows. Its memory does not grow with their number.
    pub fn new(signals: &[&Signal], rows: u64) -> Self {
        const BINS_IN_ALL: u64 = 1 << 20;
        let bins = (BINS_IN_ALL / signals.len().max(1) as u64).clamp(50, 1000);
        let trace = |signal: &&Signal| Trace {
            name: signal.name().into(),
            unit: signal.unit(),
            bins: Vec::new(),
        };
        Self {
            traces: signals.iter().map(trace).collect(),
            times: [0.0; 2],
            rows: 0,
            rows_per_bin: rows.div_ceil(bins).max(1),
        }
    }

    pub fn add(&mut self, time: f64, values: &[f64]) {
        let starts_bin = self.rows.is_multiple_of(self.rows_per_bin);
        for (trace, &value) in self.traces.iter_mut().zip(values) {
            match trace.bins.last_mut().filter(|_| !starts_bin) {
                None => trace.bins.push([(time, value); 2]),
                Some([low, _]) if value < low.1 => *low = (time, value),
                Some([_, high]) if value >= high.1 => *high = (time, value),
                Some(_) => {}
            }
        }
        self.times = [if self.rows == 0 { time } else { self.times[0] }, time];
        self.rows += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_a_peak_of_one_row() {
        let mut history = History::new(&[], 100_000);
        history.traces.push(Trace { name: "a.b".into(), unit: "N", bins: Vec::new() });
        for row in 0..100_000 {
            history.add(row.into(), &[if row == 54_321 { -7.0 } else { 1.0 }]);
        }
        let points: Vec<_> = history.traces[0].points().collect();
        assert_eq!(points.len(), 2000);
        assert!(points.contains(&(54_321.0, -7.0)));
        assert!(points.is_sorted_by_key(|point| point.0));
    }
}
