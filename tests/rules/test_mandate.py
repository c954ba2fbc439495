"""`check_mandate` alone, and mandates at send, claim and spend."""

import math

import pytest

from soma.envelope import Mandate, check_mandate
from tests.support import job, refused
from tests.support.callers import call, enrolled, stored

LIMITS = {
    "expires_at": 100,
    "max_cost_usd": 0.3,
    "allowed_payees": ["Search"],
    "max_calls": 2,
    "max_depth": 1,
}
AT_THE_LIMITS = {"at": 100, "amount": 0.1 + 0.2, "payee": " search", "calls": 2, "depth": 1}
BEYOND = {"at": 100.001, "amount": 0.300000001, "payee": "other", "calls": 3, "depth": 2}
RULES = ["validity_window", "amount", "payee", "calls", "depth"]


def broken_rule(action, mandate, only=None):
    allowed, reason = check_mandate(action, mandate, only)
    return None if allowed else reason.partition(":")[0]


@pytest.mark.parametrize("mandate", [LIMITS, Mandate(**LIMITS), LIMITS | {"rules": ["depth"]}])
def test_every_stated_limit_applies_in_a_fixed_order(mandate):
    action = dict(BEYOND)
    for rule, member in zip(RULES, BEYOND, strict=True):
        assert broken_rule(action, mandate) == rule
        action[member] = AT_THE_LIMITS[member]
    assert check_mandate(action, mandate) == (True, "ok")


def test_what_is_not_stated_does_not_limit_and_zero_is_stated():
    assert broken_rule(BEYOND, None) is broken_rule(BEYOND, Mandate()) is None
    assert broken_rule({"amount": 1e-12}, Mandate(max_cost_usd=0)) == "amount"
    assert broken_rule({"calls": 1}, Mandate(max_calls=0)) == "calls"
    assert broken_rule({}, Mandate(expires_at=0)) == "validity_window"


def test_only_names_the_rules_to_run():
    assert broken_rule(BEYOND, LIMITS, ["depth", "payee"]) == "payee"
    assert broken_rule(AT_THE_LIMITS, LIMITS, ["colour"]) == "rules"


@pytest.mark.parametrize("bad", ["nan", "1", math.nan, math.inf, -0.01, True, [1]])
def test_what_is_no_finite_number_from_zero_refuses(bad):
    assert broken_rule({"amount": bad}, None) == "amount"
    assert broken_rule({"amount": 0}, {"max_cost_usd": bad}) == "amount"
    assert broken_rule({"calls": bad}, {"max_calls": 5}) == "calls"


@pytest.mark.parametrize(
    ("mandate", "rule"),
    [
        ({"rules": ["colour"]}, "rules"),
        ({"rules": ["amount"]}, "amount"),
        ({"max_cost": 1}, "member"),
        ({"allowed_payees": []}, "range"),
        ({"allowed_payees": "worker"}, "type"),
    ],
)
def test_a_mandate_that_could_be_misread_refuses(embedded, mandate, rule):
    assert broken_rule({}, mandate) == rule
    with refused(400):
        embedded.send(job().to_send() | {"mandate": mandate})


def test_a_mandate_is_checked_at_send_claim_and_spend(hub, home, clock):
    mandate = Mandate(1, 1, ["worker", "search"], expires_at=clock.now + 60)
    with refused(403, "payee"):
        hub.send(job(to="other", mandate=mandate))
    with refused(403, "validity_window"):
        hub.send(job(mandate=Mandate(expires_at=clock.now - 1)))
    id, waiting = (hub.send(job(to="*", mandate=mandate)).id for _ in range(2))
    with refused(403, "payee"):
        hub.claim(id, "other")
    assert hub.claim(agent="other") is None
    assert hub.claim(id, "worker").mandate.max_cost_usd == 1

    before = stored(home)
    for rule, amount, options in (
        ("amount", 1.01, {}),
        ("payee", 0.5, {"payee": "casino"}),
        ("calls", 0.5, {"payee": "search", "calls": 2}),
    ):
        with refused(403, rule):
            hub.spend(id, amount, **options)
    assert stored(home) == before
    assert hub.spend(id, 1, payee="Search", calls=1).budget.remaining_usd == 0

    clock.advance(61)
    with refused(403, "validity_window"):
        hub.spend(id, 0)
    with refused(403, "validity_window"):
        hub.claim(waiting, "worker")
    assert hub.get(waiting).envelope.status == "expired"
    assert hub.complete(id, "late but held").status == "done"


def test_an_amount_that_is_nan_or_below_zero_changes_nothing(served, home):
    id = served.post("/v1/messages", job(mandate={"max_cost_usd": 1}).to_send()).json()["id"]
    served.post("/v1/claim", {"id": id, "agent": "worker"})
    before = stored(home)
    for bad in ("nan", "NaN", math.nan, "Infinity", -0.01, -1e-12, 1e300):
        for path, members in (
            ("/v1/spend", {"id": id, "amount_usd": bad}),
            ("/v1/spend", {"id": id, "calls": bad}),
            ("/v1/complete", {"id": id, "usage": {"cpu_seconds": bad}}),
            ("/v1/messages", job().to_send() | {"mandate": {"max_cost_usd": bad}}),
            ("/v1/messages", job().to_send() | {"price_usdc": bad}),
            ("/v1/messages", job().to_send() | {"cost_usdc": bad}),
        ):
            assert served.post(path, members).status_code == 400, (path, members)
    assert stored(home) == before


def test_no_transport_lets_such_an_amount_through(hub, home):
    id = hub.claim(hub.send(job()).id, "worker").envelope.id
    before = stored(home)
    for bad in (math.nan, math.inf, -1):
        with refused(400):
            hub.spend(id, bad)
    assert stored(home) == before


def test_under_allowed_payees_a_spend_of_money_must_name_one(hub, home):
    root = hub.send(job(mandate={"allowed_payees": ["worker", "search"]})).id
    hub.claim(root, "worker")
    child = hub.send(job(sender="worker", to="search", parent_id=root)).id
    hub.claim(child, "search")
    before = stored(home)
    for id in (root, child):
        with refused(403, "payee", "'search', 'worker'"):
            hub.spend(id, 0.5)
    assert stored(home) == before
    assert hub.spend(child, 0, calls=1).budget.spent_usd == 0


@pytest.mark.transports("embedded")
def test_leaving_out_the_payee_is_no_breach(hub, connect):
    worker = connect(**enrolled(hub, "worker"))
    id = worker.claim(hub.send(job(mandate={"allowed_payees": ["worker"]})).id).envelope.id
    for payee, breaches in ((None, 0), ("casino", 1)):
        with refused(403, "payee"):
            worker.spend(id, 1, payee=payee)
        assert call(hub, "reputation", agent="worker").agents[0].breaches == breaches
