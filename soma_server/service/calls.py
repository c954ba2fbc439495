"""A call on its way through the service, and the handlers that decide calls."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from soma.rpc import RPCS, Rpc
from soma_server.service.node import Node

if TYPE_CHECKING:
    from soma_server.service.batch import Batch

Request = TypeVar("Request")


@dataclass(slots=True, eq=False)
class Call(Generic[Request]):
    rpc: Rpc
    request: Request
    # Is given its answered calls, on any thread, and must not block.
    reply: Callable[[list["Call[Any]"]], None]
    # The door's own.
    tag: Any = None

    # What the handler's `prepare` returned.
    prepared: Any = None
    # A response or a `Refusal`, once it is answered.
    outcome: Any = None
    # On the monotonic clock.
    wait_until: float = 0.0
    may_wait: bool = False
    abandoned: bool = False


@dataclass(slots=True)
class Wait:
    """A handler's "not yet": it is asked again when a topic is touched or `may_wait` ends."""

    topics: Sequence[Hashable]
    # Calls in one line want the same thing, so if the first must wait on, all must.
    line: Hashable = None


@dataclass(slots=True)
class Later:
    """A handler's "after the commit, off the writer's thread". `work` returns the response."""

    work: Callable[[], Any]


Decide = Callable[["Batch", Call[Any]], Any]


@dataclass(frozen=True, slots=True)
class Handler:
    # Runs in the transaction, in order. It must refuse before it changes anything, and be quick.
    decide: Decide
    # Runs before the transaction: whatever can be checked or worked out without the store.
    prepare: Callable[[Node, Any], Any] | None
    # Names the rows that `decide` will want, so that the batch reads them together.
    announce: Callable[["Batch", Call[Any]], None] | None


HANDLERS: dict[Rpc, Handler] = {}


def handles(
    name: str,
    *,
    prepare: Callable[[Node, Any], Any] | None = None,
    announce: Callable[["Batch", Call[Any]], None] | None = None,
) -> Callable[[Decide], Decide]:
    """Makes a function the handler of the RPC `name`."""

    def register(decide: Decide) -> Decide:
        HANDLERS[RPCS[name]] = Handler(decide, prepare, announce)
        return decide

    return register


def by_id(batch: "Batch", call: Call[Any]) -> None:
    """Announces the envelope that a request names."""
    batch.expect(call.request.id)
