//! Holds the code against the layout in the architecture page.

use std::fs;

use regex::Regex;

use crate::checkout;

#[test]
fn dependencies_point_down_the_list() {
    let page = fs::read_to_string(checkout().join("docs/architecture.md")).unwrap();
    let layers: Vec<_> = Regex::new(r"(?m)^\| `src/(\w+)/`")
        .unwrap()
        .captures_iter(&page)
        .map(|row| row[1].to_owned())
        .collect();
    let mention = Regex::new(r"crate::(\w+)").unwrap();
    let mut faults = Vec::new();
    for entry in walkdir::WalkDir::new(checkout().join("src")).min_depth(2).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(checkout().join("src")).unwrap();
        let own = layers
            .iter()
            .position(|layer| path.starts_with(layer))
            .unwrap_or_else(|| panic!("{path:?} is in no layer"));
        let code = fs::read_to_string(entry.path()).unwrap_or_default();
        let code = code.split("#[test]").next().unwrap();
        let upward = |used: &String| {
            layers[..own].contains(used) || used == "reference" && own != 0 && layers[own] != *used
        };
        faults.extend(
            mention
                .captures_iter(code)
                .map(|found| found[1].to_owned())
                .filter(upward)
                .map(|used| format!("{path:?} uses {used}")),
        );
        faults
            .extend(code.contains("crate::{").then(|| format!("{path:?} hides what it uses in `crate::{{`")));
    }
    assert_eq!(faults, [""; 0]);
}
