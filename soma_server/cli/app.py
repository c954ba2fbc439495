"""The group that holds every command, and how a failure ends one."""

import errno
import importlib
import logging
import sys
from collections.abc import Callable
from typing import Any

import click

import soma
from soma.refusal import Refusal
from soma_client import Unreachable
from soma_server.cli import output

FAILED = 1
TIMED_OUT = 3
SUSPENDED = 4


# The modules whose commands scripts call most come first.
COMMAND_MODULES = (
    *("work.envelopes", "work.delegation", "work.reading", "memory.facts", "memory.artifacts"),
    *("work.waiting", "work.questions", "work.watching"),
    *("work.worker", "work.run", "work.payments", "work.signers", "work.mcp"),
    *("admin.hub", "admin.agents", "admin.history", "admin.operations", "admin.peers"),
    *("admin.limits", "admin.providers", "admin.schedules", "admin.webhooks"),
    *("admin.backups", "admin.migrate", "admin.doctor", "admin.console", "admin.conformance"),
    "admin.schema",
)


class _Group(click.Group):
    """A group that imports command modules lazily, until one defines the wanted command."""

    def _load(self, wanted: str | None) -> None:
        for name in COMMAND_MODULES:
            if wanted in self.commands:  # Its subcommands are loaded too, as they share its module.
                return
            importlib.import_module(f"{__package__}.{name}")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        self._load(cmd_name)
        return super().get_command(ctx, cmd_name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        self._load(None)
        return super().list_commands(ctx)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            output.failure(refusal.reason, refusal.to_dict())
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            output.failure(str(error), {"reason": str(error)})
            if isinstance(error, TimeoutError) and not isinstance(error, Unreachable):
                sys.exit(TIMED_OUT)
        sys.exit(FAILED)


def _note_json(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        ctx.meta[output.AS_JSON] = True


json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_note_json, help="Print JSON."
)


@click.group("soma", cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(soma.__version__, prog_name="soma")
@json_option
def main() -> None:
    """A hub through which AI agents hand each other work.

    Commands talk to SOMA_URL if it is set, else to the hub that runs on SOMA_HOME, else they open
    its store themselves.
    """
    logging.basicConfig(format="%(levelname)s %(message)s", stream=sys.stderr)


def command(
    name: str | None = None, group: click.Group = main
) -> Callable[[Callable[..., Any]], click.Command]:
    """Adds a command, which takes `--json`."""

    def add(function: Callable[..., Any]) -> click.Command:
        added = click.command(name)(json_option(function))
        if added.name in group.commands:
            raise ValueError(f"there is already a command {added.name}")
        group.add_command(added)
        added.context_settings["token_normalize_func"] = _option_normalizer(added)
        return added

    return add


def _option_normalizer(added: click.Command) -> Callable[[str], str]:
    """Returns a normalizer that accepts a member's name too: `--token_budget` for `--budget`."""
    options = [each for each in added.params if isinstance(each, click.Option)]
    words = {each.name: each.opts[0].lstrip("-") for each in options}
    for flag in (flag.lstrip("-") for each in options for flag in each.opts):
        words[flag.replace("-", "_")] = flag
    return lambda word: words.get(word.replace("-", "_"), word)
