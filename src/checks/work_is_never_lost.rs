//! The latest work on each package, and the user's own uncommitted files, can still be found.
//! Work that a later attempt replaced may go.

use super::Judgement;
use super::reading::broken;
use crate::domain::{Found, History, Lane};

pub fn judge(history: &History) -> Judgement {
    for (position, snapshot) in history.snapshots() {
        if let Some(file) = snapshot.lost_user_files.first() {
            return broken(
                history,
                &[],
                position,
                format!("the user's uncommitted changes to {file} are gone"),
            );
        }
        for (package, work) in &snapshot.work {
            let fault = match work.found {
                Found::Nowhere => "is in no file, branch or stash",
                Found::OnlyInOldCommits if snapshot.lane(package) == Some(Lane::Done) => {
                    "was dropped: only old commits still hold it"
                }
                _ => continue,
            };
            return broken(history, &[package], position, format!("the latest work on {package} {fault}"));
        }
    }
    Judgement::Holds
}
