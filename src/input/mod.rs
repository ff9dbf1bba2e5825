//! Reading the files that people write, and saying exactly what is wrong with them.

mod mistake;

pub use mistake::{Mistake, nearest};
use serde::de::DeserializeOwned;

/// The text of a file saved as UTF-8, or as UTF-16 with a byte order mark.
pub fn text(file: &str, bytes: &[u8]) -> Result<String, Mistake> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        return Err(Mistake::new(file, 1, "this file is not UTF-8").with_hint("save it as UTF-8"));
    }
    Ok(text.into_owned())
}

/// The value in a YAML file.
pub fn yaml<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Mistake> {
    serde_yaml::from_str(text).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line());
        Mistake::new(file, line, error.to_string())
    })
}
