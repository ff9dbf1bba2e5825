//! Finds the feature files that a run's paths name, on disk or built in.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use include_dir::{Dir, include_dir};
use indexmap::IndexMap;
use walkdir::WalkDir;

use super::Project;
use crate::agents::Catalogue;
use crate::input::{self, Mistake};
use crate::steps::{Composed, Vocabulary};

static FEATURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/features");

/// The path of the features that are part of the executable.
pub const BUILT_IN: &str = "built-in";

const STEPS_FILES: [&str; 2] = ["steps.yaml", "steps.yml"];

pub struct Source {
    pub file: String,
    pub text: Result<Cow<'static, str>, Mistake>,
    /// The lines that pick its scenarios, or `None` for all.
    pub lines: Option<HashSet<usize>>,
}

pub fn find(paths: &[String], project: &Project) -> Result<Vec<Source>> {
    let usual =
        if project.exists && Path::new(Project::FEATURES).is_dir() { Project::FEATURES } else { BUILT_IN };
    let mut sources: IndexMap<PathBuf, Source> = IndexMap::new();
    for typed in paths.iter().map(String::as_str).chain(paths.is_empty().then_some(usual)) {
        let with_line =
            typed.rsplit_once(':').and_then(|(path, line)| Some((path, Some(line.parse::<usize>().ok()?))));
        let (path, line) = with_line.filter(|_| !Path::new(typed).exists()).unwrap_or((typed, None));
        let is_built_in = Path::new(path).starts_with(BUILT_IN) && !Path::new(path).exists();
        let found = if is_built_in { built_in(Path::new(path)) } else { on_disk(Path::new(path))? };
        ensure!(!found.is_empty(), "there is no feature file in {path}");
        ensure!(line.is_none() || found.len() == 1, "{typed}: a line needs a file, and {path} is a folder");
        for mut source in found {
            source.lines = line.map(|line| HashSet::from([line]));
            let identity =
                Path::new(&source.file).canonicalize().unwrap_or_else(|_| source.file.clone().into());
            match sources.get_mut(&identity) {
                Some(known) => {
                    known.lines = known.lines.take().zip(source.lines).map(|(old, new)| &old | &new)
                }
                None => drop(sources.insert(identity, source)),
            }
        }
    }
    Ok(sources.into_values().collect())
}

/// Our steps, and those composed in a `steps.yaml` beside a source or above it within `features`.
pub fn vocabulary(sources: &[Source], catalogue: Arc<Catalogue>, mistakes: &mut Vec<Mistake>) -> Vocabulary {
    let mut folders = indexmap::IndexSet::new();
    for source in sources {
        let above: Vec<_> = Path::new(&source.file).ancestors().skip(1).collect();
        let top = above.iter().position(|folder| folder.ends_with(Project::FEATURES));
        folders.extend(above.into_iter().take(top.unwrap_or(0) + 1));
    }
    let (mut seen, mut steps) = (HashSet::new(), Vec::new());
    let files = folders.iter().flat_map(|folder| STEPS_FILES.map(|name| folder.join(name)));
    for file in files.filter(|file| file.canonicalize().is_ok_and(|real| seen.insert(real))) {
        let loaded = input::read(&file).map(|text| Composed::load(&file.display().to_string(), &text));
        let (sound, found) = loaded.unwrap_or_else(|mistake| (Vec::new(), vec![mistake]));
        steps.extend(sound);
        mistakes.extend(found);
    }
    let mut vocabulary = Vocabulary::new(catalogue);
    mistakes.extend(vocabulary.compose(steps));
    vocabulary
}

fn built_in(wanted: &Path) -> Vec<Source> {
    let folders = FEATURES.dirs().flat_map(|category| [category].into_iter().chain(category.dirs()));
    let files = folders.flat_map(Dir::files).map(|file| (Path::new(BUILT_IN).join(file.path()), file));
    let source = |(path, file): (PathBuf, &'static include_dir::File)| {
        Some(Source { file: path.display().to_string(), text: Ok(file.contents_utf8()?.into()), lines: None })
    };
    files.filter(|(path, _)| path.starts_with(wanted) && is_feature(path)).filter_map(source).collect()
}

fn on_disk(path: &Path) -> Result<Vec<Source>> {
    if !path.exists() {
        bail!("there is no file or folder {}", path.display());
    }
    let is_hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut sources = Vec::new();
    for entry in WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_hidden(entry))
    {
        let entry = entry?;
        let file = entry.path().strip_prefix(".").unwrap_or(entry.path()).display().to_string();
        if entry.file_type().is_dir() {
            continue;
        }
        if entry.depth() == 0 || is_feature(entry.path()) {
            sources.push(Source { text: input::read(entry.path()).map(Cow::from), file, lines: None });
        } else if file.to_lowercase().ends_with(".feature.txt") || file.to_lowercase().ends_with(".features")
        {
            let mistake =
                Mistake::new(&file, 1, "this file would be ignored").with_hint("end its name in `.feature`");
            sources.push(Source { text: Err(mistake), file, lines: None });
        }
    }
    Ok(sources)
}

fn is_feature(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("feature"))
}
