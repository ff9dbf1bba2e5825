//! Accessibility, as a pinned copy of axe-core judges it.

use anyhow::Context;

use super::Browser;
use crate::domain::{Failure, Outcome};
use crate::process::Packages;

pub const AXE: &str = "axe-core";

const VIOLATIONS: &str = "return axe.run().then(({ violations }) => violations.map((violation) =>
    `${violation.id}: ${violation.help} (${violation.nodes.slice(0, 3).map((node) => node.target).join(', ')})`))";

pub fn axe() -> Packages {
    Packages { npm: vec![format!("{AXE}@4.14.1")], prove: "node --version".to_owned(), ..Packages::default() }
}

impl Browser {
    pub fn is_accessible(&self) -> Outcome {
        let copy =
            axe().installed(AXE).context("axe-core is not installed: run `rehearsal browser install`")?;
        let library = std::fs::read_to_string(copy.root.join("node_modules/axe-core/axe.min.js"))?;
        let violations: Vec<String> =
            serde_json::from_value(self.script(&format!("{library}\n;{VIOLATIONS}"), Vec::new())?)?;
        Failure::unless(violations.is_empty(), || violations.join("\n"))
    }
}
