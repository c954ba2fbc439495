"""What steps, questions, output and keyed children share: an envelope's journal."""

from itertools import accumulate
from typing import Any

from soma import limits
from soma.names import label
from soma.refusal import too_large
from soma.v1 import envelope_pb2
from soma.wire import jsontext
from soma.work.journal import MIN_QUEUED_S, Journal
from soma.work.record import Record
from soma_server.service.engine import views
from soma_server.service.engine.batch import Batch


def of(record: Record) -> Journal:
    """The caller saves the record if it changes the journal."""
    if record.journal is None:
        record.journal = Journal()
    return record.journal


def make_resumable(batch: Batch, record: Record) -> Journal:
    """Exempts a record from its `ttl_s`, so that it can resume later. The caller saves it."""
    journal = of(record)
    if not journal.resumable:
        ttl_s = envelope_pb2.Envelope.FromString(batch.tx.queue.body(record)).ttl_s
        journal.queued_s, journal.since = max(MIN_QUEUED_S, ttl_s), batch.now
    return journal


def check_key(member: str, key: str) -> None:
    label(member, key, limits.MAX_KEY)


def read_json(request: Any, member: str, most: int) -> str:
    """A member's JSON text, checked. It is `null` if the member is absent."""
    text: str = getattr(request, member) or "null"
    if len(text.encode()) > most:
        raise too_large(member, most)
    jsontext.parse(text, member)
    return text


def count_fitting(sizes: list[int], limit: int) -> int:
    """How many items of these sizes go on a page. The first always does."""
    fitting = sum(total <= views.PAGE_BYTES for total in accumulate(sizes))
    return min(len(sizes), limit, max(1, fitting))
