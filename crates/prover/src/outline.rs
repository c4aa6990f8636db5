//! The sizes in the proof that ends a file, checked before the proof is decoded or any key derived.
//!
//! Decoding takes a file's word for the length of each list, and an empty list takes one byte in the
//! file but 24 in memory. So the file is first walked without keeping its values. That passes only a
//! proof in which every query opens every column, and then decoding takes a few times its size.

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use p3_field::ExtensionField;
use p3_fri::fold_schedule;
use seastack_plonky3::Parameters;
use serde::de::DeserializeOwned;

use crate::erased::{self, ByDigest};
use crate::error::{ensure, error};
use crate::key::Size;
use crate::{Error, Proof, ProofField, Result};

/// No field has room for as many folds.
const MAX_FOLDS: usize = 32;

/// The memory to decode a proof and to run its AIRs, for each byte of the file.
#[cfg(feature = "prove")]
const DECODED_BYTES: u128 = 4;

/// A proof that agrees with itself and with its parameters, and what it says of its tables.
pub struct Outline<'a, F, E> {
    bytes: &'a [u8],
    tables: Vec<Columns>,
    log_heights: Vec<usize>,
    fields: PhantomData<(F, E)>,
}

/// The widths of one table's matrices, in elements of the base field, and the chunks of its quotient.
struct Columns {
    main: usize,
    known: usize,
    lookup: usize,
    chunks: usize,
}

impl<'a, F: ProofField, E: ExtensionField<F>> Outline<'a, F, E> {
    /// Walks Plonky3's `BatchProof` as postcard writes it. The parameters must be in range.
    pub fn read(
        bytes: &'a [u8],
        hash: erased::Hash<F>,
        parameters: Parameters,
        max_tables: usize,
    ) -> Result<Self> {
        let mut walk = Walk::<F, E> { rest: bytes, hash, parameters, extension: PhantomData };
        walk.root()?;
        let has_lookups = walk.option(Walk::root)?.is_some();
        walk.root()?;
        require(walk.option(Walk::root)?.is_none(), "a commitment to a mask")?;
        let tables = walk.list(max_tables, Walk::table)?;
        require(has_lookups == tables.iter().any(|it| it.lookup > 0), "stray lookups")?;
        let log_arities = walk.fri(&tables)?;
        let totals = walk.list(max_tables, |walk| walk.option(Walk::take::<E>))?;
        let log_heights = walk.list(max_tables, Walk::take::<usize>)?;
        // The witnesses of the proofs of work before the lookups and the out-of-domain point.
        walk.take::<(Option<F>, F)>()?;

        let count = tables.len();
        require(totals.len() == count && log_heights.len() == count, "a wrong number of tables")?;
        let room = 1..=F::TWO_ADICITY - parameters.log_blowup;
        require(log_heights.iter().all(|log| room.contains(log)), "a table of no possible height")?;
        let mut heights: Vec<_> =
            log_heights.iter().map(|log| log + parameters.log_blowup).collect();
        heights.sort_unstable_by(|a, b| b.cmp(a));
        heights.dedup();
        let schedule = fold_schedule(&heights, parameters.log_blowup, parameters.max_log_arity);
        require(log_arities == schedule, "other folds than its tables need")?;

        let outline = Self { bytes, tables, log_heights, fields: PhantomData };
        let fits = bytes.len() <= outline.max_bytes(parameters);
        ensure!(fits, InvalidProof, "the file is too long for this statement");
        ensure!(walk.rest.is_empty(), InvalidProof, "the file goes on after the proof");
        // Asking what is available may start the threads, which take more room than a small proof.
        #[cfg(feature = "prove")]
        if bytes.len() > 1 << 20 {
            crate::memory::check(DECODED_BYTES * bytes.len() as u128, None)?;
        }
        Ok(outline)
    }

    /// Refuses a proof whose tables have other heights.
    pub fn check_heights(&self, log_heights: &[usize]) -> Result<()> {
        let is_same = self.log_heights == log_heights;
        ensure!(is_same, InvalidProof, "its tables do not have the statement's heights");
        Ok(())
    }

    /// Decodes the proof, unless its tables have other widths than these.
    pub fn decode(self, sizes: &[Size]) -> Result<Proof<F, E>> {
        let expected = sizes.iter().map(|it| (it.main, it.known, it.lookup));
        let fits = self.tables.iter().map(|it| (it.main, it.known, it.lookup)).eq(expected);
        if !fits {
            return Err(of_another_statement("its tables have other widths"));
        }
        postcard::from_bytes(self.bytes).map_err(unreadable)
    }

    /// A generous bound, which covers the lists of siblings. An element takes up to 10 bytes, and a
    /// digest up to 50.
    fn max_bytes(&self, parameters: Parameters) -> usize {
        let width = |it: &Columns| it.main + it.known + it.lookup + it.chunks * E::DIMENSION;
        let columns: usize = self.tables.iter().map(width).sum();
        let depth = parameters.log_blowup + self.log_heights.iter().max().unwrap_or(&0);
        let query = columns.saturating_mul(12).saturating_add((depth + 4) * (depth + 8) * 50);
        query.saturating_mul(parameters.queries + 2 * E::DIMENSION)
    }
}

/// A place in a proof's bytes. Each method steps over one part, and returns only its sizes.
struct Walk<'a, F: ProofField, E> {
    rest: &'a [u8],
    hash: erased::Hash<F>,
    parameters: Parameters,
    extension: PhantomData<E>,
}

impl<F: ProofField, E: ExtensionField<F>> Walk<'_, F, E> {
    /// The type must hold no list.
    fn take<T: DeserializeOwned>(&mut self) -> Result<T> {
        let (value, rest) = postcard::take_from_bytes(self.rest).map_err(unreadable)?;
        self.rest = rest;
        Ok(value)
    }

    fn option<T>(&mut self, item: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.take::<bool>()?.then(|| item(self)).transpose()
    }

    /// A list of 1 to `most` items.
    fn list<T>(&mut self, most: usize, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let length = self.take::<usize>()?;
        require((1..=most).contains(&length), "a list of no possible length")?;
        (0..length).map(|_| item(self)).collect()
    }

    /// The length of a list of values. Each takes some bytes, so a false length ends with the file.
    fn values<T: DeserializeOwned>(&mut self) -> Result<usize> {
        let length = self.take()?;
        (0..length).try_for_each(|_| self.take::<T>().map(drop))?;
        Ok(length)
    }

    /// The length of a list of digests, which starts with the number of their type.
    fn digests(&mut self) -> Result<usize> {
        match (self.take::<u32>()?, self.hash) {
            (0, ByDigest::Elements(_)) => self.values::<F::Digest>(),
            (1, ByDigest::Bytes(_)) => self.values::<[u8; 32]>(),
            (2, ByDigest::Words(_)) => self.values::<[u64; 4]>(),
            (3, ByDigest::FiveElements(_)) => self.values::<[F; 5]>(),
            _ => Err(of_another_statement("its digests are not the commit hash's")),
        }
    }

    fn root(&mut self) -> Result<()> {
        require(self.digests()? == 1, "a commitment that is not one root")
    }

    /// The values that are claimed for one table, at the out-of-domain point and at the next.
    fn table(&mut self) -> Result<Columns> {
        let (main, main_next) = (self.values::<E>()?, self.option(Self::values::<E>)?);
        let (known, known_next) =
            (self.option(Self::values::<E>)?, self.option(Self::values::<E>)?);
        let chunks = self.list(1 << self.parameters.log_blowup, Self::values::<E>)?;
        let mask = self.option(Self::values::<E>)?;
        let (lookup, lookup_next) = (self.values::<E>()?, self.values::<E>()?);
        let agree = main_next.is_none_or(|width| width == main)
            && known_next.is_none_or(|width| Some(width) == known)
            && chunks.iter().all(|&width| width == E::DIMENSION)
            && mask.is_none()
            && lookup_next == lookup;
        require(agree, "rows of unequal widths in one table")?;
        Ok(Columns { main, known: known.unwrap_or(0), lookup, chunks: chunks.len() })
    }

    /// The logarithm of each fold's arity.
    fn fri(&mut self, tables: &[Columns]) -> Result<Vec<usize>> {
        // The witnesses are those of the proofs of work before the batching, each fold and the queries.
        self.take::<F>()?;
        let folds = self.list(MAX_FOLDS, Self::root)?.len();
        let witnesses = self.values::<F>()?;

        let widths = |of: fn(&Columns) -> usize| -> Vec<usize> {
            tables.iter().map(of).filter(|&width| width > 0).collect()
        };
        let quotients = vec![E::DIMENSION; tables.iter().map(|it| it.chunks).sum()];
        let trees =
            [widths(|it| it.main), quotients, widths(|it| it.known), widths(|it| it.lookup)];
        let trees: Vec<_> = trees.iter().filter(|widths| !widths.is_empty()).collect();
        require(self.take::<usize>()? == trees.len(), "openings of other trees than its own")?;
        trees.into_iter().try_for_each(|widths| self.tree_opening(widths))?;

        let log_arities = self.list(MAX_FOLDS, Self::fold_opening)?;
        require(log_arities.len() == folds && witnesses <= folds, "a wrong number of folds")?;
        require(self.values::<E>()? == 1, "a last polynomial that is not constant")?;
        self.take::<F>()?;
        Ok(log_arities)
    }

    /// For each query a row of each matrix, and then the siblings of them all.
    fn tree_opening(&mut self, widths: &[usize]) -> Result<()> {
        for _ in 0..self.queries()? {
            require(self.take::<usize>()? == widths.len(), "a query with a wrong number of rows")?;
            for &width in widths {
                require(self.values::<F>()? == width, "an opened row of a wrong width")?;
            }
        }
        self.digests().map(drop)
    }

    /// For each query the other values that fold with its own. It returns the logarithm of the arity.
    fn fold_opening(&mut self) -> Result<usize> {
        let queries = self.queries()?;
        let others = self.values::<E>()?;
        require((others + 1).is_power_of_two(), "a fold of no possible arity")?;
        for _ in 1..queries {
            require(self.values::<E>()? == others, "a fold of several arities")?;
        }
        self.digests()?;
        Ok((others + 1).ilog2() as usize)
    }

    fn queries(&mut self) -> Result<usize> {
        let (found, claimed) = (self.take::<usize>()?, self.parameters.queries);
        ensure!(found == claimed, InvalidProof, "it claims {claimed} queries, and answers {found}");
        Ok(found)
    }
}

fn require(holds: bool, otherwise: &str) -> Result<()> {
    ensure!(holds, InvalidProof, "the file is damaged: it has {otherwise}");
    Ok(())
}

fn of_another_statement(cause: &str) -> Error {
    error!(InvalidProof, "it does not prove this statement ({cause})")
}

fn unreadable(cause: postcard::Error) -> Error {
    match cause {
        postcard::Error::DeserializeUnexpectedEnd => error!(InvalidProof, "the file is truncated"),
        _ => error!(InvalidProof, "the file is damaged, or is over another field"),
    }
}
