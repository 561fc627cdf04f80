//! The account of where each of a terrain's soils is. Soil changes form only through it.

use super::mix::{Kind, Mix};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Resting,
    Fluid,
    Particle,
    Lost,
    /// Another terrain, a source, a buried body's place, or the host.
    Elsewhere,
}

/// Where a terrain's soil is, in kg. `held() + lost - received` never changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SoilMass {
    /// In its columns.
    pub resting: f64,
    /// Dug, but too little in one place to make a particle.
    pub fluidised: f64,
    /// In its particles, those that ride in bodies included.
    pub particles: f64,
    /// Fallen from its edge, and past every terrain.
    pub lost: f64,
    /// What came from other terrains, sources and the host, less what went to them or made way for
    /// buried bodies.
    pub received: f64,
}

impl SoilMass {
    /// The part that is not in its columns.
    pub fn moving(&self) -> f64 {
        self.fluidised + self.particles
    }

    /// All that the terrain holds.
    pub fn held(&self) -> f64 {
        self.resting + self.moving()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Ledger {
    pub initial: Mix,
    /// What each form has gained, by kind. It is kept apart from the vast initial mass so that
    /// grams count.
    gains: Vec<[f64; 5]>,
}

impl Ledger {
    pub fn new(initial: Mix) -> Self {
        Self { initial, gains: Vec::new() }
    }

    pub fn transfer(&mut self, from: Form, to: Form, mix: &Mix) {
        for (kind, mass) in mix.parts() {
            self.gains.resize(self.gains.len().max(kind + 1), [0.0; 5]);
            self.gains[kind][from as usize] -= mass;
            self.gains[kind][to as usize] += mass;
        }
    }

    /// Once nothing is left in `form`, what remains on its account is rounding.
    pub fn close(&mut self, form: Form) {
        for gains in &mut self.gains {
            gains[Form::Resting as usize] += std::mem::take(&mut gains[form as usize]);
        }
    }

    /// Of one kind, or of all.
    pub fn balance(&self, wanted: Option<Kind>) -> SoilMass {
        let accounts = (0..).zip(&self.gains).filter(|it| wanted.is_none_or(|kind| kind == it.0));
        let [resting, fluidised, particles, lost, elsewhere] = accounts
            .fold([0.0; 5], |sum, (_, gains)| std::array::from_fn(|form| sum[form] + gains[form]));
        SoilMass {
            resting: self.initial.mass_of(wanted) + resting,
            fluidised: fluidised.max(0.0),
            particles,
            lost,
            received: 0.0 - elsewhere,
        }
    }
}
