"""The verify page gives the hub's verdict on a reply, and names the same unproved parts."""

import json
import random

import pytest

from soma import Key
from soma.accounting import receipts
from tests.console.test_verify import PASTE
from tests.support import job
from tests.support.replies import (
    UNSIGNED,
    altered,
    complete_with_text,
    forged,
    paid_work,
    shown,
    signed_again,
    unsound,
)
from tools.browser import visit

pytestmark = pytest.mark.tools
KEY = Key()


@pytest.fixture
def reply(page, served):
    reply = paid_work(served, KEY, cost_usdc=0.1234567891)
    visit(page, f"{served.url}/hub/verify")
    return reply


def agreed(page, operator, document):
    """The page's words and unproved parts, which must be the hub's."""
    text = json.dumps(document, indent=1)
    (found, said, _), at_hub = page.evaluate(PASTE, text), operator.verify(text)
    unproved = page.locator(".verdict code").all_text_contents()
    expected = "fails" if not at_hub.ok else "integrity" if at_hub.origin == "unknown" else "origin"
    assert (found, unproved) == (expected, at_hub.unproved), (said, at_hub.reason)
    return said, set(unproved)


def test_a_changed_result_receipt_or_payment_fails(page, operator, reply):
    for changed, cause in unsound(reply, KEY):
        said, _ = agreed(page, operator, {"ok": True, **changed})
        assert "It does not verify" in said and cause in said


def test_what_is_not_proved_stands_in_the_verdict(page, operator, reply):
    said, unproved = agreed(page, operator, {"ok": True, **reply, "<b>refund": "due"})
    assert "Verified in part" in said and "origin is proved" not in said
    assert UNSIGNED | {"<b>refund"} <= unproved and "envelope.result" not in unproved
    assert {"envelope.result", "receipt"} < agreed(page, operator, forged(reply, Key()))[1]
    assert "result" in agreed(page, operator, reply["envelope"])[1]

    proof = operator.prove(reply["envelope"]["id"])
    assert "origin is proved" in agreed(page, operator, proof)[0]
    planted = receipts.signed("history", altered(proof, "envelope.result", "forged"), Key())
    assert "proof.envelope.result" in agreed(page, operator, {"proof": planted, "paid": 1})[1]


def test_it_hashes_a_result_as_the_hub_spells_it(page, served, operator, reply):
    chance = random.Random(7)
    numbers = [chance.choice((1, -1.5, chance.random())) * 10.0**power for power in range(-30, 30)]
    text = "".join(map(chr, [*range(160), 0x2028, 0x1F600])) + '":'
    for result in (numbers, {"9": text, text: {"__proto__": None, "0": [5e-324]}}, None, 0, ""):
        spelt = receipts.respelt(json.dumps(result))
        digest = receipts.result_hash(spelt, reply["receipt"]["result_salt"])
        done = signed_again(altered(reply, "envelope.result", result), KEY, result_hash=digest)
        assert "Verified in part" in agreed(page, operator, done)[0]

    id = operator.send(job(to="signer")).id
    complete_with_text(served, id, KEY, '{ "n": 1.50, "m": 1E2, "text": "\\u00e9" }')
    said, unproved = agreed(page, operator, shown(operator, id))
    assert "Verified in part" in said and "envelope.result" not in unproved
