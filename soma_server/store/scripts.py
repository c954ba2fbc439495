"""Reads the SQL that makes each format of the store from the one before."""

from operator import attrgetter
from pathlib import Path

_STORE = Path(__file__).parent


def format_scripts(database: str) -> list[str]:
    """Returns one script for each format of "sqlite" or "postgres", starting with format 1.

    The script of format N joins the files in that database's `formats/N` with those in the shared
    `formats/N`, in the order of their names. Of two with one name, the database's own runs first.
    """
    scripts = []
    own, shared = _STORE / database / "formats", _STORE / "formats"
    for number in sorted(int(folder.name) for folder in own.iterdir() if folder.is_dir()):
        files = [*own.glob(f"{number}/*.sql"), *shared.glob(f"{number}/*.sql")]
        files.sort(key=attrgetter("name"))
        scripts.append("\n".join(file.read_text(encoding="utf-8") for file in files))
    return scripts
