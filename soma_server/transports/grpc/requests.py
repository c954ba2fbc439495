"""Reads gRPC requests, and bounds those that do not arrive.

The library holds half of a message unseen, and offers Python no quota. So no handler leaves the
reading to it, and a call that is kept waiting counts as the longest message that it could hold.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any

import grpc

from soma.refusal import invalid
from soma_server.service import Credential
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.load import Stalls

PROMPT_S = 1.0

# Is given a call's one message, its context and its caller.
Single = Callable[[bytes, Any, Credential], Awaitable[Any]]


class Requests:
    def __init__(
        self, dispatcher: Dispatcher, longest: int, credential_of: Callable[[Any], Credential]
    ) -> None:
        self._loop = dispatcher.loop
        self._trusts = dispatcher.sources.trusts
        self._credential_of = credential_of
        self._longest = longest
        # Apart from the transport's, whose sizes are real and must not be crowded out by these.
        self.stalls = Stalls(dispatcher.loop)

    async def next(
        self,
        context: Any,
        credential: Credential,
        may_rest: Callable[[], bool] = bool,
        *,
        first: bool = True,
    ) -> Any:
        """A message, or EOF. The wait for it does not count while `may_rest`."""
        timer: asyncio.TimerHandle

        def look() -> None:
            nonlocal timer
            if may_rest():
                timer = self._loop.call_later(10 * PROMPT_S, look)
            else:
                # A known caller on a slow line is only timed, so that it crowds no other out.
                known = self._trusts(credential) and (credential.token or not first)
                self.stalls.note(cut, 1 if known else self._longest)

        timer = self._loop.call_later(PROMPT_S, look)
        try:
            async with asyncio.timeout(None) as waiting:
                cut = partial(waiting.reschedule, 0)
                try:
                    return await context.read()
                finally:
                    timer.cancel()
                    self.stalls.note(cut, 0)
        except TimeoutError:
            # Only a status makes the library let go. This one says that a repeat may work.
            await context.abort(grpc.StatusCode.UNAVAILABLE, "the request was too slow to arrive")

    async def each(self, context: Any, credential: Credential) -> AsyncIterator[bytes]:
        data = await self.next(context, credential)
        while data is not grpc.aio.EOF:
            yield data
            data = await self.next(context, credential, first=False)

    def single(self, method: Single) -> Callable[..., Any]:
        """A method that takes one message, as one that takes a stream."""

        async def run(requests: Any, context: Any) -> Any:
            credential = self._credential_of(context)
            if (data := await self.next(context, credential)) is grpc.aio.EOF:
                raise invalid("required", "the call ended before its message")
            return await method(data, context, credential)

        return run
