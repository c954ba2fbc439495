"""Commands on webhooks."""

import sys

import click

from soma.v1 import models
from soma_server.cli import inputs, output
from soma_server.cli.app import FAILED, command, main
from soma_server.cli.connection import open_hub

id_argument = click.argument("id", metavar="ID_OR_URL")


@main.group()
def webhooks() -> None:
    """Have the hub post a signed message when work fails, waits for a person or overspends."""


@command(group=webhooks)
@click.argument("url")
@inputs.names_option(
    "--on",
    help="done, failed, declined, cancelled, expired, closed (those five), held, question, overrun"
    " or budget. The default is failed, expired and the last four.",
)
def add(url: str, on: tuple[str, ...]) -> None:
    """Add a webhook, and print its secret, which is never shown again.

    If URL has a webhook already, this changes its events.
    """
    added = open_hub().add_webhook(url, on)
    hook = added.webhook
    secret = added.secret or "(unchanged)"
    lines = [("id", hook.id), ("url", hook.url), ("on", ", ".join(hook.on)), ("secret", secret)]
    output.report(added, lambda: output.details(lines))


@command("list", group=webhooks)
def list_webhooks() -> None:
    """Show each webhook, with its backlog and any problem."""
    found = open_hub().webhooks()
    output.report({"webhooks": found}, lambda: _table(found) if found else "No webhooks.")


def _table(found: list[models.Webhook]) -> str:
    rows = [
        (
            *(hook.id, hook.url, ",".join(hook.on), hook.backlog, hook.dropped),
            output.moment(hook.delivered_at) if hook.delivered_at else "never",
            hook.problem,
        )
        for hook in found
    ]
    return output.table(("ID", "URL", "ON", "BACKLOG", "DROPPED", "DELIVERED", "PROBLEM"), rows)


@command(group=webhooks)
@id_argument
def test(id: str) -> None:
    """Post a test message now. Exits with 1 if the receiver does not take it."""
    tested = open_hub().test_webhook(id)
    if not tested.delivered:
        output.failure(f"not delivered: {tested.problem}", {"reason": tested.problem})
        sys.exit(FAILED)
    output.report(tested, lambda: f"delivered, with status {tested.http_status}")


@command(group=webhooks)
@id_argument
def remove(id: str) -> None:
    """Remove a webhook, and drop what it has yet to deliver."""
    removed = open_hub().remove_webhook(id)
    said = "the webhook is removed" if removed else "there is no such webhook"
    output.report({"removed": removed}, lambda: said)
