"""Exports, imports, and holding another hub to its checkpoints."""

import copy
import json
from functools import partial

import pytest

from soma import Hub, Key, proofs
from soma.history import merkle
from soma.history.checkpoint import Checkpoint
from soma.proofs import verify_export, verify_proof
from soma.v1 import history_pb2
from soma.wire.mapping import from_json, to_json
from soma_client.home import Home
from soma_server.service.history import checkpoints, exports
from tests.support import job, refused, run_cli
from tests.support.callers import api_of, call
from tests.support.history import clone, finished, with_receipt

SECRETS = {"goal": "secret-goal", "task": "secret-task", "sender": "secret-sender"}


@pytest.fixture
def origin(tmp_path):
    with Hub(tmp_path / "origin") as hub:
        yield hub


@pytest.fixture(scope="module")
def gone(tmp_path_factory):
    """The export of a hub that is no more, in three pages, and the id of its first envelope."""
    home = tmp_path_factory.mktemp("gone")
    with Hub(home) as hub, pytest.MonkeyPatch.context() as patch:
        id, _ = with_receipt(hub, partial(Hub, home), visibility="shared")
        hub.send(job(id="secret-id", to="secret-worker", **SECRETS))
        hub.claim("secret-id", "secret-worker")
        hub.fail("secret-id", "secret-reason", retry_after_s=0)
        hub.complete("secret-id", "secret-result")
        finished(hub, 90, **SECRETS)
        finished(hub, 2, visibility="public")
        patch.setattr(exports, "PAGE_BYTES", 10_000)
        pages = list(hub.export_history())
    assert len(pages) == 3
    return pages, id


def entries(pages):
    return [entry for page in pages for entry in page["entries"]]


def test_an_export_says_nothing_of_private_envelopes(gone):
    pages, id = gone
    text = json.dumps(pages)
    assert "secret" not in text
    assert id in text and "approved" in text and "the disk was full" in text
    closed = [entry for entry in entries(pages) if "opening" not in entry]
    assert {tuple(entry) for entry in closed} == {("seq", "commitment", "link")}
    assert verify_export(pages).opened == len(entries(pages)) - len(closed) == 11


def test_the_same_events_have_other_commitments_in_another_store(tmp_path, clock):
    envelope, found = job().sign(Key()), set()
    for name in "ab":
        with Hub(tmp_path / name, clock=clock) as hub:
            hub.send(envelope)
            found.add(entries(hub.export_history())[0]["commitment"])
    assert len(found) == 2


def _swap(items, a, b):
    items[a], items[b] = items[b], items[a]


def _renumbered_swap(pages):
    _swap(pages[0]["entries"], 20, 21)
    pages[0]["entries"][20]["seq"], pages[0]["entries"][21]["seq"] = 21, 22


def _opening(pages, seq):
    return entries(pages)[seq - 1]["opening"]


@pytest.mark.parametrize(
    ("change", "naming"),
    [
        (lambda p: p[0]["entries"].pop(20), "event 21 is missing"),
        (lambda p: _swap(p[0]["entries"], 20, 21), "event 21 is missing or out of order"),
        (_renumbered_swap, "event 21 does not continue the chain"),
        (lambda p: _opening(p, 2)["event"].update(agent="x"), "event 2 is not the event"),
        (lambda p: _opening(p, 1)["envelope"].update(task="x"), "event 1 was sealed with another"),
        (lambda p: _opening(p, 5).update(result="1"), "event 5 was sealed with another"),
        (lambda p: _opening(p, 2).update(result="1"), "event 2 is no completion"),
        (lambda p: p[0]["entries"][0].pop("opening"), "the page of events 1 to"),
        (lambda p: p[2]["entries"].pop(), "the page of events"),
        (lambda p: p.pop(), "the tail is cut"),
        (lambda p: p.pop(1), "is missing"),
        (lambda p: p.clear(), "empty"),
        (lambda p: p.append([]), "format"),
    ],
)
def test_a_changed_export_says_where_and_none_of_it_is_imported(gone, embedded, change, naming):
    pages = copy.deepcopy(gone[0])
    change(pages)
    with refused(400, "history", naming):
        embedded.import_history(pages)
    assert embedded.histories() == []


@pytest.mark.transports("embedded", "http", "grpc")
def test_an_imported_history_outlives_its_hub(gone, connect, origin, home):
    (pages, id), hub = gone, connect(token=Home(home).operator_token())
    key = pages[0]["public_key"]
    for _ in range(2):
        stored = hub.import_history(pages)
    assert (stored.hub, stored.events) == (key, 285)
    [held] = hub.histories()
    assert (held.hub, held.size, held.imported, held.conflicts) == (key, 285, 285, [])

    keys = {used.signed: used.public_key for used in verify_proof(hub.prove(id, key)).keys}
    assert (keys["history"], keys["file"]) == (key, hub.health().public_key)
    with refused(404, "id"):
        hub.prove("secret-id", key)
    with refused(404, "history"):
        hub.prove(id, Key().public_key)

    again = list(hub.export_history(key))
    assert entries(again) == entries(pages)
    assert origin.import_history(again).hub == key
    assert hub.verify_history().events == 0


def test_the_hub_checks_each_page_itself(gone, embedded):
    pages = copy.deepcopy(gone[0])
    with refused(400, "history", "import the pages in order"):
        call(embedded, "import_history", page=pages[1])
    call(embedded, "import_history", page=pages[0])
    pages[1]["entries"][0]["commitment"] = pages[1]["entries"][1]["commitment"]
    with refused(400, "history", "does not continue the chain"):
        call(embedded, "import_history", page=pages[1])
    with refused(404, "history", "in full"):
        list(embedded.export_history(pages[0]["public_key"]))
    assert embedded.import_history(gone[0]).events == 285


def test_a_fork_and_a_rollback_are_refused_and_kept(embedded, origin, tmp_path):
    assert embedded.import_history(origin.export_history()).events == 0
    finished(origin, 2, visibility="shared")
    early, backup = list(origin.export_history()), clone(tmp_path / "origin", tmp_path / "backup")
    embedded.import_history(early)
    finished(origin, 1, visibility="shared")
    late = list(origin.export_history())
    key = embedded.import_history(late).hub

    offered = [("rollback", early)]
    with Hub(backup) as twin:
        for _ in range(2):  # to the same size, and then beyond it
            finished(twin, 1)
            offered.append(("fork", list(twin.export_history())))
    for kind, pages in offered * 2:
        with refused(409, kind):
            embedded.import_history(pages)
    [held] = embedded.histories()
    assert sorted((c.kind, c.held, c.offered) for c in held.conflicts) == sorted(
        (kind, late[0]["checkpoint"], pages[0]["checkpoint"]) for kind, pages in offered
    )
    assert entries(embedded.export_history(key)) == entries(late)

    newest = Checkpoint.read(late[0]["checkpoint"])
    with refused(400, "history", "event 7 is missing: the tail is cut"):
        verify_export(early, [newest])
    with refused(400, "history", "events 1 to 9 are not those"):
        verify_export(offered[-1][1], [newest])


def test_a_hub_follows_anothers_checkpoints(embedded, origin):
    engine, key = api_of(embedded)._link._engine, origin.health().public_key

    def hold(signed, since, hub=key):
        arguments = hub, signed.checkpoint, since, signed.consistency
        return engine.transact(lambda batch: checkpoints.hold(batch, *arguments)).size

    finished(origin, 1)
    first = origin.checkpoint()
    with refused(400, "checkpoint", "is of the hub"):
        hold(first, 0, Key().public_key)
    assert hold(first, 0) == hold(first, 0) == 3
    finished(origin, 2)
    assert hold(origin.checkpoint(3), 3) == 9
    # Two processes may ask at once, and the slower must not accuse the peer.
    with refused(409, "checkpoint", "has 9 events, not 0"):
        hold(first, 0)
    assert embedded.histories()[0].conflicts == []
    with refused(409, "rollback"):
        hold(first, 9)
    [held] = embedded.histories()
    assert (held.size, held.imported, held.conflicts[0].offered) == (9, 0, first.checkpoint)


def test_a_hub_neither_imports_its_own_history_nor_exports_under_anothers_checkpoint(embedded):
    with refused(400, "checkpoint", "own"):
        embedded.import_history(embedded.export_history())
    foreign = Checkpoint.sign(Key(), 0, merkle.EMPTY_ROOT).note
    with refused(400, "checkpoint", "is of the hub"):
        call(embedded, "export_history", checkpoint=foreign)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_commands_import_query_and_export(gone, home, tmp_path, encoding):
    (pages, id), file = gone, tmp_path / "history.jsonl"
    key = pages[0]["public_key"]
    file.write_text("".join(json.dumps(page) + "\r\n" for page in pages) + "\r\n", encoding)
    assert "285 events, with 11 disclosed" in run_cli("history", "verify", file).stdout
    assert not home.exists()
    assert run_cli("history", "import", file).exit_code == 0
    assert key in run_cli("history", "list").stdout
    listed = run_cli("history", "events", "--hub", key, "--id", id, "--by", "Signer", "--json")
    assert [json.loads(line)["seq"] for line in listed.stdout.splitlines()] == [2, 3, 4, 5]
    exported = run_cli("history", "export", "--hub", key).stdout
    assert run_cli("history", "verify", "-", input=exported).exit_code == 0
    cut = run_cli("history", "verify", "-", input=exported[:-50])
    assert cut.exit_code == 1 and "line 1 of the export" in cut.stdout


def rewritten(pages, change):
    """An export whose last opening anyone has changed, and signed with a key of their own."""
    page = from_json(history_pb2.HistoryPage, pages[0])
    change(page.entries[-1], page.entries[0].opening.envelope)
    return [to_json(proofs.sign(page, Key()))]


def shared_and_done(hub):
    id = hub.send(job(visibility="shared")).id
    hub.complete(id, "the result", "worker")
    return id, hub.health().public_key, list(hub.export_history())


def test_a_commitment_alone_is_no_opening(origin, embedded):
    def withhold(entry, envelope):
        event = history_pb2.SealedEvent(seq=entry.seq, commitment=entry.commitment)
        entry.opening.CopyFrom(history_pb2.Opening(event=event, envelope_hash=bytes(32)))

    forged = rewritten(shared_and_done(origin)[2], withhold)
    for take in (verify_export, embedded.import_history):
        with refused(400, "history", "nothing ties"):
            take(forged)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_longer_copy_that_discloses_less_hides_nothing(origin, embedded, order):
    def pad(entry, envelope):
        entry.opening.result, entry.opening.envelope = "", envelope

    id, key, genuine = shared_and_done(origin)
    for place in order:
        embedded.import_history([genuine, rewritten(genuine, pad)][place])
    assert verify_proof(embedded.prove(id, key)).proof.result == '"the result"'
