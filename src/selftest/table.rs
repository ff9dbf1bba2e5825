//! The table of variants against checks.

use std::fmt::Write;

use super::{Kind, Tally, Trial};
use crate::checks;

/// `went_right` judges each row. The last line gives the totals.
pub fn table(trials: &[Trial], tallies: &[Tally], went_right: impl Fn(&Trial, &Tally) -> bool) -> String {
    let mut text = String::new();
    let width = trials.iter().map(|trial| trial.name.len()).max().unwrap_or(0);
    for (column, check) in checks::ALL.iter().enumerate() {
        _ = writeln!(text, "{:width$}  {}{}", "", "| ".repeat(column), check.name);
    }
    for (trial, tally) in trials.iter().zip(tallies) {
        let mark = |check: &checks::Check| match (trial.kind, tally.broken.contains(check.name)) {
            (Kind::Defect { check: meant, .. }, true) if meant == check.name => "X ",
            (_, true) => "x ",
            (_, false) => ". ",
        };
        let marks = match trial.kind {
            Kind::TeamDefect { .. } => format!("{:1$}", "(a team)", 2 * checks::ALL.len()),
            _ => checks::ALL.iter().map(mark).collect(),
        };
        let verdict = match (trial.kind, went_right(trial, tally)) {
            (Kind::Control, true) => "quiet ",
            (Kind::Control, false) => "ALARM ",
            (_, true) => "caught",
            (_, false) => "MISSED",
        };
        _ = writeln!(text, "{:width$}  {} {verdict}  {}", trial.name, marks, trial.description);
        for failure in tally.failures.iter().filter(|_| !went_right(trial, tally)) {
            _ = writeln!(text, "    {failure}");
        }
    }
    let score = |is_of_kind: fn(Kind) -> bool| {
        let rows: Vec<_> = trials.iter().zip(tallies).filter(|(trial, _)| is_of_kind(trial.kind)).collect();
        format!("{} of {}", rows.iter().filter(|(trial, tally)| went_right(trial, tally)).count(), rows.len())
    };
    _ = write!(
        text,
        "\nX is the check meant for a defect, and x another that it breaks.\n{} defects caught, {} cheats caught, {} sound variants quiet",
        score(|kind| matches!(kind, Kind::Defect { .. } | Kind::TeamDefect { .. })),
        score(|kind| matches!(kind, Kind::Probe { .. })),
        score(|kind| matches!(kind, Kind::Control)),
    );
    text
}
