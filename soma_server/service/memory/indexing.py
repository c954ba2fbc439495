"""Indexes stored facts again: their terms after an upgrade, and their vectors on request."""

from functools import partial
from typing import TYPE_CHECKING

from soma.refusal import invalid, quoted
from soma.v1 import memory_pb2 as pb
from soma_server.memory.facts import PreparedFact
from soma_server.service import access
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, handles
from soma_server.service.engine.node import Node
from soma_server.service.engine.periodic import periodic
from soma_server.service.memory.runtime import Memory
from soma_server.store.driver import StoreError
from soma_server.store.facts.derived import StalePage

if TYPE_CHECKING:
    from soma_server.service.engine.core import Engine

# A page is written in one batch, so it is small enough not to hold up other calls.
PAGE = 100
PAGES_AT_OPENING = 20
ROWS_CHECKED = 2_000
FACTS_EMBEDDED = 64


def _next_page(node: Node) -> tuple[StalePage, list[PreparedFact]] | None:
    with node.store.read() as tx:
        page = tx.facts.stale_page(PAGE)
    if page is None:
        return None
    from soma_server.memory.analysis import prepare

    return page, prepare(list(page.facts.values()))


def _begin(node: Node) -> bool:
    """Indexes a small store before the hub opens, and returns whether any facts are left.

    Those that are left keep their old terms meanwhile, which find them nearly as well.
    """
    for _ in range(PAGES_AT_OPENING):
        if not (analysed := _next_page(node)):
            return False
        try:
            with node.store.write() as tx:
                tx.facts.refresh(*analysed)
        except StoreError:
            break  # A hub opens even on a full disk. The task tries again, and reports it.
    return True


@periodic("indexing", every_s=1.0, wanted=_begin)
def index_again(engine: "Engine") -> bool:
    if analysed := _next_page(engine.node):
        engine.transact(lambda batch: batch.tx.facts.refresh(*analysed))
    return analysed is not None


@handles("embed_facts", access.operator)
def embed_facts(batch: Batch, call: Call[pb.EmbedFactsRequest]) -> pb.EmbedFactsResponse:
    cursor = call.request.cursor or "0"
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) <= 18):
        raise invalid("cursor", f"{quoted(cursor)} is not a cursor that this hub gave out")
    if not batch.tx.facts.unembedded("", int(cursor), 1):
        return pb.EmbedFactsResponse(cursor=cursor)
    embedder = call.ask("model", batch.node.part(Memory).required_model)
    checked = batch.tx.facts.unembedded(embedder.name, int(cursor), ROWS_CHECKED)
    texts = dict([(row, text) for row, text in checked if text is not None][:FACTS_EMBEDDED])
    embedded = 0
    if texts:
        vectors = call.ask(tuple(texts), partial(embedder.embed, list(texts.values())))
        embedded = batch.tx.facts.replace_vectors(
            embedder.name, dict(zip(texts, vectors, strict=True))
        )
    if len(texts) == FACTS_EMBEDDED:
        return pb.EmbedFactsResponse(embedded=embedded, cursor=str(max(texts)), more=True)
    last = str(checked[-1][0]) if checked else cursor
    return pb.EmbedFactsResponse(embedded=embedded, cursor=last, more=len(checked) == ROWS_CHECKED)
