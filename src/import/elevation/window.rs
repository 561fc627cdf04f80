//! Which cells of an elevation file a terrain needs.

use super::limits::MAX_WINDOW_CELLS;
use super::raster::Frame;
use crate::error::{Error, ErrorKind, LENGTHS, Result, all_in_range};
use std::ops::Range;

/// A difference of less than this share of a cell is rounding in the map's coordinates.
const ROUNDING: f64 = 1e-5;

/// A crop that lies within its file. Its lengths are in metres.
#[derive(Debug)]
pub(super) struct Window {
    pub center: [f64; 2],
    pub size: [f64; 2],
    /// The file's columns, and its rows from the south, that heights in the crop depend on.
    pub cells: [Range<usize>; 2],
    /// Where those lie.
    pub frame: Frame,
    /// Metres in a unit of the file, for messages.
    scale: [f64; 2],
}

impl Window {
    /// `center` is in the file's units, and is its middle by default; `wanted` is then its extent.
    pub fn new(
        file: &Frame,
        scale: [f64; 2],
        center: Option<[f64; 2]>,
        wanted: Option<[f64; 2]>,
        name: &str,
    ) -> Result<Self> {
        let extent = file.extent();
        let center = center.map_or(file.middle(), |[x, y]| [x * scale[0], y * scale[1]]);
        let (size, shown) = (wanted.unwrap_or(extent), on_map(center, scale));
        all_in_range("size", &size, LENGTHS)?;

        let from_corner = [0, 1].map(|axis| center[axis] - file.corner[axis]);
        let room = [0, 1].map(|axis| 2.0 * from_corner[axis].min(extent[axis] - from_corner[axis]));
        let covers = || {
            let [x, y] = [0, 1].map(|axis| {
                let low = file.corner[axis];
                format!(
                    "from {} to {}",
                    tidy(low / scale[axis]),
                    tidy((low + extent[axis]) / scale[axis])
                )
            });
            format!("{name}, which covers x {x} and y {y}")
        };
        if room.iter().any(|&room| room <= 0.0) {
            let why = format!("is {shown:?}; it must lie inside {}", covers());
            return Err(Error::invalid("heights.center", why));
        }
        if (0..2).any(|axis| size[axis] > room[axis] + ROUNDING * file.spacing[axis]) {
            let why = format!(
                "is {size:?}{}, and reaches outside {}; around {:?} it can be at most {:?}",
                if wanted.is_none() { " by default" } else { "" },
                covers(),
                shown,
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
        Ok(Self { center, size, cells, frame, scale })
    }

    /// Its cells, if they are within the limit and there is memory for them.
    pub fn count(&self) -> Result<usize> {
        let count = self.count_within_limit()?;
        // They are read, filled and shared, each into a list of its own.
        crate::error::afford("size", (3 * size_of::<f64>() * count) as f64)?;
        Ok(count)
    }

    pub fn count_within_limit(&self) -> Result<usize> {
        let [columns, rows] = self.frame.counts;
        if (columns as u64).saturating_mul(rows as u64) > MAX_WINDOW_CELLS {
            let why = format!(
                "is {:?}, which takes {columns} x {rows} heights, more than the limit of \
                 {MAX_WINDOW_CELLS}; give a smaller one",
                self.size
            );
            return Err(Error::new(ErrorKind::Limit, why).within("size"));
        }
        Ok(columns * rows)
    }

    /// A hole for each of its cells.
    pub fn blank(&self) -> Result<Vec<f64>> {
        Ok(vec![f64::NAN; self.count()?])
    }

    pub fn without_data(&self, name: &str) -> Error {
        let why = format!(
            "is {:?}, but {name} has no data in the {} x {} m around it",
            on_map(self.center, self.scale),
            self.size[0],
            self.size[1]
        );
        Error::invalid("heights.center", why)
    }
}

fn on_map(point: [f64; 2], scale: [f64; 2]) -> [f64; 2] {
    [0, 1].map(|axis| tidy(point[axis] / scale[axis]))
}

/// To the micron, so that a message shows no rounding.
fn tidy(length: f64) -> f64 {
    (length * 1e6).round() / 1e6
}
