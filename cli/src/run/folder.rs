//! The folder of results, and the names of its files.

use crate::failure::{Failure, Result};
use crate::surface::Ground;
use crate::vtk;
use gault::World;
use std::fs;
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
        fs::create_dir_all(&self.0).map_err(|error| Failure::unwritable(&self.0, error))?;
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
        for ground in Ground::all(world) {
            let name = ground.info(world)?.name;
            results.extend([self.grid(name), self.geotiff(name), self.map(name)]);
        }
        results.retain(|result| result.exists());

        let sources: Vec<_> = sources.filter_map(|source| source.canonicalize().ok()).collect();
        let is_source =
            |result: &&PathBuf| result.canonicalize().is_ok_and(|it| sources.contains(&it));
        if let Some(result) = results.iter().find(is_source) {
            return Err(Failure::unwritable(result, "the scene reads it; choose another --out"));
        }
        for result in results {
            fs::remove_file(&result).map_err(|error| Failure::unwritable(&result, error))?;
        }
        Ok(())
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
