"""Listing what was sent since a time."""

import json
import time
from datetime import UTC, datetime

import pytest

from tests.support import job, refused, run_cli


@pytest.mark.transports("embedded", "http", "cli")
def test_since_counts_from_when_the_hub_took_it_in(hub, clock):
    start, ids = clock.now, []
    assert hub.list(since=start) == []
    for _ in range(5):
        ids.insert(0, hub.send(job(created_at=start - 5)).id)
        clock.advance(10)
    for seconds, count in [(-1, 5), (0, 5), (1, 4), (30, 2), (40, 1), (41, 0)]:
        assert [each.id for each in hub.list(since=start + seconds)] == ids[:count]
    as_text = datetime.fromtimestamp(start + 30, UTC).isoformat()
    hub.cancel(ids[1])
    assert [each.id for each in hub.list(since=as_text, status="cancelled")] == [ids[1]]
    with refused(400, "range", "milliseconds"):
        hub.list(since=start * 1000)


def test_the_command_takes_an_age(served, embedded, clock):
    for age_s, id in [(7200, "old"), (60, "new")]:
        clock.now = time.time() - age_s
        embedded.send(job(id=id))
    listed = json.loads(
        run_cli("list", "--since=1h", "--json", env={"SOMA_URL": served.url}).stdout
    )
    assert [each["id"] for each in listed["envelopes"]] == ["new"]
