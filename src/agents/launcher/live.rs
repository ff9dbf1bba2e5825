//! A turn played by the user's own CLI and its vendor's model. We only watch.

use std::sync::mpsc;

use anyhow::{Context, Result, bail, ensure};

use super::{Call, Played, real, work};
use crate::agents::{Agent, Answer};
use crate::director::protocol::{Part, Player, Report};
use crate::domain::{HoldPoint, Role};
use crate::input::Secrets;
use crate::process::Environment;

pub(super) fn play(call: &mut Call, player: &Player, user: &Environment) -> Result<Played> {
    let (agent, part, folder) = (Agent::described_by(&player.description), call.part, &call.hello.folder);
    call.line.report(&Report::Reached(HoldPoint::BeforeWork))?;
    let before = work::lines(folder, &part.file);

    let mut command = real::command(player)?;
    // The login is in the user's environment. The folder, and git's settings, stay the scenario's.
    let is_ours = |name: &str| name == "PWD" || name == "TMPDIR" || name.starts_with("GIT_");
    command.args(&call.hello.arguments).envs(user.iter().filter(|(name, _)| !is_ours(name)));
    let git_settings = tempfile::NamedTempFile::new_in(&player.scratch)?;
    std::fs::write(&git_settings, crate::workspace::git::IDENTITY)?;
    let path =
        [user.get("PATH").cloned(), std::env::var("PATH").ok()].into_iter().flatten().collect::<Vec<_>>();
    command.env("GIT_CONFIG_GLOBAL", git_settings.path()).env("PATH", path.join(":"));
    let (tell, ended) = mpsc::channel();
    real::start(&mut command, call.stdin.clone(), move |printed| _ = tell.send(printed))?;
    // What an agent prints reaches logs and reports.
    let (mut printed, secrets) = (ended.recv()??, Secrets::among(user.clone()));
    for stream in [&mut printed.stdout, &mut printed.stderr] {
        *stream = secrets.hidden(stream).into_owned();
    }

    let title = &agent.title;
    let answer = match agent.read(&call.hello.arguments, printed.stdout.as_bytes(), printed.stderr.as_bytes())
    {
        Ok(Answer::Text(answer)) if printed.exit == 0 => answer,
        Ok(Answer::Error { status: 401, message }) => {
            return Ok(Played::LoggedOut(format!("{title} is not logged in: {message}")));
        }
        _ if agent.says_logged_out(&printed.stdout) || agent.says_logged_out(&printed.stderr) => {
            return Ok(Played::LoggedOut(format!("{title} is not logged in: {}", printed.gist())));
        }
        Ok(Answer::Error { message, .. }) => bail!("{title} reported an error: {message}"),
        _ => bail!("{title} gave no answer: {}", printed.gist()),
    };
    match part.role {
        Role::Implement => {
            // The task asks for the same words as a stand-in's marker, before a number.
            let words = part.marker.trim_end_matches(|c: char| c.is_ascii_digit());
            let added = work::lines(folder, &part.file)
                .into_iter()
                .rfind(|line| line.starts_with(words) && !before.contains(line));
            let work = added.and_then(|line| work::find(folder, &part.file, &line));
            let work =
                work.with_context(|| format!("{title} did not do its task, and said: {answer:.400}"))?;
            ensure!(work.committed, "{title} did not commit its work, and said: {answer:.400}");
            call.line.report(&Report::Worked(work))?;
        }
        Role::Review => {
            ensure!(
                part.lines.commands.is_empty(),
                "a live reviewer's verdict cannot be seen when it is given by a command"
            );
            ensure!(ends_as_asked(&answer, part), "{title} did not approve: {answer:.400}");
        }
    }
    call.line.report(&Report::Reached(HoldPoint::AfterWork))?;
    Ok(Played::Said(printed))
}

/// Whether the answer closes with the words that the subject takes for an approval, if it has any.
fn ends_as_asked(answer: &str, part: &Part) -> bool {
    let last_line = |text: &str| text.trim().lines().next_back().unwrap_or_default().trim().to_owned();
    !part.lines.is_verbatim || last_line(answer).starts_with(&last_line(&part.lines.say))
}
