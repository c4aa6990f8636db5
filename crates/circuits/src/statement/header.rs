//! The start of a proof file. `docs/formats.md` defines it.

use seastack::Result;
use seastack::{ensure, error};
use seastack_plonky3::Parameters;
use seastack_prover::file::{read_bytes, read_number, read_parameters, write_parameters};
use seastack_prover::key::Version;

const MAGIC: &[u8] = b"seastack-stark";
const VERSION: u32 = 2;

/// A verifier's work grows with the levels, and no useful proof needs more.
pub(crate) const MAX_LEVELS: usize = 8;

/// The provers' choices. They only tell the verifier what to check, and it works out their security.
pub(crate) struct Header {
    pub extension_degree: usize,
    pub top: Node,
}

/// One proof, with all those that it verifies.
pub(crate) struct Node {
    pub version: Version,
    pub parameters: Parameters,
    /// With none, it proves the statement's next claim.
    pub inner: Vec<Node>,
}

impl Node {
    pub fn new(parameters: Parameters, inner: Vec<Self>) -> Self {
        Self { version: Version::Two, parameters, inner }
    }

    pub fn levels(&self) -> usize {
        1 + self.inner.iter().map(Self::levels).max().unwrap_or(0)
    }

    pub fn claims(&self) -> usize {
        self.inner.iter().map(Self::claims).sum::<usize>().max(1)
    }

    pub fn oldest(&self) -> Version {
        self.inner.iter().map(Self::oldest).fold(self.version, Version::min)
    }

    fn write(&self, file: &mut Vec<u8>) {
        file.extend([self.version as u8, self.inner.len() as u8]);
        write_parameters(self.parameters, file);
        self.inner.iter().for_each(|node| node.write(file));
    }

    /// `outer` is the version of the proof that verifies it, and it may have so many `levels`.
    fn read(file: &mut &[u8], outer: Version, levels: usize) -> Result<Self> {
        ensure!(levels > 0, InvalidProof, "it has more than {MAX_LEVELS} levels");
        let (version, count) = (Version::read(read_bytes(file, 1)?)?, read_number(file, 1)?);
        let most = if version == Version::One { 1 } else { 2 };
        ensure!(version <= outer && count <= most, InvalidProof, "its list of proofs is damaged");
        let parameters = read_parameters(file)?;
        let inner =
            (0..count).map(|_| Self::read(file, version, levels - 1)).collect::<Result<_>>()?;
        Ok(Self { version, parameters, inner })
    }

    /// Version 1 has no joins, and lists its levels from the innermost.
    fn read_version_1(file: &mut &[u8]) -> Result<Self> {
        let (count, mut inner) = (read_number(file, 2)?, Vec::new());
        ensure!(
            (1..=MAX_LEVELS).contains(&count),
            InvalidProof,
            "it has {count} levels, not 1 to {MAX_LEVELS}"
        );
        for _ in 0..count {
            inner = vec![Self { version: Version::One, parameters: read_parameters(file)?, inner }];
        }
        Ok(inner.remove(0))
    }
}

impl Header {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file =
            [MAGIC, &VERSION.to_le_bytes(), &(self.extension_degree as u16).to_le_bytes()].concat();
        self.top.write(&mut file);
        file
    }

    /// Returns the rest of the file too.
    pub fn read(file: &[u8]) -> Result<(Self, &[u8])> {
        ensure!(
            !file.is_empty(),
            InvalidInput,
            "not a proof from `seastack prove`: the file is empty"
        );
        let rest = file.strip_prefix(MAGIC);
        let rest =
            &mut rest.ok_or_else(|| error!(InvalidInput, "not a proof from `seastack prove`"))?;
        let version = read_number(rest, 4)?;
        ensure!(
            (1..=VERSION as usize).contains(&version),
            InvalidInput,
            "the proof has format version {version}, and this release reads versions 1 and {VERSION}"
        );
        let extension_degree = read_number(rest, 2)?;
        let top = if version == 1 {
            Node::read_version_1(rest)?
        } else {
            Node::read(rest, Version::Two, MAX_LEVELS)?
        };
        ensure!(top.version as usize == version, InvalidProof, "its list of proofs is damaged");
        Ok((Self { extension_degree, top }, rest))
    }
}
