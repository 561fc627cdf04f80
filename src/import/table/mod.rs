//! Tables of numbers in CSV, as loggers and spreadsheets save them.

mod heading;
mod rows;
#[cfg(test)]
mod tests;

pub(super) use heading::{join_units, plain};

use super::numbers::{DecimalMark, is_number};
use super::text::{read_any_text, require_plain_file, with_line_feeds};
use super::units::{self, Dimension};
use crate::error::{Error, ErrorKind, Result};
use heading::Heading;
use rows::{MAX_ROW_BYTES, Row, find_header, rows};
use std::path::Path;

const MAX_BYTES: u64 = 256 << 20;
/// A packed scene holds a log's rows as text.
const MAX_ROWS: usize = 200_000;

/// It holds only its text, since the parsed rows would take ten times the memory.
pub(crate) struct Table {
    file: String,
    text: String,
    separator: u8,
    header_line: u64,
    headings: Vec<Heading>,
    /// How many rows come before the numbers.
    preamble: usize,
    mark: DecimalMark,
}

impl Table {
    /// Its header has several columns, one of which has one of `names`.
    pub fn read(path: &Path, names: &[&str]) -> Result<Self> {
        require_plain_file(path)?;
        let (file, text) =
            (path.display().to_string(), with_line_feeds(read_any_text(path, MAX_BYTES)?));
        if let Some(at) = text.lines().position(|line| line.len() > MAX_ROW_BYTES) {
            let why = "this line is longer than the limit of 1 MiB";
            return Err(Error::new(ErrorKind::Limit, why).at(format!("{file}:{}", at + 1)));
        }
        let Some((separator, titles)) = find_header(&text, names) else {
            let why = format!("no row is a header with a column {}", either(names));
            return Err(Error::new(ErrorKind::File, why).at(file));
        };
        let mut top = rows(&text, separator).skip(titles);
        let (header, units) = (top.next().unwrap_or_default(), top.next().filter(Row::is_of_units));
        drop(top);
        let mut headings = Heading::all(&header.fields, separator);
        let given = units.iter().flat_map(|row| &row.fields);
        headings.iter_mut().zip(given).for_each(|(heading, unit)| heading.give_unit(unit));
        let preamble = titles + 1 + usize::from(units.is_some());
        let mark = DecimalMark::Point;
        let mut table =
            Self { file, text, separator, header_line: header.line, headings, preamble, mark };
        units.iter().try_for_each(|row| table.check_row(row))?;
        table.check_rows()?;
        table.refuse_split_numbers()?;
        let fields = |row: Row| row.fields.iter().map(String::from).collect::<Vec<_>>();
        table.mark = DecimalMark::of(&table.text, || table.rows().flat_map(fields), separator);
        Ok(table)
    }

    fn rows(&self) -> impl Iterator<Item = Row> {
        rows(&self.text, self.separator).skip(self.preamble).filter(|row| !row.is_comment)
    }

    fn check_rows(&self) -> Result<()> {
        let mut all = self.rows().take(MAX_ROWS + 1);
        match all.try_fold(0, |count, row| self.check_row(&row).map(|()| count + 1))? {
            0 => Err(self.fault(self.header_line, "no rows follow the header".into())),
            1..=MAX_ROWS => Ok(()),
            _ => {
                let why = format!("it has more than the limit of {MAX_ROWS} rows; thin it");
                Err(Error::new(ErrorKind::Limit, why).at(&self.file))
            }
        }
    }

    fn check_row(&self, row: &Row) -> Result<()> {
        let (count, found) = (self.headings.len(), row.fields.len());
        let counts =
            |remedy| format!("this row has {found} values and the header has {count}; {remedy}");
        let why = if row.is_cut {
            "this row is longer than the limit of 1 MiB; if a quote opens in it, close that".into()
        } else if row.hides_rows(self.separator) {
            "a quote opens in this row and takes in the next ones; close it, or remove it".into()
        } else if self.separator == b' ' && found != count {
            counts("where spaces part the columns, a name or a value may have none")
        } else if row.fields.iter().skip(count).any(|it| !it.is_empty()) {
            counts("with decimal commas, part the columns by semicolons")
        } else {
            return Ok(());
        };
        Err(self.fault(row.line, why))
    }

    /// Where commas part the columns, a decimal comma makes two numbers of one, and spare headings hide that.
    fn refuse_split_numbers(&self) -> Result<()> {
        // A date has two.
        let is_decimal = |it: &str| it.matches('.').count() == 1 && is_number(it);
        let has_point = |row: Row| row.fields.iter().any(is_decimal);
        if self.separator != b',' || self.rows().any(has_point) {
            return Ok(());
        }
        let shortest = self.rows().map(|row| row.fields.len()).min().unwrap_or(0);
        let Some(row) = self.rows().find(|row| row.fields.iter().skip(shortest).any(is_number))
        else {
            return Ok(());
        };
        let why = format!(
            "this row has {} values and another has {shortest}; fill them alike, or with decimal commas, part the columns by semicolons",
            row.fields.len()
        );
        Err(self.fault(row.line, why))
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

    /// For a column of any quantity, where nothing tells a unit from a word such as that of `Arm in`.
    pub(super) fn refuse_doubtful_unit(&self, at: usize) -> Result<()> {
        let Heading { written, unit: Some(unit), is_suffix: true, .. } = &self.headings[at] else {
            return Ok(());
        };
        let is_time = units::look_up(unit).is_some_and(|it| it.0 == Dimension::Time);
        if !is_time && !unit.eq_ignore_ascii_case("in") {
            return Ok(());
        }
        let why = format!(
            "the last word of {written:?} may be a unit or not; put its unit in brackets, or \"(-)\" for none"
        );
        Err(self.fault(self.header_line, why))
    }

    /// A fault on the row that is `at` that place among the numbers.
    pub(super) fn fault_in_row(&self, at: usize, why: String) -> Error {
        self.fault(self.rows().nth(at).map_or(self.header_line, |row| row.line), why)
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
        self.refuse_doubtful_points(at)?;
        let value = |Row { line, fields, .. }: Row| {
            let field = fields.get(at).unwrap_or_default();
            let number = self.mark.parse(field).map(|number| number * scale);
            number.map_err(|why| {
                let shown: String = field.chars().take(40).collect();
                self.fault(line, format!("{written:?} is {shown:?}; {why}"))
            })
        };
        self.rows().map(value).collect()
    }

    /// Fixed decimals give every number a point, so a column of `500` and `1.000` may mark thousands.
    fn refuse_doubtful_points(&self, at: usize) -> Result<()> {
        let first = |has_point| {
            self.rows()
                .find(|row| row.fields.get(at).is_some_and(|it| it.contains('.') == has_point))
        };
        if self.mark != DecimalMark::LikelyPoint {
            return Ok(());
        }
        let Some((row, _)) = first(true).zip(first(false)) else { return Ok(()) };
        let why = format!(
            "the point in {:?} may mark decimals or thousands; save the file without marks for thousands, or with commas between its columns",
            &row.fields[at]
        );
        Err(self.fault(row.line, why))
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
