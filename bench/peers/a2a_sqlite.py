"""An agent on the A2A SDK's own request handler and SQLite task store, and the client of any agent.

The store is tuned: WAL, and one connection, so that writers queue and never meet a lock. Like a
hub, it syncs three writes for each lifecycle: submitted, working and completed.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from functools import partial
from typing import Any

# As the hub has it. The SDK reads this when it is imported.
os.environ["OTEL_INSTRUMENTATION_A2A_SDK_ENABLED"] = "false"

import httpx
import uvicorn
import uvloop
from a2a import types as a2a
from a2a.client import A2ACardResolver, Client, ClientConfig, ClientFactory
from a2a.helpers import new_task_from_user_message, new_text_message
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import DatabaseTaskStore, TaskUpdater
from sqlalchemy import event
from sqlalchemy.ext.asyncio import create_async_engine
from starlette.applications import Starlette

from bench import measure, servers
from bench.measure import Round
from bench.workload import RESULT, TASK


def concurrent(url: str, callers: int, seconds: float) -> Round:
    """Each caller sends a message with the official client, and waits for the completed task."""

    async def lifecycle(client: Client) -> None:
        message = new_text_message(TASK, role=a2a.Role.ROLE_USER)
        async for answer in client.send_message(a2a.SendMessageRequest(message=message)):
            task = answer.task
        assert task.status.state == a2a.TaskState.TASK_STATE_COMPLETED
        [part] = task.artifacts[0].parts if task.artifacts else task.status.message.parts
        assert part.text == RESULT["text"]

    async def run() -> Round:
        async with AsyncExitStack() as stack:
            # A connection each: one pool of 64 would cost the client more than the server's work.
            connections = [
                await stack.enter_async_context(
                    httpx.AsyncClient(trust_env=False, verify=False, timeout=60)
                )
                for _ in range(callers)
            ]
            card = await A2ACardResolver(connections[0], url).get_agent_card()
            configs = [ClientConfig(streaming=False, httpx_client=http) for http in connections]
            clients = [ClientFactory(config).create(card) for config in configs]
            return await measure.tasks([partial(lifecycle, c) for c in clients], seconds)

    return uvloop.run(run())


@contextmanager
def running() -> Iterator[str]:
    """Yields the agent's URL."""
    port = servers.free_port()
    with servers.scratch() as folder:
        command = [sys.executable, "-m", __name__, str(port), str(folder / "tasks.db")]
        with servers.process(command):
            servers.await_port(port)
            yield f"http://127.0.0.1:{port}"


class _Research(AgentExecutor):
    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.message is not None
        task = new_task_from_user_message(context.message)
        await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        await updater.start_work()
        # In the last status, since an artifact would cost a fourth write.
        await updater.complete(updater.new_agent_message([a2a.Part(text=RESULT["text"])]))

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        raise NotImplementedError


async def _serve(port: int, path: str) -> None:
    engine = create_async_engine(
        f"sqlite+aiosqlite:///{path}", pool_size=1, max_overflow=0, pool_reset_on_return=None
    )

    @event.listens_for(engine.sync_engine, "connect")
    def tune(connection: Any, _: Any) -> None:
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=FULL")

    store = DatabaseTaskStore(engine)
    await store.initialize()
    modes = ["text/plain"]
    card = a2a.AgentCard(
        name="research",
        description="Compares things.",
        version="1",
        capabilities=a2a.AgentCapabilities(streaming=True),
        default_input_modes=modes,
        default_output_modes=modes,
    )
    card.skills.add(id="compare", name="compare", description=card.description, tags=["research"])
    card.supported_interfaces.add(
        url=f"http://127.0.0.1:{port}/", protocol_binding="JSONRPC", protocol_version="1.0"
    )
    handler = DefaultRequestHandler(_Research(), store, card)
    app = Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")])
    config = uvicorn.Config(
        app, port=port, log_level="error", access_log=False, ws="none", timeout_keep_alive=75
    )
    await uvicorn.Server(config).serve()


if __name__ == "__main__":
    uvloop.run(_serve(int(sys.argv[1]), sys.argv[2]))
