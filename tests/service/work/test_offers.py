"""`*` envelopes that an agent cannot take cost it nothing, and none that it can take is missed."""

import random

import pytest

from soma import Key, Refusal
from soma_server.store import queue
from tests.support import job

BACKLOG = 1500


@pytest.fixture
def hub(embedded):
    register(embedded, "worker", 0.10)
    return embedded


@pytest.fixture
def records_read(monkeypatch):
    read, original = [], queue._record
    monkeypatch.setattr(queue, "_record", lambda row: read.append(row[1]) or original(row))
    return read


def register(hub, name, cost, capabilities=("code",)):
    key = Key(name.encode().ljust(32))
    hub.register(name, key=key, capabilities=capabilities, cost_per_call=cost)


def parent(hub, max_cost_usd):
    id = hub.send(job(to="lead", mandate={"max_cost_usd": max_cost_usd})).id
    hub.claim(id, "lead")
    return id


def underpriced(hub):
    hub.send_many(job(to="*", price_usdc=0.09 + n / 1e6) for n in range(BACKLOG))


def over_budget(hub):
    root = parent(hub, 0.09)
    hub.send_many(job(to="*", parent_id=root) for _ in range(BACKLOG))


def declined(hub):
    for sent in hub.send_many(job(to="*") for _ in range(200)):
        hub.decline(sent.id, agent="worker")


def own_capabilities(hub):
    hub.send_many(job(to="*", capability=[f"skill-{n}"]) for n in range(BACKLOG))


def own_payees(hub):
    hub.send_many(job(to="*", mandate={"allowed_payees": [f"a{n}"]}) for n in range(BACKLOG))


def unpaid(hub):
    hub.send_many(job(to="*", cost_usdc=0.25) for _ in range(BACKLOG))


@pytest.mark.parametrize(
    "fill", [underpriced, over_budget, declined, own_capabilities, own_payees, unpaid]
)
def test_a_claim_reads_none_of_what_its_agent_cannot_take(hub, fill, records_read):
    fill(hub)
    assert hub.claim(agent="worker") is None
    ids = [hub.send(job(to=to)).id for to in ("worker", "*", "worker")]
    records_read.clear()
    assert [hub.claim(agent="worker").envelope.id for _ in ids] == ids
    assert hub.claim(agent="worker") is None
    assert set(records_read) == set(ids)


def test_the_first_search_finds_work_beyond_what_one_batch_rules_out(hub):
    over_budget(hub)
    id = hub.send(job(to="*")).id
    assert [item.envelope.id for item in hub.inbox("worker")] == [id]
    assert hub.claim(agent="worker").envelope.id == id


def test_a_waiting_claim_gets_work_as_soon_as_its_money_is_back(hub, background):
    root = parent(hub, 1)
    hog = hub.send(job(to="other", parent_id=root, mandate={"max_cost_usd": 0.95})).id
    id = hub.send(job(to="*", parent_id=root)).id
    assert hub.claim(agent="worker") is None
    waiting = background(hub.claim, agent="worker", wait_s=600)
    hub.cancel(hog)
    assert waiting.result(30).envelope.id == id


@pytest.mark.parametrize("seed", range(4))
def test_claims_and_inboxes_agree_with_claims_by_id(hub, clock, seed, monkeypatch):
    """A claim by id uses no index, so it tells what is really open."""
    monkeypatch.setattr("soma_server.store.flow.offers.MIN_REMAINDER", 0)
    monkeypatch.setattr("soma_server.service.work.offers.MAX_RULED_OUT", 3)
    chance, agents = random.Random(seed), ["worker", "second"]
    register(hub, "second", 0.2, ["code", "prose"])
    root, queued, held, hogs = parent(hub, 0.5), [], [], []
    terms = [
        {},
        {"price_usdc": 0.15},
        {"capability": ["prose"]},
        {"capability": ["prose", "code"]},
        {"mandate": {"allowed_payees": ["second"]}},
        *[{"parent_id": root}] * 3,
    ]
    claims = 0
    for _ in range(250):
        agent, step = chance.choice(agents), chance.random()
        if step < 0.3:
            queued.append(hub.send(job(to="*", max_attempts=100, **chance.choice(terms))).id)
        elif step < 0.4 and (free := [id for id in queued if id not in held]):
            with_refusals(hub.decline, chance.choice(free), agent=agent)
        elif step < 0.45:
            skills = chance.sample(["code", "prose"], chance.randint(1, 2))
            register(hub, agent, chance.choice([0.1, 0.2]), skills)
        elif step < 0.5:
            hog = job(to="other", parent_id=root, mandate={"max_cost_usd": 0.3})
            hogs += [hog.id] if with_refusals(hub.send, hog) else []
        elif step < 0.55 and hogs:
            hub.cancel(hogs.pop())
        elif step < 0.7 and held:
            hub.fail(held.pop(chance.randrange(len(held))), "again", retry_after_s=0)
        else:
            listed = [item.envelope.id for item in hub.inbox(agent)]
            for id in set(queued).difference(listed, held):
                assert not with_refusals(hub.claim, id, agent)
            claim = hub.claim(agent=agent)
            assert (claim and claim.envelope.id) == min(listed, key=queued.index, default=None)
            assert len(listed) == len(set(listed))
            held += [claim.envelope.id] if claim else []
            claims += bool(claim)
    assert claims > 20


def with_refusals(call, *arguments, **options):
    try:
        return call(*arguments, **options)
    except Refusal:
        return None
