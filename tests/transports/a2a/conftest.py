import pytest

import soma_client
from soma import Key
from tests.support.a2a import a2a_client


@pytest.fixture
def hub(served):
    with soma_client.connect(served.grpc, agent="worker", key=Key()) as client:
        client.register(capabilities=["review"], description="Reviews diffs.")
        yield client


@pytest.fixture
def version():
    return "1.0"


@pytest.fixture
def client(served, hub, version):
    """Of the agent `worker`."""
    with a2a_client(f"{served.url}/a2a/worker", version) as client:
        yield client
