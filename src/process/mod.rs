//! Processes: the supervisor that owns a scenario's commands, and pinned installs.
