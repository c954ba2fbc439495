"""Tells callers apart, for fairness, before anything of their calls has been checked."""

from collections.abc import Hashable
from typing import Any

from soma.limits import MAX_NAME
from soma.names import fold
from soma_server.service.engine.calls import Call, Credential
from soma_server.service.engine.node import Node
from soma_server.settings import Profile

MAX_TOKENS = 50_000


class Sources:
    def __init__(self, node: Node) -> None:
        self._trusts_names = node.settings.profile is Profile.LOCAL
        # A token counts only once it has been found good, or every guess would be a new source.
        self._proven: set[str] = set()

    def learn(self, decided: list[Call[Any]]) -> None:
        """Remembers the tokens that proved valid in one source's finished calls."""
        token = decided[0].credential.token
        if token in self._proven or (self._trusts_names and not token):
            return
        if len(self._proven) >= MAX_TOKENS:
            self._proven.clear()
        good = (call.credential.token for call in decided if any(call.caller))
        self._proven.update(filter(None, good))

    def trusts(self, credential: Credential) -> bool:
        if credential.token:
            return credential.token in self._proven
        return self._trusts_names and not credential.outsider

    def of(self, credential: Credential, request: Any, connection: Hashable = None) -> Hashable:
        """Its token, else where names are trusted its name or its connection, else its address."""
        if credential.token in self._proven:
            return "token", credential.token
        if self._trusts_names and not credential.outsider:
            envelope = getattr(request, "envelope", None)
            if name := getattr(envelope, "sender", "") or getattr(request, "agent", ""):
                return "name", fold(name[:MAX_NAME])
            if connection:
                return connection
        return "address", credential.address
