import dataclasses
import json
import random

import numpy as np
import pytest

import seastack
from known import KOALABEAR, ROOT
from seastack import Chain, Factorial, InvalidProof, Key, Membership, Statement, check, prove

STORED = ROOT / "crates/circuits/tests/stored"
HASH = "poseidon2-koalabear-t16-plonky3"
MATRIX = np.arange(37 * 3).reshape(37, 3)

# Recursion takes time for each query of the inner proof.
WEAK = {"security": 10, "max_grinding": 0}


@pytest.fixture(scope="module")
def chain():
    return prove.hashes(HASH, 20, range(8))


@pytest.fixture(scope="module")
def pair():
    return [prove.hashes(HASH, count, commit_hash=HASH, **WEAK) for count in (3, 5)]


@pytest.mark.parametrize("system", ["fri", "whir"])
def test_a_chain_ends_where_hashing_does(system):
    proven, end = prove.hashes(HASH, 20, range(8), system=system, security=110), range(8)
    for _ in range(20):
        end = seastack.hash(HASH, end)
    own = Statement(Chain(HASH, 20, tuple(range(8)), end))
    assert (proven.statement, proven.statement.claims[0].end, proven.system) == (own, end, system)
    checked = check(proven.proof, own, security=110)
    assert checked == seastack.Checked(proven.security_bits, "blake3-koalabear", None)
    assert all(table.cost >= table.width * table.height > 0 for table in proven.tables)


def test_a_chain_of_bytes():
    [claim] = prove.hashes("blake3", 1, b"a" * 32, **WEAK).statement.claims
    assert (claim.start, claim.end) == (b"a" * 32, seastack.hash_bytes("blake3", b"a" * 32))


def test_hashes_of_bits_go_to_the_binary_system():
    tree = seastack.commit(MATRIX, hash="blake3-koalabear")
    for proven in (prove.hashes("sha256", 3), prove.membership(tree.commitment, tree.open([36, 2]))):
        assert proven.system == "binary"
        assert check(proven.proof, proven.statement).security_bits == 100


def test_membership_in_a_file():
    tree = seastack.commit_bytes(b"ab" * 1025, "sha256")
    proven = prove.membership(tree.commitment, tree.open(2))
    assert proven.statement.claims == [Membership(tree.commitment, {2: b"ab"})]
    check(proven.proof, Statement(Membership(tree.commitment, {2: b"ab"})), commitment=tree.commitment)
    with pytest.raises(InvalidProof):
        check(proven.proof, Statement(Membership(tree.commitment, {2: b"ac"})))


def test_membership_is_of_one_commitment_and_its_rows(chain):
    tree, other = seastack.commit(MATRIX), seastack.commit(MATRIX + 1)
    proven = prove.membership(tree.commitment, tree.open([36, 2]))
    rows = {36: [[108, 109, 110]], 2: [[6, 7, 8]]}
    assert proven.statement.claims == [Membership(tree.commitment, rows)]
    check(proven.proof, Statement(Membership(tree.commitment, rows)), commitment=tree.commitment)
    for forged in (Membership(other.commitment, rows), Membership(tree.commitment, rows | {2: [[6, 7, 9]]})):
        with pytest.raises(InvalidProof):
            check(proven.proof, Statement(forged))
    for it in (proven, chain):
        with pytest.raises(InvalidProof, match="not about that commitment"):
            check(it.proof, it.statement, commitment=other.commitment)
    with pytest.raises(InvalidProof):
        prove.membership(other.commitment, tree.open(2))


def test_another_statement_fails(chain):
    [claim] = chain.statement.claims
    forged = [
        dataclasses.replace(claim, **it) for it in ({"count": 21}, {"start": claim.end}, {"end": claim.start})
    ]
    for statement in (*map(Statement, forged), Statement(claim, commit_hash=HASH), Statement(claim, claim)):
        with pytest.raises(InvalidProof):
            check(chain.proof, statement)


def test_a_changed_proof_fails(chain):
    proof = chain.proof
    for at in random.Random(1).sample(range(32, len(proof)), 30):
        with pytest.raises(InvalidProof):
            check(proof[:at] + bytes([proof[at] ^ 1]) + proof[at + 1 :], chain.statement)
    for resized in (proof[:-1], proof[:100], proof + b"\0"):
        with pytest.raises(InvalidProof):
            check(resized, chain.statement)


def test_a_weak_proof_passes_only_if_asked(pair):
    with pytest.raises(InvalidProof, match="100"):
        check(pair[0].proof, pair[0].statement)
    assert check(pair[0].proof, pair[0].statement, security=10).security_bits == pair[0].security_bits


def test_recursion_and_its_limits(pair):
    outer = prove.recursion(pair[0], **WEAK)
    assert outer.statement == pair[0].statement and outer.proof != pair[0].proof
    assert outer.tables == prove.size_recursion((pair[0].proof, pair[0].statement), **WEAK)
    check(outer.proof, outer.statement, security=10)
    for limit, cause in [({"max_levels": 1}, "2 levels"), ({"max_work": 0}, "work")]:
        with pytest.raises(InvalidProof, match=cause):
            check(outer.proof, outer.statement, security=10, **limit)
    with pytest.raises(InvalidProof):
        prove.recursion((pair[0].proof, pair[1].statement), **WEAK)


def test_a_join_proves_both_claims_in_their_order(pair):
    joined, claims = prove.join(*pair, **WEAK), [it.statement.claims[0] for it in pair]
    assert joined.statement == Statement(*claims, commit_hash=HASH)
    key = check(joined.proof, joined.statement, security=10, keep_key=True).key
    assert check(joined.proof, joined.statement, security=10, key=key).key == key
    for given in (None, key):
        with pytest.raises(ValueError):
            check(joined.proof, Statement(*claims[::-1], commit_hash=HASH), security=10, key=given)


@pytest.mark.parametrize("name", ["chain-v3", "membership-v3", "join-v3"])
def test_a_statement_is_made_again_from_its_claims(name):
    path = STORED / f"{name}.json"
    statement = Statement.load(path)
    assert (
        Statement(*statement.claims, commit_hash=statement.commit_hash).to_json() == path.read_text().strip()
    )


@pytest.mark.parametrize("name", ["chain-v1", "chain-v2", "chain-v3", "membership-v3", "factorial-v1"])
def test_stored_proofs_verify(name):
    assert check(STORED / f"{name}.proof", STORED / f"{name}.json", security=1).security_bits >= 1


def test_a_stored_key_is_the_one_that_is_derived():
    proof, statement, key = (STORED / f"join-v3.{it}" for it in ("proof", "json", "key"))
    assert check(proof, statement, security=1, keep_key=True).key == Key.load(key)
    assert check(proof, statement, security=1, key=key).key == Key.load(key)


def test_the_command_makes_and_takes_the_same_files(command, folder):
    weak = f"--security 20 --log-blowup 2 --system fri --commit-hash {HASH}"
    options = {"security": 20, "log_blowup": 2, "system": "fri", "commit_hash": HASH}
    np.save("m.npy", MATRIX)
    tree = seastack.commit(MATRIX)
    command("commit --matrix m.npy --tree m.tree")
    cases = {
        "a": (f"hashes --hash {HASH} --count 9 {weak}", prove.hashes(HASH, 9, **options)),
        "b": (
            f"membership --matrix m.npy --tree m.tree --index 3 30 {weak}",
            prove.membership(tree.commitment, tree.open([3, 30]), **options),
        ),
        "c": ("hashes --hash sp1 --count 70 --start 1,2,3,4,5,6,7,8", prove.hashes("sp1", 70, range(1, 9))),
    }
    for name, (line, proven) in cases.items():
        figures = json.loads(command(f"prove {line} --out {name}.proof --statement {name}.json --json"))
        assert (figures["system"], figures["security_bits"]) == (proven.system, proven.security_bits)
        proven.save("own.proof", "own.json")
        for suffix in ("proof", "json"):
            assert (folder / f"own.{suffix}").read_bytes() == (folder / f"{name}.{suffix}").read_bytes()

    prove.join(("a.proof", "a.json"), ("b.proof", "b.json"), security=20).save("ab.proof", "ab.json")
    command("check ab.proof --statement ab.json --security 20 --save-key theirs.key")
    check("ab.proof", "ab.json", security=20, key="theirs.key").key.save("own.key")
    digest = Key.load("own.key").digest.hex()
    assert digest in command("check ab.proof --statement ab.json --security 20 --key own.key")


def test_saving_keeps_other_files(chain, folder):
    (folder / "notes").write_text("mine")
    chain.save("a.proof", "a.json")
    chain.save("a.proof", "a.json")
    for paths in (["notes"], ["a.json"], ["b.proof", "notes"]):
        with pytest.raises(FileExistsError, match="force=True"):
            chain.save(*paths)
    with pytest.raises(ValueError, match="two files"):
        chain.save("b.proof", "./b.proof")
    assert sorted(it.name for it in folder.iterdir()) == ["a.json", "a.proof", "notes"]
    assert (folder / "notes").read_text() == "mine"
    chain.save("notes", force=True)
    check("notes", folder / "a.json")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: prove.hashes(HASH, 0), "at least one hash"),
        (lambda: prove.hashes(HASH, -1), "negative"),
        (lambda: prove.hashes(HASH, 2.0), "float"),
        (lambda: prove.hashes(HASH, 2**63), "memory|up to|too"),
        (lambda: prove.hashes(HASH, 1 << 16, memory_limit=1000), "GiB of memory"),
        (lambda: prove.hashes(HASH, 2, [1]), "8 elements"),
        (lambda: prove.hashes(HASH, 2, [KOALABEAR] * 8), "not below"),
        (lambda: prove.hashes("circom", 2), "circom"),
        (lambda: prove.hashes(HASH, 2, system="groth16"), "groth16"),
        (lambda: prove.hashes(HASH, 2, security=0), "at least 1 bit"),
        (lambda: prove.hashes(HASH, 2, security=2**63), "bits"),
        (lambda: prove.hashes(HASH, 2, log_blowup=5), "1 to 4"),
        (lambda: prove.hashes(HASH, 2, commit_hash="poseidon2-goldilocks-t8-plonky3"), "(?i)goldilocks"),
        (lambda: prove.factorial(58), "57"),
        (lambda: Statement(), "not 0"),
        (lambda: Statement.from_json("{}"), "statement"),
        (lambda: Statement(Membership(seastack.commit(MATRIX).commitment, {37: [[1, 2, 3]]})), "height"),
        (lambda: check(b"text", Statement(Factorial(5, 120))), "not a proof"),
        (lambda: check(STORED / "chain-v3.json", STORED / "chain-v3.proof"), "chain-v3.proof"),
    ],
)
def test_bad_input_is_no_verdict(call, cause):
    with pytest.raises(ValueError, match=cause) as raised:
        call()
    assert raised.type is ValueError


def test_other_mistakes_have_their_own_errors(chain):
    with pytest.raises(TypeError, match="securty"):
        prove.hashes(HASH, 2, securty=128)
    with pytest.raises(TypeError, match="a claim"):
        Statement("5! = 120")
    with pytest.raises(TypeError, match=r"seastack\.Statement"):
        check(chain.proof, chain)
    with pytest.raises(FileNotFoundError, match="absent"):
        check("absent", chain.statement)
