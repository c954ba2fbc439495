from soma.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Visibility(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    VISIBILITY_UNSPECIFIED: _ClassVar[Visibility]
    VISIBILITY_PRIVATE: _ClassVar[Visibility]
    VISIBILITY_SHARED: _ClassVar[Visibility]
    VISIBILITY_PUBLIC: _ClassVar[Visibility]

class Status(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    STATUS_UNSPECIFIED: _ClassVar[Status]
    STATUS_HELD: _ClassVar[Status]
    STATUS_QUEUED: _ClassVar[Status]
    STATUS_CLAIMED: _ClassVar[Status]
    STATUS_DONE: _ClassVar[Status]
    STATUS_FAILED: _ClassVar[Status]
    STATUS_DECLINED: _ClassVar[Status]
    STATUS_CANCELLED: _ClassVar[Status]
    STATUS_EXPIRED: _ClassVar[Status]
    STATUS_WAITING: _ClassVar[Status]
VISIBILITY_UNSPECIFIED: Visibility
VISIBILITY_PRIVATE: Visibility
VISIBILITY_SHARED: Visibility
VISIBILITY_PUBLIC: Visibility
STATUS_UNSPECIFIED: Status
STATUS_HELD: Status
STATUS_QUEUED: Status
STATUS_CLAIMED: Status
STATUS_DONE: Status
STATUS_FAILED: Status
STATUS_DECLINED: Status
STATUS_CANCELLED: Status
STATUS_EXPIRED: Status
STATUS_WAITING: Status

class Envelope(_message.Message):
    __slots__ = ("goal", "task", "to", "sender", "capability", "token_budget", "context_query", "cold_refs", "ttl_s", "visibility", "id", "created_at", "mandate", "price_usdc", "cost_usdc", "parent_id", "input", "max_attempts", "context_space", "priority", "not_before", "order_key", "signature", "status", "routing", "result", "claimed_by", "claimed_at", "assigned_to", "other_members")
    GOAL_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    TO_FIELD_NUMBER: _ClassVar[int]
    SENDER_FIELD_NUMBER: _ClassVar[int]
    CAPABILITY_FIELD_NUMBER: _ClassVar[int]
    TOKEN_BUDGET_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_QUERY_FIELD_NUMBER: _ClassVar[int]
    COLD_REFS_FIELD_NUMBER: _ClassVar[int]
    TTL_S_FIELD_NUMBER: _ClassVar[int]
    VISIBILITY_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    CREATED_AT_FIELD_NUMBER: _ClassVar[int]
    MANDATE_FIELD_NUMBER: _ClassVar[int]
    PRICE_USDC_FIELD_NUMBER: _ClassVar[int]
    COST_USDC_FIELD_NUMBER: _ClassVar[int]
    PARENT_ID_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    MAX_ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_SPACE_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    NOT_BEFORE_FIELD_NUMBER: _ClassVar[int]
    ORDER_KEY_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    ROUTING_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    CLAIMED_BY_FIELD_NUMBER: _ClassVar[int]
    CLAIMED_AT_FIELD_NUMBER: _ClassVar[int]
    ASSIGNED_TO_FIELD_NUMBER: _ClassVar[int]
    OTHER_MEMBERS_FIELD_NUMBER: _ClassVar[int]
    goal: str
    task: str
    to: str
    sender: str
    capability: _containers.RepeatedScalarFieldContainer[str]
    token_budget: int
    context_query: str
    cold_refs: _containers.RepeatedScalarFieldContainer[str]
    ttl_s: float
    visibility: Visibility
    id: str
    created_at: float
    mandate: Mandate
    price_usdc: float
    cost_usdc: float
    parent_id: str
    input: str
    max_attempts: int
    context_space: str
    priority: int
    not_before: float
    order_key: str
    signature: Signature
    status: Status
    routing: str
    result: str
    claimed_by: str
    claimed_at: float
    assigned_to: str
    other_members: str
    def __init__(self, goal: _Optional[str] = ..., task: _Optional[str] = ..., to: _Optional[str] = ..., sender: _Optional[str] = ..., capability: _Optional[_Iterable[str]] = ..., token_budget: _Optional[int] = ..., context_query: _Optional[str] = ..., cold_refs: _Optional[_Iterable[str]] = ..., ttl_s: _Optional[float] = ..., visibility: _Optional[_Union[Visibility, str]] = ..., id: _Optional[str] = ..., created_at: _Optional[float] = ..., mandate: _Optional[_Union[Mandate, _Mapping]] = ..., price_usdc: _Optional[float] = ..., cost_usdc: _Optional[float] = ..., parent_id: _Optional[str] = ..., input: _Optional[str] = ..., max_attempts: _Optional[int] = ..., context_space: _Optional[str] = ..., priority: _Optional[int] = ..., not_before: _Optional[float] = ..., order_key: _Optional[str] = ..., signature: _Optional[_Union[Signature, _Mapping]] = ..., status: _Optional[_Union[Status, str]] = ..., routing: _Optional[str] = ..., result: _Optional[str] = ..., claimed_by: _Optional[str] = ..., claimed_at: _Optional[float] = ..., assigned_to: _Optional[str] = ..., other_members: _Optional[str] = ...) -> None: ...

class Mandate(_message.Message):
    __slots__ = ("max_cost_usd", "max_calls", "allowed_payees", "expires_at", "rules", "max_depth", "approve_over_usd", "other_members")
    MAX_COST_USD_FIELD_NUMBER: _ClassVar[int]
    MAX_CALLS_FIELD_NUMBER: _ClassVar[int]
    ALLOWED_PAYEES_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    MAX_DEPTH_FIELD_NUMBER: _ClassVar[int]
    APPROVE_OVER_USD_FIELD_NUMBER: _ClassVar[int]
    OTHER_MEMBERS_FIELD_NUMBER: _ClassVar[int]
    max_cost_usd: float
    max_calls: int
    allowed_payees: _containers.RepeatedScalarFieldContainer[str]
    expires_at: float
    rules: _containers.RepeatedScalarFieldContainer[str]
    max_depth: int
    approve_over_usd: float
    other_members: str
    def __init__(self, max_cost_usd: _Optional[float] = ..., max_calls: _Optional[int] = ..., allowed_payees: _Optional[_Iterable[str]] = ..., expires_at: _Optional[float] = ..., rules: _Optional[_Iterable[str]] = ..., max_depth: _Optional[int] = ..., approve_over_usd: _Optional[float] = ..., other_members: _Optional[str] = ...) -> None: ...

class Signature(_message.Message):
    __slots__ = ("algorithm", "signature", "public_key", "signer")
    ALGORITHM_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    SIGNER_FIELD_NUMBER: _ClassVar[int]
    algorithm: str
    signature: str
    public_key: str
    signer: str
    def __init__(self, algorithm: _Optional[str] = ..., signature: _Optional[str] = ..., public_key: _Optional[str] = ..., signer: _Optional[str] = ...) -> None: ...
