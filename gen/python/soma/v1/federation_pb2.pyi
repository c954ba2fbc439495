from google.api import annotations_pb2 as _annotations_pb2
from soma.v1 import accounts_pb2 as _accounts_pb2
from soma.v1 import envelope_pb2 as _envelope_pb2
from soma.v1 import options_pb2 as _options_pb2
from soma.v1 import payment_pb2 as _payment_pb2
from soma.v1 import questions_pb2 as _questions_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Peer(_message.Message):
    __slots__ = ("name", "address", "public_key", "agents", "spaces", "outbox", "lag_s", "reached_at", "checkpoint_size", "problems")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ADDRESS_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    SPACES_FIELD_NUMBER: _ClassVar[int]
    OUTBOX_FIELD_NUMBER: _ClassVar[int]
    LAG_S_FIELD_NUMBER: _ClassVar[int]
    REACHED_AT_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_SIZE_FIELD_NUMBER: _ClassVar[int]
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    name: str
    address: str
    public_key: str
    agents: _containers.RepeatedScalarFieldContainer[str]
    spaces: _containers.RepeatedScalarFieldContainer[str]
    outbox: int
    lag_s: float
    reached_at: float
    checkpoint_size: int
    problems: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., address: _Optional[str] = ..., public_key: _Optional[str] = ..., agents: _Optional[_Iterable[str]] = ..., spaces: _Optional[_Iterable[str]] = ..., outbox: _Optional[int] = ..., lag_s: _Optional[float] = ..., reached_at: _Optional[float] = ..., checkpoint_size: _Optional[int] = ..., problems: _Optional[_Iterable[str]] = ...) -> None: ...

class AddPeerRequest(_message.Message):
    __slots__ = ("name", "address", "public_key", "agents", "spaces", "ca", "replace")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ADDRESS_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    SPACES_FIELD_NUMBER: _ClassVar[int]
    CA_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    name: str
    address: str
    public_key: str
    agents: _containers.RepeatedScalarFieldContainer[str]
    spaces: _containers.RepeatedScalarFieldContainer[str]
    ca: str
    replace: bool
    def __init__(self, name: _Optional[str] = ..., address: _Optional[str] = ..., public_key: _Optional[str] = ..., agents: _Optional[_Iterable[str]] = ..., spaces: _Optional[_Iterable[str]] = ..., ca: _Optional[str] = ..., replace: _Optional[bool] = ...) -> None: ...

class AddPeerResponse(_message.Message):
    __slots__ = ("peer",)
    PEER_FIELD_NUMBER: _ClassVar[int]
    peer: Peer
    def __init__(self, peer: _Optional[_Union[Peer, _Mapping]] = ...) -> None: ...

class ListPeersRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListPeersResponse(_message.Message):
    __slots__ = ("peers",)
    PEERS_FIELD_NUMBER: _ClassVar[int]
    peers: _containers.RepeatedCompositeFieldContainer[Peer]
    def __init__(self, peers: _Optional[_Iterable[_Union[Peer, _Mapping]]] = ...) -> None: ...

class RemovePeerRequest(_message.Message):
    __slots__ = ("name", "force")
    NAME_FIELD_NUMBER: _ClassVar[int]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    name: str
    force: bool
    def __init__(self, name: _Optional[str] = ..., force: _Optional[bool] = ...) -> None: ...

class RemovePeerResponse(_message.Message):
    __slots__ = ("removed", "unsent", "unreported", "received", "undelivered")
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    UNSENT_FIELD_NUMBER: _ClassVar[int]
    UNREPORTED_FIELD_NUMBER: _ClassVar[int]
    RECEIVED_FIELD_NUMBER: _ClassVar[int]
    UNDELIVERED_FIELD_NUMBER: _ClassVar[int]
    removed: bool
    unsent: int
    unreported: int
    received: int
    undelivered: int
    def __init__(self, removed: _Optional[bool] = ..., unsent: _Optional[int] = ..., unreported: _Optional[int] = ..., received: _Optional[int] = ..., undelivered: _Optional[int] = ...) -> None: ...

class ExchangeRequest(_message.Message):
    __slots__ = ("public_key", "parcel", "signature")
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    PARCEL_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    public_key: str
    parcel: bytes
    signature: str
    def __init__(self, public_key: _Optional[str] = ..., parcel: _Optional[bytes] = ..., signature: _Optional[str] = ...) -> None: ...

class ExchangeResponse(_message.Message):
    __slots__ = ("answer", "signature")
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    answer: bytes
    signature: str
    def __init__(self, answer: _Optional[bytes] = ..., signature: _Optional[str] = ...) -> None: ...

class Parcel(_message.Message):
    __slots__ = ("nonce", "ticket", "messages", "checkpoint_since")
    NONCE_FIELD_NUMBER: _ClassVar[int]
    TICKET_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_SINCE_FIELD_NUMBER: _ClassVar[int]
    nonce: bytes
    ticket: bytes
    messages: _containers.RepeatedCompositeFieldContainer[PeerMessage]
    checkpoint_since: int
    def __init__(self, nonce: _Optional[bytes] = ..., ticket: _Optional[bytes] = ..., messages: _Optional[_Iterable[_Union[PeerMessage, _Mapping]]] = ..., checkpoint_since: _Optional[int] = ...) -> None: ...

class ParcelAnswer(_message.Message):
    __slots__ = ("ticket", "verdicts", "max_body", "checkpoint", "consistency")
    TICKET_FIELD_NUMBER: _ClassVar[int]
    VERDICTS_FIELD_NUMBER: _ClassVar[int]
    MAX_BODY_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    CONSISTENCY_FIELD_NUMBER: _ClassVar[int]
    ticket: bytes
    verdicts: _containers.RepeatedCompositeFieldContainer[PeerVerdict]
    max_body: int
    checkpoint: str
    consistency: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, ticket: _Optional[bytes] = ..., verdicts: _Optional[_Iterable[_Union[PeerVerdict, _Mapping]]] = ..., max_body: _Optional[int] = ..., checkpoint: _Optional[str] = ..., consistency: _Optional[_Iterable[bytes]] = ...) -> None: ...

class PeerMessage(_message.Message):
    __slots__ = ("handover", "cancellation", "payment", "report", "chunk", "inquiry", "events")
    HANDOVER_FIELD_NUMBER: _ClassVar[int]
    CANCELLATION_FIELD_NUMBER: _ClassVar[int]
    PAYMENT_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    INQUIRY_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    handover: PeerHandover
    cancellation: PeerCancellation
    payment: PeerPayment
    report: PeerReport
    chunk: PeerChunk
    inquiry: PeerInquiry
    events: PeerEvents
    def __init__(self, handover: _Optional[_Union[PeerHandover, _Mapping]] = ..., cancellation: _Optional[_Union[PeerCancellation, _Mapping]] = ..., payment: _Optional[_Union[PeerPayment, _Mapping]] = ..., report: _Optional[_Union[PeerReport, _Mapping]] = ..., chunk: _Optional[_Union[PeerChunk, _Mapping]] = ..., inquiry: _Optional[_Union[PeerInquiry, _Mapping]] = ..., events: _Optional[_Union[PeerEvents, _Mapping]] = ...) -> None: ...

class PeerHandover(_message.Message):
    __slots__ = ("envelope", "agent", "limits", "depth", "approved", "artifacts", "cancelled", "priority", "traceparent")
    ENVELOPE_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    APPROVED_FIELD_NUMBER: _ClassVar[int]
    ARTIFACTS_FIELD_NUMBER: _ClassVar[int]
    CANCELLED_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    TRACEPARENT_FIELD_NUMBER: _ClassVar[int]
    envelope: bytes
    agent: str
    limits: _envelope_pb2.Mandate
    depth: int
    approved: bool
    artifacts: _containers.RepeatedScalarFieldContainer[str]
    cancelled: bool
    priority: int
    traceparent: str
    def __init__(self, envelope: _Optional[bytes] = ..., agent: _Optional[str] = ..., limits: _Optional[_Union[_envelope_pb2.Mandate, _Mapping]] = ..., depth: _Optional[int] = ..., approved: _Optional[bool] = ..., artifacts: _Optional[_Iterable[str]] = ..., cancelled: _Optional[bool] = ..., priority: _Optional[int] = ..., traceparent: _Optional[str] = ...) -> None: ...

class PeerCancellation(_message.Message):
    __slots__ = ("id", "reason")
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    id: str
    reason: str
    def __init__(self, id: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class PeerPayment(_message.Message):
    __slots__ = ("id", "payment")
    ID_FIELD_NUMBER: _ClassVar[int]
    PAYMENT_FIELD_NUMBER: _ClassVar[int]
    id: str
    payment: str
    def __init__(self, id: _Optional[str] = ..., payment: _Optional[str] = ...) -> None: ...

class PeerInquiry(_message.Message):
    __slots__ = ("id", "envelope_hash", "ended", "cancelled", "payment_state")
    ID_FIELD_NUMBER: _ClassVar[int]
    ENVELOPE_HASH_FIELD_NUMBER: _ClassVar[int]
    ENDED_FIELD_NUMBER: _ClassVar[int]
    CANCELLED_FIELD_NUMBER: _ClassVar[int]
    PAYMENT_STATE_FIELD_NUMBER: _ClassVar[int]
    id: str
    envelope_hash: bytes
    ended: bool
    cancelled: bool
    payment_state: str
    def __init__(self, id: _Optional[str] = ..., envelope_hash: _Optional[bytes] = ..., ended: _Optional[bool] = ..., cancelled: _Optional[bool] = ..., payment_state: _Optional[str] = ...) -> None: ...

class PeerReport(_message.Message):
    __slots__ = ("id", "envelope_hash", "status", "reason", "result", "receipt", "artifacts", "spent", "calls", "more", "payment", "challenge", "result_lost", "corrections")
    ID_FIELD_NUMBER: _ClassVar[int]
    ENVELOPE_HASH_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    ARTIFACTS_FIELD_NUMBER: _ClassVar[int]
    SPENT_FIELD_NUMBER: _ClassVar[int]
    CALLS_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    PAYMENT_FIELD_NUMBER: _ClassVar[int]
    CHALLENGE_FIELD_NUMBER: _ClassVar[int]
    RESULT_LOST_FIELD_NUMBER: _ClassVar[int]
    CORRECTIONS_FIELD_NUMBER: _ClassVar[int]
    id: str
    envelope_hash: bytes
    status: _envelope_pb2.Status
    reason: str
    result: str
    receipt: _accounts_pb2.Receipt
    artifacts: _containers.RepeatedScalarFieldContainer[str]
    spent: int
    calls: int
    more: bool
    payment: _payment_pb2.Payment
    challenge: str
    result_lost: bool
    corrections: int
    def __init__(self, id: _Optional[str] = ..., envelope_hash: _Optional[bytes] = ..., status: _Optional[_Union[_envelope_pb2.Status, str]] = ..., reason: _Optional[str] = ..., result: _Optional[str] = ..., receipt: _Optional[_Union[_accounts_pb2.Receipt, _Mapping]] = ..., artifacts: _Optional[_Iterable[str]] = ..., spent: _Optional[int] = ..., calls: _Optional[int] = ..., more: _Optional[bool] = ..., payment: _Optional[_Union[_payment_pb2.Payment, _Mapping]] = ..., challenge: _Optional[str] = ..., result_lost: _Optional[bool] = ..., corrections: _Optional[int] = ...) -> None: ...

class PeerEvents(_message.Message):
    __slots__ = ("id", "envelope_hash", "events")
    ID_FIELD_NUMBER: _ClassVar[int]
    ENVELOPE_HASH_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    id: str
    envelope_hash: bytes
    events: _containers.RepeatedCompositeFieldContainer[PeerEvent]
    def __init__(self, id: _Optional[str] = ..., envelope_hash: _Optional[bytes] = ..., events: _Optional[_Iterable[_Union[PeerEvent, _Mapping]]] = ...) -> None: ...

class PeerEvent(_message.Message):
    __slots__ = ("number", "question", "output", "key", "progress")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    number: int
    question: _questions_pb2.Question
    output: str
    key: str
    progress: str
    def __init__(self, number: _Optional[int] = ..., question: _Optional[_Union[_questions_pb2.Question, _Mapping]] = ..., output: _Optional[str] = ..., key: _Optional[str] = ..., progress: _Optional[str] = ...) -> None: ...

class PeerChunk(_message.Message):
    __slots__ = ("upload_id", "ref", "offset", "data", "last")
    UPLOAD_ID_FIELD_NUMBER: _ClassVar[int]
    REF_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    upload_id: str
    ref: str
    offset: int
    data: bytes
    last: bool
    def __init__(self, upload_id: _Optional[str] = ..., ref: _Optional[str] = ..., offset: _Optional[int] = ..., data: _Optional[bytes] = ..., last: _Optional[bool] = ...) -> None: ...

class PeerVerdict(_message.Message):
    __slots__ = ("code", "rule", "reason", "missing")
    CODE_FIELD_NUMBER: _ClassVar[int]
    RULE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    code: str
    rule: str
    reason: str
    missing: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, code: _Optional[str] = ..., rule: _Optional[str] = ..., reason: _Optional[str] = ..., missing: _Optional[_Iterable[str]] = ...) -> None: ...
