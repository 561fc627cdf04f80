//! From a soil's bulk strength to particles that have it.

use super::SoilDef;

/// From smooth particles to rough ones: their friction and rolling resistance, the friction angle
/// that the triaxial cell gave, and the bulk cohesion over theirs. In that cell, cohesion leaves the
/// friction angle as it is, so one line of particles serves for any.
const MAP: &[[f64; 4]] = &include!("particle_map.in");

/// The least and the greatest friction angle that particles can have, in degrees.
pub(crate) const MATCHED_ANGLES: [f64; 2] = [MAP[0][2], MAP[MAP.len() - 1][2]];

impl SoilDef {
    /// Gives its particles the friction, rolling resistance and cohesion with which they have its
    /// friction angle and cohesion in bulk, or come as near as spheres can. It reads a table, so it
    /// takes no time; a `Calibration` refines it.
    pub fn match_particles(&mut self) {
        let angle = self.friction_angle_deg.clamp(MATCHED_ANGLES[0], MATCHED_ANGLES[1]);
        let above = MAP.partition_point(|row| row[2] < angle).max(1);
        let (low, high) = (MAP[above - 1], MAP[above]);
        let along =
            |at: usize| low[at] + (high[at] - low[at]) * (angle - low[2]) / (high[2] - low[2]);
        (self.particle.friction, self.particle.rolling_resistance) = (along(0), along(1));
        self.particle.cohesion = (self.cohesion / along(3)).min(*super::STRENGTHS.end());
    }
}
