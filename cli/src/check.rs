//! `gault check`.

use crate::console;
use crate::failure::Result;
use crate::scene_args::SceneArgs;
use gault::{Signals, SolidInfo, SolidMethod, ToolDef};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
}

pub fn execute(args: &Args) -> Result<()> {
    let scene = args.scene.load()?;
    let mut world = scene.outline()?;
    world.take_warnings().iter().for_each(console::warn);
    let table = Signals::of(&world);
    let signals: Vec<_> = scene.published(&table)?.into_iter().map(|index| &table[index]).collect();

    console::say(format_args!("{} is valid", args.scene.path.display()));
    for terrain in world.terrains() {
        let info = world.terrain_info(terrain)?;
        let soil = world.soil_name(info.soil)?;
        let gault::Layout { columns, rows, cell, .. } = info.layout;
        let (name, on_map) = (info.name, on_map(info.map_position));
        console::say(format_args!("{name}: {columns} x {rows} cells of {cell} m, {soil}{on_map}"));
    }
    for bed in world.beds() {
        let info = world.bed_info(bed)?;
        let (soil, [least, greatest]) = (world.soil_name(info.soil)?, info.diameters);
        let (name, on_map) = (info.name, on_map(info.map_position));
        console::say(format_args!(
            "{name}: a bed of particles {least:.4} to {greatest:.4} m wide, {soil}{on_map}"
        ));
    }
    for solid in world.solids() {
        let info = world.solid_info(solid)?;
        let soil = world.soil_name(info.soil)?;
        let SolidInfo { name, counts: [x, y, z], spacing, .. } = info;
        let method = if info.method == SolidMethod::Implicit { "implicit" } else { "fast" };
        console::say(format_args!(
            "{name}: {x} x {y} x {z} particles {spacing} m apart, {soil}, by the {method} method{}",
            on_map(info.map_position)
        ));
    }
    for body in world.bodies() {
        if let Some((tool, report)) = world.tool(body)?.zip(world.tool_report(body)?) {
            describe_tool(world.body_name(body)?, tool, report.capacity);
        }
    }
    let width = signals.iter().map(|signal| signal.name().chars().count()).max().unwrap_or(0);
    let units = signals.iter().map(|signal| signal.unit().len()).max().unwrap_or(0);
    for signal in signals {
        let way = if signal.is_input() { "input" } else { "output" };
        let (name, unit, description) = (signal.name(), signal.unit(), signal.description());
        console::say(format_args!("{name:width$}  {way:6}  {unit:units$}  {description}"));
    }
    Ok(())
}

fn on_map(map_position: Option<[f64; 3]>) -> String {
    map_position.map_or_else(String::new, |[east, north, height]| {
        format!(", centred on ({east:.3}, {north:.3}) at a height of {height:.3} m")
    })
}

/// As keys that can be pasted into the scene and changed there.
fn describe_tool(name: &str, tool: &ToolDef, capacity: f64) {
    match capacity {
        0.0 => console::say(format_args!("{name}: a blade")),
        _ => console::say(format_args!("{name}: a bucket of {capacity:.3} m3")),
    }
    let rounded = |point: &[f64; 3]| point.map(|part| (part * 1e4).round() / 1e4 + 0.0);
    let say = |key: &str, points: &[[f64; 3]]| {
        console::say(format_args!(
            "  {key} = {:?}",
            points.iter().map(rounded).collect::<Vec<_>>()
        ));
    };
    say("cutting_edge", &tool.cutting_edge);
    say("top_edge", &tool.top_edge);
    console::say(format_args!("  face = {:?}", rounded(&tool.face)));
    if capacity > 0.0 {
        say("inner_shape", tool.inner_shape.as_deref().unwrap_or_default());
        say("outer_shape", tool.outer_shape.as_deref().unwrap_or_default());
    }
}
