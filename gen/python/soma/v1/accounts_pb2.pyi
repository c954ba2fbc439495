from soma.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Budget(_message.Message):
    __slots__ = ("limit_usd", "spent_usd", "reserved_usd", "remaining_usd", "calls", "approval_usd")
    LIMIT_USD_FIELD_NUMBER: _ClassVar[int]
    SPENT_USD_FIELD_NUMBER: _ClassVar[int]
    RESERVED_USD_FIELD_NUMBER: _ClassVar[int]
    REMAINING_USD_FIELD_NUMBER: _ClassVar[int]
    CALLS_FIELD_NUMBER: _ClassVar[int]
    APPROVAL_USD_FIELD_NUMBER: _ClassVar[int]
    limit_usd: float
    spent_usd: float
    reserved_usd: float
    remaining_usd: float
    calls: int
    approval_usd: float
    def __init__(self, limit_usd: _Optional[float] = ..., spent_usd: _Optional[float] = ..., reserved_usd: _Optional[float] = ..., remaining_usd: _Optional[float] = ..., calls: _Optional[int] = ..., approval_usd: _Optional[float] = ...) -> None: ...

class Usage(_message.Message):
    __slots__ = ("tokens", "cpu_seconds", "bytes_out", "storage_writes", "external_calls", "cost_usd", "model", "input_tokens", "output_tokens")
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    CPU_SECONDS_FIELD_NUMBER: _ClassVar[int]
    BYTES_OUT_FIELD_NUMBER: _ClassVar[int]
    STORAGE_WRITES_FIELD_NUMBER: _ClassVar[int]
    EXTERNAL_CALLS_FIELD_NUMBER: _ClassVar[int]
    COST_USD_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    INPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    tokens: int
    cpu_seconds: float
    bytes_out: int
    storage_writes: int
    external_calls: int
    cost_usd: float
    model: str
    input_tokens: int
    output_tokens: int
    def __init__(self, tokens: _Optional[int] = ..., cpu_seconds: _Optional[float] = ..., bytes_out: _Optional[int] = ..., storage_writes: _Optional[int] = ..., external_calls: _Optional[int] = ..., cost_usd: _Optional[float] = ..., model: _Optional[str] = ..., input_tokens: _Optional[int] = ..., output_tokens: _Optional[int] = ...) -> None: ...

class Metered(_message.Message):
    __slots__ = ("reported", "reported_usd", "measured", "measured_usd", "model", "model_usd")
    REPORTED_FIELD_NUMBER: _ClassVar[int]
    REPORTED_USD_FIELD_NUMBER: _ClassVar[int]
    MEASURED_FIELD_NUMBER: _ClassVar[int]
    MEASURED_USD_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    MODEL_USD_FIELD_NUMBER: _ClassVar[int]
    reported: Usage
    reported_usd: float
    measured: Usage
    measured_usd: float
    model: _containers.RepeatedCompositeFieldContainer[ModelUsage]
    model_usd: float
    def __init__(self, reported: _Optional[_Union[Usage, _Mapping]] = ..., reported_usd: _Optional[float] = ..., measured: _Optional[_Union[Usage, _Mapping]] = ..., measured_usd: _Optional[float] = ..., model: _Optional[_Iterable[_Union[ModelUsage, _Mapping]]] = ..., model_usd: _Optional[float] = ...) -> None: ...

class ModelUsage(_message.Message):
    __slots__ = ("provider", "model", "calls", "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "reasoning_tokens", "cost_usd", "estimated_usd")
    PROVIDER_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    CALLS_FIELD_NUMBER: _ClassVar[int]
    INPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    CACHE_READ_TOKENS_FIELD_NUMBER: _ClassVar[int]
    CACHE_WRITE_TOKENS_FIELD_NUMBER: _ClassVar[int]
    REASONING_TOKENS_FIELD_NUMBER: _ClassVar[int]
    COST_USD_FIELD_NUMBER: _ClassVar[int]
    ESTIMATED_USD_FIELD_NUMBER: _ClassVar[int]
    provider: str
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    reasoning_tokens: int
    cost_usd: float
    estimated_usd: float
    def __init__(self, provider: _Optional[str] = ..., model: _Optional[str] = ..., calls: _Optional[int] = ..., input_tokens: _Optional[int] = ..., output_tokens: _Optional[int] = ..., cache_read_tokens: _Optional[int] = ..., cache_write_tokens: _Optional[int] = ..., reasoning_tokens: _Optional[int] = ..., cost_usd: _Optional[float] = ..., estimated_usd: _Optional[float] = ...) -> None: ...

class Receipt(_message.Message):
    __slots__ = ("agent", "envelope_hash", "result_hash", "usage", "public_key", "signature", "result_salt", "other_members")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ENVELOPE_HASH_FIELD_NUMBER: _ClassVar[int]
    RESULT_HASH_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    RESULT_SALT_FIELD_NUMBER: _ClassVar[int]
    OTHER_MEMBERS_FIELD_NUMBER: _ClassVar[int]
    agent: str
    envelope_hash: str
    result_hash: str
    usage: Usage
    public_key: str
    signature: str
    result_salt: str
    other_members: str
    def __init__(self, agent: _Optional[str] = ..., envelope_hash: _Optional[str] = ..., result_hash: _Optional[str] = ..., usage: _Optional[_Union[Usage, _Mapping]] = ..., public_key: _Optional[str] = ..., signature: _Optional[str] = ..., result_salt: _Optional[str] = ..., other_members: _Optional[str] = ...) -> None: ...
