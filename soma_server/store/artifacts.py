"""Artifacts, kept in chunks so that no transaction holds a whole one, and who may read them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from soma.names import ANYONE
from soma_server.store.driver import Sql, insert_statement

_CARRY = "UPDATE artifact_links SET awaits = '' WHERE ref = ? AND awaits = ?"
# The recipient and holder of each envelope that awaits an artifact, unless the envelope is closed.
_RECEIVERS = (
    "SELECT DISTINCT CASE WHEN status IN ('held', 'queued', 'claimed', 'waiting')"
    " THEN recipient END, CASE WHEN status IN ('claimed', 'waiting') THEN holder END"
    " FROM artifact_links JOIN states ON seq = envelope JOIN envelopes USING (seq)"
    " WHERE ref = ? AND awaits = ?"
)


class Upload(NamedTuple):
    id: str
    size: int
    # Set once the upload is complete.
    ref: str | None
    # None while the upload holds the bytes of an artifact.
    discard_at: float | None


class Artifact(NamedTuple):
    upload: str
    size: int


class Chunk(NamedTuple):
    start: int
    digest: bytes
    data: bytes


class Artifacts:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def upload(self, id: str) -> Upload | None:
        rows = self._sql.rows("SELECT id, size, ref, discard_at FROM uploads WHERE id = ?", (id,))
        return Upload(*rows[0]) if rows else None

    def save_upload(self, upload: Upload) -> None:
        self._sql.write(
            "uploads",
            f"{insert_statement('uploads', Upload._fields)} ON CONFLICT (id) DO UPDATE"
            " SET size = excluded.size, ref = excluded.ref, discard_at = excluded.discard_at",
            [upload],
        )

    def add_chunk(self, upload: str, chunk: Chunk) -> None:
        self._sql.insert("chunks", ("upload", *Chunk._fields), [(upload, *chunk)])

    def chunk(self, upload: str, offset: int) -> Chunk | None:
        """Returns the last chunk that starts at or before `offset`."""
        rows = self._sql.rows(
            "SELECT start, digest, data FROM chunks WHERE upload = ? AND start <= ?"
            " ORDER BY start DESC LIMIT 1",
            (upload, offset),
        )
        return Chunk(*rows[0]) if rows else None

    def bytes_held(self) -> int:
        [(held,)] = self._sql.rows("SELECT sum(size) FROM uploads")
        return int(held or 0)

    def find(self, ref: str) -> Artifact | None:
        rows = self._sql.rows("SELECT upload, size FROM artifacts WHERE ref = ?", (ref,))
        return Artifact(*rows[0]) if rows else None

    def keep(self, ref: str, artifact: Artifact, now: float, *, public: bool) -> None:
        """Stores an artifact in place of any older copy, so that a new upload repairs damage."""
        if earlier := self.find(ref):
            self._discard_soon(earlier.upload)
        self.save_upload(Upload(*artifact, ref, None))
        self._sql.write(
            "artifacts",
            f"{insert_statement('artifacts', ('ref', 'upload', 'size', 'stored_at', 'public'))}"
            " ON CONFLICT (ref) DO UPDATE SET upload = excluded.upload,"
            " stored_at = excluded.stored_at, public = artifacts.public | excluded.public",
            [(ref, *artifact, now, int(public))],
        )

    def is_public(self, ref: str) -> bool:
        return bool(self._sql.rows("SELECT 1 FROM artifacts WHERE ref = ? AND public = 1", (ref,)))

    def next_to_discard(self, now: float) -> str | None:
        rows = self._sql.rows(
            "SELECT id FROM uploads WHERE discard_at <= ? ORDER BY discard_at LIMIT 1", (now,)
        )
        return rows[0][0] if rows else None

    def discard(self, upload: str, max_chunks: int) -> None:
        """Deletes some of an upload's chunks, and with the last of them the upload."""
        self._discard_soon(upload)
        starts = self._sql.rows(
            "SELECT upload, start FROM chunks WHERE upload = ? ORDER BY start LIMIT ?",
            (upload, max_chunks + 1),
        )
        self._sql.write(
            "chunks", "DELETE FROM chunks WHERE upload = ? AND start = ?", starts[:max_chunks]
        )
        if len(starts) <= max_chunks:
            self._sql.write("uploads", "DELETE FROM uploads WHERE id = ?", [(upload,)])

    def _discard_soon(self, upload: str) -> None:
        self._sql.write("uploads", "UPDATE uploads SET discard_at = 0 WHERE id = ?", [(upload,)])

    def has_reader(self, ref: str, agent: str) -> bool:
        query = "SELECT 1 FROM artifact_readers WHERE ref = ? AND agent = ?"
        return bool(self._sql.rows(query, (ref, agent)))

    def add_reader(self, refs: Iterable[str], agent: str) -> None:
        """Lets an agent read artifacts.

        Envelopes in which the agent had already named them now carry them, so the recipients and
        holders of those envelopes become readers too, and so on.
        """
        readers = [(ref, agent) for ref in refs]
        while readers:
            self._sql.insert("artifact_readers", ("ref", "agent"), readers, skip_existing=True)
            awaited = [(reader, self._sql.rows(_RECEIVERS, reader)) for reader in readers]
            self._sql.write("artifact_links", _CARRY, [reader for reader, rows in awaited if rows])
            readers = [
                (ref, name)
                for (ref, _), rows in awaited
                for name in {name for row in rows for name in row} - {None, ANYONE}
            ]

    def link(
        self,
        envelope: int,
        refs: Iterable[str],
        *,
        returned: bool,
        awaited: Mapping[str, str] = {},
        first: int = 0,
    ) -> None:
        """Attaches artifacts to an envelope, or to its result if they are `returned`.

        `awaited` maps each ref that the sender cannot read yet to the agent that must store it.
        Those that come later take their places from `first`.
        """
        self._sql.insert(
            "artifact_links",
            ("envelope", "returned", "place", "ref", "awaits"),
            [
                (envelope, int(returned), place, ref, awaited.get(ref, ""))
                for place, ref in enumerate(refs, first)
            ],
        )

    def returned_with(self, envelope: int) -> list[str]:
        rows = self._sql.rows(
            "SELECT ref FROM artifact_links WHERE envelope = ? AND returned = 1 ORDER BY place",
            (envelope,),
        )
        return [ref for (ref,) in rows]

    def on_offer_with(self, ref: str) -> list[str]:
        """Returns ids of queued envelopes that carry an artifact.

        Of envelopes that exactly the same agents may claim, only one is returned.
        """
        rows = self._sql.rows(
            "SELECT id FROM envelopes WHERE seq IN ("
            " SELECT max(seq) FROM artifact_links JOIN states ON seq = envelope"
            " WHERE ref = ? AND awaits = '' AND status = 'queued' GROUP BY mailbox, trail, ledger)",
            (ref,),
        )
        return [id for (id,) in rows]
