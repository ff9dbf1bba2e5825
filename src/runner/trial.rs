//! One trial run of a subject, read as a test of its adapter: which part does not match what it did?

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::sources::Source;
use super::{cases, execute};
use crate::domain::{Capability, History, Lane, Role, State, WorkPackageId, join};
use crate::input::Mistakes;
use crate::records::{ScenarioResult, Status};
use crate::steps::Vocabulary;
use crate::subject::{Brief, Driver};
use crate::world::Stage;

pub struct Trial {
    /// The parts of the adapter that matched, each with what was seen.
    pub matched: Vec<(&'static str, String)>,
    /// The first part that did not, and why. Nothing after it could be tried.
    pub mismatch: Option<Mismatch>,
    pub result: ScenarioResult,
}

type Mismatch = (&'static str, String);

pub fn run(stage: &Arc<Stage>) -> Result<Trial> {
    let rejection = if stage.subject.can(Capability::Review) {
        "And the reviewer rejects WP01 once with \"add a test\""
    } else {
        ""
    };
    let text = format!(
        "Feature: Trial\nScenario: One work package\nGiven a project with 1 work package\n{rejection}\nWhen the orchestrator runs\nThen the run succeeds"
    );
    let source = Source { file: "trial".to_owned(), text: Ok(text.into()), lines: None };
    let cases = cases(&[source], &Vocabulary::new(Arc::clone(&stage.catalogue))).map_err(Mistakes)?;
    let result = ScenarioResult { rerun: String::new(), ..execute(stage, &cases[0]) };
    let mut trial = Trial { matched: Vec::new(), mismatch: None, result: result.clone() };
    trial.mismatch = trial.read(stage, &result).err();
    Ok(trial)
}

impl Trial {
    fn read(&mut self, stage: &Stage, result: &ScenarioResult) -> Result<(), Mismatch> {
        let reason = result.reason.clone().unwrap_or_default();
        let Some(history) = &result.history else {
            return Err((if result.status == Status::Skipped { "package-ids" } else { "project" }, reason));
        };
        self.matched.push(("project", "its files were written and committed".to_owned()));
        if result.status == Status::Error && history.snapshots().next().is_none() {
            let part = ["calls", "agents"].into_iter().find(|part| reason.contains(&format!("`{part}`")));
            return Err((
                part.unwrap_or(if history.calls().all().is_empty() { "commands.run" } else { "replies" }),
                reason,
            ));
        }
        self.read_calls(stage, history)?;
        self.read_worktree(stage, history)?;
        self.read_state(stage, history)
    }

    fn read_calls(&mut self, stage: &Stage, history: &History) -> Result<(), Mismatch> {
        let (exit, calls) =
            (history.runs().next().and_then(|(_, run, _)| history.exit_of(run)), history.calls().all());
        let ending = exit.map_or("did not end".to_owned(), |exit| format!("ended with {exit}"));
        let expected = stage
            .cast(&Default::default())
            .map(|cast| cast.implementer.executable().to_owned())
            .unwrap_or_default();
        self.expect("commands.run", !calls.is_empty(), "it started, and called an agent", &format!(
            "the subject {ending}, and never called `{expected}`. Check the command, `agents`, and that `project.files` gives it its tasks"
        ))?;
        let roles: Vec<_> = calls.iter().map(|call| call.start.role).collect();
        let seen = format!("the calls were taken for: {}", join(roles.iter().take(6)));
        let reviews = history.can(Capability::Review);
        let is_told_apart =
            roles[0] == Role::Implement && (!reviews || roles.contains(&Role::Review) || roles.len() == 1);
        self.expect(
            "calls",
            is_told_apart,
            &seen,
            &format!("{seen}, where an implementer and then a reviewer were due"),
        )?;
        if !reviews {
            return self.expect("capabilities", roles.len() == 1, "one call did the work",
                "it called an agent again after a good answer: list `review` if that is a reviewer, or else say in `replies.done` what it expects");
        }
        self.expect("replies.done", roles.get(1) == Some(&Role::Review), "the work went on to review",
            "no review followed the implementer's answer: say here what the subject expects of it, or take `review` out of `capabilities`")?;
        self.expect(
            "replies.reject",
            roles.get(2) == Some(&Role::Implement),
            "rejected work was done again",
            "the reviewer gave this reply, and the subject did not have the work done again",
        )?;
        self.expect(
            "replies.approve",
            roles.len() <= 4,
            "approval ended the work",
            "the reviewer gave this reply, and the subject went on calling agents",
        )
    }

    fn read_worktree(&mut self, stage: &Stage, history: &History) -> Result<(), Mismatch> {
        let package = WorkPackageId::numbered(1);
        let names = || {
            let brief = Brief::sample(&stage.subject, stage.cast(&Default::default())?);
            Driver::new(Arc::clone(&stage.subject), brief, Path::new("project"))?.worktree_names(&package)
        };
        let names = names().map_err(|error| ("project.worktree", format!("{error:#}")))?;
        let Some(((branch, folder), (call, work))) =
            names.zip(history.calls().latest_work(&package, usize::MAX))
        else {
            return Ok(());
        };
        let is_there = Path::new(&call.start.folder).file_name() == Path::new(&folder).file_name();
        let seen = format!(
            "the work was done on {} in {}",
            work.branch.as_deref().unwrap_or("no branch"),
            call.start.folder
        );
        self.expect(
            "project.worktree",
            is_there && work.branch.as_ref() == Some(&branch),
            &seen,
            &format!("this gives {branch} in {folder}, and {seen}"),
        )
    }

    fn read_state(&mut self, stage: &Stage, history: &History) -> Result<(), Mismatch> {
        let (sources, package) = (&stage.subject.adapter.state, WorkPackageId::numbered(1));
        let Some((_, snapshot)) = history.snapshots().next_back() else {
            return Err(("commands.run", "the work is done, and the subject did not exit".to_owned()));
        };
        let claims = match &snapshot.state {
            State::Read(claims) => claims,
            State::Absent(why) | State::Corrupt(why) | State::NotUnderstood(why) => {
                return Err(("state", why.clone()));
            }
        };
        let lane = claims.lanes.get(&package);
        self.expect(
            "state.lanes",
            lane == Some(&Lane::Done),
            "WP01 is done",
            &match lane {
                Some(lane) => format!(
                    "the work is finished, and this reads as `{lane}`: check `state.names` and `replies` too"
                ),
                None => "this finds no lane for WP01".to_owned(),
            },
        )?;
        if sources.history.is_some() {
            let lanes = claims.histories.get(&package).map_or(&[][..], Vec::as_slice);
            let seen = join(lanes);
            self.expect(
                "state.history",
                lanes.len() > 1,
                &seen,
                &format!("this should find each lane that WP01 was in, and finds [{seen}]"),
            )?;
        }
        if sources.branch.is_some() {
            let holds_work = snapshot.work.get(&package).is_some_and(|work| work.on_branch || work.on_target);
            let branch = claims.branches.get(&package).map_or("nothing", String::as_str);
            let why = format!("this should find the branch with the work on WP01, and finds {branch}");
            self.expect("state.branch", claims.branches.contains_key(&package) && holds_work, branch, &why)?;
        }
        Ok(())
    }

    fn expect(
        &mut self,
        part: &'static str,
        matches: bool,
        seen: &str,
        otherwise: &str,
    ) -> Result<(), Mismatch> {
        if !matches {
            return Err((part, otherwise.to_owned()));
        }
        self.matched.push((part, seen.to_owned()));
        Ok(())
    }
}
