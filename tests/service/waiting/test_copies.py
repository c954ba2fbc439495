"""What waits is in a backup and in a migrated store, and goes on from there."""

import pytest

from soma import Hub
from soma_server.settings import Settings
from tests.service.waiting.helpers import claimed, delegate
from tests.support import refused, run_cli

pytestmark = pytest.mark.sqlite


def fill(home):
    with Hub(home) as hub:
        parent = claimed(hub, id="parent")
        hub.record_step(parent, "plan", "a\0b")
        hub.complete(delegate(hub, parent, "done"), 1, "helper")
        child = delegate(hub, parent, "open", id="child")
        hub.ask(parent, "Go\0on?", key="go")
        hub.suspend(parent, children=[child], state="half")
        return hub.events(parent).cursor, hub.child_ends(parent).cursor


def go_on(hub):
    hub.answer(hub.questions("lead")[0].question_id, "yes", "lead")
    hub.complete("child", 2, "helper")
    assert hub.claim("parent", "worker").state == "half"
    assert hub.steps("parent") == {"plan": "a\0b"}
    assert delegate(hub, "parent", "open") == "child"
    assert hub.ask("parent", "Go on?", key="go").question.answer == "yes"
    assert hub.verify_history().ok


def soma(home, *words):
    ran = run_cli(*words, env={"SOMA_HOME": str(home)})
    assert ran.exit_code == 0, ran.output


def test_a_restored_backup_goes_on(home, tmp_path):
    events_cursor, ends_cursor = fill(home)
    soma(home, "backup", tmp_path / "backup")
    soma(tmp_path / "new", "restore", tmp_path / "backup")
    with Hub(tmp_path / "new") as hub:
        go_on(hub)
        assert [end.result for end in hub.child_ends("parent", cursor=ends_cursor).children] == [
            1,
            2,
        ]
        with refused(400, "cursor"):
            hub.events("parent", cursor=events_cursor)


def test_a_migrated_store_goes_on(home, database):
    fill(home)
    soma(home, "migrate", "--to", database)
    with Hub(home, settings=Settings(database=database)) as hub:
        go_on(hub)
