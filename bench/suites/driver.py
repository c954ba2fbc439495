"""A batch's two round trips through Soma's layer over libpq, and through psycopg's pipeline"""

import itertools
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import Any

import psycopg

from bench import measure
from bench.measure import Options, Round, Side, compare, print_ratios, print_table
from soma_server.store.postgres.address import Address
from soma_server.store.postgres.pipeline import Pipeline
from tools.postgres import Server

Statements = Sequence[tuple[str, Sequence[Any]]]
RoundTrip = Callable[[Statements], None]

TABLE = """CREATE TABLE jobs (
    seq bigint PRIMARY KEY, id text, mailbox text, status text, at double precision, body bytea)"""
_KEYS = itertools.count()


def batch(round_trip: RoundTrip, size: int) -> None:
    """About as many statements and values as a batch of so many sends has."""
    keys = [next(_KEYS) for _ in range(size)]
    earlier = ("SELECT * FROM jobs WHERE seq = ANY (?)", [[key - size for key in keys]])
    small = [("SELECT status FROM jobs WHERE seq = ?", [0])] * 6
    round_trip([("BEGIN", ()), ("LOCK TABLE jobs IN ROW SHARE MODE", ()), earlier, *small])
    same = [[value] * size for value in ("research", "queued", time.time(), bytes(400))]
    columns = [keys, [f"{key:016x}" for key in keys], *same]
    insert = f"INSERT INTO jobs SELECT {', '.join(['unnest(?)'] * 6)} ON CONFLICT DO NOTHING"
    round_trip([*[(insert, columns)] * 3, *small[:4], ("COMMIT", ())])


def through_soma(pipeline: Pipeline, statements: Statements) -> None:
    rows: list[Any] = []
    for text, values in statements:
        pipeline.add(text, values, rows.extend)
    pipeline.exchange()


def through_psycopg(connection: psycopg.Connection, statements: Statements) -> None:
    """On one connection that it keeps, since a pool could only add to its time."""
    with connection.pipeline():
        cursors = [
            connection.execute(text.replace("?", "%b").encode(), values, prepare=True, binary=True)
            for text, values in statements
        ]
    for cursor, (text, _) in zip(cursors, statements, strict=True):
        if text.startswith("SELECT"):
            cursor.fetchall()


def run(options: Options) -> None:
    cpu_us: dict[str, float] = {}

    def side(name: str, work: Callable[[], None], seconds: float) -> Round:
        before, round = time.process_time(), measure.threads([work], seconds)
        cpu_us[name] = 1e6 * (time.process_time() - before) / len(round.latencies)
        return round

    with (
        Server() as server,
        closing(Pipeline(Address(server.url))) as pipeline,
        psycopg.connect(server.url, autocommit=True) as connection,
    ):
        connection.execute("CREATE SCHEMA soma")
        connection.execute(TABLE)
        drivers = {
            "Soma": partial(through_soma, pipeline),
            "psycopg": partial(through_psycopg, connection),
        }
        sides: dict[str, Side] = {}
        for size, (driver, round_trip) in itertools.product((1, 32), drivers.items()):
            name = f"batches of {size}: {driver}"
            sides[name] = partial(side, name, partial(batch, round_trip, size))
        names = list(sides)
        print_ratios(compare(sides, options), zip(names[::2], names[1::2], strict=True))
    print_table(["", "µs of the caller's CPU"], ([n, f"{us:.0f}"] for n, us in cpu_us.items()))
