from contextlib import closing, nullcontext

import pytest

from soma.memory.facts import NewFact
from soma_server.memory.analysis import prepare
from soma_server.memory.facts import Reader, Window
from soma_server.memory.recall import recall
from soma_server.store.locate import open_store
from soma_server.store.sqlite.database import SqliteSql
from soma_server.store.sqlite.migrations import STEPS

NOW = 1_700_000_000.0  # Tuesday, 14 November 2023


class Memory:
    """The engine as the hub drives it: one transaction around each call."""

    vectors = None

    def __init__(self, path=":memory:"):
        sql = SqliteSql(path, None)
        self.connection, self.facts = sql.connection, sql.transaction.facts
        if not self.connection.table_exists(None, "facts"):
            self.connection.execute("".join(STEPS))

    def add(self, *facts, agent="ann", space="default", source=None):
        facts = [NewFact(fact) if isinstance(fact, str) else fact for fact in facts]
        prepared = prepare(facts, self.vectors and self.vectors.embedder)
        with self.connection:
            return self.facts.add(space, agent, prepared, NOW, source)

    def forget(self, id, agent="ann"):
        with self.connection:
            self.facts.forget(id, agent)

    def page(self, reader, after="", limit=100):
        return self.facts.page(reader, after, limit, only_private=False)

    def recall(self, query, *, agent="ann", space="default", abstain=True, limit=10, **window):
        with self.connection:
            index = self.facts.index(Reader(space, agent), Window(**window))
            return recall(
                index, query, now=NOW, limit=limit, abstain=abstain, meanings=self.vectors
            )

    def index(self, agent):
        return self.facts.index(Reader("default", agent), Window())

    def texts(self, query, **options):
        return [hit.fact.text for hit in self.recall(query, **options)]


class PostgresMemory(Memory):
    """All in one transaction."""

    def __init__(self, tx):
        self.connection, self.facts = nullcontext(), tx.facts


@pytest.fixture
def memory(request):
    if request.config.getoption("store") == "sqlite":
        yield Memory()
        return
    url = request.getfixturevalue("database")
    with closing(open_store(url, None)) as store, store.write() as tx:
        yield PostgresMemory(tx)


@pytest.fixture(scope="session")
def make_memory():
    return Memory
