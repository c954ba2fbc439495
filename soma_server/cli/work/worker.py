"""The command that makes an agent of another command, or of an A2A agent."""

import logging
import os
from typing import Any

import click

from soma_client.home import Home
from soma_server.cli import inputs
from soma_server.cli.app import main
from soma_server.cli.connection import find_hub, hub_key, own_key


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
@click.option("--timeout", "timeout_s", type=float, help="The most seconds for one attempt.")
@click.option("--lease", "lease_s", type=float, default=30, help="In seconds.  [default: 30]")
def work(agent: str, line: str | None, remote: str | None, output: str, **options: Any) -> None:
    """Do an agent's work as it arrives, until SIGTERM or Ctrl-C.

    CMD gets the context on its standard input, and what it prints is the result. Inside it,
    `soma send` makes a child, and `soma spend` and `soma heartbeat` need no id.

    The first signal lets running work finish. A second one ends it, and queues it again.
    """
    from soma_client.worker import Command, Worker

    if line and line.strip() and remote is None:
        handler = Command(line, json=output == "json")
    elif remote is not None and line is None:
        from soma_server.transports import a2a

        handler = a2a.load("forward").Forwarder(
            remote, os.environ.get("SOMA_A2A_TOKEN", "").strip()
        )
    else:
        raise click.UsageError("give either --exec with a command, or --a2a with a URL")
    url, token = _hub()
    logging.getLogger("soma").setLevel(logging.INFO)
    Worker(handler, agent, url, key=own_key(agent), token=token, hub_key=hub_key(), **options).run()


def _hub() -> tuple[str, str | None]:
    """Returns a hub's address and token, starting a private hub if none runs.

    The worker's commands need an address, since one that opened the store would be the operator.
    """
    url, token = find_hub()
    if url:
        return url, token
    from soma_server.transports.embedded import own_settings
    from soma_server.transports.private_hub import private_hub

    home, settings = Home(), own_settings()
    url = click.get_current_context().with_resource(private_hub(home, settings))
    return url, home.operator_token() if token is None else token
