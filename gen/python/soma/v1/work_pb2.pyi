from soma.v1 import accounts_pb2 as _accounts_pb2
from soma.v1 import envelope_pb2 as _envelope_pb2
from soma.v1 import facts_pb2 as _facts_pb2
from soma.v1 import gateway_pb2 as _gateway_pb2
from soma.v1 import options_pb2 as _options_pb2
from soma.v1 import payment_pb2 as _payment_pb2
from soma.v1 import questions_pb2 as _questions_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Origin(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ORIGIN_UNSPECIFIED: _ClassVar[Origin]
    ORIGIN_UNKNOWN: _ClassVar[Origin]
    ORIGIN_HUB: _ClassVar[Origin]
    ORIGIN_SENDER: _ClassVar[Origin]
ORIGIN_UNSPECIFIED: Origin
ORIGIN_UNKNOWN: Origin
ORIGIN_HUB: Origin
ORIGIN_SENDER: Origin

class Context(_message.Message):
    __slots__ = ("text", "tokens", "budget", "sources", "dropped")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    DROPPED_FIELD_NUMBER: _ClassVar[int]
    text: str
    tokens: int
    budget: int
    sources: _containers.RepeatedScalarFieldContainer[str]
    dropped: _containers.RepeatedCompositeFieldContainer[Dropped]
    def __init__(self, text: _Optional[str] = ..., tokens: _Optional[int] = ..., budget: _Optional[int] = ..., sources: _Optional[_Iterable[str]] = ..., dropped: _Optional[_Iterable[_Union[Dropped, _Mapping]]] = ...) -> None: ...

class Dropped(_message.Message):
    __slots__ = ("source", "reason")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    source: str
    reason: str
    def __init__(self, source: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class Lease(_message.Message):
    __slots__ = ("token", "expires_at", "attempt")
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    token: str
    expires_at: float
    attempt: int
    def __init__(self, token: _Optional[str] = ..., expires_at: _Optional[float] = ..., attempt: _Optional[int] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("seq", "at", "move", "status", "agent", "attempt", "reason", "output")
    SEQ_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    seq: int
    at: float
    move: str
    status: _envelope_pb2.Status
    agent: str
    attempt: int
    reason: str
    output: str
    def __init__(self, seq: _Optional[int] = ..., at: _Optional[float] = ..., move: _Optional[str] = ..., status: _Optional[_Union[_envelope_pb2.Status, str]] = ..., agent: _Optional[str] = ..., attempt: _Optional[int] = ..., reason: _Optional[str] = ..., output: _Optional[str] = ...) -> None: ...

class InboxItem(_message.Message):
    __slots__ = ("envelope", "signature_ok", "context", "cursor")
    ENVELOPE_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_OK_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    envelope: _envelope_pb2.Envelope
    signature_ok: bool
    context: Context
    cursor: str
    def __init__(self, envelope: _Optional[_Union[_envelope_pb2.Envelope, _Mapping]] = ..., signature_ok: _Optional[bool] = ..., context: _Optional[_Union[Context, _Mapping]] = ..., cursor: _Optional[str] = ...) -> None: ...

class SendRequest(_message.Message):
    __slots__ = ("envelope", "lease_token", "payment", "traceparent", "tracestate", "child_key", "claim_token")
    ENVELOPE_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    PAYMENT_FIELD_NUMBER: _ClassVar[int]
    TRACEPARENT_FIELD_NUMBER: _ClassVar[int]
    TRACESTATE_FIELD_NUMBER: _ClassVar[int]
    CHILD_KEY_FIELD_NUMBER: _ClassVar[int]
    CLAIM_TOKEN_FIELD_NUMBER: _ClassVar[int]
    envelope: _envelope_pb2.Envelope
    lease_token: str
    payment: str
    traceparent: str
    tracestate: str
    child_key: str
    claim_token: str
    def __init__(self, envelope: _Optional[_Union[_envelope_pb2.Envelope, _Mapping]] = ..., lease_token: _Optional[str] = ..., payment: _Optional[str] = ..., traceparent: _Optional[str] = ..., tracestate: _Optional[str] = ..., child_key: _Optional[str] = ..., claim_token: _Optional[str] = ...) -> None: ...

class SendResponse(_message.Message):
    __slots__ = ("id", "signature", "warnings", "payment", "repeat")
    ID_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    PAYMENT_FIELD_NUMBER: _ClassVar[int]
    REPEAT_FIELD_NUMBER: _ClassVar[int]
    id: str
    signature: str
    warnings: _containers.RepeatedScalarFieldContainer[str]
    payment: _payment_pb2.Payment
    repeat: bool
    def __init__(self, id: _Optional[str] = ..., signature: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ..., payment: _Optional[_Union[_payment_pb2.Payment, _Mapping]] = ..., repeat: _Optional[bool] = ...) -> None: ...

class InboxRequest(_message.Message):
    __slots__ = ("agent", "cursor")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    agent: str
    cursor: str
    def __init__(self, agent: _Optional[str] = ..., cursor: _Optional[str] = ...) -> None: ...

class InboxResponse(_message.Message):
    __slots__ = ("items",)
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedCompositeFieldContainer[InboxItem]
    def __init__(self, items: _Optional[_Iterable[_Union[InboxItem, _Mapping]]] = ...) -> None: ...

class ListInboxRequest(_message.Message):
    __slots__ = ("agent", "limit", "cursor", "wait_s")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    WAIT_S_FIELD_NUMBER: _ClassVar[int]
    agent: str
    limit: int
    cursor: str
    wait_s: float
    def __init__(self, agent: _Optional[str] = ..., limit: _Optional[int] = ..., cursor: _Optional[str] = ..., wait_s: _Optional[float] = ...) -> None: ...

class ListInboxResponse(_message.Message):
    __slots__ = ("agent", "items", "cursor", "more")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    agent: str
    items: _containers.RepeatedCompositeFieldContainer[InboxItem]
    cursor: str
    more: bool
    def __init__(self, agent: _Optional[str] = ..., items: _Optional[_Iterable[_Union[InboxItem, _Mapping]]] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ...) -> None: ...

class ClaimRequest(_message.Message):
    __slots__ = ("agent", "id", "lease_s", "lease_token", "wait_s", "payment", "repeat_only", "below")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LEASE_S_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    WAIT_S_FIELD_NUMBER: _ClassVar[int]
    PAYMENT_FIELD_NUMBER: _ClassVar[int]
    REPEAT_ONLY_FIELD_NUMBER: _ClassVar[int]
    BELOW_FIELD_NUMBER: _ClassVar[int]
    agent: str
    id: str
    lease_s: float
    lease_token: str
    wait_s: float
    payment: str
    repeat_only: bool
    below: str
    def __init__(self, agent: _Optional[str] = ..., id: _Optional[str] = ..., lease_s: _Optional[float] = ..., lease_token: _Optional[str] = ..., wait_s: _Optional[float] = ..., payment: _Optional[str] = ..., repeat_only: _Optional[bool] = ..., below: _Optional[str] = ...) -> None: ...

class ClaimResponse(_message.Message):
    __slots__ = ("envelope", "context", "lease", "budget", "mandate", "children", "more_children", "llm", "traceparent", "tracestate", "state", "question", "resumed")
    ENVELOPE_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    LEASE_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    MANDATE_FIELD_NUMBER: _ClassVar[int]
    CHILDREN_FIELD_NUMBER: _ClassVar[int]
    MORE_CHILDREN_FIELD_NUMBER: _ClassVar[int]
    LLM_FIELD_NUMBER: _ClassVar[int]
    TRACEPARENT_FIELD_NUMBER: _ClassVar[int]
    TRACESTATE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    RESUMED_FIELD_NUMBER: _ClassVar[int]
    envelope: _envelope_pb2.Envelope
    context: Context
    lease: Lease
    budget: _accounts_pb2.Budget
    mandate: _envelope_pb2.Mandate
    children: _containers.RepeatedCompositeFieldContainer[Child]
    more_children: bool
    llm: _gateway_pb2.Llm
    traceparent: str
    tracestate: str
    state: str
    question: _questions_pb2.Question
    resumed: bool
    def __init__(self, envelope: _Optional[_Union[_envelope_pb2.Envelope, _Mapping]] = ..., context: _Optional[_Union[Context, _Mapping]] = ..., lease: _Optional[_Union[Lease, _Mapping]] = ..., budget: _Optional[_Union[_accounts_pb2.Budget, _Mapping]] = ..., mandate: _Optional[_Union[_envelope_pb2.Mandate, _Mapping]] = ..., children: _Optional[_Iterable[_Union[Child, _Mapping]]] = ..., more_children: _Optional[bool] = ..., llm: _Optional[_Union[_gateway_pb2.Llm, _Mapping]] = ..., traceparent: _Optional[str] = ..., tracestate: _Optional[str] = ..., state: _Optional[str] = ..., question: _Optional[_Union[_questions_pb2.Question, _Mapping]] = ..., resumed: _Optional[bool] = ...) -> None: ...

class Child(_message.Message):
    __slots__ = ("id", "to", "status", "key", "result", "reason", "withheld", "truncated")
    ID_FIELD_NUMBER: _ClassVar[int]
    TO_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    WITHHELD_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    id: str
    to: str
    status: _envelope_pb2.Status
    key: str
    result: str
    reason: str
    withheld: bool
    truncated: bool
    def __init__(self, id: _Optional[str] = ..., to: _Optional[str] = ..., status: _Optional[_Union[_envelope_pb2.Status, str]] = ..., key: _Optional[str] = ..., result: _Optional[str] = ..., reason: _Optional[str] = ..., withheld: _Optional[bool] = ..., truncated: _Optional[bool] = ...) -> None: ...

class HeartbeatRequest(_message.Message):
    __slots__ = ("id", "lease_token", "lease_s", "progress", "agent", "idle", "wait_s")
    ID_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    LEASE_S_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    IDLE_FIELD_NUMBER: _ClassVar[int]
    WAIT_S_FIELD_NUMBER: _ClassVar[int]
    id: str
    lease_token: str
    lease_s: float
    progress: str
    agent: str
    idle: bool
    wait_s: float
    def __init__(self, id: _Optional[str] = ..., lease_token: _Optional[str] = ..., lease_s: _Optional[float] = ..., progress: _Optional[str] = ..., agent: _Optional[str] = ..., idle: _Optional[bool] = ..., wait_s: _Optional[float] = ...) -> None: ...

class HeartbeatResponse(_message.Message):
    __slots__ = ("lease", "idle")
    LEASE_FIELD_NUMBER: _ClassVar[int]
    IDLE_FIELD_NUMBER: _ClassVar[int]
    lease: Lease
    idle: bool
    def __init__(self, lease: _Optional[_Union[Lease, _Mapping]] = ..., idle: _Optional[bool] = ...) -> None: ...

class CompleteRequest(_message.Message):
    __slots__ = ("id", "result", "agent", "lease_token", "usage", "receipt", "facts", "space", "artifacts")
    ID_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    ARTIFACTS_FIELD_NUMBER: _ClassVar[int]
    id: str
    result: str
    agent: str
    lease_token: str
    usage: _accounts_pb2.Usage
    receipt: _accounts_pb2.Receipt
    facts: _containers.RepeatedCompositeFieldContainer[_facts_pb2.NewFact]
    space: str
    artifacts: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., result: _Optional[str] = ..., agent: _Optional[str] = ..., lease_token: _Optional[str] = ..., usage: _Optional[_Union[_accounts_pb2.Usage, _Mapping]] = ..., receipt: _Optional[_Union[_accounts_pb2.Receipt, _Mapping]] = ..., facts: _Optional[_Iterable[_Union[_facts_pb2.NewFact, _Mapping]]] = ..., space: _Optional[str] = ..., artifacts: _Optional[_Iterable[str]] = ...) -> None: ...

class CompleteResponse(_message.Message):
    __slots__ = ("status", "fact_ids")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    FACT_IDS_FIELD_NUMBER: _ClassVar[int]
    status: _envelope_pb2.Status
    fact_ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, status: _Optional[_Union[_envelope_pb2.Status, str]] = ..., fact_ids: _Optional[_Iterable[str]] = ...) -> None: ...

class FailRequest(_message.Message):
    __slots__ = ("id", "reason", "agent", "lease_token", "retry_after_s", "final", "usage", "interrupted", "replay")
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RETRY_AFTER_S_FIELD_NUMBER: _ClassVar[int]
    FINAL_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    INTERRUPTED_FIELD_NUMBER: _ClassVar[int]
    REPLAY_FIELD_NUMBER: _ClassVar[int]
    id: str
    reason: str
    agent: str
    lease_token: str
    retry_after_s: float
    final: bool
    usage: _accounts_pb2.Usage
    interrupted: bool
    replay: bool
    def __init__(self, id: _Optional[str] = ..., reason: _Optional[str] = ..., agent: _Optional[str] = ..., lease_token: _Optional[str] = ..., retry_after_s: _Optional[float] = ..., final: _Optional[bool] = ..., usage: _Optional[_Union[_accounts_pb2.Usage, _Mapping]] = ..., interrupted: _Optional[bool] = ..., replay: _Optional[bool] = ...) -> None: ...

class FailResponse(_message.Message):
    __slots__ = ("status", "retry_at")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    RETRY_AT_FIELD_NUMBER: _ClassVar[int]
    status: _envelope_pb2.Status
    retry_at: float
    def __init__(self, status: _Optional[_Union[_envelope_pb2.Status, str]] = ..., retry_at: _Optional[float] = ...) -> None: ...

class DeclineRequest(_message.Message):
    __slots__ = ("id", "reason", "agent", "lease_token")
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    id: str
    reason: str
    agent: str
    lease_token: str
    def __init__(self, id: _Optional[str] = ..., reason: _Optional[str] = ..., agent: _Optional[str] = ..., lease_token: _Optional[str] = ...) -> None: ...

class DeclineResponse(_message.Message):
    __slots__ = ("status",)
    STATUS_FIELD_NUMBER: _ClassVar[int]
    status: _envelope_pb2.Status
    def __init__(self, status: _Optional[_Union[_envelope_pb2.Status, str]] = ...) -> None: ...

class CancelRequest(_message.Message):
    __slots__ = ("id", "reason", "agent")
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    id: str
    reason: str
    agent: str
    def __init__(self, id: _Optional[str] = ..., reason: _Optional[str] = ..., agent: _Optional[str] = ...) -> None: ...

class CancelResponse(_message.Message):
    __slots__ = ("status",)
    STATUS_FIELD_NUMBER: _ClassVar[int]
    status: _envelope_pb2.Status
    def __init__(self, status: _Optional[_Union[_envelope_pb2.Status, str]] = ...) -> None: ...

class GetRequest(_message.Message):
    __slots__ = ("id", "wait_s", "return_on", "questions_after")
    ID_FIELD_NUMBER: _ClassVar[int]
    WAIT_S_FIELD_NUMBER: _ClassVar[int]
    RETURN_ON_FIELD_NUMBER: _ClassVar[int]
    QUESTIONS_AFTER_FIELD_NUMBER: _ClassVar[int]
    id: str
    wait_s: float
    return_on: str
    questions_after: int
    def __init__(self, id: _Optional[str] = ..., wait_s: _Optional[float] = ..., return_on: _Optional[str] = ..., questions_after: _Optional[int] = ...) -> None: ...

class GetResponse(_message.Message):
    __slots__ = ("envelope", "signature_ok", "history", "reason", "attempts", "progress", "budget", "receipt", "artifacts", "payment", "pruned", "result_text", "model_usage", "questions", "suspension", "wait_reason", "priority")
    ENVELOPE_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_OK_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    ARTIFACTS_FIELD_NUMBER: _ClassVar[int]
    PAYMENT_FIELD_NUMBER: _ClassVar[int]
    PRUNED_FIELD_NUMBER: _ClassVar[int]
    RESULT_TEXT_FIELD_NUMBER: _ClassVar[int]
    MODEL_USAGE_FIELD_NUMBER: _ClassVar[int]
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    SUSPENSION_FIELD_NUMBER: _ClassVar[int]
    WAIT_REASON_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    envelope: _envelope_pb2.Envelope
    signature_ok: bool
    history: _containers.RepeatedCompositeFieldContainer[Event]
    reason: str
    attempts: int
    progress: str
    budget: _accounts_pb2.Budget
    receipt: _accounts_pb2.Receipt
    artifacts: _containers.RepeatedScalarFieldContainer[str]
    payment: _payment_pb2.Payment
    pruned: bool
    result_text: str
    model_usage: _containers.RepeatedCompositeFieldContainer[_accounts_pb2.ModelUsage]
    questions: _containers.RepeatedCompositeFieldContainer[_questions_pb2.Question]
    suspension: Suspension
    wait_reason: WaitReason
    priority: int
    def __init__(self, envelope: _Optional[_Union[_envelope_pb2.Envelope, _Mapping]] = ..., signature_ok: _Optional[bool] = ..., history: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., reason: _Optional[str] = ..., attempts: _Optional[int] = ..., progress: _Optional[str] = ..., budget: _Optional[_Union[_accounts_pb2.Budget, _Mapping]] = ..., receipt: _Optional[_Union[_accounts_pb2.Receipt, _Mapping]] = ..., artifacts: _Optional[_Iterable[str]] = ..., payment: _Optional[_Union[_payment_pb2.Payment, _Mapping]] = ..., pruned: _Optional[bool] = ..., result_text: _Optional[str] = ..., model_usage: _Optional[_Iterable[_Union[_accounts_pb2.ModelUsage, _Mapping]]] = ..., questions: _Optional[_Iterable[_Union[_questions_pb2.Question, _Mapping]]] = ..., suspension: _Optional[_Union[Suspension, _Mapping]] = ..., wait_reason: _Optional[_Union[WaitReason, _Mapping]] = ..., priority: _Optional[int] = ...) -> None: ...

class WaitReason(_message.Message):
    __slots__ = ("reason", "detail", "until", "behind")
    REASON_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    BEHIND_FIELD_NUMBER: _ClassVar[int]
    reason: str
    detail: str
    until: float
    behind: str
    def __init__(self, reason: _Optional[str] = ..., detail: _Optional[str] = ..., until: _Optional[float] = ..., behind: _Optional[str] = ...) -> None: ...

class Suspension(_message.Message):
    __slots__ = ("children", "question_id", "until")
    CHILDREN_FIELD_NUMBER: _ClassVar[int]
    QUESTION_ID_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    children: int
    question_id: str
    until: float
    def __init__(self, children: _Optional[int] = ..., question_id: _Optional[str] = ..., until: _Optional[float] = ...) -> None: ...

class ListRequest(_message.Message):
    __slots__ = ("status", "to", "sender", "limit", "cursor", "parent_id", "since", "by_last_event")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    TO_FIELD_NUMBER: _ClassVar[int]
    SENDER_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    PARENT_ID_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    BY_LAST_EVENT_FIELD_NUMBER: _ClassVar[int]
    status: _envelope_pb2.Status
    to: str
    sender: str
    limit: int
    cursor: str
    parent_id: str
    since: float
    by_last_event: bool
    def __init__(self, status: _Optional[_Union[_envelope_pb2.Status, str]] = ..., to: _Optional[str] = ..., sender: _Optional[str] = ..., limit: _Optional[int] = ..., cursor: _Optional[str] = ..., parent_id: _Optional[str] = ..., since: _Optional[float] = ..., by_last_event: _Optional[bool] = ...) -> None: ...

class ListResponse(_message.Message):
    __slots__ = ("envelopes", "cursor", "more", "approval_usd")
    class ApprovalUsdEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    ENVELOPES_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    APPROVAL_USD_FIELD_NUMBER: _ClassVar[int]
    envelopes: _containers.RepeatedCompositeFieldContainer[_envelope_pb2.Envelope]
    cursor: str
    more: bool
    approval_usd: _containers.ScalarMap[str, float]
    def __init__(self, envelopes: _Optional[_Iterable[_Union[_envelope_pb2.Envelope, _Mapping]]] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ..., approval_usd: _Optional[_Mapping[str, float]] = ...) -> None: ...

class VerifyRequest(_message.Message):
    __slots__ = ("envelope", "typed_envelope")
    ENVELOPE_FIELD_NUMBER: _ClassVar[int]
    TYPED_ENVELOPE_FIELD_NUMBER: _ClassVar[int]
    envelope: str
    typed_envelope: _envelope_pb2.Envelope
    def __init__(self, envelope: _Optional[str] = ..., typed_envelope: _Optional[_Union[_envelope_pb2.Envelope, _Mapping]] = ...) -> None: ...

class VerifyResponse(_message.Message):
    __slots__ = ("ok", "reason", "origin", "unproved")
    OK_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    UNPROVED_FIELD_NUMBER: _ClassVar[int]
    ok: bool
    reason: str
    origin: Origin
    unproved: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, ok: _Optional[bool] = ..., reason: _Optional[str] = ..., origin: _Optional[_Union[Origin, str]] = ..., unproved: _Optional[_Iterable[str]] = ...) -> None: ...

class StatsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class StatsResponse(_message.Message):
    __slots__ = ("envelopes", "by_status", "queued", "facts")
    class ByStatusEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class QueuedEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    ENVELOPES_FIELD_NUMBER: _ClassVar[int]
    BY_STATUS_FIELD_NUMBER: _ClassVar[int]
    QUEUED_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    envelopes: int
    by_status: _containers.ScalarMap[str, int]
    queued: _containers.ScalarMap[str, int]
    facts: int
    def __init__(self, envelopes: _Optional[int] = ..., by_status: _Optional[_Mapping[str, int]] = ..., queued: _Optional[_Mapping[str, int]] = ..., facts: _Optional[int] = ...) -> None: ...

class HealthRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class HealthResponse(_message.Message):
    __slots__ = ("version", "public_key", "problems", "components", "profile")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    COMPONENTS_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    version: str
    public_key: str
    problems: _containers.RepeatedScalarFieldContainer[str]
    components: Components
    profile: str
    def __init__(self, version: _Optional[str] = ..., public_key: _Optional[str] = ..., problems: _Optional[_Iterable[str]] = ..., components: _Optional[_Union[Components, _Mapping]] = ..., profile: _Optional[str] = ...) -> None: ...

class Components(_message.Message):
    __slots__ = ("signer", "mandate", "meter", "memory", "anchor", "plugins")
    SIGNER_FIELD_NUMBER: _ClassVar[int]
    MANDATE_FIELD_NUMBER: _ClassVar[int]
    METER_FIELD_NUMBER: _ClassVar[int]
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    ANCHOR_FIELD_NUMBER: _ClassVar[int]
    PLUGINS_FIELD_NUMBER: _ClassVar[int]
    signer: str
    mandate: str
    meter: str
    memory: str
    anchor: str
    plugins: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, signer: _Optional[str] = ..., mandate: _Optional[str] = ..., meter: _Optional[str] = ..., memory: _Optional[str] = ..., anchor: _Optional[str] = ..., plugins: _Optional[_Iterable[str]] = ...) -> None: ...
