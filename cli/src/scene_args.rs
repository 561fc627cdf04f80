//! The arguments of every command that loads a scene.

use crate::console;
use crate::failure::Result;
use gault::Scene;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct SceneArgs {
    /// The scene file
    #[arg(value_name = "SCENE")]
    pub path: PathBuf,
    /// Override a key of the scene, such as simulation.duration=5; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
}

impl SceneArgs {
    /// Loads the scene and shows its warnings.
    pub fn load(&self) -> Result<Scene> {
        let overrides: Vec<_> = self.overrides.iter().map(String::as_str).collect();
        let scene = Scene::load(&self.path, &overrides)?;
        scene.warnings().iter().for_each(console::warn);
        Ok(scene)
    }
}
