"""The `soma` command."""

from soma_server.cli.app import main

__all__ = ["main"]
