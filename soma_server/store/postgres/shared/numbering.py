"""Gives a shared batch's events and inbox positions their numbers, in the order of the commits.

These statements go with the COMMIT, behind a lock that it releases. So the history has no gap, and
a reader who sees a number has been able to see every lower one.
"""

from collections.abc import Callable, Collection, Sequence

from soma.history.commitments import SALT_SIZE
from soma.names import ANYONE
from soma.work.record import Record
from soma_server.store.driver import Row
from soma_server.store.history import SealedRow
from soma_server.store.postgres.sql import PostgresSql

COMMIT_LOCK = "SELECT 1 FROM pg_advisory_xact_lock('events'::regclass::oid::bigint)"

# The bounds of how many events may overtake a batch without a conflict. It sends that many salts.
MIN_SLACK, MAX_SLACK = 256, 8192

_LAST_EVENT = "(SELECT coalesce(max(seq), 0) AS last FROM events) AS head"
# A repeat of a claim, made at another hub meanwhile, would leave one token with two leases.
_CHECK = (
    "SELECT last, confirm(last = ? OR (last <= ? AND NOT EXISTS (SELECT FROM states"
    f" WHERE status = 'claimed' AND lease_token = ANY (?) AND seq <> ALL (?)))) FROM {_LAST_EVENT}"
)
_GIVEN = SealedRow._fields[1:]
# The hub gives what a commitment hashes after its salt and number: see `commitments.unnumbered`.
_ADD_EVENTS = (
    f"INSERT INTO events (seq, {', '.join(_GIVEN)}) SELECT last + n, {', '.join(_GIVEN[:-1])},"
    f" sha256(substr(?, ((last + n - ?) * {SALT_SIZE} + 1)::int, {SALT_SIZE})"
    f" || int8send(last + n) || commitment) FROM {_LAST_EVENT},"
    f" unnest({', '.join('?' * len(_GIVEN))}) WITH ORDINALITY AS new ({', '.join(_GIVEN)}, n)"
)
_COUNT_POSITIONS = (
    "WITH counted AS (INSERT INTO inbox_counter (one, last_position) VALUES (1, ?)"
    " ON CONFLICT (one) DO UPDATE"
    " SET last_position = inbox_counter.last_position + excluded.last_position"
    " RETURNING last_position - ? AS shift)"
)
_SHIFT = "UPDATE {} SET position = position + shift FROM counted WHERE shift > 0 AND seq = ANY (?)"
_SHIFT_STATES = f"{_COUNT_POSITIONS} {_SHIFT.format('states')}"
_SHIFT_BOTH = (
    f"{_COUNT_POSITIONS}, offered AS ({_SHIFT.format('offers')}) {_SHIFT.format('states')}"
)


class Numbering:
    def __init__(self, sql: PostgresSql) -> None:
        self._sql = sql
        # How many events overtook the last batch.
        self.shift = 0
        self._slack = float(MIN_SLACK)

    def widen(self) -> None:
        """After a commit that failed, perhaps for lack of salts."""
        self._slack = min(MAX_SLACK, 4 * self._slack)

    def add_events(
        self,
        events: Sequence[Row],
        salts: Callable[[int, int], bytes],
        leases: Collection[str],
        held: Collection[int],
    ) -> None:
        """`leases` are tokens that were found on no envelopes but those `held`."""
        first, slack = events[0][0], int(self._slack)

        def note_shift(rows: list[Row]) -> None:
            self.shift = rows[0][0] - (first - 1)
            self._slack = min(MAX_SLACK, max(MIN_SLACK, 4 * self.shift, 0.99 * self._slack))

        check = (first - 1, first - 1 + slack, [*leases] or [""], [*held] if leases else [0])
        self._sql.pipeline.add(_CHECK, check, note_shift)
        leading = (salts(first, len(events) + slack), first)
        self._sql.write_columns("events", _ADD_EVENTS, _GIVEN, [e[1:] for e in events], leading)

    def add_positions(self, placed: Collection[Record], last_read: int) -> None:
        last = max(record.position for record in placed)
        keys = [record.seq for record in placed]
        offered = [record.seq for record in placed if record.mailbox == ANYONE]
        if offered:
            self._sql.pipeline.add(_SHIFT_BOTH, (last - last_read, last, offered, keys))
        else:
            self._sql.pipeline.add(_SHIFT_STATES, (last - last_read, last, keys))
