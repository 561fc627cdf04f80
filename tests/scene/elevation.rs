//! Heights from ESRI ASCII grids.

use crate::{assert_refused, heights, load_files, shared};
use gault::{Result, Scene};

const SCENE: &[u8] =
    b"format = 1\n[terrain.t]\nsoil = 'dirt-1'\ncell = 2\nheights = { file = 'g.asc' }";
const HEADER: &str = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 2\n";
const ROWS: &str = "1.5 2 3\n4 5 6.5\n";

fn load_grid(grid: impl AsRef<[u8]>, overrides: &[&str]) -> Result<Scene> {
    load_files(&[("s.toml", SCENE), ("g.asc", grid.as_ref())], overrides)
}

/// The terrain's place on the map, and its heights there from the south-west.
pub fn on_map(scene: &Scene) -> ([f64; 3], Vec<f64>) {
    let world = scene.build().unwrap();
    let info = world.terrain_info(world.terrains().next().unwrap()).unwrap();
    let place = info.map_position.unwrap();
    (place, heights(&world).iter().map(|z| z - info.position[2] + place[2]).collect())
}

/// The plane z = x + 10 y on 20 x 20 cells of 1 m.
fn plane() -> String {
    let row = |y: i32| (0..20).map(|x| format!("{} ", x + 10 * y)).collect::<String>() + "\n";
    let rows: String = (0..20).rev().map(row).collect();
    format!("ncols 20\nnrows 20\nxllcenter 0\nyllcenter 0\ncellsize 1\n{rows}")
}

#[test]
fn every_dialect_gives_the_same_ground() {
    let plain = format!("{HEADER}{ROWS}");
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        plain.clone(),
        plain.to_uppercase(),
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.replace('\n', " \n\n").replace(' ', "\t "),
        plain.replace('.', ","),
        format!("\u{feff}{plain}\u{1a}"),
        format!("{HEADER}NODATA_value -9999\n15e-1 2. +3 4\n5 6.5"),
        format!("dy 2\ndx 2\nyllcenter 201\nxllcenter 101\nnrows 2\nncols 3.0\n{ROWS}"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let expected = ([103.0, 202.0, 3.5], vec![4.0, 5.0, 6.5, 1.5, 2.0, 3.0]);
        let text = String::from_utf8_lossy(&bytes);
        assert_eq!(on_map(&load_grid(&bytes, &[]).unwrap()), expected, "{text}");
    }
}

#[test]
fn oblong_cells_keep_their_shape() {
    let grid = format!("ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ndx 2\ndy 4\n{ROWS}");
    let (place, heights) = on_map(&load_grid(grid, &[]).unwrap());
    assert_eq!(place, [3.0, 4.0, 3.5]);
    assert_eq!(heights.chunks(3).map(|row| row[1]).collect::<Vec<_>>(), [5.0, 4.25, 2.75, 2.0]);
}

#[test]
fn the_centre_lands_on_the_position_height_included() {
    let crop = [
        "terrain.t.heights.center=[7.3, 11.6]",
        "terrain.t.size=[4, 3]",
        "terrain.t.cell=0.1",
        "terrain.t.position=[50, -20, 5]",
    ];
    let world = load_grid(plane(), &crop).unwrap().build().unwrap();
    let terrain = world.find_terrain("t").unwrap();
    for [x, y] in [[0.0, 0.0], [1.95, 1.45], [-1.95, -1.45], [0.5, -1.0]] {
        let height = world.terrain_height_at(terrain, [50.0 + x, -20.0 + y]).unwrap();
        assert!((height - (5.0 + x + 10.0 * y)).abs() < 1e-9, "{height} at {x}, {y}");
    }
}

#[test]
fn a_crop_outside_the_file_says_what_would_fit() {
    let center = "terrain.t.heights.center=[4.5, 9.5]";
    assert_refused(load_grid(plane(), &[center, "terrain.t.size=[11, 4]"]), "at most [10.0, 20.0]");
    assert_refused(load_grid(plane(), &[center]), "terrain.t.size is [20.0, 20.0] by default");
    assert_refused(
        load_grid(plane(), &["terrain.t.heights.center=[40, 0]"]),
        "covers x from -0.5 to 19.5 and y from -0.5 to 19.5",
    );
}

#[test]
fn holes_are_filled_from_their_neighbours_with_a_warning() {
    for (declared, mark) in [
        ("", "-9999"),
        ("", "NaN"),
        ("nodata_value 0\n", "0.0"),
        ("nodata_value -3.402823e+38\n", "-3.4028234663852886e+38"),
    ] {
        let scene = load_grid(format!("{HEADER}{declared}1 {mark} 3\n4 5 6"), &[]).unwrap();
        assert_eq!(on_map(&scene).1, [4.0, 5.0, 6.0, 1.0, 3.0, 3.0]);
        assert!(scene.warnings()[0].contains("g.asc: no data in 1 of the 6 cells"));
    }
    assert_refused(load_grid(format!("{HEADER}{}", "nan ".repeat(6)), &[]), "has no data");
}

#[test]
fn holes_outside_the_crop_do_not_matter() {
    let scene = load_grid(plane().replace("\n0 1 ", "\nnan nan "), &["terrain.t.size=[4, 4]"]);
    assert_eq!(scene.unwrap().warnings(), [""; 0]);
}

#[test]
fn a_damaged_grid_is_refused_with_its_line() {
    let plain = format!("{HEADER}{ROWS}");
    for (from, to, expected) in [
        ("6.5", "6.5x", "g.asc:7: \"6.5x\" is not a number"),
        ("6.5", "inf", "g.asc:7: inf is too large"),
        ("6.5", "", "g.asc:7: the file ends after 5 of the 3 x 2 heights"),
        ("6.5", "6.5 7", "g.asc:7: the file goes on after the 3 x 2 heights"),
        ("6.5", "1,006", "line 7 has a comma in a number and line 6 a decimal point"),
        ("1.5 2 3", "1.5;2;3", "part numbers with spaces"),
        ("ncols 3\nnrows 2", "ncols 2\nnrows 3", "are the two swapped?"),
        ("ncols 3", "ncols 2.5", "g.asc:1: ncols is 2.5; it must be a whole number"),
        ("nrows 2", "nrows", "g.asc:2: nrows has no value"),
        ("nrows", "ncols", "g.asc:2: ncols is given twice"),
        ("cellsize 2", "cellsize 0", "g.asc:5: cellsize is 0.0"),
        ("cellsize 2", "cellsize 2\ndx 1", "g.asc:6: dx is given beside cellsize"),
        ("cellsize", "celsize", "did you mean \"cellsize\"?"),
        ("xllcorner 100\n", "", "the header lacks xllcorner or xllcenter"),
        ("200\ncellsize 2", "45\ncellsize 0.00027", "look like degrees"),
        (&plain, "", "the file is empty"),
    ] {
        assert_refused(load_grid(plain.replace(from, to), &[]), expected);
    }
    assert_refused(load_files(&[("s.toml", SCENE)], &[]), "s.toml:5: terrain.t.heights.file");
}

#[test]
fn a_header_that_claims_a_trillion_cells_takes_no_memory() {
    let grid = "ncols 1000000\nnrows 1000000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3";
    assert_refused(load_grid(grid, &[]), "more than the limit of 64000000");
    let cropped = load_grid(grid, &["terrain.t.size=[8, 8]"]);
    assert_refused(cropped, "ends after 3 of the 1000000 x 1000000 heights");
}

/// The figures were computed with rasterio.
#[test]
fn real_grids_have_their_published_values() {
    // The file; its cell, columns and rows; its north-west corner; its holes; its extremes.
    let grids = [
        ("kootenai_1m", [1, 50, 37], [556440.0, 5394969.0], 0, [537.36, 543.81]),
        ("west_bijou_gully", [3, 43, 89], [559705.0, 4380487.0], 2739, [1680.779, 1725.433]),
        ("hugo_site", [10, 76, 55], [0.0, 550.0], 2028, [1660.0, 1711.0]),
        ("no_nodata_header", [10, 3, 4], [1.0, 42.0], 0, [0.0, 11.0]),
        ("gdal_nodata_nan", [1, 3, 2], [0.0, 2.0], 1, [-1.0, 3.0]),
    ];
    for (name, [cell, columns, rows], corner, holes, [low, high]) in grids {
        let Some(path) = shared(&format!("data/elevation/{name}.asc")) else { return };
        let scene = load_grid(std::fs::read(path).unwrap(), &[&format!("terrain.t.cell={cell}")]);
        let scene = scene.unwrap();
        let ([east, north, _], heights) = on_map(&scene);
        let half = |count| (count * cell) as f64 / 2.0;
        assert_eq!(heights.len(), columns * rows);
        assert_eq!([east - half(columns), north + half(rows)], corner);
        let extreme = |pick: fn(f64, f64) -> f64| heights.iter().copied().reduce(pick).unwrap();
        assert!((extreme(f64::min) - low).abs() < 1e-3 && (extreme(f64::max) - high).abs() < 1e-3);
        let warned = scene.warnings().concat();
        assert_eq!(warned.contains(&format!("no data in {holes} of")), holes > 0, "{warned}");
        if name == "kootenai_1m" {
            assert!((heights.iter().sum::<f64>() / heights.len() as f64 - 539.8457).abs() < 1e-4);
            assert!((heights[columns * (rows - 1)] - 543.34).abs() < 1e-4);
        }
    }
}
