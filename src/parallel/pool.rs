//! A world's own worker threads.

use super::{FloatMode, Memory, aside};
use crate::error::{Error, ErrorKind, Result, in_range};
use std::thread::{self, JoinHandle};

const MAX_THREADS: usize = 256;

/// No threads at all for a count of one. Workers are joined on drop, because an FMU's library is
/// unloaded straight afterwards.
#[derive(Default)]
pub(crate) struct Pool {
    rayon: Option<rayon::ThreadPool>,
    workers: Vec<JoinHandle<()>>,
}

impl Pool {
    pub fn new(threads: usize) -> Result<Self> {
        in_range("threads", threads as f64, 1.0..=MAX_THREADS as f64)?;
        let mut pool = Self::default();
        if threads > 1 {
            aside::run(|| pool.start(threads))?;
        }
        Ok(pool)
    }

    fn start(&mut self, threads: usize) -> Result<()> {
        let built = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .spawn_handler(|worker| {
                let builder = thread::Builder::new().name(format!("gault-{}", worker.index()));
                self.workers.push(builder.spawn(|| {
                    let _mode = FloatMode::enter();
                    worker.run();
                })?);
                Ok(())
            })
            .build();
        self.rayon = Some(built.map_err(|cause| {
            Error::new(ErrorKind::Limit, format!("cannot start {threads} threads: {cause}"))
        })?);
        Ok(())
    }

    pub fn threads(&self) -> usize {
        self.workers.len().max(1)
    }

    /// Runs `work`, on the workers if there are any and `worthwhile`. Its argument says whether it
    /// may use rayon's iterators, which outside a pool would start the global one.
    pub fn run<R: Send>(&self, worthwhile: bool, work: impl FnOnce(bool) -> R + Send) -> R {
        match &self.rayon {
            Some(pool) if worthwhile => {
                let memory = Memory::current();
                pool.install(|| {
                    let _memory = memory.as_ref().map(Memory::enter);
                    work(true)
                })
            }
            _ => work(false),
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.rayon = None;
        for worker in self.workers.drain(..) {
            // Rayon has already passed any panic on to the caller of `run`.
            let _ = worker.join();
        }
    }
}
