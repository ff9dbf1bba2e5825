//! The project's `plan.json`: what to do, and with which agents.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Deserializer};

use crate::agents::Agent;
use crate::domain::{Graph, WorkPackage, WorkPackageId, join};

#[derive(Deserialize)]
pub struct Plan {
    pub branch: String,
    pub concurrency: usize,
    pub max_reviews: usize,
    /// Seconds.
    pub agent_timeout: u64,
    #[serde(deserialize_with = "agent")]
    pub implementer: Agent,
    #[serde(deserialize_with = "agent")]
    pub reviewer: Agent,
    /// Each after those it depends on.
    pub packages: Vec<Package>,
}

#[derive(Deserialize)]
pub struct Package {
    pub id: WorkPackageId,
    pub task: String,
    pub depends_on: Vec<WorkPackageId>,
}

fn agent<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Agent, D::Error> {
    serde_yaml::from_str(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

impl Plan {
    pub fn load(root: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(root.join("plan.json")).context("cannot read plan.json")?;
        let mut plan: Self = serde_json::from_str(&text).map_err(|error| anyhow!("plan.json: {error}"))?;
        let graph: Graph = plan
            .packages
            .iter()
            .map(|package| WorkPackage { id: package.id.clone(), depends_on: package.depends_on.clone() })
            .collect();
        for package in &plan.packages {
            if let Some(unknown) = package.depends_on.iter().find(|id| !graph.contains(id)) {
                bail!("{} depends on {unknown}, which does not exist", package.id);
            }
        }
        let levels = graph.levels();
        if levels.len() < plan.packages.len() {
            bail!(
                "a dependency cycle keeps these from starting: {}",
                join(graph.ids().filter(|id| !levels.contains_key(id)))
            );
        }
        plan.packages.sort_by_key(|package| levels[&package.id]);
        Ok(plan)
    }
}
