//! A turn in the words that the subject understands, by the adapter's `replies`.

use anyhow::Result;
use minijinja::{Value, context};

use super::adapter::Reply;
use super::{Driver, template};
use crate::agents::Answer;
use crate::director::Caller;
use crate::director::protocol::{Hello, Lines};
use crate::domain::{Noise, Role, Speech, Turn};

pub(super) fn for_aside(driver: &Driver, reply: &Reply) -> Result<Lines> {
    let lines = fill(driver, Some(reply), "", &driver.values.scope(None))?;
    Ok(Lines { stdout: format!("{}\n", lines.say.trim_end_matches('\n')), ..lines })
}

pub(super) fn for_turn(driver: &Driver, hello: &Hello, caller: &Caller, turn: &Turn) -> Result<Lines> {
    let replies = &driver.subject.adapter.replies;
    let scope = driver.values.scope(Some(&caller.package));
    let success = || match caller.role {
        Role::Implement => fill(driver, replies.done.as_ref(), "I have added the line.", &scope),
        Role::Review => fill(driver, replies.approve.as_ref(), "This looks right.", &scope),
    };
    let only = |say: String| Lines { say, ..Lines::default() };
    let cast = driver.brief.cast.both();
    let agent = &cast.into_iter().find(|actor| actor.agent.name == caller.agent).unwrap_or(cast[0]).agent;
    let mut lines = match &turn.speech {
        Speech::Success => success()?,
        Speech::SuccessAfter(words) => {
            success().map(|lines| Lines { say: format!("{words}\n{}", lines.say), ..lines })?
        }
        Speech::Reject(reason) => {
            fill(driver, replies.reject.as_ref(), reason, &context! { reason => reason.as_str(), ..scope })?
        }
        Speech::Words(words) => only(words.clone()),
        Speech::QuotedApproval => only(format!(
            "I could not get to the work. Had it been fine, I would have said:\n\n```\n{}\n```",
            success()?.say.trim()
        )),
        Speech::EchoedPrompt => only(caller.prompt.clone()),
        Speech::Raw(bytes) => return Ok(Lines { stdout: bytes.clone(), ..Lines::default() }),
        Speech::VendorError { status, message } => {
            let printed =
                agent.print(&hello.arguments, &Answer::Error { status: *status, message: message.clone() });
            return Ok(Lines {
                stdout: printed.stdout,
                stderr: printed.stderr,
                exit: printed.exit,
                ..only(message.clone())
            });
        }
    };
    if let Some(Noise::LongLine { bytes }) = turn.noise {
        lines.say = format!("{}\n{}", "word ".repeat(bytes / 5), lines.say);
    }
    let printed = agent.print(&hello.arguments, &Answer::Text(lines.say.clone()));
    Ok(Lines { stdout: printed.stdout, stderr: printed.stderr, ..lines })
}

/// `plain` is what the agent says when the subject asks for no particular words.
fn fill(driver: &Driver, reply: Option<&Reply>, plain: &str, scope: &Value) -> Result<Lines> {
    let Reply { say, exit, run } = reply.cloned().unwrap_or_default();
    Ok(Lines {
        say: if say.is_empty() { plain.to_owned() } else { template::text(&say, scope)? },
        exit: exit.into(),
        is_verbatim: !say.is_empty(),
        commands: run.iter().map(|line| driver.values.command(line, scope)).collect::<Result<_>>()?,
        ..Lines::default()
    })
}
