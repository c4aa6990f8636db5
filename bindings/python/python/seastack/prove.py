"""What `seastack prove` proves, with the same bytes. **The proofs are not zero-knowledge.**

`seastack.check` checks them. A proof that is interrupted by Ctrl-C runs to its end in the background.
"""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict, Unpack

from . import _native
from ._files import Path, contents
from ._native import DEFAULT_MAX_WORK, Commitment, FileKind, Proof
from ._statements import Statement
from ._types import Bytes, Digest, Ints

__all__ = [
    "Proven",
    "Settings",
    "Table",
    "factorial",
    "hashes",
    "join",
    "membership",
    "recursion",
    "size_recursion",
]


class Settings(TypedDict, total=False):
    """The keywords that every way to prove takes."""

    security: int
    """The proven bits, 100 by default."""
    system: Literal["auto", "fri", "whir", "binary"]
    """By default, the better one for the claim."""
    log_blowup: int
    """1 to 4. A greater one makes a smaller proof, in more time and memory."""
    max_grinding: int
    """Up to 24 bits of proof of work, 16 by default. More make a slightly smaller proof, in more time."""
    memory_limit: int
    """Refuse a proof that is estimated to need more bytes. By default, what the system has available."""


class Table(NamedTuple):
    """One table of a proof."""

    name: str
    width: int
    height: int
    cost: int
    """Width times height times the height's logarithm."""


@dataclass(frozen=True)
class Proven:
    """A proof, what it proves, and its figures."""

    statement: Statement
    proof: bytes = field(repr=False)
    """The contents of its file."""
    security_bits: int
    system: Literal["fri", "whir", "binary"]
    tables: tuple[Table, ...] = field(repr=False)

    def save(self, proof: Path, statement: Path | None = None, *, force: bool = False) -> None:
        """Write the command's files. Replacing another kind of file takes `force`."""
        files = [] if statement is None else [self.statement._file(statement)]
        _native.save_files([(proof, FileKind.PROOF, self.proof), *files], force)


Inner: TypeAlias = Proven | tuple[Bytes | Path, Statement | Path]
"""What was proved here, or a proof and its statement."""


def hashes(
    hash: str,
    count: int,
    start: Digest | Ints | None = None,
    *,
    commit_hash: str = "blake3",
    **settings: Unpack[Settings],
) -> Proven:
    """Prove where hashing a digest again and again ends. By default it starts from zeros."""
    return _proven(*_native.prove_chain(_native.Settings(**settings), commit_hash, hash, start, count))


def membership(
    commitment: Commitment, proof: Proof, *, commit_hash: str = "blake3", **settings: Unpack[Settings]
) -> Proven:
    """Prove that rows or chunks belong to a commitment, given their Merkle proof."""
    return _proven(*_native.prove_membership(_native.Settings(**settings), commit_hash, commitment, proof))


def factorial(n: int, *, commit_hash: str = "blake3", **settings: Unpack[Settings]) -> Proven:
    """Prove the value of `n!`, for `n` up to 57: a small proof to try recursion on."""
    return _proven(*_native.prove_factorial(_native.Settings(**settings), commit_hash, n))


def recursion(inner: Inner, *, max_work: int = DEFAULT_MAX_WORK, **settings: Unpack[Settings]) -> Proven:
    """Prove that a proof verifies, which proves its statement again. Its commit hash serves both."""
    return _proven(*_native.prove_recursion(_native.Settings(**settings), [_read(inner)], max_work))


def join(
    first: Inner, second: Inner, *, max_work: int = DEFAULT_MAX_WORK, **settings: Unpack[Settings]
) -> Proven:
    """Prove that two proofs with one commit hash verify, which proves the claims of both."""
    inner = [_read(first), _read(second)]
    return _proven(*_native.prove_recursion(_native.Settings(**settings), inner, max_work))


def size_recursion(
    inner: Inner, *, max_work: int = DEFAULT_MAX_WORK, **settings: Unpack[Settings]
) -> tuple[Table, ...]:
    """Run the circuit of `recursion` and give its tables, but prove nothing."""
    tables = _native.size_recursion(_native.Settings(**settings), _read(inner), max_work)
    return tuple(map(Table._make, tables))


def _read(inner: Inner) -> tuple[bytes, _native.Statement]:
    proof, statement = (inner.proof, inner.statement) if isinstance(inner, Proven) else inner
    return contents(proof), Statement._given(statement)._native


def _proven(statement: _native.Statement, proof: bytes, bits: int, system: Any, tables: list[Any]) -> Proven:
    return Proven(Statement._of(statement), proof, bits, system, tuple(map(Table._make, tables)))
