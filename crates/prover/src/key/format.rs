//! A key as a file, and as the start of a transcript. `docs/formats.md` defines both.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use seastack_air::{Parts, Program};
use seastack_core::Blake3;

use super::limits::check_limits;
use super::verifying::Contents;
use super::{TableKey, Version};
use crate::erased::{self, Cap};
use crate::error::{ensure, error};
use crate::file::{numbers, read_bytes, read_number, read_parameters, write_parameters};
use crate::{Error, ProofField, Result};

const MAGIC: &[u8] = b"seastack-key";
const FORMAT_VERSION: u32 = 1;

/// No key file is longer, so a reader may stop here.
pub const MAX_KEY_BYTES: usize = 16 << 20;

impl<F: ProofField> Contents<F> {
    /// The elements that a proof's transcript starts with. Those of version 1 start with a number that is not 0.
    pub fn opening(&self) -> Vec<F> {
        let numbers: Vec<usize> = match self.version {
            Version::One => {
                let (mut parameters, name) = (self.parameters, self.name.bytes().map(usize::from));
                numbers(&mut parameters)
                    .map(|it| *it)
                    .into_iter()
                    .chain([name.len()])
                    .chain(name)
                    .collect()
            }
            Version::Two => {
                let digest = Blake3::PLAIN.hash(&self.body());
                let limbs =
                    digest.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair).into());
                [0, Version::Two as usize].into_iter().chain(limbs).collect()
            }
        };
        numbers.into_iter().map(F::from_usize).collect()
    }

    /// All but the bits of security, which a better bound may raise without changing any proof.
    pub fn body(&self) -> Vec<u8> {
        let mut body = Vec::new();
        write_parameters(self.parameters, &mut body);
        let tables = self.tables.iter().map(|it| (it.log_height, it.log_chunks, &**it.program));
        let tables: Vec<(usize, usize, &Parts<F>)> = tables.collect();
        let rest =
            (erased::name(self.hash), self.extension_degree, &self.name, &self.known_root, tables);
        postcard::to_extend(&rest, body).expect("a key serialises")
    }

    fn file(&self) -> Vec<u8> {
        let numbers = [self.version as u16, self.bits as u16].map(u16::to_le_bytes);
        [MAGIC, &FORMAT_VERSION.to_le_bytes(), numbers.as_flattened(), &self.body()].concat()
    }

    pub fn digest(&self) -> [u8; 32] {
        Blake3::PLAIN.hash(&self.file())
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        check_limits(self.tables.iter().map(|table| &*table.program))?;
        let file = self.file();
        check_length(&file)?;
        Ok(file)
    }

    pub fn from_bytes(file: &[u8], extension_degree: usize) -> Result<Self> {
        let rest =
            file.strip_prefix(MAGIC).ok_or_else(|| error!(InvalidInput, "not a verifying key"))?;
        check_length(file)?;
        // The readers that keys share with proofs speak of a proof that does not verify.
        let key =
            Self::read(rest, extension_degree).map_err(|cause| error!(InvalidInput, "{cause}"))?;
        // Otherwise two files could hold one key, and the digest would not be that of this file.
        ensure!(
            key.file() == file,
            InvalidInput,
            "the key is damaged: it is not written in its shortest form"
        );
        Ok(key)
    }

    fn read(mut rest: &[u8], extension_degree: usize) -> Result<Self> {
        let format = read_number(&mut rest, 4)?;
        ensure!(
            format == FORMAT_VERSION as usize,
            InvalidInput,
            "the key has format version {format}, and this release reads only version {FORMAT_VERSION}"
        );
        let version = Version::read(read_bytes(&mut rest, 2)?)?;
        let (bits, parameters) = (read_number(&mut rest, 2)?, read_parameters(&mut rest)?);
        let ((hash, degree), rest): ((&str, usize), _) =
            postcard::take_from_bytes(rest).map_err(unreadable)?;
        let hash = erased::named::<F>(hash).map_err(|_| {
            error!(
                InvalidInput,
                "the key's hash is {:.60}, which does not commit to {}",
                hash.escape_debug().collect::<String>(),
                F::NAME
            )
        })?;
        let is_same = degree == extension_degree;
        ensure!(
            is_same,
            InvalidInput,
            "the key is over an extension of degree {degree}, not {extension_degree}"
        );

        type Rest<F> = (String, Option<Cap<F>>, Vec<(usize, usize, Parts<F>)>);
        let (name, known_root, stored): Rest<F> = postcard::from_bytes(rest).map_err(unreadable)?;
        let mut programs = Vec::new();
        for (index, (log_height, log_chunks, parts)) in stored.into_iter().enumerate() {
            let program = Program::new(parts).map_err(|cause| Error::in_table(index, cause))?;
            program.check_height(log_height).map_err(|cause| Error::in_table(index, cause))?;
            let most = F::TWO_ADICITY.min(usize::BITS as usize - 2) - parameters.log_blowup;
            if !(1..=most).contains(&log_height) || log_chunks > parameters.log_blowup {
                return Err(Error::in_table(
                    index,
                    "its height or its degree does not fit the blow-up",
                ));
            }
            programs.push((Arc::new(program), log_height, log_chunks));
        }
        check_limits(programs.iter().map(|it| &*it.0))?;
        let has_known = programs.iter().any(|it| it.0.shape.known_width > 0);
        let fits = known_root
            .as_ref()
            .map_or(!has_known, |root| has_known && erased::is_root_of(root, hash));
        ensure!(fits, InvalidInput, "the key is damaged: its commitment does not fit its tables");
        let tables = programs
            .into_iter()
            .map(|(program, height, chunks)| TableKey::new(program, height, chunks));
        Ok(Self {
            version,
            hash,
            extension_degree,
            parameters,
            bits,
            name,
            known_root,
            tables: tables.collect(),
        })
    }
}

impl Version {
    /// From a little-endian number.
    pub fn read(mut bytes: &[u8]) -> Result<Self> {
        let length = bytes.len();
        match read_number(&mut bytes, length)? {
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            other => Err(error!(
                InvalidProof,
                "it has a proof of version {other}, and this release knows 1 and 2"
            )),
        }
    }
}

fn check_length(file: &[u8]) -> Result<()> {
    ensure!(
        file.len() <= MAX_KEY_BYTES,
        InvalidInput,
        "a key file has up to {MAX_KEY_BYTES} bytes"
    );
    Ok(())
}

fn unreadable(cause: postcard::Error) -> Error {
    match cause {
        postcard::Error::DeserializeUnexpectedEnd => error!(InvalidInput, "the file is truncated"),
        _ => error!(InvalidInput, "the key is damaged"),
    }
}
