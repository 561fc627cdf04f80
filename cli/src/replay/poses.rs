//! Where the moving bodies were.

use super::bytes::{Bytes, quantise};
use super::reel::{Frame, Reel};
use super::shapes::Shapes;
use super::{Stream, from_origin};
use gault::{BodyId, Result, World};

const MEMORY: usize = 64 << 20;
/// Of a quaternion's parts: under a millimetre at the end of a 10 m boom.
const TURN_QUANTUM: f64 = 1.0 / 32768.0;

/// A position from the origin, and a quaternion.
type Pose = [f32; 7];

impl Frame for Vec<Pose> {
    fn size(&self) -> usize {
        size_of_val(&self[..])
    }
}

pub struct Poses {
    bodies: Vec<BodyId>,
    origin: [f64; 3],
    /// Of positions (m).
    quantum: f64,
    reel: Reel<Vec<Pose>>,
}

impl Poses {
    pub fn new(shapes: &Shapes, origin: [f64; 3]) -> Self {
        let quantum = (shapes.finest / 50.0).min(2e-4);
        Self { bodies: shapes.moving.clone(), origin, quantum, reel: Reel::new(MEMORY) }
    }

    pub fn record(&mut self, world: &World, time: f64) -> Result<()> {
        let mut poses = Vec::with_capacity(self.bodies.len());
        for &body in &self.bodies {
            let state = world.body_state(body)?;
            let ([x, y, z], [w, i, j, k]) =
                (from_origin(state.position, self.origin), state.orientation);
            poses.push([x, y, z, w, i, j, k].map(|part| part as f32));
        }
        self.reel.push(time, poses);
        Ok(())
    }
}

impl Stream for Poses {
    fn encode(&self) -> Bytes {
        let (mut bytes, frames) = (Bytes::default(), self.reel.frames());
        bytes.count(frames.len());
        frames.iter().for_each(|&(time, _)| bytes.double(time));
        for part in 0..7 {
            let quantum = if part < 3 { self.quantum } else { TURN_QUANTUM };
            bytes.double(quantum);
            for body in 0..self.bodies.len() {
                let values = frames.iter().map(|(_, poses)| poses[body][part].into());
                bytes.second_differences(values.map(|value| quantise(value, quantum)));
            }
        }
        bytes
    }

    fn thin(&mut self) -> bool {
        self.reel.halve()
    }
}
