from soma.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RetryRequest(_message.Message):
    __slots__ = ("id", "agent", "lease_token", "payment")
    ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    PAYMENT_FIELD_NUMBER: _ClassVar[int]
    id: str
    agent: str
    lease_token: str
    payment: str
    def __init__(self, id: _Optional[str] = ..., agent: _Optional[str] = ..., lease_token: _Optional[str] = ..., payment: _Optional[str] = ...) -> None: ...

class RetryResponse(_message.Message):
    __slots__ = ("id", "warnings")
    ID_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    id: str
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class ActivityRequest(_message.Message):
    __slots__ = ("limit",)
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    limit: int
    def __init__(self, limit: _Optional[int] = ...) -> None: ...

class ActivityResponse(_message.Message):
    __slots__ = ("at", "agents", "total", "refusals", "outboxes")
    AT_FIELD_NUMBER: _ClassVar[int]
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    REFUSALS_FIELD_NUMBER: _ClassVar[int]
    OUTBOXES_FIELD_NUMBER: _ClassVar[int]
    at: float
    agents: _containers.RepeatedCompositeFieldContainer[AgentActivity]
    total: AgentActivity
    refusals: _containers.RepeatedCompositeFieldContainer[RefusalNote]
    outboxes: _containers.RepeatedCompositeFieldContainer[OutboxActivity]
    def __init__(self, at: _Optional[float] = ..., agents: _Optional[_Iterable[_Union[AgentActivity, _Mapping]]] = ..., total: _Optional[_Union[AgentActivity, _Mapping]] = ..., refusals: _Optional[_Iterable[_Union[RefusalNote, _Mapping]]] = ..., outboxes: _Optional[_Iterable[_Union[OutboxActivity, _Mapping]]] = ...) -> None: ...

class AgentActivity(_message.Message):
    __slots__ = ("agent", "queued", "oldest_age_s", "in_flight", "held", "waiting", "wait_reasons")
    class WaitReasonsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    AGENT_FIELD_NUMBER: _ClassVar[int]
    QUEUED_FIELD_NUMBER: _ClassVar[int]
    OLDEST_AGE_S_FIELD_NUMBER: _ClassVar[int]
    IN_FLIGHT_FIELD_NUMBER: _ClassVar[int]
    HELD_FIELD_NUMBER: _ClassVar[int]
    WAITING_FIELD_NUMBER: _ClassVar[int]
    WAIT_REASONS_FIELD_NUMBER: _ClassVar[int]
    agent: str
    queued: int
    oldest_age_s: float
    in_flight: int
    held: int
    waiting: int
    wait_reasons: _containers.ScalarMap[str, int]
    def __init__(self, agent: _Optional[str] = ..., queued: _Optional[int] = ..., oldest_age_s: _Optional[float] = ..., in_flight: _Optional[int] = ..., held: _Optional[int] = ..., waiting: _Optional[int] = ..., wait_reasons: _Optional[_Mapping[str, int]] = ...) -> None: ...

class RefusalNote(_message.Message):
    __slots__ = ("at", "operation", "code", "rule", "agent")
    AT_FIELD_NUMBER: _ClassVar[int]
    OPERATION_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    RULE_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    at: float
    operation: str
    code: str
    rule: str
    agent: str
    def __init__(self, at: _Optional[float] = ..., operation: _Optional[str] = ..., code: _Optional[str] = ..., rule: _Optional[str] = ..., agent: _Optional[str] = ...) -> None: ...

class OutboxActivity(_message.Message):
    __slots__ = ("peer", "depth", "lag_s")
    PEER_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    LAG_S_FIELD_NUMBER: _ClassVar[int]
    peer: str
    depth: int
    lag_s: float
    def __init__(self, peer: _Optional[str] = ..., depth: _Optional[int] = ..., lag_s: _Optional[float] = ...) -> None: ...

class PruneRequest(_message.Message):
    __slots__ = ("older_than_s", "cursor")
    OLDER_THAN_S_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    older_than_s: float
    cursor: str
    def __init__(self, older_than_s: _Optional[float] = ..., cursor: _Optional[str] = ...) -> None: ...

class PruneResponse(_message.Message):
    __slots__ = ("envelopes", "artifacts", "spared", "cursor", "more")
    ENVELOPES_FIELD_NUMBER: _ClassVar[int]
    ARTIFACTS_FIELD_NUMBER: _ClassVar[int]
    SPARED_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    envelopes: int
    artifacts: int
    spared: int
    cursor: str
    more: bool
    def __init__(self, envelopes: _Optional[int] = ..., artifacts: _Optional[int] = ..., spared: _Optional[int] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ...) -> None: ...
