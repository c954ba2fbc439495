"""Three hubs on one database, under load, while hubs die or freeze and the database fails.

Commits are delayed at random throughout. `--hub-kills`, `--hub-freezes`,
`--database-restarts` and `--failovers` make a longer run.
"""

import itertools
import random
import signal
import time
from collections import Counter
from contextlib import ExitStack, nullcontext, suppress
from functools import partial

import pytest

import soma_client
from soma import Hub, Refusal
from soma_client.home import Home
from soma_server.settings import Settings
from tests.store.postgres import contention
from tests.support import HubProcess, crashes, eventually, job, moves
from tests.support.outages import OUTAGE_S, SteadyWorker
from tools.postgres import PASSWORD, Server

pytestmark = [pytest.mark.tools, pytest.mark.timeout(0)]  # as long as it is asked to be

IN_A_BATCH = """SELECT pid FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE relation = 'soma.soma_store'::regclass AND mode IN ('RowShareLock', 'ExclusiveLock')
AND wait_event_type = 'Client' AND state_change < now() - interval '0.15 s'"""


class Pair:
    """A primary and its synchronous standby, which swap ports at each failover."""

    def __init__(self):
        self.primary = Server().__enter__()
        self.standby = None

    def __enter__(self):
        # A copy has the setting too, so once promoted it waits for a standby of its own.
        self.primary.execute("ALTER SYSTEM SET synchronous_standby_names = '*'")
        self.primary.execute("SELECT pg_reload_conf()")
        self.standby = Server(self.primary).__enter__()
        hosts = ",".join(f"127.0.0.1:{server.port}" for server in (self.primary, self.standby))
        self.url = f"postgresql://soma:{PASSWORD}@{hosts}/soma"
        return self

    def __exit__(self, *error):
        for server in filter(None, (self.primary, self.standby)):
            server.__exit__()

    def restart(self, *, cleanly):
        (self.primary.stop if cleanly else self.primary.crash)()
        self.primary.start()
        # Or the standby would try again only after five seconds.
        self.standby.crash()
        self.standby.start()

    def fail_over(self, *, lagging):
        """A lagging standby misses the primary's last moments, so none may be acknowledged."""
        lost, promoted = self.primary, self.standby
        if lagging:
            promoted.crash()
            time.sleep(0.3)
        self.primary, self.standby = promoted, None
        lost.__exit__()
        if lagging:
            promoted.start()
        promoted.promote()
        self.standby = Server(promoted, lost.port).__enter__()


def freeze_in_a_batch(process, others, server):
    """Stops a hub while it holds locks, until the database has cut it off."""
    while True:
        process.process.send_signal(signal.SIGSTOP)
        time.sleep(0.2)
        if held := server.execute(IN_A_BATCH):
            break
        process.process.send_signal(signal.SIGCONT)
        time.sleep(0.02)
    eventually(lambda: not server.execute(f"SELECT FROM pg_stat_activity WHERE pid = {held[0][0]}"))
    for other in others:
        eventually(partial(answers, other))
    process.process.send_signal(signal.SIGCONT)


def test_no_guarantee_breaks(tmp_path, pytestconfig):
    chance, turns = random.Random(7), {name: itertools.count() for name in ("restart", "failover")}
    faults = (
        ["kill"] * pytestconfig.getoption("hub_kills")
        + ["freeze"] * pytestconfig.getoption("hub_freezes")
        + ["restart"] * pytestconfig.getoption("database_restarts")
        + ["failover"] * pytestconfig.getoption("failovers")
    )
    chance.shuffle(faults)
    with ExitStack() as stack:
        pair = stack.enter_context(Pair())
        env = {"SOMA_DATABASE": pair.url}
        hubs = [stack.enter_context(HubProcess(tmp_path / name, env)) for name in "abc"]
        addresses = (hubs[0].grpc, f"grpc://{hubs[1].grpc}", hubs[2].url)
        connects = [partial(soma_client.connect, address) for address in addresses]
        checkpoints = []
        token = Home(hubs[2].home).operator_token()
        operators = [partial(process.connect, token=token) for process in hubs]
        contention.delay_commits(pair.url)
        with crashes.Traffic(connects, expected=(409, 503)) as traffic, ExitStack() as racing:
            races = [racing.enter_context(kind(operators, 0.1)) for kind in contention.RACES]
            for fault in faults:
                traffic.let_complete(chance.randint(5, 60))
                with chance.choice(hubs).connect() as hub:
                    checkpoints.append(hub.checkpoint().checkpoint)
                if fault == "kill":
                    chance.choice(hubs).restart()
                elif fault == "freeze":
                    frozen, *others = chance.sample(hubs, 3)
                    freeze_in_a_batch(frozen, others, pair.primary)
                elif fault == "restart":
                    pair.restart(cleanly=next(turns[fault]) % 2)
                else:
                    pair.fail_over(lagging=next(turns[fault]) % 2 == 0)
                for process in hubs:
                    eventually(partial(answers, process))
            traffic.let_complete(20)
            for race in races:
                race.let_run()

        with operators[0]() as hub:
            crashes.check(traffic, hub, tmp_path / "acknowledged.json")
            for race in races:
                assert not race.errors
                race.check(hub)
            for start in range(0, len(checkpoints), 50):
                verdict = hub.verify_history(checkpoints[start : start + 50])
                assert verdict.ok, verdict.reason
        logs = "".join(process.log for process in hubs)
    assert "Traceback" not in logs and PASSWORD not in logs
    counts = {name: len(done) for name, done in vars(traffic.acknowledged).items()}
    print(Counter(faults), counts, {type(race).__name__: len(race.done) for race in races})


def test_a_job_whose_worker_lives_through_an_outage_runs_once(tmp_path):
    with ExitStack() as stack:
        server = stack.enter_context(Server())
        env = {"SOMA_DATABASE": server.url}
        a, b = (stack.enter_context(HubProcess(tmp_path / name, env)) for name in "ab")
        worker = stack.enter_context(SteadyWorker(a.home, tmp_path, env | {"SOMA_URL": a.url}))
        for stop in (server.stop, server.crash):
            with worker.busy(b.connect) as wait:
                stop()
                wait()
                server.start()
                eventually(partial(answers, b))
        with worker.busy(b.connect) as wait:
            a.kill()
            b.kill()
            wait()
            b.start()
            a.start()


def test_a_worker_with_no_server_keeps_its_jobs_while_the_database_is_down(tmp_path):
    with Server() as server, Hub(tmp_path / "home", settings=Settings(database=server.url)) as hub:
        worker = SteadyWorker(tmp_path / "home", tmp_path, {"SOMA_DATABASE": server.url})
        with worker, worker.busy(lambda: nullcontext(hub)) as wait:
            server.stop()
            wait()
            server.start()


def test_one_hubs_outage_gives_a_dead_worker_no_time_while_another_serves(tmp_path, database):
    env = {"SOMA_DATABASE": database}
    with HubProcess(tmp_path / "a", env) as a, HubProcess(tmp_path / "b", env) as b:
        with a.connect() as hub:
            id = hub.send(job()).id
            lease = hub.claim(id, "worker", lease_s=2 * OUTAGE_S).lease
        a.kill()
        time.sleep(OUTAGE_S)
        a.start()
        with b.connect() as hub:
            eventually(lambda: moves(hub, id)[-1] == "lapse")
            assert hub.get(id).history[-1].at < lease.expires_at + OUTAGE_S - 1


def answers(process):
    with suppress(Refusal), process.connect() as hub:
        return hub.health()
