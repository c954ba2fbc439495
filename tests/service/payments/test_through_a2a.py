"""Paid work that is sent through the A2A bridge."""

import base64
import json

from soma.accounting.payments import header_value
from tests.service.payments.steps import payment_when
from tests.support.a2a import post, rpc
from tests.support.facilitator import authorize


def test_a_send_is_challenged_and_a_withheld_result_is_no_completed_task(
    operator, served, facilitator, clock
):
    body = rpc()
    body["params"]["metadata"] = {"soma.envelope": '{"cost_usdc": 0.5}'}
    asked = post(served, body, "/a2a/worker")
    assert asked.status_code == 402
    challenge = json.loads(base64.b64decode(asked.headers["payment-required"]))
    paid = {"PAYMENT-SIGNATURE": header_value(json.dumps(authorize(challenge, clock.now)))}
    id = post(served, body, "/a2a/worker", **paid).json()["result"]["task"]["id"]

    facilitator.faults["settle"].append("insufficient_funds")
    operator.complete(id, "the secret", "worker")
    payment_when(operator, id, "failed")
    reply = post(served, rpc("GetTask", id=id))
    assert reply.json()["result"]["status"]["state"] == "TASK_STATE_WORKING"
    assert "withheld while its payment is failed" in reply.text
    assert "the secret" not in reply.text
