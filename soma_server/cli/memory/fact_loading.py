"""Stores the facts of files, in order, giving an export's `supersedes` the new ids."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from soma.refusal import invalid, quoted
from soma_client import Client
from soma_client.api.memory import MAX_FACTS_PER_CALL
from soma_server.cli.memory.fact_files import Entry


def in_order(entries: list[Entry]) -> list[Entry]:
    """Returns the facts in the file's order, but with each after the one that it supersedes."""
    ordered, seen = [], set()
    waiting: defaultdict[str, list[Entry]] = defaultdict(list)
    named = {entry.id for entry in entries}
    for entry in entries:
        older = entry.members.get("supersedes")
        # Only a fact with no id of its own may supersede one that is already in the hub.
        if older and older not in seen and (entry.id or older in named):
            waiting[older].append(entry)
            continue
        ready = [entry]
        for each in ready:
            ordered.append(each)
            if each.id:
                seen.add(each.id)
                ready += waiting.pop(each.id, ())
    for older in waiting:
        detail = f"a fact with an id supersedes {quoted(older)}, but its file lacks that"
        raise invalid("fact", detail)
    return ordered


def _calls(entries: list[Entry]) -> Iterator[list[Entry]]:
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
    hub: Client, entries: list[Entry], options: dict[str, Any], stored: Callable[[list[str]], None]
) -> None:
    """Stores the facts. `options` are `remember`'s, and its agent and space override the file's."""
    overridden = {"owner": options["agent"], "space": options["space"]}
    overridden = {name: value for name, value in overridden.items() if value}
    new_ids: dict[str | None, str] = {}
    for number, part in enumerate(_calls([entry._replace(**overridden) for entry in entries])):
        facts = [entry.members for entry in part]
        for members in facts:
            if members.get("supersedes", "") in new_ids:
                members["supersedes"] = new_ids[members["supersedes"]]
        own: dict[str, Any] = {"agent": part[0].owner, "space": part[0].space}
        if options["request_id"]:
            own["request_id"] = f"{options['request_id']}/{number}"
        ids = hub.remember(facts, **options | own).ids
        new_ids |= {entry.id: id for entry, id in zip(part, ids, strict=True) if entry.id}
        stored(ids)
