"""Commands that set a hub up and run it."""

import os
from contextlib import closing

import click

from soma.signing import Key
from soma_client.home import Home
from soma_server.cli import output
from soma_server.cli.app import command

PORT = click.IntRange(0, 65535)


def _databases_key(home: Home) -> Key:
    from soma_server.service.engine.startup import identity
    from soma_server.service.engine.startup.home_store import open_home_store
    from soma_server.settings import Settings

    settings = Settings.from_env()
    with closing(open_home_store(home, settings.database)) as store:
        return identity.agree(home, store, settings)[0]


@command()
@click.option("--agent", help="Make this agent's key, not the hub's.")
def keygen(agent: str | None) -> None:
    """Make the hub's key, or an agent's. One that exists is kept."""
    home = Home()
    path = home.key_path(agent)
    created = not path.exists()
    database = os.environ.get("SOMA_DATABASE", "").strip()
    shared = agent is None and (database or (created and home.binding.exists()))
    public_key = (_databases_key(home) if shared else home.key(agent)).public_key
    output.report(
        {"path": str(path), "public_key": public_key, "created": created},
        lambda: output.details([("made" if created else "kept", path), ("public key", public_key)]),
    )


@command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=PORT, default=8765, show_default=True, help="For HTTP. 0 picks one.")
@click.option("--grpc-port", type=PORT, default=8766, show_default=True, help="0 picks one.")
def serve(host: str, port: int, grpc_port: int) -> None:
    """Run the hub, until SIGTERM or Ctrl-C."""
    from soma_server import logs
    from soma_server import serve as server

    logs.start()
    home = Home()

    def ready(url: str, grpc_address: str) -> None:
        output.report(
            {"url": url, "console": f"{url}/", "grpc": grpc_address, "home": str(home.path)},
            lambda: output.details(
                [("console", f"{url}/"), ("HTTP", url), ("gRPC", grpc_address), ("home", home.path)]
            ),
        )

    server.serve(home, host, port, grpc_port, ready)
