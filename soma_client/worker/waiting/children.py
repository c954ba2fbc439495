"""Sends a run's children in batches, and learns of all their ends through one long poll."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

from soma.envelope import Envelope, Mandate
from soma.refusal import Code, Refusal, nearest
from soma.v1 import models
from soma.work.lifecycle import CLOSED
from soma_client.api import Api
from soma_client.api.session import POLL_S, log
from soma_client.worker.retries import retry_transient
from soma_client.worker.waiting.pacing import Condition, Operation, Pacer

# The first children start while the later ones are being sent.
SENT_AT_ONCE = 100
_LIMITS = frozenset(member.name for member in fields(Mandate))
_MEMBERS = _LIMITS | {member.name for member in fields(Envelope)}

Sent = models.SendResponse | Refusal


class ChildFailed(Exception):
    """A child ended with no result. `status` is `failed`, `declined`, `cancelled` or `expired`."""

    def __init__(self, id: str, to: str, status: str, reason: str) -> None:
        super().__init__(id, to, status, reason)
        self.id, self.to, self.status, self.reason = id, to, status, reason

    def __str__(self) -> str:
        return f"its child {self.id}, for {self.to}, is {self.status}: {self.reason}"


def child_of(parent: Envelope, members: Mapping[str, Any]) -> Envelope:
    """Builds a child from an envelope's members, among which a mandate's may stand."""
    if unknown := members.keys() - _MEMBERS:
        name = min(unknown)
        raise TypeError(f"a child has no member {name!r}; {nearest(name, sorted(_MEMBERS))}")
    own = {name: value for name, value in members.items() if name not in _LIMITS}
    if stated := {name: value for name, value in members.items() if name in _LIMITS}:
        mandate = own.get("mandate") or {}
        own["mandate"] = (mandate.to_dict() if isinstance(mandate, Mandate) else mandate) | stated
    own.setdefault("goal", parent.goal)
    return Envelope(parent_id=parent.id, **own)


@dataclass(slots=True, eq=False)
class _Group:
    """The children that one call awaits and that have yet to end."""

    open: set[str]
    ended: asyncio.Future[None] = field(default_factory=asyncio.Future)


class Children:
    """`renew` renews the parent's lease, and claims it again if that has lapsed."""

    def __init__(
        self, hub: Api, parent_id: str, pacer: Pacer, renew: Callable[[], Awaitable[None]]
    ) -> None:
        self._hub = hub
        self._parent_id = parent_id
        self._pacer = pacer
        self._renew = renew
        self._unsent: list[tuple[Envelope, str, asyncio.Future[Sent]]] = []
        self._sender: asyncio.Task[None] | None = None
        self._warned: set[str] = set()
        self._ends: dict[str, models.Child] = {}
        self._groups: dict[str, list[_Group]] = {}
        self._follower: asyncio.Task[None] | None = None
        self._cursor = ""
        self._caught_up = False

    async def outcomes(
        self, operation: Operation, keyed: Sequence[tuple[Envelope, str]], *, all_or_none: bool
    ) -> list[Any]:
        """Returns each child's result, or the exception that stands for it.

        With `all_or_none`, a refused send is raised without waiting for the others.
        """
        replies = [self._send(envelope, key) for envelope, key in keyed]
        sent = [await self._pacer.unless_closed(reply) for reply in replies]
        if all_or_none and (refusals := [each for each in sent if isinstance(each, Refusal)]):
            raise refusals[0]
        ids = [each.id for each in sent if not isinstance(each, Refusal)]
        await self._await_ends(operation, ids)
        return [each if isinstance(each, Refusal) else self._outcome(each.id) for each in sent]

    def _send(self, envelope: Envelope, key: str) -> asyncio.Future[Sent]:
        reply: asyncio.Future[Sent] = asyncio.Future()
        self._unsent.append((envelope, key, reply))
        self._sender = self._sender or self._pacer.spawn(self._send_all())
        return reply

    async def _send_all(self) -> None:
        while batch := self._unsent[:SENT_AT_ONCE]:
            del self._unsent[:SENT_AT_ONCE]
            envelopes, keys, replies = zip(*batch, strict=True)
            try:
                sent = await self._send_batch(envelopes, keys)
            except Exception as error:
                _fail_all(replies, error)
                continue
            for reply, outcome in zip(replies, sent, strict=True):
                if not reply.done():
                    reply.set_result(outcome)
        self._sender = None

    async def _send_batch(self, envelopes: Sequence[Envelope], keys: Sequence[str]) -> list[Sent]:
        send = partial(self._hub.send_many, envelopes, child_keys=keys)
        sent = await send()
        if any(isinstance(each, Refusal) and each.code is Code.LEASE_LOST for each in sent):
            await self._renew()
            sent = await send()
        accepted = [each for each in sent if not isinstance(each, Refusal)]
        for warning in {warning for each in accepted for warning in each.warnings} - self._warned:
            self._warned.add(warning)
            log.warning("%s: a child: %s", self._parent_id, warning)
        # An end from an earlier run must not look like a reason to wait, or to suspend.
        while not self._caught_up and any(each.repeat for each in accepted):
            await self._read_ends(wait_s=0)
        return sent

    async def _await_ends(self, operation: Operation, ids: Iterable[str]) -> None:
        group = _Group({id for id in ids if id not in self._ends})
        if not group.open:
            return
        for id in group.open:
            self._groups.setdefault(id, []).append(group)
        self._follower = self._follower or self._pacer.spawn(self._follow())
        await self._pacer.wait(operation, Condition(children=group.open), group.ended)

    async def _follow(self) -> None:
        try:
            while self._groups:
                await self._read_ends(POLL_S)
        except Exception as error:
            _fail_all((group.ended for each in self._groups.values() for group in each), error)
            self._groups.clear()
        self._follower = None

    async def _read_ends(self, wait_s: float) -> None:
        read = partial(self._hub.child_ends, self._parent_id, cursor=self._cursor, wait_s=wait_s)
        page = await retry_transient(read)
        if page.status in CLOSED:
            # Its children were cancelled with it, which the function must not take for failures.
            # The keeper of its lease is about to end the run.
            await asyncio.sleep(math.inf)
        self._cursor = page.cursor
        self._caught_up |= not page.more
        for child in page.children:
            self._ends[child.id] = child
            for group in self._groups.pop(child.id, ()):
                group.open.discard(child.id)
                if not (group.open or group.ended.done()):
                    group.ended.set_result(None)

    def _outcome(self, id: str) -> Any:
        child = self._ends[id]
        if child.status == "done":
            return child.result
        return ChildFailed(id, child.to, child.status, child.reason or "no reason was given")


def _fail_all(futures: Iterable[asyncio.Future[Any]], error: Exception) -> None:
    for future in futures:
        if not future.done():
            future.set_exception(error)
            future.exception()  # Of one call's many futures, only the first is awaited.
