"""Payments on a hub that has no facilitator."""

import pytest

from soma import Hub
from soma_server.settings import Profile, Settings
from tests.support import eventually, job, refused, run_cli

QUARTER = {"amount": 0.25, "asset": "USDC"}


def test_a_declaration_at_send_is_shown_as_declared_to_the_end(hub):
    sent = hub.send(job(cost_usdc=0.25), payment=QUARTER)
    assert (sent.payment.state, sent.payment.amount_usdc) == ("declared", 0.25)
    hub.claim(sent.id, "worker")
    hub.complete(sent.id, {"text": "done"})
    found = hub.get(sent.id)
    assert (found.payment.state, found.payment.transaction) == ("declared", "")
    assert found.envelope.result == {"text": "done"}


def test_unpaid_work_is_claimed_only_with_a_declaration(hub):
    sent = hub.send(job(cost_usdc=0.25))
    assert sent.payment.state == "unpaid"
    assert any("unpaid" in warning for warning in sent.warnings)
    for payment in (None, QUARTER | {"amount": 0.24}):
        with refused(402, "payment", '{"amount":0.25,"asset":"USDC"}'):
            hub.claim(sent.id, "worker", payment=payment)
    with refused(402, "payment"):
        hub.complete(sent.id, "a claim in one step", "worker")
    assert hub.get(sent.id).attempts == 0
    hub.claim(sent.id, "worker", payment={"amount": "0.30", "asset": "usdc"})
    payment = hub.get(sent.id).payment
    assert (payment.state, payment.amount_usdc) == ("declared", 0.25)


def test_a_claim_of_the_oldest_passes_over_what_it_cannot_pay_for(embedded):
    dear, cheap, free = (embedded.send(job(cost_usdc=cost)).id for cost in (1, 0.25, 0))
    assert embedded.claim(agent="worker").envelope.id == free
    assert embedded.claim(agent="worker") is None
    assert embedded.claim(agent="worker", payment=QUARTER).envelope.id == cheap
    assert [item.envelope.id for item in embedded.inbox("worker")] == [dear]
    assert embedded.get(free).payment is None


def test_paying_later_wakes_a_waiting_claim(served, embedded, background):
    id = embedded.send(job(cost_usdc=0.25)).id
    claim = background(served.post, "/v1/claim", {"agent": "worker", "wait_s": 30})
    eventually(served.has_waiters)
    with refused(402, "payment"):
        embedded.pay(id)
    assert embedded.pay(id, QUARTER).state == "declared"
    assert claim.result().json()["envelope"]["id"] == id


def test_over_http_a_payment_may_sit_beside_the_envelopes_members(served):
    members = {"goal": "g", "task": "t", "cost_usdc": 0.25, "payment": QUARTER}
    sent = served.post("/v1/messages", members).json()
    found = served.http.get(f"/v1/envelopes/{sent['id']}")
    assert found.json()["payment"]["state"] == "declared"
    assert found.json()["signature_ok"]
    assert "payment" not in found.json()["envelope"]
    assert "payment-response" not in found.headers


@pytest.mark.parametrize(
    ("payment", "status"),
    [
        ({"amount": 0.25}, 400),
        ({"amount": True, "asset": "USDC"}, 400),
        ({"amount": -1, "asset": "USDC"}, 400),
        ({"amount": "NaN", "asset": "USDC"}, 400),
        ({"x402Version": 2, "payload": []}, 400),
        ([QUARTER], 400),
        ("a quarter é", 400),
        ("////", 400),
        ({"amount": 0.25, "asset": "ETH"}, 402),
        ({"amount": 0.1, "asset": "USDC"}, 402),
    ],
)
def test_a_bad_payment_stores_nothing(embedded, payment, status):
    with refused(status):
        embedded.send(job(cost_usdc=0.25), payment=payment)
    assert embedded.stats().envelopes == 0


def test_a_managed_hub_takes_no_declaration(home):
    with Hub(home, settings=Settings(profile=Profile.MANAGED, token="secret")) as hub:
        for payment in (None, QUARTER):
            with refused(402, "payment", "facilitator"):
                hub.send(job(cost_usdc=0.25), payment=payment)


def test_the_commands_declare_and_list(home):
    send = ("send", "--goal=g", "--task=t", "--to=worker", "--cost=0.25")
    paid, unpaid, dropped = (run_cli(*send).stdout.strip() for _ in range(3))
    run_cli("cancel", dropped)
    declared = run_cli("pay", paid, "--payment", '{"amount": 0.25, "asset": "USDC"}')
    assert declared.stdout == f"{paid}: $0.25 declared\n"
    rows = [line.split() for line in run_cli("payments").stdout.splitlines()[1:]]
    states = [(dropped, "void"), (unpaid, "unpaid"), (paid, "declared")]
    assert rows == [[id, state, "$0.25"] for id, state in states]
    assert unpaid not in run_cli("payments", "--state=declared").stdout
    assert "$0.25 declared" in run_cli("show", paid).stdout


def test_a_bare_amount_is_told_what_a_payment_looks_like(home):
    ran = run_cli("send", "--goal", "g", "--task", "t", "--cost", "0.25", "--payment", "0.25")
    assert ran.exit_code == 1 and "{amount, asset}" in ran.stderr
