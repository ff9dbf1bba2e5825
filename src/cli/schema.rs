//! `rehearsal schema`.

use anyhow::Result;
use schemars::schema_for;

use crate::agents::Agent;
use crate::records::Baseline;
use crate::steps::StepsFile;
use crate::subject::Adapter;

#[derive(clap::Args)]
pub struct Arguments {
    /// The kind of YAML file
    kind: Kind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Adapter,
    Agent,
    Baseline,
    Steps,
}

pub fn run(Arguments { kind }: Arguments) -> Result<i32> {
    let schema = match kind {
        Kind::Adapter => schema_for!(Adapter),
        Kind::Agent => schema_for!(Agent),
        Kind::Baseline => schema_for!(Baseline),
        Kind::Steps => schema_for!(StepsFile),
    };
    super::say(serde_json::to_string_pretty(&schema)?).map(|()| 0)
}
