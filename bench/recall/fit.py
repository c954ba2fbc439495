"""Fits the weights of ranking and of abstention on the tuning stores, and prints them.

    python -m bench.recall.fit FOLDER ranking|abstention

Abstention reads the ranking's scores, so fit it once the new ranking weights are in place.
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench.recall.question_sets import Store, read_stores, samples
from bench.recall.scale import natural_texts
from soma.memory.facts import NewFact
from soma_server.memory import ranking
from soma_server.memory.abstention import (
    THREAD_WEIGHTS,
    WEIGHTS,
    Support,
    asks_for_the_absent,
    plain_verdict,
    support,
)
from soma_server.memory.analysis import prepare
from soma_server.memory.embeddings import OnnxEmbedder
from soma_server.memory.facts import Embedder, Reader, Window
from soma_server.memory.index import FactIndex
from soma_server.memory.ranking import MODEL_WEIGHTS, Signals, rank, signals
from soma_server.memory.recall import investigate
from soma_server.memory.vectors import VectorIndex
from soma_server.settings import DEFAULT_MODEL
from soma_server.store.facts.ids import FactIds
from soma_server.store.sqlite.database import SqliteSql
from soma_server.store.sqlite.migrations import STEPS

Array = NDArray[np.float64]

NOW = 1_800_000_000.0
_SHRINKAGE = 0.3
_STEPS = 40
# Sentences outnumber chats, and would otherwise decide weights that matter mostly to chats.
_SENTENCE_SHARE = 0.3
_DISTRACTORS = 100_000


class Choice(NamedTuple):
    """One row of signals for each option, and the credit that each option deserved."""

    options: Array
    credit: Array


def fit(choices: list[Choice], start: Array, free: NDArray[np.bool_]) -> Array:
    """Softmax regression, by damped Newton steps on the weights marked `free`."""
    weights = start.copy()
    for _ in range(_STEPS):
        gradient = -_SHRINKAGE * weights
        curvature = _SHRINKAGE * np.eye(len(weights))
        for options, credit in choices:
            scores = options @ weights
            chances = np.exp(scores - np.logaddexp.reduce(scores))
            centred = options - chances @ options
            gradient += credit @ centred
            curvature += credit.sum() * (centred.T * chances) @ centred
        step = np.linalg.solve(curvature[np.ix_(free, free)], gradient[free])
        weights[free] += step / max(2.0, np.abs(step).max() * 2)
    return weights


def fit_ranking(stores: list[Store]) -> None:
    of_meaning = np.array([name.startswith("meaning") for name in Signals._fields])
    weights = fit(_rankings(stores), np.zeros(len(of_meaning)), ~of_meaning)
    chats = [store for store in stores if "thread" in store.facts[0]]
    _show(Signals._fields, weights)
    print("with a model:")
    changed = np.array(MODEL_WEIGHTS) != np.array(ranking.WEIGHTS)
    _show(Signals._fields, fit(_rankings(chats, OnnxEmbedder(DEFAULT_MODEL)), weights, changed))


def fit_abstention(stores: list[Store]) -> None:
    """Fits the questions that no plain rule decides. The last weight is the constant."""
    choices: dict[bool, list[Choice]] = {False: [], True: []}
    for store in _of_many_sizes(stores):
        index, _ = _load(store)
        labelled = [(query, True) for query, _ in store.questions]
        for query, is_real in labelled + [(query, False) for query in store.off_topic]:
            evidence = investigate(index, query, now=NOW, limit=10)
            ranked = rank(evidence)
            if not ranked or asks_for_the_absent(evidence, ranked):
                continue
            if plain_verdict(evidence, ranked) is None:
                found = support(evidence, ranked)
                answer_or_not = np.array([[*found, 1.0], [0.0] * (len(found) + 1)])
                credit = np.array([is_real, not is_real], float)
                choices["thread" in store.facts[0]].append(Choice(answer_or_not, credit))
    for threaded, weights in ((False, WEIGHTS), (True, THREAD_WEIGHTS)):
        print("threads:" if threaded else "other facts:")
        free = np.array([*map(bool, weights), True])
        _show([*Support._fields, "constant"], fit(choices[threaded], np.zeros(len(free)), free))


def _of_many_sizes(stores: list[Store]) -> Iterator[Store]:
    """Yields each store, small samples of it, and for English one that is mostly other facts."""
    for store in stores:
        yield store
        if "thread" not in store.facts[0]:
            yield from samples(store, 5, 15)
            yield from samples(store, 30, 2)
        if store.file.endswith("-en"):
            others = [{"text": t, "at": n} for n, t in enumerate(natural_texts(_DISTRACTORS))]
            yield store._replace(facts=store.facts + others)


def _rankings(stores: Iterable[Store], embedder: OnnxEmbedder | None = None) -> list[Choice]:
    choices = []
    for store in stores:
        index, rows = _load(store, embedder)
        vectors = VectorIndex(embedder) if embedder else None
        for query, evidence in store.questions:
            found = signals(investigate(index, query, now=NOW, limit=10, meanings=vectors))
            wanted = {rows[position] for position in evidence}
            hits = np.array([row in wanted for row in found])
            if hits.any():
                credit = hits * _share(store) / len(wanted)
                choices.append(Choice(np.array(list(found.values())), credit))
    return choices


def _load(store: Store, embedder: Embedder | None = None) -> tuple[FactIndex, list[int | None]]:
    """Beneath the service, since fitting needs each signal and not only their sum."""
    sql = SqliteSql(Path(":memory:"), None)
    connection, facts = sql.connection, sql.transaction.facts
    prepared = prepare([NewFact(**f) for f in store.facts], embedder)
    with connection:
        connection.execute("".join(STEPS))
        ids = facts.add("fit", "fit", prepared, NOW, None)
    return facts.index(Reader("fit"), Window()), [*map(FactIds(sql).row_of, ids)]


def _share(store: Store) -> float:
    return 1.0 if "thread" in store.facts[0] else _SENTENCE_SHARE


def _show(names: Iterable[str], weights: Array) -> None:
    for name, weight in zip(names, weights, strict=True):
        print(f"    {name}={weight:.2f},")


def main() -> None:
    parser = argparse.ArgumentParser(description="Fits recall's weights.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("part", choices=["ranking", "abstention"])
    arguments = parser.parse_args()
    stores = [store for store in read_stores(arguments.folder) if store.tuned_on]
    (fit_ranking if arguments.part == "ranking" else fit_abstention)(stores)


if __name__ == "__main__":
    main()
