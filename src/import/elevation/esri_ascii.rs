//! ESRI ASCII grids: a header of keywords and values, then heights row by row from the north.

use super::prj;
use super::raster::{Frame, Raster, is_hole};
use super::request::{Part, Request};
use super::window::Window;
use crate::error::{Error, ErrorKind, MAX_COORDINATE, Result, suggestion};
use crate::import::text::{self, Words, unreadable};
use std::collections::BTreeMap;
use std::io::BufRead;

const KEYWORDS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];
const MAX_CELLS_ALONG: f64 = 1e9;

pub(super) fn read(request: &mut Request) -> Result<Part> {
    let mut file = Reader::new(text::open(request.path)?, request.name)?;
    file.no_data = request.keys.no_data.or(file.no_data);
    let (window, map) =
        request.place(&file.frame, file.frame.step(), prj::beside(request.path)?)?;
    // A file that is too short for its header is refused as it is read, with no memory asked for.
    if window.count_within_limit()? as u64 <= request.path.metadata().map_or(0, |it| it.len()) {
        window.count()?;
    }
    Ok(Part { values: file.read(&window, &mut request.notes)?, window, map })
}

/// A file whose header has been read.
struct Reader<'a, R> {
    source: Source<'a, R>,
    frame: Frame,
    no_data: Option<f64>,
}

impl<'a, R: BufRead> Reader<'a, R> {
    fn new(text: R, name: &'a str) -> Result<Self> {
        let mut source = Source { words: Words::new(text), name, comma: None, point: None };
        let header = Header::read(&mut source)?;
        let no_data = header.entries.get("nodata_value").map(|entry| entry.0);
        Ok(Self { frame: header.frame()?, source, no_data })
    }

    /// Checks every height, and keeps those in `window`. Memory grows with what the file holds,
    /// never with what its header claims.
    fn read(mut self, window: &Window, notes: &mut Vec<String>) -> Result<Vec<f64>> {
        let [columns, rows] = self.frame.counts;
        let mut values = Vec::new();
        let mut lines = LineLengths::default();
        for row in (0..rows).rev() {
            for column in 0..columns {
                if self.source.words.word.is_empty() {
                    return Err(self.wrong_count(&format!("ends after {} of", lines.total), &lines));
                }
                let height = self.height()?;
                if window.cells[0].contains(&column) && window.cells[1].contains(&row) {
                    values.push(height);
                }
                lines.count(self.source.words.line);
                self.source.advance()?;
            }
        }
        if !self.source.words.word.is_empty() {
            return Err(self.wrong_count("goes on after", &lines));
        }
        if columns != rows && (lines.first, lines.lines) == (rows, columns) && rows.min(columns) > 1
        {
            return Err(self.source.fault(format!(
                "the heights are in {columns} lines of {rows}, but ncols is {columns} and nrows \
                 is {rows}; are the two swapped?"
            )));
        }
        if let Some(line) = self.source.comma {
            notes.push(format!("commas are read as decimal points, from line {line} on"));
        }
        Ok(values.chunks(window.frame.counts[0]).rev().flatten().copied().collect())
    }

    fn height(&mut self) -> Result<f64> {
        let height = self.source.number("a height")?;
        if is_hole(height, self.no_data) {
            Ok(f64::NAN)
        } else if height.abs() <= MAX_COORDINATE {
            Ok(height)
        } else {
            Err(self.source.fault(format!(
                "{height:e} is too large for a height; if it marks a hole, give it as NODATA_value"
            )))
        }
    }

    fn wrong_count(&self, what: &str, lines: &LineLengths) -> Error {
        let [columns, rows] = self.frame.counts;
        let mut why =
            format!("the file {what} the {columns} x {rows} heights that its header gives");
        if lines.lines > 1 && lines.first != columns {
            why += &format!("; their first line has {}", lines.first);
        } else if let Some((line, length)) = lines.odd {
            why += &format!("; line {line} has {length}");
        }
        self.source.fault(why)
    }
}

/// How the heights are spread over lines. The format gives that no meaning, but it shows where a
/// damaged file went wrong.
#[derive(Default)]
struct LineLengths {
    total: u64,
    lines: usize,
    first: usize,
    /// The number and length of the current line.
    current: (usize, usize),
    /// Those of the first whole line that is not as long as the first.
    odd: Option<(usize, usize)>,
}

impl LineLengths {
    fn count(&mut self, line: usize) {
        if line != self.current.0 {
            if self.current.1 != self.first {
                self.odd.get_or_insert(self.current);
            }
            self.current = (line, 0);
            self.lines += 1;
        }
        self.current.1 += 1;
        self.first += usize::from(self.lines == 1);
        self.total += 1;
    }
}

struct Source<'a, R> {
    words: Words<R>,
    name: &'a str,
    /// The first lines with a decimal comma and with a decimal point.
    comma: Option<usize>,
    point: Option<usize>,
}

impl<R: BufRead> Source<'_, R> {
    fn advance(&mut self) -> Result<()> {
        self.words.advance().map_err(|error| unreadable(self.name, &error))
    }

    /// GIS programs write decimal commas in some locales. Beside decimal points, a comma could as
    /// well part thousands or values, so the mixture is refused.
    fn number(&mut self, meaning: &str) -> Result<f64> {
        let Words { word, line, .. } = &self.words;
        let parsed = if word.contains(',') && !word.ends_with(',') {
            self.comma.get_or_insert(*line);
            word.replace(',', ".").parse()
        } else {
            self.point = self.point.or(word.contains('.').then_some(*line));
            word.parse()
        };
        let number = parsed.map_err(|_| {
            let hint = if word.contains([',', ';']) { "; part numbers with spaces" } else { "" };
            self.fault(format!("{} is not a number, as {meaning} must be{hint}", self.shown()))
        })?;
        match (self.comma, self.point) {
            (Some(comma), Some(point)) => Err(self.fault(format!(
                "line {comma} has a comma in a number and line {point} a decimal point; use one \
                 decimal mark, and none for thousands"
            ))),
            _ => Ok(number),
        }
    }

    fn shown(&self) -> String {
        format!("{:?}", self.words.word.chars().take(40).collect::<String>())
    }

    fn fault(&self, why: String) -> Error {
        Error::new(ErrorKind::File, why).at(format!("{}:{}", self.name, self.words.line))
    }
}

struct Header<'a> {
    name: &'a str,
    /// Each keyword's value and line.
    entries: BTreeMap<&'static str, (f64, usize)>,
}

impl<'a> Header<'a> {
    /// Leaves `source` at the first height.
    fn read(source: &mut Source<'a, impl BufRead>) -> Result<Self> {
        let mut entries = BTreeMap::new();
        loop {
            source.advance()?;
            let Words { word, line, .. } = &source.words;
            let (word, line) = (word.to_lowercase().replace("centre", "center"), *line);
            let Some(keyword) = KEYWORDS.into_iter().find(|&keyword| keyword == word) else {
                let is_keyword =
                    word.starts_with(char::is_alphabetic) && word.parse::<f64>().is_err();
                if !entries.is_empty() && !is_keyword {
                    return Ok(Self { name: source.name, entries });
                }
                let mut hint = suggestion(&word, KEYWORDS);
                if hint.is_empty() {
                    hint = format!("; those are {}", KEYWORDS.join(", "));
                }
                return Err(source.fault(if word.is_empty() {
                    "the file is empty; it must be an ESRI ASCII grid".into()
                } else {
                    format!("{} is not a keyword of an ESRI ASCII grid{hint}", source.shown())
                }));
            };
            source.advance()?;
            if source.words.line != line || source.words.word.is_empty() {
                source.words.line = line;
                return Err(source.fault(format!("{keyword} has no value")));
            }
            if entries.insert(keyword, (source.number(keyword)?, line)).is_some() {
                return Err(source.fault(format!("{keyword} is given twice")));
            }
        }
    }

    fn frame(&self) -> Result<Frame> {
        let (columns, dx, west) = self.axis(["ncols", "dx", "xllcorner", "xllcenter"])?;
        let (rows, dy, south) = self.axis(["nrows", "dy", "yllcorner", "yllcenter"])?;
        Ok(Frame { counts: [columns, rows], corner: [west, south], spacing: [dx, dy] })
    }

    /// The count, spacing and outer edge of the cells along one axis.
    fn axis(&self, [count, spacing, corner, center]: [&str; 4]) -> Result<(usize, f64, f64)> {
        let is_count =
            |count: f64| count.fract() == 0.0 && (1.0..=MAX_CELLS_ALONG).contains(&count);
        let count = self.one_of(&[count], is_count, "a whole number from 1 to 1e9")?;
        let is_length = |length: f64| length > 0.0 && length.is_finite();
        let spacing = self.one_of(&["cellsize", spacing], is_length, "above 0")?;
        let is_coordinate = |at: f64| at.abs() <= MAX_COORDINATE;
        let edge = self.one_of(&[corner, center], is_coordinate, "between -1e9 and 1e9")?;
        let inset = if self.entries.contains_key(center) { spacing / 2.0 } else { 0.0 };
        Ok((count as usize, spacing, edge - inset))
    }

    /// The value of the only one of `keywords` that is given; `rule` completes "it must be".
    fn one_of(&self, keywords: &[&str], holds: impl Fn(f64) -> bool, rule: &str) -> Result<f64> {
        let mut given = keywords.iter().filter_map(|keyword| self.entries.get_key_value(keyword));
        let at = |line| format!("{}:{line}", self.name);
        let (why, place) = match (given.next(), given.next()) {
            (Some((_, &(value, _))), None) if holds(value) => return Ok(value),
            (Some((keyword, (value, line))), None) => {
                (format!("{keyword} is {value:?}; it must be {rule}"), at(line))
            }
            (Some((first, _)), Some((second, (_, line)))) => {
                (format!("{second} is given beside {first}; give only one"), at(line))
            }
            (None, _) => (format!("the header lacks {}", keywords.join(" or ")), self.name.into()),
        };
        Err(Error::new(ErrorKind::File, why).at(place))
    }
}

/// The text of a grid that reads back to the same bits.
pub(super) fn write(raster: &Raster) -> String {
    let Frame { counts: [columns, rows], corner: [west, south], spacing: [dx, dy] } = raster.frame;
    let spacing = if dx == dy { format!("cellsize {dx}") } else { format!("dx {dx}\ndy {dy}") };
    let mut text = format!(
        "ncols {columns}\nnrows {rows}\nxllcorner {west}\nyllcorner {south}\n{spacing}\n\
         NODATA_value nan\n"
    );
    for row in raster.values.chunks(columns).rev() {
        text += &row.iter().map(f64::to_string).collect::<Vec<_>>().join(" ");
        text.push('\n');
    }
    text
}
