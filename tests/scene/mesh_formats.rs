//! COLLADA and glTF, units and up axes, repeated faces, and decomposition.

use crate::{assert_refused, bits_after, load_files, signal};
use gault::{Mesh, Result, Scene};

/// A corner cut from a block of 1 by 2 by 3 m: one cubic metre.
const POINTS: &str = "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\n";
const FACES: &str = "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
const CORNERS: &str = "0 2 1 0 1 3 0 3 2 1 2 3";
const FLOOR: &str = "format = 1\n[terrain.t]\nsoil = 'dirt-1'\nsize = [12, 12]\n";
const Z_UP: &str = "<up_axis>Z_UP</up_axis>";
const PLACED: &str = "<node><instance_geometry url='#g'/></node>";

fn read(files: &[(&str, &[u8])]) -> Result<Mesh> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    Mesh::read(folder.path().join(files[0].0), [1.0; 3])
}

fn collada(asset: &str, nodes: &str) -> String {
    format!(
        "<COLLADA xmlns='http://www.collada.org/2005/11/COLLADASchema'><asset>{asset}</asset>
        <library_geometries><geometry id='g'><mesh><source id='s'>
        <float_array id='a'>0 0 0 1 0 0 0 2 0 0 0 3</float_array>
        <technique_common><accessor source='#a' count='4' stride='3'/></technique_common></source>
        <vertices id='v'><input semantic='POSITION' source='#s'/></vertices>
        <triangles><input semantic='VERTEX' source='#v' offset='0'/><p>{CORNERS}</p></triangles>
        </mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene>{nodes}</visual_scene></library_visual_scenes></COLLADA>"
    )
}

fn gltf(uri: &str, nodes: &str) -> String {
    format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":[{nodes}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":1}}]}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"}},
        {{"bufferView":0,"byteOffset":48,"componentType":5121,"count":12,"type":"SCALAR"}}],
        "bufferViews":[{{"buffer":0,"byteLength":60}}],"buffers":[{{{uri}"byteLength":60}}]}}"#
    )
}

fn buffer() -> Vec<u8> {
    let points = [0u8, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3].map(|part| f32::from(part).to_le_bytes());
    points.into_iter().flatten().chain(CORNERS.split(' ').map(|it| it.parse().unwrap())).collect()
}

fn glb(nodes: &str) -> Vec<u8> {
    let json = gltf("", nodes);
    let json = format!("{json:width$}", width = json.len().next_multiple_of(4));
    let [whole, own, bin] = [88 + json.len(), json.len(), 60].map(|it| (it as u32).to_le_bytes());
    [b"glTF\x02\0\0\0", &whole[..], &own, b"JSON", json.as_bytes(), &bin, b"BIN\0", &buffer()]
        .concat()
}

#[track_caller]
fn assert_box(mesh: Result<Mesh>, expected: [[f64; 3]; 2]) {
    let mesh = mesh.unwrap();
    let found = [f64::min, f64::max].map(|pick| {
        [0, 1, 2].map(|axis| mesh.vertices().iter().map(|at| at[axis]).reduce(pick).unwrap())
    });
    let mut pairs = found.as_flattened().iter().zip(expected.as_flattened());
    assert!(pairs.all(|(found, expected)| (found - expected).abs() < 1e-6), "{found:?}");
}

fn with_shape(shape: &str, files: &[(&str, &[u8])]) -> Result<Scene> {
    let text = format!("{FLOOR}[body.b]\ndensity = 100\nshapes = [{{ {shape} }}]");
    load_files(&[&[("s.toml", text.as_bytes())], files].concat(), &[])
}

#[test]
fn collada_is_turned_upright_scaled_to_metres_and_placed_by_its_nodes() {
    let nested = "<node><translate>5 0 0</translate><rotate>0 0 1 90</rotate><node>\
        <matrix>2 0 0 0 0 1 0 0 0 0 1 7 0 0 0 1</matrix><instance_geometry url='#g'/></node></node>";
    let inches = format!("<unit meter='0.0254'/>{Z_UP}");
    for (asset, nodes, expected) in [
        (Z_UP, PLACED, [[0.0; 3], [1.0, 2.0, 3.0]]),
        ("", PLACED, [[0.0, -3.0, 0.0], [1.0, 0.0, 2.0]]),
        ("<up_axis>X_UP</up_axis>", PLACED, [[-2.0, -3.0, 0.0], [0.0, 0.0, 1.0]]),
        (&inches, PLACED, [[0.0; 3], [0.0254, 0.0508, 0.0762]]),
        (Z_UP, nested, [[3.0, 0.0, 7.0], [5.0, 2.0, 10.0]]),
    ] {
        assert_box(read(&[("a.dae", collada(asset, nodes).as_bytes())]), expected);
    }
}

#[test]
fn every_kind_of_collada_face_gives_the_same_mesh() {
    let clean = read(&[("a.obj", format!("{POINTS}{FACES}").as_bytes())]).unwrap();
    let each = "0 2 1</p><p>0 1 3</p><p>0 3 2</p><p>1 2 3";
    let with_normals = format!("<input offset='1'/><p>{} 9", CORNERS.replace(' ', " 9 "));
    for (kind, body) in [
        ("triangles", with_normals),
        ("polylist", format!("<vcount>3 3 3 3</vcount><p>{CORNERS}")),
        ("polygons", format!("<p>{each}")),
        ("tristrips", format!("<p>{each}")),
        ("trifans", "<p>0 2 1 3 2</p><p>1 2 3".into()),
    ] {
        let text = collada(Z_UP, PLACED).replace("triangles", kind);
        let text = text.replace(&format!("<p>{CORNERS}"), &body);
        assert_eq!(read(&[("a.DAE", text.as_bytes())]).unwrap(), clean, "{kind}");
    }
}

#[test]
fn gltf_is_turned_upright_and_placed_wherever_its_buffer_is() {
    let nodes = r#"{"translation":[5,0,0],"children":[1]},
        {"mesh":0,"rotation":[0,0.70710678,0,0.70710678],"scale":[2,1,1]}"#;
    let code = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAEBAAAIBAAEDAAMCAQID";
    let inside = gltf(&format!(r#""uri":"data:application/octet-stream;base64,{code}","#), nodes);
    let beside = gltf(r#""uri":"a%20b.bin","#, nodes);
    for file in
        [("a.gltf", inside.as_bytes()), ("a.gltf", beside.as_bytes()), ("a.glb", &glb(nodes))]
    {
        assert_box(read(&[file, ("a b.bin", &buffer())]), [[5.0, 0.0, 0.0], [8.0, 2.0, 2.0]]);
    }
}

#[test]
fn a_faulty_or_endless_scene_graph_is_refused_with_its_cause() {
    let (dae, plain) = (collada(Z_UP, PLACED), gltf("", r#"{"mesh":0}"#));
    let deep = "<node>".repeat(100_000) + &"</node>".repeat(100_000);
    let doubling: String =
        (1..40).map(|next| format!(r#"{{"children":[{next},{next}]}},"#)).collect();
    let packed = plain.replacen('{', r#"{"extensionsRequired":["KHR_draco_mesh_compression"],"#, 1);
    let files: [(&str, Vec<u8>, &str); 11] = [
        ("a.dae", collada("", &deep).into(), "nest more than 64 deep"),
        (
            "a.dae",
            collada("", "<node id='n'><instance_node url='#n'/></node>").into(),
            "holds itself",
        ),
        (
            "a.dae",
            dae.replace("2 3</p>", "2 4</p>").into(),
            "a.dae:6: <p> names vertex 4 of only 4",
        ),
        ("a.dae", dae.replace("0 0 3<", "0 0 3,0<").into(), "a.dae:3: <float_array> holds \"3,0\""),
        ("a.dae", dae.replace("'4'", "'4000000000'").into(), "but its array holds 4"),
        ("a.glb", glb(r#"{"children":[0]}"#), "holds itself"),
        ("a.glb", glb(&(doubling + "{}")), "more than 2000000 parts"),
        ("a.gltf", plain.replace(":4,", ":4000000000000,").into(), "read more than"),
        ("a.gltf", "[".repeat(100_000).into(), "is not valid glTF"),
        ("a.gltf", packed.into(), "needs KHR_draco_mesh_compression"),
        ("a.gltf", gltf(r#""uri":"gone.bin","#, "{}").into(), "gone.bin: cannot read the file"),
    ];
    for (name, content, expected) in files {
        let message = read(&[(name, &content)]).unwrap_err().to_string();
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }
}

#[test]
#[ignore = "slow"]
fn no_cut_or_damaged_byte_of_collada_or_gltf_panics() {
    for (name, whole) in [("a.dae", collada(Z_UP, PLACED).into()), ("a.glb", glb(r#"{"mesh":0}"#))]
    {
        for at in 0..whole.len() {
            let with = |byte| [&whole[..at], &[byte], &whole[at + 1..]].concat();
            for damaged in [whole[..at].to_vec(), with(0), with(b'9')] {
                if let Err(error) = read(&[(name, &damaged)]) {
                    assert!(error.to_string().contains(name), "{error}");
                }
            }
        }
    }
}

#[test]
fn a_gltf_with_a_side_file_packs_to_the_same_bits() {
    let text = gltf(r#""uri":"a.bin","#, r#"{"mesh":0,"rotation":[0.1,0.2,0.3,0.9]}"#);
    for shape in ["mesh = { file = 'a.gltf' }", "convex = { file = 'a.gltf', up = 'x' }"] {
        let scene =
            with_shape(shape, &[("a.gltf", text.as_bytes()), ("a.bin", &buffer())]).unwrap();
        assert_eq!(scene.files().count(), 2);
        let packed = scene.pack().unwrap();
        let packed: Vec<_> = packed.iter().map(|(name, it)| (name.as_str(), &it[..])).collect();
        assert_eq!(bits_after(&load_files(&packed, &[]).unwrap(), 20), bits_after(&scene, 20));
    }
}

#[test]
fn repeated_and_inside_out_faces_weigh_as_the_clean_solid() {
    let backs = "f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n";
    let neighbour = "v -1 0 0\nf 1 5 3\nf 1 4 5\nf 1 3 4\nf 5 4 3\n";
    for (faces, volume) in [
        (backs.into(), 1.0),
        (FACES.repeat(2), 1.0),
        (format!("{FACES}f 3 2 1\n"), 1.0),
        (format!("{FACES}{backs}"), 1.0),
        (format!("{FACES}{neighbour}"), 2.0),
    ] {
        let obj = format!("{POINTS}{faces}");
        let scene = with_shape("mesh = { file = 'a.obj' }", &[("a.obj", obj.as_bytes())]).unwrap();
        let mut world = scene.build().unwrap();
        world.step(2.0).unwrap();
        world.step(0.1).unwrap();
        let weighed = signal(&world, "b.force[3]") / 981.0;
        assert!((weighed - volume).abs() < 1e-3, "{faces}: {weighed}");
    }
}

#[test]
fn a_size_that_suggests_millimetres_warns_until_a_scale_is_given() {
    let obj = format!("{POINTS}{FACES}").replace("0 0 3", "0 0 300");
    let files = [("a.obj", obj.as_bytes())];
    let scene = with_shape("mesh = { file = 'a.obj' }", &files).unwrap();
    assert!(scene.warnings()[0].contains("s.toml:7: body.b.shapes[1].mesh is 300 m long"));
    let scene = with_shape("mesh = { file = 'a.obj', scale = 1 }", &files).unwrap();
    assert!(scene.warnings().is_empty());
    let huge =
        format!("{POINTS}{FACES}").replace("0 0 3", "0 0 3e5").replace("v 1 0 0", "v 1e4 0 0");
    let dense = b"format = 1\nbody.b = { density = 2e4, shapes = [{ mesh.file = 'a.obj' }] }";
    assert_refused(
        load_files(&[("s.toml", dense), ("a.obj", huge.as_bytes())], &[]),
        "millimetres",
    );
    assert_refused(with_shape("mesh = { file = 'a.obj', up = 'w' }", &files), "\"y\" or \"z\"");
}

#[test]
fn a_decomposed_channel_keeps_the_hollow_that_its_hull_fills() {
    let outline = [(-2, 0), (2, 0), (2, 3), (1, 3), (1, 1), (-1, 1), (-1, 3), (-2, 3)];
    let ends = [-1, 1].map(|y| outline.map(|(x, z)| format!("v {x} {y} {z}\n")).concat()).concat();
    let side = |n: i32| format!("f {n} {} {} {}\n", n + 8, n % 8 + 9, n % 8 + 1);
    let sides: String = (1..=8).map(side).collect();
    let obj = format!("{ends}{sides}f 1 2 3 4 5 6 7 8\nf 16 15 14 13 12 11 10 9\n");
    for (decompose, floor) in [(false, 3.0), (true, 1.0)] {
        let text = format!(
            "format = 1\n[body.ball]\nmass = 1\nposition = [0, 0, 3.3]\nshapes = [{{ sphere = 0.2 }}]\n\
            [body.u]\nmotion = 'static'\n\
            shapes = [{{ convex = {{ file = 'u.obj', decompose = {decompose} }} }}]"
        );
        let scene = load_files(&[("s.toml", text.as_bytes()), ("u.obj", obj.as_bytes())], &[]);
        let mut world = scene.unwrap().build().unwrap();
        world.step(1.5).unwrap();
        let height = signal(&world, "ball.position[3]") - 0.2;
        assert!((height - floor).abs() < 0.15, "{height}");
    }
}
