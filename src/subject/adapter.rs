//! The adapter format: one YAML file that says how to drive an orchestrator. The comments on the
//! fields become its JSON Schema.

use std::collections::BTreeSet;
use std::time::Duration;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::shorthand::{Agents, List, Pattern};
use super::team::TeamAdapter;
use crate::domain::{Capability, Lane, Role, Signal};
use crate::process::Packages;

/// How to drive one orchestrator.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Adapter {
    /// The subject's name in reports and baselines.
    pub name: String,
    /// The version to show in reports, for a subject without `install`.
    pub version: Option<String>,
    /// The pinned copy that `rehearsal subjects install` fetches.
    pub install: Option<Packages>,
    /// Programs from your PATH that it needs, beyond git and the usual shell tools.
    #[serde(default)]
    pub tools: Vec<String>,
    /// Files and folders of its code, relative to this file. A change in them makes checkpoints stale.
    #[serde(default)]
    pub source: Vec<String>,
    /// What it can do. Scenarios that need anything else are skipped.
    #[serde(default)]
    pub capabilities: BTreeSet<Capability>,
    /// The agents it can drive, or `any`. By default the first implements and the second reviews.
    #[serde(default)]
    pub agents: Agents,
    /// The work package ids it accepts, as a regular expression.
    pub package_ids: Option<Pattern>,
    /// Variables for its commands, as templates.
    #[serde(default)]
    pub environment: IndexMap<String, String>,
    #[serde(default)]
    pub project: Project,
    #[serde(default)]
    pub commands: Commands,
    /// How to tell what an agent is called for. The first rule that matches applies.
    #[serde(default)]
    pub calls: Vec<Rule>,
    #[serde(default)]
    pub replies: Replies,
    #[serde(default)]
    pub state: StateSources,
    /// Its manager-led team. A subject that has only this needs no `commands`, `calls` or `state`.
    pub team: Option<TeamAdapter>,
    /// How long it must be idle before Rehearsal believes that it will start nothing more, such as
    /// `3s`. Choose more than its polling interval.
    #[serde(default = "seconds::<2>", with = "humantime_serde")]
    #[schemars(with = "String")]
    pub settle: Duration,
    /// How long it may go without progress before it counts as hanging.
    #[serde(default = "seconds::<60>", with = "humantime_serde")]
    #[schemars(with = "String")]
    pub timeout: Duration,
    /// The signal after which `commands.resume` can go on.
    #[serde(default = "interrupt")]
    pub pause: Signal,
}

fn seconds<const N: u64>() -> Duration {
    Duration::from_secs(N)
}

fn interrupt() -> Signal {
    Signal::Interrupt
}

/// How the subject knows one agent.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct AgentUse {
    /// The subject's name for it, if that differs from Rehearsal's.
    pub id: Option<String>,
    /// The program that the subject starts, if that is not the agent's usual one.
    pub executable: Option<String>,
    /// Where the prompt is. By default, in an argument that names a work package, or else on stdin.
    pub prompt: Option<PromptPlace>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PromptPlace {
    Stdin,
    Argument,
}

/// The git project that each scenario starts from.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Project {
    /// The branch that work is merged into, unless a scenario names one. The default is `main`.
    pub branch: Option<String>,
    /// Paths and contents, as templates. A path that uses `wp` is written once for each work package.
    #[serde(default)]
    pub files: IndexMap<String, String>,
    /// Commands to run once the files are committed. What they change is committed too.
    #[serde(default)]
    pub setup: List,
    /// Where the subject puts a work package's worktree, for scenarios that leave one in its way.
    pub worktree: Option<WorktreeNames>,
}

/// Templates of `wp`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WorktreeNames {
    pub branch: String,
    /// Relative to the project.
    pub folder: String,
}

/// Each is a command line or a list of them, as templates. No shell reads them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Commands {
    /// Runs all work packages, and exits when they have ended.
    pub run: List,
    /// Goes on with a run that was stopped.
    #[serde(default)]
    pub resume: List,
    /// Merges finished work, for a subject whose run does not.
    #[serde(default)]
    pub merge: List,
}

/// Gives matching calls either a role or a fixed reply.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    #[serde(default)]
    pub when: Condition,
    pub role: Option<Role>,
    /// For a call that neither implements nor reviews, such as a version probe. It is printed as it is.
    pub reply: Option<Reply>,
}

/// All that is given must match. A group `(?<wp>...)` in a regular expression names the work package.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// Searched for in the arguments, joined by spaces.
    pub arguments: Option<Pattern>,
    /// Searched for in the prompt.
    pub prompt: Option<Pattern>,
    /// Searched for in the path of the working folder.
    pub folder: Option<Pattern>,
    /// The call goes to the agent that the scenario chose for this role.
    pub agent: Option<Role>,
    /// The work package is in this lane.
    pub lane: Option<Lane>,
}

/// What the subject expects of its agents.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Replies {
    /// An implementer has finished.
    pub done: Option<Reply>,
    /// A reviewer approves.
    pub approve: Option<Reply>,
    /// A reviewer rejects. Its templates can use `reason`.
    pub reject: Option<Reply>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    /// The agent's answer, as a template.
    #[serde(default)]
    pub say: String,
    /// The agent's exit code.
    #[serde(default)]
    pub exit: u8,
    /// Commands that the agent runs in its folder first.
    #[serde(default)]
    pub run: List,
}

/// Where the subject says how each work package stands.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StateSources {
    /// A work package's lane. The last match counts.
    pub lanes: Source,
    /// The lanes it has been in: every match, oldest first.
    pub history: Option<Source>,
    /// Why it failed, or was tried again.
    pub errors: Option<Source>,
    /// The branch that holds its work.
    pub branch: Option<Source>,
    /// The subject's names for each lane. Leave this out if it uses Rehearsal's own.
    #[serde(default)]
    pub names: IndexMap<Lane, List>,
}

/// A file or a command, and where in it to look. All are templates of `wp`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// Relative to the project.
    pub file: Option<String>,
    /// Its standard output is read.
    pub command: Option<String>,
    /// The default is `json` with a `path`, and `text` without.
    pub format: Option<Format>,
    /// A JSONPath.
    pub path: Option<String>,
    /// For text: a regular expression whose first group is the value. Without one, each line is a value.
    pub pattern: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Json,
    /// Read as one array.
    JsonLines,
    Yaml,
    /// The YAML between the `---` lines at the top of a file.
    FrontMatter,
    Text,
}

impl StateSources {
    /// Each source that is given, with its key.
    pub fn sources(&self) -> impl Iterator<Item = (&'static str, &Source)> {
        let optional = [("history", &self.history), ("errors", &self.errors), ("branch", &self.branch)];
        [("lanes", &self.lanes)]
            .into_iter()
            .chain(optional.into_iter().filter_map(|(key, source)| Some((key, source.as_ref()?))))
    }
}

impl Adapter {
    /// Whether it has a manager-led team, and no work packages.
    pub fn is_only_a_team(&self) -> bool {
        self.team.is_some() && self.commands.run.is_empty()
    }

    /// Those it declares, and those that follow from its other keys.
    pub(super) fn all_capabilities(&self) -> BTreeSet<Capability> {
        let implied = [
            (
                Capability::Merge,
                !self.commands.merge.is_empty() || self.capabilities.contains(&Capability::AutoMerge),
            ),
            (Capability::Resume, !self.commands.resume.is_empty()),
            (Capability::Team, self.team.is_some()),
            (Capability::History, self.state.history.is_some()),
            (Capability::Errors, self.state.errors.is_some()),
            (
                Capability::FailedLane,
                self.state.names.is_empty() || self.state.names.contains_key(&Lane::Failed),
            ),
            (Capability::WorktreeNames, self.project.worktree.is_some()),
        ];
        let implied = implied.into_iter().filter_map(|(capability, is_there)| is_there.then_some(capability));
        self.capabilities.iter().copied().chain(implied).collect()
    }
}
