"""The command that checks a set-up."""

import click

from soma_server.cli import output
from soma_server.cli.app import FAILED, command


@command()
def doctor() -> None:
    """Check the settings, the home, the store and the hub, and say what to fix.

    Run it with the hub's own environment. It exits with 1 if anything is at fault.
    """
    from soma_server.checkup import FAULT, examine
    from soma_server.cli.connection import find_hub, open_hub

    findings = list(examine(lambda: find_hub()[0], open_hub))
    sound = all(finding.level != FAULT for finding in findings)
    lines = [
        (f"{each.level:8}{each.check}", each.detail + (f"\nfix: {each.fix}" if each.fix else ""))
        for each in findings
    ]
    output.report({"ok": sound, "findings": findings}, lambda: output.details(lines))
    if not sound:
        click.get_current_context().exit(FAILED)
