"""The steps that make and upgrade the store's tables on PostgreSQL."""

from pathlib import Path

from soma_server.store.scripts import format_scripts


def as_step(script: str) -> str:
    """Wraps a script as one statement, since a pipeline cannot send several as one."""
    return f"DO $step$ BEGIN\n{script}\nEND $step$"


def steps() -> list[str]:
    """Returns one statement for each format, which makes it from the one before."""
    first, *later = format_scripts("postgres")
    # It lies outside formats/1, because a released format's folder must not change.
    tables = (Path(__file__).with_name("formats") / "1-tables.sql").read_text(encoding="utf-8")
    return [as_step(script) for script in (tables + first, *later)]
