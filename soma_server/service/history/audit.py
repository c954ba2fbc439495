"""Verifies the live store: every commitment and hash again, from the stored events."""

import time
from hashlib import sha256

from google.protobuf.message import DecodeError

from soma import limits, proofs
from soma.canonical import canonical_bytes
from soma.history import commitments
from soma.history.checkpoint import Checkpoint, broken
from soma.refusal import Refusal, invalid
from soma.v1 import accounts_pb2, envelope_pb2
from soma.v1 import history_pb2 as pb
from soma.wire.mapping import to_json
from soma.work.lifecycle import CLOSED, Move
from soma_server.service import access
from soma_server.service.engine import views
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Deferred, handles
from soma_server.service.engine.node import Node
from soma_server.service.engine.sealing import TILE, MerkleLog, Sealer
from soma_server.service.history import anchors, checkpoints
from soma_server.service.history.exports import subject_of
from soma_server.store import Transaction
from soma_server.store.history import OWN, SealedRow, Subject

# One call verifies for about this long, to the end of a tile, so that no snapshot grows old.
STRETCH_S = 0.5
UNSEALED = "what the history does not seal: current states, balances, agents, facts and artifacts"


def _check_body(subject: Subject) -> None:
    members = to_json(envelope_pb2.Envelope.FromString(subject.body))
    if members.get("id") != subject.id or (
        sha256(canonical_bytes(members)).digest() != subject.digest
    ):
        raise ValueError("another envelope")


def _check_event(secret: bytes, row: SealedRow, subject: Subject) -> None:
    completes = row.move == Move.COMPLETE
    erased = not subject.body and subject.status in CLOSED
    receipt = b""
    try:
        if row.seq == subject.first_event and not erased:
            _check_body(subject)
        if completes and subject.receipt:
            stored = accounts_pb2.Receipt.FromString(subject.receipt)
            receipt = commitments.receipt_hash(to_json(stored))
    except (DecodeError, ValueError, Refusal):
        raise broken(row.seq, "was sealed with another envelope or receipt") from None
    content = commitments.content_hash(row.reason, row.output, subject.result if completes else "")
    if content != row.content_hash and (content or not erased):
        raise broken(row.seq, f"of {subject.id} was sealed with another reason, output or result")
    salt, labels = commitments.salt_of(secret, row.seq), (row.move, row.status, row.agent)
    if not 0 <= row.attempt < 2**31 or row.commitment != commitments.commit(
        salt, row.seq, row.at, row.attempt, subject.digest, row.content_hash, receipt, labels
    ):
        raise broken(row.seq, f"of {subject.id} is not the event that was sealed")


def _check_stretch(node: Node, tx: Transaction, verdict: pb.VerifyHistoryResponse) -> None:
    secret, until = node.part(Sealer).secret, time.monotonic() + STRETCH_S
    while row := tx.history.next_event(verdict.events):
        if row.seq != verdict.events + 1:
            raise broken(verdict.events + 1, "is missing")
        subject = subject_of(tx, row.seq, row.envelope)
        _check_event(secret, row, subject)
        if row.seq % TILE == 0 and row.seq <= (tree := MerkleLog(tx)).sealed:
            for place, hash in tree.nodes_of_tile(row.seq // TILE - 1).items():
                if tree.stored(*place) != hash:
                    span = f"events {row.seq - TILE + 1} to {row.seq}"
                    raise invalid("history", f"{span} are not those that the tree was made of")
        verdict.events = row.seq
        verdict.erased += not subject.body
        if row.seq % TILE == 0 and time.monotonic() >= until:
            verdict.more, verdict.cursor = True, f"{row.seq}{tx.lineage.suffix()}"
            return


def check_all(node: Node, tx: Transaction) -> None:
    """Verifies the whole history in one snapshot, so use it only on a copy of the store."""
    verdict = pb.VerifyHistoryResponse(more=True)
    while verdict.more:
        verdict.more = False
        _check_stretch(node, tx, verdict)
    if held := checkpoints.held(tx, OWN):
        checkpoints.check_own(node, tx, held)


def _read_request(
    node: Node, request: pb.VerifyHistoryRequest
) -> tuple[views.ForwardCursor, list[Checkpoint]]:
    limits.within("the number of checkpoints", len(request.checkpoints), 0, limits.MAX_LIST)
    return views.ForwardCursor.read(request.cursor), list(map(Checkpoint.read, request.checkpoints))


@handles("verify_history", access.operator, prepare=_read_request, writes=False)
def verify_history(batch: Batch, call: Call[pb.VerifyHistoryRequest]) -> Deferred:
    node, (cursor, given) = batch.node, call.prepared
    after = cursor.require_current(batch.tx.lineage.suffix())
    limits.within("cursor", after, 0, batch.last_seq)

    def work() -> pb.VerifyHistoryResponse:
        verdict = pb.VerifyHistoryResponse(events=after)
        try:
            with node.store.read() as tx:
                _check_stretch(node, tx, verdict)
                if not verdict.more:
                    for held in filter(None, (checkpoints.held(tx, OWN), *given)):
                        checkpoints.check_own(node, tx, held)
        except Refusal as refusal:
            verdict.reason = refusal.reason
        if not (verdict.more or verdict.reason):
            verdict.anchors.extend(anchors.read_back(node))
            failed = (f"anchor {a.name}: {a.reason}" for a in verdict.anchors if not a.ok)
            verdict.reason = "; ".join(failed)
            verdict.witnessed = max(
                [0, *(c.size for c in given), *(a.size for a in verdict.anchors)]
            )
        verdict.ok = not verdict.reason
        if verdict.ok and not verdict.more:
            verdict.unproved.extend(
                [proofs.unwitnessed(verdict.witnessed, verdict.events), UNSEALED]
            )
        return verdict

    return Deferred(work)
