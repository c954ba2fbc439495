"""Every id that the hub accepts can be fetched by its path."""

from urllib.parse import quote

import pytest

from tests.support import job, refused


@pytest.mark.parametrize("id", [".", ".."])
def test_one_that_a_client_would_drop_from_the_path_is_refused(hub, id):
    with refused(400, "name", "drop from a URL"):
        hub.send(job(id=id))


@pytest.mark.parametrize("id", ["...", "a/../b", "./", ".a"])
def test_other_dots_are_kept(served, embedded, id):
    embedded.send(job(id=id))
    assert served.http.get(f"/v1/envelopes/{quote(id, safe='')}").json()["envelope"]["id"] == id
