//! `gault new` and `gault schema`.

use crate::console;
use crate::failure::{Failure, Result};
use clap::builder::PossibleValuesParser;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

const SCHEMA: &str = include_str!("../../scenes/scene.schema.json");
const SCHEMA_FILE: &str = "scene.schema.json";

macro_rules! starters {
    ($($kind:literal),*) => {
        [$(($kind, include_str!(concat!("../starters/", $kind, ".toml")))),*]
    };
}

/// Each begins with a line that says what it is.
const STARTERS: [(&str, &str); 6] =
    starters!["grading", "digging", "driving", "coupling", "rutting", "particles"];

#[derive(clap::Args)]
pub struct Args {
    /// The kind of job; without one, they are listed
    #[arg(value_parser = PossibleValuesParser::new(STARTERS.map(|starter| starter.0)))]
    kind: Option<String>,
    /// The file to write, which must be new [default: KIND.toml]
    #[arg(short, long, alias = "out", value_name = "FILE", requires = "kind")]
    output: Option<PathBuf>,
}

pub fn execute(args: &Args) -> Result<()> {
    let Some((kind, text)) = STARTERS.into_iter().find(|it| Some(it.0) == args.kind.as_deref())
    else {
        for (kind, text) in STARTERS {
            let summary = text.lines().next().unwrap_or_default().trim_start_matches("# ");
            console::say(format_args!("{kind:10} {summary}"));
        }
        return Ok(());
    };
    let path = args.output.clone().unwrap_or_else(|| format!("{kind}.toml").into());
    write_new(&path, &format!("#:schema ./{SCHEMA_FILE}\n{text}"))
        .map_err(|error| Failure::unwritable(&path, error))?;
    let schema = path.with_file_name(SCHEMA_FILE);
    if !schema.exists() {
        write_new(&schema, SCHEMA).map_err(|error| Failure::unwritable(&schema, error))?;
    }
    console::say(format_args!("wrote {0}; try `gault run {0} --out results`", path.display()));
    Ok(())
}

fn write_new(path: &Path, text: &str) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    File::create_new(path)?.write_all(text.as_bytes())
}

pub fn print_schema() -> Result<()> {
    SCHEMA.lines().for_each(console::say);
    Ok(())
}
