use super::*;
use gault::{
    BodyDef, BodyState, HeightGrid, ParticleDef, Shape, ShapeDef, Signals, SimulationDef, SoilDef,
    TerrainDef,
};

/// Numbers from -1 to 1, which nothing can compress.
fn noise() -> impl FnMut() -> f64 {
    let mut state = 1_u64;
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
    }
}

fn sandy_world() -> (World, gault::SoilId) {
    let mut world = World::new(&SimulationDef::default()).unwrap();
    let soil = world.add_soil("sand", &SoilDef::library("sand-1").unwrap()).unwrap();
    (world, soil)
}

#[test]
fn a_minute_of_noise_in_every_stream_fits_in_20_mb() {
    let (mut noise, (mut world, soil)) = (noise(), sandy_world());
    let mut site = TerrainDef::default();
    let heights: Vec<_> = (0..1_000_000).map(|_| noise()).collect();
    (site.size, site.heights) = ([1000.0; 2], Some(HeightGrid::new(1000, 1000, 1.0, heights)));
    world.add_terrain("site", soil, &site).unwrap();
    let mut link = BodyDef::default();
    (link.mass, link.shapes) = (Some(1.0), vec![ShapeDef::new(Shape::Box { size: [0.1; 3] })]);
    let mut add = |number| world.add_body(&format!("link{number}"), &link).unwrap();
    let bodies: Vec<_> = (0..250).map(&mut add).collect();
    let table = Signals::of(&world);
    let signals: Vec<_> = table.iter().take(500).collect();

    let frames = 3600;
    let mut history = History::new(&signals, frames + 1);
    let mut replay = Replay::new(&world, frames).unwrap();
    for frame in 0..=frames {
        for &body in &bodies {
            let position = [(); 3].map(|()| 40.0 * noise());
            let orientation = [(); 4].map(|()| noise());
            let state = BodyState { position, orientation, ..BodyState::default() };
            world.teleport_body(body, &state).unwrap();
        }
        replay.record(&world, frame).unwrap();
        let time = frame as f64 / 60.0;
        history.add(time, &[(); 500].map(|()| noise()));
        // Particles cannot be moved by hand, so each frame's are in a world of their own.
        let (mut cloud, soil) = sandy_world();
        let particle = |_| ParticleDef::new([(); 3].map(|()| 10.0 * noise()), 0.05);
        cloud.add_particles(soil, &(0..2000).map(particle).collect::<Vec<_>>()).unwrap();
        replay.particles.record(&cloud, time);
    }

    let file = tempfile::NamedTempFile::new().unwrap();
    let caption = Caption { scene: Path::new("noise.toml"), outcome: Ok(String::new()) };
    replay.write(&world, &mut history, &caption, file.path()).unwrap();
    // Halving the largest stream cannot waste more than half of the room.
    let size = file.path().metadata().unwrap().len();
    assert!((10_000_000..20_000_000).contains(&size), "{size}");
}
