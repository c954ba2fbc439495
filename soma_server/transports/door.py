"""The service as the doors on the server's event loop call it."""

import asyncio
from collections.abc import AsyncGenerator
from typing import Any

from soma.rpc import RPCS, Rpc
from soma.v1 import work_pb2
from soma_client.link import unless_refused
from soma_server.service import Call, Engine


class Door:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.settings = engine.node.settings
        self.loop = asyncio.get_running_loop()
        # Set once every call that the engine took has been answered.
        self.stopped = asyncio.Event()

    async def call(self, rpc: Rpc, request: Any) -> Any:
        """Returns the response, or raises the refusal."""
        call = Call(rpc, request, self._reply, self.loop.create_future())
        self.engine.submit([call])
        try:
            await call.tag
        except asyncio.CancelledError:
            self.engine.abandon(call)
            raise
        return unless_refused(call.outcome)

    async def follow_inbox(
        self, request: work_pb2.ListInboxRequest, quiet_s: float
    ) -> AsyncGenerator[work_pb2.ListInboxResponse, None]:
        """Pages without end: the first at once, and an empty one after each `quiet_s` of silence.

        A page is read only when the last has been taken, so a stalled reader holds one page.
        """
        request.wait_s = 0
        while True:
            page = await self.call(RPCS["list_inbox"], request)
            request.cursor, request.wait_s = page.cursor, quiet_s
            yield page

    async def stop(self) -> None:
        await asyncio.to_thread(self.engine.stop)
        self.stopped.set()

    def _reply(self, calls: list[Call[Any]]) -> None:
        self.loop.call_soon_threadsafe(_wake, calls)


def _wake(calls: list[Call[Any]]) -> None:
    for call in calls:
        if not call.tag.done():
            call.tag.set_result(None)
