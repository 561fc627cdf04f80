//! What a bucket has beyond a blade: the soil in it, and an outside that pushes soil aside.
//!
//! While it digs, the soil behind its edge is a **deadload** that it carries whole, and the wedges
//! lie on a **secondary plate** that turns from its floor towards its mouth as it fills. Clear of
//! the ground, it feels that soil through the particles' own contacts.

use super::ToolDef;
use super::blade::Blade;
use super::profile::Profile;
use super::settling::PACKING;
use super::shell::Shell;
use super::tool_def::Plate;
use crate::granular::{Particle, Particles, sphere_volume};
use crate::math::{Pose, Vec3, to_local};
use crate::rigid::Heap;
use serde::{Deserialize, Serialize};
use std::f64::consts::{FRAC_PI_2, PI};

/// The floor runs to the first corner that is this share of the mouth's height from the edge.
const FLOOR: f64 = 0.25;
/// The secondary plate stays between these rakes. Soil fills the hollow beneath a curled floor.
const RAKES: [f64; 2] = [0.1, PI - 0.25];
/// The plate follows the load in this time (s), since particles come in lumps.
const FILLING_TIME: f64 = 0.2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Bucket {
    /// Its outer shape, or its inner one if it has no deformers.
    profile: Profile,
    pub has_deformers: bool,
    /// Of its inner shape (m³).
    pub capacity: f64,
    /// The floor's angle from the mouth, and its length (m).
    floor: (f64, f64),
    /// The share of its capacity that soil takes.
    pub fill: f64,
    /// The soil in it and heaped on it.
    pub load: Heap,
}

impl Bucket {
    /// `None` for a blade. `def` has been completed.
    pub fn new(def: &ToolDef, plate: &Plate) -> Option<Self> {
        let inner = Profile::of(plate, def.inner_shape.as_ref()?)?;
        let outer = def.outer_shape.as_ref().and_then(|points| Profile::of(plate, points));
        let heel = inner.0.iter().find(|corner| corner.norm() > FLOOR * plate.height)?;
        Some(Self {
            has_deformers: outer.is_some(),
            capacity: inner.area() * (plate.edge[1] - plate.edge[0]).norm(),
            floor: (heel.y.atan2(heel.x), heel.norm()),
            profile: outer.unwrap_or(inner),
            fill: 0.0,
            load: Heap::default(),
        })
    }

    pub fn shell(&self, mouth: &Plate, pose: &Pose) -> Shell {
        Shell::new(mouth, &self.profile, pose)
    }

    /// The plate that is `fill` of the way from the floor to the `mouth`.
    pub fn plate(&self, mouth: &Plate, fill: f64) -> Plate {
        let height = self.floor.1 + (mouth.height - self.floor.1) * fill;
        Plate { height, ..mouth.leaned_back(self.floor.0 * (1.0 - fill)) }
    }

    /// The secondary plate. `None` while the edge stands on end, or the bucket is upside down.
    pub fn blade(&self, mouth: &Plate, pose: &Pose) -> Option<Blade> {
        let floor = Blade::new(&self.plate(mouth, 0.0), pose)?;
        let rake = floor.rake + self.floor.0 * self.fill;
        let plate = self.plate(mouth, self.fill).leaned_back(rake - rake.clamp(RAKES[0], RAKES[1]));
        Blade::new(&plate, pose).filter(|_| (-FRAC_PI_2..RAKES[1]).contains(&floor.rake))
    }

    /// Finds its load, and marks the particles that its floor keeps from the ground.
    pub fn weigh(&mut self, shell: &Shell, pose: &Pose, particles: &mut Particles, step: f64) {
        let (mut load, mut volume) = (Heap::default(), 0.0);
        let edge = shell.corners[0];
        let forward = shell.width.cross(&Vec3::z()).try_normalize(1e-9).unwrap_or_default();
        for particle in particles.iter_mut() {
            let Some(has_floor) = shell.holds(particle) else { continue };
            if has_floor {
                load.add(particle.mass, &to_local(pose, &particle.position));
            }
            // At the edge it also leans on the soil that is about to be cut.
            let at_edge = (particle.position - edge).dot(&forward).abs() < particle.radius;
            particle.sheltered |= has_floor && !at_edge;
            if shell.clearance(&particle.position) < 0.0 {
                volume += sphere_volume(particle.radius) / PACKING;
            }
        }
        self.load = load;
        self.fill +=
            ((volume / self.capacity).min(1.0) - self.fill) * (step / FILLING_TIME).min(1.0);
    }
}

impl Plate {
    /// Turned about its edge, away from its working side.
    fn leaned_back(&self, angle: f64) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self {
            up: self.up * cos - self.normal * sin,
            normal: self.normal * cos + self.up * sin,
            ..*self
        }
    }
}

impl Shell {
    /// If `particle` is within it or in a heap on it: whether a floor is beneath that.
    pub fn holds(&self, particle: &Particle) -> Option<bool> {
        let (at, size) = (particle.position, self.bounds.max - self.bounds.min);
        if (0..2).any(|axis| at[axis] < self.bounds.min[axis] || self.bounds.max[axis] < at[axis]) {
            return None;
        }
        let span = self.span(at.xy())?;
        // No heap is steeper than 45°, but it may lean on a pile ahead of the edge.
        let heap = size.xy().min().min(self.width.norm());
        (span.low..span.high + heap).contains(&at.z).then(|| self.has_floor(&span))
    }
}
