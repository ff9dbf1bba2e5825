//! Reads what a subject claims of itself, by the adapter's `state`.

mod query;

use std::collections::{BTreeMap, HashMap};
use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::Result;
use query::Origin;
pub(super) use query::Query;
pub use query::plain;
use serde_json::Value;

use super::adapter::{Format, Source, StateSources};
use super::template::Values;
use crate::domain::{Claims, Graph, Lane, State, WorkPackageId, join};

type Queries = Vec<(WorkPackageId, Query)>;

/// Runs a status command, and gives its stdout or says how it failed.
pub type Ask<'a> = &'a dyn Fn(&[String]) -> Result<Result<String, String>>;

pub struct StateReader {
    project: PathBuf,
    lanes: Queries,
    history: Queries,
    errors: Queries,
    branch: Queries,
    names: Vec<(String, Lane)>,
}

/// Why reading stopped.
enum Halt {
    Found(State),
    Failed(anyhow::Error),
}

impl StateReader {
    pub(super) fn new(
        sources: &StateSources,
        values: &Values,
        graph: &Graph,
        project: PathBuf,
    ) -> Result<Self> {
        let queries = |source: Option<&Source>| -> Result<Queries> {
            source
                .iter()
                .flat_map(|source| {
                    graph.ids().map(move |id| Ok((id.clone(), Query::new(source, values, id)?)))
                })
                .collect()
        };
        let mut names: Vec<_> = sources
            .names
            .iter()
            .flat_map(|(lane, names)| names.iter().map(|name| (name.clone(), *lane)))
            .collect();
        if names.is_empty() {
            names.extend(Lane::ALL.map(|lane| (lane.name().to_owned(), lane)));
        }
        Ok(Self {
            project,
            lanes: queries(Some(&sources.lanes))?,
            history: queries(sources.history.as_ref())?,
            errors: queries(sources.errors.as_ref())?,
            branch: queries(sources.branch.as_ref())?,
            names,
        })
    }

    pub fn read(&self, ask: Ask<'_>) -> Result<State> {
        match (Reading { reader: self, ask, documents: HashMap::new() }).claims() {
            Ok(claims) => Ok(State::Read(claims)),
            Err(Halt::Found(state)) => Ok(state),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    /// The lanes while the subject runs. Files only: a status command could disturb it. A file that
    /// is being written tells nothing.
    pub fn lanes_in_passing(&self) -> Option<BTreeMap<WorkPackageId, Lane>> {
        let ask = &|_: &[String]| Ok(Err(String::new()));
        Reading { reader: self, ask, documents: HashMap::new() }.lanes().ok()
    }
}

/// One reading, in which each file or command is fetched once.
struct Reading<'a> {
    reader: &'a StateReader,
    ask: Ask<'a>,
    documents: HashMap<(&'a Origin, Format), Result<Value, String>>,
}

impl<'a> Reading<'a> {
    fn claims(&mut self) -> Result<Claims, Halt> {
        let reader = self.reader;
        let mut claims = Claims { lanes: self.lanes()?, ..Claims::default() };
        for (package, query) in &reader.history {
            let names = self.select(query)?.unwrap_or_default();
            let mut lanes = names.iter().map(|name| self.lane(query, name)).collect::<Result<Vec<_>, _>>()?;
            lanes.dedup();
            claims.histories.insert(package.clone(), lanes);
        }
        for (queries, claimed) in
            [(&reader.errors, &mut claims.errors), (&reader.branch, &mut claims.branches)]
        {
            for (package, query) in queries {
                let last = self.select(query)?.unwrap_or_default().pop().filter(|text| !text.is_empty());
                claimed.extend(last.map(|text| (package.clone(), text.chars().take(2000).collect())));
            }
        }
        Ok(claims)
    }

    fn lanes(&mut self) -> Result<BTreeMap<WorkPackageId, Lane>, Halt> {
        let (mut lanes, mut absences) = (BTreeMap::new(), Vec::new());
        for (package, query) in &self.reader.lanes {
            match self.select(query)?.map(|mut names| names.pop()) {
                Ok(Some(name)) => drop(lanes.insert(package.clone(), self.lane(query, &name)?)),
                Ok(None) => {}
                Err(absence) => absences.push(absence),
            }
        }
        if absences.len() == self.reader.lanes.len() && !absences.is_empty() {
            return Err(Halt::Found(State::Absent(absences.swap_remove(0))));
        }
        Ok(lanes)
    }

    fn lane(&self, query: &Query, name: &str) -> Result<Lane, Halt> {
        let names = &self.reader.names;
        names.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, lane)| *lane).ok_or_else(
            || {
                let (origin, known) = (&query.origin, join(names.iter().map(|(name, _)| name)));
                let name: String = name.chars().take(80).collect();
                Halt::Found(State::NotUnderstood(format!(
                    "{origin} has the lane `{name}`; the adapter's `state.names` knows only {known}"
                )))
            },
        )
    }

    /// The matches, or why there is nothing to look in.
    fn select(&mut self, query: &'a Query) -> Result<Result<Vec<String>, String>, Halt> {
        let key = (&query.origin, query.format);
        if !self.documents.contains_key(&key) {
            let corrupt =
                |error| Halt::Found(State::Corrupt(format!("{} does not parse: {error:#}", query.origin)));
            let document = match self.fetch(&query.origin).map_err(Halt::Failed)? {
                Ok(text) => Ok(query.format.parse(&text).map_err(corrupt)?),
                Err(absence) => Err(absence),
            };
            self.documents.insert(key, document);
        }
        Ok(self.documents[&key].as_ref().map(|document| query.select(document)).map_err(Clone::clone))
    }

    fn fetch(&self, origin: &Origin) -> Result<Result<String, String>> {
        match origin {
            Origin::Command(argv) => (self.ask)(argv),
            Origin::File(path) => match std::fs::read(self.reader.project.join(path)) {
                Ok(bytes) => Ok(Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())),
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    Ok(Err(format!("{origin} does not exist")))
                }
                Err(error) => Err(anyhow::Error::new(error).context(format!("cannot read {origin}"))),
            },
        }
    }
}
