"""What each call that may run in a shared batch is expected to need. See `catalog.PARALLEL`."""

from typing import Any

from soma.names import fold
from soma_server.service.engine.calls import Call
from soma_server.store.parallel import Plan


def nothing(plan: Plan, call: Call[Any]) -> None:
    """For a call that needs no lock."""


def envelope(plan: Plan, call: Call[Any]) -> None:
    plan.ids.add(call.request.id)


def ending(plan: Plan, call: Call[Any]) -> None:
    """For a call that may free a place under its agent's limit."""
    plan.ids.add(call.request.id)
    if agent := _likely_agent(call):
        plan.agents.add(agent)


def send(plan: Plan, call: Call[Any]) -> None:
    plan.sends += 1
    plan.ids.add(call.prepared.members["id"])
    if call.prepared.parent_id:
        plan.ids.add(call.prepared.parent_id)


def claim(plan: Plan, call: Call[Any]) -> None:
    request, agent = call.request, _likely_agent(call)
    if agent:
        plan.agents.add(agent)
    if request.HasField("id"):
        plan.ids.add(request.id)
        return
    if request.lease_token:
        plan.leases.add(request.lease_token)
    if request.below:
        plan.ids.add(request.below)
    elif agent and not request.repeat_only:
        plan.claims[agent] += 1


def grant(plan: Plan, call: Call[Any]) -> None:
    plan.ids.add(call.request.id)
    if call.request.request_id:
        plan.requests.add((call.request.id, call.rpc.name, call.request.request_id))


def step(plan: Plan, call: Call[Any]) -> None:
    plan.ids.add(call.request.id)
    plan.entries.add((call.request.id, "step", call.request.key))


def emitted(plan: Plan, call: Call[Any]) -> None:
    plan.ids.add(call.request.id)
    if call.request.key:
        plan.entries.add((call.request.id, "output", call.request.key))


def settlement(plan: Plan, call: Call[Any]) -> None:
    plan.reservations.add(call.request.reservation)


def model_call(plan: Plan, call: Call[Any]) -> None:
    plan.ids.add(call.request.lease.envelope_id)


def model_call_in_flight(plan: Plan, call: Call[Any]) -> None:
    plan.ids.add(call.request.envelope_id)


def _likely_agent(call: Call[Any]) -> str:
    """The access rule has not run yet, so this is only a guess."""
    return call.agent or fold(call.request.agent or call.credential.agent)
