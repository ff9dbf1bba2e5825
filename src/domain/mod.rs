//! Plain types that every other part shares: work packages, lanes, turns and the history.

mod calls;
mod capability;
mod event;
mod failure;
mod history;
mod lane;
mod package;
mod snapshot;
mod team;
mod turn;

pub use calls::{Call, Calls};
pub use capability::Capability;
pub use event::{CallId, CallStart, Event, Exit, Fact, Purpose, RunId, Signal, Work};
pub use failure::{Failure, Finding, Outcome};
pub use history::{History, Limits};
pub use lane::Lane;
pub use package::{Graph, WorkPackage, WorkPackageId, join};
pub use snapshot::{Claims, Found, Snapshot, State, Whereabouts};
pub use team::{Asked, Exchange, Notice, Progress, Question, Team, TeamFact, TeamLimit, Word, Writing};
pub use turn::{Child, Effort, Ending, HoldPoint, Meaning, Noise, Role, Speech, Turn};
