//! A health check: a thread that repeats a question until it is dropped.

use std::io;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

pub(super) struct HealthCheck {
    _keep_going: mpsc::Sender<()>,
}

impl HealthCheck {
    pub fn start(
        every: Duration,
        mut check: impl FnMut() -> ControlFlow<()> + Send + 'static,
    ) -> io::Result<Self> {
        let (keep_going, dropped) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            while dropped.recv_timeout(every) == Err(RecvTimeoutError::Timeout) && check().is_continue() {}
        })?;
        Ok(Self { _keep_going: keep_going })
    }
}
