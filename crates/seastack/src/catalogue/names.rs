//! Finds entries and modes by name.

use super::entries::{ALIASES, ENTRIES, Entry};
use crate::error::{error, quoted};
use crate::{Hash, Result};

pub(super) fn find(name: &str) -> Result<&'static Entry> {
    let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name));
    let full_name = alias.map_or(name, |&(_, entry)| entry);
    ENTRIES.iter().find(|entry| entry.name.eq_ignore_ascii_case(full_name)).ok_or_else(|| {
        let nearest = nearest(name).join(", ");
        error!(InvalidInput, "no hash is named {}; the nearest are {nearest}", quoted(name))
    })
}

/// The position of `name` among `modes`. The name `default` stands for the first.
pub(super) fn find_mode<'a>(
    hash: &Hash,
    kind: &str,
    default: &str,
    name: &str,
    modes: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize> {
    let spelling = name.replace('-', "_");
    let found = modes.clone().position(|mode| mode.eq_ignore_ascii_case(&spelling));
    found.or(default.eq_ignore_ascii_case(&spelling).then_some(0)).ok_or_else(|| {
        let modes = modes.collect::<Vec<_>>().join(", ");
        error!(InvalidInput, "{hash} has no {kind} {}; it has {modes}", quoted(name))
    })
}

/// The names that share most words with `name`, and among those the closest in spelling.
fn nearest(name: &str) -> Vec<&'static str> {
    let name: String = name.to_lowercase().replace(['_', ' '], "-").chars().take(64).collect();
    let aliases = ALIASES.iter().map(|&(alias, _)| alias);
    let mut known: Vec<_> = aliases.chain(ENTRIES.iter().map(|entry| entry.name)).collect();
    known.sort_by_cached_key(|known| {
        let missing = name.split('-').filter(|&word| known.split('-').all(|other| other != word));
        (missing.count(), strsim::damerau_levenshtein(&name, known))
    });
    known.truncate(3);
    known
}
