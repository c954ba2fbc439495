"""The `soma` command."""

from soma_server.cli import hub, reading, work
from soma_server.cli.app import main

# Importing a module is what adds its commands.
__all__ = ["hub", "main", "reading", "work"]
