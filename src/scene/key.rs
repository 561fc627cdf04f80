//! Dotted keys, such as `soil.'dirt-1'.cohesion` and `body.blade.path[2].time`.

use crate::signals::quote_name;
use std::fmt;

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
        for text in ["soil.'dirt-1'.cohesion", "body.b.tool.top_edge[2][3]", "body.'a.b'.mass"] {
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
