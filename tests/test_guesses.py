"""What a newcomer guesses: it works, or the refusal says what would."""

import pytest

from soma import Hub
from tests.support import refused


@pytest.mark.parametrize("address", ["http://127.0.0.1:8765", "localhost:8766", "grpcs://hub:1"])
def test_an_address_is_not_taken_for_a_home(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with refused(400, "setting", "soma_client.connect"):
        Hub(address)
    assert not list(tmp_path.iterdir())
