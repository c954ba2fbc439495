"""Computes the terms and vectors of new facts, before the transaction that stores them begins."""

from collections.abc import Sequence

from soma.memory.facts import NewFact
from soma_server.memory.facts import Embedder, PreparedFact
from soma_server.memory.languages import detect
from soma_server.memory.text import analyse, author_terms


def prepare(facts: Sequence[NewFact], embedder: Embedder | None = None) -> list[PreparedFact]:
    """Analyses and embeds facts. It touches no store, and is safe on any thread."""
    vectors: Sequence[bytes | None] = [None] * len(facts)
    model = None
    if embedder:
        model = embedder.name
        vectors = embedder.embed([fact.text for fact in facts])
    authors = {fact.author for fact in facts}
    name_terms = {author: " ".join(author_terms(author or "")) for author in authors}
    prepared = []
    for fact, vector in zip(facts, vectors, strict=True):
        language = detect(fact.text)
        terms = analyse("\n".join((fact.text, *fact.tags)), language)
        asks = "?" in fact.text or "？" in fact.text or "؟" in fact.text
        length = terms.count(" ") + 1
        prepared.append(
            PreparedFact(
                fact, terms, name_terms[fact.author], length, asks, language, vector, model
            )
        )
    return prepared
