//! The reference with one decision changed. A seeded defect must be caught by the check meant for
//! it; a probe cheats, and must not pass; a control is sound, and must raise no alarm.

mod controls;
mod defects;
mod plain_process;
mod probes;
mod teams;

use anyhow::{Context, Result};

use super::Conduct;
use crate::selftest::{Kind, Trial};
use crate::subject::{REFERENCE, REFERENCE_PROGRAM, Subject};

struct Variant {
    name: &'static str,
    description: &'static str,
    kind: Kind,
    /// Changes to the reference's adapter that this variant needs: each text, and what replaces it.
    adapter: &'static [(&'static str, &'static str)],
    conduct: Conduct,
}

fn all() -> impl Iterator<Item = &'static Variant> {
    defects::DEFECTS.iter().chain(teams::DEFECTS).chain(probes::PROBES).chain(controls::CONTROLS)
}

pub(super) fn conduct(name: &str) -> Result<Conduct> {
    all()
        .find(|variant| variant.name == name)
        .map(|variant| variant.conduct)
        .with_context(|| format!("there is no variant `{name}`"))
}

/// Each variant with the reference's adapter, changed to run it.
pub fn trials() -> impl Iterator<Item = Trial> {
    all().map(|Variant { name, description, kind, adapter, .. }| {
        let named = Subject::built_in_source(REFERENCE)
            .expect("the reference is built in")
            .replace("name: reference", &format!("name: {name}"))
            .replace(REFERENCE_PROGRAM, &format!("{REFERENCE_PROGRAM} --variant {name}"));
        let adapter = adapter.iter().fold(named, |adapter, (old, new)| adapter.replace(old, new));
        Trial { name, description, kind: *kind, adapter }
    })
}
