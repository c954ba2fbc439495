"""A release's own hub meets a store that has been upgraded without it."""

import signal
import subprocess
from contextlib import closing

import apsw
import pytest

from tests.release.homes import operator_token, run
from tests.support import SOMA, HubProcess, environment, job, refused
from tests.support.helpers import PATIENCE_S

pytestmark = [pytest.mark.sqlite, pytest.mark.tools]

SEND = ["send", "--to=worker", "--goal=g", "--task=t"]


def on_postgres(postgres, schema):
    """Every row, with the transaction that last wrote it."""
    tables = postgres.execute(f"SELECT tablename FROM pg_tables WHERE schemaname = '{schema}'")
    each = (f"SELECT '{name}', xmin::text, t::text FROM {schema}.{name} t" for (name,) in tables)
    return sorted(postgres.execute(" UNION ALL ".join(each)))


def on_sqlite(home):
    with closing(apsw.Connection(str(home / "soma.db"))) as connection:
        return connection.serialize("main")


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_it_does_not_start_and_writes_nothing(release, home, postgres, store):
    schema = f"left_behind_{release.format}"
    settings = {"SOMA_DATABASE": postgres.url_of(schema)} if store == "postgres" else {}

    def stored():
        return on_postgres(postgres, schema) if settings else on_sqlite(home)

    run([*release.soma, *SEND], home, **settings)
    run([*SOMA, *SEND], home, **settings)
    before = stored()
    for command in (["serve", "--port=0", "--grpc-port=0"], SEND):
        ran = subprocess.run(
            [*release.soma, *command],
            env=environment(home, **settings),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=2 * PATIENCE_S,
        )
        assert ran.returncode and "upgrade Soma" in ran.stderr and "Traceback" not in ran.stderr
    assert stored() == before


def test_one_that_was_cut_off_during_the_upgrade_writes_nothing(release, tmp_path, postgres):
    schema = f"cut_off_{release.format}"
    url = postgres.url_of(schema)
    with (
        HubProcess(
            tmp_path / "old",
            {"SOMA_DATABASE": f"{url}&application_name=old"},
            command=release.soma,
        ) as process,
        process.connect(token=operator_token(process)) as old,
    ):
        old.send(job())
        process.process.send_signal(signal.SIGSTOP)
        postgres.execute(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
            " WHERE application_name = 'old'"
        )
        run([*SOMA, *SEND], tmp_path / "new", SOMA_DATABASE=url)
        before = on_postgres(postgres, schema)
        process.process.send_signal(signal.SIGCONT)
        with refused(503, "store", "upgrade Soma"):
            old.send(job())
        assert on_postgres(postgres, schema) == before
