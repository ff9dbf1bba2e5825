//! Finds an adapter's mistakes before anything runs.

use std::path::Path;

use anyhow::Result;
use minijinja::context;

use super::shorthand::Agents;
use super::state::Query;
use super::template::{self, Values};
use super::{Adapter, Brief, Subject};
use crate::agents::Catalogue;
use crate::domain::{Capability, Lane, Question, Role, WorkPackageId};
use crate::input::{self, Mistake, nearest};
use crate::workspace::stays_inside;

const SCRIPTS: [&str; 8] = [".sh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl"];

struct Inspection<'a> {
    subject: &'a Subject,
    mistakes: Vec<Mistake>,
}

pub(super) fn mistakes(subject: &Subject, catalogue: &Catalogue) -> Vec<Mistake> {
    let mut inspection = Inspection { subject, mistakes: Vec::new() };
    inspection.agents(catalogue);
    if inspection.mistakes.is_empty() {
        inspection.templates(catalogue);
    }
    if !subject.adapter.is_only_a_team() {
        inspection.calls();
    }
    inspection.declarations();
    inspection.mistakes.sort();
    inspection.mistakes.dedup();
    inspection.mistakes
}

impl Inspection<'_> {
    fn mistake(&self, keys: &[&str], cause: &str) -> Mistake {
        let Subject { file, source, .. } = self.subject;
        Mistake::new(file, input::line_of(source, keys), format!("{}: {cause}", keys.join(".")))
    }

    fn require(&mut self, keys: &[&str], holds: bool, cause: &str) {
        if !holds {
            self.mistakes.push(self.mistake(keys, cause));
        }
    }

    fn attempt<T>(&mut self, keys: &[&str], result: Result<T>) -> Option<T> {
        result.map_err(|error| self.mistakes.push(self.mistake(keys, &format!("{error:#}")))).ok()
    }

    fn agents(&mut self, catalogue: &Catalogue) {
        let Agents::These(agents) = &self.subject.adapter.agents else { return };
        for (name, usage) in agents {
            if catalogue.get(name).is_none() {
                let spelling = nearest(name, catalogue.iter().map(|agent| agent.name.as_str()));
                self.mistakes.push(
                    self.mistake(&["agents"], &format!("there is no agent called `{name}`"))
                        .with_spelling(spelling),
                );
            }
            let is_bare =
                usage.executable.as_ref().is_none_or(|name| !name.is_empty() && !name.contains('/'));
            self.require(&["agents", name, "executable"], is_bare, "give a program's name, without a folder");
        }
    }

    fn templates(&mut self, catalogue: &Catalogue) {
        let Some(cast) = self.attempt(&["agents"], self.subject.cast(catalogue, None, None)) else { return };
        let (brief, package) = (Brief::sample(self.subject, cast), WorkPackageId::numbered(2));
        let values = Values::new(&brief, Path::new("project"), self.subject.folder.as_deref());
        let (whole, one) = (values.scope(None), values.scope(Some(&package)));
        let Adapter { project, commands, environment, replies, calls, state, .. } = &self.subject.adapter;

        for (path, content) in &project.files {
            let (keys, scope) =
                (["project", "files", path], if template::is_per_package(path) { &one } else { &whole });
            let path = self.attempt(&keys, template::text(path, scope));
            self.require(&keys, path.is_none_or(|path| stays_inside(&path)), "this path leaves the project");
            self.attempt(&keys, template::text(content, scope));
        }
        for name in project.worktree.iter().flat_map(|names| [&names.branch, &names.folder]) {
            self.attempt(&["project", "worktree"], template::text(name, &one));
        }
        for (name, value) in environment {
            self.attempt(&["environment", name], template::text(value, &whole));
        }
        let lists = [
            (["project", "setup"], &project.setup),
            (["commands", "run"], &commands.run),
            (["commands", "resume"], &commands.resume),
            (["commands", "merge"], &commands.merge),
        ];
        for (keys, list) in lists {
            for argv in list.iter().map(|line| values.command(line, &whole)) {
                let argv = self.attempt(&keys, argv).unwrap_or_default();
                // Any other argument may name a file that the command is going to make.
                let is_run = |(place, word): &(usize, &String)| {
                    *place == 0 || SCRIPTS.iter().any(|ending| word.ends_with(ending))
                };
                let is_missing = |word: &&String| {
                    word.starts_with("./")
                        && project.setup.is_empty()
                        && !project.files.contains_key(&word[2..])
                };
                for program in argv.iter().enumerate().filter(is_run).map(|(_, word)| word).filter(is_missing)
                {
                    self.require(
                        &keys,
                        false,
                        &format!("`{program}` is neither beside this file nor among `project.files`"),
                    );
                }
            }
        }
        let rejection = context! { reason => "why", ..one.clone() };
        let turns = [
            ("done", &replies.done, &one),
            ("approve", &replies.approve, &one),
            ("reject", &replies.reject, &rejection),
        ];
        let asides = calls.iter().map(|rule| (vec!["calls"], &rule.reply, &whole));
        for (keys, reply, scope) in
            turns.into_iter().map(|(key, reply, scope)| (vec!["replies", key], reply, scope)).chain(asides)
        {
            let Some(reply) = reply else { continue };
            self.attempt(&keys, template::text(&reply.say, scope));
            reply.run.iter().for_each(|line| drop(self.attempt(&keys, values.command(line, scope))));
        }
        if let Some(team) = &self.subject.adapter.team {
            self.attempt(&["team", "driver"], values.command(&team.driver, &whole));
            self.attempt(&["team", "files"], self.subject.team_files());
            let is_told = |question| {
                team.prompts
                    .get(&question)
                    .is_some_and(|phrases| phrases.iter().all(|phrase| !phrase.is_empty()))
            };
            let are_told = [Question::Plan, Question::Ledger, Question::Answer].into_iter().all(is_told);
            self.require(&["team", "prompts"], are_told, "give phrases for `plan`, `ledger` and `answer`");
        }
        for (key, source) in state.sources().filter(|_| !self.subject.adapter.is_only_a_team()) {
            self.attempt(&["state", key], Query::new(source, &values, &package));
        }
    }

    fn calls(&mut self) {
        let Adapter { calls, replies, .. } = &self.subject.adapter;
        let reviews = self.subject.can(Capability::Review);
        let gives = |role| calls.iter().any(|rule| rule.role == Some(role));
        let each_does_one_thing = calls.iter().all(|rule| rule.role.is_some() != rule.reply.is_some());
        self.require(&["calls"], each_does_one_thing, "give each rule either a `role` or a `reply`");
        self.require(&["calls"], gives(Role::Implement), "no rule has `role: implement`");
        self.require(
            &["calls"],
            gives(Role::Review) || !reviews,
            "no rule has `role: review`, though `capabilities` lists `review`",
        );
        self.require(
            &["calls"],
            !gives(Role::Review) || reviews,
            "a rule has `role: review`, but `capabilities` does not list `review`",
        );
        let hides = calls.iter().rev().skip(1).any(|rule| rule.when.is_empty());
        self.require(&["calls"], !hides, "a rule without `when` takes every call, so it must come last");
        let has_verdicts = replies.approve.is_some() && replies.reject.is_some();
        self.require(
            &["replies"],
            has_verdicts || !reviews,
            "say how a reviewer gives its verdict, with `approve` and `reject`",
        );
        let asks_command = self.subject.adapter.state.lanes.command.is_some()
            && calls.iter().any(|rule| rule.when.lane.is_some());
        self.require(&["calls"], !asks_command, "`when.lane` needs lanes that are read from a file");
    }

    fn declarations(&mut self) {
        let adapter = &self.subject.adapter;
        self.require(
            &["commands", "run"],
            !adapter.commands.run.is_empty() || adapter.team.is_some(),
            "give at least one command",
        );
        self.require(&["timeout"], adapter.timeout > adapter.settle, "it must be longer than `settle`");
        self.require(
            &["settle"],
            !adapter.settle.is_zero(),
            "with no time to settle, nothing can be shown not to start",
        );
        let names = &adapter.state.names;
        self.require(
            &["state", "names"],
            names.is_empty() || names.contains_key(&Lane::Done),
            "no name is given for `done`",
        );
        let all: Vec<_> = names.values().flat_map(|list| list.iter()).collect();
        for (_, name) in all.iter().enumerate().filter(|(at, name)| all[..*at].contains(name)) {
            self.require(&["state", "names"], false, &format!("`{name}` is given twice"));
        }
        for entry in adapter.install.iter().flat_map(|packages| packages.unpinned()) {
            self.require(&["install"], false, &format!("`{entry}` names no exact version"));
        }
        for capability in
            adapter.capabilities.iter().filter(|capability| **capability > Capability::AutoMerge)
        {
            let name = serde_json::to_string(capability).unwrap_or_default().replace('"', "`");
            self.require(
                &["capabilities"],
                false,
                &format!("leave out {name}: it follows from the other keys"),
            );
        }
        for path in adapter
            .source
            .iter()
            .filter(|path| self.subject.folder.as_ref().is_none_or(|folder| !folder.join(path).exists()))
        {
            self.require(&["source"], false, &format!("`{path}` is not beside this file"));
        }
    }
}
