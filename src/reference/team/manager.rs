//! The manager: it plans, then works in rounds until the task is satisfied or a limit is reached.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use super::{Setup, TeamConduct, announce, model};
use crate::domain::{Notice, TeamLimit, Word};

const SAVED: &str = "team.json";

/// All that a run needs to go on in another process.
#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    pub task: String,
    pub facts: String,
    pub plan: String,
    pub chat: Vec<String>,
    pub members_chats: BTreeMap<String, Vec<String>>,
    pub rounds: usize,
    pub resets: usize,
    pub stalls: usize,
    /// Set while a plan waits for sign-off: whether a stall led to it.
    pub in_review: Option<bool>,
    pub has_ended: bool,
}

pub(super) struct Manager {
    setup: Setup,
    conduct: TeamConduct,
    memory: Memory,
}

impl Manager {
    pub fn new(setup: Setup, conduct: TeamConduct) -> Self {
        Self { setup, conduct, memory: Memory::default() }
    }

    /// Works until the run ends or a plan needs sign-off.
    pub fn hear(&mut self, word: Word) -> Result<Notice> {
        ensure!(!self.memory.has_ended, "this run has ended");
        ensure!(!self.setup.team.members.is_empty(), "a team needs a member");
        let mut pause = match word {
            Word::Task { text } => {
                self.memory.task = text;
                self.plan(false)?
            }
            Word::Resume => {
                let saved = serde_json::from_slice(&fs::read(self.setup.folder.join(SAVED))?)?;
                self.memory = (self.conduct.resume)(saved);
                self.review_request()
            }
            Word::Approve => self.memory.in_review.take().context("no plan is waiting").map(|_| None)?,
            Word::Revise { text } => {
                let stalled = self.memory.in_review.context("no plan is waiting")?;
                (self.conduct.revise)(&mut self.memory, text);
                self.plan(stalled)?
            }
        };

        loop {
            match pause {
                Some(notice) => return Ok(notice),
                None => pause = self.round()?,
            }
        }
    }

    fn plan(&mut self, stalled: bool) -> Result<Option<Notice>> {
        let is_first = self.memory.plan.is_empty();
        self.memory.facts = self.ask("List the facts that matter.")?;
        self.memory.plan = self.ask("Write a plan for the team.")?;
        let plan = (self.conduct.announced)(&self.memory.plan).to_owned();
        announce(&if is_first { Notice::PlanCreated { plan } } else { Notice::Replanned { plan } })?;
        self.memory.in_review =
            (self.setup.team.sign_off && (self.conduct.waits)(stalled)).then_some(stalled);
        if self.memory.in_review.is_some() {
            let draft = tempfile::NamedTempFile::new_in(&self.setup.folder)?;
            fs::write(&draft, serde_json::to_vec(&self.memory)?)?;
            draft.persist(self.setup.folder.join(SAVED))?;
        }
        Ok(self.review_request())
    }

    fn review_request(&self) -> Option<Notice> {
        self.memory
            .in_review
            .map(|stalled| Notice::ReviewRequested { plan: self.memory.plan.clone(), stalled })
    }

    fn round(&mut self) -> Result<Option<Notice>> {
        for (name, used, limit) in [
            ("round", self.memory.rounds, self.limit(TeamLimit::Rounds, None)),
            ("reset", self.memory.resets, self.limit(TeamLimit::Resets, self.conduct.default_resets)),
        ] {
            if limit.is_some_and(|limit| (self.conduct.is_used_up)(used, limit)) {
                return Ok(self.end(format!("The {name} limit was reached.")));
            }
        }
        self.memory.rounds += 1;
        let Some(ledger) = self.ledger()? else { return self.reset() };
        announce(&Notice::LedgerUpdated)?;
        if ledger.satisfied {
            return self.answer();
        }
        self.memory.stalls = (self.conduct.stalls)(self.memory.stalls, &ledger);
        if self.limit(TeamLimit::Stalls, Some(3)).is_some_and(|limit| self.memory.stalls > limit) {
            return self.reset();
        }
        let named = self.setup.team.members.iter().position(|member| *member == ledger.speaker);
        if named.is_none() {
            announce(&Notice::Warning { text: format!("no member is called \"{}\"", ledger.speaker) })?;
        }
        match named.or(ledger.speaker.is_empty().then_some(0)) {
            Some(place) => self.give_turn(place, &ledger).map(|()| None),
            None => self.answer(),
        }
    }

    fn ledger(&self) -> Result<Option<Ledger>> {
        for _ in 0..self.limit(TeamLimit::LedgerAttempts, Some(3)).unwrap_or(usize::MAX) {
            if let Some(ledger) = (self.conduct.read)(&self.ask("Fill in the progress ledger, as JSON.")?) {
                return Ok(Some(ledger));
            }
        }
        Ok(None)
    }

    fn give_turn(&mut self, place: usize, ledger: &Ledger) -> Result<()> {
        let member = &self.setup.team.members[(self.conduct.speaker)(place)];
        let instruction = (self.conduct.instruction)(ledger).to_owned();
        let chat = self.memory.members_chats.entry(member.clone()).or_default();
        chat.push(instruction.clone());
        let reply = model::ask(&self.setup.url, member, [&self.memory.task].into_iter().chain(&*chat))?;
        chat.push(reply.clone());
        self.memory.chat.extend([instruction, format!("{member}: {reply}")]);
        Ok(())
    }

    fn reset(&mut self) -> Result<Option<Notice>> {
        self.memory.resets += 1;
        (self.conduct.reset)(&mut self.memory);
        self.plan(true)
    }

    fn answer(&mut self) -> Result<Option<Notice>> {
        self.ask("Write the final answer.").map(|answer| self.end(answer))
    }

    fn end(&mut self, text: String) -> Option<Notice> {
        (self.conduct.end)(&mut self.memory);
        Some(Notice::Ended { text })
    }

    fn ask(&self, question: &str) -> Result<String> {
        let Memory { task, facts, plan, chat, .. } = &self.memory;
        let (team, question) =
            (format!("The team: {}", self.setup.team.members.join(", ")), question.to_owned());
        model::ask(
            &self.setup.url,
            &self.setup.manager,
            [task, &team, facts, plan].into_iter().chain(chat).chain([&question]),
        )
    }

    fn limit(&self, limit: TeamLimit, usual: Option<usize>) -> Option<usize> {
        self.setup.team.limits.get(&limit).copied().unwrap_or(usual)
    }
}
