"""Makes a worker's handler of a pydantic-ai agent."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from soma.extras import missing_extra

try:
    from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, FunctionToolset
    from pydantic_ai.capabilities import ResolveModelId
    from pydantic_ai.models import Model, infer_model
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.providers import Provider
    from pydantic_ai.providers.anthropic import AnthropicProvider
    from pydantic_ai.providers.openai import OpenAIProvider
except ImportError as error:
    raise ImportError(missing_extra("this adapter", "pydantic-ai")) from error

from soma_client.frameworks.current import AsyncHandler, AsyncJob, is_approved, prompt_of, result_of
from soma_client.frameworks.gateway import current_gateway, serving
from soma_client.frameworks.tools import NAMES, Team, functions
from soma_client.worker import Fail

_APIS = {
    "openai": "openai",
    "openai-chat": "openai",
    "openai-responses": "openai",
    "anthropic": "anthropic",
}


def handler(
    agent: Agent[Any, Any],
    *,
    team: Team = (),
    tools: Iterable[str] = NAMES,
    provider: str | None = None,
    **options: Any,
) -> AsyncHandler:
    """Returns a handler that runs `agent` for each job. `options` are those of `Agent.run`."""
    model = options.pop("model", agent.model)
    options["toolsets"] = [*options.get("toolsets", ()), FunctionToolset(functions(team, tools))]
    # This covers the models that capabilities name, such as fallbacks.
    resolver = ResolveModelId[Any](lambda _, name: on_gateway(name))
    options["capabilities"] = [*options.get("capabilities", ()), resolver]

    async def handle(job: AsyncJob) -> Any:
        async with serving(job, provider):
            settings: dict[str, Any] = options | {"model": model and on_gateway(model)}
            run = await agent.run(await prompt_of(job), **settings)
            while isinstance(run.output, DeferredToolRequests):
                settings["message_history"] = run.all_messages()
                run = await agent.run(deferred_tool_results=await _decided(run.output), **settings)
            return result_of(run.output)

    return handle


async def _decided(requests: DeferredToolRequests) -> DeferredToolResults:
    if requests.calls:
        raise Fail(f"nothing runs the external tool {requests.calls[0].tool_name}", final=True)
    results = DeferredToolResults()
    for call in requests.approvals:
        approved = await is_approved(call.tool_name, call.args_as_json_str())
        results.approvals[call.tool_call_id] = approved
    return results


def on_gateway(model: Model | str) -> Model:
    """Returns a copy of a model that calls through the gateway, with the current job's key."""
    if isinstance(model, str):
        return infer_model(model, _provider)
    if not isinstance(model, OpenAIChatModel | OpenAIResponsesModel | AnthropicModel):
        raise Fail(f"a {type(model).__name__} cannot call through the gateway")
    api = "anthropic" if isinstance(model, AnthropicModel) else "openai"
    host = urlsplit(model.base_url).hostname
    if host != f"api.{api}.com" and not current_gateway().provider:
        # Its prompts must not go to another company just because that one speaks the same API.
        raise Fail(f"the model is at {host}; name the hub's provider for that with `provider=`")
    kind: Any = type(model)
    copy: Model = kind(
        model.model_name, provider=_provider(api), profile=model.profile, settings=model.settings
    )
    return copy


def _provider(prefix: str) -> Provider[Any]:
    if prefix not in _APIS:
        raise Fail(f"the gateway has no {prefix}: models; use one of {', '.join(_APIS)}")
    gateway = current_gateway()
    url, key = gateway.address(_APIS[prefix])
    kind = AnthropicProvider if prefix == "anthropic" else OpenAIProvider
    return kind(base_url=url, api_key=key, http_client=gateway.http)
