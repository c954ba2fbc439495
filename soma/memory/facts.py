"""A new fact, and the checks that it passes."""

from collections.abc import Iterable
from typing import NamedTuple

from soma import limits
from soma.names import fold
from soma.refusal import invalid
from soma.v1 import facts_pb2

MAX_FACTS = 5000
MAX_TEXT = 32_768
MAX_LABEL = 512
MAX_TAGS = 32
MAX_TAG = 128
MAX_UTC_OFFSET_S = 18 * 3600


class NewFact(NamedTuple):
    """A fact as an agent gives it. With no `at`, it dates from when it is stored."""

    text: str
    author: str | None = None
    thread: str | None = None
    at: float | None = None
    key: str | None = None
    supersedes: str | None = None
    private: bool = False
    tags: tuple[str, ...] = ()
    importance: float | None = None
    origin: str | None = None
    utc_offset_s: int | None = None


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
    importance = given.importance if given.HasField("importance") else None
    if importance is not None and not 0 <= importance <= 1:
        raise invalid("range", f"{_path(index, 'importance')} is {importance}; give 0 to 1")
    offset = given.utc_offset_s if given.HasField("utc_offset_s") else None
    if offset:
        limits.within(_path(index, "utc_offset_s"), offset, -MAX_UTC_OFFSET_S, MAX_UTC_OFFSET_S)
    tags = checked_tags(_path(index, "tags"), given.tags) if given.tags else ()
    if len(origin := given.origin.strip()) > MAX_LABEL:
        limits.short(_path(index, "origin"), origin, MAX_LABEL)
    replaces, private = given.supersedes, given.private
    return NewFact(
        text, author, thread, at, key, replaces, private, tags, importance, origin, offset
    )


def checked_tags(member: str, given: Iterable[str]) -> tuple[str, ...]:
    """Returns tags as they are stored and compared: folded, each once, and each on one line."""
    tags = tuple(dict.fromkeys(" ".join(fold(tag).split()) for tag in given))
    limits.within(f"the length of {member}", len(tags), 0, MAX_TAGS)
    for tag in tags:
        if not tag:
            raise invalid("required", f"a tag in {member} is empty")
        limits.short(f"a tag in {member}", tag, MAX_TAG)
    return tags


def _path(index: int | None, member: str) -> str:
    return member if index is None else f"facts[{index}].{member}"
