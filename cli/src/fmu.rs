//! `gault fmu`.

use crate::console;
use crate::failure::{Failure, Result};
use crate::files::refuse_overwriting;
use crate::scene_args::SceneArgs;
use gault::Scene;
use gault_fmu::Standard;
use std::env::{self, consts};
use std::path::{Path, PathBuf};

const RUNTIME_VARIABLE: &str = "GAULT_FMU_RUNTIME";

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
}

pub fn execute(args: &Args) -> Result<()> {
    let scene = args.scene.load()?;
    refuse_overwriting(&[&args.output], scene.files().chain([args.scene.path.as_path()]))?;
    pack(&scene, &args.fmi, &args.output)
}

pub fn pack(scene: &Scene, version: &Fmi, output: &Path) -> Result<()> {
    let standard = if version.fmi == 3 { Standard::Fmi3 } else { Standard::Fmi2 };
    gault_fmu::export(scene, standard, &find_runtime()?, output)?;
    console::say(format_args!("wrote {}", output.display()));
    Ok(())
}

/// The library that goes into every FMU: the one that the user names, or else the one that was
/// built or installed with this program.
fn find_runtime() -> Result<PathBuf> {
    if let Some(named) = env::var_os(RUNTIME_VARIABLE).filter(|path| !path.is_empty()) {
        let path = PathBuf::from(named);
        if path.is_file() {
            return Ok(path);
        }
        let why = format!("{RUNTIME_VARIABLE} is {}, which is not a file", path.display());
        return Err(Failure::BadInput(why));
    }
    let name = format!("{}gault_fmu{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    let program = env::current_exe().unwrap_or_default();
    let beside = program.parent().unwrap_or(Path::new(""));
    let installed = beside.join("../lib/gault");
    [beside, &installed]
        .iter()
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
        .ok_or_else(|| {
            Failure::BadInput(format!(
                "the FMU runtime {name} is in neither {} nor {}; build it with \
                 `cargo build --release -p gault-fmu`, or give its path in {RUNTIME_VARIABLE}",
                beside.display(),
                installed.display()
            ))
        })
}
