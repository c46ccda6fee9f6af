//! Spreads slow jobs over threads of their own.
//!
//! They do not go to rayon, whose pool simulates for the CPU: a frame would wait behind them.

use std::sync::{Mutex, OnceLock};
use std::thread;

use crate::gpu::lock;

/// The results are in the jobs' order. The calling thread is one of `threads`.
pub(super) fn in_parallel<Job: Sync, Done: Send + Sync>(
    threads: usize,
    jobs: &[Job],
    run: impl Fn(&Job) -> Done + Sync,
) -> Vec<Done> {
    let results = Vec::from_iter(jobs.iter().map(|_| OnceLock::new()));
    let queue = Mutex::new(jobs.iter().zip(&results));
    // Jobs differ widely in length, so each thread takes the next when it is free.
    let work = || {
        for (job, result) in std::iter::from_fn(|| lock(&queue).next()) {
            result.get_or_init(|| run(job));
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads.min(jobs.len()) {
            // A thread that cannot start leaves its share to the others.
            thread::Builder::new().name("motes builder".into()).spawn_scoped(scope, work).ok();
        }
        work();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
