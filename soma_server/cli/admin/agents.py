"""Commands on the registry, and on reputation."""

import dataclasses
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import click

from soma.accounting import receipts
from soma.host.home import Home, key_at, read_key, sync_folder
from soma.names import fold
from soma.refusal import invalid, quoted
from soma.v1 import models
from soma.wire import jsontext
from soma_client.api.registry import read_agents
from soma_server.cli import inputs, output
from soma_server.cli.app import FAILED, command, main
from soma_server.cli.connection import open_hub


@main.group()
def agents() -> None:
    """Register agents, and manage their keys and tokens."""


def _offer_options(function: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        click.option("--wallet", help="The address at which it is paid."),
        click.option("--description", help="What it is for."),
        click.option("--cost", "--cost-per-call", "cost_per_call", type=inputs.USD, help="In USD."),
        click.option(
            "--capability",
            "capabilities",
            multiple=True,
            callback=lambda _, __, given: (
                [*filter(None, inputs.split_names(given))] if given else None
            ),
            help="What it can do. Repeat it, or use commas; '' clears them.",
        ),
    ):
        function = option(function)
    return function


def _report(agent: models.Agent) -> None:
    pairs = [
        ("name", agent.name),
        ("key", "revoked" if agent.revoked else agent.public_key),
        ("capabilities", ", ".join(agent.capabilities)),
        ("cost per call", output.usd(agent.cost_per_call)),
        ("wallet", agent.wallet),
        ("description", agent.description),
    ]
    output.report({"agent": agent}, lambda: output.details(pairs))


@command(group=agents)
@click.argument("name")
@_offer_options
@click.option("--key", type=click.Path(path_type=Path), help="Its key file.  [default: the home's]")
def register(name: str, key: Path | None, **offer: Any) -> None:
    """Bind NAME to its key, which is made if there is none. Only it can then act as NAME."""
    hub = open_hub(name, read_key(key) if key else Home().key(name))
    _report(hub.register(**offer).agent)


@command(group=agents)
@click.argument("name")
@_offer_options
def update(name: str, **offer: Any) -> None:
    """Change what an agent offers."""
    _report(open_hub(name).update_agent(name, **offer))


@command(group=agents)
@click.argument("name")
def rotate(name: str) -> None:
    """Give an agent a new key, and end its tokens. The old key still verifies what it signed."""
    path = Home().key_path(name)
    # The new key is on disk before the hub hears of it, so that no crash leaves the agent without
    # its key.
    pending = path.with_suffix(".new")
    key = key_at(pending)
    hub = open_hub(name)
    agent = hub.register(name, key, rotate=True).agent
    pending.replace(path)
    sync_folder(path.parent)
    _report(agent)


@command(group=agents)
@click.argument("name")
@click.option("--tokens-only", is_flag=True, help="End its tokens, and keep its key.")
def revoke(name: str, tokens_only: bool) -> None:
    """Shut an agent out. `soma agents rotate`, as the operator, lets it back in."""
    _report(open_hub(name).revoke(name, tokens_only=tokens_only))


@command(group=agents)
@click.argument("name")
@click.option("--ttl", "ttl_s", type=inputs.SECONDS, help="Seconds that it lasts.")
def token(name: str, ttl_s: float | None) -> None:
    """Print a bearer token that acts as an agent.

    One got with the agent's key lasts a day by default, and one from the operator until revoked.
    """
    made = open_hub(name).create_token(name, ttl_s=ttl_s)
    output.report(made, lambda: made.token)


@command("list", group=agents)
@click.option("--capability", help="Only those that have it.")
@inputs.agent_option
def list_agents(capability: str | None, agent: str | None) -> None:
    """List the registered agents."""
    found = open_hub(agent).agents(capability=capability)
    rows = (
        (
            each.name,
            ", ".join(each.capabilities),
            output.usd(each.cost_per_call),
            output.moment(each.last_seen) if each.last_seen else "never",
            "revoked" if each.revoked else each.public_key or "tokens only",
        )
        for each in found
    )
    header = ("NAME", "CAPABILITIES", "COST", "LAST SEEN", "KEY")
    output.report({"agents": found}, lambda: output.table(header, rows) if found else "No agents.")


@command(group=agents)
@click.argument("file", type=click.File("w", encoding="utf-8", atomic=True), default="-")
def export(file: TextIO) -> None:
    """Write the registry as one portable file. It holds public keys only."""
    listed = [dataclasses.asdict(agent) for agent in open_hub().agents()]
    for agent in listed:
        del agent["last_seen"]
    file.write(output.json_text({"agents": listed}, indent=2) + "\n")


@command("import", group=agents)
@click.argument("file", type=inputs.FILE)
def import_agents(file: BinaryIO) -> None:
    """Add the agents of a portable file. It never changes a key."""
    done = open_hub().import_agents(read_agents(file.read()))
    output.report(done, lambda: f"added or changed: {', '.join(done.imported) or 'none'}")
    if done.conflicts:
        output.say(f"soma: left alone, as their keys differ: {', '.join(done.conflicts)}", err=True)
        click.get_current_context().exit(FAILED)


_HUBS_WORD = (
    "whose key signed the export; compare it with the hub's",
    "that each receipt's key is its agent's, which is the hub's word",
    "that each breach happened and nothing was left out, which is the hub's word",
)


def _pages(file: BinaryIO) -> Iterator[Any]:
    for number, line in enumerate(inputs.read_text(file).split("\n"), 1):
        if line.strip():
            yield jsontext.parse(line, f"line {number}")


@command()
@click.argument("file", type=inputs.FILE, required=False)
@click.option("--agent", help="Only this agent's.")
@click.option(
    "--export",
    type=click.File("w", encoding="utf-8", atomic=True),
    help="Write the signed receipts and breaches here.",
)
def reputation(file: BinaryIO | None, agent: str | None, export: TextIO | None) -> None:
    """Show reputation: verified receipts, less four for each breach.

    Given a FILE that --export wrote, it checks every signature and counts offline.
    """
    vouching: dict[str, Any] = {}
    if export:
        export.writelines(output.json_text(page) + "\n" for page in open_hub().evidence(agent))
        return
    if file:
        try:
            pages = list(_pages(file))
            vouching["hub_key"], counted = receipts.recompute(pages)
        except (KeyError, TypeError, AttributeError):
            raise invalid(
                "evidence", "this is not what `soma reputation --export` writes"
            ) from None
        vouching["unproved"] = list(_HUBS_WORD)
        if only := pages[0]["agent"]:
            if agent and fold(agent) != only:
                raise invalid("evidence", f"this export holds only the record of {quoted(only)}")
            vouching["unproved"].append(f"anything of agents other than {only}")
        found = [
            models.Standing(**row) for row in counted if not agent or row["agent"] == fold(agent)
        ]
    else:
        found = open_hub().reputation(agent)
    rows = ((s.agent, s.verified_receipts, s.breaches, s.reputation) for s in found)
    shown = output.table(("AGENT", "RECEIPTS", "BREACHES", "REPUTATION"), rows)
    if vouching:
        shown += f"\n\nAs recorded by the hub whose key is {vouching['hub_key']}\n"
        shown += output.details([("NOT PROVED", "\n".join(vouching["unproved"]))])
    output.report({"agents": found, **vouching}, lambda: shown)
