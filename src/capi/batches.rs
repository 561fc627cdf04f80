//! Stepping many worlds in one call.

use super::guard::{guard, shield};
use super::handle::{Claim, Hosted, gault_world};
use super::pointers::{Buffer, borrow, create, destroy, items};
use super::status::{Failure, Outcome, gault_status, report};
use super::values::{GAULT_TEXT_SIZE, flag, inline_text};
use crate::parallel::Pool;
use rayon::prelude::*;
use std::ffi::c_char;

/// Threads that step worlds side by side. It holds no world, and threads may share one.
pub struct gault_batch(Pool);

/// How one world's step went.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_step_report {
    /// The gault_status that gault_world_step would have returned.
    pub status: i32,
    /// Those that wait for gault_world_take_warning.
    pub warning_count: u32,
    /// Why it failed, or "".
    pub message: [c_char; GAULT_TEXT_SIZE],
}

impl gault_step_report {
    fn of(outcome: &Outcome, hosted: &mut Hosted) -> Self {
        let failure = outcome.as_ref().err();
        Self {
            status: failure.map_or(gault_status::GAULT_OK, |it| it.status) as i32,
            warning_count: hosted.warnings().len() as u32,
            message: inline_text(failure.map_or("", |it| &it.message)),
        }
    }
}

impl gault_batch {
    fn step(&self, claims: &mut [Claim], duration: f64, follows_paths: bool) -> Vec<Outcome> {
        let step = |hosted: &mut Hosted| {
            hosted.run(|Hosted { world, .. }| {
                if follows_paths {
                    world.follow_paths(duration)?;
                }
                Ok(world.step(duration)?)
            })
        };
        let worlds: Vec<_> = claims.iter_mut().map(Claim::hosted).collect();
        self.0.run(worlds.len() > 1, |is_shared| match is_shared {
            // Worlds differ widely in cost, so each is a piece of its own.
            true => worlds.into_par_iter().with_max_len(1).map(step).collect(),
            false => worlds.into_iter().map(step).collect(),
        })
    }
}

unsafe fn claim_all<'a>(worlds: &[*mut gault_world]) -> Outcome<Vec<Claim<'a>>> {
    let claim = |(index, world): (usize, &*mut gault_world)| {
        let name = format_args!("worlds[{}]", index + 1);
        Claim::new(name, *world).map_err(|failure| {
            match worlds[..index].iter().position(|earlier| earlier == world) {
                Some(first) => Failure::invalid(name, format!("is worlds[{}] again", first + 1)),
                None => failure,
            }
        })
    };
    worlds.iter().enumerate().map(claim).collect()
}

/// Starts `threads` threads; with 1, the caller's thread does the work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_batch_create(
    threads: usize,
    batch: *mut *mut gault_batch,
) -> gault_status {
    guard(|| create("batch", batch, || Ok(gault_batch(Pool::new(threads)?))))
}

/// Frees a batch that no call is using, and joins its threads. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_batch_destroy(batch: *mut gault_batch) -> gault_status {
    guard(|| destroy("batch", batch))
}

/// Calls gault_world_step for each of `count` worlds, after gault_world_follow_paths if
/// `follow_paths` is 1, and fills one of `reports` for each. A world that fails stops no other, and
/// is no failure of this call, so read the reports.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_batch_step(
    batch: *const gault_batch,
    worlds: *const *mut gault_world,
    count: usize,
    duration: f64,
    follow_paths: i32,
    reports: *mut gault_step_report,
    item_size: usize,
) -> gault_status {
    let mut filled = 0;
    let stepped = shield(|| {
        let (batch, follows_paths) = (borrow("batch", batch)?, flag("follow_paths", follow_paths)?);
        let reports =
            Buffer::new("reports", reports, count, &raw mut filled)?.with_item_size(item_size)?;
        let mut claims = claim_all(items("worlds", worlds, count)?)?;
        let outcomes = batch.step(&mut claims, duration, follows_paths);
        Ok((claims, outcomes, reports))
    });
    // Outside the shield, the logs' callbacks have the host's floating-point modes.
    report(stepped.and_then(|(claims, outcomes, reports)| {
        let finish = |(mut claim, outcome): (Claim, Outcome)| {
            claim.finish(&outcome);
            gault_step_report::of(&outcome, claim.hosted())
        };
        reports.fill(count, claims.into_iter().zip(outcomes).map(finish))
    }))
}
