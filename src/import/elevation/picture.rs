//! Height maps in PNG and BMP: north is up, and the scene gives the scale.

use super::limits::{MAX_DECODED_BYTES, MAX_PIECE_BYTES};
use super::map::{Stated, Unit};
use super::raster::Frame;
use super::request::{Part, Request};
use crate::error::{Error, Result};
use crate::import::text::{afford_reading, unreadable};
use std::fs::File;
use std::io::BufReader;
use zune_bmp::BmpDecoder;
use zune_bmp::zune_core::{bytestream::ZCursor, options::DecoderOptions};

/// Of a picture whose south-west corner is the origin.
pub(super) fn frame(request: &Request, counts: [usize; 2]) -> Result<Frame> {
    let spacing = match (request.keys.spacing, request.keys.extent) {
        (Some(spacing), _) => [spacing; 2],
        (None, Some(extent)) => [0, 1].map(|axis| extent[axis] / counts[axis] as f64),
        (None, None) => {
            let (name, [columns, rows]) = (request.name, counts);
            let why = format!(
                "is missing; {name} has {columns} x {rows} pixels and no scale, so give the width \
                 of one, or heights.extent"
            );
            return Err(Error::invalid("heights.spacing", why));
        }
    };
    Ok(Frame { counts, corner: [0.0; 2], spacing })
}

/// Takes rows of pixels, and keeps the heights in the window.
struct Canvas {
    part: Part,
    rows: usize,
    channels: usize,
    /// In a channel.
    bytes: usize,
    range: [f64; 2],
    no_data: Option<f64>,
    has_colours: bool,
}

impl Canvas {
    fn new(
        request: &mut Request,
        counts: [usize; 2],
        channels: usize,
        bytes: usize,
    ) -> Result<Self> {
        let frame = frame(request, counts)?;
        let range = request.keys.range.ok_or_else(|| {
            let why = "is missing; give the heights of black and of white, such as [0, 25]";
            Error::invalid("heights.range", why)
        })?;
        let stated = Stated { unit: Some(Unit::Length(1.0)), ..Stated::default() };
        let (window, map) = request.place(&frame, frame.step(), stated)?;
        let decoded = [counts[0], counts[1] - window.cells[1].start, channels * bytes];
        let decoded = decoded.iter().fold(1, |all: u64, &it| all.saturating_mul(it as u64));
        request.limit(decoded, MAX_DECODED_BYTES, "bytes of pixels", "crop the picture")?;
        let (part, no_data) = (Part { values: window.blank()?, window, map }, request.keys.no_data);
        Ok(Self { part, rows: counts[1], channels, bytes, range, no_data, has_colours: false })
    }

    fn draw(&mut self, from_top: usize, pixels: &[u8]) {
        let ([columns, rows], row) = (&self.part.window.cells, self.rows - 1 - from_top);
        if !rows.contains(&row) {
            return;
        }
        let heights = &mut self.part.values[(row - rows.start) * columns.len()..][..columns.len()];
        let pixels = pixels.chunks_exact(self.channels * self.bytes).skip(columns.start);
        let ([black, white], top) = (self.range, if self.bytes == 2 { 65535.0 } else { 255.0 });
        for (height, pixel) in heights.iter_mut().zip(pixels) {
            let channel = |at: usize| {
                let bytes = pixel[at * self.bytes..][..self.bytes].iter();
                bytes.fold(0.0, |sum, &byte| 256.0 * sum + f64::from(byte))
            };
            let is_clear = self.channels.is_multiple_of(2) && channel(self.channels - 1) == 0.0;
            if !is_clear && Some(channel(0)) != self.no_data {
                *height = black + (white - black) * channel(0) / top;
                self.has_colours |= self.channels > 2 && [1, 2].map(channel) != [channel(0); 2];
            }
        }
    }

    fn finish(self, request: &mut Request) -> Part {
        if self.has_colours {
            request.notes.push("the picture is not grey; its red channel gives the heights".into());
        }
        self.part
    }
}

fn limit_whole(request: &Request, bytes: u64) -> Result<()> {
    request.limit(bytes, MAX_PIECE_BYTES, "bytes of pixels at once", "save it as a plain PNG")
}

pub(super) fn read_png(request: &mut Request) -> Result<Part> {
    let file = File::open(request.path).map_err(|error| unreadable(request.name, &error))?;
    let mut decoder = png::Decoder::new(BufReader::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(|error| request.damaged(error))?;
    let ((colour, depth), (width, height)) = (reader.output_color_type(), reader.info().size());
    let (counts, channels, bytes) =
        ([width as usize, height as usize], colour.samples(), depth as usize / 8);
    let whole = reader.info().interlaced.then(|| reader.output_buffer_size().unwrap_or(usize::MAX));
    limit_whole(request, whole.unwrap_or(0) as u64)?;
    let mut canvas = Canvas::new(request, counts, channels, bytes)?;
    if let Some(size) = whole {
        afford_reading(request.path, size)?;
        let mut pixels = vec![0; size];
        let line = reader.next_frame(&mut pixels).map_err(|it| request.damaged(it))?.line_size;
        pixels.chunks(line).enumerate().for_each(|(row, pixels)| canvas.draw(row, pixels));
    } else {
        for row in 0..counts[1] - canvas.part.window.cells[1].start {
            let pixels = reader.next_row().map_err(|error| request.damaged(error))?;
            canvas.draw(row, pixels.ok_or_else(|| request.damaged("rows are missing"))?.data());
        }
    }
    Ok(canvas.finish(request))
}

/// Refuses the kinds that the decoder gets wrong, and removes the padding that it overlooks after
/// rows of under 8 bits a pixel.
fn mend_bmp(request: &Request, mut file: Vec<u8>) -> Result<Vec<u8>> {
    let field = |at: usize| {
        file.get(at..at + 4).and_then(|it| it.try_into().ok()).map_or(0, u32::from_le_bytes)
            as usize
    };
    let [claimed, start, header, columns, compression] = [2, 10, 14, 18, 30].map(field);
    let (bits, length) = (field(28) & 0xffff, file.len());
    // It would pad a file that is cut short with black.
    if claimed.max(start) > length {
        return Err(request.damaged(format!("it has {length} of {} bytes", claimed.max(start))));
    }
    if header < 40 || bits == 16 || !matches!(compression, 0 | 3) {
        let why =
            "a BMP that is compressed, of 16 bits a pixel or from OS/2 is not read; save it as PNG";
        return Err(request.fault(why));
    }
    let used = columns.saturating_mul(bits).div_ceil(8);
    if bits < 8 && used > 0 {
        afford_reading(request.path, length)?;
        let padded = file.split_off(start);
        file.extend(padded.chunks(used.next_multiple_of(4)).flat_map(|row| row.iter().take(used)));
        // It reads ahead of the palette.
        file.resize(length, 0);
    }
    Ok(file)
}

pub(super) fn read_bmp(request: &mut Request) -> Result<Part> {
    let name = request.name;
    limit_whole(request, request.path.metadata().map_err(|it| unreadable(name, &it))?.len())?;
    let file = std::fs::read(request.path).map_err(|error| unreadable(name, &error))?;
    let file = mend_bmp(request, file)?;
    let options = DecoderOptions::default().set_max_width(1 << 24).set_max_height(1 << 24);
    let mut decoder = BmpDecoder::new_with_options(ZCursor::new(&file), options);
    decoder.decode_headers().map_err(|error| request.damaged(format!("{error:?}").trim()))?;
    let (columns, rows) = decoder.dimensions().unwrap_or_default();
    let channels = decoder.colorspace().map_or(1, |it| it.num_components());
    let size = decoder.output_buf_size().unwrap_or(usize::MAX);
    limit_whole(request, size as u64)?;
    let mut canvas = Canvas::new(request, [columns, rows], channels, 1)?;
    afford_reading(request.path, size)?;
    let mut pixels = decoder.decode().map_err(|it| request.damaged(format!("{it:?}").trim()))?;
    // Most writers leave a fourth byte unused, and zero.
    if channels == 4 && pixels.chunks(4).all(|pixel| pixel[3] == 0) {
        pixels.chunks_mut(4).for_each(|pixel| pixel[3] = u8::MAX);
    }
    pixels.chunks(columns * channels).enumerate().for_each(|(row, it)| canvas.draw(row, it));
    Ok(canvas.finish(request))
}
