"""The command that prints the protocol's schemas."""

from pathlib import Path

import click

from soma.v1 import envelope_pb2
from soma_server.cli.app import command

# They are generated beside the stubs, so that an installed package has them.
DOCUMENTS = {"envelope": "envelope.schema.json", "openapi": "openapi.json"}


@command()
@click.argument("document", type=click.Choice(list(DOCUMENTS)), default="envelope")
def schema(document: str) -> None:
    """Print the JSON Schema of an envelope, or the OpenAPI document of the HTTP routes.

    It needs no hub.
    """
    click.echo(Path(envelope_pb2.__file__).with_name(DOCUMENTS[document]).read_bytes(), nl=False)
