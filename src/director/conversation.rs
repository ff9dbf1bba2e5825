//! One launcher's connection, from its hello to its death.

use std::io::BufReader;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::ledger::Party;
use super::protocol::{Cue, Hello, Part, Report};
use super::{Caller, Director, Identity, Ledger, Shared};
use crate::domain::{CallId, CallStart, Fact, Failure, HoldPoint, Role, WorkPackageId};
use crate::process::wire;
use crate::workspace::Search;

/// Up to this many packages, lanes are read at each call. Above it, less often, to keep the cost linear.
const SMALL_PROJECT: usize = 24;

pub(super) fn hold(director: &Director, line: UnixStream) {
    let line = Arc::new(line);
    let mut conversation =
        Conversation { director, shared: &director.shared, reader: BufReader::new(&line), line: &line };
    if let Err(error) = conversation.open() {
        director.with(|ledger| ledger.trouble(format!("{error:#}")));
    }
}

struct Conversation<'a> {
    director: &'a Director,
    shared: &'a Shared,
    line: &'a Arc<UnixStream>,
    reader: BufReader<&'a UnixStream>,
}

impl Conversation<'_> {
    fn open(&mut self) -> Result<()> {
        match self.next() {
            Some(Report::Hello(hello)) => self.greet(&hello),
            Some(Report::ChildOf(call)) => {
                self.director.with(|ledger| {
                    ledger.record(Fact::ChildStarted { call });
                    ledger
                        .lines
                        .insert(Party::Child(call), (Arc::clone(self.line), Fact::ChildEnded { call }));
                    ledger.cue(call, &Cue::Go);
                });
                while self.next().is_some() {}
                self.director.with(|ledger| ledger.close(Party::Child(call)));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn greet(&mut self, hello: &Hello) -> Result<()> {
        let mut identity = self.shared.interpreter.identify(hello, None)?;
        if matches!(identity, Identity::NeedsStdin) {
            self.director.with(|ledger| ledger.reading_stdin += 1);
            self.cue(&Cue::ReadStdin);
            let report = self.next();
            self.director.with(|ledger| ledger.reading_stdin -= 1);
            let Some(Report::Stdin(stdin)) = report else { return Ok(()) };
            identity = self.shared.interpreter.identify(hello, Some(&stdin))?;
        }
        match identity {
            Identity::Turn(caller) => {
                let mut part = self.director.with(|ledger| self.begin(ledger, hello, &caller));
                let call = part.call;
                let played = self.shared.interpreter.lines(hello, &caller, &part.turn).and_then(|lines| {
                    part.lines = lines;
                    self.cue(&Cue::Play(Box::new(part)));
                    self.follow(call, &caller)
                });
                self.director.with(|ledger| {
                    played.unwrap_or_else(|error| ledger.trouble(format!("{error:#}")));
                    ledger.close(Party::Agent(call));
                });
            }
            Identity::Aside(lines) => self.cue(&Cue::Aside(lines)),
            Identity::NeedsStdin => {
                bail!("the call of `{}` cannot be told from its prompt", hello.executable)
            }
        }
        Ok(())
    }

    fn begin(&self, ledger: &mut Ledger, hello: &Hello, caller: &Caller) -> Part {
        let Caller { agent, package, role, prompt } = caller.clone();
        let call = CallId(ledger.history().calls().all().len());
        ledger.sweep();
        self.sample_lanes(ledger, call);
        let inside = hello.folder.strip_prefix(&self.shared.space).unwrap_or(&hello.folder);
        let (folder, lacks) = (inside.display().to_string(), lacking(ledger, hello, caller));
        ledger.record(Fact::CallStarted(CallStart {
            call,
            agent: agent.clone(),
            package: package.clone(),
            role,
            folder,
            lacks,
        }));
        ledger
            .lines
            .insert(Party::Agent(call), (Arc::clone(self.line), Fact::CallEnded { call, signal: None }));

        let scripted = ledger.script.take_turn(role, &package);
        let file = scripted.as_ref().and_then(|turn| turn.file.clone()).unwrap_or_else(|| package.file());
        // Random, since two copies of one checkpoint share their token and their call numbers.
        let marker = format!("{package} {} {}", self.shared.token, fastrand::u32(..));
        let (scripted, turn) = (scripted.is_some(), scripted.unwrap_or_default());
        let player = ledger.players.get(&agent).filter(|player| player.can_play(&turn, scripted)).cloned();
        ledger.performing.extend(player.as_ref().map(|_| call));
        let told = player.as_ref().map_or_else(String::new, |_| prompt.clone());
        ledger.prompts.insert(call, prompt);
        Part {
            call,
            agent,
            package,
            role,
            turn,
            player,
            prompt: told,
            file,
            marker,
            lines: Default::default(),
        }
    }

    fn follow(&mut self, call: CallId, caller: &Caller) -> Result<()> {
        while let Some(report) = self.next() {
            if matches!(report, Report::Reached(crate::domain::HoldPoint::BeforeWork)) {
                let delay = self.director.with(|ledger| ledger.script.delays.get(&caller.package).copied());
                delay.into_iter().for_each(std::thread::sleep);
            }
            self.director.with(|ledger| {
                if matches!(report, Report::Reached(HoldPoint::AfterWork)) {
                    ledger.performing.remove(&call);
                }
                match report {
                    Report::Reached(point) if ledger.script.arrive(caller.role, &caller.package, point) => {
                        ledger.record(Fact::Held { call, point });
                        return Ok(());
                    }
                    Report::Reached(_) => {}
                    Report::Refused(why) => ledger.record(Fact::Refused { call, why }),
                    Report::Unavailable { why, is_core: true } => ledger.obstruct(Failure::Unavailable(why)),
                    Report::Unavailable { why, is_core: false } => ledger.obstruct(Failure::Skip(why)),
                    Report::Worked(work) => ledger.record(Fact::Worked { call, work }),
                    Report::Answering { meaning, exit } => {
                        self.sample_lanes(ledger, call);
                        ledger.record(Fact::Answered { call, meaning, exit });
                    }
                    Report::Dying(signal) => {
                        let ending = Fact::CallEnded { call, signal: Some(signal) };
                        ledger.lines.entry(Party::Agent(call)).and_modify(|line| line.1 = ending);
                    }
                    Report::Trouble(why) => {
                        bail!("the {} of {}: {why}", caller.role.player(), caller.package)
                    }
                    other => bail!("a launcher spoke out of turn: {other:?}"),
                }
                ledger.cue(call, &Cue::Go);
                Ok(())
            })?;
        }
        Ok(())
    }

    fn sample_lanes(&self, ledger: &mut Ledger, call: CallId) {
        let interval = ledger.history().graph.ids().len().div_ceil(SMALL_PROJECT);
        if let Some(lanes) =
            call.0.is_multiple_of(interval).then(|| self.shared.interpreter.lanes()).flatten()
        {
            ledger.record_lanes(&lanes);
        }
    }

    fn next(&mut self) -> Option<Report> {
        wire::receive(&mut self.reader)
    }

    /// A launcher that has died shows in the next read.
    fn cue(&self, cue: &Cue) {
        _ = wire::send(&**self.line, cue);
    }
}

/// The packages whose latest work the caller needs and was not given.
fn lacking(ledger: &Ledger, hello: &Hello, caller: &Caller) -> Vec<WorkPackageId> {
    let history = ledger.history();
    let needed = match caller.role {
        Role::Implement => history.graph.ancestors(&caller.package),
        Role::Review => [&caller.package].into(),
    };
    let is_lacking = |package: &&WorkPackageId| {
        history.calls().latest_work(package, usize::MAX).is_some_and(|(_, work)| {
            // A reviewer may be handed a diff, or the name of a branch, in place of a folder.
            let named = |text: &String| caller.role == Role::Review && caller.prompt.contains(text);
            let elsewhere = || {
                history
                    .calls()
                    .in_role(package, Role::Implement)
                    .all(|call| !hello.folder.ends_with(&call.start.folder))
            };
            !(Search::is_in_work_tree(&hello.folder, work)
                || named(&work.marker)
                || work.branch.as_ref().is_some_and(named) && elsewhere())
        })
    };
    needed.into_iter().filter(is_lacking).cloned().collect()
}
