//! Cutting a rock into blocks, and finding where they are bonded.

use super::RockDef;
use super::saw::Saw;
use crate::collision::overlapping_pairs;
use crate::error::{Error, ErrorKind, Result, coordinates, in_range};
use crate::geometry::{Face, HalfSpace, Hull, Polyhedron, Shape, ShapeDef};
use crate::math::{Random, Vec3, rotation_from_degrees};
use crate::rigid::{BodyDef, BondDef, Motion};
use std::collections::BTreeMap;
use std::ops::ControlFlow;

const MAX_SHAPES: usize = 100;
/// No joint cuts off less than this share of its spacing, or of the block if that is smaller.
const SLIVER: f64 = 0.05;
/// Of a piece's thickness.
const CHAMFER: f64 = 0.005;

/// Two places among the blocks, and the first's faces that lie against the second, in the world.
type Seam = ([usize; 2], BondDef, Vec<Face>);

/// A rock, ready to be added to a world.
pub(crate) struct Quarry {
    pub blocks: Vec<BodyDef>,
    pub bonds: Vec<Seam>,
}

impl RockDef {
    pub(crate) fn cut(&self, random: &mut Random) -> Result<Quarry> {
        coordinates("position", &self.position)?;
        coordinates("rotation_deg", &self.rotation_deg)?;
        let (voids, fixed) = (solids("voids", &self.voids)?, solids("fixed", &self.fixed)?);
        let whole = solid(&self.shape).map_err(|error| error.within("shape"))?;
        let saw = &mut Saw::new(&whole);
        let carved = (self.split(&whole, random, saw)?.into_iter())
            .map(|block| carve(block, &voids, saw))
            .collect::<Result<Vec<_>>>()?;
        saw.allow_finishing(carved.iter().flatten())?;
        let (mut blocks, mut kept) = (Vec::new(), Vec::new());
        for pieces in carved {
            let is_fixed = saw.any_overlap(&pieces, &fixed)?;
            if let Some(block) = self.block(&pieces, is_fixed) {
                kept.extend(pieces.into_iter().map(|piece| (blocks.len(), piece)));
                blocks.push(block);
            }
        }
        if blocks.is_empty() {
            return Err(Error::invalid("voids", "leave nothing of the rock"));
        }
        for (number, shape) in (1..).zip(fixed) {
            if !saw.any_overlap(kept.iter().map(|(_, piece)| piece), &[shape])? {
                let why = "reaches into no block, and so holds none";
                return Err(Error::invalid(format!("fixed[{number}]"), why));
            }
        }
        let bonds = self.bonds(&blocks, &kept, saw)?;
        Ok(Quarry { blocks, bonds })
    }

    fn split(
        &self,
        whole: &Polyhedron,
        random: &mut Random,
        saw: &mut Saw,
    ) -> Result<Vec<Polyhedron>> {
        in_range("joint_sets", self.joint_sets.len() as f64, 0.0..=MAX_SHAPES as f64)?;
        let mut blocks = vec![whole.clone()];
        for (number, set) in self.joint_sets.iter().enumerate() {
            set.validate().map_err(|error| error.within(format!("joint_sets[{}]", number + 1)))?;
            let joints = set.joints(whole, random).ok_or_else(Saw::too_many_blocks)?;
            for mut block in std::mem::take(&mut blocks) {
                let [low, high] = block.span(&joints[0].normal);
                let least = SLIVER * set.spacing.unwrap_or(f64::MAX).min(high - low);
                let first = joints.partition_point(|joint| joint.level < low + least);
                for joint in joints[first..].iter().take_while(|joint| joint.level < high - least) {
                    if let Some([beneath, above]) = saw.halve(&block, *joint, number)? {
                        blocks.push(beneath);
                        block = above;
                    }
                }
                blocks.push(block);
            }
        }
        Ok(blocks)
    }

    /// A sharp edge would catch on the next block's, where it slides across a joint.
    fn block(&self, pieces: &[Polyhedron], is_fixed: bool) -> Option<BodyDef> {
        let corners = pieces.iter().flat_map(Polyhedron::corners);
        let origin = corners.clone().sum::<Vec3>() / corners.count() as f64;
        let hull = |piece: &Polyhedron| {
            let mut corners: Vec<Vec3> = Vec::new();
            let width = CHAMFER * piece.thickness();
            for corner in piece.chamfered(width).corners() {
                if corners.iter().all(|known| (known + origin - corner).norm() > 1e-3 * width) {
                    corners.push(corner - origin);
                }
            }
            let hull = Hull::new(&corners.into_iter().map(Into::into).collect::<Vec<_>>()).ok()?;
            Some(ShapeDef::new(Shape::Convex(hull)))
        };
        let shapes: Vec<_> = pieces.iter().filter_map(hull).collect();
        (!shapes.is_empty()).then(|| BodyDef {
            motion: if is_fixed { Motion::Static } else { Motion::Dynamic },
            density: (!is_fixed).then_some(self.density),
            position: self.in_world(&origin).into(),
            rotation_deg: self.rotation_deg,
            friction: self.friction,
            restitution: self.restitution,
            shapes,
            ..BodyDef::default()
        })
    }

    fn in_world(&self, point: &Vec3) -> Vec3 {
        rotation_from_degrees(self.rotation_deg) * point + Vec3::from(self.position)
    }

    /// `pieces` have the places of their blocks.
    fn bonds(
        &self,
        blocks: &[BodyDef],
        pieces: &[(usize, Polyhedron)],
        saw: &mut Saw,
    ) -> Result<Vec<Seam>> {
        if self.joint_sets.iter().all(|set| set.bond.is_none()) {
            return Ok(Vec::new());
        }
        let mut bounds: Vec<_> =
            pieces.iter().map(|it| it.1.bounds().grown(1e-6)).zip(0..).collect();
        let mut shared = BTreeMap::<_, Vec<Face>>::new();
        let search = overlapping_pairs(&mut bounds, |&first: &usize, &second| {
            let [(first, own), (second, theirs)] = [&pieces[first], &pieces[second]];
            let pair = [*first, *second];
            if first == second || pair.iter().all(|&at| blocks[at].motion != Motion::Dynamic) {
                return ControlFlow::Continue(());
            }
            let faces = match saw.seams(own, theirs) {
                Ok(faces) => faces,
                Err(error) => return ControlFlow::Break(error),
            };
            for face in faces {
                if let Some(set) = face.cut.filter(|&set| self.joint_sets[set].bond.is_some()) {
                    shared.entry((pair, set)).or_default().push(self.face_in_world(face));
                }
            }
            ControlFlow::Continue(())
        });
        let seam = |((pair, set), faces): ((_, usize), _)| {
            Some((pair, self.joint_sets[set].bond.clone()?, faces))
        };
        search.break_value().map_or_else(|| Ok(shared.into_iter().filter_map(seam).collect()), Err)
    }

    fn face_in_world(&self, mut face: Face) -> Face {
        face.corners.iter_mut().for_each(|corner| *corner = self.in_world(corner));
        let normal = rotation_from_degrees(self.rotation_deg) * face.space.normal;
        Face { space: HalfSpace::through(&face.corners[0], normal), ..face }
    }
}

/// What `voids` leave of `block`, in convex pieces, less slivers.
fn carve(block: Polyhedron, voids: &[Polyhedron], saw: &mut Saw) -> Result<Vec<Polyhedron>> {
    let mut pieces = vec![block];
    for void in voids {
        for piece in std::mem::take(&mut pieces) {
            match saw.hollow(&piece, void)? {
                Some(parts) => pieces.extend(parts),
                None => pieces.push(piece),
            }
        }
    }
    let thickest = pieces.iter().map(Polyhedron::thickness).fold(0.0, f64::max);
    pieces.retain(|piece| piece.thickness() > SLIVER * SLIVER * thickest);
    Ok(pieces)
}

fn solid(shape: &ShapeDef) -> Result<Polyhedron> {
    shape.validate()?;
    let why = "must be convex, with no more than 500 faces; take hollows out with voids";
    Polyhedron::of(&shape.placed()).ok_or_else(|| Error::new(ErrorKind::InvalidValue, why))
}

fn solids(key: &str, shapes: &[ShapeDef]) -> Result<Vec<Polyhedron>> {
    in_range(key, shapes.len() as f64, 0.0..=MAX_SHAPES as f64)?;
    (1..)
        .zip(shapes)
        .map(|(number, shape)| {
            solid(shape).map_err(|error| error.within(format!("{key}[{number}]")))
        })
        .collect()
}
