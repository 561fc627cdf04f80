//! The one error type, and the range checks that every definition uses.

use std::fmt;
use std::path::Path;

/// The result of a call that can be refused.
pub type Result<T> = std::result::Result<T, Error>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument or a definition's key has a value that cannot be used.
    InvalidValue,
    /// An id is null, stale, of another kind or from another world.
    InvalidId,
    /// Nothing has that name.
    NotFound,
    /// The call makes no sense for that object, or at this point.
    InvalidCall,
    /// A file cannot be read or written, or its content is malformed.
    File,
    /// A saved state is damaged, foreign or from a newer release.
    InvalidState,
    /// A stated limit would be passed.
    Limit,
    /// The simulation has left the range of finite numbers, or a step passed a limit. Only a restore revives the world.
    Diverged,
}

/// Says where, what, and what would do.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    kind: ErrorKind,
    place: Option<String>,
    key: Option<String>,
    message: String,
}

impl Error {
    /// An error whose `message` is a whole sentence.
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, place: None, key: None, message: message.into() }
    }

    /// A bad value: `message` continues the sentence that `key` begins.
    #[doc(hidden)]
    pub fn invalid(key: impl Into<String>, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidValue, message).within(key)
    }

    /// Puts `parent` in front of the key's dotted path.
    #[doc(hidden)]
    #[must_use]
    pub fn within(mut self, parent: impl Into<String>) -> Self {
        let parent = parent.into();
        self.key = Some(match self.key {
            Some(key) => format!("{parent}.{key}"),
            None => parent,
        });
        self
    }

    /// Names the file, or `file:line`, that the fault is in.
    #[doc(hidden)]
    #[must_use]
    pub fn at(mut self, place: impl Into<String>) -> Self {
        self.place = Some(place.into());
        self
    }

    /// Names the file that the fault is in.
    #[doc(hidden)]
    #[must_use]
    pub fn in_file(self, path: impl AsRef<Path>) -> Self {
        self.at(path.as_ref().display().to_string())
    }

    /// With one more sentence.
    pub(crate) fn adding(mut self, sentence: impl std::fmt::Display) -> Self {
        self.message = format!("{}. {sentence}", self.message);
        self
    }

    pub(crate) fn has_place(&self) -> bool {
        self.place.is_some()
    }

    /// For an error from reading a file: puts it under the key `file`, unless it has a key.
    pub(crate) fn of_file(self) -> Self {
        match self.key {
            Some(_) => self,
            None => Self::new(self.kind, format!("cannot be used: {self}")).within("file"),
        }
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The argument or dotted key at fault, such as `shapes[2].box`. Lists count from 1.
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(out, "{}: ", one_line(place))?;
        }
        if let Some(key) = &self.key {
            write!(out, "{} ", one_line(key))?;
        }
        out.write_str(&one_line(&self.message))
    }
}

/// `text` with its control characters escaped, so that a file's name cannot forge a line of a log.
#[doc(hidden)]
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    text.chars().for_each(|it| {
        if it.is_control() { line.extend(it.escape_default()) } else { line.push(it) }
    });
    line
}

impl std::error::Error for Error {}

/// Coordinates (m) beyond this are refused: it admits any map projection and still resolves a micron.
pub(crate) const MAX_COORDINATE: f64 = 1e9;
/// Speeds (m/s, rad/s) beyond this are refused as inputs, and mean divergence as results.
pub(crate) const MAX_SPEED: f64 = 1e6;
/// Sizes (m) outside this range are refused.
pub(crate) const LENGTHS: std::ops::RangeInclusive<f64> = 1e-6..=1e6;

/// A number as people write it, without hundreds of zeros.
fn show(value: f64) -> String {
    if value != 0.0 && !(1e-4..1e6).contains(&value.abs()) {
        format!("{value:e}")
    } else {
        value.to_string()
    }
}

/// Refuses `value` unless `holds`; `rule` completes "it must be".
pub(crate) fn require(key: &str, value: f64, holds: bool, rule: &str) -> Result<()> {
    if holds && value.is_finite() {
        return Ok(());
    }
    Err(Error::invalid(key, format!("is {}; it must be {rule}", show(value))))
}

pub(crate) fn in_range(key: &str, value: f64, range: std::ops::RangeInclusive<f64>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let rule = format!("between {} and {}", show(*range.start()), show(*range.end()));
    require(key, value, false, &rule)
}

pub(crate) fn all_in_range(
    key: &str,
    values: &[f64],
    range: std::ops::RangeInclusive<f64>,
) -> Result<()> {
    match values.iter().position(|value| !range.contains(value)) {
        Some(index) => in_range(&format!("{key}[{}]", index + 1), values[index], range),
        None => Ok(()),
    }
}

pub(crate) fn coordinates(key: &str, values: &[f64]) -> Result<()> {
    all_in_range(key, values, -MAX_COORDINATE..=MAX_COORDINATE)
}

pub(crate) fn speeds(key: &str, values: &[f64]) -> Result<()> {
    all_in_range(key, values, -MAX_SPEED..=MAX_SPEED)
}

/// Refuses what would take more `bytes` than the system has to give, since running out ends the process.
/// They are asked for and given back, untouched.
pub(crate) fn afford(key: &str, bytes: f64) -> Result<()> {
    if can_afford(bytes) {
        return Ok(());
    }
    let why = format!("would take about {:.0} MB, which the system cannot give", bytes / 1e6);
    Err(Error::new(ErrorKind::Limit, why).within(key))
}

/// Whether the system would give `bytes` now.
pub(crate) fn can_afford(bytes: f64) -> bool {
    const NOT_WORTH_ASKING: f64 = 1e7;
    let mut probe = Vec::<u8>::new();
    let is_given = bytes < NOT_WORTH_ASKING || probe.try_reserve_exact(bytes as usize).is_ok();
    std::hint::black_box(probe);
    is_given
}

/// `; did you mean "x"?` for the known word nearest to `word`, or nothing if none is near.
pub(crate) fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const NEAR: f64 = 0.75;
    /// Comparing two words takes the product of their lengths.
    const LONGEST: usize = 256;
    if word.len() > LONGEST {
        return String::new();
    }
    let word = word.to_lowercase();
    let likeness = |candidate: &str| {
        // Jaro's measure misses two swapped letters in a short word.
        let one_slip = word.len().abs_diff(candidate.len()) <= 1
            && strsim::osa_distance(&word, candidate) == 1;
        strsim::jaro_winkler(&word, candidate).max(if one_slip { NEAR } else { 0.0 })
    };
    known
        .into_iter()
        .map(|candidate| (likeness(&candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness >= NEAR)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map_or_else(String::new, |(_, nearest)| format!("; did you mean \"{nearest}\"?"))
}
