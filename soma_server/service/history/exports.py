"""Proofs and exports, of this hub's history or an imported one, and imports."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from soma import limits, proofs, signing
from soma.history import merkle
from soma.history.checkpoint import Checkpoint, broken
from soma.history.commitments import HASH_SIZE, chain, salt_of
from soma.refusal import Code, Refusal, invalid, quoted
from soma.v1 import envelope_pb2
from soma.v1 import history_pb2 as pb
from soma.wire import jsontext
from soma.wire.mapping import to_json
from soma.work.journal import OUTPUT
from soma.work.leases import LATE_RESULT
from soma.work.lifecycle import Move
from soma_server.service import access
from soma_server.service.engine import results
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Deferred, Wait, handles
from soma_server.service.engine.node import Node
from soma_server.service.engine.sealing import MerkleLog, Sealer
from soma_server.service.engine.snapshot import SHORT_BYTES, Snapshot, from_snapshot, may_be_short
from soma_server.service.history import checkpoints
from soma_server.store import Transaction
from soma_server.store.driver import Row
from soma_server.store.history import OWN, SealedRow, Subject

# So that a page, as JSON too, fits the request that imports it. A larger event goes alone.
PAGE_BYTES = 160 << 10
SHORT_PROOF_EVENTS = 8
_MAY_LEAVE = (envelope_pb2.VISIBILITY_SHARED, envelope_pb2.VISIBILITY_PUBLIC)


def _whose(node: Node, request: Any) -> str:
    hub = request.hub and signing.plain_key(request.hub.strip())
    return OWN if hub == node.key.public_key else str(hub)


def _latest(batch: Batch, hub: str) -> Checkpoint:
    if hub == OWN:
        return checkpoints.current(batch)
    imported = checkpoints.held(batch.tx, hub, "imported")
    if imported is None:
        raise Refusal(Code.NOT_FOUND, "history", f"no history of {hub} has been imported in full")
    return imported


def _from_tree(
    batch: Batch,
    call: Call[Any],
    read: Callable[[Snapshot, MerkleLog], Any],
    *,
    short: bool = False,
) -> Deferred | Wait:
    def work(view: Snapshot) -> Any:
        try:
            return read(view, MerkleLog(view.tx, call.prepared))
        except Refusal as refusal:
            raise checkpoints.damaged(refusal) if refusal.rule == "history" else refusal from None

    return from_snapshot(batch, call, work, short=short)


def subject_of(tx: Transaction, seq: int, envelope: int) -> Subject:
    subject = tx.history.subject(envelope)
    if subject is None:
        raise broken(seq, "has lost its envelope")
    return subject


def _opening(view: Snapshot, row: SealedRow, subject: Subject) -> pb.Opening | None:
    """Returns an event's contents and salt, or None while its result is withheld.

    The salt or the hash of the contents would let a guess at the result be checked.
    """
    record = view.find(subject.id) if row.move in (Move.COMPLETE, LATE_RESULT, OUTPUT) else None
    result = results.released(record) if record else None
    if record and not result:
        return None
    members = row._asdict()
    del members["envelope"], members["commitment"]
    event = pb.SealedEvent(**members, salt=salt_of(view.node.part(Sealer).secret, row.seq))
    opening = pb.Opening(event=event, envelope_hash=subject.digest)
    if row.seq == subject.first_event and subject.body:
        stored = envelope_pb2.Envelope.FromString(subject.body)
        opening.envelope = jsontext.encode(to_json(stored)).decode()
    if row.move == Move.COMPLETE:
        if result and result.text is not None:
            opening.result = result.text
        if subject.receipt:
            opening.receipt.MergeFromString(subject.receipt)
    return opening


def _openings(view: Snapshot, hub: str, id: str, size: int) -> list[pb.Opening]:
    if hub != OWN:
        return list(map(pb.Opening.FromString, view.tx.history.imported_openings(hub, id, size)))
    record = view.find(id)
    events = view.tx.history.events_of(record.seq) if record else []
    rows = [row for row in events if row.seq <= size]
    subject = subject_of(view.tx, rows[0].seq, rows[0].envelope) if rows else None
    return [
        _opening(view, row, subject)
        or pb.Opening(event=pb.SealedEvent(seq=row.seq, commitment=row.commitment))
        for row in rows
        if subject
    ]


@handles("prove", access.prover, prepare=_whose)
def prove(batch: Batch, call: Call[pb.ProveRequest]) -> Deferred | Wait:
    hub, id = call.prepared, call.request.id
    checkpoint = _latest(batch, hub)

    def read(view: Snapshot, tree: MerkleLog) -> pb.ProveResponse:
        proof = pb.Proof(format=proofs.PROOF_FORMAT, checkpoint=checkpoint.note)
        openings = _openings(view, hub, id, checkpoint.size)
        leaves = [opening.event.seq - 1 for opening in openings]
        paths = merkle.inclusion_proofs(tree.node, leaves, checkpoint.size)
        for opening, path in zip(openings, paths, strict=True):
            event = proof.events.add()
            event.CopyFrom(opening.event)
            event.previous = tree.link(event.seq - 1)
            event.path.extend(path)
            opening.ClearField("event")
            proof.MergeFrom(pb.Proof(**{f.name: value for f, value in opening.ListFields()}))
        if not proof.events:
            raise Refusal(Code.NOT_FOUND, "id", f"that history discloses no envelope {quoted(id)}")
        return pb.ProveResponse(proof=proofs.sign(proof, view.node.key))

    return _from_tree(batch, call, read, short=hub == OWN and _has_short_proof(batch, id))


def _has_short_proof(batch: Batch, id: str) -> bool:
    record = batch.record(id)
    return (
        may_be_short(batch)
        and record.body is not None
        and len(record.body) + results.stored_size(record) <= SHORT_BYTES
        and batch.tx.history.has_few_plain_events(record.seq, SHORT_PROOF_EVENTS)
    )


def _disclosed(view: Snapshot, hub: str, after: int, last: int) -> Iterator[pb.Opening | None]:
    """Yields the opening of each event in a range, or None for one that may not be exported."""
    history = view.tx.history
    if hub != OWN:
        for seq in range(after + 1, last + 1):
            stored = history.imported_opening(hub, seq)
            yield pb.Opening.FromString(stored) if stored else None
        return
    private = set[int]()
    for seq, envelope in history.envelopes_of(after, last):
        if envelope not in private:
            subject = subject_of(view.tx, seq, envelope)
            if envelope_pb2.Envelope.FromString(subject.body).visibility in _MAY_LEAVE:
                row = history.next_event(seq - 1)
                assert row is not None
                yield _opening(view, row, subject)
                continue
            private.add(envelope)
        yield None


@handles("export_history", access.operator, prepare=_whose)
def export_history(batch: Batch, call: Call[pb.ExportHistoryRequest]) -> Deferred | Wait:
    request, hub = call.request, call.prepared
    checkpoint = Checkpoint.read(request.checkpoint) if request.checkpoint else _latest(batch, hub)
    limit = request.limit if request.HasField("limit") else limits.MAX_PAGE
    limits.within("limit", limit, 1, limits.MAX_PAGE)
    limits.within("after", request.after, 0, checkpoint.size)

    def read(view: Snapshot, tree: MerkleLog) -> pb.ExportHistoryResponse:
        proofs.check_against(checkpoint, hub or view.node.key.public_key, tree.size, tree.node)
        page = pb.HistoryPage(format=proofs.EXPORT_FORMAT, checkpoint=checkpoint.note)
        end, size = request.after, 0
        last = min(end + limit, checkpoint.size)
        commitments = tree.commitments(end, last)
        links, openings = chain(tree.link(end), commitments), _disclosed(view, hub, end, last)
        for commitment, link, opening in zip(commitments, links, openings, strict=True):
            entry = page.entries.add(seq=end + 1, commitment=commitment, link=link, opening=opening)
            size += entry.ByteSize()
            if size > PAGE_BYTES and end > request.after:
                del page.entries[-1]
                break
            end += 1
        page.consistency.extend(merkle.consistency_proof(tree.node, end, checkpoint.size))
        proofs.sign(page, view.node.key)
        return pb.ExportHistoryResponse(page=page, more=end < checkpoint.size)

    return _from_tree(batch, call, read)


def _checked_rows(node: Node, hub: str, page: pb.HistoryPage, after: int) -> list[Row]:
    with node.store.read() as tx:
        tree = MerkleLog(tx, hub)
        frontier, link = merkle.Frontier(after, tree.node), tree.link(after)
        proofs.check_page(page, frontier, link)
        return [
            (hub, entry.seq, entry.commitment, *_indexed(tx, hub, entry, entry.seq <= tree.size))
            for entry in page.entries
        ]


def _indexed(tx: Transaction, hub: str, entry: pb.HistoryEntry, known: bool) -> Row:
    if not entry.HasField("opening"):
        return None, None, None
    opening = entry.opening
    if known and (held := tx.history.imported_opening(hub, entry.seq)):
        opening = proofs.fuller(pb.Opening.FromString(held), opening)
    id = opening.envelope and str(jsontext.parse_document(opening.envelope, "envelope").get("id"))
    return opening.envelope_hash, id or None, opening.SerializeToString()


def _read_checkpoint(node: Node, request: pb.ImportHistoryRequest) -> Checkpoint:
    if request.page.format != proofs.EXPORT_FORMAT:
        raise invalid("history", f"page.format must be {proofs.EXPORT_FORMAT!r}")
    return Checkpoint.read(request.page.checkpoint)


@handles("import_history", access.operator, prepare=_read_checkpoint)
def import_history(batch: Batch, call: Call[pb.ImportHistoryRequest]) -> pb.ImportHistoryResponse:
    request, history = call.request, batch.tx.history
    checkpoint: Checkpoint = call.prepared
    hub, page = checkpoint.public_key, request.page
    # A signed checkpoint is worth holding, whatever becomes of the page.
    if history.checkpoint(hub, "importing") != checkpoint.note:
        checkpoints.hold(batch, hub, checkpoint.note, request.since, request.consistency)
        history.set_checkpoint(hub, checkpoint.note, "importing")
    stored = history.size(hub)
    after = page.entries[0].seq - 1 if page.entries else 0
    if not 0 <= after <= stored:
        raise broken(stored + 1, "is missing: import the pages in order")
    history.add_imported(call.ask("rows", partial(_checked_rows, batch.node, hub, page, after)))
    tree = MerkleLog(batch.tx, hub)
    tree.seal()
    if tree.size == checkpoint.size:
        history.set_checkpoint(hub, checkpoint.note, "imported")
    return pb.ImportHistoryResponse(hub=hub, events=tree.size)


@handles("list_histories", access.operator)
def list_histories(batch: Batch, call: Call[pb.ListHistoriesRequest]) -> Deferred | Wait:
    def read(view: Snapshot) -> pb.ListHistoriesResponse:
        response = pb.ListHistoriesResponse()
        for hub in view.tx.history.other_hubs():
            latest, imported = (checkpoints.held(view.tx, hub, r) for r in ("latest", "imported"))
            assert latest is not None
            listed = response.hubs.add(hub=hub, checkpoint=latest.note, size=latest.size)
            listed.imported = imported.size if imported else 0
            for kind, at, held, offered, proof in view.tx.history.conflicts(hub):
                hashes = [proof[i : i + HASH_SIZE] for i in range(0, len(proof), HASH_SIZE)]
                listed.conflicts.add(
                    kind=kind, at=at, held=held, offered=offered, consistency=hashes
                )
        return response

    return from_snapshot(batch, call, read)
