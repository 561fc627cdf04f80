//! A scene and a saved state of each format version keep opening, and states in files are safe.
//!
//! `GAULT_WRITE_STATE=1` rewrites the state, which only a format that is not yet released allows.

use gault::*;
use std::fs;
use std::path::{Path, PathBuf};

fn kept(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(name)
}

fn advance(world: &mut World) {
    for _ in 0..50 {
        world.follow_paths(0.01).and_then(|()| world.step(0.01)).unwrap();
    }
}

fn halfway() -> World {
    let mut world = Scene::load(kept("scene-1.toml"), &[]).unwrap().build().unwrap();
    advance(&mut world);
    world
}

#[test]
fn the_first_scene_and_the_first_state_open_and_go_on() {
    let fresh = halfway();
    if std::env::var_os("GAULT_WRITE_STATE").is_some() {
        fresh.save_file(kept("state-1.gault")).unwrap();
    }
    for mut world in [fresh, World::from_snapshot(Snapshot::load(kept("state-1.gault")).unwrap())] {
        advance(&mut world);
        let signals = Signals::of(&world);
        let fan = 10.0 * 1.01 / 12.0;
        for (name, expected, margin) in [
            ("blade.position[1]", 0.0, 1e-9),
            ("cut.height", -0.1, 0.01),
            ("ground.mass", 1474.0 * 7.2, 1e-6),
            ("bin.mass", 1474.0 * 0.018, 1e-6),
            ("hub.speed", 5.0 / (fan + 0.5 / 4.0), 1e-3),
            ("post.max_displacement", 0.0, 1e-4),
            ("wheel.sinkage", 0.015, 0.015),
        ] {
            let found = signals[signals.find(name).unwrap()].get(&world).unwrap();
            assert!((found - expected).abs() <= margin, "{name} is {found}");
        }
    }
}

#[test]
fn the_first_state_of_every_kind_of_object_opens_whole() {
    let mut fresh = Scene::load(kept("kinds-1.toml"), &[]).unwrap().build().unwrap();
    fresh.step(1e-3).unwrap();
    if std::env::var_os("GAULT_WRITE_STATE").is_some() {
        fresh.save_file(kept("kinds-1.gault")).unwrap();
    }
    let mut old = World::from_snapshot(Snapshot::load(kept("kinds-1.gault")).unwrap());
    let names =
        |world| Signals::of(world).iter().map(|it| it.name().to_owned()).collect::<Vec<_>>();
    assert_eq!(names(&old), names(&fresh));
    old.step(1e-3).unwrap();
    assert_eq!(old.time(), 2e-3);
}

#[cfg(unix)]
#[test]
fn what_is_not_a_regular_file_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("socket");
    let _socket = std::os::unix::net::UnixListener::bind(&path).unwrap();
    let error = gault::replace_file(&path, b"state").unwrap_err();
    assert!(error.to_string().contains("not a regular file"), "{error}");
    assert!(!path.is_file() && fs::read_dir(&folder).unwrap().count() == 1);
}

#[test]
fn a_file_is_replaced_whole_and_a_damaged_or_foreign_one_is_refused() {
    let (world, folder) = (halfway(), tempfile::tempdir().unwrap());
    let (path, bytes) = (folder.path().join("état 1.gault"), world.save());
    world.save_file(&path).unwrap();
    std::thread::scope(|scope| {
        let writers = [(); 2].map(|()| {
            scope.spawn(|| {
                let own = World::from_snapshot(Snapshot::from_bytes(&bytes).unwrap());
                (0..10).for_each(|_| own.save_file(&path).unwrap());
            })
        });
        while !writers.iter().all(|writer| writer.is_finished()) {
            Snapshot::load(&path).unwrap();
        }
    });
    assert_eq!(world.save_file(folder.path()).unwrap_err().kind(), ErrorKind::File);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    let edited = |at: usize| [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat();
    for (content, words) in [
        (edited(500), "checksum"),
        (edited(8), "version"),
        (bytes[..900].to_vec(), "900 bytes"),
        (b"format = 1".to_vec(), "not a saved"),
    ] {
        fs::write(&path, content).unwrap();
        let error = Snapshot::load(&path).unwrap_err().to_string();
        assert!(error.contains("état 1.gault") && error.contains(words), "{error}");
    }
}
