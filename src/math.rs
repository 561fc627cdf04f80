//! Vectors, poses and the few helpers that every layer shares.

use nalgebra::{Isometry3, Matrix3, Quaternion, UnitQuaternion, Vector2, Vector3};
use serde::{Deserialize, Serialize};

pub(crate) type Vec2 = Vector2<f64>;
pub(crate) type Vec3 = Vector3<f64>;
pub(crate) type Mat3 = Matrix3<f64>;
pub(crate) type Rotation = UnitQuaternion<f64>;
pub(crate) type Pose = Isometry3<f64>;

/// The rotation by roll, pitch and yaw (degrees) about the fixed x, y and z axes.
pub(crate) fn rotation_from_degrees(angles: [f64; 3]) -> Rotation {
    let [roll, pitch, yaw] = angles.map(f64::to_radians);
    Rotation::from_euler_angles(roll, pitch, yaw)
}

/// The inverse of [`rotation_from_degrees`]. Roll is found after yaw is taken out, so it makes up
/// for whatever yaw comes to at a pitch of 90°.
pub(crate) fn degrees_from_rotation(rotation: &Rotation) -> [f64; 3] {
    let forward = rotation * Vec3::x();
    let (pitch, yaw) = ((-forward.z).atan2(forward.xy().norm()), forward.y.atan2(forward.x));
    let left = Rotation::from_euler_angles(0.0, pitch, yaw).inverse() * rotation * Vec3::y();
    [left.z.atan2(left.y), pitch, yaw].map(f64::to_degrees)
}

/// The quaternion (w, x, y, z) for roll, pitch and yaw in degrees about the fixed x, y and z axes.
pub fn orientation_from_degrees(rotation_deg: [f64; 3]) -> [f64; 4] {
    to_wxyz(&rotation_from_degrees(rotation_deg))
}

pub(crate) fn to_wxyz(rotation: &Rotation) -> [f64; 4] {
    [rotation.w, rotation.i, rotation.j, rotation.k]
}

pub(crate) fn from_wxyz([w, x, y, z]: [f64; 4]) -> Rotation {
    Rotation::new_normalize(Quaternion::new(w, x, y, z))
}

pub(crate) fn pose(position: Vec3, rotation: Rotation) -> Pose {
    Pose::from_parts(position.into(), rotation)
}

pub(crate) fn to_world(pose: &Pose, point: &Vec3) -> Vec3 {
    pose.rotation * point + pose.translation.vector
}

#[inline]
pub(crate) fn to_local(pose: &Pose, point: &Vec3) -> Vec3 {
    pose.rotation.inverse_transform_vector(&(point - pose.translation.vector))
}

/// Two unit vectors that complete a right-handed frame with the unit vector `normal`.
#[inline]
pub(crate) fn tangents(normal: &Vec3) -> [Vec3; 2] {
    let helper = if normal.y.abs() < 0.9 { Vec3::y() } else { Vec3::z() };
    let first = helper.cross(normal).normalize();
    [first, normal.cross(&first)]
}

/// Point number `index` of Roberts's sequence, which fills a square evenly, folded into a triangle:
/// the shares of two of its edges.
pub(crate) fn spread_over_triangle(index: usize) -> [f64; 2] {
    let [u, v] = [0.754_877_666_2, 0.569_840_291].map(|step| (index as f64 * step).fract());
    if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] }
}

/// Rises linearly from 0 at `x = -0.5` to 1 at `x = 0.5`.
pub(crate) fn ramp(x: f64) -> f64 {
    (x + 0.5).clamp(0.0, 1.0)
}

/// The linear velocity of a frame's origin and its angular velocity, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Twist {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Twist {
    /// The constant twist that takes `from` to `to` in `time`, by the shorter turn.
    pub fn between(from: &Pose, to: &Pose, time: f64) -> Self {
        Self {
            linear: (to.translation.vector - from.translation.vector) / time,
            angular: (to.rotation * from.rotation.inverse()).scaled_axis() / time,
        }
    }

    /// The velocity of the point at `offset` from the origin.
    #[inline]
    pub fn at(&self, offset: &Vec3) -> Vec3 {
        self.linear + self.angular.cross(offset)
    }

    pub fn advance(&self, from: &Pose, time: f64) -> Pose {
        let mut rotation = from.rotation;
        if self.angular != Vec3::zeros() {
            rotation = Rotation::new(self.angular * time) * rotation;
            rotation.renormalize();
        }
        pose(from.translation.vector + self.linear * time, rotation)
    }
}

/// A force and a torque, or their impulses, about a point that the owner names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Load {
    pub force: Vec3,
    pub torque: Vec3,
}

impl Load {
    /// A unit force along each of the axes that `axes` turns the world's to, and then a unit torque.
    pub fn units(axes: &Rotation) -> [Self; 6] {
        std::array::from_fn(|row| {
            let (unit, zero) = (axes * Vec3::ith(row % 3, 1.0), Vec3::zeros());
            if row < 3 {
                Self { force: unit, torque: zero }
            } else {
                Self { force: zero, torque: unit }
            }
        })
    }

    /// So many of each of [`Self::units`].
    pub fn sum_along(axes: &Rotation, [x, y, z, about_x, about_y, about_z]: [f64; 6]) -> Self {
        Self {
            force: axes * Vec3::new(x, y, z),
            torque: axes * Vec3::new(about_x, about_y, about_z),
        }
    }

    #[inline]
    pub fn add_at(&mut self, force: Vec3, offset: &Vec3) {
        self.force += force;
        self.torque += offset.cross(&force);
    }

    /// The same load about the point at `offset` from the present one.
    #[inline]
    pub fn moved(&self, offset: &Vec3) -> Self {
        Self { force: self.force, torque: self.torque - offset.cross(&self.force) }
    }

    #[inline]
    pub fn scaled(&self, factor: f64) -> Self {
        Self { force: self.force * factor, torque: self.torque * factor }
    }
}

impl std::ops::Add for Load {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { force: self.force + other.force, torque: self.torque + other.torque }
    }
}

impl std::ops::Sub for Load {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { force: self.force - other.force, torque: self.torque - other.torque }
    }
}

/// A box along the world's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn around(center: Vec3, half: Vec3) -> Self {
        Self { min: center - half, max: center + half }
    }

    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min.add_scalar(-margin), max: self.max.add_scalar(margin) }
    }

    pub fn joined(&self, other: &Self) -> Self {
        Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        // Without branches, which a broad phase would mispredict.
        let on =
            |axis: usize| (self.min[axis] <= other.max[axis]) & (other.min[axis] <= self.max[axis]);
        on(0) & on(1) & on(2)
    }
}

/// SplitMix64 (Steele, Lea and Flood 2014). Its whole state is one saved word, and its stream
/// cannot change under us with a dependency's version.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Uniform in `[low, high)`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        low + (high - low) * (bits >> 11) as f64 / (1u64 << 53) as f64
    }
}
