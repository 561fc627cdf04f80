//! The elastoplastic solid against closed forms, finite elements and itself.

#[path = "../rigs/mod.rs"]
mod rigs;

mod abuse;
mod elastic;
mod ground;
mod plastic;
mod repeatability;
mod ruts;

#[track_caller]
fn assert_near(value: f64, expected: f64, share: f64) {
    assert!((value / expected - 1.0).abs() <= share, "{value} is not within {share} of {expected}");
}
