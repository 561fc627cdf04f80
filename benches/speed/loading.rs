//! How the time to load a scene grows with its files.

use crate::{best_in_turn, verdict};
use gault::Scene;
use std::io::Cursor;
use tiff::encoder::{Compression, TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

/// A scene, its file's name and that file, for so many items.
type Maker = fn(usize) -> (String, &'static str, Vec<u8>);

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn height(index: usize) -> f64 {
    (index as f64).sin() / 10.0
}

fn on_ground(name: &'static str, bytes: impl Into<Vec<u8>>) -> (String, &'static str, Vec<u8>) {
    (
        format!("terrain.t = {{ soil = 'sand-1', cell = 1, heights.file = '{name}' }}"),
        name,
        bytes.into(),
    )
}

fn grid(count: usize) -> (String, &'static str, Vec<u8>) {
    let header =
        format!("ncols 500\nnrows {}\nxllcorner 0\nyllcorner 0\ncellsize 1\n", count / 500);
    on_ground("a.asc", header + &lines(count, |index| format!("{:.3}", height(index))))
}

fn geotiff(count: usize) -> (String, &'static str, Vec<u8>) {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap().with_compression(Compression::Lzw);
    let mut image = encoder.new_image::<Gray32Float>(500, count as u32 / 500).unwrap();
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &[1.0, 1.0, 0.0][..]).unwrap();
    image.encoder().write_tag(Tag::ModelTiepointTag, &[0.0; 6][..]).unwrap();
    image.write_data(&(0..count).map(|n| height(n) as f32).collect::<Vec<_>>()).unwrap();
    on_ground("a.tif", bytes.into_inner())
}

fn facets(count: usize) -> (String, &'static str, Vec<u8>) {
    let vertex = |n: usize| {
        format!(
            "vertex {} {} {:.3}\n",
            (n % 100) as f64 / 100.0,
            (n / 100) as f64 / 100.0,
            height(n)
        )
    };
    let facet = |n: usize| {
        let corners = [0, 1, 100].map(|step| vertex(n / 99 * 100 + n % 99 + step)).concat();
        format!("facet normal 0 0 1\nouter loop\n{corners}endloop\nendfacet")
    };
    let text = format!("solid a\n{}endsolid a\n", lines(count, facet));
    ("body.b = { mass = 1, shapes = [{ mesh.file = 'a.stl' }] }".into(), "a.stl", text.into())
}

fn points(count: usize) -> (String, &'static str, Vec<u8>) {
    let point = |n: usize| {
        format!(
            "{:.3} {:.3} {:.3}",
            (n % 200) as f64 + height(3 * n),
            (n / 200) as f64 + height(7 * n),
            height(n)
        )
    };
    on_ground("a.xyz", lines(count, point))
}

fn surface(count: usize) -> (String, &'static str, Vec<u8>) {
    let points =
        lines(count, |n| format!("<P id='{n}'>{} {} {:.3}</P>", n / 200, n % 200, height(n)));
    let faces = lines(count - 200, |n| match n % 200 {
        199 => String::new(),
        _ => format!("<F>{n} {} {2}</F><F>{n} {2} {}</F>", n + 1, n + 200, n + 201),
    });
    let text = format!(
        "<LandXML><Units><Metric linearUnit='meter'/></Units><Surfaces><Surface name='s'><Definition surfType='TIN'>\
         <Pnts>{points}</Pnts><Faces>{faces}</Faces></Definition></Surface></Surfaces></LandXML>"
    );
    on_ground("a.xml", text)
}

fn mesh(count: usize) -> (String, &'static str, Vec<u8>) {
    let vertices = lines(count, |n| {
        format!("v {} {} {:.3}", (n % 100) as f64 / 100.0, (n / 100) as f64 / 100.0, height(n))
    });
    let faces = lines(count - 100, |n| match n % 100 {
        99 => String::new(),
        _ => format!("f {} {} {} {}", n + 1, n + 2, n + 102, n + 101),
    });
    (
        "body.b = { mass = 1, shapes = [{ mesh.file = 'a.obj' }] }".into(),
        "a.obj",
        (vertices + &faces).into(),
    )
}

fn log(count: usize) -> (String, &'static str, Vec<u8>) {
    let rows = lines(count, |n| format!("{n},{0:.3},{0:.3},{0:.3}", height(n)));
    (
        "body.b = { motion = 'prescribed', path.file = 'a.csv' }".into(),
        "a.csv",
        format!("time,x,y,z\n{rows}").into(),
    )
}

fn bodies(count: usize) -> (String, &'static str, Vec<u8>) {
    let link = |n: usize| {
        format!(
            "body.b{n} = {{ mass = 1, position = [{n}, 0, 1], shapes = [{{ box = [0.5, 0.5, 0.5] }}] }}\n\
             joint.j{n} = {{ type = 'hinge', bodies = ['b{n}'], anchor = [{n}, 0, 1], axis = [0, 1, 0] }}"
        )
    };
    let ground = "terrain.t = { soil = 'sand-1' }\ninclude.m.file = 'a.toml'";
    (ground.into(), "a.toml", format!("format = 1\n{}", lines(count, link)).into())
}

pub fn all() {
    let cases: [(&str, usize, Maker); 8] = [
        ("heights in a grid", 250_000, grid),
        ("heights in a GeoTIFF", 250_000, geotiff),
        ("facets of an STL file", 10_000, facets),
        ("scattered points", 40_000, points),
        ("points of a LandXML surface", 20_000, surface),
        ("vertices of a mesh", 10_000, mesh),
        ("rows of a path", 10_000, log),
        ("jointed bodies", 1000, bodies),
    ];
    let growths = cases.map(|(what, count, make)| {
        let folders = [count, 10 * count].map(|count| {
            let ((scene, name, bytes), folder) = (make(count), tempfile::tempdir().unwrap());
            std::fs::write(folder.path().join(name), bytes).unwrap();
            std::fs::write(folder.path().join("scene.toml"), format!("format = 1\n{scene}"))
                .unwrap();
            folder
        });
        let [usual, large] = best_in_turn(
            |case| folders[case].path().join("scene.toml"),
            |path| drop(Scene::load(path, &[]).unwrap().build().unwrap()),
        );
        println!(
            "  {count} {what}: {:.0} ms, and {:.1} times that for ten times as many",
            1e3 * usual,
            large / usual
        );
        large / usual
    });
    let worst = growths.into_iter().fold(0.0, f64::max);
    println!("  goal of about ten times (15): {} ({worst:.1} times)", verdict(worst <= 15.0));
}
