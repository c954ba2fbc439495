"""Signs this hub's checkpoints, and checks that each of another hub's extends its last."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from soma import limits, proofs
from soma.history import merkle
from soma.history.checkpoint import Checkpoint, verifier_key
from soma.refusal import Code, Refusal, invalid
from soma.v1 import history_pb2 as pb
from soma.wording import plural
from soma_server.service import access
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, handles
from soma_server.service.engine.node import Node
from soma_server.service.engine.periodic import periodic
from soma_server.service.engine.sealing import MerkleLog
from soma_server.store import Transaction
from soma_server.store.history import OWN, Role

if TYPE_CHECKING:
    from soma_server.service.engine.core import Engine

SIGN_EVERY_S = 0.5
# A hub that keeps lying must not fill the store.
MAX_CONFLICTS = 100
MAX_PROOF_HASHES = 128


def held(tx: Transaction, hub: str, role: Role = "latest") -> Checkpoint | None:
    note = tx.history.checkpoint(hub, role)
    return None if note is None else Checkpoint.read(note)


def check_own(node: Node, tx: Transaction, checkpoint: Checkpoint) -> None:
    """Refuses unless this hub's history begins as a checkpoint says."""
    tree = MerkleLog(tx)
    proofs.check_against(checkpoint, node.key.public_key, tree.size, tree.node)


def damaged(refusal: Refusal) -> Refusal:
    detail = f"{refusal.reason}; `soma history verify` says where the store is damaged"
    return Refusal(Code.WRONG_STATE, "history", detail)


def current(batch: Batch) -> Checkpoint:
    """A checkpoint of every event so far. It is on disk before anyone can be given it.

    The hub signs none that does not extend its last, or it would vouch for a changed store.
    """
    batch.flush()
    return _store(_next(batch.node, batch.tx), batch)


class _Next(NamedTuple):
    last: Checkpoint | None
    signed: Checkpoint
    # What the stored tree lacks.
    nodes: dict[merkle.Place, bytes]


def _next(node: Node, tx: Transaction) -> _Next:
    key, tree = node.key, MerkleLog(tx)
    try:
        last = held(tx, OWN)
        if last and last.size == tree.size and last.public_key == key.public_key:
            return _Next(last, last, {})
        nodes = tree.grow()
        if last:
            proofs.check_against(last, key.public_key, tree.size, tree.node)
        return _Next(last, Checkpoint.sign(key, tree.size, tree.root(tree.size)), nodes)
    except Refusal as refusal:
        raise damaged(refusal) from None


def _store(new: _Next, batch: Batch) -> Checkpoint:
    batch.tx.history.add_nodes(OWN, new.nodes)
    if new.last is None:
        batch.tx.history.set_checkpoint(OWN, new.signed.note)
    elif new.last is not new.signed:
        batch.tx.history.replace_checkpoint(new.last.note, new.signed.note)
    return new.signed


class _Signed:
    """The size at this process's last round, so that an idle hub takes no write lock."""

    def __init__(self, node: Node) -> None:
        self.size = 0


@periodic("history", SIGN_EVERY_S)
def sign_what_is_new(engine: "Engine") -> None:
    signed = engine.node.part(_Signed)
    with engine.node.store.read() as tx:
        if tx.history.size(OWN) == signed.size:
            return
        # Worked out beside the batches, since it takes many round trips to a remote store.
        new = _next(engine.node, tx) if engine.node.store.remote else None
    if new is None or new.last is None:
        signed.size = engine.transact(current).size
    elif new.last is new.signed:
        signed.size = new.signed.size
    else:
        engine.transact(partial(_store, new), shared=True)


def current_since(batch: Batch, since: int) -> tuple[Checkpoint, list[bytes]]:
    """Returns the current checkpoint, and the proof that it extends the one of size `since`."""
    limits.within("since", since, 0, limits.MAX_SAFE_INTEGER)
    checkpoint = current(batch)
    try:
        return checkpoint, merkle.consistency_proof(
            MerkleLog(batch.tx).node, since, checkpoint.size
        )
    except Refusal as refusal:
        raise damaged(refusal) from None


@handles("get_checkpoint", access.anyone)
def get_checkpoint(batch: Batch, call: Call[pb.GetCheckpointRequest]) -> pb.GetCheckpointResponse:
    checkpoint, consistency = current_since(batch, call.request.since)
    return pb.GetCheckpointResponse(
        checkpoint=checkpoint.note,
        size=checkpoint.size,
        consistency=consistency,
        verifier_key=verifier_key(checkpoint.public_key),
    )


def hold(batch: Batch, hub: str, note: str, since: int, consistency: Sequence[bytes]) -> Checkpoint:
    """Stores the checkpoint of the hub with the key `hub`, if it extends the one stored before.

    `consistency` is its proof from `since`, which must be the size of what is `held`, or 0. A fork
    or a rollback is refused, and the batch still stores both checkpoints as evidence. An old note
    can be replayed, so pass only one that the operator or that hub itself has just given.
    """
    offered = Checkpoint.read(note)
    if offered.public_key != hub:
        raise invalid("checkpoint", f"it is of the hub {offered.public_key}, not of {hub}")
    if hub == batch.node.key.public_key:
        raise invalid("checkpoint", "it is this hub's own; `soma history verify` checks those")
    if len(consistency) > MAX_PROOF_HASHES or any(len(hash) != 32 for hash in consistency):
        raise invalid("checkpoint", f"a proof is at most {MAX_PROOF_HASHES} hashes of 32 bytes")
    before = held(batch.tx, hub)
    if before and (before.size, before.root) == (offered.size, offered.root):
        return before
    if before and before.size != offered.size and before.size != since:
        size = plural(before.size, "event")
        detail = f"the checkpoint held has {size}, not {since}; prove it from there"
        raise Refusal(Code.WRONG_STATE, "checkpoint", detail)
    if before and not offered.begins_with(before.size, before.root, consistency):
        kind = "rollback" if offered.size < before.size else "fork"
        history = batch.tx.history
        if len(history.conflicts(hub)) < MAX_CONFLICTS:
            proof = b"".join(consistency)
            history.add_conflict(hub, kind, batch.now, before.note, offered.note, proof)
        raise Refusal(
            Code.WRONG_STATE,
            kind,
            f"a checkpoint of size {offered.size} does not extend the one of {before.size} that"
            f" is held of {hub}; `soma history list --json` shows both",
        )
    batch.tx.history.set_checkpoint(hub, offered.note)
    return offered
