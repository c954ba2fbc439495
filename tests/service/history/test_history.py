"""Sealing, proofs, and verification of the live store."""

import copy
import json
import os
from functools import partial

import pytest

from soma import Hub, Key
from soma.history import merkle
from soma.history.checkpoint import Checkpoint
from soma.proofs import verify_export, verify_proof
from soma_client.home import Home
from soma_server.service.engine.sealing import TILE
from soma_server.service.history import audit
from tests.support import crashes, eventually, job, refused, run_cli
from tests.support.history import alter, clone, finished, with_receipt

ERASE = """
    UPDATE envelopes SET body = substr(body, 1, 0); UPDATE states SET result = NULL;
    UPDATE events SET reason = '', output = NULL
"""


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """A closed home of 605 events. The first five are those of `id`, which has a receipt."""
    home = tmp_path_factory.mktemp("sample")
    with Hub(home) as hub:
        id, _ = with_receipt(hub, partial(Hub, home))
        finished(hub, 200)
        return home, hub.prove(id), hub.checkpoint().checkpoint


@pytest.fixture
def copied(sample, home):
    return clone(sample[0], home)


@pytest.mark.not_transports("cli", "stubs")
def test_a_proof_shows_the_envelope_its_result_its_receipt_and_its_events(hub, connect, embedded):
    id, key = with_receipt(hub, connect, input={"city": "Zürich", "share": 1.0})
    finished(hub, 2)
    members = json.loads(json.dumps(hub.prove(id)))
    proven, hub_key = verify_proof(members), hub.health().public_key
    assert members["envelope"]["id"] == id
    assert json.loads(members["result"]) == {"text": "approved", "n": 2**60}
    moves = ["send", "claim", "fail", "claim", "complete"]
    assert [event.move for event in proven.proof.events] == moves
    assert {used.signed: used.public_key for used in proven.keys} == {
        "history": hub_key,
        "envelope": hub_key,
        "receipt": key.public_key,
        "file": hub_key,
    }
    assert (proven.checkpoint.size, proven.undisclosed) == (11, [])
    assert embedded.verify_history().ok


def _leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(inner, (*path, key))
    else:
        yield path, value


def test_no_value_of_a_proof_can_be_changed(sample):
    for path, value in _leaves(sample[1]):
        changed = holder = copy.deepcopy(sample[1])
        for step in path[:-1]:
            holder = holder[step]
        flipped = isinstance(value, str) and ("B" if value[:1] == "A" else "A") + value[1:]
        holder[path[-1]] = flipped or value + 1
        with refused(400):
            verify_proof(changed)


@pytest.mark.parametrize(
    ("change", "naming"),
    [
        (lambda p: p["events"][1].update(agent="mallory"), "event 2 is not in the history"),
        (lambda p: p["events"][2].update(reason="fine"), "event 3 was sealed with another reason"),
        (lambda p: p.update(result='"refused"'), "event 5 was sealed with another"),
        (lambda p: p["envelope"].update(task="pay"), "event 1 was sealed with another envelope"),
        (lambda p: p.pop("receipt"), "event 5 is not in the history"),
        (lambda p: p["events"].reverse(), "event 4 is out of order"),
        (lambda p: p["events"].pop(), "event 4 is no completion"),
        (lambda p: p["events"].pop(2), "list of events"),
        (lambda p: p["events"].clear(), "no events"),
    ],
)
def test_a_changed_proof_says_where(sample, change, naming):
    members = copy.deepcopy(sample[1])
    change(members)
    with refused(400, "history", naming):
        verify_proof(members)


SWAP = """
    UPDATE events SET seq = -1 WHERE seq = 300; UPDATE events SET seq = 300 WHERE seq = 301;
    UPDATE events SET seq = 301 WHERE seq = -1
"""


@pytest.mark.parametrize(
    ("damage", "naming"),
    [
        *(
            (f"UPDATE events SET {change} WHERE seq = 300", "event 300 ")
            for change in (
                "at = at + 0.000001",
                "move = 'cancel'",
                "status = 'failed'",
                "agent = 'mallory'",
                "attempt = 2",
                "attempt = 1 << 40",
                "reason = 'x'",
                "output = '1'",
                "envelope = 7",
                "envelope = 9999",
                "commitment = randomblob(32)",
            )
        ),
        ("UPDATE events SET reason = '' WHERE seq = 3", "event 3 "),
        ("UPDATE states SET result = '1' WHERE seq = 1", "event 5 "),
        ("UPDATE states SET result = NULL WHERE seq = 1", "event 5 "),
        ("DELETE FROM evidence", "event 5 "),
        ("UPDATE envelopes SET id = 'other' WHERE seq = 2", "event 6 "),
        ("UPDATE envelopes SET body = x'ff' WHERE seq = 2", "event 6 "),
        ("UPDATE envelopes SET digest = randomblob(32) WHERE seq = 2", "event 6 "),
        (
            "UPDATE envelopes SET body = CAST(replace(body, 'diff', 'bill') AS BLOB) WHERE seq = 2",
            "event 6 ",
        ),
        ("DELETE FROM events WHERE seq = 300", "event 300 is missing"),
        (SWAP, "event 300 "),
        ("DELETE FROM events WHERE seq > 600", "event 601 is missing: the tail is cut"),
        ("UPDATE history_nodes SET hash = randomblob(32) WHERE height = 9", "events 449 to 512"),
        ("DELETE FROM history_nodes WHERE position = 1", "event 65 "),
    ],
)
@pytest.mark.sqlite
def test_any_damage_to_the_store_fails_and_is_located(copied, damage, naming):
    alter(copied, damage)
    with Hub(copied) as hub:
        verdict = hub.verify_history()
    assert not verdict.ok
    assert naming in verdict.reason


def test_verification_goes_on_from_stretch_to_stretch(copied, monkeypatch):
    monkeypatch.setattr(audit, "STRETCH_S", 0)
    with Hub(copied) as hub:
        assert (hub.verify_history().ok, hub.verify_history().events) == (True, 605)
        alter(copied, "UPDATE events SET agent = '' WHERE seq = 513")
        assert "event 513 " in hub.verify_history().reason


def test_a_held_checkpoint_exposes_a_restored_backup(copied, tmp_path):
    backup = clone(copied, tmp_path / "backup")
    with Hub(copied) as hub:
        finished(hub, 1)
        held = hub.checkpoint().checkpoint
        assert hub.verify_history([held]).ok
    with Hub(backup) as hub:
        assert hub.verify_history().ok
        assert "event 606 is missing" in hub.verify_history([held]).reason
        finished(hub, 2)
        assert "events 1 to 608 are not those" in hub.verify_history([held]).reason
        foreign = Checkpoint.sign(Key(), 0, merkle.EMPTY_ROOT).note
        assert "is of the hub" in hub.verify_history([foreign]).reason


@pytest.mark.parametrize("damage", ["seq > 600", "seq = 600"])
def test_a_damaged_store_still_works_but_is_never_signed_again(sample, copied, damage):
    alter(copied, f"DELETE FROM events WHERE {damage}")
    with Hub(copied) as hub:
        finished(hub, 100)
        with refused(409, "history", "soma history verify"):
            hub.checkpoint()
        assert "history" in eventually(lambda: hub.health().problems)[0]
        assert not hub.verify_history().ok
    assert alter(copied, "SELECT note FROM checkpoints") == [(sample[2],)]


def test_history_verifies_once_closed_contents_are_erased(sample, copied):
    alter(copied, ERASE)
    with Hub(copied) as hub:
        verdict = hub.verify_history([sample[2]])
        assert (verdict.ok, verdict.erased) == (True, 605)
        members = hub.prove(sample[1]["envelope"]["id"])
        assert not {"envelope", "result"} & members.keys()
        assert verify_proof(members).undisclosed == [3, 5]
        assert verify_export(hub.export_history()).opened == 0
        alter(copied, "UPDATE events SET reason = 'invented' WHERE seq = 3")
        assert "event 3 " in hub.verify_history().reason


def test_open_work_cannot_pass_as_erased(embedded, home):
    embedded.send(job())
    alter(home, ERASE)
    assert "event 1 " in embedded.verify_history().reason


def test_every_kind_of_event_is_sealed(embedded, clock):
    hub = embedded
    root = hub.send(job(mandate={"max_cost_usd": 1})).id
    first = hub.claim(root, "worker", lease_s=1)
    hub.spend(root, 0.5, payee="api")
    child = hub.send(job(sender="worker", to="lead", parent_id=root, ttl_s=1)).id
    clock.advance(2)
    hub.claim(root, "worker")
    with refused(409):
        hub.complete(root, "late", lease_token=first.lease.token)
    hub.complete(root, None, usage={"external_calls": 900})
    events = [e for id in (root, child) for e in verify_proof(hub.prove(id)).proof.events]
    assert {"spend", "lapse", "late_result", "overrun", "expire"} < {e.move for e in events}
    assert (hub.verify_history().ok, hub.verify_history().events) == (True, len(events))


def test_hubs_on_one_store_seal_one_history_unasked(embedded, home, clock, background):
    with Hub(home, clock=clock) as second:
        before = second.checkpoint()
        for work in [background(finished, hub, 90) for hub in (embedded, second)]:
            work.result()
        stored = partial(alter, home, "SELECT note FROM checkpoints")
        eventually(lambda: Checkpoint.read(stored()[0][0]).size == 540)
        assert second.verify_history([before.checkpoint]).ok
        assert embedded.checkpoint() == second.checkpoint()


def test_a_checkpoint_proves_that_it_extends_an_earlier_one(embedded):
    earlier = []
    for count in (0, 1, 84, 1, 90):
        finished(embedded, count)
        earlier.append(Checkpoint.read(embedded.checkpoint().checkpoint))
        for old in earlier:
            proof = embedded.checkpoint(old.size).consistency
            assert earlier[-1].begins_with(old.size, old.root, proof)
    with refused(400, "range"):
        embedded.checkpoint(-1)


@pytest.mark.sqlite
def test_a_hub_with_another_key_signs_nothing(copied):
    Home(copied).key_path().unlink()
    with Hub(copied) as hub, refused(409, "history", "is of the hub"):
        hub.checkpoint()


def test_the_commands_prove_and_verify_offline(sample, copied, tmp_path):
    file, key = tmp_path / "proof.json", sample[1]["public_key"]
    assert run_cli("prove", sample[1]["envelope"]["id"], "-o", file).exit_code == 0
    assert run_cli("history", "checkpoint", "-o", tmp_path / "note").exit_code == 0
    (tmp_path / "note").write_text(sample[2].replace("\n", "\r\n"), "utf-16", newline="")
    ran = run_cli("history", "verify", "--checkpoint", tmp_path / "note")
    assert (ran.exit_code, ran.stdout.split()[:3]) == (0, ["valid", "605", "events"])

    nowhere = {"SOMA_HOME": str(tmp_path / "none")}
    ran = run_cli("verify", file, env=nowhere)
    assert ran.exit_code == 0
    assert key in ran.stdout and sample[1]["receipt"]["public_key"] in ran.stdout
    ran = run_cli("verify", "--json", input=file.read_text().replace("approved", "no"), env=nowhere)
    assert (ran.exit_code, json.loads(ran.stdout)["ok"]) == (1, False)
    assert not (tmp_path / "none").exists()

    alter(copied, "DELETE FROM events WHERE seq = 7")
    ran = run_cli("history", "verify")
    assert ran.exit_code == 1 and "event 7 is missing" in ran.stdout


def test_output_goes_through_a_link_or_a_pipe_and_replaces_neither(copied, tmp_path, background):
    link, pipe = tmp_path / "link", tmp_path / "pipe"
    link.symlink_to(tmp_path / "file")
    os.mkfifo(pipe)
    piped = background(pipe.read_bytes)
    for path in (link, pipe):
        assert run_cli("history", "checkpoint", "-o", path).exit_code == 0
    assert link.is_symlink() and pipe.is_fifo()
    assert piped.result() == link.read_bytes() != b""
    assert "no folder" in run_cli("history", "export", "-o", tmp_path / "none/file").stderr


def test_a_file_given_to_the_wrong_command_names_the_right_one(sample, copied):
    proof = run_cli("prove", sample[1]["envelope"]["id"]).stdout
    assert "`soma verify`" in run_cli("history", "verify", "-", input=proof).stdout
    export = run_cli("history", "export").stdout
    assert "`soma history verify`" in run_cli("verify", input=export).stderr


def test_proofs_verify_on_each_side_of_a_tile_and_of_a_seal(embedded):
    ids, held = [], []
    for size in (TILE * tiles + more for tiles in range(1, 9) for more in (-1, 0, 1)):
        ids += [sent.id for sent in embedded.send_many(job() for _ in range(size - len(ids)))]
        for id in (ids[0], ids[-TILE // 2], ids[-1]):
            assert verify_proof(embedded.prove(id)).checkpoint.size == size
        held.append(embedded.checkpoint().checkpoint)
    assert embedded.verify_history(held).ok
    assert verify_export(embedded.export_history()).checkpoint.size == len(ids)


def test_a_checkpoint_given_out_under_load_survives_kill_9(hub_process, home):
    held = []
    with crashes.Traffic([hub_process.connect]) as traffic:
        for _ in range(2):
            traffic.let_complete(60)
            with hub_process.connect() as client:
                held.append(client.checkpoint().checkpoint)
            hub_process.restart()
    with Hub(home) as hub:
        verdict = hub.verify_history(held)
    assert verdict.ok and verdict.events > TILE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("words", [("verify",), ("history", "verify"), ("history", "import")])
def test_a_checkpoint_given_as_another_file_names_its_option(sample, tmp_path, words, encoding):
    (tmp_path / "note").write_text(sample[2], encoding)
    ran = run_cli(*words, tmp_path / "note")
    assert ran.exit_code == 1 and "--checkpoint" in ran.stdout + ran.stderr


@pytest.mark.sqlite
@pytest.mark.parametrize("word", ["verify", "checkpoint", "export"])
def test_a_mistyped_home_does_not_pass_for_an_empty_history(home, word):
    ran = run_cli("history", word)
    assert ran.exit_code == 1 and "there is no store" in ran.stderr
    assert not home.exists()
