//! Drivelines and hydraulics against closed forms and conservation laws, through scenes and signals.

#[path = "../rigs/mod.rs"]
mod rigs;

mod drivelines;
mod editing;
mod engines;
mod hydraulics;
mod refusals;
mod valves;

use gault::{Result, Scene, Signals, World};

const STEPS: [f64; 4] = [0.001, 0.005, 0.01, 0.02];
const GRAVITY: f64 = 9.81;

fn load(step: f64, text: &str, overrides: &[&str]) -> Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rig.toml");
    std::fs::write(&path, format!("format = 1\nsimulation.step = {step:?}\n{text}")).unwrap();
    Scene::load(path, overrides)
}

struct Rig {
    world: World,
    signals: Signals,
}

impl Rig {
    fn new(step: f64, text: &str, overrides: &[&str]) -> Self {
        let scene = load(step, text, overrides).unwrap_or_else(|error| panic!("{error}"));
        let world = scene.build().unwrap();
        Self { signals: Signals::of(&world), world }
    }

    fn get(&self, name: &str) -> f64 {
        self.signals[self.signals.find(name).unwrap()].get(&self.world).unwrap()
    }

    fn set(&mut self, name: &str, value: f64) -> &mut Self {
        self.signals[self.signals.find(name).unwrap()].set(&mut self.world, value).unwrap();
        self
    }

    /// Follows the scene's tables, and calls `watch` after each step. No step may need a fallback.
    fn watch(&mut self, duration: f64, mut watch: impl FnMut(&Self)) -> &mut Self {
        let step = self.world.settings().step;
        for _ in 0..(duration / step).round() as usize {
            self.world.follow_paths(step).unwrap();
            self.world.step(step).unwrap();
            assert_eq!(self.world.statistics().fallbacks, 0, "at {} s", self.world.time());
            watch(self);
        }
        self
    }

    fn run(&mut self, duration: f64) -> &mut Self {
        self.watch(duration, |_| {})
    }

    /// The signal is `expected`, to the share `tolerance` of that.
    #[track_caller]
    fn expect(&self, name: &str, expected: f64, tolerance: f64) {
        self.expect_within(name, expected, tolerance * expected.abs());
    }

    #[track_caller]
    fn expect_within(&self, name: &str, expected: f64, margin: f64) {
        let (found, time, step) = (self.get(name), self.world.time(), self.world.settings().step);
        let near = (found - expected).abs() <= margin;
        assert!(near, "{name} is {found} for {expected} at {time} s, in steps of {step} s");
    }
}

/// A body `NAME_wheel` on a hinge `name` to the world, whose motor gives `torque`.
fn wheel(name: &str, inertia: f64, torque: f64) -> String {
    format!(
        "body.{name}_wheel = {{ mass = 1, inertia = [{inertia:?}, {inertia:?}, {inertia:?}] }}
         joint.{name} = {{ type = 'hinge', bodies = ['{name}_wheel'], anchor = [0, 0, 0], \
           axis = [0, 0, 1], motor = {{ effort = {torque:?}, max_effort = 1e9 }} }}\n"
    )
}

/// The same, held at `speed`.
fn dynamometer(name: &str, speed: f64) -> String {
    wheel(name, 1.0, speed).replace("effort = ", "speed = ").replace("max_speed", "max_effort")
}

/// The faces of the piston of [`ram`] (m²).
const CAP: f64 = std::f64::consts::FRAC_PI_4 * 0.1 * 0.1;
const ANNULUS: f64 = CAP * (1.0 - 0.6 * 0.6);

/// A cylinder `name` between lines `NAME_a` and `NAME_b`, halfway along a stroke of 1 m. It pushes
/// `mass` along `axis`.
fn ram(name: &str, mass: f64, axis: [i32; 3]) -> String {
    format!(
        "body.{name}_load = {{ mass = {mass:?}, inertia = [{mass:?}, {mass:?}, {mass:?}] }}
         joint.{name}_slide = {{ type = 'prismatic', bodies = ['{name}_load'], anchor = [0, 0, 0], \
           axis = {axis:?}, limits = [-0.5, 0.5] }}
         line.{name}_a = {{}}
         line.{name}_b = {{}}
         cylinder.{name} = {{ joint = '{name}_slide', a = '{name}_a', b = '{name}_b', bore = 0.1, \
           rod = 0.06 }}\n"
    )
}

const LEVEL: [i32; 3] = [1, 0, 0];
const UP: [i32; 3] = [0, 0, 1];
const DOWN: [i32; 3] = [0, 0, -1];

/// A valve `NAME_valve` from the line `supply` to the lines of the [`ram`] `name`, which passes
/// 1 l/s under 1 MPa.
fn valve(name: &str) -> String {
    format!(
        "valve.{name}_valve = {{ supply = 'supply', a = '{name}_a', b = '{name}_b', \
           rated_flow = 1e-3 }}\n"
    )
}

/// 1 l/s into the line `supply`, with a relief valve at 20 MPa.
const POWER_PACK: &str = "
    line.supply = {}
    pump.pump = { outlet = 'supply', flow = 1e-3 }
    relief_valve.relief = { inlet = 'supply', pressure = 20e6 }\n";
