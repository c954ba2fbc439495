"""Finds what may be pruned, and erases it."""

from collections.abc import Sequence
from typing import NamedTuple

from soma_server.store.driver import Row, Sql


class Candidate(NamedTuple):
    seq: int
    id: str
    sent_at: float
    # The bytes of its body and its result.
    size: int


_CANDIDATES = (
    "SELECT seq, id,"
    " (SELECT at FROM events WHERE envelope = envelopes.seq ORDER BY events.seq LIMIT 1),"
    " octet_length(body) + coalesce(octet_length(result), 0)"
    " FROM envelopes JOIN states USING (seq)"
)


class Retention:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def spared(self, after_seq: int, limit: int) -> list[Candidate]:
        """Returns envelopes that an earlier pruning had to keep."""
        some = "SELECT seq FROM spared WHERE seq > ? ORDER BY seq LIMIT ?"
        query = f"{_CANDIDATES} WHERE seq IN ({some}) ORDER BY seq"
        return [Candidate(*row) for row in self._sql.rows(query, (after_seq, limit))]

    def unseen(self, limit: int) -> list[Candidate]:
        """Returns the oldest envelopes that pruning has not looked at."""
        [(reached,)] = self._sql.rows("SELECT coalesce(max(reached), 0) FROM pruning")
        query = f"{_CANDIDATES} WHERE seq > ? ORDER BY seq LIMIT ?"
        return [Candidate(*row) for row in self._sql.rows(query, (reached, limit))]

    def reach(self, seq: int, spared: Sequence[int]) -> None:
        self._sql.write(
            "pruning",
            "INSERT INTO pruning (one, reached) VALUES (1, ?)"
            " ON CONFLICT (one) DO UPDATE SET reached = excluded.reached",
            [(seq,)],
        )
        self._sql.insert("spared", ("seq",), [(each,) for each in spared])

    def moved_after(self, seqs: Sequence[int], cutoff: float) -> set[int]:
        rows = self._sql.rows_for("SELECT envelope, at FROM events WHERE envelope = ?", seqs)
        return {seq for seq, at in rows if at > cutoff}

    def in_outbox(self, seqs: Sequence[int]) -> set[int]:
        rows = self._sql.rows_for("SELECT envelope FROM outbox WHERE envelope = ?", seqs)
        return {seq for (seq,) in rows}

    def erase(self, seqs: Sequence[int]) -> None:
        """Erases these envelopes' contents. The caller clears `states` by saving the records."""
        rows = [(seq,) for seq in seqs]
        write = self._sql.write
        self._sql.update("envelopes", ("body",), "seq", [(b"", seq) for seq in seqs])
        write(
            "events",
            "UPDATE events SET reason = '', output = NULL"
            " WHERE envelope = ? AND (reason <> '' OR output IS NOT NULL)",
            rows,
        )
        write("artifact_links", "DELETE FROM artifact_links WHERE envelope = ?", rows)
        write("model_calls", "DELETE FROM model_calls WHERE envelope = ?", rows)
        write("tree_costs", "DELETE FROM tree_costs WHERE envelope = ?", rows)
        write("provider_ids", "DELETE FROM provider_ids WHERE envelope = ?", rows)
        write("spared", "DELETE FROM spared WHERE seq = ?", rows)
        # Facts that are still withheld belong to a result that was given up.
        write(
            "withheld_facts",
            "DELETE FROM withheld_facts WHERE source = (SELECT id FROM envelopes WHERE seq = ?)",
            rows,
        )

    def artifacts(self, after_ref: str, limit: int) -> list[Row]:
        """Returns each artifact's ref, last upload time, and one envelope that carries it."""
        return self._sql.rows(
            "SELECT ref, stored_at, (SELECT envelope FROM artifact_links"
            " WHERE artifact_links.ref = artifacts.ref AND awaits = '' LIMIT 1)"
            " FROM artifacts WHERE ref > ? ORDER BY ref LIMIT ?",
            (after_ref, limit),
        )

    def drop_artifacts(self, refs: Sequence[str]) -> None:
        """Deletes artifacts. Their chunks are discarded later, a few at a time."""
        rows = [(ref,) for ref in refs]
        upload = "SELECT upload FROM artifacts WHERE ref = ?"
        self._sql.write("uploads", f"UPDATE uploads SET discard_at = 0 WHERE id = ({upload})", rows)
        self._sql.write("artifacts", "DELETE FROM artifacts WHERE ref = ?", rows)
        self._sql.write("artifact_readers", "DELETE FROM artifact_readers WHERE ref = ?", rows)
