//! What several runs found, as Markdown: each subject's defects, and scenarios against subjects.

use std::collections::BTreeMap;
use std::io::{self, Write};

use indexmap::{IndexMap, IndexSet};

use super::printable;
use crate::domain::join;
use crate::records::{Record, ScenarioResult, Status};

pub fn write(records: &[Record], out: &mut dyn Write) -> io::Result<()> {
    records.iter().try_for_each(|record| subject(record, out))?;
    writeln!(out, "## Scenarios against subjects\n\nAn empty cell was not run.")?;
    let mut features: BTreeMap<_, BTreeMap<_, Vec<Option<&ScenarioResult>>>> = BTreeMap::new();
    for (column, record) in records.iter().enumerate() {
        for result in &record.scenarios {
            let rows = features.entry(&result.feature).or_default();
            rows.entry(result.title()).or_insert_with(|| vec![None; records.len()])[column] = Some(result);
        }
    }
    for (feature, rows) in features {
        let applies = |column: &usize| {
            rows.values().any(|row| row[*column].is_some_and(|result| result.status != Status::Skipped))
        };
        let columns: Vec<_> = (0..records.len()).filter(applies).collect();
        if columns.is_empty() {
            continue;
        }
        let names: String = columns
            .iter()
            .map(|column| format!(" {} |", text(&records[*column].provenance.subject)))
            .collect();
        writeln!(
            out,
            "\n### {}\n\n| scenario |{names}\n|---|{}",
            text(feature),
            "---|".repeat(columns.len())
        )?;
        for (title, row) in &rows {
            let cell = |column: &usize| match row[*column].map(|result| result.status) {
                Some(status) if status.is_failure() => format!(" **{status}** |"),
                Some(status) => format!(" {status} |"),
                None => " |".to_owned(),
            };
            writeln!(out, "| {} |{}", text(title), columns.iter().map(cell).collect::<String>())?;
        }
    }
    Ok(())
}

fn subject(record: &Record, out: &mut dyn Write) -> io::Result<()> {
    let (provenance, results) = (&record.provenance, record.by_feature().concat());
    let version = provenance.subject_version.as_deref().unwrap_or_default();
    writeln!(
        out,
        "## {} {}\n\nIn {} mode: {}.\n",
        text(&provenance.subject),
        text(version),
        provenance.mode,
        record.totals
    )?;
    let mut defects: IndexMap<&str, Vec<&ScenarioResult>> = IndexMap::new();
    for result in results.iter().filter(|result| result.status == Status::Failed) {
        let causes = result.known.as_deref().map_or_else(
            || vec![result.reason.as_deref().unwrap_or_default()],
            |known| known.split("; ").collect(),
        );
        causes.into_iter().for_each(|cause| defects.entry(cause).or_default().push(result));
    }
    if !defects.is_empty() {
        writeln!(out, "| defect | scenarios | shown by |\n|---|---|---|")?;
        for (cause, results) in defects {
            let plainest = results.iter().min_by_key(|result| result.steps.len()).unwrap_or(&results[0]);
            writeln!(out, "| {} | {} | {} |", text(cause), results.len(), code(&plainest.rerun))?;
        }
        writeln!(out)?;
    }
    let skipped = results.iter().filter(|result| result.status == Status::Skipped);
    let differences: IndexSet<_> =
        skipped.filter_map(|result| result.reason.as_deref()?.strip_prefix("the subject ")).collect();
    if !differences.is_empty() {
        writeln!(out, "Differences, which are no defects: it {}.\n", text(&join(differences)))?;
    }
    Ok(())
}

/// On one line, with nothing left that Markdown or HTML would act on.
fn text(words: &str) -> String {
    let escape = |c: char| if r"\`*_[]<>|&~#".contains(c) { format!("\\{c}") } else { c.to_string() };
    one_line(words).chars().map(escape).collect()
}

fn code(command: &str) -> String {
    let fence = "`".repeat(command.matches('`').count() + 1);
    let gap = if command.contains('`') { " " } else { "" };
    format!("{fence}{gap}{}{gap}{fence}", one_line(command).replace('|', "\\|"))
}

fn one_line(words: &str) -> String {
    printable(words).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::samples::{broken, record, result};

    #[test]
    fn defects_are_grouped_by_cause_and_names_stay_text() {
        let known = |name| ScenarioResult {
            known: Some("one base".into()),
            rerun: "run `a|b`".into(),
            ..broken(name, &["runs-end"])
        };
        let skip = ScenarioResult {
            reason: Some("the subject has no review step".into()),
            ..result("c", Status::Skipped)
        };
        let mut page = Vec::new();
        write(
            &[record([known("<b>|\n*a*"), known("b"), skip]), record([result("b", Status::Passed)])],
            &mut page,
        )
        .unwrap();
        let page = String::from_utf8(page).unwrap();
        for line in [
            r"| one base | 2 | ``` run `a\|b` ``` |",
            r"| \<b\>\| \*a\* | **failed** | |",
            "| b | **failed** | passed |",
            "it has no review step.",
        ] {
            assert!(page.contains(line), "{line} is not in:\n{page}");
        }
    }
}
