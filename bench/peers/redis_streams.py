"""Redis Streams with a consumer group: XADD, XREADGROUP, then the result and XACK in one trip."""

from functools import partial
from typing import Any

import orjson
import redis
import redis.asyncio
import uvloop
from redis.utils import HIREDIS_AVAILABLE

from bench import measure
from bench.measure import Round
from bench.peers.signed import signed_job, verified
from bench.workload import BULK, RESULT

assert HIREDIS_AVAILABLE

STREAM = "work"
GROUP = "workers"
# One command, so that no pipeline object is built for it. Faster here than MULTI.
FINISH = "redis.call('SET', KEYS[2], ARGV[3]) return redis.call('XACK', KEYS[1], ARGV[1], ARGV[2])"


class Streams:
    def __init__(self, port: int) -> None:
        self._options: dict[str, Any] = {"host": "127.0.0.1", "port": port, "protocol": 2}
        with redis.Redis(**self._options) as client:
            client.xgroup_create(STREAM, GROUP, mkstream=True)
            self._finish = client.script_load(FINISH)

    def _finishing(self, entry: tuple[bytes, dict[bytes, bytes]]) -> tuple[Any, ...]:
        key = f"result:{verified(entry[1][b'job'])['id']}"
        return self._finish, 2, STREAM, key, GROUP, entry[0], orjson.dumps(RESULT)

    def blocking(self, callers: int, seconds: float) -> Round:
        def lifecycle(client: Any) -> None:
            client.xadd(STREAM, {"job": signed_job()})
            [(_, [entry])] = client.xreadgroup(GROUP, "worker", {STREAM: ">"}, count=1)
            assert client.evalsha(*self._finishing(entry)) == 1

        clients = [
            redis.Redis(**self._options, single_connection_client=True) for _ in range(callers)
        ]
        try:
            return measure.threads([partial(lifecycle, client) for client in clients], seconds)
        finally:
            for client in clients:
                client.close()

    def concurrent(self, callers: int, seconds: float) -> Round:
        async def lifecycle(client: Any) -> None:
            await client.xadd(STREAM, {"job": signed_job()})
            [(_, [entry])] = await client.xreadgroup(GROUP, "worker", {STREAM: ">"}, count=1)
            assert await client.evalsha(*self._finishing(entry)) == 1

        return uvloop.run(self._tasks(lifecycle, callers, seconds, 1))

    def pipelined(self, callers: int, seconds: float) -> Round:
        async def lifecycles(client: Any) -> None:
            pipe = client.pipeline(transaction=False)
            for _ in range(BULK):
                pipe.xadd(STREAM, {"job": signed_job()})
            await pipe.execute()
            [(_, entries)] = await client.xreadgroup(GROUP, "worker", {STREAM: ">"}, count=BULK)
            jobs = [verified(fields[b"job"]) for _, fields in entries]
            pipe.mset({f"result:{job['id']}": orjson.dumps(RESULT) for job in jobs})
            pipe.xack(STREAM, GROUP, *(id for id, _ in entries))
            assert (await pipe.execute())[1] == BULK

        return uvloop.run(self._tasks(lifecycles, callers, seconds, BULK))

    async def _tasks(self, work: Any, callers: int, seconds: float, each: int) -> Round:
        # A connection each, and no timer on every read: both are faster than the defaults.
        clients: list[Any] = [
            redis.asyncio.Redis(**self._options, single_connection_client=True, socket_timeout=None)
            for _ in range(callers)
        ]
        try:
            for client in clients:
                await client.ping()
            return await measure.tasks([partial(work, c) for c in clients], seconds, each)
        finally:
            for client in clients:
                await client.aclose()
