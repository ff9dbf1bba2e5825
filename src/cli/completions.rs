//! `rehearsal completions`.

use anyhow::Result;
use clap::CommandFactory;

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

pub fn run(Arguments { shell }: Arguments) -> Result<i32> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut super::Command::command(), "rehearsal", &mut script);
    super::say(String::from_utf8(script)?).map(|()| 0)
}
