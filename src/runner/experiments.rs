//! Finds why a scenario is flaky, by running it under one changed condition at a time.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::{Case, execute};
use crate::process::{interrupt, remove_tree};
use crate::records::{Cause, Condition, Tally};
use crate::steps::Action;
use crate::world::Stage;

/// How much later each package's agents begin than those of the package before it.
const STAGGER: Duration = Duration::from_millis(300);
const MOST_STAGGERED: usize = 8;
const BURNERS_PER_CORE: usize = 4;
const RUNS_BESIDE: usize = 4;

pub struct Experiments<'a> {
    pub stage: &'a Arc<Stage>,
    pub case: &'a Case,
    /// The scenarios that ran near it when it failed, the one right before it last.
    pub neighbours: Vec<&'a Case>,
    pub tries: usize,
}

impl Experiments<'_> {
    /// Goes through the conditions until one explains the failures. `note` hears of each.
    pub fn run(
        &self,
        mut note: impl FnMut(Condition, Tally) -> Result<()>,
    ) -> Result<BTreeMap<Condition, Tally>> {
        let mut tallies = BTreeMap::new();
        for condition in Condition::ALL {
            let tally = self.under(condition);
            interrupt::check()?;
            tallies.insert(condition, tally);
            note(condition, tally)?;
            if Cause::of(&tallies) != Cause::Unknown {
                break;
            }
        }
        Ok(tallies)
    }

    fn under(&self, condition: Condition) -> Tally {
        let alone = || self.tally(|| fails(self.stage, self.case));
        match condition {
            Condition::Alone => alone(),
            Condition::AgentsInOrder | Condition::AgentsInReverse => {
                let (stage, case) = self.staggered(condition == Condition::AgentsInReverse);
                self.tally(|| fails(&stage, &case))
            }
            Condition::UnderLoad => {
                let burners = BURNERS_PER_CORE * thread::available_parallelism().map_or(1, usize::from);
                beside(burners, |_| std::hint::spin_loop(), alone)
            }
            Condition::AfterOthers => self.tally(|| {
                self.neighbours.iter().for_each(|neighbour| _ = fails(self.stage, neighbour));
                fails(self.stage, self.case)
            }),
            Condition::BesideOthers => {
                let others = if self.neighbours.is_empty() { &[self.case] } else { &self.neighbours[..] };
                beside(RUNS_BESIDE, |turn| _ = fails(self.stage, others[turn % others.len()]), alone)
            }
        }
    }

    fn tally(&self, fails: impl Fn() -> bool) -> Tally {
        let mut tally = Tally::default();
        (0..self.tries).take_while(|_| !interrupt::requested()).for_each(|_| tally.add(fails()));
        tally
    }

    /// Both directions have the same delays, so they differ in the order alone.
    fn staggered(&self, reverse: bool) -> (Arc<Stage>, Case) {
        let mut packages: Vec<_> = self.case.setup.graph.ids().cloned().collect();
        if reverse {
            packages.reverse();
        }
        let delay = |place: usize| STAGGER * (place % MOST_STAGGERED + 1) as u32;
        let delays: BTreeMap<_, _> =
            packages.into_iter().enumerate().map(|(place, id)| (id, delay(place))).collect();
        // An agent that is only delayed must not look like a subject with nothing left to do.
        let mut stage = Stage::clone(self.stage);
        Arc::make_mut(&mut stage.subject).adapter.settle +=
            delays.values().max().copied().unwrap_or_default();
        let delayed = |index: usize| -> Action {
            let (actions, delays) = (Arc::clone(&self.case.actions), delays.clone());
            Box::new(move |world| {
                world.direct(|script| script.delays.clone_from(&delays))?;
                actions[index](world)
            })
        };
        (
            Arc::new(stage),
            Case { actions: (0..self.case.actions.len()).map(delayed).collect(), ..self.case.clone() },
        )
    }
}

fn fails(stage: &Arc<Stage>, case: &Case) -> bool {
    let result = execute(stage, case);
    result.kept.filter(|_| !stage.keep).map(|folder| remove_tree(&folder));
    result.status.is_failure()
}

/// Does `work` while each of `threads` repeats `other`, which is given a rising number.
fn beside<T>(threads: usize, other: impl Fn(usize) + Sync, work: impl FnOnce() -> T) -> T {
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        for first in 0..threads {
            let (is_over, other) = (&is_over, &other);
            scope.spawn(move || (first..).take_while(|_| !is_over.load(Ordering::Relaxed)).for_each(other));
        }
        let result = work();
        is_over.store(true, Ordering::Relaxed);
        result
    })
}
