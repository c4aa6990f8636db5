#!/usr/bin/env python3
"""Checks that each module of a crate imports only from the layers below it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Lowest first. Modules on one line may not import from each other.
LAYERS = {
    "core": """
        error hashes uint
        arch
        field
        batch
        sha256 vector
        blake3 keccak merkle ntt
        binary permutation
        challenger mode
        chain
        catalogue compact hazmat
    """,
    "binary": """
        error table word
        circuit transcript
        hashes merkle plan
        claims
        protocol
        prover verifier
        tests
    """,
    "seastack": """
        error
        audit cuda digest
        matrix
        hash
        hazmat input merkle
        identify json stream
        membership
        output
        store
    """,
}

CRATES = Path(__file__).parent.parent / "crates"


def first_names(text: str, root: str) -> Iterator[str]:
    """The `a` of each `root::a::x`, and the `a` and `b` of each `root::{a::{x, y}, b}`."""
    for found in re.finditer(rf"(?<![\w:]){root}::(\w+|\{{[^;]*)", text):
        paths = found[1].removeprefix("{")
        while (flat := re.sub(r"\{[^{}]*\}", "", paths)) != paths:
            paths = flat
        yield from re.findall(r"(?:^|,)\s*(\w+)", paths)


def faults(crate: str, layers: str) -> Iterator[str]:
    source = CRATES / crate / "src"
    level = {name: n for n, line in enumerate(layers.splitlines()) for name in line.split()}
    # `crate::Mode` stands for the module from which lib.rs takes it.
    exports = re.findall(
        r"^pub use (?:self::)?(\w+)::([^;]*);", (source / "lib.rs").read_text(), re.MULTILINE
    )
    home = {name: module for module, names in exports for name in re.findall(r"\b\w+\b(?!::)", names)}

    for path in sorted(source.rglob("*.rs")):
        parts = path.relative_to(source).with_suffix("").parts
        if parts == ("lib",):
            continue
        if parts[0] not in level:
            yield f"{path}: `{parts[0]}` is in no layer"
            continue
        code = re.sub(r"//.*", "", path.read_text().split("#[cfg(test)]\nmod tests {")[0])
        to_root = "::".join(["super"] * (len(parts) - (parts[-1] == "mod")))
        for name in {*first_names(code, "crate"), *first_names(code, to_root)}:
            used = name if name in level else home.get(name, parts[0])
            if used != parts[0] and level.get(used, -1) >= level[parts[0]]:
                yield f"{path}: `{parts[0]}` imports from `{used}`, which is not below it"


if __name__ == "__main__":
    sys.exit("\n".join(fault for crate in LAYERS.items() for fault in faults(*crate)) or None)
