//! What a good scene becomes.

use crate::{load, load_files, own, shared, signal};
use gault::{Scene, Signals, SoilDef, SolverMethod, orientation_from_degrees};

#[test]
fn the_projects_scenes_load_without_warnings() {
    let files = std::fs::read_dir(own("")).unwrap().map(|entry| entry.unwrap().path());
    let scenes: Vec<_> = files.filter(|path| path.extension() == Some("toml".as_ref())).collect();
    assert!(scenes.len() >= 2);
    for path in scenes {
        assert_eq!(Scene::load(path, &[]).unwrap().warnings(), [""; 0]);
    }
}

#[test]
fn the_reference_scenes_load_unchanged() {
    let durations =
        [("bulldoze_site", 16.0), ("passive_wall", 0.8), ("box_on_slope", 5.0), ("host_mass", 3.0)];
    for (name, duration) in durations {
        let Some(path) = shared(&format!("scenes/{name}.toml")) else { return };
        assert_eq!(Scene::load(path, &[]).unwrap().duration(), Some(duration));
    }
}

#[test]
fn the_reference_box_holds_on_its_slope_and_slides_with_less_friction() {
    let Some(path) = shared("scenes/box_on_slope.toml") else { return };
    let travel_and_gain = |friction: f64| {
        let overrides = ["floor", "box"].map(|body| format!("body.{body}.friction={friction}"));
        let scene = Scene::load(&path, &overrides.each_ref().map(String::as_str)).unwrap();
        let mut world = scene.build().unwrap();
        let [before, after] = [1.0, 4.0].map(|duration| {
            world.step(duration).unwrap();
            ["box.position[1]", "box.velocity[1]"].map(|name| signal(&world, name))
        });
        [after[0] - before[0], after[1] - before[1]]
    };
    let ([creep, _], [_, gain]) = (travel_and_gain(0.4), travel_and_gain(0.3));
    assert!(creep.abs() < 1e-4, "{creep}");
    assert!((gain / (4.0 * (3.3552 - 0.3 * 9.2184)) - 1.0).abs() < 0.03, "{gain}");
}

#[test]
fn settings_reach_the_world_and_integers_are_numbers() {
    let text = "[simulation]\nstep = 1\nstart_time = 3\ngravity = [0, 0, -2]\nseed = 7.0\n\
                solver = { method = 'split', passes = 2 }\nparticles.simd = false";
    let world = load(text, &[]).unwrap().build().unwrap();
    let settings = world.settings();
    assert_eq!((settings.step, world.time(), settings.gravity), (1.0, 3.0, [0.0, 0.0, -2.0]));
    assert_eq!((settings.solver.method, settings.solver.passes), (SolverMethod::Split, 2));
    assert_eq!((settings.seed, settings.particles.simd), (7, false));
}

#[test]
fn a_soil_is_its_base_but_for_what_it_gives() {
    let text = "[soil.clay]\nbase = 'dirt-3'\ncohesion = 9\nparticle.friction = 0.7";
    let world = load(text, &[]).unwrap().build().unwrap();
    let mut expected = SoilDef::library("dirt-3").unwrap();
    expected.cohesion = 9.0;
    expected.match_particles();
    expected.particle.friction = 0.7;
    assert_eq!(world.soil_def(world.find_soil("clay").unwrap()).unwrap(), &expected);
}

#[test]
fn objects_keep_the_files_order() {
    let text =
        "[body.z]\nmotion = 'static'\n[body.a]\nmotion = 'static'\n[body.m]\nmotion = 'static'";
    let world = load(text, &[]).unwrap().build().unwrap();
    let names: Vec<_> = world.bodies().map(|body| world.body_name(body).unwrap()).collect();
    assert_eq!(names, ["z", "a", "m"]);
}

#[test]
fn each_kind_of_shape_rests_at_its_own_height() {
    let shapes = [
        ("box = [0.4, 0.4, 0.2]", 0.1),
        ("sphere = 0.2", 0.2),
        ("sphere = { radius = 0.25 }", 0.25),
        ("capsule = { radius = 0.15, length = 1 }", 0.15),
        ("cylinder = { radius = 0.3, length = 0.8 }, rotation_deg = [90, 0, 0]", 0.4),
        ("sphere = 0.2, position = [0, 0, -0.1]", 0.3),
    ];
    for (shape, height) in shapes {
        let text = format!(
            "[body.floor]\nmotion = 'static'\nshapes = [{{ box = [9, 9, 1], position = [0, 0, -0.5] }}]\n\
             [body.b]\nmass = 10\ninertia = [1, 1, 1]\nposition = [0, 0, 0.45]\nshapes = [{{ {shape} }}]"
        );
        let mut world = load(&text, &[]).unwrap().build().unwrap();
        world.step(1.0).unwrap();
        let rest = signal(&world, "b.position[3]");
        assert!((rest - height).abs() < 2e-3, "{shape} rests at {rest}");
    }
}

#[test]
fn a_path_point_without_a_rotation_takes_the_bodys() {
    let text = "[body.b]\nmotion = 'prescribed'\nrotation_deg = [0, 0, 30]\npath = [\
                { time = 0, position = [1, 2, 3] },\
                { time = 1, position = [1, 2, 3], rotation_deg = [0, 0, 0] }]";
    let world = load(text, &[]).unwrap().build().unwrap();
    let state = world.body_state(world.find_body("b").unwrap()).unwrap();
    assert_eq!(state.orientation, orientation_from_degrees([0.0, 0.0, 30.0]));
    assert!((state.angular_velocity[2] + 30f64.to_radians()).abs() < 1e-9);
}

#[test]
fn a_position_that_a_path_overrules_gets_a_warning() {
    let scene = Scene::load(own("bulldoze.toml"), &["body.blade.position[2]=1"]).unwrap();
    assert!(scene.warnings()[0].contains("body.blade.position is not used"));
}

#[test]
fn particles_fill_their_block_without_overlap_and_by_the_seed() {
    let text = "[particles.heap]\nsoil = 'sand-1'\nradius = 0.05\nsize = [0.55, 0.44, 0.33]\n\
                position = [1, 2, 3]";
    let centers = |seed| -> Vec<_> {
        let world = load(text, &[seed]).unwrap().build().unwrap();
        world.particles().map(|particle| particle.position).collect()
    };
    let first = centers("simulation.seed=1");
    assert_eq!(first.len(), 5 * 4 * 3);
    for (index, a) in first.iter().enumerate() {
        for (axis, (middle, side)) in [(1.0, 0.55), (2.0, 0.44), (3.0, 0.33)].iter().enumerate() {
            assert!((a[axis] - middle).abs() + 0.05 <= side / 2.0);
        }
        let distance = |b: &[f64; 3]| (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2]);
        assert!(first[..index].iter().all(|b| distance(b) >= 0.1));
    }
    assert_eq!(first, centers("simulation.seed=1"));
    assert_ne!(first, centers("simulation.seed=2"));
}

#[test]
fn output_chooses_signals_and_inputs_always_stay() {
    let chosen = r#"output.signals=["*.height", "blade.force[1]"]"#;
    let scene = Scene::load(own("bulldoze.toml"), &[chosen]).unwrap();
    let table = Signals::of(&scene.build().unwrap());
    let published = scene.published(&table).unwrap();
    let (inputs, outputs): (Vec<_>, Vec<_>) =
        published.iter().map(|&index| &table[index]).partition(|signal| signal.is_input());
    assert_eq!(inputs.len(), 13);
    let names: Vec<_> = outputs.iter().map(|signal| signal.name()).collect();
    assert_eq!(names, ["blade.force[1]", "cut.height", "pile.height"]);
}

#[test]
fn a_scene_saved_on_windows_reads_the_same() {
    let text = "\u{feff}format = 1\r\n[body.'grävmaskin']\r\nmotion = 'static'\r\n";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let world = load_files(&[("min scen å.toml", bytes)], &[]).unwrap().build().unwrap();
        assert!(world.find_body("grävmaskin").is_ok());
    }
}

/// Runs a reference scene to its end, and calls `watch` after each step.
fn run_reference(name: &str, mut watch: impl FnMut(&gault::World)) -> Option<gault::World> {
    let scene = Scene::load(shared(&format!("scenes/{name}.toml"))?, &[]).unwrap();
    let mut world = scene.build().unwrap();
    let step = world.settings().step;
    for _ in 0..(scene.duration().unwrap() / step).round() as usize {
        world.follow_paths(step).unwrap();
        world.step(step).unwrap();
        watch(&world);
    }
    Some(world)
}

#[test]
fn the_passive_wall_meets_rankines_force_within_two_centimetres() {
    run_reference("passive_wall", |world| {
        if (0.01..=0.02).contains(&signal(world, "blade.position[1]")) {
            let ratio = -signal(world, "blade.force[1]") / 5084.0;
            assert!((0.85..=1.25).contains(&ratio), "{ratio} at {} s", world.time());
        }
    });
}

#[test]
fn the_surveyed_site_is_cut_level_and_settles() {
    let Some(world) = run_reference("bulldoze_site", |_| {}) else { return };
    assert!((signal(&world, "cut.height") + 0.1).abs() < 0.01);
    assert_eq!((world.particles().len(), signal(&world, "ground.moving_mass")), (0, 0.0));
}
