//! The shape of one wedge of failing soil, by Coulomb's method of trial planes.
//!
//! Angles are from the horizontal: the face's rake β, the failure plane θ; φ and δ are the angles
//! of friction in the soil and on the face.

use super::FailureAngle;
use super::material::Material;
use crate::math::ramp;
use std::f64::consts::{FRAC_PI_2, PI};

/// A wedge ends within this many depths of the edge: its plane is no flatter than 4°.
pub(super) const REACH: f64 = 14.0;
const FLATTEST: f64 = 2f64.to_radians();
const STEEPEST: f64 = 80f64.to_radians();
/// A wedge locks as β + δ + φ + slope nears π, where real soil carries a dead zone on the face.
/// What is left of π is untouched down to the first of these, and never falls below the second.
const MARGINS: [f64; 2] = [15f64.to_radians(), 8f64.to_radians()];

/// A particle of the pile, placed from the cutting edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lump {
    pub ahead: f64,
    pub rise: f64,
    pub diameter: f64,
    /// Its part in the pile's shape.
    pub weight: f64,
}

/// The ground and the pile ahead of one stretch of the edge.
#[derive(Default)]
pub(super) struct Section {
    /// The intact surface above the edge (m), at even steps ahead of it, for each of some lines.
    pub rises: Vec<f64>,
    pub samples: usize,
    pub pitch: f64,
    pub lumps: Vec<Lump>,
}

/// What a plane cuts off a section, per metre of width.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slice {
    /// Of intact soil above the plane and ahead of the edge (m²).
    pub area: f64,
    /// Of the plane within intact soil (m), as a mean.
    pub length: f64,
    /// The furthest ahead that the plane stays in intact soil (m).
    pub reach: f64,
    /// The share of the pile that is above the plane.
    pub pile: f64,
}

impl Section {
    fn lines(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.rises.chunks_exact(self.samples)
    }

    /// The mean depth of intact soil at the edge (m).
    pub fn depth(&self) -> f64 {
        self.lines().map(|line| line[0].max(0.0)).sum::<f64>() / self.lines().len() as f64
    }

    /// The intact surface above the edge, at `ahead` on the middle line.
    pub fn rise_at(&self, ahead: f64) -> f64 {
        let sample = ((ahead / self.pitch).round() as usize).min(self.samples - 1);
        self.rises[self.lines().len() / 2 * self.samples + sample]
    }

    /// Of the ground, over about a wedge's length.
    fn slope(&self) -> f64 {
        let sample =
            ((2.0 * self.depth() / self.pitch).round() as usize).clamp(1, self.samples - 1);
        let rise = self.lines().map(|line| line[sample] - line[0]).sum::<f64>();
        (rise / self.lines().len() as f64).atan2(sample as f64 * self.pitch)
    }

    /// The flattest plane that comes out of the ground on every line, and the slope of the ground
    /// that this implies.
    fn flattest_plane(&self) -> (f64, f64) {
        let reach = self.pitch * (self.samples - 1) as f64;
        self.lines().filter(|line| line[0] > 0.0).fold((0.0, 0.0), |(plane, slope), line| {
            let gradients =
                (1..self.samples).map(|sample| line[sample] / (sample as f64 * self.pitch));
            let own = gradients.fold(f64::INFINITY, f64::min).atan();
            (own.max(plane), (own - (line[0] / reach).atan()).max(slope))
        })
    }

    pub fn slice(&self, angle: f64) -> Slice {
        let (sin, cos) = angle.sin_cos();
        let (climb, share) = (self.pitch * sin / cos, 1.0 / self.lines().len() as f64);
        let mut slice = Slice::default();
        for line in self.lines().filter(|line| line[0] > 0.0) {
            let (mut cover, mut reach) = (line[0], 0.0);
            for (sample, rise) in line.iter().enumerate().skip(1) {
                let next = rise - climb * sample as f64;
                let run = if next > 0.0 { self.pitch } else { self.pitch * cover / (cover - next) };
                slice.area += share * run * (cover + next.max(0.0)) / 2.0;
                reach += run;
                cover = next;
                if next <= 0.0 {
                    break;
                }
            }
            slice.length += share * reach / cos;
            slice.reach = slice.reach.max(reach);
        }
        let (above, all) = self.lumps.iter().fold((0.0, 0.0), |(above, all), lump| {
            let cover = lump.rise * cos - lump.ahead * sin;
            (above + lump.weight * ramp(cover / lump.diameter), all + lump.weight)
        });
        slice.pile = if all > 0.0 { above / all } else { 1.0 };
        slice
    }
}

/// What a wedge is pushed against, per metre of width.
#[derive(Clone, Copy, Debug)]
pub(super) struct Statics {
    pub rake: f64,
    pub face_friction: f64,
    pub soil_friction: f64,
    pub density: f64,
    pub gravity: f64,
    pub cohesion: f64,
    /// The whole face's (N/m).
    pub adhesion: f64,
    /// Of intact soil that lies on the face, behind the edge (m²). Negative under an overhang.
    pub face_area: f64,
    /// In kg/m.
    pub pile: f64,
    /// How far the crescents beside a narrow tool count, over its width (1/m); 0 for a wide one.
    pub flanks: f64,
}

impl Statics {
    /// A wide, upright face with nothing on it.
    pub fn upright(soil: &Material, friction: f64, gravity: f64) -> Self {
        Self {
            rake: FRAC_PI_2,
            face_friction: friction.atan(),
            soil_friction: soil.friction_angle,
            density: soil.density,
            gravity,
            cohesion: soil.cohesion,
            adhesion: 0.0,
            face_area: 0.0,
            pile: 0.0,
            flanks: 0.0,
        }
    }

    /// The area that is sheared, per metre of width (m). The crescents are those of McKyes and Ali
    /// (1977): a quarter of a cone on each side, as long as the wedge.
    pub fn sheared_length(&self, slice: &Slice) -> f64 {
        slice.length * (1.0 + self.flanks * slice.reach)
    }

    /// Lets a dead zone ease the face where the wedge would lock, first by sparing it friction and
    /// then by leaning it back. Returns the least and greatest angle that can fail.
    pub fn ease(&mut self, section: &Section) -> [f64; 2] {
        let (flattest, slope) = section.flattest_plane();
        let margin = PI - self.rake - self.face_friction - self.soil_friction - slope;
        let [onset, floor] = MARGINS;
        if margin < onset {
            let relief =
                floor + (onset - floor) * ((margin - onset) / (onset - floor)).exp() - margin;
            self.rake = (self.rake - (relief - self.face_friction).max(0.0)).max(floor);
            self.face_friction = (self.face_friction - relief).max(0.0);
        }
        let locked = PI - self.rake - self.face_friction - self.soil_friction;
        let greatest = (locked - FLATTEST / 2.0).clamp(FLATTEST, STEEPEST);
        [flattest.clamp(FLATTEST, greatest), greatest]
    }

    /// In kg/m.
    pub fn mass(&self, slice: &Slice) -> f64 {
        let area = slice.area * (1.0 + 2.0 / 3.0 * self.flanks * slice.reach);
        self.density * (area + self.face_area).max(0.0) + self.pile * slice.pile
    }

    /// The face's push (N/m) that fails the plane at `angle`, and the part of it due to cohesion
    /// (McKyes, Soil Cutting and Tillage). It chooses the plane and sets the stiffness; the force
    /// on the tool comes from the solver.
    pub fn push(&self, slice: &Slice, angle: f64) -> (f64, f64) {
        let sheared = angle + self.soil_friction;
        let wedging = (self.rake + self.face_friction + sheared).sin().max(1e-3);
        let cohesive =
            self.cohesion * self.sheared_length(slice) * self.soil_friction.cos() / wedging;
        let rest = self.mass(slice) * self.gravity * sheared.sin()
            - self.adhesion * (self.rake + sheared).cos();
        (cohesive + rest / wedging, cohesive)
    }

    /// Moves a plane that lags at `angle` towards the `wanted` one, until it takes little more force.
    pub fn catch_up(&self, section: &Section, mut angle: f64, wanted: f64) -> f64 {
        const SLACK: f64 = 1.05;
        let push = |angle: f64| self.push(&section.slice(angle), angle).0;
        let allowed = SLACK * push(wanted).abs();
        for _ in 0..16 {
            if push(angle) <= allowed {
                return angle;
            }
            angle += (wanted - angle) / 4.0;
        }
        wanted
    }

    pub fn failure_angle(
        &self,
        rule: FailureAngle,
        section: &Section,
        [least, greatest]: [f64; 2],
    ) -> f64 {
        match rule {
            FailureAngle::LeastForce => {
                minimise(least, greatest, |angle| self.push(&section.slice(angle), angle).0)
            }
            FailureAngle::Rankine => {
                // With a rough face it can lie beyond locking, where no force is enough.
                // Both angles of the rule are from the surface.
                let slope = section.slope();
                let angle = slope + FRAC_PI_2 - (self.soil_friction + self.rake + slope) / 2.0;
                angle.clamp(least, greatest - (greatest - least) / 10.0)
            }
        }
    }
}

/// A coarse scan, since a pile can give several dips, and then finer ones around the best.
fn minimise(mut low: f64, mut high: f64, cost: impl Fn(f64) -> f64) -> f64 {
    let mut best = low;
    for intervals in [10, 4, 4, 4] {
        let pitch = (high - low) / f64::from(intervals);
        let trials = (0..=intervals).map(|index| low + pitch * f64::from(index));
        best = trials
            .map(|angle| (cost(angle), angle))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(low, |best| best.1);
        (low, high) = (low.max(best - pitch), high.min(best + pitch));
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The horizontal force (N/m) on a face 0.2 m deep in ground that rises at `slope_deg`.
    fn draught(
        rule: FailureAngle,
        [friction_deg, cohesion, rake_deg, face_deg, slope_deg]: [f64; 5],
    ) -> f64 {
        let (depth, pitch) = (0.2, 0.05);
        let rises =
            (0..60).map(|i| depth + f64::from(i) * pitch * slope_deg.to_radians().tan()).collect();
        let section = Section { rises, samples: 60, pitch, lumps: Vec::new() };
        let mut statics = Statics {
            rake: rake_deg.to_radians(),
            face_friction: face_deg.to_radians(),
            soil_friction: friction_deg.to_radians(),
            density: 1474.0,
            gravity: 9.81,
            cohesion,
            adhesion: 0.0,
            face_area: depth * depth / rake_deg.to_radians().tan() / 2.0,
            pile: 0.0,
            flanks: 0.0,
        };
        let range = statics.ease(&section);
        let angle = statics.failure_angle(rule, &section, range);
        statics.push(&section.slice(angle), angle).0 * (statics.rake + statics.face_friction).sin()
    }

    #[test]
    fn both_rules_give_the_tabulated_forces() {
        for (case, least, rankine) in [
            ([39.0, 0.0, 90.0, 0.0, 0.0], 1271.0, 1271.0),
            ([39.0, 0.0, 90.0, 21.8, 0.0], 3279.0, 7874.0),
            ([39.0, 0.0, 45.0, 21.8, 0.0], 972.0, 1143.0),
            ([40.0, 2100.0, 60.0, 21.8, 0.0], 2645.0, 3183.0),
        ] {
            assert!(
                (draught(FailureAngle::LeastForce, case) / least - 1.0).abs() < 2e-3,
                "{case:?}"
            );
            assert!(
                (draught(FailureAngle::Rankine, case) / rankine - 1.0).abs() < 2e-3,
                "{case:?}"
            );
        }
    }

    #[test]
    fn a_smooth_wall_in_a_slope_meets_coulombs_coefficient() {
        for slope_deg in [-10.0_f64, 15.0] {
            let (friction, slope) = (30f64.to_radians(), slope_deg.to_radians());
            let root = (friction.sin() * (friction + slope).sin() / slope.cos()).sqrt();
            let expected = 0.5 * 1474.0 * 9.81 * 0.04 * (friction.cos() / (1.0 - root)).powi(2);
            let force = draught(FailureAngle::LeastForce, [30.0, 0.0, 90.0, 0.0, slope_deg]);
            assert!((force / expected - 1.0).abs() < 2e-3, "{force} for {expected}");
        }
    }

    #[test]
    fn the_force_is_finite_and_smooth_through_locking() {
        let force = |face_deg: u32| {
            draught(FailureAngle::LeastForce, [44.0, 0.0, 100.0, face_deg.into(), 0.0])
        };
        for face_deg in 0..70 {
            let growth = force(face_deg + 1) / force(face_deg);
            assert!((0.99..1.16).contains(&growth), "{growth} at {face_deg}");
        }
    }
}
