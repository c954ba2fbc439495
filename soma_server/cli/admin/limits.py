"""Commands on the operator's limits."""

import re
from typing import Any

import click

from soma.v1 import models
from soma_server.cli import output
from soma_server.cli.app import command, main
from soma_server.cli.connection import open_hub
from soma_server.cli.output import usd

_UNITS_S = {
    **dict.fromkeys(("s", "sec", "second"), 1),
    **dict.fromkeys(("m", "min", "minute"), 60),
    **dict.fromkeys(("h", "hr", "hour"), 3600),
    **dict.fromkeys(("d", "day"), 86_400),
}
_UNIT_NAMES: dict[float, str] = {1: "s", 60: "min", 3600: "hour", 86_400: "day"}

name_argument = click.argument("name", required=False)
hub_option = click.option("--hub", is_flag=True, help="The whole hub, in place of NAME.")


@main.group()
def limits() -> None:
    """Cap what an agent or the hub may spend, and how much or how fast an agent works."""


def _parse_budget(_: click.Context, __: click.Parameter, text: str | None) -> dict[str, Any]:
    if text is None:
        return {}
    amount, slash, period = text.partition("/")
    try:
        if slash:
            return {"budget_usd": float(amount.removeprefix("$")), "period": period}
    except ValueError:
        pass
    raise click.BadParameter("write USD and a period, as in 500/month, 100/week or 20/day")


def _parse_rate(_: click.Context, __: click.Parameter, text: str | None) -> dict[str, Any]:
    if text is None:
        return {}
    found = re.fullmatch(
        r"([0-9]{1,9})/([0-9]{1,9}(?:\.[0-9]+)?)?([a-z]+)", "".join(text.lower().split())
    )
    # Only a word can be plural, since `ms` does not mean minutes.
    unit = found and (found[3].removesuffix("s") if len(found[3]) > 2 else found[3])
    if not found or unit not in _UNITS_S:
        raise click.BadParameter("write a whole number and a period, as in 60/min, 5/s or 100/10m")
    return {"rate": int(found[1]), "rate_period_s": float(found[2] or 1) * _UNITS_S[unit]}


def _check_subject(name: str | None, hub: bool) -> None:
    if bool(name) == hub:
        raise click.UsageError("give either an agent's NAME or --hub")


@command("set", group=limits)
@name_argument
@hub_option
@click.option(
    "--budget",
    metavar="USD/PERIOD",
    callback=_parse_budget,
    help="Such as 500/month, 100/week or 20/day.",
)
@click.option("--tz", "timezone", help="The time zone in which periods begin.  [default: UTC]")
@click.option("--max-in-flight", type=int, help="The most envelopes worked on at once. 0 pauses.")
@click.option(
    "--rate", metavar="N/PERIOD", callback=_parse_rate, help="The most attempts started, as 60/min."
)
def set_limit(
    name: str | None, hub: bool, budget: dict[str, Any], rate: dict[str, Any], **options: Any
) -> None:
    """Set an agent's limits, over all its workers. What is not given stays as it was.

    A budget also covers every tree whose root the agent sends. A change keeps what was spent in the
    current period.
    """
    _check_subject(name, hub)
    if not (budget or rate or options["max_in_flight"] is not None):
        raise click.UsageError("give --budget, --max-in-flight or --rate")
    limit = open_hub().set_limit(name, hub=hub, **budget, **rate, **options)
    output.report({"limit": limit}, lambda: _table([limit]))


@command("list", group=limits)
def list_limits() -> None:
    """Show each limit, with what is used and left."""
    found = open_hub().limits()
    output.report({"limits": found}, lambda: _table(found) if found else "No limits.")


def _table(found: list[models.Limit]) -> str:
    return "\n\n".join(filter(None, (_budgets(found), _work_limits(found))))


def _work_limits(found: list[models.Limit]) -> str:
    rows = [
        (
            limit.agent,
            limit.in_flight,
            "" if limit.max_in_flight is None else limit.max_in_flight,
            _rate(limit),
        )
        for limit in found
        if limit.in_flight is not None
    ]
    return output.table(("NAME", "IN FLIGHT", "MAX IN FLIGHT", "RATE"), rows) if rows else ""


def _rate(limit: models.Limit) -> str:
    if not (limit.rate and limit.rate_period_s):
        return ""
    unit = _UNIT_NAMES.get(limit.rate_period_s, f"{limit.rate_period_s:.10g}s")
    return f"{limit.rate}/{unit}"


def _budgets(found: list[models.Limit]) -> str:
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
    header = ("NAME", "BUDGET", "SPENT", "RESERVED", "REMAINS", "RENEWS", "ZONE")
    return output.table(header, rows) if rows else ""


@command(group=limits)
@name_argument
@hub_option
@click.option("--budget", is_flag=True, help="Remove the budget, and leave the rest.")
@click.option("--max-in-flight", is_flag=True, help="Likewise.")
@click.option("--rate", is_flag=True, help="Likewise.")
def remove(name: str | None, hub: bool, **parts: bool) -> None:
    """Remove an agent's limits or the hub's, and forget what was counted under them."""
    _check_subject(name, hub)
    only = [part for part, chosen in parts.items() if chosen]
    removed = open_hub().remove_limit(name, hub=hub, only=only)
    whose, what = name or "the hub", ", ".join(only) or "limit"
    said = f"the {what} of {whose} is removed" if removed else f"{whose} has no {what}"
    output.report({"removed": removed}, lambda: said)
