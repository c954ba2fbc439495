"""A user's program, written for the release of format 1. Only that release's code runs it.

It fills the hub at SOMA_URL, and prints as JSON what its user would keep: tokens, keys, leases,
proofs and checkpoints. Do not adapt it to a later release, unless the changelog tells users to.
"""

import json
import os
import sys
import time

from eth_account import Account

from soma import Envelope, Hub, Key, Mandate, Refusal
from soma.proofs import verify_export, verify_proof
from soma_client import Payer, connect
from soma_client.home import Home
from soma_client.worker import Worker

DAY = 86_400
WALLET = "0x" + "22" * 20
kept = {"leases": {}, "tokens": {}, "facts": {}, "artifacts": {}, "checkpoints": []}


def job(id, **members):
    usual = {"to": "worker", "sender": "lead", "ttl_s": 7 * DAY}
    return Envelope("ship 1.4", f"do the {id} part", id=id, **usual | members)


def hold(hub, id, agent="worker"):
    kept["leases"][id] = hub.claim(id, agent, lease_s=3600).lease.token


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def past():
    """What takes time, or a hub with no facilitator. It opens the store itself."""
    now = time.time() - 40 * DAY
    with Hub(clock=lambda: now) as hub:
        hub.send(job("pruned"))
        hub.complete("pruned", "soon erased", "worker")
        now += 30 * DAY
        hub.send(job("expired", ttl_s=60))
        hub.send(job("lapsed", to="sleeper", ttl_s=100 * DAY))
        hub.claim("lapsed", "sleeper", lease_s=30)
        hub.send(job("declared", cost_usdc=0.5), payment={"amount": 0.5, "asset": "USDC"})
        hub.complete("declared", "on trust", "worker")
        now += DAY
        assert hub.prune(20 * DAY).envelopes == 1


def agents(hub):
    key = Home().key("signer")
    hub.register("signer", key, capabilities=["review"], cost_per_call=0.02, description="Prüfer")
    hub.register("seller", Key(), wallet=WALLET)
    hub.register("rotated", Key())
    hub.register("rotated", Key(), rotate=True)
    for name in ("bearer", "revoked"):
        kept["tokens"][name] = hub.create_token(name).token
    hub.revoke("revoked")
    with connect(agent="signer", key=key, token="") as signer:
        kept["tokens"]["signer"] = signer.create_token().token
        hub.send(job("receipted", to="signer", visibility="shared", input={"n": [1, 2.5, None]}))
        signer.claim("receipted")
        signer.complete("receipted", {"text": "geprüft ✓"}, usage={"tokens": 1800})
        signer.send(job("signed", sender="signer"))
        hub.send(job("breached", to="signer", mandate=Mandate(max_cost_usd=1)))
        signer.claim("breached")
        try:
            signer.spend("breached", 5)
        except Refusal:
            signer.fail("breached", "too dear", final=True)


def queue(hub):
    # Enough events to fill several tiles of the history's tree.
    hub.send_many(job(f"bulk-{n}", to="bulk") for n in range(100))
    hub.complete_many({claim.envelope.id: "ok" for claim in hub.claim_many("bulk", 100)})
    hub.send_many(job(id) for id in ("live", "cancelled", "declined", "failed", "delayed"))
    hold(hub, "live")
    hub.heartbeat("live", lease_s=3600, progress={"step": 2})
    hub.cancel("cancelled", "not needed")
    hub.decline("declined", "not mine", "worker")
    hub.claim("failed", "worker")
    hub.fail("failed", "it broke", final=True)
    hub.claim("delayed", "worker")
    hub.fail("delayed", "later", retry_after_s=3600)
    kept["retried"] = hub.retry("failed").id
    hub.send_many(job(id, to="*", capability=["review"]) for id in ("open", "routed"))
    hub.route("routed")
    hub.send(job("seen", to="reader"), traceparent=f"00-{'1' * 32}-{'2' * 16}-01")
    kept["cursor"] = next(i.cursor for i in hub.inbox("reader") if i.envelope.id == "seen")
    hub.send(job("unseen", to="reader"))


def tree(hub):
    limits = Mandate(max_cost_usd=20, max_calls=50, max_depth=3, approve_over_usd=1)
    hub.send(job("root", to="planner", mandate=limits))
    hold(hub, "root", "planner")
    hub.spend("root", 0.25, payee="search", calls=1, request_id="first-spend")
    for id, most in (("held", 4), ("approved", 3), ("small", 1)):
        hub.send(job(id, sender="planner", parent_id="root", mandate=Mandate(max_cost_usd=most)))
    hub.approve("approved", "worth it")
    hold(hub, "approved")
    hub.spend("approved", 2)
    hub.send(job("leaf", sender="worker", to="tester", parent_id="approved"))
    hub.claim("small", "worker")
    hub.spend("small", 0.5)
    hub.complete("small", "done cheaply")


def payments(hub):
    """The facilitator refuses the first settlement."""
    chain = {name: os.environ[f"SOMA_X402_{name.upper()}"] for name in ("network", "asset")}
    with connect(payer=Payer(Account.create(), limit_usdc=5, **chain)) as buyer:
        for id in ("withheld", "settled", "authorized", "void"):
            buyer.send(job(id, to="seller", cost_usdc=0.25))
    for id, state in (("withheld", "failed"), ("settled", "settled")):
        hub.complete(id, f"the {id} answer", "seller")
        until(lambda id=id, state=state: hub.get(id).payment.state == state)
    hold(hub, "authorized", "seller")
    hub.cancel("void")


def memory(hub):
    facts = {
        "latin": {"text": "Die Datenbank läuft in München", "author": "Ann", "thread": "ops"},
        "cyrillic": {"text": "Каждое письмо подписано ключом", "at": "2026-03-04T18:30:00-08:00"},
        "han": {"text": "数据库每天晚上备份"},
        "arabic": {"text": "مصطفى يراجع الشيفرة"},
        "devanagari": {"text": "सर्वर दिल्ली में चलता है"},
        "private": {"text": "The vault code is 4711", "private": True, "key": "vault"},
        "old port": {"text": "Staging listens on port 8080", "key": "port", "at": "2026-01-01"},
        "new port": {"text": "Staging listens on port 8443", "key": "port", "at": "2026-02-01"},
        "superseded": {"text": "Deploys need one approval"},
    }
    ids = kept["facts"]
    ids |= zip(facts, hub.remember(facts.values(), "lead", request_id="notes").ids, strict=True)
    [ids["successor"]] = hub.remember(
        "Deploys need two approvals", "lead", supersedes=ids["superseded"]
    ).ids
    [ids["elsewhere"]] = hub.remember("Invoices are due monthly", "lead", space="billing").ids
    [ids["forgotten"]] = hub.remember("The zebra password is hunter2", "lead").ids
    hub.forget(ids["forgotten"], "lead")

    refs = kept["artifacts"]
    refs["text"] = hub.put_artifact("+ одна строка".encode(), "lead")
    refs["large"] = hub.put_artifact(bytes(range(256)) * 5000, "worker")
    hub.send(job("packed", context_query="staging port", cold_refs=[refs["text"]]))
    hub.send(job("reported"))
    hub.claim("reported", "worker")
    hub.complete("reported", "see the report", facts=["1.4 is reviewed"], artifacts=[refs["large"]])


def federation(hub, peer_address, peer_token, unreachable):
    """Ends with each hub unable to reach the other, and work open in both directions."""
    with connect(peer_address, token=peer_token) as peer:
        own_key, peer_key = hub.health().public_key, peer.health().public_key
        hub.add_peer("beta", peer_address, peer_key)
        peer.add_peer("alpha", os.environ["SOMA_URL"], own_key)
        hub.send_many(job(id, to="remote@beta", visibility="shared") for id in ("back", "abroad"))
        peer.send(job("incoming", to="host@alpha", visibility="shared"))
        until(lambda: len(peer.inbox("remote")) == 2 and hub.inbox("host"))
        peer.complete("back", "from afar", "remote")
        assert hub.wait("back", timeout=60).envelope.result == "from afar"
        until(lambda: not any(each.outbox for each in hub.peers() + peer.peers()))
        hub.import_history(peer.export_history())
        hub.add_peer("beta", unreachable, peer_key, replace=True)
        peer.add_peer("alpha", unreachable, own_key, replace=True)
        hub.send(job("outbound", to="remote@beta", visibility="shared"))


def work(hub):
    def shout(task):
        worker.stop()
        return task.envelope.task.upper()

    hub.send(job("shouted", to="shouter"))
    worker = Worker(shout, "shouter")
    worker.run()
    assert hub.get("shouted").envelope.result == "DO THE SHOUTED PART"


def fill(*peer):
    with connect() as hub:
        for step in (agents, queue, tree, payments, memory, work):
            step(hub)
            kept["checkpoints"].append(hub.checkpoint().checkpoint)
        federation(hub, *peer)
        kept["proofs"] = {id: hub.prove(id) for id in ("receipted", "settled", "root", "back")}
        kept["export"] = list(hub.export_history())
        for proof in kept["proofs"].values():
            verify_proof(proof)
        verify_export(kept["export"])
        assert hub.verify_history(kept["checkpoints"]).ok
    json.dump(kept, sys.stdout)


{"past": past, "fill": fill}[sys.argv[1]](*sys.argv[2:])
