"""Commands on artifacts."""

import codecs
import sys
from typing import BinaryIO

import click

from soma_server.cli import inputs, output
from soma_server.cli.app import command, main
from soma_server.cli.connection import open_hub


@main.group()
def artifact() -> None:
    """Store and fetch files by their SHA-256."""


@command(group=artifact)
@click.argument("file", type=inputs.FILE)
@inputs.agent_option
def put(file: BinaryIO, agent: str | None) -> None:
    """Store FILE ('-' is standard input), and print its ref."""
    ref = open_hub(agent).put_artifact(file)
    output.report({"ref": ref}, lambda: ref)


@command(group=artifact)
@click.argument("ref")
@click.option(
    "--output", "-o", "path", type=click.Path(dir_okay=False), default="-", help="A file to write."
)
@inputs.agent_option
def get(ref: str, path: str, agent: str | None) -> None:
    """Fetch an artifact, to standard output or a file, and check its hash."""
    hub = open_hub(agent)
    if path != "-":
        hub.save_artifact(ref, path)
        output.report({"ref": ref, "path": path}, lambda: f"wrote {path}")
    elif output.wants_json():
        raise click.UsageError("--json needs --output, since the bytes are not JSON")
    elif sys.stdout.isatty():
        for text in codecs.iterdecode(hub.stream_artifact(ref), "utf-8", "replace"):
            output.say(text, end_line=False)
    else:
        sys.stdout.buffer.writelines(hub.stream_artifact(ref))
