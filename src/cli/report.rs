//! `rehearsal report`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::say;
use crate::records::{Record, Store, merge_shards};
use crate::report::{self, Outputs, Terminal, Writers, html};

type Format = fn(&[Record], &mut dyn Write) -> io::Result<()>;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files from `run --json`, or runs in this folder: `latest`, `previous` or an id
    #[arg(value_name = "RECORD", default_value = "latest")]
    records: Vec<String>,
    /// List the runs that are stored for this folder
    #[arg(long, exclusive = true)]
    list: bool,
    /// Write each subject's defects, and scenarios against subjects, as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(Arguments { records, list, markdown, mut outputs }: Arguments) -> Result<i32> {
    let store = Store::here()?;
    if list {
        for id in store.ids()? {
            let Record { provenance, totals, .. } = store.find(&id)?;
            say(format!("{id}  {}, {}: {totals}", provenance.subject, provenance.mode))?;
        }
        return Ok(0);
    }
    let records = merge_shards(records.iter().map(|name| store.find(name)).collect::<Result<_>>()?)?;
    let page = outputs.html.take();
    ensure!(
        records.len() == 1 || outputs == Outputs::default(),
        "these are {} runs, and only --html and --markdown show several",
        records.len()
    );
    let formats: [(_, Format); 2] = [(page, html::write), (markdown, report::markdown::write)];
    for (path, write) in formats.into_iter().filter_map(|(path, write)| Some((path?, write))) {
        let mut file = report::create(&path)?;
        write(&records, &mut file).and_then(|()| file.flush())?;
    }
    records.iter().try_for_each(|record| show(record, &outputs))?;
    let codes: Vec<_> = records.iter().map(Record::exit_code).collect();
    Ok([1, 2].into_iter().find(|code| codes.contains(code)).unwrap_or(0).into())
}

/// Reports a finished run as if it were happening.
pub(super) fn show(record: &Record, outputs: &Outputs) -> Result<()> {
    let mut writers = outputs.writers()?;
    writers.push(Box::new(Terminal::new()));
    Ok(Writers::new(writers).retell(record)?)
}
