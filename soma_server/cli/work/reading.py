"""Commands that only read."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

import soma
from soma import proofs, verification
from soma.refusal import Code
from soma.v1 import models
from soma.wire import jsontext
from soma.wording import plural
from soma.work.lifecycle import State
from soma_client import Client
from soma_server.cli import inputs, output
from soma_server.cli.admin.history import check_format, verdict_lines, verify_proof_file
from soma_server.cli.app import FAILED, command
from soma_server.cli.connection import open_hub
from soma_server.cli.work import model_costs, payments
from soma_server.cli.work.signers import check_offline

# An agent makes hundreds of model calls, which would push all else off the screen.
SHOWN_CALLS = 10


def _envelope_table(
    envelopes: Iterable[soma.Envelope], approval_usd: Mapping[str, float] | None = None
) -> str:
    amounts = approval_usd or {}
    return output.table(
        ("ID", "STATUS", "FROM", "TO", "GOAL", "TASK"),
        (
            (
                *(e.id, output.status_text(e.status, amounts.get(e.id)), e.known_as, e.to),
                *(output.one_line(e.goal, 32), output.one_line(e.task)),
            )
            for e in envelopes
        ),
    )


@command()
@inputs.required_agent_option
@click.option("--limit", type=click.IntRange(1), help="Show only the first so many.")
@click.option("--follow", "-f", is_flag=True, help="Go on printing work as it comes, a line each.")
@click.option("--cursor", default="", help="With --follow, start after this item.")
def inbox(agent: str, limit: int | None, follow: bool, cursor: str) -> None:
    """Show what an agent could claim. Reading consumes nothing."""
    hub = open_hub(agent)
    if not follow:
        items = hub.inbox(agent, limit=limit)
        output.report(
            {"agent": agent, "items": items},
            lambda: (
                _envelope_table(item.envelope for item in items)
                if items
                else f"No work waits for {agent}."
            ),
        )
        return
    for count, item in enumerate(hub.subscribe(agent, cursor=cursor), 1):
        if output.wants_json():
            output.say_json(item)
        else:
            output.say(_envelope_table([item.envelope]).partition("\n")[2])
        if count == limit:
            return


@command()
@click.argument("id")
@inputs.agent_option
def show(id: str, agent: str | None) -> None:
    """Show an envelope, its result and its history."""
    found = open_hub(agent).get(id)
    output.report(found, lambda: _describe(found))


def _why_it_waits(found: models.GetResponse) -> str | None:
    if found.suspension:
        return next(event.reason for event in reversed(found.history) if event.move == "suspend")
    if not (waits := found.wait_reason):
        return None
    until = f", until {output.moment(waits.until)}" if waits.until else ""
    return waits.detail + until + (f"; {waits.behind} has the key" if waits.behind else "")


def _describe(found: models.GetResponse) -> str:
    envelope = found.envelope
    key = envelope.signature.public_key if envelope.signature else ""
    verdict = f"valid, by {key}" if found.signature_ok else "NOT VALID"
    start = max(envelope.created_at, envelope.not_before or 0)
    summary = output.details(
        [
            ("id", envelope.id),
            ("status", output.status_text(envelope.status, found.budget.approval_usd)),
            ("reason", found.reason),
            ("waits", _why_it_waits(found)),
            ("from", envelope.known_as),
            ("to", envelope.to),
            ("assigned to", envelope.assigned_to),
            ("claimed by", envelope.claimed_by),
            ("goal", envelope.goal),
            ("task", envelope.task),
            ("input", output.value_text(envelope.input)),
            ("attached", "\n".join(envelope.cold_refs)),
            ("parent", envelope.parent_id),
            ("priority", found.priority),
            ("not before", envelope.not_before and output.moment(envelope.not_before)),
            ("order key", envelope.order_key),
            ("mandate", envelope.mandate and jsontext.dumps(envelope.mandate.to_dict())),
            ("payment", found.payment and payments.summary(found.payment)),
            ("spent", output.usd(found.budget.spent_usd or None)),
            ("may spend", output.usd(found.budget.remaining_usd)),
            ("budget", f"{envelope.token_budget} tokens"),
            ("expires", output.moment(start + envelope.ttl_s)),
            ("signature", "pruned" if found.pruned else verdict),
            ("receipt", found.receipt and f"signed by {found.receipt.agent}"),
            ("progress", output.value_text(found.progress)),
            ("result", output.value_text(envelope.result)),
            ("handed back", "\n".join(found.artifacts)),
        ]
    )
    calls = [at for at, event in enumerate(found.history) if event.move == "model_call"]
    hidden = set(calls[:-SHOWN_CALLS])
    history = output.table(
        ("AT", "MOVE", "STATUS", "AGENT", "REASON"),
        (
            (output.moment(e.at), e.move, e.status, e.agent, output.one_line(e.reason))
            for at, e in enumerate(found.history)
            if at not in hidden
        ),
    )
    if hidden:
        history += f"\n… and {plural(len(hidden), 'earlier model call')}; see `soma model-calls`"
    return f"{summary}{model_costs.section(found.model_usage)}\n\n{history}"


@command("list")
@click.option("--status", type=click.Choice([state.value for state in State], case_sensitive=False))
@click.option("--to", help="Only those addressed so.")
@click.option("--sender", "--from", help="Only those from this agent.")
@click.option("--parent", "parent_id", help="Only the children of this envelope.")
@click.option("--since", help="Only those sent since: an age such as 2h, ISO 8601 or Unix seconds.")
@click.option("--limit", type=click.IntRange(1), default=100, show_default=True)
@inputs.agent_option
def list_envelopes(agent: str | None, limit: int, **filters: Any) -> None:
    """List envelopes, newest first."""
    if (filters["since"] or "").endswith(tuple("smhdw")):
        from soma_server.settings import duration

        filters["since"] = max(0.0, time.time() - duration("--since", filters["since"]))
    listing = open_hub(agent).listing(limit=limit + 1, **filters)
    found, asked = listing.envelopes, listing.approval_usd
    amounts = {e.id: asked[e.id] for e in found[:limit] if e.id in asked}
    table = partial(_envelope_table, approval_usd=amounts)
    output.report_list("envelopes", found, limit, table, approval_usd=amounts)


def _verify_stored(hub: Client, found: models.GetResponse) -> models.VerifyResponse:
    # The history is left out: nothing signs it, and it may be too long for a request.
    text = output.json_text(replace(found, history=[]))
    try:
        return hub.verify(text)
    except soma.Refusal as refusal:
        if refusal.code is not Code.TOO_LARGE:
            raise
    # An envelope and its result can each fill a request, so the hub checks only the signature.
    document = jsontext.parse_document(text, "the envelope")
    signed = hub.verify(document["envelope"] | {"result": None})
    reason = signed.reason.removesuffix(verification.caveat(signed.unproved))
    judged = verification.judge(document, (signed.ok, reason))
    return models.VerifyResponse(**judged._asdict(), origin=signed.origin)


@command()
@click.argument("source", metavar="FILE_OR_ID", default="-")
def verify(source: str) -> None:
    """Check an envelope with its receipt and payment, or a proof. Exits with 1 if it fails.

    A file ('-' is standard input) is checked offline. It holds an envelope, what `soma show
    --json` printed, or what `soma prove` wrote. An id is checked by the hub, which also says whose
    keys signed. The verdict names every part that it does not prove.
    """
    if source == "-" or Path(source).exists() or source.lower().endswith(".json"):
        with click.open_file(source, "rb") as file:
            data = file.read()
        check_format(data, proofs.EXPORT_FORMAT, "this is an export; use `soma history verify`")
        document = jsontext.parse_document(data, "the envelope")
        if proofs.is_proof(verification.unwrap(document)[1]):
            verify_proof_file(document)
            return
        signature = verification.check_envelope(document, check_offline)
        judged = verification.judge(document, signature)
        verdict = models.VerifyResponse(**judged._asdict(), origin="unknown")
    else:
        hub = open_hub()
        found = hub.get(source)
        if found.pruned:
            detail = f"the contents of {source} were pruned; `soma prove` shows what became of it"
            raise soma.Refusal(Code.WRONG_STATE, "pruned", detail)
        verdict = _verify_stored(hub, found)
    origins = {
        "hub": "of the envelope: this hub accepted it",
        "sender": "of the envelope: its sender's registered key signed it",
        "unknown": "not checked: the signed members are as that key left them, whoever holds it",
    }
    lines = [("INVALID", verdict.reason)]
    if verdict.ok:
        lines = [
            *verdict_lines(verdict.reason, verdict.unproved),
            ("origin", origins[verdict.origin]),
        ]
    output.report(verdict, lambda: output.details(lines))
    if not verdict.ok:
        click.get_current_context().exit(FAILED)


@command()
def stats() -> None:
    """Count what the hub holds."""
    counts = open_hub().stats()
    output.report(
        counts,
        lambda: output.details(
            [
                ("envelopes", counts.envelopes),
                *((f"  {state}", counts.by_status[state]) for state in State),
                *((f"queued for {agent}", count) for agent, count in counts.queued.items()),
                ("facts", counts.facts),
            ]
        ),
    )
