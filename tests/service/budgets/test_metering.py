"""Reported usage is charged what it says it cost, what its model costs, or a dear model's rate."""

import pytest

from soma.accounting import receipts
from soma.wire.mapping import to_json
from soma_server.settings import Settings
from tests.service.budgets.test_reservations import Gateway, claimed
from tests.support import job, refused
from tests.support.callers import call, enrolled, inside

# Its maker asks $1 for a million tokens of input, and $5 for output.
HAIKU = {"model": "claude-haiku-4-5", "input_tokens": 10_000, "output_tokens": 2_000}


def charged(hub, id):
    node = hub.tree(id).nodes[0]
    assert node.usage.reported_usd <= node.budget.spent_usd
    return node.usage.reported_usd, node.usage.reported.tokens


@pytest.mark.parametrize(
    ("usage", "usd", "tokens"),
    [
        ({"tokens": 10_000}, 0.15, 10_000),
        ({"cost_usd": 0.42}, 0.42, 0),
        ({"cost_usd": 0, "tokens": 500}, 0, 500),
        ({"cost_usd": 0.42, "external_calls": 2, **HAIKU}, 0.422, 12_000),
        (HAIKU, 0.02, 12_000),
        (HAIKU | {"tokens": 12_000}, 0.02, 12_000),
        (HAIKU | {"tokens": 13_000}, 0.035, 13_000),
        (HAIKU | {"model": "never-heard-of"}, 0.18, 12_000),
        ({"input_tokens": 1000, "output_tokens": 1000}, 0.03, 2000),
    ],
)
def test_a_report_is_priced_by_the_best_that_it_says(embedded, usage, usd, tokens):
    embedded.complete(id := claimed(embedded), usage=usage)
    assert charged(embedded, id) == (usd, tokens)


def test_a_suspending_attempt_is_priced_by_its_model(embedded):
    embedded.suspend(id := claimed(embedded), until=9e9, usage=HAIKU)
    assert charged(embedded, id) == (0.02, 12_000)


@pytest.mark.parametrize(
    ("model", "usd"),
    [("claude-haiku-4-5", 0.036), ("cheap/claude-haiku-4-5", 0.012), ("cheap/other", 0.18)],
)
def test_the_operators_own_price_comes_first(embedded, model, usd):
    for provider, price in (("cheap", 1), ("dear", 3)):
        embedded.add_provider(provider, api="openai", base_url="http://127.0.0.1:1/v1")
        embedded.set_model_price(provider, HAIKU["model"], input=price, output=price)
    embedded.complete(id := claimed(embedded), usage=HAIKU | {"model": model})
    assert charged(embedded, id) == (usd, 12_000)


def test_a_stated_cost_is_the_attempts_total(hub):
    id = claimed(hub)
    for usd in (0.25, 0.25, 0.5, 0.125):
        hub.fail(id, usage={"cost_usd": usd})
    assert charged(hub, id) == (0.5, 0)


@pytest.mark.parametrize("usage", [{"cost_usd": -1}, {"output_tokens": -1}, {"model": "m" * 999}])
def test_a_bad_report_is_refused(embedded, usage):
    with refused(400, naming=f"usage.{next(iter(usage))}"):
        embedded.complete(claimed(embedded), usage=usage)


@pytest.mark.parametrize(
    ("settings", "rate"),
    [(Settings(), 1.5e-8), (Settings.from_env({"SOMA_RATE_TOKENS": "0.001"}), 0.001)],
)
def test_what_the_hub_measures_has_a_rate_of_its_own(embedded, rate):
    usage = embedded.tree(claimed(embedded)).nodes[0].usage
    writes = usage.measured.storage_writes * 2e-6
    assert usage.measured_usd == pytest.approx(usage.measured.tokens * rate + writes, abs=2e-9)


def test_bare_tokens_are_not_charged_again_after_the_gateway(served):
    gateway = Gateway(served)
    hub, id = gateway.hub, claimed(gateway.hub)
    gateway.settle(gateway.reserve(id, 0.5), 0.25)
    hub.fail(id, retry_after_s=0, usage={"tokens": 10_000, "external_calls": 1})
    assert charged(hub, id) == (0.001, 10_000)
    hub.claim(id, "worker")  # This attempt makes its calls elsewhere.
    hub.complete(id, usage={"tokens": 10_000})
    assert hub.get(id).budget.spent_usd == 0.401


@pytest.mark.parametrize("usage", [{"tokens": 7}, {"cost_usd": 1, **HAIKU}])
def test_a_receipt_signs_the_members_that_were_reported_and_no_others(served, usage):
    hub = inside(served.engine)
    worker = inside(served.engine, **enrolled(hub, "worker"))
    id = worker.claim(hub.send(job()).id).envelope.id
    worker.complete(id, usage=usage)
    receipt = to_json(call(hub, "get", id=id).receipt)
    plain = ["tokens", "cpu_seconds", "bytes_out", "storage_writes", "external_calls"]
    assert receipt["usage"] == dict.fromkeys(plain, 0) | usage
    assert receipts.is_signed("receipt", receipt)
    receipt["usage"]["cost_usd"] = 0
    assert not receipts.is_signed("receipt", receipt)
