"""Each feature of `bench/run --wide` through the Python package."""

from collections.abc import Callable
from typing import Any

import numpy
from harness import Job, serve, values

import seastack

Work = Callable[[], Any]
Case = dict[str, Any]

TREES = {"lean-imt": seastack.LeanIMT, "imt": seastack.IMT, "codex": seastack.CodexTree, "smt": seastack.SMT}


def prepare(case: Case) -> Job:
    kind = membership if case["input"] in TREES else matrices if case["matrices"] else others
    return kind(case)[case["feature"]], lambda result: result if isinstance(result, bytes) else b""


def matrices(case: Case) -> dict[str, Work]:
    name, indices = case["hash"], case["indices"]
    modulus = min(seastack.info(name)["modulus"], 1 << 32)
    arrays = [
        values(height * width, modulus).astype("u4").reshape(-1, width) for height, width in case["matrices"]
    ]
    first = arrays[0]
    longs, columns, rows = first.astype("i8"), numpy.asfortranarray(first), first[:2000].tolist()
    tree = seastack.commit(arrays, name)
    commitment, proof, each = tree.commitment, tree.open(indices), [tree.open(index) for index in indices]
    text = proof.to_json()

    def sponge() -> Any:
        sponge = seastack.Sponge(name)
        for row in rows:
            sponge.update(row)
        return sponge.digest()

    return {
        "commit": lambda: seastack.commit(arrays, name),
        "commit int64": lambda: seastack.commit(longs, name),
        "commit columns": lambda: seastack.commit(columns, name),
        "open": lambda: tree.open(indices),
        "verify": lambda: commitment.check(proof),
        "verify JSON": lambda: commitment.check(seastack.Proof.from_json(text)),
        "verify each": lambda: list(map(commitment.check, each)),
        "hash each": lambda: [seastack.hash(name, row) for row in rows],
        "hash rows": lambda: seastack.hash_rows(name, first),
        "permute many": lambda: seastack.permute_many(name, first),
        "sponge": sponge,
    }


def membership(case: Case) -> dict[str, Work]:
    name, make, is_sparse = case["hash"], TREES[case["input"]], case["input"] == "smt"
    limbs = values(4 * case["size"], (1 << 64) - 1) & 0x1FFFFFFF1FFFFFFF
    leaves = [int.from_bytes(row.tobytes(), "little") for row in limbs.reshape(-1, 4)]
    given = [(leaf, leaf) for leaf in leaves] if is_sparse else leaves
    places = [leaves[index] if is_sparse else index for index in case["indices"]]
    tree = make(given, hash=name)
    check = tree.check if is_sparse else lambda _, proof: tree.check(proof)
    return {
        "build": lambda: make(given, hash=name),
        "update": lambda: [tree.update(place, leaves[0]) for place in places],
        "prove, verify": lambda: [check(place, tree.prove(place)) for place in places],
    }


def others(case: Case) -> dict[str, Work]:
    name, size = case["hash"], case["size"]
    data, digest = values(size, 256).astype("u1").tobytes(), seastack.hash("circom", [1, 2, 3])
    mode = "sponge" if seastack.info(name)["width"] else None
    return {
        "commit bytes": lambda: seastack.commit_bytes(data, name),
        "hash bytes": lambda: seastack.hash_bytes(name, data, mode=mode),
        "identify": lambda: seastack.identify(digest, range(1, size + 1)),
    }


if __name__ == "__main__":
    serve(prepare)
