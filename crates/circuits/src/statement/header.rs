//! The start of a proof file. `docs/formats.md` defines it.

use seastack::Result;
use seastack::{ensure, error};
use seastack_prover::file::{Protocol, read_number};

pub(crate) const FORMAT: &str = "seastack-stark";
const MAGIC: &[u8] = FORMAT.as_bytes();

/// The version of a file whose proof is over binary fields. Nothing else of this header follows it.
const BINARY_VERSION: usize = 4;

pub(crate) fn binary_header() -> Vec<u8> {
    [MAGIC, &(BINARY_VERSION as u32).to_le_bytes()].concat()
}

/// The most levels of recursion in one proof. A verifier's work grows with them, and no useful proof needs more.
pub const MAX_LEVELS: usize = 8;

/// The provers' choices. They only tell the verifier what to check, and it works out their security.
pub(crate) struct Header {
    pub extension_degree: usize,
    pub top: Node,
}

/// One proof, with all those that it verifies.
pub(crate) struct Node {
    pub protocol: Protocol,
    /// With none, it proves the statement's next claim.
    pub inner: Vec<Node>,
}

impl Node {
    pub fn levels(&self) -> usize {
        1 + self.inner.iter().map(Self::levels).max().unwrap_or(0)
    }

    /// The proofs that verify no other, in the order of their claims.
    pub fn of_claims(&self) -> Vec<&Self> {
        if self.inner.is_empty() {
            vec![self]
        } else {
            self.inner.iter().flat_map(Self::of_claims).collect()
        }
    }

    /// The latest version among the proofs, which is that of their file.
    fn version(&self) -> usize {
        self.inner.iter().map(Self::version).fold(self.protocol.version(), usize::max)
    }

    fn write(&self, file: &mut Vec<u8>) {
        file.extend([self.protocol.version() as u8, self.inner.len() as u8]);
        self.protocol.write_parameters(file);
        self.inner.iter().for_each(|node| node.write(file));
    }

    /// It may have so many `levels`.
    fn read(file: &mut &[u8], levels: usize) -> Result<Self> {
        ensure!(levels > 0, InvalidProof, "it has more than {MAX_LEVELS} levels");
        let (version, count) = (read_number(file, 1)?, read_number(file, 1)?);
        ensure!(count <= 2, InvalidProof, "its list of proofs is damaged");
        let protocol = Protocol::read(version, file)?;
        let inner = (0..count).map(|_| Self::read(file, levels - 1)).collect::<Result<_>>()?;
        let node = Self { protocol, inner };
        let fits = version > 1 || count <= 1 && node.version() == 1;
        ensure!(fits, InvalidProof, "its list of proofs is damaged");
        Ok(node)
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
            inner = vec![Self { protocol: Protocol::read(1, file)?, inner }];
        }
        Ok(inner.remove(0))
    }
}

impl Header {
    pub fn to_bytes(&self) -> Vec<u8> {
        let (version, degree) = (self.top.version() as u32, self.extension_degree as u16);
        let mut file = [MAGIC, &version.to_le_bytes(), &degree.to_le_bytes()].concat();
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
            (1..=BINARY_VERSION).contains(&version),
            InvalidInput,
            "the proof has format version {version}, and this release reads versions 1 to {BINARY_VERSION}"
        );
        ensure!(
            version != BINARY_VERSION,
            InvalidInput,
            "a proof over binary fields has no key, and no recursion takes it; for either, prove the claim with \
             `--system fri` or `System::Fri`"
        );
        let extension_degree = read_number(rest, 2)?;
        let top =
            if version == 1 { Node::read_version_1(rest)? } else { Node::read(rest, MAX_LEVELS)? };
        ensure!(top.version() == version, InvalidProof, "its list of proofs is damaged");
        Ok((Self { extension_degree, top }, rest))
    }
}
