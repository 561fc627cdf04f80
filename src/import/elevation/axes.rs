//! What the heading of a column of points says.

use super::map::Unit;

const NAMES: [&[&str]; 3] = [
    &["x", "e", "east", "easting", "lon", "long", "longitude"],
    &["y", "n", "north", "northing", "lat", "latitude"],
    &["z", "h", "height", "elev", "elevation", "alt", "altitude", "level", "rl"],
];
/// As in `US survey ft`.
const LONGEST_UNIT: usize = 3;

pub(super) struct Heading {
    pub axis: Option<usize>,
    pub unit: Option<Unit>,
    /// What it has in brackets, unless that names an axis.
    pub remark: Option<String>,
}

impl Heading {
    /// From such as `Grid Easting (US survey ft)` or `z_m`.
    pub fn new(written: &str) -> Self {
        let text = written.to_lowercase();
        let all = words(&text);
        let remark = text.split_once(['(', '[']).map(|it| it.1.trim_end_matches([')', ']']));
        let is_longitude = all.iter().any(|word| ["lon", "longitude"].contains(word));
        Self {
            axis: axis_of(&all),
            unit: unit_of(&all).or(is_longitude.then_some(Unit::Degree)),
            remark: remark.filter(|it| axis_of(&words(it)).is_none()).map(String::from),
        }
    }
}

fn words(text: &str) -> Vec<&str> {
    let all = text.split(|it: char| !it.is_alphanumeric() && it != '°');
    all.filter(|word| !word.is_empty()).collect()
}

/// A word outranks a letter, since some countries call the northing x.
fn axis_of(words: &[&str]) -> Option<usize> {
    let known = words.iter().filter_map(|word| {
        let axis = NAMES.iter().position(|names| names.contains(word))?;
        Some((axis, word.len() == 1, ["x", "y", "z"].contains(word)))
    });
    known.min_by_key(|&(_, is_letter, is_cartesian)| (is_letter, is_cartesian)).map(|it| it.0)
}

fn unit_of(words: &[&str]) -> Option<Unit> {
    // Before another word, as in `height in metres`, it is no inch.
    let kept =
        words.iter().enumerate().filter(|&(at, word)| *word != "in" || at + 1 == words.len());
    let kept: Vec<_> = kept.map(|it| *it.1).collect();
    let mut runs = (1..=LONGEST_UNIT).rev().flat_map(|length| kept.windows(length));
    runs.find_map(|run| Unit::named(&run.concat()))
}
