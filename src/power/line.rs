//! A volume of oil: one spring row, whose force is the pressure and whose rate is the net outflow.

use super::rate::Rate;
use crate::solver::{BlockId, Law, Problem, Row};
use serde::{Deserialize, Serialize};

/// Rows hold a pressure as its force on a piston of this area (m²), and a flow as that piston's
/// speed, so that they are of a size with the bodies' rows and share the solver's tolerances.
pub(super) const PISTON: f64 = 1e-3;
/// No pressure (Pa) is lower; all are measured from the atmosphere's.
pub(super) const VACUUM: f64 = -101_325.0;
/// No pressure (Pa) is higher. Being finite, it also keeps oil out of impacts, as befits a spring.
pub(super) const MAX_PRESSURE: f64 = 1e9;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Line {
    /// `None` for a tank, whose pressure is fixed.
    spring: Option<OilSpring>,
    /// The volume that its oil would have under no pressure (m³). Only flows change it.
    pub oil: f64,
    /// Its own volume and that of its cylinders' chambers (m³).
    pub space: f64,
    pub pressure: f64,
    #[serde(skip)]
    pub mean_pressure: f64,
    /// Gathered anew for each measurement (m³).
    #[serde(skip)]
    pub chambers: f64,
    /// Δp / q² of the open centres that it feeds, gathered anew for each step.
    #[serde(skip)]
    pub centers: Option<f64>,
    /// What shut valves keep its pressure between in this step, if any do.
    #[serde(skip)]
    fence: Option<[f64; 2]>,
    /// Flows out and the growth of its chambers, over [`PISTON`].
    #[serde(skip)]
    outflow: Rate,
    #[serde(skip)]
    block: Option<BlockId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct OilSpring {
    pub volume: f64,
    pub bulk_modulus: f64,
    pub damping_time: f64,
}

impl Line {
    pub fn new(spring: OilSpring, pressure: f64) -> Self {
        let oil = spring.volume * (1.0 + pressure / spring.bulk_modulus);
        Self { spring: Some(spring), oil, space: spring.volume, pressure, ..Self::default() }
    }

    pub fn tank(pressure: f64) -> Self {
        Self { pressure, ..Self::default() }
    }

    pub fn is_bursting(&self) -> bool {
        self.pressure > MAX_PRESSURE * (1.0 - 1e-9)
    }

    /// The share of what a pump or a motor draws from it that is oil rather than void.
    pub fn fill(&self) -> f64 {
        match self.spring {
            Some(_) if self.pressure < VACUUM * (1.0 - 1e-9) => {
                (self.oil / self.space).clamp(0.0, 1.0)
            }
            _ => 1.0,
        }
    }

    /// Pressure per volume of oil (Pa/m³); none for a tank.
    pub fn stiffness(&self) -> Option<f64> {
        self.spring.map(|spring| spring.bulk_modulus / self.space)
    }

    /// Keeps its pressure between `least` and `most` in this step. Its oil stays in it.
    pub fn fence(&mut self, least: f64, most: f64) {
        let [floor, ceiling] = self.fence.unwrap_or([VACUUM, MAX_PRESSURE]);
        self.fence = Some([floor.max(least), ceiling.min(most)]);
    }

    /// Takes the chambers as gathered, and keeps its oil.
    pub fn follow(&mut self) {
        let own = self.spring.map_or(0.0, |spring| spring.volume);
        let space = own + std::mem::take(&mut self.chambers);
        // A piston that is forced far past its stop must not leave the oil no room at all.
        self.space = if self.spring.is_some() { space.max(own / 10.0) } else { space };
    }

    /// Takes the chambers as gathered, and keeps its pressure.
    pub fn refit(&mut self) {
        let before = self.space;
        self.follow();
        match self.spring {
            Some(_) => self.oil *= self.space / before,
            None => self.oil += self.space - before,
        }
    }

    /// Lets `weight` times `rate` (m³/s) leave it in this step.
    pub fn drain(&mut self, rate: &Rate, weight: f64) {
        self.outflow.add(rate, weight / PISTON);
    }

    pub fn add_row(&mut self, problem: &mut Problem) {
        let fence = self.fence.take().unwrap_or([VACUUM, MAX_PRESSURE]);
        let (law, bounds) = match self.spring {
            Some(OilSpring { bulk_modulus, damping_time, .. }) => {
                // Below vacuum this is a void, which must be filled before the pressure rises.
                let load = bulk_modulus * (self.oil / self.space - 1.0) * PISTON;
                let stiffness = bulk_modulus / self.space * PISTON * PISTON;
                (Law::Spring { load, stiffness, damping_time }, fence)
            }
            None => (Law::Velocity { compliance: 1.0 }, [self.pressure; 2]),
        };
        let bounds = bounds.map(|pressure| pressure * PISTON);
        let row = Row { bounds, ..Row::new(law, 0.0, self.pressure * PISTON) };
        self.block = (bounds != [0.0; 2]).then(|| self.outflow.constrain(problem, row));
        self.outflow.clear();
    }

    pub fn take_solution(&mut self, problem: &Problem, step: f64) {
        self.mean_pressure = self.pressure;
        if let (Some(block), Some(_)) = (self.block, self.spring) {
            let row = &problem.rows_of(block)[0];
            (self.pressure, self.mean_pressure) = (row.force / PISTON, row.impulse / step / PISTON);
        }
    }
}
