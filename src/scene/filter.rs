//! The keys with which a body or a track chooses what it touches.

use crate::error::{Result, in_range};
use crate::id::BodyId;
use crate::rigid::CollisionFilter;
use crate::world::World;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Filter {
    groups: Option<Vec<u32>>,
    ignore_groups: Vec<u32>,
    ignore_soil: bool,
    ignore: Vec<String>,
}

impl Filter {
    pub fn apply(&self, world: &mut World, bodies: &[BodyId]) -> Result<()> {
        self.set(world, bodies).map_err(|error| error.within("collision"))
    }

    fn set(&self, world: &mut World, bodies: &[BodyId]) -> Result<()> {
        let filter = CollisionFilter {
            groups: mask("groups", self.groups.as_deref().unwrap_or(&[1]))?,
            ignore_groups: mask("ignore_groups", &self.ignore_groups)?,
            ignore_soil: self.ignore_soil,
        };
        let ignored = super::body::find_all(world, "ignore", &self.ignore)?;
        bodies.iter().try_for_each(|&body| {
            world.set_collision_filter(body, &filter)?;
            ignored.iter().try_for_each(|&other| world.ignore_pair(body, other, true))
        })
    }
}

fn mask(key: &str, groups: &[u32]) -> Result<u32> {
    (1..).zip(groups).try_fold(0, |mask, (number, &group)| {
        in_range(&format!("{key}[{number}]"), group.into(), 1.0..=32.0)?;
        Ok(mask | 1 << (group - 1))
    })
}
