"""The artifacts that a peer has asked for, sent a chunk at a time between the other parcels."""

import os
from dataclasses import dataclass, field
from functools import partial

from soma import limits
from soma.memory.artifacts import damaged
from soma.refusal import Refusal
from soma.v1 import federation_pb2 as pb
from soma_server.federation.line import Line
from soma_server.federation.outbox import PARCEL_BYTES, Try
from soma_server.service import Engine
from soma_server.service.engine.batch import Batch
from soma_server.service.memory import artifacts
from soma_server.store.peers import OutboxMessage


@dataclass
class _Upload:
    id: str = field(default_factory=lambda: os.urandom(16).hex())
    offset: int = 0
    # The letters that wait for it, by their envelopes.
    letters: dict[int, OutboxMessage] = field(default_factory=dict)


class Uploads:
    """Nothing here must last: a letter that is tried again is told again what is missing."""

    def __init__(self, engine: Engine, line: Line) -> None:
        self._engine = engine
        self._line = line
        self._wanted: dict[str, _Upload] = {}

    def __bool__(self) -> bool:
        return bool(self._wanted)

    def add(self, tried: Try, verdict: pb.PeerVerdict) -> None:
        """A peer gets only what the message offered it, whatever it asks for."""
        for ref in (*tried.message.handover.artifacts, *tried.message.report.artifacts):
            if ref in verdict.missing:
                upload = self._wanted.setdefault(ref, _Upload())
                upload.letters[tried.letter.envelope] = tried.letter

    def send_chunk(self) -> None:
        """The artifacts take turns, so that a large one holds up no small one."""
        ref = next(iter(self._wanted))
        upload = self._wanted[ref] = self._wanted.pop(ref)
        try:
            chunk = self._next_chunk(ref, upload)
        except Refusal as refusal:
            self._end(ref, refusal.reason)
            return
        [verdict] = self._line.deliver([pb.PeerMessage(chunk=chunk)])
        upload.offset += len(chunk.data)
        if verdict.code or chunk.last:
            self._end(ref, verdict.reason[: limits.MAX_REASON])

    def _next_chunk(self, ref: str, upload: _Upload) -> pb.PeerChunk:
        with self._engine.node.store.read() as tx:
            artifact = tx.artifacts.find(ref)
            if artifact is None:
                raise damaged(ref)
            data = artifacts.read_from(tx, ref, artifact, upload.offset)
        data = data[: max(1, min(self._line.max_body, PARCEL_BYTES))]
        last = upload.offset + len(data) == artifact.size
        return pb.PeerChunk(
            upload_id=upload.id, ref=ref, offset=upload.offset, data=data, last=last
        )

    def _end(self, ref: str, problem: str) -> None:
        letters = self._wanted.pop(ref).letters
        awaiting = {envelope for upload in self._wanted.values() for envelope in upload.letters}
        ready = [each for each in letters.values() if problem or each.envelope not in awaiting]
        if ready:
            self._engine.transact(partial(_resume, ready, problem))


def _resume(letters: list[OutboxMessage], problem: str, batch: Batch) -> None:
    for letter in letters:
        due_at = max(batch.now, letter.due_at or 0) if problem else batch.now
        batch.tx.outbox.postpone([letter], due_at, problem)
