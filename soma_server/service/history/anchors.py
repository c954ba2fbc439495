"""Publishes checkpoints to anchors in the background, and reads them back."""

from collections.abc import Callable
from functools import cache, partial
from hashlib import sha256
from typing import TYPE_CHECKING, TypeVar

from soma.history.checkpoint import Checkpoint, origin_of
from soma.interfaces import Anchor
from soma.refusal import Refusal
from soma.urls import Endpoint, scrubbed
from soma.v1 import history_pb2 as pb
from soma_server.plugins import verdict
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.node import Node
from soma_server.service.engine.periodic import PeriodicTask
from soma_server.service.history import checkpoints
from soma_server.settings import ANCHOR_SCHEMES
from soma_server.store import Transaction
from soma_server.store.history import OWN, AnchorState

if TYPE_CHECKING:
    from soma_server.service.engine.core import Engine

T = TypeVar("T")

PLUGIN = "plugin"
KINDS = (*ANCHOR_SCHEMES, PLUGIN)
LOOK_EVERY_S = 1.0
# If a process dies while it publishes, another takes over after this long.
TURN_S = 60.0
MAX_BACKOFF_S = 300.0


def _is_set(kind: str, node: Node) -> bool:
    return "anchor" in node.plugins.parts if kind == PLUGIN else kind in node.settings.anchors


def _name(node: Node, kind: str) -> str:
    return node.plugins.name("anchor") if kind == PLUGIN else kind


def component(node: Node) -> str:
    """Names the anchors in use, for `/healthz`."""
    return ", ".join(_name(node, kind) for kind in KINDS if _is_set(kind, node)) or "local"


def _opener(node: Node) -> Callable[[str], Anchor]:
    from soma_server.plugins.anchors import open_anchor  # late, as most hubs have none

    return cache(lambda kind: open_anchor(kind, node.settings, node.key))


def _use(node: Node, kind: str, use: Callable[[Anchor], T]) -> T:
    return node.plugins.call("anchor", use) if kind == PLUGIN else use(node.part(_opener)(kind))


def _state(node: Node, tx: Transaction, kind: str) -> AnchorState:
    """Returns an anchor's stored state, which is keyed by a hash of its address.

    So a new address starts afresh, and a new password does not. The address may hold a secret, and
    is not stored. The password is left out of the hash, against which a guess could be tried.
    """
    url = node.settings.anchors.get(kind, "")
    address = sha256((url and Endpoint.parse(url).url).encode()).hexdigest()[:16]
    return tx.history.anchor(f"{_name(node, kind)} {address}")


def _is_due(node: Node, tx: Transaction, state: AnchorState) -> bool:
    return state.due_at <= node.clock() and state.size < tx.history.size(OWN)


def _take_turn(kind: str, batch: Batch) -> Checkpoint | None:
    state = _state(batch.node, batch.tx, kind)
    if not _is_due(batch.node, batch.tx, state):
        return None
    checkpoint = checkpoints.current(batch)
    batch.tx.history.set_anchor(state._replace(due_at=batch.now + TURN_S))
    return checkpoint


def _short(text: str) -> str:
    return text[:500].encode(errors="replace").decode()


def _trouble(node: Node, kind: str, error: Exception) -> str:
    url = node.settings.anchors.get(kind, "")
    return _short(scrubbed(str(error), url) or type(error).__name__)


def _append(node: Node, kind: str, checkpoint: Checkpoint, state: AnchorState) -> AnchorState:
    try:
        reference = _use(node, kind, lambda anchor: str(anchor.append(checkpoint.note)))
    except Exception as error:
        due_at = node.clock() + min(2.0 ** min(state.failures, 16), MAX_BACKOFF_S)
        problem = _trouble(node, kind, error)
        return state._replace(due_at=due_at, failures=state.failures + 1, problem=problem)
    due_at = node.clock() + node.settings.anchor_every_s
    return AnchorState(state.name, checkpoint.size, _short(reference), due_at)


def _publish(kind: str, engine: "Engine") -> None:
    node = engine.node
    if kind != PLUGIN:
        node.part(_opener)(kind)  # a missing library or wallet shows before there is any work
    with node.store.read() as tx:
        state = _state(node, tx, kind)
        due = _is_due(node, tx, state)
    if due and (checkpoint := engine.transact(partial(_take_turn, kind))):
        state = _append(node, kind, checkpoint, state)
        engine.transact(lambda batch: batch.tx.history.set_anchor(state))
    if state.problem:  # from the store, so that every process reports it
        raise OSError(state.problem)


# A thread for each, so that one that hangs delays no other.
PUBLISHERS = [
    PeriodicTask(f"anchor {kind}", partial(_publish, kind), LOOK_EVERY_S, partial(_is_set, kind))
    for kind in KINDS
]


def _read_back(node: Node, kind: str) -> pb.AnchorVerdict:
    with node.store.read() as tx:
        state = _state(node, tx, kind)
    sizes, objections = [0], []

    def check(note: str) -> tuple[bool, str]:
        try:
            checkpoint = Checkpoint.read(note)
            with node.store.read() as tx:
                checkpoints.check_own(node, tx, checkpoint)
        except Refusal as refusal:
            objections.append(refusal.reason)
            return False, refusal.reason
        sizes.append(checkpoint.size)
        return True, "ok"

    origin = origin_of(node.key.public_key)
    try:
        ok, reason = _use(node, kind, lambda anchor: verdict(anchor.verify_chain(origin, check)))
    except Exception as error:
        ok, reason = False, f"it cannot be read: {_trouble(node, kind, error)}"
    if ok and objections:
        ok, reason = False, objections[0]
    elif ok and max(sizes) < state.size:
        ok, reason = False, f"it does not give back the checkpoint of {state.size} that it took"
    return pb.AnchorVerdict(
        name=_name(node, kind), ok=ok, reason=reason, reference=state.reference, size=max(sizes)
    )


def read_back(node: Node) -> list[pb.AnchorVerdict]:
    """Checks every anchor against the history. It blocks until the slowest has answered."""
    from concurrent.futures import ThreadPoolExecutor  # It is slow to import.

    with ThreadPoolExecutor(len(KINDS)) as threads:
        kinds = [kind for kind in KINDS if _is_set(kind, node)]
        return list(threads.map(partial(_read_back, node), kinds))
