"""Many hashes in one call, on every core and with vector instructions."""

from typing import Any

from . import _native
from ._arrays import is_array, table
from ._types import Matrix


def hash_rows(name: str, rows: Matrix, *, mode: str | None = None) -> Any:
    """Hash each row, as `hash` does.

    The result is a list of digests. For an array it is an array with a digest in each row, unless the
    field's elements are too large for NumPy.
    """
    given = table(rows)
    info = _native.info(name)
    size = info["element_bytes"] if info["digest_elements"] else 1
    return _unpack(_native.hash_rows(name, given, mode, is_array(rows)), given.height, size)


def permute_many(name: str, states: Matrix) -> Any:
    """Permute each row, as `permute` does. The result is a list or an array, as for `hash_rows`."""
    given = table(states)
    permuted = _native.permute_rows(name, given, is_array(states))
    return _unpack(permuted, given.height, _native.info(name)["element_bytes"] or 1)


def _unpack(results: list[Any] | bytearray, height: int, size: int) -> Any:
    if isinstance(results, list):
        return results

    import numpy

    return numpy.frombuffer(results, f"<u{size}").reshape(height, -1 if height else 0)
