//! A grid of heights on a map, whatever file it came from.

/// Where a grid's cells lie on the map. Each pair is along x, then y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Frame {
    pub counts: [usize; 2],
    /// The outer corner of the south-west cell.
    pub corner: [f64; 2],
    pub spacing: [f64; 2],
}

impl Frame {
    pub fn extent(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.counts[axis] as f64 * self.spacing[axis])
    }

    pub fn middle(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.corner[axis] + self.extent()[axis] / 2.0)
    }

    pub fn step(&self) -> f64 {
        self.spacing[0].max(self.spacing[1])
    }

    pub fn scaled(&self, by: [f64; 2]) -> Self {
        let scale = |pair: [f64; 2]| [pair[0] * by[0], pair[1] * by[1]];
        Self { counts: self.counts, corner: scale(self.corner), spacing: scale(self.spacing) }
    }
}

/// Whether `value` marks a hole, in a file that may have `declared` its mark.
pub(super) fn is_hole(value: f64, declared: Option<f64>) -> bool {
    /// ESRI's default, and the voids of SRTM and of the USGS.
    const USUAL: [f64; 3] = [-9999.0, -32768.0, -32767.0];
    /// The largest single-precision number is a common mark, and writers round it differently in
    /// the header and below it.
    const HUGE: f64 = 1e30;
    value.is_nan()
        || declared.map_or(USUAL.contains(&value), |mark| {
            value == mark || (value.abs() > HUGE && mark.abs() > HUGE)
        })
}

#[derive(Clone, Debug)]
pub(super) struct Raster {
    pub frame: Frame,
    /// At cell centres, x fastest and y rising. NaN where there is no data.
    pub values: Vec<f64>,
}

impl Raster {
    /// Fills holes ring by ring from their rims, each cell with the mean of its known neighbours.
    /// Gives the number of cells filled, or `None` if no cell is known.
    pub fn fill_holes(&mut self) -> Option<usize> {
        let Self { frame, values } = self;
        let around = |cell| neighbours(frame.counts, cell);
        let mut ring: Vec<_> = (0..values.len())
            .filter(|&cell| values[cell].is_nan() && around(cell).any(|at| !values[at].is_nan()))
            .collect();
        let mut filled = 0;
        while !ring.is_empty() {
            let mean = |&cell: &usize| {
                let known = around(cell).map(|at| values[at]).filter(|height| !height.is_nan());
                known.clone().sum::<f64>() / known.count() as f64
            };
            let means: Vec<_> = ring.iter().map(mean).collect();
            for (&cell, mean) in ring.iter().zip(means) {
                values[cell] = mean;
            }
            filled += ring.len();
            ring = ring.into_iter().flat_map(around).filter(|&at| values[at].is_nan()).collect();
            ring.sort_unstable();
            ring.dedup();
        }
        (!values[0].is_nan()).then_some(filled)
    }
}

/// The cells that share a side with `cell`.
fn neighbours([columns, rows]: [usize; 2], cell: usize) -> impl Iterator<Item = usize> + Clone {
    let (column, row) = (cell % columns, cell / columns);
    [
        (column > 0).then(|| cell - 1),
        (column + 1 < columns).then(|| cell + 1),
        (row > 0).then(|| cell - columns),
        (row + 1 < rows).then(|| cell + columns),
    ]
    .into_iter()
    .flatten()
}
