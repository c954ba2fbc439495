"""Serves model calls, and ends them in good order when the hub stops."""

import asyncio
from contextlib import suppress

from starlette.types import Receive, Scope, Send

from soma_server.prices import find_seller
from soma_server.service.engine.errors import stopping
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.gateway.caller import Caller
from soma_server.transports.gateway.exchange import Exchange
from soma_server.transports.gateway.shared import Shared

# When the hub stops, calls in flight get this long to end, and then as long again to be settled.
GRACE_S = 2.0


def load_prices() -> None:
    find_seller("", "")


class Proxy:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._shared = Shared(dispatcher)
        self._open: set[Exchange] = set()
        self._stopping = False
        self._idle = asyncio.Event()
        dispatcher.before_stop.append(self._stop)

    async def serve(self, name: str, path: str, scope: Scope, receive: Receive, send: Send) -> None:
        exchange = Exchange(self._shared, Caller(scope, receive, send), name, path)
        if self._stopping:
            exchange.interrupt(stopping())
        self._open.add(exchange)
        try:
            await exchange.run()
        finally:
            self._open.remove(exchange)
            if self._stopping and not self._open:
                self._idle.set()

    async def _stop(self) -> None:
        self._stopping = True
        await self._wait_until_idle()
        for exchange in self._open:
            exchange.interrupt(stopping())
        await self._wait_until_idle()
        await self._shared.upstream.close()

    async def _wait_until_idle(self) -> None:
        if self._open:
            self._idle.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._idle.wait(), GRACE_S)
