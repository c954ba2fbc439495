"""A list that is cut says so, and the rest can be read."""

import json

import soma_client
from tests.support import job, run_cli
from tests.support.callers import enrolled


def test_a_claim_says_that_there_are_more_children_and_they_can_be_listed(
    hub, embedded, monkeypatch
):
    monkeypatch.setattr("soma_server.service.waiting.children.CHILDREN_LISTED", 3)
    root = embedded.send(job()).id
    embedded.claim(root, "worker")
    children = [job(sender="worker", to="helper", parent_id=root) for _ in range(4)]
    embedded.send_many(children[:3])
    embedded.fail(root, retry_after_s=0)
    assert not embedded.claim(root, "worker").more_children
    embedded.send_many([children[3], job()])
    embedded.fail(root, retry_after_s=0)
    claim = hub.claim(root, "worker")
    assert (len(claim.children), claim.more_children) == (3, True)
    assert [each.id for each in hub.list(parent_id=root)] == [each.id for each in children[::-1]]


def test_a_later_holder_lists_the_children_that_another_agent_sent(embedded, served):
    root = embedded.send(job(to="*")).id
    embedded.claim(root, "first")
    child = embedded.send(job(sender="first", to="helper", parent_id=root)).id
    embedded.fail(root, retry_after_s=0)
    with soma_client.connect(served.url, **enrolled(embedded, "second")) as second:
        second.claim(root)
        assert [each.id for each in second.list(parent_id=root)] == [child]


def test_a_command_says_when_its_list_is_cut(embedded):
    embedded.send_many([job(cost_usdc=1) for _ in range(3)])
    for command in ("list", "payments"):
        for limit, more in ((2, True), (3, False)):
            assert ("and more" in run_cli(command, "--limit", limit).stdout) == more
            assert json.loads(run_cli(command, "--limit", limit, "--json").stdout)["more"] == more


def test_activity_says_when_agents_are_left_out(embedded):
    embedded.send_many([job(to=name) for name in "abc"])
    assert "and more" in run_cli("activity", "--limit", 2).stdout
    assert "and more" not in run_cli("activity", "--limit", 3).stdout
