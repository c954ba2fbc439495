"""Runs calls in batches: one transaction and one sync for all that arrived during the last."""

import logging
import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from soma import federation, limits
from soma.refusal import SHUTDOWN, Code, Refusal, invalid, too_large
from soma.rpc import RPCS
from soma_client.link import unless_refused
from soma_server.pool import Pool
from soma_server.service import access
from soma_server.service.batch import Batch
from soma_server.service.calls import HANDLERS, Call, Handler, Later, Question, Wait
from soma_server.service.chores import Chores
from soma_server.service.monitor import Monitor
from soma_server.service.node import Node
from soma_server.service.waiters import Waiters
from soma_server.store.driver import PastLimit, StoreError

log = logging.getLogger("soma")

# How often the clock and other processes' writes are looked at, with and without waiting calls.
WATCH_S = 0.02
IDLE_S = 0.25

Calls = list[Call[Any]]
T = TypeVar("T")

# No door has this RPC. Its request is a function of the batch.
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
        log.error("the store failed: %s", error)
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
        self._intake: deque[Call[Any]] = deque()
        self._open = True
        self._gate = threading.Lock()
        # Held by the one thread that runs a batch, or touches what follows.
        self._turn = threading.Lock()
        self._waiters = Waiters()
        self._monitor = node.part(Monitor)
        self._seen_seq = 0
        self._behind = False
        self._told = False
        self._committed_at = 0.0
        self._pool = Pool("soma-later", 16)
        self._heavy = Pool("soma-heavy", 2)
        self._askers = Pool("soma-ask", 128)
        self._bell: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="soma-engine", daemon=True)
        self._thread.start()
        node.part(Chores).start(self)

    def submit(self, calls: Iterable[Call[Any]]) -> None:
        """Each call is answered once, through its `reply`, unless it is abandoned.

        The caller must see to it that `drive` follows.
        """
        accepted: Calls = []
        refused: Calls = []
        now = time.monotonic()
        for call in calls:
            call.submitted_at = now
            try:
                self._prepare(call)
                accepted.append(call)
            except Exception as error:
                call.outcome = refusal_for(error)
                refused.append(call)
        if refused:
            self._answer(refused)
        self._take_in(accepted)

    def transact(self, work: Callable[[Batch], T]) -> T:
        """Runs the hub's own `work` in a batch, and returns its result once that is on disk.

        As with a handler, it may be run again if a neighbour fails the batch.
        """
        replies: queue.SimpleQueue[Calls] = queue.SimpleQueue()
        self._take_in([Call(_OWN_WORK, work, replies.put)])
        self.drive()
        result: T = unless_refused(replies.get()[0].outcome)
        return result

    def _take_in(self, calls: Calls) -> None:
        with self._gate:
            if self._open:
                self._intake += calls
                return
        self._refuse(calls, stopping())

    def drive(self) -> None:
        """Runs one batch on this thread, unless another thread is running one."""
        if not self._turn.acquire(blocking=False):
            return
        watched = bool(self._waiters)
        try:
            if self._intake and self._open:
                self._step()
        finally:
            self._turn.release()
            if self._intake or self._behind or (self._waiters and not watched):
                self._bell.put(None)

    def ring(self) -> None:
        """In place of `drive`: leaves the batch to the engine's own thread."""
        self._bell.put(None)

    def _tell(self) -> None:
        """Another process has written."""
        if self._waiters:
            self._told = True
            self.ring()

    def abandon(self, call: Call[Any]) -> None:
        """Stops a call from waiting, so that no work is handed to a caller who has gone."""
        call.abandoned = True
        self._intake.append(call)

    def stop(self, *, wait: bool = True) -> None:
        """Answers all that was submitted, turns the waiting calls away and closes the store."""
        self.node.part(Chores).stop()
        with self._gate:
            self._open = False
        self._bell.put(None)
        if wait:
            self._thread.join()

    def _prepare(self, call: Call[Any]) -> None:
        rpc, request = call.rpc, call.request
        access.admit(self.node, call)
        excess = request.ByteSize() - self.node.settings.max_body
        if excess > 0 and (rpc.name != "exchange" or excess > federation.WRAPPING):
            raise too_large(f"the request to {rpc.name}", self.node.settings.max_body)
        for member in rpc.required:
            if getattr(request, member) == "":
                raise invalid("required", f"{member} is missing or empty")
        if rpc.waits and request.wait_s:
            wait_s = limits.seconds("wait_s", request.wait_s, limits.MAX_WAIT_S)
            call.wait_until = time.monotonic() + wait_s
        if prepare := HANDLERS[rpc].prepare:
            call.prepared = prepare(self.node, request)

    def _run(self) -> None:
        while self._open or self._intake:
            if not (self._intake or self._behind):
                with suppress(queue.Empty):
                    self._bell.get(timeout=WATCH_S if self._waiters else IDLE_S)
            # While batches follow one another, each does all that a look would.
            quiet = time.monotonic() - self._committed_at > WATCH_S
            if self._intake or self._behind or self._told or quiet:
                with self._turn:
                    self._step()
        with self._turn:
            self._refuse(self._waiters.take_overdue(math.inf), stopping())
            self._pool.close()
            self._heavy.close()
            self._askers.close()
            self.node.close()

    def _step(self) -> None:
        self._told = False
        calls = []
        for _ in range(min(len(self._intake), limits.MAX_BATCH)):
            call = self._intake.popleft()
            if call.abandoned:
                self._waiters.remove(call)
            else:
                calls.append(call)
        calls += self._waiters.take_overdue(time.monotonic())
        if calls or self._behind or self._stirred():
            self._behind = not self._commit(calls)
            self._committed_at = time.monotonic()

    def _stirred(self) -> bool:
        """Whether a move is due, or another process has written what a waiter may want."""
        try:
            last_seq, due_at = self.node.store.head()
        except StoreError:
            return False  # the next call meets the same trouble, and reports it
        if due_at is not None and due_at <= self.node.clock():
            return True
        return bool(self._waiters) and last_seq != self._seen_seq

    def _commit(self, calls: Calls) -> bool:
        """Decides and answers the calls. Returns false if overdue moves remain."""
        decided = dict.fromkeys(calls)
        try:
            with self.node.store.write() as tx:
                batch = Batch(self.node, tx)
                self._decide_all(batch, calls, decided)
                batch.finish()
        except Exception as error:
            self._recover(list(decided), error)
            return True
        except BaseException:  # Ctrl-C is for the thread that drives, and not for the others' calls
            for call in decided:
                self._waiters.remove(call)
            self._intake += decided
            raise
        self._seen_seq = batch.last_seq
        if self._waiters:
            self.node.store.watch(self._tell)
        answered = []
        for call in decided:
            if isinstance(call.outcome, Later):
                (self._heavy if call.outcome.heavy else self._pool).submit(
                    partial(self._finish, call)
                )
            elif isinstance(call.outcome, Question):
                self._askers.submit(partial(self._ask, call, call.outcome))
            elif not isinstance(call.outcome, Wait):
                answered.append(call)
        self._answer(answered)
        return batch.swept

    def _decide_all(self, batch: Batch, calls: Calls, decided: dict[Call[Any], None]) -> None:
        if self._waiters and batch.last_seq != self._seen_seq:
            batch.catch_up(self._seen_seq)
        batch.sweep()
        for call in calls:
            if announce := HANDLERS[call.rpc].announce:
                announce(batch, call)
        for call in calls:
            self._decide(batch, call)
        # Woken in the same transaction, a waiting claim shares the sync of the send.
        while batch.touched and self._waiters:
            for line in self._waiters.lines(batch.touched.pop()):
                while line:
                    call = next(iter(line))
                    decided[call] = None
                    if not self._decide(batch, call):
                        break

    def _decide(self, batch: Batch, call: Call[Any]) -> bool:
        """Returns false if the call waits."""
        if call.wait_until:
            call.may_wait = time.monotonic() < call.wait_until < math.inf
        handler = HANDLERS[call.rpc]
        try:
            access.authorize(batch, call, handler)
            call.outcome = None if call.abandoned else handler.decide(batch, call)
        except (Refusal, Question) as interruption:
            call.outcome = interruption.with_traceback(None)
        if isinstance(call.outcome, Wait):
            self._waiters.add(call, call.outcome)
            return False
        if call.wait_until:
            self._waiters.remove(call)
        return True

    def _ask(self, call: Call[Any], question: Question) -> None:
        try:
            answer = question.work()
        except Exception as error:
            answer = refusal_for(error)
        call.answers = {**(call.answers or {}), question.key: answer}
        self._take_in([call])
        self._bell.put(None)

    def _recover(self, calls: Calls, error: Exception) -> None:
        """Nothing was written. A call that meets a bug must not take its neighbours with it."""
        for call in calls:
            self._waiters.remove(call)
        if len(calls) > 1 and not isinstance(error, StoreError):
            for call in calls:
                self._commit([call])
        else:
            self._refuse(calls, refusal_for(error))

    def _finish(self, call: Call[Any]) -> None:
        try:
            call.outcome = call.outcome.work()
        except Exception as error:
            call.outcome = refusal_for(error)
        self._answer([call])

    def _refuse(self, calls: Calls, refusal: Refusal) -> None:
        for call in calls:
            call.outcome = refusal
        self._answer(calls)

    def _answer(self, calls: Calls) -> None:
        self._monitor.answered(calls)
        by_door: dict[Callable[[Calls], None], Calls] = {}
        for call in calls:
            if not call.abandoned:
                by_door.setdefault(call.reply, []).append(call)
        for reply, theirs in by_door.items():
            reply(theirs)
