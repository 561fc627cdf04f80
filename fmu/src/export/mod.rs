//! Packing a scene and the runtime into an FMU.

mod archive;
mod description;
mod fmi2;
mod fmi3;
mod page;
mod runtime;
mod units;

use crate::model::{self, Guid, LIST_FILE};
use crate::variables::Variables;
use description::Description;
use gault::{Error, ErrorKind, Result, Scene};
use std::path::Path;

const LICENSES: [(&str, &str); 2] = [
    ("LICENSE-APACHE.txt", include_str!("../../../LICENSE-APACHE")),
    ("LICENSE-MIT.txt", include_str!("../../../LICENSE-MIT")),
];

/// A version of the FMI standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standard {
    /// 2.0, which most tools import.
    Fmi2,
    /// 3.0, in which a probe's heights are one array.
    Fmi3,
}

impl Standard {
    fn number(self) -> &'static str {
        match self {
            Self::Fmi2 => "2.0",
            Self::Fmi3 => "3.0",
        }
    }
}

/// Writes `scene` to `output` as a self-contained co-simulation FMU.
///
/// `runtimes` are this crate's shared library, built for each platform that the FMU is to run on.
/// The model is named after `output`. The same inputs
/// give the same bytes, and `output` is either replaced whole or left as it was.
pub fn export(
    scene: &Scene,
    standard: Standard,
    runtimes: &[impl AsRef<Path>],
    output: &Path,
) -> Result<()> {
    let identifier = model_identifier(output);
    let binaries = runtime::entries(runtimes, standard, &identifier)?;
    let world = scene.outline()?;
    let variables = Variables::new(scene, &world)?;
    let files = scene.pack()?;
    if files[0].1.len() as u64 > Scene::MAX_BYTES {
        let why = format!(
            "with its paths and commands written out, the scene is over the limit of {} MiB, and \
             the FMU could not load it; thin the logs",
            Scene::MAX_BYTES >> 20
        );
        return Err(Error::new(ErrorKind::Limit, why).in_file(output));
    }
    let description = Description {
        standard,
        identifier: &identifier,
        guid: Guid::new(&variables, &files),
        variables: &variables,
        start_time: world.time(),
        duration: scene.duration(),
        step: world.settings().step,
    };

    let mut entries = vec![
        ("modelDescription.xml".into(), description.to_xml()?.into_bytes()),
        ("documentation/index.html".into(), page::write(&description).into_bytes()),
        (format!("resources/{LIST_FILE}"), model::list(&files).into_bytes()),
    ];
    entries.extend(binaries);
    entries.extend(files.into_iter().map(|(name, bytes)| (format!("resources/{name}"), bytes)));
    entries.extend(
        LICENSES.map(|(name, text)| (format!("documentation/licenses/{name}"), text.into())),
    );
    archive::write(output, &entries).map_err(|cause| file_error(output, "cannot be written", cause))
}

fn file_error(path: &Path, what: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::File, format!("{what}: {cause}")).in_file(path)
}

/// The stem of `output` as a C identifier, which also names the library inside the FMU.
fn model_identifier(output: &Path) -> String {
    /// Leaves room in a path for the folder that an importer unpacks into.
    const MAX_LENGTH: usize = 64;
    let stem = output.file_stem().unwrap_or_default().to_string_lossy();
    let prefix = if stem.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "fmu_" };
    let plain = stem.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    prefix.chars().chain(plain).take(MAX_LENGTH).collect()
}
