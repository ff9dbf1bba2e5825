//! A turn played by a real CLI, whose model is scripted to have it do and say what the turn says.

use std::path::Path;
use std::process::Command;
use std::sync::mpsc;

use anyhow::{Context, Result, bail, ensure};

use super::{Call, Played, real, work};
use crate::agents::{Agent, Answer};
use crate::director::protocol::{Lines, Player, Report};
use crate::domain::{Effort, HoldPoint, Role, Speech};
use crate::model::{Reply, Request, Server, Speaker};

/// A pinned copy, ready to be called.
struct Pinned<'a> {
    agent: Agent,
    player: &'a Player,
    path: &'a str,
}

enum Event {
    Asked(Request, mpsc::Sender<Result<Reply, String>>),
    Ended(Result<Lines>),
}

/// How far the conversation has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Silent,
    Prompted,
    Working,
    Answered,
}

pub(super) fn play(call: &mut Call, player: &Player, path: &str) -> Result<Played> {
    let pinned = Pinned { agent: Agent::described_by(&player.description), player, path };
    let (arguments, stdin) = (call.hello.arguments.clone(), call.stdin.clone());
    let (mut stage, mut fault) = (Stage::Silent, None);
    let (printed, not_understood) =
        pinned.converse(&arguments, &call.hello.folder.clone(), stdin, |request| {
            reply(call, &pinned.agent, request, &mut stage)
                .inspect_err(|why| _ = fault.get_or_insert(format!("{why:#}")))
        })?;
    let (title, part) = (&pinned.agent.title, call.part);
    if let Some(elsewhere) = misled_to(call) {
        let why =
            format!("{title} worked in {elsewhere}, which the subject left in PWD when it changed folder");
        return Ok(Played::Refused { why, printed });
    }
    if let Some(why) = fault.as_ref().or(not_understood.first()) {
        bail!("{title} left the script: {why}");
    }
    if stage == Stage::Silent && printed.exit != 0 {
        return pinned.blame(call, printed);
    }
    let read = pinned.agent.read(&arguments, printed.stdout.as_bytes(), printed.stderr.as_bytes());
    match (&part.turn.speech, read) {
        _ if stage != Stage::Answered => {
            bail!("{title} ended before its model had answered: {}", printed.gist())
        }
        (Speech::VendorError { .. }, Ok(Answer::Error { .. })) => Ok(Played::Said(printed)),
        // No model can make a CLI break its own format.
        (Speech::Raw(_), _) => Ok(Played::Said(part.lines.clone())),
        _ if part.lines.say.trim().is_empty() => Ok(Played::Said(part.lines.clone())),
        (Speech::VendorError { .. }, _) | (_, Ok(Answer::Error { .. })) => {
            bail!("{title} left the script: {}", printed.gist())
        }
        _ if printed.exit != 0 => bail!("{title} failed after its model had answered: {}", printed.gist()),
        _ => Ok(Played::Said(Lines { exit: part.lines.exit, ..printed })),
    }
}

fn reply(call: &mut Call, agent: &Agent, request: &Request, stage: &mut Stage) -> Result<Reply> {
    let part = call.part;
    if *stage == Stage::Silent {
        if let Some(missing) = landmarks(&part.prompt, &part.marker).find(|words| !request.mentions(words)) {
            bail!("the request lacks \"{missing}\" from the subject's prompt");
        }
        *stage = Stage::Prompted;
        call.line.report(&Report::Reached(HoldPoint::BeforeWork))?;
        if let Some(command) =
            work::shell_command(&call.hello.folder, part).filter(|_| part.role == Role::Implement)
        {
            *stage = Stage::Working;
            return agent.offline()?.run(request, &command).map_err(anyhow::Error::msg);
        }
    }
    if *stage == Stage::Working {
        let output =
            request.said_by(Speaker::Tool).next_back().context("the result of its command is missing")?;
        let work = work::find(&call.hello.folder, &part.file, &part.marker).with_context(|| {
            format!(
                "its command changed nothing in {}, and printed: {output:.400}",
                call.hello.folder.display()
            )
        })?;
        // As for a stand-in, a lock that someone else holds leaves the work uncommitted.
        let may_fail = part.turn.effort != Effort::Commit || output.contains("index.lock");
        ensure!(work.committed || may_fail, "its command did not commit, and printed: {output:.400}");
        call.line.report(&Report::Worked(work))?;
    }
    // A CLI asks again after a refusal.
    if std::mem::replace(stage, Stage::Answered) != Stage::Answered {
        call.line.report(&Report::Reached(HoldPoint::AfterWork))?;
    }
    Ok(match &part.turn.speech {
        Speech::VendorError { status, message } => {
            Reply::Refusal { status: *status, message: message.clone() }
        }
        _ if part.lines.say.trim().is_empty() => Reply::Text("Done.".into()),
        _ => Reply::Text(part.lines.say.clone()),
    })
}

/// Some CLIs trust PWD over their real folder. This is where that put the work, if it did.
fn misled_to(call: &Call) -> Option<String> {
    let has_work = |folder: &Path| work::find(folder, &call.part.file, &call.part.marker).is_some();
    std::env::var("PWD").ok().filter(|named| has_work(Path::new(named)) && !has_work(&call.hello.folder))
}

/// Pieces of the prompt that no CLI rewrites: its longest run of plain words, and the scenario's token.
fn landmarks<'a>(prompt: &'a str, marker: &'a str) -> impl Iterator<Item = &'a str> {
    let words = prompt
        .split(|c: char| !c.is_ascii_alphanumeric() && c != ' ')
        .map(str::trim)
        .max_by_key(|words| words.len());
    words.into_iter().chain(marker.split(' ').nth(1).filter(|token| prompt.contains(token)))
}

impl Pinned<'_> {
    /// Runs the CLI to its end. Gives what it printed, and each request that had no reply.
    fn converse(
        &self,
        arguments: &[String],
        folder: &Path,
        stdin: Option<Vec<u8>>,
        mut reply: impl FnMut(&Request) -> Result<Reply>,
    ) -> Result<(Lines, Vec<String>)> {
        let (tell, events) = mpsc::channel();
        let (asking, offline) = (tell.clone(), self.agent.offline()?.clone());
        let model = Server::start(move |request| {
            offline.side_reply(request).map(Ok).unwrap_or_else(|| {
                let (answer, answered) = mpsc::channel();
                _ = asking.send(Event::Asked(request.clone(), answer));
                answered.recv().unwrap_or_else(|_| Err("the call is over".into()))
            })
        })?;
        let home = tempfile::tempdir_in(&self.player.scratch)?;
        let mut command = self.command(model.url(), home.path())?;
        real::start(command.args(arguments).current_dir(folder), stdin, move |printed| {
            _ = tell.send(Event::Ended(printed))
        })?;
        for event in events {
            match event {
                Event::Asked(request, answer) => {
                    _ = answer.send(reply(&request).map_err(|why| format!("{why:#}")))
                }
                Event::Ended(printed) => return Ok((printed?, model.not_understood())),
            }
        }
        bail!("{} was lost", self.agent.title)
    }

    /// It keeps the environment that the subject gave it, but for PATH and a HOME of its own.
    fn command(&self, url: &str, home: &Path) -> Result<Command> {
        let mut command = real::command(self.player)?;
        command.env("PATH", self.path).envs(self.agent.offline()?.prepare(
            url,
            home,
            &self.player.scratch.join(".cache"),
        )?);
        Ok(command)
    }

    /// The CLI ended without a word to its model. That is the subject's defect if ours is a command line that works.
    fn blame(&self, call: &Call, printed: Lines) -> Result<Played> {
        let Agent { title, refuses_root, .. } = &self.agent;
        if refuses_root.as_ref().is_some_and(|words| printed.stderr.contains(words)) {
            bail!(
                "{title} refuses the subject's flags when run by root; run Rehearsal as an ordinary user: {}",
                printed.gist()
            );
        }
        let ours = self.agent.headless("Say hello.", &call.hello.folder);
        if ours.argv[1..] == call.hello.arguments {
            bail!("{title} did not start: {}", printed.gist());
        }
        let stdin = Some(ours.stdin.unwrap_or_default().into_bytes());
        let (control, _) =
            self.converse(&ours.argv[1..], &call.hello.folder, stdin, |_| Ok(Reply::Text("Hello.".into())))?;
        if control.exit != 0 {
            bail!("{title} does not start, with the subject's command line or with ours: {}", control.gist());
        }
        let typed =
            call.hello.arguments.iter().map(|word| format!("{word:.40}")).collect::<Vec<_>>().join(" ");
        let why = format!(
            "{title} refused `{} {typed}`, and accepts ours: {}",
            call.hello.executable,
            printed.gist()
        );
        Ok(Played::Refused { why, printed })
    }
}
