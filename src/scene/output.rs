//! `[output]`: which signals are published, and how often.

use crate::error::{Error, Result, in_range, suggestion};
use crate::signals::{Signal, Signals};
use crate::world::World;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct Output {
    signals: Option<Vec<String>>,
    pub interval: Option<f64>,
}

impl Output {
    pub fn validate(&self) -> Result<()> {
        self.interval.map_or(Ok(()), |interval| in_range("output.interval", interval, 1e-6..=1e10))
    }

    /// That each pattern matches a signal of `world`. Those of a large one are dear to list.
    pub fn check(&self, world: &World) -> Result<()> {
        self.signals.as_ref().map_or(Ok(()), |_| self.choose(&Signals::of(world)).map(drop))
    }

    /// The places in `table` of the inputs and of the chosen outputs, rising.
    pub fn choose(&self, table: &Signals) -> Result<Vec<usize>> {
        let Some(patterns) = &self.signals else { return Ok((0..table.len()).collect()) };
        let names: Vec<_> = table.iter().map(|signal| signal.name().replace('\'', "")).collect();
        let mut chosen: Vec<_> = table.iter().map(Signal::is_input).collect();
        for (number, pattern) in (1..).zip(patterns) {
            let bare = pattern.replace('\'', "");
            let mut matched = false;
            for (chosen, _) in
                chosen.iter_mut().zip(&names).filter(|(_, name)| selects(&bare, name))
            {
                (*chosen, matched) = (true, true);
            }
            if !matched {
                let hint = suggestion(&bare, names.iter().flat_map(|name| prefixes(name)));
                let why = format!("is {pattern:?}, which matches no signal{hint}");
                return Err(Error::invalid(format!("output.signals[{number}]"), why));
            }
        }
        Ok((0..table.len()).filter(|&index| chosen[index]).collect())
    }
}

/// `blade`, `blade.force` and `blade.force[1]`, for the last.
fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices(['.', '[']).map(|(end, _)| &name[..end]).chain([name])
}

fn selects(pattern: &str, name: &str) -> bool {
    prefixes(name).any(|prefix| matches(pattern, prefix))
}

/// `*` stands for any text.
fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = tail.rsplit_once('*').unwrap_or(("", tail));
    let inner = text.strip_prefix(head).and_then(|rest| rest.strip_suffix(end));
    let find_each = |inner| {
        middle
            .split('*')
            .try_fold(inner, |rest: &str, part| Some(&rest[rest.find(part)? + part.len()..]))
    };
    inner.and_then(find_each).is_some()
}

#[cfg(test)]
mod tests {
    use super::selects;

    #[test]
    fn a_pattern_selects_whole_parts_of_a_name() {
        for pattern in ["blade", "blade.force", "blade.force[1]", "*", "*.force", "b*.f*e", "*[1]"]
        {
            assert!(selects(pattern, "blade.force[1]"), "{pattern}");
        }
        for pattern in ["", "bla", "force", "blade.f", "blade.force[2]", "*.torque", "blade*blade"]
        {
            assert!(!selects(pattern, "blade.force[1]"), "{pattern}");
        }
    }
}
