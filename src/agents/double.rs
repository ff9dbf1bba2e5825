//! A test double of a user's own agent CLI, for scenarios about availability and live mode. Like a
//! real one it knows nothing of the director: it answers probes, and does what its prompt says.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::Regex;

use super::{Agent, Answer, Catalogue};
use crate::process::{own_executable, platform};
use crate::workspace::git;

/// A link to our executable in a folder of this name is a double.
pub const FOLDER: &str = "rehearsal-doubles";
const LOGGED_OUT: &str = "logged-out";

pub fn install(folder: &Path, agent: &Agent, is_logged_in: bool) -> Result<()> {
    let link = folder.join(&agent.executables[0]);
    fs::create_dir_all(folder)?;
    symlink(own_executable()?, &link).with_context(|| format!("{} is installed already", agent.name))?;
    if !is_logged_in {
        fs::write(link.with_extension(LOGGED_OUT), "")?;
    }
    Ok(())
}

pub fn link_called() -> Option<PathBuf> {
    Some(platform::invoked_path()).filter(|link| link.parent().is_some_and(|folder| folder.ends_with(FOLDER)))
}

/// Returns the exit code.
pub fn main() -> Result<i32> {
    let link = link_called().context("this is no double")?;
    let agent = Catalogue::built_in().iter().find(|agent| link.ends_with(&agent.executables[0]));
    let agent = agent.context("only built-in agents have doubles")?;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let is_logged_in = !link.with_extension(LOGGED_OUT).exists();
    if arguments == agent.version {
        writeln!(io::stdout(), "{} 0.0.1", agent.title)?;
        return Ok(0);
    }
    if let Some(login) = agent.login.as_ref().filter(|login| login.arguments == arguments) {
        writeln!(io::stdout(), "{}", if is_logged_in { "Welcome" } else { &login.logged_out })?;
        return Ok(i32::from(!is_logged_in));
    }
    let prompt = if agent.prompt_on_stdin() { io::read_to_string(io::stdin())? } else { arguments.join(" ") };
    let answer = match is_logged_in {
        true => Answer::Text(obey(&prompt)?),
        false => Answer::Error { status: 401, message: "no valid login".into() },
    };
    let printed = agent.print(&arguments, &answer);
    io::stderr().write_all(printed.stderr.as_bytes())?;
    io::stdout().write_all(printed.stdout.as_bytes())?;
    Ok(printed.exit)
}

fn obey(prompt: &str) -> Result<String> {
    if let Some(approval) = Regex::new("either `([^`]+)`")?.captures(prompt) {
        return Ok(approval[1].to_owned());
    }
    let task = Regex::new(r"to the end of (\S+),.* The line is `([^`]+)N`")?.captures(prompt);
    let (_, [file, words]) = task.context("the prompt holds no task")?.extract();
    let number = fs::read_to_string(file).unwrap_or_default().lines().count() + 1;
    writeln!(File::options().create(true).append(true).open(file)?, "{words}{number}")?;
    git::ignore_user_settings()?;
    git::commit_all(&git2::Repository::open(".")?, "Add a line")?;
    Ok("I have added the line.".into())
}
