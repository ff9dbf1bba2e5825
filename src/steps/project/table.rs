//! Reads a table of work packages.

use std::collections::BTreeSet;

use crate::domain::{Graph, WorkPackage, WorkPackageId};
use crate::spec::Table;
use crate::steps::Refusal;

const COLUMNS: [&str; 2] = ["id", "depends on"];

pub(super) fn graph(table: &Table) -> Result<Graph, Refusal> {
    let (header, rows) = table
        .rows
        .split_first()
        .filter(|(_, rows)| !rows.is_empty())
        .ok_or("this table has no work package")?;
    let [id, depends_on] = columns(&header.cells, COLUMNS).map_err(|refusal| refusal.at(header.line))?;
    let id = id.ok_or_else(|| Refusal::from("this table needs an `id` column").at(header.line))?;
    if rows.len() > Graph::MAX_PACKAGES {
        return Err(format!("a project can have at most {} work packages", Graph::MAX_PACKAGES).into());
    }
    let (mut known, mut packages) = (BTreeSet::new(), Vec::new());
    for row in rows {
        let refuse = |cause: String| Refusal::from(cause).at(row.line);
        let id: WorkPackageId = row.cells[id].trim_end_matches(['.', ',', ':']).parse().map_err(refuse)?;
        if !known.insert(id.clone()) {
            return Err(refuse(format!("{id} is in this table twice")));
        }
        let depends_on = ids(depends_on.map_or("", |column| &row.cells[column])).map_err(refuse)?;
        packages.push(WorkPackage { id, depends_on });
    }
    for (package, row) in packages.iter().zip(rows) {
        if let Some(missing) = package.depends_on.iter().find(|id| !known.contains(id)) {
            let cause = format!("{} depends on {missing}, which is not in this table", package.id);
            return Err(Refusal::unknown(cause, missing.as_str(), known.iter().map(WorkPackageId::as_str))
                .at(row.line));
        }
    }
    Ok(packages.into_iter().collect())
}

/// Where each of the known columns is.
pub fn columns<const N: usize>(header: &[String], known: [&str; N]) -> Result<[Option<usize>; N], Refusal> {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let mut places = [None; N];
    for (place, name) in header.iter().enumerate() {
        let column = known.iter().position(|column| letters(column) == letters(name));
        let column = column.ok_or_else(|| {
            Refusal::unknown(
                format!("the columns are `{}`, so `{name}` would be ignored", known.join("`, `")),
                name,
                known,
            )
        })?;
        if places[column].replace(place).is_some() {
            return Err(format!("the column `{name}` is there twice").into());
        }
    }
    Ok(places)
}

fn ids(cell: &str) -> Result<Vec<WorkPackageId>, String> {
    let is_filler = |word: &str| {
        ["", "-", "–", "—", "&", "and", "none"].iter().any(|filler| word.eq_ignore_ascii_case(filler))
    };
    let words = cell
        .split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '.'))
        .filter(|word| !is_filler(word));
    Ok(words.map(str::parse).collect::<Result<indexmap::IndexSet<_>, _>>()?.into_iter().collect())
}
