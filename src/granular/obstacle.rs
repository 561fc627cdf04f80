//! A body as the particles' solve sees it.
//!
//! A bucket touches thousands of particles, and as one slot it would need a colour for each. So
//! each contact gets a stand-in of its own. Those of a dynamic body split its mass between them
//! and are brought back into step after every sweep (Tonge, Benevolenski and Voroshilov 2012).

use crate::math::{Load, Mat3, Twist, Vec3};

pub(crate) struct Obstacle {
    /// Of mass.
    pub center: Vec3,
    /// The inverses of mass and inertia, if forces move it.
    pub mobility: Option<(f64, Mat3)>,
    /// The load, about `center`, that its velocity already allows for.
    pub expected: Load,
    /// About `center`, from the substeps so far.
    pub impulse: Load,
    /// How much further than expected `center` has moved in them.
    pub drift: Vec3,
    /// About `center`, from the present substep.
    pub(super) pending: Load,
    pub(super) contacts: u32,
}

impl Obstacle {
    pub fn new(center: Vec3, mobility: Option<(f64, Mat3)>, expected: Load) -> Self {
        Self {
            center,
            mobility,
            expected,
            impulse: Load::default(),
            drift: Vec3::zeros(),
            pending: Load::default(),
            contacts: 0,
        }
    }

    /// The inverse mass and inertia of a stand-in at `point`. Too large slows convergence; too
    /// small would overshoot.
    pub(super) fn share(&self, point: &Vec3) -> [f64; 2] {
        let Some((inverse_mass, inverse_inertia)) = self.mobility else {
            return [0.0; 2];
        };
        let (count, turning) = (f64::from(self.contacts), inverse_inertia.norm());
        [count * (inverse_mass + turning * (point - self.center).norm_squared()), count * turning]
    }

    /// How much faster it moves than expected, `elapsed` seconds into the step.
    pub fn surprise(&self, elapsed: f64) -> Twist {
        self.mobility.map_or_else(Twist::default, |(inverse_mass, inverse_inertia)| Twist {
            linear: (self.impulse.force + self.pending.force - self.expected.force * elapsed)
                * inverse_mass,
            angular: inverse_inertia
                * (self.impulse.torque + self.pending.torque - self.expected.torque * elapsed),
        })
    }
}
