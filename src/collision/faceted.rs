//! The contact points of a hull or a mesh with any shape.
//!
//! A mesh is taken triangle by triangle, and from both sides. A triangle alone has edges that the
//! mesh lacks, on which things would trip, so a contact counts only if its normal leaves the whole
//! surface there.

use super::Touch;
use super::facet::Facet;
use super::piece::{Clipper, Piece, ROUNDING, SHALLOW, Spot};
use super::plate::Plate;
use super::reduce::Reducer;
use crate::geometry::{Mesh, PlacedShape, Shape, from_parry, parry_pose, reach};
use crate::math::to_world;
use parry3d_f64::bounding_volume::BoundingVolume;
use parry3d_f64::math::{Pose, Vector};
use parry3d_f64::partitioning::BvhNode;
use smallvec::SmallVec;

/// Two meshes rest this share of the smaller's size apart. Surfaces have no depth, so once they
/// cross it is much harder to tell which way is out.
const CUSHION: f64 = 1e-4;
/// Crossed meshes are pushed apart from no deeper than this share of it.
const DEEPEST: f64 = 0.1;
/// The search for a cylinder's normal is approximate. Above this cosine (1°) it means a face's.
const NEARLY: f64 = 0.9998;
/// Pairs of faces that a search may try, and more for each triangle. Within a wide margin each
/// triangle is near most of the other shape's.
const MAX_TRIALS: [usize; 2] = [300_000, 6];

/// Holds only buffers.
#[derive(Default)]
pub(super) struct FacetedFinder {
    clipper: Clipper,
    /// In the host's frame, from it to the guest, and without the rounding.
    found: Vec<Touch>,
    /// The deepest contact that was refused, in case there is no other.
    spare: Option<Touch>,
    /// The way out of the deepest crossing of two meshes, and its depth.
    crossing: Option<(Vector, f64)>,
    /// The vertices that are over a plate.
    corners: Vec<u32>,
    /// The guest's triangles that touch or cross one of the host's.
    crossers: Vec<u32>,
    reducer: Reducer,
    most_trials: usize,
}

impl FacetedFinder {
    /// Adds to `touches` those of two shapes in the world, of which one is a hull or a mesh.
    /// Returns whether it has looked everywhere.
    pub fn find(
        &mut self,
        shapes: [&PlacedShape; 2],
        margin: f64,
        touches: &mut Vec<Touch>,
    ) -> bool {
        // The host is the larger mesh, or else the larger hull.
        let rank = |placed: &PlacedShape| {
            let is_mesh = matches!(placed.shape, Shape::Mesh(_));
            (is_mesh, placed.shape.triangulated().is_some(), placed.size())
        };
        let is_swapped = rank(shapes[1]) > rank(shapes[0]);
        let [host, guest] = if is_swapped { [shapes[1], shapes[0]] } else { shapes };
        let pose = parry_pose(&host.pose.inv_mul(&guest.pose));
        let size = host.size().min(guest.size());
        let (piece, mut radius) = Piece::new(guest, pose);
        if matches!(guest.shape, Shape::Mesh(_)) {
            radius = CUSHION * size;
        }
        (self.clipper.size, self.clipper.range) = (size, margin + radius);
        (self.spare, self.crossing) = (None, None);
        self.found.clear();
        let meshes = shapes.iter().filter_map(|placed| placed.shape.triangulated());
        let triangles: usize = meshes.map(|mesh| mesh.triangles().len()).sum();
        (self.clipper.trials, self.most_trials) = (0, MAX_TRIALS[0] + MAX_TRIALS[1] * triangles);
        let is_whole = match (&host.shape, &guest.shape) {
            (Shape::Mesh(host), Shape::Mesh(guest)) => self.mesh_on_mesh(host, guest, &pose),
            (Shape::Mesh(mesh), _) => self.convex_on_mesh(mesh, &piece, guest.size() > size),
            _ => {
                let (hull, _) = Piece::new(host, Pose::IDENTITY);
                if let Some((normal, _)) = self.clipper.meet([&hull, &piece]) {
                    self.keep(normal, |_| true);
                }
                true
            }
        };
        let overlaps = |touch: &Touch| touch.gap < radius - SHALLOW * size;
        if !self.found.iter().any(|touch| touch.gap < radius) {
            self.found.extend(self.spare.filter(overlaps));
        }
        let sign = if is_swapped { -1.0 } else { 1.0 };
        touches.extend(self.reducer.choose(&self.found, size).map(|touch| Touch {
            point: to_world(&host.pose, &(touch.point - touch.normal * (radius / 2.0))),
            normal: host.pose.rotation * touch.normal * sign,
            gap: touch.gap - radius,
        }));
        is_whole
    }

    fn is_spent(&self) -> bool {
        self.clipper.trials > self.most_trials
    }

    /// Takes the clipper's spots that are `real`, and returns whether there were any.
    fn keep(&mut self, normal: Vector, real: impl Fn(&Spot) -> bool) -> bool {
        let before = self.found.len();
        for spot in &self.clipper.spots {
            let point = from_parry(spot.points[0].midpoint(spot.points[1]));
            let touch = Touch { point, normal: from_parry(normal), gap: spot.distance };
            if real(spot) {
                self.found.push(touch);
            }
        }
        self.found.len() > before
    }

    fn convex_on_mesh(&mut self, mesh: &Mesh, guest: &Piece, guest_is_larger: bool) -> bool {
        let range = self.clipper.range;
        let near = guest.bounds().loosened(range);
        // Under a mesh, a large tilted box has bounds that hold all of it.
        let slabs: SmallVec<[_; 6]> = (guest.axes().into_iter())
            .flat_map(|axis| [axis, -axis])
            .map(|axis| (axis, -guest.reach(-axis) - range))
            .collect();
        let is_near = |node: &BvhNode| {
            let reaches = |&(axis, level)| reach(node, axis) >= level;
            node.aabb().intersects(&near) && slabs.iter().all(reaches)
        };
        let surface = mesh.surface();
        let plate = match guest {
            Piece::Block(block, pose) if guest_is_larger => {
                Some(Plate::of_block(block, pose, surface.local_aabb().center(), range))
            }
            _ => None,
        };
        for index in surface.bvh().leaves(is_near) {
            if self.is_spent() {
                break;
            }
            if plate.as_ref().is_some_and(|plate| plate.takes(surface, index, &mut self.corners)) {
                continue;
            }
            let host = Facet::new(mesh, &Pose::IDENTITY, index);
            let Some((normal, distance)) = self.clipper.meet([&host.piece(), guest]) else {
                continue;
            };
            if host.faces(normal) {
                self.keep(normal, |_| true);
                continue;
            }
            let lean = host.normal.dot(normal);
            if matches!(guest, Piece::Cylinder(..)) && lean.abs() > NEARLY {
                self.set_aside(normal);
                let side = host.normal * lean.signum();
                let least = distance.min(0.0) * 2.0 - SHALLOW * self.clipper.size;
                self.clipper.clip([&host.piece(), guest], side, least);
                self.keep(side, |_| true);
                continue;
            }
            // A wheel's next corners are not yet its lowest, but will meet the same ground.
            let rolls = guest_is_larger && lean.abs() > 0.5;
            let is_exposed = self.clipper.deepest().any(|at| host.is_exposed(at[0], normal));
            if !self.keep(normal, |spot| is_exposed || (rolls && spot.corner == Some(0))) {
                self.set_aside(normal);
            }
            self.corners_over(&host, guest, normal, distance);
        }
        if let Some(plate) = plate {
            let touches = plate.touches(surface, &Pose::IDENTITY, &mut self.corners, range);
            self.found.extend(touches.map(|touch| Touch { normal: -touch.normal, ..touch }));
        }
        !self.is_spent()
    }

    fn set_aside(&mut self, normal: Vector) {
        for spot in &self.clipper.spots {
            if self.spare.is_none_or(|spare| spot.distance < spare.gap) {
                let point = from_parry(spot.points[0].midpoint(spot.points[1]));
                self.spare = Some(Touch { point, normal: from_parry(normal), gap: spot.distance });
            }
        }
    }

    /// The guest's corners over the host's face, when they are nearest elsewhere: along `normal`.
    fn corners_over(&mut self, host: &Facet, guest: &Piece, normal: Vector, distance: f64) {
        let depth = |side: Vector| guest.reach(-side) + host.triangle.a.dot(side);
        let (is_in_front, least) = if distance > ROUNDING * self.clipper.size {
            (host.normal.dot(normal) > 0.0, 0.0)
        } else {
            let least = 2.0 * distance - SHALLOW * self.clipper.size;
            (depth(host.normal) < depth(-host.normal), least)
        };
        let side = if is_in_front { host.normal } else { -host.normal };
        self.clipper.clip([&host.piece(), guest], side, least);
        self.keep(side, |spot| spot.corner == Some(1));
    }

    fn mesh_on_mesh(&mut self, host: &Mesh, guest: &Mesh, pose: &Pose) -> bool {
        let (range, rounding) = (self.clipper.range, ROUNDING * self.clipper.size);
        let (surface, inverse) = (guest.surface(), pose.inverse());
        let around = surface.aabb(pose).loosened(range);
        for index in host.surface().bvh().intersect_aabb(&around) {
            if self.is_spent() {
                break;
            }
            let host = Facet::new(host, &Pose::IDENTITY, index);
            let local = host.triangle.transformed(&inverse);
            let (near, axis) = (local.local_aabb().loosened(range), inverse.rotation * host.normal);
            let is_near = |node: &BvhNode| {
                let reaches = |side| reach(node, side) >= local.a.dot(side) - range;
                node.aabb().intersects(&near) && reaches(axis) && reaches(-axis)
            };
            let plate = Plate::of_triangle(&local, surface.local_aabb().center(), rounding);
            self.crossers.clear();
            for index in surface.bvh().leaves(is_near) {
                if plate.takes(surface, index, &mut self.corners) {
                    continue;
                }
                let guest = Facet::new(guest, pose, index);
                match self.clipper.meet([&host.piece(), &guest.piece()]) {
                    Some((normal, distance)) if distance > rounding => {
                        self.apart(&host, &guest, normal, distance);
                    }
                    Some(_) => self.crossers.push(index),
                    None => {}
                }
            }
            self.found.extend(plate.touches(surface, pose, &mut self.corners, range));
            self.uncross(&host, guest, pose);
        }
        // What has gone right through seems to be apart, on the wrong side.
        if let Some((out, depth)) = self.crossing {
            let is_through = |touch: &Touch| {
                touch.normal.dot(&from_parry(out)) < -0.5 && touch.gap < 2.0 * depth + rounding
            };
            self.found.retain(|touch| !is_through(touch));
        }
        !self.is_spent()
    }

    fn apart(&mut self, host: &Facet, guest: &Facet, normal: Vector, distance: f64) {
        let on_face = host.faces(normal);
        let is_exposed = self.clipper.deepest().any(|at| {
            (on_face || host.is_exposed(at[0], normal))
                && (guest.faces(normal) || guest.is_exposed(at[1], -normal))
        });
        self.keep(normal, |spot| is_exposed || (on_face && spot.corner == Some(1)));
        if !on_face {
            self.corners_over(host, &guest.piece(), normal, distance);
        }
    }

    /// The contacts of `host` with the crossers, which are triangles of `guest` at `pose`.
    fn uncross(&mut self, host: &Facet, guest: &Mesh, pose: &Pose) {
        let enough = DEEPEST * self.clipper.size;
        // From one triangle alone, a small knob could pass for the whole guest.
        let depths = [host.normal, -host.normal].map(|side| {
            self.crossers.iter().fold(f64::MIN, |deepest, &index| {
                if deepest > enough {
                    return deepest;
                }
                deepest.max(Facet::new(guest, pose, index).overshoot(
                    host.triangle.a,
                    -side,
                    enough,
                ))
            })
        });
        for place in 0..self.crossers.len() {
            self.crossed(host, &Facet::new(guest, pose, self.crossers[place]), depths);
        }
    }

    /// Two triangles that touch or cross. The way out is through the face that the other mesh has
    /// passed by least. The guest has passed the host's front and back by `depths`.
    fn crossed(&mut self, host: &Facet, guest: &Facet, depths: [f64; 2]) {
        let Some((normal, _)) = self.clipper.meet([&host.piece(), &guest.piece()]) else { return };
        let size = self.clipper.size;
        let between = (guest.pose * guest.mesh.surface().local_aabb().center()
            - host.triangle.center())
        .normalize_or_zero();
        let (mut best, mut least) = (None, DEEPEST * size);
        let hosts = [1.0, -1.0]
            .map(|sign| host.overshoot(guest.triangle.a, guest.normal * sign, DEEPEST * size));
        let ways = [
            (host.normal, depths[0], 1),
            (-host.normal, depths[1], 1),
            (guest.normal, hosts[0], 0),
            (-guest.normal, hosts[1], 0),
        ];
        for way @ (out, depth, _) in ways {
            // Where both lie in one plane, only the guest's middle tells its side.
            let score = depth - ROUNDING * size * between.dot(out);
            if score < least {
                (best, least) = (Some(way), score);
            }
        }
        // Edges that cross part along neither's face.
        let is_exposed =
            |at: [Vector; 2]| host.is_exposed(at[0], normal) && guest.is_exposed(at[1], -normal);
        if least > SHALLOW * size && self.clipper.deepest().any(is_exposed) {
            self.keep(normal, |_| true);
            return;
        }
        let Some((out, depth, corner)) = best else { return };
        self.clipper.clip([&host.piece(), &guest.piece()], out, -depth - ROUNDING * size);
        let real = |spot: &Spot| {
            (spot.corner == Some(corner) || depth <= SHALLOW * size)
                && match corner {
                    0 => guest.is_exposed(spot.points[1], -out),
                    _ => host.is_exposed(spot.points[0], out),
                }
        };
        if self.keep(out, real) && self.crossing.is_none_or(|(_, deepest)| depth > deepest) {
            self.crossing = Some((out, depth.max(0.0)));
        }
    }
}
