from google.api import annotations_pb2 as _annotations_pb2
from soma.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Provider(_message.Message):
    __slots__ = ("name", "api", "base_url", "key_env", "key_set", "no_replay", "shared_ids", "prices", "recent")
    NAME_FIELD_NUMBER: _ClassVar[int]
    API_FIELD_NUMBER: _ClassVar[int]
    BASE_URL_FIELD_NUMBER: _ClassVar[int]
    KEY_ENV_FIELD_NUMBER: _ClassVar[int]
    KEY_SET_FIELD_NUMBER: _ClassVar[int]
    NO_REPLAY_FIELD_NUMBER: _ClassVar[int]
    SHARED_IDS_FIELD_NUMBER: _ClassVar[int]
    PRICES_FIELD_NUMBER: _ClassVar[int]
    RECENT_FIELD_NUMBER: _ClassVar[int]
    name: str
    api: str
    base_url: str
    key_env: str
    key_set: bool
    no_replay: bool
    shared_ids: _containers.RepeatedScalarFieldContainer[str]
    prices: _containers.RepeatedCompositeFieldContainer[ModelPrice]
    recent: RecentCalls
    def __init__(self, name: _Optional[str] = ..., api: _Optional[str] = ..., base_url: _Optional[str] = ..., key_env: _Optional[str] = ..., key_set: _Optional[bool] = ..., no_replay: _Optional[bool] = ..., shared_ids: _Optional[_Iterable[str]] = ..., prices: _Optional[_Iterable[_Union[ModelPrice, _Mapping]]] = ..., recent: _Optional[_Union[RecentCalls, _Mapping]] = ...) -> None: ...

class RecentCalls(_message.Message):
    __slots__ = ("calls", "failed", "last_at", "last_http_status")
    CALLS_FIELD_NUMBER: _ClassVar[int]
    FAILED_FIELD_NUMBER: _ClassVar[int]
    LAST_AT_FIELD_NUMBER: _ClassVar[int]
    LAST_HTTP_STATUS_FIELD_NUMBER: _ClassVar[int]
    calls: int
    failed: int
    last_at: float
    last_http_status: int
    def __init__(self, calls: _Optional[int] = ..., failed: _Optional[int] = ..., last_at: _Optional[float] = ..., last_http_status: _Optional[int] = ...) -> None: ...

class ModelPrice(_message.Message):
    __slots__ = ("model", "input", "output", "cache_read", "cache_write", "long_cache_write", "context", "max_output")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    CACHE_READ_FIELD_NUMBER: _ClassVar[int]
    CACHE_WRITE_FIELD_NUMBER: _ClassVar[int]
    LONG_CACHE_WRITE_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    MAX_OUTPUT_FIELD_NUMBER: _ClassVar[int]
    model: str
    input: float
    output: float
    cache_read: float
    cache_write: float
    long_cache_write: float
    context: int
    max_output: int
    def __init__(self, model: _Optional[str] = ..., input: _Optional[float] = ..., output: _Optional[float] = ..., cache_read: _Optional[float] = ..., cache_write: _Optional[float] = ..., long_cache_write: _Optional[float] = ..., context: _Optional[int] = ..., max_output: _Optional[int] = ...) -> None: ...

class AddProviderRequest(_message.Message):
    __slots__ = ("name", "api", "base_url", "key_env", "no_replay", "shared_ids", "replace")
    NAME_FIELD_NUMBER: _ClassVar[int]
    API_FIELD_NUMBER: _ClassVar[int]
    BASE_URL_FIELD_NUMBER: _ClassVar[int]
    KEY_ENV_FIELD_NUMBER: _ClassVar[int]
    NO_REPLAY_FIELD_NUMBER: _ClassVar[int]
    SHARED_IDS_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    name: str
    api: str
    base_url: str
    key_env: str
    no_replay: bool
    shared_ids: _containers.RepeatedScalarFieldContainer[str]
    replace: bool
    def __init__(self, name: _Optional[str] = ..., api: _Optional[str] = ..., base_url: _Optional[str] = ..., key_env: _Optional[str] = ..., no_replay: _Optional[bool] = ..., shared_ids: _Optional[_Iterable[str]] = ..., replace: _Optional[bool] = ...) -> None: ...

class AddProviderResponse(_message.Message):
    __slots__ = ("provider",)
    PROVIDER_FIELD_NUMBER: _ClassVar[int]
    provider: Provider
    def __init__(self, provider: _Optional[_Union[Provider, _Mapping]] = ...) -> None: ...

class ListProvidersRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListProvidersResponse(_message.Message):
    __slots__ = ("providers",)
    PROVIDERS_FIELD_NUMBER: _ClassVar[int]
    providers: _containers.RepeatedCompositeFieldContainer[Provider]
    def __init__(self, providers: _Optional[_Iterable[_Union[Provider, _Mapping]]] = ...) -> None: ...

class SetModelPriceRequest(_message.Message):
    __slots__ = ("provider", "price", "remove")
    PROVIDER_FIELD_NUMBER: _ClassVar[int]
    PRICE_FIELD_NUMBER: _ClassVar[int]
    REMOVE_FIELD_NUMBER: _ClassVar[int]
    provider: str
    price: ModelPrice
    remove: bool
    def __init__(self, provider: _Optional[str] = ..., price: _Optional[_Union[ModelPrice, _Mapping]] = ..., remove: _Optional[bool] = ...) -> None: ...

class SetModelPriceResponse(_message.Message):
    __slots__ = ("provider",)
    PROVIDER_FIELD_NUMBER: _ClassVar[int]
    provider: Provider
    def __init__(self, provider: _Optional[_Union[Provider, _Mapping]] = ...) -> None: ...

class RemoveProviderRequest(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class RemoveProviderResponse(_message.Message):
    __slots__ = ("removed",)
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    removed: bool
    def __init__(self, removed: _Optional[bool] = ...) -> None: ...

class Llm(_message.Message):
    __slots__ = ("key", "base_urls", "apis", "unset_env")
    class BaseUrlsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class ApisEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: LlmApi
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[LlmApi, _Mapping]] = ...) -> None: ...
    KEY_FIELD_NUMBER: _ClassVar[int]
    BASE_URLS_FIELD_NUMBER: _ClassVar[int]
    APIS_FIELD_NUMBER: _ClassVar[int]
    UNSET_ENV_FIELD_NUMBER: _ClassVar[int]
    key: str
    base_urls: _containers.ScalarMap[str, str]
    apis: _containers.MessageMap[str, LlmApi]
    unset_env: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, key: _Optional[str] = ..., base_urls: _Optional[_Mapping[str, str]] = ..., apis: _Optional[_Mapping[str, LlmApi]] = ..., unset_env: _Optional[_Iterable[str]] = ...) -> None: ...

class LlmApi(_message.Message):
    __slots__ = ("name", "base_url_env", "key_env")
    NAME_FIELD_NUMBER: _ClassVar[int]
    BASE_URL_ENV_FIELD_NUMBER: _ClassVar[int]
    KEY_ENV_FIELD_NUMBER: _ClassVar[int]
    name: str
    base_url_env: str
    key_env: str
    def __init__(self, name: _Optional[str] = ..., base_url_env: _Optional[str] = ..., key_env: _Optional[str] = ...) -> None: ...

class ListModelCallsRequest(_message.Message):
    __slots__ = ("id", "limit", "cursor")
    ID_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    id: str
    limit: int
    cursor: str
    def __init__(self, id: _Optional[str] = ..., limit: _Optional[int] = ..., cursor: _Optional[str] = ...) -> None: ...

class ListModelCallsResponse(_message.Message):
    __slots__ = ("calls", "cursor", "more")
    CALLS_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    calls: _containers.RepeatedCompositeFieldContainer[ModelCall]
    cursor: str
    more: bool
    def __init__(self, calls: _Optional[_Iterable[_Union[ModelCall, _Mapping]]] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ...) -> None: ...

class ModelCall(_message.Message):
    __slots__ = ("attempt", "agent", "provider", "model", "started_at", "duration_s", "http_status", "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "reasoning_tokens", "cost_usd", "reserved_usd", "estimated", "replayed")
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    PROVIDER_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    STARTED_AT_FIELD_NUMBER: _ClassVar[int]
    DURATION_S_FIELD_NUMBER: _ClassVar[int]
    HTTP_STATUS_FIELD_NUMBER: _ClassVar[int]
    INPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    CACHE_READ_TOKENS_FIELD_NUMBER: _ClassVar[int]
    CACHE_WRITE_TOKENS_FIELD_NUMBER: _ClassVar[int]
    REASONING_TOKENS_FIELD_NUMBER: _ClassVar[int]
    COST_USD_FIELD_NUMBER: _ClassVar[int]
    RESERVED_USD_FIELD_NUMBER: _ClassVar[int]
    ESTIMATED_FIELD_NUMBER: _ClassVar[int]
    REPLAYED_FIELD_NUMBER: _ClassVar[int]
    attempt: int
    agent: str
    provider: str
    model: str
    started_at: float
    duration_s: float
    http_status: int
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    reasoning_tokens: int
    cost_usd: float
    reserved_usd: float
    estimated: bool
    replayed: bool
    def __init__(self, attempt: _Optional[int] = ..., agent: _Optional[str] = ..., provider: _Optional[str] = ..., model: _Optional[str] = ..., started_at: _Optional[float] = ..., duration_s: _Optional[float] = ..., http_status: _Optional[int] = ..., input_tokens: _Optional[int] = ..., output_tokens: _Optional[int] = ..., cache_read_tokens: _Optional[int] = ..., cache_write_tokens: _Optional[int] = ..., reasoning_tokens: _Optional[int] = ..., cost_usd: _Optional[float] = ..., reserved_usd: _Optional[float] = ..., estimated: _Optional[bool] = ..., replayed: _Optional[bool] = ...) -> None: ...
