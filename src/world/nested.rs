//! Rehearsal as a subprocess of one of its own scenarios.

use std::path::PathBuf;

use anyhow::Context;

use super::{Ran, World};
use crate::agents::{Agent, double};
use crate::domain::{Exit, Failure, Outcome};
use crate::workspace;

/// The name that makes any executable of ours the command line.
pub const CLI_NAME: &str = "rehearsal";

struct Latest(Ran);

/// Where the nested suite's files are, and where it runs.
pub fn folder(world: &mut World) -> Outcome<PathBuf> {
    let folder = world.site()?.workspace.root().join("suite");
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

pub fn write(world: &mut World, path: &str, content: &str) -> Outcome {
    Ok(workspace::write(&folder(world)?, path, &format!("{content}\n"))?)
}

/// Gives the nested suite's machine an agent of the user's own.
pub fn install_double(world: &mut World, agent: &Agent, is_logged_in: bool) -> Outcome {
    Ok(double::install(&world.site()?.workspace.root().join(double::FOLDER), agent, is_logged_in)?)
}

pub fn run(world: &mut World, arguments: &[String]) -> Outcome {
    let folder = folder(world)?;
    let site = world.site()?;
    let program = site.workspace.link_self_as(CLI_NAME)?.display().to_string();
    let mut launch = site.launch([&[program], arguments].concat(), &folder, CLI_NAME);
    let doubles = site.workspace.root().join(double::FOLDER);
    launch.environment.entry("PATH".into()).and_modify(|path| *path += &format!(":{}", doubles.display()));
    let ran = site.execute(launch)?;
    world.memory.put(Latest(ran));
    Ok(())
}

pub fn expect_exit(world: &mut World, code: usize) -> Outcome {
    let Ran { exit, output } = latest(world)?;
    let tail = output.tail()?;
    Failure::unless(i32::try_from(code).is_ok_and(|code| exit == Exit::Code(code)), || {
        format!("it ended with {exit}:\n{tail}")
    })
}

pub fn expect_output(world: &mut World, text: &str) -> Outcome {
    let output = latest(world)?.output;
    let (printed, tail) = (output.both()?, output.tail()?);
    Failure::unless(printed.contains(text), || format!("it printed:\n{tail}"))
}

pub fn expect_nothing_left(world: &mut World) -> Outcome {
    let (processes, folders) = (world.site()?.supervisor.activity()?.processes, left(world)?);
    Failure::unless(processes == 0 && folders.is_empty(), || {
        format!("processes left: {processes}, folders left: {}", folders.len())
    })
}

pub fn expect_kept(world: &mut World, path: &str) -> Outcome {
    Failure::unless(left(world)?.iter().any(|folder| folder.join(path).exists()), || {
        format!("no kept folder holds {path}")
    })
}

fn left(world: &mut World) -> Outcome<Vec<PathBuf>> {
    Ok(std::fs::read_dir(world.site()?.workspace.tmp())?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<_>>()?)
}

fn latest(world: &mut World) -> Outcome<Ran> {
    Ok(world.memory.get::<Latest>().context("Rehearsal has not run")?.0.clone())
}
