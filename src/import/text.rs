//! Opening text files, in the encodings that editors and shells save them in.

use crate::error::{Error, ErrorKind, Result, afford};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// The file's text, less any byte-order mark. UTF-16 that has such a mark comes out as UTF-8.
pub(super) fn open(path: &Path) -> Result<impl BufRead + use<>> {
    let file = File::open(path).map_err(|error| unreadable(path.display(), &error))?;
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(BufReader::new(decoder.utf8_passthru(true).strip_bom(true).build(file)))
}

/// Opening a pipe could wait for ever.
pub(crate) fn require_plain_file(path: &Path) -> Result<()> {
    match path.metadata() {
        Ok(found) if !found.is_file() => {
            Err(unreadable(path.display(), &io::Error::other("it is not a plain file")))
        }
        _ => Ok(()),
    }
}

/// Refuses a file if the system cannot give the `bytes` that the next stage of reading it takes.
pub(crate) fn afford_reading(path: &Path, bytes: usize) -> Result<()> {
    afford("its content", bytes as f64)
        .map_err(|error| Error::new(ErrorKind::Limit, error.to_string()).in_file(path))
}

/// Makes every line end in a line feed alone, without a copy of the text.
pub(super) fn with_line_feeds(text: String) -> String {
    let (mut bytes, mut follows_return) = (text.into_bytes(), false);
    bytes.retain_mut(|byte| {
        let is_second = follows_return && *byte == b'\n';
        follows_return = *byte == b'\r';
        if follows_return {
            *byte = b'\n';
        }
        !is_second
    });
    String::from_utf8(bytes).expect("only ASCII has changed")
}

fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let name = path.display();
    let mut bytes = Vec::new();
    // A pipe or a device has no length, and is read up to the limit.
    let length = path.metadata().map_or(0, |file| file.len());
    if length <= max_bytes {
        // Growing by doubling could take twice the file's size.
        (bytes.try_reserve_exact(length as usize + 1))
            .map_err(|error| unreadable(&name, &error.into()))?;
        (open(path)?.take(max_bytes + 1).read_to_end(&mut bytes))
            .map_err(|error| unreadable(&name, &error))?;
    }
    if length.max(bytes.len() as u64) > max_bytes {
        let why = format!("the file is longer than the limit of {} MiB", max_bytes >> 20);
        return Err(Error::new(ErrorKind::Limit, why).at(name.to_string()));
    }
    Ok(bytes)
}

/// As [`read_text`], but what is not UTF-8 is taken as Latin-1, in which spreadsheets save `°` and `µ`.
pub(crate) fn read_any_text(path: &Path, max_bytes: u64) -> Result<String> {
    String::from_utf8(read_bytes(path, max_bytes)?).or_else(|error| {
        afford_reading(path, 2 * error.as_bytes().len())?;
        Ok(error.as_bytes().iter().map(|&byte| char::from(byte)).collect())
    })
}

/// The whole text of a file of at most `max_bytes`.
pub(crate) fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    let (name, bytes) = (path.display(), read_bytes(path, max_bytes)?);
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        Error::new(ErrorKind::File, "this line is not UTF-8 text; save the file as UTF-8")
            .at(format!("{name}:{line}"))
    })
}

pub(super) fn unreadable(name: impl ToString, error: &io::Error) -> Error {
    Error::new(ErrorKind::File, format!("cannot read the file: {error}")).at(name.to_string())
}

/// The words of a text, one at a time, in constant memory however long its lines are.
pub(super) struct Words<R> {
    bytes: io::Bytes<R>,
    /// The current word, cut short if it is absurdly long. Empty at the end of the text.
    pub word: String,
    /// The line that it is on.
    pub line: usize,
    /// The line that the reader is on.
    reached: usize,
    after_return: bool,
}

impl<R: BufRead> Words<R> {
    /// Longer than any double written out in full.
    const LONGEST: usize = 400;

    pub fn new(text: R) -> Self {
        Self { bytes: text.bytes(), word: String::new(), line: 1, reached: 1, after_return: false }
    }

    pub fn advance(&mut self) -> io::Result<()> {
        /// DOS programs end a file with it.
        const CONTROL_Z: u8 = 0x1a;
        self.word.clear();
        for byte in &mut self.bytes {
            let byte = byte?;
            self.reached += usize::from(byte == b'\r' || (byte == b'\n' && !self.after_return));
            self.after_return = byte == b'\r';
            if byte.is_ascii_whitespace() || byte == CONTROL_Z {
                if self.word.is_empty() {
                    continue;
                }
                break;
            }
            self.line = self.reached;
            if self.word.len() >= Self::LONGEST {
                self.word.push('…');
                break;
            }
            self.word.push(if byte.is_ascii() { byte.into() } else { char::REPLACEMENT_CHARACTER });
        }
        Ok(())
    }
}
