//! Refuses YAML that is too large, too deep or ambiguous, before any value is built from it.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;

use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::Mistake;
use super::yaml_errors::explain;

const MAX_BYTES: usize = 4 << 20;
/// The parser's own limit, which it applies only after work that grows with the square of the depth.
const MAX_DEPTH: usize = 128;
const MAX_EXPANDED_BYTES: usize = 16 << 20;
const BYTES_PER_VALUE: usize = 32;

pub(super) fn check(file: &str, text: &str) -> Result<(), Mistake> {
    if text.len() > MAX_BYTES {
        return Err(Mistake::new(file, 1, format!("a YAML file may hold at most {} MiB", MAX_BYTES >> 20)));
    }
    let mut depth = 0_usize;
    for (index, line) in text.lines().enumerate() {
        for byte in line.bytes() {
            match byte {
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth > MAX_DEPTH {
                return Err(Mistake::new(file, index + 1, format!("nested more than {MAX_DEPTH} deep")));
            }
        }
    }
    Weigh { total: &Cell::new(0), siblings: None }
        .deserialize(serde_yaml::Deserializer::from_str(text))
        .map_err(|error| explain(file, text, &error))
}

/// Visits every value, through aliases, and keeps none.
struct Weigh<'a> {
    total: &'a Cell<usize>,
    /// The earlier keys of the mapping, when this value is a key.
    siblings: Option<&'a mut HashSet<String>>,
}

impl Weigh<'_> {
    fn add<E: de::Error>(&self, bytes: usize) -> Result<(), E> {
        self.total.set(self.total.get() + bytes + BYTES_PER_VALUE);
        if self.total.get() > MAX_EXPANDED_BYTES {
            let limit = MAX_EXPANDED_BYTES >> 20;
            return Err(E::custom(format!(
                "with its aliases written out, this file passes the limit of {limit} MiB"
            )));
        }
        Ok(())
    }

    fn child(&self) -> Weigh<'_> {
        Weigh { total: self.total, siblings: None }
    }
}

impl<'de> DeserializeSeed<'de> for Weigh<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident: $scalar:ty),*) => {
        $(fn $visit<E: de::Error>(self, value: $scalar) -> Result<(), E> {
            self.visit_str(&value.to_string())
        })*
    };
}

impl<'de> Visitor<'de> for Weigh<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.add(0)
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.add(0)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.add(text.len())?;
        if self.siblings.is_some_and(|keys| !keys.insert(text.to_owned())) {
            return Err(E::custom(format!("the key `{text}` is given twice")));
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self.child())?.is_some() {}
        self.add(0)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut keys = HashSet::new();
        while entries.next_key_seed(Weigh { total: self.total, siblings: Some(&mut keys) })?.is_some() {
            entries.next_value_seed(self.child())?;
        }
        self.add(0)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        tagged.variant_seed(self.child())?.1.newtype_variant_seed(self)
    }
}
