"""PostgreSQL's tables, translated from SQLite's so that the two cannot drift apart."""

import re
from pathlib import Path

from soma_server.store.sqlite import migrations

_TYPES = {
    "INTEGER": "bigint",
    "REAL": "double precision",
    "BLOB": "bytea",
    # Bytewise, as in SQLite, whatever the database's locale.
    "TEXT": 'text COLLATE "C"',
}
_TYPE = re.compile(rf"\b({'|'.join(_TYPES)})\b")
_TABLE = re.compile(r"CREATE TABLE (\w+) \((.*)\) STRICT(, WITHOUT ROWID)?")
_INDEX = re.compile(r"CREATE (UNIQUE )?INDEX (\w+) ON (\w+) \((.*?)\)( WHERE .*)?")
_ROW_NUMBER = re.compile(r"(\w+) INTEGER PRIMARY KEY")
_PORTABLE = re.compile(r"(ALTER TABLE|DROP|INSERT INTO|UPDATE|DELETE FROM) .*")
# A batch's reads are reused until it writes to a table that they name.
_UNSEEN_WRITES = re.compile(r"\bON (DELETE|UPDATE)\b")

# The next row's number as SQLite chooses it. A sequence would leave gaps, and need migrating.
_NEXT_NUMBER = """CREATE FUNCTION next_in_{table}() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max({column}), 0) + 1 FROM {table}); END'"""
_RANDOM_BYTES = "sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()))"


def statements(script: str) -> list[str]:
    """Each on one line, without comments."""
    code = re.sub(r"--.*", "", script)
    return [" ".join(part.split()) for part in code.split(";") if part.strip()]


def translate(script: str, numbered: dict[str, str]) -> list[str]:
    """`numbered` gathers the column that numbers each table's rows, from one step to the next."""
    translated = []
    for statement in statements(script):
        if re.match(r"CREATE VIRTUAL TABLE|INSERT INTO (\w+) \(\1,", statement):
            continue  # a search index or an order to one, which `formats` builds in its own way
        if (table := _TABLE.fullmatch(statement)) and not _UNSEEN_WRITES.search(statement):
            name, columns, without_numbers = table.groups()
            if not without_numbers and (number := _ROW_NUMBER.search(columns)):
                numbered[name] = number[1]
                translated.append(_NEXT_NUMBER.format(table=name, column=number[1]))
                columns = columns.replace(number[0], f"{number[0]} DEFAULT next_in_{name}()")
            statement = f"CREATE TABLE {name} ({columns})"
        elif index := _INDEX.fullmatch(statement):
            unique, name, on, columns, where = index.groups("")
            # SQLite ends each entry with its row's number, and queries rely on that order.
            if not unique and on in numbered and numbered[on] not in re.findall(r"\w+", columns):
                statement = f"CREATE INDEX {name} ON {on} ({columns}, {numbered[on]}){where}"
        elif not _PORTABLE.fullmatch(statement):
            raise ValueError(f"this has no translation for PostgreSQL: {statement}")
        statement = statement.replace("randomblob(32)", _RANDOM_BYTES)
        translated.append(_TYPE.sub(lambda found: _TYPES[found[0]], statement))
    return translated


def steps(sqlite_steps: list[str] = migrations.STEPS) -> list[str]:
    """One statement for each format, which makes it from the one before."""
    numbered: dict[str, str] = {}
    made = []
    for number, script in enumerate(sqlite_steps, 1):
        own = sorted((Path(__file__).with_name("formats") / str(number)).glob("*.sql"))
        parts = [f"{statement};" for statement in translate(script, numbered)]
        parts += [file.read_text(encoding="utf-8") for file in own]
        made.append("DO $step$ BEGIN\n{}\nEND $step$".format("\n".join(parts)))
    return made
