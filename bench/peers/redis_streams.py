"""Redis Streams with a consumer group: XADD, XREADGROUP, then the result and XACK in one trip."""

from collections.abc import Iterator
from contextlib import contextmanager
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
# The same, and then the next entry's id and job.
FINISH_AND_READ = """
redis.call('SET', KEYS[2], ARGV[3])
assert(redis.call('XACK', KEYS[1], ARGV[1], ARGV[2]) == 1)
local entry = redis.call(
  'XREADGROUP', 'GROUP', ARGV[1], 'worker', 'COUNT', 1, 'STREAMS', KEYS[1], '>')[1][2][1]
return {entry[1], entry[2][2]}
"""


def _finishing(id: bytes, job: bytes) -> tuple[Any, ...]:
    """The arguments of either script."""
    return 2, STREAM, f"result:{verified(job)['id']}", GROUP, id, orjson.dumps(RESULT)


class Streams:
    def __init__(self, port: int) -> None:
        self._options: dict[str, Any] = {"host": "127.0.0.1", "port": port, "protocol": 2}
        with redis.Redis(**self._options) as client:
            client.xgroup_create(STREAM, GROUP, mkstream=True)
            self._finish = client.script_load(FINISH)
            self._finish_and_read = client.script_load(FINISH_AND_READ)

    def blocking(self, callers: int, seconds: float) -> Round:
        def lifecycle(client: Any) -> None:
            client.xadd(STREAM, {"job": signed_job()})
            [(_, [(id, fields)])] = client.xreadgroup(GROUP, "worker", {STREAM: ">"}, count=1)
            assert client.evalsha(self._finish, *_finishing(id, fields[b"job"])) == 1

        return self._threads(lifecycle, callers, seconds)

    def blocking_chained(self, callers: int, seconds: float) -> Round:
        def lifecycle(client: Any) -> None:
            client.xadd(STREAM, {"job": signed_job()})
            held.append(client.evalsha(self._finish_and_read, *_finishing(*held.pop())))

        with self._holding(callers) as held:
            return self._threads(lifecycle, callers, seconds)

    def chained(self, callers: int, seconds: float) -> Round:
        """Two round trips: XADD, then the result, XACK and XREADGROUP in one."""

        async def lifecycle(client: Any) -> None:
            await client.xadd(STREAM, {"job": signed_job()})
            held.append(await client.evalsha(self._finish_and_read, *_finishing(*held.pop())))

        with self._holding(callers) as held:
            return uvloop.run(self._tasks(lifecycle, callers, seconds, 1))

    @contextmanager
    def _holding(self, count: int) -> Iterator[list[tuple[bytes, bytes]]]:
        """Entries that have been read, each an id and a job. What is left of them is finished."""
        client: Any
        with redis.Redis(**self._options) as client:
            for _ in range(count):
                client.xadd(STREAM, {"job": signed_job()})
            [(_, entries)] = client.xreadgroup(GROUP, "worker", {STREAM: ">"}, count=count)
            held = [(id, fields[b"job"]) for id, fields in entries]
            yield held
            client.xack(STREAM, GROUP, *(id for id, _ in held))

    def concurrent(self, callers: int, seconds: float) -> Round:
        async def lifecycle(client: Any) -> None:
            await client.xadd(STREAM, {"job": signed_job()})
            [(_, [(id, fields)])] = await client.xreadgroup(GROUP, "worker", {STREAM: ">"}, count=1)
            assert await client.evalsha(self._finish, *_finishing(id, fields[b"job"])) == 1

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

    def _threads(self, work: Any, callers: int, seconds: float) -> Round:
        clients = [
            redis.Redis(**self._options, single_connection_client=True) for _ in range(callers)
        ]
        try:
            return measure.threads([partial(work, client) for client in clients], seconds)
        finally:
            for client in clients:
                client.close()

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
