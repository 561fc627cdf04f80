//! What an elevation file may cost. Each is checked before the memory is taken.

pub(super) const MAX_WINDOW_CELLS: u64 = 64_000_000;
/// Of an ESRI ASCII grid, which is never held whole.
pub(super) const MAX_GRID_BYTES: u64 = 16 << 30;
/// Of XYZ and LandXML, which are.
pub(super) const MAX_TEXT_BYTES: u64 = 1 << 30;
/// Decompressed at once: a strip, a tile, a BMP or an interlaced PNG.
pub(super) const MAX_PIECE_BYTES: u64 = 512 << 20;
/// Decompressed in all, to reach the window.
pub(super) const MAX_DECODED_BYTES: u64 = 4 << 30;
pub(super) const MAX_POINTS: u64 = 30_000_000;
pub(super) const MAX_TRIANGULATED_POINTS: u64 = 10_000_000;
pub(super) const MAX_FACES: u64 = 20_000_000;
/// Rows and cells visited in sampling triangles.
pub(super) const MAX_VISITS: u64 = 500_000_000;
pub(super) const MAX_NESTING: u64 = 256;
/// Of a heading of XYZ, or of a point, a face or an attribute of LandXML.
pub(super) const MAX_LINE_BYTES: u64 = 1 << 20;
