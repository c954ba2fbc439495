"""Keyed children, questions, answers and output between two hubs."""

from soma.v1 import federation_pb2 as pb
from soma_server.service.federation import forwarding
from tests.support import eventually, job, moves, refused
from tests.support.federation import claimed, ended, remote
from tests.support.helpers import PATIENCE_S


def parent_at(site):
    id = site.hub.send(job(sender="boss", to="lead", visibility="shared")).id
    site.hub.claim(id, "lead")
    return id


def drained(*sites):
    eventually(lambda: not any(site.hub.peers()[0].outbox for site in sites))


def test_a_keyed_child_at_a_peer_asks_the_roots_sender_and_wakes_its_parent(pair):
    a, b = pair()
    parent = parent_at(a)
    child = a.hub.send(remote(parent_id=parent), child_key="review").id
    assert a.hub.send(remote(parent_id=parent, task="reworded"), child_key="review").id == child
    a.hub.suspend(parent, children=[child])
    claimed(b)
    below = b.hub.send(job(sender="worker", to="helper", parent_id=child), child_key="k").id
    b.hub.suspend(child, children=[below])
    claimed(b, "helper")
    asked = b.hub.ask(below, "Publish it?", options=["yes", "no"]).question_id
    b.hub.suspend(below, question_id=asked)

    [question] = a.hub.wait(parent, PATIENCE_S, return_on="question").questions
    assert (question.to, question.asker, question.envelope_id) == ("boss", "helper@b", child)
    with refused(400, "options"):
        a.hub.answer(question.question_id, "maybe", "boss")
    a.hub.answer(question.question_id, "yes", "boss")
    answered = claimed(b, "helper").question
    assert (answered.answer, answered.answered_by) == ("yes", "boss@a")
    b.hub.complete(below, 1)
    claimed(b)
    b.hub.complete(child, "published")
    assert claimed(a, "lead").children[0].result == "published"
    assert moves(a.hub, child) == ["send", "dispatch", "ask", "answer", "complete"]
    drained(a, b)


def test_a_question_names_only_the_agents_that_its_hub_may_address(site):
    a, b = site("a"), site("b")
    a.pin("b", b, agents=["editor"])
    b.pin("a", a)
    a.dial()
    b.dial()
    id = a.hub.send(remote()).id
    claimed(b)
    for to in ("local", "editor@a", "treasurer@a"):
        b.hub.ask(id, f"For {to}?", to=to)
    drained(b)
    assert [(q.question, q.to) for q in a.hub.questions()] == [
        ("For editor@a?", "editor"),
        ("For treasurer@a?", "lead"),
    ]


def test_the_executing_hub_decides_between_two_answers(pair):
    a, b = pair()
    id = a.hub.send(remote()).id
    claimed(b)
    asked = b.hub.ask(id, "Go on?").question_id
    [copy] = a.hub.questions("lead", wait_s=PATIENCE_S)
    drained(a, b)
    a.hang_up()
    b.hang_up()
    a.hub.answer(copy.question_id, "yes", "lead")
    b.hub.answer(asked, "no")
    a.dial()
    b.dial()
    drained(a, b)
    assert b.hub.question(asked).answer == a.hub.question(copy.question_id).answer == "no"


def test_a_cancellation_ends_what_waits_at_the_peer(pair):
    a, b = pair()
    id = a.hub.send(remote()).id
    claimed(b)
    b.hub.suspend(id, question_id=b.hub.ask(id, "Go on?").question_id)
    [copy] = a.hub.questions("lead", wait_s=PATIENCE_S)
    with refused(409, "peer", "1 received"):
        b.hub.remove_peer("a")
    a.hub.cancel(id)
    assert ended(a, id).status == "cancelled"
    assert a.hub.question(copy.question_id).status == "withdrawn"
    assert b.hub.questions() == []


def test_output_and_progress_reach_the_home_once_and_in_order(pair, monkeypatch):
    monkeypatch.setattr(forwarding, "EVENTS_AT_ONCE", 2)
    a, b = pair()
    id = a.hub.send(remote()).id
    claimed(b)
    b.hang_up()
    b.hub.heartbeat(id, progress="half")
    for number in range(1, 8):
        b.hub.emit(id, number)

    def unacknowledged(batch):
        return forwarding.message_for(batch, batch.record(id))

    again = b.engine.transact(unacknowledged)
    b.hub.complete(id)
    b.dial()
    seen = [event.output or event.progress for event in a.hub.watch(id)]
    assert [each for each in seen if each] == ["half", *range(1, 8)]
    a.engine.transact(lambda batch: forwarding.take(batch, batch.tx.peers.named("b"), again))
    assert len(a.hub.events(id).events) == len(seen)


def test_a_peer_answers_only_what_was_put_to_it(pair):
    a, b = pair()
    id = a.hub.send(remote()).id
    claimed(b)
    asked = b.hub.ask(id, "Go on?", to="local").question_id

    def answer(batch):
        told = {"question": {"question_id": asked, "answer": '"yes"', "answered_by": "lead"}}
        message = pb.PeerEvents(id=id, envelope_hash=batch.record(id).digest, events=[told])
        forwarding.take(batch, batch.tx.peers.named("a"), message)

    b.engine.transact(answer)
    assert b.hub.question(asked).status == "open"
