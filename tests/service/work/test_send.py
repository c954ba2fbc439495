"""Sending, through every transport."""

import uuid

import pytest

from soma import Envelope, Key, Mandate
from soma.memory.tokens import count_tokens
from tests.support import job, moves, refused


def test_a_sent_envelope_is_queued_with_its_defaults_and_the_hubs_signature(hub, clock):
    sent = hub.send({"goal": "why", "task": "what", "id": "first"})
    found = hub.get("first")
    members = found.envelope.to_dict()
    signature = members.pop("signature")
    assert (sent.id, sent.signature, sent.warnings) == ("first", "ed25519", [])
    assert members == {
        "id": "first",
        "goal": "why",
        "task": "what",
        "to": "*",
        "sender": "anonymous",
        "capability": [],
        "token_budget": 2000,
        "context_query": "",
        "cold_refs": [],
        "ttl_s": 3600,
        "visibility": "private",
        "created_at": clock.now,
        "status": "queued",
    }
    assert (signature["algorithm"], signature["signer"]) == ("ed25519", "hub")
    assert found.signature_ok
    assert found.envelope.verify()[0]


def test_every_stated_member_comes_back_as_it_was_signed(hub, clock):
    sent = job(
        task="line one\r\nline two\n\x00 \u2028 🚀\n",
        to=" Worker ",
        capability=["review"],
        token_budget=800,
        context_query="release notes",
        ttl_s=90.5,
        visibility="shared",
        created_at=clock.now - 0.123456,
        mandate=Mandate(max_cost_usd=0, max_calls=0, allowed_payees=["worker"]),
        input={"none": None, "empty": [], "most": 2**53 - 1, "deep": {"a": [0.1, False]}},
        max_attempts=7,
    ).sign(Key())
    hub.send(sent)
    assert hub.get(sent.id).envelope.to_dict() == sent.to_dict() | {"status": "queued"}


def test_an_id_of_the_callers_own_works_everywhere(hub):
    for id in [str(uuid.uuid4()), "a/b?c#d %2F&e=+", "-1", "../up", "задача 1", "x" * 128]:
        assert hub.send(job(id=id)).id == id
        hub.claim(id, "worker")
        hub.complete(id, 1)
        assert hub.get(id).envelope.id == id


def test_what_the_hub_owns_is_discarded_from_a_send(hub):
    owned = {"status": "done", "result": 1, "claimed_by": "x", "claimed_at": 1, "assigned_to": "x"}
    stored = hub.get(hub.send(job(**owned)).id).envelope
    assert {name: getattr(stored, name) for name in owned} == dict.fromkeys(owned) | {
        "status": "queued"
    }


def test_a_repeated_send_is_one_envelope_even_after_it_closed(hub, clock):
    hub.send(job(id="once"))
    clock.advance(5)
    assert hub.send(job(id="once")).id == "once"
    hub.complete("once", "result", "worker")
    hub.send(job(id="once"))
    assert moves(hub, "once") == ["send", "claim", "complete"]
    assert hub.stats().envelopes == 1


def test_the_same_id_with_other_content_is_refused_and_the_first_stands(hub):
    hub.send(job(id="taken", input={"n": 1}))
    before = hub.get("taken")
    for change in [{"task": "other"}, {"input": {"n": True}}, {"input": None}, {"ttl_s": 60}]:
        with refused(409, "id", naming=next(iter(change))):
            hub.send(job(id="taken", **{"input": {"n": 1}} | change))
    assert hub.get("taken") == before


def test_a_client_with_a_key_signs_what_it_sends(connect):
    key = Key()
    hub = connect(key=key)
    found = hub.get(hub.send(job()).id)
    assert found.signature_ok
    assert found.envelope.signature.public_key == key.public_key


def test_a_signed_envelope_sent_twice_is_one(connect):
    hub, envelope = connect(key=Key()), job()
    hub.send(envelope)
    hub.send(envelope)
    assert moves(hub, envelope.id) == ["send"]


def test_an_envelope_changed_after_signing_is_not_stored(hub):
    envelope = job().sign(Key())
    envelope.task += "!"
    with refused(400, "signature"):
        hub.send(envelope)
    assert hub.stats().envelopes == 0


@pytest.mark.not_transports("cli")
def test_origin_follows_from_the_key_and_never_from_the_signer(hub):
    ours = hub.get(hub.send(job()).id).envelope
    foreign = job().sign(Key())
    foreign.signature.signer = "hub"
    assert ours.signature.public_key == hub.health().public_key
    assert (hub.verify(ours).ok, hub.verify(ours).origin) == (True, "hub")
    assert (hub.verify(foreign).ok, hub.verify(foreign).origin) == (True, "unknown")


def test_a_bad_signature_is_a_verdict_and_not_a_refusal(hub):
    changed = hub.get(hub.send(job()).id).envelope
    changed.goal += "."
    for envelope, cause in [(changed, "does not match"), (job(), "not signed")]:
        verdict = hub.verify(envelope)
        assert (verdict.ok, verdict.origin) == (False, "unknown")
        assert cause in verdict.reason


def test_a_send_warns_of_a_name_that_the_hub_has_never_seen(hub):
    [warning] = hub.send(job(to="reveiwer")).warnings
    assert "reveiwer" in warning
    hub.inbox("Reviewer")
    assert hub.send(job(to="reviewer")).warnings == []
    assert hub.stats().envelopes == 2


def test_a_send_warns_of_a_ttl_that_has_passed_or_looks_like_milliseconds(hub, clock):
    [stale] = hub.send(job(to="*", created_at=clock.now - 61, ttl_s=60)).warnings
    [long] = hub.send(job(to="*", ttl_s=3_600_000)).warnings
    assert "not be delivered" in stale
    assert "milliseconds" in long


def test_the_context_holds_goal_and_task_within_the_budget(hub):
    hub.send(job(goal="выбрать очередь", task="比较三个", token_budget=800))
    [item] = hub.inbox("worker")
    context = hub.claim(agent="worker").context
    assert item.context == context
    assert "выбрать очередь" in context.text
    assert "比较三个" in context.text
    assert count_tokens(context.text) == context.tokens <= context.budget == 800
    assert (context.sources, context.dropped) == (["goal", "task"], [])


def test_a_budget_too_small_is_refused_with_the_number_that_would_work(hub):
    hub.send(job())
    needed = hub.claim(agent="worker").context.tokens
    for budget in (needed - 1, 0, -1):
        with refused(400, naming="budget"):
            hub.send(job(token_budget=budget))
    with refused(400, "token_budget", naming=str(needed)):
        hub.send(job(token_budget=1))
    assert hub.stats().envelopes == 1
    hub.send(job(token_budget=needed))
    assert hub.claim(agent="worker").context.budget == needed


def test_an_omitted_budget_grows_to_fit_before_signing(hub):
    hub.send(job(task="compare the queues " * 2000))
    claim = hub.claim(agent="worker")
    assert 2000 < claim.context.tokens <= claim.context.budget == claim.envelope.token_budget
    assert claim.envelope.verify()[0]


@pytest.mark.transports("embedded")
def test_an_omitted_budget_fits_a_task_that_was_set_later(hub):
    envelope = Envelope(goal="choose", task="to come")
    envelope.task = "compare the queues " * 2000
    hub.send(envelope)
    assert hub.get(envelope.id).envelope.token_budget > 2000


def test_input_refuses_an_integer_that_cannot_be_signed(hub):
    for number in (2**53, -(2**53), 10**30):
        with refused(400, naming="2^53"):
            hub.send(job(input={"rows": [number]}))
    assert hub.stats().envelopes == 0


def test_in_a_bulk_send_a_refusal_does_not_fail_its_neighbours(hub):
    outcomes = hub.send_many(
        [job(id="a"), job(token_budget=1), {"gaol": "x"}, job(id="a", task="other"), job(id="b")]
    )
    assert [getattr(outcome, "rule", None) or outcome.id for outcome in outcomes] == [
        "a",
        "token_budget",
        "member",
        "id",
        "b",
    ]
    assert [item.envelope.id for item in hub.inbox("worker")] == ["a", "b"]
    assert hub.send_many([]) == []


def test_a_capability_that_no_agent_has_gets_a_warning(hub, embedded):
    def warnings(*capability, to="*"):
        return hub.send(job(to=to, capability=list(capability))).warnings

    embedded.register("critic", Key(), capabilities=["Review"])
    assert warnings("reveiw") == [
        "no registered agent has the capability 'reveiw'; it waits for one"
    ]
    assert warnings("paint", "REVIEW") == warnings("paint", to="critic") == warnings() == []
    embedded.revoke("critic")
    assert len(warnings("review")) == 1
