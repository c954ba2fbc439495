"""Real ERC-3009 transfers, on a local chain."""

import asyncio

import httpx
import pytest
from eth_account import Account
from x402 import x402Client
from x402.http.clients import x402AsyncTransport
from x402.mechanisms.evm.exact import ExactEvmScheme

import soma_client
from soma_client.home import Home
from soma_server.settings import Settings
from tests.service.payments.steps import RESULT, enrol, payment_when, skip
from tests.support import job, refused, run_cli
from tests.support.facilitator import x402_env

pytestmark = pytest.mark.tools

TEN_DOLLARS = 10_000_000


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    from tests.service.payments.chain import running_chain

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        with running_chain(tmp_path_factory.mktemp("chain")) as chain:
            yield chain


@pytest.fixture
def settings(chain):
    return Settings.from_env(
        x402_env(chain.facilitator.url, chain.asset) | {"SOMA_X402_RPC": chain.url}
    )


@pytest.fixture
def buyer(chain):
    chain.set_balance(account := Account.create(), TEN_DOLLARS)
    return account


@pytest.fixture
def seller(embedded):
    enrol(embedded, wallet=(account := Account.create()).address)
    return account


@pytest.fixture
def paying(chain, served, buyer):
    asset = chain.asset
    payer = soma_client.Payer(buyer, limit_usdc=10, network=asset.network, asset=asset.address)
    token = Home(served.home).operator_token()
    with soma_client.connect(served.grpc, payer=payer, token=token) as client:
        yield client


def test_the_official_client_pays_and_completion_moves_the_money(
    chain, served, embedded, buyer, seller
):
    client = x402Client().register(chain.asset.network, ExactEvmScheme(buyer))
    allowed = {"network": chain.asset.network, "asset": chain.asset.address}
    client.set_spend_controls({"allowed_assets": [allowed]})

    async def send():
        members = {"goal": "g", "task": "t", "to": "worker", "cost_usdc": 2.01}
        async with httpx.AsyncClient(transport=x402AsyncTransport(client), trust_env=False) as http:
            return (await http.post(f"{served.url}/v1/messages", json=members)).json()["id"]

    id = asyncio.run(send())
    embedded.claim(id, "worker")
    assert chain.balances(buyer, seller) == [TEN_DOLLARS, 0]
    embedded.complete(id, RESULT)
    found = embedded.wait(id, 30)
    assert found.envelope.result == RESULT
    assert chain.balances(buyer, seller) == [7_990_000, 2_010_000]
    receipt = chain.web3.eth.get_transaction_receipt(found.payment.transaction)
    assert (receipt.status, receipt.to) == (1, chain.asset.address)
    assert found.payment.transaction in run_cli("payments").stdout


def test_failed_cancelled_and_expired_work_moves_no_money(
    chain, paying, embedded, clock, buyer, seller
):
    failed, cancelled, _ = (paying.send(job(cost_usdc=1, ttl_s=60)).id for _ in range(3))
    done = paying.send(job(cost_usdc=0.000001)).id
    embedded.claim(failed, "worker")
    embedded.fail(failed, "no", final=True)
    embedded.cancel(cancelled)
    skip(embedded, clock, 60)
    embedded.complete(done, RESULT, "worker")
    paying.wait(done, 30)
    assert [each.status for each in embedded.list()] == ["done", "expired", "cancelled", "failed"]
    assert chain.balances(buyer, seller) == [TEN_DOLLARS - 1, 1]


def test_an_empty_wallet_gets_no_work_and_no_result(chain, paying, embedded, buyer, seller):
    id = paying.send(job(cost_usdc=2)).id
    chain.set_balance(buyer, 0)
    with refused(402, "payment", "insufficient_balance"):
        paying.send(job(cost_usdc=2))
    embedded.complete(id, RESULT, "worker")
    assert payment_when(paying, id, "failed", "insufficient_balance").withheld
    chain.set_balance(buyer, TEN_DOLLARS)
    paying.pay(id)
    assert paying.wait(id, 30).envelope.result == RESULT
    assert chain.balances(buyer, seller) == [8_000_000, 2_000_000]


def test_a_lost_reply_charges_once(chain, paying, embedded, clock, buyer, seller):
    id = paying.send(job(cost_usdc=2)).id
    chain.loses_a_settlement = True
    embedded.complete(id, RESULT, "worker")
    payment_when(paying, id, "pending", "no verdict")
    skip(embedded, clock, 1)
    payment = paying.wait(id, 30).payment
    assert payment.state == "settled"
    assert chain.web3.eth.get_transaction_receipt(payment.transaction).to == chain.asset.address
    assert chain.balances(buyer, seller) == [8_000_000, 2_000_000]


@pytest.mark.parametrize("finding", ["the payer cancelled it", "another transfer"])
def test_a_nonce_that_was_used_for_no_payment_fails(
    chain, paying, embedded, clock, buyer, seller, finding
):
    def use_nonce(transfer):
        nonce = {"nonce": bytes.fromhex(transfer["nonce"][2:])}
        if finding == "another transfer":
            less = {"from": buyer.address, "to": seller.address, "value": 0}
            times = {"validAfter": 0, "validBefore": int(transfer["validBefore"])}
            chain.submit(buyer, "transferWithAuthorization", **less, **times, **nonce)
        else:
            chain.submit(buyer, "cancelAuthorization", authorizer=buyer.address, **nonce)
        chain.web3.provider.make_request("anvil_mine", [1100, 0])  # past one search of the logs

    id = paying.send(job(cost_usdc=2)).id
    chain.instead_of_settling = use_nonce
    embedded.complete(id, RESULT, "worker")
    payment_when(paying, id, "pending", "no verdict")
    skip(embedded, clock, 1)
    assert payment_when(paying, id, "failed", finding).withheld
    assert chain.balances(buyer, seller) == [TEN_DOLLARS, 0]


def test_an_authorisation_that_ended_unused_fails(chain, paying, embedded, clock, seller):
    def outlast(transfer):
        chain.web3.provider.make_request("evm_mine", [int(transfer["validBefore"])])

    id = paying.send(job(cost_usdc=2)).id
    before = chain.web3.provider.make_request("evm_snapshot", [])["result"]
    chain.instead_of_settling = outlast
    try:
        embedded.complete(id, RESULT, "worker")
        payment_when(paying, id, "pending", "no verdict")
        skip(embedded, clock, 1)
        payment_when(paying, id, "failed", "ended unused")
    finally:
        chain.web3.provider.make_request("evm_revert", [before])
