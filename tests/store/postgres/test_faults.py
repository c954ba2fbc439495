"""Three hubs on one database, under load, while hubs die and the database restarts or fails over.

`--hub-kills`, `--database-restarts` and `--failovers` make a longer run.
"""

import itertools
import random
import threading
import time
from collections import Counter
from contextlib import ExitStack, nullcontext, suppress
from functools import partial

import pytest

import soma_client
from soma import Hub, Refusal
from soma_client import Unreachable
from soma_client.home import Home
from soma_server.settings import Settings
from tests.support import HubProcess, crashes, eventually, job, moves
from tests.support.outages import OUTAGE_S, SteadyWorker
from tools.postgres import PASSWORD, Server

pytestmark = [pytest.mark.tools, pytest.mark.timeout(0)]  # as long as it is asked to be

LIMIT_USD = 20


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


class Spending:
    """Spends a dollar at a time through every hub, from one budget after another."""

    def __init__(self, hubs):
        self.granted = []
        self._ending = threading.Event()
        self._threads = [threading.Thread(target=self._spend, args=[hub]) for hub in hubs]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error):
        self._ending.set()
        for thread in self._threads:
            thread.join()

    def _spend(self, process):
        number = 0
        with process.connect() as hub:
            while not self._ending.wait(0.01):
                id = f"budget-{number}"
                with suppress(Unreachable):
                    try:
                        hub.send(job(id=id, to="spender", mandate={"max_cost_usd": LIMIT_USD}))
                        hub.claim(id, "spender", lease_token="shared", lease_s=86_400)
                        hub.spend(id, 1)
                        self.granted.append(id)
                    except Refusal as refusal:
                        number += refusal.rule == "amount"

    def check(self, hub):
        granted = Counter(self.granted)
        assert len(granted) > 1, "no budget ran out"
        for id, count in granted.items():
            assert count <= hub.get(id).budget.spent_usd <= LIMIT_USD


def test_no_guarantee_breaks(tmp_path, pytestconfig):
    chance, turns = random.Random(7), {name: itertools.count() for name in ("restart", "failover")}
    faults = (
        ["kill"] * pytestconfig.getoption("hub_kills")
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
        with crashes.Traffic(connects, expected=(409, 503)) as traffic, Spending(hubs) as spending:
            for fault in faults:
                traffic.let_complete(chance.randint(5, 60))
                with chance.choice(hubs).connect() as hub:
                    checkpoints.append(hub.checkpoint().checkpoint)
                if fault == "kill":
                    chance.choice(hubs).restart()
                elif fault == "restart":
                    pair.restart(cleanly=next(turns[fault]) % 2)
                else:
                    pair.fail_over(lagging=next(turns[fault]) % 2 == 0)
                for process in hubs:
                    eventually(partial(answers, process))
            traffic.let_complete(20)

        with hubs[0].connect(token=Home(hubs[2].home).operator_token()) as hub:
            crashes.check(traffic, hub, tmp_path / "acknowledged.json")
            spending.check(hub)
            for start in range(0, len(checkpoints), 50):
                verdict = hub.verify_history(checkpoints[start : start + 50])
                assert verdict.ok, verdict.reason
        logs = "".join(process.log for process in hubs)
    assert "Traceback" not in logs and PASSWORD not in logs
    counts = {name: len(done) for name, done in vars(traffic.acknowledged).items()}
    print(Counter(faults), counts, f"spends: {len(spending.granted)}")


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
