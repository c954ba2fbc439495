"""An artifact that is stored after the envelope that names it."""

import pytest

from soma.accounting.receipts import sha256_ref
from tests.support import job, refused

pytestmark = pytest.mark.transports("embedded")

DAY = 86_400
DIFF = b"the diff"
REF = sha256_ref(DIFF)


@pytest.mark.parametrize("to", ["worker", "*"])
def test_it_travels_with_the_envelope_and_is_kept_for_it(hub, clock, to):
    sent = hub.send(job(to=to, cold_refs=[REF], ttl_s=9 * DAY))
    assert any("until" in warning and REF in warning for warning in sent.warnings)
    hub.put_artifact(DIFF, "lead")
    clock.advance(2 * DAY)
    assert hub.prune(DAY).artifacts == 0
    assert hub.get_artifact(REF, "worker") == DIFF
    assert "the diff" in hub.claim(sent.id, "worker").context.text.partition("Artifact")[2]

    hub.complete(sent.id, "done")
    clock.advance(2 * DAY)
    assert hub.prune(DAY).artifacts == 1


@pytest.mark.parametrize("to", ["worker", "*"])
def test_naming_what_another_stores_neither_opens_nor_keeps_it(hub, clock, to):
    hub.send(job(to=to, cold_refs=[REF], ttl_s=9 * DAY))
    hub.put_artifact(DIFF, "payroll")
    for name in ("lead", "worker"):
        with refused(404, "artifact"):
            hub.get_artifact(REF, name)
    clock.advance(2 * DAY)
    assert hub.prune(DAY).artifacts == 1


@pytest.mark.parametrize("to", ["worker", "*"])
def test_it_reaches_the_holder_and_those_that_the_holder_named_it_to(hub, to):
    id = hub.send(job(to=to, cold_refs=[REF])).id
    hub.claim(id, "worker")
    hub.send(job(sender="worker", to="helper", parent_id=id, cold_refs=[REF]))
    hub.cancel(hub.send(job(to="dismissed", cold_refs=[REF])).id)
    hub.put_artifact(DIFF, "lead")
    assert hub.get_artifact(REF, "worker") == hub.get_artifact(REF, "helper") == DIFF
    with refused(404, "artifact"):
        hub.get_artifact(REF, "dismissed")
