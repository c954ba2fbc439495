"""Calls through several hubs that all want the same thing, and what must hold afterwards.

An unanswered call may have committed, so only acknowledgements are held against the hubs.
"""

import itertools
import threading
import time
from collections import Counter

import psycopg

from soma import Refusal
from soma_client import Unreachable
from soma_client.links.base import unless_refused
from tests.support import eventually, job
from tests.support.callers import call

LIMIT_USD = 10
IN_FLIGHT = 2
# Long enough that a lease seldom lapses, and short enough to outlive no killed hub for long.
LEASE_S = 2

_DELAYS = """
CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS
'BEGIN PERFORM pg_sleep(0.03 * random()) WHERE random() < 0.2; RETURN NULL; END';
CREATE TRIGGER before_numbering AFTER INSERT OR UPDATE ON states EXECUTE FUNCTION dawdle();
CREATE CONSTRAINT TRIGGER in_commit AFTER UPDATE ON inbox_counter INITIALLY DEFERRED
FOR EACH ROW EXECUTE FUNCTION dawdle();
"""


def delay_commits(url):
    """Holds batches up at random, both before and after their events are numbered."""
    with psycopg.connect(url) as connection:
        connection.execute("SELECT set_config('search_path', current_schema() || ',soma', true)")
        connection.execute("LOCK TABLE soma_store")
        connection.execute(_DELAYS)


class Race:
    """Repeats each of `steps` through every hub, on threads, until the block ends."""

    def __init__(self, connects):
        self.errors = []
        self._connects = connects
        self._ending = threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=(step, connect), daemon=True)
            for connect, step in itertools.product(connects, self.steps)
        ]

    def __enter__(self):
        with self._connects[0]() as hub:
            self.prepare(hub)
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error):
        self._ending.set()
        for thread in self._threads:
            thread.join()

    def prepare(self, hub):
        pass

    def let_run(self):
        eventually(lambda: self.has_run() or self.errors)
        assert not self.errors

    def _repeat(self, step, connect):
        with connect() as hub:
            own = {}
            while not (self._ending.wait(self.pause_s) or self.errors):
                try:
                    step(hub, own)
                except Unreachable:
                    pass
                except Exception as error:
                    if not (isinstance(error, Refusal) and error.status in (409, 503)):
                        self.errors.append(error)

    pause_s = 0.01


class TreeBudget(Race):
    """Spends a dollar at a time under two children of one root after another."""

    def __init__(self, connects):
        self.steps, self.granted = [self._spend], []
        super().__init__(connects)

    def _spend(self, hub, own):
        root = f"budget-{own.setdefault('number', 0)}"
        child = f"{root}-{own.setdefault('side', len(self.granted) % 2)}"
        try:
            if own.get("child") != child:
                hub.send(job(id=root, to="spender", mandate={"max_cost_usd": LIMIT_USD}))
                hub.claim(root, "spender", lease_token="shared", lease_s=86_400)
                hub.send(job(id=child, sender="spender", to="helper", parent_id=root))
                hub.claim(child, "helper", lease_token="shared", lease_s=86_400)
                own["child"] = child
            hub.spend(child, 1)
            self.granted.append(root)
        except Refusal as refusal:
            if refusal.rule != "amount":
                raise
            own["number"] += 1
            own["side"] ^= 1

    def has_run(self):
        return len(set(self.granted)) > 4

    def check(self, hub):
        for id, count in Counter(self.granted).items():
            assert count <= hub.get(id).budget.spent_usd <= LIMIT_USD, f"{id} is over its budget"


class StandingBudget(Race):
    """Reserves in a tree for each hub, under one budget after another."""

    def __init__(self, connects):
        self.steps, self.granted = [self._reserve], []
        self._trees = itertools.count()
        super().__init__(connects)

    def _reserve(self, hub, own):
        payer = f"payer-{own.setdefault('number', 0)}"
        if own.get("payer") != payer:
            hub.set_limit(payer, budget_usd=LIMIT_USD, period="month")
            own["id"] = hub.send(job(id=f"tree-{next(self._trees)}", to=payer)).id
            hub.claim(own["id"], payer, lease_s=86_400)
            own["payer"] = payer
        try:
            hub.reserve(own["id"], 1, ttl_s=86_400)
            self.granted.append(payer)
        except Refusal as refusal:
            if refusal.rule != "standing_budget":
                raise
            own["number"] += 1

    def has_run(self):
        return len(set(self.granted)) > 4

    def check(self, hub):
        reserved = {each.agent: each.budget.reserved_usd for each in hub.limits() if each.budget}
        for payer, count in Counter(self.granted).items():
            assert count <= reserved[payer] <= LIMIT_USD, f"{payer} is over its standing budget"


class _Lifecycles(Race):
    def __init__(self, connects):
        self.steps, self.done = [self._work], []
        super().__init__(connects)

    def _work(self, hub, own):
        hub.send(job(**{"to": self.agent, "max_attempts": 100, **self.members()}))
        if claim := hub.claim(agent=self.agent, lease_s=LEASE_S, wait_s=0.05):
            time.sleep(0.005)
            hub.complete(claim.envelope.id, "done")
            self.done.append(claim.envelope.id)

    def members(self):
        return {}

    def has_run(self):
        return len(self.done) > 40

    def history(self, hub):
        """Each event of the agent's envelopes, with its envelope, in the order of the history."""
        found = [hub.get(envelope.id) for envelope in hub.list(to=self.agent, limit=None)]
        pairs = [(event, each.envelope) for each in found for event in each.history]
        return sorted(pairs, key=lambda pair: pair[0].seq)


class InFlight(_Lifecycles):
    agent = "limited"

    def prepare(self, hub):
        hub.set_limit(self.agent, max_in_flight=IN_FLIGHT)

    def check(self, hub):
        running = set()
        for event, envelope in self.history(hub):
            (running.add if event.status == "claimed" else running.discard)(envelope.id)
            assert len(running) <= IN_FLIGHT, f"{len(running)} were in flight at {event.seq}"


class OrderKeys(_Lifecycles):
    agent = "orderly"
    _keys = itertools.cycle("abc")

    def members(self):
        return {"order_key": next(self._keys)}

    def check(self, hub):
        lines = {key: [] for key in "abc"}
        for event, envelope in self.history(hub):
            line = lines[envelope.order_key]
            if event.move == "send":
                line.append(envelope.id)
            elif event.move == "claim":
                assert line[0] == envelope.id, f"{envelope.id} ran out of its turn"
            elif event.status == "done":
                line.remove(envelope.id)


class Offers(_Lifecycles):
    """Work for anyone, which only this race's agent may take."""

    agent = "taker"

    def members(self):
        return {"to": "*", "mandate": {"allowed_payees": [self.agent]}}

    def check(self, hub):
        assert len(self.done) == len(set(self.done)), "an offer was completed twice"
        for id in self.done:
            statuses = [event.status for event in hub.get(id).history]
            assert ("claimed", "claimed") not in itertools.pairwise(statuses), (
                f"{id} has two holders"
            )


class Repeats(Race):
    """Every hub gets the same send, and the same claim, at about the same time."""

    def __init__(self, connects):
        self.steps, self.claimed = [self._repeat_all], []
        super().__init__(connects)

    def _repeat_all(self, hub, own):
        number = len({token for token, _ in self.claimed})
        sends = [job(id=f"repeat-{number}-{n}", to="repeater") for n in range(3)]
        for outcome in hub.send_many(sends):
            unless_refused(outcome)
        token = f"token-{number}"
        claim = hub.claim(agent="repeater", lease_token=token, lease_s=86_400)
        assert claim, "a claim found nothing in a full mailbox"
        self.claimed.append((token, claim.envelope.id))

    def has_run(self):
        return len(self.claimed) > 45

    def check(self, hub):
        assert len(set(self.claimed)) == len(dict(self.claimed)), "a token has two leases"


class Cursors(Race):
    """Follows an inbox while every hub sends to it, to an agent and to anyone."""

    def __init__(self, connects):
        self.steps, self.sent, self.seen = [self._send], [], []
        self._cursor, self._reading = "", threading.Lock()
        super().__init__(connects)

    def _send(self, hub, own):
        for to in ("watcher", "*"):
            self.sent.append(hub.send(job(to=to, mandate={"allowed_payees": ["watcher"]})).id)
            self._read(hub)

    def _read(self, hub):
        with self._reading:
            page = call(hub, "list_inbox", agent="watcher", cursor=self._cursor)
            self.seen += [item.envelope.id for item in page.items]
            self._cursor = page.cursor
            return page.more

    def has_run(self):
        return len(self.sent) > 100

    def check(self, hub):
        while self._read(hub):
            pass
        assert not set(self.sent) - set(self.seen), "a cursor skipped an envelope"
        assert len(self.seen) == len(set(self.seen)), "a cursor gave an envelope twice"


RACES = [TreeBudget, StandingBudget, InFlight, OrderKeys, Offers, Repeats, Cursors]
