//! A manager-led team in a scenario: its driver, and the model that its manager and members talk to.

mod expect;
mod line;
mod model;

use std::sync::Arc;

use anyhow::Context;
use line::Line;
pub use model::MANAGER;
use serde_json::json;

use super::Scene;
use crate::domain::{Fact, Failure, History, Notice, Outcome, Purpose, Signal, Team, TeamFact, Word};
use crate::model::Server;

pub(super) struct Session {
    team: Team,
    model: Server,
    line: Option<Line>,
}

impl Scene {
    pub(super) fn form_team(&mut self, team: &Team) -> anyhow::Result<()> {
        std::fs::create_dir(self.project())?;
        for (path, content) in self.driver.subject.team_files()? {
            crate::workspace::write(self.project(), path, &content)?;
        }
        let model = model::serve(self.director.clone(), Arc::clone(&self.driver), team.members.clone())?;
        self.director.with(|ledger| ledger.record(Fact::Team(TeamFact::Formed(team.clone()))));
        self.team = Some(Session { team: team.clone(), model, line: None });
        Ok(())
    }

    /// Starts the driver if need be, and waits until the team has ended or wants a review.
    pub fn give_task(&mut self) -> Outcome {
        if self.director.with(|ledger| ledger.running() == 0) {
            self.start_driver(Purpose::Run)?;
        }
        self.tell(Word::Task { text: format!("Write a sorting function. {}", model::TASK) })
    }

    pub fn approve_plan(&mut self) -> Outcome {
        self.expect_review(None)?;
        self.tell(Word::Approve)
    }

    pub fn revise_plan(&mut self, change: &str) -> Outcome {
        self.expect_review(None)?;
        self.tell(Word::Revise { text: format!("{change} {}", model::mark_of(change)) })
    }

    pub fn resume_team(&mut self) -> Outcome {
        self.expect_review(None)?;
        self.signal(Signal::Kill)?;
        self.wait_until(|ledger| ledger.running() == 0)?;
        self.start_driver(Purpose::Resume)?;
        self.tell(Word::Resume)
    }

    /// Every step has waited for the team to pause, so nothing of it is left to see.
    pub(super) fn dismiss_team(&mut self) -> Outcome {
        let not_understood = self.team.take().map(|session| session.model.not_understood());
        not_understood.into_iter().flatten().next().map_or(Ok(()), |report| Err(Failure::Error(report)))
    }

    fn session(&mut self) -> anyhow::Result<&mut Session> {
        self.team.as_mut().context("this scenario has no team")
    }

    fn start_driver(&mut self, purpose: Purpose) -> Outcome {
        let mut launch = self.site.launch(self.driver.team_driver()?, self.project(), "team");
        let log = launch.output.clone();
        let mut line = Line::attach(&mut launch, self.director.clone())?;
        let folder = self.project().join("saved");
        std::fs::create_dir_all(&folder)?;
        let Session { team, model, line: slot } = self.session()?;
        line.send(&json!({
            "url": format!("{}/v1", model.url()),
            "manager": MANAGER,
            "members": team.members,
            "limits": team.limits,
            "sign_off": team.sign_off,
            "folder": folder,
        }))?;
        *slot = Some(line);
        self.start_commands(purpose, vec![launch], vec![log])
    }

    fn tell(&mut self, word: Word) -> Outcome {
        self.director.with(|ledger| ledger.record(Fact::Team(TeamFact::Word(word.clone()))));
        self.session()?.line.as_mut().context("the driver has not been started")?.send(&word)?;
        if !self.wait_until(|ledger| pause(ledger.history()).is_some())? {
            // Its last lines may still be on their way.
            self.site.supervisor.kill_all()?;
            self.session()?.line.take().into_iter().for_each(Line::drain);
        }
        if let Some(report) = self.session()?.model.not_understood().first() {
            return Err(Failure::Error(report.clone()));
        }
        let (has_paused, has_begun) =
            self.history(|history| (pause(history).is_some(), history.exchanges().next().is_some()));
        match (has_paused, has_begun) {
            (true, _) => Ok(()),
            (false, true) => {
                self.expect_of_team(|_| Err("the team's process ended in the middle of the run".into()))
            }
            (false, false) => Err(Failure::Error("the team's driver ended before the team had begun".into())),
        }
    }
}

/// How the team has paused since the person last spoke.
fn pause(history: &History) -> Option<&Notice> {
    let since = history.team_facts().rev().take_while(|(_, fact)| !matches!(fact, TeamFact::Word(_)));
    since.into_iter().find_map(|(_, fact)| match fact {
        TeamFact::Notice(notice) if notice.is_pause() => Some(notice),
        _ => None,
    })
}
