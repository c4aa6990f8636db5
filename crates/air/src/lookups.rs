//! The messages that a table puts on buses.

use alloc::string::String;
use alloc::vec::Vec;

use p3_field::PrimeField64;
use p3_lookup::{Count, InteractionBuilder, Kind};
use serde::{Deserialize, Serialize};

use crate::expressions::Importer;
use crate::{Error, Expressions, ensure};

/// A table's lookups.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(bound = "F: PrimeField64")]
pub struct Lookups<F> {
    /// What their messages are computed by.
    pub expressions: Expressions<F>,
    /// In Plonky3's order.
    pub list: Vec<Lookup>,
}

/// Messages that go on one bus together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lookup {
    /// Without a name, the bus is this lookup's alone.
    pub bus: Option<String>,
    /// Either all have a flag or none has.
    pub messages: Vec<Message>,
    /// The most that a row's positive counts can come to.
    pub weight: u32,
}

/// Adds `count` to the tally of `parts`. Each number is a node of the lookups' expressions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the sentence above names them")]
pub struct Message {
    pub parts: Vec<usize>,
    pub count: usize,
    /// It is sent only where this is 1. At most one flag of a lookup may be 1 in a row.
    pub flag: Option<usize>,
}

impl<F: PrimeField64> Lookups<F> {
    /// From Plonky3's, in which several messages may have been packed into one lookup.
    pub fn new<'a>(lookups: &'a [p3_lookup::Lookup<F>]) -> Self {
        let mut importer = Importer::default();
        let lookup = |lookup: &'a p3_lookup::Lookup<F>| {
            let message = |i: usize| Message {
                parts: importer.import_all(&lookup.elements[i]),
                count: importer.import(&lookup.multiplicities[i]),
                flag: lookup.flags.as_ref().map(|flags| importer.import(&flags[i])),
            };
            Lookup {
                bus: if let Kind::Global(name) = &lookup.kind { Some(name.clone()) } else { None },
                messages: (0..lookup.elements.len()).map(message).collect(),
                weight: lookup.count_weight,
            }
        };
        let list = lookups.iter().map(lookup).collect();
        Self { expressions: importer.finish(), list }
    }

    /// Every message of every lookup.
    pub fn messages(&self) -> impl Iterator<Item = &Message> {
        self.list.iter().flat_map(|lookup| &lookup.messages)
    }

    /// The nodes that the messages read, once for each use.
    pub fn results(&self) -> impl Iterator<Item = usize> {
        self.messages().flat_map(|it| it.parts.iter().copied().chain([it.count]).chain(it.flag))
    }

    /// Makes the same lookups again.
    pub fn push_to<B: InteractionBuilder<F = F>>(&self, builder: &mut B) {
        let values = self.expressions.evaluate_in(builder);
        for Lookup { bus, messages, weight } in &self.list {
            // Plonky3 adds the messages' weights, or takes the greatest, so the first may carry them all.
            let weights = [*weight].into_iter().chain(core::iter::repeat(0));
            let sent = messages.iter().zip(weights).map(|(message, weight)| {
                let parts: Vec<_> =
                    message.parts.iter().map(|&part| values[part].clone()).collect();
                let count = Count::bounded(values[message.count].clone(), weight);
                (message.flag.map(|flag| values[flag].clone()), count, parts)
            });
            match bus {
                None => {
                    builder.push_local_interaction(sent.map(|(_, count, parts)| (parts, count)))
                }
                Some(bus) if messages.iter().all(|message| message.flag.is_some()) => {
                    let branches =
                        sent.filter_map(|(flag, count, parts)| Some((flag?, count, parts)));
                    builder.push_exclusive_interaction(bus, branches);
                }
                Some(bus) => {
                    sent.for_each(|(_, count, parts)| builder.push_interaction(bus, parts, count))
                }
            }
        }
    }

    /// Plonky3 panics on each of these faults.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let mut widths = hashbrown::HashMap::new();
        for Lookup { bus, messages, .. } in &self.list {
            let Some(first) = messages.first() else { continue };
            let has_flags = bus.is_some() && first.flag.is_some();
            let agree = messages.iter().all(|message| message.flag.is_some() == has_flags);
            ensure!(agree, "one of its lookups has a flag for only some messages");
            let width = bus
                .as_ref()
                .map_or(first.parts.len(), |bus| *widths.entry(bus).or_insert(first.parts.len()));
            if let Some(other) = messages.iter().map(|it| it.parts.len()).find(|&it| it != width) {
                let bus = bus.as_deref().unwrap_or("local");
                ensure!(
                    false,
                    "its messages on the bus {bus:?} have both {width} and {other} parts"
                );
            }
        }
        let weight: u64 = self.list.iter().map(|lookup| u64::from(lookup.weight)).sum();
        ensure!(
            weight <= u32::MAX.into(),
            "the counts in one of its rows may come to 2^32 or more"
        );
        Ok(())
    }
}
