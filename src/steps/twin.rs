//! Steps that run a second scenario beside this one, from the same fixture.

use super::{Definition, then, when};
use crate::world::twin;

const HAS_TWIN: &str = "another scenario has run";

pub const STEPS: &[Definition] = &[
    when("another scenario runs from the same fixture", "another scenario runs from the same fixture", |s| {
        s.require_project()?;
        s.plan.marks.push(HAS_TWIN);
        s.plan.is_built = true;
        s.act(twin::run)
    }),
    then("neither scenario sees the other's work", "neither scenario sees the other's work", |s| {
        if !s.plan.marks.contains(&HAS_TWIN) {
            return Err("put `When another scenario runs from the same fixture` before this".into());
        }
        s.act(twin::expect_apart)
    }),
];
