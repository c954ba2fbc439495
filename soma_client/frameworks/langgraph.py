"""Makes a worker's handler of a LangGraph graph.

A compiled graph hides its models and tools in its nodes, so they are built with `on_gateway` and
`soma_tools`, which find the job when they are called.
"""

import json
from collections.abc import Callable, Iterable
from typing import Any

from soma.extras import missing_extra

try:
    import httpx2
    from langchain_core.messages import BaseMessage
    from langchain_core.runnables import RunnableConfig
    from langchain_core.runnables.config import merge_configs
    from langchain_core.tools import BaseTool, StructuredTool
    from langgraph.pregel import Pregel
    from langgraph.types import Command
except ImportError as error:
    raise ImportError(missing_extra("this adapter", "langgraph")) from error

from soma_client.api.session import new_token
from soma_client.frameworks.current import AsyncHandler, AsyncJob, prompt_of, result_of
from soma_client.frameworks.gateway import current_gateway, serving
from soma_client.frameworks.tools import NAMES, Team, functions
from soma_client.worker import Fail

# Each request's address is replaced before it is sent, so this one is never looked up.
_PLACEHOLDER = "http://gateway.invalid"


def _as_message(prompt: str) -> Any:
    return {"messages": [{"role": "user", "content": prompt}]}


def _answer(state: Any) -> Any:
    if not isinstance(state, dict):
        return state
    if state.get("structured_response") is not None:
        return state["structured_response"]
    messages = state.get("messages")
    return str(messages[-1].text) if messages and isinstance(messages[-1], BaseMessage) else state


def handler(
    graph: Pregel[Any, Any, Any, Any],
    *,
    provider: str | None = None,
    input: Callable[[str], Any] = _as_message,
    output: Callable[[Any], Any] = _answer,
    config: RunnableConfig | None = None,
    **options: Any,
) -> AsyncHandler:
    """Returns a handler that runs `graph` for each job. `options` are those of `ainvoke`.

    `input` makes the first state from the prompt, and `output` the result from the last state.
    """
    if graph.interrupt_before_nodes or graph.interrupt_after_nodes:
        raise ValueError("a breakpoint would end the job half-way; call `interrupt` in its place")

    async def handle(job: AsyncJob) -> Any:
        # Each run starts from the top, so it must not find an earlier run's checkpoints.
        thread: RunnableConfig = {"configurable": {"thread_id": f"{job.id}-{new_token()}"}}
        settings: dict[str, Any] = options | {"config": merge_configs(config, thread)}
        async with serving(job, provider):
            state = await graph.ainvoke(input(await prompt_of(job)), **settings)
            while isinstance(state, dict) and (interrupts := state.get("__interrupt__")):
                if not graph.checkpointer:
                    raise Fail("the graph needs a checkpointer to go on from `interrupt`")
                answers = {each.id: await job.ask(_question(each.value)) for each in interrupts}
                state = await graph.ainvoke(Command(resume=answers), **settings)
            return result_of(output(state))

    return handle


def _question(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(result_of(value), ensure_ascii=False)


def soma_tools(team: Team = (), tools: Iterable[str] = NAMES) -> list[BaseTool]:
    """Returns the tools to delegate, ask, remember and recall, for a model and its `ToolNode`."""
    return [StructuredTool.from_function(coroutine=each) for each in functions(team, tools)]


def on_gateway() -> dict[str, Any]:
    """Returns the arguments that make a `ChatOpenAI` call with the key of whichever job uses it."""
    return {
        "base_url": _PLACEHOLDER,
        "api_key": "each job has its own",
        "http_client": httpx2.Client(transport=_ToGateway(), trust_env=False),
        "http_async_client": httpx2.AsyncClient(transport=_ToGateway(), trust_env=False),
    }


class _ToGateway(httpx2.BaseTransport, httpx2.AsyncBaseTransport):
    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        return _readdress(request) or current_gateway().blocking_http.send(request, stream=True)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        return _readdress(request) or await current_gateway().http.send(request, stream=True)


def _readdress(request: httpx2.Request) -> httpx2.Response | None:
    """Returns a refusal if it cannot. The SDK would retry an exception, and hide its message."""
    try:
        url, key = current_gateway().address("openai")
    except Fail as failure:
        return httpx2.Response(400, json={"error": {"message": str(failure)}})
    request.url = httpx2.URL(url + request.url.raw_path.decode())
    request.headers["host"] = request.url.netloc.decode()
    request.headers["authorization"] = f"Bearer {key}"
    return None
