"""Fills in a step's `${references}`, and holds a reply to what the step expects."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from soma import signing
from soma_server.conformance.subject import Failed

_REFERENCE = re.compile(r"\$\{([\w.]+)\}")
_SHOWN = 200


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _equal(found: Any, wanted: Any) -> bool:
    return bool(found == wanted and isinstance(found, bool) == isinstance(wanted, bool))


_KINDS: dict[str, Callable[[Any], bool]] = {
    "absent": lambda found: found is None,
    "text": lambda found: isinstance(found, str) and found != "",
    "a list": lambda found: isinstance(found, list),
    "filled": lambda found: isinstance(found, list | dict) and len(found) > 0,
    "signed": lambda found: isinstance(found, dict) and signing.verify(found)[0],
}
_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "is": lambda found, kind: _KINDS[kind](found),
    "equals": _equal,
    "differs_from": lambda found, other: found is not None and found != other,
    "at_least": lambda found, least: _is_number(found) and found >= least,
    "at_most": lambda found, most: _is_number(found) and found <= most,
    "no_longer_than": lambda found, most: isinstance(found, str | list) and len(found) <= most,
    "contains": lambda found, part: isinstance(found, str) and part in found,
    "lacks": lambda found, part: isinstance(found, str) and part not in found,
}


def at(value: Any, path: str) -> Any:
    """What a dotted path leads to, or None."""
    for name in path.split("."):
        if isinstance(value, list) and name.isdecimal():
            value = value[int(name)] if int(name) < len(value) else None
        else:
            value = value.get(name) if isinstance(value, Mapping) else None
    return value


def filled(template: Any, known: Mapping[str, Any]) -> Any:
    """A string that is one reference becomes its value, of whatever type."""
    if isinstance(template, dict):
        return {name: filled(value, known) for name, value in template.items()}
    if isinstance(template, list):
        return [filled(value, known) for value in template]
    if not isinstance(template, str):
        return template

    def value_of(reference: re.Match[str]) -> Any:
        if (value := at(known, reference[1])) is None:
            raise Failed(f"an earlier reply lacks {reference[1]}")
        return value

    if whole := _REFERENCE.fullmatch(template):
        return value_of(whole)
    return _REFERENCE.sub(lambda reference: str(value_of(reference)), template)


def shown(value: Any) -> str:
    text = "absent" if value is None else json.dumps(value, ensure_ascii=False, default=repr)
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}…"


def mismatch(reply: Mapping[str, Any], expected: Mapping[str, Any]) -> str:
    """The first way in which the reply is not as expected, or nothing."""
    for path, wanted in expected.items():
        found = at(reply, path)
        for test, argument in (wanted if isinstance(wanted, dict) else {"equals": wanted}).items():
            if not _TESTS[test](found, argument):
                return f"{path} is {shown(found)} (expected: {test} {shown(argument)})"
    return ""
