//! Hashes by name.

mod algebraic;
mod bytewise;
mod engine;
mod entries;
mod info;
mod names;
mod styles;

use std::io::Read;
use std::str::FromStr;
use std::{fmt, ptr};

use seastack_core::{Backend, U256};

pub use self::info::{FieldInfo, HashInfo, ModeInfo, PermutationInfo};

use self::engine::{Engine, Traits};
use self::entries::{ALIASES, ENTRIES, Entry};
use crate::error::{ensure, error, quoted};
use crate::{Digest, Error, Result};

/// An entry of the catalogue: one function with its constants, padding and modes.
///
/// The default is `poseidon2-koalabear-t16-plonky3`. Values may be unsigned integers, [`U256`]s or
/// field elements. One that is not below the field's modulus is an error; nothing is reduced.
#[derive(Clone, Copy)]
pub struct Hash {
    entry: &'static Entry,
    follows_inputs: bool,
    backend: Backend,
}

impl Hash {
    /// Finds a hash by its full or short name, in any letter case.
    pub fn named(name: &str) -> Result<Self> {
        let (entry, follows_inputs) = names::find(name)?;
        Ok(Self { follows_inputs, ..Self::of(entry) })
    }

    /// The whole catalogue.
    pub fn all() -> impl Iterator<Item = Self> {
        ENTRIES.iter().map(Self::of)
    }

    fn of(entry: &'static Entry) -> Self {
        Self { entry, follows_inputs: false, backend: Backend::best() }
    }

    /// The same function, computed on another back end.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// The back end that bulk work runs on.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The full name.
    pub fn name(&self) -> &'static str {
        self.entry.name
    }

    /// The parameters, origin and modes.
    pub fn info(&self) -> HashInfo {
        let (traits, origin) = (self.traits(), self.entry.origin);
        let aliases = ALIASES.iter().filter(|alias| alias.entry == self.name());
        HashInfo {
            name: self.name(),
            aliases: aliases.map(|alias| alias.name).collect(),
            family: origin.family,
            origin: origin.source,
            field: traits.field,
            permutation: traits.permutation,
            digest_elements: traits
                .digest_field()
                .map(|field| traits.digest_bytes / field.element_bytes),
            digest_bytes: traits.digest_bytes,
            modes: self.engine().modes(),
            byte_mode: traits.byte_mode,
            leaf_mode: traits.leaf_mode,
            node_mode: traits.node_mode,
            notes: origin.notes,
        }
    }

    /// Applies the permutation to one state.
    pub fn permute<T: Copy + Into<U256>>(&self, state: &[T]) -> Result<Vec<U256>> {
        let hash = self.for_inputs(state.len(), "permutes", |hash| {
            let permutation = hash.traits().permutation;
            let permutation = permutation.ok_or_else(|| {
                error!(InvalidInput, "{hash} has no permutation of field elements")
            })?;
            Ok(permutation.width..=permutation.width)
        })?;
        let mut bytes = hash.encode(state)?;
        hash.engine().permute(self.backend, &mut bytes)?;
        Ok(hash.digest(&bytes).elements().unwrap_or_default())
    }

    /// Hashes field elements in the default mode, which is the origin's own where it has one.
    pub fn hash<T: Copy + Into<U256>>(&self, inputs: &[T]) -> Result<Digest> {
        self.hash_in_mode("hash", inputs)
    }

    /// Hashes field elements in one of the modes that [`info`](Self::info) lists.
    pub fn hash_in_mode<T: Copy + Into<U256>>(&self, mode: &str, inputs: &[T]) -> Result<Digest> {
        let hash = self.for_inputs(inputs.len(), "hashes", |hash| Ok(hash.mode(mode)?.1.inputs))?;
        hash.engine().hash(self.backend, hash.mode(mode)?.0, &hash.encode(inputs)?)
    }

    /// Hashes a string of bytes.
    pub fn hash_bytes(&self, bytes: &[u8]) -> Result<Digest> {
        self.hash_reader(bytes)
    }

    /// Hashes everything that `input` gives, in constant memory.
    pub fn hash_reader(&self, mut input: impl Read) -> Result<Digest> {
        self.engine().hash_stream(self.backend, &mut input)
    }

    /// Joins two digests as a node of a tree does.
    pub fn compress(&self, left: &Digest, right: &Digest) -> Result<Digest> {
        let children = [self.digest_bytes(left)?, self.digest_bytes(right)?].concat();
        let mut parent = vec![0; children.len() / 2];
        self.engine().hash_nodes(self.backend, &children, &mut parent)?;
        Ok(self.digest(&parent))
    }

    /// The tree digest with these elements.
    pub fn digest_from_elements<T: Copy + Into<U256>>(&self, elements: &[T]) -> Result<Digest> {
        let traits = self.traits();
        let field = traits.digest_field().ok_or_else(|| {
            error!(InvalidInput, "a digest of {self} is bytes, not field elements")
        })?;
        let (expected, found) = (traits.digest_bytes / field.element_bytes, elements.len());
        ensure!(
            found == expected,
            InvalidInput,
            "a digest of {self} has {expected} elements, not {found}"
        );
        Ok(self.digest(&self.encode(elements)?))
    }

    /// The tree digest whose [`Digest::as_le_bytes`] these are.
    pub fn digest_from_le_bytes(&self, bytes: &[u8]) -> Result<Digest> {
        let (expected, found) = (self.traits().digest_bytes, bytes.len());
        ensure!(
            found == expected,
            InvalidInput,
            "a digest of {self} has {expected} bytes, not {found}"
        );
        let digest = self.digest(bytes);
        digest.elements().map_or(Ok(digest), |elements| self.digest_from_elements(&elements))
    }

    pub(crate) fn engine(&self) -> &'static dyn Engine {
        self.entry.engine
    }

    pub(crate) fn traits(&self) -> Traits {
        self.engine().traits()
    }

    pub(crate) fn field(&self) -> Result<FieldInfo> {
        self.traits().field.ok_or_else(|| {
            error!(
                InvalidInput,
                "{self} takes bytes; for field elements use a hash such as {self}-koalabear"
            )
        })
    }

    /// Wraps bytes that the engine made.
    pub(crate) fn digest(&self, bytes: &[u8]) -> Digest {
        Digest::new(bytes, self.traits().digest_field().map(|field| field.element_bytes))
    }

    /// Unwraps a digest that may come from anywhere.
    pub(crate) fn digest_bytes<'a>(&self, digest: &'a Digest) -> Result<&'a [u8]> {
        let same_kind = self.digest_from_le_bytes(digest.as_le_bytes())? == *digest;
        ensure!(same_kind, InvalidInput, "the digest comes from another kind of hash than {self}");
        Ok(digest.as_le_bytes())
    }

    fn encode<T: Copy + Into<U256>>(&self, values: &[T]) -> Result<Vec<u8>> {
        let values: Vec<U256> = values.iter().map(|&value| value.into()).collect();
        let mut bytes = Vec::new();
        self.field()?.encode(&values, &mut bytes)?;
        Ok(bytes)
    }

    fn mode(&self, name: &str) -> Result<(usize, ModeInfo)> {
        self.field()?;
        let mut modes = self.engine().modes();
        let spelling = name.replace('-', "_");
        let Some(index) = modes.iter().position(|mode| mode.name.eq_ignore_ascii_case(&spelling))
        else {
            let names = modes.iter().map(|mode| mode.name).collect::<Vec<_>>().join(", ");
            return Err(error!(
                InvalidInput,
                "{self} has no mode {}; it has {names}",
                quoted(name)
            ));
        };
        Ok((index, modes.swap_remove(index)))
    }

    /// This hash, or the one that its short name stands for, if it accepts `count` inputs.
    fn for_inputs(
        &self,
        count: usize,
        verb: &str,
        accepted: impl Fn(&Self) -> Result<std::ops::RangeInclusive<usize>>,
    ) -> Result<Self> {
        let relatives = ENTRIES
            .iter()
            .filter(|entry| self.follows_inputs && ptr::eq(entry.origin, self.entry.origin));
        let (mut least, mut most) = (usize::MAX, 0);
        for entry in [self.entry].into_iter().chain(relatives) {
            let hash = Self { entry, ..*self };
            let range = accepted(&hash)?;
            if range.contains(&count) {
                return Ok(hash);
            }
            (least, most) = (least.min(*range.start()), most.max(*range.end()));
        }
        let expected = match most {
            _ if least == most => format!("exactly {least}"),
            usize::MAX => format!("at least {least}"),
            _ => format!("{least} to {most}"),
        };
        let short_name =
            ALIASES.iter().find(|alias| self.follows_inputs && alias.entry == self.name());
        let name = short_name.map_or(self.name(), |alias| alias.name);
        Err(error!(InvalidInput, "{name} {verb} {expected} elements, not {count}"))
    }
}

impl Default for Hash {
    fn default() -> Self {
        Self::of(&ENTRIES[0])
    }
}

impl FromStr for Hash {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::named(name)
    }
}

/// Hashes are equal when their full names are, whatever their back ends.
impl PartialEq for Hash {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Hash {}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Hash({self})")
    }
}
