//! One part: its definition, its input, and what it remembers between steps.

use super::def::PartDef;
use super::kind::Values;
use super::network::{Network, Posing, Solution, View};
use super::passage::Passage;
use super::rate::Rate;
use crate::command::{hold, interpolate, validate_table};
use crate::error::{Error, ErrorKind, Result, require};
use crate::id::{Arena, Key};
use crate::rigid::{Body, Joint};
use crate::solver::{BlockId, Law, Row};
use serde::{Deserialize, Serialize};

/// What a port leads to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum End {
    /// Nothing was named. Oil comes and goes there freely, under no pressure.
    #[default]
    Open,
    Shaft(Key),
    Joint(Key),
    Line(Key),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    pub name: String,
    pub def: PartDef,
    /// As it was given, before it saturates.
    pub input: f64,
    pub(super) working: Working,
    /// Its means, integrated since the host's step began.
    sums: Values,
    /// Over the host's last step.
    means: Values,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Working {
    /// What its name leads to, if it is a shaft, a line or a tank.
    pub own: End,
    /// One for each port.
    pub ends: Vec<End>,
    /// Its input, within its range.
    pub input: f64,
    /// Where a spool or a swash plate stands, or the gear that is engaged.
    pub setting: f64,
    pub rows: Vec<KeptRow>,
    pub passages: [Passage; 5],
    /// The speed of each end that is a shaft or a joint, in the present problem.
    #[serde(skip)]
    pub speeds: Vec<Rate>,
    /// A ratio or a displacement that its rows were given in the present problem.
    #[serde(skip)]
    pub gain: f64,
}

/// What a row leaves for the next step.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct KeptRow {
    force: f64,
    /// What it carries, if it is a spring.
    load: f64,
    /// Its mean force over the step just solved.
    #[serde(skip)]
    pub mean: f64,
    #[serde(skip)]
    block: Option<BlockId>,
}

impl Part {
    pub fn validate(def: &PartDef) -> Result<()> {
        def.kind().validate()?;
        let Some(input) = def.kind().input() else { return Ok(()) };
        let (key, (value, table)) = (input.label.0, input.command.split());
        input.check(key, value)?;
        validate_table(key, table, |key, value| input.check(key, value))
    }

    /// `def` is valid, and `ends` are what its ports name.
    pub fn new(name: &str, def: &PartDef, ends: Vec<End>, time: f64) -> Self {
        let mut part = Self {
            name: name.into(),
            def: def.clone(),
            input: 0.0,
            working: Working { ends, ..Working::default() },
            sums: Values::default(),
            means: Values::default(),
        };
        part.take_input(def.kind().input().map_or(0.0, |input| input.command.split().0));
        part.follow_commands(time);
        part
    }

    /// What other parts get by naming it.
    pub fn own(&self) -> End {
        self.working.own
    }

    /// Takes its input from its table, if it has one.
    pub fn follow_commands(&mut self, time: f64) {
        let Some(input) = self.def.kind().input() else { return };
        let look_up = if input.is_whole { hold } else { interpolate };
        if let Some(value) = look_up(input.command.split().1, time) {
            self.take_input(value);
        }
    }

    /// A share saturates, as a host's controller expects; a gear that is not there is refused.
    pub fn command(&mut self, key: &str, value: f64) -> Result<()> {
        let Some(input) = self.def.kind().input() else {
            let why = format!("{} {:?} has no input to command", self.def.noun(), self.name);
            return Err(Error::new(ErrorKind::InvalidCall, why));
        };
        require(key, value, true, "finite")?;
        if input.is_whole {
            input.check(key, value.round())?;
        }
        self.take_input(value);
        Ok(())
    }

    fn take_input(&mut self, value: f64) {
        let Some(input) = self.def.kind().input() else { return };
        let within = value.clamp(*input.range.start(), *input.range.end());
        self.working.input = if input.is_whole { within.round() } else { within };
        self.input = value;
    }

    /// Whether it works on without `end`, as a brake does while it has another shaft.
    pub(super) fn can_lose(&mut self, end: End) -> bool {
        let Working { ends, rows, .. } = &mut self.working;
        match (ends.iter().position(|&own| own == end), &mut self.def) {
            (None, _) => true,
            (Some(index), PartDef::Brake(brake)) if ends.len() > 1 => {
                ends.remove(index);
                brake.shafts.remove(index);
                rows.clear();
                true
            }
            (Some(_), _) => false,
        }
    }

    pub(super) fn take_solution(&mut self, solution: &mut Solution) {
        for kept in &mut self.working.rows {
            *kept = kept.block.map_or_else(KeptRow::default, |block| {
                let row = &solution.problem.rows_of(block)[0];
                let mean = row.impulse / solution.step;
                KeptRow { force: row.force, load: row.law.load(), mean, block: None }
            });
        }
        let means = self.def.kind().take_solution(&mut self.working, solution);
        self.sums.iter_mut().zip(means).for_each(|(sum, mean)| *sum += mean * solution.step);
    }

    pub(super) fn publish(&mut self, duration: f64) {
        self.means = std::mem::take(&mut self.sums).map(|sum| sum / duration);
    }

    pub(super) fn output(&self, index: usize, view: &View) -> f64 {
        let kind = self.def.kind();
        match index.checked_sub(kind.outputs()[0].len()) {
            Some(mean) => self.means[mean],
            None => kind.read(&self.working, view)[index],
        }
    }
}

impl Working {
    pub fn start_step(&mut self, network: &Network, bodies: &Arena<Body>, joints: &Arena<Joint>) {
        self.speeds.resize_with(self.ends.len(), Rate::default);
        for (speed, end) in self.speeds.iter_mut().zip(&self.ends) {
            speed.clear();
            match *end {
                End::Shaft(key) => {
                    network.shafts[key]
                        .node
                        .into_iter()
                        .for_each(|node| speed.add_scalar(node, 1.0));
                }
                End::Joint(key) => {
                    for (link, [known]) in joints[key].position_sides(bodies) {
                        link.into_iter().for_each(|(node, [row])| speed.add_link(node, row));
                        speed.add_known(known);
                    }
                }
                End::Line(_) | End::Open => {}
            }
        }
    }

    /// Poses its row number `slot`, along the sum of `weights`, each an end and its speed's factor.
    pub fn add_row(
        &mut self,
        posing: &mut Posing,
        slot: usize,
        weights: &[(usize, f64)],
        row: Row,
    ) {
        let mut rate = Rate::default();
        weights.iter().for_each(|&(end, weight)| rate.add(&self.speeds[end], weight));
        if self.rows.len() <= slot {
            self.rows.resize(slot + 1, KeptRow::default());
        }
        let kept = &mut self.rows[slot];
        let law = match row.law {
            Law::Spring { stiffness, damping_time, .. } => {
                let load = kept.load.clamp(row.bounds[0], row.bounds[1]);
                Law::Spring { load, stiffness, damping_time }
            }
            other => other,
        };
        kept.block = Some(rate.constrain(posing.problem, Row { law, force: kept.force, ..row }));
    }

    /// The mean force of row number `slot` in the step just solved; none if it was not posed.
    pub fn force(&self, slot: usize) -> f64 {
        self.rows.get(slot).map_or(0.0, |kept| kept.mean)
    }

    /// The mean speed of end number `end` in the step just solved.
    pub fn mean_speed(&self, end: usize, solution: &Solution) -> f64 {
        self.speeds[end].mean(solution.problem, solution.step)
    }
}
