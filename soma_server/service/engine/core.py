"""Runs calls in batches: one transaction and one sync for all that arrived during the last."""

import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from typing import Any, TypeVar

from google.protobuf.message import Message

from soma import limits
from soma.refusal import Refusal, invalid, too_large
from soma.work import federation
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import (
    OWN_SHARED_WORK,
    OWN_WORK,
    Call,
    CallQueue,
    Calls,
    Deferred,
    ExternalCall,
    Wait,
)
from soma_server.service.engine.disk_health import DiskHealth
from soma_server.service.engine.errors import refusal_for, stopping
from soma_server.service.engine.monitor import Monitor
from soma_server.service.engine.node import Node
from soma_server.service.engine.periodic import PeriodicTasks
from soma_server.service.engine.scheduling.background import Background
from soma_server.service.engine.scheduling.decisions import Decider
from soma_server.service.engine.scheduling.intake import Intake
from soma_server.service.engine.scheduling.turns import Run, Turns
from soma_server.service.engine.scheduling.waiters import Line, Waiters
from soma_server.service.engine.wiring import Catalog
from soma_server.store.driver import DiskError, StoreError
from soma_server.store.parallel import RunAgain

# How often the clock and other processes' writes are looked at, with and without waiting calls.
WATCH_S = 0.02
IDLE_S = 0.25
_UNFINISHED = frozenset({Wait, Deferred, ExternalCall})

T = TypeVar("T")


class Engine:
    """Its public methods may be called from any thread.

    A batch runs on the thread of whoever calls `drive`, since a hand-over between threads costs
    as much as a sync. The engine's own thread runs what they leave, and watches the clock.
    """

    def __init__(self, node: Node) -> None:
        self.node = node
        catalog = node.provided(Catalog)
        self._handlers, self._screen = catalog.handlers, catalog.screen
        self._intake = Intake()
        self._embedded, self._own = CallQueue("embedded"), CallQueue("own")
        self._gone: deque[Call[Any]] = deque()
        # Held by the one thread that runs a batch, or touches what follows.
        self._turn = threading.Lock()
        self._waiters = Waiters()
        self._decider = Decider(node, self._intake, self._waiters)
        self._background = Background(node, self._intake, answer=self._answer, ring=self.ring)
        self._monitor = node.part(Monitor)
        self._trouble = node.part(DiskHealth)
        self._turns = Turns(node) if node.store.remote else None
        # How many calls there will be if those who were just answered call again.
        self._returning = 0
        self._seen_seq = self._seen_limits = 0
        self._behind = False
        self._told = False
        self._committed_at = 0.0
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

    def transact(self, work: Callable[[Batch], T], *, shared: bool = False) -> T:
        """Runs the hub's own `work` in a batch, and returns its result once that is on disk.

        As with a handler, it may be run again if a neighbour fails the batch. It may be `shared` if
        it would be fit for `catalog.PARALLEL`.
        """
        replies: queue.SimpleQueue[Calls] = queue.SimpleQueue()
        rpc = (OWN_SHARED_WORK if shared else OWN_WORK).rpc
        own = Call(rpc, work, replies.put, lane=self._own, unprepared=False)
        self._take_in(self._own, [own])
        self.drive()
        result: T = replies.get()[0].outcome
        if isinstance(result, Refusal):
            raise result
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
        if wait:
            self.node.part(PeriodicTasks).finish(self)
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
        self._screen(self.node, call)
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
        if prepare := self._handlers[rpc].prepare:
            call.prepared = prepare(self.node, request)

    def _run(self) -> None:
        intake = self._intake
        while intake.open or intake.ready:
            if not (intake.ready or self._behind):
                # A batch counts as a poll, so the next is due that long after it.
                since = time.monotonic() - self._committed_at
                watch_s = WATCH_S - since if since < WATCH_S else WATCH_S
                with suppress(queue.Empty):
                    self._wake_up.get(timeout=watch_s if self._waiters else IDLE_S)
            # Skip polling when busy: every batch checks timers and other processes' writes.
            quiet = time.monotonic() - self._committed_at > WATCH_S
            if intake.ready or self._behind or self._told or quiet:
                if self._turns:
                    self._gather(self._committed_at + self._turns.store.round_trip_s)
                with self._turn:
                    self._step()
        with self._turn:
            self._refuse(self._waiters.take_overdue(math.inf) + intake.take_rest(), stopping())
            self._background.close()
            self.node.close()

    def _gather(self, until: float) -> None:
        """Lets those who were just answered join the next batch, and not wait for its end."""
        intake = self._intake
        while 0 < intake.count < self._returning and (left_s := until - time.monotonic()) > 0:
            with suppress(queue.Empty):
                self._wake_up.get(timeout=left_s)

    def _step(self) -> None:
        self._told = False
        while self._gone:
            self._waiters.remove(self._gone.popleft())
        if self._waiters and (overdue := self._waiters.take_overdue(time.monotonic())):
            self._intake.put_back(overdue)
        turns = [*filter(None, map(self._prepared, self._intake.take()))]
        if turns or self._behind or self._stirred():
            done = self._commit_remote(self._turns, turns) if self._turns else self._commit(turns)
            self._behind, self._committed_at = not done, time.monotonic()

    def _commit_remote(self, policy: Turns, turns: list[Calls]) -> bool:
        writes, reads = policy.split(turns)
        done = True
        if writes or self._behind or not reads:
            seen_seq = self._seen_seq if self._waiters else None
            self._decider.following = reads
            done = self._commit(writes, run=policy.for_writes(writes, seen_seq))
            self._decider.following = []
        if reads:
            done &= self._commit(reads, run=policy.for_reads(reads))
        return done

    def _stirred(self) -> bool:
        """Whether a move is due, or another process has written what a waiter may want."""
        if time.monotonic() < self._trouble.rest_until:
            return False
        try:
            last_seq, due_at, _, limits_version, *_ = self.node.store.head()
        except StoreError:
            return False  # the next call meets the same trouble, and reports it
        if due_at is not None and due_at <= self.node.clock():
            return True
        seen = self._seen_seq, self._seen_limits
        return bool(self._waiters) and (last_seq, limits_version) != seen

    def _commit(self, turns: list[Calls], *, frozen: bool = False, run: Run | None = None) -> bool:
        """Decides and answers the calls. Returns false if another batch must follow at once."""
        decided = dict.fromkeys(turns[0] if len(turns) == 1 else chain.from_iterable(turns))
        try:
            if run and self._turns:
                with self._turns.batch(run) as batch:
                    first_seq = self._decide(batch, turns, decided)
                self._returning = self._intake.count + len(decided)
            else:
                with self.node.store.write() as tx:
                    batch = Batch(self.node, tx, frozen=frozen)
                    first_seq = self._decide(batch, turns, decided)
        except RunAgain as cause:
            assert run and self._turns
            self._turns.failed(run, cause)
            return self._commit(self._undecided(turns, decided), run=run)
        except Exception as error:
            self._recover(list(decided), error, frozen)
            return True
        except BaseException:  # Ctrl-C is for the thread that drives, and not for the others' calls
            self._decider.put_off(list(decided), decided)
            raise
        if batch.caught_up and not frozen:
            self._seen_seq, self._seen_limits = batch.last_seq, batch.limits_version
        if self._waiters:
            self.node.store.watch(self._tell)
        answered = []
        for call in decided:
            if type(call.outcome) not in _UNFINISHED:
                answered.append(call)
            elif len(decided) == 1 and _is_short(call.outcome):
                self._background.finish(call)
            elif not isinstance(call.outcome, Wait):
                self._background.start(call, call.outcome)
        if self._trouble.problems and (
            batch.last_seq > first_seq or any(map(self._wrote, answered))
        ):
            self._trouble.end()
        self._answer(answered)
        return batch.swept and not batch.unfinished

    def _decide(self, batch: Batch, turns: list[Calls], decided: Line) -> int:
        """Returns the last event before the batch."""
        first_seq = batch.last_seq
        if self._waiters and not batch.frozen:
            if first_seq != self._seen_seq:
                batch.catch_up(self._seen_seq)
            if batch.limits_version != self._seen_limits:
                batch.touch_limits()
        self._decider.decide_all(batch, turns, decided)
        batch.finish()
        return first_seq

    def _undecided(self, turns: list[Calls], decided: Line) -> list[Calls]:
        """The calls of a batch that was rolled back, with the waiting ones that it woke."""
        for call in decided:
            self._waiters.remove(call)
        kept = [[call for call in turn if call in decided] for turn in turns]
        given = set(chain.from_iterable(turns))
        return [*filter(None, (*kept, [call for call in decided if call not in given]))]

    def _recover(self, calls: Calls, error: Exception, frozen: bool) -> None:
        """Nothing was written. A call that meets a bug must not take its neighbours with it."""
        for call in calls:
            self._waiters.remove(call)
        on_disk = isinstance(error, DiskError)
        if isinstance(error, DiskError) and not frozen:
            # Reads are still answered, by a batch that makes no move of its own.
            self._trouble.begin(error)
            reads = {call: None for call in calls if self._only_reads(call)}
            self._refuse([call for call in calls if call not in reads], refusal_for(error))
            if reads:
                self._commit([list(reads)], frozen=True)
        elif len(calls) > 1 and (on_disk or not isinstance(error, StoreError)):
            for call in calls:
                self._commit([[call]], frozen=frozen)
        else:
            self._refuse(calls, refusal_for(error))

    def _only_reads(self, call: Call[Any]) -> bool:
        return not self._handlers[call.rpc].writes and call.lane is not self._own

    def _wrote(self, call: Call[Any]) -> bool:
        """It leaves out calls that can wait: a claim that wrote has an event to show for it."""
        writes = self._handlers[call.rpc].writes and not call.rpc.waits
        return writes and isinstance(call.outcome, Message)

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


def _is_short(outcome: Any) -> bool:
    return isinstance(outcome, Deferred) and outcome.short
