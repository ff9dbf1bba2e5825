//! Work packages and the graph of their dependencies.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Always upper case, so that `wp01` in one step and `WP01` in another are the same package.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct WorkPackageId(String);

impl WorkPackageId {
    const MAX_LENGTH: usize = 40;

    /// `WP01` for 1.
    pub fn numbered(number: usize) -> Self {
        Self(format!("WP{number:02}"))
    }

    /// The file that its implementers write to.
    pub fn file(&self) -> String {
        format!("{self}.txt")
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for WorkPackageId {
    type Err = String;

    // Ids end up in file names, branch names and commands, so they hold nothing that needs quoting.
    fn from_str(text: &str) -> Result<Self, String> {
        let plain = text.starts_with(|c: char| c.is_ascii_alphanumeric())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        if plain && text.len() <= Self::MAX_LENGTH {
            Ok(Self(text.to_ascii_uppercase()))
        } else {
            Err(format!(
                "`{text}` cannot be a work package id: use up to {} letters, digits, `-` and `_`",
                Self::MAX_LENGTH
            ))
        }
    }
}

impl TryFrom<String> for WorkPackageId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for WorkPackageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// `a, b, c`.
pub fn join(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkPackage {
    pub id: WorkPackageId,
    pub depends_on: Vec<WorkPackageId>,
}

/// Work packages in the order they were declared. It may hold a cycle: subjects must refuse those.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Graph(indexmap::IndexMap<WorkPackageId, Vec<WorkPackageId>>);

impl Graph {
    pub const MAX_PACKAGES: usize = 2_000;

    pub fn independent(count: usize) -> Self {
        (1..=count).map(|n| WorkPackage { id: WorkPackageId::numbered(n), depends_on: Vec::new() }).collect()
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = &WorkPackageId> + Clone {
        self.0.keys()
    }

    pub fn contains(&self, id: &WorkPackageId) -> bool {
        self.0.contains_key(id)
    }

    pub fn has_edges(&self) -> bool {
        self.0.values().any(|dependencies| !dependencies.is_empty())
    }

    pub fn dependencies(&self, id: &WorkPackageId) -> &[WorkPackageId] {
        self.0.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn add_dependency(&mut self, id: &WorkPackageId, dependency: WorkPackageId) {
        self.0.entry(id.clone()).or_default().push(dependency);
    }

    /// Everything that `id` needs, directly or through others.
    pub fn ancestors(&self, id: &WorkPackageId) -> BTreeSet<&WorkPackageId> {
        let mut found = BTreeSet::new();
        let mut next: Vec<_> = self.dependencies(id).iter().collect();
        while let Some(id) = next.pop() {
            if found.insert(id) {
                next.extend(self.dependencies(id));
            }
        }
        found
    }

    /// How many packages must run one after another before each one can. A package that can never
    /// start, because of a cycle or an unknown dependency, is left out.
    pub fn levels(&self) -> BTreeMap<&WorkPackageId, usize> {
        let mut dependents: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut waiting = BTreeMap::new();
        for (id, dependencies) in &self.0 {
            waiting.insert(id, dependencies.len());
            dependencies.iter().for_each(|dependency| dependents.entry(dependency).or_default().push(id));
        }
        let mut ready: Vec<_> = self.ids().filter(|id| waiting[id] == 0).collect();
        let mut levels = BTreeMap::new();
        while let Some(id) = ready.pop() {
            let level = self.dependencies(id).iter().map(|dependency| levels[dependency] + 1).max();
            levels.insert(id, level.unwrap_or(0));
            for dependent in dependents.remove(id).unwrap_or_default() {
                waiting.entry(dependent).and_modify(|count| *count -= 1);
                if waiting[dependent] == 0 {
                    ready.push(dependent);
                }
            }
        }
        levels
    }
}

impl FromIterator<WorkPackage> for Graph {
    fn from_iter<I: IntoIterator<Item = WorkPackage>>(packages: I) -> Self {
        Self(packages.into_iter().map(|package| (package.id, package.depends_on)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(edges: &[(usize, usize)]) -> Graph {
        let mut graph = Graph::independent(4);
        for &(id, dependency) in edges {
            graph.add_dependency(&WorkPackageId::numbered(id), WorkPackageId::numbered(dependency));
        }
        graph
    }

    #[test]
    fn levels_follow_the_longest_path() {
        let graph = graph(&[(2, 1), (3, 2), (4, 1), (4, 3)]);
        assert_eq!(graph.levels().into_values().collect::<Vec<_>>(), [0, 1, 2, 3]);
        assert_eq!(join(graph.ancestors(&WorkPackageId::numbered(3))), "WP01, WP02");
    }

    #[test]
    fn packages_that_can_never_start_have_no_level() {
        assert_eq!(join(graph(&[(1, 2), (2, 1), (3, 9)]).levels().keys()), "WP04");
    }

    #[test]
    fn ids_ignore_case_and_refuse_paths() {
        assert_eq!("wp01".parse(), Ok(WorkPackageId::numbered(1)));
        for bad in ["", "../x", "-rf", "a b"] {
            assert!(bad.parse::<WorkPackageId>().is_err(), "{bad}");
        }
    }
}
