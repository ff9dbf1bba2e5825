//! Steps about files, and the values in them.

use serde_json_path::JsonPath;

use super::{Binding, Bound, Definition, Refusal, given, then, when};
use crate::subject::adapter::Format;
use crate::workspace;
use crate::world::{Origin, files};

pub const STEPS: &[Definition] = &[
    given(
        "the project starts from the fixture {text}",
        "the project starts from the fixture \"python-calculator\"",
        |s| {
            let (name, known) = (s.path()?, Origin::fixtures());
            if !known.contains(&name) {
                let cause = format!("fixtures/projects has no `{name}`; there are {}", known.join(", "));
                return Err(Refusal::unknown(cause, &name, known.iter().map(String::as_str)));
            }
            start_from(s, Origin::Fixture(name))
        },
    ),
    given(
        "the project is a copy of the repository {text}",
        "the project is a copy of the repository \".\"",
        |s| {
            let origin = Origin::repository(&s.some_text()?).map_err(|error| format!("{error:#}"))?;
            start_from(s, origin)
        },
    ),
    given(
        "the project has the/a file {text}:",
        "the project has the file \"NOTES.md\":\n\"\"\"\nKeep it short.\n\"\"\"",
        |s| {
            s.require_project()?;
            let file = (s.path()?, s.doc_string()? + "\n");
            s.describe(|setup| setup.files.push(file))
        },
    ),
    when(
        "the user writes the file {text}:",
        "the user writes the file \"TODO.md\":\n\"\"\"\nLater.\n\"\"\"",
        |s| {
            let (path, content) = (s.path()?, s.doc_string()? + "\n");
            s.in_folder(move |folder| Ok(workspace::write(folder, &path, &content)?))
        },
    ),
    then("the file/folder {text} exists", "the file \"README.md\" exists", |s| exists(s, true)),
    then("the file/folder {text} does not exist", "the file \"core\" does not exist", |s| exists(s, false)),
    then("the file {text} contains {text}", "the file \"README.md\" contains \"A project\"", |s| {
        contains(s, true)
    }),
    then(
        "the file {text} does not contain {text}",
        "the file \"README.md\" does not contain \"<<<<<<<\"",
        |s| contains(s, false),
    ),
    then("the file {text} matches {text}", "the file \"README.md\" matches \"^# \\w+\"", |s| {
        let (path, pattern) = (s.path()?, s.regex()?);
        s.in_folder(move |folder| files::matches(&path, &files::read(folder, &path)?, &pattern))
    }),
    then(
        "the file {text} is exactly:",
        "the file \"README.md\" is exactly:\n\"\"\"\n# A project\n\"\"\"",
        |s| {
            let (path, text) = (s.path()?, s.doc_string()?);
            s.in_folder(move |folder| files::equals(&path, &files::read(folder, &path)?, &text))
        },
    ),
    then(
        "the value at {text} in (the) (file) {text} is {text}",
        "the value at \"$.branch\" in \"plan.json\" is \"main\"",
        |s| value(s, |s| Some(s.text())),
    ),
    then(
        "there is no value at {text} in (the) (file) {text}",
        "there is no value at \"$.error\" in \"plan.json\"",
        |s| value(s, |_| None),
    ),
];

fn start_from(s: &mut Binding, origin: Origin) -> Bound {
    s.require_project()?;
    if s.plan.setup.origin.is_some() {
        return Err("an earlier step says what the project starts from".into());
    }
    s.describe(|setup| setup.origin = Some(origin))
}

fn exists(s: &mut Binding, expected: bool) -> Bound {
    let path = s.path()?;
    s.in_folder(move |folder| files::exists(folder, &path, expected))
}

fn contains(s: &mut Binding, expected: bool) -> Bound {
    let (path, text) = (s.path()?, s.some_text()?);
    s.in_folder(move |folder| files::contains(&path, &files::read(folder, &path)?, &text, expected))
}

fn value(s: &mut Binding, expected: fn(&mut Binding) -> Option<String>) -> Bound {
    let (place, path, expected) = (json_path(s)?, s.path()?, expected(s));
    let format =
        match path.to_lowercase().rsplit('.').next() {
            Some("json") => Format::Json,
            Some("jsonl" | "ndjson") => Format::JsonLines,
            Some("yaml" | "yml") => Format::Yaml,
            Some("md" | "markdown") => Format::FrontMatter,
            _ => return Err(
                "values are read from .json, .jsonl and .yaml files, and from the front matter of .md files"
                    .into(),
            ),
        };
    s.in_folder(move |folder| {
        files::value(&path, &files::read(folder, &path)?, format, &place, expected.as_deref())
    })
}

/// The next `{text}`, as a JSONPath whose `$.` may be left out.
pub(super) fn json_path(s: &mut Binding) -> Result<JsonPath, Refusal> {
    let typed = s.some_text()?;
    let whole = if typed.starts_with('$') { typed.clone() } else { format!("$.{typed}") };
    JsonPath::parse(&whole).map_err(|error| format!("`{typed}` is no JSONPath: {error}").into())
}
