//! Hulls and meshes in scenes, and the OBJ and STL files that they come from.

use crate::{assert_refused, bits_after, load, load_files, signal};
use gault::{Mesh, Result, Scene};

/// A corner cut from a cube: a sixth of a cubic metre.
const OBJ: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
const FLOOR: &str = "[terrain.t]\nsoil = 'dirt-1'\nsize = [8, 8]\n";

fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Mesh> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), content).unwrap();
    Mesh::read(folder.path().join(name), [1.0; 3])
}

fn facets() -> Vec<[[f64; 3]; 3]> {
    let mesh = read("a.obj", OBJ).unwrap();
    mesh.triangles().iter().map(|corners| corners.map(|at| mesh.vertices()[at as usize])).collect()
}

fn text_stl(facets: &[[[f64; 3]; 3]]) -> String {
    let facet = |corners: &[[f64; 3]; 3]| {
        let corners = corners.map(|[x, y, z]| format!("  vertex {x:e} {y:e} {z:e}\n")).concat();
        format!("facet normal 0 0 1\n outer loop\n{corners} endloop\nendfacet\n")
    };
    format!("solid part\n{}endsolid part\n", facets.iter().map(facet).collect::<String>())
}

fn binary_stl(comment: &str, count: u32) -> Vec<u8> {
    let mut bytes = [format!("{comment:80}").as_bytes(), &count.to_le_bytes()].concat();
    for corners in facets() {
        let numbers = [f64::NAN; 3].into_iter().chain(corners.into_iter().flatten());
        bytes.extend(numbers.flat_map(|number| (number as f32).to_le_bytes()).chain([0; 2]));
    }
    bytes
}

#[test]
fn every_dialect_gives_the_same_mesh() {
    let (stl, facets) = (text_stl(&facets()), facets());
    let utf16 = |text: &str| -> Vec<u8> {
        [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
    };
    let rich = "mtllib missing.mtl\no a\nv 0 0 0 1 0 0 1\nv 1. 0 0 # x\nv\t0 +1 0\nv 0 0 1e0\nv 9 9 9\n\
        vn nan\nvt 0\nusemtl\nf 1/1/1 3/9/9 2//1\ng b\ns off\nl 1 5\nf -5 -4 \\\n-2\nf 1 4 3\nf 2 3 4";
    let files: [(&str, Vec<u8>); 11] = [
        ("a.OBJ", format!("\u{feff}{OBJ}").replace('\n', "\r\n").into()),
        ("a.obj", OBJ.replace('\n', "\r").into()),
        ("a.obj", [b"# \xe5\xe4\xf6 C:\\parts\\\n", OBJ.as_bytes()].concat()),
        ("a.obj", utf16(OBJ)),
        ("a.obj", rich.into()),
        ("a.stl", stl.to_uppercase().into()),
        ("a.stl", utf16(&stl)),
        ("a.stl", stl.replace("solid part", "solid").replace("0 0 1", "-1.#IND nan nan").into()),
        ("a.stl", (text_stl(&facets[..1]) + &text_stl(&facets[1..])).into()),
        ("a.STL", binary_stl("", 4)),
        ("a.stl", binary_stl("solid part\n", 4)),
    ];
    for (index, (name, content)) in files.into_iter().enumerate() {
        assert_eq!(read(name, content), read("a.obj", OBJ), "{index}");
    }
}

#[test]
fn a_concave_face_is_split_within_its_outline() {
    let ell = "v 2 0 0\nv 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 0 0 0\nf 1 2 3 4 5 6\n";
    let mesh = read("a.obj", ell).unwrap();
    let area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|at| mesh.vertices()[at as usize]);
        ((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])) / 2.0
    };
    assert!(mesh.triangles().iter().all(|corners| area(corners) >= 0.0));
    assert_eq!(mesh.triangles().iter().map(area).sum::<f64>(), 3.0);
}

#[test]
fn a_faulty_file_is_refused_with_its_name_and_its_fault() {
    let stl = text_stl(&facets());
    let files: [(&str, Vec<u8>, &str); 16] = [
        ("a.ply", OBJ.into(), "a.ply: a mesh must be an .obj, .stl, .dae, .gltf or .glb file"),
        ("a.obj", vec![], "a.obj: the file has no faces"),
        ("a.obj", OBJ.replace("v 1 0 0", "v 1,5 0 0").into(), "a.obj:2: a vertex must be three"),
        ("a.obj", OBJ.replace("v 1 0 0", "v nan 0 0").into(), "a vertex is at [NaN, 0.0, 0.0]"),
        ("a.obj", OBJ.replace("f 1 4 3", "f 1 x 3").into(), "a.obj:7: a face must list vertices"),
        ("a.obj", OBJ.replace("f 1 4 3", "f 0 4 3").into(), "a vertex that the file lacks"),
        ("a.obj", OBJ.replace("f 1 4 3", "f -9 4 3").into(), "a vertex that the file lacks"),
        ("a.obj", OBJ[..OBJ.len() - 3].into(), "a.obj:8: a face has 2 corners"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 2".into(), "a.obj: its triangles have no area"),
        ("a.stl", vec![], "a.stl: the file is not STL"),
        ("a.stl", OBJ.repeat(9).into(), "a.stl: the file is not STL"),
        ("a.stl", stl[..stl.len() - 30].into(), "it has been cut short"),
        ("a.stl", stl.replacen("1e0", "nan", 1).into(), "facet 1 is faulty"),
        (
            "a.stl",
            binary_stl("", u32::MAX),
            "counts 4294967295 triangles, but it has the bytes of 4",
        ),
        ("a.stl", binary_stl("solid a", 2), "counts 2 triangles, but it has the bytes of 4"),
        ("a.stl", binary_stl("", 4)[..250].into(), "counts 4 triangles, but it has the bytes of 3"),
    ];
    for (name, content, expected) in files {
        let message = read(name, content).unwrap_err().to_string();
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }
}

#[test]
fn no_cut_or_damaged_byte_panics() {
    let files = [("a.obj", OBJ.into()), ("a.stl", text_stl(&facets()).into())];
    for (name, whole) in files.into_iter().chain([("a.stl", binary_stl("solid ", 4))]) {
        for at in 0..whole.len() {
            let cut = read(name, &whole[..at]);
            assert!(name == "a.obj" || cut.is_err() || cut == read(name, &whole), "{at}");
            for byte in [0xff, b'9', b'-', b'\n'] {
                let mut damaged: Vec<u8> = whole.clone();
                damaged[at] = byte;
                if let Err(error) = read(name, damaged) {
                    assert!(error.to_string().contains(name), "{error}");
                }
            }
        }
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::Builder::new().suffix(".stl").tempfile().unwrap();
    file.as_file().set_len(1 << 29).unwrap();
    let message = Mesh::read(file.path(), [1.0; 3]).unwrap_err().to_string();
    assert!(message.contains("longer than the limit of 256 MiB"), "{message}");
}

#[test]
fn a_faulty_shape_is_refused_by_its_key() {
    let with = |shape: &str| {
        let text = format!("format = 1\n[body.b]\nmass = 1\nshapes = [{{ sphere = 1 }}, {shape}]");
        let flat = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
        load_files(&[("s.toml", text.as_bytes()), ("flat.obj", flat)], &[])
    };
    for (shape, expected) in [
        ("{ mesh = { file = 'no.obj' } }", "s.toml:4: body.b.shapes[2].mesh.file cannot be used"),
        ("{ mesh = { file = 'flat.obj', scale = 0 } }", "shapes[2].mesh.scale is 0; it must be"),
        ("{ mesh = { file = 'flat.obj', scale = [1, 2] } }", "mesh.scale is a list of 2"),
        ("{ mesh = 'flat.obj' }", "it must be a table of file, scale"),
        ("{ convex = { file = 'flat.obj' } }", "flat.obj: its points lie in one plane"),
        ("{ convex = [[0, 0, 0], [1, 1, 1]] }", "shapes[2].convex.points lie in one line"),
        ("{ convex = { scale = 2 } }", "convex must have exactly one of points and file"),
    ] {
        assert_refused(with(shape), expected);
    }
}

#[test]
fn a_hull_of_points_weighs_its_scaled_volume() {
    let points = "[[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]";
    for (convex, mass) in
        [(points.into(), 100.0), (format!("{{ points = {points}, scale = [-2, 1, 0.25] }}"), 50.0)]
    {
        let text = format!("{FLOOR}[body.b]\ndensity = 600\nshapes = [{{ convex = {convex} }}]");
        let mut world = load(&text, &[]).unwrap().build().unwrap();
        world.step(2.0).unwrap();
        world.step(0.1).unwrap();
        assert!((signal(&world, "b.force[3]") / (9.81 * mass) - 1.0).abs() < 1e-4);
    }
}

#[test]
fn a_packed_scene_carries_each_mesh_file_once_and_gives_the_same_bits() {
    let part = "format = 1\n[body.b]\ndensity = 900\nposition = [0, 0, 0.1]\n\
        shapes = [{ mesh = { file = 'a.obj', scale = 0.7 } }, { convex = { file = 'b.STL' } }]";
    let text = format!(
        "format = 1\n{FLOOR}[include.part]\nfile = 'part.toml'\n\
        [body.c]\nmass = 9\nposition = [0.1, 0.1, 1.2]\nshapes = [{{ convex = {{ file = 'a.obj' }} }}]"
    );
    let stl = binary_stl("", 4);
    let files = [("s.toml", text.as_bytes()), ("part.toml", part.as_bytes())];
    let scene =
        load_files(&[&files[..], &[("a.obj", OBJ.as_bytes()), ("b.STL", &stl)]].concat(), &[]);
    let scene = scene.unwrap();
    let read: Vec<_> = scene.files().map(|path| path.file_name().unwrap()).collect();
    assert_eq!(read, ["a.obj", "b.STL", "part.toml"]);
    let packed = scene.pack().unwrap();
    let packed: Vec<_> = packed.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect();
    assert_eq!(packed.len(), 3);
    let copy: Scene = load_files(&packed, &[]).unwrap();
    assert_eq!(bits_after(&copy, 60), bits_after(&scene, 60));
}
