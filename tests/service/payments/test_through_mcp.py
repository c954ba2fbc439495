"""x402's MCP transport, with the x402 package's own client."""

from functools import partial
from types import SimpleNamespace

import pytest
from eth_account import Account
from x402 import x402ClientSync
from x402.mcp import x402MCPClientSync
from x402.mechanisms.evm.exact import ExactEvmScheme

from tests.service.payments.steps import RESULT, payment_when
from tests.support.facilitator import ASSET, authorize
from tests.support.mcp import JOB, over_http, over_stdio

pytestmark = pytest.mark.slow

PAID = JOB | {"cost_usdc": 0.25}


def paying(host):
    """The x402 client takes any MCP client that gives a result with the wire's names."""

    def call_tool(params, **options):
        call = partial(host._client.call_tool, meta=params.get("_meta"))
        result = host._portal.call(call, params["name"], params["arguments"])
        return SimpleNamespace(**result.model_dump(by_alias=True))

    wallet = x402ClientSync().register(ASSET.network, ExactEvmScheme(Account.create()))
    wallet.set_spend_controls(
        {"allowed_assets": [{"network": ASSET.network, "asset": ASSET.address}]}
    )
    return x402MCPClientSync(SimpleNamespace(call_tool=call_tool), wallet)


@pytest.fixture(params=["auto", "legacy", "stdio"])
def host(request, served, operator):
    if request.param == "stdio":
        connection = over_stdio(served.home, "--agent=lead", SOMA_URL=served.url)
    else:
        connection = over_http(served.url, mode=request.param)
    with connection as host:
        yield host


def test_the_x402_client_pays_for_a_send_and_hears_of_its_settlement(host, operator, facilitator):
    client = paying(host)
    sent = client.call_tool("soma_send", PAID)
    assert (sent.payment_made, sent.is_error, sent.payment_response) == (True, False, None)
    [payment] = operator.payments()
    operator.complete(payment.id, RESULT, "worker")
    settlement = client.call_tool("soma_wait", {"id": payment.id}).payment_response
    [transfer] = facilitator.transfers.values()
    assert (settlement.success, settlement.transaction) == (True, transfer["hash"])


def test_the_x402_client_pays_again_after_a_failure(host, operator, facilitator):
    client, asked = paying(host), PAID | {"id": "chosen"}
    assert client.call_tool("soma_send", asked).payment_made
    facilitator.faults["settle"].append("insufficient_funds")
    operator.complete("chosen", RESULT, "worker")
    payment_when(operator, "chosen", "failed")
    refusal = host.send(**asked)
    assert refusal["resource"]["url"] == "mcp://tool/soma_send"
    assert refusal["x402/payment-response"]["errorReason"] == "insufficient_funds"
    assert client.call_tool("soma_send", asked).payment_made
    assert operator.wait("chosen", 30).envelope.result == RESULT
    assert not client.call_tool("soma_send", asked).payment_made
    assert len(facilitator.transfers) == 1


def test_a_paid_send_with_no_id_is_known_again_by_its_authorisation(host, clock):
    payment = authorize(host.send(**PAID)["challenge"], clock())
    assert host.send(**PAID, payment=payment)["id"] == host.send(**PAID, payment=payment)["id"]
