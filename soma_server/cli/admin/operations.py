"""Commands that retry work and watch a hub."""

from typing import Any

import click

from soma.v1 import models
from soma_server.cli import inputs, output
from soma_server.cli.app import command
from soma_server.cli.connection import open_hub
from soma_server.cli.work.payments import payment_option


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
    """Show each agent's open work, and the latest refusals."""
    found = open_hub(agent).activity(limit=limit)
    output.report(found, lambda: _described(found))


def _described(found: models.ActivityResponse) -> str:
    work = output.table(
        ("AGENT", "QUEUED", "OLDEST", "IN FLIGHT", "HELD"),
        (
            (a.agent, a.queued, f"{a.oldest_age_s:,.0f} s", a.in_flight, a.held)
            for a in found.agents
        ),
    )
    listed = sum(a.queued + a.in_flight + a.held for a in found.agents)
    if listed < found.total.queued + found.total.in_flight + found.total.held:
        work += "\n… and more; raise --limit"
    refusals = output.table(
        ("REFUSED AT", "OPERATION", "RULE", "AGENT"),
        ((output.moment(r.at), r.operation, r.rule, r.agent) for r in found.refusals),
    )
    return (work if found.agents else "No open work.") + (
        f"\n\n{refusals}" if found.refusals else ""
    )
