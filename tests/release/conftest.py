import socket

import pytest

from tests.release.homes import Release
from tools.releases import RELEASES


@pytest.fixture(scope="session", params=RELEASES, ids="format {}".format)
def release(request):
    return Release(request.param)


@pytest.fixture(scope="session")
def unreachable():
    """An address that refuses connections, and that nothing else can take meanwhile."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"
