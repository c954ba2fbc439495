"""A check that passes says how far it went, and one that finds damage fails."""

import json
import zipfile

import pytest

from soma import Hub
from tests.support import run_cli, soma
from tests.support.history import alter, finished, with_receipt

pytestmark = pytest.mark.slow


def found(*arguments):
    return json.loads(run_cli("--json", *arguments).stdout)


def test_a_history_says_how_much_of_it_has_a_witness(embedded):
    finished(embedded, 1)
    note = embedded.checkpoint().checkpoint
    finished(embedded, 1)
    assert "events 1 to 6 were not rewritten" in run_cli("history", "verify").stdout
    verdict = embedded.verify_history([note])
    assert verdict.witnessed == 3 and "events 4 to 6 were not rewritten" in verdict.unproved[0]


def test_an_export_says_what_it_does_not_disclose(embedded, tmp_path):
    finished(embedded, 1)
    finished(embedded, 2, visibility="shared")
    run_cli("history", "export", "-o", tmp_path / "export")
    assert (
        "3 events that it does not disclose"
        in found("history", "verify", tmp_path / "export")["unproved"][0]
    )


def test_one_agents_export_says_nothing_of_another(embedded, home, clock, tmp_path):
    with_receipt(embedded, lambda **who: Hub(home, clock=clock, **who))
    file = tmp_path / "evidence"
    run_cli("reputation", "--agent", "signer", "--export", file)
    assert "anything of agents other than signer" in found("reputation", file)["unproved"]
    assert "only the record of 'signer'" in found("reputation", file, "--agent", "other")["reason"]


def test_a_backup_of_a_damaged_history_fails_its_check(home, tmp_path):
    with Hub(home) as hub:
        finished(hub, 1)
    alter(home, "UPDATE events SET agent = 'other' WHERE seq = 2")
    assert json.loads(soma(home, "--json", "backup", tmp_path / "backup").stdout)["ok"] is False
    assert soma(home, "restore", "--check", tmp_path / "backup").returncode == 1
    # No hash covers the manifest, so the check takes none of its claims on trust.
    restate(tmp_path / "backup", tmp_path / "edited", problem="")
    verdict = checked(home, tmp_path / "edited")
    assert (verdict["ok"], "event 2" in verdict["problem"]) == (False, True)


def test_a_backup_must_hold_what_its_manifest_says(home, tmp_path):
    with Hub(home) as hub:
        finished(hub, 1)
    soma(home, "backup", tmp_path / "backup")
    assert checked(home, tmp_path / "backup")["ok"]
    restate(tmp_path / "backup", tmp_path / "edited", events=300)
    assert "its manifest" in checked(home, tmp_path / "edited")["reason"]


def restate(source, target, **members):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(
                name, json.dumps(json.loads(data) | members) if name == "manifest.json" else data
            )


def checked(home, backup):
    return json.loads(soma(home, "--json", "restore", "--check", backup).stdout)
