"""Artifacts: every transport, who may read them, and what an upload leaves behind."""

import hashlib
import io
import os
import random
import tracemalloc
from base64 import b64encode

import grpc
import httpx
import pytest

from soma.memory.artifacts import CHUNK_BYTES, MAX_ARTIFACT
from soma.signing import Key
from soma.v1 import memory_pb2 as pb
from soma.v1 import memory_pb2_grpc
from soma_server.service.memory import artifacts
from soma_server.settings import Profile, Settings
from tests.support import eventually, job, refused
from tests.support.history import alter

pytestmark = pytest.mark.not_transports("cli")
one_transport = pytest.mark.transports("embedded")

BLOB = random.Random(1).randbytes(2 * CHUNK_BYTES + 5)


def ref_of(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def stored_bytes(home):
    return alter(home, "SELECT coalesce(sum(length(data)), 0) FROM chunks")[0][0]


def cannot_read(hub, ref, *agents):
    for agent in agents:
        with refused(404, "artifact", f"neither stored nor was sent {ref}"):
            hub.get_artifact(ref, agent)


@pytest.fixture
def stub(served):
    with grpc.insecure_channel(served.grpc, [("grpc.enable_http_proxy", 0)]) as channel:
        yield memory_pb2_grpc.MemoryServiceStub(channel)


def test_an_artifact_comes_back_as_it_went_in(hub):
    for data in (b"", b"\0", BLOB[:CHUNK_BYTES], BLOB):
        ref = hub.put_artifact(data, "ann")
        assert ref == ref_of(data)
        assert hub.get_artifact(ref, "ann") == data


@one_transport
def test_files_go_in_and_out_in_constant_memory(hub, tmp_path):
    source, target = tmp_path / "in.bin", tmp_path / "out.bin"
    source.write_bytes(BLOB * 32)
    tracemalloc.start()
    hub.save_artifact(hub.put_artifact(source), target)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert target.read_bytes() == source.read_bytes()
    assert peak < source.stat().st_size / 4


@one_transport
def test_only_a_plain_file_is_written(hub, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name in ("pipe", "absent/out", "."):
        with refused(400, "type", "not a plain file"):
            hub.save_artifact(hub.put_artifact(b"x"), tmp_path / name)
    assert (tmp_path / "pipe").is_fifo()


def test_http_streams_plain_bytes_both_ways(served):
    pieces = (BLOB[start : start + 70_000] for start in range(0, len(BLOB), 70_000))
    stored = served.http.post("/v1/artifacts?agent=ann", content=pieces).json()
    assert stored == {"ok": True, "ref": ref_of(BLOB), "size": len(BLOB)}
    reply = served.http.get(f"/v1/artifacts/{stored['ref']}?agent=ann")
    assert reply.content == BLOB
    assert reply.headers["content-disposition"] == "attachment"
    assert served.http.get(f"/v1/artifacts/{stored['ref']}").status_code == 404
    assert served.http.get("/v1/artifacts/notes.txt").status_code == 400
    assert served.http.post("/v1/artifacts", files={"file": b"x"}).status_code == 400
    wrong = served.http.post(f"/v1/artifacts?ref={ref_of(b'a')}", content=b"b")
    assert (wrong.status_code, wrong.json()["rule"]) == (400, "artifact")


def test_grpc_streams_both_ways(stub):
    pieces = [
        pb.PutArtifactRequest(agent="ann", data=BLOB[:9]),
        pb.PutArtifactRequest(data=BLOB[9:]),
    ]
    stored = stub.PutArtifact(iter(pieces))
    assert (stored.ref, stored.size) == (ref_of(BLOB), len(BLOB))
    back = stub.GetArtifact(pb.GetArtifactRequest(ref=stored.ref, agent="ann"))
    assert b"".join(piece.data for piece in back) == BLOB
    with pytest.raises(grpc.RpcError, match="NOT_FOUND"):
        list(stub.GetArtifact(pb.GetArtifactRequest(ref=stored.ref, agent="bob")))


@pytest.mark.transports("http", "grpc")
@pytest.mark.parametrize("settings", [Settings(max_body=20_000)])
def test_a_small_body_limit_only_makes_chunks_smaller(hub, served):
    assert hub.get_artifact(hub.put_artifact(BLOB[:70_000])) == BLOB[:70_000]
    assert served.http.post("/v1/artifacts", content=BLOB[:50_000]).json()["size"] == 50_000


@pytest.mark.transports("http")
def test_the_limit_is_refused_before_the_bytes_travel(hub, served, home, tmp_path):
    with (tmp_path / "sparse").open("wb") as file:
        file.truncate(MAX_ARTIFACT + 1)
    with refused(413, "size"):
        hub.put_artifact(tmp_path / "sparse")
    beyond = {"upload_id": "u", "offset": MAX_ARTIFACT, "data": "AA=="}
    assert served.post("/v1/chunks", beyond).status_code == 413
    with refused(400, "type"):
        hub.put_artifact("notes.txt")
    assert stored_bytes(home) == 0


@pytest.mark.parametrize("settings", [Settings(profile=Profile.PUBLIC)])
def test_a_public_node_bounds_each_artifact_and_all_of_them(served, monkeypatch):
    assert served.http.post("/v1/artifacts", content=iter([BLOB] * 3)).status_code == 413
    assert served.http.post("/v1/artifacts", content=BLOB).status_code == 200
    monkeypatch.setattr(artifacts, "PUBLIC_TOTAL", len(BLOB))
    assert "public node" in served.http.post("/v1/artifacts", content=b"x").json()["reason"]


@one_transport
def test_the_same_bytes_are_kept_once(hub, home):
    data = BLOB * 6
    refs = {hub.put_artifact(data, agent) for agent in ("ann", "bob", "ann")}
    eventually(lambda: stored_bytes(home) == len(data))
    [ref] = refs
    assert hub.get_artifact(ref, "ann") == hub.get_artifact(ref, "bob") == data


@pytest.mark.transports("http")
def test_damage_is_noticed_and_storing_again_mends_it(hub, served, home, tmp_path):
    ref = hub.put_artifact(BLOB)
    first = "SELECT data FROM chunks WHERE start = 0"
    alter(home, f"UPDATE chunks SET data = ({first}) WHERE start = {CHUNK_BYTES}")
    (tmp_path / "out").mkdir()
    with refused(500, "damaged"):
        hub.save_artifact(ref, tmp_path / "out" / "blob")
    assert list((tmp_path / "out").iterdir()) == []
    with pytest.raises(httpx.RemoteProtocolError):
        served.http.get(f"/v1/artifacts/{ref}")
    assert hub.get_artifact(hub.put_artifact(io.BytesIO(BLOB))) == BLOB


def write(served, offset, data, agent="ann", **members):
    chunk = {"upload_id": "u", "offset": offset, "data": b64encode(data).decode(), "agent": agent}
    return served.post("/v1/chunks", chunk | members).json()


def test_chunks_are_safe_to_repeat_and_refused_out_of_order(served):
    assert write(served, 0, b"ab") == write(served, 0, b"ab") == {"ok": True, "ref": "", "size": 2}
    assert write(served, 0, b"xy")["code"] == "duplicate"
    assert "holds 2 bytes" in write(served, 3, b"d")["reason"]
    assert write(served, 2, b"", "bob", last=True)["code"] == "wrong_state"
    for _ in range(2):
        assert write(served, 2, b"c", last=True)["ref"] == ref_of(b"abc")
    assert write(served, 3, b"d")["code"] == "duplicate"


def test_naming_a_hash_in_an_upload_grants_nothing(served):
    ref = served.http.post("/v1/artifacts?agent=ann", content=b"secret").json()["ref"]
    for offset in (0, 6):
        assert not write(served, offset, b"", "bob", last=True, ref=ref)["ok"]
    assert served.http.get(f"/v1/artifacts/{ref}?agent=bob").status_code == 404


def test_an_abandoned_upload_is_discarded(served, clock, home):
    for n in range(10):
        write(served, n, b"x")
    assert not artifacts.discard_uploads.round(served.engine)
    clock.advance(artifacts.ABANDONED_S)
    assert artifacts.discard_uploads.round(served.engine)
    assert "start again" in write(served, 10, b"x", last=True)["reason"]
    while artifacts.discard_uploads.round(served.engine):
        pass
    assert (stored_bytes(home), alter(home, "SELECT * FROM uploads")) == (0, [])


def test_only_those_who_stored_it_or_were_sent_it_may_read(hub):
    ref = hub.put_artifact(b"the plan", "lead")
    cannot_read(hub, ref, "worker", "eve")
    cannot_read(hub, ref_of(b"never stored"), "eve")

    stolen = hub.send(job(sender="eve", to="eve", cold_refs=[ref]))
    assert any(ref in warning for warning in stolen.warnings)
    context = hub.claim(stolen.id, "eve").context
    assert "the plan" not in context.text
    assert [left.source for left in context.dropped] == [ref]

    hub.send(job(cold_refs=[ref]))
    assert hub.get_artifact(ref, "worker") == b"the plan"
    cannot_read(hub, ref, "eve")


@one_transport
def test_an_artifact_on_offer_is_open_to_those_who_may_claim_it(hub):
    for name in ("ann", "bob", "cy"):
        hub.register(name, Key(), capabilities=["review"])
    ref = hub.put_artifact(b"the diff", "lead")
    id = hub.send(job(to="*", capability=["review"], cold_refs=[ref])).id
    hub.decline(id, agent="cy")
    assert hub.get_artifact(ref, "ann") == hub.get_artifact(ref, "bob") == b"the diff"
    cannot_read(hub, ref, "eve", "cy")
    hub.claim(id, "ann")
    hub.complete(id, "fine")
    assert hub.get_artifact(ref, "ann") == b"the diff"
    cannot_read(hub, ref, "bob")


@pytest.mark.transports("embedded", "http")
def test_a_worker_hands_an_artifact_back_with_its_result(hub):
    id = hub.send(job()).id
    theirs, report = hub.put_artifact(b"x", "eve"), hub.put_artifact(b"the report", "worker")
    with refused(404, "artifact"):
        hub.complete(id, "see the report", artifacts=[report, theirs])
    cannot_read(hub, report, "lead")
    hub.complete(id, "see the report", artifacts=[report])
    assert hub.get(id).artifacts == [report]
    assert hub.get_artifact(report, "lead") == b"the report"


@one_transport
def test_what_was_stored_under_no_name_is_sent_by_its_caller_and_by_no_token(hub, connect):
    ref = hub.put_artifact(b"the plan")
    connect(token=hub.create_token("eve").token).send(job(sender="eve", to="eve", cold_refs=[ref]))
    cannot_read(hub, ref, "eve")
    assert "the plan" in hub.claim(hub.send(job(cold_refs=[ref])).id, "worker").context.text
