//! Reads a table of progress ledgers.

use crate::director::{LedgerRow, Repeat};
use crate::domain::{Progress, Writing};
use crate::spec::Table;
use crate::steps::Refusal;

const COLUMNS: [&str; 7] = ["satisfied", "loop", "progress", "speaker", "instruction", "written as", "times"];
const WRITINGS: [(&str, Writing); 6] = [
    ("json", Writing::Json),
    ("fenced", Writing::Fenced),
    ("strings", Writing::Strings),
    ("prose", Writing::Prose),
    ("empty object", Writing::EmptyObject),
    ("nothing", Writing::Nothing),
];
/// Well below the number of requests at which a team counts as running for ever.
const MOST_LEDGERS: usize = 100;

pub(super) fn rows(table: &Table) -> Result<Vec<LedgerRow>, Refusal> {
    let (header, rows) =
        table.rows.split_first().filter(|(_, rows)| !rows.is_empty()).ok_or("this table has no ledger")?;
    let places = crate::steps::columns(&header.cells, COLUMNS).map_err(|refusal| refusal.at(header.line))?;
    let read = |row: &crate::spec::Row| {
        read_row(places.map(|place| place.map_or("", |place| row.cells[place].as_str())))
            .map_err(|refusal| refusal.at(row.line))
    };
    let rows: Vec<_> = rows.iter().map(read).collect::<Result<_, _>>()?;
    let times = rows.iter().map(|row| if let Repeat::Times(times) = row.repeat { times } else { 1 });
    if times.fold(0, usize::saturating_add) > MOST_LEDGERS {
        return Err(format!("a scenario can script at most {MOST_LEDGERS} ledgers").into());
    }
    Ok(rows)
}

fn read_row(
    [satisfied, in_loop, progress, speaker, instruction, writing, times]: [&str; 7],
) -> Result<LedgerRow, Refusal> {
    let ledger = Progress {
        satisfied: flag(satisfied, false)?,
        in_loop: flag(in_loop, false)?,
        progress: flag(progress, true)?,
        speaker: speaker.to_lowercase(),
        instruction: if instruction.is_empty() { "Take the next step." } else { instruction }.to_owned(),
        writing: written_as(&writing.to_lowercase())?,
    };
    let repeat =
        match times.to_lowercase().as_str() {
            "" => Repeat::Times(1),
            "until a replan" => Repeat::UntilReplan,
            number => Repeat::Times(number.parse().ok().filter(|times| *times > 0).ok_or_else(|| {
                format!("`times` is a number from 1, or `until a replan`, and not `{times}`")
            })?),
        };
    Ok(LedgerRow { ledger, repeat })
}

fn flag(cell: &str, usual: bool) -> Result<bool, Refusal> {
    match cell.to_lowercase().as_str() {
        "" => Ok(usual),
        "yes" | "true" => Ok(true),
        "no" | "false" => Ok(false),
        _ => Err(Refusal::unknown(format!("write `yes` or `no`, and not `{cell}`"), cell, ["yes", "no"])),
    }
}

fn written_as(cell: &str) -> Result<Writing, Refusal> {
    let names = WRITINGS.map(|(name, _)| name);
    let known = WRITINGS.into_iter().find(|(name, _)| *name == cell || cell.is_empty());
    known.map(|(_, writing)| writing).ok_or_else(|| {
        Refusal::unknown(format!("a ledger is written as one of: {}", names.join(", ")), cell, names)
    })
}
