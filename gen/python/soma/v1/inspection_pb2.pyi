from soma.v1 import accounts_pb2 as _accounts_pb2
from soma.v1 import envelope_pb2 as _envelope_pb2
from soma.v1 import options_pb2 as _options_pb2
from soma.v1 import registry_pb2 as _registry_pb2
from soma.v1 import work_pb2 as _work_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Summary(_message.Message):
    __slots__ = ("id", "goal", "task", "sender", "agent", "status", "created_at", "budget", "top_id", "refusal")
    ID_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    SENDER_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    CREATED_AT_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    TOP_ID_FIELD_NUMBER: _ClassVar[int]
    REFUSAL_FIELD_NUMBER: _ClassVar[int]
    id: str
    goal: str
    task: str
    sender: str
    agent: str
    status: _envelope_pb2.Status
    created_at: float
    budget: _accounts_pb2.Budget
    top_id: str
    refusal: str
    def __init__(self, id: _Optional[str] = ..., goal: _Optional[str] = ..., task: _Optional[str] = ..., sender: _Optional[str] = ..., agent: _Optional[str] = ..., status: _Optional[_Union[_envelope_pb2.Status, str]] = ..., created_at: _Optional[float] = ..., budget: _Optional[_Union[_accounts_pb2.Budget, _Mapping]] = ..., top_id: _Optional[str] = ..., refusal: _Optional[str] = ...) -> None: ...

class GetSummaryRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class GetSummaryResponse(_message.Message):
    __slots__ = ("summary", "actions", "active", "has_output")
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_FIELD_NUMBER: _ClassVar[int]
    HAS_OUTPUT_FIELD_NUMBER: _ClassVar[int]
    summary: Summary
    actions: _containers.RepeatedScalarFieldContainer[str]
    active: bool
    has_output: bool
    def __init__(self, summary: _Optional[_Union[Summary, _Mapping]] = ..., actions: _Optional[_Iterable[str]] = ..., active: _Optional[bool] = ..., has_output: _Optional[bool] = ...) -> None: ...

class CountDecisionsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class CountDecisionsResponse(_message.Message):
    __slots__ = ("questions", "approvals", "more")
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    APPROVALS_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    questions: int
    approvals: int
    more: bool
    def __init__(self, questions: _Optional[int] = ..., approvals: _Optional[int] = ..., more: _Optional[bool] = ...) -> None: ...

class SearchRequest(_message.Message):
    __slots__ = ("query", "status", "to", "sender", "limit", "cursor", "approvable")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    TO_FIELD_NUMBER: _ClassVar[int]
    SENDER_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    APPROVABLE_FIELD_NUMBER: _ClassVar[int]
    query: str
    status: _envelope_pb2.Status
    to: str
    sender: str
    limit: int
    cursor: str
    approvable: bool
    def __init__(self, query: _Optional[str] = ..., status: _Optional[_Union[_envelope_pb2.Status, str]] = ..., to: _Optional[str] = ..., sender: _Optional[str] = ..., limit: _Optional[int] = ..., cursor: _Optional[str] = ..., approvable: _Optional[bool] = ...) -> None: ...

class SearchResponse(_message.Message):
    __slots__ = ("envelopes", "scanned", "cursor", "more")
    ENVELOPES_FIELD_NUMBER: _ClassVar[int]
    SCANNED_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    envelopes: _containers.RepeatedCompositeFieldContainer[Summary]
    scanned: int
    cursor: str
    more: bool
    def __init__(self, envelopes: _Optional[_Iterable[_Union[Summary, _Mapping]]] = ..., scanned: _Optional[int] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ...) -> None: ...

class ListTreesRequest(_message.Message):
    __slots__ = ("cursor", "spent_since")
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    SPENT_SINCE_FIELD_NUMBER: _ClassVar[int]
    cursor: str
    spent_since: float
    def __init__(self, cursor: _Optional[str] = ..., spent_since: _Optional[float] = ...) -> None: ...

class ListTreesResponse(_message.Message):
    __slots__ = ("trees", "cursor", "more")
    TREES_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    trees: _containers.RepeatedCompositeFieldContainer[Summary]
    cursor: str
    more: bool
    def __init__(self, trees: _Optional[_Iterable[_Union[Summary, _Mapping]]] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ...) -> None: ...

class GetContextRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class GetContextResponse(_message.Message):
    __slots__ = ("context",)
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    context: _work_pb2.Context
    def __init__(self, context: _Optional[_Union[_work_pb2.Context, _Mapping]] = ...) -> None: ...

class LatestEvidenceRequest(_message.Message):
    __slots__ = ("agent", "breaches", "limit", "cursor")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    BREACHES_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    agent: str
    breaches: bool
    limit: int
    cursor: str
    def __init__(self, agent: _Optional[str] = ..., breaches: _Optional[bool] = ..., limit: _Optional[int] = ..., cursor: _Optional[str] = ...) -> None: ...

class LatestEvidenceResponse(_message.Message):
    __slots__ = ("entries", "cursor", "more")
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[LinkedEvidence]
    cursor: str
    more: bool
    def __init__(self, entries: _Optional[_Iterable[_Union[LinkedEvidence, _Mapping]]] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ...) -> None: ...

class LinkedEvidence(_message.Message):
    __slots__ = ("evidence", "envelope_id")
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    ENVELOPE_ID_FIELD_NUMBER: _ClassVar[int]
    evidence: _registry_pb2.Evidence
    envelope_id: str
    def __init__(self, evidence: _Optional[_Union[_registry_pb2.Evidence, _Mapping]] = ..., envelope_id: _Optional[str] = ...) -> None: ...

class StorefrontRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class StorefrontResponse(_message.Message):
    __slots__ = ("offers", "more", "rates", "public_key", "grpc_port")
    class RatesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    OFFERS_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    RATES_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    GRPC_PORT_FIELD_NUMBER: _ClassVar[int]
    offers: _containers.RepeatedCompositeFieldContainer[Offer]
    more: bool
    rates: _containers.ScalarMap[str, float]
    public_key: str
    grpc_port: int
    def __init__(self, offers: _Optional[_Iterable[_Union[Offer, _Mapping]]] = ..., more: _Optional[bool] = ..., rates: _Optional[_Mapping[str, float]] = ..., public_key: _Optional[str] = ..., grpc_port: _Optional[int] = ...) -> None: ...

class Offer(_message.Message):
    __slots__ = ("agent", "standing")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    STANDING_FIELD_NUMBER: _ClassVar[int]
    agent: _registry_pb2.Agent
    standing: _registry_pb2.Standing
    def __init__(self, agent: _Optional[_Union[_registry_pb2.Agent, _Mapping]] = ..., standing: _Optional[_Union[_registry_pb2.Standing, _Mapping]] = ...) -> None: ...

class IdentifyRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class IdentifyResponse(_message.Message):
    __slots__ = ("operator", "agent")
    OPERATOR_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    operator: bool
    agent: str
    def __init__(self, operator: _Optional[bool] = ..., agent: _Optional[str] = ...) -> None: ...
