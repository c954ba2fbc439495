"""What all of a hub's model calls share."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from itertools import islice
from typing import Any

from soma_server.gateway.providers import Provider
from soma_server.service.budgets.providers import KnownProviders
from soma_server.service.engine.calls import Call, CallQueue, Calls, Handler
from soma_server.service.gateway.leases import keys_of
from soma_server.transports.dispatcher import Dispatcher
from soma_server.transports.gateway.upstream import Upstream

# For each provider. They only tighten a bound, so losing the older half does no harm.
MAX_COUNTS = 40_000


class Shared:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher
        self.node = node = dispatcher.engine.node
        self.keys = node.part(keys_of)
        self.providers = node.part(KnownProviders)
        self.upstream = Upstream()
        self._counts = defaultdict[tuple[str, str], dict[bytes, int]](dict)
        self._queue = CallQueue("gateway")
        self._reply = dispatcher.on_loop(_wake)

    def submit(self, handler: Handler, request: Any) -> Call[Any]:
        """Has a batch decide a request. The call's `tag` is a future of its outcome."""
        future: asyncio.Future[Any] = self.dispatcher.loop.create_future()
        call = Call(handler.rpc, request, self._reply, future, unprepared=False)
        self.dispatcher.submit([call], self._queue)
        return call

    def counts(self, provider: Provider) -> dict[bytes, int]:
        """The provider's token counts for recent prompts, by fingerprint."""
        return self._counts[provider.name, provider.base_url]

    def note_counts(self, provider: Provider, more: Mapping[bytes, int]) -> None:
        counts = self.counts(provider)
        counts.update(more)
        if len(counts) > MAX_COUNTS:
            for fingerprint in list(islice(counts, MAX_COUNTS // 2)):
                del counts[fingerprint]


def _wake(calls: Calls) -> None:
    for call in calls:
        if not call.tag.done():
            call.tag.set_result(call.outcome)
