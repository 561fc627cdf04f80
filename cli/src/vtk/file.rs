//! An unstructured grid in VTK's XML format, with its arrays compressed.

use crate::packing::{base64, compress};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// VTK's numbers for them.
#[derive(Clone, Copy)]
pub enum CellType {
    Vertex = 1,
    Triangle = 5,
    Quad = 9,
    Hexahedron = 12,
}

impl CellType {
    fn corners(self) -> usize {
        match self {
            Self::Vertex => 1,
            Self::Triangle => 3,
            Self::Quad => 4,
            Self::Hexahedron => 8,
        }
    }
}

pub struct Array {
    name: &'static str,
    r#type: &'static str,
    components: usize,
    bytes: Vec<u8>,
}

impl Array {
    pub fn numbers<const N: usize>(
        name: &'static str,
        values: impl IntoIterator<Item = [f64; N]>,
    ) -> Self {
        let bytes = values.into_iter().flatten().flat_map(f64::to_le_bytes).collect();
        Self { name, r#type: "Float64", components: N, bytes }
    }

    pub fn integers(name: &'static str, values: impl IntoIterator<Item = usize>) -> Self {
        let bytes = values.into_iter().flat_map(|value| (value as i64).to_le_bytes()).collect();
        Self { name, r#type: "Int64", components: 1, bytes }
    }

    /// As one compressed block, after a header of the blocks' number and sizes.
    fn write(&self, file: &mut impl Write) -> io::Result<()> {
        let Self { name, r#type, components, bytes } = self;
        let (header, block) = if bytes.is_empty() {
            (vec![0; 3], Vec::new())
        } else {
            let block = compress(bytes);
            (vec![1, bytes.len(), bytes.len(), block.len()], block)
        };
        let header: Vec<_> = header.into_iter().flat_map(|it| (it as u64).to_le_bytes()).collect();
        let layout = format!(r#"type="{type}" NumberOfComponents="{components}" format="binary""#);
        let text = base64(&header) + &base64(&block);
        writeln!(file, r#"<DataArray Name="{name}" {layout}>{text}</DataArray>"#)
    }
}

/// Cells of one type.
pub struct Grid {
    pub points: Vec<[f64; 3]>,
    pub cell_type: CellType,
    /// The points of each cell in turn.
    pub corners: Vec<usize>,
    pub point_data: Vec<Array>,
}

impl Grid {
    pub fn write(self, path: &Path) -> io::Result<()> {
        let (points, each) = (self.points.len(), self.cell_type.corners());
        let cells = self.corners.len() / each;
        let types = vec![self.cell_type as u8; cells];
        let topology = vec![
            Array::integers("connectivity", self.corners),
            Array::integers("offsets", (1..=cells).map(|cell| cell * each)),
            Array { name: "types", r#type: "UInt8", components: 1, bytes: types },
        ];
        let mut file = BufWriter::new(File::create(path)?);
        writeln!(
            file,
            r#"<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64" compressor="vtkZLibDataCompressor">
<UnstructuredGrid>
<Piece NumberOfPoints="{points}" NumberOfCells="{cells}">"#
        )?;
        let points = vec![Array::numbers("points", self.points)];
        for (tag, arrays) in
            [("PointData", self.point_data), ("Points", points), ("Cells", topology)]
        {
            writeln!(file, "<{tag}>")?;
            arrays.iter().try_for_each(|array| array.write(&mut file))?;
            writeln!(file, "</{tag}>")?;
        }
        writeln!(file, "</Piece>\n</UnstructuredGrid>\n</VTKFile>")?;
        file.flush()
    }
}
