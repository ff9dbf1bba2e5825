//! A second World from the same fixture, to show that the two are apart.

use std::sync::Arc;

use anyhow::Context;

use super::{Scene, World};
use crate::domain::{Failure, Found, Outcome, Work};
use crate::workspace::Search;

struct Twin(World);

pub fn run(world: &mut World) -> Outcome {
    let mut twin = World::prepare(Arc::clone(&world.stage), Arc::clone(&world.setup));
    let scene = twin.scene()?;
    scene.run(scene.next_purpose())?;
    world.memory.put(Twin(twin));
    Ok(())
}

pub fn expect_apart(world: &mut World) -> Outcome {
    let mut twin = world.memory.take::<Twin>().context("no other scenario has run")?;
    let (ours, theirs) = (&*world.scene()?, &*twin.0.scene()?);
    for (author, other) in [(ours, theirs), (theirs, ours)] {
        let work = own_work(author).ok_or_else(|| Failure::unmet("one of the scenarios has done no work"))?;
        let found = Search::new(other.project(), other.site.workspace.space())?.anywhere(&work);
        Failure::unless(found == Found::Nowhere, || {
            format!("the line \"{}\" is in both projects", work.marker)
        })?;
    }
    Ok(())
}

fn own_work(scene: &Scene) -> Option<Work> {
    scene
        .history(|history| history.calls().all().iter().rev().find_map(|call| call.work.clone()))
        .map(|(_, work)| work)
}
