//! Lists that are converted item by item as they are read or written, so that their text is never held.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Error, Result};

/// The items of an iterator, written as a list.
pub(super) struct Items<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Items<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// A collection that converts and stores a JSON list's items one at a time.
pub(crate) trait Gather: Default {
    type Item: DeserializeOwned;

    fn push(&mut self, item: Self::Item) -> Result<()>;
}

/// A parsed list, or the index and error of its first bad item.
///
/// A bad item does not stop the parser. So a malformed document is reported as malformed, and the
/// caller can tell it from a well-formed one with invalid values.
pub(crate) struct List<G>(Result<G, (usize, Error)>);

impl<G> List<G> {
    /// The items, or the error prefixed with `name[index]`.
    pub fn named(self, name: &str) -> Result<G> {
        self.0.map_err(|(index, error)| error.at(format_args!("{name}[{index}]")))
    }

    /// The items, or the error with no prefix, for lists whose errors already quote the item.
    pub fn unnamed(self) -> Result<G> {
        self.0.map_err(|(_, error)| error)
    }
}

impl<'de, G: Gather> Deserialize<'de> for List<G> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ListVisitor(PhantomData))
    }
}

struct ListVisitor<G>(PhantomData<G>);

impl<'de, G: Gather> Visitor<'de> for ListVisitor<G> {
    type Value = List<G>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<List<G>, A::Error> {
        let (mut gathered, mut outcome, mut index) = (G::default(), Ok(()), 0);
        while let Some(item) = items.next_element()? {
            outcome = outcome.and_then(|()| gathered.push(item).map_err(|error| (index, error)));
            index += 1;
        }
        Ok(List(outcome.map(|()| gathered)))
    }
}
