//! Entries for names such as `poseidon2-bn254-t3-rf8-rp60`, made when first asked for.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use seastack_core::field::{
    BabyBear, Bls12381, Bn254, Field, Goldilocks, KoalaBear, Mersenne31, Stark252,
};
use seastack_core::permutation::Custom;

use super::algebraic::Algebraic;
use super::engine::Engine;
use super::entries::{ENTRIES, Entry};
use super::origins::{POSEIDON_CUSTOM, POSEIDON2_CUSTOM};
use super::styles::Style;
use crate::Result;
use crate::error::error;

pub(super) struct CustomName {
    is_poseidon2: bool,
    /// An entry over the same field, whose digests look the same.
    pub like: &'static Entry,
    numbers: [usize; 3],
    pub name: String,
}

impl CustomName {
    /// `None` unless the name has the form, in any letter case.
    pub fn parse(name: &str) -> Option<Self> {
        let words: Vec<&str> = name.splitn(6, '-').collect();
        let [family, field, width, full, partial] = words[..] else { return None };
        let is_poseidon2 = family.eq_ignore_ascii_case("poseidon2");
        let like = ENTRIES.iter().find(|entry| {
            entry
                .engine
                .traits()
                .digest_field()
                .is_some_and(|it| it.name.eq_ignore_ascii_case(field))
        })?;
        let number = |word: &str, skip| word.get(skip..)?.parse().ok();
        let numbers @ [t, rf, rp] = [number(width, 1)?, number(full, 2)?, number(partial, 2)?];
        let family = if is_poseidon2 { "poseidon2" } else { "poseidon" };
        let canonical = format!("{family}-{}-t{t}-rf{rf}-rp{rp}", field.to_lowercase());
        canonical.eq_ignore_ascii_case(name).then_some(Self {
            is_poseidon2,
            like,
            numbers,
            name: canonical,
        })
    }

    /// The entry is kept until the program ends.
    pub fn entry(self) -> Result<&'static Entry> {
        static MADE: Mutex<BTreeMap<&str, &Entry>> = Mutex::new(BTreeMap::new());
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(entry) = made.get(self.name.as_str()) {
            return Ok(entry);
        }
        let engine = self.engine().map_err(|cause| cause.at(&self.name))?;
        let origin = if self.is_poseidon2 { &POSEIDON2_CUSTOM } else { &POSEIDON_CUSTOM };
        let entry = Box::leak(Box::new(Entry { name: self.name.leak(), origin, engine }));
        made.insert(entry.name, entry);
        Ok(entry)
    }

    fn engine(&self) -> Result<&'static dyn Engine> {
        let [width, full, partial] = self.numbers;
        let field = self.like.engine.traits().field.map(|field| field.name);
        macro_rules! try_fields {
            ($($field:ty),*) => {$(
                if field == Some(<$field>::NAME) {
                    let make = if self.is_poseidon2 { Custom::<$field>::poseidon2 } else { Custom::poseidon };
                    let custom = make(width, full, partial).map_err(|cause| error!(InvalidInput, "{cause}"))?;
                    let permutation = Box::leak(Box::new(Box::leak(Box::new(custom)).permutation()));
                    return Ok(Box::leak(Box::new(Algebraic { permutation, style: Style::BARE })));
                }
            )*};
        }
        try_fields!(KoalaBear, BabyBear, Mersenne31, Goldilocks, Bn254, Bls12381, Stark252);
        Err(error!(InvalidInput, "the field has no instances of your own"))
    }
}
