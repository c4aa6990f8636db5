//! Finds entries by name.

use super::entries::{ALIASES, ENTRIES, Entry};
use crate::Result;
use crate::error::{error, quoted};

/// The entry, and whether the number of inputs may choose another of its origin.
pub(super) fn find(name: &str) -> Result<(&'static Entry, bool)> {
    let alias = ALIASES.iter().find(|alias| alias.name.eq_ignore_ascii_case(name));
    let full_name = alias.map_or(name, |alias| alias.entry);
    match ENTRIES.iter().find(|entry| entry.name.eq_ignore_ascii_case(full_name)) {
        Some(entry) => Ok((entry, alias.is_some_and(|alias| alias.follows_inputs))),
        None => {
            let nearest = nearest(name).join(", ");
            Err(error!(
                InvalidInput,
                "no hash is named {}; the nearest are {nearest}",
                quoted(name)
            ))
        }
    }
}

/// The names that share most words with `name`, and among those the closest in spelling.
fn nearest(name: &str) -> Vec<&'static str> {
    let name: String = name.to_lowercase().replace(['_', ' '], "-").chars().take(64).collect();
    let aliases = ALIASES.iter().map(|alias| alias.name);
    let mut known: Vec<_> = aliases.chain(ENTRIES.iter().map(|entry| entry.name)).collect();
    known.sort_by_cached_key(|known| {
        let missing = name.split('-').filter(|&word| known.split('-').all(|other| other != word));
        (missing.count(), strsim::damerau_levenshtein(&name, known))
    });
    known.truncate(3);
    known
}
