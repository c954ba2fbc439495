"""Commands on facts."""

import os
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

import click

from soma.names import fold
from soma.refusal import Refusal
from soma.v1 import models
from soma.wording import plural
from soma_client import Client
from soma_server.cli import inputs, output
from soma_server.cli.app import command, main
from soma_server.cli.connection import open_hub
from soma_server.cli.memory import fact_files, fact_loading

space_option = click.option("--space", help="A separate body of facts.  [default: default]")


@command()
@click.argument("words", metavar="[TEXT]...", nargs=-1)
@click.option(
    "--file", "-f", "files", type=inputs.FILE, multiple=True, help="Load its facts. Repeatable."
)
@click.option("--format", type=click.Choice(list(fact_files.READERS)), help="[default: by name]")
@inputs.agent_option
@space_option
@click.option("--author", help="Who said it.")
@click.option("--thread", help="The conversation that it is part of.")
@click.option("--at", help="When, in Unix seconds or ISO 8601.  [default: now]")
@click.option("--key", help="What it is the value of. It replaces older facts with this key.")
@click.option("--supersedes", help="The id of a fact that it replaces.")
@click.option("--private", is_flag=True, help="Only this agent may read it.")
@click.option("--request-id", help="An id of your own. Storing again with it is harmless.")
def remember(
    words: tuple[str, ...], files: tuple[BinaryIO, ...], format: str | None, **options: Any
) -> None:
    """Store TEXT as a fact and print its id, or load the facts of files.

    A file is JSON Lines, JSON, Markdown, or text with a fact on each line; '-' is standard input.
    """
    if words == ("-",) and not files:
        words, files = (), (click.open_file("-", "rb"),)  # type: ignore[assignment]
    if bool(words) == bool(files):
        raise click.UsageError("give either TEXT or --file")
    if files:
        _load(files, format, options)
        return
    if all(map(os.path.isfile, words)):
        raise click.UsageError(f"{words[0]} is a file; to load its facts, use --file")
    stored = open_hub(options["agent"]).remember(" ".join(words), **options)
    output.report(stored, lambda: stored.ids[0])


def _load(files: tuple[BinaryIO, ...], format: str | None, options: dict[str, Any]) -> None:
    if options["key"] or options["supersedes"]:
        raise click.UsageError("--key and --supersedes are for one fact; state them in the file")
    entries = []
    for file in files:
        name = str(getattr(file, "name", "<stdin>"))
        entries += fact_loading.in_order(
            fact_files.read_facts(name, inputs.read_text(file), format)
        )
    if options["private"]:  # even where a line says otherwise, as an export's lines do
        for entry in entries:
            entry.members["private"] = True
    hub = open_hub(options["agent"])
    ids: list[str] = []
    hidden = not sys.stderr.isatty()
    bar: Any = click.progressbar(length=len(entries), show_pos=True, file=sys.stderr, hidden=hidden)

    def stored(more: list[str]) -> None:
        ids.extend(more)
        bar.update(len(more))

    try:
        with bar:
            fact_loading.load(hub, entries, options, stored)
    except (Refusal, OSError, KeyboardInterrupt):
        output.say(f"stored the first {len(ids):,} of {plural(len(entries), 'fact')}", err=True)
        raise
    output.report({"ids": ids}, lambda: f"stored {plural(len(ids), 'fact')}")


def _listed(found: list[models.Fact]) -> str:
    def line(fact: models.Fact) -> str:
        notes = [fact.author, output.moment(fact.at)[:10], "private" * fact.private]
        notes.append(fact.replaced_by and f"replaced by {fact.replaced_by}")
        return f"{fact.text}  ({', '.join(filter(None, notes))})"

    return output.details((fact.id, line(fact)) for fact in found)


@command()
@click.argument("words", metavar="QUESTION...", nargs=-1, required=True)
@inputs.agent_option
@space_option
@click.option("--limit", type=int, help="The most facts.  [default: 10]")
@click.option("--since", help="Unix seconds or ISO 8601.")
@click.option("--until", help="Likewise. A bare date is its first instant, in UTC.")
@click.option("--as-of", help="Answer as things stood then.")
@click.option("--budget", "token_budget", type=int, help="The most tokens of facts.")
@click.option("--abstain/--no-abstain", default=True, help="Without it, show even weak matches.")
def recall(words: tuple[str, ...], **options: Any) -> None:
    """Find the facts that answer a question."""
    answer = open_hub(options["agent"]).recall(" ".join(words), **options)
    advice = " --no-abstain shows the nearest." * (options["abstain"] and not answer.dropped)
    nothing = "Nothing fits." if answer.dropped else "No fact answers that."
    output.report(answer, lambda: _listed(answer.facts) if answer.facts else nothing + advice)
    output.report_dropped(answer.dropped)


@command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@inputs.agent_option
def forget(ids: tuple[str, ...], agent: str | None) -> None:
    """Erase facts, as their owner or the operator."""
    hub = open_hub(agent)
    for id in dict.fromkeys(ids):
        hub.forget(id)
        if not output.wants_json():
            output.say(f"{id} is forgotten")
    if output.wants_json():
        output.say_json({"ok": True})


@main.group()
def facts() -> None:
    """List and export facts."""


@command("list", facts)
@inputs.agent_option
@space_option
@click.option("--limit", type=click.IntRange(1), default=100, show_default=True)
def list_facts(agent: str | None, space: str | None, limit: int) -> None:
    """List a space's facts as they were stored, replaced ones too."""
    found = list(islice(open_hub(agent).facts(space=space), limit + 1))
    shown, more = found[:limit], len(found) > limit
    rest = "\n… and more; raise --limit" * more
    output.report(
        {"facts": shown, "more": more}, lambda: _listed(shown) + rest if shown else "No facts."
    )


@command(group=facts)
@inputs.agent_option
def spaces(agent: str | None) -> None:
    """Count the facts in each space."""
    found = open_hub(agent).spaces()
    rows = [(space.name, space.shared, sum(space.private.values())) for space in found]
    output.report(
        {"spaces": found},
        lambda: output.table(("SPACE", "SHARED", "PRIVATE"), rows) if rows else "No facts.",
    )


@command(group=facts)
@inputs.agent_option
@click.option("--space", help="Only this space.  [default: every one]")
def export(agent: str | None, space: str | None) -> None:
    """Print facts as JSON Lines, which `soma remember --file` loads.

    The operator gets every agent's private facts too, unless it names an agent.
    """
    for fact in _everything(open_hub(agent), space):
        output.say_json(fact)


def _everything(hub: Client, only: str | None) -> Iterator[models.Fact]:
    for space in hub.spaces():
        if only is None or fold(only) == space.name:
            yield from (fact for fact in hub.facts(space=space.name) if not fact.private)
            for owner in space.private:
                yield from hub.facts(owner, space=space.name, only_private=True)
