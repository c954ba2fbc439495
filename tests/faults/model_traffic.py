"""Racing model calls in trees with limits, to a provider that fails in every way that it can."""

import os
import random
import threading
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

import httpx

from soma.accounting.money import NANO
from soma_server.service.gateway import admission, books
from soma_server.transports.gateway import upstream
from tests.support import eventually, job
from tests.support.gateway import BODIES, KEY_ENV
from tests.support.provider import KEY

CALLERS = 12
# The agent that a standing budget covers, beside the limits of its trees.
CAPPED = "capped"
_USUAL = [{}, {"delay_s": 0.02}, {"event_delay_s": 0.002}, {"output_tokens": 30}]
_TROUBLES = [
    *({"status": status, "quote_key": "whole"} for status in (401, 429, 500, 502, 504)),
    *({"cut_after": events} for events in (0, 1, 3)),
    *({"error_after": events, "quote_key": "whole"} for events in (0, 2)),
    {"hang": True},
    {"hang_after": 1},
]


def shorten_waits(database):
    """Runs in a hub's process, so that time-outs and expiries happen within a short run."""
    os.environ.update({KEY_ENV: KEY, "SOMA_DATABASE": database} if database else {KEY_ENV: KEY})
    upstream.SILENCE_S = admission.MAX_WAIT_S = 0.25
    books.RESERVATION_TTL_S, books.RENEW_EVERY_S = 0.5, 0.15


@dataclass
class Member:
    """An envelope of a tree, and the key of its latest claim."""

    id: str
    agent: str
    limit_usd: float | None
    key: str = ""
    children: list["Member"] = field(default_factory=list)

    @property
    def subtree(self):
        return [self, *(each for child in self.children for each in child.subtree)]

    def claim(self, hub):
        self.key = hub.claim(self.id, self.agent, lease_s=86_400).llm.key


def plant(hub, chance):
    """A root, a child with a limit of its own, and a child and a grandchild with none."""

    def add(agent, limit_usd, parent=None):
        members = {"sender": parent.agent, "parent_id": parent.id} if parent else {}
        members |= {"mandate": {"max_cost_usd": limit_usd}} if limit_usd else {}
        member = Member(hub.send(job(to=agent, **members)).id, agent, limit_usd)
        member.claim(hub)
        if parent:
            parent.children.append(member)
        return member

    root = add("lead", round(chance.uniform(0.2, 0.5), 4))
    add("second", round(root.limit_usd / 3, 4), root)
    add(CAPPED, None, add("third", None, root))
    return root


def bills(provider):
    """What the provider charged, by the envelope that each call names."""
    found = Counter()
    for call in provider.calls:
        found[call.headers["x-title"]] += call.cost
    return found


class ModelTraffic(ExitStack):
    """Its callers call any of the hubs, as any member of `tree`."""

    def __init__(self, urls, provider, tree, seed):
        super().__init__()
        self.tree = tree
        self.seen = []
        self._urls, self._provider = urls, provider
        self._ending = threading.Event()
        self._errors = []
        self.callback(self._raise_errors)
        for number in range(CALLERS):
            thread = threading.Thread(target=self._run, args=[random.Random(f"{seed} {number}")])
            thread.start()
            self.callback(thread.join)
        self.callback(self._ending.set)

    def _raise_errors(self):
        if self._errors:
            raise self._errors[0]

    def let_answer(self, count):
        enough = len(self.seen) + count
        eventually(lambda: len(self.seen) >= enough or self._errors)

    def _run(self, chance):
        try:
            with httpx.Client(trust_env=False, verify=False) as http:
                while not self._ending.is_set():
                    self._provider.script(chance.choice(chance.choice([_USUAL] * 3 + [_TROUBLES])))
                    try:
                        self._call(http, chance)
                    except httpx.TransportError:
                        self._ending.wait(0.1)
        except Exception as error:
            self._errors.append(error)

    def _call(self, http, chance):
        member, path = chance.choice(self.tree.subtree), chance.choice(list(BODIES))
        prompt = "input" if path == "responses" else "messages"
        limit = "max_output_tokens" if path == "responses" else "max_tokens"
        text = "x" * chance.choice([1, 1, 3000])
        body = BODIES[path] | {prompt: [{"role": "user", "content": text}]}
        body |= {limit: chance.choice([100, 100, 100, 1500, 8000]), "stream": chance.random() < 0.5}
        if path != "messages" and chance.random() < 0.2:
            del body[limit]
        name = "anthropic" if path == "messages" else "openai"
        url = f"{chance.choice(self._urls)}/llm/{name}/v1/{path}"
        headers = {"authorization": f"Bearer {member.key}", "x-title": member.id}
        patience_s = chance.choice([0.01, *[5] * 9])
        with http.stream("POST", url, json=body, headers=headers, timeout=patience_s) as reply:
            self.seen.append("replayed" if "soma-replayed" in reply.headers else reply.status_code)
            if chance.random() < 0.9:  # Otherwise it hangs up.
                got = bytearray(str(reply.headers.items()).encode())
                with suppress(httpx.TransportError):
                    for chunk in reply.iter_bytes():
                        got += chunk
                assert KEY.encode() not in got
        if reply.is_client_error:
            self._ending.wait(0.1)


def check_books(hub, root, billed):
    """Every envelope's bill is within its books, and its books are within its limit."""
    for member in root.subtree:
        ids = [each.id for each in member.subtree]
        budget = hub.get(member.id).budget
        spent = round(budget.spent_usd * NANO)
        assert sum(billed[id] for id in ids) <= spent, member
        assert member.limit_usd is None or spent <= round(member.limit_usd * NANO), member
        assert budget.reserved_usd == 0, member
        calls = [call for id in ids for call in hub.model_calls(id, limit=1000)]
        assert sum(round(call.cost_usd * NANO) for call in calls) == spent, member
