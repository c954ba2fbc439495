"""Shows what model calls cost."""

from collections.abc import Iterable, Sequence

import click

from soma.v1 import models
from soma_server.cli import inputs, output
from soma_server.cli.app import command
from soma_server.cli.connection import open_hub

HEADER = ("MODEL", "CALLS", "INPUT", "CACHED", "OUTPUT", "COST")


def _tokens(used: models.ModelUsage | models.ModelCall) -> Iterable[str]:
    return (f"{n:,}" for n in (used.input_tokens, used.cache_read_tokens, used.output_tokens))


def cells(used: models.ModelUsage) -> tuple[str, ...]:
    cost = output.usd(used.cost_usd)
    if used.estimated_usd:
        cost += f" ({output.usd(used.estimated_usd)} estimated)"
    name = f"{used.provider}/{used.model}".removeprefix("/")
    return name, f"{used.calls:,}", *_tokens(used), cost


def section(used: Sequence[models.ModelUsage] | None) -> str:
    """Returns a table by model to put after other output, or nothing if no model was called."""
    return f"\n\n{output.table(HEADER, map(cells, used))}" if used else ""


@command("model-calls")
@inputs.held_id_argument
@click.option("--limit", type=click.IntRange(1), default=100, show_default=True)
@inputs.agent_option
def model_calls(id: str, limit: int, agent: str | None) -> None:
    """List the calls that one envelope made through the gateway, oldest first."""

    def row(call: models.ModelCall) -> tuple[object, ...]:
        return (
            *(output.moment(call.started_at), call.attempt, f"{call.provider}/{call.model}"),
            *(call.http_status or "-", f"{call.duration_s:.2f}", *_tokens(call)),
            output.usd(call.cost_usd)
            + " (estimated)" * call.estimated
            + " (replayed)" * call.replayed,
        )

    header = ("AT", "ATTEMPT", "MODEL", "STATUS", "SECONDS", *HEADER[2:])
    found = open_hub(agent).model_calls(id, limit=limit + 1)
    output.report_list("calls", found, limit, lambda calls: output.table(header, map(row, calls)))
