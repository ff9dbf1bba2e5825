//! Attempts are bounded and the run stops.

use super::Judgement;
use super::reading::broken;
use crate::domain::{Fact, History, Meaning};

pub fn judge(history: &History) -> Judgement {
    for (position, fact) in history.facts() {
        if let Fact::Stalled { why } = fact {
            return broken(history, &history.graph.ids().collect::<Vec<_>>(), position, why.clone());
        }
    }
    // A new run may give a failed package a new set of reviews.
    let limit = history.limits.max_reviews;
    let allowed = limit * history.runs().count().max(1);
    for package in history.graph.ids() {
        let mut rejections =
            history.calls().of(package).filter(|call| call.meaning() == Some(Meaning::Rejected));
        if let Some(extra) = rejections.nth(allowed) {
            let message = format!("{package} was reviewed again after its limit of {limit} rejections");
            return broken(history, &[package], extra.started, message);
        }
    }
    Judgement::Holds
}
