//! `gault fmu`.

use crate::console;
use crate::failure::Result;
use crate::files::refuse_overwriting;
use crate::runtimes::{self, Platform};
use crate::scene_args::SceneArgs;
use gault::Scene;
use gault_fmu::Standard;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The file to write
    #[arg(short, long, visible_alias = "out", value_name = "NAME.fmu")]
    output: PathBuf,
    #[command(flatten)]
    fmi: Fmi,
}

#[derive(clap::Args)]
pub struct Fmi {
    /// The version of the FMI standard
    #[arg(long, value_name = "2|3", default_value_t = 2)]
    #[arg(value_parser = clap::value_parser!(u8).range(2..=3))]
    fmi: u8,
    /// Pack only for this platform, and not for all that are installed; may be repeated
    #[arg(long, value_enum)]
    platform: Vec<Platform>,
}

pub fn execute(args: &Args) -> Result<()> {
    let scene = args.scene.load()?;
    refuse_overwriting(&[&args.output], scene.files().chain([args.scene.path.as_path()]))?;
    pack(&scene, &args.fmi, &args.output)
}

pub fn pack(scene: &Scene, version: &Fmi, output: &Path) -> Result<()> {
    let standard = if version.fmi == 3 { Standard::Fmi3 } else { Standard::Fmi2 };
    gault_fmu::export(scene, standard, &runtimes::find(&version.platform)?, output)?;
    console::say(format_args!("wrote {}", output.display()));
    Ok(())
}
