from soma.v1 import accounts_pb2 as _accounts_pb2
from soma.v1 import envelope_pb2 as _envelope_pb2
from soma.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SpendRequest(_message.Message):
    __slots__ = ("id", "amount_usd", "payee", "calls", "request_id", "agent", "lease_token")
    ID_FIELD_NUMBER: _ClassVar[int]
    AMOUNT_USD_FIELD_NUMBER: _ClassVar[int]
    PAYEE_FIELD_NUMBER: _ClassVar[int]
    CALLS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    id: str
    amount_usd: float
    payee: str
    calls: int
    request_id: str
    agent: str
    lease_token: str
    def __init__(self, id: _Optional[str] = ..., amount_usd: _Optional[float] = ..., payee: _Optional[str] = ..., calls: _Optional[int] = ..., request_id: _Optional[str] = ..., agent: _Optional[str] = ..., lease_token: _Optional[str] = ...) -> None: ...

class SpendResponse(_message.Message):
    __slots__ = ("budget",)
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    budget: _accounts_pb2.Budget
    def __init__(self, budget: _Optional[_Union[_accounts_pb2.Budget, _Mapping]] = ...) -> None: ...

class ReserveRequest(_message.Message):
    __slots__ = ("id", "amount_usd", "payee", "calls", "request_id", "agent", "lease_token", "ttl_s")
    ID_FIELD_NUMBER: _ClassVar[int]
    AMOUNT_USD_FIELD_NUMBER: _ClassVar[int]
    PAYEE_FIELD_NUMBER: _ClassVar[int]
    CALLS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    TTL_S_FIELD_NUMBER: _ClassVar[int]
    id: str
    amount_usd: float
    payee: str
    calls: int
    request_id: str
    agent: str
    lease_token: str
    ttl_s: float
    def __init__(self, id: _Optional[str] = ..., amount_usd: _Optional[float] = ..., payee: _Optional[str] = ..., calls: _Optional[int] = ..., request_id: _Optional[str] = ..., agent: _Optional[str] = ..., lease_token: _Optional[str] = ..., ttl_s: _Optional[float] = ...) -> None: ...

class ReserveResponse(_message.Message):
    __slots__ = ("reservation", "budget")
    RESERVATION_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    reservation: str
    budget: _accounts_pb2.Budget
    def __init__(self, reservation: _Optional[str] = ..., budget: _Optional[_Union[_accounts_pb2.Budget, _Mapping]] = ...) -> None: ...

class SettleRequest(_message.Message):
    __slots__ = ("reservation", "amount_usd", "agent", "estimated")
    RESERVATION_FIELD_NUMBER: _ClassVar[int]
    AMOUNT_USD_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ESTIMATED_FIELD_NUMBER: _ClassVar[int]
    reservation: str
    amount_usd: float
    agent: str
    estimated: bool
    def __init__(self, reservation: _Optional[str] = ..., amount_usd: _Optional[float] = ..., agent: _Optional[str] = ..., estimated: _Optional[bool] = ...) -> None: ...

class SettleResponse(_message.Message):
    __slots__ = ("budget",)
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    budget: _accounts_pb2.Budget
    def __init__(self, budget: _Optional[_Union[_accounts_pb2.Budget, _Mapping]] = ...) -> None: ...

class ApproveRequest(_message.Message):
    __slots__ = ("id", "reason", "agent")
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    id: str
    reason: str
    agent: str
    def __init__(self, id: _Optional[str] = ..., reason: _Optional[str] = ..., agent: _Optional[str] = ...) -> None: ...

class ApproveResponse(_message.Message):
    __slots__ = ("status",)
    STATUS_FIELD_NUMBER: _ClassVar[int]
    status: _envelope_pb2.Status
    def __init__(self, status: _Optional[_Union[_envelope_pb2.Status, str]] = ...) -> None: ...

class RouteRequest(_message.Message):
    __slots__ = ("id", "agent")
    ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    id: str
    agent: str
    def __init__(self, id: _Optional[str] = ..., agent: _Optional[str] = ...) -> None: ...

class RouteResponse(_message.Message):
    __slots__ = ("agent", "reason", "cost_per_call", "rejected")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    COST_PER_CALL_FIELD_NUMBER: _ClassVar[int]
    REJECTED_FIELD_NUMBER: _ClassVar[int]
    agent: str
    reason: str
    cost_per_call: float
    rejected: _containers.RepeatedCompositeFieldContainer[Rejection]
    def __init__(self, agent: _Optional[str] = ..., reason: _Optional[str] = ..., cost_per_call: _Optional[float] = ..., rejected: _Optional[_Iterable[_Union[Rejection, _Mapping]]] = ...) -> None: ...

class Rejection(_message.Message):
    __slots__ = ("agent", "reason")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    agent: str
    reason: str
    def __init__(self, agent: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class TreeRequest(_message.Message):
    __slots__ = ("id", "limit", "timeline")
    ID_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    TIMELINE_FIELD_NUMBER: _ClassVar[int]
    id: str
    limit: int
    timeline: bool
    def __init__(self, id: _Optional[str] = ..., limit: _Optional[int] = ..., timeline: _Optional[bool] = ...) -> None: ...

class TreeResponse(_message.Message):
    __slots__ = ("nodes", "size", "at")
    NODES_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    nodes: _containers.RepeatedCompositeFieldContainer[TreeNode]
    size: int
    at: float
    def __init__(self, nodes: _Optional[_Iterable[_Union[TreeNode, _Mapping]]] = ..., size: _Optional[int] = ..., at: _Optional[float] = ...) -> None: ...

class TreeNode(_message.Message):
    __slots__ = ("id", "parent_id", "depth", "sender", "agent", "status", "task", "budget", "usage", "refusal", "timeline")
    ID_FIELD_NUMBER: _ClassVar[int]
    PARENT_ID_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    SENDER_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    REFUSAL_FIELD_NUMBER: _ClassVar[int]
    TIMELINE_FIELD_NUMBER: _ClassVar[int]
    id: str
    parent_id: str
    depth: int
    sender: str
    agent: str
    status: _envelope_pb2.Status
    task: str
    budget: _accounts_pb2.Budget
    usage: _accounts_pb2.Metered
    refusal: str
    timeline: Timeline
    def __init__(self, id: _Optional[str] = ..., parent_id: _Optional[str] = ..., depth: _Optional[int] = ..., sender: _Optional[str] = ..., agent: _Optional[str] = ..., status: _Optional[_Union[_envelope_pb2.Status, str]] = ..., task: _Optional[str] = ..., budget: _Optional[_Union[_accounts_pb2.Budget, _Mapping]] = ..., usage: _Optional[_Union[_accounts_pb2.Metered, _Mapping]] = ..., refusal: _Optional[str] = ..., timeline: _Optional[_Union[Timeline, _Mapping]] = ...) -> None: ...

class Timeline(_message.Message):
    __slots__ = ("changes", "model_calls", "more", "output")
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    MODEL_CALLS_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    changes: _containers.RepeatedCompositeFieldContainer[StateChange]
    model_calls: _containers.RepeatedCompositeFieldContainer[TimedCall]
    more: bool
    output: str
    def __init__(self, changes: _Optional[_Iterable[_Union[StateChange, _Mapping]]] = ..., model_calls: _Optional[_Iterable[_Union[TimedCall, _Mapping]]] = ..., more: _Optional[bool] = ..., output: _Optional[str] = ...) -> None: ...

class StateChange(_message.Message):
    __slots__ = ("at", "move", "status")
    AT_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    at: float
    move: str
    status: _envelope_pb2.Status
    def __init__(self, at: _Optional[float] = ..., move: _Optional[str] = ..., status: _Optional[_Union[_envelope_pb2.Status, str]] = ...) -> None: ...

class TimedCall(_message.Message):
    __slots__ = ("model", "started_at", "duration_s", "input_tokens", "output_tokens", "cost_usd", "estimated", "replayed")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    STARTED_AT_FIELD_NUMBER: _ClassVar[int]
    DURATION_S_FIELD_NUMBER: _ClassVar[int]
    INPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    COST_USD_FIELD_NUMBER: _ClassVar[int]
    ESTIMATED_FIELD_NUMBER: _ClassVar[int]
    REPLAYED_FIELD_NUMBER: _ClassVar[int]
    model: str
    started_at: float
    duration_s: float
    input_tokens: int
    output_tokens: int
    cost_usd: float
    estimated: bool
    replayed: bool
    def __init__(self, model: _Optional[str] = ..., started_at: _Optional[float] = ..., duration_s: _Optional[float] = ..., input_tokens: _Optional[int] = ..., output_tokens: _Optional[int] = ..., cost_usd: _Optional[float] = ..., estimated: _Optional[bool] = ..., replayed: _Optional[bool] = ...) -> None: ...

class UsageRequest(_message.Message):
    __slots__ = ("agent", "since", "until", "period")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    agent: str
    since: float
    until: float
    period: str
    def __init__(self, agent: _Optional[str] = ..., since: _Optional[float] = ..., until: _Optional[float] = ..., period: _Optional[str] = ...) -> None: ...

class UsageResponse(_message.Message):
    __slots__ = ("rows", "rates")
    class RatesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    ROWS_FIELD_NUMBER: _ClassVar[int]
    RATES_FIELD_NUMBER: _ClassVar[int]
    rows: _containers.RepeatedCompositeFieldContainer[UsageRow]
    rates: _containers.ScalarMap[str, float]
    def __init__(self, rows: _Optional[_Iterable[_Union[UsageRow, _Mapping]]] = ..., rates: _Optional[_Mapping[str, float]] = ...) -> None: ...

class UsageRow(_message.Message):
    __slots__ = ("agent", "period", "completed", "spent_usd", "usage", "prices_usd")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    COMPLETED_FIELD_NUMBER: _ClassVar[int]
    SPENT_USD_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    PRICES_USD_FIELD_NUMBER: _ClassVar[int]
    agent: str
    period: str
    completed: int
    spent_usd: float
    usage: _accounts_pb2.Metered
    prices_usd: float
    def __init__(self, agent: _Optional[str] = ..., period: _Optional[str] = ..., completed: _Optional[int] = ..., spent_usd: _Optional[float] = ..., usage: _Optional[_Union[_accounts_pb2.Metered, _Mapping]] = ..., prices_usd: _Optional[float] = ...) -> None: ...
