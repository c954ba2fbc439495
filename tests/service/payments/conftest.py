"""Here a hub has a facilitator, and `operator` registers a `worker` that has a wallet."""

import pytest

from soma_server.settings import Settings
from tests.service.payments.steps import enrol
from tests.support.facilitator import Facilitator


@pytest.fixture
def facilitator():
    with Facilitator() as facilitator:
        yield facilitator


@pytest.fixture
def settings(facilitator):
    return Settings(x402=facilitator.settings)


@pytest.fixture
def operator(embedded):
    enrol(embedded)
    return embedded
