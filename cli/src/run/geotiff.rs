//! A ground's final heights as a GeoTIFF, in the coordinates and units of its elevation file.

use crate::failure::{Failure, Result};
use crate::surface::Ground;
use gault::{Map, Region, World};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use tiff::encoder::{TiffEncoder, colortype::Gray64Float};
use tiff::tags::Tag;

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// As GDAL names them.
const UNITS: [(f64, &str); 6] = [
    (1.0, "metre"),
    (0.3048, "foot"),
    (1200.0 / 3937.0, "US survey foot"),
    (0.0254, "inch"),
    (0.01, "cm"),
    (0.001, "mm"),
];

pub fn write(world: &World, ground: Ground, region: Region, map: &Map, path: &Path) -> Result<()> {
    let unwritable = |error| Failure::unwritable(path, error);
    let failed = |error: tiff::TiffError| unwritable(io::Error::other(error));
    let (info, unit) = (ground.info(world)?, map.metres_per_unit);
    let (Region { column, row, columns, rows }, cell) = (region, info.layout.cell);
    let west = info.edge_on_map(0, column) / unit[0];
    let north = info.edge_on_map(1, row + rows) / unit[1];

    let mut file = BufWriter::new(File::create(path).map_err(unwritable)?);
    let mut encoder = TiffEncoder::new(&mut file).map_err(failed)?;
    let mut image =
        encoder.new_image::<Gray64Float>(columns as u32, rows as u32).map_err(failed)?;
    image.rows_per_strip(1).map_err(failed)?;
    let tags = image.encoder();
    let (scale, tie) = ([cell / unit[0], cell / unit[1], 0.0], [0.0, 0.0, 0.0, west, north, 0.0]);
    tags.write_tag(Tag::ModelPixelScaleTag, &scale[..]).map_err(failed)?;
    tags.write_tag(Tag::ModelTiepointTag, &tie[..]).map_err(failed)?;
    tags.write_tag(Tag::GdalNodata, "nan").map_err(failed)?;
    if let Some((_, name)) = UNITS.iter().find(|it| (it.0 / unit[2] - 1.0).abs() < 1e-9) {
        let item = format!("<Item name=\"UNITTYPE\" sample=\"0\" role=\"unittype\">{name}</Item>");
        let metadata = format!("<GDALMetadata>{item}</GDALMetadata>");
        tags.write_tag(GDAL_METADATA, metadata.as_str()).map_err(failed)?;
    }
    if let Some(crs) = &map.crs {
        tags.write_tag(Tag::GeoKeyDirectoryTag, &crs.directory[..]).map_err(failed)?;
        if !crs.doubles.is_empty() {
            tags.write_tag(Tag::GeoDoubleParamsTag, &crs.doubles[..]).map_err(failed)?;
        }
        if !crs.text.is_empty() {
            tags.write_tag(Tag::GeoAsciiParamsTag, crs.text.as_str()).map_err(failed)?;
        }
    }
    ground.read_map_rows(world, region, |heights| {
        heights.iter_mut().for_each(|height| *height /= unit[2]);
        image.write_strip(heights).map_err(failed)
    })?;
    image.finish().map_err(failed)?;
    file.flush().map_err(unwritable)
}
