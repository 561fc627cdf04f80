//! One step of a sole on the columns beneath it: the stresses on each, and their sum.

use super::bed::{Bearing, Bed, Tread};
use super::outline::Sole;
use super::patch::Patch;
use super::series::Power;
use super::tyre::Tyre;
use super::{CREEP, WheelDef};
use crate::math::{Load, Rotation, Vec3};
use crate::rigid::Body;

/// A belt's end whose normal rises by less than this crushes the soil that it meets, so that soil
/// keeps no shear.
const CRUSHING: f64 = 0.7;

pub(super) struct Pressing<'a> {
    def: WheelDef,
    body: &'a Body,
    pub sole: &'a Sole,
    bed: &'a Bed,
    power: Power,
    tyre: Option<Tyre>,
    cohesion: f64,
    friction: f64,
    step: f64,
}

/// Over the columns under a sole, about its centre.
#[derive(Default)]
pub(super) struct Sums {
    load: Load,
    pressure: Vec3,
    strength: f64,
    /// With which the columns bear more, and with which they unload (N/m).
    slope: f64,
    pub stiffness: f64,
    /// With the latter as weights: their normals, their places, and the squares of those along it.
    normal: Vec3,
    offset: Vec3,
    spread: f64,
    /// The tyre's greatest (m).
    pub deflection: f64,
    /// To the rearmost and the foremost (m).
    pub reach: Option<[f64; 2]>,
}

impl<'a> Pressing<'a> {
    /// `deflection` is the tyre's in the last step.
    pub fn new(
        def: WheelDef,
        body: &'a Body,
        (sole, bed): (&'a Sole, &'a Bed),
        deflection: f64,
        step: f64,
    ) -> Self {
        let tyre = def
            .tyre_stiffness
            .zip(sole.radius)
            .map(|(stiffness, radius)| Tyre::new(stiffness, [radius, sole.width], deflection));
        let [cohesion, friction] = bed.strength(def.grouser_height / sole.width);
        Self { def, body, sole, bed, power: bed.power(), tyre, cohesion, friction, step }
    }

    /// Returns how far the soil of `tread` yields, and how far slip digs it out (m).
    #[inline]
    pub fn bear_on(&self, tread: &mut Tread, sums: &mut Sums) -> [f64; 2] {
        let Self { def, body, sole, bed, .. } = self;
        if tread.overlap <= 0.0 {
            tread.shear = Vec3::zeros();
            return [0.0; 2];
        }
        let (Bearing { pressure, stiffness, slope, yielded }, give) = match &self.tyre {
            Some(tyre) => tyre.bear(bed, &self.power, tread),
            None => (bed.bear(&self.power, tread.overlap, tread), 0.0),
        };
        let point = tread.point + tread.normal * (give * tread.normal.z);
        let (area, offset) = (tread.area / tread.normal.z, point - sole.center);
        let velocity = body.velocity_at(&point) + body.belt_velocity(&-tread.normal);
        if sole.radius.is_none() && tread.normal.z < CRUSHING {
            tread.shear = Vec3::zeros();
        }
        let slide = tread.slip(&(velocity * self.step), 1.0 / bed.shear_modulus);
        let in_soil = self.cohesion + pressure * self.friction;
        let limit =
            if def.grouser_height > 0.0 { in_soil } else { in_soil.min(pressure * body.friction) };

        let ahead = offset.dot(&sole.forward);
        let (push, spring) = (tread.normal * (pressure * area), stiffness * area);
        sums.load.add_at(push + tread.shear * (limit * area), &offset);
        sums.pressure += push;
        sums.strength += limit * area;
        sums.slope += slope * area;
        sums.stiffness += spring;
        sums.normal += tread.normal * spring;
        sums.offset += offset * spring;
        sums.spread += ahead * ahead * spring;
        sums.deflection = sums.deflection.max(give * tread.normal.z);
        sums.reach = Some(
            sums.reach.map_or([ahead; 2], |[rear, front]| [rear.min(ahead), front.max(ahead)]),
        );

        if def.slip_sinkage == 0.0 {
            return [yielded, 0.0];
        }
        // Slip digs only as far as it has mobilised the soil, and never below the wheel.
        let mobilised = tread.shear.norm() * limit / in_soil.max(f64::MIN_POSITIVE);
        let scoured = (def.slip_sinkage * slide * mobilised).min((tread.overlap - yielded) / 2.0);
        [yielded, scoured.min(tread.soil_left - yielded)]
    }

    /// The spring is along the ground's `normal`, and a round wheel's is at its bottom, so that
    /// rolling on does not strain it. A link lies still, so its own normal serves.
    pub fn gather(&self, sums: &Sums, normal: Vec3) -> Patch {
        let Self { def, body, sole, bed, .. } = self;
        let (middle, mut load) = (sums.offset / sums.stiffness, sums.load);
        let spread = sums.spread / sums.stiffness - middle.dot(&sole.forward).powi(2);
        let (offset, normal, lengthwise) = match sole.radius {
            Some(radius) => {
                let [rim, hub] = [
                    body.twist.angular.dot(&sole.axis) * radius,
                    body.velocity_at(&sole.center).norm(),
                ]
                .map(|speed| speed / (CREEP * sole.width));
                if self.tyre.is_some() {
                    let torque = def.tyre_rolling_resistance * sums.pressure.dot(&normal) * radius;
                    load.torque -= sole.axis * torque * rim.tanh();
                }
                // At a standstill it rocks in its dent as a plate would, and that must be damped.
                (sole.radial(&normal) * -radius, normal, spread / (1.0 + rim * rim + hub * hub))
            }
            None => (middle, if sole.is_link { sums.normal.normalize() } else { normal }, spread),
        };
        let ahead = sole.axis.cross(&sole.radial(&normal));
        let bearing = sums.stiffness;
        let (grip, crosswise) = (sums.strength / bed.shear_modulus, sole.width * sole.width / 12.0);
        Patch {
            point: sole.center + offset,
            axes: Rotation::from_basis_unchecked(&[ahead, normal.cross(&ahead), normal]),
            load: load.moved(&offset),
            pressure: sums.pressure,
            stiffnesses: [
                grip,
                grip,
                bearing,
                bearing * crosswise,
                bearing * lengthwise,
                grip * (crosswise + lengthwise),
            ],
            strength: sums.strength,
            elastic: sums.slope / sums.stiffness,
            blocks: None,
        }
    }
}
