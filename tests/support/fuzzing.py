"""Hooks for schemathesis, which keep its calls short and on loopback, and lead them to real work."""

import os
import random

import schemathesis

import soma_client
from soma import Envelope, Key

hub = soma_client.connect(os.environ["SOMA_URL"])
chance = random.Random(0)
PUBLIC_KEY = Key(bytes(32)).public_key
REF = hub.put_artifact(b"notes", "lead")


def envelope():
    """The id of a new one: open to all, queued, claimed, done or failed."""
    stage = chance.randrange(6)
    to, limits = "worker" if stage else "*", {"max_cost_usd": 1}
    id = hub.send(Envelope(goal="g", task="t", to=to, sender="lead", mandate=limits)).id
    if stage > 1:
        hub.claim(id, "worker")
    if stage == 4:
        hub.complete(id, "done")
    if stage == 5:
        hub.fail(id, final=True)
    return id


# Random values of these are refused at once, and so would hide what lies behind them.
LIKELY = {
    "id": envelope,
    "parent_id": envelope,
    "agent": lambda: chance.choice(["worker", "worker", "lead"]),
    "sender": lambda: "worker",
    "to": lambda: "worker",
    "public_key": lambda: PUBLIC_KEY,
    "ref": lambda: REF,
    "space": lambda: "default",
    "name": lambda: "east",
}
OPTIONAL = ["lease_token", "cursor", "signature", "receipt", "payment", "hub", "checkpoint"]


@schemathesis.hook
def before_call(context, case, kwargs):
    lead_on = chance.random() < 0.7
    for members in (case.body, case.query, case.path_parameters):
        if not isinstance(members, dict):
            continue
        members.pop("follow", None)
        if "wait_s" in members and _is_a_wait(members["wait_s"]):
            members["wait_s"] = 0.001
        # A hub dials its peers, so it is never given any address but the test's own.
        if "address" in members:
            members["address"] = os.environ["PEER_ADDRESS"]
        for name in sorted(members.keys() & LIKELY.keys()) if lead_on else ():
            members[name] = LIKELY[name]()
        for name in OPTIONAL if lead_on and chance.random() < 0.7 else ():
            members.pop(name, None)


def _is_a_wait(value):
    try:
        return 0 < float(value[-1] if isinstance(value, list) else value) <= 3600
    except (IndexError, OverflowError, TypeError, ValueError):
        return False
