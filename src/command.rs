//! What an input is told when no host sets it: a number, or a table over time.

use crate::error::{Result, in_range, require};
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

/// An input's value at the start, or its values over time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// It holds until a host changes it.
    Value(f64),
    /// Times (s) and values, followed on request: linearly between them, and level beyond.
    Table(Vec<[f64; 2]>),
}

impl Default for Command {
    fn default() -> Self {
        Self::Value(0.0)
    }
}

impl From<f64> for Command {
    fn from(value: f64) -> Self {
        Self::Value(value)
    }
}

impl Command {
    /// Its value and its table, one of which is zero or empty.
    pub(crate) fn split(&self) -> (f64, &[[f64; 2]]) {
        match self {
            Self::Value(value) => (*value, &[]),
            Self::Table(table) => (0.0, table),
        }
    }
}

/// Refuses a table of commands whose times do not rise, or with a value that `check` refuses.
pub(crate) fn validate_table(
    key: &str,
    table: &[[f64; 2]],
    check: impl Fn(&str, f64) -> Result<()>,
) -> Result<()> {
    let mut before = f64::NEG_INFINITY;
    for (number, &[time, value]) in (1..).zip(table) {
        let time_key = format!("{key}[{number}].time");
        in_range(&time_key, time, -1e10..=1e10)?;
        require(&time_key, time, time > before, "later than the one before")?;
        check(&format!("{key}[{number}].value"), value)?;
        before = time;
    }
    Ok(())
}

/// The value of `table` at `at`, linear between its points and level beyond; none if it is empty.
pub(crate) fn interpolate(table: &[[f64; 2]], at: f64) -> Option<f64> {
    let next = table.partition_point(|point| point[0] <= at);
    let [start, from] = *table.get(next.saturating_sub(1))?;
    Some(match table.get(next) {
        Some(&[end, to]) if next > 0 => from + (to - from) * (at - start) / (end - start),
        _ => from,
    })
}

/// As [`interpolate`], but each value holds until the next point.
pub(crate) fn hold(table: &[[f64; 2]], time: f64) -> Option<f64> {
    // A clock that sums steps may reach a point a rounding short of it.
    let next = table.partition_point(|point| point[0] <= time + 1e-9);
    table.get(next.saturating_sub(1)).map(|point| point[1])
}

#[derive(Serialize, Deserialize)]
struct Point {
    time: f64,
    value: f64,
}

impl Serialize for Command {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        match self {
            Self::Value(value) => out.serialize_f64(*value),
            Self::Table(table) => {
                out.collect_seq(table.iter().map(|&[time, value]| Point { time, value }))
            }
        }
    }
}

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        from.deserialize_any(NumberOrTable)
    }
}

struct NumberOrTable;

impl<'de> Visitor<'de> for NumberOrTable {
    type Value = Command;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a number, or a list of { time, value }")
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> std::result::Result<Command, E> {
        Ok(value.into())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> std::result::Result<Command, E> {
        Ok((value as f64).into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> std::result::Result<Command, A::Error> {
        let mut table = Vec::new();
        while let Some(Point { time, value }) = list.next_element()? {
            table.push([time, value]);
        }
        Ok(Command::Table(table))
    }
}
