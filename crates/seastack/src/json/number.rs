use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::U256;
use crate::error::quoted;

/// An integer that is written as a decimal string. It is read from that, from a `0x` string, or
/// digit for digit from a plain number of any length.
#[derive(Clone, Copy)]
pub(crate) struct Number(pub U256);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = Box::<RawValue>::deserialize(deserializer)?;
        let text =
            raw.get().strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(raw.get());
        text.parse()
            .map(Self)
            .map_err(|cause| D::Error::custom(format!("{}: {cause}", quoted(text))))
    }
}
