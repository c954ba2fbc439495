"""Hooks that keep the calls of schemathesis short and on loopback, and lead them to real work."""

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
# The schema lets these be blank, and the hub does not.
WORDS = {"goal", "task", "query", "text", "upload_id"}
NEEDED = LIKELY.keys() | WORDS
NEEDED |= {"facts", "address", "page", "envelope", "agents", "nonce", "question_id"}


def lead_on(members):
    """Leaves few members that could be refused, so that each gets its turn."""
    for name in list(members):
        if name not in NEEDED and chance.random() < 0.75:
            del members[name]
        elif name in LIKELY:
            members[name] = LIKELY[name]()
        elif name in WORDS and isinstance(members[name], str):
            members[name] += " word"
        elif name == "facts" and isinstance(members[name], list):
            members[name] = [lead_on(f) if isinstance(f, dict) else f for f in members[name]]
    if "goal" in members:
        members.pop("id", None)  # it is taken
    return members


@schemathesis.hook
def before_call(context, case, kwargs):
    leading = chance.random() < 0.7
    for header in ("PAYMENT-SIGNATURE", "Soma-Lease") if leading and case.headers else ():
        case.headers.pop(header, None)
    for members in (case.body, case.query, case.path_parameters):
        if not isinstance(members, dict):
            continue
        members.pop("follow", None)
        if "wait_s" in members and _is_a_wait(members["wait_s"]):
            members["wait_s"] = 0.001
        # A hub dials peers, webhooks and providers, so it is given no address but the test's own.
        for name in members.keys() & {"url", "base_url"}:
            members[name] = f"http://{os.environ['PEER_ADDRESS']}"
        if "address" in members:
            members["address"] = os.environ["PEER_ADDRESS"]
        if leading:
            lead_on(members)


def _is_a_wait(value):
    try:
        return 0 < float(value[-1] if isinstance(value, list) else value) <= 3600
    except (IndexError, OverflowError, TypeError, ValueError):
        return False
