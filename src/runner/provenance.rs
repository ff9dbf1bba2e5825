//! What a record says of where its results came from.

use super::sources::Source;
use super::{Case, Options};
use crate::input::sha256;
use crate::records::Provenance;
use crate::steps::Vocabulary;
use crate::world::Stage;

pub(super) fn of(
    stage: &Stage,
    cases: &[Case],
    sources: &[Source],
    vocabulary: &Vocabulary,
    options: &Options,
) -> Provenance {
    let subject = &stage.subject;

    let mut features: Vec<_> = sources.iter().filter_map(|source| source.text.as_deref().ok()).collect();
    features.sort_unstable();
    let composed = vocabulary.composed().iter().map(|step| format!("{} {:?}", step.words, step.body));
    let mut origins: Vec<_> = cases.iter().filter_map(|case| case.setup.origin.as_ref()).collect();
    origins.sort();
    origins.dedup();
    let fixtures = stage
        .catalogue
        .iter()
        .map(|agent| agent.source.clone())
        .chain(origins.iter().map(|origin| origin.digest()));
    let digests = [
        ("features", sha256(features.into_iter().map(str::to_owned).chain(composed))),
        ("adapter", sha256([&subject.source])),
        ("fixtures", sha256(fixtures)),
    ];
    let settings = [
        (
            "timeout",
            options.timeout.map(|timeout| humantime::format_duration(timeout).to_string().replace(' ', "")),
        ),
        ("agents", (!stage.troupe.chosen.is_empty()).then(|| stage.troupe.chosen.join(","))),
        ("sandbox", stage.sandbox.is_some().then(|| "devcontainer".to_owned())),
    ];
    Provenance {
        rehearsal: env!("CARGO_PKG_VERSION").to_owned(),
        subject: subject.name().to_owned(),
        subject_version: subject.version(),
        mode: stage.troupe.mode.to_string(),
        agents: super::casting::real_agents(stage, cases),
        seed: fastrand::u32(..).into(),
        settings: settings.into_iter().filter_map(|(flag, value)| Some((flag.to_owned(), value?))).collect(),
        sha256: digests.into_iter().map(|(name, digest)| (name.to_owned(), digest)).collect(),
    }
}
