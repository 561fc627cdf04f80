//! Which cells of an elevation file a terrain needs.

use super::raster::Frame;
use crate::error::{Error, LENGTHS, Result, all_in_range, coordinates};
use std::ops::Range;

/// A difference of less than this share of a cell is rounding in the map's coordinates.
const ROUNDING: f64 = 1e-5;

/// The rectangle of a map that a terrain covers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Crop {
    /// `None` is the file's middle.
    pub center: Option<[f64; 2]>,
    /// `None` is the file's extent.
    pub size: Option<[f64; 2]>,
}

/// A crop that lies within its file.
#[derive(Debug)]
pub(super) struct Window {
    pub center: [f64; 2],
    pub size: [f64; 2],
    /// The file's columns, and its rows from the south, that heights in the crop depend on.
    pub cells: [Range<usize>; 2],
    /// Where those lie.
    pub frame: Frame,
}

impl Window {
    pub fn new(file: &Frame, crop: &Crop, name: &str) -> Result<Self> {
        let extent = file.extent();
        let middle = [0, 1].map(|axis| file.corner[axis] + extent[axis] / 2.0);
        let (center, size) = (crop.center.unwrap_or(middle), crop.size.unwrap_or(extent));
        coordinates("heights.center", &center)?;
        all_in_range("size", &size, LENGTHS)?;

        let from_corner = [0, 1].map(|axis| center[axis] - file.corner[axis]);
        let room = [0, 1].map(|axis| 2.0 * from_corner[axis].min(extent[axis] - from_corner[axis]));
        let covers = || {
            let [x, y] = [0, 1].map(|axis| {
                let low = file.corner[axis];
                format!("from {} to {}", tidy(low), tidy(low + extent[axis]))
            });
            format!("{name}, which covers x {x} and y {y}")
        };
        if room.iter().any(|&room| room <= 0.0) {
            let why = format!("is {center:?}; it must lie inside {}", covers());
            return Err(Error::invalid("heights.center", why));
        }
        if (0..2).any(|axis| size[axis] > room[axis] + ROUNDING * file.spacing[axis]) {
            let why = format!(
                "is {size:?}{}, and reaches outside {}; around {:?} it can be at most {:?}",
                if crop.size.is_none() { " by default" } else { "" },
                covers(),
                center.map(tidy),
                room.map(tidy)
            );
            return Err(Error::invalid("size", why));
        }

        let cells = [0, 1].map(|axis| {
            let index = |side: f64| {
                (from_corner[axis] + side * size[axis] / 2.0) / file.spacing[axis] - 0.5
            };
            let last = ((index(1.0) - ROUNDING).ceil() as usize).min(file.counts[axis] - 1);
            ((index(-1.0) + ROUNDING).floor() as usize).min(last)..last + 1
        });
        let frame = Frame {
            counts: [0, 1].map(|axis| cells[axis].len()),
            corner: [0, 1]
                .map(|axis| file.corner[axis] + cells[axis].start as f64 * file.spacing[axis]),
            spacing: file.spacing,
        };
        Ok(Self { center, size, cells, frame })
    }

    pub fn without_data(&self, name: &str) -> Error {
        let why = format!(
            "is {:?}, but {name} has no data in the {} x {} m around it",
            self.center, self.size[0], self.size[1]
        );
        Error::invalid("heights.center", why)
    }
}

/// To the micron, so that a message shows no rounding.
fn tidy(length: f64) -> f64 {
    (length * 1e6).round() / 1e6
}
