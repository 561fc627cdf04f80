//! The machines in `scenes/machines/`, driven by their inputs. Speeds and ranges are held to those
//! of real machines of their class.

use crate::own;
use gault::{Scene, Signals, World};
use std::ops::Range;

const STEP: f64 = 0.01;
const MAX_GAP: f64 = 1e-3;

struct Machine {
    world: World,
    signals: Signals,
}

impl Machine {
    /// One that has settled on level gravel.
    fn new(name: &str) -> Self {
        let ground = "terrain.ground={ soil = 'gravel-1', size = [120, 40] }";
        let path = own(&format!("machines/{name}.toml"));
        let scene = Scene::load(path, &[&format!("simulation.step={STEP}"), ground]).unwrap();
        let mut machine = Self::of(&scene);
        machine.hold(&[], 2.0);
        machine
    }

    fn of(scene: &Scene) -> Self {
        assert_eq!(scene.warnings(), [""; 0]);
        let world = scene.build().unwrap();
        Self { signals: Signals::of(&world), world }
    }

    fn get(&self, name: &str) -> f64 {
        self.signals[self.signals.find(name).unwrap()].get(&self.world).unwrap()
    }

    /// Every step of every test holds the joints together and the tracks on.
    fn step(&mut self) {
        let world = &mut self.world;
        world.step(STEP).unwrap();
        for joint in world.joints() {
            let (name, gap) =
                (world.joint_name(joint).unwrap(), world.joint_report(joint).unwrap().gap);
            assert!(gap < MAX_GAP, "{name:?} is {gap} m apart at {:.2} s", world.time());
        }
        for track in world.tracks() {
            let state = world.track_report(track).unwrap();
            assert!(!state.is_shed, "{state:?} at {:.2} s", world.time());
        }
    }

    /// Sets inputs, which stay as they are set, and runs on.
    fn hold(&mut self, inputs: &[(&str, f64)], seconds: f64) {
        for &(name, value) in inputs {
            self.signals[self.signals.find(name).unwrap()].set(&mut self.world, value).unwrap();
        }
        (0..(seconds / STEP).round() as usize).for_each(|_| self.step());
    }

    /// The mean rate of `signal` over half a second, once `inputs` have been held for `seconds`.
    fn rate(&mut self, inputs: &[(&str, f64)], seconds: f64, signal: &str) -> f64 {
        self.hold(inputs, seconds);
        let before = self.get(signal);
        self.hold(&[], 0.5);
        (self.get(signal) - before) / 0.5
    }

    /// A valve moves its joint each way as fast as `speeds`, the others not at all, and holds it.
    #[track_caller]
    fn assert_lever(&mut self, valve: &str, joint: &str, others: &[&str], speeds: Range<f64>) {
        let (input, position) = (format!("{valve}.opening"), format!("{joint}.position"));
        let places = |machine: &Self| -> Vec<f64> {
            others.iter().map(|other| machine.get(&format!("{other}.position"))).collect()
        };
        let before = places(self);
        for (sign, seconds) in [(1.0, 0.6), (-1.0, 0.4)] {
            let speed = sign * self.rate(&[(&input, sign)], seconds, &position);
            assert_within(&format!("{joint} at {sign}"), speed, speeds.clone());
            let creep = self.rate(&[(&input, 0.0)], 2.0, &position);
            assert_within(&format!("{joint} held"), creep.abs(), 0.0..0.05 * speeds.start);
        }
        for ((other, before), after) in others.iter().zip(before).zip(places(self)) {
            assert_within(other, (after - before).abs(), 0.0..0.02);
        }
    }

    /// Runs a valve's rams to their end, and says where `signal` then is.
    fn end(&mut self, valve: &str, opening: f64, seconds: f64, signal: &str) -> f64 {
        let input = format!("{valve}.opening");
        self.hold(&[(&input, opening)], seconds);
        self.hold(&[(&input, 0.0)], 0.5);
        self.get(signal)
    }

    /// Only wheels and tracks touch anything, so no part of a linkage has run into another.
    #[track_caller]
    fn assert_clear(&self) {
        for body in self.world.bodies() {
            let name = self.world.body_name(body).unwrap();
            let runs = name.is_empty() || name.contains('.') || name.ends_with("wheel");
            let force = self.world.body_wrench(body).unwrap().force;
            assert!(runs || force == [0.0; 3], "{name} is touched with {force:?} N");
        }
    }

    /// The angle from the world's x axis to that of `body`, seen from above.
    fn heading(&self, body: &str) -> f64 {
        let [w, z] = [1, 4].map(|part| self.get(&format!("{body}.orientation[{part}]")));
        2.0 * z.atan2(w)
    }

    /// Both tracks drive it either way at `speeds`, and opposed ones turn it on the spot.
    #[track_caller]
    fn assert_crawls(&mut self, [left, right]: [&str; 2], body: &str, speeds: Range<f64>) {
        let along = format!("{body}.position[1]");
        for sign in [1.0, -1.0] {
            for share in [0.25, 0.5, 0.75] {
                self.hold(&[(left, sign * share), (right, sign * share)], 0.2);
            }
            let speed = self.rate(&[(left, sign), (right, sign)], 1.0, &along);
            assert_within("travel", sign * speed, speeds.clone());
            self.hold(&[(left, sign * 0.5), (right, sign * 0.5)], 0.3);
            self.hold(&[(left, 0.0), (right, 0.0)], 1.0);
        }
        assert_within("heading", self.heading(body), -0.02..0.02);
        self.hold(&[(left, -0.5), (right, 0.5)], 2.0);
        assert_within("turn", self.heading(body), 0.3..2.0);
    }
}

#[track_caller]
fn assert_within(what: &str, value: f64, range: Range<f64>) {
    assert!(range.contains(&value), "{what} is {value}, outside {range:?}");
}

#[test]
fn each_machine_stands_still_with_its_inputs_at_rest() {
    for (name, tool) in
        [("excavator", "bucket"), ("wheel_loader", "bucket"), ("bulldozer", "blade")]
    {
        let mut machine = Machine::new(name);
        // It rocks for a while after being set down on soft ground.
        machine.hold(&[], 8.0);
        let places = |machine: &Machine| -> Vec<_> {
            let bodies = machine.world.bodies();
            bodies.map(|body| machine.world.body_state(body).unwrap().position).collect()
        };
        let before = places(&machine);
        machine.hold(&[], 4.0);
        for (before, after) in before.iter().flatten().zip(places(&machine).iter().flatten()) {
            assert_within(name, after - before, -1e-3..1e-3);
        }
        machine.assert_clear();
        assert_eq!(machine.get(&format!("{tool}.payload")), 0.0);
    }
}

#[test]
fn the_excavators_valves_each_move_their_own_joint() {
    let mut digger = Machine::new("excavator");
    digger.end("boom_valve", 1.0, 0.5, "boom_pin.position");
    digger.assert_lever("arm_valve", "arm_pin", &["boom_pin", "bucket_pin", "slew"], 0.3..1.2);
    digger.assert_lever("bucket_valve", "bucket_pin", &["boom_pin", "arm_pin", "slew"], 0.5..2.0);
    digger.assert_lever("boom_valve", "boom_pin", &["arm_pin", "bucket_pin", "slew"], 0.2..0.7);
    for sign in [1.0, -1.0] {
        let speed = digger.rate(&[("slew_valve.opening", sign)], 6.0, "slew.position");
        assert_within("slewing in rpm", sign * speed * 30.0 / std::f64::consts::PI, 9.0..14.0);
        assert!(sign * digger.get("house.angular_velocity[3]") > 0.0);
        digger.hold(&[("slew_valve.opening", 0.0)], 3.0);
    }
}

#[test]
fn the_excavator_reaches_the_ends_of_its_rams_without_touching_itself() {
    let mut digger = Machine::new("excavator");
    digger.end("boom_valve", 0.6, 4.0, "boom_pin.position");
    for (valve, joint, degrees) in
        [("arm_valve", "arm_pin", 110.0..130.0), ("bucket_valve", "bucket_pin", 150.0..185.0)]
    {
        let ends = [1.0, -1.0].map(|sign| {
            let end = digger.end(valve, 0.7 * sign, 7.0, &format!("{joint}.position"));
            digger.assert_clear();
            end
        });
        assert_within(joint, (ends[0] - ends[1]).to_degrees(), degrees);
    }
    assert_within("the bucket's height", digger.get("bucket.position[3]"), 6.5..8.0);
}

#[test]
fn the_excavator_travels_and_turns() {
    let inputs = ["left_valve.opening", "right_valve.opening"];
    Machine::new("excavator").assert_crawls(inputs, "carbody", 0.7..1.5);
}

#[test]
fn the_bulldozer_travels_turns_and_brakes() {
    let (mut dozer, inputs) =
        (Machine::new("bulldozer"), ["left_pump.stroke", "right_pump.stroke"]);
    dozer.assert_crawls(inputs, "chassis", 1.2..2.8);
    let speed = dozer.rate(&[("brake.engagement", 1.0)], 1.0, "left.drive.position");
    assert_within("braked", speed, -1e-3..1e-3);
}

#[test]
fn the_bulldozers_valve_lifts_its_blade() {
    let mut dozer = Machine::new("bulldozer");
    dozer.assert_lever("lift_valve", "trunnion", &["left.drive", "right.drive"], 0.08..0.25);
    assert_within("lift", dozer.end("lift_valve", 1.0, 2.5, "blade.position[3]"), 0.7..1.0);
    dozer.assert_clear();
}

#[test]
fn the_loaders_valves_each_move_their_own_joint() {
    let mut loader = Machine::new("wheel_loader");
    loader.hold(&[("engine.throttle", 1.0)], 1.0);
    loader.end("lift_valve", 1.0, 1.5, "arm_pin.position");
    loader.assert_lever("lift_valve", "arm_pin", &["steering", "tilt_stroke"], 0.15..0.5);
    loader.assert_lever("tilt_valve", "bucket_pin", &["steering", "arm_pin"], 0.4..1.5);
    loader.assert_lever("steering_valve", "steering", &["arm_pin", "bucket_pin"], 0.2..0.7);
}

#[test]
fn the_loaders_bucket_stays_rolled_back_to_full_height_and_then_dumps() {
    let mut loader = Machine::new("wheel_loader");
    let tilt = |loader: &Machine| {
        (loader.get("arm_pin.position") + loader.get("bucket_pin.position")).to_degrees()
    };
    loader.hold(&[("engine.throttle", 1.0)], 1.0);
    loader.end("tilt_valve", 1.0, 2.0, "bucket_pin.position");
    for _ in 0..7 {
        assert_within("roll-back", tilt(&loader), 40.0..55.0);
        loader.assert_clear();
        loader.hold(&[("lift_valve.opening", 1.0)], 1.0);
    }
    assert_within("pin height", loader.end("lift_valve", 1.0, 0.1, "bucket.position[3]"), 3.6..4.1);
    loader.end("tilt_valve", -1.0, 3.0, "bucket_pin.position");
    assert_within("dump", tilt(&loader), -55.0..-40.0);
    for sign in [1.0, -1.0] {
        let angle = loader.end("steering_valve", sign, 4.5, "steering.position").to_degrees();
        assert_within("steering", sign * angle, 35.0..42.0);
        loader.assert_clear();
    }
}

#[test]
fn the_loader_drives_shifts_brakes_and_steers() {
    let mut loader = Machine::new("wheel_loader");
    let along = "rear_frame.position[1]";
    loader.hold(&[("engine.throttle", 1.0)], 1.0);
    loader.end("lift_valve", 1.0, 1.0, "arm_pin.position");
    for (gear, km_per_hour) in [(-1.0, -8.0..-6.0), (1.0, 6.0..8.0), (2.0, 11.0..15.0)] {
        let speed = loader.rate(&[("gearbox.gear", gear)], 4.0, along);
        assert_within(&format!("gear {gear}"), 3.6 * speed, km_per_hour);
    }
    // The brakes also hold it against the converter at idle.
    let speed = loader.rate(&[("engine.throttle", 0.0), ("brake.engagement", 1.0)], 3.0, along);
    assert_within("braked", speed, -0.01..0.01);

    loader.hold(&[("engine.throttle", 0.3), ("brake.engagement", 0.0), ("gearbox.gear", 1.0)], 1.0);
    let bend = loader.end("steering_valve", 1.0, 2.0, "steering.position");
    loader.hold(&[], 1.0);
    // Axles 1.5 m from the joint roll on a circle of 1.5 / tan(bend / 2).
    let [inner, outer] =
        ["left", "right"].map(|side| loader.get(&format!("front_{side}_hub.speed")));
    let radius = 0.97 * (outer + inner) / (outer - inner);
    assert_within("turning radius", radius * (bend / 2.0).tan() / 1.5, 0.9..1.1);
    assert!(bend > 0.2 && loader.get("rear_frame.angular_velocity[3]") > 0.0);
    loader.hold(&[("front_differential.lock", 1.0)], 0.5);
    let slip = loader.get("front_left_hub.speed") - loader.get("front_right_hub.speed");
    assert_within("locked", slip, -1e-3..1e-3);
}

fn assert_scene_moves_soil_which_aloft_only_weighs(name: &str, tool: &str) {
    let scene = Scene::load(own(&format!("{name}.toml")), &[]).unwrap();
    let (mut machine, mut most) = (Machine::of(&scene), 0.0_f64);
    while machine.world.time() < scene.duration().unwrap() {
        machine.world.follow_paths(STEP).unwrap();
        machine.step();
        let [height, lift] =
            ["position", "force"].map(|it| machine.get(&format!("{tool}.{it}[3]")));
        assert!(height < 2.0 || lift < 1e3, "{tool} is borne up by {lift} N at {height} m");
        most = most.max(machine.get(&format!("{tool}.payload")));
    }
    assert_within(name, most, 200.0..5000.0);
}

#[test]
fn the_excavators_scene_moves_soil() {
    assert_scene_moves_soil_which_aloft_only_weighs("excavator", "digger.bucket");
}

#[test]
#[ignore = "slow: `make validate` runs it"]
fn the_loaders_and_the_bulldozers_scenes_move_soil() {
    assert_scene_moves_soil_which_aloft_only_weighs("wheel_loader", "loader.bucket");
    assert_scene_moves_soil_which_aloft_only_weighs("bulldozer", "dozer.blade");
}
