"""Commands on budgets and the trees that share them."""

from typing import Any

import click

from soma.v1 import models
from soma_server.cli import inputs, output
from soma_server.cli.app import command
from soma_server.cli.connection import open_hub
from soma_server.cli.output import usd
from soma_server.cli.work import model_costs


@command()
@inputs.held_id_argument
@click.option("--amount", "amount_usd", type=inputs.USD, help="In USD.")
@click.option("--payee", help="Who is paid.")
@click.option("--calls", type=int, help="Calls to count against max_calls.")
@click.option("--request-id", help="An id of your own. Asking again with it is harmless.")
@inputs.agent_option
@inputs.lease_token_option
def spend(id: str, amount_usd: float | None, calls: int | None, **options: Any) -> None:
    """Ask for money from the budget of an envelope that you hold, before you spend it."""
    if amount_usd is None and calls is None:
        raise click.UsageError("give --amount, --calls or both")
    granted = open_hub(options["agent"]).spend(id, amount_usd or 0, calls=calls or 0, **options)
    left = usd(granted.budget.remaining_usd)
    output.report(granted, lambda: f"granted; {left} remains" if left else "granted; no limit")


@command()
@inputs.held_id_argument
@click.option("--amount", "amount_usd", type=inputs.USD, required=True, help="The most, in USD.")
@click.option("--payee", help="Who is paid.")
@click.option("--calls", type=int, default=0, help="Calls to count against max_calls.")
@click.option(
    "--ttl", "ttl_s", type=inputs.SECONDS, help="Seconds until all is charged.  [default: 900]"
)
@click.option("--request-id", help="An id of your own. Asking again with it is harmless.")
@inputs.agent_option
@inputs.lease_token_option
def reserve(id: str, **options: Any) -> None:
    """Set money aside for a cost that is known only afterwards, and print what `settle` takes."""
    reserved = open_hub(options["agent"]).reserve(id, **options)
    output.report(reserved, lambda: reserved.reservation)


@command()
@click.argument("reservation")
@click.option("--amount", "amount_usd", type=inputs.USD, help="The true cost, in USD.")
@click.option("--estimated", is_flag=True, help="The cost is unknown, so charge all of it.")
@inputs.agent_option
def settle(reservation: str, **options: Any) -> None:
    """Charge the true cost of a reservation, and return the rest to the budget."""
    if options["estimated"] == (options["amount_usd"] is not None):
        raise click.UsageError("give either --amount or --estimated")
    settled = open_hub(options["agent"]).settle(reservation, **options)
    left = usd(settled.budget.remaining_usd)
    output.report(settled, lambda: f"settled; {left} remains" if left else "settled; no limit")


@command()
@click.argument("id")
@inputs.text_option("reason", "Why.")
@inputs.agent_option
def approve(id: str, reason: str | None, agent: str | None) -> None:
    """Let a held envelope go ahead. `soma list --status held` shows them."""
    output.report_move(id, open_hub(agent).approve(id, reason or "", agent))


@command()
@click.argument("id")
@inputs.agent_option
def route(id: str, agent: str | None) -> None:
    """Assign a `*` envelope to the cheapest able agent, and say why not the others."""
    routed = open_hub(agent).route(id, agent)
    passed_over = output.table(("NOT", "WHY"), ((r.agent, r.reason) for r in routed.rejected))
    output.report(routed, lambda: routed.reason + (f"\n\n{passed_over}" if routed.rejected else ""))


@command()
@click.argument("id")
@click.option("--limit", type=int, help="The most envelopes to list.  [default: 1000]")
@inputs.agent_option
def tree(id: str, limit: int | None, agent: str | None) -> None:
    """Show who did what under an envelope, with the money at each node."""
    found = open_hub(agent).tree(id, limit=limit)
    output.report(found, lambda: _drawn(found))


def _drawn(found: models.TreeResponse) -> str:
    last_child = {node.parent_id: node.id for node in found.nodes}
    stems = {found.nodes[0].id: ""}
    rows = []
    for node in found.nodes:
        branch = ""
        if node.id not in stems:
            last = last_child[node.parent_id] == node.id
            branch = stems[node.parent_id] + ("└ " if last else "├ ")
            stems[node.id] = stems[node.parent_id] + ("  " if last else "│ ")
        money = node.budget
        sums = (money.limit_usd, money.spent_usd, money.reserved_usd, money.remaining_usd)
        status = output.status_text(node.status, money.approval_usd)
        cells = (node.agent, status, *(usd(each) or "-" for each in sums))
        rows.append((branch + node.id, *cells, output.one_line(node.task, 40)))
    header = ("ID", "AGENT", "STATUS", "LIMIT", "SPENT", "RESERVED", "REMAINS", "TASK")
    unlisted = found.size - len(found.nodes)
    more = f"\n… and {unlisted:,} more" if unlisted else ""
    return output.table(header, rows) + more + model_costs.section(found.nodes[0].usage.model)


@command()
@click.option("--agent", help="Only this agent's.")
@click.option("--since", help="Unix seconds or ISO 8601, to the hour.")
@click.option("--until", help="Likewise.")
@click.option("--period", help="hour, day, month or total, in UTC.  [default: day]")
def usage(agent: str | None, **options: Any) -> None:
    """Report usage and spending by agent and period.

    SPENT has the calls through the gateway, which also follow by model. The resources and their
    COST are as workers reported them, and are apart from that. HUB is the price of the work that
    the hub measured of its own, which no budget pays. PRICES is what the agent charged for
    completed work. TOTAL is SPENT, COST and PRICES together, as the console shows it.
    """
    used = open_hub(agent).usage(agent, **options)
    header = ("PERIOD", "AGENT", "DONE", "SPENT", "TOKENS", "CPU S", "BYTES", "WRITES", "CALLS")
    rows = [
        (
            *(row.period, row.agent, row.completed),
            usd(spent),
            *(told.tokens, f"{told.cpu_seconds:.2f}", told.bytes_out, told.storage_writes),
            *(told.external_calls, usd(row.usage.reported_usd), usd(row.usage.measured_usd)),
            *(usd(row.prices_usd), usd(spent + row.usage.reported_usd + row.prices_usd)),
        )
        for row in used.rows
        for told in [row.usage.reported]
        for spent in [row.spent_usd + sum(each.cost_usd for each in row.usage.model)]
    ]
    text = output.table((*header, "COST", "HUB", "PRICES", "TOTAL"), rows) if rows else "No usage."
    if by_model := [
        (row.period, row.agent, *model_costs.cells(each))
        for row in used.rows
        for each in row.usage.model
    ]:
        text += "\n\n" + output.table(("PERIOD", "AGENT", *model_costs.HEADER), by_model)
    output.report(used, lambda: text)
