//! What each kind of part must say and do, and the checks that they share.

use super::network::{Network, Posing, Solution, View};
use super::part::Working;
use crate::command::Command;
use crate::error::{Error, Result, in_range, require};
use std::ops::RangeInclusive;

/// A signal's name, unit and meaning.
pub(crate) type Label = (&'static str, &'static str, &'static str);

/// The values of a list of outputs, and zeros after them.
pub(super) type Values = [f64; 3];

pub(super) trait Kind {
    fn validate(&self) -> Result<()>;

    fn ports(&self) -> Vec<Port<'_>> {
        Vec::new()
    }

    fn input(&self) -> Option<Input<'_>> {
        None
    }

    /// Those that [`Self::read`] gives, and those that [`Self::take_solution`] gives.
    fn outputs(&self) -> [&'static [Label]; 2];

    /// Sets its starting state.
    fn install(&self, _: &mut Working, _: &mut Network) {}

    /// Runs for every part before any adds its rows.
    fn prepare(&self, _: &mut Working, _: &mut Network, _step: f64) {}

    fn add_rows(&self, _: &mut Working, _: &mut Posing) {}

    /// Returns its means over the step.
    fn take_solution(&self, _: &mut Working, _: &mut Solution) -> Values {
        Values::default()
    }

    /// Its outputs of the present instant.
    fn read(&self, _: &Working, _: &View) -> Values {
        Values::default()
    }
}

/// What a port may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    /// A shaft or a hinge.
    Turning,
    /// One of those, or a prismatic joint as a rack.
    Geared,
    /// A line or a tank.
    Oil,
    /// A joint that slides between limits.
    Stroke,
}

/// A key that names another object.
pub(crate) struct Port<'a> {
    pub key: String,
    pub sort: Sort,
    /// `None` where it may be left out, and is.
    pub name: Option<&'a str>,
}

impl Sort {
    pub(super) fn port<'a>(self, key: impl Into<String>, name: &'a str) -> Port<'a> {
        Port { key: key.into(), sort: self, name: Some(name) }
    }

    pub(super) fn optional<'a>(self, key: &str, name: &'a Option<String>) -> Port<'a> {
        Port { key: key.into(), sort: self, name: name.as_deref() }
    }
}

pub(super) struct Input<'a> {
    pub label: Label,
    pub command: &'a Command,
    pub range: RangeInclusive<f64>,
    /// It takes only whole numbers, and its table steps.
    pub is_whole: bool,
}

impl<'a> Input<'a> {
    /// One that runs from `least` to 1.
    pub fn share(label: Label, command: &'a Command, least: f64) -> Option<Self> {
        Some(Self { label, command, range: least..=1.0, is_whole: false })
    }

    pub fn check(&self, key: &str, value: f64) -> Result<()> {
        in_range(key, value, self.range.clone())?;
        require(key, value, !self.is_whole || value.fract() == 0.0, "a whole number")
    }
}

/// In N·m.
pub(super) const TORQUES: RangeInclusive<f64> = 1e-9..=1e12;

/// For a number that has no default.
pub(super) fn given(key: &str, value: f64, range: RangeInclusive<f64>) -> Result<()> {
    if value == 0.0 {
        return Err(Error::invalid(key, "is missing or zero; it must be a positive number"));
    }
    in_range(key, value, range)
}

/// Refuses a curve whose first numbers do not rise, or that leaves either range.
pub(super) fn check_curve(
    key: &str,
    curve: &[[f64; 2]],
    ranges: [RangeInclusive<f64>; 2],
) -> Result<()> {
    let mut before = f64::NEG_INFINITY;
    for (number, &[at, value]) in (1..).zip(curve) {
        let at_key = format!("{key}[{number}][1]");
        in_range(&at_key, at, ranges[0].clone())?;
        require(&at_key, at, at > before + 1e-9, "greater than the one before")?;
        in_range(&format!("{key}[{number}][2]"), value, ranges[1].clone())?;
        before = at;
    }
    Ok(())
}
