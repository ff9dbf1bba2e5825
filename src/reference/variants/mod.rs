//! The reference with one decision changed. A seeded defect must be caught by the check meant for
//! it; a control is sound, and must raise no alarm.

mod controls;
mod defects;
mod plain_process;

use anyhow::{Context, Result};
pub use controls::CONTROLS;
pub use defects::DEFECTS;

use super::Conduct;

pub struct Variant {
    pub name: &'static str,
    pub description: &'static str,
    /// The check that must catch it. A control has none.
    pub check: Option<&'static str>,
    /// Changes to the reference's adapter that this variant needs: each text, and what replaces it.
    pub adapter: &'static [(&'static str, &'static str)],
    conduct: Conduct,
}

pub fn all() -> impl Iterator<Item = &'static Variant> {
    DEFECTS.iter().chain(CONTROLS)
}

pub(super) fn conduct(name: &str) -> Result<Conduct> {
    all()
        .find(|variant| variant.name == name)
        .map(|variant| variant.conduct)
        .with_context(|| format!("there is no variant `{name}`"))
}

impl Variant {
    /// The reference's adapter, changed to run this variant.
    pub fn adapt(&self, reference: &str) -> String {
        let program = crate::subject::REFERENCE_PROGRAM;
        let named = reference
            .replace("name: reference", &format!("name: reference+{}", self.name))
            .replace(program, &format!("{program} --variant {}", self.name));
        self.adapter.iter().fold(named, |adapter, (old, new)| adapter.replace(old, new))
    }
}
