"""Commands for the console: a hub with something to show, and the token to sign in with."""

import json
import logging
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress

import click

from soma.refusal import invalid
from soma_client.home import Home
from soma_server.cli import output
from soma_server.cli.admin.hub import PORT
from soma_server.cli.app import command


@command()
def token() -> None:
    """Print the operator's token of the local hub on SOMA_HOME."""
    home = Home()
    if not home.token_path.exists():
        raise invalid("setting", f"no local hub has run on {home.path}; set SOMA_HOME to its home")
    found = home.operator_token()
    output.report({"token": found}, lambda: found)


@command()
@click.option("--serve", is_flag=True, required=True, help="Serve it, until SIGTERM or Ctrl-C.")
@click.option("--port", type=PORT, default=0, help="For HTTP. Default: any that is free.")
def demo(serve: bool, port: int) -> None:
    """Run a throwaway hub with sample facts and working agents, to see in the console."""
    from soma_server.demo import crew, past, stand_in

    # No setting may lead the sample data to a real hub, database or anchor.
    for name in [name for name in os.environ if name.startswith("SOMA_")]:
        del os.environ[name]
    logging.disable(logging.WARNING)  # The sample failures are deliberate.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), tempfile.TemporaryDirectory(prefix="soma-demo-") as folder:
        home = Home(folder)
        # The hub runs here, and its workers recognise it by this home.
        os.environ["SOMA_HOME"] = folder
        past.fill(home, click.get_current_context().with_resource(stand_in.serving()))
        line = [sys.executable, "-m", "soma_server.cli", "serve", "--json", f"--port={port}"]
        # The hub gets a session of its own, so that Ctrl-C stops the workers before their hub.
        with subprocess.Popen(
            [*line, "--grpc-port=0"],
            stdout=subprocess.PIPE,
            start_new_session=True,
        ) as hub:
            try:
                assert hub.stdout is not None
                ready = json.loads(hub.stdout.readline() or "{}")
                if not ready.get("ok"):
                    raise OSError(ready.get("reason", "the hub did not start"))
                if hasattr(signal, "SIGHUP"):
                    signal.signal(signal.SIGHUP, signal.default_int_handler)
                shown = {
                    "console": f"{ready['console']}#token={home.operator_token()}",
                    "token": home.operator_token(),
                    "home": folder,
                }
                with crew.at_work(home, ready["grpc"]):
                    output.report(ready | shown, lambda: output.details(shown.items()))
                    hub.wait()
            finally:
                hub.terminate()
