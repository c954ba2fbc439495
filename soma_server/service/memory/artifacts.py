"""Artifacts, written and read a chunk at a time. A transport streams one by repeating these."""

import hashlib
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from soma import limits
from soma.memory.artifacts import MAX_ARTIFACT, check_ref, damaged, ref_of
from soma.refusal import Code, Refusal, invalid, too_large
from soma.v1 import memory_pb2 as pb
from soma.wording import plural
from soma_server.service import access
from soma_server.service.access import permissions
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Deferred, Requester, Wait, handles
from soma_server.service.engine.node import Node
from soma_server.service.engine.periodic import PeriodicTasks, periodic
from soma_server.service.engine.snapshot import SHORT_BYTES, Snapshot, from_snapshot, may_be_short
from soma_server.settings import Profile, Settings
from soma_server.store import Transaction
from soma_server.store.artifacts import Artifact, Chunk, Upload

if TYPE_CHECKING:
    from soma_server.service.engine.core import Engine

ABANDONED_S = 3600
DISCARDED_AT_ONCE = 8
PUBLIC_ARTIFACT = 1 << 20
PUBLIC_TOTAL = 256 << 20


class Write(NamedTuple):
    """A request to store a chunk, once it has been checked."""

    request: pb.WriteChunkRequest
    chunk: Chunk


def check_size(settings: Settings, size: int) -> None:
    most = PUBLIC_ARTIFACT if settings.profile is Profile.PUBLIC else MAX_ARTIFACT
    if size > most:
        raise too_large("the artifact", most)


def unreadable(ref: str) -> Refusal:
    """Returns one refusal for both a missing artifact and another agent's.

    If they differed, a hash would reveal what the hub holds.
    """
    return Refusal(Code.NOT_FOUND, "artifact", f"this agent neither stored nor was sent {ref}")


def read_from(tx: Transaction, ref: str, artifact: Artifact, offset: int) -> bytes:
    """Returns the bytes from `offset` to the end of its chunk, after checking the chunk's hash."""
    if offset == artifact.size:
        return b""
    chunk = tx.artifacts.chunk(artifact.upload, offset)
    covers = chunk and offset < chunk.start + len(chunk.data)
    if not (chunk and covers and hashlib.sha256(chunk.data).digest() == chunk.digest):
        raise damaged(ref)
    return chunk.data[offset - chunk.start :]


def pieces(tx: Transaction, ref: str, artifact: Artifact) -> Iterator[bytes]:
    offset = 0
    while data := read_from(tx, ref, artifact, offset):
        offset += len(data)
        yield data


def check_write(node: Node, request: pb.WriteChunkRequest) -> Write:
    limits.short("upload_id", request.upload_id, limits.MAX_NAME)
    limits.within("offset", request.offset, 0, MAX_ARTIFACT)
    data = request.data
    check_size(node.settings, request.offset + len(data))
    if not data and not request.last:
        raise invalid("required", "data is empty, and only the last chunk may be")
    if request.ref:
        check_ref("ref", request.ref)
    return Write(request, Chunk(request.offset, hashlib.sha256(data).digest(), data))


@handles("write_chunk", access.agent_or_anonymous, prepare=check_write)
def write_chunk(batch: Batch, call: Call[pb.WriteChunkRequest]) -> pb.WriteChunkResponse:
    return store_chunk(batch, call, call.prepared)


def store_chunk(batch: Batch, by: Requester, write: Write) -> pb.WriteChunkResponse:
    (request, chunk), artifacts = write, batch.tx.artifacts
    end = chunk.start + len(chunk.data)
    # One agent cannot add to another's upload, or finish it and so come to own its bytes.
    id = hashlib.sha256(f"{by.agent}\n{request.upload_id}".encode()).hexdigest()[:32]
    upload = artifacts.upload(id) or Upload(id, 0, None, None)
    lapsed = upload.discard_at is not None and upload.discard_at <= batch.now
    if not lapsed and (upload.ref or chunk.start < upload.size):
        return _repeated(batch, write, upload)
    if lapsed or chunk.start != upload.size:
        return _out_of_step(batch, by, write, 0 if lapsed else upload.size)
    public = batch.node.settings.profile is Profile.PUBLIC
    if public and artifacts.bytes_held() > PUBLIC_TOTAL:
        raise too_large("what this public node holds in artifacts", PUBLIC_TOTAL)
    ref = _whole_ref(batch, by, write, upload) if request.last else ""

    if chunk.data:
        artifacts.add_chunk(id, chunk)
    if ref:
        artifacts.keep(ref, Artifact(id, end), batch.now, public=public)
        batch.flush()  # it goes to whoever holds an envelope that awaits it
        artifacts.add_reader([ref], by.agent)
    else:
        artifacts.save_upload(Upload(id, end, None, batch.now + ABANDONED_S))
    # Each write also discards old uploads, since a process may end before its periodic tasks run.
    if discard_some(batch) and ref:
        batch.node.part(PeriodicTasks).hurry("uploads")
    return pb.WriteChunkResponse(ref=ref, size=end)


def _whole_ref(batch: Batch, by: Requester, write: Write, upload: Upload) -> str:
    if upload.size:
        hashed = partial(_hash_stored, batch.node, upload, write.chunk.data)
        ref = by.ask(("hash", upload.id), hashed)
    else:
        ref = f"sha256:{write.chunk.digest.hex()}"
    if write.request.ref not in ("", ref):
        raise invalid("artifact", f"the bytes that arrived are {ref}, not {write.request.ref}")
    return ref


def _hash_stored(node: Node, upload: Upload, tail: bytes) -> str:
    digest = hashlib.sha256()
    with node.store.read() as tx:
        for data in pieces(tx, "the upload", Artifact(upload.id, upload.size)):
            digest.update(data)
    digest.update(tail)
    return ref_of(digest)


def _repeated(batch: Batch, write: Write, upload: Upload) -> pb.WriteChunkResponse:
    chunk = write.chunk
    end, last = chunk.start + len(chunk.data), write.request.last
    same = not chunk.data or batch.tx.artifacts.chunk(upload.id, chunk.start) == chunk
    if not same or (last and not (upload.ref and end == upload.size)):
        detail = f"this upload_id has other bytes at {chunk.start:,}; start again under a new one"
        raise Refusal(Code.DUPLICATE, "upload", detail)
    return pb.WriteChunkResponse(ref=upload.ref if last else "", size=end)


def _out_of_step(batch: Batch, by: Requester, write: Write, held: int) -> pb.WriteChunkResponse:
    """Refuses a chunk at the wrong offset.

    A repeat of an upload's last chunk still succeeds after a newer upload has replaced that one.
    """
    request, artifacts = write.request, batch.tx.artifacts
    stored = artifacts.find(request.ref) if request.last else None
    if stored and permissions.has_artifact(batch.node, batch.tx, by.agent, request.ref):
        return pb.WriteChunkResponse(ref=request.ref, size=stored.size)
    size = plural(held, "byte")
    detail = f"offset is {request.offset:,}, and the hub holds {size} of this upload"
    advice = "" if held else "; start again under a new upload_id"
    raise Refusal(Code.WRONG_STATE, "upload", detail + advice)


def discard_some(batch: Batch) -> bool:
    """Returns whether there was anything to discard."""
    if upload := batch.tx.artifacts.next_to_discard(batch.now):
        batch.tx.artifacts.discard(upload, DISCARDED_AT_ONCE)
    return upload is not None


@periodic("uploads", every_s=60)
def discard_uploads(engine: "Engine") -> bool:
    return engine.transact(discard_some)


def _check_read(node: Node, request: pb.ReadChunkRequest) -> None:
    check_ref("ref", request.ref)


@handles("read_chunk", access.agent_or_anonymous, prepare=_check_read)
def read_chunk(batch: Batch, call: Call[pb.ReadChunkRequest]) -> Deferred | Wait:
    ref, offset = call.request.ref, call.request.offset

    def read(view: Snapshot) -> pb.ReadChunkResponse:
        allowed = permissions.oversees(call) or permissions.may_open(view, call.agent, ref)
        artifact = view.tx.artifacts.find(ref) if allowed else None
        if artifact is None:
            raise unreadable(ref)
        limits.within("offset", offset, 0, artifact.size)
        return pb.ReadChunkResponse(
            data=read_from(view.tx, ref, artifact, offset), size=artifact.size
        )

    return from_snapshot(batch, call, read, short=_is_short(batch, call.agent, ref))


def _is_short(batch: Batch, agent: str, ref: str) -> bool:
    # For anyone but a reader, the envelopes that carry it are gone through.
    held = may_be_short(batch) and batch.tx.artifacts.has_reader(ref, agent)
    stored = batch.tx.artifacts.find(ref) if held else None
    return stored is not None and stored.size <= SHORT_BYTES
