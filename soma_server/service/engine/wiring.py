"""What the engine is given to run. `soma_server.service.catalog` fills it in."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from soma.wire.rpc import Rpc
from soma.work.record import Event, Record
from soma_server.service.engine.calls import Call, Handler
from soma_server.service.engine.node import Node
from soma_server.store.parallel import Plan

if TYPE_CHECKING:
    from soma_server.service.engine.batch import Batch
    from soma_server.service.engine.periodic import PeriodicTask


class Catalog(NamedTuple):
    handlers: Mapping[Rpc, Handler]
    # Runs once for each call, before it is prepared.
    screen: Callable[[Node, Call[Any]], None]
    # Runs each time that a call is decided, before its handler.
    authorize: Callable[["Batch", Call[Any], Handler], None]
    after_moves: Sequence[Callable[["Batch", Record, list[Event]], None]]
    periodic_tasks: Sequence["PeriodicTask"]
    # Each does what the clock has made due, before the envelopes' own overdue moves are made.
    sweeps: Sequence[Callable[["Batch"], None]]
    # Runs before a stored envelope can expire, if there are limits. Returns whether it changed it.
    postpone_expiry: Callable[["Batch", Record], bool]
    # The operations that may run beside other hubs' batches, each with what plans for a call.
    parallel: Mapping[Rpc, Callable[[Plan, Call[Any]], None]]
