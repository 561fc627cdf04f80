//! The folder of results, and the names of its files.

use crate::failure::{Failure, Result};
use crate::files::clear_results;
use crate::surface::Ground;
use crate::vtk;
use gault::World;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub struct Folder(PathBuf);

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self(path.into())
    }

    /// Makes the folder and removes an earlier run's results, lest they pass for this one's, but for
    /// those that a run which `is_resumed` goes on with. Refuses if a result would replace one of `sources`.
    pub fn prepare<'a>(
        &self,
        world: &World,
        sources: impl Iterator<Item = &'a Path>,
        is_resumed: bool,
    ) -> Result<()> {
        let mut results = vec![
            self.summary(),
            self.signals_picture(),
            self.report(),
            self.vtk_index(),
            self.contact_problem(),
        ];
        if !is_resumed {
            results.extend(self.checkpoint().into_iter().chain([self.signals()]));
        }
        results.extend(vtk::earlier_files(&self.vtk_index()));
        let names = Ground::all(world).map(|ground| Ok(ground.info(world)?.name));
        let names = names.collect::<Result<Vec<_>>>()?;
        check_file_names(&names)?;
        for name in names {
            results.extend([self.grid(name), self.geotiff(name), self.map(name)]);
        }
        clear_results(&self.0, &results, sources)
    }

    /// The state, and what says which scene it is of.
    pub fn checkpoint(&self) -> [PathBuf; 2] {
        ["state.gault", "state.scene"].map(|name| self.0.join(name))
    }

    pub fn signals(&self) -> PathBuf {
        self.0.join("signals.csv")
    }

    pub fn signals_picture(&self) -> PathBuf {
        self.0.join("signals.png")
    }

    pub fn report(&self) -> PathBuf {
        self.0.join("report.html")
    }

    pub fn vtk_index(&self) -> PathBuf {
        self.0.join("run.pvd")
    }

    pub fn contact_problem(&self) -> PathBuf {
        self.0.join("contact_problem.dat")
    }

    pub fn summary(&self) -> PathBuf {
        self.0.join("summary.json")
    }

    pub fn grid(&self, ground: &str) -> PathBuf {
        self.0.join(format!("{ground}.asc"))
    }

    pub fn geotiff(&self, ground: &str) -> PathBuf {
        self.0.join(format!("{ground}.tif"))
    }

    pub fn map(&self, ground: &str) -> PathBuf {
        self.0.join(format!("{ground}-map.png"))
    }
}

/// The names of ground become those of files. What one system would lose is refused on all, so that
/// a scene runs anywhere.
fn check_file_names(names: &[&str]) -> Result<()> {
    let mut seen = BTreeMap::new();
    for name in names {
        let lower = name.to_lowercase();
        let why = if is_device(&lower) {
            format!("{name:?} cannot name files, since Windows keeps that for a device; rename it")
        } else if let Some(twin) = seen.insert(lower, name) {
            format!(
                "{twin:?} and {name:?} differ only in case, so some systems would give them the same files; rename one"
            )
        } else {
            continue;
        };
        return Err(Failure::BadInput(format!("the ground {why}")));
    }
    Ok(())
}

/// Whether Windows takes a file whose name begins so, in lower case, for a device.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    let number = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    matches!(stem, "aux" | "con" | "nul" | "prn")
        || number.is_some_and(|number| matches!(number.as_bytes(), [b'1'..=b'9']))
}
