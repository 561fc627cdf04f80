//! A column's name and unit, from what stands above it.

use crate::import::units;

const OPENING: [char; 4] = ['(', '[', '{', '（'];
const CLOSING: [char; 4] = [')', ']', '}', '）'];

pub(super) struct Heading {
    pub written: String,
    /// In lower case, with single spaces between its words.
    name: String,
    pub unit: Option<String>,
    /// The unit is only the name's last word.
    pub is_suffix: bool,
}

impl Heading {
    /// Of `Sinkage (mm)`, `sinkage [mm]`, `sinkage / mm`, `sinkage_mm` or `speed_mm_s`.
    pub fn new(written: &str) -> Self {
        let written = written.trim_matches('"');
        let text = written.trim_start_matches(['#', '%', ' ']);
        let (bracketed, suffixed) = (in_brackets(text), at_end(text));
        let is_suffix = bracketed.is_none() && suffixed.is_some();
        let (name, unit) = bracketed.or(suffixed).unzip();
        Self { written: written.into(), name: name.unwrap_or_else(|| plain(text)), unit, is_suffix }
    }

    pub fn all(fields: &csv::StringRecord, separator: u8) -> Vec<Self> {
        join_units(fields.iter(), separator.into()).iter().map(|text| Self::new(text)).collect()
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || plain(&self.written) == name
    }

    /// From a row of units.
    pub fn give_unit(&mut self, field: &str) {
        if !bare(field).is_empty() {
            (self.unit, self.is_suffix) = (Some(bare(field).into()), false);
        }
    }
}

/// A text for each column. Where spaces part the `fields`, what is in brackets belongs to the one before.
pub(in crate::import) fn join_units<'a>(
    fields: impl Iterator<Item = &'a str>,
    separator: char,
) -> Vec<String> {
    let (mut texts, mut is_open) = (Vec::<String>::new(), false);
    for field in fields {
        match texts.last_mut() {
            Some(last) if separator == ' ' && (is_open || field.starts_with(OPENING)) => {
                last.extend([" ", field]);
            }
            _ => texts.push(field.into()),
        }
        is_open =
            field.rfind(OPENING) > field.rfind(CLOSING) || (is_open && !field.contains(CLOSING));
    }
    texts
}

/// The name and the unit. Within the name, only a unit that is known counts as one.
fn in_brackets(text: &str) -> Option<(String, String)> {
    let (start, after) = text.rsplit_once(CLOSING)?;
    let (before, unit) = start.rsplit_once(OPENING)?;
    // A number is a component, as in `position[1]`.
    (unit.parse::<u8>().is_err() && (after.is_empty() || units::look_up(unit).is_some()))
        .then(|| (plain(&format!("{before} {after}")), unit.trim().into()))
}

fn at_end(text: &str) -> Option<(String, String)> {
    let known = |(name, unit): (&str, &str)| {
        // A 1 is more often a part's number than the start of a unit.
        (unit != "1" && units::look_up(unit).is_some()).then(|| (plain(name), unit.trim().into()))
    };
    let last = text.rsplit_once(['_', ' ']);
    let rate = last.and_then(|(start, per)| {
        let (name, unit) = start.rsplit_once('_').filter(|it| it.1 != "1")?;
        known((name, &format!("{unit}/{per}")))
    });
    rate.or_else(|| known(last?)).or_else(|| known(text.split_once('/')?))
}

/// A unit without its brackets.
pub(super) fn bare(field: &str) -> &str {
    field.trim_matches(|it| OPENING.contains(&it) || CLOSING.contains(&it) || " \"".contains(it))
}

/// As the names of columns are compared.
pub(in crate::import) fn plain(name: &str) -> String {
    let name = name.to_lowercase().replace('σ', "sigma");
    let words = name.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}
