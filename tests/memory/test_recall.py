import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from soma.memory.facts import NewFact
from soma_server.memory.dates import DAY
from tests.memory.conftest import NOW

DEPLOY_NOTES = [
    "We deploy on Thursdays after the standup",
    "A deploy needs two approvals",
    "Roll back a bad deploy with the revert script",
    "Deploys go to staging first",
    "The deploy key is in the vault",
]


def filler(count):
    chance = random.Random(0)
    words = ["red", "green", "blue", "fox", "owl", "elk", "hill", "lake"]
    return [
        " ".join(chance.sample(words[:3], 1) + chance.sample(words[3:], 1)) for _ in range(count)
    ]


def test_one_detail_is_found_in_a_long_history(memory):
    memory.add("the red fox has locker 417", *filler(5_000))
    assert memory.texts("which locker does the fox have?")[0] == "the red fox has locker 417"


def test_an_old_fact_is_found_by_common_words_that_meet_only_there(memory):
    memory.add("fox owl", *filler(12_000))
    assert memory.texts("owl and fox")[0] == "fox owl"


def test_common_words_choose_among_facts_with_a_rarer_one(memory):
    memory.add("badger lake", *["badger"] * 500, *filler(12_000))
    assert memory.texts("badger lake")[0] == "badger lake"


def test_what_was_learnt_in_different_threads_is_joined(memory):
    memory.add(NewFact("Orion is led by Priya", thread="a"), *DEPLOY_NOTES)
    memory.add(NewFact("Orion stores its data in Postgres", thread="b"), agent="bob")
    assert len(memory.texts("Who leads Orion, and where is its data?")) == 2


def test_a_reply_is_found_by_the_question_before_it_even_if_stored_first(memory):
    memory.add(
        NewFact("Lisbon, in the end.", thread="t", at=2),
        NewFact("Soup is ready.", thread="other", at=1.5),
        NewFact("Where is the offsite?", thread="t", at=1),
    )
    assert set(memory.texts("offsite location")) == {"Where is the offsite?", "Lisbon, in the end."}


def test_a_named_author_comes_first(memory):
    memory.add(NewFact("I prefer tabs", "Mei Chen"), NewFact("I prefer spaces, Mei", "Omar"))
    assert memory.texts("What does Mei prefer?")[0] == "I prefer tabs"
    assert memory.texts("What did Omar say?") == ["I prefer spaces, Mei"]


def test_a_name_is_not_taken_for_a_stop_word(memory):
    memory.add(NewFact("I prefer tabs", "Will"), NewFact("I prefer spaces", "Omar"))
    assert memory.texts("What does Will prefer?")[0] == "I prefer tabs"


def test_a_date_in_the_question_picks_the_fact(memory):
    memory.add(*(NewFact(f"outage in zone {z}", at=NOW - n * DAY) for n, z in enumerate("wxyz")))
    assert memory.texts("outage on 12 November 2023")[0] == "outage in zone y"
    assert memory.texts("what happened yesterday?")[0] == "outage in zone x"


def test_a_range_includes_its_ends_and_binds_neighbours_too(memory):
    memory.add(*(NewFact(f"backup {n}", thread="t", at=n) for n in range(6)))
    assert sorted(memory.texts("backup", since=2, until=3)) == ["backup 2", "backup 3"]
    assert memory.texts("backup", until=0) == ["backup 0"]
    assert memory.texts("backup", since=4, until=1) == []


def test_an_old_range_is_found_behind_many_newer_facts(memory):
    memory.add(*(NewFact(f"backup {n} done", at=n) for n in range(3_000)))
    assert [hit.fact.at for hit in memory.recall("backup", until=1)] == [1, 0]


@pytest.mark.parametrize(
    ("query", "note"),
    [("what day do we deploy?", 0), ("how many approvals?", 1), ("how do I undo a bad deploy", 2)],
)
def test_a_real_question_is_answered(memory, query, note):
    memory.add(*DEPLOY_NOTES)
    assert DEPLOY_NOTES[note] in memory.texts(query)


@pytest.mark.parametrize("query", ["what is the name of the cat", "", " ?! ", "\0", "\ud800"])
def test_nothing_is_returned_when_nothing_supports_the_question(memory, query):
    assert memory.texts(query) == []
    memory.add(*DEPLOY_NOTES)
    assert memory.texts(query) == []


def test_a_weak_match_is_returned_only_on_request(memory):
    memory.add(*DEPLOY_NOTES, *filler(300))
    query = "which composer wrote the piano sonata in a minor key"
    assert memory.texts(query) == []
    assert memory.texts(query, abstain=False) == [DEPLOY_NOTES[4]]


def test_a_complete_answer_comes_alone(memory):
    memory.add(*(f"service {n} listens on port {9000 + n}" for n in range(100)))
    assert memory.texts("which port does service 42 use?") == ["service 42 listens on port 9042"]


@pytest.mark.parametrize("limit", [0, 1, 300])
def test_the_limit_is_met(memory, limit):
    memory.add(*(f"fox {n}" for n in range(400)))
    assert len(memory.recall("fox", limit=limit)) == limit


@pytest.mark.parametrize("query", ['"vault', "NOT vault", "terms:vault*", "NEAR(vault)", "^-vault"])
def test_a_query_is_only_ever_words(memory, query):
    memory.add(*DEPLOY_NOTES)
    assert memory.texts(query, abstain=False) == [DEPLOY_NOTES[4]]


@given(st.text())
def test_any_text_with_a_term_finds_itself(make_memory, text):
    memory = make_memory()
    memory.add(text)
    [(terms,)] = memory.connection.execute("SELECT terms FROM facts")
    assert memory.texts(text, abstain=False) == ([text] if terms else [])


def test_huge_facts_and_queries_are_found(memory):
    huge = " ".join(f"word{n}" for n in range(30_000)) + " needle"
    memory.add(huge, "other")
    assert memory.texts("needle") == [huge]
    assert memory.texts(huge * 3, abstain=False) == [huge]


def test_the_default_path_imports_no_numpy_and_no_sql():
    program = "import sys, soma_server.memory.recall; print({'numpy', 'apsw'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
