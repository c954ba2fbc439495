from hypothesis import given
from hypothesis import strategies as st

from soma.memory.facts import NewFact
from soma_server.memory.facts import Reader
from tests.support import refused

BOB = Reader("default", "bob")
SECRET = NewFact("the vault code is 4417", private=True)

phrases = st.lists(st.sampled_from(["fox", "owl", "elk", "lake?", "mei"]), min_size=1).map(" ".join)
facts = st.builds(
    NewFact,
    text=phrases,
    author=st.sampled_from([None, "Mei"]),
    thread=st.sampled_from([None, "t"]),
    at=st.integers(0, 3),
    key=st.sampled_from([None, None, "k"]),
    supersedes=st.none(),
    private=st.just(False),
    tags=st.sampled_from([(), ("fox",)]),
    importance=st.sampled_from([None, 1.0]),
    origin=st.none(),
    utc_offset_s=st.none(),
)


@given(st.lists(st.tuples(st.sampled_from(["shared", "private", "elsewhere"]), facts)), phrases)
def test_what_a_reader_cannot_read_changes_nothing_for_them(make_memory, steps, query):
    alone, beside = make_memory(), make_memory()
    alone.add("fox")
    [shared] = beside.add("fox")
    for kind, fact in steps:
        if kind == "shared":
            alone.add(fact)
            [shared] = beside.add(fact)
        elif kind == "private":
            beside.add(fact._replace(private=True, supersedes=shared))
        else:
            beside.add(fact, space="other")
    for options in ({}, {"abstain": False}, {"as_of": 2}):
        expected = alone.recall(query, agent="bob", **options)
        assert beside.recall(query, agent="bob", **options) == expected
    assert beside.page(BOB) == alone.page(BOB)


def test_a_private_fact_looks_like_no_fact_to_others(memory):
    [secret] = memory.add(SECRET)
    with refused(404, "fact"):
        memory.facts.get(secret, "bob")
    with refused(404, "fact"):
        memory.forget(secret, agent="bob")
    with refused(404, "fact"):
        memory.add(NewFact("no code", supersedes=secret), agent="bob")
    assert memory.texts("vault code") == [SECRET.text]


def test_two_agents_together_read_only_what_is_shared(memory):
    memory.add(SECRET, "the vault is downstairs")
    assert len(memory.page(Reader.both("default", "ann", "bob"))) == 1
    assert len(memory.page(Reader.both("default", "ann", "ann"))) == 2


def test_a_private_replacement_holds_only_for_its_owner(memory):
    memory.add(NewFact("lunch at noon", key="lunch", at=1))
    memory.add(NewFact("lunch at one", key="lunch", at=2, private=True))
    assert memory.texts("lunch") == ["lunch at one"]
    assert memory.texts("lunch", agent="bob") == ["lunch at noon"]


def test_a_private_link_is_neither_shown_nor_inherited(memory):
    [lunch] = memory.add("lunch at noon")
    [secret] = memory.add(SECRET._replace(supersedes=lunch))
    [public] = memory.add(NewFact("no code", supersedes=secret))
    assert memory.facts.get(public, "bob").supersedes is None
    memory.forget(secret)
    assert memory.texts("lunch", agent="bob") == ["lunch at noon"]


def test_only_the_owner_or_the_operator_forgets(memory):
    shared, secret = memory.add("lunch at noon", SECRET)
    with refused(403, "owner"):
        memory.forget(shared, agent="bob")
    memory.forget(secret, agent=None)
    assert len(memory.page(Reader("default", "ann"))) == 1
