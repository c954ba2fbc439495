"""The challenge, and what a hub accepts in answer to it."""

import json
from dataclasses import replace

import pytest
from x402.http.utils import decode_payment_required_header, decode_payment_response_header

from soma import Hub
from soma.accounting.payments import SETTLING_S, header_value
from soma.host import x402_extra
from soma_client import payer
from soma_server.settings import Profile, Settings
from tests.service.payments.steps import RESULT, challenge_of, enrol, send_paid
from tests.support import ServedHub, job, refused, run_cli
from tests.support.callers import inside
from tests.support.facilitator import ASSET, PAYER, WALLET, authorize, x402_env
from tests.support.mcp import post, rpc

OTHER_WALLET = "0x" + "33" * 20


def test_paid_work_through_every_transport(operator, hub, facilitator, clock):
    envelope = job(cost_usdc=0.25)
    challenge = challenge_of(hub.send, envelope)
    assert challenge["accepts"] == [
        {
            "scheme": "exact",
            "network": ASSET.network,
            "asset": ASSET.address,
            "amount": "250000",
            "payTo": WALLET,
            "maxTimeoutSeconds": 3600 + 900 + SETTLING_S,
            "extra": {"name": "Test Dollar", "version": "1"},
        }
    ]
    assert (operator.stats().envelopes, facilitator.requests) == (0, {})
    assert hub.send(envelope, payment=authorize(challenge, clock())).payment.state == "authorized"
    operator.claim(envelope.id, "worker")
    assert facilitator.requests == {"verify": 1}
    operator.complete(envelope.id, RESULT)
    found = hub.wait(envelope.id, 30)
    [transfer] = facilitator.transfers.values()
    assert (found.envelope.result, found.payment.state) == (RESULT, "settled")
    assert (found.payment.transaction, found.payment.payer) == (transfer["hash"], PAYER)
    assert operator.payments() == [found.payment]


def test_http_uses_the_standard_headers_and_knows_a_repeat_with_no_id(operator, served, clock):
    def send(task="t", **headers):
        members = {"goal": "g", "task": task, "to": "worker", "cost_usdc": 2.01}
        return served.http.post("/v1/messages", json=members, headers=headers)

    asked = send()
    challenge = decode_payment_required_header(asked.headers["PAYMENT-REQUIRED"])
    assert (asked.status_code, challenge.accepts[0].amount) == (402, "2010000")
    payment = authorize(asked.json()["challenge"], clock())
    paid = {"PAYMENT-SIGNATURE": header_value(json.dumps(payment))}
    id = send(**paid).json()["id"]
    assert send(**paid).json()["id"] == id
    assert send("another task", **paid).json()["rule"] == "payment"
    operator.complete(id, RESULT, "worker")
    done = served.http.get(f"/v1/envelopes/{id}?wait_s=30")
    receipt = decode_payment_response_header(done.headers["PAYMENT-RESPONSE"])
    assert (receipt.success, receipt.transaction) == (True, done.json()["payment"]["transaction"])


@pytest.mark.parametrize("spell", [dict, json.dumps])
def test_mcp_carries_the_same_challenge_and_payment(operator, served, clock, spell):
    def call(tool, **arguments):
        request = rpc("tools/call", name=tool, arguments=arguments)
        return post(served, request).json()["result"]["structuredContent"]

    members = {"id": "m1", "goal": "g", "task": "t", "to": "worker", "cost_usdc": 0.25}
    challenge = call("soma_send", **members)["challenge"]
    assert challenge == served.post("/v1/messages", members).json()["challenge"]
    sent = call("soma_send", **members, payment=spell(authorize(challenge, clock())))
    assert sent["payment"]["state"] == "authorized"
    operator.complete("m1", RESULT, "worker")
    assert call("soma_wait", id="m1")["envelope"]["result"] == RESULT


@pytest.mark.parametrize(
    ("cost", "units"), [(2.01, "2010000"), (0.000001, "1"), (0.1 + 0.2, "300000")]
)
def test_an_amount_is_exact_in_the_assets_units(operator, cost, units):
    assert challenge_of(operator.send, job(cost_usdc=cost))["accepts"][0]["amount"] == units


@pytest.mark.parametrize(
    ("members", "status", "naming"),
    [
        ({"cost_usdc": 0.0000001}, 400, "6 decimals"),
        ({"cost_usdc": 0.0000009999999}, 400, "6 decimals"),
        ({"cost_usdc": -1}, 400, "from 0"),
        ({"price_usdc": 0.2}, 400, "price_usdc"),
        ({"mandate": {"max_cost_usd": 0.2}}, 403, "$0.20"),
        ({"mandate": {"allowed_payees": ["another"]}}, 403, "worker"),
        ({"to": "nobody"}, 409, "no registered wallet"),
        ({"to": "*", "capability": ["flying"]}, 409, "no agent"),
    ],
)
def test_nothing_is_asked_for_what_cannot_be_paid(operator, members, status, naming):
    with refused(status, naming=naming) as caught:
        operator.send(job(**{"cost_usdc": 0.25} | members))
    assert caught.value.challenge is None


def test_a_price_alone_and_a_cost_of_nothing_ask_for_nothing(operator, facilitator):
    for members in ({"price_usdc": 1}, {"cost_usdc": 0}, {}):
        id = operator.send(job(**members)).id
        operator.complete(id, RESULT, "worker")
        found = operator.get(id)
        assert (found.envelope.result, found.payment) == (RESULT, None)
    assert (operator.payments(), facilitator.requests) == ([], {})


def test_a_wrong_payment_never_reaches_the_facilitator(operator, facilitator, clock):
    envelope = job(cost_usdc=0.25)
    challenge = challenge_of(operator.send, envelope)
    too_soon = str(int(clock()) + 3600 + SETTLING_S - 1)
    for naming, payment in {
        "pays 0x33": authorize(challenge, clock(), to=OTHER_WALLET),
        "250001 units": authorize(challenge, clock(), value="250001"),
        "1 s too soon": authorize(challenge, clock(), validBefore=too_soon),
        "x402 payment": {"amount": 0.25, "asset": "USDC"},
    }.items():
        with refused(402, "payment", naming) as caught:
            operator.send(envelope, payment=payment)
        assert caught.value.challenge["accepts"] == challenge["accepts"]
    assert (operator.stats().envelopes, facilitator.requests) == (0, {})


def test_a_send_stands_only_once_the_facilitator_has_verified_it(operator, facilitator, clock):
    envelope = job(cost_usdc=0.25)
    payment = authorize(challenge_of(operator.send, envelope), clock())
    facilitator.faults["verify"] += ["insufficient_funds", "down", "drop"]
    for status, naming in ((402, "insufficient_funds"), (503, "status 503"), (503, "Protocol")):
        with refused(status, naming=naming) as caught:
            operator.send(envelope, payment=payment)
        assert payment["payload"]["signature"] not in str(caught.value.to_dict())
    assert operator.stats().envelopes == 0
    assert operator.send(envelope, payment=payment).payment.state == "authorized"


def test_paid_work_for_anyone_is_routed_first_and_stays_with_its_payee(operator, clock):
    enrol(operator, "unpayable", "", capabilities=["review"])
    enrol(operator, "able", OTHER_WALLET, capabilities=["review"], cost_per_call=0.2)
    envelope, payment = send_paid(operator, clock, to="*", capability=["review"])
    assert payment["accepted"]["payTo"] == OTHER_WALLET
    enrol(operator, "cheaper", capabilities=["review"], cost_per_call=0.1)
    assert "only advice" in operator.route(envelope.id).reason
    assert operator.get(envelope.id).envelope.assigned_to == "able"
    with refused(403, "addressee"):
        operator.claim(envelope.id, "cheaper")
    assert operator.decline(envelope.id, "busy", "able").status == "declined"
    assert operator.get(envelope.id).payment.state == "void"


def test_no_lease_outlasts_the_authorisation(operator, facilitator, clock):
    envelope, payment = send_paid(operator, clock)
    last = int(payment["payload"]["authorization"]["validBefore"]) - SETTLING_S
    assert operator.claim(envelope.id, "worker", lease_s=86_400).lease.expires_at == last
    clock.now = last - 1
    assert operator.heartbeat(envelope.id, lease_s=900).lease.expires_at == last
    clock.advance(1)
    with refused(409):
        operator.complete(envelope.id, RESULT)
    found = operator.get(envelope.id)
    assert (found.envelope.status, found.payment.state) == ("expired", "void")
    assert [event.output for event in found.history if event.move == "late_result"] == [None]
    assert facilitator.requests["settle"] == 0


def test_work_sent_before_there_was_a_facilitator_takes_a_real_payment(operator, home, clock):
    with Hub(home, settings=Settings(), clock=clock) as plain:
        id = plain.send(job(cost_usdc=0.25)).id
    with refused(402, "payment", "sender has yet to pay"):
        operator.claim(id, "worker", payment={"amount": 0.25, "asset": "USDC"})
    operator.pay(id, authorize(challenge_of(operator.pay, id), clock()))
    assert operator.claim(agent="worker").envelope.id == id


def test_a_public_caller_reaches_the_facilitator_once_a_request(home, clock, settings, facilitator):
    public = replace(settings, profile=Profile.PUBLIC, public_requests_per_hour=5)
    facilitator.faults["verify"] += ["invalid_signature"] * 20
    with ServedHub(home, clock, public) as served:
        enrol(inside(served.engine))
        members = {"goal": "g", "task": "t", "to": "worker", "cost_usdc": 0.25}
        challenge = served.post("/v1/messages", members).json()["challenge"]
        paid = [members | {"payment": authorize(challenge, clock())} for _ in range(8)]
        statuses = [served.post("/v1/messages", each).status_code for each in paid]
    assert statuses == [402] * 4 + [429] * 4
    assert facilitator.requests == {"verify": 4}


def test_an_agent_lists_only_its_own_payments(operator, served, clock):
    tokens = {name: enrol(operator, name) for name in ("lead", "rival")}
    ids = [send_paid(operator, clock, sender=name)[0].id for name in ("lead", "rival", "lead")]
    headers = {"authorization": f"Bearer {tokens['lead']}"}
    first = served.http.get("/v1/payments?limit=1", headers=headers).json()
    rest = served.http.get(f"/v1/payments?cursor={first['cursor']}", headers=headers).json()
    assert [each["id"] for each in first["payments"] + rest["payments"]] == [ids[2], ids[0]]
    assert served.http.get("/v1/payments").json()["payments"] == []


def test_a_wallet_is_checked_kept_and_removed(operator):
    mistyped = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAeD"
    for wallet in ("0x" + "ab" * 32, "0x" + "00" * 20, "alice.eth", mistyped):
        with refused(400, "wallet") as caught:
            operator.update_agent("worker", wallet=wallet)
        assert "abab" not in caught.value.reason  # it may be a key
    assert operator.update_agent("worker", description="reviews").wallet == WALLET
    assert operator.update_agent("worker", wallet="").wallet == ""


def test_the_facilitator_is_always_named_by_the_operator():
    env = x402_env("https://facilitator.example/x402", ASSET)
    assert Settings.from_env({}).x402 is None
    assert Settings.from_env(env).x402.asset == ASSET
    for name, value in {
        "SOMA_X402_FACILITATOR": "",
        "SOMA_X402_NETWORK": "base",
        "SOMA_X402_ASSET": "",
        "SOMA_X402_ASSET_DECIMALS": "six",
    }.items():
        with refused(400, "setting", name):
            Settings.from_env(env | {name: value})
    with refused(400, "setting", "https"):
        Settings.from_env(env | {"SOMA_X402_FACILITATOR": "http://localhost.example"})
    on_base = env | {"SOMA_X402_NETWORK": "eip155:8453", "SOMA_X402_ASSET": ""}
    assert Settings.from_env(on_base).x402.asset[2:] == ("USD Coin", "2", 6)


def test_without_the_extra_the_line_that_installs_it_is_given(home, facilitator, monkeypatch):
    monkeypatch.setattr(x402_extra, "find_spec", lambda name: None)
    line = 'soma-protocol[x402]: pip install "x402['
    assert line in run_cli("payments", env=facilitator.env).stderr
    with refused(400, "setting", line):
        payer.Payer(None, limit_usdc=1, network=ASSET.network)
