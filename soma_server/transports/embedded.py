"""The hub inside a Python program, with no server."""

import os
import queue
import time
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from soma.rpc import Rpc
from soma.signing import Key
from soma_client.api import Api
from soma_client.blocking import Client
from soma_client.home import Home, StrPath
from soma_server.service import Call, Engine, Node
from soma_server.settings import Settings


class EngineLink:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._process = os.getpid()
        weakref.finalize(self, engine.stop, wait=False)

    async def call(self, rpc: Rpc, request: Any) -> Any:
        [outcome] = await self.call_many(rpc, [request])
        return outcome

    async def call_many(self, rpc: Rpc, requests: Sequence[Any]) -> list[Any]:
        if os.getpid() != self._process:
            raise RuntimeError("a Hub does not survive a fork; make one in each process")
        replies: queue.SimpleQueue[list[Call[Any]]] = queue.SimpleQueue()
        calls = [Call(rpc, request, replies.put) for request in requests]
        unanswered = len(calls)
        try:
            self._engine.submit(calls)
            self._engine.drive()
            while unanswered:
                unanswered -= len(replies.get())
        except BaseException:
            for call in calls:
                self._engine.abandon(call)
            raise
        return [call.outcome for call in calls]

    async def close(self) -> None:
        self._engine.stop()


class Hub(Client):
    """Opens the store in `home` (default: `SOMA_HOME`), which other processes may share.

    Any number of threads may share one Hub, and their calls then share syncs to disk.
    """

    def __init__(
        self,
        home: StrPath | None = None,
        *,
        key: Key | None = None,
        settings: Settings | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        super().__init__(Api(EngineLink(Engine(Node.open(Home(home), settings, clock))), key))
