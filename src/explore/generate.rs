//! Draws a scenario at random: a graph, verdicts, faults and an order of events.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::draft::{Draft, Plot};
use crate::domain::{Capability, Signal, WorkPackageId};

const MOST_PACKAGES: usize = 6;

const OF_ANY_AGENT: &[&str] = &[
    "exits with 1",
    "is killed by SIGKILL",
    "reports an error but exits with 0",
    "prints nothing",
    "prints malformed JSON",
    "prints only \"42\"",
    "also says \"I fixed the error\"",
    "prints 1 MB on stderr",
    "prints bytes that are not UTF-8",
    "leaves a detached child",
    "waits for the end of stdin",
    "hits a rate limit",
];
const OF_AN_IMPLEMENTER: &[&str] = &[
    "changes nothing",
    "leaves its work uncommitted",
    "exits with 1 amid its commit",
    "exits with 1 after its commit",
    "is killed by SIGTERM after its commit",
];
const OF_A_REVIEWER: &[&str] = &[
    "says only \"NOT APPROVED\"",
    "says \"not in approved list\" and exits with 1",
    "only quotes an approval",
    "negates an approval",
    "claims success but exits with 1",
    "echoes its prompt",
];
const HANGS: &[&str] = &["hangs", "hangs and ignores SIGTERM", "starts a child and hangs"];

struct Dice<'a> {
    random: &'a mut Rng,
    ids: Vec<WorkPackageId>,
    reviews: bool,
}

/// It may need what the subject lacks, or contradict itself. Loading it finds that out.
pub(super) fn draft(random: &mut Rng, capabilities: &BTreeSet<Capability>) -> Draft {
    let ids = (1..=random.usize(1..=MOST_PACKAGES)).map(WorkPackageId::numbered).collect();
    let mut dice = Dice { random, ids, reviews: capabilities.contains(&Capability::Review) };
    let graph = dice.graph(capabilities.contains(&Capability::Dependencies));
    let mut givens: Vec<_> = (0..dice.random.usize(0..=3)).map(|_| dice.given()).collect();
    givens
        .extend(dice.one_in(3).then(|| vec![format!("a concurrency limit of {}", dice.random.usize(1..=3))]));
    let sequels = [("the orchestrator runs again", 6), ("the orchestrator merges", 2)];
    let sequels = sequels.into_iter().filter(|(_, odds)| dice.one_in(*odds)).map(|(step, _)| step).collect();
    Draft { graph, givens, plot: dice.plot(), sequels }
}

impl Dice<'_> {
    fn one_in(&mut self, odds: usize) -> bool {
        self.random.usize(..odds) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn package(&mut self) -> WorkPackageId {
        self.pick(&self.ids.clone())
    }

    /// The words for an agent, and whether it reviews.
    fn agent(&mut self) -> (String, bool) {
        let reviews = self.reviews && self.random.bool();
        (format!("the {} of {}", if reviews { "reviewer" } else { "implementer" }, self.package()), reviews)
    }

    /// Edges point only at earlier packages, so there is no cycle.
    fn graph(&mut self, has_edges: bool) -> BTreeMap<WorkPackageId, Vec<WorkPackageId>> {
        let density = if has_edges { self.pick(&[0.0, 0.3, 0.6]) } else { 0.0 };
        let ids = self.ids.clone();
        let edges = |(index, id): (usize, &WorkPackageId)| {
            (id.clone(), ids[..index].iter().filter(|_| self.random.f64() < density).cloned().collect())
        };
        ids.iter().enumerate().map(edges).collect()
    }

    fn given(&mut self) -> Vec<String> {
        let ((agent, reviews), package) = (self.agent(), self.package());
        let often = self.pick(&["once", "2 times", "every time", "every time"]);
        let fault = |fault: &str| vec![format!("{agent} {fault} {often}")];
        match self.random.usize(..20) {
            0..3 if self.reviews => vec![format!("the reviewer rejects {package} {often}")],
            0..8 => fault(self.pick(if reviews { OF_A_REVIEWER } else { OF_AN_IMPLEMENTER })),
            8..15 => fault(self.pick(OF_ANY_AGENT)),
            15 => vec!["agents time out after 1 second".to_owned(), format!("{agent} {}", self.pick(HANGS))],
            16 => vec![format!("{package} and {} edit the same line", self.package())],
            17 => vec![format!("a {} for {package} is left over", self.pick(&["branch", "worktree"]))],
            _ => {
                let setting = [
                    "the user has uncommitted changes",
                    "the default branch is \"trunk\"",
                    "the implementer is cursor",
                ];
                vec![self.pick(&setting).to_owned()]
            }
        }
    }

    fn plot(&mut self) -> Plot {
        let (held, reviews) = self.agent();
        match self.random.usize(..10) {
            0..2 => {
                let mut order = self.ids.clone();
                self.random.shuffle(&mut order);
                Plot::Ordered(order)
            }
            2..4 => Plot::Stopped {
                held,
                after_commit: !reviews && self.random.bool(),
                signal: self.pick(&Signal::ALL),
                resumes: !self.one_in(4),
            },
            4 => Plot::Rival(held),
            5 => Plot::Locked(held),
            _ => Plot::Nothing,
        }
    }
}
