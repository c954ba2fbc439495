"""Whatever SQLite stores and finds, PostgreSQL does too."""

import hashlib
import random
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from soma import Hub
from soma_server.settings import Settings
from soma_server.store.postgres import values
from soma_server.store.postgres.database import PostgresStore
from tests.support import ServedHub, job, refused

AWKWARD = st.text("\0\1\2a\\é")


def noise(size, seed=0):
    """Text that does not compress."""
    return hashlib.shake_128(str(seed).encode()).hexdigest(size // 2)


@pytest.fixture
def hubs(database, tmp_path, clock):
    with (
        Hub(tmp_path / "file", settings=Settings(database="sqlite:"), clock=clock) as on_sqlite,
        Hub(tmp_path / "server", settings=Settings(database=database), clock=clock) as on_postgres,
    ):
        yield on_sqlite, on_postgres


@given(AWKWARD, AWKWARD)
def test_the_escape_of_nul_is_undone_and_keeps_order(first, second):
    stored = values.text_bytes(first)
    assert b"\0" not in stored
    assert values.stored_text(stored.decode()) == first
    assert (stored < values.text_bytes(second)) == (first < second)


@pytest.mark.tools
def test_text_and_times_come_back_exactly(hubs, clock):
    text = "a\0b\1\1\2 '?' :name $1 \\x00 😀"
    clock.advance(0.123456)
    for hub in hubs:
        id = hub.send(job(goal=text)).id
        hub.claim(id, "worker", lease_token=text)
        assert hub.claim(agent="worker", lease_token=text).envelope.goal == text
        hub.fail(id, text)
        assert (hub.get(id).history[-1].reason, hub.get(id).history[-1].at) == (text, clock.now)
        assert hub.fact(*hub.remember([{"text": text, "key": text}]).ids).text == text
        assert hub.verify_history().ok


@pytest.mark.tools
def test_the_databases_locale_changes_no_order(hubs):
    names = ["a-b", "a_a", "ab", "é", "z", "a.c", "1"]
    for hub in hubs:
        for name in names:
            hub.create_token(name)
        assert [agent.name for agent in hub.agents()] == sorted(names)
        hub.send(job(to="*", mandate={"allowed_payees": ["z"]}))
        assert hub.claim(agent="z")


@pytest.mark.tools
def test_the_longest_lists_and_words_fit_the_indexes(hubs):
    payees = [noise(128, n) for n in range(256)]
    word = noise(9000)
    for hub in hubs:
        id = hub.send(job(to="*", mandate={"allowed_payees": payees})).id
        assert hub.claim(agent="other") is None
        assert [item.envelope.id for item in hub.inbox(payees[9])] == [id]
        hub.complete(hub.claim(agent=payees[9]).envelope.id, "done")
        assert (hub.stats().by_status["done"], hub.stats().envelopes) == (1, 1)
        hub.remember([{"text": word, "thread": noise(512), "key": noise(512)}])
        assert [fact.text for fact in hub.recall(word, abstain=False).facts] == [word]


@pytest.mark.tools
def test_a_key_too_long_to_index_is_refused_by_name(database, home):
    with ServedHub(home, settings=Settings(database=database)) as hub:
        with refused(413, "size", "index"):
            hub.engine.transact(lambda batch: batch.tx.agents.saw(noise(9000), 1.0))
        assert hub.http.get("/healthz").status_code == 200


@pytest.mark.tools
def test_the_longest_checkpoint_is_kept_as_evidence(database):
    with closing(PostgresStore(database)) as store, store.write() as tx:
        tx.history.add_conflict("hub", "fork", 1.0, "held", noise(16_000), b"")
        assert len(tx.history.conflicts("hub")) == 1


@pytest.mark.tools
def test_recall_gives_the_same_facts_and_scores(hubs, monkeypatch):
    monkeypatch.setattr("soma_server.memory.search._POSTINGS_READ", 20)  # so some terms are common
    chance = random.Random(3)
    words = [f"word{n}" for n in range(60)]

    def sentence(length):
        return " ".join(chance.choices(words, [1 / (n + 1) for n in range(60)], k=length))

    facts = [
        {
            "text": sentence(6),
            "at": 1_700_000_000 + 3600 * chance.randrange(200),
            "thread": f"t{n % 7}",
            "author": chance.choice(["Ann", "Bo"]),
            "key": chance.choice(["", "", f"k{n % 20}"]),
            "private": chance.random() < 0.2,
        }
        for n in range(400)
    ]
    windows = [{}, {"as_of": 1_700_300_000}, {"since": 1_700_100_000, "until": 1_700_500_000}]
    asked = [(f"Ann {sentence(4)}", chance.choice(windows), chance.choice("ab")) for _ in range(40)]
    asked.append(("word3 on 16 November 2023", {}, "a"))
    answers = []
    for hub in hubs:
        for id in hub.remember(facts, agent="a").ids[::9]:
            hub.forget(id)
        answers.append(
            [hub.recall(q, agent=agent, abstain=False, **w).facts for q, w, agent in asked]
        )
    assert all(answers[0])
    assert answers[0] == answers[1]
