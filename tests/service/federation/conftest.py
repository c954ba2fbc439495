"""`a` and `b` are hubs on one clock. They pin each other under those names, and are dialling."""

from contextlib import ExitStack

import pytest

from soma import Key
from soma_server.federation import relay
from soma_server.settings import Settings
from tests.support.federation import NOWHERE, Puppet, Site


@pytest.fixture(autouse=True)
def _brisk(monkeypatch):
    monkeypatch.setattr(relay, "FOLLOW_EVERY_S", 0.2)
    monkeypatch.setattr(relay, "POLL_EVERY_S", 0.02)
    monkeypatch.setattr(relay, "LONGEST_PAUSE_S", 0.05)


@pytest.fixture
def site(tmp_path, clock):
    """Makes a hub. Two of one name share a store."""
    with ExitStack() as sites:
        yield lambda name, settings=None: sites.enter_context(
            Site(tmp_path / name, clock, settings or Settings())
        )


@pytest.fixture
def pair(site):
    """Makes `a` and `b`, with any `settings` for `b` and `grants` to `a`."""

    def pair(settings=None, **grants):
        a, b = site("a"), site("b", settings)
        a.pin("b", b)
        b.pin("a", a, **grants)
        a.dial()
        b.dial()
        return a, b

    return pair


@pytest.fixture
def puppet(site):
    """Makes a hub that dials nobody, and a peer of that name for the test to speak for."""

    def puppet(name, hub=None, **grants):
        hub, key = hub or site("hub"), Key()
        hub.hub.add_peer(name, NOWHERE, key.public_key, **grants)
        return hub.hub, Puppet(hub, key)

    return puppet
