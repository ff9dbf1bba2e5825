//! Starts each package once its dependencies are done and a slot is free.

use std::sync::mpsc;
use std::thread;

use anyhow::Result;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::agents::Agents;
use super::{Project, package, tell};
use crate::domain::Lane;

enum News {
    PackageEnded(Result<()>),
    Signal(i32),
}

pub fn run(project: &Project) -> Result<i32> {
    let Project { plan, board, conduct, .. } = project;
    let (report, news) = mpsc::channel();
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    let reporter = report.clone();
    thread::Builder::new()
        .spawn(move || signals.forever().try_for_each(|signal| reporter.send(News::Signal(signal)).ok()))?;
    let agents = &Agents::start(project)?;
    let mut waiting: Vec<_> = plan
        .packages
        .iter()
        .filter(|package| !matches!(board.lane(&package.id), Lane::Done | Lane::Failed))
        .collect();
    // Whatever ends the loop, the agents are stopped before the scope waits for their threads.
    let signal = thread::scope(|scope| {
        let mut running = 0;
        let mut schedule = || loop {
            (conduct.pace)();
            let is_ready = |package: &mut &super::plan::Package| {
                (conduct.is_ready)(&Vec::from_iter(package.depends_on.iter().map(|id| board.lane(id))))
            };
            for package in waiting.extract_if(.., is_ready).take((conduct.slots)(plan) - running) {
                let report = report.clone();
                thread::Builder::new().spawn_scoped(scope, move || {
                    _ = report.send(News::PackageEnded(package::carry(project, agents, package)))
                })?;
                running += 1;
            }
            if running == 0 {
                return anyhow::Ok(None);
            }
            match news.recv()? {
                News::PackageEnded(result) => result.map(|()| running -= 1)?,
                News::Signal(signal) => return Ok(Some(signal)),
            }
        };
        let ending = schedule();
        (conduct.stop)(agents).and(ending)
    })?;
    if let Some(signal) = signal {
        tell(format_args!("stopped; run again to go on"));
        return Ok(128 + signal);
    }
    if !waiting.is_empty() {
        (conduct.stranded)();
    }
    let unfinished: Vec<_> =
        plan.packages.iter().filter(|package| board.lane(&package.id) != Lane::Done).collect();
    for package in &unfinished {
        match board.get(&package.id).errors.last() {
            Some(why) => tell(format_args!("{} failed: {why}", package.id)),
            None => tell(format_args!("{} is blocked by a dependency", package.id)),
        }
    }
    tell(format_args!(
        "{} of {} work packages are done",
        plan.packages.len() - unfinished.len(),
        plan.packages.len()
    ));
    Ok(i32::from(!unfinished.is_empty()))
}
