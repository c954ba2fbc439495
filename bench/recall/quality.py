"""How often recall finds the evidence, and how often it rightly returns nothing."""

import random
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from bench import servers
from bench.measure import print_table
from bench.recall.plain_fts import PlainFts
from bench.recall.question_sets import Store, samples
from soma import Hub
from soma_server.settings import Settings


def measure_stores(stores: Iterable[Store], model: str, database: str = "") -> None:
    """Prints percentages for each file: stores tuned on, stores held out, and all together."""
    results: defaultdict[tuple[str, str], defaultdict[str, list[float]]]
    results = defaultdict(lambda: defaultdict(list))
    settings = Settings(embeddings=model, database=database)
    with servers.scratch() as home, Hub(home, settings=settings) as hub:
        for number, store in enumerate(stores):
            for measure, values in _measure(hub, store, str(number)).items():
                for part in ("tuned on" if store.tuned_on else "held out", "all"):
                    results[store.file, part][measure] += values
    print_table(
        ["file", "stores", *next(iter(results.values()))],
        (
            [*row, *(f"{100 * fmean(values):.1f}" for values in results[row].values())]
            for row in sorted(results)
        ),
    )


def measure_small_stores(stores: list[Store]) -> None:
    """Abstention among five facts, which are drawn from the stores of sentences."""
    small = [
        sample._replace(file="five facts")
        for store in stores
        if "thread" not in store.facts[0]
        for sample in samples(store, 5, 15)
    ]
    measure_stores(small, "")


def measure_generated() -> None:
    """1,000 facts from a few templates, and 100 questions, with the default settings."""
    from bpe_openai import get_encoding

    chance = random.Random(0)
    kinds = ["billing", "search", "gateway", "mailer", "ledger", "router", "archive", "scheduler"]
    templates = [
        ("The {0} service listens on port {1}.", "Which port does the {0} service listen on?"),
        ("The {0} service is owned by team {1}.", "Which team owns {0}?"),
        ("Backups of {0} are kept for {1} days.", "How long are backups of {0} kept?"),
        ("The timeout of {0} was raised to {1} ms.", "What is the timeout of {0}?"),
    ]
    cases = [
        (fact.format(name, chance.randrange(1, 9999)), question.format(name))
        for name in (f"{chance.choice(kinds)}-{number}" for number in range(250))
        for fact, question in templates
    ]
    encoding = get_encoding("o200k_base")
    right, first_tokens, all_tokens = [], [], []
    with servers.scratch() as home, Hub(home, settings=Settings()) as hub:
        hub.remember(text for text, _ in cases)
        answers = [
            (text, hub.recall(question).facts) for text, question in chance.sample(cases, 100)
        ]
    for text, facts in answers:
        answer = [fact.text for fact in facts]
        right.append(answer[:1] == [text])
        first_tokens.append(len(encoding.encode("".join(answer[:1]))))
        all_tokens.append(len(encoding.encode("\n".join(answer))))
    print(
        f"generated facts: recall@1 {100 * fmean(right):.0f}%; tokens an answer:"
        f" {fmean(first_tokens):.1f} in the first fact, {fmean(all_tokens):.1f} in all returned\n"
    )


def _measure(hub: Hub, store: Store, space: str) -> dict[str, list[float]]:
    ids = hub.remember(store.facts, space=space).ids
    position_of = {fact_id: position for position, fact_id in enumerate(ids)}
    plain = PlainFts(":memory:")
    plain.add([f"{fact.get('author', '')} {fact['text']}" for fact in store.facts])

    def ask(query: str, abstain: bool) -> list[int]:
        return [position_of[f.id] for f in hub.recall(query, space=space, abstain=abstain).facts]

    values: defaultdict[str, list[float]] = defaultdict(list)
    for query, evidence in store.questions:
        baseline, best, by_default = plain.search(query), ask(query, False), ask(query, True)
        for measure, found in {
            "plain R@1": baseline[:1],
            "plain R@10": baseline,
            "R@1": best[:1],
            "R@10": best,
            "R@10, abstaining": by_default,
        }.items():
            values[measure].append(len(evidence.intersection(found)) / len(evidence))
        values["real answered"].append(bool(by_default))
    values["off-topic refused"] = [not ask(query, True) for query in store.off_topic]
    return values
