"""The artifacts that a peer has asked for, sent a chunk at a time between the other parcels."""

import os
from dataclasses import dataclass, field
from functools import partial

from soma import limits
from soma.memory.artifacts import damaged
from soma.refusal import Refusal
from soma.v1 import federation_pb2 as pb
from soma_server.federation.connection import PeerConnection
from soma_server.federation.outbox import PARCEL_BYTES, Try
from soma_server.service import Engine
from soma_server.service.engine.batch import Batch
from soma_server.service.memory import artifacts
from soma_server.store.peers import OutboxMessage


@dataclass
class _Upload:
    id: str = field(default_factory=lambda: os.urandom(16).hex())
    offset: int = 0
    # The outbox entries that wait for this artifact, by their envelopes.
    entries: dict[int, OutboxMessage] = field(default_factory=dict)


class Uploads:
    """The uploads in progress to one peer.

    They are held only in memory: when an entry is retried, the peer says again what is missing.
    """

    def __init__(self, engine: Engine, connection: PeerConnection) -> None:
        self._engine = engine
        self._connection = connection
        self._wanted: dict[str, _Upload] = {}

    def __bool__(self) -> bool:
        return bool(self._wanted)

    def add(self, tried: Try, verdict: pb.PeerVerdict) -> None:
        """Queues the artifacts that a peer lacks, but only those that the message offered it."""
        for ref in (*tried.message.handover.artifacts, *tried.message.report.artifacts):
            if ref in verdict.missing:
                upload = self._wanted.setdefault(ref, _Upload())
                upload.entries[tried.entry.envelope] = tried.entry

    def send_chunk(self) -> None:
        """Sends one chunk. The artifacts take turns, so that a large one holds up no small one."""
        ref = next(iter(self._wanted))
        upload = self._wanted[ref] = self._wanted.pop(ref)
        try:
            chunk = self._next_chunk(ref, upload)
        except Refusal as refusal:
            self._end(ref, refusal.reason)
            return
        [verdict] = self._connection.deliver([pb.PeerMessage(chunk=chunk)])
        upload.offset += len(chunk.data)
        if verdict.code or chunk.last:
            self._end(ref, verdict.reason[: limits.MAX_REASON])

    def _next_chunk(self, ref: str, upload: _Upload) -> pb.PeerChunk:
        with self._engine.node.store.read() as tx:
            artifact = tx.artifacts.find(ref)
            if artifact is None:
                raise damaged(ref)
            data = artifacts.read_from(tx, ref, artifact, upload.offset)
        data = data[: max(1, min(self._connection.max_body, PARCEL_BYTES))]
        last = upload.offset + len(data) == artifact.size
        return pb.PeerChunk(
            upload_id=upload.id, ref=ref, offset=upload.offset, data=data, last=last
        )

    def _end(self, ref: str, problem: str) -> None:
        entries = self._wanted.pop(ref).entries
        awaiting = {envelope for upload in self._wanted.values() for envelope in upload.entries}
        ready = [each for each in entries.values() if problem or each.envelope not in awaiting]
        if ready:
            self._engine.transact(partial(_resume, ready, problem))


def _resume(entries: list[OutboxMessage], problem: str, batch: Batch) -> None:
    for entry in entries:
        due_at = max(batch.now, entry.due_at or 0) if problem else batch.now
        batch.tx.outbox.postpone([entry], due_at, problem)
