"""When each envelope of a tree changed state and called models."""

from soma.accounting import money
from soma.v1 import delegation_pb2 as pb
from soma.work.journal import OUTPUT
from soma.work.lifecycle import Move
from soma.work.record import Record
from soma_server.service.engine import results
from soma_server.service.engine.snapshot import Snapshot
from soma_server.service.engine.views import STATUS_NUMBERS

# For one envelope.
MAX_CHANGES = 200
# For one reply.
MAX_MODEL_CALLS = 2000
MAX_OUTPUT_BYTES = 1 << 19
_CHANGES = [move for move in Move if move not in (Move.ROUTE, Move.RELEASE)]
_CALL_MEMBERS = ("model", "started_at", "duration_s", "input_tokens", "output_tokens")


class Timelines:
    """Fills in the timelines of one reply, within its limits."""

    def __init__(self, view: Snapshot) -> None:
        self._tx = view.tx
        self._calls_left, self._bytes_left = MAX_MODEL_CALLS, MAX_OUTPUT_BYTES

    def fill(self, timeline: pb.Timeline, record: Record) -> None:
        changes = self._tx.search.changes(record.seq, _CHANGES, MAX_CHANGES + 1)
        timeline.more = len(changes) > MAX_CHANGES
        if timeline.more:  # The last one says how it stands.
            changes[MAX_CHANGES - 1 :] = self._tx.search.changes(record.seq, _CHANGES, 1, last=True)
        for _, at, move, status in changes:
            timeline.changes.add(at=at, move=move, status=STATUS_NUMBERS[status])
        if record.ledger and record.ledger.gateway_attempts:
            self._fill_calls(timeline, record)
        if record.journal and record.journal.outputs and self._bytes_left > 0:
            self._fill_output(timeline, record)

    def _fill_calls(self, timeline: pb.Timeline, record: Record) -> None:
        calls = self._tx.model_calls.of(record.seq, 0, self._calls_left + 1)
        timeline.more |= len(calls) > self._calls_left
        for call in calls[: self._calls_left]:
            timeline.model_calls.add(
                cost_usd=money.usd(call.cost),
                estimated=bool(call.estimated),
                replayed=bool(call.replayed),
                **{name: getattr(call, name) for name in _CALL_MEMBERS},
            )
        self._calls_left -= len(timeline.model_calls)

    def _fill_output(self, timeline: pb.Timeline, record: Record) -> None:
        latest = self._tx.search.changes(record.seq, [OUTPUT], 1, last=True)
        result = results.released(record)
        for event in self._tx.history.events_at(seq for seq, *_ in latest):
            if text := result and result.late_text(event):
                timeline.output = text
                self._bytes_left -= len(text)
