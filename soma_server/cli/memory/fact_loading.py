"""Stores the facts of files, in order, giving an export's `supersedes` the new ids."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import IO, Any

from soma.refusal import invalid, quoted
from soma_client import Client
from soma_client.api.memory import MAX_FACTS_PER_CALL
from soma_server.cli.memory.members import Entry


def in_order(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Yields the facts in the file's order, but with each after the one that it supersedes."""
    seen: set[str] = set()
    waiting: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if (older := entry.members.get("supersedes")) and older not in seen:
            waiting[older].append(entry)
            continue
        ready = [entry]
        for each in ready:
            yield each
            if each.id:
                seen.add(each.id)
                ready += waiting.pop(each.id, ())
    for older, left in waiting.items():
        # Only a fact with no id of its own may supersede one that is already in the hub.
        if any(entry.id for entry in left):
            detail = f"a fact with an id supersedes {quoted(older)}, but its file lacks that"
            raise invalid("fact", detail)
        yield from left


class Spool:
    """Checked facts, which wait in a temporary file until all of a load has been checked."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._pieces = 0
        self.count = 0

    def extend(self, entries: Iterator[Entry]) -> None:
        while piece := list(islice(entries, MAX_FACTS_PER_CALL)):
            pickle.dump(piece, self._file)
            self._pieces += 1
            self.count += len(piece)

    def __iter__(self) -> Iterator[Entry]:
        self._file.seek(0)
        for _ in range(self._pieces):
            yield from pickle.load(self._file)


def _calls(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    part: list[Entry] = []
    ids: set[str | None] = set()
    for entry in entries:
        elsewhere = part and (entry.space, entry.owner) != (part[0].space, part[0].owner)
        if (
            elsewhere
            or len(part) == MAX_FACTS_PER_CALL
            or entry.members.get("supersedes", "") in ids
        ):
            yield part
            part, ids = [], set()
        part.append(entry)
        ids.add(entry.id or None)
    yield part


def load(
    hub: Client,
    entries: Iterable[Entry],
    options: dict[str, Any],
    stored: Callable[[list[str]], None],
) -> None:
    """Stores the facts. `options` are `remember`'s, and its agent and space override the file's."""
    overridden = {"owner": options["agent"], "space": options["space"]}
    overridden = {name: value for name, value in overridden.items() if value}
    new_ids: dict[str | None, str] = {}
    for number, part in enumerate(_calls(entry._replace(**overridden) for entry in entries)):
        facts = [entry.members for entry in part]
        for members in facts:
            if options["private"]:  # even where a line says otherwise, as an export's lines do
                members["private"] = True
            if members.get("supersedes", "") in new_ids:
                members["supersedes"] = new_ids[members["supersedes"]]
        own: dict[str, Any] = {"agent": part[0].owner, "space": part[0].space}
        if options["request_id"]:
            own["request_id"] = f"{options['request_id']}/{number}"
        ids = hub.remember(facts, **options | own).ids
        new_ids |= {entry.id: id for entry, id in zip(part, ids, strict=True) if entry.id}
        stored(ids)
