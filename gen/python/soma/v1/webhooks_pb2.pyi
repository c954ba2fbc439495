from google.api import annotations_pb2 as _annotations_pb2
from soma.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Webhook(_message.Message):
    __slots__ = ("id", "url", "on", "backlog", "dropped", "delivered_at", "problem")
    ID_FIELD_NUMBER: _ClassVar[int]
    URL_FIELD_NUMBER: _ClassVar[int]
    ON_FIELD_NUMBER: _ClassVar[int]
    BACKLOG_FIELD_NUMBER: _ClassVar[int]
    DROPPED_FIELD_NUMBER: _ClassVar[int]
    DELIVERED_AT_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    id: str
    url: str
    on: _containers.RepeatedScalarFieldContainer[str]
    backlog: int
    dropped: int
    delivered_at: float
    problem: str
    def __init__(self, id: _Optional[str] = ..., url: _Optional[str] = ..., on: _Optional[_Iterable[str]] = ..., backlog: _Optional[int] = ..., dropped: _Optional[int] = ..., delivered_at: _Optional[float] = ..., problem: _Optional[str] = ...) -> None: ...

class AddWebhookRequest(_message.Message):
    __slots__ = ("url", "on", "request_id", "id")
    URL_FIELD_NUMBER: _ClassVar[int]
    ON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    url: str
    on: _containers.RepeatedScalarFieldContainer[str]
    request_id: str
    id: str
    def __init__(self, url: _Optional[str] = ..., on: _Optional[_Iterable[str]] = ..., request_id: _Optional[str] = ..., id: _Optional[str] = ...) -> None: ...

class AddWebhookResponse(_message.Message):
    __slots__ = ("webhook", "secret")
    WEBHOOK_FIELD_NUMBER: _ClassVar[int]
    SECRET_FIELD_NUMBER: _ClassVar[int]
    webhook: Webhook
    secret: str
    def __init__(self, webhook: _Optional[_Union[Webhook, _Mapping]] = ..., secret: _Optional[str] = ...) -> None: ...

class ListWebhooksRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListWebhooksResponse(_message.Message):
    __slots__ = ("webhooks",)
    WEBHOOKS_FIELD_NUMBER: _ClassVar[int]
    webhooks: _containers.RepeatedCompositeFieldContainer[Webhook]
    def __init__(self, webhooks: _Optional[_Iterable[_Union[Webhook, _Mapping]]] = ...) -> None: ...

class TestWebhookRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class TestWebhookResponse(_message.Message):
    __slots__ = ("delivered", "http_status", "problem")
    DELIVERED_FIELD_NUMBER: _ClassVar[int]
    HTTP_STATUS_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    delivered: bool
    http_status: int
    problem: str
    def __init__(self, delivered: _Optional[bool] = ..., http_status: _Optional[int] = ..., problem: _Optional[str] = ...) -> None: ...

class RemoveWebhookRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class RemoveWebhookResponse(_message.Message):
    __slots__ = ("removed",)
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    removed: bool
    def __init__(self, removed: _Optional[bool] = ...) -> None: ...

class Push(_message.Message):
    __slots__ = ("push_id", "url", "token", "scheme", "credentials", "version")
    PUSH_ID_FIELD_NUMBER: _ClassVar[int]
    URL_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    SCHEME_FIELD_NUMBER: _ClassVar[int]
    CREDENTIALS_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    push_id: str
    url: str
    token: str
    scheme: str
    credentials: str
    version: str
    def __init__(self, push_id: _Optional[str] = ..., url: _Optional[str] = ..., token: _Optional[str] = ..., scheme: _Optional[str] = ..., credentials: _Optional[str] = ..., version: _Optional[str] = ...) -> None: ...

class SetPushRequest(_message.Message):
    __slots__ = ("id", "push", "agent")
    ID_FIELD_NUMBER: _ClassVar[int]
    PUSH_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    id: str
    push: Push
    agent: str
    def __init__(self, id: _Optional[str] = ..., push: _Optional[_Union[Push, _Mapping]] = ..., agent: _Optional[str] = ...) -> None: ...

class SetPushResponse(_message.Message):
    __slots__ = ("push",)
    PUSH_FIELD_NUMBER: _ClassVar[int]
    push: Push
    def __init__(self, push: _Optional[_Union[Push, _Mapping]] = ...) -> None: ...

class ListPushesRequest(_message.Message):
    __slots__ = ("id", "agent")
    ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    id: str
    agent: str
    def __init__(self, id: _Optional[str] = ..., agent: _Optional[str] = ...) -> None: ...

class ListPushesResponse(_message.Message):
    __slots__ = ("pushes",)
    PUSHES_FIELD_NUMBER: _ClassVar[int]
    pushes: _containers.RepeatedCompositeFieldContainer[Push]
    def __init__(self, pushes: _Optional[_Iterable[_Union[Push, _Mapping]]] = ...) -> None: ...

class RemovePushRequest(_message.Message):
    __slots__ = ("id", "push_id", "agent")
    ID_FIELD_NUMBER: _ClassVar[int]
    PUSH_ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    id: str
    push_id: str
    agent: str
    def __init__(self, id: _Optional[str] = ..., push_id: _Optional[str] = ..., agent: _Optional[str] = ...) -> None: ...

class RemovePushResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
