import random

import pytest

from soma_server.demo.sample import FACTS

TICKETS = [
    "Ticket INC-4821 was closed after the disk was replaced",
    "Ticket INC-4822 is about the slow login page",
    "The retry_limit setting is five",
    "Release 2.4.1 mended the login page",
    "service 1 listens on port 9001",
    "service 2 listens on port 9002",
]


def other_facts(count):
    chance = random.Random(0)
    words = [f"{a}{b}o{c}" for a in "bdfgkmpz" for b in "lr" for c in "bdgkmpvz"]
    return [" ".join(chance.sample(words, 6)) for _ in range(count)]


@pytest.mark.parametrize("others", [0, 3_000])
def test_one_shared_word_is_no_support_in_a_space_of_any_size(memory, others):
    memory.add(*FACTS, *other_facts(others))
    for query in ("Why is the sky blue?", "What is the price of bitcoin?", "tax refunds in Peru"):
        assert memory.texts(query) == [], query
        assert memory.texts(query, abstain=False), query
    assert memory.texts("blue") == ["Widgets come in red, green and blue."]
    assert memory.texts("how long do refunds take?")[0].startswith("Refunds are paid")
    assert "starter" in memory.texts("What does the starter plan cost per year?")[0]


@pytest.mark.parametrize(
    ("absent", "present", "answer"),
    [
        ("Why was ticket INC-9999 closed?", "Why was ticket INC-4821 closed?", 0),
        ("请问INC-9999 ticket closed", "请问INC-4821 ticket closed", 0),
        ("What is the retry_delay setting?", "What is the retryLimit setting?", 2),
        ("What did release 2.5.1 mend?", "What did release 2.4.1 mend?", 3),
        ("Which port does service 7 listen on?", "Which port does service 2 listen on?", 5),
    ],
)
def test_a_question_about_an_absent_identifier_gets_nothing(memory, absent, present, answer):
    memory.add(*TICKETS)
    assert memory.texts(absent) == []
    assert memory.texts(present)[0] == TICKETS[answer]


def test_a_wrong_guess_at_a_number_is_corrected(memory):
    memory.add("Staging runs on port 8443", *FACTS)
    assert memory.texts("Does staging run on port 8080?") == ["Staging runs on port 8443"]
