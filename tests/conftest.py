"""Fixtures. A test that takes `hub` runs once through every transport.

Override `settings` in a module to change the hub, and mark a test `transports` or `not_transports`
to narrow its transports.
"""

import os
import signal
import threading
from concurrent.futures import Future
from contextlib import ExitStack

import hypothesis
import pytest

from soma import Hub
from soma_server.settings import Settings
from tests.support import TRANSPORTS, Clock, HubProcess, ServedHub

pytest_plugins = ["tests.support.postgres"]

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=8, help="how often a crash test kills its hub")
    parser.addoption("--screenshots", help="a folder for pictures of the console's layout test")


def pytest_configure(config):
    # A shell starts a background job with Ctrl-C ignored, which the tests' commands inherit.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "transports(*names): runs through these transports only")
    config.addinivalue_line(
        "markers", "not_transports(*names): these transports do not offer what it needs"
    )


def pytest_generate_tests(metafunc):
    if "transport" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("transports")
        never = {
            n for mark in metafunc.definition.iter_markers("not_transports") for n in mark.args
        }
        names = only.args if only else ("embedded", *TRANSPORTS)
        metafunc.parametrize("transport", [name for name in names if name not in never])


@pytest.fixture(scope="session", autouse=True)
def _no_outside_settings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("SOMA_", "OTEL_"))]:
            patch.delenv(name)
        patch.setenv("SOMA_HOME", str(tmp_path_factory.mktemp("default-home")))
        yield


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The test's own `SOMA_HOME`, which does not exist yet."""
    monkeypatch.setenv("SOMA_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def settings():
    return Settings()


@pytest.fixture
def embedded(home, clock, settings):
    with Hub(home, settings=settings, clock=clock) as hub:
        yield hub


@pytest.fixture
def served(home, clock, settings):
    with ServedHub(home, clock, settings) as hub:
        yield hub


@pytest.fixture
def connect(request, transport, home, clock, settings):
    """Makes clients on the test's transport. Each remembers its own leases, as a process would."""
    served = None if transport == "embedded" else request.getfixturevalue("served")
    with ExitStack() as clients:

        def connect(**options):
            if served:
                return clients.enter_context(TRANSPORTS[transport](served, **options))
            return clients.enter_context(Hub(home, settings=settings, clock=clock, **options))

        yield connect


@pytest.fixture
def hub(connect):
    return connect()


@pytest.fixture
def other(request, transport, hub):
    """A client of the same hub that may be used while a call on `hub` waits in another thread."""
    if transport != "cli":
        yield hub
        return
    with TRANSPORTS["http"](request.getfixturevalue("served")) as client:
        yield client


@pytest.fixture
def background():
    """`background(function, *arguments)` runs it on a thread, and returns a future."""

    def start(function, /, *arguments, **options):
        future = Future()

        def run():
            try:
                future.set_result(function(*arguments, **options))
            except BaseException as error:
                future.set_exception(error)

        # A daemon, or a call that a failed test left waiting would keep pytest from ending.
        threading.Thread(target=run, daemon=True).start()
        return future

    return start


@pytest.fixture
def hub_process(home):
    with HubProcess(home) as process:
        yield process
