//! Tables of numbers in CSV, as loggers and spreadsheets save them.

use super::numbers::DecimalMark;
use super::numbers::starts_with_spreadsheet_error;
use super::text::read_any_text;
use super::units::{self, Dimension};
use crate::error::{Error, ErrorKind, Result};
use std::path::Path;

const MAX_BYTES: u64 = 256 << 20;
/// The header is looked for in so many rows.
const TITLE_ROWS: usize = 200;
/// A comma is late, since it may also be a decimal mark.
const SEPARATORS: [u8; 5] = [b';', b'\t', b'|', b',', b' '];

struct Heading {
    written: String,
    /// In lower case, with single spaces between its words.
    name: String,
    unit: Option<String>,
}

impl Heading {
    /// Of `Sinkage (mm)`, `sinkage [mm]`, `sinkage / mm` or `sinkage_mm`.
    fn new(written: &str) -> Self {
        let text = written.trim_start_matches(['#', '%', ' ']);
        let bracketed = text.strip_suffix([')', ']']).and_then(|it| it.rsplit_once(['(', '[']));
        // A number in brackets is a component, as in `position[1]`.
        let bracketed = bracketed.filter(|it| it.1.parse::<u8>().is_err());
        let is_unit = |it: &(&str, &str)| it.1 != "1" && units::look_up(it.1).is_some();
        let suffixed =
            text.rsplit_once(['_', ' ']).filter(is_unit).or(text.split_once('/').filter(is_unit));
        let (name, unit) = bracketed.or(suffixed).map_or((text, None), |it| (it.0, Some(it.1)));
        Self { written: written.into(), name: plain(name), unit: unit.map(|it| it.trim().into()) }
    }

    fn is_called(&self, name: &str) -> bool {
        self.name == name || plain(&self.written) == name
    }
}

/// As the names of columns are compared.
pub(super) fn plain(name: &str) -> String {
    let name = name.to_lowercase().replace('σ', "sigma");
    let words = name.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

#[derive(Default)]
struct Row {
    line: u64,
    fields: csv::StringRecord,
    /// It may still be the header.
    is_comment: bool,
}

pub(crate) struct Table {
    file: String,
    header_line: u64,
    headings: Vec<Heading>,
    rows: Vec<Row>,
    mark: DecimalMark,
}

/// Those that are not blank.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    reader
        .from_reader(text.as_bytes())
        .into_records()
        .map_while(std::result::Result::ok)
        .filter_map(move |record| {
            let start = record.position().map_or(0, |it| it.byte() as usize);
            let blank_lines =
                text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
            let line = record.position().map_or(0, csv::Position::line) + blank_lines as u64;
            let is_blank = record.iter().all(|it| matches!(it, "" | "#" | "%"));
            let is_comment = record
                .get(0)
                .is_some_and(|it| it.starts_with('#') && !starts_with_spreadsheet_error(it));
            let fields = if separator == b' ' {
                // A comment's mark before a header is not a column.
                let words = record.iter().filter(|it| !it.is_empty()).enumerate();
                words.filter(|it| !matches!(it, (0, "#" | "%"))).map(|it| it.1).collect()
            } else {
                record
            };
            (!is_blank).then_some(Row { line, fields, is_comment })
        })
}

impl Table {
    /// Its header is the first row that has several columns, one of which has one of `names`.
    pub fn read(path: &Path, names: &[&str]) -> Result<Self> {
        let file = path.display().to_string();
        let text = read_any_text(path, MAX_BYTES)?.replace("\r\n", "\n").replace('\r', "\n");
        let is_header = |Row { fields, .. }: &Row| {
            fields.iter().filter(|it| !it.is_empty()).count() > 1
                && fields.iter().any(|it| names.iter().any(|name| Heading::new(it).is_called(name)))
        };
        let found = SEPARATORS.into_iter().find_map(|separator| {
            Some((
                separator,
                rows(&text, separator).take(TITLE_ROWS).position(|it| is_header(&it))?,
            ))
        });
        let Some((separator, titles)) = found else {
            let why = format!("no row is a header with a column {}", either(names));
            return Err(Error::new(ErrorKind::File, why).at(file));
        };
        let mut rows = rows(&text, separator).skip(titles).peekable();
        let Row { line: header_line, fields: header, .. } = rows.next().unwrap_or_default();
        let mut headings: Vec<_> = header.iter().map(Heading::new).collect();
        let bare = |unit: &str| unit.trim_matches(['(', ')', '[', ']', ' ']).to_owned();
        let is_of_units = |Row { fields, .. }: &Row| {
            fields
                .iter()
                .any(|it| it.contains(char::is_alphabetic) && units::look_up(&bare(it)).is_some())
        };
        for (heading, unit) in
            headings.iter_mut().zip(&rows.next_if(is_of_units).unwrap_or_default().fields)
        {
            heading.unit = Some(bare(unit)).filter(|it| !it.is_empty()).or(heading.unit.take());
        }
        let rows: Vec<_> = rows.filter(|row| !row.is_comment).collect();
        let mark = DecimalMark::of(rows.iter().flat_map(|it| &it.fields), separator);
        let table = Self { file, header_line, headings, rows, mark };
        table.check_shape().map(|()| table)
    }

    fn check_shape(&self) -> Result<()> {
        let count = self.headings.len();
        if let Some(Row { line, fields, .. }) =
            self.rows.iter().find(|it| it.fields.iter().skip(count).any(|it| !it.is_empty()))
        {
            let why = format!(
                "this row has {} values and the header has {count}; with decimal commas, part the columns by semicolons",
                fields.len()
            );
            return Err(self.fault(*line, why));
        }
        if self.rows.is_empty() {
            return Err(self.fault(self.header_line, "no rows follow the header".into()));
        }
        Ok(())
    }

    fn fault(&self, line: u64, why: String) -> Error {
        Error::new(ErrorKind::File, why).at(format!("{}:{line}", self.file))
    }

    /// The first of `names` that it has, in SI units. A column without a unit is taken to be in those.
    pub fn column(&self, names: &[&str], dimension: Dimension) -> Result<Option<Vec<f64>>> {
        self.find(names)?.map(|at| self.numbers(at, Some(dimension))).transpose()
    }

    /// The place of the first of `names` that it has, with or without its unit.
    pub(super) fn find(&self, names: &[&str]) -> Result<Option<usize>> {
        let places =
            |name| (0..self.headings.len()).filter(move |&at| self.headings[at].is_called(name));
        let Some(name) = names.iter().copied().find(|name| places(*name).next().is_some()) else {
            return Ok(None);
        };
        let [at] = places(name).collect::<Vec<_>>()[..] else {
            return Err(
                self.fault(self.header_line, format!("several columns are {name:?}; keep one"))
            );
        };
        Ok(Some(at))
    }

    /// A fault in the header of the column `at`, unless that has a unit.
    pub(super) fn require_unit(&self, at: usize, example: &str) -> Result<()> {
        let Heading { written, unit: None, .. } = &self.headings[at] else { return Ok(()) };
        Err(self.fault(
            self.header_line,
            format!("{written:?} has no unit; give it one, as in \"{written} ({example})\""),
        ))
    }

    /// A fault on the row that is `at` that place among the numbers.
    pub(super) fn fault_in_row(&self, at: usize, why: String) -> Error {
        self.fault(self.rows[at].line, why)
    }

    /// The column `at`, in SI units. With no `dimension`, it may be in any unit that is known.
    pub(super) fn numbers(&self, at: usize, dimension: Option<Dimension>) -> Result<Vec<f64>> {
        let Heading { written, unit, .. } = &self.headings[at];
        let scale = match unit.as_deref().map(|unit| (unit, units::look_up(unit))) {
            None => 1.0,
            Some((_, Some((measured, scale)))) if dimension.is_none_or(|it| it == measured) => {
                scale
            }
            Some((unit, _)) => {
                let why = format!(
                    "{written:?} is in {unit:?}; it must be in {}",
                    either(&units::spellings(dimension))
                );
                return Err(self.fault(self.header_line, why));
            }
        };
        let value = |Row { line, fields, .. }: &Row| {
            let field = fields.get(at).unwrap_or_default();
            let shown: String = field.chars().take(40).collect();
            let number = self.mark.parse(field).map(|number| number * scale);
            number.map_err(|why| self.fault(*line, format!("{written:?} is {shown:?}; {why}")))
        };
        self.rows.iter().map(value).collect()
    }

    /// As [`Self::column`], where one of them must be there.
    pub fn require(&self, names: &[&str], dimension: Dimension) -> Result<Vec<f64>> {
        self.numbers(self.place_of(names)?, Some(dimension))
    }

    pub(super) fn place_of(&self, names: &[&str]) -> Result<usize> {
        self.find(names)?.ok_or_else(|| {
            let found: Vec<_> =
                self.headings.iter().take(30).map(|it| it.written.as_str()).collect();
            self.fault(
                self.header_line,
                format!("there is no column {}; it has {found:?}", either(names)),
            )
        })
    }
}

fn either(names: &[&str]) -> String {
    names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(" or ")
}
