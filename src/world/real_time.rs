//! Hardware in the loop: steps that ask the system for nothing, and whose work has a bound.

use super::World;
use crate::error::{Result, in_range};
use crate::parallel::Memory;
use serde::{Deserialize, Serialize};

/// Capacities that are given up front. In a Rust program they need [`Allocator`](crate::parallel::Allocator).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RealTimeDef {
    /// The bytes that the world takes as it is made. Its steps allocate from those alone.
    pub memory: f64,
    /// The most columns of a terrain that an internal step looks at for slides. The rest wait.
    pub max_slides: u32,
}

impl Default for RealTimeDef {
    fn default() -> Self {
        Self { memory: 64e6, max_slides: 2000 }
    }
}

impl RealTimeDef {
    pub(super) fn validate(&self) -> Result<()> {
        in_range("memory", self.memory, 1e5..=16e9)?;
        in_range("max_slides", self.max_slides.into(), 1.0..=1e9)
    }
}

impl World {
    /// Takes the memory that its settings ask for, unless it has some.
    pub(super) fn take_memory(&mut self) -> Result<()> {
        let Some(def) = self.state.settings.real_time.as_ref().filter(|_| self.memory.is_none())
        else {
            return Ok(());
        };
        let memory =
            Memory::new(def.memory as usize).map_err(|error| error.within("real_time.memory"))?;
        let entered = memory.enter();
        drop((std::hint::black_box(Box::new(0u8)), entered));
        if memory.usage().0 == 0 {
            self.warnings.push(
                "real_time.memory is not used, since this program's global allocator is not gault::Allocator".into(),
            );
        }
        self.memory = Some(memory);
        Ok(())
    }

    /// For a state that brings its settings with it, which nothing may refuse.
    pub(super) fn take_memory_or_warn(&mut self) {
        if let Err(error) = self.take_memory() {
            self.warnings.push(format!("{error}, so steps allocate from the system"));
        }
    }
}
