//! The account of where a terrain's soil is. Soil changes form only through it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Resting,
    Fluid,
    Particle,
    Lost,
}

/// Where a terrain's soil is, in kg.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SoilMass {
    /// In its columns.
    pub resting: f64,
    /// Dug, but too little in one place to make a particle.
    pub fluidised: f64,
    /// In its particles.
    pub particles: f64,
    /// Gone over its edge.
    pub lost: f64,
}

impl SoilMass {
    /// The part in motion.
    pub fn moving(&self) -> f64 {
        self.fluidised + self.particles
    }

    /// All that the terrain holds. With `lost`, it never changes.
    pub fn held(&self) -> f64 {
        self.resting + self.moving()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Ledger {
    initial: f64,
    /// What each form has gained, kept apart from the vast initial mass so that grams count.
    gains: [f64; 4],
}

impl Ledger {
    pub fn new(initial: f64) -> Self {
        Self { initial, gains: [0.0; 4] }
    }

    pub fn transfer(&mut self, from: Form, to: Form, mass: f64) {
        self.gains[from as usize] -= mass;
        self.gains[to as usize] += mass;
    }

    /// Once nothing is left in `form`, what remains on its account is rounding.
    pub fn close(&mut self, form: Form) {
        self.transfer(form, Form::Resting, self.gains[form as usize]);
    }

    pub fn balance(&self) -> SoilMass {
        let [resting, fluidised, particles, lost] = self.gains;
        SoilMass { resting: self.initial + resting, fluidised: fluidised.max(0.0), particles, lost }
    }
}
