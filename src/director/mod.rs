//! The director: hands each agent call its turn, holds calls, and records every event in one order.

mod conversation;
mod ledger;
mod ledgers;
pub mod protocol;
mod script;

use std::collections::{BTreeMap, HashMap};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
pub use ledger::Ledger;
pub use ledgers::{LedgerRow, Ledgers, Repeat};
use parking_lot::{Condvar, Mutex};
use protocol::{Hello, Lines};
pub use script::{Hold, Often, Script, Scripted, Target};

use crate::domain::{History, Lane, Role, Turn, WorkPackageId};
use crate::process::platform::{self, ThreadId};

/// What the director needs to know of the subject.
pub trait Interpreter: Send + Sync {
    /// What a call is. `stdin` is `None` until this has asked for it.
    fn identify(&self, hello: &Hello, stdin: Option<&str>) -> Result<Identity>;
    /// The turn in the words that the subject understands.
    fn lines(&self, hello: &Hello, caller: &Caller, turn: &Turn) -> Result<Lines>;
    /// The lanes that the subject's state shows now, if they can be read in passing.
    fn lanes(&self) -> Option<BTreeMap<WorkPackageId, Lane>>;
}

pub enum Identity {
    NeedsStdin,
    /// Neither implements nor reviews, as a version probe.
    Aside(Lines),
    Turn(Caller),
}

#[derive(Clone, Debug)]
pub struct Caller {
    pub agent: String,
    pub package: WorkPackageId,
    pub role: Role,
    pub prompt: String,
}

struct Shared {
    ledger: Mutex<Ledger>,
    changed: Condvar,
    interpreter: Arc<dyn Interpreter>,
    /// Folders in the history are relative to this one.
    space: PathBuf,
    /// Part of every marker, and of every task.
    token: String,
    /// Those that take calls. One that has not started yet is `None`.
    threads: Mutex<HashMap<usize, Option<ThreadId>>>,
}

/// A handle on one scenario's director.
#[derive(Clone)]
pub struct Director {
    shared: Arc<Shared>,
    _listening: Option<Arc<Listening>>,
}

/// Wakes and ends the accepting thread on drop.
struct Listening(UnixStream);

impl Drop for Listening {
    fn drop(&mut self) {
        _ = self.0.shutdown(Shutdown::Both);
    }
}

impl Director {
    pub fn start(
        socket: &Path,
        space: PathBuf,
        token: String,
        history: History,
        interpreter: Arc<dyn Interpreter>,
    ) -> Result<Self> {
        let listener = platform::with_short_path(socket, |path| UnixListener::bind(path))
            .with_context(|| format!("cannot listen on {}", socket.display()))?;
        let listening = Listening(OwnedFd::from(listener.try_clone()?).into());
        let ledger = Mutex::new(Ledger::new(history));
        let shared = Arc::new(Shared {
            ledger,
            changed: Condvar::new(),
            interpreter,
            space,
            token,
            threads: Mutex::default(),
        });
        let director = Self { shared, _listening: Some(Arc::new(listening)) };
        director.spawn(0, move |director| {
            let converse = |number| {
                let (line, _) = listener.accept()?;
                director.spawn(number, |director| conversation::hold(director, line))
            };
            if let Err(refusal) = (1..).try_for_each(converse) {
                director.with(|ledger| ledger.trouble(format!("cannot take an agent's call: {refusal}")));
            }
        })?;
        Ok(director)
    }

    /// Whether an agent may be waiting for us, so that the subject only seems to be idle.
    pub fn is_busy(&self) -> bool {
        self.shared.threads.lock().values().any(|thread| thread.is_none_or(ThreadId::is_busy))
    }

    fn spawn(&self, number: usize, work: impl FnOnce(&Self) + Send + 'static) -> std::io::Result<()> {
        let director = Self { shared: Arc::clone(&self.shared), _listening: None };
        self.shared.threads.lock().insert(number, None);
        let watched = move || {
            director.shared.threads.lock().insert(number, Some(ThreadId::current()));
            work(&director);
            director.shared.threads.lock().remove(&number);
        };
        thread::Builder::new().spawn(watched).map(drop)
    }

    /// Reads or changes the ledger, and wakes whoever waits on it.
    pub fn with<T>(&self, change: impl FnOnce(&mut Ledger) -> T) -> T {
        let result = change(&mut self.shared.ledger.lock());
        self.shared.changed.notify_all();
        result
    }

    /// Waits until `condition` holds, for at most `limit`, and says whether it does.
    pub fn wait(&self, limit: Duration, condition: impl Fn(&Ledger) -> bool) -> bool {
        let mut ledger = self.shared.ledger.lock();
        self.shared.changed.wait_while_for(&mut ledger, |ledger| !condition(ledger), limit);
        condition(&ledger)
    }
}
