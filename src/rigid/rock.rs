//! A rock mass, and the blocks that its sets of joints cut it into.

use super::{BodyDef, BondDef, Motion};
use crate::collision::overlapping_pairs;
use crate::error::{Error, ErrorKind, LENGTHS, Result, afford, coordinates, in_range};
use crate::geometry::{Face, HalfSpace, Hull, Polyhedron, Shape, ShapeDef};
use crate::math::{Random, Vec3, rotation_from_degrees};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::ControlFlow;

const MAX_BLOCKS: usize = 20_000;
const BLOCK_BYTES: f64 = 25e3;
const MAX_SHAPES: usize = 100;
/// No joint cuts off less than this share of its spacing, or of the block if that is smaller.
const SLIVER: f64 = 0.05;
/// Of a piece's thickness.
const CHAMFER: f64 = 0.005;

/// Parallel joints, each right through the rock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct JointSetDef {
    /// From the horizontal.
    pub dip_deg: f64,
    /// In which they fall, clockwise from y, which is north. 90 is along x.
    #[serde(default)]
    pub dip_direction_deg: f64,
    /// Between them (m). `None` is one joint alone.
    #[serde(default)]
    pub spacing: Option<f64>,
    /// A point of one of them, in the rock's frame (m).
    #[serde(default)]
    pub through: [f64; 3],
    /// The most that each is shifted at random, as a share of the spacing.
    #[serde(default)]
    pub scatter: f64,
    /// `None` is friction alone.
    #[serde(default)]
    pub bond: Option<BondDef>,
}

impl JointSetDef {
    /// Evenly spaced from the rock's origin, with friction alone.
    pub fn new(dip_deg: f64, dip_direction_deg: f64, spacing: Option<f64>) -> Self {
        Self { dip_deg, dip_direction_deg, spacing, through: [0.0; 3], scatter: 0.0, bond: None }
    }

    fn validate(&self) -> Result<()> {
        in_range("dip_deg", self.dip_deg, 0.0..=90.0)?;
        in_range("dip_direction_deg", self.dip_direction_deg, -360.0..=360.0)?;
        in_range("spacing", self.spacing.unwrap_or(1.0), LENGTHS)?;
        coordinates("through", &self.through)?;
        in_range("scatter", self.scatter, 0.0..=0.45)?;
        self.bond.as_ref().map_or(Ok(()), BondDef::validate).map_err(|error| error.within("bond"))
    }

    /// Those that cross `whole`, each with the space beneath it, from the lowest.
    fn joints(&self, whole: &Polyhedron, random: &mut Random) -> Option<Vec<HalfSpace>> {
        let (dip, (east, north)) =
            (self.dip_deg.to_radians(), self.dip_direction_deg.to_radians().sin_cos());
        let first = HalfSpace::through(
            &self.through.into(),
            Vec3::new(dip.sin() * east, dip.sin() * north, dip.cos()),
        );
        let Some(spacing) = self.spacing else { return Some(vec![first]) };
        let [low, high] =
            whole.span(&first.normal).map(|end| ((end - first.level) / spacing).round() as i64);
        let joint = |number: i64| HalfSpace {
            level: first.level
                + spacing * (number as f64 + self.scatter * random.between(-1.0, 1.0)),
            ..first
        };
        (high - low <= MAX_BLOCKS as i64).then(|| (low..=high).map(joint).collect())
    }
}

/// Rock that joints cut into rigid blocks. Its shapes are in its own frame, and are not meshes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RockDef {
    /// Its outline.
    pub shape: ShapeDef,
    /// What is taken out of that, such as a tunnel or a bench.
    pub voids: Vec<ShapeDef>,
    /// Blocks that reach into any of these are static.
    pub fixed: Vec<ShapeDef>,
    /// What cuts it.
    pub joint_sets: Vec<JointSetDef>,
    /// Of its origin (m).
    pub position: [f64; 3],
    /// Roll, pitch and yaw, which turn its joints too.
    pub rotation_deg: [f64; 3],
    /// In kg/m³.
    pub density: f64,
    /// Of its blocks, and so of its joints.
    pub friction: f64,
    /// Of its blocks.
    pub restitution: f64,
}

/// A rock, ready to be added to a world.
pub(crate) struct Quarry {
    pub blocks: Vec<BodyDef>,
    /// Two places among the blocks, and the first's faces that lie against the second, in the world.
    pub bonds: Vec<([usize; 2], BondDef, Vec<Face>)>,
}

impl RockDef {
    /// One block at the origin, of 2600 kg/m³ and a friction of 0.7.
    pub fn new(shape: ShapeDef) -> Self {
        Self {
            shape,
            voids: Vec::new(),
            fixed: Vec::new(),
            joint_sets: Vec::new(),
            position: [0.0; 3],
            rotation_deg: [0.0; 3],
            density: 2600.0,
            friction: 0.7,
            restitution: 0.0,
        }
    }

    pub(crate) fn cut(&self, random: &mut Random) -> Result<Quarry> {
        coordinates("position", &self.position)?;
        coordinates("rotation_deg", &self.rotation_deg)?;
        let (voids, fixed) = (solids("voids", &self.voids)?, solids("fixed", &self.fixed)?);
        let carve = |block: Polyhedron| {
            voids.iter().fold(vec![block], |pieces, void| {
                pieces.into_iter().flat_map(|piece| piece.without(void)).collect()
            })
        };
        let (mut blocks, mut kept) = (Vec::new(), Vec::new());
        let uncarved = self.split(random)?;
        afford("joint_sets", BLOCK_BYTES * uncarved.len() as f64)?;
        for mut pieces in uncarved.into_iter().map(carve) {
            let thickest = pieces.iter().map(Polyhedron::thickness).fold(0.0, f64::max);
            pieces.retain(|piece| piece.thickness() > SLIVER * SLIVER * thickest);
            let is_fixed = pieces.iter().any(|piece| fixed.iter().any(|it| piece.overlaps(it)));
            if let Some(block) = self.block(&pieces, is_fixed) {
                kept.extend(pieces.into_iter().map(|piece| (blocks.len(), piece)));
                blocks.push(block);
            }
        }
        if blocks.is_empty() {
            return Err(Error::invalid("voids", "leave nothing of the rock"));
        }
        if let Some(idle) =
            fixed.iter().position(|it| !kept.iter().any(|(_, piece)| piece.overlaps(it)))
        {
            return Err(Error::invalid(
                format!("fixed[{}]", idle + 1),
                "reaches into no block, and so holds none",
            ));
        }
        let bonds = self.bonds(&blocks, &kept);
        Ok(Quarry { blocks, bonds })
    }

    fn split(&self, random: &mut Random) -> Result<Vec<Polyhedron>> {
        let whole = solid(&self.shape).map_err(|error| error.within("shape"))?;
        let too_many = || {
            Error::new(
                ErrorKind::Limit,
                format!("cut it into more than {MAX_BLOCKS} blocks; widen their spacing"),
            )
            .within("joint_sets")
        };
        in_range("joint_sets", self.joint_sets.len() as f64, 0.0..=MAX_SHAPES as f64)?;
        let mut blocks = vec![whole.clone()];
        for (number, set) in self.joint_sets.iter().enumerate() {
            set.validate().map_err(|error| error.within(format!("joint_sets[{}]", number + 1)))?;
            let joints = set.joints(&whole, random).ok_or_else(too_many)?;
            for mut block in std::mem::take(&mut blocks) {
                let [low, high] = block.span(&joints[0].normal);
                let least = SLIVER * set.spacing.unwrap_or(f64::MAX).min(high - low);
                let first = joints.partition_point(|joint| joint.level < low + least);
                for joint in joints[first..].iter().take_while(|joint| joint.level < high - least) {
                    if let [Some(beneath), Some(above)] =
                        [*joint, joint.flipped()].map(|side| block.within(side, Some(number)))
                    {
                        blocks.push(beneath);
                        block = above;
                    }
                }
                blocks.push(block);
                if blocks.len() > MAX_BLOCKS {
                    return Err(too_many());
                }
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
    ) -> Vec<([usize; 2], BondDef, Vec<Face>)> {
        let mut bounds: Vec<_> =
            pieces.iter().map(|it| it.1.bounds().grown(1e-6)).zip(0..).collect();
        let mut shared = BTreeMap::<_, Vec<Face>>::new();
        let ControlFlow::<Infallible>::Continue(()) =
            overlapping_pairs(&mut bounds, |&first: &usize, &second| {
                let (first, second) = (&pieces[first], &pieces[second]);
                let is_free =
                    [first, second].iter().any(|it| blocks[it.0].motion == Motion::Dynamic);
                for mut face in if first.0 != second.0 && is_free {
                    first.1.against(&second.1)
                } else {
                    Vec::new()
                } {
                    let Some(set) = face.cut.filter(|&set| self.joint_sets[set].bond.is_some())
                    else {
                        continue;
                    };
                    face.corners.iter_mut().for_each(|corner| *corner = self.in_world(corner));
                    face.space = HalfSpace::through(
                        &face.corners[0],
                        rotation_from_degrees(self.rotation_deg) * face.space.normal,
                    );
                    shared.entry(([first.0, second.0], set)).or_default().push(face);
                }
                ControlFlow::Continue(())
            });
        shared
            .into_iter()
            .filter_map(|((pair, set), faces)| {
                Some((pair, self.joint_sets[set].bond.clone()?, faces))
            })
            .collect()
    }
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
