"""A served hub in a process of its own, forked from one that has done the importing."""

import multiprocessing
import os
import signal
import sys
import time
from functools import partial

import soma_client
from soma_client.home import Home
from soma_server.serve import serve
from soma_server.store import locate
from soma_server.store.sqlite import SqliteStore, database
from tests.faults.disk import Disk, Fault, Orders
from tests.support.helpers import PATIENCE_S

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [__name__, "tests.faults.lead", "soma_server.serve", "soma_server.transports.gateway.proxy"]
)
# So that faults meet checkpoints too, even in a short run.
SHORT_LOG_PAGES = 300


def _serve(home, ports, orders, ready, faulty_disk, syncing, setup):
    os.dup2(os.open(home.with_name("hub.log"), os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
    for name in [name for name in os.environ if name.startswith("SOMA_")]:
        del os.environ[name]
    if setup:
        setup()
    disk = Disk(orders)
    sys.unraisablehook = lambda _: None  # APSW reports there the second error of one statement
    if faulty_disk:
        database.LOG_PAGES = SHORT_LOG_PAGES

    def open_store(path):
        store = SqliteStore(path, vfs="disk" if faulty_disk else None)
        store.clock = lambda: time.time() + disk.orders.clock_offset
        if not syncing:
            store._writer.connection.pragma("synchronous", "off")
        return store

    locate.SqliteStore = open_store
    serve(Home(home), "127.0.0.1", *ports, lambda *addresses: ready.send(addresses))


class Victim:
    """Started again, it has the same home and ports. `setup` runs first in each process."""

    def __init__(self, home, *, faulty_disk=False, syncing=True, setup=None):
        self.home = home
        self.store = Home(home).store
        self.orders = FORKS.RawValue(Orders)
        self._options = (faulty_disk, syncing, setup)
        self._ports = (0, 0)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.join()

    def start(self):
        self.order(Fault.NONE)
        ours, theirs = FORKS.Pipe()
        arguments = (self.home, self._ports, self.orders, theirs, *self._options)
        self.process = FORKS.Process(target=_serve, args=arguments, daemon=True)
        with ours:
            with theirs:
                self.process.start()
            try:
                self.url, self.grpc = ours.recv()
            except EOFError:
                raise AssertionError(f"the hub did not start: {self.log}") from None
        self._ports = [int(address.rpartition(":")[2]) for address in (self.url, self.grpc)]

    def order(self, fault, grace=0):
        self.orders.fault = Fault.NONE
        self.orders.grace, self.orders.struck = grace, 0
        self.orders.fault = fault

    def await_death(self):
        self.process.join(PATIENCE_S)
        assert self.process.exitcode == -signal.SIGKILL, self.log

    def kill(self):
        self.process.kill()
        self.await_death()

    def connects(self):
        """One for each of the local socket, gRPC and HTTP."""
        addresses = (self.grpc, f"grpc://{self.grpc}", self.url)
        return [partial(soma_client.connect, address) for address in addresses]

    def connect(self):
        return soma_client.connect(self.grpc, token=Home(self.home).operator_token())

    @property
    def log(self):
        return self.home.with_name("hub.log").read_text()
