//! Steps about the lifecycle of dev containers, and about the sandbox.

use super::{Binding, Bound, Definition, Refusal, given, then, when};
use crate::domain::{Failure, Outcome};
use crate::process::container::{ResourceId, State, Up};
use crate::world::containers::{self, Bench, expect};

pub const STEPS: &[Definition] = &[
    given("a container that is {word}", "a container that is running", |s| add(s, 1)),
    given("{count} containers that are {word}", "3 containers that are stopped", |s| {
        let count = s.count_up_to(1000)?;
        add(s, count)
    }),
    when("the container is moved to {word}", "the container is moved to stopping", |s| {
        let state = state(s)?;
        change(s, move |bench| bench.attempt(|bench| bench.advance(state)))
    }),
    when(
        "the container is started and stopped {times}",
        "the container is started and stopped 30 times",
        |s| {
            let times = s.count_up_to(1000)?;
            on_bench(s, move |bench| Ok(bench.restart(times)?))
        },
    ),
    when("the container dies", "the container dies", |s| change(s, |bench| bench.kill())),
    when("the registry is cleared", "the registry is cleared", |s| change(s, |bench| bench.registry.clear())),
    when("the JSON {text} is read as a state", "the JSON '42' is read as a state", read::<State>),
    when(
        "the JSON {text} is read as a resource id",
        "the JSON '42' is read as a resource id",
        read::<ResourceId>,
    ),
    when(
        "devcontainer up prints:",
        "devcontainer up prints:\n\"\"\"\n{\"containerId\": \"c0ffee\"}\n\"\"\"",
        |s| {
            let stdout = s.doc_string()?;
            change(s, move |bench| bench.up = Up::parse(&stdout))
        },
    ),
    then("that is allowed", "that is allowed", |s| on_bench(s, |bench| expect(None, bench.refusal.as_ref()))),
    then("that is refused with {text}", "that is refused with \"cannot go from\"", |s| {
        let words = s.some_text()?;
        on_bench(s, move |bench| {
            let refusal = bench.refusal.as_deref().unwrap_or("no refusal");
            Failure::unless(refusal.contains(&words), || format!("found: {refusal}"))
        })
    }),
    then("the container is {word}", "the container is stopped", |s| {
        let state = state(s)?;
        on_bench(s, move |bench| bench.expect_soon(state, |bench| bench.tracker().state()))
    }),
    then(
        "its tracker holds {count} transition(s), the last from {word} to {word}",
        "its tracker holds 2 transitions, the last from building to running",
        |s| {
            let expected = (s.count(), Some((state(s)?, state(s)?)));
            on_bench(s, move |bench| {
                let tracker = bench.tracker();
                expect(
                    expected,
                    (tracker.history().len(), tracker.history().back().map(|last| (last.from, last.to))),
                )
            })
        },
    ),
    then("the registry holds {count} tracker(s)", "the registry holds 3 trackers", |s| {
        count(s, |bench| bench.registry.ids().len())
    }),
    then("the registry lists {count} running container(s)", "the registry lists 1 running container", |s| {
        count(s, |bench| bench.registry.running().len())
    }),
    then("the registry said that it dropped {count}", "the registry said that it dropped 0", |s| {
        count(s, |bench| bench.dropped)
    }),
    then("{count} health check(s) is/are going on", "1 health check is going on", |s| {
        count(s, |bench| bench.registry.health_checks())
    }),
    then(
        "the oldest tracker is that of container {count}",
        "the oldest tracker is that of container 1",
        |s| {
            let id = Bench::id(s.count());
            on_bench(s, move |bench| expect(Some(&id), bench.registry.ids().first()))
        },
    ),
    then(
        "the container id is {text} and the workspace is {text}",
        "the container id is \"c0ffee\" and the workspace is \"\"",
        |s| {
            let [id, workspace] = [s.text(), s.text()].map(|text| Some(text).filter(|text| !text.is_empty()));
            let expected = Up { id, workspace: workspace.map(Into::into), ..Up::default() };
            on_bench(s, move |bench| expect(&expected, &bench.up))
        },
    ),
    given("the run is in a sandbox", "the run is in a sandbox", |s| s.act(containers::require_sandbox)),
    then("the scenario's container is healthy", "the scenario's container is healthy", |s| {
        s.act(containers::expect_healthy)
    }),
    then(
        "what the scenario writes outside its workspace never reaches the host",
        "what the scenario writes outside its workspace never reaches the host",
        |s| {
            s.act(|world| {
                containers::require_sandbox(world).and_then(|()| containers::expect_writes_contained(world))
            })
        },
    ),
    then(
        "the scenario sees its workspace and not the host's files",
        "the scenario sees its workspace and not the host's files",
        |s| s.act(containers::expect_host_hidden),
    ),
];

fn state(s: &mut Binding) -> Result<State, Refusal> {
    Ok(s.text().parse::<State>()?)
}

fn on_bench(s: &mut Binding, action: impl Fn(&mut Bench) -> Outcome + Send + Sync + 'static) -> Bound {
    s.plan.setup.is_about_rehearsal = true;
    s.act(move |world| action(world.memory.or_default()))
}

fn change(s: &mut Binding, change: impl Fn(&mut Bench) + Send + Sync + 'static) -> Bound {
    on_bench(s, move |bench| {
        change(bench);
        Ok(())
    })
}

fn add(s: &mut Binding, count: usize) -> Bound {
    let state = state(s)?;
    on_bench(s, move |bench| Ok((0..count).try_for_each(|_| bench.add(state))?))
}

fn count(s: &mut Binding, look: fn(&Bench) -> usize) -> Bound {
    let expected = s.count();
    on_bench(s, move |bench| bench.expect_soon(expected, look))
}

fn read<T: serde::de::DeserializeOwned>(s: &mut Binding) -> Bound {
    let json = s.text();
    change(s, move |bench| bench.attempt(|_| Ok(serde_json::from_str::<T>(&json)?)))
}
