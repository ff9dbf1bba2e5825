//! What a subject can do, and so which scenarios and checks apply to it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Capability {
    /// A second agent reviews each work package, up to `max_reviews` times.
    Review,
    /// Each work package gets a git worktree of its own.
    Worktrees,
    /// A work package can depend on others.
    Dependencies,
    /// Work packages run side by side, up to `concurrency`.
    Parallel,
    /// A failed agent call is made again.
    Retries,
    /// An agent's output is parsed, and a call whose output does not parse has failed.
    StrictOutput,
    /// An agent is ended after `agent_timeout` seconds.
    AgentTimeout,
    /// A run merges finished work into the target branch by itself.
    AutoMerge,
    /// Follows from `commands.merge`.
    Merge,
    /// Follows from `commands.resume`.
    Resume,
    /// Follows from `state.history`.
    History,
    /// Follows from `state.errors`.
    Errors,
    /// Follows from a name for the failed lane in `state.names`.
    FailedLane,
    /// Follows from `project.worktree`.
    WorktreeNames,
}

impl Capability {
    /// Completes "the subject ...".
    pub fn lack(self) -> &'static str {
        match self {
            Self::Review => "has no review step",
            Self::Worktrees => "has no worktrees",
            Self::Dependencies => "has no dependencies between work packages",
            Self::Parallel => "does not run work packages in parallel",
            Self::Retries => "does not retry a failed agent",
            Self::StrictOutput => "does not parse its agents' output",
            Self::AgentTimeout => "has no time limit for agents",
            Self::AutoMerge | Self::Merge => "does not merge",
            Self::Resume => "cannot resume a run",
            Self::History => "records no lane history",
            Self::Errors => "records no errors",
            Self::FailedLane => "has no lane for failed work",
            Self::WorktreeNames => "has no fixed names for its branches and worktrees",
        }
    }
}
