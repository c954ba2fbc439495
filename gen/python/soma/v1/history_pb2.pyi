from google.api import annotations_pb2 as _annotations_pb2
from soma.v1 import accounts_pb2 as _accounts_pb2
from soma.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SealedEvent(_message.Message):
    __slots__ = ("seq", "at", "move", "status", "agent", "attempt", "reason", "output", "content_hash", "salt", "previous", "path", "commitment")
    SEQ_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    CONTENT_HASH_FIELD_NUMBER: _ClassVar[int]
    SALT_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    COMMITMENT_FIELD_NUMBER: _ClassVar[int]
    seq: int
    at: float
    move: str
    status: str
    agent: str
    attempt: int
    reason: str
    output: str
    content_hash: bytes
    salt: bytes
    previous: bytes
    path: _containers.RepeatedScalarFieldContainer[bytes]
    commitment: bytes
    def __init__(self, seq: _Optional[int] = ..., at: _Optional[float] = ..., move: _Optional[str] = ..., status: _Optional[str] = ..., agent: _Optional[str] = ..., attempt: _Optional[int] = ..., reason: _Optional[str] = ..., output: _Optional[str] = ..., content_hash: _Optional[bytes] = ..., salt: _Optional[bytes] = ..., previous: _Optional[bytes] = ..., path: _Optional[_Iterable[bytes]] = ..., commitment: _Optional[bytes] = ...) -> None: ...

class Proof(_message.Message):
    __slots__ = ("format", "checkpoint", "envelope_hash", "envelope", "result", "receipt", "events", "public_key", "signature")
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    ENVELOPE_HASH_FIELD_NUMBER: _ClassVar[int]
    ENVELOPE_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    format: str
    checkpoint: str
    envelope_hash: bytes
    envelope: str
    result: str
    receipt: _accounts_pb2.Receipt
    events: _containers.RepeatedCompositeFieldContainer[SealedEvent]
    public_key: str
    signature: str
    def __init__(self, format: _Optional[str] = ..., checkpoint: _Optional[str] = ..., envelope_hash: _Optional[bytes] = ..., envelope: _Optional[str] = ..., result: _Optional[str] = ..., receipt: _Optional[_Union[_accounts_pb2.Receipt, _Mapping]] = ..., events: _Optional[_Iterable[_Union[SealedEvent, _Mapping]]] = ..., public_key: _Optional[str] = ..., signature: _Optional[str] = ...) -> None: ...

class Opening(_message.Message):
    __slots__ = ("event", "envelope_hash", "envelope", "result", "receipt")
    EVENT_FIELD_NUMBER: _ClassVar[int]
    ENVELOPE_HASH_FIELD_NUMBER: _ClassVar[int]
    ENVELOPE_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    event: SealedEvent
    envelope_hash: bytes
    envelope: str
    result: str
    receipt: _accounts_pb2.Receipt
    def __init__(self, event: _Optional[_Union[SealedEvent, _Mapping]] = ..., envelope_hash: _Optional[bytes] = ..., envelope: _Optional[str] = ..., result: _Optional[str] = ..., receipt: _Optional[_Union[_accounts_pb2.Receipt, _Mapping]] = ...) -> None: ...

class HistoryEntry(_message.Message):
    __slots__ = ("seq", "commitment", "link", "opening")
    SEQ_FIELD_NUMBER: _ClassVar[int]
    COMMITMENT_FIELD_NUMBER: _ClassVar[int]
    LINK_FIELD_NUMBER: _ClassVar[int]
    OPENING_FIELD_NUMBER: _ClassVar[int]
    seq: int
    commitment: bytes
    link: bytes
    opening: Opening
    def __init__(self, seq: _Optional[int] = ..., commitment: _Optional[bytes] = ..., link: _Optional[bytes] = ..., opening: _Optional[_Union[Opening, _Mapping]] = ...) -> None: ...

class HistoryPage(_message.Message):
    __slots__ = ("format", "checkpoint", "entries", "consistency", "public_key", "signature")
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    CONSISTENCY_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    format: str
    checkpoint: str
    entries: _containers.RepeatedCompositeFieldContainer[HistoryEntry]
    consistency: _containers.RepeatedScalarFieldContainer[bytes]
    public_key: str
    signature: str
    def __init__(self, format: _Optional[str] = ..., checkpoint: _Optional[str] = ..., entries: _Optional[_Iterable[_Union[HistoryEntry, _Mapping]]] = ..., consistency: _Optional[_Iterable[bytes]] = ..., public_key: _Optional[str] = ..., signature: _Optional[str] = ...) -> None: ...

class GetCheckpointRequest(_message.Message):
    __slots__ = ("since",)
    SINCE_FIELD_NUMBER: _ClassVar[int]
    since: int
    def __init__(self, since: _Optional[int] = ...) -> None: ...

class GetCheckpointResponse(_message.Message):
    __slots__ = ("checkpoint", "size", "consistency", "verifier_key")
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    CONSISTENCY_FIELD_NUMBER: _ClassVar[int]
    VERIFIER_KEY_FIELD_NUMBER: _ClassVar[int]
    checkpoint: str
    size: int
    consistency: _containers.RepeatedScalarFieldContainer[bytes]
    verifier_key: str
    def __init__(self, checkpoint: _Optional[str] = ..., size: _Optional[int] = ..., consistency: _Optional[_Iterable[bytes]] = ..., verifier_key: _Optional[str] = ...) -> None: ...

class ProveRequest(_message.Message):
    __slots__ = ("id", "hub")
    ID_FIELD_NUMBER: _ClassVar[int]
    HUB_FIELD_NUMBER: _ClassVar[int]
    id: str
    hub: str
    def __init__(self, id: _Optional[str] = ..., hub: _Optional[str] = ...) -> None: ...

class ProveResponse(_message.Message):
    __slots__ = ("proof",)
    PROOF_FIELD_NUMBER: _ClassVar[int]
    proof: Proof
    def __init__(self, proof: _Optional[_Union[Proof, _Mapping]] = ...) -> None: ...

class VerifyHistoryRequest(_message.Message):
    __slots__ = ("cursor", "checkpoints")
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINTS_FIELD_NUMBER: _ClassVar[int]
    cursor: str
    checkpoints: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, cursor: _Optional[str] = ..., checkpoints: _Optional[_Iterable[str]] = ...) -> None: ...

class VerifyHistoryResponse(_message.Message):
    __slots__ = ("ok", "reason", "events", "erased", "more", "cursor", "anchors", "witnessed", "unproved")
    OK_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    ERASED_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    ANCHORS_FIELD_NUMBER: _ClassVar[int]
    WITNESSED_FIELD_NUMBER: _ClassVar[int]
    UNPROVED_FIELD_NUMBER: _ClassVar[int]
    ok: bool
    reason: str
    events: int
    erased: int
    more: bool
    cursor: str
    anchors: _containers.RepeatedCompositeFieldContainer[AnchorVerdict]
    witnessed: int
    unproved: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, ok: _Optional[bool] = ..., reason: _Optional[str] = ..., events: _Optional[int] = ..., erased: _Optional[int] = ..., more: _Optional[bool] = ..., cursor: _Optional[str] = ..., anchors: _Optional[_Iterable[_Union[AnchorVerdict, _Mapping]]] = ..., witnessed: _Optional[int] = ..., unproved: _Optional[_Iterable[str]] = ...) -> None: ...

class AnchorVerdict(_message.Message):
    __slots__ = ("name", "ok", "reason", "reference", "size")
    NAME_FIELD_NUMBER: _ClassVar[int]
    OK_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    name: str
    ok: bool
    reason: str
    reference: str
    size: int
    def __init__(self, name: _Optional[str] = ..., ok: _Optional[bool] = ..., reason: _Optional[str] = ..., reference: _Optional[str] = ..., size: _Optional[int] = ...) -> None: ...

class ExportHistoryRequest(_message.Message):
    __slots__ = ("hub", "after", "checkpoint", "limit")
    HUB_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    hub: str
    after: int
    checkpoint: str
    limit: int
    def __init__(self, hub: _Optional[str] = ..., after: _Optional[int] = ..., checkpoint: _Optional[str] = ..., limit: _Optional[int] = ...) -> None: ...

class ExportHistoryResponse(_message.Message):
    __slots__ = ("page", "more")
    PAGE_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    page: HistoryPage
    more: bool
    def __init__(self, page: _Optional[_Union[HistoryPage, _Mapping]] = ..., more: _Optional[bool] = ...) -> None: ...

class ImportHistoryRequest(_message.Message):
    __slots__ = ("page", "since", "consistency")
    PAGE_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    CONSISTENCY_FIELD_NUMBER: _ClassVar[int]
    page: HistoryPage
    since: int
    consistency: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, page: _Optional[_Union[HistoryPage, _Mapping]] = ..., since: _Optional[int] = ..., consistency: _Optional[_Iterable[bytes]] = ...) -> None: ...

class ImportHistoryResponse(_message.Message):
    __slots__ = ("hub", "events")
    HUB_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    hub: str
    events: int
    def __init__(self, hub: _Optional[str] = ..., events: _Optional[int] = ...) -> None: ...

class ListHistoriesRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListHistoriesResponse(_message.Message):
    __slots__ = ("hubs",)
    HUBS_FIELD_NUMBER: _ClassVar[int]
    hubs: _containers.RepeatedCompositeFieldContainer[HeldHistory]
    def __init__(self, hubs: _Optional[_Iterable[_Union[HeldHistory, _Mapping]]] = ...) -> None: ...

class HeldHistory(_message.Message):
    __slots__ = ("hub", "checkpoint", "size", "imported", "conflicts")
    HUB_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    IMPORTED_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    hub: str
    checkpoint: str
    size: int
    imported: int
    conflicts: _containers.RepeatedCompositeFieldContainer[Conflict]
    def __init__(self, hub: _Optional[str] = ..., checkpoint: _Optional[str] = ..., size: _Optional[int] = ..., imported: _Optional[int] = ..., conflicts: _Optional[_Iterable[_Union[Conflict, _Mapping]]] = ...) -> None: ...

class Conflict(_message.Message):
    __slots__ = ("kind", "at", "held", "offered", "consistency")
    KIND_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    HELD_FIELD_NUMBER: _ClassVar[int]
    OFFERED_FIELD_NUMBER: _ClassVar[int]
    CONSISTENCY_FIELD_NUMBER: _ClassVar[int]
    kind: str
    at: float
    held: str
    offered: str
    consistency: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, kind: _Optional[str] = ..., at: _Optional[float] = ..., held: _Optional[str] = ..., offered: _Optional[str] = ..., consistency: _Optional[_Iterable[bytes]] = ...) -> None: ...
