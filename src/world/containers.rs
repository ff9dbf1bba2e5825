//! A container registry that scenarios drive by hand, and what they can ask of a real sandbox.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::World;
use crate::domain::{Failure, Outcome};
use crate::process::container::{Registry, ResourceId, State, Tracker, Up};

/// The registry that manages real containers, with a health probe that a step can fail.
pub struct Bench {
    pub registry: Registry,
    is_dead: Arc<AtomicBool>,
    made: usize,
    /// How many trackers the registry said that it dropped.
    pub dropped: usize,
    /// Why the latest attempt was refused.
    pub refusal: Option<String>,
    pub up: Up,
}

impl Default for Bench {
    fn default() -> Self {
        let is_dead = Arc::<AtomicBool>::default();
        let probed = Arc::clone(&is_dead);
        let registry = Registry::new(Duration::from_millis(10), move |_| {
            ensure!(!probed.load(Ordering::Relaxed), "it has died");
            Ok(())
        });
        Self { registry, is_dead, made: 0, dropped: 0, refusal: None, up: Up::default() }
    }
}

impl Bench {
    /// Containers are numbered from 1.
    pub fn id(number: usize) -> ResourceId {
        ResourceId::try_from(format!("container {number}")).expect("it is not empty")
    }

    /// The tracker of the latest container.
    pub fn tracker(&self) -> Tracker {
        self.registry.tracker(&Self::id(self.made))
    }

    /// Makes a container, and takes it to a state by allowed moves.
    pub fn add(&mut self, state: State) -> Result<()> {
        self.made += 1;
        let way: &[State] = match state {
            State::Discovered => {
                self.tracker();
                return Ok(());
            }
            State::Building => &[],
            State::Running | State::Failed => &[State::Building],
            State::Stopping => &[State::Building, State::Running],
            State::Stopped => &[State::Building, State::Running, State::Stopping],
        };
        way.iter().chain([&state]).try_for_each(|state| self.advance(*state))
    }

    pub fn advance(&mut self, to: State) -> Result<()> {
        self.dropped += self.registry.advance(&Self::id(self.made), to, "a step says so")?;
        Ok(())
    }

    pub fn restart(&mut self, times: usize) -> Result<()> {
        let cycle = [State::Building, State::Running, State::Stopping, State::Stopped];
        cycle.repeat(times).into_iter().try_for_each(|state| self.advance(state))
    }

    pub fn attempt<T>(&mut self, attempt: impl FnOnce(&mut Self) -> Result<T>) {
        self.refusal = attempt(self).err().map(|error| error.to_string());
    }

    pub fn kill(&self) {
        self.is_dead.store(true, Ordering::Relaxed);
    }

    /// Health checks run on threads of their own, so what they do takes a moment to show.
    pub fn expect_soon<T: PartialEq + std::fmt::Debug>(
        &self,
        expected: T,
        look: impl Fn(&Self) -> T,
    ) -> Outcome {
        let began = Instant::now();
        while look(self) != expected && began.elapsed() < Duration::from_secs(20) {
            std::thread::sleep(Duration::from_millis(2));
        }
        expect(expected, look(self))
    }
}

pub fn expect<T: PartialEq + std::fmt::Debug>(expected: T, found: T) -> Outcome {
    Failure::unless(found == expected, || format!("found {found:?}"))
}

pub fn require_sandbox(world: &mut World) -> Outcome {
    let why = "this needs a container engine: run it with --sandbox devcontainer";
    world.stage.sandbox.as_ref().map(drop).ok_or_else(|| Failure::Skip(why.to_owned()))
}

pub fn expect_healthy(world: &mut World) -> Outcome {
    Ok(world.site()?.lease.as_ref().context("there is no sandbox")?.require_alive()?)
}

/// Has a program of the scenario create a file in the host's temporary folder, and in the user's project.
pub fn expect_writes_contained(world: &mut World) -> Outcome {
    let name = format!("rehearsal-outside-{:016x}", fastrand::u64(..));
    for file in [std::env::temp_dir(), std::env::current_dir()?].map(|folder| folder.join(&name)) {
        succeeds(world, r#"mkdir -p "${0%/*}"; echo x > "$0""#, &file)?;
        Failure::unless(std::fs::remove_file(&file).is_err(), || format!("{} was written", file.display()))?;
    }
    Ok(())
}

pub fn expect_host_hidden(world: &mut World) -> Outcome {
    let (on_host, in_workspace) = (tempfile::NamedTempFile::new()?, world.site()?.workspace.home());
    Failure::unless(succeeds(world, r#"[ -e "$0" ]"#, &in_workspace)?, || {
        "the workspace cannot be seen".to_owned()
    })?;
    Failure::unless(!succeeds(world, r#"[ -e "$0" ]"#, on_host.path())?, || {
        "a file of the host can be seen".to_owned()
    })
}

fn succeeds(world: &mut World, script: &str, path: &std::path::Path) -> Outcome<bool> {
    let site = world.site()?;
    let argv = ["/bin/sh", "-c", script, &path.to_string_lossy()].map(String::from);
    Ok(site.execute(site.launch(argv.into(), site.workspace.root(), "probe"))?.exit.is_success())
}
