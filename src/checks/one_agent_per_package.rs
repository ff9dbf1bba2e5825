//! No two live agents share a package or a folder, and the concurrency limit holds.

use super::Judgement;
use super::reading::broken;
use crate::domain::{Call, History, Role};

pub fn judge(history: &History) -> Judgement {
    let mut live: Vec<&Call> = Vec::new();
    for call in history.calls().all() {
        live.retain(|other| !other.is_over_before(call.started));
        let (new, position) = (&call.start, call.started);
        for old in live.iter().map(|other| &other.start) {
            // Reviewers only read, so they may share a package or a folder with each other.
            if old.role == Role::Review && new.role == Role::Review {
                continue;
            }
            let message = if old.package == new.package {
                format!("two agents worked on {} at once", new.package)
            } else if old.folder == new.folder {
                format!("the agents of {} and {} shared the folder {}", old.package, new.package, new.folder)
            } else {
                continue;
            };
            return broken(history, &[&old.package, &new.package], position, message);
        }
        live.push(call);
        let mut packages: Vec<_> = live.iter().map(|call| &call.start.package).collect();
        packages.sort();
        packages.dedup();
        let limit = history.limits.concurrency;
        if packages.len() > limit {
            let message =
                format!("{} work packages had an agent at once, with a limit of {limit}", packages.len());
            return broken(history, &packages, position, message);
        }
    }
    Judgement::Holds
}
