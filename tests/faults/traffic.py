"""Traffic with trees, spends and facts besides, and the guarantees that go with them."""

import json
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field

import apsw

from soma import Refusal
from soma.envelope import Mandate, new_id
from tests.support import crashes, eventually, job

BACKLOG = 30
# Amounts are whole numbers of these, which a float holds exactly.
COIN = 1 / 64
ROOT_COINS = 16


@dataclass
class Acknowledged(crashes.Acknowledged):
    # The envelope and amount of each.
    spends: list = field(default_factory=list)
    # The id and text of each.
    facts: list = field(default_factory=list)
    checkpoints: list = field(default_factory=list)


class Traffic(crashes.Traffic):
    def __init__(self, connects, seed):
        super().__init__(connects, seed)
        self.acknowledged = Acknowledged()
        self.refusals = Counter()
        # How many steps each thread has finished.
        self._steps = Counter()

    def let_all_work(self):
        """Returns once every thread, and so every transport, has been answered again."""
        before, threads = self._steps.copy(), len(self._threads)
        eventually(lambda: len(self._steps.copy() - before) == threads or self.errors)

    def _run(self, step, connect, seed):
        def counted(hub, chance):
            try:
                step(hub, chance)
            except Refusal as refusal:
                if refusal.rule != "store":
                    raise
                self.refusals["store"] += 1
                time.sleep(0.005)
            self._steps[seed] += 1

        super()._run(counted, connect, seed)

    def _send(self, hub, chance):
        record, roll = self.acknowledged, chance.random()
        if roll < 0.1:
            texts = [
                f"the key to transport {new_id()} is lost" for _ in range(chance.randint(1, 3))
            ]
            record.facts += zip(hub.remember(texts, "lead").ids, texts, strict=True)
        elif roll < 0.13:
            record.checkpoints.append(hub.checkpoint().checkpoint)
        elif hub.stats().queued.get("worker", 0) > BACKLOG:
            time.sleep(0.005)
        elif roll < 0.35:
            limit = Mandate(max_cost_usd=ROOT_COINS * COIN)
            record.sends.append(hub.send(job(max_attempts=100, mandate=limit)).id)
        else:
            super()._send(hub, chance)

    def _use(self, hub, claim, chance):
        """Asks for more than a tree can give, while other workers draw on the same tree."""
        id, left = claim.envelope.id, claim.budget.remaining_usd
        for _ in range(3 if left else 0):
            amount = chance.randint(1, 6) * COIN
            try:
                if chance.random() < 0.7:
                    hub.spend(id, amount)
                    self.acknowledged.spends.append((id, amount))
                else:
                    limit = chance.choice([None, Mandate(max_cost_usd=amount)])
                    child = job(sender="worker", parent_id=id, mandate=limit, max_attempts=100)
                    self.acknowledged.sends.append(hub.send(child).id)
            except Refusal as refusal:
                if refusal.rule != "amount":
                    raise
                self.refusals["amount"] += 1


def _spent_below(acknowledged, stored):
    spent = Counter()
    for id, amount in acknowledged.spends:
        while id:
            spent[id] += amount
            id = stored[id].envelope.parent_id
    return spent


def no_acknowledged_spend_is_lost(acknowledged, stored):
    for id, amount in _spent_below(acknowledged, stored).items():
        assert stored[id].budget.spent_usd >= amount, f"{id} lost a spend"


def no_budget_is_exceeded(acknowledged, stored):
    """By what the clients were granted, and by the hub's own books."""
    granted = _spent_below(acknowledged, stored)
    for id, found in stored.items():
        if found.envelope.mandate:
            booked = found.budget.spent_usd + found.budget.reserved_usd
            limit = found.envelope.mandate.max_cost_usd
            assert max(granted[id], booked) <= limit, f"{id} is over its budget"


def no_acknowledged_fact_is_lost(acknowledged, hub):
    facts = {fact.id: fact.text for fact in hub.facts()}
    assert len(set(facts.values())) == len(facts), "a fact was stored twice"
    for id, text in acknowledged.facts:
        assert facts.get(id) == text, f"the fact {id} was lost"


def history_verifies(acknowledged, hub):
    """And extends the checkpoints that were given out, of which a spread is tried."""
    notes = acknowledged.checkpoints
    verdict = hub.verify_history(notes[:: -(len(notes) // 16 + 1)])
    assert verdict.ok, verdict.reason


def the_file_is_sound(store):
    with closing(apsw.Connection(str(store))) as connection:
        verdict = "it is malformed"
        with suppress(apsw.CorruptError):
            verdict = connection.pragma("integrity_check")
    assert verdict == "ok", verdict


def check(traffic, victim):
    """Holds the hub to every guarantee, and returns counts of what was acknowledged."""
    acknowledged = traffic.acknowledged
    record = asdict(acknowledged)
    victim.home.with_name("acknowledged.json").write_text(json.dumps(record))
    with victim.connect() as hub:
        stored = crashes.read_everything(hub)
        for guarantee in (*crashes.GUARANTEES, no_acknowledged_spend_is_lost):
            guarantee(acknowledged, stored)
        no_budget_is_exceeded(acknowledged, stored)
        no_acknowledged_fact_is_lost(acknowledged, hub)
        history_verifies(acknowledged, hub)
        assert hub.stats().envelopes == len(stored)
    the_file_is_sound(victim.store)
    assert not traffic.errors
    assert "Traceback" not in victim.log
    counts = Counter({kind: len(each) for kind, each in record.items() if kind != "leases"})
    return counts + Counter({f"refused ({rule})": n for rule, n in traffic.refusals.items()})
