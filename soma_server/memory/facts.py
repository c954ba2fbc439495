"""What a fact is, and who reads it. Loads none of the text analysis."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from soma.memory.facts import NewFact
from soma.refusal import Code, Refusal, quoted


class PreparedFact(NamedTuple):
    fact: NewFact
    terms: str
    author_terms: str
    length: int
    asks: bool
    vector: bytes | None
    model: str | None


class Fact(NamedTuple):
    """A stored fact. `supersedes` and `replaced_by` name only facts that its reader may read."""

    id: str
    space: str
    owner: str
    private: bool
    text: str
    author: str | None
    thread: str | None
    at: float
    key: str | None
    supersedes: str | None
    source: str | None
    replaced_by: str | None


class Reader(NamedTuple):
    """Reads a space's shared facts, and the private facts of `agent` if there is one."""

    space: str
    agent: str | None = None
    # It reads only what was stored on a public node, and so has no `agent`.
    public: bool = False

    @classmethod
    def both(cls, space: str, first: str, second: str) -> "Reader":
        """Reads only what each of two agents may read."""
        return cls(space, first if first == second else None)


class Window(NamedTuple):
    """Facts dated from `since` to `until`, both included, as they stood at `as_of`."""

    since: float | None = None
    until: float | None = None
    as_of: float | None = None


class Period(NamedTuple):
    """Unix seconds, from `start` up to but not including `end`."""

    start: float
    end: float


def unknown_fact(id: str) -> Refusal:
    """For no such fact, and for another agent's private one: the two must look alike."""
    return Refusal(
        Code.NOT_FOUND, "fact", f"there is no fact {quoted(id)} that this agent may read"
    )


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors are compared only with vectors stored under the same name."""

    def embed(self, texts: Sequence[str]) -> list[bytes]: ...

    def embed_query(self, query: str) -> bytes: ...

    def similarities(self, query: bytes, vectors: Sequence[bytes]) -> list[float]: ...
