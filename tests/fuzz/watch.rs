//! Runs a target on damaged copies of its seeds, and keeps each that it fails on.

use crate::mutation::Dice;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// Without `GAULT_FUZZ_SECONDS`.
const CASES: u32 = 150;
const HANG: Duration = Duration::from_secs(60);
/// In bytes, for files of under 200 kB.
const RUNAWAY: isize = 1 << 30;

thread_local! {
    /// This thread's bytes, now and at most.
    static HELD: Cell<[isize; 2]> = const { Cell::new([0; 2]) };
}

struct Counting;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let ([now, most], size) = (HELD.get(), layout.size() as isize);
        HELD.set([now + size, most.max(now + size)]);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        let [now, most] = HELD.get();
        HELD.set([now - layout.size() as isize, most]);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

pub fn fuzz(name: &str, seeds: &[PathBuf], target: fn(&Path) -> gault::Result<()>) {
    let setting = |key| std::env::var(key).ok().map(|value: String| value.parse::<u64>().unwrap());
    let (seconds, start) = (setting("GAULT_FUZZ_SECONDS"), Instant::now());
    let mut dice = Dice(0x9e37_79b9_7f4a_7c15 ^ setting("GAULT_FUZZ_SEED").unwrap_or(0));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz");
    fs::create_dir_all(&folder).unwrap();
    let (mut cases, mut accepted, mut failures) = (0, 0, Vec::new());
    while seconds.map_or(cases < CASES, |most| start.elapsed().as_secs() < most)
        && failures.len() < 10
    {
        let seed = &seeds[dice.below(seeds.len())];
        let mut bytes = fs::read(seed).unwrap();
        (0..=dice.below(3)).for_each(|_| dice.damage(&mut bytes));
        let file = folder.join(format!("{name}-{cases}")).with_extension(seed.extension().unwrap());
        fs::write(&file, bytes).unwrap();
        let ((sender, outcome), own) = (mpsc::channel(), file.clone());
        std::thread::spawn(move || sender.send((target(&own).is_ok(), HELD.get()[1])));
        match outcome.recv_timeout(HANG) {
            Ok((is_read, ..RUNAWAY)) => {
                accepted += u32::from(is_read);
                fs::remove_file(file).unwrap();
            }
            Ok((_, bytes)) => failures.push(format!("{file:?} took {bytes} bytes")),
            Err(mpsc::RecvTimeoutError::Timeout) => {
                panic!("{file:?} hangs; before it, {failures:#?}")
            }
            Err(_) => failures.push(format!("{file:?} panics")),
        }
        cases += 1;
    }
    println!("{name}: {cases} cases in {:.0?}, of which {accepted} were read", start.elapsed());
    assert!(failures.is_empty() && accepted > 0, "{failures:#?}");
}
