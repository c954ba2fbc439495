"""Reads gRPC requests, and bounds those that do not arrive.

The gRPC library buffers a partial message where Python cannot see or limit it. So every handler
reads its messages through this module, and a call whose message is late is counted as holding the
largest message allowed.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any

import grpc

from soma.refusal import invalid
from soma_server.service import Credential
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.load import StallTracker

PROMPT_S = 1.0

# A method that takes a call's one message, its context and its caller's credential.
Single = Callable[[bytes, Any, Credential], Awaitable[Any]]


class Requests:
    def __init__(
        self,
        dispatcher: Dispatcher,
        max_message_bytes: int,
        credential_of: Callable[[Any], Credential],
    ) -> None:
        self._loop = dispatcher.loop
        self._trusts = dispatcher.sources.trusts
        self._credential_of = credential_of
        self._max_message_bytes = max_message_bytes
        # This is separate from the dispatcher's tracker, so that these estimated sizes do not crowd
        # out its real ones.
        self.stalls = StallTracker(dispatcher.loop)

    async def next(
        self,
        context: Any,
        credential: Credential,
        may_idle: Callable[[], bool] = bool,
        *,
        first: bool = True,
    ) -> Any:
        """Returns the next message, or EOF. The wait is not limited while `may_idle` is true."""
        timer: asyncio.TimerHandle

        def check_late() -> None:
            nonlocal timer
            if may_idle():
                timer = self._loop.call_later(10 * PROMPT_S, check_late)
            else:
                # A known caller on a slow line counts as one byte, so it can time out but crowds
                # nobody out.
                known = self._trusts(credential) and (credential.token or not first)
                self.stalls.note(cut, 1 if known else self._max_message_bytes)

        timer = self._loop.call_later(PROMPT_S, check_late)
        try:
            async with asyncio.timeout(None) as waiting:
                cut = partial(waiting.reschedule, 0)
                try:
                    return await context.read()
                finally:
                    timer.cancel()
                    self.stalls.note(cut, 0)
        except TimeoutError:
            # The library frees the call's buffer only on a status. This one says that a retry may
            # work.
            await context.abort(grpc.StatusCode.UNAVAILABLE, "the request was too slow to arrive")

    async def each(self, context: Any, credential: Credential) -> AsyncIterator[bytes]:
        data = await self.next(context, credential)
        while data is not grpc.aio.EOF:
            yield data
            data = await self.next(context, credential, first=False)

    def single(self, method: Single) -> Callable[..., Any]:
        """Wraps a method that takes one message as a handler that takes a stream."""

        async def run(requests: Any, context: Any) -> Any:
            credential = self._credential_of(context)
            if (data := await self.next(context, credential)) is grpc.aio.EOF:
                raise invalid("required", "the call ended before its message")
            return await method(data, context, credential)

        return run
