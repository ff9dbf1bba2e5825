//! Agent CLIs: the catalogue, detection and the launcher that stands in for them.
