//! The records of a project's latest runs. A file appears whole or not at all, and never changes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Experience, Record};
use crate::input::sha256;
use crate::process::cache;

const KEPT_RUNS: usize = 100;
const UNFINISHED: &str = ".unfinished";

pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// The store of the current folder. It lies in the cache, so a run leaves the project as it was.
    pub fn here() -> io::Result<Self> {
        let project = sha256([std::env::current_dir()?.as_os_str().as_encoded_bytes()]);
        Ok(Self::at(cache::folder().join("runs").join(&project[..16])))
    }

    /// Keeps the record, learns from it, and drops the oldest.
    pub fn save(&self, record: &Record) -> io::Result<()> {
        fs::create_dir_all(self.folder.join("records"))?;
        let lock = File::create(self.folder.join("lock"))?;
        lock.lock()?;
        self.write(&self.path(&record.id), |out| Ok(serde_json::to_writer(out, record)?))?;
        let ids = self.ids()?;
        self.write(&self.folder.join("latest"), |out| writeln!(out, "{}", record.id))?;
        let (subject, mode) = (&record.provenance.subject, &record.provenance.mode);
        let mut experience = self.experience(subject, mode);
        experience.learn(&record.scenarios);
        self.write(&self.experience_path(subject, mode), |out| Ok(serde_json::to_writer(out, &experience)?))?;
        let oldest = ids.iter().filter(|id| **id != record.id).take(ids.len().saturating_sub(KEPT_RUNS));
        oldest.into_iter().try_for_each(|id| fs::remove_file(self.path(id)))
    }

    /// Oldest first.
    pub fn ids(&self) -> io::Result<Vec<String>> {
        let entries = match fs::read_dir(self.folder.join("records")) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?.collect::<io::Result<Vec<_>>>()?,
        };
        let id = |entry: &fs::DirEntry| Some(entry.file_name().to_str()?.strip_suffix(".json")?.to_owned());
        let mut ids: Vec<_> = entries.iter().filter_map(id).collect();
        ids.sort();
        Ok(ids)
    }

    /// The record in a file, or the stored one called `latest`, `previous` or by its id.
    pub fn find(&self, name: &str) -> Result<Record> {
        if Path::new(name).exists() {
            return Record::load(Path::new(name));
        }
        let ids = self.ids()?;
        let latest = fs::read_to_string(self.folder.join("latest")).unwrap_or_default();
        let id = match name {
            "latest" => ids.iter().find(|id| *id == latest.trim()),
            "previous" => ids.iter().rfind(|id| *id != latest.trim()),
            _ => ids.iter().find(|id| *id == name),
        };
        let missing = || {
            format!("there is no file `{name}`, and no such record among the {} of this folder", ids.len())
        };
        Record::load(&self.path(id.with_context(missing)?))
    }

    /// What earlier runs have taught. It decides only the order, so a damaged one starts afresh.
    pub fn experience(&self, subject: &str, mode: &str) -> Experience {
        let bytes = fs::read(self.experience_path(subject, mode)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    fn path(&self, id: &str) -> PathBuf {
        self.folder.join("records").join(format!("{id}.json"))
    }

    fn experience_path(&self, subject: &str, mode: &str) -> PathBuf {
        self.folder.join(format!("order-{}.json", &sha256([subject, mode])[..16]))
    }

    /// Only under the lock: the one scratch name means that a killed writer leaves no litter.
    fn write(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> io::Result<()> {
        let scratch = self.folder.join(UNFINISHED);
        let mut out = BufWriter::new(File::create(&scratch)?);
        fill(&mut out)?;
        out.flush()?;
        fs::rename(scratch, path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::Status;
    use crate::records::samples::{record, result};

    fn numbered(number: usize) -> Record {
        Record { id: format!("{number:04}"), ..record([result("a", Status::Passed)]) }
    }

    #[test]
    fn writers_at_once_keep_the_last_hundred_whole() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::at(folder.path());
        std::thread::scope(|scope| {
            for writer in 0..4 {
                let store = &store;
                scope.spawn(move || (0..30).for_each(|n| store.save(&numbered(n * 4 + writer)).unwrap()));
            }
        });
        store.save(&numbered(120)).unwrap();
        let ids = store.ids().unwrap();
        assert_eq!(ids.len(), 100);
        assert!(ids.iter().all(|id| store.find(id).unwrap().id == *id));
        assert_eq!([store.find("latest").unwrap().id, store.find("previous").unwrap().id], ["0120", "0119"]);
    }

    #[test]
    fn a_write_that_stops_half_way_loses_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::at(folder.path());
        store.save(&numbered(1)).unwrap();
        let cut_short =
            |out: &mut BufWriter<File>| out.write_all(b"{\"form").and(Err(io::Error::other("killed")));
        store.write(&store.path("0001"), cut_short).unwrap_err();
        assert_eq!(store.find("latest").unwrap().id, "0001");
        store.save(&numbered(2)).unwrap();
        assert!(!folder.path().join(UNFINISHED).exists());
    }

    #[test]
    fn a_record_of_another_format_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::at(folder.path());
        store.save(&Record { format: 2, ..numbered(1) }).unwrap();
        assert!(store.find("latest").unwrap_err().to_string().contains("has format 2"));
    }
}
