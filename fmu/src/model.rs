//! What all instances of one FMU have in common: the scene, its variables and its GUID.

use crate::variables::{Role, Variables};
use gault::{Error, ErrorKind, Result, Scene, World};
use siphasher::sip128::{Hasher128, SipHasher13};
use std::fmt;
use std::hash::Hasher;
use std::path::{Path, PathBuf};

const SCENE_FILE: &str = "scene.toml";
/// Lists the scene's files, one to a line, so that the GUID covers them and nothing else that a
/// host leaves in the folder.
pub(crate) const LIST_FILE: &str = "scene.files";

/// A path below `resources/`, and the file's content.
pub(crate) type Resource = (String, Vec<u8>);

/// A fingerprint of the variables and the scene's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Guid(pub [u8; 16]);

impl Guid {
    pub fn new(variables: &Variables, files: &[Resource]) -> Self {
        let mut hasher = SipHasher13::new();
        let mut add = |bytes: &[u8]| {
            hasher.write(&(bytes.len() as u64).to_le_bytes());
            hasher.write(bytes);
        };
        for variable in variables.iter() {
            add(variable.name.as_bytes());
            add(variable.unit.as_bytes());
            add(&[variable.kind as u8, u8::from(matches!(variable.role, Role::Input(_)))]);
            add(&variable.start.unwrap_or(0.0).to_le_bytes());
        }
        for (name, content) in files {
            add(name.as_bytes());
            add(content);
        }
        Self(hasher.finish128().as_bytes())
    }
}

impl fmt::Display for Guid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hex = format!("{:032x}", u128::from_be_bytes(self.0));
        let groups = [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]];
        write!(out, "{{{}}}", groups.join("-"))
    }
}

/// A packed scene, as the runtime finds it.
pub(crate) struct Model {
    path: PathBuf,
    scene: Scene,
    pub variables: Variables,
    pub guid: Guid,
    /// The scene's own.
    pub start_time: f64,
}

impl Model {
    /// Reads the scene in the folder `resources`. Also returns the outline of its world.
    pub fn load(resources: &Path) -> Result<(Self, World)> {
        let read = |name: &str| {
            let path = resources.join(name);
            std::fs::read(&path).map_err(|cause| {
                Error::new(ErrorKind::File, format!("cannot be read: {cause}")).in_file(&path)
            })
        };
        let files = String::from_utf8_lossy(&read(LIST_FILE)?)
            .lines()
            .map(|name| Ok((name.into(), read(name)?)))
            .collect::<Result<Vec<Resource>>>()?;
        let path = resources.join(SCENE_FILE);
        let scene = Scene::load(&path, &[])?;
        let world = scene.outline()?;
        let variables = Variables::new(&scene, &world)?;
        let guid = Guid::new(&variables, &files);
        Ok((Self { path, scene, variables, guid, start_time: world.time() }, world))
    }

    /// The scene at `start_time`. `given` holds, for each variable, any value that the host set.
    pub fn scene(&self, start_time: f64, given: &[Option<f64>]) -> Result<Scene> {
        let mut scene = if start_time == self.start_time {
            self.scene.clone()
        } else {
            Scene::load(&self.path, &[&format!("simulation.start_time={start_time:e}")])?
        };
        for (variable, &value) in self.variables.iter().zip(given) {
            if let (Role::Parameter, Some(value)) = (variable.role, value) {
                scene.set_parameter(&variable.name, value)?;
            }
        }
        Ok(scene)
    }

    pub fn warnings(&self) -> &[String] {
        self.scene.warnings()
    }
}

/// The content of [`LIST_FILE`].
pub(crate) fn list(files: &[Resource]) -> String {
    files.iter().flat_map(|(name, _)| [name, "\n"]).collect()
}
