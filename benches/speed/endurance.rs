//! A working day on one site.

use crate::rigs::buckets::CYCLE;
use crate::rigs::site::Site;
use crate::{LIVE_BYTES, verdict};
use gault::{SimulationDef, World};
use std::sync::atomic::Ordering;
use std::time::Instant;

const HOURS: usize = 8;
/// By the end of this one, all of the site has been worked.
const WORKED_OVER: usize = 4;

/// Seconds for a step, over the same work on a site that is new. The two take turns, so that whatever else
/// the machine does slows both.
fn hour(site: &mut Site, fresh: &gault::Snapshot) -> [f64; 2] {
    const YARDSTICKS: usize = 10;
    let (cycles, mut seconds) = ((3600.0 / CYCLE) as usize, [0.0; 2]);
    for cycle in 0..cycles {
        let start = Instant::now();
        site.cycle(|world, step| world.step(step).unwrap());
        seconds[0] += start.elapsed().as_secs_f64() / cycles as f64;
        if cycle % (cycles / YARDSTICKS) == 0 {
            let mut other = Site::new(&SimulationDef::default());
            other.world.restore_snapshot(fresh.clone());
            let start = Instant::now();
            other.cycle(|world: &mut World, step| world.step(step).unwrap());
            seconds[1] += start.elapsed().as_secs_f64() / YARDSTICKS as f64;
        }
    }
    [seconds[0] / (60.0 * CYCLE), seconds[0] / seconds[1]]
}

pub fn all() {
    let mut site = Site::new(&SimulationDef::default());
    let (mass, fresh) = (site.weigh(), site.world.snapshot());
    let hours: [_; HOURS] = std::array::from_fn(|index| {
        let [seconds, cost] = hour(&mut site, &fresh);
        let (megabytes, error) =
            (LIVE_BYTES.load(Ordering::Relaxed) as f64 / 1e6, site.weigh() / mass - 1.0);
        println!(
            "  hour {}: {:.3} ms a step, {cost:.2} times a new site's; {megabytes:.1} MB; mass out by {error:.1e}",
            index + 1,
            1e3 * seconds
        );
        [cost, megabytes, error.abs()]
    });
    let error = hours.iter().map(|hour| hour[2]).fold(0.0, f64::max);
    println!("  goal of mass to 1e-12: {} ({error:.1e})", verdict(error <= 1e-12));
    for (index, what) in ["time", "memory"].into_iter().enumerate() {
        let growth = hours[HOURS - 1][index] / hours[WORKED_OVER - 1][index];
        println!(
            "  goal of level {what} (1.2 times hour {WORKED_OVER}): {} ({growth:.2} times)",
            verdict(growth <= 1.2)
        );
    }
}
