"""A call that shows no results holds few of them, however many it passes over."""

import tracemalloc

import pytest

from soma import Hub
from soma_server.service.engine import snapshot
from soma_server.store import queue
from tests.support import job
from tests.support.callers import call

CHILDREN, RESULT_BYTES = 120, 200_000
READS = {
    "tree": lambda hub: hub.tree("root"),
    "claim": lambda hub: hub.claim("root", "worker"),
    "cancel": lambda hub: hub.cancel("root"),
    "search": lambda hub: call(hub, "search", query="nothing", limit=1000),
    "trees": lambda hub: call(hub, "list_trees"),
}


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    with Hub(tmp_path_factory.mktemp("large")) as hub:
        hub.claim(hub.send(job(id="root")).id, "worker")
        for _ in range(CHILDREN):
            child = job(sender="worker", to="helper", parent_id="root")
            hub.complete(hub.send(child).id, "x" * (RESULT_BYTES - 2))
        hub.send(job(sender="worker", to="helper", parent_id="root"))
        hub.fail("root", "again", retry_after_s=0)
        yield hub


@pytest.mark.parametrize("name", READS)
def test_its_memory_does_not_grow_with_them(filled, name, monkeypatch):
    monkeypatch.setattr(snapshot, "RECORDS_KEPT", 8)
    tracemalloc.start()
    try:
        READS[name](filled)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 0.65 * CHILDREN * RESULT_BYTES


def test_a_tree_counts_every_result_across_its_pages(filled, monkeypatch):
    monkeypatch.setattr(queue, "CHILDREN_AT_ONCE", 7)
    tree = filled.tree("root")
    assert len({node.id for node in tree.nodes}) == tree.size == CHILDREN + 2
    assert tree.nodes[0].usage.measured.bytes_out == CHILDREN * RESULT_BYTES


@pytest.mark.sqlite
def test_a_page_of_children_sorts_none_of_the_others(filled):
    def plan(batch):
        return batch.tx.sql.rows(f"EXPLAIN QUERY PLAN {queue._CHILDREN}", ("root", 0, 1))

    assert "TEMP B-TREE" not in repr(filled._api._link._engine.transact(plan))
