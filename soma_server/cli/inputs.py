"""Options whose value may come from a file or standard input."""

import functools
import math
import os
import sys
from collections.abc import Callable
from typing import Any, BinaryIO

import click

from soma.refusal import Refusal
from soma.wire import jsontext

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

FILE = click.File("rb")
_STDIN_USED = "soma.stdin"

agent_option = click.option(
    "--agent", envvar="SOMA_AGENT", show_envvar=True, help="The agent to act as."
)
required_agent_option = click.option(
    "--agent", envvar="SOMA_AGENT", show_envvar=True, required=True, help="The agent to act as."
)
# A command that `soma work` started may leave the id out.
held_id_argument = click.argument("id", envvar="SOMA_ENVELOPE_ID")
lease_token_option = click.option(
    "--lease-token", help="The token that the claim gave. A first attempt needs none."
)
suspend_option = click.option(
    "--suspend",
    is_flag=True,
    help="Instead of waiting, suspend the held envelope and exit with 4, to be run again.",
)


class _Duration(click.ParamType[float]):
    name = "duration"

    def convert(self, value: Any, param: click.Parameter | None, ctx: Any) -> float:
        from soma_server.settings import duration

        # Only a bare number is seconds: the 30 of 1h30 is more likely meant as minutes.
        text = f"{value}s" if str(value).strip().replace(".", "").isdigit() else str(value)
        return duration(param.opts[0] if param else self.name, text)


# Seconds, or a number with a unit, such as 10m.
DURATION = _Duration()


class Seconds(click.ParamType[float]):
    """Like `DURATION`, but a bare number may be any, and is for the hub to judge."""

    name = "duration"

    def __init__(self, least: float = -math.inf) -> None:
        self._least = least

    def convert(self, value: Any, param: click.Parameter | None, ctx: Any) -> float:
        try:
            seconds = float(value)
        except ValueError:
            try:
                seconds = DURATION.convert(value, param, ctx)
            except Refusal:
                self.fail(f"{value!r} is no duration; write seconds, or as in 10m, 2h or 7d")
        if seconds < self._least:
            self.fail(f"{value} is less than {self._least:g} s")
        return seconds


class _Dollars(click.ParamType[float]):
    name = "usd"

    def convert(self, value: Any, param: click.Parameter | None, ctx: Any) -> float:
        try:
            return float(value)
        except ValueError:
            self.fail(f"{value!r} is no amount; write dollars as in 2 or 0.50, with no $ sign")


SECONDS, USD = Seconds(), _Dollars()


usage_option = click.option(
    "--usage",
    callback=lambda _, __, text: None if text is None else jsontext.parse(text, "--usage"),
    help='What the attempt used, as JSON: {"cost_usd": 0.02, "external_calls": 2}.',
)


def split_names(given: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip() for text in given for name in text.split(","))


def names_option(*names: str, help: str) -> Decorator:
    """Returns an option that may be repeated, or given several names with commas."""
    return click.option(
        *names,
        multiple=True,
        callback=lambda _, __, given: split_names(given),
        help=f"{help} Repeat it, or use commas.",
    )


def read_text(file: BinaryIO) -> str:
    name = getattr(file, "name", "<stdin>")
    if name == "<stdin>":
        meta = click.get_current_context().meta
        if meta.get(_STDIN_USED):
            raise click.UsageError("standard input can give only one value")
        meta[_STDIN_USED] = True
    return jsontext.decode(file.read(), str(name))


def _file_text(file: BinaryIO) -> str:
    return read_text(file).replace("\r\n", "\n").removesuffix("\n")


def text_or_stdin(text: str) -> str:
    return _file_text(sys.stdin.buffer) if text == "-" else text


def text_option(name: str, help: str) -> Decorator:
    """Adds `--NAME` and `--NAME-file`, and hands the command the text of either, or None."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @click.option(f"--{name}", help=f"{help} '-' reads standard input.")
        @click.option(f"--{name}-file", type=FILE, help=f"Read --{name} from a file.")
        @functools.wraps(function)
        def run(**options: Any) -> Any:
            file = options.pop(f"{name}_file")
            if file and options[name] is not None:
                raise click.UsageError(f"give --{name} or --{name}-file, not both")
            if options[name] == "-":
                file = click.open_file("-", "rb")
            if file:
                options[name] = _file_text(file)
            return function(**options)

        return run

    return decorate


def default_agent() -> str | None:
    return os.environ.get("SOMA_AGENT") or None
