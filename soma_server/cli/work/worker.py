"""The command that makes an agent of another command, or of an A2A agent."""

import functools
import logging
import os
from collections.abc import Callable
from typing import Any

import click

from soma_server.cli import inputs
from soma_server.cli.app import main
from soma_server.cli.connection import hub_for_commands, hub_key, own_key


def gateway_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `--provider` and `--no-gateway`."""
    choose = inputs.names_option(
        "--provider", "providers", help="The provider to use, where several speak one API."
    )
    leave = click.option(
        "--gateway/--no-gateway",
        default=True,
        help="Whether the command's model calls go through the hub.  [default: they do]",
    )

    @functools.wraps(function)
    def checked(**options: Any) -> Any:
        if options["providers"] and not options["gateway"]:
            raise click.UsageError("give --provider or --no-gateway, not both")
        return function(**options)

    return choose(leave(checked))


@main.command()
@inputs.required_agent_option
@click.option("--exec", "line", metavar="CMD", help="The shell command to run.")
@click.option("--a2a", "remote", metavar="URL", help="An A2A agent to hand the work to instead.")
@click.option(
    "--output",
    type=click.Choice(["text", "json"]),
    default="text",
    help='Whether CMD prints text, stored as {"text": ...}, or JSON.  [default: text]',
)
@click.option("--concurrency", type=int, default=1, help="Envelopes at once.  [default: 1]")
@click.option(
    "--timeout", "timeout_s", type=inputs.SECONDS, help="The most seconds for one attempt."
)
@click.option(
    "--lease", "lease_s", type=inputs.SECONDS, default=30, help="In seconds.  [default: 30]"
)
@gateway_options
def work(agent: str, line: str | None, remote: str | None, output: str, **options: Any) -> None:
    """Do an agent's work as it arrives, until SIGTERM or Ctrl-C.

    CMD gets the context on its standard input, and what it prints is the result. Inside it,
    `soma send` makes a child, and `soma spend` and `soma heartbeat` need no id. If the hub has a
    provider, its model calls go through the gateway, under the envelope's budget.

    The first signal lets running work finish. A second one ends it, and queues it again.
    """
    from soma_client.worker import Command, Fail, Job, Worker
    from soma_client.worker.llm import ProviderChoice

    gateway = {name: options.pop(name) for name in ("gateway", "providers")}
    if line and line.strip() and remote is None:
        handler = Command(line, json=output == "json", **gateway)
    elif remote is not None and line is None:
        from soma_server.transports import a2a

        handler = a2a.load("forward").Forwarder(
            remote, os.environ.get("SOMA_A2A_TOKEN", "").strip()
        )
    else:
        raise click.UsageError("give either --exec with a command, or --a2a with a URL")
    url, token = hub_for_commands()
    logging.getLogger("soma").setLevel(logging.INFO)
    unclear: list[ProviderChoice] = []

    async def handle(job: Job[Any]) -> Any:
        try:
            return await handler(job)
        except ProviderChoice as refusal:
            # Every envelope would fail the same way, so this one is handed back.
            unclear.append(refusal)
            worker.stop()
            raise Fail(refusal.reason, interrupted=True) from None

    key = own_key(agent)
    worker = Worker(handle, agent, url, key=key, token=token, hub_key=hub_key(), **options)
    worker.run()
    if unclear:
        raise unclear[0]
