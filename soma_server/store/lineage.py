"""Which hub's store this is, where it was migrated to, and the restores that it came through."""

import hashlib
import os

from soma_server.store.driver import Sql


class Lineage:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def store_id(self) -> str:
        """Returns an id that the store shares only with its backups and migrated copies."""
        [(secret,)] = self._sql.rows("SELECT secret FROM history_secret")
        return hashlib.sha256(b"soma store id\n" + bytes(secret)).hexdigest()[:32]

    def migrated_to(self) -> str | None:
        found = self._sql.rows("SELECT url FROM migrated_to")
        return str(found[0][0]) if found else None

    def set_migrated_to(self, url: str | None) -> None:
        self._sql.write("migrated_to", "DELETE FROM migrated_to", [()])
        self._sql.insert("migrated_to", ("url",), [(url,)] if url else [])

    def record_restore(self) -> None:
        self._sql.insert("restores", ("tag",), [(os.urandom(5).hex(),)])
        self._sql.write(
            "restored_partitions",
            "INSERT INTO restored_partitions (restore, partition, issued)"
            " SELECT (SELECT max(number) FROM restores), partition, issued FROM fact_partitions",
            [()],
        )
        # Any authorisation in the copy may have been settled after the copy was made.
        self._sql.write(
            "payments",
            "UPDATE payments SET doubts = 1"
            " WHERE state IN ('authorized', 'pending') AND doubts = 0",
            [()],
        )

    def suffix(self) -> str:
        """Returns the suffix of new cursors, which names the last restore. Empty before one."""
        found = self._sql.rows("SELECT tag FROM restores ORDER BY number DESC LIMIT 1")
        return f"-{found[0][0]}" if found else ""
