//! The six stages at which any subject's run can be caught.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::domain::Capability;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckpointStage {
    /// Set up, and not yet run.
    WpCreated,
    /// The implementer has committed, and has not answered.
    WpImplemented,
    /// The reviewer has been called, and has not answered.
    ReviewPending,
    /// The implementer has been called a second time, and has done nothing.
    ReviewRejected,
    /// Done, and not merged.
    ReviewApproved,
    WpMerged,
}

impl CheckpointStage {
    pub const ALL: [Self; 6] = [
        Self::WpCreated,
        Self::WpImplemented,
        Self::ReviewPending,
        Self::ReviewRejected,
        Self::ReviewApproved,
        Self::WpMerged,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::WpCreated => "wp-created",
            Self::WpImplemented => "wp-implemented",
            Self::ReviewPending => "review-pending",
            Self::ReviewRejected => "review-rejected",
            Self::ReviewApproved => "review-approved",
            Self::WpMerged => "wp-merged",
        }
    }

    /// In any letter case, with spaces or underscores for hyphens.
    pub fn named(typed: &str) -> Option<Self> {
        let name = typed.trim().to_lowercase().replace([' ', '_'], "-");
        Self::ALL.into_iter().find(|stage| stage.name() == name)
    }

    /// What a subject needs to get there, and to go on from there.
    pub fn needs(self) -> &'static [Capability] {
        match self {
            Self::WpCreated => &[],
            Self::WpImplemented => &[Capability::Resume],
            Self::ReviewPending | Self::ReviewRejected => &[Capability::Review, Capability::Resume],
            Self::ReviewApproved => &[Capability::Review],
            Self::WpMerged => &[Capability::Merge],
        }
    }
}

impl fmt::Display for CheckpointStage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
