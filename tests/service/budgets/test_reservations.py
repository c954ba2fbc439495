"""Money is set aside before its cost is known, and then settled, or charged in full."""

import json

import pytest

from soma import Hub
from soma.accounting.money import NANO
from soma_server.service.budgets import reservations
from tests.support import job, moves, refused, run_cli
from tests.support.callers import enrolled, inside


def claimed(hub, limit=1, **members):
    mandate = {"max_cost_usd": limit, **members.pop("mandate", {})}
    id = hub.send(job(mandate=mandate, **members)).id
    hub.claim(id, "worker")
    return id


def money(hub, id):
    budget = hub.get(id).budget
    return budget.spent_usd, budget.reserved_usd, budget.remaining_usd


def reasons(hub, id, move):
    return [event.reason for event in hub.get(id).history if event.move == move]


def test_settling_charges_the_true_cost_and_returns_the_rest(hub):
    root = claimed(hub)
    child = hub.send(job(sender="worker", parent_id=root)).id
    hub.claim(child, "worker")
    held = hub.reserve(child, 0.7, payee="search", calls=1)
    assert (held.budget.reserved_usd, held.budget.calls) == (0.7, 1)
    assert money(hub, root) == (0, 0.7, 0.3)
    with refused(403, "amount", "$0.30 of the budget remains"):
        hub.reserve(root, 0.31)
    assert hub.settle(held.reservation, 0.11).budget.remaining_usd == 0.89
    assert money(hub, root) == (0.11, 0, 0.89)
    assert reasons(hub, child, "reserve") == ["$0.70 to search"]
    assert reasons(hub, child, "settle") == ["$0.11 to search"]
    assert hub.usage("worker").rows[0].spent_usd == 0.11
    assert held.reservation not in repr([hub.get(child), hub.tree(root), hub.list()])


def test_both_calls_are_safe_to_repeat_and_a_reservation_is_settled_once(hub):
    id = claimed(hub)
    first = hub.reserve(id, 0.5, request_id="r")
    assert hub.reserve(id, 0.5, request_id="r") == first
    with refused(409, "request_id"):
        hub.reserve(id, 0.4, request_id="r")
    for _ in range(2):
        hub.settle(first.reservation, 0.2)
    with refused(409, "reservation", "$0.20"):
        hub.settle(first.reservation, 0.1)
    assert money(hub, id) == (0.2, 0, 0.8)
    assert moves(hub, id) == ["send", "claim", "reserve", "settle"]


def test_a_repeat_shows_the_secret_only_under_a_lease(embedded):
    id = claimed(embedded)
    embedded.reserve(id, 0.5, request_id="r")
    with refused(409, "lease"):
        embedded.reserve(id, 0.5, request_id="r", lease_token="a guess")


@pytest.mark.parametrize(
    ("mandate", "asked", "rule"),
    [
        ({"allowed_payees": ["worker", "search"]}, {"payee": "casino"}, "payee"),
        ({"max_calls": 1}, {"calls": 2}, "calls"),
        ({"approve_over_usd": 0.1}, {}, "amount"),
    ],
)
def test_a_reservation_passes_the_checks_of_a_spend(embedded, mandate, asked, rule):
    id = claimed(embedded, mandate=mandate)
    with refused(403, rule):
        embedded.reserve(id, 0.5, **asked)
    assert money(embedded, id) == (0, 0, 1)


def test_bad_input_is_refused_and_takes_nothing(embedded):
    id = claimed(embedded)
    secret = embedded.reserve(id, 0.5).reservation
    with refused(400, naming="ttl_s"):
        embedded.reserve(id, 0.1, ttl_s=0)
    with refused(400, naming="amount_usd"):
        embedded.settle(secret, -1)
    with refused(400, "required"):
        embedded.settle(secret)
    with refused(404, "reservation"):
        embedded.settle(secret[:-1], 0.1)
    with refused(403, "reservation"):
        embedded.settle(secret, 0.1, agent="lead")
    assert money(embedded, id) == (0, 0.5, 0.5)


@pytest.mark.parametrize("late", [0.1, 0.5, 0.6])
def test_an_unsettled_reservation_is_charged_in_full_until_it_is_corrected(embedded, clock, late):
    id = claimed(embedded)
    secret = embedded.reserve(id, 0.5, ttl_s=10).reservation
    clock.advance(10)
    assert money(embedded, id) == (0.5, 0, 0.5)
    assert reasons(embedded, id, "settle") == ["$0.50 (estimated)"]
    embedded.settle(secret, late)
    assert money(embedded, id) == (late, 0, 1 - late)
    assert embedded.usage("worker").rows[0].spent_usd == late
    with refused(409, "reservation"):
        embedded.settle(secret, 0)


def test_an_unknown_cost_is_charged_in_full_at_once(hub):
    id = claimed(hub)
    secret = hub.reserve(id, 0.5).reservation
    for _ in range(2):
        assert hub.settle(secret, estimated=True).budget.spent_usd == 0.5
    assert hub.settle(secret, 0.25).budget.spent_usd == 0.25


@pytest.mark.parametrize(("cost", "breaches"), [(0.75, 0), (3, 1)])
def test_an_overrun_is_recorded_in_full_and_is_a_breach_beyond_the_budget(served, cost, breaches):
    hub = inside(served.engine)
    worker = inside(served.engine, **enrolled(hub, "worker"))
    id = hub.send(job(mandate={"max_cost_usd": 1})).id
    worker.claim(id)
    worker.settle(worker.reserve(id, 0.5).reservation, cost)
    assert money(hub, id) == (cost, 0, max(0, 1 - cost))
    assert "beyond its reservation of $0.50" in reasons(hub, id, "overrun")[0]
    assert hub.reputation("worker")[0].breaches == breaches


@pytest.mark.parametrize("end", ["cancel", "complete", "lapse"])
def test_a_reservation_outlives_its_attempt_and_its_envelope(embedded, clock, end):
    hub, root = embedded, claimed(embedded, limit=10)
    child = job(sender="worker", parent_id=root, mandate={"max_cost_usd": 4}, max_attempts=1)
    id = hub.send(child).id
    hub.claim(id, "worker", lease_s=5)
    secret = hub.reserve(id, 1).reservation
    clock.advance(6) if end == "lapse" else getattr(hub, end)(id)
    assert money(hub, root) == (0, 1, 9)
    hub.settle(secret, 0.25)
    assert money(hub, root) == (0.25, 0, 9.75)


def test_a_retry_does_not_get_the_money_of_an_open_reservation(embedded):
    id = claimed(embedded)
    embedded.reserve(id, 0.75)
    embedded.fail(id, final=True)
    assert embedded.get(embedded.retry(id).id).budget.limit_usd == 0.25


def test_pruning_waits_for_the_settlement_and_then_erases_the_reservation(embedded, clock):
    id = claimed(embedded)
    secret = embedded.reserve(id, 0).reservation
    embedded.complete(id)
    clock.advance(1)
    assert embedded.prune(0).envelopes == 0
    embedded.settle(secret, 0.1)
    clock.advance(1)
    assert embedded.prune(0).envelopes == 1
    with refused(404, "reservation"):
        embedded.settle(secret, 0.1)


class Gateway:
    """Reserves and settles as the hub does for a model call."""

    def __init__(self, served):
        self.hub, self._transact = inside(served.engine), served.engine.transact

    def room(self, id):
        return self._transact(lambda batch: reservations.room(batch, batch.record(id), "worker"))

    def reserve(self, id, usd, ttl_s=60):
        def reserve(batch):
            terms = batch, batch.record(id), "worker", round(usd * NANO)
            reservations.check(*terms, payee="openai", calls=1)
            detail = json.dumps([batch.last_seq, batch.now, "some-model"])
            return reservations.reserve(
                *terms, payee="openai", calls=1, by_hub=True, ttl_s=ttl_s, detail=detail
            )

        return self._transact(reserve).id

    def settle(self, id, usd):
        def settle(batch):
            found = reservations.find(batch, id)
            return found and reservations.settle(batch, found, round(usd * NANO))

        return self._transact(settle)


def test_only_the_hub_settles_a_model_call_and_it_needs_no_approval(served, clock):
    gateway = Gateway(served)
    hub, id = gateway.hub, claimed(gateway.hub, mandate={"approve_over_usd": 0.1})
    first, second = gateway.reserve(id, 0.5), gateway.reserve(id, 0.25, ttl_s=5)
    assert gateway.room(id) == (0.25 * NANO, NANO, True, False, "lead")
    with refused(404, "reservation"):
        hub.settle(first, 0)
    assert [gateway.settle(first, 0.125) for _ in range(2)] == [0.125 * NANO, None]
    clock.advance(5)
    assert money(hub, id) == (0.375, 0, 0.625)
    assert gateway.settle(second, 0.125) == -0.125 * NANO
    assert moves(hub, id) == ["send", "claim", *["model_call"] * 3]


@pytest.mark.parametrize(("needed", "status"), [(0.75, "queued"), (1.5, "failed")])
def test_a_refused_model_call_is_final_only_if_the_tree_can_never_pay(served, needed, status):
    gateway = Gateway(served)
    id = claimed(gateway.hub, max_attempts=1 if status == "queued" else 3)
    gateway.reserve(id, 0.5)
    with refused(403, "amount"):
        gateway.reserve(id, needed)
    gateway.reserve(id, 0.001)  # A small call on the side does not hide the refusal.
    assert gateway.hub.fail(id).status == status


@pytest.mark.sqlite
def test_a_backup_keeps_an_open_reservation_and_its_standing_budget(embedded, home, tmp_path):
    embedded.set_limit(hub=True, budget_usd=5, period="month")
    id = claimed(embedded)
    secret = embedded.reserve(id, 0.5).reservation
    for place, command in ((home, "backup"), (tmp_path / "new", "restore")):
        assert run_cli(command, tmp_path / "backup", env={"SOMA_HOME": str(place)}).exit_code == 0
    with Hub(tmp_path / "new") as restored:
        assert restored.limits()[0].budget.remaining_usd == 4.5
        assert restored.settle(secret, 0.25).budget.remaining_usd == 0.75
        assert restored.limits()[0].budget.remaining_usd == 4.75
