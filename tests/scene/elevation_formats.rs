//! Heights from GeoTIFF, pictures, points and LandXML, and their units and limits.

use crate::elevation::on_map;
use crate::{assert_refused, heights, load_files, shared};
use gault::{ErrorKind, Result, Scene};
use std::io::Cursor;
use tiff::encoder::{TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

const FOOT: f64 = 0.3048;
const POINTS: &str = "101 203 1.5\n103 203 2\n105 203 3\n101 201 4\n103 201 5\n105 201 6.5\n";
const HEIGHTS: [f64; 6] = [4.0, 5.0, 6.5, 1.5, 2.0, 3.0];

/// `keys` are those of `heights`, and `more` those of the terrain.
fn scene_text(keys: &str, more: &str) -> String {
    let comma = if keys.is_empty() { "" } else { "," };
    format!(
        "format = 1\n[terrain.t]\nsoil = 'dirt-1'\nheights = {{ file = 'g'{comma} {keys} }}\n{more}"
    )
}

fn load(file: impl AsRef<[u8]>, keys: &str, more: &str) -> Result<Scene> {
    load_files(&[("s.toml", scene_text(keys, more).as_bytes()), ("g", file.as_ref())], &[])
}

fn real(name: &str) -> Option<Vec<u8>> {
    Some(std::fs::read(shared(&format!("data/elevation/{name}"))?).unwrap())
}

/// The header's numbers and the heights, from the north-west, of the grid that a scene packs.
fn packed(scene: &Scene) -> ([f64; 6], Vec<f64>) {
    let text = String::from_utf8(scene.pack().unwrap().pop().unwrap().1).unwrap();
    let (header, rows) = text.split_once("NODATA_value nan").unwrap();
    let numbers =
        |text: &str| -> Vec<f64> { text.split_whitespace().flat_map(str::parse).collect() };
    let header = numbers(header);
    (std::array::from_fn(|at| header[at.min(header.len() - 1)]), numbers(rows))
}

/// The least, the greatest, the mean and the first.
fn facts(values: &[f64]) -> [f64; 4] {
    let extreme = |pick: fn(f64, f64) -> f64| values.iter().copied().reduce(pick).unwrap();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    [extreme(f64::min), extreme(f64::max), mean, values[0]]
}

/// To the seven digits that are published.
#[track_caller]
fn assert_near(found: &[f64], expected: &[f64]) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= 5e-7 * b.abs() + 1e-9;
    assert!(found.iter().zip(expected).all(is_near), "{found:?} is not {expected:?}");
}

/// 3 x 2 cells of `step` from `corner`, with those GeoKeys.
fn geotiff(corner: [f64; 2], step: f64, keys: &[[u16; 2]]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<Gray32Float>(3, 2).unwrap();
    let entries = keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]);
    let directory: Vec<_> = [1, 1, 0, keys.len() as u16].into_iter().chain(entries).collect();
    let (tags, [x, y]) = (image.encoder(), corner);
    tags.write_tag(Tag::ModelPixelScaleTag, &[step, step, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, y, 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &directory[..]).unwrap();
    image.write_data(&[1.5, 2.0, 3.0, 4.0, 5.0, 6.5]).unwrap();
    bytes.into_inner()
}

/// The plane z = x + 10 y over a square of 8 m.
fn landxml(faces: &str) -> String {
    format!(
        "<LandXML><Units><Metric linearUnit='meter'/></Units><Surfaces><Surface name='a'><Pnts>\n\
         <P id='1'>0 0 0</P><P id='2'>0 8 8</P><P id='3'>8 8 88</P><P id='4'>8 0 80</P>\n\
         </Pnts><Faces>{faces}</Faces></Surface></Surfaces></LandXML>"
    )
}

/// The figures here and below were computed with rasterio, Pillow and lxml.
#[test]
fn real_maps_have_their_published_values() {
    const KOOTENAI: [f64; 10] =
        [50.0, 37.0, 1.0, 1.0, 556440.0, 5394969.0, 537.36, 543.81, 539.8457, 543.34];
    // Its holes; columns, rows, cell, north-west corner, and `facts` as far as holes leave them.
    #[rustfmt::skip]
    let files: [(&str, usize, &[f64]); 8] = [
        ("kootenai_deflate_pred3.tif", 0, &KOOTENAI),
        ("kootenai_1m.xyz", 0, &KOOTENAI),
        ("prairie_lidar_1m.tif", 0, &[400.0, 400.0, 1.0, 1.0, 429252.3134, 5150885.425, 379.6593, 410.7587, 395.0302, 398.6112]),
        ("whitebox_dem.tif", 0, &[237.0, 188.0, 89.9835, 90.02154, 664692.059, 4895827.6, 212.2288, 1233.097, 529.3859, 1037.613]),
        ("gz_dem_squared.tif", 0, &[129.0, 129.0, 0.0002777778, 0.0002777778, -122.2227778, 38.00166667, 65.35829, 318.4411, 166.4208, 215.8232]),
        ("gz_dem_unfinished.tif", 0, &[33.0, 33.0, 0.03032828, 0.03032828, -13.00041667, -36.99958333, -32768.0, 1909.0, -8476.807, 3.0]),
        ("float_with_nodata.tif", 58, &[13.0, 12.0, 500.0, 500.0, 6301612.204, 3314112.231, 0.0, 0.25]),
        ("hugo_int16_lzw.tif", 2028, &[76.0, 55.0, 10.0, 10.0, 0.0, 550.0, 1660.0, 1711.0]),
    ];
    for (name, holes, expected) in files {
        let Some(file) = real(name) else { return };
        let keys = if name.contains("unfinished") { "no_data = 1e9" } else { "" };
        let scene = load(file, keys, "cell = 20").unwrap();
        let ([columns, rows, west, south, dx, dy], values) = packed(&scene);
        let [x, y, _] = scene.map("t").metres_per_unit;
        let frame = [columns, rows, dx / x, dy / y, west / x, (south + rows * dy) / y];
        assert_near(&[&frame[..], &facts(&values)].concat(), expected);
        assert!((0..2).all(|at| (frame[4 + at] - expected[4 + at]).abs() < 1e-3), "{name}");
        let warned = scene.warnings().concat();
        assert_eq!(warned.contains(&format!("no data in {holes} of")), holes > 0, "{warned}");
    }
}

#[test]
fn voids_that_are_not_declared_are_holes() {
    let Some(file) = real("gz_dem_unfinished.tif") else { return };
    let scene = load(file, "", "cell = 100").unwrap();
    assert!(facts(&packed(&scene).1)[0] > -100.0 && scene.warnings().concat().contains("no data"));
}

#[test]
fn real_pictures_have_their_published_values() {
    // White; columns, rows, `facts`, and the bottom-left pixel.
    for (name, white, expected) in [
        ("gz_heightmap_bowl.png", 255, [129.0, 129.0, 0.0, 254.0, 169.2546, 0.0, 254.0]),
        ("winding_valley.png", 255, [513.0, 513.0, 6.0, 255.0, 110.966, 39.0, 59.0]),
        ("chrono_bump64.bmp", 255, [64.0, 64.0, 0.0, 245.0, 53.00391, 0.0, 0.0]),
        ("chrono_test64.bmp", 255, [64.0, 64.0, 8.0, 160.0, 62.30933, 31.0, 34.0]),
        ("chrono_slope.bmp", 255, [4.0, 2.0, 0.0, 255.0, 127.5, 0.0, 0.0]),
        ("grid_map_rgb16.png", 65535, [250.0, 195.0, 0.0, 65535.0, 26702.86, 0.0, 0.0]),
        ("kootenai_16bit.png", 65535, [50.0, 37.0, 2880.0, 54480.0, 22765.62, 50720.0, 9920.0]),
    ] {
        let Some(file) = real(name) else { return };
        assert_refused(load(&file, "", ""), "heights.spacing is missing");
        assert_refused(load(&file, "extent = [4, 4]", ""), "heights.range is missing");
        let keys = format!("spacing = 1, range = [0, {white}]");
        let ([columns, rows, ..], values) = packed(&load(&file, &keys, "cell = 1").unwrap());
        let corner = [values[values.len() - columns as usize]];
        assert_near(&[&[columns, rows][..], &facts(&values), &corner].concat(), &expected);
        assert_refused(load(&file[..file.len() / 2], &keys, "cell = 1"), "damaged or cut short");
    }
}

#[test]
fn real_surfaces_have_their_published_bounds() {
    let Some(file) = real("subdivision_landxml.xml") else { return };
    assert_refused(load(&file, "", ""), "has [\"EG\", \"FG\"]");
    for (name, bounds, [low, high]) in [
        ("EG", [-1765.746173, 54.890908, 3284.404446, 3601.876111], [230.0, 290.0]),
        ("FG", [-650.489309, 557.143057, 2511.070705, 2989.587576], [1150.0, 1403.566]),
    ] {
        let scene = load(&file, &format!("surface = '{name}'"), "cell = 3").unwrap();
        let ([columns, rows, west, south, dx, dy], values) = packed(&scene);
        assert_near(
            &[west, south, west + columns * dx, south + rows * dy].map(|it| it / FOOT),
            &bounds,
        );
        let [least, greatest, ..] = facts(&values).map(|it| it / FOOT);
        assert!((-1e-9..3.0).contains(&(least - low)) && (-1e-9..3.0).contains(&(high - greatest)));
    }
}

#[test]
fn a_crop_of_any_format_is_that_part_of_the_same_ground() {
    let crop = "center = [556471.3, 5394951.9]";
    let picture = "center = [31.3, 19.9], spacing = 1, range = [537, 545.191875]";
    let files =
        [("1m.asc", crop), ("1m.xyz", crop), ("deflate_pred3.tif", crop), ("16bit.png", picture)];
    let mut first = None;
    for (name, keys) in files {
        let Some(file) = real(&format!("kootenai_{name}")) else { return };
        let heights = on_map(&load(file, keys, "size = [20, 9]\ncell = 0.5").unwrap()).1;
        assert_near(&heights, first.get_or_insert(heights.clone()));
    }
}

#[test]
fn every_format_packs_to_the_same_bits() {
    let mut files = vec![
        (geotiff([10.0, 50.0], 2e-5, &[[1024, 2]]), ""),
        (geotiff([2e6, 7e6], 7.0, &[[3076, 9003]]), "height_unit = 'cm'"),
        (landxml("<F>1 2 3</F><F>1 3 4</F>").into(), "surface = 'a', center = [3.1, 4.2]"),
        (POINTS.into(), "columns = [2, 1, 3]"),
    ];
    files.extend(real("chrono_test64.bmp").map(|it| (it, "extent = [7, 9], range = [1, 2]")));
    for (file, keys) in files {
        let scene = load(file, keys, "size = [3.3, 2.9]").unwrap();
        let pack = scene.pack().unwrap();
        let pack: Vec<_> = pack.iter().map(|(name, bytes)| (&name[..], &bytes[..])).collect();
        let copy = load_files(&pack, &[]).unwrap();
        assert_eq!(on_map(&copy), on_map(&scene));
    }
}

#[test]
fn a_geotiff_says_its_units_and_what_its_pixels_are() {
    let place =
        |keys: &[[u16; 2]]| on_map(&load(geotiff([6e6, 2e6], 2.0, keys), "", "").unwrap()).0;
    assert_eq!(place(&[[3072, 32611]]), [6_000_003.0, 1_999_998.0, 3.5]);
    assert_eq!(place(&[[1025, 2]]), [6_000_002.0, 1_999_999.0, 3.5]);
    let [east, _, height] = place(&[[3076, 9003], [4099, 9001]]);
    assert!((east - 6_000_003.0 * 1200.0 / 3937.0).abs() < 1e-6 && (height - 3.5).abs() < 1e-6);
    assert_near(&place(&[[3076, 9002]])[2..], &[3.5 * FOOT]);
    assert_refused(load(geotiff([6e6, 2e6], 2.0, &[[3072, 2229]]), "", ""), "give heights.unit");
}

/// At 60° a degree is 55.800 km of longitude and 111.412 km of latitude.
#[test]
fn degrees_and_web_mercator_become_true_metres() {
    let cell = |file| packed(&load(file, "", "cell = 10").unwrap()).0;
    let [.., dx, dy] = cell(geotiff([10.0, 60.001], 1e-3, &[[1024, 2]]));
    assert!((dx - 55.800).abs() < 1e-3 && (dy - 111.412).abs() < 1e-3, "{dx} {dy}");
    let [.., dx, dy] = cell(geotiff([0.0, 8_399_838.0], 100.0, &[[3072, 3857]]));
    assert!((dx - 50.126).abs() < 1e-3 && (dy - 50.042).abs() < 1e-3, "{dx} {dy}");
    assert_refused(load(geotiff([10.0, 62.0], 2.0, &[[1024, 2]]), "", ""), "local projection");
    assert_refused(load(geotiff([10.0, 60.0], 1.0 / 120.0, &[]), "", ""), "look like degrees");
}

#[test]
fn a_prj_file_gives_the_unit_of_the_points_beside_it() {
    let prj = br#"PROJCS["a",GEOGCS["b",UNIT["Degree",0.01745]],UNIT["Foot",0.3048]]"#;
    let text = scene_text("", "");
    let files = [("s.toml", text.as_bytes()), ("g", POINTS.as_bytes()), ("g.prj", prj)];
    let map = load_files(&files, &[]).unwrap().map("t");
    assert!(map.metres_per_unit == [FOOT; 3] && map.crs.is_some());
}

#[test]
fn points_read_the_same_however_they_are_saved() {
    let commas = POINTS.replace(' ', ",");
    let numbered = |row: &str| {
        let [x, y, z] = row.split(' ').collect::<Vec<_>>()[..] else { panic!() };
        format!("7,{y},{x},{z},\"kerb, top\"\n")
    };
    let numbered: String = POINTS.lines().map(numbered).collect();
    for (text, keys) in [
        (POINTS.replace('\n', "\r"), ""),
        (POINTS.lines().rev().map(|row| format!("  {row}\r\n\r\n")).collect(), ""),
        (format!("\u{feff}Site 4\n\nX,Y,Z\n{commas},,\n"), ""),
        (format!("# x (m) y (m) z (m)\n{POINTS}"), ""),
        (POINTS.replace(' ', ";").replace('.', ","), ""),
        (POINTS.replace(' ', "\t").replace('.', ","), ""),
        (format!("Point,Northing,Easting,Elevation,Code\n{numbered}"), ""),
        (format!("No,X (North),Y (East),Z,Code\n{numbered}"), ""),
        (format!("id,UTM_Northing_m,UTM_Easting_m,Height in metres,code\n{numbered}"), ""),
        (numbered.clone(), "columns = [3, 2, 4]"),
    ] {
        let expected = ([103.0, 202.0, 3.5], HEIGHTS.to_vec());
        assert_eq!(on_map(&load(&text, keys, "cell = 2").unwrap()), expected, "{text}");
    }
    let in_feet = load(format!("x_ft,y_ft,z_mm\n{commas}"), "", "").unwrap();
    assert_eq!(in_feet.map("t").metres_per_unit, [FOOT, FOOT, 1e-3]);
    assert_refused(load(numbered, "", ""), "heights.columns is missing");
    assert_refused(load(POINTS.replace("6.5", "6.5x"), "", ""), "g:6: column 3 is \"6.5x\"");
    assert_refused(load(commas.replace("6.5", "6,5"), "", ""), "g:6: this row has more than 3");
    assert_refused(load(POINTS.replacen("101", "#N/A", 1), "", ""), "g:1");
    assert_refused(load("0 0 1\n0 1 1\n0 2 1", "", ""), "cover no area");
    assert_refused(load(POINTS, "surface = 'a'", ""), "heights.surface is not for XYZ points");
}

#[test]
fn a_header_of_points_gives_their_units_or_a_warning() {
    const US_FOOT: f64 = 1200.0 / 3937.0;
    let with =
        |header: &str| load(format!("{header}\n{}", POINTS.replace(' ', ",")), "", "").unwrap();
    for (header, units) in [
        ("Grid Easting (ft),Grid Northing (ft),Elevation (m asl)", [FOOT, FOOT, 1.0]),
        ("E (US survey ft),N (sft),Elevation (ft NAVD88)", [US_FOOT, US_FOOT, FOOT]),
    ] {
        assert_eq!(with(header).map("t").metres_per_unit, units, "{header}");
    }
    assert!(with("x (chains),y (chains),z").warnings()[0].contains("\"chains\" in its header"));
    assert!(with("Hochwert,Rechtswert,Höhe").warnings()[0].contains("taken as east, north"));
    let degrees = "longitude,latitude,z\n0,0,1\n0.02,0,1\n0,0.02,1\n0.02,0.02,1";
    let [x, y, _] = load(degrees, "", "cell = 100").unwrap().map("t").metres_per_unit;
    assert!((x - 111_319.5).abs() < 1.0 && (y - 110_574.3).abs() < 1.0, "{x} {y}");
}

#[test]
fn what_could_make_a_map_wrong_is_named() {
    let warning = |file: &[u8]| load(file, "", "").unwrap().warnings().concat();
    assert!(warning(POINTS.replace("6.5", "65535").as_bytes()).contains("give heights.no_data"));
    assert!(warning(&geotiff([0.0, 8e6], 2.0, &[[3072, 3395], [3076, 9001]])).contains("equator"));
    assert_refused(load(geotiff([10.5, 45.2], 0.0025, &[]), "", ""), "look like degrees");
    let (mut tiff, text) = (geotiff([5e5, 4e6], 2.0, &[]), scene_text("", ""));
    let files = [("s.toml", text.as_bytes()), ("g", &tiff), ("g.aux.xml", b"<Scale>0.01</Scale>")];
    assert!(load_files(&files, &[]).unwrap().warnings()[0].contains("though it gives Scale"));
    // The entry of PhotometricInterpretation.
    let at = tiff.windows(8).position(|it| it == [6, 1, 3, 0, 1, 0, 0, 0]).unwrap();
    tiff[at + 8] = 0;
    assert_refused(load(tiff, "", ""), "white for zero");
}

#[test]
fn triangles_and_scattered_points_keep_a_plane() {
    let scattered = "0 0 0\n8 0 8\n8 8 88\n0 8 80\n3.1 2.3 26.1\n5.7 6.9 74.7\n".to_owned();
    for file in
        [landxml("<F>1 2 3</F><F>1 3 4</F>"), landxml("<F>1 2 3 4</F>"), landxml(""), scattered]
    {
        let scene = load(file, "", "cell = 0.5").unwrap();
        let plane = (0..256).map(|at| f64::from(at % 16 + 10 * (at / 16)) / 2.0 + 2.75);
        assert_near(&on_map(&scene).1, &plane.collect::<Vec<_>>());
        assert_eq!((scene.warnings().len(), heights(&scene.build().unwrap()).len()), (0, 256));
    }
    let hidden = load(landxml("<F>1 2 3</F><F i='1'>1 3 4</F>"), "", "cell = 1").unwrap();
    assert!(hidden.warnings()[0].contains("no data in 28 of the 64 cells"));
    assert_refused(load(landxml("<F>1 2 9</F>"), "", ""), "g:3: this face names a point");
    assert_refused(load(landxml("").replace("</LandXML>", ""), "", ""), "cut short");
}

#[test]
fn a_small_file_that_would_take_gigabytes_is_refused() {
    let mut png = Vec::new();
    let mut writer = png::Encoder::new(&mut png, 100_000, 100_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c, 0, 0]).unwrap();
    drop(writer);
    // The first of each tag's entries, made a count of 60 000.
    let mut tiff = geotiff([0.0; 2], 1.0, &[]);
    for tag in [0, 1, 22] {
        let at = tiff.windows(8).position(|it| it == [tag, 1, 4, 0, 1, 0, 0, 0]).unwrap();
        tiff[at + 8..at + 12].copy_from_slice(&60_000_u32.to_le_bytes());
    }
    let picture = "spacing = 1, range = [0, 1]";
    for (file, keys, more, expected) in [
        (png.clone(), picture, "size = [9000, 9000]", "bytes of pixels"),
        (png, picture, "size = [99000, 700]", "limit of"),
        (tiff, "", "size = [4, 4]", "bytes in a strip or a tile"),
        (landxml("").into(), "spacing = 1e-5", "", "limit of 64000000"),
        (landxml(&"<a>".repeat(300)).into(), "", "", "nested elements"),
    ] {
        let error = load(file, keys, more).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Limit && error.to_string().contains(expected),
            "{error}"
        );
    }
}

#[test]
fn a_damaged_byte_never_panics() {
    let mut files = vec![(geotiff([5e5, 4e6], 2.0, &[[3076, 9001]]), "")];
    files.extend(real("chrono_slope.bmp").map(|it| (it, "spacing = 1, range = [0, 1]")));
    for (file, keys) in files {
        for at in 0..file.len() {
            let mut file = file.clone();
            file[at] ^= 0xff;
            if let Ok(scene) = load(file, keys, "size = [2, 2]\ncell = 1") {
                assert!(on_map(&scene).1.iter().all(|height| height.is_finite()));
            }
        }
    }
}
