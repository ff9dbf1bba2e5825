//! Tells an agent call's work package and role, by the adapter's `calls`.

use anyhow::{Context, Result, bail};

use super::adapter::{Condition, PromptPlace};
use super::{Driver, lines};
use crate::director::protocol::Hello;
use crate::director::{Caller, Identity};
use crate::domain::WorkPackageId;

impl Condition {
    pub(super) fn is_empty(&self) -> bool {
        self.arguments.is_none()
            && self.prompt.is_none()
            && self.folder.is_none()
            && self.agent.is_none()
            && self.lane.is_none()
    }
}

pub(super) fn identify(driver: &Driver, hello: &Hello, stdin: Option<&str>) -> Result<Identity> {
    let (arguments, folder) = (hello.arguments.join(" "), hello.folder.to_string_lossy());
    let prompt = prompt(driver, hello, stdin);
    for rule in &driver.subject.adapter.calls {
        let when = &rule.when;
        let mut named = None;
        let mut matches = |pattern: Option<&regex::Regex>, text: &str| {
            let Some(pattern) = pattern else { return true };
            let captures = pattern.captures(text);
            named = captures
                .as_ref()
                .and_then(|captures| captures.name("wp"))
                .map(|wp| wp.as_str().to_owned())
                .or(named.take());
            captures.is_some()
        };
        let is_agent =
            when.agent.is_none_or(|role| driver.brief.cast.of(role).executable() == hello.executable);
        if !(is_agent
            && matches(when.arguments.as_deref(), &arguments)
            && matches(when.folder.as_deref(), &folder))
        {
            continue;
        }
        // A version probe may leave stdin open for ever, so it is not read until a rule needs it.
        if let (Some(reply), None, None) = (&rule.reply, &when.prompt, when.lane) {
            return Ok(Identity::Aside(lines::for_aside(driver, reply)?));
        }
        let Some(prompt) = &prompt else { return Ok(Identity::NeedsStdin) };
        if !matches(when.prompt.as_deref(), prompt) {
            continue;
        }
        let package = match named {
            Some(name) => known(driver, &name),
            None => package_of(driver, hello, prompt),
        };
        let lane = || driver.state.lanes_in_passing()?.get(package.as_ref()?).copied();
        if when.lane.is_some() && when.lane != lane() {
            continue;
        }
        let Some(role) = rule.role else {
            return Ok(Identity::Aside(lines::for_aside(
                driver,
                rule.reply.as_ref().context("a rule has no reply")?,
            )?));
        };
        let package = package.with_context(|| {
            format!(
                "this call names no work package; add `(?<wp>...)` to its rule in the adapter's `calls`\n{}",
                show(hello, prompt)
            )
        })?;
        let cast = &driver.brief.cast;
        let actor = [cast.of(role)]
            .into_iter()
            .chain(cast.both())
            .find(|actor| actor.executable() == hello.executable);
        let agent = actor.unwrap_or(cast.of(role)).agent.name.clone();
        return Ok(Identity::Turn(Caller { agent, package, role, prompt: prompt.clone() }));
    }
    bail!(
        "no rule in the adapter's `calls` matches this call\n{}",
        show(hello, prompt.as_deref().unwrap_or("(not read)"))
    )
}

/// `None` while the prompt is on a stdin that has not been read.
fn prompt(driver: &Driver, hello: &Hello, stdin: Option<&str>) -> Option<String> {
    let sentences = || {
        hello
            .arguments
            .iter()
            .filter(|argument| argument.contains(char::is_whitespace) && !argument.starts_with('/'))
    };
    let in_arguments = || sentences().map(String::as_str).collect::<Vec<_>>().join("\n");
    let actor = driver.brief.cast.both().into_iter().find(|actor| actor.executable() == hello.executable);
    let names_a_package = || sentences().any(|sentence| mentions(driver, sentence).next().is_some());
    match actor.and_then(|actor| actor.usage.prompt) {
        Some(PromptPlace::Stdin) => stdin.map(str::to_owned),
        Some(PromptPlace::Argument) => Some(in_arguments()),
        None if names_a_package() => Some(in_arguments()),
        None => stdin.map(|stdin| if stdin.is_empty() { in_arguments() } else { stdin.to_owned() }),
    }
}

/// By the task in the prompt, or else by the folder's name, or else by the first id in the prompt.
fn package_of(driver: &Driver, hello: &Hello, prompt: &str) -> Option<WorkPackageId> {
    let mut tasks: Vec<_> =
        prompt.split("[task ").skip(1).filter_map(|rest| known(driver, rest.split_once(']')?.0)).collect();
    tasks.dedup();
    let folder = hello.folder.file_name().unwrap_or_default().to_string_lossy();
    let by_folder =
        || folder.match_indices(['-', '_', '.']).find_map(|(at, _)| known(driver, &folder[at + 1..]));
    let by_task = tasks.first().filter(|_| tasks.len() == 1).cloned();
    by_task
        .or_else(|| mentions(driver, &folder).next())
        .or_else(by_folder)
        .or_else(|| mentions(driver, prompt).next())
}

fn mentions(driver: &Driver, text: &str) -> impl Iterator<Item = WorkPackageId> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')
        .filter_map(|word| known(driver, word))
}

fn known(driver: &Driver, word: &str) -> Option<WorkPackageId> {
    word.parse().ok().filter(|id| driver.brief.graph.contains(id))
}

fn show(hello: &Hello, prompt: &str) -> String {
    let beginning = |text: &str| text.chars().take(300).collect::<String>();
    let command = beginning(&format!("{} {}", hello.executable, hello.arguments.join(" ")));
    format!("command: {command}\nfolder:  {}\nprompt:  {}", hello.folder.display(), beginning(prompt))
}
