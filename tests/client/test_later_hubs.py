"""A client keeps the members and states that a later hub has, and this release does not."""

import json

import pytest

from soma import Key
from soma.accounting import receipts
from soma.canonical import canonical_bytes, signed_members
from soma.v1 import models, work_pb2
from soma.wire.mapping import from_json, to_json
from soma.wire.rpc import RPCS
from soma_client.blocking import _finish
from soma_server.cli.output import json_text
from tests.support import job, refused
from tests.support.callers import api_of

KEY = Key()
KNOWN = signed_members(job(id="later", mandate={"max_calls": 1}).to_dict())
LATER = KNOWN | {"colour": ["red"], "mandate": {"max_calls": 1, "max_moons": 2}}
SIGNATURE = {**KEY.sign(canonical_bytes(LATER)), "signer": "hub"}
STATEMENT = receipts.statement("worker", receipts.sha256_ref(b""), "1", {})
RECEIPT = receipts.signed("receipt", STATEMENT | {"mood": "good"}, KEY)


def over_http():
    envelope = LATER | {"signature": SIGNATURE, "status": "dreaming"}
    return from_json(work_pb2.GetResponse, {"envelope": envelope, "receipt": RECEIPT}, reply=True)


def over_grpc():
    known = {name: value for name, value in RECEIPT.items() if name != "mood"}
    members = {"envelope": KNOWN | {"signature": SIGNATURE}, "receipt": known}
    reply = from_json(work_pb2.GetResponse, members)
    reply.envelope.status = 99
    reply.envelope.other_members = '{"colour": ["red"], "goal": "the known field stands"}'
    reply.envelope.mandate.other_members = '{"max_moons": 2}'
    reply.receipt.other_members = '{"mood": "good"}'
    return work_pb2.GetResponse.FromString(reply.SerializeToString())


@pytest.mark.parametrize(("read", "state"), [(over_http, "dreaming"), (over_grpc, "unknown_99")])
def test_what_a_later_hub_sends_is_kept_and_still_verifies(read, state):
    reply = read()
    reply.history.add(status=reply.envelope.status)
    found = models.GetResponse.from_proto(reply)
    assert found.envelope.status == found.history[0].status == state
    assert found.envelope.other_members == {"colour": ["red"]}
    assert found.envelope.copy().canonical_bytes() == canonical_bytes(LATER)
    assert found.envelope.verify()[0]
    for printed in (to_json(reply), json.loads(json_text(found))):
        assert signed_members(printed["envelope"]) == LATER
        assert receipts.is_signed("receipt", printed["receipt"])


@pytest.mark.transports("embedded", "http")
def test_they_are_not_sent_to_a_hub_that_would_ignore_them(hub):
    with refused(400, "member", "colour"):
        hub.send(job(other_members={"colour": "red"}))


def test_a_hub_refuses_them_from_a_stub(embedded):
    link = api_of(embedded)._link
    request = work_pb2.SendRequest(envelope={"goal": "g", "task": "t", "other_members": "{}"})
    assert _finish(link.call(RPCS["send"], request)).rule == "member"
