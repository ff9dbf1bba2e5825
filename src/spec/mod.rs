//! Strict loading of feature files.
