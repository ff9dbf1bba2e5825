//! Feeds each reader damaged copies of the project's own files. None may panic.
//!
//!     FUZZ_ROUNDS=100000 FUZZ_SEED=2 cargo test --test usage fuzz

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use fastrand::Rng;
use rehearsal::agents::{Agent, Catalogue};
use rehearsal::records::{Baseline, Record, compare, replay};
use rehearsal::runner::{cases, sources::Source};
use rehearsal::spec::TagExpression;
use rehearsal::steps::{Composed, Vocabulary};
use rehearsal::subject::Subject;
use rehearsal::{input, report};

use crate::checkout;

const SPLINTERS: [&str; 32] = [
    "\n",
    " ",
    "\t",
    "\u{a0}",
    "é",
    "İ",
    "😀",
    "\"",
    "'",
    "“",
    "\\",
    "|",
    "<",
    ">",
    "@",
    "#",
    ":",
    "-",
    "*",
    "&",
    "{",
    "}",
    "{{",
    "[",
    "]",
    "\"\"\"",
    "0",
    "99999999999",
    "18446744073709551615",
    " and ",
    "Scenario: ",
    "Examples:",
];

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

fn samples(folder: &str, extension: &str) -> Vec<String> {
    let paths = walkdir::WalkDir::new(checkout().join(folder))
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

fn damage(sample: &str, random: &mut Rng) -> String {
    let mut pieces: Vec<_> =
        sample.split_inclusive(|c: char| !c.is_alphanumeric()).map(str::to_owned).collect();
    for _ in 0..random.usize(1..5) {
        let (here, there) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
        let (piece, splinter) = (&pieces[here], SPLINTERS[random.usize(..SPLINTERS.len())]);
        pieces[here] = match random.u8(..7) {
            0 => String::new(),
            1 => pieces[there].clone(),
            2 => piece.to_uppercase(),
            3 => piece.repeat(random.usize(2..50)),
            4 => piece.replace(|c: char| c.is_ascii_digit(), &random.u8(..).to_string()),
            5 => piece.trim_start_matches(char::is_alphanumeric).to_owned() + splinter,
            _ => splinter.to_owned() + piece,
        };
    }
    pieces.concat()
}

fn fuzz(samples: &[String], mut read: impl FnMut(&str)) {
    let mut random = Rng::with_seed(setting("FUZZ_SEED", 1));
    for _ in 0..setting("FUZZ_ROUNDS", 50) {
        let text = damage(&samples[random.usize(..samples.len())], &mut random);
        assert!(catch_unwind(AssertUnwindSafe(|| read(&text))).is_ok(), "the input was:\n{text}");
    }
}

fn vocabulary() -> Vocabulary {
    Vocabulary::new(Arc::new(Catalogue::built_in().clone()))
}

#[test]
fn feature_files() {
    let vocabulary = vocabulary();
    fuzz(&[samples("features", "feature"), samples("tests/usage", "feature")].concat(), |text| {
        drop(cases(
            &[Source { file: "f".into(), text: Ok(text.to_owned().into()), lines: None }],
            &vocabulary,
        ));
    });
    fuzz(&["@a and not (@b or @c)".to_owned()], |text| {
        _ = text.parse::<TagExpression>().map(|tags| tags.matches(&[]))
    });
}

#[test]
fn composed_steps() {
    fuzz(&[crate::composed::STEPS.to_owned()], |text| {
        drop(vocabulary().compose(Composed::load("f", text).0))
    });
}

#[test]
fn adapters_agents_and_baselines() {
    fuzz(&samples("fixtures", "yaml"), |text| {
        drop((
            Subject::from_yaml("f", text, None, Catalogue::built_in()),
            Agent::from_yaml("f", text),
            Baseline::parse("f", text),
        ));
        input::line_of(text, &["calls", "1", "when"]);
    });
}

#[test]
fn records() {
    fuzz(&samples("tests/usage/records", "json"), |text| {
        let Ok(stored) = serde_json::from_str::<Record>(text) else { return };
        let mut replayed = stored.clone();
        replayed.rewrite(replay);
        drop(compare(&stored, &replayed));
        stored.scenarios.iter().for_each(|result| drop(report::failure_details(result)));
        report::html::write(&[stored, replayed], &mut Vec::new()).unwrap();
    });
}
