"""The time at which a server was last known to be up (its pulse), and recent outages."""

from soma.work.outages import Outage
from soma_server.store.driver import Sql


class Outages:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def any_lease_is_held(self) -> bool:
        query = "SELECT 1 FROM states WHERE status = 'claimed' AND lease_token > '' LIMIT 1"
        return bool(self._sql.rows(query))

    def pulse(self) -> float:
        """Returns when a server last wrote its pulse, or 0."""
        return next((at for (at,) in self._sql.rows("SELECT at FROM server_pulse")), 0.0)

    def set_pulse(self, at: float) -> None:
        self._sql.write(
            "server_pulse",
            "INSERT INTO server_pulse (one, at) VALUES (1, ?)"
            " ON CONFLICT (one) DO UPDATE SET at = excluded.at",
            [(at,)],
        )

    def until(self, now: float, *, served: bool) -> list[Outage]:
        """Returns the outages that ended by `now`. A clock that stepped back leaves later ones."""
        query = "SELECT began_at, ended_at FROM outages WHERE served = ? AND ended_at <= ?"
        return [Outage(*row) for row in self._sql.rows(query, (int(served), now))]

    def add(self, outage: Outage, *, served: bool) -> None:
        columns = (*Outage._fields, "served")
        self._sql.insert("outages", columns, [(*outage, int(served))], skip_existing=True)

    def drop_before(self, cutoff: float, *, served: bool) -> None:
        statement = "DELETE FROM outages WHERE served = ? AND ended_at < ?"
        self._sql.write("outages", statement, [(int(served), cutoff)])
