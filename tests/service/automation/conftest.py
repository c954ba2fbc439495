import pytest

from tests.support.receivers import Receiver


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def engine(embedded):
    """Lets a test run a periodic task's round at once."""
    return engine_of(embedded)


def engine_of(hub):
    return hub._api._link._engine
