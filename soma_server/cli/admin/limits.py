"""Commands on the operator's limits."""

import click

from soma.v1 import models
from soma_server.cli import output
from soma_server.cli.app import command, main
from soma_server.cli.connection import open_hub
from soma_server.cli.output import usd

name_argument = click.argument("name", required=False)
hub_option = click.option("--hub", is_flag=True, help="The whole hub, in place of NAME.")


@main.group()
def limits() -> None:
    """Cap what an agent, or the whole hub, may spend in a day, a week or a month."""


def _parse_budget(_: click.Context, __: click.Parameter, text: str) -> tuple[float, str]:
    amount, slash, period = text.partition("/")
    try:
        if slash:
            return float(amount.removeprefix("$")), period
    except ValueError:
        pass
    raise click.BadParameter("write USD and a period, as in 500/month, 100/week or 20/day")


def _check_subject(name: str | None, hub: bool) -> None:
    if bool(name) == hub:
        raise click.UsageError("give either an agent's NAME or --hub")


@command("set", group=limits)
@name_argument
@hub_option
@click.option(
    "--budget",
    required=True,
    metavar="USD/PERIOD",
    callback=_parse_budget,
    help="Such as 500/month, 100/week or 20/day.",
)
@click.option("--tz", "timezone", help="The time zone in which periods begin.  [default: UTC]")
def set_limit(name: str | None, hub: bool, budget: tuple[float, str], timezone: str | None) -> None:
    """Set the standing budget of an agent, which also covers every tree whose root it sends.

    A change keeps what was spent in the current period.
    """
    _check_subject(name, hub)
    amount, period = budget
    limit = open_hub().set_limit(name, hub=hub, budget_usd=amount, period=period, timezone=timezone)
    output.report({"limit": limit}, lambda: _table([limit]))


@command("list", group=limits)
def list_limits() -> None:
    """Show each limit, with what is used and left."""
    found = open_hub().limits()
    output.report({"limits": found}, lambda: _table(found) if found else "No limits.")


def _table(found: list[models.Limit]) -> str:
    rows = [
        (
            "(hub)" if limit.hub else limit.agent,
            f"{usd(budget.limit_usd)}/{budget.period}",
            *map(usd, (budget.spent_usd, budget.reserved_usd, budget.remaining_usd)),
            output.moment(budget.renews_at),
            budget.timezone,
        )
        for limit in found
        if (budget := limit.budget)
    ]
    return output.table(("NAME", "BUDGET", "SPENT", "RESERVED", "REMAINS", "RENEWS", "ZONE"), rows)


@command(group=limits)
@name_argument
@hub_option
def remove(name: str | None, hub: bool) -> None:
    """Remove a limit, and forget what was spent under it."""
    _check_subject(name, hub)
    removed = open_hub().remove_limit(name, hub=hub)
    whose = name or "the hub"
    said = f"the limit of {whose} is removed" if removed else f"{whose} has no limit"
    output.report({"removed": removed}, lambda: said)
