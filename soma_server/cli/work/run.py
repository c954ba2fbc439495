"""The command that runs any program under a budget."""

import logging
import shutil
import signal
import sys
import time
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from soma import Envelope
from soma.v1 import models
from soma.wording import plural
from soma_client import Client
from soma_server.cli import inputs, output
from soma_server.cli.app import FAILED, main
from soma_server.cli.connection import held_claim, hub_for_commands, open_hub
from soma_server.cli.work.idling import idling
from soma_server.cli.work.worker import gateway_options

DEFAULT_AGENT = "run"
# What a shell exits with if it finds no such program.
NOT_FOUND = 127
SETTLING_S = 1.0
NO_CALLS = (
    "no model call came through the gateway: it was asked for none, or refused them. If the command"
    " reached a model, it is signed in some other way, which no budget binds"
)


@main.command(context_settings={"allow_interspersed_args": False})
@click.argument("argv", nargs=-1, required=True, metavar="[--] COMMAND [ARGUMENT]...")
@click.option(
    "--max-cost", "max_cost_usd", type=inputs.USD, help="The most USD for all that it does."
)
@click.option("--max-calls", type=int, help="The most model calls, paid calls and children.")
@click.option("--timeout", "timeout_s", type=inputs.Seconds(0.001), help="The most seconds.")
@click.option("--task", help="What to call the run in lists.  [default: the program's name]")
@inputs.agent_option
@gateway_options
def run(
    argv: tuple[str, ...],
    agent: str | None,
    task: str | None,
    timeout_s: float | None,
    providers: tuple[str, ...],
    gateway: bool,
    **limits: Any,
) -> None:
    """Run a command, with its model calls under a budget. Print the cost, and exit as it did.

    The command's SDKs are pointed at the hub's gateway, and the providers' real keys are taken out
    of its environment. Inside a claim, the run is a child of that claim.
    """
    from soma_server.cli.work.running import Run

    if limits["max_cost_usd"] is None:
        _check_no_late_cap(argv)
    if not shutil.which(argv[0]):
        output.failure(f"cannot find a program to run named {argv[0]}", {})
        sys.exit(NOT_FOUND)
    held = held_claim()
    agent = agent or DEFAULT_AGENT
    # The arguments are not stored, since they may hold a prompt or a secret.
    name = Path(argv[0]).name
    members = {"sender": agent, "to": agent, "goal": f"Run {name}", "task": task or name}
    members |= {"parent_id": held[0]} if held else {}
    mandate = {limit: value for limit, value in limits.items() if value is not None}
    envelope = Envelope.from_dict(members | {"max_attempts": 1, "mandate": mandate or None})

    url, token = hub_for_commands()
    running = Run(argv, providers if gateway else None, timeout_s)
    # The terminal is the command's while it runs. After that, a wait for the hub needs a word.
    logging.getLogger("soma").addFilter(
        lambda entry: (
            entry.levelno >= logging.ERROR
            or (running.status is not None and "still trying" in entry.msg)
        )
    )
    hub = open_hub(agent, at=(url, token))
    with idling(hub, give_up=False) if held and held[2] == agent else nullcontext():
        found = _settled(hub, running.run(envelope, url, token))
    if running.status is None:
        output.say(f"soma: the command was stopped: {found.reason}", err=True)
    for line in _summary(found, gateway):
        output.say(f"soma: {line}", err=True)
    _exit_as(FAILED if running.status is None else running.status)


def _check_no_late_cap(argv: tuple[str, ...]) -> None:
    """All that follows the command is its own, so a cap that is typed there would bind nothing."""
    names = [word.partition("=")[0].replace("_", "-") for word in argv]
    # After `soma`, it is the option of a command such as `soma send`.
    if "--max-cost" in names and "soma" not in (Path(word).name for word in argv):
        raise click.UsageError(
            "--max-cost comes after the command, where it would cap nothing; put it first, as in"
            " `soma run --max-cost 2 -- COMMAND`"
        )


def _settled(hub: Client, id: str) -> models.GetResponse:
    """Reads the envelope, once any call that the command's end cut off has been charged."""
    until = time.monotonic() + SETTLING_S
    while (found := hub.get(id)).budget.reserved_usd and time.monotonic() < until:
        time.sleep(SETTLING_S / 20)
    return found


def _summary(found: models.GetResponse, gateway: bool) -> list[str]:
    money, used = found.budget, found.model_usage or []
    cost = f"spent {output.usd(money.spent_usd)}"
    if money.limit_usd is not None:
        cost += f" of {output.usd(money.limit_usd)}"
    if used:
        cost += f" in {plural(sum(each.calls for each in used), 'model call')}"
    if money.reserved_usd:
        cost += f", and {output.usd(money.reserved_usd)} is still reserved"
    lines = [f"{cost}; see `soma show {found.envelope.id}`"]
    return [NO_CALLS, *lines] if gateway and not used else lines


def _exit_as(status: int) -> None:
    click.get_current_context().close()
    if status == -signal.SIGINT:  # Only this makes a shell's loop stop too.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    sys.exit(status if status >= 0 else 128 - status)
