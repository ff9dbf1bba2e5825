//! Supervisors that serve one scenario after another, which saves starting a process for each.

use std::ops::Deref;
use std::process::Stdio;
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;

use super::Supervisor;

#[derive(Clone, Default)]
pub struct Pool(Arc<Mutex<Vec<Supervisor>>>);

impl Pool {
    pub fn hire(&self) -> Result<Hired> {
        let idle = self.0.lock().pop();
        let supervisor = idle.map_or_else(|| Supervisor::start(Stdio::null()), Ok)?;
        Ok(Hired { supervisor: Some(supervisor), pool: Some(self.clone()) })
    }
}

/// One scenario's use of a supervisor. Dropping it ends the scenario's processes.
pub struct Hired {
    supervisor: Option<Supervisor>,
    pool: Option<Pool>,
}

/// A supervisor that ends with its scenario.
impl From<Supervisor> for Hired {
    fn from(supervisor: Supervisor) -> Self {
        Self { supervisor: Some(supervisor), pool: None }
    }
}

impl Deref for Hired {
    type Target = Supervisor;

    fn deref(&self) -> &Supervisor {
        self.supervisor.as_ref().expect("it is held until this is dropped")
    }
}

impl Drop for Hired {
    fn drop(&mut self) {
        if let Some((supervisor, pool)) = self.supervisor.take().zip(self.pool.take())
            && supervisor.reset().is_ok()
        {
            pool.0.lock().push(supervisor);
        }
    }
}
