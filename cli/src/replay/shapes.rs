//! The bodies as they start: their names, poses and shapes.

use super::bytes::Bytes;
use super::from_origin;
use super::meshes::Meshes;
use gault::{BodyId, Motion, Result, World};
use serde_json::{Value, json};

/// A body without shapes counts as one.
const MAX_SHAPES: usize = 30_000;

pub struct Shapes {
    /// For the header.
    pub bodies: Vec<Value>,
    pub bytes: Bytes,
    /// Those of `bodies` that are not static.
    pub moving: Vec<BodyId>,
    /// The least width of a box or a round shape that moves, or 1 if that is less (m).
    pub finest: f64,
    pub notes: Vec<String>,
}

impl Shapes {
    pub fn of(world: &World, origin: [f64; 3]) -> Result<Self> {
        let (mut bodies, mut moving, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        let (mut bytes, mut meshes) = (Bytes::default(), Meshes::default());
        let (mut room, mut finest) = (MAX_SHAPES, 1.0);
        for (body, state) in world.body_states() {
            if room == 0 {
                notes.push(format!("The replay shows only the first {MAX_SHAPES} shapes."));
                break;
            }
            let moves = world.body_motion(body)? != Motion::Static;
            let (name, is_tool) = (world.body_name(body)?, world.tool_report(body)?.is_some());
            bodies.push(json!({ "name": name, "moves": moves, "isTool": is_tool }));
            moving.extend(moves.then_some(body));

            let shapes = world.body_shapes(body)?.take(room);
            room -= shapes.len().max(1);
            bytes.singles(from_origin(state.position, origin).into_iter().chain(state.orientation));
            bytes.count(shapes.len());
            for shape in shapes {
                let (mesh, scale) = meshes.add(shape.shape);
                bytes.count(mesh);
                bytes.singles(shape.position.into_iter().chain(shape.orientation).chain(scale));
                finest = scale.into_iter().filter(|_| moves).fold(finest, f64::min);
            }
        }
        if meshes.encode(&mut bytes) {
            notes.push("The replay shows the largest meshes with fewer triangles.".into());
        }
        Ok(Self { bodies, bytes, moving, finest, notes })
    }
}
