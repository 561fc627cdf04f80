//! Solids in scenes: their keys, their probes, and their place in a terrain.

use crate::{assert_refused, bits_after, heights, load, load_files, shared, signal};
use gault::{Scene, Signals, SolidMethod, World};

const BED: &str = "[solid.bed]\nsoil = 'forest'\nsize = [1.2, 0.8, 0.4]\n";

/// A plate is pressed 50 mm into a patch, and lifted off.
const PATCH: &str = "
simulation.step = 0.01
terrain.site = { soil = 'dirt-1', size = [8, 4] }
solid.bed = { soil = 'forest', size = [1.2, 1.2, 0.5], terrain = 'site' }
probe.rut = { position = [0.05, 0.05], depth = 0.1 }
probe.firm = { position = [1, 0] }
[body.plate]
motion = 'prescribed'
shapes = [{ box = [0.45, 0.45, 0.1], position = [0, 0, 0.05] }]
path = [
  { time = 0, position = [0, 0, 0] },
  { time = 0.3, position = [0, 0, -0.08] },
  { time = 0.5, position = [0, 0, 0.1] },
]";

/// z = 100 + x / 10, over 8 m by 4 m from (500, 900).
fn slope() -> String {
    let row: String = (0..8).map(|x| format!("{} ", 100.05 + 0.1 * f64::from(x))).collect();
    format!(
        "ncols 8\nnrows 4\nxllcorner 500\nyllcorner 900\ncellsize 1\n{}",
        (row + "\n").repeat(4)
    )
}

fn run(world: &mut World, duration: f64) {
    let step = world.settings().step;
    for _ in 0..(duration / step).round() as usize {
        world.follow_paths(step).unwrap();
        world.step(step).unwrap();
    }
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}

#[test]
fn the_strip_footing_loads_unchanged() {
    let Some(path) = shared("scenes/strip_footing.toml") else { return };
    let world = Scene::load(path, &[]).unwrap().build().unwrap();
    assert_eq!(world.solid_info(world.find_solid("ground").unwrap()).unwrap().counts, [49, 3, 17]);
    assert_near(signal(&world, "ground.mass"), 1800.0 * 4.8 * 0.2 * 1.6, 1e-6);
}

#[test]
fn every_key_is_read() {
    let keys = "position = [1, 2, 3]\nrotation_deg = [0, 0, 90]\nspacing = 0.2\nbase = 'slip'
        walls = ['slip', 'free']\nmap_position = [10, 20, 30]\nwake_distance = 1
        layers = [{ soil = 'dirt-3', depth = 0.3 }]\nsurcharges = [{ pressure = 1, size = [1, 1] }]
        velocity = [0, 0, 0]\nangular_velocity = [0, 0, 0]\nmethod = 'auto'\ngradient_operator = 'smoothed'
        strength = 'elastic'\nplastic_split = 'additive'\nstabilisation = { stress_divergence = 100 }";
    let world = load(&format!("{BED}{keys}"), &[]).unwrap().build().unwrap();
    let info = world.solid_info(world.find_solid("bed").unwrap()).unwrap();
    assert_eq!((info.counts, info.method), ([7, 5, 3], SolidMethod::Implicit));
    assert_eq!((info.layout.columns, info.map_position), (4, Some([10.0, 20.0, 30.0])));
    assert_near(info.mass, 1.2 * 0.8 * (0.3 * 2000.0 + 0.1 * 1474.0), 1e-9);
}

#[test]
fn faults_name_their_line_and_key() {
    let probe = "[probe.p]\nposition = [0, 0]";
    for (keys, expected) in [
        ("wals = 'slip'", ":5: solid.bed.wals is not a known key; did you mean \"walls\""),
        ("walls = 'slippy'", ":5: solid.bed.walls is the text \"slippy\"; it must be \"fixed\" or"),
        ("walls = ['slip', 3]", ":5: solid.bed.walls[2] is 3"),
        ("stabilisation = 'none'", ":5: solid.bed.stabilisation is the text \"none\""),
        ("stabilisation.stress_divergence = -1", ":5: solid.bed.stabilisation.stress_divergence"),
        ("spacing = 0", ":5: solid.bed.spacing is 0"),
        ("layers = [{ soil = 'dirt3', depth = 0.1 }]", ":5: solid.bed.layers[1].soil is \"dirt3\""),
        ("layers = [{ soil = 'dirt-3', depth = 9 }]", ":5: solid.bed.layers[1].depth is 9"),
        ("surcharges = [{ size = [1, 1] }]", ":5: solid.bed.surcharges[1].pressure is missing"),
        ("terrain = 'sit'\n[terrain.site]\nsoil = 'sand-1'", "did you mean \"site\""),
        ("terrain = 't'\nheights.file = 'a'", ":5: solid.bed.terrain is given beside heights"),
        ("heights.file = 'gone.asc'", ":5: solid.bed.heights.file cannot be used"),
        ("[soil.forest.cap]\ntension = 1e6", ":6: soil.forest.cap.tension is 1e6"),
        (&format!("{probe}\ndepth = 0.41"), ":7: probe.p.depth is 0.41, below solid \"bed\""),
        ("[probe.p]\nposition = [0.7, 0]", "it must be on a terrain, a solid or a bed"),
    ] {
        assert_refused(load(&format!("{BED}{keys}"), &[]), expected);
    }
    assert_refused(load(PATCH, &["probe.firm.depth=2.1"]), "in the bedrock of");
    assert_refused(load(PATCH, &["solid.bed.rotation_deg[1]=5"]), "turns only about z");
    assert_refused(load(PATCH, &["solid.bed.position[1]=9"]), "off terrain \"site\"");
}

#[test]
fn the_soils_of_a_solid_and_its_layers_are_parameters_with_their_caps() {
    let text = format!("{BED}layers = [{{ soil = 'dirt-3', depth = 0.2 }}]");
    let mut scene = load(&text, &["soil.dirt-3.cap.ratio=2"]).unwrap();
    scene.set_parameter("soil.forest.cap.compression", 4e5).unwrap();
    let world = scene.build().unwrap();
    let cap = |name| world.soil_def(world.find_soil(name).unwrap()).unwrap().cap.clone().unwrap();
    assert_eq!((cap("forest").compression, cap("forest").tension), (4e5, Some(5e3)));
    assert_eq!(cap("dirt-3").ratio, 2.0);
    assert!(scene.parameters().iter().any(|it| it.name == "soil.'dirt-3'.cap.hardening_rate"));
}

#[test]
fn a_probe_at_depth_reads_the_weight_above_it() {
    let scene = load(&format!("{BED}[probe.p]\nposition = [0.03, 0]\ndepth = 0.25"), &[]).unwrap();
    let world = scene.build().unwrap();
    let weight = 2000.0 * 9.81 * 0.25;
    assert_near(signal(&world, "p.stress[3]"), -weight, 0.01 * weight);
    assert_eq!([signal(&world, "p.height"), signal(&world, "p.rut_depth")], [0.0; 2]);
    assert_eq!(Signals::of(&world).len(), 5 + 2 + 18);
}

#[test]
fn a_probe_that_its_solid_has_left_reads_the_solids_bottom() {
    let keys = "walls = 'free'\nbase = 'free'\nvelocity = [10, 0, 0]\n[probe.p]\nposition = [0, 0]";
    let scene = load(&format!("{BED}{keys}"), &["simulation.gravity=[0,0,0]"]).unwrap();
    let mut world = scene.build().unwrap();
    run(&mut world, 0.1);
    assert_near(signal(&world, "p.height"), -0.4, 1e-12);
    assert_near(signal(&world, "p.displacement[1]"), 1.0, 1e-3);
}

#[test]
fn a_top_from_a_file_is_georeferenced_and_survives_packing() {
    let text = format!(
        "format = 1\nterrain.far = {{ soil = 'sand-1', position = [50, 0, 0] }}\n\
         {BED}heights = {{ file = 'a.asc', center = [503, 902] }}\n[probe.p]\nposition = [0.5, 0]"
    );
    let files = [("s.toml", text.as_bytes()), ("a.asc", &slope().into_bytes())];
    let scene = load_files(&files, &[]).unwrap();
    let world = scene.build().unwrap();
    assert_near(signal(&world, "p.height"), 0.05, 1e-9);
    let info = world.solid_info(world.find_solid("bed").unwrap()).unwrap();
    assert_near(info.map_position.unwrap()[2], 100.3, 1e-9);
    let packed = scene.pack().unwrap();
    let packed: Vec<_> = packed.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect();
    assert_eq!(bits_after(&load_files(&packed, &[]).unwrap(), 2), bits_after(&scene, 2));
}

#[test]
fn a_turned_patch_is_flush_with_a_sloping_terrain() {
    let site = "format = 1\nterrain.site = { soil = 'sand-1', heights.file = 'a.asc' }\n";
    let patch =
        format!("{site}{BED}terrain = 'site'\nposition = [1, 0, 7]\nrotation_deg = [0, 0, 30]");
    let [bare, patched] = [site, &patch].map(|text| {
        let files = [("s.toml", text.as_bytes()), ("a.asc", &slope().into_bytes())];
        load_files(&files, &[]).unwrap().build().unwrap()
    });
    heights(&bare).into_iter().zip(heights(&patched)).for_each(|(a, b)| assert_near(a, b, 1e-9));
    let (site, bed) = (patched.find_terrain("site").unwrap(), patched.find_solid("bed").unwrap());
    assert_eq!(patched.terrain_solid_at(site, [1.45, 0.4]).unwrap(), Some(bed));
    assert_eq!(patched.terrain_solid_at(site, [1.55, -0.35]).unwrap(), None);
    let [east, _, height] = patched.solid_info(bed).unwrap().map_position.unwrap();
    assert_near(east, 505.0, 1e-9);
    assert_near(height, 100.5, 1e-9);
}

#[test]
fn an_include_places_a_solid_and_renames_what_it_refers_to() {
    let inner = format!(
        "format = 1\nsoil.deep.density = 1000\n{BED}layers = [{{ soil = 'deep', depth = 0.2 }}]\n\
         [probe.p]\nposition = [0.5, 0]"
    );
    let outer =
        "format = 1\n[include.a]\nfile = 'b.toml'\nposition = [5, 0, 2]\nrotation_deg = [0, 0, 90]";
    let files = [("s.toml", outer.as_bytes()), ("b.toml", inner.as_bytes())];
    let world = load_files(&files, &[]).unwrap().build().unwrap();
    assert_near(signal(&world, "a.p.height"), 2.0, 1e-12);
    let top = |x, y| world.solid_height_at(world.find_solid("a.bed").unwrap(), [x, y]).unwrap();
    assert!(top(5.0, 0.5).is_some() && top(5.5, 0.0).is_none());
}

#[test]
fn a_renderer_that_follows_only_the_terrain_sees_a_patchs_rut() {
    let mut world = load(PATCH, &[]).unwrap().build().unwrap();
    let (site, mut mirror) = (world.find_terrain("site").unwrap(), heights(&world));
    for _ in 0..7 {
        let revision = world.terrain_revision(site).unwrap();
        run(&mut world, 0.1);
        let now = heights(&world);
        for region in world.changed_regions(site, revision).unwrap() {
            assert!(region.columns < 80, "the whole terrain counts as changed");
            for row in region.row..region.row + region.rows {
                let cells = row * 80 + region.column..row * 80 + region.column + region.columns;
                mirror[cells.clone()].copy_from_slice(&now[cells]);
            }
        }
        assert_eq!(mirror, now);
    }
    let height = signal(&world, "rut.height");
    assert!(height < -0.01, "{height}");
    assert_eq!(signal(&world, "rut.rut_depth"), -height);
    assert_eq!(world.terrain_height_at(site, [0.05, 0.05]).unwrap(), height);
    assert_near(mirror[20 * 80 + 40], height, 1e-9);
    assert_eq!(signal(&world, "firm.rut_depth"), 0.0);
}

#[test]
fn dug_soil_lies_on_a_patch_and_the_terrain_under_it_is_left_alone() {
    // The patch is in a pit, so the blade passes through the hidden terrain and over the solid.
    let text = "
        simulation.step = 0.01
        terrain.site = { soil = 'sand-1', size = [4, 2] }
        solid.bed = { soil = 'forest', size = [2, 2, 0.4], position = [1, 0, -0.4], spacing = 0.2 }
        [body.blade]
        motion = 'prescribed'
        shapes = [{ box = [0.02, 0.6, 0.5], position = [-0.01, 0, 0.25] }]
        tool = { cutting_edge = [[0, -0.3, 0], [0, 0.3, 0]], top_edge = [[0, -0.3, 0.5], [0, 0.3, 0.5]], face = [1, 0, 0] }
        path = [{ time = 0, position = [-0.8, 0, -0.1] }, { time = 2, position = [1.2, 0, -0.1] }]";
    let mut world = load(text, &[]).unwrap().build().unwrap();
    let (site, mass) = (world.find_terrain("site").unwrap(), signal(&world, "site.mass"));
    run(&mut world, 1.9);
    assert_near(signal(&world, "blade.separation_force[1]"), 0.0, 1e-9);
    run(&mut world, 1.0);
    let weighed = world.weigh_terrain(site).unwrap();
    assert_near(weighed.held() + weighed.lost, mass, 1e-12 * mass);
    assert!(world.particles().len() > 10);
    assert!(world.particles().all(|particle| particle.position[2] > -0.4));
    // Particles and what rolled off the edge are all from the visible half, and none settled elsewhere.
    let visible = heights(&world).into_iter().enumerate().filter(|(index, _)| index % 40 < 20);
    let cut = -visible.map(|(_, height)| height).sum::<f64>() * 0.01 * 1474.0;
    assert_near(weighed.moving() + weighed.lost, cut, 1e-9 * cut);
}
