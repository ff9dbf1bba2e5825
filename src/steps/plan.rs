//! What is known of a scenario from the steps read so far. It refuses those that cannot work.

use crate::director::Target;
use crate::world::Setup;

#[derive(Debug, Default)]
pub struct Plan {
    pub setup: Setup,
    /// The project exists by now, so its description can no longer change.
    pub is_built: bool,
    /// It starts from a checkpoint that cannot be read, so any package may be in it. It will not get far.
    pub has_unknown_project: bool,
    /// The subject has been started at least once.
    pub has_started: bool,
    /// It was started by a step that does not wait for its end.
    pub is_running: bool,
    pub has_merged: bool,
    /// A step has tested something.
    pub asserts: bool,
    /// Holds that no step has released.
    pub holds: Vec<Target>,
    /// Turns that take every call of their target.
    pub endless_turns: Vec<Target>,
    /// The line of a turn or hold that no run has come after.
    pub unplayed: Option<usize>,
    /// Marks by which a step tells later ones that it was there.
    pub marks: Vec<&'static str>,
}
