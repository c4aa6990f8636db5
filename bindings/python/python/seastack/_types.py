"""The types that the package's signatures share."""

from collections.abc import Iterable
from typing import Any, Protocol, SupportsIndex, TypeAlias

Digest: TypeAlias = int | tuple[int, ...] | bytes
"""One field element, several, or the output of a hash of bytes."""

Ints: TypeAlias = Iterable[SupportsIndex]
Bytes: TypeAlias = bytes | bytearray | memoryview


class Array(Protocol):
    """A NumPy array, or anything that turns into one."""

    def __array__(self) -> Any: ...


Matrix: TypeAlias = Array | Iterable[Ints]
