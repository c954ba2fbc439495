"""Writes that are safe to repeat because they carry a `request_id`."""

import hashlib

from soma import limits
from soma.refusal import Code, Refusal, quoted
from soma_server.service.engine.batch import Batch


class Once:
    """One request. `scope` says among which requests its id is unique, and `asked` what it asks."""

    def __init__(self, batch: Batch, scope: str, request_id: str, asked: bytes) -> None:
        self._accounts = batch.tx.accounts
        self._scope = scope
        self._id = limits.short("request_id", request_id, limits.MAX_NAME)
        self._digest = hashlib.sha256(asked).digest()

    def earlier_reply(self) -> bytes | None:
        earlier = self._accounts.request(self._scope, self._id) if self._id else None
        if earlier is None:
            return None
        digest, reply = earlier
        if digest != self._digest:
            detail = f"{quoted(self._id)} was used for another request, which stands"
            raise Refusal(Code.DUPLICATE, "request_id", detail)
        return bytes(reply)

    def remember(self, reply: bytes = b"") -> None:
        if self._id:
            self._accounts.add_request(self._scope, self._id, self._digest, reply)
