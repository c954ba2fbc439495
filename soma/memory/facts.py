"""A new fact, and the checks that it passes."""

from typing import NamedTuple

from soma import limits
from soma.refusal import invalid
from soma.v1 import facts_pb2

MAX_FACTS = 5000
MAX_TEXT = 32_768
MAX_LABEL = 512


class NewFact(NamedTuple):
    """A fact as an agent gives it. With no `at`, it dates from when it is stored."""

    text: str
    author: str | None = None
    thread: str | None = None
    at: float | None = None
    key: str | None = None
    supersedes: str | None = None
    private: bool = False


def checked(given: facts_pb2.NewFact, index: int | None = None) -> NewFact:
    """Validates a new fact. A refusal names the fact's `index` in its request, if one is given."""
    text = given.text
    if not text or text.isspace():
        raise invalid("required", f"{_path(index, 'text')} is missing or empty")
    if len(text) > MAX_TEXT:
        limits.short(_path(index, "text"), text, MAX_TEXT)
    author, thread, key = given.author.strip(), given.thread.strip(), given.key.strip()
    if len(author) + len(thread) + len(key) > MAX_LABEL:
        for member in ("author", "thread", "key"):
            limits.short(_path(index, member), getattr(given, member), MAX_LABEL)
    at = given.at if given.HasField("at") else None
    if at is not None and not 0 <= at <= limits.MAX_UNIX_S:
        limits.seconds(_path(index, "at"), at, limits.MAX_UNIX_S)
    return NewFact(text, author, thread, at, key, given.supersedes, given.private)


def _path(index: int | None, member: str) -> str:
    return member if index is None else f"facts[{index}].{member}"
