//! Agent CLIs: the catalogue, detection and the launcher that stands in for them.

mod agent;
mod catalogue;
mod detection;
pub mod double;
mod format;
pub mod launcher;
mod login;
mod offline;
mod template;
mod troupe;

pub use agent::{Agent, Invocation, Tier};
pub use catalogue::Catalogue;
pub use detection::{Availability, PROBE_LIMIT, detect};
pub use format::{Answer, Format, Printed};
pub use login::{Authenticated, Login};
pub use offline::Offline;
pub use troupe::{Mode, Troupe};
