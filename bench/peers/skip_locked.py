"""A queue in one table: each of send, claim and complete is one prepared, autocommitted statement.

It keeps no history, and checks no id, budget or right.
"""

import asyncio
from typing import Any

import asyncpg
import orjson
import uvloop

from bench import measure
from bench.measure import Round
from bench.peers.signed import signed_job, verified
from bench.workload import RESULT, WORKER

TABLE = """
CREATE TABLE IF NOT EXISTS jobs (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    queue       text NOT NULL,
    state       smallint NOT NULL DEFAULT 0,
    attempt     smallint NOT NULL DEFAULT 0,
    lease_until timestamptz,
    job         bytea NOT NULL,
    result      bytea
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 10000);
CREATE INDEX IF NOT EXISTS jobs_ready ON jobs (queue, id) WHERE state = 0;
"""
SEND = "INSERT INTO jobs (queue, job) VALUES ($1, $2)"
CLAIM = """
UPDATE jobs SET state = 1, attempt = attempt + 1, lease_until = now() + interval '15 minutes'
WHERE id = (SELECT id FROM jobs WHERE queue = $1 AND state = 0
            ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING id, attempt, job
"""
COMPLETE = """
UPDATE jobs SET state = 2, result = $3 WHERE id = $1 AND attempt = $2 AND state = 1 RETURNING id
"""
# The same plans as Soma asks for: a queue's statistics mislead the planner.
SETTINGS = {
    "plan_cache_mode": "force_generic_plan",
    "enable_seqscan": "off",
    "enable_bitmapscan": "off",
    "jit": "off",
}


class Queue:
    """Callers share its connections in turn, in a way that costs less than asyncpg's pool."""

    def __init__(self, url: str, connections: int) -> None:
        self._loop = uvloop.new_event_loop()
        self._free: list[Any] = []
        self._places = asyncio.Semaphore(connections)
        for _ in range(connections):
            connecting = asyncpg.connect(url, server_settings=SETTINGS)
            connection = self._loop.run_until_complete(connecting)
            self._free.append(connection)
        self._loop.run_until_complete(connection.execute(TABLE))

    def concurrent(self, callers: int, seconds: float) -> Round:
        return self._loop.run_until_complete(measure.tasks([self._lifecycle] * callers, seconds))

    def close(self) -> None:
        for connection in self._free:
            self._loop.run_until_complete(connection.close())
        self._loop.close()

    async def _lifecycle(self) -> None:
        await self._run(SEND, WORKER, signed_job())
        while (claimed := await self._run(CLAIM, WORKER)) is None:
            pass
        verified(claimed["job"])
        assert await self._run(COMPLETE, claimed["id"], claimed["attempt"], orjson.dumps(RESULT))

    async def _run(self, statement: str, *arguments: Any) -> Any:
        async with self._places:
            connection = self._free.pop()
            row = await connection.fetchrow(statement, *arguments)
            self._free.append(connection)
        return row
