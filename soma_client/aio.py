"""The asyncio client. Over gRPC, concurrent calls are batched automatically."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

from soma.signing import Key
from soma.wire.rpc import Rpc
from soma_client.api import Api
from soma_client.links.base import DEFAULT_TIMEOUT_S, Address, Link, bearer
from soma_client.links.http import Exchange, HttpLink
from soma_client.links.loop import LoopLink
from soma_client.payer import Payer

MAX_HTTP_CALLS = 1024


class Client(Api):
    """An asyncio client of a hub. It must be used from one event loop at a time."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: Any) -> None:
        await self.close()

    def patient(self) -> Self:
        """Returns a client on the same connection whose calls wait out any outage of the hub."""
        return self._patient(asyncio.sleep)


class _ThreadedHttpLink(HttpLink):
    def __init__(self, address: Address, timeout: float) -> None:
        super().__init__(address, timeout)
        self._threads = ThreadPoolExecutor(MAX_HTTP_CALLS, "soma-http")

    async def call(self, rpc: Rpc, request: Any) -> Any:
        self._check_open()
        exchange = Exchange()
        loop = asyncio.get_running_loop()
        try:
            return await loop.run_in_executor(self._threads, self.exchange, rpc, request, exchange)
        except asyncio.CancelledError:
            exchange.abandon()
            raise

    async def close(self) -> None:
        self._threads.shutdown(wait=False)
        await super().close()


def open_link(address: Address, timeout: float) -> Link:
    return (_ThreadedHttpLink if address.http else LoopLink)(address, timeout)


def connect(
    address: str | None = None,
    *,
    agent: str | None = None,
    key: Key | None = None,
    token: str | None = None,
    hub_key: str | None = None,
    payer: Payer | None = None,
    ca: str | None = None,
    timeout: float = DEFAULT_TIMEOUT_S,
) -> Client:
    """Returns an asyncio client, for `async with`. It takes `soma_client.connect`'s arguments."""
    link = open_link(Address.parse(address, ca), timeout)
    return Client(link, agent=agent, key=key, token=bearer(token), hub_key=hub_key, payer=payer)
