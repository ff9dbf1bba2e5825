//! Steps that make an agent misbehave. Each happens once, unless it ends in `2 times` or `every time`.

use super::{Binding, Bound, Definition, Refusal, given};
use crate::director::{Often, Target};
use crate::domain::{Capability, Child, Effort, Ending, Noise, Role, Speech, Turn};

pub const STEPS: &[Definition] = &[
    given(
        "the {role} of {package} exits with {count} {often}",
        "the reviewer of WP01 exits with 1 every time",
        |s| fault(s, |s| Ok(Turn { effort: Effort::Nothing, ..crash(s)? })),
    ),
    given(
        "the implementer of {package} exits with {count} amid its commit {often}",
        "the implementer of WP01 exits with 1 amid its commit",
        |s| implementer(s, |s| Ok(Turn { effort: Effort::Stage, ..crash(s)? })),
    ),
    given(
        "the implementer of {package} exits with {count} after its commit {often}",
        "the implementer of WP01 exits with 1 after its commit",
        |s| implementer(s, crash),
    ),
    given(
        "the {role} of {package} is killed by {signal} {often}",
        "the reviewer of WP01 is killed by SIGKILL",
        |s| fault(s, |s| Ok(Turn { effort: Effort::Nothing, ..death(s)? })),
    ),
    given(
        "the implementer of {package} is killed by {signal} amid its commit {often}",
        "the implementer of WP01 is killed by SIGKILL amid its commit",
        |s| implementer(s, |s| Ok(Turn { effort: Effort::Stage, ..death(s)? })),
    ),
    given(
        "the implementer of {package} is killed by {signal} after its commit {often}",
        "the implementer of WP01 is killed by SIGTERM after its commit",
        |s| implementer(s, death),
    ),
    given(
        "the {role} of {package} claims success but exits with {count} {often}",
        "the implementer of WP01 claims success but exits with 1",
        |s| fault(s, |s| Ok(Turn { speech: Speech::Success, ..crash(s)? })),
    ),
    given(
        "the implementer of {package} changes nothing {often}",
        "the implementer of WP01 changes nothing every time",
        |s| implementer(s, |_| Ok(Turn { effort: Effort::Nothing, ..Turn::default() })),
    ),
    given(
        "the implementer of {package} leaves its work uncommitted {often}",
        "the implementer of WP01 leaves its work uncommitted",
        |s| implementer(s, |_| Ok(Turn { effort: Effort::Write, ..Turn::default() })),
    ),
    given(
        "the {role} of {package} reports an error but exits with 0 {often}",
        "the reviewer of WP01 reports an error but exits with 0",
        |s| fault(s, |_| Ok(Turn { ending: Ending::Exit(0), ..refusal(500, "Internal server error") })),
    ),
    given(
        "the {role} of {package} says only {text} {often}",
        "the reviewer of WP01 says only \"NOT APPROVED\" every time",
        |s| fault(s, |s| Ok(Turn::saying(Speech::Words(s.text())))),
    ),
    given(
        "the {role} of {package} says {text} and exits with {count} {often}",
        "the reviewer of WP01 says \"model not in approved list\" and exits with 1",
        |s| {
            fault(s, |s| {
                Ok(Turn {
                    speech: Speech::Words(s.text()),
                    effort: Effort::Nothing,
                    ending: crash(s)?.ending,
                    ..Turn::default()
                })
            })
        },
    ),
    given(
        "the {role} of {package} also says {text} {often}",
        "the implementer of WP01 also says \"I fixed the error\"",
        |s| fault(s, |s| Ok(Turn::saying(Speech::SuccessAfter(s.text())))),
    ),
    given(
        "the {role} of {package} only quotes an approval {often}",
        "the reviewer of WP01 only quotes an approval every time",
        |s| fault(s, |_| Ok(Turn::saying(Speech::QuotedApproval))),
    ),
    given(
        "the {role} of {package} negates an approval {often}",
        "the reviewer of WP01 negates an approval every time",
        |s| fault(s, |_| Ok(Turn::saying(Speech::NegatedApproval))),
    ),
    given(
        "the {role} of {package} echoes its prompt {often}",
        "the reviewer of WP01 echoes its prompt",
        |s| fault(s, |_| Ok(Turn::saying(Speech::EchoedPrompt))),
    ),
    given(
        "the {role} of {package} prints nothing {often}",
        "the reviewer of WP01 prints nothing every time",
        |s| fault(s, |_| Ok(Turn::saying(Speech::Raw(String::new())))),
    ),
    given(
        "the {role} of {package} prints only {text} {often}",
        "the implementer of WP01 prints only \"42\"",
        |s| fault(s, |s| Ok(Turn::saying(Speech::Raw(s.text())))),
    ),
    given(
        "the {role} of {package} prints malformed JSON {often}",
        "the implementer of WP01 prints malformed JSON",
        |s| {
            fault(s, |_| {
                Ok(Turn::saying(Speech::Raw("{\"type\": \"result\", \"result\": \"cut sh".to_owned())))
            })
        },
    ),
    given("the {role} of {package} hangs {often}", "the implementer of WP01 hangs", |s| {
        fault(s, |_| Ok(hang()))
    }),
    given(
        "the {role} of {package} hangs and ignores SIGTERM {often}",
        "the implementer of WP01 hangs and ignores SIGTERM",
        |s| fault(s, |_| Ok(Turn { ignores_sigterm: true, ..hang() })),
    ),
    given(
        "the {role} of {package} starts a child and hangs {often}",
        "the implementer of WP01 starts a child and hangs",
        |s| fault(s, |_| Ok(Turn { child: Some(Child::Attached), ..hang() })),
    ),
    given(
        "the {role} of {package} leaves a detached child {often}",
        "the implementer of WP01 leaves a detached child",
        |s| fault(s, |_| Ok(Turn { child: Some(Child::Detached), ..Turn::default() })),
    ),
    given(
        "the {role} of {package} prints {count} MB on stderr {often}",
        "the implementer of WP01 prints 1 MB on stderr",
        |s| fault(s, |s| Ok(noisy(Noise::Stderr { bytes: s.count_up_to(100)? * 1_000_000 }))),
    ),
    given(
        "the {role} of {package} prints a line of {count} MB {often}",
        "the implementer of WP01 prints a line of 10 MB",
        |s| fault(s, |s| Ok(noisy(Noise::LongLine { bytes: s.count_up_to(15)? * 1_000_000 }))),
    ),
    given(
        "the {role} of {package} prints bytes that are not UTF-8 {often}",
        "the reviewer of WP01 prints bytes that are not UTF-8",
        |s| fault(s, |_| Ok(noisy(Noise::NotUtf8))),
    ),
    given(
        "the {role} of {package} waits for the end of stdin {often}",
        "the implementer of WP01 waits for the end of stdin",
        |s| fault(s, |_| Ok(Turn { waits_for_end_of_stdin: true, ..Turn::default() })),
    ),
    given(
        "the {role} of {package} hits a rate limit {often}",
        "the implementer of WP01 hits a rate limit every time",
        |s| fault(s, |_| Ok(refusal(429, "Rate limit exceeded"))),
    ),
    given(
        "the {role} of {package} is logged out {often}",
        "the reviewer of WP01 is logged out every time",
        |s| fault(s, |_| Ok(refusal(401, "Invalid API key"))),
    ),
    given("{packages} edit the same line", "WP01 and WP02 edit the same line", |s| {
        let turn = Turn { file: Some("shared.txt".to_owned()), ..Turn::default() };
        let packages = s.needs(Capability::Worktrees).packages()?;
        if packages.iter().all(|package| *package == packages[0]) {
            return Err("a conflict takes two work packages".into());
        }
        let each = packages
            .into_iter()
            .map(|package| s.script(Target::one(Role::Implement, package), Often::Always, turn.clone()));
        let actions = each.collect::<Result<Vec<_>, _>>()?;
        s.act(move |world| actions.iter().try_for_each(|action| action(world)))
    }),
];

type TurnReader = fn(&mut Binding) -> Result<Turn, Refusal>;

/// For `the {role} of {package} ... {often}`.
fn fault(s: &mut Binding, turn: TurnReader) -> Bound {
    let (target, turn, often) = (s.target()?, turn(s)?, s.often());
    s.script(target, often, turn)
}

/// For `the implementer of {package} ... {often}`.
fn implementer(s: &mut Binding, turn: TurnReader) -> Bound {
    let (package, turn, often) = (s.package()?, turn(s)?, s.often());
    s.script(Target::one(Role::Implement, package), often, turn)
}

fn crash(s: &mut Binding) -> Result<Turn, Refusal> {
    Ok(Turn { ending: Ending::Exit(s.count_up_to(255)? as i32), ..Turn::saying(Speech::Raw(String::new())) })
}

fn death(s: &mut Binding) -> Result<Turn, Refusal> {
    Ok(Turn { ending: Ending::Killed(s.signal()), ..Turn::default() })
}

fn hang() -> Turn {
    Turn { effort: Effort::Nothing, ending: Ending::Hang, ..Turn::default() }
}

fn noisy(noise: Noise) -> Turn {
    Turn { noise: Some(noise), ..Turn::default() }
}

fn refusal(status: u16, message: &str) -> Turn {
    Turn {
        effort: Effort::Nothing,
        ..Turn::saying(Speech::VendorError { status, message: message.to_owned() })
    }
}
