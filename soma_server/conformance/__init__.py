"""Checks a hub against PROTOCOL.md. The cases are the JSON files in `levels`."""

from pathlib import Path

from soma_server.conformance.cases import LEVELS, Level, load_level
from soma_server.conformance.runner import Finding, Verdict, check
from soma_server.conformance.subject import NotOffered, Subject

__all__ = ["LEVELS", "Finding", "Level", "NotOffered", "Verdict", "check", "factory", "load_level"]


def factory(directory: str | Path) -> Subject:
    """Soma's own hub, with its store in `directory`."""
    from soma_server.conformance.own import OwnHub

    return OwnHub(Path(directory))
