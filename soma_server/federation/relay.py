"""A thread that relays one peer's outbox, follows its checkpoints and asks it about open work."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from soma import limits
from soma.refusal import Code, Refusal
from soma.v1 import federation_pb2 as pb
from soma.work import federation
from soma_server.federation import outbox
from soma_server.federation.connection import PeerConnection
from soma_server.federation.uploads import Uploads
from soma_server.service import Engine
from soma_server.service.access import pins
from soma_server.service.engine.batch import Batch
from soma_server.service.federation import crossings, inquiries
from soma_server.service.history import checkpoints
from soma_server.store.driver import StoreError
from soma_server.store.peers import Pin

log = logging.getLogger("soma")

# How soon another process's outbox entries, and entries that fall due, are noticed.
POLL_EVERY_S = 0.1
FOLLOW_EVERY_S = 5.0
# After a longer silence than this, the peer is greeted first, so that nothing is dispatched to a
# dead peer.
FRESH_S = 0.25
FIRST_PAUSE_S = 0.05
LONGEST_PAUSE_S = 2.0


class Relay:
    def __init__(self, engine: Engine, pin: Pin) -> None:
        self._engine = engine
        self._pin = pin
        self._connection = PeerConnection(engine.node.key, pin)
        self._uploads = Uploads(engine, self._connection)
        self._wake_up = engine.node.part(crossings.WakeUps).outboxes[pin.name]
        self._stopped = threading.Event()
        self._follow_at = self._inquire_at = 0.0
        self._inquired_to = 0
        self._problem = ""
        self._max_messages = federation.MAX_MESSAGES
        # The last parcel, which is kept until its outcome is on disk. It has no verdicts if it was
        # lost.
        self._tries: list[outbox.Try] = []
        self._verdicts: Sequence[pb.PeerVerdict] = ()
        self.thread = threading.Thread(target=self._run, name=f"soma-to-{pin.name}", daemon=True)
        self.thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._wake_up.set()

    def _run(self) -> None:
        pause = FIRST_PAUSE_S
        while not self._stopped.is_set():
            try:
                if not self._round():
                    self._wake_up.wait(POLL_EVERY_S)
                pause = FIRST_PAUSE_S
            except Exception as error:
                # A spent ticket means only that another process of this hub was quicker.
                overtaken = isinstance(error, Refusal) and error.rule == "replay"
                if not (overtaken and (self._tries or self._uploads)):
                    self._note_failure(error)
                self._stopped.wait(pause)
                pause = min(2 * pause, LONGEST_PAUSE_S)
        self._connection.close()
        if self._tries:
            with suppress(Refusal):
                self._engine.transact(self._record)

    def _round(self) -> bool:
        """Does one round of work, and returns whether there may be more to do."""
        if time.monotonic() >= self._follow_at:
            self._follow()
        if time.monotonic() >= self._inquire_at:
            self._inquire()
        if not (self._wake_up.is_set() or self._tries or self._uploads or self._has_due()):
            return False
        self._wake_up.clear()
        if time.monotonic() - self._connection.heard_at > FRESH_S:
            self._connection.greet()
        # The connection's ticket is older than this transaction. So once the peer has answered a
        # later try, it can no longer accept this one.
        self._tries, self._verdicts = self._engine.transact(self._next_parcel), ()
        if self._tries:
            self._deliver()
        if self._uploads:
            self._uploads.send_chunk()
        return True

    def _has_due(self) -> bool:
        node = self._engine.node
        with node.store.read() as tx:
            return bool(tx.outbox.due(self._pin.name, node.clock(), 1))

    def _record(self, batch: Batch) -> None:
        if self._verdicts:
            outbox.settle(batch, self._tries, self._verdicts)
        else:
            outbox.release(batch, self._tries)

    def _next_parcel(self, batch: Batch) -> list[outbox.Try]:
        self._record(batch)
        return outbox.take(batch, self._pin, self._max_messages, self._connection.max_body)

    def _deliver(self) -> None:
        try:
            self._verdicts = self._connection.deliver([each.message for each in self._tries])
        except Refusal as refusal:
            if refusal.code not in (Code.INTERNAL, Code.TOO_LARGE):
                raise
            # One message may be the cause. Parcels are halved until that message travels alone, and
            # it is then set aside.
            self._max_messages = max(1, len(self._tries) // 2)
            if len(self._tries) == 1:
                self._verdicts = [pb.PeerVerdict(code=Code.INTERNAL, reason=refusal.reason)]
            return
        self._max_messages = min(2 * self._max_messages, federation.MAX_MESSAGES)
        for tried, verdict in zip(self._tries, self._verdicts, strict=True):
            if verdict.missing:
                self._uploads.add(tried, verdict)

    def _follow(self) -> None:
        with self._engine.node.store.read() as tx:
            held = checkpoints.held(tx, self._pin.public_key)
        since = held.size if held else 0
        self._engine.transact(partial(self._hold, since, self._connection.greet(since)))
        self._follow_at, self._problem = time.monotonic() + FOLLOW_EVERY_S, ""

    def _hold(self, since: int, answer: pb.ParcelAnswer, batch: Batch) -> None:
        if not outbox.is_pinned(batch, self._pin):
            return
        problem = ""
        try:
            checkpoints.hold(
                batch, self._pin.public_key, answer.checkpoint, since, answer.consistency
            )
        except Refusal as refusal:
            # A wrong state means that the evidence of a conflict was stored, or that another
            # process holds a later checkpoint.
            if refusal.code is not Code.WRONG_STATE:
                problem = f"it gives no sound checkpoint ({refusal.reason})"
        batch.tx.peers.set_contact(self._pin.name, batch.now, problem)

    def _inquire(self) -> None:
        """Asks about one page of the open work. A failure here holds up no message."""
        self._inquire_at = time.monotonic() + FOLLOW_EVERY_S
        with self._engine.node.store.read() as tx:
            if not tx.peers.crossings(self._pin.name, 0, 1):
                return
        asked, self._inquired_to = self._engine.transact(
            lambda batch: inquiries.next_page(batch, self._pin, self._inquired_to)
        )
        if self._inquired_to:  # Pages of finished work are passed without a pause.
            share = len(asked) / federation.MAX_MESSAGES
            self._inquire_at = time.monotonic() + share * FOLLOW_EVERY_S
        if not asked:
            return
        self._connection.greet()
        try:
            verdicts = self._connection.deliver([pb.PeerMessage(inquiry=each) for each in asked])
        except Refusal as refusal:
            if refusal.rule == "replay":  # Another process of this hub was quicker.
                return
            raise
        if any(verdict.code for verdict in verdicts):
            self._engine.transact(partial(self._take_verdicts, asked, verdicts))

    def _take_verdicts(
        self, asked: list[pb.PeerInquiry], verdicts: Sequence[pb.PeerVerdict], batch: Batch
    ) -> None:
        if outbox.is_pinned(batch, self._pin):
            inquiries.take_verdicts(batch, asked, verdicts)

    def _note_failure(self, error: Exception) -> None:
        self._connection.close()
        self._follow_at = 0.0
        problem = (str(error) or type(error).__name__)[: limits.MAX_REASON]
        if isinstance(error, Refusal):
            problem = f"the exchange is refused ({problem})"
        if self._stopped.is_set() or (problem == self._problem and not self._tries):
            return
        if not self._problem:
            expected = isinstance(error, Refusal | ConnectionError | StoreError)
            log.warning("peer %s: %s", self._pin.name, problem, exc_info=not expected)
        with suppress(Refusal):  # this hub is stopping, or its store is down
            self._engine.transact(partial(self._record_failure, problem))
            self._tries, self._verdicts, self._problem = [], (), problem

    def _record_failure(self, problem: str, batch: Batch) -> None:
        self._record(batch)
        if outbox.is_pinned(batch, self._pin):
            reached_at = batch.part(pins.Pins).named[self._pin.name].reached_at
            batch.tx.peers.set_contact(self._pin.name, reached_at, problem)
