"""Loading and recall in one large space, beside plain FTS5 on the same facts."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from itertools import accumulate
from pathlib import Path
from statistics import fmean, median, quantiles

import wordfreq

from bench import servers
from bench.measure import print_table
from bench.recall.plain_fts import PlainFts
from bench.recall.question_sets import Store
from soma import Hub
from soma_client.api.memory import NewFact
from soma_server.memory.embeddings import OnnxEmbedder
from soma_server.memory.lexicon import STOP_WORDS
from soma_server.settings import DEFAULT_MODEL, Settings
from soma_server.store.locate import open_store

Search = Callable[[str], list[str]]

_COMMIT = 1000
_VOCABULARY = 100_000
_QUESTIONS = 200
_LOADING = ["loading", "facts", "a second", "plain FTS5", "ratio", "ratio by CPU time"]


def natural_texts(count: int) -> list[str]:
    """Eight to 24 words each, drawn by their real frequency in English."""
    chance = random.Random(0)
    words = wordfreq.top_n_list("en", _VOCABULARY)
    frequencies = wordfreq.get_frequency_dict("en")
    running = list(accumulate(frequencies[word] for word in words))
    return [
        " ".join(chance.choices(words, cum_weights=running, k=chance.randint(8, 24))) + "."
        for _ in range(count)
    ]


def measure(size: int) -> None:
    texts = natural_texts(size)
    with servers.scratch() as folder, Hub(folder, settings=Settings()) as hub:
        plain = PlainFts(str(folder / "plain.db"))
        print_table(_LOADING, [_loading("generated", hub, plain, texts, texts)])
        _measure_queries(_searches(hub, plain, texts), texts)


def measure_with_vectors(size: int) -> None:
    """The model embeds each question. The facts get random vectors, as embedding them takes hours.

    The index compares a question with every vector, so its speed does not depend on their values.
    """
    texts = natural_texts(size)
    with servers.scratch() as folder:
        with Hub(folder, settings=Settings()) as hub:
            hub.remember(texts)
        _add_random_vectors(folder)
        _compare_with_vectors(folder, texts)


def _add_random_vectors(folder: Path) -> None:
    embedder, chance, last = OnnxEmbedder(DEFAULT_MODEL), random.Random(0), 0
    with closing(open_store("", folder / "soma.db")) as store, store.write() as tx:
        while page := tx.facts.unembedded(embedder.name, last, _COMMIT):
            vectors = {row: chance.randbytes(embedder.width) for row, _ in page}
            tx.facts.replace_vectors(embedder.name, vectors)
            last = page[-1][0]


def _compare_with_vectors(folder: Path, texts: list[str]) -> None:
    with (
        Hub(folder, settings=Settings()) as words,
        Hub(folder, settings=Settings(embeddings=DEFAULT_MODEL)) as both,
    ):
        began = time.perf_counter()
        both.recall(texts[0])
        print(f"The first recall loads model and index: {time.perf_counter() - began:.1f} s\n")
        _measure_queries({"recall": _recall(words), "with embeddings": _recall(both)}, texts)


def measure_small_loads(stores: list[Store]) -> None:
    """Few facts, most of whose words are new to the process, which is the worst case."""
    rows = []
    for file in sorted({store.file for store in stores}):
        facts = [fact for store in stores if store.file == file for fact in store.facts]
        with servers.scratch() as folder, Hub(folder, settings=Settings()) as hub:
            hub.remember("so that no import is timed", space="other")
            plain = PlainFts(str(folder / "plain.db"))
            rows.append(_loading(file, hub, plain, facts, [fact["text"] for fact in facts]))
    print_table(_LOADING, rows)


def _loading(
    name: str, hub: Hub, plain: PlainFts, facts: Sequence[NewFact], texts: list[str]
) -> list[str]:
    """The two take turns, one commit each, so that a busy machine slows both alike."""
    # By the clock, and by CPU time.
    taken = {"ours": [0.0, 0.0], "plain": [0.0, 0.0]}
    for start in range(0, len(texts), _COMMIT):
        loads: dict[str, Callable[[], object]] = {
            "plain": partial(plain.add, texts[start : start + _COMMIT]),
            "ours": partial(hub.remember, facts[start : start + _COMMIT]),
        }
        for side, load in loads.items():
            wall, cpu = time.perf_counter(), time.process_time()
            load()
            taken[side][0] += time.perf_counter() - wall
            taken[side][1] += time.process_time() - cpu
    rates = (f"{len(texts) / wall:,.0f}" for wall, _ in taken.values())
    ratios = (f"{theirs / ours:.2f}" for ours, theirs in zip(*taken.values(), strict=True))
    return [name, f"{len(texts):,}", *rates, *ratios]


def _recall(hub: Hub) -> Search:
    return lambda query: [fact.text for fact in hub.recall(query, abstain=False).facts]


def _searches(hub: Hub, plain: PlainFts, texts: list[str]) -> dict[str, Search]:
    def plain_without_stop_words(query: str) -> list[str]:
        words = [word for word in query.split() if word not in STOP_WORDS]
        return [texts[position] for position in plain.search(" ".join(words))]

    return {
        "recall": _recall(hub),
        "plain": lambda query: [texts[position] for position in plain.search(query)],
        "plain without stop words": plain_without_stop_words,
    }


def _measure_queries(searches: dict[str, Search], texts: list[str]) -> None:
    """Each question is five words of one fact and one word of another."""
    chance = random.Random(1)
    times, hits = defaultdict(list), defaultdict(list)
    for position in chance.sample(range(len(texts)), _QUESTIONS):
        own, other = (text.rstrip(".").split() for text in (texts[position], chance.choice(texts)))
        query = " ".join([*chance.sample(own, 5), chance.choice(other)])
        for name, search in searches.items():
            began = time.perf_counter()
            found = search(query)
            times[name].append(1000 * (time.perf_counter() - began))
            hits[name].append(texts[position] in found)
    print_table(
        ["", "median ms", "95th percentile ms", "source in the top ten"],
        (
            [
                name,
                f"{median(ms):.1f}",
                f"{quantiles(ms, n=20)[-1]:.1f}",
                f"{fmean(hits[name]):.1%}",
            ]
            for name, ms in times.items()
        ),
    )
