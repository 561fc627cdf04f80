//! Scene files.

use super::guard::{guard, shield};
use super::handle::{gault_world, with_hosted};
use super::pointers::{Buffer, Out, borrow, borrow_mut, create, destroy, items, text};
use super::signals::gault_signal_id;
use super::status::{Failure, Outcome, gault_status, report};
use super::values::{GAULT_TEXT_SIZE, GAULT_UNSET, inline_text, item_at};
use crate::Scene;
use std::ffi::{c_char, c_void};

/// A scene file, read and checked, from which any number of worlds can be made. Threads may share
/// one while none of them sets a parameter.
pub struct gault_scene(Scene);

/// What a scene says about a run.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_scene_info {
    /// In seconds, or GAULT_UNSET.
    pub duration: f64,
    /// Between rows of output (s), or GAULT_UNSET for every step.
    pub output_interval: f64,
    /// For gault_scene_read_warning.
    pub warning_count: usize,
}

/// A number of a scene that can be changed before a world is made, as in an FMU.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_parameter {
    /// Its scene key, such as "soil.sand.cohesion".
    pub name: [c_char; GAULT_TEXT_SIZE],
    /// In Modelica's notation.
    pub unit: [c_char; GAULT_TEXT_SIZE],
    pub description: [c_char; GAULT_TEXT_SIZE],
    /// 1 if it takes only whole numbers, or 0.
    pub is_integer: i32,
    pub value: f64,
    /// If it picks one of some words, those, parted by spaces, for the values from 0. Otherwise "".
    pub choices: [c_char; GAULT_TEXT_SIZE],
}

/// Takes one file of a packed scene: its relative `path`, and `size` bytes of `content`. Both last
/// until the callback returns, which it must.
pub type gault_file_callback = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        path: *const c_char,
        content: *const c_void,
        size: usize,
    ),
>;

unsafe fn texts_of<'a>(overrides: *const *const c_char, count: usize) -> Outcome<Vec<&'a str>> {
    let overrides = items("overrides", overrides, count)?.iter().zip(1usize..);
    overrides.map(|(item, number)| text(format!("overrides[{number}]"), *item)).collect()
}

/// Reads and checks the scene at `path`, and the files that it names. Each of the `override_count`
/// overrides is "KEY=VALUE", as after --set on the command line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_scene_load(
    path: *const c_char,
    overrides: *const *const c_char,
    override_count: usize,
    scene: *mut *mut gault_scene,
) -> gault_status {
    let load = || {
        let overrides = texts_of(overrides, override_count)?;
        Ok(gault_scene(Scene::load(text("path", path)?, &overrides)?))
    };
    guard(|| create("scene", scene, load))
}

/// As gault_scene_load, for the `toml` of a scene that stands at `path`, though no file need be there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_scene_create_from_text(
    toml: *const c_char,
    path: *const c_char,
    overrides: *const *const c_char,
    override_count: usize,
    scene: *mut *mut gault_scene,
) -> gault_status {
    let parse = || {
        let overrides = texts_of(overrides, override_count)?;
        Ok(gault_scene(Scene::parse(text("toml", toml)?, text("path", path)?, &overrides)?))
    };
    guard(|| create("scene", scene, parse))
}

/// Makes a scene like `original`, whose parameters can be set apart from that one's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_scene_create_copy(
    original: *const gault_scene,
    scene: *mut *mut gault_scene,
) -> gault_status {
    guard(|| create("scene", scene, || Ok(gault_scene(borrow("original", original)?.0.clone()))))
}

/// Frees a scene. Worlds made from it live on. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_scene_destroy(scene: *mut gault_scene) -> gault_status {
    guard(|| destroy("scene", scene))
}

/// Makes the world that a scene describes. Look its ids up by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_create_from_scene(
    scene: *const gault_scene,
    world: *mut *mut gault_world,
) -> gault_status {
    let build = || {
        let gault_scene(scene) = borrow("scene", scene)?;
        Ok(gault_world::new(scene.build()?, scene.warnings()))
    };
    guard(|| create("world", world, build))
}

/// How long it runs, and how often it is sampled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_scene_get_info(
    scene: *const gault_scene,
    info: *mut gault_scene_info,
    size: usize,
) -> gault_status {
    guard(|| {
        let gault_scene(scene) = borrow("scene", scene)?;
        Out::sized("info", info, size)?.put(gault_scene_info {
            duration: scene.duration().unwrap_or(GAULT_UNSET),
            output_interval: scene.output_interval().unwrap_or(GAULT_UNSET),
            warning_count: scene.warnings().len(),
        })
    })
}

/// The warning at `index`, from 0, as a list of chars whose `count` includes the terminating zero.
/// The log of a world made from the scene gets the warnings too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_scene_read_warning(
    scene: *const gault_scene,
    index: usize,
    message: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    guard(|| {
        let warning = item_at(borrow("scene", scene)?.0.warnings(), index)?;
        Buffer::new("message", message.cast::<u8>(), capacity, count)?
            .fill(warning.len() + 1, warning.bytes().chain([0]))
    })
}

/// Lists its parameters, with their present values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_scene_list_parameters(
    scene: *const gault_scene,
    parameters: *mut gault_parameter,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    guard(|| {
        let known = borrow("scene", scene)?.0.parameters();
        let translated = known.iter().map(|parameter| gault_parameter {
            name: inline_text(&parameter.name),
            unit: inline_text(parameter.unit),
            description: inline_text(parameter.description),
            is_integer: parameter.is_integer.into(),
            value: parameter.value,
            choices: inline_text(&parameter.choices.join(" ")),
        });
        let buffer = Buffer::new("parameters", parameters, capacity, count)?;
        buffer.with_item_size(item_size)?.fill(known.len(), translated)
    })
}

/// Sets a parameter for the worlds made afterwards. Its range is checked when one is made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_scene_set_parameter(
    scene: *mut gault_scene,
    name: *const c_char,
    value: f64,
) -> gault_status {
    guard(|| Ok(borrow_mut("scene", scene)?.0.set_parameter(text("name", name)?, value)?))
}

/// Lists the signals of `world` that the scene's [output] table chooses, and all its inputs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_scene_list_signals(
    scene: *const gault_scene,
    world: *const gault_world,
    signals: *mut gault_signal_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_hosted(world, |hosted| {
        let table = hosted.signals.current(&hosted.world);
        let chosen = borrow("scene", scene)?.0.published(&table.signals)?;
        let ids = chosen.iter().map(|index| gault_signal_id::at(table, *index));
        Buffer::new("signals", signals, capacity, count)?.fill(chosen.len(), ids)
    })
}

/// Hands `callback` each file of a self-contained copy of the scene, overrides applied. Written
/// into one folder, its "scene.toml" loads and runs to the same bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_scene_pack(
    scene: *const gault_scene,
    callback: gault_file_callback,
    user: *mut c_void,
) -> gault_status {
    let packed = shield(|| {
        let null = gault_status::GAULT_ERROR_NULL_POINTER;
        let callback =
            callback.ok_or_else(|| Failure::new(null, "callback", "is a null pointer"))?;
        Ok((callback, borrow("scene", scene)?.0.pack()?))
    });
    // Outside the shield, the host's code has the host's floating-point modes.
    report(packed.map(|(callback, files)| {
        for (path, content) in files {
            let path = path + "\0";
            callback(user, path.as_ptr().cast(), content.as_ptr().cast(), content.len());
        }
    }))
}
