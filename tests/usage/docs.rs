//! Holds the manual against the product.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use regex::Regex;

use crate::{Desk, checkout};

fn read(path: &str) -> String {
    fs::read_to_string(checkout().join(path)).unwrap()
}

fn files(folder: &str, extension: &str, depth: usize) -> Vec<(PathBuf, String)> {
    let paths = walkdir::WalkDir::new(checkout().join(folder))
        .max_depth(depth)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn pages() -> Vec<(PathBuf, String)> {
    [files(".", "md", 1), files("docs", "md", 1)].concat()
}

/// Each fenced block: what follows its opening fence, and its text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn captures(pattern: &str, text: &str) -> BTreeSet<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// A block with a title is written to that file. Each line of an `sh` block is run, and must exit
/// with 0 unless its comment says `exit N`.
fn follow(page: &str) {
    let (desk, page) = (Desk::new(), read(page));
    for (info, text) in blocks(&page) {
        captures(r#"title="(.+)""#, info).iter().for_each(|file| desk.write(file, text));
        for line in text.lines().filter(|_| info == "sh") {
            let exit = captures(r"# exit (\d)", line).pop_first().map_or(0, |code| code.parse().unwrap());
            desk.expect(line, exit, &[]);
        }
    }
}

#[test]
fn testing_your_own_orchestrator_goes_as_described() {
    follow("docs/your-orchestrator.md");
}

#[test]
fn writing_scenarios_goes_as_described() {
    follow("docs/scenarios.md");
}

#[test]
fn reports_and_runs_go_as_described() {
    follow("docs/reports.md");
    follow("docs/runs.md");
}

#[test]
fn every_command_in_the_manual_is_one_that_rehearsal_takes() {
    let (desk, pages) = (Desk::new(), pages());
    let texts = pages
        .iter()
        .flat_map(|(_, page)| blocks(page))
        .filter(|(info, _)| ["sh", "bash", "console"].contains(info));
    let commands: BTreeSet<_> =
        texts.flat_map(|(_, text)| captures(r"(?m)^(?:\$ )?(rehearsal [^#|>&;\\\n]*)", text)).collect();
    assert!(commands.len() > 10);
    // clap refuses a wrong flag before it comes to --help, and runs nothing after it.
    commands.iter().for_each(|command| drop(desk.expect(&format!("{command} --help"), 0, &["Usage:"])));
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, page) in pages() {
        for link in captures(r"\]\(([^):#]+)[)#]", &page) {
            assert!(path.with_file_name(&link).exists(), "{} links to {link}", path.display());
        }
    }
}

#[test]
fn the_step_reference_is_current() {
    let printed = Desk::new().expect("rehearsal steps --markdown", 0, &[]);
    assert!(printed == read("docs/steps.md"), "run `rehearsal steps --markdown > docs/steps.md`");
}

#[test]
fn quoted_files_and_counts_are_those_of_the_source() {
    assert!(read("docs/your-orchestrator.md").contains(&read("examples/shell/rehearsal.yaml")));
    let languages = captures(r#"(?m)^"([^"]+)":"#, &read("src/spec/keywords.json")).len();
    assert!(read("docs/feature-files.md").contains(&format!("any of {languages} languages")));
    for runner in captures(r"(?m)^(\w+):", &read("fixtures/test-runners.yaml")) {
        assert!(read("docs/scenarios.md").contains(&format!("`{runner}`")), "{runner}");
    }
}

#[test]
fn every_requirement_has_a_scenario_and_every_such_tag_a_requirement() {
    let id = r"(US\d\.\d|EC\d|FR-\d+)";
    let required = captures(&format!(r"(?m)^\| {id} \|"), &read("docs/requirements.md"));
    let features: String =
        files("features", "feature", usize::MAX).into_iter().map(|(_, text)| text).collect();
    let covered = captures(&format!("@{id}"), &features);
    assert_eq!(required.symmetric_difference(&covered).collect::<Vec<_>>(), [""; 0]);
}
