//! The scripted model: a loopback server that speaks the vendors' wire protocols.
