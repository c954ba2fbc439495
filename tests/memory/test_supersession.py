from itertools import permutations

import pytest

from soma.memory.facts import NewFact
from soma_server.memory.facts import Reader
from tests.support import refused

MONDAY = NewFact("The deploy day is Monday", key="day", at=100)
THURSDAY = NewFact("The deploy day is Thursday", key="day", at=200)
FRIDAY = NewFact("The deploy day is Friday", key="day", at=300)


@pytest.mark.parametrize("order", list(permutations([MONDAY, THURSDAY, FRIDAY])))
def test_the_newest_with_a_key_wins_in_any_order_of_loading(memory, order):
    ids = dict(zip(order, memory.add(*order), strict=True))
    [current] = memory.recall("deploy day")
    assert (current.fact.id, current.fact.replaced_by) == (ids[FRIDAY], None)
    [then] = memory.recall("deploy day", as_of=199)
    assert (then.fact.id, then.fact.replaced_by) == (ids[MONDAY], ids[THURSDAY])
    assert memory.texts("deploy day", as_of=200) == [THURSDAY.text]
    assert memory.texts("deploy day", as_of=99) == []


def test_at_one_instant_the_last_stored_wins(memory):
    memory.add(MONDAY, THURSDAY._replace(at=100))
    assert memory.texts("deploy day") == [THURSDAY.text]


def test_a_named_fact_is_replaced(memory):
    [old] = memory.add(NewFact(MONDAY.text, at=100))
    [new] = memory.add(NewFact(THURSDAY.text, at=200, supersedes=old), agent="bob")
    assert [(h.fact.id, h.fact.supersedes) for h in memory.recall("deploy day")] == [(new, old)]
    assert [h.fact.replaced_by for h in memory.recall("deploy day", as_of=150)] == [new]


def test_naming_an_unknown_fact_stores_nothing(memory):
    [elsewhere] = memory.add(MONDAY, space="other")
    for named in (elsewhere, "f1-99", "nonsense"):
        with refused(404, "fact"):
            memory.add("fine", NewFact("new", supersedes=named))
    assert len(memory.page(Reader("default"))) == 0


def test_forgetting_the_replacement_restores_the_older_fact(memory):
    _, thursday = memory.add(MONDAY, THURSDAY)
    memory.forget(thursday)
    assert memory.texts("deploy day") == [MONDAY.text]


def test_forgetting_the_middle_of_a_chain_restores_nothing(memory):
    [first] = memory.add(MONDAY.text)
    [second] = memory.add(NewFact(THURSDAY.text, supersedes=first))
    [third] = memory.add(NewFact(FRIDAY.text, supersedes=second))
    memory.forget(second)
    assert memory.texts("deploy day") == [FRIDAY.text]
    assert memory.facts.get(first, "bob").replaced_by == third


def test_a_replaced_fact_does_not_return_as_a_neighbour(memory):
    memory.add(MONDAY._replace(thread="t"), THURSDAY._replace(thread="t"))
    assert memory.texts("deploy day", abstain=False) == [THURSDAY.text]


def test_many_old_versions_do_not_crowd_out_a_current_fact(memory):
    memory.add("status page moved", *(NewFact(f"status {n}", key="s") for n in range(2_500)))
    assert sorted(memory.texts("status")) == ["status 2499", "status page moved"]
