"""The command that an MCP host starts."""

import signal

from soma_server.cli import inputs
from soma_server.cli.app import main
from soma_server.cli.connection import TIMEOUT_S, find_hub, held_claim, hub_key, own_key


@main.command()  # with no --json, since standard output is the protocol's alone
@inputs.agent_option
def mcp(agent: str | None) -> None:
    """Serve the MCP tools on standard input and output."""
    import asyncio

    from soma_server.transports.mcp import stdio

    # Nothing can interrupt the thread that reads standard input, and every reply is on disk.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    url, token = find_hub()
    key, held = own_key(agent), held_claim()
    asyncio.run(
        stdio.serve(url, token, agent, key, hub_key=hub_key(), held=held, timeout=TIMEOUT_S)
    )
