//! What no C program can bring about on purpose. The rest is tested from C, in `tests/c`.

use super::handle::{gault_world, with_world};
use super::saved::gault_snapshot;
use super::scenes::gault_scene;
use super::status::{gault_last_error, gault_status::*, terminated};
use super::worlds::{gault_world_destroy, gault_world_step};
use crate::parallel::Pool;
use crate::{SimulationDef, World};
use std::ffi::CStr;
use std::process::Command;

fn new_world() -> *mut gault_world {
    let world = World::new(&SimulationDef::default()).unwrap();
    Box::into_raw(Box::new(gault_world::new(world, &[])))
}

fn last_error() -> String {
    // SAFETY: the message is terminated, and is copied before the next call.
    unsafe { CStr::from_ptr(gault_last_error()) }.to_str().unwrap().into()
}

#[test]
fn a_world_that_panicked_refuses_to_step_and_others_go_on() {
    let (broken, on_worker, sound) = (new_world(), new_world(), new_world());
    // SAFETY: the worlds live until they are destroyed here.
    unsafe {
        assert_eq!(with_world(broken, |_| panic!("a wedge of {} cells", 0)), GAULT_ERROR_PANIC);
        assert!(last_error().contains("a wedge of 0 cells") && last_error().contains("tests.rs"));
        assert_eq!(gault_world_step(broken, 0.01), GAULT_ERROR_PANIC);
        assert!(last_error().starts_with("world can only be destroyed"));

        let in_pool = |_: &mut World| Pool::new(2)?.run(true, |_| panic!("a wedge on a worker"));
        assert_eq!(with_world(on_worker, in_pool), GAULT_ERROR_PANIC);
        assert!(last_error().ends_with("a wedge on a worker"));

        assert_eq!(gault_world_step(sound, 0.01), GAULT_OK);
        for world in [broken, on_worker, sound] {
            assert_eq!(gault_world_destroy(world), GAULT_OK);
        }
    }
    assert!(std::panic::catch_unwind(|| panic!("the host's own")).is_err());
}

#[test]
fn our_panics_print_nothing_and_a_rust_hosts_still_do() {
    let run = Command::new(std::env::current_exe().unwrap())
        .args(["a_world_that_panicked_refuses", "--nocapture"])
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.success());
    assert!(printed.contains("the host's own") && !printed.contains("wedge"), "{printed}");
}

#[test]
fn a_long_message_keeps_both_ends_and_whole_characters() {
    let cut = terminated::<32>(&format!("a.toml: {} is\0bad", "é".repeat(100)));
    let cut = CStr::from_bytes_until_nul(&cut).unwrap().to_str().unwrap();
    assert_eq!(cut, "a.toml: ééé...ééé is?bad");
}

#[test]
fn threads_may_use_what_the_header_says_they_may() {
    fn moves<T: Send>() {}
    fn is_shared<T: Send + Sync>() {}
    moves::<World>();
    is_shared::<gault_scene>();
    is_shared::<gault_snapshot>();
}
