//! Points as lines of text, from a GIS, a scanner or a spreadsheet.

use super::axes::Heading;
use super::limits::{MAX_LINE_BYTES, MAX_POINTS, MAX_TEXT_BYTES};
use super::map::Unit;
use super::raster::is_hole;
use super::request::{Part, Request};
use super::tin::Point;
use super::{points, prj};
use crate::error::{Error, ErrorKind, MAX_COORDINATE, Result};
use crate::import::numbers::{DecimalMark, is_number, starts_with_spreadsheet_error};
use crate::import::table::join_units;
use crate::import::text::{afford_reading, read_any_text};

/// The layout is judged from so many lines.
const SAMPLE: usize = 200;
const MAX_COLUMNS: usize = 256;
/// A comma is last, since it may also be a decimal mark.
const SEPARATORS: [char; 5] = [';', '\t', '|', ' ', ','];

/// Those that are not blank, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let all = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(all).filter(|(_, line)| line.contains(char::is_alphanumeric))
}

fn fields(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut is_quoted, is_spaced) = (false, separator == ' ');
    let all = line.split(move |it: char| {
        is_quoted ^= it == '"';
        !is_quoted && (it == separator || (is_spaced && it == '\t'))
    });
    let all = all.map(|field| field.trim().trim_matches('"').trim());
    all.filter(move |field| !is_spaced || !field.is_empty()).take(MAX_COLUMNS)
}

fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(['#', '%', '/']) && !starts_with_spreadsheet_error(line)
}

fn headings(line: &str, separator: char) -> Vec<Heading> {
    let fields = fields(line.trim_start_matches(['#', '%', '/', ' ']), separator);
    join_units(fields, separator).iter().map(|text| Heading::new(text)).collect()
}

struct Layout {
    separator: char,
    first_line: usize,
    /// Those of x, y and the height, from 0.
    columns: [usize; 3],
    /// No row has numbers beyond so many columns.
    width: usize,
    units: [Option<Unit>; 3],
}

impl Layout {
    fn of(request: &mut Request, text: &str) -> Result<Self> {
        let sample: Vec<_> = lines(text).take(SAMPLE).collect();
        let longest = sample.iter().map(|it| it.1.len()).max().unwrap_or(0);
        request.limit(
            longest as u64,
            MAX_LINE_BYTES,
            "bytes in a line",
            "give each point a line",
        )?;
        let numbers = |line, separator| fields(line, separator).filter(|it| is_number(it)).count();
        let rows =
            |separator: &char| sample.iter().filter(|it| numbers(it.1, *separator) > 2).count();
        let separator = SEPARATORS.into_iter().rev().max_by_key(rows).filter(|it| rows(it) > 0);
        // A damaged first row must not pass for a title.
        let is_row = |line, separator| {
            let leading = fields(line, separator).take(2).filter(|it| is_number(it)).count();
            let (count, is_short) =
                (numbers(line, separator), fields(line, separator).count() == 3);
            !is_comment(line)
                && (leading == 2 || (leading == 1 && (count > 2 || (count == 2 && is_short))))
        };
        let found =
            separator.and_then(|it| Some((it, sample.iter().position(|row| is_row(row.1, it))?)));
        let Some((separator, start)) = found else {
            return Err(
                request.fault("no line has the x, y and height of a point, nor is it a grid")
            );
        };
        let (first_line, first) = sample[start];
        let mut above = sample[..start].iter().rev().map(|it| (it.1, headings(it.1, separator)));
        let named = |header: &[Heading], axis| header.iter().position(|it| it.axis == Some(axis));
        let header = above.find(|(_, it)| named(it, 0).and(named(it, 1)).is_some());
        let (header_line, mut header) = header.unwrap_or_default();
        if let Some((_, line)) = sample[..start].last().filter(|it| it.1 != header_line) {
            if header.is_empty()
                && request.keys.columns.is_none()
                && headings(line, separator).len() == 3
                && !is_comment(line)
            {
                request.notes.push(format!(
                    "its columns are taken as east, north and height, since \"{line:.60}\" does not \
                     name those; heights.columns can say otherwise"
                ));
            }
            for (heading, unit) in header.iter_mut().zip(fields(line, separator)) {
                heading.unit =
                    heading.unit.or(Unit::named(unit.trim_matches(['(', ')', '[', ']'])));
            }
        }
        let count = fields(first, separator).count();
        let is_plain =
            numbers(first, separator) <= 3 && fields(first, separator).take(2).all(is_number);
        // Spaces within headings would shift them.
        let is_aligned = separator != ' ' || header.len() <= count;
        let columns = match (request.keys.columns, [0, 1, 2].map(|axis| named(&header, axis))) {
            (Some(given), _) => given.map(|column| column as usize - 1),
            (None, [Some(x), Some(y), Some(z)]) if is_aligned => [x, y, z],
            (None, [Some(x @ 0..2), Some(y @ 0..2), _]) if is_plain => [x, y, 2],
            (None, [None, None, _]) if is_plain => [0, 1, 2],
            _ => {
                let why = format!(
                    "is missing, and {}:{first_line} has {count} columns; give those of east, north \
                     and height, such as [3, 2, 4] for point, northing, easting, elevation",
                    request.name
                );
                return Err(Error::invalid("heights.columns", why));
            }
        };
        let width = match (request.keys.columns, header.len()) {
            (Some(_), _) => MAX_COLUMNS,
            (None, named) => named.max(3),
        };
        let units = columns.map(|column| header.get(column).and_then(|heading| heading.unit));
        let mut unread = columns
            .iter()
            .filter_map(|&it| header.get(it).filter(|it| it.unit.is_none())?.remark.as_ref());
        if let Some(remark) =
            unread.next().filter(|_| matches!(request.keys.units(), Ok((None, None))))
        {
            request.notes.push(format!(
                "\"{remark:.40}\" in its header is not a unit that is known; heights.unit and \
                 heights.height_unit can give one"
            ));
        }
        Ok(Self { separator, first_line, columns, width, units })
    }
}

pub(super) fn read(request: &mut Request) -> Result<Part> {
    let text = read_any_text(request.path, MAX_TEXT_BYTES)?;
    let Layout { separator, first_line, columns, width, units } = Layout::of(request, &text)?;
    let rows = || lines(&text).filter(|(number, line)| *number >= first_line && !is_comment(line));
    let count = rows().count();
    request.limit(count as u64, MAX_POINTS, "points", "thin them, or save them as GeoTIFF")?;
    afford_reading(request.path, count * size_of::<Point>())?;
    let mark =
        DecimalMark::of(&text, || rows().flat_map(|it| fields(it.1, separator)), separator as u8);
    let (mut points, mut row) = (Vec::with_capacity(count), Vec::new());
    for (number, line) in rows() {
        let fault = |why| Error::new(ErrorKind::File, why).at(format!("{}:{number}", request.name));
        row.clear();
        row.extend(fields(line, separator));
        if row.get(width).is_some_and(|it| is_number(it)) {
            return Err(fault(format!(
                "this row has more than {width} numbers; give heights.columns, or with decimal \
                 commas, part the columns by semicolons"
            )));
        }
        let value = |axis: usize| {
            let column = columns[axis] + 1;
            let field = *row
                .get(column - 1)
                .ok_or_else(|| fault(format!("this row has no column {column}")))?;
            if axis == 2
                && ["", "nan", "na", "n/a", "null"].iter().any(|it| field.eq_ignore_ascii_case(it))
            {
                return Ok(f64::NAN);
            }
            let plain = field.parse().ok().filter(|it: &f64| {
                matches!(
                    mark,
                    DecimalMark::Point | DecimalMark::LikelyPoint | DecimalMark::Mixed('.')
                ) && it.is_finite()
            });
            let why = match plain.map_or_else(|| mark.parse(field), Ok) {
                Ok(value) if axis == 2 && is_hole(value, request.keys.no_data) => {
                    return Ok(f64::NAN);
                }
                // Adding zero makes -0 sort as 0.
                Ok(value) if value.abs() <= MAX_COORDINATE => return Ok(value + 0.0),
                Ok(_) => "it must be between -1e9 and 1e9",
                Err(why) => why,
            };
            Err(fault(format!("column {column} is \"{field:.40}\"; {why}")))
        };
        points.push([value(0)?, value(1)?, value(2)?]);
    }
    drop(row);
    drop(text);
    if units[0].zip(units[1]).is_some_and(|(x, y)| x != y) {
        return Err(request.fault("its header gives x and y different units; they must have one"));
    }
    let mut stated = prj::beside(request.path)?;
    stated.unit = stated.unit.or(units[0]).or(units[1]);
    stated.height_unit = stated.height_unit.or(units[2].and_then(Unit::metres));
    points::surface(request, points, stated)
}
