"""Text analysis and recall as a hub runs them: loaded only when first used."""

import threading
from collections.abc import Sequence
from datetime import tzinfo
from typing import TYPE_CHECKING

from soma.extras import missing_extra
from soma.memory.facts import NewFact
from soma.names import fold, label
from soma.refusal import Code, Refusal, invalid
from soma_server.memory.facts import Embedder, PreparedFact, Reader, Window
from soma_server.service.engine.node import Node
from soma_server.service.engine.periodic import PeriodicTasks
from soma_server.store import Transaction

if TYPE_CHECKING:
    from soma_server.memory.recall import Recalled
    from soma_server.memory.vectors import VectorIndex

DEFAULT_SPACE = "default"


def space_name(member: str, space: str) -> str:
    return fold(label(member, space)) if space else DEFAULT_SPACE


class Memory:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._vectors: VectorIndex | None = None
        self._loading = threading.Lock()
        # Each analysis takes the interpreter from the batches, so few run at once.
        self.analysing = threading.Semaphore(2)
        # Whether the analyser is loaded, and there is no model to run.
        self.warm = False

    def analyse(self, facts: Sequence[NewFact]) -> list[PreparedFact]:
        from soma_server.memory.analysis import prepare

        vectors = self._model()
        return prepare(facts, vectors.embedder if vectors else None)

    def required_model(self) -> Embedder:
        if vectors := self._model():
            return vectors.embedder
        raise invalid("embeddings", "this hub has no model; run it with SOMA_EMBEDDINGS=1")

    def recall(
        self,
        tx: Transaction,
        query: str,
        reader: Reader,
        window: Window,
        limit: int,
        abstain: bool,
        zone: tzinfo,
    ) -> list["Recalled"]:
        from soma_server.memory.recall import recall

        now = self._node.clock() if window.as_of is None else window.as_of
        index = tx.facts.index(reader, window, self._node.clock())
        return recall(
            index, query, now=now, limit=limit, abstain=abstain, meanings=self._model(), zone=zone
        )

    def _model(self) -> "VectorIndex | None":
        if not self._node.settings.embeddings:
            self.warm = True
            return None
        with self._loading:
            self._vectors = self._vectors or self._load(self._node.settings.embeddings)
        return self._vectors

    def _load(self, model: str) -> "VectorIndex":
        problems = self._node.part(PeriodicTasks).problems
        try:
            from soma_server.memory.embeddings import OnnxEmbedder
            from soma_server.memory.vectors import VectorIndex

            vectors = VectorIndex(OnnxEmbedder(model))
        except Exception as error:
            missing = isinstance(error, ImportError)
            advice = missing_extra("it", "embeddings") if missing else "check SOMA_EMBEDDINGS"
            refusal = Refusal(
                Code.UNAVAILABLE, "embeddings", f"{model} did not load ({error}); {advice}"
            )
            problems["embeddings"] = refusal.reason
            raise refusal from None
        problems.pop("embeddings", None)
        return vectors
