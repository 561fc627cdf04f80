//! Other people's vehicles on our ground.

#[path = "../rigs/mod.rs"]
mod rigs;

mod arm;
mod hosts;
mod scenes;
mod tracks;
mod wheels;

#[track_caller]
fn assert_near(value: f64, expected: f64, share: f64) {
    assert!((value / expected - 1.0).abs() <= share, "{value} is not within {share} of {expected}");
}
