//! Commands that a scenario runs as its user would, and servers that it leaves running.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::patience::Patience;
use super::{Ran, Site, World, nested};
use crate::domain::{Exit, Failure, Outcome};
use crate::process::{Launch, interrupt};

/// The shell's exit code for a program that it cannot find.
const NOT_FOUND: Exit = Exit::Code(127);

struct Latest(Ran);

impl World {
    /// Where files are read and commands run: the project, once the subject is at rest, or the
    /// folder of the nested suite in a scenario without one.
    pub fn place(&mut self) -> Outcome<(Site, PathBuf)> {
        if self.setup.graph.ids().len() == 0 {
            return Ok((self.site()?.clone(), nested::folder(self)?));
        }
        let scene = self.scene()?;
        scene.settle()?;
        Ok((scene.site.clone(), scene.project().to_owned()))
    }

    /// A shell script, ready to start in [`Self::place`].
    pub fn shell(&mut self, script: &str, label: &str) -> Outcome<(Site, Launch)> {
        let (site, folder) = self.place()?;
        let launch = site.launch(["sh", "-ec", script].map(str::to_owned).to_vec(), &folder, label);
        Ok((site, launch))
    }
}

impl Site {
    /// Puts a program from the user's PATH on the scenario's, and says where it is.
    pub fn lend(&self, tool: &str) -> Result<PathBuf> {
        let program =
            which::which(tool).ok().with_context(|| format!("`{tool}` is needed, and is not on PATH"))?;
        let (program, link) = (std::path::absolute(program)?, self.workspace.bin().join(tool));
        if !link.is_symlink() {
            symlink(&program, link)?;
        }
        Ok(program)
    }

    /// Asks again and again, for things that send no event. `None` once `limit` has been used up.
    pub fn poll<T>(
        &self,
        limit: Duration,
        mut ask: impl FnMut() -> Outcome<Option<T>>,
    ) -> Outcome<Option<T>> {
        let mut patience = Patience::default();
        loop {
            let answer = ask()?;
            if answer.is_some() || patience.spent > limit {
                return Ok(answer);
            }
            interrupt::check()?;
            std::thread::sleep(Duration::from_millis(30));
            patience.note(self.supervisor.activity()?);
        }
    }

    /// Starts a command with a free port in `PORT`, and waits until that is listened on. The
    /// command may leave a daemon and exit 0.
    pub fn serve(&self, mut launch: Launch) -> Outcome<u16> {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        launch.environment.insert("PORT".to_owned(), port.to_string());
        let output = launch.output.clone();
        let (_, ended) = self.supervisor.spawn(launch)?;
        let listening = self.poll(self.timeout, || match ended.try_recv() {
            Ok(exit) if !exit.is_success() => {
                require_program(&Ran { exit, output: output.clone() })?;
                Err(Failure::unmet(format!("the server ended with {exit}:\n{}", output.tail()?)))
            }
            _ => Ok(TcpStream::connect((Ipv4Addr::LOCALHOST, port)).ok().map(|_| port)),
        })?;
        listening.ok_or_else(|| Failure::unmet("timed out: nothing listens on $PORT"))
    }
}

pub fn run(world: &mut World, script: &str) -> Outcome {
    let (site, launch) = world.shell(script, "command")?;
    let ran = site.execute(launch)?;
    require_program(&ran)?;
    world.memory.put(Latest(ran));
    Ok(())
}

/// A program that is missing must not pass for a command that fails.
pub(super) fn require_program(ran: &Ran) -> Outcome {
    let tail = ran.output.tail()?;
    if ran.exit == NOT_FOUND && tail.ends_with("not found") {
        return Err(Failure::Error(format!(
            "{tail}\na scenario has a PATH of its own: add `Given the tool \"...\" is available`"
        )));
    }
    Ok(())
}

pub fn latest(world: &mut World) -> Outcome<Ran> {
    Ok(world.memory.get::<Latest>().context("no command has run")?.0.clone())
}

/// `is_expected` gets the exit code, or nothing after a signal.
pub fn expect_exit(world: &mut World, is_expected: impl Fn(Option<usize>) -> bool) -> Outcome {
    let Ran { exit, output } = latest(world)?;
    let code = if let Exit::Code(code) = exit { usize::try_from(code).ok() } else { None };
    let tail = output.tail()?;
    Failure::unless(is_expected(code), || {
        format!("it ended with {exit}:\n{tail}").trim_end_matches([':', '\n']).to_owned()
    })
}
