"""What a proof is about, and checking that it is proved."""

from dataclasses import dataclass
from typing import TypeAlias

from . import _native
from ._files import Document, Key, Path, contents, key_contents
from ._native import DEFAULT_MAX_WORK, DEFAULT_SECURITY, MAX_LEVELS, Commitment, FileKind
from ._types import Bytes, Digest


@dataclass(frozen=True)
class Chain:
    """Hashing `start`, and each digest again, gives `end` after `count` hashes."""

    hash: str
    count: int
    start: Digest
    end: Digest


@dataclass(frozen=True)
class Membership:
    """The openings are rows of the committed matrices, or chunks of the committed file."""

    commitment: Commitment
    openings: dict[int, list[list[int]]] | dict[int, bytes]
    """By index, a list with one row of each matrix, or the chunk."""


@dataclass(frozen=True)
class Factorial:
    """`n!` is `result`. It is a small claim to try recursion on."""

    n: int
    result: int


Claim: TypeAlias = Chain | Membership | Factorial

_CLAIMS = {kind.__name__: kind for kind in (Chain, Membership, Factorial)}


class Statement(Document):
    """One claim, or those of a join in their order, and the hash with which its proof commits."""

    _kind, _native_class = FileKind.STATEMENT, _native.Statement
    _native: "_native.Statement"

    def __init__(self, *claims: Claim, commit_hash: str = "blake3") -> None:
        """Refuse claims that no circuit fits. It does not find out whether they are true."""
        self._native = _native.Statement(claims, commit_hash)

    @property
    def claims(self) -> list[Claim]:
        """A copy of the claims."""
        return [_CLAIMS[kind](*fields) for kind, *fields in self._native.claims()]

    @property
    def commit_hash(self) -> str:
        """The full name of the hash of the proof's own trees and challenges."""
        return self._native.commit_hash()

    def __repr__(self) -> str:
        return f"Statement({', '.join(map(repr, self.claims))}, commit_hash={self.commit_hash!r})"


@dataclass(frozen=True)
class Checked:
    """What a valid proof rests on."""

    security_bits: int
    """The proven bits of its weakest level."""
    commit_hash: str
    key: Key | None
    """The key that was given, or with `keep_key` the one that was derived."""

    @staticmethod
    def _of(bits: int, commit_hash: str, key: bytes | None) -> "Checked":
        return Checked(bits, commit_hash, None if key is None else Key(key))


def check(
    proof: Bytes | Path,
    statement: Statement | Path,
    *,
    commitment: Commitment | None = None,
    security: int = DEFAULT_SECURITY,
    max_levels: int = MAX_LEVELS,
    max_work: int = DEFAULT_MAX_WORK,
    key: Key | Path | None = None,
    keep_key: bool = False,
) -> Checked:
    """Raise `InvalidProof` unless the proof proves the statement, as `seastack check` does.

    **The statement is trusted**, so read its claims or write it yourself. With a `commitment`, every claim
    must be of membership in that. A trusted `key` saves deriving one, and `keep_key` returns the one derived.
    """
    given = Statement._given(statement)
    if commitment is not None:
        given._native.check_is_about(commitment)
    limits = security, max_levels, max_work
    bits, kept = _native.check_proof(contents(proof), given._native, limits, key_contents(key), keep_key)
    return Checked._of(bits, given.commit_hash, kept)
