//! What a host's body shows of its mass and its delay, by how it answers the wrench.
//!
//! A host's other loads change slowly, so a second difference over steps leaves only the answer to
//! the wrench. That is large enough to read at an impact, and as soon as the exchange chatters.

use crate::math::{Load, Mat3};
use crate::rigid::Delay;
use serde::{Deserialize, Serialize};

/// A second difference of the wrench below this share of the weight, or of the force itself, is not
/// read. A suspension's damper answers as strongly after a jolt.
const FAINT: f64 = 0.005;
/// Nor is an answer whose cosine with it is below this.
const ALIGNED: f64 = 0.95;
/// Two readings within this ratio are the same.
const AGREEMENT: f64 = 1.2;
/// So many in a row are believed. One blow gives three.
const RUN: u32 = 3;
/// The delay is wrong once the other one has been believed in this many more steps.
const VOTES: i32 = 4;
/// A mass that is too high by less than this is stable, and is left alone.
const HARMLESS: f64 = 1.1;
const LEAST_SHARE: f64 = 0.05;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Response {
    /// For the last steps, the latest first: the wrench that the host's motion needed if its mass
    /// is as given, and the one that was sent.
    history: [[Load; 2]; 4],
    known: usize,
    /// With no delay and with one step's: the given mass over the true one, and for how many steps
    /// in a row it has read so.
    readings: [(f64, u32); 2],
    /// It is only ever lowered: a mass that is too low is stable, and one direction says nothing of
    /// the others.
    pub mass_share: f64,
    /// For the delay that was not given.
    votes: i32,
}

impl Default for Response {
    fn default() -> Self {
        Self {
            history: Default::default(),
            known: 0,
            readings: [(0.0, 0); 2],
            mass_share: 1.0,
            votes: 0,
        }
    }
}

impl Response {
    pub fn restart(&mut self) {
        *self = Self { mass_share: self.mass_share, ..Self::default() };
    }

    pub fn observe(
        &mut self,
        step: [Load; 2],
        (mass, inertia): (f64, &Mat3),
        weight: f64,
        delay: Delay,
    ) {
        self.history.rotate_right(1);
        (self.history[0], self.known) = (step, (self.known + 1).min(self.history.len()));
        let Some(inverse) = inertia.try_inverse().filter(|_| self.known == self.history.len())
        else {
            return;
        };
        let dot =
            |a: &Load, b: &Load| a.force.dot(&b.force) + mass * a.torque.dot(&(inverse * b.torque));
        let change = |at: usize, side: usize| self.history[at][side] - self.history[at + 1][side];
        let needed = change(0, 0) - change(1, 0);
        let faint = FAINT * step[1].force.norm().max(weight * self.mass_share);
        for (lag, reading) in self.readings.iter_mut().enumerate() {
            let (slope, sent) = (change(lag, 1), change(lag, 1) - change(lag + 1, 1));
            // A smooth motion may follow the wrench for any reason.
            let least = faint.powi(2).max(dot(&slope, &slope) / 4.0);
            // Loads that come through the host's joints do not lie along the wrench. Nor does the
            // answer of a body that is partly held, but any chatter soon does.
            let (along, size) = (dot(&needed, &sent), dot(&sent, &sent));
            let (ratio, is_answer) =
                (along / size, along > ALIGNED * (size * dot(&needed, &needed)).sqrt());
            *reading = match size > least && is_answer && ratio.is_finite() {
                false => (0.0, 0),
                true if (1.0 / AGREEMENT..AGREEMENT).contains(&(ratio / reading.0)) => {
                    (ratio.min(reading.0), reading.1 + 1)
                }
                true => (ratio, 1),
            };
        }
        let [prompt, late] = self.readings;
        let (own, other) = match delay {
            Delay::None => (prompt, late),
            Delay::OneStep => (late, prompt),
            Delay::Unknown => (if prompt.1 > late.1 { prompt } else { late }, (0.0, 0)),
        };
        if own.1 >= RUN && own.0 * self.mass_share > HARMLESS {
            self.mass_share = own.0.recip().max(LEAST_SHARE);
        }
        self.votes =
            (self.votes + i32::from(other.1 >= RUN) - i32::from(own.1 >= RUN)).clamp(-VOTES, VOTES);
    }

    pub fn has_other_delay(&self) -> bool {
        self.votes == VOTES
    }
}
