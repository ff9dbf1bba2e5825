//! `cargo test --test bdd`: the flags of `rehearsal run`, and those that cargo and nextest pass.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use clap::Parser;

use crate::runner::Case;
use crate::runner::sources::BUILT_IN;

/// Runs Rehearsal's scenarios. A word that is no path selects scenarios by their name.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    run: super::run::Arguments,
    #[command(flatten)]
    libtest: Libtest,
}

#[derive(clap::Args)]
#[command(next_help_heading = "As for any Rust test")]
struct Libtest {
    /// List the scenarios and run none
    #[arg(long)]
    list: bool,
    /// Match whole names
    #[arg(long)]
    exact: bool,
    /// Leave out scenarios whose name holds this
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,
    /// Run only ignored scenarios, of which there are none
    #[arg(long)]
    ignored: bool,
    /// The same as --jobs
    #[arg(long, value_name = "N")]
    test_threads: Option<std::num::NonZeroUsize>,
    #[arg(long = "nocapture", aliases = ["no-capture", "show-output", "include-ignored", "quiet", "test"], short = 'q', hide = true, action = clap::ArgAction::Count)]
    _flags_without_effect: u8,
    #[arg(long = "format", alias = "color", hide = true)]
    _values_without_effect: Vec<String>,
}

pub fn run() -> Result<i32> {
    let Arguments { run: mut arguments, libtest } = Arguments::parse();
    let options = &mut arguments.options;
    // cargo hands `cargo test src` to every test, so a folder is a path only if it is meant as one.
    let is_path = |word: &String| {
        !word.contains("::")
            && (word.contains('/')
                || word.contains(".feature")
                || ["features", BUILT_IN].contains(&word.as_str())
                || Path::new(word).is_file())
    };
    let (paths, filters): (Vec<_>, Vec<_>) =
        std::mem::take(&mut options.paths).into_iter().partition(is_path);
    (options.paths, options.jobs.chosen) = (paths, options.jobs.chosen.or(libtest.test_threads));
    let matches =
        |name: &str, filter: &String| if libtest.exact { name == filter } else { name.contains(filter) };
    let mut listed = Ok(());
    let exit = super::run::run_selected(&arguments, |run| {
        run.cases.retain(|case| {
            let name = test_name(case);
            let is_wanted = filters.is_empty() || filters.iter().any(|filter| matches(&name, filter));
            is_wanted && !libtest.ignored && !libtest.skip.iter().any(|filter| matches(&name, filter))
        });
        let mut stdout = std::io::stdout();
        if libtest.list {
            listed = run.cases.iter().try_for_each(|case| writeln!(stdout, "{}: test", test_name(case)));
        } else if run.cases.is_empty() {
            // The name may be that of a test in another target.
            listed = writeln!(stdout, "no scenario has that name\n0 passed, 0 failed, 0 skipped");
        }
        !libtest.list && !run.cases.is_empty()
    })?;
    Ok(listed.map(|()| exit)?)
}

fn test_name(case: &Case) -> String {
    let path = Path::new(&*case.file).with_extension("");
    let parts = path.iter().skip(1).map(|part| part.to_string_lossy());
    parts.chain([case.scenario.name.as_str().into()]).collect::<Vec<_>>().join("::")
}
