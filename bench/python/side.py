"""Either side of a comparison in Python. It answers as those in Rust do; see harness/src/lib.rs."""

import sys
from typing import Any

import light_poseidon_python
import numpy
from harness import Job, serve, values

import seastack

HASHES = 512


def prepare(case: dict[str, Any]) -> Job:
    name = case["hash"]
    match case["work"]["python"]:
        case "hash":
            # The peer's fastest call: a prepared hasher, on words, that gives bytes.
            pairs = values(2 * HASHES, 1 << 63).reshape(-1, 2).tolist()
            if "peer" in sys.argv:
                theirs = light_poseidon_python.Hasher(2).hash_raw
                return lambda: [theirs(pair) for pair in pairs], lambda digests: digests[-1][::-1]
            ours = seastack.hash
            return lambda: [ours(name, pair) for pair in pairs], lambda digests: little_endian(digests[-1])
        case {"tree": {"log_leaves": log_leaves}}:
            limbs = values(4 << log_leaves, 1 << 61).reshape(-1, 4)
            leaves = [int.from_bytes(row.tobytes(), "little") for row in limbs]
            return lambda: seastack.LeanIMT(leaves, name).root, little_endian
        case {"commit": size}:
            array = matrix(name, **size)
            return lambda: seastack.commit(array, name).root, lambda root: numpy.array(root, "<u4").tobytes()
        case {"rows": size}:
            array = matrix(name, **size)
            return lambda: seastack.hash_rows(name, array), lambda digests: digests[-1].tobytes()
    raise ValueError(f"this side cannot run {case}")


def matrix(name: str, log_rows: int, width: int) -> Any:
    return values(width << log_rows, seastack.info(name)["modulus"]).astype(numpy.uint32).reshape(-1, width)


def little_endian(value: int) -> bytes:
    return value.to_bytes(32, "little")


if __name__ == "__main__":
    serve(prepare)
