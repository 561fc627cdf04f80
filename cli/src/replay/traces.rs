//! The signals, for the plots.

use super::Stream;
use super::bytes::{Bytes, quantise};
use crate::report::{History, Trace};
use serde_json::{Value, json};

const MAX_SIGNALS: usize = 20_000;
/// Between a signal's least and greatest value.
const LEVELS: f64 = (1 << 20) as f64;

pub struct Traces<'a> {
    pub history: &'a mut History,
    /// The run's (s).
    pub step: f64,
}

impl Traces<'_> {
    fn shown(&self) -> impl Iterator<Item = &Trace> {
        self.history.traces.iter().take(MAX_SIGNALS)
    }

    /// For the header.
    pub fn names(&self) -> Vec<Value> {
        let describe =
            |it: &Trace| json!({ "name": it.name, "unit": it.unit, "description": it.description });
        self.shown().map(describe).collect()
    }

    pub fn note(&self) -> Option<String> {
        (self.history.traces.len() > MAX_SIGNALS)
            .then(|| format!("The plots show only the first {MAX_SIGNALS} signals."))
    }

    fn encode_trace(&self, trace: &Trace, bytes: &mut Bytes) {
        let values = || trace.points().map(|(_, value)| value);
        let low = values().reduce(f64::min).unwrap_or_default();
        let quantum = (values().fold(low, f64::max) - low) / LEVELS;
        let [start, end] = self.history.times;
        let steps = |time: f64| {
            // The last step may be a short one; the viewer ends it on time.
            let steps = (time - start) / self.step;
            (if time == end { steps.ceil() } else { steps.round() }) as i64
        };
        let mut points: Vec<(i64, i64)> = Vec::new();
        for point in trace.points().map(|it| (steps(it.0), quantise(it.1 - low, quantum))) {
            match &mut points[..] {
                [.., last] if *last == point => {}
                [.., before, last] if before.1 == last.1 && last.1 == point.1 => *last = point,
                _ => points.push(point),
            }
        }
        bytes.double(low);
        bytes.double(quantum);
        bytes.count(points.len());
        bytes.differences(points.iter().map(|point| point.0));
        bytes.differences(points.iter().map(|point| point.1));
    }
}

impl Stream for Traces<'_> {
    fn encode(&self) -> Bytes {
        let mut bytes = Bytes::default();
        bytes.double(self.step);
        bytes.count(self.history.rows_per_bin as usize);
        self.shown().for_each(|trace| self.encode_trace(trace, &mut bytes));
        bytes
    }

    fn thin(&mut self) -> bool {
        let can = self.history.bins() > 1;
        if can {
            self.history.halve();
        }
        can
    }
}
