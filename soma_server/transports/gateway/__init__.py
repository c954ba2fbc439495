"""The model gateway's routes, `/llm/NAME/v1/…`. All that serves them is loaded on first use."""

import asyncio
import importlib
from typing import TYPE_CHECKING

from starlette.types import ASGIApp, Receive, Scope, Send

from soma_server.transports.dispatcher import Dispatcher

if TYPE_CHECKING:
    from soma_server.transports.gateway.proxy import Proxy

PREFIX = "/llm/"


class GatewayRoutes:
    """An ASGI application that hands every other path to `others`."""

    def __init__(self, dispatcher: Dispatcher, others: ASGIApp) -> None:
        self._dispatcher = dispatcher
        self._others = others
        self._proxy: Proxy | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"].removeprefix(scope["root_path"])
        if not path.startswith(PREFIX):
            await self._others(scope, receive, send)
            return
        proxy = self._proxy or await self._load()
        name, _, rest = path.removeprefix(PREFIX).partition("/")
        await proxy.serve(name, rest, scope, receive, send)

    async def _load(self) -> "Proxy":
        # Loading takes half a second, for which the event loop must not stand still.
        module = await asyncio.to_thread(importlib.import_module, f"{__name__}.proxy")
        await asyncio.to_thread(module.load_prices)
        if self._proxy is None:
            self._proxy = module.Proxy(self._dispatcher)
        return self._proxy
