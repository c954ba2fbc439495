"""The service as the doors on the server's event loop call it."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable
from typing import Any

from soma.rpc import RPCS, Rpc
from soma.v1 import work_pb2
from soma_client.link import unless_refused
from soma_server.service import Call, Engine
from soma_server.service.engine import Calls


class Door:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.settings = engine.node.settings
        self.loop = asyncio.get_running_loop()
        # Set once every call that the engine took has been answered.
        self.stopped = asyncio.Event()
        self._thread = threading.get_ident()
        self._reply = self.on_loop(_wake)
        self._drive_due = False

    def on_loop(self, reply: Callable[[Calls], None]) -> Callable[[Calls], None]:
        """`reply`, made safe to call from any thread."""

        def hand_over(calls: Calls) -> None:
            if threading.get_ident() == self._thread:
                reply(calls)
            else:
                self.loop.call_soon_threadsafe(reply, calls)

        return hand_over

    def submit(self, calls: Calls) -> None:
        """All that one turn of the loop submits becomes one batch."""
        self.engine.submit(calls)
        if not self._drive_due:
            self._drive_due = True
            self.loop.call_soon(self._drive)

    def _drive(self) -> None:
        self._drive_due = False
        self.engine.drive()

    async def call(self, rpc: Rpc, request: Any) -> Any:
        """Returns the response, or raises the refusal."""
        call = Call(rpc, request, self._reply, self.loop.create_future())
        self.submit([call])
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


def _wake(calls: Calls) -> None:
    for call in calls:
        if not call.tag.done():
            call.tag.set_result(None)
