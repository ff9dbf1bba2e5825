//! All that the director knows: the history so far, the script, and who is on the line.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec};

use super::Target;
use super::protocol::{Cue, Player};
use super::script::Script;
use crate::domain::{Asked, Call, CallId, Event, Fact, Failure, History, Lane, TeamFact, WorkPackageId};
use crate::process::wire;

/// A process on the line: an agent, or its child.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Party {
    Agent(CallId),
    Child(CallId),
}

pub struct Ledger {
    history: History,
    began: Instant,
    /// How long the history was already, when it came from a checkpoint.
    head_start: f64,
    pub script: Script,
    /// Each open line, with the event that its closing means.
    pub(super) lines: BTreeMap<Party, (Arc<UnixStream>, Fact)>,
    pub(super) prompts: BTreeMap<CallId, String>,
    /// Calls that were told to read their stdin and have not seen its end.
    pub(super) reading_stdin: usize,
    /// The real CLIs, by their agents' names.
    pub players: BTreeMap<String, Player>,
    /// Calls whose real CLI has not finished its work.
    pub(super) performing: BTreeSet<CallId>,
    /// How many requests a team has made of its model.
    requests: usize,
    lanes: BTreeMap<WorkPackageId, Lane>,
    running: usize,
    progress: usize,
    trouble: Option<Failure>,
    runaway: Option<String>,
}

impl Ledger {
    pub(super) fn new(history: History) -> Self {
        let lanes = history.facts().filter_map(|(_, fact)| match fact {
            Fact::LaneClaimed { package, lane } => Some((package.clone(), *lane)),
            _ => None,
        });
        Self {
            lanes: lanes.collect(),
            head_start: history.events().last().map_or(0.0, |event| event.at),
            history,
            began: Instant::now(),
            script: Script::default(),
            lines: BTreeMap::new(),
            prompts: BTreeMap::new(),
            reading_stdin: 0,
            players: BTreeMap::new(),
            performing: BTreeSet::new(),
            requests: 0,
            running: 0,
            progress: 0,
            trouble: None,
            runaway: None,
        }
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn record(&mut self, fact: Fact) {
        match &fact {
            Fact::RunStarted { .. } => self.running += 1,
            Fact::RunEnded { .. } => self.running -= 1,
            Fact::CallStarted(start) => self.count_call(&start.package),
            Fact::Team(TeamFact::Exchange(_)) => self.count_request(),
            _ => {}
        }
        // A subject that only rewrites its state is getting nowhere.
        self.progress += usize::from(!matches!(fact, Fact::LaneClaimed { .. }));
        self.history.push(Event { at: self.head_start + self.began.elapsed().as_secs_f64(), fact });
    }

    /// Records each lane that differs from the last one seen.
    pub fn record_lanes(&mut self, lanes: &BTreeMap<WorkPackageId, Lane>) {
        for (package, &lane) in lanes {
            if self.lanes.insert(package.clone(), lane).unwrap_or_default() != lane {
                self.record(Fact::LaneClaimed { package: package.clone(), lane });
            }
        }
    }

    /// Holds no new calls. Those held now stay held.
    pub fn lift_holds(&mut self) {
        self.script.lift(None);
    }

    /// Lets the target's calls, or all calls, go on, now and in future.
    pub fn release(&mut self, target: Option<&Target>) {
        self.script.lift(target);
        let is_meant =
            |call: &&Call| target.is_none_or(|target| target.covers(call.start.role, &call.start.package));
        for call in self.held().filter(is_meant).map(|call| call.start.call).collect::<Vec<_>>() {
            self.record(Fact::Released { call });
            self.cue(call, &Cue::Go);
        }
    }

    /// Calls whose agent is alive.
    pub fn live(&self) -> impl Iterator<Item = &Call> {
        self.lines.keys().filter_map(|party| match party {
            Party::Agent(call) => self.history.calls().get(*call),
            Party::Child(_) => None,
        })
    }

    pub fn held(&self) -> impl Iterator<Item = &Call> {
        self.live().filter(|call| call.held.is_some())
    }

    /// Calls whose agent, or a child of it, is alive.
    pub fn survivors(&self) -> Vec<CallId> {
        let calls = self.lines.keys().map(|(Party::Agent(call) | Party::Child(call))| *call);
        calls.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// What the agent of a call was told. Prompts are in no history, and so in no record.
    pub fn prompt(&self, call: CallId) -> Option<&str> {
        self.prompts.get(&call).map(String::as_str)
    }

    /// How many starts of the subject have not ended.
    pub fn running(&self) -> usize {
        self.running
    }

    /// Grows whenever the subject gets somewhere.
    pub fn progress(&self) -> usize {
        self.progress
    }

    pub fn is_waiting_for_a_prompt(&self) -> bool {
        self.reading_stdin > 0
    }

    /// Notes why this scenario can have no verdict. The first cause counts.
    pub fn trouble(&mut self, why: String) {
        self.obstruct(Failure::Error(why));
    }

    pub(super) fn obstruct(&mut self, obstacle: Failure) {
        self.trouble.get_or_insert(obstacle);
    }

    /// A call that is waiting for its real CLI, and not for the subject or a step.
    pub fn real_agent_at_work(&self) -> Option<&Call> {
        self.live().find(|call| call.held.is_none() && self.performing.contains(&call.start.call))
    }

    pub fn troubled(&self) -> Option<&Failure> {
        self.trouble.as_ref()
    }

    /// Set once the subject has called agents more often than any bounded policy would.
    pub fn runaway(&self) -> Option<&str> {
        self.runaway.as_deref()
    }

    /// Records the end of every process that is gone, even if its thread has not noticed yet.
    pub fn sweep(&mut self) {
        let mut polled: Vec<_> =
            self.lines.values().map(|(line, _)| PollFd::new(line, PollFlags::empty())).collect();
        _ = rustix::event::poll(&mut polled, Some(&Timespec::default()));
        let gone = self.lines.keys().zip(&polled).filter(|(_, fd)| fd.revents().contains(PollFlags::HUP));
        gone.map(|(party, _)| *party).collect::<Vec<_>>().into_iter().for_each(|party| self.close(party));
    }

    pub(super) fn close(&mut self, party: Party) {
        if let Some((_, ending)) = self.lines.remove(&party) {
            self.record(ending);
        }
    }

    /// An agent that has died needs no cue; its line reports the death.
    pub(super) fn cue(&self, call: CallId, cue: &Cue) {
        if let Some((line, _)) = self.lines.get(&Party::Agent(call)) {
            _ = wire::send(&**line, cue);
        }
    }

    fn count_request(&mut self) {
        const MOST_REQUESTS: usize = 300;
        self.requests += 1;
        if self.requests == MOST_REQUESTS {
            let plans =
                self.history.exchanges().filter(|(_, exchange)| exchange.asked == Asked::Plan).count();
            self.runaway = Some(format!(
                "the team had not ended after {MOST_REQUESTS} requests, {plans} of them for plans"
            ));
        }
    }

    fn count_call(&mut self, package: &WorkPackageId) {
        let cap = 20 + 10 * self.history.limits.max_reviews;
        let calls = self.history.calls().of(package).count();
        if calls >= cap && calls >= cap * self.history.runs().count() {
            self.runaway = Some(format!("{package} got {calls} agent calls, and the run had not ended"));
        }
    }
}
