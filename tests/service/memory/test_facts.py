"""Facts through every transport: storing, recalling, listing, forgetting, and who may."""

import math
import subprocess
import sys
import threading

import grpc
import pytest

from soma import Hub
from soma.memory.tokens import count_tokens
from soma.v1 import memory_pb2, memory_pb2_grpc
from soma_server.service.memory.runtime import Memory
from soma_server.settings import Profile, Settings
from tests.support import job, refused
from tests.support.helpers import PATIENCE_S

pytestmark = pytest.mark.not_transports("cli")
one_transport = pytest.mark.transports("embedded")


def texts(hub, query, *agent, **options):
    return [fact.text for fact in hub.recall(query, *agent, **options).facts]


def test_a_fact_is_stored_recalled_listed_and_forgotten(hub):
    told = {"text": "Staging runs on port 8443", "author": "Ann", "at": "2026-03-01T10:00+01:00"}
    first, second = hub.remember([told, "Lunch is at noon"], "Lead").ids

    [found] = hub.recall("which port does staging use?").facts
    assert (found.id, found.text, found.author) == (first, told["text"], "Ann")
    assert (found.owner, found.space, found.thread) == ("lead", "default", None)
    assert found.at == 1772355600
    assert hub.fact(first).text == told["text"]
    assert [fact.id for fact in hub.facts()] == [first, second]
    assert hub.stats().facts == 2

    hub.forget(first, "lead")
    assert texts(hub, "staging port", abstain=False) == []
    assert hub.stats().facts == 1
    with refused(404, "fact"):
        hub.fact(first)


def test_a_private_fact_reaches_no_other_agent(hub):
    [secret] = hub.remember("The vault code is 7291", "ann", private=True).ids
    assert texts(hub, "vault code", " ANN ") == ["The vault code is 7291"]
    for other in ("bob", None):
        assert texts(hub, "vault code", other, abstain=False) == []
        assert list(hub.facts(other)) == []
        with refused(404, "fact"):
            hub.fact(secret, other)
    assert hub.spaces("bob") == []
    with refused(404, "fact"):
        hub.forget(secret, "bob")
    with refused(404, "fact"):
        hub.remember("The vault code is 0", "bob", supersedes=secret)
    assert hub.fact(secret, "ann").replaced_by is None


@pytest.mark.transports("http")
def test_only_its_owner_or_the_operator_forgets_a_fact(hub, embedded):
    [id] = hub.remember("Deploys need a review", "ann").ids
    for other in ("bob", None):
        with refused(403, "owner"):
            hub.forget(id, other)
    with refused(403, "owner"):
        embedded.forget(id, "bob")
    embedded.forget(id)
    assert list(hub.facts()) == []


@one_transport
def test_a_token_reads_and_counts_only_its_own_private_facts(hub, connect):
    hub.remember("The vault code is 7291", "ann", private=True)
    hub.remember("Lunch is at noon", "ann")
    bob = connect(token=hub.create_token("bob").token)
    with refused(403, "identity"):
        bob.recall("vault code", "ann")
    assert (bob.stats().facts, hub.stats().facts) == (1, 2)
    assert [(space.shared, space.private) for space in bob.spaces()] == [(1, {})]
    assert [(space.shared, space.private) for space in hub.spaces()] == [(1, {"ann": 1})]


@one_transport
def test_spaces_are_separate_and_ignore_letter_case(hub):
    hub.remember("The release is called Heron", space="Birds ")
    assert texts(hub, "release Heron", space="birds") == ["The release is called Heron"]
    assert texts(hub, "release Heron") == []


@one_transport
def test_chinese_is_found_by_a_word_a_phrase_or_its_latin_part(hub):
    hub.remember("明天在东京开会讨论API预算")
    for query in ("东京", "开会讨论", "API"):
        assert texts(hub, query) == ["明天在东京开会讨论API预算"]


@pytest.mark.transports("http", "grpc")
def test_a_replaced_fact_is_found_only_as_of_its_time(hub):
    hub.remember("The deploy day is Monday", key="deploy-day", at="2026-01-05")
    [newer] = hub.remember("The deploy day is Thursday", key="deploy-day ", at="2026-02-05").ids
    assert texts(hub, "deploy day") == ["The deploy day is Thursday"]
    [then] = hub.recall("deploy day", as_of="2026-01-20").facts
    assert (then.text, then.replaced_by) == ("The deploy day is Monday", newer)
    assert texts(hub, "deploy day", since="2026-03-01") == []
    assert texts(hub, "deploy day", since=0, until="2026-02-05") == ["The deploy day is Thursday"]


@one_transport
def test_a_bare_date_as_until_is_its_first_instant(hub):
    hub.remember("The deploy began", at="2026-02-05")
    hub.remember("The deploy ended", at="2026-02-05T15:00:00Z")
    assert texts(hub, "deploy", until="2026-02-05") == ["The deploy began"]
    assert len(texts(hub, "deploy", until="2026-02-06")) == 2


@one_transport
def test_a_question_that_nothing_supports_gets_nothing(hub):
    hub.remember(
        [
            "Deploys go out on Thursday",
            "The name of the deploy script in tools is ship.sh",
            "A deploy needs two approvals",
            "Roll back a deploy with the undo command",
            "Deploys are frozen in December",
        ]
    )
    assert texts(hub, "what is the name of the cat") == []
    assert texts(hub, "how many approvals does a deploy need")[0] == "A deploy needs two approvals"
    assert "ship.sh" in texts(hub, "what is the name of the deploy script")[0]
    assert texts(hub, "what is the name of the cat", abstain=False)


@one_transport
def test_recall_keeps_to_a_token_budget_and_names_the_rest(hub):
    long, short = hub.remember(["Backups " + "run nightly and " * 40, "Backups are kept"]).ids
    answer = hub.recall("backups", token_budget=20, abstain=False)
    assert [fact.id for fact in answer.facts] == [short]
    assert answer.tokens == count_tokens("Backups are kept")
    assert [left.source for left in answer.dropped] == [long]
    assert hub.recall("backups", token_budget=0).facts == []


@pytest.mark.transports("http", "socket")
def test_a_long_list_goes_in_several_calls_and_is_safe_to_repeat(hub):
    facts = [f"note {n}" for n in range(1200)] + ["\x01語" * 16_000] * 20
    ids = hub.remember(facts, "ann", request_id="load").ids
    assert hub.remember(facts, "ann", request_id="load").ids == ids
    assert [(fact.id, fact.text) for fact in hub.facts()] == list(zip(ids, facts, strict=True))
    with refused(409, "request_id"):
        hub.remember("other", "ann", request_id="load")
    assert len(hub.remember("other", "bob", request_id="load").ids) == 1


def test_sends_and_claims_go_on_while_facts_are_analysed_and_recalled(
    embedded, background, monkeypatch
):
    entered, release = threading.Semaphore(0), threading.Event()

    def stuck(*asked):
        entered.release()
        release.wait()
        return []

    monkeypatch.setattr(Memory, "analyse", stuck)
    monkeypatch.setattr(Memory, "recall", stuck)
    slow = [
        background(embedded.remember, "x"),
        *(background(embedded.recall, "x") for _ in range(20)),
    ]
    try:
        assert all(entered.acquire(timeout=PATIENCE_S) for _ in range(3))
        id = embedded.send(job()).id
        assert [item.envelope.id for item in embedded.inbox("worker")] == [id]
        embedded.claim(id, "worker")
        assert embedded.complete(id).status == "done"
        assert not any(call.done() for call in slow)
    finally:
        release.set()
    assert all(call.result() for call in slow)


def test_forgetting_is_safe_to_repeat(served):
    [id] = served.post("/v1/facts", {"facts": [{"text": "gone soon"}]}).json()["ids"]
    statuses = [served.post("/v1/forget", {"id": id, "request_id": r}).status_code for r in "aab"]
    assert statuses == [200, 200, 404]


@pytest.mark.sqlite
def test_a_forgotten_fact_leaves_no_trace_in_the_home(home):
    with Hub(home) as hub:
        [id] = hub.remember("The passphrase is zqxjkwv").ids
        for round in range(20):  # enough to move its row and to merge its part of the index
            hub.remember([f"filler {round} number{n} " * 5 for n in range(40)])
        assert [file for file in home.glob("soma.db*") if b"qxjk" in read_apart(file)]
        hub.forget(id)
        assert not [file for file in home.glob("soma.db*") if b"qxjk" in read_apart(file)]


def read_apart(file):
    """In another process, since closing a file drops this one's locks on it."""
    program = "import sys; sys.stdout.buffer.write(open(sys.argv[1], 'rb').read())"
    return subprocess.check_output([sys.executable, "-S", "-c", program, file])


BAD = {
    "no facts": ("/v1/facts", {"facts": []}, "facts"),
    "blank": ("/v1/facts", {"facts": [{"text": "ok"}, {"text": " \n"}]}, "facts[1].text"),
    "too long": ("/v1/facts", {"facts": [{"text": "x" * 40_000}]}, "32,768"),
    "too many": ("/v1/facts", {"facts": [{"text": "x"}] * 5001}, "5,000"),
    "long key": ("/v1/facts", {"facts": [{"text": "x", "key": "k" * 600}]}, "facts[0].key"),
    "misspelt": ("/v1/facts", {"facts": [{"text": "x", "privat": True}]}, "'private'"),
    "nameless": ("/v1/facts", {"facts": [{"text": "x", "private": True}]}, "needs an agent"),
    "milliseconds": ("/v1/facts", {"facts": [{"text": "x", "at": 1.7e12}]}, "milliseconds"),
    "no date": ("/v1/facts", {"facts": [{"text": "x", "at": "soon"}]}, "ISO 8601"),
    "surrogate": ("/v1/facts", {"facts": [{"text": "\ud800"}]}, "surrogate"),
    "no query": ("/v1/recall", {}, "query"),
    "limit": ("/v1/recall", {"query": "x", "limit": 0}, "limit"),
    "budget": ("/v1/recall", {"query": "x", "token_budget": -1}, "token_budget"),
    "backwards": ("/v1/recall", {"query": "x", "since": 9, "until": 1}, "since"),
    "space": ("/v1/recall", {"query": "x", "space": "a\nb"}, "space"),
}


def test_bad_input_is_refused_by_name_and_stores_nothing(served):
    for case, (path, members, named) in BAD.items():
        reply = served.post(path, members)
        assert (case, reply.status_code) == (case, 400)
        assert named in reply.json()["reason"]
    assert served.http.get("/v1/facts?cursor=7").json()["rule"] == "cursor"
    assert served.http.get("/v1/facts/f99999999999999999999-1").status_code == 404
    assert served.http.get("/v1/stats").json()["facts"] == 0


def test_a_time_that_only_grpc_can_spell_is_refused(served):
    with grpc.insecure_channel(served.grpc, [("grpc.enable_http_proxy", 0)]) as channel:
        stub = memory_pb2_grpc.MemoryServiceStub(channel)
        with pytest.raises(grpc.RpcError, match="at is nan"):
            stub.Remember(memory_pb2.RememberRequest(facts=[{"text": "x", "at": math.nan}]))
        with pytest.raises(grpc.RpcError, match="as_of is inf"):
            stub.Recall(memory_pb2.RecallRequest(query="x", as_of=math.inf))


@pytest.mark.transports("http")
@pytest.mark.parametrize("settings", [Settings(profile=Profile.PUBLIC)])
def test_a_public_node_refuses_private_facts(hub):
    with refused(403, "visibility"):
        hub.remember(["open", {"text": "closed", "private": True}], "ann")
    id = hub.send(job()).id
    with refused(403, "visibility"):
        hub.complete(id, "done", facts={"text": "closed", "private": True})
    assert hub.stats().facts == 0


def test_a_completion_stores_facts_with_the_envelope_as_their_source(hub):
    id = hub.send(job(context_space="release")).id
    token = hub.claim(id, "worker").lease.token
    done = hub.complete(id, "ok", facts=["The diff drops Python 3.10"])
    [fact] = hub.recall("Python 3.10", space="release").facts
    assert ([fact.id], fact.source, fact.owner) == (done.fact_ids, id, "worker")

    again = hub.complete(id, "ok", facts=["The diff drops Python 3.10"], lease_token=token)
    assert again.fact_ids == done.fact_ids
    with refused(409, "state", "no other facts"):
        hub.complete(id, "ok", facts=["Something else"], lease_token=token)
    assert hub.stats().facts == 1


@one_transport
def test_a_result_and_its_facts_are_stored_together_or_not_at_all(hub):
    id = hub.send(job()).id
    with refused(404, "fact"):
        hub.complete(id, "ok", facts=["fine", {"text": "new", "supersedes": "f1-9"}])
    assert hub.get(id).envelope.status == "queued"
    hub.cancel(id)
    with refused(409):
        hub.complete(id, "ok", facts=["too late"])
    assert hub.stats().facts == 0
