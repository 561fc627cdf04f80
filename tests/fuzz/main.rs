//! Seeded fuzzing: damaged files and states must be refused or read, without a panic, a hang or a
//! runaway allocation. `make fuzz` runs each target for longer.

mod mutation;
#[allow(dead_code)]
#[path = "../rigs/shared.rs"]
mod shared;
mod watch;

use gault::*;
use std::fs;
use std::path::{Path, PathBuf};
use watch::fuzz;

fn own(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Those of a folder of outside files that are small.
fn samples(folder: &str) -> Vec<PathBuf> {
    let entries =
        shared::shared(folder).into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| {
        path.is_file()
            && path.metadata().unwrap().len() < 100_000
            && path.extension().is_some_and(|it| it != "md")
    });
    paths.sort();
    paths
}

/// Loads a scene in which FILE is the damaged one, and takes a step.
fn step(text: &str, file: &Path) -> Result<()> {
    let scene = Scene::parse(
        &format!("format = 1\n{}", text.replace("FILE", file.to_str().unwrap())),
        "fuzz.toml",
        &[],
    )?;
    scene.build()?.step(0.01)
}

#[test]
fn scenes() {
    let seeds = [
        "drop",
        "excavation",
        "rock/shaking",
        "rock/tunnel",
        "machines/truck",
        "machines/bogie",
        "reference/bulldozing",
    ];
    fuzz("scenes", &seeds.map(|name| own(&format!("scenes/{name}.toml"))), |file| {
        let scene = Scene::load(file, &[])?;
        scene.pack()?;
        let mut world = scene.outline()?;
        world.step(world.settings().step.min(0.01))?;
        assert!(Signals::of(&world).iter().all(|signal| signal.get(&world).unwrap().is_finite()));
        Ok(())
    });
}

#[test]
fn elevation() {
    let seeds =
        [vec![own("scenes/bank.asc"), own("scenes/rock/valley.asc")], samples("data/elevation")]
            .concat();
    fuzz("elevation", &seeds, |file| {
        step("[terrain.t]\nsoil = 'sand-1'\nheights.file = 'FILE'", file)
    });
}

#[test]
fn meshes() {
    let seeds = [vec![own("tests/c/corner.obj")], samples("data/mesh")].concat();
    fuzz("meshes", &seeds, |file| {
        step(
            "[body.b]\nmass = 1\nshapes = [{ mesh.file = 'FILE' }, { convex.file = 'FILE' }]",
            file,
        )
    });
}

#[test]
fn machines() {
    let seeds = [own("tests/fuzz/arm.urdf")].into_iter().chain(samples("data/urdf/husky"));
    let seeds: Vec<_> = seeds.chain(samples("data/urdf/zx120_description/urdf")).collect();
    fuzz("machines", &seeds, |file| step("include.m.file = 'FILE'", file));
}

#[test]
fn tables() {
    let seeds = [vec![own("tests/fuzz/log.csv")], samples("data/measured")].concat();
    fuzz("tables", &seeds, |file| {
        let plates = PlateReading::read(file, None)
            .and_then(|readings| PlateFit::new(&readings[..readings.len().min(50)]));
        let path = step("[body.b]\nmotion = 'prescribed'\npath.file = 'FILE'", file);
        TriaxialFit::read(file).map(drop).or(plates.map(drop)).or(path)
    });
}

#[test]
fn contact_problems() {
    let folder = tempfile::tempdir().unwrap();
    let mut world = Scene::load(own("scenes/rock/shaking.toml"), &[]).unwrap().build().unwrap();
    world.step(0.01).unwrap();
    fs::write(folder.path().join("p.dat"), world.contact_problem().unwrap().to_text()).unwrap();
    fuzz("contact_problems", &[folder.path().join("p.dat")], |file| {
        let (problem, mut def) = (ContactProblem::read(file)?, ExactDef::default());
        for solver in FrictionSolver::all() {
            (def.solver, def.max_iterations) = (solver, 30);
            let found = problem.solve(&def)?;
            assert!(
                found.reactions.as_flattened().iter().all(|it| it.is_finite())
                    && !found.residual.is_nan()
            );
        }
        Ok(())
    });
}

#[test]
fn states() {
    fuzz("states", &[own("tests/formats/state-1.gault")], |file| {
        // With a header that fits, so that the damage reaches the decoder.
        let mut bytes = fs::read(file).unwrap();
        if let Some((header, body)) = bytes.split_at_mut_checked(24) {
            header[12..20].copy_from_slice(&(body.len() as u64).to_le_bytes());
            header[20..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        }
        Snapshot::from_bytes(&bytes).map(drop)
    });
}
