"""Commands on the hubs that this one exchanges work with."""

from typing import BinaryIO

import click

from soma.v1 import models
from soma_server.cli import inputs, output
from soma_server.cli.app import command, main
from soma_server.cli.connection import open_hub


@main.group()
def peer() -> None:
    """Pin other hubs, so that work can go to AGENT@NAME."""


def _grants(pinned: models.Peer) -> tuple[str, str]:
    return ", ".join(pinned.agents) or "every agent", ", ".join(pinned.spaces) or "no space"


@command(group=peer)
@click.argument("name")
@click.argument("address", metavar="HOST:GRPC_PORT")
@click.argument("public_key")
@inputs.names_option("--agents", help="The only agents that it may address.")
@inputs.names_option("--spaces", help="The spaces that it may recall from.")
@click.option("--ca", type=click.File("rb"), help="A PEM file to check its certificate against.")
@click.option("--replace", is_flag=True, help="Replace all the settings of a pinned peer.")
def add(
    name: str,
    address: str,
    public_key: str,
    agents: tuple[str, ...],
    spaces: tuple[str, ...],
    ca: BinaryIO | None,
    replace: bool,
) -> None:
    """Pin a hub by the key that `soma keygen` prints there. It must pin this one too."""
    pinned = open_hub().add_peer(
        name,
        address,
        public_key,
        agents=agents or None,
        spaces=spaces,
        # An empty file becomes a space, so that it is not taken for no file.
        ca=(ca.read().decode("ascii", "ignore") or " ") if ca else None,
        replace=replace,
    )
    granted = "it may address {} and recall from {}".format(*_grants(pinned))
    output.report({"peer": pinned}, lambda: f"{pinned.name} is at {pinned.address}; {granted}")


@command("list", group=peer)
def list_peers() -> None:
    """Show each peer, how far behind its outbox is, and what is wrong."""
    peers = open_hub().peers()

    def readable() -> str:
        header = ("NAME", "ADDRESS", "OUTBOX", "LAG", "REACHED", "HISTORY", "AGENTS", "SPACES")
        problems = [f"\n{each.name}: {problem}" for each in peers for problem in each.problems]
        return "\n".join([output.table(header, map(_row, peers)), *problems])

    output.report({"peers": peers}, lambda: readable() if peers else "this hub has no peers")


def _row(each: models.Peer) -> tuple[object, ...]:
    reached = output.moment(each.reached_at) if each.reached_at else "never"
    state = each.outbox, f"{each.lag_s:,.1f} s", reached, each.checkpoint_size
    return each.name, each.address, *state, *_grants(each)


@command(group=peer)
@click.argument("name")
@click.option("--force", is_flag=True, help="End the work that is open with it.")
def remove(name: str, force: bool) -> None:
    """Unpin a hub. With work open, this says what --force would do to it."""
    ended = open_hub().remove_peer(name, force=force)
    fates = {
        "unsent, and cancelled": ended.unsent,
        "not reported on, so failed and charged in full": ended.unreported,
        "received, and cancelled": ended.received,
        "finished here, and never reported": ended.undelivered,
    }
    said = "".join(f"\n  {count} {fate}" for fate, count in fates.items() if count)
    output.report(
        ended, lambda: f"{name} is removed{said}" if ended.removed else f"{name} is not a peer"
    )
