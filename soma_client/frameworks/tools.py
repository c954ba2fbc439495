"""The tools that an agent gets, as plain functions that any framework can describe.

Each gives a later run the same reply, so that the model's next request can be replayed.
"""

import json
from collections.abc import Awaitable, Callable, Iterable, Mapping
from functools import wraps
from typing import Any

from soma.refusal import Code, Refusal
from soma_client.frameworks.current import current_job, step
from soma_client.record_keys import digest
from soma_client.worker import ChildFailed

Team = Iterable[str] | Mapping[str, str]
Tool = Callable[..., Awaitable[str]]

NAMES = ("delegate", "ask", "remember", "recall")


def _spelt(value: Any) -> str:
    if isinstance(value, dict) and value.keys() == {"text"}:
        value = value["text"]
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _telling_the_model(tool: Tool) -> Tool:
    """The model can work round a refusal or a failed child, so neither ends the attempt."""

    @wraps(tool)
    async def told(*args: Any, **kwargs: Any) -> str:
        try:
            return await tool(*args, **kwargs)
        except ChildFailed as child:
            return f"The task for {child.to} is {child.status}: {child.reason}"
        except Refusal as refusal:
            if refusal.code in (Code.LEASE_LOST, Code.WRONG_STATE):
                raise
            return f"Refused: {refusal.reason}"

    return told


def _delegating(team: Team) -> Tool:
    roles = dict(team) if isinstance(team, Mapping) else dict.fromkeys(team, "")
    listed = "; ".join(f"{name} ({role})" if role else name for name, role in roles.items())

    async def soma_delegate(to: str, task: str) -> str:
        if to not in roles:  # The child would wait for a worker that never comes.
            return f"There is no agent {to}. There are: {listed}."
        return _spelt(await current_job().call(to, task))

    soma_delegate.__doc__ = (
        "Hands a task to another agent, and returns its result. The agent sees only the goal and"
        f" your words. `to` is one of: {listed}."
    )
    return soma_delegate


async def soma_ask(question: str) -> str:
    """Asks whoever ordered this work, and returns the answer. That may take long."""
    return _spelt(await current_job().ask(question))


async def soma_remember(fact: str) -> str:
    """Stores one self-contained fact, which other agents and later tasks can recall."""
    job = current_job()

    async def store() -> str:
        # The id covers a crash between the fact's commit and the step's.
        space, request_id = job.envelope.context_space, digest([job.id, fact])
        await job.hub.patient().remember(fact, space=space, request_id=request_id)
        return "Remembered."

    return str(await step("remember", fact, store))


async def soma_recall(query: str) -> str:
    """Returns the stored facts that best answer a question."""
    job = current_job()

    async def find() -> str:
        space, room = job.envelope.context_space, job.envelope.token_budget
        found = await job.hub.patient().recall(query, space=space, token_budget=room)
        return _spelt([fact.text for fact in found.facts]) if found.facts else "Nothing is known."

    return str(await step("recall", query, find))


def functions(team: Team, names: Iterable[str]) -> list[Tool]:
    """Returns the named tools. There is none to delegate with unless there is a team."""
    if isinstance(team, str) or isinstance(names, str):
        raise TypeError('team and tools are lists of names, such as ["ask"]')
    tools: dict[str, Tool] = {"ask": soma_ask, "remember": soma_remember, "recall": soma_recall}
    if team:
        tools["delegate"] = _delegating(team)
    wanted = set(names)
    if unknown := wanted - set(NAMES):
        raise ValueError(f"there is no tool {min(unknown)!r}; there are {', '.join(NAMES)}")
    return [_telling_the_model(tools[name]) for name in NAMES if name in wanted & tools.keys()]
