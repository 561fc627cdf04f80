//! Frictional contact problems as text, in the sparse block format of Siconos and FCLIB.

use super::text::{Words, open, unreadable};
use crate::error::{Error, ErrorKind, Result};
use crate::friction::ContactProblem;
use std::fmt::Write;
use std::io::BufRead;
use std::path::Path;

const MAX_CONTACTS: usize = 1_000_000;
const MAX_BLOCKS: usize = 10_000_000;

struct Reader<R> {
    words: Words<R>,
    name: String,
}

impl<R: BufRead> Reader<R> {
    fn fault(&self, what: &str, rule: &str) -> Error {
        let why = match self.words.word.chars().take(40).collect::<String>().as_str() {
            "" => format!("the file ends where {what} should be"),
            word => format!("{what} is {word:?}; it must be {rule}"),
        };
        Error::new(ErrorKind::File, why).at(format!("{}:{}", self.name, self.words.line))
    }

    fn number(&mut self, what: &str) -> Result<f64> {
        self.words.advance().map_err(|error| unreadable(&self.name, &error))?;
        self.words
            .word
            .parse()
            .ok()
            .filter(|it: &f64| it.is_finite())
            .ok_or_else(|| self.fault(what, "a finite number"))
    }

    fn whole(&mut self, what: &str, least: usize, most: usize) -> Result<usize> {
        let value = self.number(what)?;
        if value.fract() == 0.0 && (least as f64..=most as f64).contains(&value) {
            return Ok(value as usize);
        }
        Err(self.fault(
            what,
            &if least == most {
                least.to_string()
            } else {
                format!("a whole number from {least} to {most}")
            },
        ))
    }

    fn exactly(&mut self, what: &str, values: impl IntoIterator<Item = usize>) -> Result<()> {
        values.into_iter().try_for_each(|value| self.whole(what, value, value).map(drop))
    }

    fn three(&mut self, what: &str) -> Result<[f64; 3]> {
        Ok([self.number(what)?, self.number(what)?, self.number(what)?])
    }

    /// Nothing is set aside for what the header only promises.
    fn problem(&mut self) -> Result<ContactProblem> {
        self.exactly("the dimension", [3])?;
        let count = self.whole("the number of contacts", 0, MAX_CONTACTS)?;
        self.exactly("the kind of storage (1 is sparse blocks)", [1])?;
        self.exactly("W's size", [3 * count; 2])?;
        let stored = self.whole("the number of blocks", 0, MAX_BLOCKS)?;
        self.exactly("W's size in blocks", [count; 2])?;
        self.exactly("the end of a block", (1..=count).chain(1..=count).map(|it| 3 * it))?;
        self.exactly("the number of offsets", [count + 1])?;
        self.exactly("the number of column indices", [stored])?;
        let mut offsets = vec![self.whole("the first offset", 0, 0)?];
        for row in 0..count {
            offsets.push(self.whole(
                "a row's offset",
                if row + 1 == count { stored } else { offsets[row] },
                stored,
            )?);
        }
        let mut blocks = Vec::new();
        for (row, ends) in offsets.windows(2).enumerate() {
            for _ in ends[0]..ends[1] {
                blocks.push(([row, self.whole("a block's column", 0, count - 1)?], [[0.0; 3]; 3]));
            }
        }
        for (number, (_, entries)) in blocks.iter_mut().enumerate() {
            self.exactly("a block's number", [number])?;
            let columns = [
                self.three("an entry of W")?,
                self.three("an entry of W")?,
                self.three("an entry of W")?,
            ];
            *entries = [0, 1, 2].map(|row| columns.map(|column| column[row]));
        }
        let free = (0..count).map(|_| self.three("an entry of q")).collect::<Result<Vec<_>>>()?;
        let friction = (0..count)
            .map(|_| self.number("a coefficient of friction"))
            .collect::<Result<Vec<_>>>()?;
        ContactProblem::new(&blocks, &free, &friction).map_err(|error| error.at(&self.name))
    }
}

impl ContactProblem {
    /// From a text file in the format that [`Self::to_text`] gives.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("hdf5")) {
            return Err(Error::new(
                ErrorKind::File,
                "HDF5 is not read; have Siconos write the problem as text",
            )
            .at(name));
        }
        Reader { words: Words::new(open(path)?), name }.problem()
    }

    /// In Siconos's sparse block format, at full precision.
    pub fn to_text(&self) -> String {
        fn line(text: &mut String, values: impl IntoIterator<Item = impl std::fmt::Debug>) {
            for value in values {
                let _ = write!(text, "{value:?} ");
            }
            text.push('\n');
        }
        let (count, stored, text) =
            (self.contacts(), self.delassus.blocks().count(), &mut String::new());
        line(text, [3, count, 1, 3 * count, 3 * count, stored, count, count]);
        (0..2).for_each(|_| line(text, (1..=count).map(|it| 3 * it)));
        line(text, [count + 1, stored]);
        let ends = self.delassus.0.iter().scan(0, |end, row| {
            *end += row.len();
            Some(*end)
        });
        line(text, [0].into_iter().chain(ends));
        line(text, self.delassus.blocks().map(|([_, column], _)| column));
        for (number, (_, block)) in self.delassus.blocks().enumerate() {
            line(text, [number]);
            line(text, block);
        }
        line(text, self.free.iter().flatten());
        line(text, &self.friction);
        std::mem::take(text)
    }
}
