//! Our side of `make bench-peers`, which `with_gault.py` drives.
//!
//! Its arguments are a scene, the scene's size, and any keys of a scene file's `[simulation]`. It
//! answers `step COUNT` with each step's wall and CPU seconds, and `state` with the positions that
//! the scene is judged by:
//!
//!     echo step 300 | peers spheres 10000 particles.substep=0.004 particles.iterations=2

#[path = "../../tests/rigs/mod.rs"]
mod rigs;

use gault::*;
use rigs::solids::{add_solid, material};
use rigs::vehicles::{WheelRig, bekker_soil};
use rigs::{Bed, GRAVITY, add_ground, centres, heights, with};
use std::time::Instant;

/// A world, and how to read its state. `scenes.py` says what each scene is.
type Staged = (World, Box<dyn Fn(&World) -> Vec<f64>>);

fn spheres(settings: &SimulationDef, count: usize) -> Staged {
    let side = if count > 1000 { 25 } else { 10 };
    let (world, _) = Bed { side, layers: count / side / side }.particles(settings);
    (world, Box::new(|world| centres(world).concat()))
}

fn chain(mut settings: SimulationDef, links: usize) -> Staged {
    const SIZE: [f64; 3] = [0.2, 0.5, 0.04];
    settings.gravity = [0.2, 0.0, -GRAVITY];
    let mut world = World::new(&settings).unwrap();
    let (mut end, mut bodies, mut ends) = ([-SIZE[0] / 2.0, 0.0, 0.0], Vec::new(), Vec::new());
    for link in 0..links {
        let quarters =
            u8::from(link > 0) + u8::from(link >= links / 2) + u8::from(link > links / 2);
        let pitch_deg = 90.0 * f64::from(quarters);
        let (sin, cos) = pitch_deg.to_radians().sin_cos();
        let along = |length: f64| [end[0] + length * cos, 0.0, end[2] - length * sin];
        let mut def = with(|def: &mut BodyDef| {
            (def.position, def.rotation_deg) = (along(SIZE[0] / 2.0), [0.0, pitch_deg, 0.0]);
        });
        let (mass, size) = if link == links / 2 { (4000.0, [1.0; 3]) } else { (5.0, SIZE) };
        let [x, y, z] = size.map(|length| mass * length * length / 12.0);
        match link {
            0 => def.motion = Motion::Static,
            _ => (def.mass, def.inertia) = (Some(mass), Some([y + z, x + z, x + y, 0.0, 0.0, 0.0])),
        }
        bodies.push(world.add_body("", &def).unwrap());
        end = along(SIZE[0]);
        ends.push(end);
    }
    for (link, end) in ends.into_iter().enumerate() {
        let mut hinge = JointDef::new(JointType::Hinge, end);
        hinge.axis = Some([0.0, 1.0, 0.0]);
        world.add_joint("", Some(bodies[link]), bodies[(link + 1) % links], &hinge).unwrap();
    }
    let centre_and_axis = |BodyState { position, orientation: [w, x, y, z], .. }| {
        [position, [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)]]
    };
    let state = move |world: &World| {
        let states = bodies.iter().map(|&body| world.body_state(body).unwrap());
        states.flat_map(centre_and_axis).flatten().collect()
    };
    (world, Box::new(state))
}

fn wheel(settings: &SimulationDef, cell: f64) -> Staged {
    let mut world = World::new(settings).unwrap();
    let mut soil = bekker_soil([1.1, 0.0, 2e6, 0.0, 30.0]);
    soil.bekker.as_mut().unwrap().shear_modulus = 0.01;
    let ground = add_ground(&mut world, &soil, |def| (def.size, def.cell) = ([8.0, 4.0], cell));
    let rig = WheelRig { radius: 0.5, width: 0.4, mass: 500.0, friction: 1.0, slip: 0.2 };
    // Slip digs nothing in the peer's model.
    let def = with(|def: &mut WheelDef| def.slip_sinkage = 0.0);
    rig.add(&mut world, &[[0.0, -2.0], [5.0, 3.0]], &def);
    (world, Box::new(move |world| heights(world, ground)))
}

fn footprint(mut settings: SimulationDef, spacing: f64) -> Staged {
    settings.gravity = [0.0; 3];
    let mut world = World::new(&settings).unwrap();
    let def = with(|def: &mut SolidDef| {
        (def.size, def.spacing, def.walls) = ([1.2, 1.2, 0.6], spacing, [Boundary::Free; 2]);
        def.strength = Strength::Elastic;
        def.surcharges = vec![SurchargeDef::new(1e3 / 0.16, [0.4; 2])];
    });
    let mut soil = material(1e6, 0.25, 0.0, 0.0);
    soil.density = 1600.0;
    let solid = add_solid(&mut world, &soil, &def);
    let state = move |world: &World| {
        let count = world.solid_info(solid).unwrap().counts.iter().product::<usize>();
        vec![count as f64, -world.solid_point(solid, [-0.04, -0.04, 0.0]).unwrap().displacement[2]]
    };
    (world, Box::new(state))
}

#[cfg(target_os = "linux")]
fn thread_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only writes to `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + 1e-9 * time.tv_nsec as f64
}

#[cfg(not(target_os = "linux"))]
fn thread_seconds() -> f64 {
    f64::NAN
}

fn timed_steps(world: &mut World, count: usize) -> Vec<f64> {
    let (step, mut times) = (world.settings().step, Vec::with_capacity(2 * count));
    let (start, mut before) = (Instant::now(), [0.0, thread_seconds()]);
    for _ in 0..count {
        world.follow_paths(step).unwrap();
        world.step(step).unwrap();
        let now = [start.elapsed().as_secs_f64(), thread_seconds()];
        times.extend([now[0] - before[0], now[1] - before[1]]);
        before = now;
    }
    times
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    let [scene, size, keys @ ..] = &arguments[..] else {
        return eprintln!("peers spheres|chain|wheel|footprint SIZE [KEY=VALUE ...]");
    };
    let size: f64 = size.parse().expect("a count, a cell or a spacing");
    let settings: SimulationDef = toml::from_str(&keys.join("\n")).unwrap();
    let (mut world, state) = match scene.as_str() {
        "spheres" => spheres(&settings, size as usize),
        "chain" => chain(settings, size as usize),
        "wheel" => wheel(&settings, size),
        "footprint" => footprint(settings, size),
        other => panic!("no scene is called {other}"),
    };
    for line in std::io::stdin().lines().map_while(std::result::Result::ok) {
        let numbers = match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["step", count] => timed_steps(&mut world, count.parse().expect("a count")),
            ["state"] => state(&world),
            _ => panic!("{line} is neither `step COUNT` nor `state`"),
        };
        println!("{}", numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(" "));
    }
}
