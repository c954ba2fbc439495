"""The command that checks a hub against the protocol."""

from collections import Counter
from contextlib import closing
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from soma.names import label
from soma_client.links.base import Address, bearer
from soma_client.links.http import MAX_HEADER
from soma_server.cli import output
from soma_server.cli.app import FAILED, command

if TYPE_CHECKING:
    from soma_server.conformance import Finding
    from soma_server.conformance.subject import Caller


def _connect(address: Address, mcp: bool) -> "Caller":
    from soma_server.conformance.wire import OverGrpc, OverHttp

    if token := bearer(None):
        label("SOMA_TOKEN", token, max_length=MAX_HEADER)
    if not address.http:
        if mcp:
            raise click.UsageError("--mcp takes an http:// or https:// URL")
        return OverGrpc(address, token)
    if mcp or address.path.endswith("/mcp"):
        from soma_server.conformance.over_mcp import OverMcp

        return OverMcp(address, token)
    return OverHttp(address, token)


def _readable(findings: list["Finding"]) -> str:
    lines, last_detail = [], ""
    for found in findings:
        lines.append(f"{found.verdict:<13}{found.level}: {found.case}")
        notes = [] if found.detail in ("", last_detail) else [found.detail]
        if found.verdict == "failed":
            notes = [found.detail, found.citation]
        lines += [" " * 15 + output.one_line(note, 1000) for note in notes]
        last_detail = found.detail
    counts = Counter(found.verdict for found in findings)
    return "\n".join([*lines, "", ", ".join(f"{n} {verdict}" for verdict, n in counts.items())])


@command()
@click.argument("url")
@click.option("--level", "asked", multiple=True, help="Check only this level. Repeatable.")
@click.option("--mcp", is_flag=True, help="Speak MCP, though the URL does not end in /mcp.")
def conformance(url: str, asked: tuple[str, ...], mcp: bool) -> None:
    """Check any hub against the protocol.

    URL is http://HOST:PORT for HTTP, http://HOST:PORT/mcp for MCP, or HOST:PORT for gRPC.
    SOMA_TOKEN is sent if it is set. Exits with 1 if a case fails, or if the core level or one that
    was asked for is not passed whole.
    """
    from soma_server.conformance import LEVELS, Verdict, check, load_level

    for name in asked:
        if name not in LEVELS:
            raise click.BadParameter(f"choose from {', '.join(LEVELS)}", param_hint="--level")
    if not url.strip():  # An empty URL would mean the default hub.
        raise click.BadParameter("it is empty", param_hint="URL")
    chosen = [load_level(name) for name in LEVELS if name in (asked or LEVELS)]
    with closing(_connect(Address.parse(url), mcp)) as hub:
        findings = [found for level in chosen for found in check(hub, level)]
    ok = all(
        found.verdict is Verdict.PASSED
        for found in findings
        if found.verdict is Verdict.FAILED or found.level in (asked or ["core"])
    )
    output.report({"ok": ok, "cases": [*map(asdict, findings)]}, lambda: _readable(findings))
    if not ok:
        click.get_current_context().exit(FAILED)
