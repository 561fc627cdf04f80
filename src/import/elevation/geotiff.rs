//! GeoTIFF. Only the strips or tiles under the window are decoded.

use super::geokeys::{GeoKeys, ascii};
use super::limits::{MAX_DECODED_BYTES, MAX_PIECE_BYTES};
use super::map::{Stated, Unit};
use super::picture;
use super::raster::{Frame, is_hole};
use super::request::{Part, Request};
use super::window::Window;
use crate::error::{Error, Result};
use crate::import::text::{afford_reading, unreadable};
use std::fs::File;
use std::io::BufReader;
use tiff::decoder::ifd::Value;
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError, TiffResult};

type Tiff = Decoder<BufReader<File>>;

const GDAL_METADATA: Tag = Tag::Unknown(42112);

fn explain(request: &Request, error: TiffError) -> Error {
    match error {
        TiffError::UnsupportedError(cause) => request.fault(format!(
            "this kind of TIFF is not read ({cause}); save it as one band, with DEFLATE, LZW, \
             PackBits or no compression"
        )),
        error => request.damaged(error),
    }
}

/// The tags that matter. Lists that are not there are empty.
struct Tags {
    counts: [usize; 2],
    colour: ColorType,
    /// The decoder turns such samples over, and not exactly.
    is_negative: bool,
    is_planar: bool,
    is_unsigned: bool,
    has_alpha: bool,
    chunk_bytes: Vec<u64>,
    pixel_scale: Vec<f64>,
    tie_points: Vec<f64>,
    matrix: Vec<f64>,
    keys: GeoKeys,
    no_data: Option<f64>,
    metadata: String,
}

impl Tags {
    fn read(tiff: &mut Tiff) -> TiffResult<Self> {
        let doubles = |tiff: &mut Tiff, tag| -> TiffResult<_> {
            tiff.find_tag(tag)?.map_or(Ok(Vec::new()), Value::into_f64_vec)
        };
        let shorts = |tiff: &mut Tiff, tag| -> TiffResult<Vec<u16>> {
            Ok(tiff.find_tag_unsigned_vec(tag)?.unwrap_or_default())
        };
        let text = |tiff: &mut Tiff, tag| -> TiffResult<_> {
            tiff.find_tag(tag)?.map_or(Ok(String::new()), Value::into_string)
        };
        let (columns, rows) = tiff.dimensions()?;
        let is_tiled = tiff.get_chunk_type() == ChunkType::Tile;
        let sizes = if is_tiled { Tag::TileByteCounts } else { Tag::StripByteCounts };
        Ok(Self {
            counts: [columns as usize, rows as usize],
            colour: tiff.colortype()?,
            is_negative: shorts(tiff, Tag::PhotometricInterpretation)? == [0],
            is_planar: shorts(tiff, Tag::PlanarConfiguration)? == [2],
            is_unsigned: shorts(tiff, Tag::SampleFormat)?.iter().all(|&format| format == 1),
            has_alpha: matches!(shorts(tiff, Tag::ExtraSamples)?[..], [1 | 2]),
            chunk_bytes: tiff.get_tag_u64_vec(sizes)?,
            pixel_scale: doubles(tiff, Tag::ModelPixelScaleTag)?,
            tie_points: doubles(tiff, Tag::ModelTiepointTag)?,
            matrix: doubles(tiff, Tag::ModelTransformationTag)?,
            keys: GeoKeys {
                directory: shorts(tiff, Tag::GeoKeyDirectoryTag)?,
                doubles: doubles(tiff, Tag::GeoDoubleParamsTag)?,
                // It holds only names, which old programs write in Latin-1.
                text: ascii(&text(tiff, Tag::GeoAsciiParamsTag).unwrap_or_default()),
            },
            no_data: text(tiff, Tag::GdalNodata)?.trim().replace(',', ".").parse().ok(),
            metadata: text(tiff, GDAL_METADATA)?,
        })
    }

    /// Where the cells lie, and whether the first row is the northern one.
    fn frame(&mut self, request: &Request) -> Result<(Frame, bool)> {
        let (first, step) = match (&self.pixel_scale[..], &self.tie_points[..], &self.matrix[..]) {
            (&[dx, dy, ..], &[column, row, _, x, y, ..], _) if dy > 0.0 => {
                ([x - column * dx, y + row * dy], [dx, -dy])
            }
            (_, _, &[dx, 0.0, _, x, 0.0, dy, _, y, ..]) => ([x, y], [dx, dy]),
            (_, [], []) => return Ok((picture::frame(request, self.counts)?, true)),
            _ => {
                let why =
                    "the grid is rotated or placed by control points; warp it so that north is up";
                return Err(request.fault(why));
            }
        };
        request.keys.refuse_idle(&["no_data", "range"], "a TIFF that says where it lies")?;
        let inset = if self.keys.take_pixel_is_point() { 0.5 } else { 0.0 };
        let [west, edge] = [0, 1].map(|axis| first[axis] - inset * step[axis]);
        let corner = [west, edge + step[1].min(0.0) * self.counts[1] as f64];
        Ok((
            Frame { counts: self.counts, corner, spacing: [step[0], step[1].abs()] },
            step[1] < 0.0,
        ))
    }

    /// Of GDAL's `<Item name="SCALE" sample="0" role="scale">0.01</Item>`.
    fn item(&self, role: &str) -> Option<&str> {
        let (_, rest) = self.metadata.split_once(&format!("sample=\"0\" role=\"{role}\">"))?;
        rest.split('<').next().map(str::trim)
    }

    /// The factor and the offset that make a sample a height.
    fn scaling(&self, request: &Request) -> Result<[f64; 2]> {
        let bits = self.colour.bit_depth();
        let number = |role| self.item(role)?.parse().ok().filter(|it: &f64| it.is_finite());
        match (request.keys.range, &self.pixel_scale[..], &self.tie_points[..]) {
            (Some([black, white]), ..) if self.is_unsigned => {
                Ok([(white - black) / (2f64.powi(bits.into()) - 1.0), black])
            }
            (Some(_), ..) => {
                Err(Error::invalid("heights.range", "is only for unsigned samples; leave it out"))
            }
            // Without a vertical system, writers leave anything in these.
            (None, &[_, _, scale], &[_, _, sample, _, _, height])
                if scale != 0.0 && self.keys.has_vertical_system() && number("scale").is_none() =>
            {
                Ok([scale, height - sample * scale])
            }
            _ => Ok([number("scale").unwrap_or(1.0), number("offset").unwrap_or(0.0)]),
        }
    }
}

pub(super) fn read(request: &mut Request) -> Result<Part> {
    let file = File::open(request.path).map_err(|error| unreadable(request.name, &error))?;
    let length = file.metadata().map_err(|error| unreadable(request.name, &error))?.len();
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_PIECE_BYTES as usize;
    limits.intermediate_buffer_size = MAX_PIECE_BYTES as usize;
    let tiff = Decoder::new(BufReader::new(file)).map_err(|error| explain(request, error))?;
    let mut tiff = tiff.with_limits(limits);
    // The decoder would take a tag's memory before it found the file too short.
    if tiff.image_ifd().directory().iter().any(|(_, entry)| entry.count() > length) {
        return Err(request.damaged("a tag is longer than the file"));
    }
    let mut tags = Tags::read(&mut tiff).map_err(|error| explain(request, error))?;
    match (tags.colour, tags.colour.bit_depth()) {
        (ColorType::Gray(_), 8 | 16 | 32 | 64) => {}
        (ColorType::Multiband { num_samples, .. }, 8 | 16 | 32 | 64) => {
            request.notes.push(format!("the first of its {num_samples} bands gives the heights"));
        }
        (colour, _) => {
            return Err(request.fault(format!(
                "its pixels are {colour:?}; they must be heights of 8, 16, 32 or 64 bits, not colours"
            )));
        }
    }
    if tags.is_negative {
        return Err(
            request.fault("it is tagged as white for zero; save it with PHOTOMETRIC=MINISBLACK")
        );
    }
    let (frame, is_north_up) = tags.frame(request)?;
    let [scale, offset] = tags.scaling(request)?;
    let mut stated =
        if tags.keys.directory.len() > 4 { tags.keys.clone().stated() } else { Stated::default() };
    stated.height_unit =
        tags.item("unittype").and_then(|it| Unit::named(it)?.metres()).or(stated.height_unit);
    let (window, map) = request.place(&frame, frame.step(), stated)?;
    let mut values = samples(&mut tiff, &tags, &window, is_north_up, request)?;
    values.iter_mut().for_each(|value| *value = *value * scale + offset);
    if tags.no_data.or(request.keys.no_data).is_none() && has_mask(&mut tiff) {
        request.notes.push("its mask is not read; give heights.no_data for its holes".into());
    }
    Ok(Part { window, map, values })
}

fn samples(
    tiff: &mut Tiff,
    tags: &Tags,
    window: &Window,
    is_north_up: bool,
    request: &Request,
) -> Result<Vec<f64>> {
    let ([columns, rows], all_rows) = (&window.cells, tags.counts[1]);
    let lines = if is_north_up { all_rows - rows.end..all_rows - rows.start } else { rows.clone() };
    let (width, height) = tiff.chunk_dimensions();
    let (width, height) = (width as usize, all_rows.min(height as usize));
    let bands = if tags.is_planar { 1 } else { usize::from(tags.colour.num_samples()) };
    let across = columns.start / width..columns.end.div_ceil(width);
    let down = lines.start / height..lines.end.div_ceil(height);
    let product = |all: &[usize]| all.iter().fold(1, |all: u64, &it| all.saturating_mul(it as u64));
    let piece = [width, height, bands, usize::from(tags.colour.bit_depth() / 8)];
    let (piece, remedy) = (product(&piece), "save it in small tiles, or give a smaller size");
    request.limit(piece, MAX_PIECE_BYTES, "bytes in a strip or a tile", remedy)?;
    let decoded = product(&[piece as usize, across.len(), down.len()]);
    request.limit(decoded, MAX_DECODED_BYTES, "bytes to decompress", remedy)?;

    let (mut values, no_data) = (window.blank()?, request.keys.no_data.or(tags.no_data));
    afford_reading(request.path, piece as usize)?;
    for (i, j) in down.flat_map(|j| across.clone().map(move |i| (i, j))) {
        let index = j * tags.counts[0].div_ceil(width) + i;
        // A sparse file leaves out what has no data.
        if tags.chunk_bytes.get(index) == Some(&0) {
            continue;
        }
        // With its padding, since the LZW decoder can fail on a tile that is read row by row.
        let (mut chunk, row_bytes) = (DecodingResult::U8(Vec::new()), piece as usize / height);
        (tiff.read_chunk_to_buffer(&mut chunk, index as u32, row_bytes))
            .map_err(|error| explain(request, error))?;
        let is_single = matches!(chunk, DecodingResult::F32(_));
        let no_data = no_data.map(|mark| if is_single { (mark as f32).into() } else { mark });
        let (left, top) = (i * width, j * height);
        for line in lines.start.max(top)..lines.end.min(top + height) {
            let row = if is_north_up { all_rows - 1 - line } else { line } - rows.start;
            for column in columns.start.max(left)..columns.end.min(left + width) {
                let at = ((line - top) * width + column - left) * bands;
                let is_clear = tags.has_alpha && bands == 2 && sample(&chunk, at + 1) == 0.0;
                let value = sample(&chunk, at);
                if !is_clear && !is_hole(value, no_data) {
                    values[row * columns.len() + column - columns.start] = value;
                }
            }
        }
    }
    Ok(values)
}

fn sample(chunk: &DecodingResult, at: usize) -> f64 {
    match chunk {
        DecodingResult::U8(all) => all[at].into(),
        DecodingResult::U16(all) => all[at].into(),
        DecodingResult::U32(all) => all[at].into(),
        DecodingResult::U64(all) => all[at] as f64,
        DecodingResult::I8(all) => all[at].into(),
        DecodingResult::I16(all) => all[at].into(),
        DecodingResult::I32(all) => all[at].into(),
        DecodingResult::I64(all) => all[at] as f64,
        DecodingResult::F16(all) => all[at].into(),
        DecodingResult::F32(all) => all[at].into(),
        DecodingResult::F64(all) => all[at],
    }
}

/// A mask is an image of its own, among the overviews.
fn has_mask(tiff: &mut Tiff) -> bool {
    const MASK: u32 = 4;
    const MOST_OVERVIEWS: usize = 16;
    (0..MOST_OVERVIEWS)
        .map_while(|_| tiff.next_image().ok().map(|()| tiff.get_tag_u32(Tag::NewSubfileType)))
        .any(|kind| kind.is_ok_and(|kind| kind & MASK != 0))
}
