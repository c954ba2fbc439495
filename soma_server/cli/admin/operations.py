"""Commands that retry work and watch a hub."""

from typing import Any

import click

from soma.v1 import models
from soma.work.record import Reason
from soma_server.cli import inputs, output
from soma_server.cli.app import command
from soma_server.cli.connection import open_hub
from soma_server.cli.work.payments import payment_option

_REASONS: dict[str, str] = {
    Reason.NOT_DUE: "not yet due",
    Reason.BACKOFF: "backing off",
    Reason.ORDER_KEY: "behind an order key",
    Reason.BUDGET: "over a budget",
    Reason.MAX_IN_FLIGHT: "over max in flight",
    Reason.RATE: "over the rate",
    Reason.PEER: "for the peer",
    Reason.NO_WORKER: "with no worker",
    Reason.BACKLOG: "next for a worker",
}


@command()
@click.argument("id")
@inputs.agent_option
@click.option("--lease-token", help="For a child, the token of the lease on its parent.")
@payment_option
def retry(id: str, **options: Any) -> None:
    """Send failed or expired work again, and print the copy's id.

    The copy gets a new time to live, and what is left of the budget.
    """
    sent = open_hub(options["agent"]).retry(id, **options)
    output.report(sent, lambda: sent.id)
    for warning in () if output.wants_json() else sent.warnings:
        output.say(f"warning: {warning}", err=True)


@command()
@click.option("--limit", type=int, help="The most agents, and refusals, to list.  [default: 100]")
@inputs.agent_option
def activity(limit: int | None, agent: str | None) -> None:
    """Show each agent's open work, why it waits, and the latest refusals."""
    found = open_hub(agent).activity(limit=limit)
    output.report(found, lambda: _described(found))


def _why(agent: models.AgentActivity) -> str:
    reasons = sorted(agent.wait_reasons.items(), key=lambda item: (-item[1], item[0]))
    return ", ".join(f"{count:,} {_REASONS.get(reason, reason)}" for reason, count in reasons)


def _described(found: models.ActivityResponse) -> str:
    work = output.table(
        ("AGENT", "QUEUED", "OLDEST", "IN FLIGHT", "HELD", "SUSPENDED", "WHY QUEUED"),
        (
            (a.agent, a.queued, f"{a.oldest_age_s:,.0f} s", a.in_flight, a.held, a.waiting, _why(a))
            for a in found.agents
        ),
    )
    listed = sum(a.queued + a.in_flight + a.held + a.waiting for a in found.agents)
    total = found.total
    if listed < total.queued + total.in_flight + total.held + total.waiting:
        work += "\n… and more; raise --limit"
    refusals = output.table(
        ("REFUSED AT", "OPERATION", "RULE", "AGENT"),
        ((output.moment(r.at), r.operation, r.rule, r.agent) for r in found.refusals),
    )
    return (work if found.agents else "No open work.") + (
        f"\n\n{refusals}" if found.refusals else ""
    )
