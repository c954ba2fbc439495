"""Commands on payments."""

from typing import Any

import click

from soma.accounting.payments import PaymentState
from soma.v1 import models
from soma_server.cli import inputs, output
from soma_server.cli.app import command
from soma_server.cli.connection import open_hub

payment_option = inputs.text_option(
    "payment", 'For the cost: {"amount": 0.25, "asset": "USDC"}, or an x402 payload.'
)


def summary(payment: models.Payment) -> str:
    parts = [
        f"{output.usd(payment.amount_usdc)} {payment.state}",
        payment.transaction,
        payment.reason,
        "the result is withheld" if payment.withheld else "",
    ]
    return "; ".join(filter(None, parts))


def _report(payment: models.Payment) -> None:
    output.report({"payment": payment}, lambda: f"{payment.id}: {summary(payment)}")


@command()
@click.option("--state", type=click.Choice(list(map(str, PaymentState)), case_sensitive=False))
@click.option("--limit", type=click.IntRange(1), default=100, show_default=True)
@inputs.agent_option
def payments(agent: str | None, state: str | None, limit: int) -> None:
    """List payments, newest first, each with its state and transaction."""
    found = open_hub(agent).payments(state=state, limit=limit + 1)
    output.report_list("payments", found, limit, _table)


def _table(found: list[models.Payment]) -> str:
    rows = (
        (p.id, p.state, output.usd(p.amount_usdc), p.pay_to, p.transaction, p.reason) for p in found
    )
    return output.table(("ID", "STATE", "AMOUNT", "TO", "TRANSACTION", "REASON"), rows)


@command()
@click.argument("id")
@payment_option
@inputs.agent_option
def pay(id: str, payment: str | None, agent: str | None) -> None:
    """Pay for an envelope that is unpaid, or whose settlement failed.

    With no --payment, and with --json, it prints the challenge to sign.
    """
    _report(open_hub(agent).pay(id, payment, agent))


@command("resolve-payment")
@click.argument("id")
@click.option("--transaction", help="The hash of the transfer that paid for it.")
@click.option("--unpaid", is_flag=True, help="There was no transfer, so ask the sender again.")
def resolve_payment(id: str, **finding: Any) -> None:
    """Record what the chain shows of a settlement that is in doubt."""
    _report(open_hub().resolve_payment(id, **finding))
