"""Computes the terms and vectors of new facts, before the transaction that stores them begins."""

from collections.abc import Sequence

from soma.memory.facts import NewFact
from soma_server.memory.facts import Embedder, PreparedFact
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
    return [
        PreparedFact(
            fact,
            terms := analyse("\n".join((fact.text, *fact.tags))),
            name_terms[fact.author],
            terms.count(" ") + 1,
            "?" in fact.text or "？" in fact.text,
            vector,
            model,
        )
        for fact, vector in zip(facts, vectors, strict=True)
    ]
