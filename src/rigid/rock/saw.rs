//! The cuts that make a rock's pieces, held to limits: voids multiply the pieces, and the work on
//! each grows as the square of its faces.

use crate::error::{Error, ErrorKind, Result, afford};
use crate::geometry::{Face, HalfSpace, Polyhedron};
use crate::sparse::Allowance;

pub(super) const MAX_PIECES: usize = 20_000;
const MAX_FACES: usize = 500_000;
/// Of a face against a plane. Each takes about ten nanoseconds.
const MAX_TESTS: f64 = 1e9;
/// What chamfering a piece costs in those, over the square of its faces.
const CHAMFER_TESTS: usize = 60;
/// Of a finished piece, and for each of its faces.
const BYTES: [f64; 2] = [7e3, 3e3];

/// Counts the pieces that there are, and the work that is left.
pub(super) struct Saw {
    pieces: usize,
    faces: usize,
    tests: Allowance,
}

impl Saw {
    pub fn new(whole: &Polyhedron) -> Self {
        Self { pieces: 1, faces: whole.face_count(), tests: Allowance(MAX_TESTS) }
    }

    /// Its parts beneath and above `joint`, if it has both. Their new faces are marked with `set`.
    pub fn halve(
        &mut self,
        block: &Polyhedron,
        joint: HalfSpace,
        set: usize,
    ) -> Result<Option<[Polyhedron; 2]>> {
        let [Some(beneath), Some(above)] =
            [joint, joint.flipped()].map(|side| block.clone().within(side, Some(set)))
        else {
            return Ok(None);
        };
        let halves = [beneath, above];
        if self.has_room_for(&halves, block) {
            Ok(Some(halves))
        } else {
            Err(Self::too_many_blocks())
        }
    }

    /// What is left of `piece`, unless `void` misses it.
    pub fn hollow(
        &mut self,
        piece: &Polyhedron,
        void: &Polyhedron,
    ) -> Result<Option<Vec<Polyhedron>>> {
        if !self.overlaps(piece, void)? {
            return Ok(None);
        }
        let parts = piece.without(void);
        self.spend(parts.len() * void.face_count() * (piece.face_count() + parts.len()))?;
        if !self.has_room_for(&parts, piece) {
            return Err(
                too_many("convex pieces", "use fewer, or boxes for round ones").within("voids")
            );
        }
        Ok(Some(parts))
    }

    pub fn any_overlap<'a>(
        &mut self,
        pieces: impl IntoIterator<Item = &'a Polyhedron>,
        shapes: &[Polyhedron],
    ) -> Result<bool> {
        for piece in pieces {
            for shape in shapes {
                if self.overlaps(piece, shape)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The parts of the faces of `piece` that lie against `other`.
    pub fn seams(&mut self, piece: &Polyhedron, other: &Polyhedron) -> Result<Vec<Face>> {
        self.spend(piece.face_count() * other.face_count())?;
        Ok(piece.against(other))
    }

    /// Refuses now the work or the memory that making shapes of `pieces` would lack.
    pub fn allow_finishing<'a>(
        &mut self,
        pieces: impl Iterator<Item = &'a Polyhedron>,
    ) -> Result<()> {
        self.spend(pieces.map(|piece| CHAMFER_TESTS * piece.face_count().pow(2)).sum())?;
        afford("joint_sets", BYTES[0] * self.pieces as f64 + BYTES[1] * self.faces as f64)
    }

    pub fn too_many_blocks() -> Error {
        too_many("blocks", "widen their spacing").within("joint_sets")
    }

    fn overlaps(&mut self, piece: &Polyhedron, shape: &Polyhedron) -> Result<bool> {
        if !piece.bounds().overlaps(&shape.bounds()) {
            return Ok(false);
        }
        let shared = piece.intersection(shape).map(|part| part.face_count());
        self.spend(shape.face_count() * (piece.face_count() + shared.unwrap_or(0)))?;
        Ok(shared.is_some())
    }

    /// Counts `parts` in the place of `whole`.
    fn has_room_for(&mut self, parts: &[Polyhedron], whole: &Polyhedron) -> bool {
        self.pieces = self.pieces + parts.len() - 1;
        self.faces += parts.iter().map(Polyhedron::face_count).sum::<usize>();
        self.faces -= whole.face_count();
        self.pieces <= MAX_PIECES && self.faces <= MAX_FACES
    }

    fn spend(&mut self, tests: usize) -> Result<()> {
        if self.tests.spend(tests as f64) {
            return Ok(());
        }
        let why = format!(
            "is more work to cut than the limit of {MAX_TESTS:e} tests of a face; use fewer joints, voids and fixed shapes, or boxes for round shapes"
        );
        Err(Error::new(ErrorKind::Limit, why).within("shape"))
    }
}

fn too_many(parts: &str, remedy: &str) -> Error {
    let why = format!("cut it into more than {MAX_PIECES} {parts} or {MAX_FACES} faces; {remedy}");
    Error::new(ErrorKind::Limit, why)
}
