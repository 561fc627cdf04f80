//! Dotted keys, such as `soil.'dirt-1'.cohesion` and `body.blade.path[2].time`.

use crate::signals::quote_name;
use std::collections::BTreeSet;
use std::fmt;

/// No name that is short enough to be valid has more parts.
const MAX_PARTS: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Step {
    Name(String),
    /// Counted from 0 here, and from 1 in text.
    Index(usize),
}

/// The way from the top of a scene to one of its values.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Key(pub Vec<Step>);

impl Key {
    /// A name may be bare, or in single or double quotes.
    pub fn parse(text: &str) -> Option<Self> {
        let mut steps = Vec::new();
        let mut rest = text.trim();
        loop {
            let name;
            (name, rest) = match rest.chars().next()? {
                quote @ ('\'' | '"') => rest[1..].split_once(quote)?,
                '.' | '[' => return None,
                _ => rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())),
            };
            steps.push(Step::Name(name.into()));
            while let Some(inner) = rest.strip_prefix('[') {
                let number;
                (number, rest) = inner.split_once(']')?;
                steps.push(Step::Index(number.trim().parse::<usize>().ok()?.checked_sub(1)?));
            }
            if rest.is_empty() {
                return Some(Self(steps));
            }
            rest = rest.strip_prefix('.')?;
        }
    }

    /// The key of the object `name` in the section `kind`.
    pub fn object(kind: &str, name: &str) -> Self {
        Self(vec![Step::Name(kind.into()), Step::Name(name.into())])
    }

    pub fn first(&self, steps: usize) -> Self {
        Self(self.0[..steps].to_vec())
    }

    /// How many steps the two take together.
    pub fn shared(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).take_while(|(ours, theirs)| ours == theirs).count()
    }

    /// With a step for each part of a dotted name, so that quotes make no difference.
    pub fn split(&self) -> Self {
        let parts = |step: &Step| match step {
            Step::Name(name) => {
                name.splitn(MAX_PARTS, '.').map(|part| Step::Name(part.into())).collect()
            }
            Step::Index(_) => vec![step.clone()],
        };
        Self(self.0.iter().flat_map(parts).collect())
    }

    /// `a`, `a.b` and so on, from step `start` to the first index, each with its number of steps.
    pub fn dotted_names(&self, start: usize) -> impl Iterator<Item = (usize, String)> {
        let names = self.0.iter().skip(start).take(MAX_PARTS).map_while(|step| match step {
            Step::Name(name) => Some(name),
            Step::Index(_) => None,
        });
        names.scan((0, String::new()), |(steps, joined), name| {
            *joined = if *steps == 0 { name.clone() } else { format!("{joined}.{name}") };
            *steps += 1;
            Some((*steps, joined.clone()))
        })
    }
}

/// What dotted names begin with: `a` and `a.b` for `a.b.c`.
pub(super) fn groups<'a>(names: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
    let heads = |name: &'a str| name.match_indices('.').map(|(end, _)| &name[..end]);
    names.flat_map(|name| heads(name).take(MAX_PARTS)).map(Into::into).collect()
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, step) in self.0.iter().enumerate() {
            let dot = if place > 0 { "." } else { "" };
            match step {
                Step::Index(index) => write!(out, "[{}]", index + 1)?,
                Step::Name(name)
                    if name.is_empty() || name.contains(|c: char| c.is_control() || c == '\'') =>
                {
                    write!(out, "{dot}{name:?}")?;
                }
                Step::Name(name) => write!(out, "{dot}{}", quote_name(name))?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_shown_as_they_are_parsed() {
        for text in ["soil.'dirt-1'.cohesion", "body.b.tool.top_edge[2][3]", "body.'a b'.c.mass"] {
            assert_eq!(Key::parse(text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn quotes_are_optional() {
        assert_eq!(Key::parse("soil.dirt-1"), Key::parse("soil.\"dirt-1\""));
    }

    #[test]
    fn malformed_keys_are_refused() {
        for text in ["", "a.", ".a", "a..b", "a[0]", "a[x]", "a[1", "a.'b", "a[1]b", "[1]"] {
            assert_eq!(Key::parse(text), None, "{text}");
        }
    }
}
