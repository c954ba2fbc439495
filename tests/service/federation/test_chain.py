"""Two organisations' hubs, and a real ERC-3009 transfer between their wallets on a local chain."""

import pytest
from eth_account import Account

import soma_client
from soma_server.settings import Settings
from tests.service.payments.steps import enrol
from tests.service.payments.test_chain import TEN_DOLLARS, buyer, chain  # noqa: F401
from tests.support.facilitator import x402_env
from tests.support.federation import claimed, ended, remote

pytestmark = pytest.mark.tools


def test_a_payer_at_one_hub_pays_a_worker_at_another(pair, chain, buyer):  # noqa: F811
    a, b = pair(Settings.from_env(x402_env(chain.facilitator.url, chain.asset)))
    enrol(b.hub, wallet=(seller := Account.create()).address)
    asset = chain.asset
    payer = soma_client.Payer(buyer, limit_usdc=10, network=asset.network, asset=asset.address)
    with soma_client.connect(a.grpc, payer=payer) as client:
        id = client.send(remote(cost_usdc=2.01)).id
        assert client.pay(id).state == "authorized"
    claimed(b)
    assert chain.balances(buyer, seller) == [TEN_DOLLARS, 0]
    b.hub.complete(id, "the paid answer")
    assert ended(a, id).result == "the paid answer"
    assert chain.balances(buyer, seller) == [TEN_DOLLARS - 2_010_000, 2_010_000]
    assert a.hub.get(id).payment.transaction == b.hub.get(id).payment.transaction != ""
