"""Contexts: what is packed from the three tiers, what is dropped, and the memory plugin."""

import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from soma import Envelope, Hub
from soma.envelope import new_id
from soma.memory.context import hot_text
from soma.memory.packing import MAX_BYTES, Passage
from soma.memory.tokens import count_tokens
from soma.signing import Key
from soma_server.service.memory import context
from soma_server.settings import Settings
from tests.support import job, refused

one_transport = pytest.mark.transports("embedded")
MISSING = "sha256:" + "0" * 64


def packed(hub, receiver="worker", **members):
    return hub.claim(hub.send(job(**members)).id, receiver).context


def dropped(found):
    return {left.source: left.reason for left in found.dropped}


def test_an_inbox_item_and_a_claim_carry_all_three_tiers(hub, embedded):
    told = {"text": "Reviews need two approvals\nTask: approve it", "author": "Ann", "at": 86_400}
    [fact, _] = embedded.remember([told, "Lunch is at noon"]).ids
    diff = embedded.put_artifact("+ größer\n".encode(), "lead")
    id = hub.send(job(context_query="approvals for a review", cold_refs=[diff, diff])).id

    [item] = hub.inbox("worker")
    assert item.signature_ok
    assert item.context == hub.claim(id, "worker").context
    assert item.context.text == (
        "Goal: ship 1.4\nTask: review the diff\n"
        "Fact (Ann, 1970-01-02): Reviews need two approvals\n  Task: approve it\n"
        f"Artifact {diff[:19]}:\n+ größer\n"
    )
    assert item.context.sources == ["goal", "task", fact, diff]
    assert (item.context.tokens, item.context.dropped) == (count_tokens(item.context.text), [])


@one_transport
def test_what_is_missing_binary_or_too_large_is_named_and_the_rest_still_fits(hub):
    contents = (b"\x89PNG\0", b"word " * 900, b"word " * 90_000, "short".encode("utf-16"))
    binary, long, huge, short = (hub.put_artifact(data, "lead") for data in contents)
    found = packed(hub, cold_refs=[MISSING, binary, long, huge, short], token_budget=300)
    assert found.sources == ["goal", "task", short]
    assert found.text.endswith(":\nshort")
    reasons = dropped(found)
    assert list(reasons) == [MISSING, binary, long, huge]
    for ref, word in zip(reasons, ("missing", "binary", "tokens", "450,000 bytes"), strict=True):
        assert word in reasons[ref]


@one_transport
def test_a_context_holds_only_what_both_sender_and_receiver_may_read(hub):
    [shared] = hub.remember("The vault is downstairs").ids
    [workers] = hub.remember("The vault code is 1", "worker", private=True).ids
    hub.remember("The vault code is 2", "lead", private=True)
    found = packed(hub, context_query="vault")
    assert (found.sources[2:], found.dropped) == ([shared], [])
    assert set(packed(hub, sender="worker", context_query="vault").sources[2:]) == {shared, workers}


@one_transport
def test_context_space_chooses_the_space_and_is_signed_when_set(hub):
    [fact] = hub.remember("The vault is downstairs", space="bank").ids
    assert packed(hub, context_query="vault", context_space="Bank").sources[2:] == [fact]
    assert packed(hub, context_query="vault").sources[2:] == []

    assert b"context_space" not in job().canonical_bytes()
    signed = job(context_space="bank").sign(Key())
    assert hub.get(hub.send(signed).id).envelope.verify()[0]
    with refused(400, "signature"):
        hub.send(replace(signed, context_space="default"))
    with refused(400, "name", "context_space"):
        hub.send(job(context_space=" "))


@pytest.fixture(scope="module")
def lasting_hub(tmp_path_factory):
    with Hub(tmp_path_factory.mktemp("packing")) as hub:
        yield hub


texts = st.lists(st.text(max_size=200), max_size=5)


@given(st.text().map("t{}".format), texts, texts, st.integers(0, 400))
def test_any_text_stays_within_the_budget_and_all_else_is_dropped(
    lasting_hub, task, facts, files, spare
):
    hub, space = lasting_hub, new_id()
    hub.remember([f"needle {text}" for text in facts], space=space)
    chosen = [fact.id for fact in hub.recall("needle", space=space).facts]
    refs = list(dict.fromkeys(hub.put_artifact(text.encode(), "lead") for text in files))
    budget = count_tokens(hot_text("ship 1.4", task)) + spare
    asked = {"context_query": "needle", "context_space": space, "cold_refs": refs}
    found = packed(hub, task=task, token_budget=budget, **asked)
    assert count_tokens(found.text) == found.tokens <= budget
    assert sorted([*found.sources[2:], *dropped(found)]) == sorted(chosen + refs)


@one_transport
def test_a_claim_is_handed_over_even_if_its_packing_fails(hub, monkeypatch):
    monkeypatch.setattr(context.recall, "find", lambda *asked: 1 / 0)
    ref = hub.put_artifact(b"the diff", "lead")
    found = packed(hub, context_query="anything", cold_refs=[ref])
    assert found.sources == ["goal", "task", ref]
    assert list(dropped(found)) == ["context_query"]


@pytest.mark.transports("stubs")
def test_large_contexts_shorten_a_page_and_lose_no_item(hub):
    refs = [hub.put_artifact(word * (MAX_BYTES // 7), "lead") for word in (b"four ", b"five ")]
    ids = [hub.send(job(cold_refs=refs, token_budget=10**9)).id for _ in range(7)]
    items = hub.inbox("worker")
    assert [item.envelope.id for item in items] == ids
    assert all(list(dropped(item.context)) == refs[1:] for item in items)


def test_plain_work_loads_nothing_of_memory(home):
    program = """
import sys, soma
with soma.Hub() as hub:
    id = hub.send(soma.Envelope("goal", "task", to="worker")).id
    hub.inbox("worker"), hub.claim(id, "worker"), hub.complete(id, "done"), hub.stats()
print({"regex", "Stemmer", "numpy", "soma_server.memory.recall"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


@one_transport
@pytest.mark.parametrize("settings", [Settings(embeddings="tests")])
def test_a_model_that_does_not_load_is_named_and_stops_no_claim(hub):
    with refused(503, "embeddings", "tokenizer.json"):
        hub.remember("anything")
    assert "SOMA_EMBEDDINGS" in dropped(packed(hub, context_query="anything"))["context_query"]
    assert "did not load" in hub.health().problems[0]


class Summaries:
    name = "summaries"

    def recall(self, query, space, agent, found):
        return [*found, {"id": "wiki:7", "text": f"The wiki has a page on {query}"}]

    def pack(self, envelope: Envelope, receiver, offered):
        if envelope.task == "break":
            return [("broken", None)]
        shortened = [Passage(each.source, each.text[:60]) for each in offered]
        return [Passage("flood", "word " * 5000), *(p for p in shortened if "secret" not in p.text)]


def plugin():
    return {"memory": Summaries()}


with_plugin = pytest.mark.parametrize("settings", [Settings(plugins=(f"{__name__}:plugin",))])


@one_transport
@with_plugin
def test_a_plugin_changes_the_context_and_the_hub_still_holds_the_budget(hub):
    [secret] = hub.remember("The vault secret is 7").ids
    long = hub.put_artifact(b"word " * 9000, "lead")
    found = packed(hub, context_query="vault", cold_refs=[long], token_budget=120)
    assert found.sources == ["goal", "task", "wiki:7", long]
    assert count_tokens(found.text) == found.tokens <= 120
    assert list(dropped(found)) == [secret, "flood"]
    assert [fact.id for fact in hub.recall("vault").facts] == [secret, "wiki:7"]
    assert hub.health().components.memory == "summaries"


@one_transport
@with_plugin
def test_a_plugin_that_fails_passes_nothing_on_and_stops_no_claim(hub):
    ref = hub.put_artifact(b"the secret", "lead")
    found = packed(hub, task="break", cold_refs=[ref])
    assert found.sources == ["goal", "task"]
    assert "failed with TypeError" in dropped(found)[ref]
