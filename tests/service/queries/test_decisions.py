"""What a caller is told it can do, what awaits it, and a tree's timeline."""

import pytest

from tests.support import job
from tests.support.callers import call, inside
from tests.support.helpers import refused

ACTIONS = ("decline", "approve", "cancel", "retry")


@pytest.fixture
def hub(served):
    return inside(served.engine)


def started(hub, id, parent=None, **members):
    sender = "worker" if parent else "lead"
    hub.claim(hub.send(job(id=id, sender=sender, parent_id=parent, **members)).id, "worker")


def held(hub, id):
    started(hub, f"{id}-root", mandate={"approve_over_usd": 1})
    child = {"sender": "worker", "to": "helper", "mandate": {"max_cost_usd": 2}}
    hub.send(job(id=id, parent_id=f"{id}-root", **child))


def failed(hub, id, parent=None, **members):
    started(hub, id, parent, **members)
    hub.fail(id, final=True)


def failed_child(hub, id, **members):
    started(hub, f"{id}-root", **members)
    failed(hub, id, f"{id}-root")


def orphan(hub, id):
    failed_child(hub, id)
    hub.complete(f"{id}-root")


def out_of_calls(hub, id):
    failed_child(hub, id, mandate={"max_calls": 1})


def done_above_open_work(hub, id):
    started(hub, id)
    started(hub, f"{id}-child", id)
    hub.complete(id)


@pytest.mark.parametrize(
    "make", [held, started, failed, failed_child, orphan, out_of_calls, done_above_open_work]
)
def test_an_action_is_offered_just_when_it_works(served, hub, make):
    tokens = {name: hub.create_token(name).token for name in ("lead", "worker")}
    for name, token in {**tokens, "operator": served.engine.node.home.operator_token()}.items():
        headers = {"authorization": f"Bearer {token}"}
        # To decline work that is not held is a worker's move, and no decision.
        for action in ACTIONS if make is held else ACTIONS[1:]:
            make(hub, id := f"{name}-{action}")
            offered = served.http.get(f"/v1/summaries/{id}", headers=headers).json()["actions"]
            reply = served.http.post(f"/v1/{action}", json={"id": id}, headers=headers)
            assert (action in offered) == reply.is_success, (id, reply.text)


def test_a_retry_is_not_offered_twice_or_with_no_money_left(hub):
    failed(hub, "retried")
    hub.retry("retried")
    started(hub, "spent", mandate={"max_cost_usd": 1})
    hub.spend("spent", 1)
    hub.fail("spent", final=True)
    assert [call(hub, "get_summary", id=id).actions for id in ("retried", "spent")] == [[], []]


def test_each_caller_counts_and_lists_its_own_decisions(served, hub):
    tokens = {name: hub.create_token(name).token for name in ("lead", "worker")}
    held(hub, "held")
    hub.ask("held-root", "Which?")
    hub.ask("held-root", "May I?", to="*operator")
    hub.ask("held-root", "Too late?", expires_at=served.engine.node.clock() + 1)
    served.engine.node.clock.advance(2)
    operator = served.engine.node.home.operator_token()
    for token, expected in [
        (tokens["lead"], (1, 1)),
        (tokens["worker"], (0, 0)),
        (operator, (2, 1)),
    ]:
        headers = {"authorization": f"Bearer {token}"}
        counts, questions, found = (
            served.http.get(f"/v1/{path}", headers=headers).json()
            for path in ("decisions", "questions", "search?approvable=true")
        )
        assert (counts["questions"], counts["approvals"]) == expected
        assert (len(questions["questions"]), len(found["envelopes"])) == expected


def test_a_tree_keeps_its_latest_refusal_and_gives_a_timeline(hub, clock):
    began = clock()
    started(hub, "root", mandate={"max_cost_usd": 1})
    started(hub, "child", "root")
    for part in ("first", "last"):
        hub.emit("child", part)
    with refused(403, "amount"):
        hub.spend("child", 2)
    clock.advance(5)
    hub.complete("child")
    root, child = call(hub, "tree", id="root", timeline=True).nodes
    assert root.refusal == child.refusal and root.refusal.startswith("amount: ")
    assert [(each.move, each.at - began) for each in child.timeline.changes] == [
        ("send", 0),
        ("claim", 0),
        ("complete", 5),
    ]
    assert child.timeline.output == '"last"'
    assert not call(hub, "tree", id="root").nodes[0].HasField("timeline")
