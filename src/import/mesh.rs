//! Mesh files, and the shapes that they make.

use super::text::{afford_reading, require_plain_file, unreadable, with_line_feeds};
use super::{collada, gltf, obj, stl};
use crate::error::{Error, ErrorKind, Result, afford};
use crate::geometry::{Hull, Mesh, scaled};
use crate::parallel::FloatMode;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Room for a binary STL file of as many triangles as a mesh may have, or a large one in text.
pub(super) const MAX_BYTES: u64 = 256 << 20;
/// The most memory that parsing takes, for a byte of a file.
const PARSING_BYTES: usize = 4;
/// For the copies of a vertex that a shape is made from.
const VERTEX_BYTES: usize = 48;

impl Mesh {
    /// Reads an OBJ, STL, COLLADA or glTF file, in metres and with z up if it states its unit and
    /// axes, and multiplies its x, y and z by `scale`.
    pub fn read(file: impl AsRef<Path>, scale: [f64; 3]) -> Result<Self> {
        MeshFile::read(file.as_ref())?.mesh(scale, None)
    }
}

impl Hull {
    /// The hull of what [`Mesh::read`] reads.
    pub fn read(file: impl AsRef<Path>, scale: [f64; 3]) -> Result<Self> {
        MeshFile::read(file.as_ref())?.hull(scale, None)
    }
}

/// Triangles as a file has them.
#[derive(Debug, Default)]
pub(super) struct Soup {
    pub vertices: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub up: Up,
    /// The other files that it was read from.
    pub side_files: Vec<PathBuf>,
}

impl Soup {
    pub fn add_fan(&mut self, corners: &[u32]) {
        self.triangles
            .extend(corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]]));
    }

    pub fn add_strip(&mut self, corners: &[u32]) {
        let triangles = corners.windows(3).enumerate();
        self.triangles
            .extend(triangles.map(|(at, three)| [three[at % 2], three[1 - at % 2], three[2]]));
    }
}

/// The axis of a file that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Up {
    X,
    Y,
    #[default]
    Z,
}

impl Up {
    /// Turned as COLLADA defines it, so that z is up.
    fn upright(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        match self {
            Self::X => [-y, -z, x],
            Self::Y => [x, -z, y],
            Self::Z => [x, y, z],
        }
    }

    pub fn name(self) -> &'static str {
        ["x", "y", "z"][self as usize]
    }
}

/// What is wrong in a file, and on which line if that is known.
pub(super) struct Flaw(pub String, pub Option<usize>);

impl Flaw {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into(), None)
    }

    pub fn in_file(self, path: &Path) -> Error {
        let line = self.1.map(|line| format!(":{line}")).unwrap_or_default();
        Error::new(ErrorKind::File, self.0).at(format!("{}{line}", path.display()))
    }

    /// That the system cannot give the `bytes` of the next stage of reading, if so.
    pub fn check_memory(bytes: usize) -> std::result::Result<(), Self> {
        afford("its content", bytes as f64).map_err(|error| Self::new(error.to_string()))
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
    extension: String,
    bytes: Vec<u8>,
    soup: Soup,
}

impl MeshFile {
    pub fn read(path: &Path) -> Result<Self> {
        let _mode = FloatMode::enter();
        let refuse = |flaw: Flaw| flaw.in_file(path);
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let folder = path.parent().unwrap_or(Path::new(""));
        let parse: &dyn Fn(&[u8]) -> std::result::Result<Soup, Flaw> = match extension.as_str() {
            "obj" => &obj::parse,
            "stl" => &stl::parse,
            "dae" => &collada::parse,
            "gltf" | "glb" => &|bytes| gltf::parse(bytes, folder),
            _ => {
                let why = "a mesh must be an .obj, .stl, .dae, .gltf or .glb file";
                return Err(refuse(Flaw::new(why)));
            }
        };
        let bytes = read_bytes(path)?;
        afford_reading(path, PARSING_BYTES * bytes.len())?;
        let soup = parse(&bytes).map_err(refuse)?;
        if soup.triangles.is_empty() {
            return Err(refuse(Flaw::new("the file has no faces")));
        }
        Ok(Self { path: path.into(), extension, bytes, soup })
    }

    /// `up` overrules the file's own.
    pub fn mesh(&self, scale: [f64; 3], up: Option<Up>) -> Result<Mesh> {
        let vertices = self.vertices(scale, up)?;
        Mesh::new(&vertices, &self.soup.triangles).map_err(|error| self.blame(&error))
    }

    pub fn hull(&self, scale: [f64; 3], up: Option<Up>) -> Result<Hull> {
        Hull::new(&self.vertices(scale, up)?).map_err(|error| self.blame(&error))
    }

    pub fn pieces(&self, scale: [f64; 3], up: Option<Up>) -> Result<Vec<Hull>> {
        self.mesh(scale, up)?.decompose().map_err(|error| self.blame(&error))
    }

    fn vertices(&self, scale: [f64; 3], up: Option<Up>) -> Result<Vec<[f64; 3]>> {
        let up = up.unwrap_or(self.soup.up);
        afford_reading(&self.path, VERTEX_BYTES * self.soup.vertices.len())?;
        scaled(&self.soup.vertices.iter().map(|&it| up.upright(it)).collect::<Vec<_>>(), scale)
    }

    /// The longest side of the box around it, unscaled.
    pub fn length(&self) -> f64 {
        let along = |axis: usize| {
            let parts = self.soup.vertices.iter().map(|vertex| vertex[axis]);
            parts.clone().fold(f64::MIN, f64::max) - parts.fold(f64::MAX, f64::min)
        };
        (0..3).map(along).fold(0.0, f64::max)
    }

    /// Its own, and those of the buffers that it names.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.path].into_iter().chain(&self.soup.side_files).map(PathBuf::as_path)
    }

    /// One file that gives the same bits: its extension, its content, and the up axis that it
    /// must be read with if it cannot say.
    pub fn packed(&self) -> (&str, Vec<u8>, Option<Up>) {
        match self.soup.side_files.as_slice() {
            [] => (&self.extension, self.bytes.clone(), None),
            _ => ("obj", obj::write(&self.soup).into_bytes(), Some(self.soup.up)),
        }
    }

    fn blame(&self, error: &Error) -> Error {
        Error::new(ErrorKind::File, format!("its {error}")).in_file(&self.path)
    }
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    require_plain_file(path)?;
    let read = || -> io::Result<_> {
        let metadata = fs::metadata(path)?;
        let mut bytes = Vec::new();
        if metadata.len() <= MAX_BYTES {
            bytes.try_reserve_exact(metadata.len() as usize)?;
            File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
            return Ok(Some(bytes));
        }
        Ok(None)
    };
    read().map_err(|error| unreadable(path.display(), &error))?.ok_or_else(|| {
        let why = format!("the file is longer than the limit of {} MiB", MAX_BYTES >> 20);
        Error::new(ErrorKind::Limit, why).in_file(path)
    })
}

/// With lines that end in `\n`. Names and comments may be in any encoding, since none is used.
pub(super) fn as_text(bytes: &[u8]) -> String {
    let mut decoded = Vec::with_capacity(bytes.len());
    let mut decoder =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    decoder.read_to_end(&mut decoded).expect("memory can be read");
    // In place, since the replacement character would treble a binary file.
    let mut valid = 0;
    while let Err(error) = str::from_utf8(&decoded[valid..]) {
        valid += error.valid_up_to();
        decoded[valid] = b'_';
    }
    // DOS programs end a file with a control-Z.
    decoded.iter_mut().filter(|byte| **byte == 0x1a).for_each(|byte| *byte = b'\n');
    with_line_feeds(String::from_utf8(decoded).expect("the faulty bytes are gone"))
}
