"""Runs calls in batches: one transaction and one sync for all that arrived during the last."""

import logging
import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from google.protobuf.message import Message

from soma import limits
from soma.refusal import SHUTDOWN, Code, Refusal, invalid, too_large
from soma.wire.rpc import RPCS
from soma.work import federation
from soma_client.links.base import unless_refused
from soma_server.fair_pool import FairPool
from soma_server.service import access
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import (
    HANDLERS,
    Call,
    CallQueue,
    Deferred,
    ExternalCall,
    Handler,
    Wait,
)
from soma_server.service.engine.disk_health import DiskHealth, log_seldom
from soma_server.service.engine.intake import Intake
from soma_server.service.engine.monitor import Monitor
from soma_server.service.engine.node import Node
from soma_server.service.engine.periodic import PeriodicTasks
from soma_server.service.engine.sources import Sources
from soma_server.service.engine.waiters import Line, Waiters
from soma_server.store.driver import DiskError, PastLimit, StoreError

log = logging.getLogger("soma")

# How often the clock and other processes' writes are looked at, with and without waiting calls.
WATCH_S = 0.02
IDLE_S = 0.25
# Of requests and replies. What does not fit waits for the next batch.
BATCH_BYTES = 4 << 20
# What work on another thread counts as, until its reply is known.
DEFERRED_BYTES = 64 << 10
EXTERNAL_CALL_BYTES = 4 << 10
# A row comes with its result, which may be large, so further reads each fetch their own.
MAX_READ_AHEAD = 32
_UNFINISHED = frozenset({Wait, Deferred, ExternalCall})

Calls = list[Call[Any]]
T = TypeVar("T")

# No transport has this RPC. Its request is a function of the batch.
_OWN_WORK = replace(RPCS["health"], name="own work")
HANDLERS[_OWN_WORK] = Handler(
    lambda batch, call: call.request(batch), access.anyone, None, None, writes=False
)


def refusal_for(error: Exception) -> Refusal:
    """What a caller is told of an error."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, PastLimit):
        return Refusal(Code.TOO_LARGE, "size", str(error))
    if isinstance(error, StoreError):
        log_seldom(log.error, f"the store failed: {error}")
        return Refusal(Code.UNAVAILABLE, "store", f"{error}; the call is safe to repeat", 1)
    log.error("an operation failed", exc_info=error)
    return Refusal(Code.INTERNAL, "internal", "the hub has a bug; its log has the details")


def stopping() -> Refusal:
    return Refusal(Code.UNAVAILABLE, SHUTDOWN, "the hub is stopping; the call is safe to repeat", 1)


class Engine:
    """Its public methods may be called from any thread.

    A batch runs on the thread of whoever calls `drive`, since a hand-over between threads costs
    as much as a sync. The engine's own thread runs what they leave, and watches the clock.
    """

    def __init__(self, node: Node) -> None:
        self.node = node
        self._intake = Intake()
        self._embedded, self._own = CallQueue("embedded"), CallQueue("own")
        self._gone: deque[Call[Any]] = deque()
        # Held by the one thread that runs a batch, or touches what follows.
        self._turn = threading.Lock()
        self._waiters = Waiters()
        self._monitor = node.part(Monitor)
        self._sources = node.part(Sources)
        self._trouble = node.part(DiskHealth)
        self._seen_seq = 0
        self._behind = False
        self._told = False
        self._committed_at = 0.0
        self._pool = FairPool("soma-later", 16, each=12)
        self._heavy = FairPool("soma-heavy", 2, each=2)
        self._askers = FairPool("soma-ask", 768, each=256)
        self._wake_up: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="soma-engine", daemon=True)
        self._thread.start()
        node.part(PeriodicTasks).start(self)

    def submit(self, calls: Calls, lane: CallQueue | None = None) -> None:
        """Each call is answered once, through its `reply`, unless it is abandoned.

        The caller must see to it that `drive` follows. With no lane, the calls are this program's.
        """
        lane, now = lane or self._embedded, time.monotonic()
        for call in calls:
            call.lane, call.submitted_at = lane, now
        # Preparing is work too, so a backlog is prepared when its turn comes.
        if self._intake.count + len(calls) <= limits.MAX_BATCH:
            calls = self._prepared(calls)
        self._take_in(lane, calls)

    def turn_away(self, calls: Calls, refusal: Refusal) -> None:
        """In place of `submit`."""
        now = time.monotonic()
        for call in calls:
            call.submitted_at = now
        self._refuse(calls, refusal)

    def transact(self, work: Callable[[Batch], T]) -> T:
        """Runs the hub's own `work` in a batch, and returns its result once that is on disk.

        As with a handler, it may be run again if a neighbour fails the batch.
        """
        replies: queue.SimpleQueue[Calls] = queue.SimpleQueue()
        own = Call(_OWN_WORK, work, replies.put, lane=self._own, unprepared=False)
        self._take_in(self._own, [own])
        self.drive()
        result: T = unless_refused(replies.get()[0].outcome)
        return result

    def _take_in(self, lane: CallQueue, calls: Calls) -> None:
        if not self._intake.add(lane, calls):
            self._refuse(calls, stopping())

    def drive(self) -> None:
        """Runs one batch on this thread, unless another thread is running one."""
        if not self._turn.acquire(blocking=False):
            return
        watched = bool(self._waiters)
        try:
            if self._intake.ready and self._intake.open:
                self._step()
        finally:
            self._turn.release()
            if self._intake.ready or self._behind or (self._waiters and not watched):
                self._wake_up.put(None)

    def resume(self, lane: CallQueue) -> None:
        """Its caller has caught up with its replies, or has gone."""
        lane.stalled = False
        if self._intake.look_again():
            self.ring()

    def ring(self) -> None:
        """In place of `drive`: leaves the batch to the engine's own thread."""
        self._wake_up.put(None)

    def _tell(self) -> None:
        """Another process has written."""
        if self._waiters:
            self._told = True
            self.ring()

    def abandon(self, call: Call[Any]) -> None:
        """Stops a call from waiting, so that no work is handed to a caller who has gone."""
        call.abandoned = True
        if call.wait_until:
            self._gone.append(call)

    def stop(self, *, wait: bool = True) -> None:
        """Answers all that was submitted, turns the waiting calls away and closes the store."""
        self.node.part(PeriodicTasks).stop()
        self._intake.close()
        self._wake_up.put(None)
        if wait:
            self._thread.join()

    def _prepared(self, calls: Calls) -> Calls:
        """Those that are still wanted and pass their checks. The others are answered."""
        passed: Calls = []
        refused: Calls = []
        for call in calls:
            if call.abandoned:
                continue
            try:
                if call.unprepared:
                    self._prepare(call)
                passed.append(call)
            except Exception as error:
                call.outcome = refusal_for(error)
                refused.append(call)
        if refused:
            self._answer(refused)
        return passed

    def _prepare(self, call: Call[Any]) -> None:
        rpc, request = call.rpc, call.request
        access.admit(self.node, call)
        call.unprepared, call.request_bytes = False, request.ByteSize()
        excess = call.request_bytes - self.node.settings.max_body
        if excess > 0 and (rpc.name != "exchange" or excess > federation.WRAPPING):
            raise too_large(f"the request to {rpc.name}", self.node.settings.max_body)
        for member in rpc.required:
            if getattr(request, member) == "":
                raise invalid("required", f"{member} is missing or empty")
        if rpc.waits and request.wait_s:
            wait_s = limits.seconds("wait_s", request.wait_s, limits.MAX_WAIT_S)
            call.wait_until = call.submitted_at + wait_s
        if prepare := HANDLERS[rpc].prepare:
            call.prepared = prepare(self.node, request)

    def _run(self) -> None:
        intake = self._intake
        while intake.open or intake.ready:
            if not (intake.ready or self._behind):
                with suppress(queue.Empty):
                    self._wake_up.get(timeout=WATCH_S if self._waiters else IDLE_S)
            # While batches follow one another, each does all that a look would.
            quiet = time.monotonic() - self._committed_at > WATCH_S
            if intake.ready or self._behind or self._told or quiet:
                with self._turn:
                    self._step()
        with self._turn:
            self._refuse(self._waiters.take_overdue(math.inf) + intake.take_rest(), stopping())
            self._pool.close()
            self._heavy.close()
            self._askers.close()
            self.node.close()

    def _step(self) -> None:
        self._told = False
        while self._gone:
            self._waiters.remove(self._gone.popleft())
        if self._waiters and (overdue := self._waiters.take_overdue(time.monotonic())):
            self._intake.put_back(overdue)
        turns = [*filter(None, map(self._prepared, self._intake.take()))]
        if turns or self._behind or self._stirred():
            self._behind = not self._commit(turns)
            self._committed_at = time.monotonic()

    def _stirred(self) -> bool:
        """Whether a move is due, or another process has written what a waiter may want."""
        if time.monotonic() < self._trouble.rest_until:
            return False
        try:
            last_seq, due_at = self.node.store.head()
        except StoreError:
            return False  # the next call meets the same trouble, and reports it
        if due_at is not None and due_at <= self.node.clock():
            return True
        return bool(self._waiters) and last_seq != self._seen_seq

    def _commit(self, turns: list[Calls], *, frozen: bool = False) -> bool:
        """Decides and answers the calls. Returns false if another batch must follow at once."""
        decided = dict.fromkeys(turns[0] if len(turns) == 1 else chain.from_iterable(turns))
        try:
            with self.node.store.write() as tx:
                batch = Batch(self.node, tx, frozen=frozen)
                first_seq = batch.last_seq
                self._decide_all(batch, turns, decided)
                batch.finish()
        except Exception as error:
            self._recover(list(decided), error, frozen)
            return True
        except BaseException:  # Ctrl-C is for the thread that drives, and not for the others' calls
            self._postpone(list(decided), decided)
            raise
        if not frozen:
            self._seen_seq = batch.last_seq
        if self._waiters:
            self.node.store.watch(self._tell)
        answered = []
        for call in decided:
            if type(call.outcome) not in _UNFINISHED:
                answered.append(call)
            elif len(decided) == 1 and _is_short(call.outcome):
                self._finish(call)
            elif not isinstance(call.outcome, Wait):
                self._start(call, call.outcome)
        if self._trouble.problems and (batch.last_seq > first_seq or any(map(_wrote, answered))):
            self._trouble.end()
        self._answer(answered)
        return batch.swept and not batch.unfinished

    def _decide_all(self, batch: Batch, turns: list[Calls], decided: Line) -> None:
        if self._waiters and batch.last_seq != self._seen_seq and not batch.frozen:
            batch.catch_up(self._seen_seq)
        batch.sweep()
        reads = 0
        for call in decided:
            handler = HANDLERS[call.rpc]
            reads += not handler.writes
            if handler.announce and (handler.writes or reads <= MAX_READ_AHEAD):
                handler.announce(batch, call)
        # Each source has an equal part of the batch's bytes, and may pass it by one call. New
        # calls and postponed ones have room of their own, so that neither shuts the others out.
        used, unserved, unfinished = [0, 0], [], []
        for turn in turns:
            kind, size, most = turn[0].postponed, 0, BATCH_BYTES // len(turns)
            if used[kind] >= BATCH_BYTES:
                unserved += turn
                continue
            for place, call in enumerate(turn, 1):
                self._decide(batch, call)
                size += call.request_bytes + call.reply_bytes
                if size > most:
                    unfinished += turn[place:]
                    break
            used[kind] += size
            self._sources.learn(turn)
        if unserved or unfinished:
            self._postpone(unserved + unfinished, decided)
        if self._waiters:
            self._wake(batch, decided)

    def _wake(self, batch: Batch, decided: Line) -> None:
        """Woken in the same transaction, a waiting claim shares the sync of the send."""
        size, postponed = 0, []
        while batch.touched and self._waiters:
            for line in self._waiters.lines(batch.touched.pop()):
                while line:
                    call = next(iter(line))
                    decided[call] = None
                    if size > BATCH_BYTES or call.lane.stalled:
                        self._waiters.remove(call)
                        postponed.append(call)
                    elif self._decide(batch, call):
                        size += call.reply_bytes
                    else:
                        break
        if postponed:
            self._postpone(postponed, decided)

    def _postpone(self, calls: Calls, decided: Line) -> None:
        for call in calls:
            self._waiters.remove(call)
            call.postponed = True
            del decided[call]
        self._intake.put_back(calls)

    def _decide(self, batch: Batch, call: Call[Any]) -> bool:
        """Returns false if the call waits."""
        if call.wait_until:
            call.may_wait = time.monotonic() < call.wait_until < math.inf
        handler = HANDLERS[call.rpc]
        try:
            access.authorize(batch, call, handler)
            outcome = None if call.abandoned else handler.decide(batch, call)
        except (Refusal, ExternalCall) as interruption:
            outcome = interruption.with_traceback(None)
        call.outcome = outcome
        if isinstance(outcome, Wait):
            self._waiters.add(call, outcome)
            return False
        if call.rpc.waits or not handler.writes or type(outcome) is Deferred:  # the rest say little
            call.reply_bytes = _size_of(outcome)
        if call.wait_until:
            self._waiters.remove(call)
        return True

    def _start(self, call: Call[Any], work: Deferred | ExternalCall) -> None:
        """Hands a call to another thread."""
        if isinstance(work, ExternalCall):
            pool, job = self._askers, partial(self._ask, call, work)
        else:
            pool = self._askers if work.slow else self._heavy if work.heavy else self._pool
            job = partial(self._finish, call)
        source, size = call.lane.source, call.request_bytes + _size_of(work)

        def run() -> None:
            if not call.abandoned or HANDLERS[call.rpc].writes:
                job()
            if self._intake.count_busy(source, -size):
                self.ring()

        self._intake.count_busy(source, size)
        pool.submit(source, run)

    def _ask(self, call: Call[Any], question: ExternalCall) -> None:
        try:
            answer = question.work()
        except Exception as error:
            answer = refusal_for(error)
        call.answers = {**(call.answers or {}), question.key: answer}
        self._take_in(call.lane, [call])
        self._wake_up.put(None)

    def _recover(self, calls: Calls, error: Exception, frozen: bool) -> None:
        """Nothing was written. A call that meets a bug must not take its neighbours with it."""
        for call in calls:
            self._waiters.remove(call)
        on_disk = isinstance(error, DiskError)
        if isinstance(error, DiskError) and not frozen:
            # Reads are still answered, by a batch that makes no move of its own.
            self._trouble.begin(error)
            reads = {call: None for call in calls if _only_reads(call)}
            self._refuse([call for call in calls if call not in reads], refusal_for(error))
            if reads:
                self._commit([list(reads)], frozen=True)
        elif len(calls) > 1 and (on_disk or not isinstance(error, StoreError)):
            for call in calls:
                self._commit([[call]], frozen=frozen)
        else:
            self._refuse(calls, refusal_for(error))

    def _finish(self, call: Call[Any]) -> None:
        try:
            call.outcome = call.outcome.work()
        except Exception as error:
            call.outcome = refusal_for(error)
        call.reply_bytes = _size_of(call.outcome)
        self._answer([call])

    def _refuse(self, calls: Calls, refusal: Refusal) -> None:
        for call in calls:
            call.outcome = refusal
        self._answer(calls)

    def _answer(self, calls: Calls) -> None:
        self._monitor.answered(calls)
        by_reply: dict[Callable[[Calls], None], Calls] = {}
        for call in calls:
            if not call.abandoned:
                by_reply.setdefault(call.reply, []).append(call)
        for reply, theirs in by_reply.items():
            reply(theirs)


def _size_of(outcome: Any) -> int:
    if isinstance(outcome, Message):
        return outcome.ByteSize()
    if isinstance(outcome, Deferred):
        return DEFERRED_BYTES + outcome.size
    return EXTERNAL_CALL_BYTES if isinstance(outcome, ExternalCall) else 0


def _is_short(outcome: Any) -> bool:
    return isinstance(outcome, Deferred) and outcome.short


def _only_reads(call: Call[Any]) -> bool:
    return not HANDLERS[call.rpc].writes and call.rpc is not _OWN_WORK


def _wrote(call: Call[Any]) -> bool:
    """A claim that wrote has an event to show for it."""
    return HANDLERS[call.rpc].writes and not call.rpc.waits and isinstance(call.outcome, Message)
