//! Starting, signalling and finishing the subject.

use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::Scene;
use crate::director::{Director, Target};
use crate::domain::{Capability, Exit, Fact, Failure, Outcome, Purpose, RunId, Signal, WorkPackageId};
use crate::process::{JobId, Launch, Output, Supervisor};

/// Long enough for a subject to write down the call that it has just made.
const MOMENT: Duration = Duration::from_millis(40);

/// One start of the subject: its commands, one after another.
pub(super) struct Run {
    pub id: RunId,
    pub purpose: Purpose,
    /// Started while another was running.
    pub is_rival: bool,
    pub outputs: Vec<Output>,
    current: Arc<Mutex<Current>>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Current {
    job: Option<JobId>,
    abandoned: bool,
}

impl Scene {
    /// Starts the subject, and returns once its process is there.
    pub fn start(&mut self, purpose: Purpose) -> Outcome {
        if purpose == Purpose::Merge && self.driver.subject.can(Capability::AutoMerge) {
            return Ok(());
        }
        self.is_paused &= purpose == Purpose::Merge;
        let commands = self.driver.commands(purpose)?.into_iter();
        let launches: Vec<_> =
            commands.map(|argv| self.site.launch(argv, self.project(), &purpose.to_string())).collect();
        let outputs = launches.iter().map(|launch| launch.output.clone()).collect();
        self.start_commands(purpose, launches, outputs)
    }

    /// `outputs` are where a report finds what the commands printed.
    pub(super) fn start_commands(
        &mut self,
        purpose: Purpose,
        launches: Vec<Launch>,
        outputs: Vec<Output>,
    ) -> Outcome {
        let (id, is_rival) = self.director.with(|ledger| {
            let (run, is_rival) = (RunId(ledger.history().runs().count()), ledger.running() > 0);
            ledger.record(Fact::RunStarted { run, purpose });
            (run, is_rival)
        });
        let current = Arc::<Mutex<Current>>::default();
        let (supervisor, director, shared) =
            (Arc::clone(&self.site.supervisor), self.director.clone(), Arc::clone(&current));
        let (starting, started) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            report_end(&director, id, run_in_turn(&supervisor, launches, &shared, &starting))
        })?;
        _ = started.recv();
        self.runs.push(Run { id, purpose, is_rival, outputs, current, thread: Some(thread) });
        Ok(())
    }

    /// Starts the subject and waits for its end.
    pub fn run(&mut self, purpose: Purpose) -> Outcome {
        // Agents that outlived an earlier run stay held until this one has shown what it does about them.
        let has_orphans = self.director.with(|ledger| {
            ledger.lift_holds();
            ledger.held().next().is_some()
        });
        self.start(purpose)?;
        if has_orphans {
            self.settle()?;
        }
        self.finish()
    }

    /// Starts the subject a second time, and lets it show what it does about the first.
    pub fn start_rival(&mut self) -> Outcome {
        self.start(Purpose::Run)?;
        self.settle()
    }

    /// Lets every held agent go, and waits until the subject has ended.
    pub fn finish(&mut self) -> Outcome {
        self.await_first_hold()?;
        self.director.with(|ledger| {
            if ledger.running() > 0 {
                ledger.release(None);
            }
        });
        self.wait_until(|ledger| ledger.running() == 0)?;
        self.observe()
    }

    /// Signals the subject's own process, once it is waiting, and waits for its end.
    pub fn stop(&mut self, signal: Signal) -> Outcome {
        self.await_first_hold()?;
        self.settle_for(MOMENT)?;
        self.signal(signal)?;
        // It is sound to let running agents finish first.
        self.settle()?;
        self.finish()
    }

    pub(super) fn signal(&self, signal: Signal) -> Outcome {
        let run = self.latest(false).context("the orchestrator has not been started")?;
        let job = run.current.lock().job;
        let is_running = self.director.with(|ledger| {
            let is_running = ledger.history().exit_of(run.id).is_none();
            is_running.then(|| ledger.record(Fact::Signalled { run: run.id, signal })).is_some()
        });
        let job = job.filter(|_| is_running);
        let job =
            job.ok_or_else(|| Failure::unmet(format!("the run had ended before {signal} could be sent")))?;
        Ok(self.site.supervisor.signal(job, signal)?)
    }

    /// Waits until the target is held, and lets it go on.
    pub fn release(&mut self, target: &Target) -> Outcome {
        self.await_held(target)?;
        self.director.with(|ledger| ledger.release(Some(target)));
        Ok(())
    }

    /// Lets every agent go on, once the subject has called all that it is going to.
    pub fn release_all(&mut self) -> Outcome {
        self.await_first_hold()?;
        self.settle()?;
        self.director.with(|ledger| ledger.release(None));
        Ok(())
    }

    /// Whenever the subject has nothing else to do, lets the held agent go that is first in `order`.
    pub fn release_in_order(&mut self, order: &[WorkPackageId]) -> Outcome {
        while self.wait_until(|ledger| ledger.running() > 0 && ledger.held().next().is_some())? {
            self.settle()?;
            self.director.with(|ledger| {
                let rank = |package| order.iter().position(|other| other == package).unwrap_or(usize::MAX);
                let first = ledger.held().map(|call| &call.start).min_by_key(|call| rank(&call.package));
                if let Some(target) = first.map(|call| Target::one(call.role, call.package.clone())) {
                    ledger.release(Some(&target));
                }
            });
        }
        self.finish()
    }

    /// A run goes on from a checkpoint by resuming, and starts anew otherwise.
    pub fn next_purpose(&self) -> Purpose {
        if self.is_paused { Purpose::Resume } else { Purpose::Run }
    }

    /// Stops a running subject as its adapter says, and ends whatever it leaves behind.
    pub(super) fn pause(&mut self) -> Outcome {
        self.await_first_hold()?;
        if self.director.with(|ledger| ledger.running()) > 0 {
            // Other packages get as far as they can.
            if self.packages().len() > 1 {
                self.settle()?
            } else {
                self.settle_for(MOMENT)?
            }
            self.signal(self.driver.subject.adapter.pause)?;
            self.settle()?;
            self.is_paused = true;
        }
        self.site.supervisor.kill_all()?;
        self.director.with(|ledger| {
            ledger.sweep();
            ledger.lift_holds();
        });
        self.finish()
    }

    /// Holds git's lock on the project's index while `provoke` takes effect, as an editor does for a moment.
    pub fn with_brief_git_lock(&mut self, provoke: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let lock = self.project().join(".git/index.lock");
        self.settle_for(MOMENT)?;
        std::fs::File::create_new(&lock).context("cannot take git's index lock")?;
        provoke(self)?;
        self.settle_for(Duration::from_millis(100))?;
        // A subject may have removed it as stale.
        _ = std::fs::remove_file(lock);
        Ok(())
    }

    pub fn merge_during_git_lock(&mut self) -> Outcome {
        if self.driver.subject.can(Capability::AutoMerge) {
            return Err(Failure::Inapplicable("the subject merges as part of its run".to_owned()));
        }
        self.with_brief_git_lock(|scene| scene.start(Purpose::Merge))?;
        self.finish()
    }

    /// The latest merge, or the latest run or resume that was no rival.
    pub(super) fn latest(&self, merge: bool) -> Option<&Run> {
        self.runs.iter().rfind(|run| !run.is_rival && (run.purpose == Purpose::Merge) == merge)
    }

    pub(super) fn end_all_processes(&mut self) {
        self.runs.iter().for_each(|run| run.current.lock().abandoned = true);
        _ = self.site.supervisor.kill_all();
        self.runs.iter_mut().filter_map(|run| run.thread.take()).for_each(|thread| _ = thread.join());
        self.director.with(|ledger| ledger.sweep());
    }
}

/// The exit of the last command, or of the first that fails.
fn run_in_turn(
    supervisor: &Supervisor,
    launches: Vec<Launch>,
    current: &Mutex<Current>,
    starting: &mpsc::Sender<()>,
) -> Result<Exit> {
    for launch in launches {
        let ended = {
            let mut current = current.lock();
            anyhow::ensure!(!current.abandoned, "the scenario has ended");
            let (job, ended) = supervisor.spawn(launch)?;
            current.job = Some(job);
            _ = starting.send(());
            ended
        };
        let exit = ended.recv().context("the scenario's supervisor has ended")?;
        if !exit.is_success() {
            return Ok(exit);
        }
    }
    Ok(Exit::Code(0))
}

fn report_end(director: &Director, run: RunId, exit: Result<Exit>) {
    director.with(|ledger| match exit {
        Ok(exit) => {
            ledger.sweep();
            ledger.record(Fact::RunEnded { run, exit });
        }
        Err(error) => ledger.trouble(format!("{error:#}")),
    });
}
