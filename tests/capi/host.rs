//! The bulldozing host of `examples_c`, against the same scenes run through the Rust API.

use crate::in_project;
use gault::Scene;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub fn compiler() -> Command {
    let words = env::var("CC").unwrap_or("cc".into());
    let mut words = words.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words).arg("-I").arg(in_project("include"));
    command
}

/// What a command that must succeed prints.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

static HOST: LazyLock<PathBuf> = LazyLock::new(|| {
    // `cargo test` builds no library that only C can link.
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    run(Command::new(env!("CARGO")).args(["build", "--workspace", "--lib", "--profile", profile]));
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bulldoze");
    run(compiler()
        .args(["-std=c99", "-ffp-contract=off"])
        .arg(in_project("examples_c/bulldoze.c"))
        .arg(env::current_exe().unwrap().with_file_name("libgault.so"))
        .arg(format!("-Wl,-rpath,{}", env::current_exe().unwrap().with_file_name("").display()))
        .args(["-lm", "-o"])
        .arg(&program));
    program
});

/// Time, force and torque after each step.
fn rows_from_c(scene: &Path) -> Vec<Vec<f64>> {
    let csv = run(Command::new(&*HOST).arg(scene));
    let numbers = |row: &str| row.split(',').map(|cell| cell.parse().unwrap()).collect();
    csv.lines().skip(1).map(numbers).collect()
}

fn rows_from_rust(scene: &Path) -> Vec<Vec<f64>> {
    let scene = Scene::load(scene, &[]).unwrap();
    let mut world = scene.build().unwrap();
    let (blade, step) = (world.find_body("blade").unwrap(), world.settings().step);
    let row = |_| {
        world.follow_paths(step).unwrap();
        world.step(step).unwrap();
        let wrench = world.body_wrench(blade).unwrap();
        [&[world.time()][..], &wrench.force, &wrench.torque].concat()
    };
    (0..(scene.duration().unwrap() / step).round() as usize).map(row).collect()
}

fn assert_same_forces(scene: &Path) {
    let (c, rust) = (rows_from_c(scene), rows_from_rust(scene));
    assert_eq!(c.len(), rust.len());
    c.iter().zip(&rust).for_each(|(c, rust)| assert_eq!(c, rust));
    let peak = c.iter().map(|row| row[1].hypot(row[2])).fold(0.0, f64::max);
    assert!(peak > 500.0, "the blade felt only {peak} N");
}

#[test]
fn c_host_feels_the_same_forces_as_rust_in_the_demo_scene() {
    assert_same_forces(&in_project("scenes/bulldoze.toml"));
}

#[test]
fn c_host_feels_the_same_forces_as_rust_on_the_lidar_survey() {
    let scene = in_project("../shared/scenes/bulldoze_site.toml");
    if scene.exists() {
        assert_same_forces(&scene);
    } else {
        assert!(env::var_os("GAULT_REQUIRE_SHARED").is_none(), "{} is missing", scene.display());
        eprintln!("skipped: {} is missing", scene.display());
    }
}
