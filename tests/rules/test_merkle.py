"""RFC 6962 trees and signed notes."""

import json
import subprocess
from base64 import b64decode, b64encode

import pytest

from soma import Key
from soma.history import merkle
from soma.history.checkpoint import Checkpoint
from tests.support import ROOT, refused
from tests.support.history import finished

# Some of Certificate Transparency's RFC 6962 test vectors, from github.com/transparency-dev/merkle.
# The hashes of proofs are cut to their first four bytes.
LEAVES = ["", "00", "10", "2021", "3031", "40414243", "5051525354555657"]
LEAVES.append("606162636465666768696a6b6c6d6e6f")
ROOTS = {
    0: "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    1: "6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d",
    3: "aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77",
    8: "5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328",
}
PATHS = {
    (0, 8): "96a296d2 5f083f0a 6b47aaf2",
    (5, 8): "bc1a0643 ca854ea1 d37ee418",
    (2, 3): "fac54203",
    (1, 5): "6e340b9c 5f083f0a bc1a0643",
}
CONSISTENCY = {
    (1, 1): "",
    (1, 8): "96a296d2 5f083f0a 6b47aaf2",
    (6, 8): "0ebc5d34 ca854ea1 d37ee418",
    (2, 5): "5f083f0a bc1a0643",
    (6, 7): "0ebc5d34 b08693ec d37ee418",
}


def nodes_over(leaves):
    levels = merkle.levels([merkle.leaf_hash(leaf) for leaf in leaves])
    return lambda height, position: levels[height][position]


@pytest.mark.parametrize("size", ROOTS)
def test_roots_are_the_published_ones(size):
    nodes = nodes_over(map(bytes.fromhex, LEAVES))
    assert merkle.span_hash(nodes, 0, size).hex() == ROOTS[size]


def path_of(nodes, index, size):
    return merkle.inclusion_proofs(nodes, [index], size)[0]


def test_proofs_are_the_published_ones():
    nodes = nodes_over(map(bytes.fromhex, LEAVES))
    for prove, vectors in (path_of, PATHS), (merkle.consistency_proof, CONSISTENCY):
        made = {key: " ".join(hash[:4].hex() for hash in prove(nodes, *key)) for key in vectors}
        assert made == vectors


def spoiled(proof):
    yield [*proof, bytes(32)]
    for place in range(len(proof)):
        yield [*proof[:place], *proof[place + 1 :]]
        yield [*proof[:place], bytes(32), *proof[place + 1 :]]


def test_every_proof_of_a_small_tree_verifies_and_no_changed_one_does():
    nodes, tree = nodes_over(bytes([n]) for n in range(34)), merkle.Frontier()
    for size in range(1, 35):
        assert all(nodes(*place) == hash for place, hash in tree.add(nodes(0, size - 1)).items())
        root = tree.root()
        assert root == merkle.span_hash(nodes, 0, size) == merkle.Frontier(size, nodes).root()
        for n, path in enumerate(merkle.inclusion_proofs(nodes, range(size), size)):
            leaf = nodes(0, n)
            assert merkle.is_included(leaf, n, size, root, path)
            assert not merkle.is_included(leaf, n + 1, size, root, path)
            assert not any(merkle.is_included(leaf, n, size, root, bad) for bad in spoiled(path))
        for n in range(size + 1):
            proof, old = merkle.consistency_proof(nodes, n, size), merkle.span_hash(nodes, 0, n)
            assert merkle.is_consistent(n, old, size, root, proof)
            assert not merkle.is_consistent(n, bytes(32), size, root, proof)
            assert not any(merkle.is_consistent(n, old, size, root, bad) for bad in spoiled(proof))
            assert n == size or not merkle.is_consistent(size, root, n, old, proof)


def test_a_note_is_read_beside_a_cosignature_and_refused_when_changed():
    signed, other = (Checkpoint.sign(Key(), 7, merkle.EMPTY_ROOT) for _ in range(2))
    text, line = signed.note.split("\n\n")
    cosignature = other.note.split("\n\n")[1]
    assert Checkpoint.read(f"{text}\n\n{cosignature}{line}") == signed
    for changed in (
        "",
        text,
        f"{text}\n\n{cosignature}",
        signed.note.replace("\n7\n", "\n8\n"),
        signed.note.replace("\n7\n", "\n07\n"),
        signed.note.replace(b64encode(signed.root).decode(), b64encode(bytes(32)).decode()),
    ):
        with refused(400, "checkpoint"):
            Checkpoint.read(changed)


@pytest.mark.tools
def test_gos_checksum_database_packages_accept_checkpoints_and_proofs(embedded, tmp_path):
    subprocess.run(["go", "build", "-o", tmp_path / "check"], cwd=ROOT / "tests/sumdb", check=True)
    id, old = finished(embedded, 100)[-1], embedded.checkpoint()
    finished(embedded, 250)
    new, event = embedded.checkpoint(old.size), embedded.prove(id)["events"][-1]
    entry = next(embedded.export_history())["entries"][event["seq"] - 1]
    given = {
        "key": new.verifier_key,
        "old": old.checkpoint,
        "new": new.checkpoint,
        "consistency": [b64encode(hash).decode() for hash in new.consistency],
        "index": event["seq"] - 1,
        "record": b64encode(b64decode(event["previous"]) + b64decode(entry["commitment"])).decode(),
        "path": event["path"],
    }

    def accepts(**changes):
        text = json.dumps(given | changes)
        return subprocess.run([tmp_path / "check"], input=text.encode()).returncode == 0

    assert accepts()
    assert not accepts(index=event["seq"])
    assert not accepts(consistency=given["consistency"][::-1])
    assert not accepts(old=old.checkpoint.replace("\n300\n", "\n301\n"))
