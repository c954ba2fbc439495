"""Nothing that a hub gave out before a restore names something else after it."""

import itertools

import pytest

from soma import Hub
from soma_client.blocking import _finish
from soma_server.service.history import audit
from soma_server.settings import Settings
from tests.support import job, refused, run_cli
from tests.support.history import finished, with_receipt

pytestmark = pytest.mark.sqlite  # each test names its own stores


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.tools)])
def restored(request, tmp_path):
    """Opens a new restore of the backup with that name."""
    numbers = itertools.count()

    def restored(name):
        home = tmp_path / f"restored-{next(numbers)}"
        url = request.getfixturevalue("schemas").url_for(home) if request.param != "sqlite" else ""
        env = {"SOMA_HOME": str(home), "SOMA_DATABASE": url}
        assert run_cli("restore", tmp_path / name, env=env).exit_code == 0
        hub = Hub(home, settings=Settings(database=url))
        hub.env = env
        return hub

    return restored


@pytest.fixture
def back_up(home, tmp_path):
    def back_up(name, hub=None):
        assert run_cli("backup", tmp_path / name, env=hub and hub.env).exit_code == 0

    return back_up


def call(hub, name, **members):
    return _finish(hub._api._call(name, **members))


def remember_some(hub):
    """On a partition that the backup has, and on two that it lacks."""
    return [
        *hub.remember(["the owl is grey", {"text": "the code is 7", "private": True}], "ann").ids,
        *hub.remember("invoices are due", "ann", space="billing").ids,
    ]


def test_a_repeated_forget_erases_no_newer_fact(home, back_up, restored):
    with Hub(home) as hub:
        [kept] = hub.remember("the fox is red", "ann").ids
        back_up("monday")
        lost = remember_some(hub)
    for _ in range(2):
        with restored("monday") as hub:
            newer = remember_some(hub)
            for id in lost:
                with refused(404):
                    hub.forget(id)
                with refused(404):
                    hub.remember([{"text": "no longer", "supersedes": id}], "ann")
            assert [hub.fact(id, "ann").id for id in (kept, *newer)] == [kept, *newer]
            assert hub.recall("owl", "ann").facts[0].id == newer[0]
            lost += newer


def test_ids_outlast_a_second_restore(home, back_up, restored):
    with Hub(home) as hub:
        ids = hub.remember("the fox is red", "ann").ids
        back_up("monday")
    with restored("monday") as hub:
        ids += hub.remember([{"text": "the fox is brown", "supersedes": ids[0]}], "ann").ids
        back_up("tuesday", hub)
        lost = hub.remember("the owl is grey", "ann").ids
    with restored("tuesday") as hub:
        ids += hub.remember("the cat is black", "ann").ids
        assert ids[-1] not in lost
        assert hub.fact(ids[0], "ann").replaced_by == ids[1]
        rest = call(hub, "list_facts", agent="ann", cursor=ids[1]).facts
        assert [fact.id for fact in rest] == ids[2:]
        hub.forget(ids[1])


def test_an_inbox_cursor_from_before_a_restore_skips_nothing(home, back_up, restored):
    with Hub(home) as hub:
        hub.send(job(id="old"))
        back_up("monday")
        hub.send(job(id="lost"))
        cursor = hub.inbox("worker")[-1].cursor
    for _ in range(2):
        with restored("monday") as hub:
            hub.send_many(job(id=id) for id in "abc")
            page = call(hub, "list_inbox", agent="worker", cursor=cursor)
            assert [item.envelope.id for item in page.items] == ["old", *"abc"]
            cursor = page.items[1].cursor
            assert len(call(hub, "list_inbox", agent="worker", cursor=cursor).items) == 2


def test_a_check_or_an_export_cannot_go_on_across_a_restore(home, back_up, restored, monkeypatch):
    monkeypatch.setattr(audit, "STRETCH_S", 0)
    with Hub(home) as hub:
        finished(hub, 30)
        with_receipt(hub, lambda **who: Hub(home, **who))
        back_up("monday")
        cursors = {name: call(hub, name).cursor for name in ("verify_history", "list_evidence")}
    with restored("monday") as hub:
        for name, cursor in cursors.items():
            with refused(400, "cursor", "restored"):
                call(hub, name, cursor=cursor)
            assert not call(hub, name, cursor=call(hub, name).cursor).more
        assert hub.verify_history().ok
