"""The command that an MCP host starts."""

import os
import signal

from soma.refusal import invalid
from soma_client.home import Home
from soma_server.cli import inputs
from soma_server.cli.app import main
from soma_server.cli.connection import TIMEOUT_S, find_hub, held_claim, hub_key, own_key


@main.command()  # It has no --json, since standard output belongs to the protocol.
@inputs.agent_option
def mcp(agent: str | None) -> None:
    """Serve the MCP tools on standard input and output."""
    import asyncio

    from soma_server.transports.mcp import stdio

    # Ctrl-C ends the process at once, since nothing can interrupt the thread that reads standard
    # input. That is safe: whatever was answered is on disk.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _require_home()
    url, token = find_hub()
    if held := held_claim():
        agent = held[2]  # a host's configuration does not know which worker has started it
    if not (agent or "SOMA_TOKEN" in os.environ):
        token = ""  # a model is the operator only if it is handed that token
    key = own_key(agent)
    asyncio.run(
        stdio.serve(url, token, agent, key, hub_key=hub_key(), held=held, timeout=TIMEOUT_S)
    )


def _require_home() -> None:
    """Refuses to run on a missing home, where it would make a new store that nobody reads.

    An MCP host may drop SOMA_HOME, or leave it unexpanded.
    """
    path = Home().path
    if path.exists() or os.environ.get("SOMA_URL") or os.environ.get("SOMA_DATABASE"):
        return
    if os.environ.get("SOMA_HOME"):
        cause = "which the host passed on as SOMA_HOME; correct its configuration"
    else:
        cause = "and the host passed on no SOMA_HOME or SOMA_URL; add one to its configuration"
    raise invalid(
        "setting", f"there is no home at {path}, {cause}, or make that home with `soma keygen`"
    )
