//! Saving a world and going back to it.

use super::guard::guard;
use super::handle::{edit_world, gault_world, with_world};
use super::pointers::{Buffer, Out, borrow, create, destroy, items, non_null, text};
use super::status::{Outcome, gault_status};
use crate::{Snapshot, World};
use std::ffi::{c_char, c_void};

/// A world's whole state, in memory. Quicker to take and to restore than its bytes. Threads may
/// share one.
pub struct gault_snapshot(Snapshot);

unsafe fn decode(state: *const c_void, size: usize) -> Outcome<Snapshot> {
    non_null("state", state)?;
    Ok(Snapshot::from_bytes(items("state", state.cast(), size)?)?)
}

fn world_from(snapshot: Snapshot) -> gault_world {
    gault_world::new(World::from_snapshot(snapshot), &[])
}

/// Writes all that affects later steps into `state`, as a list of `count` bytes. Asking for the
/// count costs as much as saving, so keep a buffer with room to spare.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_save(
    world: *const gault_world,
    state: *mut c_void,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        Buffer::new("state", state.cast::<u8>(), capacity, count)?.copy(&world.save())
    })
}

/// Becomes the world that was saved in `size` bytes, and continues as that one did, bit for bit.
///
/// The threads and the log callback stay. If this world saved the state, the ids that it had then
/// are valid; otherwise look them up by name. All heights count as changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_restore(
    world: *mut gault_world,
    state: *const c_void,
    size: usize,
) -> gault_status {
    edit_world(world, |world| decode(state, size).map(|state| world.restore_snapshot(state)))
}

/// Makes a new world, on one thread, that continues from a saved state. Look its ids up by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_create_from_state(
    state: *const c_void,
    size: usize,
    world: *mut *mut gault_world,
) -> gault_status {
    guard(|| create("world", world, || decode(state, size).map(world_from)))
}

/// As gault_world_save, to a file. However the process ends, that is the old file or the whole new one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_save_file(
    world: *const gault_world,
    path: *const c_char,
) -> gault_status {
    with_world(world, |world| Ok(world.save_file(text("path", path)?)?))
}

/// Reads such a file into a new snapshot, to restore a world from or to make one from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_snapshot_load(
    path: *const c_char,
    snapshot: *mut *mut gault_snapshot,
) -> gault_status {
    guard(|| {
        create("snapshot", snapshot, || Ok(gault_snapshot(Snapshot::load(text("path", path)?)?)))
    })
}

/// As gault_world_save, into a new snapshot, which may outlive the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_snapshot_create(
    world: *const gault_world,
    snapshot: *mut *mut gault_snapshot,
) -> gault_status {
    // The result is null even when it is the world that is refused.
    if let Ok(out) = Out::new("snapshot", snapshot) {
        let _ = out.put(std::ptr::null_mut());
    }
    with_world(world, |world| create("snapshot", snapshot, || Ok(gault_snapshot(world.snapshot()))))
}

/// Frees a snapshot. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_snapshot_destroy(snapshot: *mut gault_snapshot) -> gault_status {
    guard(|| destroy("snapshot", snapshot))
}

/// As gault_world_restore, from a snapshot, which can be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_restore_snapshot(
    world: *mut gault_world,
    snapshot: *const gault_snapshot,
) -> gault_status {
    edit_world(world, |world| {
        borrow("snapshot", snapshot).map(|snapshot| world.restore_snapshot(snapshot.0.clone()))
    })
}

/// As gault_world_create_from_state, from a snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_create_from_snapshot(
    snapshot: *const gault_snapshot,
    world: *mut *mut gault_world,
) -> gault_status {
    guard(|| create("world", world, || Ok(world_from(borrow("snapshot", snapshot)?.0.clone()))))
}
