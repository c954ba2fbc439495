import pytest

from soma.memory.facts import NewFact
from soma_server.memory.analysis import prepare
from soma_server.memory.facts import Fact, Reader
from soma_server.memory.text import TERM_PUNCTUATION
from tests.memory.conftest import NOW
from tests.support import refused

ANN = Reader("default", "ann")


def test_a_fact_is_read_back_whole(memory):
    [stored] = memory.add(NewFact("a\0é", "Mei", "t", key="k", private=True), source="e1")
    assert memory.facts.get(stored, "ann") == Fact(
        stored, "default", "ann", True, "a\0é", "Mei", "t", NOW, "k", None, "e1", None
    )


def test_ids_come_in_the_order_given(memory):
    ids = memory.add(*(NewFact(str(n), private=n % 2 == 0) for n in range(6)))
    assert [memory.facts.get(each, "ann").text for each in ids] == list("012345")


def test_pages_cover_every_fact_once_even_if_the_cursor_is_forgotten(memory):
    ids = memory.add(*(NewFact(str(n), private=n > 3) for n in range(9)))
    listed = memory.page(ANN, limit=3)
    memory.forget(listed[-1].id)
    while more := memory.page(ANN, listed[-1].id, 3):
        listed += more
    assert [fact.id for fact in listed] == ids


@pytest.mark.parametrize("cursor", ["junk", "f1-9999999999"])
def test_a_bad_cursor_is_refused(memory, cursor):
    with refused(400, "cursor"):
        memory.page(ANN, cursor)


@pytest.mark.sqlite
def test_the_index_keeps_every_character_of_a_term(memory):
    [(schema,)] = memory.connection.execute(
        "SELECT sql FROM sqlite_schema WHERE name = 'fact_terms'"
    )
    assert f"tokenchars '_{TERM_PUNCTUATION}'" in schema


def test_the_operator_sees_each_partition(memory):
    memory.add("a", "b", NewFact("c", private=True))
    assert memory.facts.counts() == {Reader("default"): 2, ANN: 1}


@pytest.mark.sqlite
def test_the_caller_owns_the_transaction(memory):
    memory.connection.execute("BEGIN")
    memory.facts.add("default", "ann", prepare([NewFact("fox")]), NOW, None)
    memory.connection.execute("ROLLBACK")
    assert memory.texts("fox") == []
    assert memory.facts.counts() == {}


def test_another_connection_sees_each_change_at_once(make_memory, tmp_path):
    writer, reader = make_memory(tmp_path / "db"), make_memory(tmp_path / "db")
    assert reader.texts("fox") == []
    [fox] = writer.add("fox")
    assert reader.texts("fox") == ["fox"]
    writer.forget(fox)
    assert reader.texts("fox") == []


def test_a_forgotten_fact_leaves_no_trace_in_the_file(make_memory, tmp_path):
    memory = make_memory(tmp_path / "db")
    memory.add(*(f"note {n}" for n in range(500)))
    before = memory.recall("note 7", abstain=False)
    [secret] = memory.add(NewFact("note zqxjkvw", "wvkjxqz", "thread-qq", key="key-qq"))
    assert b"zqxjkvw" in (tmp_path / "db").read_bytes()
    memory.forget(secret)
    content = (tmp_path / "db").read_bytes()
    assert not [word for word in (b"qxj", b"jkvw", b"kjxqz", b"-qq") if word in content]
    assert memory.recall("note 7", abstain=False) == before
    assert memory.connection.pragma("integrity_check") == "ok"


def test_a_forgotten_id_is_never_used_again(memory):
    [first] = memory.add("fox")
    memory.forget(first)
    assert memory.add("owl") != [first]
    with refused(404, "fact"):
        memory.forget(first)


@pytest.mark.sqlite
def test_a_small_space_does_no_more_work_beside_a_large_one(memory):
    def steps_to_recall():
        steps = []
        memory.connection.set_progress_handler(lambda: bool(steps.append(1)), 10)
        memory.recall("fox owl yesterday", since=0)
        memory.connection.set_progress_handler(None)
        return len(steps)

    fact = NewFact("fox owl", thread="t")
    memory.add(fact, fact._replace(key="k"))
    alone = steps_to_recall()
    memory.add(*[fact, fact._replace(key="k")] * 5_000, space="large")
    assert steps_to_recall() < 2 * alone
