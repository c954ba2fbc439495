import pytest

from tests.support import HubProcess
from tests.support.node import install_sdk


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    return install_sdk(tmp_path_factory.mktemp("node"))


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """One hub for a module's tests, which keep apart by their agents' names."""
    with HubProcess(tmp_path_factory.mktemp("served") / "home") as process:
        yield process
