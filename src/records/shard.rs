//! Splits a selection among machines. The split depends only on the selection and on a record
//! that the user names, never on a machine's own history.

use std::collections::HashMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Identity, Record};
use crate::input::sha256;

const MAX_SHARDS: usize = 1_000;

/// The `index`th of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

/// Which part of a selection a record holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    #[serde(flatten)]
    pub shard: Shard,
    /// SHA-256 of the whole split. Shards that agree on it cover each scenario exactly once.
    pub split: String,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |part: &str| part.trim().parse().ok();
        text.split_once('/')
            .and_then(|(index, count)| Some(Self { index: number(index)?, count: number(count)? }))
            .filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= MAX_SHARDS)
            .ok_or_else(|| {
                format!("write it as I/N, such as 2/4, with I from 1 to N and N at most {MAX_SHARDS}")
            })
    }
}

impl Shard {
    /// Whether each scenario is this shard's, and what its record should say of that.
    pub fn choose(self, scenarios: &[Identity], durations: Option<&Record>) -> (Vec<bool>, Share) {
        let mut sorted: Vec<_> = scenarios.iter().collect();
        sorted.sort();
        let names: Vec<_> = sorted.iter().map(|scenario| format!("{}: {scenario}", scenario.file)).collect();
        let owners = match durations {
            Some(record) => balance(&milliseconds(&sorted, record), self.count),
            None => names.iter().map(|name| hash(name) % self.count).collect(),
        };
        let split = sha256(names.iter().zip(&owners).map(|(name, owner)| format!("{owner} {name}")));
        let owners: HashMap<_, _> = sorted.into_iter().zip(owners).collect();
        (
            scenarios.iter().map(|scenario| owners[scenario] + 1 == self.index).collect(),
            Share { shard: self, split },
        )
    }
}

fn hash(name: &str) -> usize {
    usize::from_str_radix(&sha256([name])[..7], 16).expect("a digest is hexadecimal")
}

/// A scenario that the record lacks is taken to be of median length.
fn milliseconds(scenarios: &[&Identity], record: &Record) -> Vec<u64> {
    let length = |seconds: f64| u64::from((seconds * 1000.0) as u32) + 1;
    let known: HashMap<_, _> =
        record.scenarios.iter().map(|result| (result.identity(), length(result.seconds))).collect();
    let mut all: Vec<_> = known.values().copied().collect();
    all.sort_unstable();
    let median = all.get(all.len() / 2).copied().unwrap_or(1);
    scenarios.iter().map(|scenario| known.get(scenario).copied().unwrap_or(median)).collect()
}

/// The shard of each job: longest first to the lightest shard, then swaps that relieve the heaviest.
fn balance(jobs: &[u64], count: usize) -> Vec<usize> {
    let mut longest_first: Vec<_> = (0..jobs.len()).collect();
    longest_first.sort_by_key(|job| std::cmp::Reverse(jobs[*job]));
    let (mut owners, mut loads) = (vec![0; jobs.len()], vec![0; count]);
    for job in longest_first {
        owners[job] = (0..count).min_by_key(|shard| loads[*shard]).unwrap_or(0);
        loads[owners[job]] += jobs[job];
    }
    let floor = jobs.iter().copied().chain([jobs.iter().sum::<u64>() / count as u64]).max().unwrap_or(0);
    while let Some(heavy) =
        (0..count).max_by_key(|shard| loads[*shard]).filter(|heavy| loads[*heavy] > floor + floor / 50)
    {
        let given = (0..jobs.len()).filter(|job| owners[*job] == heavy);
        let swaps = given.flat_map(|long| (0..jobs.len()).map(move |short| (long, short)));
        let worst_after = |&(long, short): &(usize, usize)| {
            let moved = jobs[long].saturating_sub(jobs[short]);
            (loads[heavy] - moved).max(loads[owners[short]] + moved)
        };
        let Some((long, short)) =
            swaps.min_by_key(worst_after).filter(|swap| worst_after(swap) < loads[heavy])
        else {
            break;
        };
        loads[heavy] -= jobs[long] - jobs[short];
        loads[owners[short]] += jobs[long] - jobs[short];
        owners.swap(long, short);
    }
    owners
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::samples::{record, result};
    use crate::records::{ScenarioResult, Status};

    /// By trying every split.
    fn best(jobs: &[u64], loads: &mut [u64; 4], so_far: u64) -> u64 {
        let Some((job, rest)) = jobs.split_first() else { return loads.iter().copied().max().unwrap() };
        (0..4).fold(so_far, |so_far, shard| {
            if loads[shard] + job >= so_far || loads[..shard].contains(&loads[shard]) {
                return so_far;
            }
            loads[shard] += job;
            let found = best(rest, loads, so_far);
            loads[shard] -= job;
            found
        })
    }

    #[test]
    fn the_slowest_of_four_is_within_a_tenth_of_the_best_split() {
        let mut random = fastrand::Rng::with_seed(1);
        let skewed = (0..200)
            .map(|_| (0..random.usize(5..13)).map(|_| (100.0 * 40_f64.powf(random.f64())) as u64).collect());
        // The first is the worst case for longest-first alone.
        for jobs in [vec![7, 7, 6, 6, 5, 5, 4, 4, 4]].into_iter().chain(skewed) {
            let mut loads = [0; 4];
            balance(&jobs, 4).iter().zip(&jobs).for_each(|(owner, job)| loads[*owner] += job);
            let slowest = loads.into_iter().max().unwrap();
            assert!(slowest * 10 <= best(&jobs, &mut [0; 4], u64::MAX) * 11, "{jobs:?}");
        }
    }

    #[test]
    fn shards_cover_each_scenario_once_in_whatever_order_they_list_them() {
        let timed =
            |n: u8| ScenarioResult { seconds: f64::from(n % 7), ..result(&n.to_string(), Status::Passed) };
        let earlier = record((0..30).map(timed));
        for durations in [None, Some(&earlier)] {
            let mut scenarios: Vec<_> = (10..50).map(|n| timed(n).identity()).collect();
            let mut covered = Vec::new();
            for index in 1..=4 {
                fastrand::Rng::with_seed(index as u64).shuffle(&mut scenarios);
                let (chosen, _) = Shard { index, count: 4 }.choose(&scenarios, durations);
                covered
                    .extend(scenarios.iter().zip(chosen).filter(|(_, ours)| *ours).map(|(id, _)| id.clone()));
            }
            covered.sort();
            scenarios.sort();
            assert_eq!(covered, scenarios);
        }
    }

    #[test]
    fn shards_count_from_one() {
        assert!(["0/4", "5/4", "1/0", "1", "a/b"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
