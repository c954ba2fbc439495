"""Two hosts, a question between them, and what a wait does meanwhile."""

import pytest

import soma_client
from soma_server.transports.mcp import waiting
from tests.support import eventually
from tests.support.mcp import JOB, over_http, over_stdio, post, rpc


@pytest.fixture
def client(served):
    with soma_client.connect(served.grpc) as client:
        yield client


@pytest.fixture
def host(served):
    with over_http(served.url) as host:
        yield host


def test_two_hosts_hold_a_review_with_a_question_in_the_middle(served, host, home, client, clock):
    with over_stdio(home, "--agent", "worker", SOMA_URL=served.url) as reviewer:
        id = host.send(**JOB)["id"]
        reviewer.claim()
        asking = reviewer.start("ask", id=id, question="Which branch?", options=["[main]", "1.4"])
        early = host.wait(id=id)
        [question] = early["questions"]
        assert (question["question"], question["to"]) == ("Which branch?", "lead")
        assert f"questions_after {question['seq']}" in early["next"]
        assert "questions" not in host.wait(id=id, questions_after=question["seq"], wait_s=0.01)

        asked = {"question_id": question["question_id"]}
        assert reviewer.answer(**asked, answer="1.4")["rule"] == "asker"
        assert host.answer(**asked, answer="2.0")["rule"] == "options"
        assert host.answer(**asked, answer="[main]")["ok"]
        assert host.answer(**asked, answer="1.4")["rule"] == "answer"
        assert asking.result().structured_content["question"]["answer"] == "[main]"
        reviewer.complete(id=id, result="approved")
        assert host.wait(id=id)["envelope"]["result"] == {"text": "approved"}

        # The process renews the claims that it knows of, and not those that have ended.
        second = host.send(**JOB)["id"]
        first_expiry = reviewer.claim()["lease"]["expires_at"]
        child = reviewer.send(goal="g", task="t", to="tester", parent_id=second, child_key="a")
        again = reviewer.send(goal="g", task="other", to="tester", parent_id=second, child_key="a")
        assert (again["id"], again["repeat"]) == (child["id"], True)
        clock.advance(800)
        assert "warnings" not in reviewer.wait(id=child["id"], wait_s=0.01)
        clock.advance(first_expiry - clock() + 100)
        assert client.get(second).envelope.status == "claimed"


def test_an_unanswered_question_is_waited_for_again(host, client):
    id = host.send(**JOB)["id"]
    host.claim(agent="worker")
    first = host.ask(id=id, question="Go on?", wait_s=0.01)
    assert first["question"]["status"] == "open" and "question_id" in first["next"]
    client.answer(first["question_id"], "no")
    again = {"question": "Go on?", "question_id": first["question_id"]}
    assert host.ask(id=id, **again)["question"]["answer"] == "no"
    assert host.ask(id=host.send(**JOB)["id"], **again)["rule"] == "question"
    assert host.ask(id=id, question="Go on?", wait_s=0)["question"]["status"] == "open"
    assert host.ask(id=id, question="x" * 40_000)["rule"] == "size"
    assert host.ask(id=id, question="Other?", wait_s="soon")["rule"] == "type"
    assert len(client.questions("lead")) == 1


def test_a_poll_leaves_out_the_task_and_the_end_verifies(host):
    id = host.send(**JOB | {"task": "word " * 2000}, input={"n": 1})["id"]
    polled = host.wait(id=id, wait_s=0.01)
    assert polled["envelope"] == {"id": id, "to": "worker", "status": "queued"}
    assert len(str(polled)) < 400
    host.complete(id=id, result="fine")
    assert host.verify(envelope_json=host.wait(id=id))["ok"]


def test_a_wait_over_http_renews_the_parent_whose_token_it_is_given(host, client, clock):
    id = host.send(**JOB)["id"]
    held = {"lease_token": host.claim(agent="worker", lease_s=60)["lease"]["token"]}
    child = host.send(goal="g", task="t", sender="worker", parent_id=id, **held)["id"]
    for _ in range(3):
        clock.advance(50)
        assert "warnings" not in host.wait(id=child, wait_s=0.01, **held)
    assert client.get(id).envelope.status == "claimed"
    clock.advance(61)
    assert "was not renewed" in host.wait(id=child, wait_s=0.01, **held)["warnings"][0]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_wait_sends_progress_while_it_lasts(served, client, monkeypatch, mode):
    monkeypatch.setattr(waiting, "PROGRESS_S", 0.02)
    id = client.claim(client.send(JOB).id, "worker").envelope.id
    seen = []

    async def note(progress, total, message):
        seen.append((progress, message))

    with over_http(served.url, mode=mode) as host:
        wait = host.start("wait", id=id, on_progress=note)
        client.heartbeat(id, progress="half way")
        eventually(lambda: "claimed: half way" in [message for _, message in seen])
        client.complete(id, "fine")
        assert wait.result().structured_content["envelope"]["result"] == "fine"
    numbers = [number for number, _ in seen]
    assert numbers == sorted(set(numbers))


def test_a_bad_token_is_refused_before_a_stream_starts(served):
    call = rpc("tools/call", name="soma_wait", arguments={"id": "x"}, _meta={"progressToken": 1})
    assert post(served, call, authorization="Bearer wrong").status_code == 401
