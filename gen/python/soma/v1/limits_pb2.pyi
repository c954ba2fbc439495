from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Limit(_message.Message):
    __slots__ = ("agent", "hub", "budget", "max_in_flight", "in_flight", "rate", "rate_period_s")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    HUB_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    MAX_IN_FLIGHT_FIELD_NUMBER: _ClassVar[int]
    IN_FLIGHT_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    RATE_PERIOD_S_FIELD_NUMBER: _ClassVar[int]
    agent: str
    hub: bool
    budget: StandingBudget
    max_in_flight: int
    in_flight: int
    rate: int
    rate_period_s: float
    def __init__(self, agent: _Optional[str] = ..., hub: _Optional[bool] = ..., budget: _Optional[_Union[StandingBudget, _Mapping]] = ..., max_in_flight: _Optional[int] = ..., in_flight: _Optional[int] = ..., rate: _Optional[int] = ..., rate_period_s: _Optional[float] = ...) -> None: ...

class StandingBudget(_message.Message):
    __slots__ = ("limit_usd", "period", "timezone", "spent_usd", "reserved_usd", "remaining_usd", "renews_at")
    LIMIT_USD_FIELD_NUMBER: _ClassVar[int]
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    TIMEZONE_FIELD_NUMBER: _ClassVar[int]
    SPENT_USD_FIELD_NUMBER: _ClassVar[int]
    RESERVED_USD_FIELD_NUMBER: _ClassVar[int]
    REMAINING_USD_FIELD_NUMBER: _ClassVar[int]
    RENEWS_AT_FIELD_NUMBER: _ClassVar[int]
    limit_usd: float
    period: str
    timezone: str
    spent_usd: float
    reserved_usd: float
    remaining_usd: float
    renews_at: float
    def __init__(self, limit_usd: _Optional[float] = ..., period: _Optional[str] = ..., timezone: _Optional[str] = ..., spent_usd: _Optional[float] = ..., reserved_usd: _Optional[float] = ..., remaining_usd: _Optional[float] = ..., renews_at: _Optional[float] = ...) -> None: ...

class SetLimitRequest(_message.Message):
    __slots__ = ("agent", "hub", "budget_usd", "period", "timezone", "max_in_flight", "rate", "rate_period_s")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    HUB_FIELD_NUMBER: _ClassVar[int]
    BUDGET_USD_FIELD_NUMBER: _ClassVar[int]
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    TIMEZONE_FIELD_NUMBER: _ClassVar[int]
    MAX_IN_FLIGHT_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    RATE_PERIOD_S_FIELD_NUMBER: _ClassVar[int]
    agent: str
    hub: bool
    budget_usd: float
    period: str
    timezone: str
    max_in_flight: int
    rate: int
    rate_period_s: float
    def __init__(self, agent: _Optional[str] = ..., hub: _Optional[bool] = ..., budget_usd: _Optional[float] = ..., period: _Optional[str] = ..., timezone: _Optional[str] = ..., max_in_flight: _Optional[int] = ..., rate: _Optional[int] = ..., rate_period_s: _Optional[float] = ...) -> None: ...

class SetLimitResponse(_message.Message):
    __slots__ = ("limit",)
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    limit: Limit
    def __init__(self, limit: _Optional[_Union[Limit, _Mapping]] = ...) -> None: ...

class ListLimitsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListLimitsResponse(_message.Message):
    __slots__ = ("limits",)
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    limits: _containers.RepeatedCompositeFieldContainer[Limit]
    def __init__(self, limits: _Optional[_Iterable[_Union[Limit, _Mapping]]] = ...) -> None: ...

class RemoveLimitRequest(_message.Message):
    __slots__ = ("agent", "hub", "only")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    HUB_FIELD_NUMBER: _ClassVar[int]
    ONLY_FIELD_NUMBER: _ClassVar[int]
    agent: str
    hub: bool
    only: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, agent: _Optional[str] = ..., hub: _Optional[bool] = ..., only: _Optional[_Iterable[str]] = ...) -> None: ...

class RemoveLimitResponse(_message.Message):
    __slots__ = ("removed",)
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    removed: bool
    def __init__(self, removed: _Optional[bool] = ...) -> None: ...
