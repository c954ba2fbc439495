"""A send that is repeated at a second hub while the first has yet to commit it."""

import threading
from contextlib import ExitStack

import pytest

from soma import Hub
from soma_server.service.engine.parallel import SharedBatch
from soma_server.settings import Settings
from tests.support import eventually, job

pytestmark = pytest.mark.tools

WAITING = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"


@pytest.mark.parametrize("keyed", [False, True])
def test_it_is_answered_as_a_repeat(database, tmp_path, postgres, background, monkeypatch, keyed):
    monkeypatch.setattr("soma_server.service.catalog.PERIODIC_TASKS", [])
    decided, finish = threading.Event(), SharedBatch.finish

    def finish_once_overtaken(batch):
        if not decided.is_set():
            decided.set()
            eventually(lambda: postgres.execute(WAITING) == [(1,)])
        finish(batch)

    with ExitStack() as stack:
        settings = Settings(database=database)
        a, b = (stack.enter_context(Hub(tmp_path / name, settings=settings)) for name in "ab")
        a.send(job(id="root", mandate={"max_cost_usd": 1}))
        token = a.claim("root", "worker").lease.token
        child = job(id="child", parent_id="root", sender="worker", mandate={"max_cost_usd": 1})
        terms = {"lease_token": token, "child_key": "only"} if keyed else {}
        monkeypatch.setattr(SharedBatch, "finish", finish_once_overtaken)
        first = background(a.send, child, **terms)
        eventually(decided.is_set)
        assert b.send(child, **terms).id == first.result().id == "child"
