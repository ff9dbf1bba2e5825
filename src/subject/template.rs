//! An adapter's templates, filled in for one scenario.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value, context};

use super::{Actor, Brief};
use crate::domain::WorkPackageId;

/// The characters that split or quote the words of a command line.
const SPECIAL: [char; 7] = [' ', '\t', '\n', '"', '\'', '\\', '#'];
/// Stand for [`SPECIAL`] inside filled-in values, until the line has been split.
const MASKS: [char; 7] = ['\u{fdd0}', '\u{fdd1}', '\u{fdd2}', '\u{fdd3}', '\u{fdd4}', '\u{fdd5}', '\u{fdd6}'];

static TEXT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    let syntax =
        SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
    environment.set_syntax(syntax.expect("the default delimiters are sound"));
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_debug(true);
    environment
});

static COMMAND: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = TEXT.clone();
    environment.set_formatter(|output, _, value| {
        Ok(output.write_str(&translate(&value.to_string(), SPECIAL, MASKS))?)
    });
    environment
});

fn translate(text: &str, from: [char; 7], to: [char; 7]) -> String {
    text.chars().map(|c| from.iter().position(|special| *special == c).map_or(c, |at| to[at])).collect()
}

/// The values that templates can use.
#[derive(Clone)]
pub(super) struct Values {
    shared: Value,
    packages: BTreeMap<WorkPackageId, Value>,
    /// The adapter's folder, which `./` in a command refers to.
    folder: Option<PathBuf>,
}

impl Values {
    pub fn new(brief: &Brief, project: &Path, folder: Option<&Path>) -> Self {
        let levels = brief.graph.levels();
        let package = |(index, id): (usize, &WorkPackageId)| {
            let value = context! {
                id => id.as_str(),
                number => index + 1,
                title => format!("Extend {}", id.file()),
                task => brief.task(id),
                depends_on => Value::from(Serde(brief.graph.dependencies(id))),
                level => levels.get(id).copied().unwrap_or(0),
            };
            (id.clone(), value)
        };
        let packages: BTreeMap<_, _> = brief.graph.ids().enumerate().map(package).collect();
        let actor = |actor: &Actor| {
            context! { name => actor.agent.name.as_str(), id => actor.id(), executable => actor.executable(), source => actor.agent.source.as_str() }
        };
        let shared = context! {
            packages => brief.graph.ids().map(|id| packages[id].clone()).collect::<Value>(),
            implementer => actor(&brief.cast.implementer),
            reviewer => actor(&brief.cast.reviewer),
            concurrency => brief.limits.concurrency,
            max_reviews => brief.limits.max_reviews,
            agent_timeout => brief.limits.agent_timeout,
            branch => brief.branch.as_str(),
            project => project.display().to_string(),
        };
        Self { shared, packages, folder: folder.map(Path::to_owned) }
    }

    /// The values for a template about the project, or about one package.
    pub fn scope(&self, package: Option<&WorkPackageId>) -> Value {
        match package.and_then(|id| self.packages.get(id)) {
            Some(wp) => context! { wp => wp.clone(), ..self.shared.clone() },
            None => self.shared.clone(),
        }
    }

    /// The words of a command line. What is filled in stays within its word, whatever it holds.
    pub fn command(&self, template: &str, scope: &Value) -> Result<Vec<String>> {
        let words = shlex::split(&fill(&COMMAND, template, scope)?).context("a quote is not closed")?;
        ensure!(!words.is_empty(), "the command is empty");
        if let Some(operator) =
            words.iter().find(|word| ["&&", "||", "|", ";", ">", ">>", "<"].contains(&word.as_str()))
        {
            return Err(anyhow!(
                "no shell reads this command, so `{operator}` would be an argument: give a list of commands, or use `sh -c '...'`"
            ));
        }
        Ok(words.iter().map(|word| self.beside_adapter(translate(word, MASKS, SPECIAL))).collect())
    }

    fn beside_adapter(&self, word: String) -> String {
        let is_relative =
            word.starts_with("../") || word.strip_prefix("./").is_some_and(|rest| !rest.is_empty());
        let beside = self
            .folder
            .as_ref()
            .filter(|_| is_relative)
            .map(|folder| folder.join(word.trim_start_matches("./")));
        beside.filter(|path| path.exists()).map_or(word, |path| path.display().to_string())
    }
}

pub(super) fn text(template: &str, scope: &Value) -> Result<String> {
    fill(&TEXT, template, scope)
}

pub(super) fn is_per_package(template: &str) -> bool {
    TEXT.template_from_str(template).is_ok_and(|template| template.undeclared_variables(false).contains("wp"))
}

/// Whether any template in a whole adapter names this value.
pub(super) fn is_used_in(adapter: &str, name: &str) -> bool {
    let tags = [("{{", "}}"), ("{%", "%}")]
        .into_iter()
        .flat_map(|(open, close)| adapter.split(open).skip(1).filter_map(move |rest| rest.split_once(close)));
    tags.into_iter().any(|(tag, _)| tag.contains(name))
}

fn fill(environment: &Environment<'_>, template: &str, scope: &Value) -> Result<String> {
    if !template.contains('{') {
        return Ok(template.to_owned());
    }
    environment.render_str(template, scope.clone()).map_err(|error| {
        let culprit = error.range().and_then(|range| template.get(range)).map(|text| format!(" at `{text}`"));
        let detail = error.detail().map(|detail| format!(": {detail}"));
        anyhow!("{}{}{}", error.kind(), culprit.unwrap_or_default(), detail.unwrap_or_default())
    })
}
