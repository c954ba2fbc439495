"""A served hub with two providers, which are one stand-in, and agents' SDK clients of it."""

import pytest

from tests.support.gateway import Gateway
from tests.support.provider import KEY, Provider


@pytest.fixture
def provider():
    with Provider() as provider:
        yield provider


@pytest.fixture
def gateway(provider, served, monkeypatch):
    monkeypatch.setenv("STAND_IN_API_KEY", KEY)
    with Gateway(served.url, provider) as gateway:
        yield gateway
