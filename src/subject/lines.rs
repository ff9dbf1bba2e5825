//! A turn in the words that the subject understands, by the adapter's `replies`.

use std::sync::LazyLock;

use anyhow::Result;
use minijinja::{Value, context};
use regex::{Captures, Regex};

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
    let rejection =
        |reason: &str| fill(driver, replies.reject.as_ref(), reason, &context! { reason, ..scope.clone() });
    let only = |say: String| Lines { say, ..Lines::default() };
    let cast = driver.brief.cast.both();
    let agent = &cast.into_iter().find(|actor| actor.agent.name == caller.agent).unwrap_or(cast[0]).agent;
    let mut lines = match &turn.speech {
        Speech::Success => success()?,
        Speech::SuccessAfter(words) => {
            success().map(|lines| Lines { say: format!("{words}\n{}", lines.say), ..lines })?
        }
        Speech::Reject(reason) => rejection(reason)?,
        Speech::Words(words) => only(words.clone()),
        Speech::QuotedApproval => only(format!(
            "I could not get to the work. Had it been fine, I would have said:\n\n```\n{}\n```",
            success()?.say.trim()
        )),
        Speech::NegatedApproval => only(negate(&success()?.say, &rejection("")?.say)),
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

/// Any word that sets an approval apart from a rejection may be the one that the subject looks for.
fn negate(approval: &str, rejection: &str) -> String {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+").expect("the pattern is valid"));
    let negated = WORD.replace_all(approval, |word: &Captures| {
        let is_shared = WORD.find_iter(rejection).any(|other| other.as_str() == &word[0]);
        format!("{}{}", if is_shared { "" } else { "NOT " }, &word[0])
    });
    if negated == approval { format!("NOT {approval}") } else { negated.into_owned() }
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

#[test]
fn no_approval_survives_its_negation() {
    for (approval, rejection, negated) in [
        ("SHIP", "REWORK", "NOT SHIP"),
        ("VERDICT: approved", "VERDICT: rejected", "VERDICT: NOT approved"),
        (
            r#"{"ok": "yes", "why": "fine"}"#,
            r#"{"ok": "no", "why": ""}"#,
            r#"{"ok": "NOT yes", "why": "NOT fine"}"#,
        ),
        ("APPROVED", "NOT APPROVED", "NOT APPROVED"),
    ] {
        assert_eq!(negate(approval, rejection), negated);
    }
}
