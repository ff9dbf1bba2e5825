//! Runs work side by side, each piece on a thread, so that a blocking step stalls no other scenario.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result};

use crate::process::interrupt;

/// Takes the items in order. `note` hears, on this thread, of each start (`None`) and each result.
pub fn side_by_side<T: Sync, R: Send>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> R + Sync,
    note: impl FnMut(&T, Option<R>),
) -> Result<()> {
    side_by_side_while(items, jobs, || true, work, note)
}

/// The same, but no more items are taken once `goes_on` says no.
pub fn side_by_side_while<T: Sync, R: Send>(
    items: &[T],
    jobs: usize,
    goes_on: impl Fn() -> bool + Sync,
    work: impl Fn(&T) -> R + Sync,
    mut note: impl FnMut(&T, Option<R>),
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let take =
        || items.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| goes_on() && !interrupt::requested());
    // cucumber swaps the process's panic hook, and several at once would lose it.
    let hook = std::panic::take_hook();
    let ran = thread::scope(|scope| {
        let (tell, news) = mpsc::channel();
        for tell in vec![tell; jobs.min(items.len())] {
            let (take, work) = (&take, &work);
            let worker = move || {
                std::iter::from_fn(take).try_for_each(|item| {
                    tell.send((item, None)).and_then(|()| tell.send((item, Some(work(item))))).ok()
                })
            };
            thread::Builder::new()
                .spawn_scoped(scope, worker)
                .context("cannot start a thread; try fewer --jobs")?;
        }
        news.into_iter().for_each(|(item, progress)| note(item, progress));
        Ok(())
    });
    std::panic::set_hook(hook);
    ran
}
