"""Makes a worker's handler of an agent of the OpenAI Agents SDK."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from soma.extras import missing_extra

try:
    from agents import Agent, Model, OpenAIProvider, RunConfig, Runner, function_tool
    from agents.run_config import CallModelData
    from openai import AsyncOpenAI
except ImportError as error:
    raise ImportError(missing_extra("this adapter", "openai-agents")) from error

from soma_client.frameworks.current import AsyncHandler, AsyncJob, is_approved, prompt_of, result_of
from soma_client.frameworks.gateway import current_gateway, serving
from soma_client.frameworks.tools import NAMES, Team, functions
from soma_client.worker import Fail


def handler(
    agent: Agent[Any],
    *,
    team: Team = (),
    tools: Iterable[str] = NAMES,
    provider: str | None = None,
    run_config: RunConfig | None = None,
    **options: Any,
) -> AsyncHandler:
    """Returns a handler that runs `agent` for each job. `options` are those of `Runner.run`."""
    added = [function_tool(function) for function in functions(team, tools)]
    equipped = agent.clone(tools=[*agent.tools, *added])

    async def handle(job: AsyncJob) -> Any:
        async with serving(job, provider):
            settings: dict[str, Any] = options | {"run_config": on_gateway(run_config)}
            run = await Runner.run(equipped, await prompt_of(job), **settings)
            while run.interruptions:
                state = run.to_state()
                for call in run.interruptions:
                    approved = await is_approved(call.name or "a tool", call.arguments)
                    (state.approve if approved else state.reject)(call)
                run = await Runner.run(equipped, state, **settings)
            return result_of(run.final_output)

    return handle


def on_gateway(run_config: RunConfig | None = None) -> RunConfig:
    """Returns a copy of a run's settings whose models have the current job's key."""
    config, gateway = run_config or RunConfig(), current_gateway()
    url, key = gateway.address("openai")
    client = AsyncOpenAI(base_url=url, api_key=key, http_client=gateway.http)

    def checked(call: CallModelData[Any]) -> Any:
        # This sees every agent before its model is called, those behind a handoff too.
        if isinstance(config.model or call.agent.model, Model):
            raise Fail(
                f"the model of {call.agent.name} has a client of its own, which would go round the"
                " gateway; give the model's name in its place"
            )
        own_filter = config.call_model_input_filter
        return own_filter(call) if own_filter else call.model_data

    models = OpenAIProvider(openai_client=client, use_responses_websocket=False)
    return replace(config, model_provider=models, call_model_input_filter=checked)
