//! Which kind of elevation file it is, from its first bytes.

use super::limits::{MAX_GRID_BYTES, MAX_TEXT_BYTES};
use super::request::{Part, Request};
use super::{esri_ascii, geotiff, landxml, picture, xyz};
use crate::error::Result;
use crate::import::text::{self, unreadable};
use std::io::Read;

const KNOWN: &str = "it must be an ESRI ASCII grid, GeoTIFF, PNG, BMP, XYZ points or LandXML";

#[derive(Clone, Copy)]
pub(super) enum Format {
    EsriAscii,
    Tiff,
    Png,
    Bmp,
    Xyz,
    LandXml,
}

impl Format {
    pub fn of(request: &Request) -> Result<Self> {
        let unreadable = |error| unreadable(request.name, &error);
        let about = request.path.metadata().map_err(unreadable)?;
        text::require_plain_file(request.path)?;
        let mut start = Vec::new();
        text::open(request.path)?.take(512).read_to_end(&mut start).map_err(unreadable)?;
        let refuse = |what| Err(request.fault(format!("the file is {what}; {KNOWN}")));
        let (format, limit) = match start[..] {
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => return Ok(Self::Tiff),
            [0x89, b'P', b'N', b'G', ..] => return Ok(Self::Png),
            [b'B', b'M', ..] if start.contains(&0) => return Ok(Self::Bmp),
            [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..] => return refuse("an archive, so unpack it"),
            [b'L', b'A', b'S', b'F', ..] => return refuse("a LAS point cloud"),
            [] => return refuse("empty"),
            _ if start.contains(&0) => return refuse("binary, or UTF-16 with no byte-order mark"),
            _ if start.trim_ascii_start().starts_with(b"<") => (Self::LandXml, MAX_TEXT_BYTES),
            _ if is_grid(request, &start) => (Self::EsriAscii, MAX_GRID_BYTES),
            _ => (Self::Xyz, MAX_TEXT_BYTES),
        };
        request.limit(about.len(), limit, "bytes", "save it as GeoTIFF").map(|()| format)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::EsriAscii => "an ESRI ASCII grid",
            Self::Tiff => "a TIFF",
            Self::Png | Self::Bmp => "a picture",
            Self::Xyz => "XYZ points",
            Self::LandXml => "LandXML",
        }
    }

    /// Those that it takes of the keys that not every format does.
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::EsriAscii => &["no_data"],
            Self::Tiff | Self::Png | Self::Bmp => &["no_data", "spacing", "extent", "range"],
            Self::Xyz => &["no_data", "spacing", "columns"],
            Self::LandXml => &["spacing", "surface"],
        }
    }

    pub fn read(self, request: &mut Request) -> Result<Part> {
        match self {
            Self::EsriAscii => esri_ascii::read(request),
            Self::Tiff => geotiff::read(request),
            Self::Png => picture::read_png(request),
            Self::Bmp => picture::read_bmp(request),
            Self::Xyz => xyz::read(request),
            Self::LandXml => landxml::read(request),
        }
    }
}

/// Scanners name their points `.asc` too, and those start with a number or with `//X`.
fn is_grid(request: &Request, start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(start).to_lowercase();
    let is_named = request.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("asc"));
    let is_like_points =
        start.trim_start().starts_with(|it: char| !it.is_alphabetic() || it == 'x');
    start.contains("ncols") || start.contains("nrows") || (is_named && !is_like_points)
}
