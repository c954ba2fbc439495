"""Commands that back a hub up, restore it and prune it."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from soma.wording import plural
from soma_server.cli import output
from soma_server.cli.app import FAILED, command
from soma_server.cli.connection import home_to_work_on, open_hub, require_no_hub

if TYPE_CHECKING:
    from soma_server.service.admin.archive import Manifest

path_argument = click.argument("path", type=click.Path(dir_okay=False, path_type=Path))


def _report(manifest: "Manifest", ok: bool = True, /, **places: Path | None) -> None:
    named = {name: str(place) for name, place in places.items() if place}
    lines = [
        *named.items(),
        ("taken", output.moment(manifest.created_at)),
        ("hub's key", manifest.public_key),
        ("holds", f"{plural(manifest.events, 'event')}; {', '.join(manifest.files)}"),
        ("PROBLEM", manifest.problem),
    ]
    output.report(asdict(manifest) | named | {"ok": ok}, lambda: output.details(lines))


def _report_verified(manifest: "Manifest", **places: Path | None) -> None:
    _report(manifest, not manifest.problem, **places)
    if manifest.problem:
        click.get_current_context().exit(FAILED)


@command()
@path_argument
def backup(path: Path) -> None:
    """Write the store, its artifacts and the keys to a new file, and verify it.

    It reads SOMA_HOME and its store, whose hub may be running. If the hub's own history or an
    artifact is damaged, the file is still written, and the exit status is 1.
    """
    from soma_server.service.admin import backups
    from soma_server.settings import Settings

    home = home_to_work_on()
    manifest = backups.back_up(home, Settings.from_env(), path.absolute())
    _report_verified(manifest, path=path, home=home.path)


@command()
@path_argument
@click.option("--replace", is_flag=True, help="Move the home's store and keys aside first.")
@click.option("--check", is_flag=True, help="Only verify the file, its store and its history.")
def restore(path: Path, replace: bool, check: bool) -> None:
    """Put a backup into SOMA_HOME and its store, or into the empty one that SOMA_DATABASE names."""
    from soma_server.service.admin import backups
    from soma_server.settings import Settings

    if check:
        _report_verified(backups.check(path), path=path)
        return
    home = home_to_work_on()
    require_no_hub(home)
    manifest, aside = backups.restore(home, Settings.from_env(), path, replacing=replace)
    _report(manifest, home=home.path, replaced=aside)


@command()
@click.option("--older-than", required=True, metavar="AGE", help="Such as 90d, 12h, 30m or 0s.")
def prune(older_than: str) -> None:
    """Erase, for good, the contents of work that ended so long ago, and unused artifacts."""
    from soma_server.settings import duration

    seconds = duration("--older-than", older_than)
    done = open_hub().prune(seconds)
    lines = [
        (
            "pruned",
            f"{plural(done.envelopes, 'envelope')} and {plural(done.artifacts, 'artifact')}",
        ),
        ("spared", done.spared and f"{done.spared:,} as old, which are in use or ended later"),
    ]
    output.report(done, lambda: output.details((label, text or "") for label, text in lines))
