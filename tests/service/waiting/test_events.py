"""An envelope's stream of events, and what the history keeps of waiting."""

import json

import pytest

from soma import Hub, Key, limits, proofs
from soma.wire.mapping import to_json
from soma_server.service.waiting import events
from tests.service.waiting.helpers import claimed, delegate
from tests.support import job, moves, refused
from tests.support.callers import api_of, call

everywhere = pytest.mark.not_transports("cli")


def busy(hub, **members):
    """An envelope with one event of each kind."""
    id = claimed(hub, **members)
    for _ in range(2):
        hub.heartbeat(id, progress={"done": 1})
        hub.emit(id, {"text": "first draft"}, key="draft")
    hub.record_step(id, "plan", "kept value")
    hub.spend(id, 0.25)
    hub.answer(hub.ask(id, "Publish it?").question_id, "gladly", "lead")
    return id


@everywhere
def test_the_stream_has_every_kind_of_event_and_ends_with_the_envelope(hub, other, background):
    id = busy(hub)
    watched = background(lambda: list(other.watch(id)))
    hub.complete(id, "done")
    seen = {event.move: event for event in watched.result(30)}
    kinds = ["send", "claim", "progress", "output", "step", "spend", "ask", "answer", "complete"]
    assert [event.move for event in watched.result()] == kinds
    assert (seen["progress"].progress, seen["output"].output) == (
        {"done": 1},
        {"text": "first draft"},
    )
    assert (seen["step"].reason, seen["spend"].reason) == ("plan", "$0.25")
    assert (seen["ask"].question.question, seen["answer"].question.answer) == (
        "Publish it?",
        "gladly",
    )
    assert moves(hub, id) == [kind for kind in kinds if kind not in ("progress", "output")]
    page = hub.events(id, cursor=seen["step"].cursor, limit=2)
    assert ([e.move for e in page.events], page.more, page.ended) == (["spend", "ask"], True, False)


def test_a_tree_is_followed_across_other_work_until_all_of_it_has_ended(embedded, monkeypatch):
    monkeypatch.setattr(events, "WINDOW", 3)
    hub, root = embedded, claimed(embedded)
    hub.send_many([job(to="nobody") for _ in range(20)])
    child = delegate(hub, root)
    hub.claim(child, "helper")
    leaf = hub.send(job(sender="helper", parent_id=child)).id
    hub.complete(root)
    hub.complete(child)
    hub.send_many([job(to="nobody") for _ in range(20)])
    assert hub.events(root).ended
    cursor, more, seen = "", True, []
    while more:
        page = hub.events(root, tree=True, cursor=cursor, limit=2)
        cursor, more, seen = page.cursor, page.more, seen + page.events
    assert not page.ended
    assert [e.id for e in seen] == [root, root, child, child, leaf, root, child]
    hub.cancel(leaf)
    [last] = hub.watch(root, tree=True, cursor=cursor)
    assert (last.id, last.parent_id, last.move) == (leaf, child, "cancel")
    assert {event.id for event in hub.watch(child, tree=True)} == {child, leaf}


def test_one_who_may_only_claim_the_parent_sees_nothing_below_it(embedded, home, clock):
    token = embedded.register("outsider", Key()).token
    root = claimed(embedded, to="*")
    embedded.complete(delegate(embedded, root, "a"), "private", "helper")
    embedded.fail(root)
    with Hub(home, clock=clock, token=token) as outsider:
        assert {event.id for event in outsider.events(root, tree=True).events} == {root}
        assert outsider.child_ends(root).children == []


def test_server_sent_events_resume_and_end(served, embedded):
    id = claimed(embedded, id="a/b")
    claim = embedded.events(id).events[-1]
    resume = {"accept": "text/event-stream", "last-event-id": claim.cursor}
    with served.http.stream("GET", "/v1/envelopes/a/b/events", headers=resume) as reply:
        embedded.emit(id, "two\n\nlines")
        embedded.complete(id)
        lines = list(reply.iter_lines())
    data = [json.loads(line[6:]) for line in lines if line.startswith("data: ")]
    assert [(each.get("move"), each.get("output")) for each in data] == [
        ("output", "two\n\nlines"),
        ("complete", None),
        (None, None),
    ]
    assert {f"id: {data[0]['cursor']}", "event: end"} <= set(lines)
    assert served.http.get("/v1/envelopes/nothing/events?follow=true").status_code == 404


@pytest.mark.transports("http")
def test_an_id_may_end_like_the_route(hub):
    id = hub.send(job(id="a/events")).id
    assert hub.get(id).envelope.id == hub.events(id).events[0].id == id


def test_output_and_progress_are_bounded(embedded, monkeypatch):
    monkeypatch.setattr(limits, "MAX_OUTPUTS", 1)
    monkeypatch.setattr(limits, "MAX_PROGRESS_EVENTS", 1)
    id = busy(embedded)
    with refused(413, "size", "output"):
        embedded.emit(id, "x" * limits.MAX_OUTPUT)
    with refused(413, "limit", "outputs"):
        embedded.emit(id, "more")
    embedded.heartbeat(id, progress=2)
    assert embedded.get(id).progress == 2
    assert [e.progress for e in embedded.events(id).events if e.progress] == [{"done": 1}]


def test_a_proof_covers_it_all_and_pruning_erases_it_all(embedded, clock):
    id = busy(embedded)
    child = delegate(embedded, id, "kept key")
    embedded.suspend(id, state="kept state", children=[child])
    embedded.complete(child, 1, "helper")
    embedded.claim(id, "worker")
    embedded.complete(id, 2)
    proof = to_json(call(embedded, "prove", id=id).proof)
    assert proofs.verify_proof(proof).undisclosed == []
    assert {"output", "step", "ask", "answer", "suspend", "wake"} <= {
        e["move"] for e in proof["events"]
    }
    assert not proofs.judge(json.loads(json.dumps(proof).replace("gladly", "never")))[0].ok

    clock.advance(10)
    embedded.prune(older_than_s=1)
    with api_of(embedded)._link._engine.node.store.read() as tx:
        for table in ("journal_entries", "child_links", "questions"):
            assert tx.sql.rows(f"SELECT * FROM {table}") == []
    left = embedded.events(id).events
    assert not any(e.reason or e.output or e.progress or e.question for e in left)
    assert embedded.verify_history().ok
