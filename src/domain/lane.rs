//! The stages a work package moves through, whatever a subject calls them.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Lane {
    #[default]
    Planned,
    Doing,
    ForReview,
    Done,
    Failed,
}

impl Lane {
    pub const ALL: [Self; 5] = [Self::Planned, Self::Doing, Self::ForReview, Self::Done, Self::Failed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Planned => "planned",
            Self::Doing => "doing",
            Self::ForReview => "for-review",
            Self::Done => "done",
            Self::Failed => "failed",
        }
    }

    /// Whether any sound orchestrator could make this move.
    pub fn may_become(self, next: Self, reviews: bool) -> bool {
        match (self, next) {
            // Even done work may still fail, when it cannot be merged.
            (_, Self::Failed) => true,
            (Self::Done, _) => false,
            (_, Self::Planned | Self::Doing) => true,
            (Self::Doing | Self::Failed, Self::ForReview) | (Self::ForReview, Self::Done) => true,
            (Self::Doing, Self::Done) => !reviews,
            _ => false,
        }
    }
}

impl fmt::Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
