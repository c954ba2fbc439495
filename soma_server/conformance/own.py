"""Soma's own hub as a subject, in this process."""

import queue
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from soma.refusal import Refusal
from soma.wire.rpc import RPCS
from soma_client.home import Home
from soma_server.conformance.subject import Caller, Reply
from soma_server.conformance.wire import request_of
from soma_server.service import Call, Credential
from soma_server.settings import Settings
from soma_server.transports.embedded import start_engine
from soma_server.transports.http.replies import members_of


class OwnHub(Caller):
    def __init__(self, directory: Path, clock: Callable[[], float] = time.time) -> None:
        self._engine = start_engine(Home(directory), Settings(), clock)

    def call(self, operation: str, /, **members: Any) -> Reply:
        rpc = RPCS[operation]
        try:
            request = request_of(rpc, members)
        except Refusal as refusal:
            return members_of(refusal)
        replies: queue.SimpleQueue[list[Call[Any]]] = queue.SimpleQueue()
        self._engine.submit([Call(rpc, request, replies.put, None, Credential(embedded=True))])
        self._engine.drive()
        return members_of(replies.get()[0].outcome)

    def close(self) -> None:
        self._engine.stop()
