//! A table's text as rows of fields, and which of those is its header.

use super::heading::{Heading, bare};
use crate::import::numbers::{is_number, starts_with_spreadsheet_error};
use crate::import::units;
use std::io::Read;

pub(super) const MAX_ROW_BYTES: usize = 1 << 20;
/// The header is looked for in so many rows.
const TITLE_ROWS: usize = 200;
/// A comma is late, since it may also be a decimal mark.
const SEPARATORS: [u8; 5] = [b';', b'\t', b'|', b',', b' '];

#[derive(Default)]
pub(super) struct Row {
    pub line: u64,
    pub fields: csv::StringRecord,
    /// It may still be the header.
    pub is_comment: bool,
    /// It passed the limit on its length, and no row follows it.
    pub is_cut: bool,
}

impl Row {
    fn numbers(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(|it| is_number(it))
    }

    pub fn is_of_units(&self) -> bool {
        let is_unit =
            |it: &str| it.contains(char::is_alphabetic) && units::look_up(bare(it)).is_some();
        self.fields.iter().any(is_unit) && self.numbers().all(|it| it == "1")
    }

    /// A note may have several lines, but a quote that was never meant to open one takes in rows.
    pub fn hides_rows(&self, separator: u8) -> bool {
        let is_row = |line: &str| {
            line.split(char::from(separator)).filter(|it| is_number(it.trim())).count() > 1
        };
        self.fields.iter().flat_map(|it| it.lines().skip(1)).any(is_row)
    }
}

/// Each with whether it was cut, which ends them: a quote can take in the whole of a file.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (csv::StringRecord, bool)> {
    const BUFFER: usize = 8 << 10;
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut reader = builder.buffer_capacity(BUFFER).from_reader(text.as_bytes().take(0));
    let mut is_cut = false;
    std::iter::from_fn(move || {
        if is_cut {
            return None;
        }
        let mut record = csv::StringRecord::new();
        reader.get_mut().set_limit((MAX_ROW_BYTES + 2 * BUFFER) as u64);
        let is_read = reader.read_record(&mut record).unwrap_or(false);
        is_cut = reader.get_ref().limit() == 0;
        (is_read || is_cut).then_some((record, is_cut))
    })
}

/// Those that are not blank.
pub(super) fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    records(text, separator).filter_map(move |(record, is_cut)| {
        let start = record.position().map_or(0, |it| it.byte() as usize);
        let blank_lines =
            text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        let line = record.position().map_or(0, csv::Position::line) + blank_lines as u64;
        let is_blank = record.iter().all(|it| matches!(it, "" | "#" | "%"));
        // A spreadsheet saves a number that is too wide for its cell as hashes.
        let is_too_wide = |it: &str| {
            it.len() > 2 && it.bytes().all(|it| it == b'#') && record.get(1).is_some_and(is_number)
        };
        let is_comment = record.get(0).is_some_and(|it| {
            it.starts_with('#') && !starts_with_spreadsheet_error(it) && !is_too_wide(it)
        });
        let fields = if separator == b' ' {
            let words = record.iter().flat_map(|it| it.split('\t')).filter(|it| !it.is_empty());
            // A comment's mark before a header is not a column.
            words.enumerate().filter(|it| !matches!(it, (0, "#" | "%"))).map(|it| it.1).collect()
        } else {
            record
        };
        (is_cut || !is_blank).then_some(Row {
            line,
            fields,
            is_comment: is_comment && !is_cut,
            is_cut,
        })
    })
}

/// The separator, and the place among the rows of the header that has one of `names`.
pub(super) fn find_header(text: &str, names: &[&str]) -> Option<(u8, usize)> {
    let mut without_numbers = None;
    for separator in SEPARATORS {
        match header_with(text, separator, names) {
            Some((place, true)) => return Some((separator, place)),
            Some((place, false)) => drop(without_numbers.get_or_insert((separator, place))),
            None => {}
        }
    }
    without_numbers
}

/// Its place, and whether numbers follow it. A title may have such a name too, so it is the last
/// before the numbers, and one as wide as they are if there is any.
fn header_with(text: &str, separator: u8, names: &[&str]) -> Option<(usize, bool)> {
    let (mut found, mut width) = (Vec::<(usize, usize, bool)>::new(), None);
    for (place, row) in rows(text, separator).take(TITLE_ROWS).enumerate() {
        if !found.is_empty() && !row.is_comment && row.numbers().count() > 1 && !row.is_of_units() {
            width = Some(row.fields.len());
            break;
        }
        let headings = Heading::all(&row.fields, separator);
        let is_header = row.fields.iter().filter(|it| !it.is_empty()).count() > 1
            && headings.iter().any(|it| names.iter().any(|name| it.is_called(name)));
        let follows_header = found.last().is_some_and(|last| last.0 + 1 == place);
        if is_header && !(follows_header && row.is_of_units()) {
            found.push((place, headings.len(), row.is_comment));
        }
    }
    let rank =
        |&(place, count, is_comment): &(_, _, bool)| (Some(count) == width, !is_comment, place);
    found.into_iter().max_by_key(rank).map(|best| (best.0, width.is_some()))
}
