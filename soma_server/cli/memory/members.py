"""Turns a record of a file into the members of a fact, and says what it leaves out."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, NamedTuple

from soma.memory.facts import NewFact, checked
from soma.refusal import invalid, quoted
from soma.v1 import facts_pb2
from soma.wire.mapping import from_json

MEMBERS = NewFact._fields
# An export has these members too. They are dropped, since the new store computes them again.
_DERIVED = ("score", "replaced_by", "source", "tokens")
_FLAGS = {
    **dict.fromkeys(("true", "yes", "y", "1", "x"), True),
    **dict.fromkeys(("false", "no", "n", "0"), False),
}
_MILLISECONDS = re.compile(r"\d{13}")
# Too small for a time since 1973, and neither a year nor a date written as 20260304.
_SERIAL_DAY = re.compile(r"(?!(?:19|20)\d\d(?:\d{4})?\Z)\d{1,8}(?:[.,]\d+)?")
_NAMES_SHOWN = 12


class Entry(NamedTuple):
    """A fact from a file. One from an export also has its id, space and owner."""

    members: dict[str, Any]
    id: str | None = None
    space: str | None = None
    owner: str | None = None


@dataclass
class Omissions:
    """What a load passed over: records by their kind, and the names of unknown members."""

    skipped: Counter[str] = field(default_factory=Counter)
    members: dict[str, None] = field(default_factory=dict)

    def notes(self) -> list[str]:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in self.skipped.items() if count)
        names = ", ".join(map(quoted, list(self.members)[:_NAMES_SHOWN]))
        more = ", …" * (len(self.members) > _NAMES_SHOWN)
        notes = [kinds and f"skipped {kinds}", names and f"left out the members {names}{more}"]
        return list(filter(None, notes))


def renamed(record: Mapping[str, Any], mapped: Mapping[str, str]) -> dict[str, Any]:
    """Applies `--map`, whose sources may be paths such as `meta.who`. Names ignore letter case."""
    members = {_known_name(name): value for name, value in record.items()}
    if len(members) < len(record):
        raise invalid("member", "two members differ only in letter case")
    if not mapped:
        return members
    by_name = {name.casefold(): value for name, value in record.items()}
    taken = {}
    for member, source in mapped.items():
        first, *inner = [source] if source.casefold() in by_name else source.split(".")
        if first.casefold() in by_name:
            value = by_name[first.casefold()]
            for name in inner:
                value = value.get(name) if isinstance(value, dict) else None
            taken[member] = value
    used = {source.casefold() for source in mapped.values()} - {"private"}
    return {name: value for name, value in members.items() if name.casefold() not in used} | taken


@lru_cache(1024)
def _known_name(name: str) -> str:
    return folded if (folded := name.strip().lower()) in MEMBERS else name


@lru_cache(1024)
def looks_private(name: str) -> bool:
    letters = re.sub(r"[\W\d_]", "", name.rpartition(".")[2].casefold())[:40]
    close = SequenceMatcher(None, letters, "private").ratio() >= 0.75
    return close or letters == "priv" or any(stem in letters for stem in ("privat", "privacy"))


def from_cells(cells: dict[str, Any]) -> dict[str, Any]:
    """Gives the cells of a table the types that their members have. An empty cell is no value."""
    members = {name: cell for name, cell in cells.items() if cell or name == "text"}
    if "private" in members:
        members["private"] = _FLAGS.get(members["private"].lower(), members["private"])
    for name in members.keys() & {"importance", "utc_offset_s"}:
        number = members[name].replace(",", ".")
        try:
            members[name] = float(number.rstrip("% ")) / (100 if number.endswith("%") else 1)
        except ValueError:
            raise invalid("type", f"{name} is {quoted(members[name])}, not a number") from None
    if _SERIAL_DAY.fullmatch(members.get("at", "")):
        advice = "which may be a spreadsheet's day number; format it as a date such as 2027-01-31"
        raise invalid("type", f"at is {quoted(members['at'])}, {advice}")
    return members


def entry_of(record: dict[str, Any], omissions: Omissions, *, exported: bool) -> Entry | None:
    """Returns a checked fact, or None if its text is empty.

    Only a record that may be `exported` by a hub can name its own space and owner.
    """
    members, kept = {}, {}
    for name, value in record.items():
        if value is None or (exported and name in _DERIVED and "owner" in record):
            continue
        if name in MEMBERS:
            members[name] = value
        elif name == "id" or (exported and name in Entry._fields[1:]):
            kept[name] = value
        elif looks_private(name) and record.get("private") is None:
            advice = f"rename it, or give --map private={name}"
            raise invalid("member", f"{quoted(name)} may be meant as 'private'; {advice}")
        else:
            omissions.members[name] = None
    if "text" not in record:
        others = ", ".join(map(quoted, list(record)[:_NAMES_SHOWN])) or "no member"
        raise invalid("required", f"it has no text, but {others}; name one with --map text=NAME")
    if isinstance(text := members.get("text", ""), str) and not text.strip():
        omissions.skipped["empty"] += 1
        return None
    for holder, name in ((members, "author"), (members, "thread"), (members, "key"), (kept, "id")):
        if type(holder.get(name)) is int:
            holder[name] = str(holder[name])
    if isinstance(members.get("tags"), str):
        members["tags"] = [tag for tag in re.split("[,;]", members["tags"]) if tag.strip()]
    if "at" in members and _MILLISECONDS.fullmatch(at := str(members["at"])):
        members["at"] = int(at) / 1000
    elif type(members.get("at")) is int:
        members["at"] = str(members["at"])  # As text, 2019 is a year.
    checked(from_json(facts_pb2.NewFact, members))
    if kept:
        from_json(facts_pb2.Fact, kept)
    return Entry(members, **kept)
