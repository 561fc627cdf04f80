//! `gault check`.

use crate::console;
use crate::failure::Result;
use crate::scene_args::SceneArgs;
use gault::{Signals, SolidInfo, SolidMethod};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
}

pub fn execute(args: &Args) -> Result<()> {
    let scene = args.scene.load()?;
    let mut world = scene.build()?;
    world.take_warnings().iter().for_each(console::warn);
    let table = Signals::of(&world);
    let signals: Vec<_> = scene.published(&table)?.into_iter().map(|index| &table[index]).collect();

    console::say(format_args!("{} is valid", args.scene.path.display()));
    for terrain in world.terrains() {
        let info = world.terrain_info(terrain)?;
        let (soil, _) = world.soil(info.soil)?;
        let gault::Layout { columns, rows, cell, .. } = info.layout;
        let (name, on_map) = (info.name, on_map(info.map_position));
        console::say(format_args!("{name}: {columns} x {rows} cells of {cell} m, {soil}{on_map}"));
    }
    for solid in world.solids() {
        let info = world.solid_info(solid)?;
        let (soil, _) = world.soil(info.soil)?;
        let SolidInfo { name, counts: [x, y, z], spacing, .. } = info;
        let method = if info.method == SolidMethod::Implicit { "implicit" } else { "fast" };
        console::say(format_args!(
            "{name}: {x} x {y} x {z} particles {spacing} m apart, {soil}, by the {method} method{}",
            on_map(info.map_position)
        ));
    }
    let width = signals.iter().map(|signal| signal.name().chars().count()).max().unwrap_or(0);
    for signal in signals {
        let way = if signal.is_input() { "input" } else { "output" };
        let (name, unit, description) = (signal.name(), signal.unit(), signal.description());
        console::say(format_args!("{name:width$}  {way:6}  {unit:5}  {description}"));
    }
    Ok(())
}

fn on_map(map_position: Option<[f64; 3]>) -> String {
    map_position.map_or_else(String::new, |[east, north, height]| {
        format!(", centred on ({east:.3}, {north:.3}) at a height of {height:.3} m")
    })
}
