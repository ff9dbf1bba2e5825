//! After an exit, a time-out or a signal that can be caught, no agent or child of one is alive.

use super::Judgement;
use super::reading::{Stretch, broken};
use crate::domain::{History, Signal};

pub fn judge(history: &History) -> Judgement {
    for (position, snapshot) in history.snapshots() {
        let stretch = Stretch::before(history, position);
        if stretch.stalled || stretch.signal == Some(Signal::Kill) {
            continue;
        }
        // The orphans of an earlier, killed run are not this run's agents.
        let mut survivors = snapshot.survivors.iter().filter_map(|id| history.calls().get(*id));
        if let Some(call) = survivors.find(|call| call.started > stretch.begins) {
            let who = if call.ended.is_some_and(|ended| ended < position) { "a child of the" } else { "the" };
            let (player, package) = (call.start.role.player(), &call.start.package);
            let message =
                format!("{who} {player} of {package} was still running after the orchestrator had ended");
            return broken(history, &[package], position, message);
        }
    }
    Judgement::Holds
}
