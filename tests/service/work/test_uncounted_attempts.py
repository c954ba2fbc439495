"""What follows a failed attempt that a shutdown, a mandate or a revocation brought about."""

import pytest

from soma.work import leases
from tests.support import job, refused, soma


def claimed(hub, **members):
    id = hub.send(job(**members)).id
    hub.claim(id, "worker")
    return id


def child(parent, **members):
    return job(sender="worker", to="helper", parent_id=parent, **members)


def test_an_interruption_uses_no_attempt_and_has_no_back_off(hub):
    id = claimed(hub, max_attempts=1)
    for _ in range(2):  # the second is a repeat
        failed = hub.fail(id, "shut down", interrupted=True)
        assert (failed.status, failed.retry_at) == ("queued", None)
    assert hub.get(id).history[-1].reason == "shut down (interrupted, so no attempt is used)"
    hub.claim(id, "worker")
    assert hub.fail(id).status == "failed"


def test_the_command_line_can_say_that_it_was_interrupted(embedded, home):
    id = claimed(embedded, max_attempts=1)
    assert soma(home, "fail", id, "--interrupted").returncode == 0
    assert embedded.get(id).envelope.status == "queued"


def test_work_that_is_always_interrupted_ends(embedded):
    id = embedded.send(job(max_attempts=1)).id
    for _ in range(leases.MAX_EXEMPT_ATTEMPTS + 1):
        embedded.claim(id, "worker")
        status = embedded.fail(id, interrupted=True).status
    assert status == "failed"
    assert embedded.fail(claimed(embedded), interrupted=True, final=True).status == "failed"


@pytest.mark.not_transports("cli")
def test_a_token_finds_its_own_claim_and_takes_no_other(hub):
    first, second = (hub.send(job()).id for _ in range(2))
    assert hub.find_claim("mine", "worker") is None
    hub.claim(agent="worker", lease_token="mine")
    assert hub.find_claim("mine", "worker").envelope.id == first
    assert hub.find_claim("mine", "another") is None
    assert hub.get(second).attempts == 0


@pytest.mark.parametrize(
    ("mandate", "rule", "ask"),
    [
        ({"max_cost_usd": 1}, "amount", lambda hub, id: hub.spend(id, 2)),
        (
            {"max_cost_usd": 1},
            "amount",
            lambda hub, id: hub.send(child(id, mandate={"max_cost_usd": 2})),
        ),
        ({"max_cost_usd": 9, "approve_over_usd": 1}, "amount", lambda hub, id: hub.spend(id, 2)),
        ({"max_calls": 0}, "calls", lambda hub, id: hub.send(child(id))),
        ({"max_depth": 0}, "depth", lambda hub, id: hub.send(child(id))),
        ({"allowed_payees": ["worker"]}, "payee", lambda hub, id: hub.spend(id, 1, payee="b")),
    ],
)
def test_a_failure_after_a_lasting_refusal_is_final(hub, mandate, rule, ask):
    id = claimed(hub, mandate=mandate)
    with refused(403, rule):
        ask(hub, id)
    assert hub.fail(id, "exit 1", usage={"tokens": 1}).status == "failed"
    assert f"its mandate would refuse another attempt too ({rule}: " in hub.get(id).reason


def test_money_that_is_only_reserved_puts_the_work_off(hub, clock):
    id = claimed(hub, mandate={"max_cost_usd": 1}, max_attempts=1)
    part = hub.send(child(id, mandate={"max_cost_usd": 0.8})).id
    for pause in (1, 2):
        with refused(403, "amount"):
            hub.spend(id, 0.5)
        assert hub.fail(id).retry_at == pytest.approx(clock() + pause, abs=0.9)
        clock.advance(pause)
        hub.claim(id, "worker")
    hub.cancel(part)
    assert hub.spend(id, 0.5).budget.spent_usd == 0.5


def test_money_that_a_child_has_spent_does_not_come_back(embedded):
    id = claimed(embedded, mandate={"max_cost_usd": 1})
    part = embedded.send(child(id, mandate={"max_cost_usd": 0.8})).id
    with refused(403, "amount"):
        embedded.spend(id, 0.5)
    embedded.claim(part, "helper")
    embedded.spend(part, 0.6)
    assert embedded.fail(id).status == "failed"


def test_its_own_price_does_not_come_back(embedded):
    embedded.create_token("worker")
    embedded.update_agent("worker", cost_per_call=0.6)
    id = claimed(embedded, mandate={"max_cost_usd": 1})
    with refused(403, "amount"):
        embedded.spend(id, 0.5)
    assert embedded.fail(id).status == "failed"


def test_a_refusal_that_the_holder_dealt_with_decides_nothing(embedded, clock):
    id = claimed(embedded, mandate={"max_cost_usd": 1}, max_attempts=4)
    with refused(403, "amount"):
        embedded.spend(id, 2)
    embedded.spend(id, 0.1)
    assert embedded.fail(id, "the network broke").status == "queued"
    clock.advance(1)
    embedded.claim(id, "worker")
    with refused(403, "amount"):
        embedded.spend(id, 2)
    assert embedded.fail(id, retry_after_s=0).status == "queued"
    embedded.claim(id, "worker")
    assert embedded.fail(id, "nothing was refused in this attempt").status == "queued"


@pytest.mark.parametrize("ending", ["fail", "lapse"])
def test_an_attempt_under_which_the_tokens_were_revoked_is_not_counted(embedded, clock, ending):
    embedded.create_token("worker")
    id, others = claimed(embedded, max_attempts=1), embedded.send(job(to="b", max_attempts=1)).id
    embedded.claim(others, "b")
    embedded.revoke("worker", tokens_only=True)
    if ending == "fail":
        embedded.fail(id)
    clock.advance(leases.DEFAULT_LEASE_S + 1)
    assert embedded.get(others).envelope.status == "failed"
    embedded.claim(id, "worker")
    assert embedded.fail(id).status == "failed"
