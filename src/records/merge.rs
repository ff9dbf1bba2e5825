//! Joins the records of a run's shards into the record of the whole.

use anyhow::{Result, bail, ensure};
use indexmap::IndexMap;

use super::Record;
use crate::domain::join;

/// Records that are no shards stay as they are. The shards of each subject become one record.
pub fn merge_shards(records: Vec<Record>) -> Result<Vec<Record>> {
    let mut runs: IndexMap<_, Vec<Record>> = IndexMap::new();
    for (index, record) in records.into_iter().enumerate() {
        let key = (record.provenance.subject.clone(), record.shard.is_none().then_some(index));
        runs.entry(key).or_default().push(record);
    }
    runs.into_values().map(merge).collect()
}

fn merge(mut shards: Vec<Record>) -> Result<Record> {
    let mut whole = shards.remove(0);
    let Some(first) = whole.shard.take() else { return Ok(whole) };
    let (subject, count) = (whole.provenance.subject.clone(), first.shard.count);
    let mut seen = vec![first.shard.index];
    for (share, part) in shards.into_iter().filter_map(|mut part| Some((part.shard.take()?, part))) {
        let index = share.shard.index;
        let apart = format!(
            "shards {}/{count} and {index}/{} of {subject} are not of one run",
            seen[0], share.shard.count
        );
        if let Some(conflict) = whole.provenance.conflict(&part.provenance) {
            bail!("{apart}: {conflict}");
        }
        let (ours, theirs) = (&whole.provenance, &part.provenance);
        ensure!(
            ours.sha256 == theirs.sha256 && ours.subject_version == theirs.subject_version,
            "{apart}: their features, adapter or version of the subject differ"
        );
        ensure!(
            share.shard.count == count && share.split == first.split,
            "{apart}: they split the scenarios differently; give each the same selection and --durations"
        );
        ensure!(!seen.contains(&index), "shard {index}/{count} of {subject} is given twice");
        seen.push(index);
        whole.started = whole.started.min(part.started);
        whole.seconds = whole.seconds.max(part.seconds);
        whole.error = whole.error.or(part.error);
        whole.provenance.agents.extend(part.provenance.agents);
        whole.deferred.extend(part.deferred);
        whole.scenarios.extend(part.scenarios);
    }
    let missing =
        (1..=count).filter(|index| !seen.contains(index)).take(20).map(|index| format!("{index}/{count}"));
    ensure!(seen.len() == count, "the record of shard {} of {subject} is missing", join(missing));
    whole.rewrite(|_| {});
    Ok(whole)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::samples::{record, result};
    use crate::records::{Shard, Share, Status};

    fn shard(index: usize, split: &str, status: Status) -> Record {
        let share = Share { shard: Shard { index, count: 2 }, split: split.into() };
        Record { shard: Some(share), ..record([result(&index.to_string(), status)]) }
    }

    #[test]
    fn the_whole_has_the_verdict_that_no_shard_can_give() {
        let exit = |second| {
            merge_shards(vec![shard(1, "", Status::Skipped), shard(2, "", second)]).unwrap()[0].exit_code()
        };
        assert_eq!(shard(1, "", Status::Skipped).exit_code(), 0);
        assert_eq!([Status::Passed, Status::Failed, Status::Skipped].map(exit), [0, 1, 2]);
    }

    #[test]
    fn a_missing_doubled_or_foreign_shard_is_an_error() {
        let error = |shards: &[(usize, &str)]| {
            let records = shards.iter().map(|(index, split)| shard(*index, split, Status::Passed));
            merge_shards(records.collect()).unwrap_err().to_string()
        };
        assert_eq!(error(&[(1, "")]), "the record of shard 2/2 of mine is missing");
        assert_eq!(error(&[(1, ""), (2, ""), (1, "")]), "shard 1/2 of mine is given twice");
        assert!(error(&[(1, "a"), (2, "b")]).contains("split the scenarios differently"));
    }
}
