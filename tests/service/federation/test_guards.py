"""What never crosses, and what a peer cannot do."""

import subprocess
import sys

import pytest

import soma_client
from soma import Key
from soma.v1 import envelope_pb2
from soma.v1 import federation_pb2 as pb
from tests.support import environment, eventually, job, moves, refused
from tests.support.callers import MANAGED, enrolled, inside
from tests.support.federation import NOWHERE, Puppet, claimed, remote, signed


def test_a_private_envelope_and_an_unknown_peer_are_refused_at_send(hub, embedded):
    embedded.add_peer("b", NOWHERE, Key().public_key)
    for private in (job(to="worker@b"), remote(visibility="private")):
        with refused(403, "visibility", "never leaves"):
            hub.send(private)
    with refused(404, "peer", "'c'"):
        hub.send(remote(to="worker@c"))
    assert (embedded.stats().envelopes, embedded.peers()[0].outbox) == (0, 0)


@pytest.mark.parametrize("to", ["*@b", "@b", "worker@", "worker @b", "worker@b@c", "worker@b/c"])
def test_an_address_names_one_agent_of_one_peer(embedded, to):
    with refused(400, "name"):
        embedded.send(remote(to=to))


def test_no_local_caller_works_on_outbound_work_or_poses_as_a_peers_agent(puppet):
    hub, b = puppet("b")
    out = hub.send(remote()).id
    b.hand_over(arrived := remote(to="worker@a"))
    with soma_client.connect(b.site.url) as stranger:
        for client in (stranger, hub):
            assert client.claim(agent="worker").envelope.id == arrived.id
            assert client.claim(agent="worker") is None
            client.fail(arrived.id, retry_after_s=0)
            for work in (client.complete, client.fail, client.decline, client.heartbeat):
                with refused(403, "addressee", "no agent here"):
                    work(out)
            with refused(403, "addressee"):
                client.claim(out, "worker")
            with refused(400, "name"):
                client.inbox("worker@b")
            with refused(400, "name"):
                client.send(job(sender="lead@b"))
        with refused(401, "identity", "peer's agent"):
            stranger.cancel(arrived.id)
        with refused(403, "sender"):
            stranger.cancel(arrived.id, agent="lead")
    assert moves(hub, out) == ["send"]


def test_a_local_namesake_of_the_sender_gets_nothing(puppet):
    hub, a = puppet("a")
    lead = inside(a.site.engine, **enrolled(hub, "lead"))
    enrolled(hub, "worker")
    a.hand_over(envelope := remote())
    with refused(403, "privacy"):
        lead.get(envelope.id)
    assert lead.list() == []
    with refused(409, "id", "another's"):
        lead.send(envelope)


def test_an_unknown_hub_is_refused_and_a_pinned_one_can_only_federate(puppet, site):
    hub, a = puppet("a", site("hub", MANAGED))
    with refused(401, "peer", "has not pinned"):
        Puppet(a.site, Key()).hand_over(remote())
    assert not a.hand_over(remote()).code
    with soma_client.connect(a.site.url, agent="a", key=a.key) as client:
        for call in (client.stats, client.peers, client.list):
            with refused(401):
                call()
    assert hub.stats().envelopes == 1


def test_a_parcel_cannot_be_replayed_readdressed_reflected_or_changed(puppet, site):
    hub, a = puppet("a")
    third = site("third")
    third.hub.add_peer("a", NOWHERE, a.key.public_key)
    request = a.request(pb.PeerMessage(handover=a.handover(remote())))
    changed = pb.ExchangeRequest.FromString(request.SerializeToString().replace(b"diff", b"safe"))
    reflected = signed(a.site.key, a.key.public_key, pb.Parcel())
    as_another = pb.ExchangeRequest(public_key=a.key.public_key, signature=reflected.signature)
    elsewhere = Puppet(third, a.key)
    for receiver, forged in ((elsewhere, request), (a, changed), (a, reflected), (a, as_another)):
        with refused(401, "peer", "not signed for this hub"):
            receiver.call(forged)
    assert hub.stats().envelopes == third.hub.stats().envelopes == 0
    a.call(request)
    with refused(409, "replay"):
        a.call(request)
    hub.remove_peer("a", force=True)
    hub.add_peer("a", NOWHERE, a.key.public_key)
    with refused(409, "replay"):
        a.call(request)
    assert hub.stats().envelopes == 1


def test_an_envelope_must_be_whole_for_this_agent_and_by_the_right_key(puppet):
    hub, a = puppet("a")
    lead, other, revoked = (enrolled(hub, name)["key"] for name in ("lead", "other", "gone"))
    hub.revoke("gone")
    changed = remote().sign(a.key)
    changed.task += "!"
    unsigned = envelope_pb2.Envelope(goal="g", task="t", to="worker@b", visibility=2)
    for rule, verdict in [
        ("signature", a.hand_over(changed)),
        ("signature", a.say(handover={"envelope": unsigned.SerializeToString()})),
        *(("signature", a.hand_over(remote().sign(k))) for k in (Key(), other, a.site.key)),
        ("signature", a.hand_over(remote(sender="gone").sign(revoked))),
        ("addressee", a.hand_over(remote(), agent="payroll")),
        ("addressee", a.hand_over(remote(to="worker"))),
        ("addressee", a.hand_over(remote(to="*"), agent="*")),
        ("visibility", a.hand_over(remote(visibility="private"))),
        ("name", a.hand_over(remote(sender="lead@c"))),
        ("encoding", a.say(handover={"envelope": b"\xff"})),
        ("member", a.say()),
    ]:
        assert verdict.rule == rule, verdict
    assert hub.stats().envelopes == 0
    envelope = remote().sign(lead)
    assert [a.hand_over(envelope).code for _ in range(2)] == ["", ""]
    assert [(e.move, e.agent) for e in hub.get(envelope.id).history] == [("send", "lead@a")]


def test_a_peer_touches_neither_local_work_nor_another_peers(puppet):
    hub, a = puppet("a")
    _, c = puppet("c", a.site)
    local = hub.send(job(mandate={"max_cost_usd": 1})).id
    hub.claim(local, "worker")
    for_c = hub.send(remote(to="worker@c")).id
    c.hand_over(from_c := remote().sign(enrolled(hub, "lead")["key"]))
    assert a.hand_over(remote(id=local)).rule == a.hand_over(from_c).rule == "id"
    for id in (local, for_c, from_c.id):
        assert a.say(cancellation={"id": id}).code == "not_found"
        assert a.say(payment={"id": id}).code == "not_found"
        assert a.say(report={"id": id, "status": envelope_pb2.STATUS_DONE}).code == "not_found"
    child = remote(parent_id=local, sender="worker", mandate={"max_cost_usd": 0.5})
    assert not a.hand_over(child).code
    assert (hub.tree(local).size, hub.get(local).budget.reserved_usd) == (1, 0)
    hub.cancel(local)
    assert hub.get(child.id).envelope.status == "queued"


def test_a_peers_work_goes_no_further(puppet):
    hub, a = puppet("a")
    puppet("c", a.site)
    a.hand_over(root := remote())
    hub.claim(root.id, "worker")
    child = hub.send(job(sender="worker", to="helper", parent_id=root.id)).id
    hub.claim(child, "helper")
    for sender, parent in (("worker", root.id), ("helper", child)):
        for to in ("worker@c", "worker@a"):
            with refused(403, "relay"):
                hub.send(remote(sender=sender, to=to, parent_id=parent))


def test_nothing_is_sent_to_a_hub_that_lacks_the_pinned_key(site, monkeypatch):
    a, b = site("a"), site("b")
    b.pin("a", a)
    pinned = Key().public_key
    a.hub.add_peer("b", b.grpc, pinned)
    # As an impostor would, `b` takes parcels that are signed for the pinned key.
    monkeypatch.setattr(b.key, "public_key", pinned)
    id = a.hub.send(remote()).id
    a.dial()
    assert "does not hold the pinned key" in eventually(lambda: a.hub.health().problems)[0]
    assert (moves(a.hub, id), b.hub.stats().envelopes) == (["send"], 0)


def test_work_waits_until_the_peer_has_pinned_this_hub_too(site):
    a, b = site("a"), site("b")
    a.pin("b", b)
    a.dial()
    id = a.hub.send(remote()).id
    assert "has not pinned" in eventually(lambda: a.hub.health().problems)[0]
    b.pin("a", a)
    assert claimed(b).envelope.id == id


def test_a_hub_with_no_peers_loads_nothing_that_dials(home):
    program = (
        "import sys, soma, soma_server.federation as f\n"
        "with soma.Hub() as hub, f.Relays(hub._api._link._engine):\n"
        "    hub.send(soma.Envelope('g', 't'))\n"
        "assert not {'grpc', 'soma_server.federation.relay'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], env=environment(home), check=True)
