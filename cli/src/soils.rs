//! `gault soils`.

use crate::console;
use crate::failure::{Failure, Result};
use gault::SoilDef;
use std::collections::BTreeMap;

#[derive(clap::Args)]
pub struct Args {
    /// A soil to print whole, as a table for a scene
    soil: Option<String>,
}

pub fn execute(args: &Args) -> Result<()> {
    args.soil.as_deref().map_or_else(list, print)
}

fn list() -> Result<()> {
    let say = |[name, density, angle, cohesion, modulus, swell, bearing]: [&str; 7]| {
        console::say(format_args!(
            "{name:13} {density:>7} {angle:>9} {cohesion:>9} {modulus:>8} {swell:>6}  {bearing}"
        ));
    };
    say(["soil", "density", "friction", "cohesion", "modulus", "swell", "bearing"]);
    say(["", "kg/m3", "deg", "kPa", "MPa", "", "of wheels"]);
    for name in SoilDef::library_names() {
        let soil = SoilDef::library(name)?;
        say([
            name,
            &format!("{:.0}", soil.density),
            &format!("{:.1}", soil.friction_angle_deg),
            &format!("{:.1}", soil.cohesion / 1e3),
            &format!("{:.1}", soil.youngs_modulus / 1e6),
            &format!("{:.2}", soil.swell_factor),
            if soil.bekker.is_some() { "measured" } else { "derived" },
        ]);
    }
    Ok(())
}

fn print(name: &str) -> Result<()> {
    let soils = BTreeMap::from([(name, SoilDef::library(name)?)]);
    let text = toml::to_string(&BTreeMap::from([("soil", soils)]));
    text.map_err(|error| Failure::Failed(error.to_string()))?.lines().for_each(console::say);
    Ok(())
}
