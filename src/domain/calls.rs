//! A history's events gathered by agent call.

use std::collections::BTreeMap;

use super::{CallId, CallStart, Fact, HoldPoint, Meaning, Role, Signal, Work, WorkPackageId};

/// All that is known of one call. Positions are indexes into the history's events.
#[derive(Clone, Debug)]
pub struct Call {
    pub start: CallStart,
    pub started: usize,
    pub work: Option<(usize, Work)>,
    pub answer: Option<(usize, Meaning, i32)>,
    pub ended: Option<usize>,
    pub signal: Option<Signal>,
    pub held: Option<HoldPoint>,
}

impl Call {
    pub fn meaning(&self) -> Option<Meaning> {
        self.answer.map(|(_, meaning, _)| meaning)
    }

    /// When the agent answered or died. A subject may act on an answer before the process is gone.
    pub fn over(&self) -> Option<usize> {
        self.answer.map(|(position, ..)| position).or(self.ended)
    }

    pub fn is_over_before(&self, position: usize) -> bool {
        self.over().is_some_and(|over| over < position)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Calls {
    all: Vec<Call>,
    by_package: BTreeMap<WorkPackageId, Vec<CallId>>,
}

impl Calls {
    pub fn all(&self) -> &[Call] {
        &self.all
    }

    pub fn get(&self, id: CallId) -> Option<&Call> {
        self.all.get(id.0)
    }

    pub fn of(&self, package: &WorkPackageId) -> impl DoubleEndedIterator<Item = &Call> + use<'_> {
        self.by_package.get(package).into_iter().flatten().filter_map(|id| self.get(*id))
    }

    pub fn in_role(
        &self,
        package: &WorkPackageId,
        role: Role,
    ) -> impl DoubleEndedIterator<Item = &Call> + use<'_> {
        self.of(package).filter(move |call| call.start.role == role)
    }

    /// The last call that wrote work for the package before `position`, and that work.
    pub fn latest_work(&self, package: &WorkPackageId, position: usize) -> Option<(&Call, &Work)> {
        self.of(package).rev().find_map(|call| match &call.work {
            Some((written, work)) if *written < position => Some((call, work)),
            _ => None,
        })
    }

    pub(super) fn note(&mut self, position: usize, fact: &Fact) {
        if let Fact::CallStarted(start) = fact {
            self.by_package.entry(start.package.clone()).or_default().push(start.call);
            self.all.push(Call {
                start: start.clone(),
                started: position,
                work: None,
                answer: None,
                ended: None,
                signal: None,
                held: None,
            });
        }
        let Some(call) = fact.call().and_then(|id| self.all.get_mut(id.0)) else { return };
        match fact {
            Fact::Held { point, .. } => call.held = Some(*point),
            Fact::Released { .. } => call.held = None,
            Fact::Worked { work, .. } => call.work = Some((position, work.clone())),
            Fact::Answered { meaning, exit, .. } => call.answer = Some((position, *meaning, *exit)),
            Fact::CallEnded { signal, .. } => {
                (call.ended, call.signal, call.held) = (Some(position), *signal, None)
            }
            _ => {}
        }
    }
}

impl Fact {
    /// The call that this fact is about.
    pub fn call(&self) -> Option<CallId> {
        match self {
            Self::CallStarted(CallStart { call, .. })
            | Self::Held { call, .. }
            | Self::Released { call }
            | Self::Worked { call, .. }
            | Self::Refused { call, .. }
            | Self::Answered { call, .. }
            | Self::CallEnded { call, .. }
            | Self::ChildStarted { call }
            | Self::ChildEnded { call } => Some(*call),
            _ => None,
        }
    }
}
