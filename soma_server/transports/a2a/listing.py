"""A page of tasks, the most recently changed first."""

import asyncio

from a2a.types import ListTasksRequest, ListTasksResponse
from a2a.utils.constants import DEFAULT_LIST_TASKS_PAGE_SIZE
from a2a.utils.task import validate_page_size

from soma.v1 import work_pb2
from soma.wire import a2a
from soma_server.service.engine.views import PAGE_BYTES
from soma_server.transports.a2a import tasks
from soma_server.transports.a2a.exchange import Exchange

# A filtered page ends early after this many reads of the hub's list.
MAX_READS = 20


async def page_of(exchange: Exchange, params: ListTasksRequest) -> ListTasksResponse:
    size = params.page_size if params.HasField("page_size") else DEFAULT_LIST_TASKS_PAGE_SIZE
    validate_page_size(size)
    after = params.status_timestamp_after.ToMicroseconds()
    listed = ListTasksResponse(page_size=size)
    statuses = [status for status, state in tasks.STATES.items() if state == params.status]
    asked = work_pb2.ListRequest(to=exchange.agent, cursor=params.page_token, by_last_event=True)
    if len(statuses) == 1:
        asked.status = statuses[0]  # type: ignore[assignment]
    for _ in range(MAX_READS):
        asked.limit = size - len(listed.tasks)
        page = await exchange.call("list", asked)
        ids = (each.id for each in page.envelopes)
        wanted = [id for id in ids if params.context_id in ("", a2a.context_of(id))]
        for found in await asyncio.gather(*map(exchange.get, wanted)):
            status = tasks.status_of(found)
            if params.status in (0, status.state) and status.timestamp.ToMicroseconds() >= after:
                history, artifacts = params.history_length, params.include_artifacts
                listed.tasks.append(
                    await tasks.task_of(
                        exchange, found, history=history, artifacts=artifacts, room=0
                    )
                )
        asked.cursor = listed.next_page_token = page.cursor if page.more else ""
        if not page.more or len(listed.tasks) == size or listed.ByteSize() > PAGE_BYTES:
            break
    # A question from below a task changes its status, and is no event of its own.
    listed.tasks.sort(key=lambda task: -task.status.timestamp.ToMicroseconds())
    listed.total_size = len(listed.tasks)
    return listed
