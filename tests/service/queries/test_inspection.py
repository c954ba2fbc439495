"""The reads that the console is built on."""

import pytest

from soma import Key
from soma_server.service.queries import search
from tests.support import job, refused
from tests.support.callers import inside


@pytest.fixture
def operator(served):
    return inside(served.engine)


@pytest.fixture
def read(served):
    def read(path, token="", **query):
        headers = {"authorization": f"Bearer {token}"} if token else {}
        return served.http.get(path, params=query, headers=headers).json()

    return read


def ids(summaries):
    return [summary["id"] for summary in summaries]


def test_search_wants_every_word_and_every_filter(operator, read):
    operator.send(job(id="a", task="Prüfe die STRASSE"))
    operator.send(job(id="b", task="prüfe den Weg", to="other"))
    operator.send(job(id="c", task="prüfe den Weg", sender="boss"))
    operator.complete("c", "secret")

    def found(**query):
        return ids(read("/v1/search", **query)["envelopes"])

    assert found() == found(query="PRÜFE") == ["c", "b", "a"]
    assert found(query="straße ship") == found(query=" a ") == ["a"]
    assert found(query="weg", to="Worker") == found(status="done") == found(query="boss") == ["c"]
    assert found(status="queued", to="worker", sender="lead") == ["a"]
    assert found(query="secret") == found(query="%") == found(query="\0") == []
    assert read("/v1/search", query="x" * 257)["rule"] == "length"


def test_search_stops_at_its_bound_and_resumes_there(operator, read, monkeypatch):
    monkeypatch.setattr(search, "MAX_SCANNED", 4)
    operator.send_many([job(id="old", task="needle"), *(job() for _ in range(5))])
    first = read("/v1/search", query="needle")
    assert (first["envelopes"], first["scanned"], first["more"]) == ([], 4, True)
    second = read("/v1/search", query="needle", cursor=first["cursor"])
    assert (ids(second["envelopes"]), second["scanned"], second["more"]) == (["old"], 2, False)
    assert ids(read("/v1/search", query="old")["envelopes"]) == ["old"]


def test_search_and_trees_show_only_what_the_caller_may_read(operator, read):
    tokens = {name: operator.create_token(name).token for name in ("lead", "worker", "a", "b")}
    parent = None
    for id, sender, to in [("root", "lead", "worker"), ("mid", "worker", "a"), ("leaf", "a", "b")]:
        operator.send(job(id=id, sender=sender, to=to, parent_id=parent))
        parent = operator.claim(id, to).envelope.id

    def seen(name):
        found = read("/v1/search", tokens.get(name))["envelopes"]
        trees = read("/v1/trees", tokens.get(name))["trees"]
        return {summary["id"]: summary["top_id"] for summary in found}, ids(trees)

    assert seen("lead") == (dict.fromkeys(["leaf", "mid", "root"], "root"), ["root"])
    assert seen("a") == ({"leaf": "mid", "mid": "mid"}, ["mid"])
    assert seen("b") == ({"leaf": "leaf"}, [])
    assert seen("stranger") == ({}, [])
    assert read("/v1/search", query="root")["envelopes"] == []


def test_a_context_is_for_its_sender_and_its_holder_and_not_for_overseers(operator, read):
    tokens = {name: operator.create_token(name).token for name in ("lead", "worker", "helper")}
    operator.remember(["the plan costs 5 dollars", "the plan costs " + "much " * 200], "lead")
    operator.remember("the plan costs a secret sum", "worker", private=True)
    root = operator.claim(operator.send(job()).id, "worker").envelope.id
    asked = {"context_query": "plan costs", "token_budget": 60}
    operator.send(job(id="child", sender="worker", to="helper", parent_id=root, **asked))
    assert read("/v1/contexts/child", tokens["helper"])["rule"] == "privacy"
    handed = operator.claim("child", "helper").context

    for name in ("worker", "helper"):
        context = read("/v1/contexts/child", tokens[name])["context"]
        assert (context["text"], len(context["dropped"])) == (handed.text, 1)
    assert "5 dollars" in handed.text and "secret" not in handed.text
    assert read("/v1/contexts/child", tokens["lead"])["rule"] == "privacy"


def test_a_reputation_has_its_receipts_and_breaches_and_a_price_is_spending(served, operator, read):
    key, token = Key(), operator.create_token("lead").token
    operator.register("worker", key, cost_per_call=0.25)
    worker = inside(served.engine, agent="worker", key=key)
    for id in "abc":
        operator.send(job(id=id, mandate={"max_cost_usd": 1}))
        worker.claim(id)
        if id == "a":
            with refused(403, "amount"):
                worker.spend(id, 2)
        worker.complete(id, "done")

    def latest(token="", **query):
        return read("/v1/reputation/latest", token, agent="worker", **query)

    page = latest(token, limit=2)
    entries = page["entries"] + latest(token, cursor=page["cursor"])["entries"]
    assert [entry["envelope_id"] for entry in entries] == ["c", "b", "a"]
    assert [entry["envelope_id"] for entry in latest()["entries"]] == ["", "", ""]
    assert [entry["evidence"]["breach"] for entry in latest(breaches=True)["entries"]] == ["amount"]

    offer = read("/v1/storefront")["offers"][1]
    assert (offer["agent"]["cost_per_call"], offer["standing"]["reputation"]) == (0.25, -1)
    assert [row.prices_usd for row in operator.usage("worker").rows] == [0.75]
    assert read("/v1/identity", token) == {"ok": True, "operator": False, "agent": "lead"}


def test_a_pruned_envelope_is_shown_as_pruned_and_not_as_blank(operator, read, clock):
    operator.send(job(id="a"))
    operator.complete("a", "done")
    operator.prune(0)
    [found] = read("/v1/search", query="a")["envelopes"]
    assert (found["task"], found["created_at"]) == ("(pruned)", pytest.approx(clock(), abs=60))
    assert "(pruned)" in read("/v1/contexts/a")["context"]["text"]
