//! `rehearsal steps`.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::say;
use crate::input::{Mistakes, nearest};
use crate::runner::{Project, sources};
use crate::steps::{Definition, TOPICS};

const LEGEND: &str = "\
Each step is shown by an example, below its pattern. In a pattern, `a/b` is either word and `(s)` is optional.
`{text}` is in quotes, `{count}` is a number, `{times}` is `once` or `3 times`, and `{often}` is that, `every time` or nothing.
`{packages}` is `WP01` or `WP01, WP02 and WP03`, and `{role}` is `implementer` or `reviewer`.";

#[derive(clap::Args)]
pub struct Arguments {
    /// List only the steps and topics with these words in them
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Write the list as a Markdown page
    #[arg(long)]
    markdown: bool,
}

pub fn run(Arguments { words, markdown }: Arguments) -> Result<i32> {
    let topics = topics()?;
    let is_wanted =
        |text: String| words.iter().all(|word| text.to_lowercase().contains(&word.to_lowercase()));
    let mut sections = Vec::new();
    for (title, steps) in &topics {
        let steps: Vec<_> =
            steps.iter().filter(|step| is_wanted(format!("{title} {step}"))).map(String::as_str).collect();
        let steps = steps.join("\n\n");
        sections.extend((!steps.is_empty()).then(|| match markdown {
            true => format!("## {title}\n\n```gherkin\n{steps}\n```"),
            false => format!("{title}\n\n  {}", steps.replace('\n', "\n  ").replace("  \n", "\n")),
        }));
    }
    if sections.is_empty() {
        let known = topics
            .iter()
            .flat_map(|(_, steps)| steps)
            .flat_map(|step| step.split(|c: char| !c.is_alphabetic()));
        let hint = nearest(&words.join(" "), known).map(|word| format!("\n  did you mean `{word}`?"));
        bail!("no step has `{}` in it{}", words.join(" "), hint.unwrap_or_default());
    }
    let heading =
        if markdown { "# Steps\n\n<!-- Written by `rehearsal steps --markdown`. -->\n\n" } else { "" };
    let legend = words.is_empty().then(|| format!("{heading}{LEGEND}"));
    say(legend.into_iter().chain(sections).collect::<Vec<_>>().join("\n\n")).map(|()| 0)
}

/// Each topic's title and steps. The project's own composed steps come last.
fn topics() -> Result<Vec<(&'static str, Vec<String>)>> {
    let entry = |step: &Definition| {
        format!("# {}\n{:?} {}", step.pattern, step.kind, step.example.replace('\n', "\n  "))
    };
    let mut topics: Vec<_> =
        TOPICS.iter().map(|topic| (topic.title, topic.steps.iter().map(entry).collect())).collect();
    let (project, mut mistakes) = (Project::here(), Vec::new());
    let catalogue = Arc::new(project.catalogue().map_err(Mistakes)?);
    let vocabulary =
        sources::vocabulary(&sources::find(&[], &project).unwrap_or_default(), catalogue, &mut mistakes);
    if !mistakes.is_empty() {
        return Err(Mistakes(mistakes).into());
    }
    let own = vocabulary
        .composed()
        .iter()
        .map(|step| format!("# {}:{}\n{:?} {}", step.file, step.line, step.body[0].kind, step.words));
    topics.push(("Your own", own.collect()));
    Ok(topics)
}
