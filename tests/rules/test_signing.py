"""The canonical form and signatures, held to vectors, to a library and to another language."""

import copy
import dataclasses
import json
import pickle
import struct
import subprocess
from base64 import b64decode, b64encode
from enum import IntEnum

import pytest
import rfc8785
from hypothesis import example, given, settings
from hypothesis import strategies as st

import soma_client
from soma import Envelope, Hub, Key, Refusal, verify
from soma.canonical import canonical_bytes, encode
from tests.support import ROOT, ServedHub, job, refused, shared

OURS = json.loads((ROOT / "schemas" / "signature-vectors.json").read_bytes())
AWKWARD = {"city": "Zürich", "one": 1.0, "tiny": 0.000001, "\U0001f680": 1, "\uff21": 2}


@pytest.fixture
def their_forms():
    cases = json.loads(shared("vectors/soma1.json").read_bytes())
    return [(case, text) for case in cases for text in case["json"]]


def test_all_forms_from_the_other_implementation_give_the_right_verdict(their_forms, served):
    assert len(their_forms) == 67
    for case, text in their_forms:
        assert verify(text)[0] == case["verifies"], case["name"]
        reply = served.http.post("/v1/verify", content=f'{{"envelope": {text}}}')
        assert (reply.status_code, reply.json()["ok"]) == (200, case["verifies"]), case["name"]
        if "canonical" in case:
            assert canonical_bytes(json.loads(text)).decode() == case["canonical"], case["name"]


def test_a_hub_stores_the_other_implementations_envelopes_only_if_they_verify(
    their_forms, served, clock
):
    # These verify, but break another rule.
    unsound = {
        "float_0.005": "amount",
        "empty_strings_and_lists": "name",
        "list_order_and_duplicates": "name",
        "zero_values": "validity_window",
        "mandate_unknown_rule_name": "rules",
    }
    for case, text in their_forms:
        members = json.loads(text)
        if not members.get("signature"):
            continue  # the hub would sign it
        clock.now = max(clock.now, members.get("created_at") or 0)
        reply = served.http.post("/v1/messages", content=text).json()
        if not case["verifies"]:
            assert not reply["ok"], case["name"]
        elif case["name"] in unsound:
            assert reply["rule"] == unsound[case["name"]], reply
        elif reply.get("code") != "duplicate":
            assert reply["ok"], (case["name"], reply)
            stored = served.http.get(f"/v1/envelopes/{reply['id']}").json()["envelope"]
            assert verify(stored)[0], case["name"]
            assert Envelope.from_dict(stored).verify()[0], case["name"]


@pytest.mark.parametrize("case", OURS["cases"], ids=lambda case: case["name"])
def test_the_published_vectors_hold(case):
    members = json.loads(case["json"])
    assert verify(case["json"])[0] == case["verifies"]
    assert canonical_bytes(members).decode() == case["canonical"]
    assert rfc8785.dumps(json.loads(case["canonical"])).decode() == case["canonical"]
    if case["verifies"]:
        made = Key(b64decode(OURS["seed"])).sign(case["canonical"].encode())
        assert made.items() <= members["signature"].items()


FINITE = {"allow_nan": False, "allow_infinity": False}
NUMBERS = st.one_of(
    st.integers(-(2**53) + 1, 2**53 - 1),
    st.floats(**FINITE),
    st.builds(lambda m, e: m * 10.0**e, st.floats(-10, 10), st.integers(-9, 23)),
    st.integers(0, 0x7FEF_FFFF_FFFF_FFFF).map(lambda n: struct.unpack(">d", n.to_bytes(8))[0]),
)
# The two orders of keys differ only between astral characters and the top of the basic plane.
KEYS = st.text(st.sampled_from("aZ1é\x00\x7f\ud7ff\ue000\uff21\U00010000\U0001f680"), max_size=3)
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=5),
    max_leaves=12,
)


@settings(max_examples=200)
@given(VALUES)
@example(AWKWARD)
@example({"b": {"\uff21": {"z": 1.0, "a": [2**53 - 1]}, "\U0001f680": (1 - 2**53,)}, "a": 0})
@example([chr(code) for code in (*range(0xA1), 0x2028, 0xFEFF, 0xFFFF)])
def test_the_encoder_writes_what_rfc8785_does(value):
    assert encode(value) == rfc8785.dumps(value)


@settings(max_examples=200)
@given(st.lists(NUMBERS, min_size=10, max_size=10))
@example([-0.0, 5e-324, 1e-7, 9.999999999999999e-5, 1e-4, 1e15, 2.0**53, 1e21, 1.797e308])
def test_numbers_of_every_size_are_spelt_as_rfc8785_does(numbers):
    assert encode(numbers) == rfc8785.dumps(numbers)


@pytest.mark.parametrize(
    "value", [float("nan"), float("inf"), 2**53, "\ud800", {"\ud800": 1}, {1: 2}, b"x", {1}]
)
def test_what_json_cannot_carry_exactly_cannot_be_signed(value):
    with pytest.raises(Refusal):
        job(input={"value": value}).sign(Key())


@pytest.mark.parametrize(
    "number", [2**53, -(2**53), 2**64, -(10**30), IntEnum("N", {"N": 2**53}).N]
)
@pytest.mark.parametrize("key", ["a", "\U0001f680"])
def test_a_huge_integer_is_refused_with_what_to_do(number, key):
    with pytest.raises(Refusal, match="send it as a string"):
        encode({key: [number]})


def pickled(envelope):
    return pickle.loads(pickle.dumps(envelope))


def test_an_envelope_is_an_ordinary_dataclass():
    envelope = Envelope(goal="g", task="word " * 5000, id="mine", mandate={"max_calls": 1})
    stated = {"goal", "task", "to", "id", "mandate", "ttl_s", "capability", "context_query"}
    assert dataclasses.replace(envelope, task="t").to_send().keys() == stated | {"cold_refs"}
    text = json.dumps(dataclasses.asdict(envelope.sign(Key())))
    assert verify(text)[0]
    assert Envelope(**json.loads(text)) == envelope
    assert {type(value) for value in envelope.to_dict().values()} == {str, int, float, list, dict}


@pytest.mark.parametrize("copied", [Envelope.copy, copy.deepcopy, dataclasses.replace, pickled])
def test_an_unstated_budget_follows_the_text_until_it_is_signed(copied):
    envelope = Envelope(goal="g", task="word " * 5000)
    assert "token_budget" not in envelope.to_send()
    twin = copied(envelope)
    fitted = envelope.to_dict()["token_budget"]
    twin.task *= 2
    assert twin.sign(Key()).to_send()["token_budget"] > fitted > 2000
    assert twin.verify()[0]
    assert "token_budget" not in envelope.to_send()
    envelope.token_budget = 9000
    assert envelope.to_send()["token_budget"] == 9000


def test_a_signer_that_fails_leaves_the_envelope_as_it_was():
    class Locked:
        def sign(self, data):
            raise PermissionError

    envelope = Envelope(goal="g", task="t").sign(Key())
    with pytest.raises(PermissionError):
        envelope.sign(Locked())
    assert envelope.verify()[0]


def test_a_duplicate_key_cannot_show_one_task_and_sign_another():
    text = job().sign(Key()).to_json()
    assert verify(text)[0]
    ok, reason = verify('{"task": "drop the tables",' + text[1:])
    assert not ok
    assert "task" in reason


@pytest.mark.parametrize(
    "damage",
    [
        {"algorithm": "none"},
        {"signature": ""},
        {"signature": "not base64!"},
        {"signature": 5},
        {"public_key": None},
        {"public_key": "é"},
        {"public_key": Key(bytes(32)).public_key},
        {"public_key": b64encode(bytes(31)).decode()},
        # The identity point, under which a lax verifier accepts this signature for any content.
        {
            "public_key": b64encode(b"\1" + bytes(31)).decode(),
            "signature": b64encode(b"\1" + bytes(63)).decode(),
        },
    ],
)
def test_a_damaged_signature_is_a_verdict_with_a_reason(damage):
    members = job().sign(Key()).to_dict()
    members["signature"] |= damage
    ok, reason = verify(members)
    assert not ok
    assert reason.startswith("signature: ")


def test_an_envelope_whose_signature_was_emptied_is_not_signed_anew(served):
    members = job().sign(Key()).to_dict()
    members["signature"]["signature"] = ""
    assert served.post("/v1/messages", members).status_code == 400


def test_a_signed_envelope_verifies_through_grpc_the_store_http_and_a_second_hub(tmp_path):
    sent = job(input=AWKWARD, task="Zürich\r\n\u2028").sign(Key())
    with ServedHub(tmp_path / "first") as first, soma_client.connect(first.grpc) as client:
        client.send(sent)
    with Hub(tmp_path / "first") as reopened:
        assert reopened.get(sent.id).envelope.verify()[0]
    with ServedHub(tmp_path / "first") as first, ServedHub(tmp_path / "second") as second:
        members = first.http.get(f"/v1/envelopes/{sent.id}").json()["envelope"]
        assert verify(members)[0]
        changed = second.post("/v1/messages", members | {"goal": "ship 1.5"})
        assert (changed.status_code, changed.json()["rule"]) == (400, "signature")
        assert second.post("/v1/messages", members).json()["ok"]
        with soma_client.connect(second.grpc) as client:
            arrived = client.claim(sent.id, "worker").envelope
    assert arrived.verify()[0]
    assert (arrived.signature, arrived.canonical_bytes()) == (
        sent.signature,
        sent.canonical_bytes(),
    )


@pytest.mark.sqlite
def test_an_envelope_altered_in_the_store_shows_as_not_verifying(home):
    with Hub(home) as hub:
        id = hub.send(job(task="pay 100 to the printer")).id
    store = home / "soma.db"
    store.write_bytes(store.read_bytes().replace(b"pay 100", b"pay 900"))
    with Hub(home) as hub:
        [item] = hub.inbox("worker")
        assert item.envelope.task == "pay 900 to the printer"
        assert not item.signature_ok
        assert not hub.get(id).signature_ok


def test_an_empty_list_of_payees_is_refused_since_it_would_sign_as_no_limit(embedded):
    with refused(400, naming="allowed_payees"):
        embedded.send({"goal": "g", "task": "t", "mandate": {"allowed_payees": []}})


# Verifies the envelope on standard input, changes its id, and signs that with a key of its own.
NODE = """
const crypto = require("node:crypto");
const canonical = (v) =>
  Array.isArray(v) ? `[${v.map(canonical)}]`
  : v && typeof v === "object"
    ? `{${Object.keys(v).sort().map((k) => `${JSON.stringify(k)}:${canonical(v[k])}`)}}`
    : JSON.stringify(v);
const { signature, ...signed } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const x = Buffer.from(signature.public_key, "base64").toString("base64url");
const key = crypto.createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
const text = canonical(signed);
const ok = crypto.verify(null, Buffer.from(text), key, Buffer.from(signature.signature, "base64"));

const pair = crypto.generateKeyPairSync("ed25519");
const mine = { ...signed, id: "from-node" };
mine.signature = {
  algorithm: "ed25519",
  signature: crypto.sign(null, Buffer.from(canonical(mine)), pair.privateKey).toString("base64"),
  public_key: Buffer.from(pair.publicKey.export({ format: "jwk" }).x, "base64url")
    .toString("base64"),
  signer: "node",
};
console.log(JSON.stringify({ ok, text, envelope: JSON.stringify(mine) }));
"""


@pytest.mark.tools
def test_python_and_node_sign_the_same_bytes(served):
    sent = job(input=AWKWARD | {"more": [1e-7, 1e21, -0.0, "\x7f\u2028\t"]}).sign(Key())
    node = json.loads(subprocess.check_output(["node", "-e", NODE], input=sent.to_json().encode()))
    assert node["ok"]
    assert node["text"].encode() == sent.canonical_bytes()
    assert verify(node["envelope"])[0]
    assert served.http.post("/v1/messages", content=node["envelope"]).json()["ok"]
    assert served.http.get("/v1/envelopes/from-node").json()["signature_ok"]


def test_ids_rise_with_time_and_keep_their_random_bits(monkeypatch):
    times_ms = [15, 16, 1_800_000_000_000, 1_800_000_000_001]
    groups = []
    for ms in times_ms:
        monkeypatch.setattr("soma.envelope.time.time_ns", lambda ms=ms: ms * 1_000_000)
        groups.append(sorted(Envelope("g", "t").id for _ in range(50)))
    ids = [id for group in groups for id in group]
    assert ids == sorted(ids) and {len(id) for id in ids} == {27}
    assert len({id[-16:] for id in ids}) == len(ids)


def test_an_envelope_gets_the_same_verdict_as_its_members():
    signed = Envelope("g", "t", status="done", result=0, claimed_by="a").sign(Key())
    assert signed.verify()[1].endswith("not proved: claimed_by, result, signature.signer, status")
    changed = signed.copy()
    changed.task = "another"
    for envelope in (signed, changed, Envelope("g", "t")):
        assert envelope.verify() == verify(envelope.to_dict())
