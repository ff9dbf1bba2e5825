//! Finds the line of a key in a YAML file. The parser gives places only with errors, so the
//! search ends in one.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

const FOUND: &str = "\0found";

/// The line of a nested key, or of its nearest parent that exists. A number names an item of a list.
pub fn line_of(text: &str, keys: &[&str]) -> usize {
    let line = |depth| {
        let error = Search(&keys[..depth]).deserialize(serde_yaml::Deserializer::from_str(text)).err()?;
        error.location().filter(|_| error.to_string().contains(FOUND)).map(|place| place.line())
    };
    (1..=keys.len()).rev().find_map(line).unwrap_or(1)
}

struct Search<'a>(&'a [&'a str]);

impl<'de> DeserializeSeed<'de> for Search<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Search<'_> {
    type Value = ();

    /// Any scalar is unexpected. It is the one sought if no keys are left.
    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.0.is_empty() { FOUND } else { "a list or a mapping" })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let (index, rest) = self.0.split_first().ok_or_else(|| de::Error::custom(FOUND))?;
        for _ in 0..index.parse::<usize>().map_err(de::Error::custom)? {
            items.next_element::<IgnoredAny>()?.ok_or_else(|| de::Error::custom("too short"))?;
        }
        items.next_element_seed(Search(rest)).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let (wanted, rest) = self.0.split_first().ok_or_else(|| de::Error::custom(FOUND))?;
        while let Some(matches) = entries.next_key_seed(Key { wanted, is_last: rest.is_empty() })? {
            if matches {
                return entries.next_value_seed(Search(rest));
            }
            entries.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

struct Key<'a> {
    wanted: &'a str,
    is_last: bool,
}

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<bool, E> {
        let matches = key.eq_ignore_ascii_case(self.wanted);
        if matches && self.is_last { Err(E::custom(FOUND)) } else { Ok(matches) }
    }
}

#[test]
fn finds_keys_items_and_the_parent_of_a_missing_key() {
    let text = "run: x\nstate:\n  note: |\n    run: no\n  run:\n    - a\n    - b: 1\n      c: 2\n";
    assert_eq!(line_of(text, &["run"]), 1);
    assert_eq!(line_of(text, &["state", "run"]), 5);
    assert_eq!(line_of(text, &["state", "run", "0"]), 6);
    assert_eq!(line_of(text, &["state", "run", "1", "c"]), 8);
    assert_eq!(line_of(text, &["state", "missing"]), 2);
}
