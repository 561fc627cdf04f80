//! `--vtk`: a time series for ParaView. An index lists the files in a folder beside it.

mod file;
mod parts;

use crate::failure::{Failure, Result};
use crate::surface::{Activity, Patch};
use file::Grid;
use gault::{Motion, Smoothing, TerrainId, World};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

const FOLDER: &str = "vtk";
/// Of each terrain: those spread evenly, and the most with the finer ones.
const EVEN_PATCHES: usize = 256;
const MAX_PATCHES: usize = 2048;

struct Watched {
    id: TerrainId,
    activity: Activity,
    /// What `file` shows. While they hold, frames share it.
    revision: u64,
    patches: Vec<Patch>,
    file: String,
}

pub struct Series {
    path: PathBuf,
    index: BufWriter<File>,
    terrains: Vec<Watched>,
    frames: u64,
    /// For beds: the kernel, and its width if one is given.
    kernel: (Smoothing, Option<f64>),
}

impl Series {
    /// With its index at `path`.
    pub fn create(path: PathBuf, world: &World, kernel: (Smoothing, Option<f64>)) -> Result<Self> {
        let folder = path.with_file_name(FOLDER);
        fs::create_dir_all(&folder).map_err(|error| Failure::unwritable(&folder, error))?;
        let file = File::create(&path).map_err(|error| Failure::unwritable(&path, error))?;
        let watch = |id| {
            let mut activity = Activity::new(world.terrain_info(id)?.layout);
            activity.add_solids(world)?;
            let revision = world.terrain_revision(id)?;
            Ok(Watched { id, activity, revision, patches: Vec::new(), file: String::new() })
        };
        let terrains = world.terrains().map(watch).collect::<Result<_>>()?;
        let mut series = Self { path, index: BufWriter::new(file), terrains, frames: 0, kernel };
        series.list("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">")?;
        series.list("<Collection>")?;
        Ok(series)
    }

    pub fn record(&mut self, world: &World) -> Result<()> {
        let write = |kind: &str, grid: Grid| {
            let file = format!("{FOLDER}/{kind}-{:05}.vtu", self.frames);
            let path = self.path.with_file_name(&file);
            grid.write(&path).map(|()| file).map_err(|error| Failure::unwritable(&path, error))
        };
        let mut files = vec![
            ("bodies".into(), write("bodies", parts::bodies(world)?)?),
            ("particles".into(), write("particles", parts::particles(world))?),
        ];
        for (number, terrain) in self.terrains.iter_mut().enumerate() {
            if terrain.catch_up(world)? {
                let grid = parts::terrain(world, terrain.id, &terrain.patches)?;
                terrain.file = write(&format!("terrain-{number}"), grid)?;
            }
            // The rule for names keeps XML's own characters out of them.
            let name = format!("terrain {}", world.terrain_info(terrain.id)?.name);
            files.push((name, terrain.file.clone()));
        }
        for (number, solid) in world.solids().enumerate() {
            let name = format!("solid {}", world.solid_info(solid)?.name);
            files.push((name, write(&format!("solid-{number}"), parts::solid(world, solid)?)?));
        }
        for (number, bed) in world.beds().enumerate() {
            let name = format!("fields {}", world.bed_info(bed)?.name);
            let grid = parts::fields(world, bed, self.kernel.0, self.kernel.1)?;
            files.push((name, write(&format!("fields-{number}"), grid)?));
        }
        self.frames += 1;
        files.iter().enumerate().try_for_each(|(part, (name, file))| {
            let place = format!(r#"timestep="{:?}" part="{part}""#, world.time());
            self.list(&format!(r#"<DataSet {place} name="{name}" file="{file}"/>"#))
        })
    }

    pub fn finish(mut self) -> Result<()> {
        self.list("</Collection>\n</VTKFile>")?;
        self.index.flush().map_err(|error| Failure::unwritable(&self.path, error))
    }

    fn list(&mut self, line: &str) -> Result<()> {
        writeln!(self.index, "{line}").map_err(|error| Failure::unwritable(&self.path, error))
    }
}

impl Watched {
    /// Returns whether it needs a new file.
    fn catch_up(&mut self, world: &World) -> Result<bool> {
        world.changed_regions(self.id, self.revision)?.for_each(|it| self.activity.add_region(it));
        for (body, state) in world.body_states() {
            if world.body_motion(body)? != Motion::Static {
                self.activity.add_point(state.position);
            }
        }
        let revision = world.terrain_revision(self.id)?;
        let patches = self.activity.patches(EVEN_PATCHES, MAX_PATCHES);
        let has_changed = revision != self.revision || patches != self.patches;
        (self.revision, self.patches) = (revision, patches);
        Ok(has_changed)
    }
}

/// The files that an earlier series with its index at `path` left, and no others.
pub fn earlier_files(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_ours = |name: &str| {
        let numbers = ["bodies-", "fields-", "particles-", "solid-", "terrain-"]
            .map(|kind| name.strip_prefix(kind));
        let numbers = numbers.into_iter().flatten().find_map(|rest| rest.strip_suffix(".vtu"));
        numbers.is_some_and(|numbers| numbers.split('-').all(|it| it.parse::<u64>().is_ok()))
    };
    let entries = fs::read_dir(path.with_file_name(FOLDER)).into_iter().flatten().flatten();
    entries.filter(move |it| it.file_name().to_str().is_some_and(is_ours)).map(|it| it.path())
}
