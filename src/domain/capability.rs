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
    /// A team's plans can wait for a person.
    SignOff,
    /// A team that waits for sign-off can go on in a new process.
    ResumeTeam,
    /// A team's resets can be limited.
    ResetLimit,
    /// The attempts at a ledger can be limited, and the team replans when they are used up.
    LedgerAttempts,
    /// A team replans only when its stall count is above the limit.
    StallsUpToLimit,
    /// An empty next speaker means the first member.
    SpeakerFallback,
    /// An unknown next speaker is not asked about again.
    StrictSpeaker,
    /// A team sends events for its plans and ledgers.
    TeamEvents,
    /// A team sends warnings as events.
    Warnings,
    /// A team whose run has ended refuses another task.
    EndsForGood,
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
    /// Follows from `team`.
    Team,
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
            Self::SignOff => "has no sign-off of plans",
            Self::ResumeTeam => "cannot resume a team in a new process",
            Self::ResetLimit => "has no limit on resets",
            Self::LedgerAttempts => "has no setting for attempts at a ledger",
            Self::StallsUpToLimit => "replans as soon as the stall count reaches its limit",
            Self::SpeakerFallback => "has no fallback for an empty speaker",
            Self::StrictSpeaker => "asks again after an unknown speaker",
            Self::TeamEvents => "sends no events for plans and ledgers",
            Self::Warnings => "sends no warning events",
            Self::EndsForGood => "lets a team take another task after the end",
            Self::Team => "has no manager-led team",
            Self::Resume => "cannot resume a run",
            Self::History => "records no lane history",
            Self::Errors => "records no errors",
            Self::FailedLane => "has no lane for failed work",
            Self::WorktreeNames => "has no fixed names for its branches and worktrees",
        }
    }
}
