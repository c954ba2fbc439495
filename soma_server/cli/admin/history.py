"""Proofs, checkpoints, and the history as a whole."""

import io
import json
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, BinaryIO, NoReturn

import click

from soma import proofs, verification
from soma.history.checkpoint import Checkpoint
from soma.names import fold
from soma.refusal import Refusal, invalid
from soma.wire import jsontext
from soma.wording import plural
from soma_server.cli import inputs, output
from soma_server.cli.app import FAILED, command, main
from soma_server.cli.connection import open_existing_hub, open_hub
from soma_server.cli.work.signers import check_other

_SHOWN = ("seq", "at", "move", "status", "agent", "reason")
_SECOND_HAND = "each event is proved, but only the file's key says that none is left out"
_COMPARE_KEYS = "not checked: compare these keys with the ones that you trust"

hub_option = click.option(
    "--hub", metavar="KEY", help="Use the imported history of the hub with this key."
)
output_option = click.option(
    "--output",
    "-o",
    "path",
    default="-",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="Default: standard output.",
)


def _write(path: str, texts: Iterable[str], reply: Any = None) -> None:
    """Writes to standard output or a file.

    A file appears atomically, readable only by its owner.
    """
    if path == "-" and reply and output.wants_json():
        output.report(reply, str)
        return
    target = Path(path).resolve()
    # A device or a pipe must be written to, and never replaced.
    if path == "-" or (Path(path).exists() and not Path(path).is_file()):
        with click.open_file(path, "wb") as stream:
            stream.writelines(text.encode() for text in texts)
        return
    if not target.parent.is_dir():
        raise click.BadParameter(f"there is no folder {target.parent}", param_hint="--output")
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600)
        with draft.open("wb") as file:
            file.writelines(text.encode() for text in texts)
        draft.replace(target)
    output.report({"file": path}, lambda: f"Wrote {path}.")


@command()
@click.argument("id")
@output_option
@hub_option
@inputs.agent_option
def prove(id: str, path: str, hub: str | None, agent: str | None) -> None:
    """Write one file that proves what became of an envelope. `soma verify` checks it offline."""
    proof = open_hub(agent).prove(id, hub)
    _write(path, [output.json_text(proof, 2) + "\n"], {"proof": proof})


def _fail(refusal: Refusal) -> NoReturn:
    lines = [("INVALID", refusal.reason)]
    found = {"ok": False, "reason": refusal.reason, "origin": "unknown"}
    output.report(found, lambda: output.details(lines))
    click.get_current_context().exit(FAILED)


_ONLY_THE_LABEL = "all of it but the name in `signer`: that is a label, and the key is what counts"


def verdict_lines(reason: str, unproved: list[str]) -> list[tuple[str, str]]:
    """Returns the lines of a passing verdict, with what is not proved on a line of its own."""
    findings = reason.removesuffix(verification.caveat(unproved))
    valid = ("valid", findings.replace("; ", "\n"))
    # Every signature has this label, so alone it is no cause for alarm.
    if unproved and all(path.split(".")[-2:] == ["signature", "signer"] for path in unproved):
        return [valid, ("proved", _ONLY_THE_LABEL)]
    return [valid, ("NOT PROVED", ", ".join(unproved))]


def verify_proof_file(document: Any) -> None:
    members = verification.unwrap(document)[1]
    try:
        proven = proofs.verify_proof(members, check_other)
    except Refusal as refusal:
        _fail(refusal)
    proof, envelope = proven.proof, members.get("envelope") or {}
    verdict = proven.verdict(document)
    found = {
        "reason": verdict.reason,
        "id": envelope.get("id"),
        "status": next(event.status for event in reversed(proof.events) if event.status),
        "keys": [key._asdict() for key in proven.keys],
        "undisclosed": proven.undisclosed,
        "unproved": verdict.unproved,
        "origin": "unknown",
    }
    lines = [
        *verdict_lines(verdict.reason, verdict.unproved),
        ("envelope", found["id"] or f"erased; its SHA-256 is {proof.envelope_hash.hex()}"),
        ("status", found["status"]),
        ("task", envelope.get("task")),
        ("result", proof.result),
        ("not in the file", ", ".join(f"the contents of event {n}" for n in proven.undisclosed)),
        *(
            (
                f"{key.signed} signed by",
                f"{key.public_key} ({key.algorithm}{'' if key.checked else ', NOT CHECKED'})",
            )
            for key in proven.keys
        ),
        ("note", "" if proof.public_key == proven.checkpoint.public_key else _SECOND_HAND),
        ("origin", _COMPARE_KEYS),
    ]
    output.report(found, lambda: f"{output.details(lines)}\n\n{_event_table(proof.events)}")


def _event_table(events: Any) -> str:
    return output.table(
        ("EVENT", "AT", "MOVE", "STATUS", "AGENT", "REASON"),
        (
            (e.seq, "", "(withheld)", "", "", "")
            if proofs.is_withheld(e)
            else (e.seq, output.moment(e.at), e.move, e.status, e.agent, output.one_line(e.reason))
            for e in events
        ),
    )


@main.group()
def history() -> None:
    """Verify, export and import histories."""


def _rereadable(file: BinaryIO) -> IO[bytes]:
    if file.seekable():
        return file
    copy = click.get_current_context().with_resource(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    return copy


def check_format(start: bytes, wrong: str, advice: str) -> None:
    """Refuses a file that is meant for another command, judging by its first bytes."""
    text = start[:200].decode(errors="replace").replace("\0", "")
    if re.match(rf'\W*format\W+{wrong}"', text):
        raise invalid("history", advice)
    if re.match(r"\W*soma/[0-9a-f]{64}\s", text):
        raise invalid("history", "this is a checkpoint; use `soma history verify --checkpoint`")


def _pages(file: IO[bytes]) -> Iterator[Any]:
    file.seek(0)
    start = file.read(200)
    check_format(start, proofs.PROOF_FORMAT, "this is a proof, which `soma verify` checks")
    encoding = json.detect_encoding(start)
    file.seek(0)
    lines = io.TextIOWrapper(file, encoding)
    try:
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield jsontext.parse_document(line, f"line {number} of the export")
    except UnicodeError as error:
        raise invalid(
            "encoding", f"the export is not Unicode; save it as UTF-8 ({error})"
        ) from None
    finally:
        lines.detach()


@command(group=history)
@output_option
def checkpoint(path: str) -> None:
    """Write a signed checkpoint of all events so far. Whoever keeps it can expose a rewrite."""
    signed = open_existing_hub().checkpoint()
    _write(path, [signed.checkpoint], signed)


@command(group=history)
@click.argument("export", type=inputs.FILE, required=False)
@click.option(
    "--checkpoint",
    "files",
    type=inputs.FILE,
    multiple=True,
    help="A checkpoint that you hold, with which the history must begin.",
)
def verify(export: BinaryIO | None, files: tuple[BinaryIO, ...]) -> None:
    """Verify the hub's history and its anchors, or an EXPORT offline. Exits with 1 if it fails."""
    held = [Checkpoint.read(inputs.read_text(file)) for file in files]
    if export:
        _verify_export(export, held)
        return
    verdict = open_existing_hub().verify_history(checkpoint.note for checkpoint in held)
    lines = [
        ("valid", plural(verdict.events, "event")) if verdict.ok else ("INVALID", verdict.reason),
        ("erased", f"the contents of {plural(verdict.erased, 'event')}" if verdict.erased else ""),
        *(
            (
                anchor.name,
                anchor.reason + (anchor.reference and f"; the last is {anchor.reference}"),
            )
            for anchor in verdict.anchors
        ),
        ("NOT PROVED", "\n".join(verdict.unproved)),
    ]
    output.report(verdict, lambda: output.details(lines))
    if not verdict.ok:
        click.get_current_context().exit(FAILED)


def _verify_export(file: BinaryIO, held: list[Checkpoint]) -> None:
    try:
        exported = proofs.verify_export(_pages(_rereadable(file)), held, other=check_other)
    except Refusal as refusal:
        _fail(refusal)
    size, hub = exported.checkpoint.size, exported.checkpoint.public_key
    lines = [
        ("valid", f"{plural(size, 'event')}, with {exported.opened:,} disclosed"),
        ("history signed by", hub),
        ("file signed by", exported.written_by),
        ("NOT PROVED", "\n".join(exported.unproved)),
        ("origin", _COMPARE_KEYS),
    ]
    found = {"events": size, "opened": exported.opened, "unproved": exported.unproved}
    keys = {"hub": hub, "written_by": exported.written_by}
    output.report(found | keys, lambda: output.details(lines))


@command(group=history)
@output_option
@hub_option
def export(path: str, hub: str | None) -> None:
    """Write the history, a page a line. Of private envelopes it holds only commitments."""
    pages = open_existing_hub().export_history(hub)
    _write(path, (output.json_text(page) + "\n" for page in pages))


@command("import", group=history)
@click.argument("export", type=inputs.FILE)
def import_history(export: BinaryIO) -> None:
    """Check and store another hub's export. A fork or a rollback is refused, and kept."""
    stored = open_hub().import_history(partial(_pages, _rereadable(export)))
    output.report(
        stored, lambda: f"This hub holds {plural(stored.events, 'event')} of {stored.hub}."
    )


@command("list", group=history)
def list_histories() -> None:
    """List the other hubs whose histories or checkpoints are held."""
    hubs = open_hub().histories()
    rows = [
        (held.hub, held.size, held.imported, ", ".join(c.kind for c in held.conflicts))
        for held in hubs
    ]
    header = ("HUB", "EVENTS", "IMPORTED", "REFUSED")
    output.report({"hubs": hubs}, lambda: output.table(header, rows) if rows else "None is held.")


@command(group=history)
@hub_option
@click.option("--id", help="Only those of this envelope.")
@click.option("--by", metavar="AGENT", help="Only those that this agent made.")
def events(hub: str | None, id: str | None, by: str | None) -> None:
    """List the events of shared and public envelopes, a line each."""
    ids: dict[str, str] = {}
    for page in open_hub().export_history(hub):
        for opening in (entry["opening"] for entry in page["entries"] if "opening" in entry):
            event, digest = opening["event"], opening["envelope_hash"]
            if "envelope" in opening:
                ids[digest] = opening["envelope"].get("id")
            if id not in (None, ids.get(digest)) or (by and fold(by) != event["agent"]):
                continue
            shown = {"id": ids.get(digest), **{name: event[name] for name in _SHOWN}}
            if output.wants_json():
                output.say_json(shown)
            else:
                words = (shown | {"at": output.moment(event["at"])}).values()
                output.say("  ".join(output.one_line(str(word), 128) for word in words).rstrip())
