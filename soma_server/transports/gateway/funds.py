"""The reservation of a call in flight, which is kept alive until it is settled."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from soma.refusal import SHUTDOWN, Code, Refusal
from soma_server.gateway.apis import Outcome
from soma_server.gateway.providers import id_digest
from soma_server.service.engine.calls import Call
from soma_server.service.gateway import books
from soma_server.service.gateway.replies import Asked
from soma_server.store.accounting.model_replies import Reply
from soma_server.transports.gateway.shared import Shared

log = logging.getLogger("soma")

# A call that ends sooner is spared the watch for its envelope's cancellation.
WATCH_AFTER_S = 0.1
# While the store is away, a watch is repeated this often, and a settlement after each pause.
WATCH_AGAIN_S = 1.0
SETTLE_PAUSES_S = (0.1, 0.5, 1, 2, 4, 8, 15, 30)


class Funds:
    """`called_off` hears if the envelope is cancelled or fails, on any hub, before `settle`."""

    def __init__(
        self,
        shared: Shared,
        envelope_id: str,
        reservation: str,
        called_off: Callable[[Refusal], None],
    ) -> None:
        self._shared = shared
        self._in_flight = books.InFlight(envelope_id, reservation)
        self._called_off = called_off
        self._watch: Call[Any] | None = None
        self._timer = shared.dispatcher.loop.call_later(WATCH_AFTER_S, self._start_watch)

    def _start_watch(self) -> None:
        self._watch = self._shared.submit(books.watch, self._in_flight)
        self._watch.tag.add_done_callback(self._watch_ended)

    def _watch_ended(self, answer: asyncio.Future[Refusal]) -> None:
        if self._watch is None:
            return
        if (refusal := answer.result()).code is Code.UNAUTHENTICATED:
            self._called_off(refusal)
        else:
            self._timer = self._shared.dispatcher.loop.call_later(WATCH_AGAIN_S, self._start_watch)

    async def settle(
        self, outcome: Outcome, http_status: int, exchanged: tuple[Asked, Reply] | None = None
    ) -> None:
        """Returns once the charge is on disk. If it refuses, the reservation is charged in full."""
        self._timer.cancel()
        if self._watch:
            self._shared.dispatcher.engine.abandon(self._watch)
            self._watch = None
        ids = {digest: outcome.counts.get(digest) for digest in map(id_digest, outcome.ids)}
        cost, usage, estimated = outcome.cost, outcome.usage, outcome.estimated
        settlement = books.Settlement(
            *self._in_flight, cost, usage, estimated, http_status, ids, exchanged
        )
        pauses_s = iter(SETTLE_PAUSES_S)
        while refusal := await self._shared.submit(books.settle, settlement).tag:
            passing = refusal.code is Code.UNAVAILABLE and refusal.rule != SHUTDOWN
            if not (passing and (pause_s := next(pauses_s, 0))):
                log.warning("a model call was not settled: %s", refusal.reason)
                raise refusal
            await asyncio.sleep(pause_s)
