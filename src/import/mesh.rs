//! Mesh files, and the shapes that they make.

use super::text::unreadable;
use super::{obj, stl};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Hull, Mesh, scaled};
use crate::parallel::FloatMode;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Room for a binary STL file of as many triangles as a mesh may have, or a large one in text.
const MAX_BYTES: u64 = 256 << 20;

impl Mesh {
    /// Reads an OBJ or STL file, and multiplies its x, y and z by `scale`.
    pub fn read(file: impl AsRef<Path>, scale: [f64; 3]) -> Result<Self> {
        MeshFile::read(file.as_ref())?.mesh(scale)
    }
}

impl Hull {
    /// The hull of what [`Mesh::read`] reads.
    pub fn read(file: impl AsRef<Path>, scale: [f64; 3]) -> Result<Self> {
        MeshFile::read(file.as_ref())?.hull(scale)
    }
}

/// Triangles as a file has them.
#[derive(Debug, Default)]
pub(super) struct Soup {
    pub vertices: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

/// What is wrong in a file, and on which line if that is known.
pub(super) struct Flaw(pub String, pub Option<usize>);

impl Flaw {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into(), None)
    }

    pub fn check_count(triangles: usize) -> std::result::Result<(), Self> {
        if triangles <= Mesh::MAX_TRIANGLES {
            return Ok(());
        }
        Err(Self::new(format!("the file has more than {} triangles", Mesh::MAX_TRIANGLES)))
    }
}

/// Errors about it name the file and have no key, but for those about `scale`.
#[derive(Debug)]
pub(crate) struct MeshFile {
    pub path: PathBuf,
    /// In lower case.
    pub extension: String,
    pub bytes: Vec<u8>,
    soup: Soup,
}

impl MeshFile {
    pub fn read(path: &Path) -> Result<Self> {
        let _mode = FloatMode::enter();
        let refuse = |Flaw(why, line)| {
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            Error::new(ErrorKind::File, why).at(format!("{}{line}", path.display()))
        };
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let parse = match extension.as_str() {
            "obj" => obj::parse,
            "stl" => stl::parse,
            _ => return Err(refuse(Flaw::new("a mesh must be an .obj or an .stl file"))),
        };
        let bytes = read_bytes(path)?;
        let soup = parse(&bytes).map_err(refuse)?;
        if soup.triangles.is_empty() {
            return Err(refuse(Flaw::new("the file has no faces")));
        }
        Ok(Self { path: path.into(), extension, bytes, soup })
    }

    pub fn mesh(&self, scale: [f64; 3]) -> Result<Mesh> {
        let vertices = scaled(&self.soup.vertices, scale)?;
        Mesh::new(&vertices, &self.soup.triangles).map_err(|error| self.blame(&error))
    }

    pub fn hull(&self, scale: [f64; 3]) -> Result<Hull> {
        Hull::new(&scaled(&self.soup.vertices, scale)?).map_err(|error| self.blame(&error))
    }

    fn blame(&self, error: &Error) -> Error {
        Error::new(ErrorKind::File, format!("its {error}")).at(self.path.display().to_string())
    }
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        // Opening a pipe could wait for ever.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        let mut bytes = Vec::new();
        if metadata.len() <= MAX_BYTES {
            File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
            return Ok(Some(bytes));
        }
        Ok(None)
    };
    read().map_err(|error| unreadable(path.display(), &error))?.ok_or_else(|| {
        let why = format!("the file is longer than the limit of {} MiB", MAX_BYTES >> 20);
        Error::new(ErrorKind::Limit, why).at(path.display().to_string())
    })
}

/// With lines that end in `\n`. Names and comments may be in any encoding, since none is used.
pub(super) fn as_text(bytes: &[u8]) -> String {
    let mut decoded = Vec::new();
    let mut decoder =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    decoder.read_to_end(&mut decoded).expect("memory can be read");
    // DOS programs end a file with a control-Z.
    String::from_utf8_lossy(&decoded).replace("\r\n", "\n").replace(['\r', '\x1a'], "\n")
}
