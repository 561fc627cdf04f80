//! One running FMU, whatever the version of the standard that drives it.

use crate::RUNTIME_MARK;
use crate::model::Model;
use crate::state::{Built, Mode, Progress, State};
use crate::unloading::ThreadPermit;
use crate::variables::{Role, Type, Variables};
use gault::{Error, ErrorKind, Result, Signals, World};
use std::path::Path;

/// A call that returns an error has changed nothing, except a step in which the world diverges.
pub(crate) struct Instance {
    model: Model,
    progress: Progress,
    world: World,
    /// Those of `world`.
    signals: Signals,
    warnings: Vec<String>,
    /// After `world`, so that its threads are joined first.
    permit: Option<ThreadPermit>,
}

impl Instance {
    /// An instance of the scene in the folder `resources`, if `guid` is that scene's.
    pub fn new(resources: &Path, guid: &str) -> Result<Self> {
        let (model, world) = Model::load(resources)?;
        if !guid.eq_ignore_ascii_case(&model.guid.to_string()) {
            let why = format!(
                "is {guid:?}, but {RUNTIME_MARK} finds {} for the scene in {}; \
                 pack the FMU again instead of editing it",
                model.guid,
                resources.display()
            );
            return Err(Error::invalid("the GUID", why));
        }
        Ok(Self {
            progress: Progress { built: Built::of_outline(&world), ..Progress::new(&model) },
            signals: Signals::of(&world),
            warnings: model.warnings().to_vec(),
            world,
            model,
            permit: None,
        })
    }

    pub fn set_up(&mut self, start_time: f64, stop_time: Option<f64>) -> Result<()> {
        self.require(&[Mode::Instantiated])?;
        finite("the start time", start_time)?;
        if let Some(stop) = stop_time.filter(|stop| stop.is_nan() || *stop < start_time) {
            let why = format!("is {stop}; it must not be before the start time, {start_time}");
            return Err(Error::invalid("the stop time", why));
        }
        let progress = &mut self.progress;
        if start_time != progress.start_time {
            progress.built = Built::Outdated;
        }
        (progress.start_time, progress.time) = (start_time, start_time);
        progress.stop_time = stop_time;
        Ok(())
    }

    pub fn enter_initialization(&mut self) -> Result<()> {
        self.require(&[Mode::Instantiated])?;
        self.progress.mode = Mode::Initializing;
        Ok(())
    }

    pub fn exit_initialization(&mut self) -> Result<()> {
        self.require(&[Mode::Initializing])?;
        // A bad number is refused before a new world takes the old one's place.
        self.start_threads()?;
        self.build(Built::Whole)?;
        self.start_threads()?;
        for (variable, given) in self.model.variables.iter().zip(&mut self.progress.given) {
            if let (Role::Input(signal), None) = (variable.role, *given) {
                *given = Some(self.signals[signal].get(&self.world)?);
            }
        }
        self.progress.mode = Mode::Stepping;
        Ok(())
    }

    /// Advances by `duration` from `time`, where the last step ended.
    pub fn step(&mut self, time: f64, duration: f64) -> Result<()> {
        self.require(&[Mode::Stepping])?;
        self.check_step(time, duration)?;
        if duration == 0.0 {
            return Ok(());
        }
        let mut before = Vec::new();
        // The world moves a body's inputs on with the body, but an FMU's inputs hold.
        for (variable, &given) in self.model.variables.iter().zip(&self.progress.given) {
            if let (Role::Input(signal), Some(value)) = (variable.role, given) {
                before.push((signal, self.signals[signal].get(&self.world)?));
                self.signals[signal].set(&mut self.world, value)?;
            }
        }
        let rates: Vec<_> = self
            .progress
            .rates
            .iter()
            .map(|&(signal, rate)| (&self.signals[signal], rate))
            .collect();
        self.world.step_with_rates(duration, &rates).inspect_err(|error| {
            if error.kind() == ErrorKind::Diverged {
                return self.fail();
            }
            for (signal, value) in before {
                let _ = self.signals[signal].set(&mut self.world, value);
            }
        })?;
        self.progress.time = time + duration;
        self.progress.rates.clear();
        Ok(())
    }

    fn check_step(&self, time: f64, duration: f64) -> Result<()> {
        let Progress { start_time, stop_time, time: expected, .. } = self.progress;
        if !(duration >= 0.0 && duration.is_finite()) {
            let why = format!("is {duration}; it must be zero or a positive number of seconds");
            return Err(Error::invalid("the step size", why));
        }
        let slack = time_slack(start_time, expected);
        if time.is_nan() || (time - expected).abs() > slack {
            let why = format!(
                "is {time}, but the FMU is at {expected}; to go back, set a state saved earlier"
            );
            return Err(Error::invalid("the communication point", why));
        }
        match stop_time {
            Some(stop) if time + duration > stop + time_slack(start_time, stop) => {
                let why = format!("would end at {}, after the stop time, {stop}", time + duration);
                Err(Error::invalid("the step", why))
            }
            _ => Ok(()),
        }
    }

    pub fn terminate(&mut self) -> Result<()> {
        self.require(&[Mode::Stepping])?;
        self.progress.mode = Mode::Terminated;
        Ok(())
    }

    /// Becomes as it was when new, from any mode.
    pub fn reset(&mut self) -> Result<()> {
        self.progress = Progress::new(&self.model);
        self.build(Built::Outline)
    }

    /// Refuses further steps until a reset or a restore.
    pub fn fail(&mut self) {
        self.progress.mode = Mode::Failed;
    }

    /// Where the last step ended, on the host's clock.
    pub fn time(&self) -> f64 {
        self.progress.time
    }

    pub fn variables(&self) -> &Variables {
        &self.model.variables
    }

    pub fn get(&mut self, kind: Type, reference: u32) -> Result<f64> {
        let place = self.model.variables.place(reference, kind)?;
        match (self.model.variables[place].role, self.progress.given[place]) {
            (role @ (Role::Input(signal) | Role::Output(signal)), None) => {
                self.build(if role == Role::Input(signal) {
                    Built::Outline
                } else {
                    Built::Whole
                })?;
                self.signals[signal].get(&self.world)
            }
            _ => Ok(self.setting(place)),
        }
    }

    /// Sets all of the variables, or none.
    pub fn set(
        &mut self,
        kind: Type,
        values: impl Iterator<Item = (u32, f64)> + Clone,
    ) -> Result<()> {
        for (reference, value) in values.clone() {
            self.check_value(self.model.variables.place(reference, kind)?, value)?;
        }
        for (reference, value) in values {
            let place = self.model.variables.place(reference, kind)?;
            match self.model.variables[place].role {
                Role::Parameter if value == self.setting(place) => continue,
                Role::Parameter => self.progress.built = Built::Outdated,
                _ => {}
            }
            self.progress.given[place] = Some(value);
        }
        Ok(())
    }

    /// Gives inputs their derivatives for the next step, all or none. Only first ones are used.
    pub fn set_derivatives(
        &mut self,
        references: &[u32],
        orders: &[i32],
        values: &[f64],
    ) -> Result<()> {
        self.require(&[Mode::Instantiated, Mode::Initializing, Mode::Stepping])?;
        let mut rates = self.progress.rates.clone();
        for ((&reference, &order), &value) in references.iter().zip(orders).zip(values) {
            let variable =
                &self.model.variables[self.model.variables.place(reference, Type::Real)?];
            let Role::Input(signal) = variable.role else {
                return Err(
                    Error::new(ErrorKind::InvalidCall, "is not an input").within(&variable.name)
                );
            };
            self.signals[signal].check_rate(value)?;
            if order < 1 {
                return Err(Error::invalid("order", format!("is {order}; it must be at least 1")));
            } else if order == 1 {
                rates.retain(|known| known.0 != signal);
                rates.push((signal, value));
            }
        }
        self.progress.rates = rates;
        Ok(())
    }

    /// Parameters arrive in any order, so their ranges are checked when the world is built.
    fn check_value(&mut self, place: usize, value: f64) -> Result<()> {
        self.require(&[Mode::Instantiated, Mode::Initializing, Mode::Stepping])?;
        let variable = &self.model.variables[place];
        let refuse = |why| Err(Error::new(ErrorKind::InvalidCall, why).within(&variable.name));
        finite(&variable.name, value)?;
        match variable.role {
            Role::Output(_) => refuse("is an output; it cannot be set"),
            Role::Input(signal) => {
                let signal = &self.signals[signal];
                let before = signal.get(&self.world)?;
                signal.set(&mut self.world, value)?;
                // The next step sets it in any case, so a failure to put it back does no harm.
                let _ = signal.set(&mut self.world, before);
                Ok(())
            }
            _ if self.progress.mode == Mode::Stepping && value != self.setting(place) => {
                refuse("is fixed after initialisation; reset the FMU to change it")
            }
            Role::Parameter | Role::Threads => Ok(()),
        }
    }

    /// The value that the host gave, or else the start value.
    fn setting(&self, place: usize) -> f64 {
        self.progress.given[place].or(self.model.variables[place].start).unwrap_or(0.0)
    }

    pub fn state(&self) -> State {
        State {
            guid: self.model.guid,
            progress: self.progress.clone(),
            world: self.world.snapshot(),
        }
    }

    pub fn read_state(&self, bytes: &[u8]) -> Result<State> {
        State::from_bytes(bytes, &self.model)
    }

    /// Continues from `state`, in the mode that it was saved in. `threads` stays as it is.
    pub fn restore(&mut self, mut state: State) -> Result<()> {
        if state.progress.mode == Mode::Stepping {
            self.start_threads()?;
        }
        let threads = self.model.variables.threads();
        state.progress.given[threads] = self.progress.given[threads];
        self.progress = state.progress;
        self.world.restore_snapshot(state.world);
        self.signals = Signals::of(&self.world);
        Ok(())
    }

    /// Hands over the warnings raised since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        let mut warnings = std::mem::take(&mut self.warnings);
        warnings.extend(self.world.take_warnings());
        warnings
    }

    /// Brings the world to at least the stage `wanted`.
    fn build(&mut self, wanted: Built) -> Result<()> {
        if self.progress.built < wanted {
            let scene = self.model.scene(self.progress.start_time, &self.progress.given)?;
            let is_whole = wanted == Built::Whole;
            self.world = if is_whole { scene.build()? } else { scene.outline()? };
            self.progress.built = Built::of_outline(&self.world).max(wanted);
            self.signals = Signals::of(&self.world);
        }
        Ok(())
    }

    fn start_threads(&mut self) -> Result<()> {
        let threads = self.setting(self.model.variables.threads());
        if threads < 0.0 {
            return Err(Error::invalid("threads", format!("is {threads}; it must be at least 1")));
        }
        let (world, threads) = (&mut self.world, threads as usize);
        if threads == world.threads() {
            return Ok(());
        }
        self.permit = Some(ThreadPermit::new()?);
        world.set_threads(threads)
    }

    fn require(&self, modes: &[Mode]) -> Result<()> {
        let why = match self.progress.mode {
            mode if modes.contains(&mode) => return Ok(()),
            Mode::Instantiated => "has not entered initialisation mode yet",
            Mode::Initializing => "is in initialisation mode",
            Mode::Stepping => "is initialised already; reset it to start again",
            Mode::Terminated => "has terminated; reset it, or set a saved state",
            Mode::Failed => "has failed; reset it, or set a saved state",
        };
        Err(Error::new(ErrorKind::InvalidCall, format!("the call is out of order: the FMU {why}")))
    }
}

fn finite(name: &str, value: f64) -> Result<()> {
    if value.is_finite() {
        return Ok(());
    }
    Err(Error::invalid(name, format!("is {value}; it must be finite")))
}

/// How far (s) a host's clock may be from `time` and still mean it.
fn time_slack(start_time: f64, time: f64) -> f64 {
    /// Of the time run so far, or of a second: enough for a clock in single precision.
    const RELATIVE: f64 = 1e-6;
    RELATIVE * (time - start_time).max(1.0) + 4.0 * f64::EPSILON * time.abs()
}
