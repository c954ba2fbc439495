"""Grows the demo's store by SQL, in seconds, on either database.

It gains finished envelopes, each a root with a cost, and as many model calls and facts, spread over
30 days, 10 agents and 3 models. They are copies that have no history and no search terms, so they
serve only to measure reads of lists and sums.
"""

import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from bench import servers
from soma_client.home import Home
from soma_server.demo import brief, past, stand_in
from soma_server.store import Store
from soma_server.store.locate import open_store
from soma_server.store.tables import tables

CHUNK = 25_000
# It shares no factor with the numbers of agents and models, so every combination occurs.
HOURS = 719
# This envelope makes every twentieth call.
TALKATIVE = f"{brief.ID}-researcher"
_COST = "1000000 + n * 7919 % 1000003 * 1000"


def _copy(store: Store, table: str, which: str, size: int, **changed: str) -> None:
    """Copies one row for each `n` from 1 to `size`, with expressions for the `changed` columns."""
    [columns] = (each.columns for each in tables() if each.name == table)
    statement = (
        f"INSERT INTO {table} ({', '.join(columns)})"
        " WITH RECURSIVE numbers (n) AS"
        " (SELECT CAST(? AS bigint) UNION ALL SELECT n + 1 FROM numbers WHERE n < ?),"
        f" original AS MATERIALIZED (SELECT * FROM {table} WHERE {which} LIMIT 1)"
        f" SELECT {', '.join(changed.get(column, column) for column in columns)}"
        " FROM original CROSS JOIN numbers"
    )
    for first in range(1, size + 1, CHUNK):
        with store.write() as tx:
            tx.sql.write(table, statement, [(first, min(size, first + CHUNK - 1))])


def _add_envelopes(store: Store, size: int, hour: str) -> None:
    with store.read() as tx:
        [(root, spent, mailbox)] = tx.sql.rows(
            "SELECT seq, spent, mailbox FROM tree_costs JOIN states ON seq = envelope"
            " ORDER BY seq LIMIT 1"
        )
    # Keys below zero come before every real one, and are never given out.
    key = f"n - {size + 1}"
    ledger = f"replace(ledger, '{spent}', CAST({_COST} AS text))"
    _copy(store, "envelopes", f"seq = {root}", size, seq=key, id="'copy-' || n")
    _copy(store, "states", f"seq = {root}", size, seq=key, ledger=ledger)
    _copy(store, "tree_costs", f"envelope = {root}", size, envelope=key, hour=hour, spent=_COST)
    with store.write() as tx:
        counted = "UPDATE tallies SET count = count + ? WHERE status = 'done' AND mailbox = ?"
        tx.sql.write("tallies", counted, [(size, mailbox)])


def _add_calls(store: Store, size: int, hour: str) -> None:
    talkative = f"(SELECT seq FROM envelopes WHERE id = '{TALKATIVE}')"
    who = {"agent": "'agent-' || (n % 10)", "model": "'model-' || (n % 3)"}
    envelope = f"CASE WHEN n % 20 = 0 THEN {talkative} ELSE n - {size + 1} END"
    copied = {"number": "n + 100", "started_at": f"({hour}) * 3600", "cost": _COST, **who}
    _copy(store, "model_calls", "replayed = 0", size, envelope=envelope, **copied)
    for table, rows in (("model_hours", HOURS * 30), ("usage_hours", HOURS * 10)):
        _copy(store, table, "hour > 0", min(size, rows), hour=hour, **who)


def _add_facts(store: Store, size: int) -> None:
    with store.write() as tx:
        [(partition, last)] = tx.sql.rows(
            "SELECT partition, max(row) FROM facts JOIN fact_partitions USING (partition)"
            " WHERE space = 'default' GROUP BY partition"
        )
        counted = "UPDATE fact_partitions SET issued = issued + ?, facts = facts + ?"
        tx.sql.write("fact_partitions", f"{counted} WHERE partition = ?", [(size, size, partition)])
    _copy(store, "facts", f"row = {last}", size, row="row + n")


def fill(home: Path, size: int, database: str = "") -> None:
    with stand_in.serving() as provider:
        past.fill(Home(home), provider)
    if database:
        line = [sys.executable, "-m", "soma_server.cli", "migrate", "--to", database]
        subprocess.run(line, env=servers.environment(home), check=True, capture_output=True)
    hour = f"{int(time.time() // 3600)} - n % {HOURS}"
    with closing(open_store(database, Home(home).store)) as store:
        _add_envelopes(store, size, hour)
        _add_calls(store, size, hour)
        _add_facts(store, size)
