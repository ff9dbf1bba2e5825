//! Looking at the project: what the subject claims, and where the work really is.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{Ran, Scene};
use crate::domain::{
    CallId, Claims, Fact, Failure, Found, Outcome, Snapshot, State, Whereabouts, Work, WorkPackageId,
};
use crate::workspace::Search;

impl Scene {
    /// Adds the project as it stands to the history, unless nothing has run since it last did.
    pub(super) fn observe(&self) -> Outcome {
        let is_news = self.history(|history| {
            let last = history
                .facts()
                .rfind(|(_, fact)| matches!(fact, Fact::Observed(_) | Fact::RunStarted { .. }));
            matches!(last, Some((_, Fact::RunStarted { .. })))
        });
        if !is_news {
            return Ok(());
        }
        // An agent that was told to end may need a moment.
        self.wait(Some(self.driver.subject.adapter.settle), |ledger| ledger.survivors().is_empty())?;
        let survivors = self.director.with(|ledger| ledger.survivors());
        let snapshot = self.snapshot(survivors)?;
        self.director.with(|ledger| {
            snapshot.claims().inspect(|claims| ledger.record_lanes(&claims.lanes));
            ledger.record(Fact::Observed(Box::new(snapshot)));
        });
        Ok(())
    }

    /// The project now. While the subject runs, that is once it has settled.
    pub fn look(&self) -> Outcome<Snapshot> {
        self.settle()?;
        let recorded = self.director.with(|ledger| match &ledger.history().events().last()?.fact {
            Fact::Observed(snapshot) => Some((**snapshot).clone()),
            _ => None,
        });
        Ok(recorded.map_or_else(|| self.snapshot(Vec::new()), Ok)?)
    }

    /// What the subject says now.
    pub fn claims(&self) -> Outcome<Claims> {
        match self.look()?.state {
            State::Read(claims) => Ok(claims),
            State::Corrupt(why) => Err(Failure::unmet(why)),
            State::Absent(_) if self.history(|history| history.calls().all().is_empty()) => {
                Ok(Claims::default())
            }
            State::Absent(why) | State::NotUnderstood(why) => Err(Failure::Error(why)),
        }
    }

    fn snapshot(&self, survivors: Vec<CallId>) -> Result<Snapshot> {
        let state = self.driver.state.read(&|argv| {
            let Ran { exit, output } = self.execute(argv.to_vec(), "status")?;
            Ok(if exit.is_success() {
                Ok(output.stdout()?)
            } else {
                Err(format!("`{}` ended with {exit}: {}", argv.join(" "), output.tail()?))
            })
        })?;
        let mut written: BTreeMap<WorkPackageId, Vec<Work>> = BTreeMap::new();
        self.history(|history| {
            for call in history.calls().all() {
                call.work.iter().for_each(|(_, work)| {
                    written.entry(call.start.package.clone()).or_default().push(work.clone())
                });
            }
        });
        let search = Search::new(self.project(), self.site.workspace.space())?;
        let branches =
            if let State::Read(claims) = &state { claims.branches.clone() } else { BTreeMap::new() };
        let target = &self.driver.brief.branch;
        let locate = |(package, works): (WorkPackageId, Vec<Work>)| {
            let latest = works.last()?;
            let on_branch = match branches.get(&package) {
                Some(branch) => search.is_on_branch(branch, latest),
                None => search.is_on_any_branch(latest),
            };
            let on_target = search.is_on_branch(target, latest);
            let any_on_target = works.iter().any(|work| search.is_on_branch(target, work));
            let found = if on_branch || on_target { Found::AtHand } else { search.anywhere(latest) };
            Some((package, Whereabouts { on_branch, on_target, any_on_target, found }))
        };
        let work = written.into_iter().filter_map(locate).collect();
        let lost = self.user_work.iter().filter(|work| search.anywhere(work) == Found::Nowhere);
        Ok(Snapshot {
            state,
            work,
            survivors,
            user_has_work: !self.user_work.is_empty(),
            lost_user_files: lost.map(|work| work.file.clone()).collect(),
        })
    }
}
