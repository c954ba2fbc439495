"""Moving between stores."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

import click

from soma_server.cli import output
from soma_server.cli.app import command
from soma_server.cli.connection import home_to_work_on, require_no_hub


@contextmanager
def _meter(steps: int) -> Iterator[Callable[[str, int], None]]:
    """Shows progress: a bar on a terminal, and elsewhere a line for each tenth."""
    with click.progressbar(length=steps, label="copying and verifying", file=sys.stderr) as bar:

        def advance(table: str, rows: int) -> None:
            before = bar.pos
            bar.update(rows)
            if not sys.stderr.isatty() and 10 * bar.pos // steps > 10 * before // steps:
                click.echo(f"{100 * bar.pos // steps}% ({table})", err=True)

        yield advance


@command()
@click.option(
    "--to",
    "url",
    required=True,
    metavar="URL",
    help="postgresql://…, sqlite:///PATH, or sqlite: for the home's own file.",
)
def migrate(url: str) -> None:
    """Copy the whole store into an empty one, and verify the copy.

    Stop the store's hubs first. The home then belongs to the copy, and the source is closed to use.
    """
    from soma_server.service.admin import migration
    from soma_server.settings import Settings

    done = migration.migrate(home_to_work_on(), Settings.from_env(), url, _meter)
    output.report(
        asdict(done),
        lambda: output.details(
            [
                ("from", done.source),
                ("to", done.target),
                ("verified", f"{sum(done.rows.values()):,} rows in {len(done.rows)} tables"),
                ("next", "unset or change SOMA_DATABASE, and run `soma use-store` in other homes"),
            ]
        ),
    )


@command("use-store")
@click.argument("url")
@click.option("--reopen", is_flag=True, help="Use a store that was migrated from, as it was then.")
def use_store(url: str, reopen: bool) -> None:
    """Make SOMA_HOME belong to the store at URL, and copy nothing.

    URL is postgresql://…, sqlite:///PATH, or sqlite: for the home's own file. A store that does
    not exist is made. The home's earlier store is left as it is.
    """
    from soma_server.service.engine.startup import home_store
    from soma_server.settings import Settings

    home = home_to_work_on()
    require_no_hub(home)
    store = home_store.attach(home, Settings.from_env(), url.strip(), reopening=reopen)
    shown = {"home": str(home.path), "store": store}
    output.report(shown, lambda: output.details(shown.items()))
