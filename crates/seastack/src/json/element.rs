//! Elements as JSON strings. A proof has many, so neither direction allocates for one.

use std::fmt;

use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::parse_element;
use crate::digest::FixedHex;
use crate::{Result, U256};

impl Serialize for FixedHex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.with_text(|text| serializer.serialize_str(text))
    }
}

/// A string that was read as an integer. If it is none, the document is still well formed.
pub(crate) struct ParsedElement(pub Result<U256>);

impl<'de> Deserialize<'de> for ParsedElement {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(ElementVisitor)
    }
}

struct ElementVisitor;

impl Visitor<'_> for ElementVisitor {
    type Value = ParsedElement;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    #[inline]
    fn visit_str<E>(self, text: &str) -> Result<ParsedElement, E> {
        Ok(ParsedElement(parse_element(text)))
    }
}
