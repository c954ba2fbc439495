"""Commands on schedules."""

from dataclasses import fields
from datetime import datetime
from typing import Any, BinaryIO

import click

from soma import Envelope, Mandate
from soma.accounting.standing import time_zone
from soma.v1 import models
from soma_server.cli import inputs, output
from soma_server.cli.app import command, main
from soma_server.cli.connection import open_hub
from soma_server.cli.work import envelopes

name_argument = click.argument("name")
# These are the hub's to fill in for each run, or are declared below.
_NOT_TAKEN = {"id", "parent_id", "goal", "task", "input", "mandate"}


def _other_options_of_send(function: Any) -> Any:
    members = {member.name for member in (*fields(Envelope), *fields(Mandate))}
    wanted = (members | {"file", "attach"}) - _NOT_TAKEN
    function.__click_params__ = [each for each in envelopes.send.params if each.name in wanted][
        ::-1
    ]
    return function


@main.group()
def schedules() -> None:
    """Have the hub send an envelope at set times."""


@command(group=schedules)
@name_argument
@click.option("--cron", help="Such as '0 3 * * *', which is 03:00 every day.")
@click.option("--tz", "timezone", help="The time zone of --cron.  [default: UTC]")
@click.option("--every", "every_s", type=inputs.DURATION, help="In place of --cron: such as 10m.")
@click.option("--overlap", is_flag=True, help="Send a tick even while the last run is open.")
@inputs.text_option("goal", "Why.")
@inputs.text_option("task", "What.")
@inputs.text_option("input", "Any JSON, for programs to read.")
@inputs.text_option("mandate", "The mandate as JSON. The options below add to it.")
@_other_options_of_send
def add(name: str, file: BinaryIO | None, every_s: float | None, **options: Any) -> None:
    """Add a schedule, or replace the one of that NAME.

    Its envelope is made as that of `soma send` is. Ticks are sent only while a hub runs.
    """
    timing = {member: options.pop(member) for member in ("cron", "timezone", "overlap")}
    if (timing["cron"] is None) == (every_s is None):
        raise click.UsageError("give either --cron or --every")
    attached = options.pop("attach")
    envelope = envelopes.build_envelope(file, options | {"parent_id": ""})
    hub = open_hub(None if envelope.leaves_to_hub("sender") else envelope.sender)
    envelope.cold_refs += [hub.put_artifact(each) for each in attached]
    added = hub.add_schedule(name, envelope, every_s=every_s, **timing)
    output.report(added, lambda: _said("replaced" if added.replaced else "added", added.schedule))


def _local(schedule: models.Schedule, at: float) -> str:
    return f"{datetime.fromtimestamp(at, time_zone(schedule.timezone)):%Y-%m-%d %H:%M:%S %Z}"


def _said(what: str, schedule: models.Schedule) -> str:
    if schedule.next_at is None:
        return f"{schedule.name} is {what}, and is paused"
    return f"{schedule.name} is {what}; its next tick is at {_local(schedule, schedule.next_at)}"


@command("list", group=schedules)
@inputs.agent_option
def list_schedules(agent: str | None) -> None:
    """Show each schedule, with its next time and its last outcome."""
    found = open_hub(agent).schedules()
    output.report({"schedules": found}, lambda: _table(found) if found else "No schedules.")


def _table(found: list[models.Schedule]) -> str:
    rows = [
        (
            each.name,
            f"{each.cron} ({each.timezone})" if each.cron else f"every {each.every_s:.10g}s",
            each.envelope.get("to", "*"),
            "paused" if each.next_at is None else _local(each, each.next_at),
            each.last_id or "",
            each.problem or each.last_status or "",
        )
        for each in found
    ]
    return output.table(("NAME", "WHEN", "TO", "NEXT", "LAST RUN", "OUTCOME"), rows)


@command(group=schedules)
@name_argument
@inputs.agent_option
def pause(name: str, agent: str | None) -> None:
    """Stop a schedule's ticks until it is resumed."""
    schedule = open_hub(agent).pause_schedule(name)
    output.report({"schedule": schedule}, lambda: f"{schedule.name} is paused")


@command(group=schedules)
@name_argument
@inputs.agent_option
def resume(name: str, agent: str | None) -> None:
    """Start a paused schedule again, from its next tick."""
    schedule = open_hub(agent).resume_schedule(name)
    output.report({"schedule": schedule}, lambda: _said("resumed", schedule))


@command(group=schedules)
@name_argument
@inputs.agent_option
def run(name: str, agent: str | None) -> None:
    """Send a schedule's envelope now, and print its id."""
    id = open_hub(agent).run_schedule(name)
    output.report({"id": id}, lambda: id)


@command(group=schedules)
@name_argument
@inputs.agent_option
def remove(name: str, agent: str | None) -> None:
    """Remove a schedule. What it has sent goes on."""
    removed = open_hub(agent).remove_schedule(name)
    said = f"{name} is removed" if removed else f"there is no schedule {name}"
    output.report({"removed": removed}, lambda: said)
