from soma.v1 import accounts_pb2 as _accounts_pb2
from soma.v1 import envelope_pb2 as _envelope_pb2
from soma.v1 import options_pb2 as _options_pb2
from soma.v1 import questions_pb2 as _questions_pb2
from soma.v1 import work_pb2 as _work_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RecordStepRequest(_message.Message):
    __slots__ = ("id", "lease_token", "key", "value", "agent")
    ID_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    id: str
    lease_token: str
    key: str
    value: str
    agent: str
    def __init__(self, id: _Optional[str] = ..., lease_token: _Optional[str] = ..., key: _Optional[str] = ..., value: _Optional[str] = ..., agent: _Optional[str] = ...) -> None: ...

class RecordStepResponse(_message.Message):
    __slots__ = ("value", "repeat")
    VALUE_FIELD_NUMBER: _ClassVar[int]
    REPEAT_FIELD_NUMBER: _ClassVar[int]
    value: str
    repeat: bool
    def __init__(self, value: _Optional[str] = ..., repeat: _Optional[bool] = ...) -> None: ...

class GetStepRequest(_message.Message):
    __slots__ = ("id", "key", "agent", "lease_token")
    ID_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    id: str
    key: str
    agent: str
    lease_token: str
    def __init__(self, id: _Optional[str] = ..., key: _Optional[str] = ..., agent: _Optional[str] = ..., lease_token: _Optional[str] = ...) -> None: ...

class GetStepResponse(_message.Message):
    __slots__ = ("found", "value")
    FOUND_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    found: bool
    value: str
    def __init__(self, found: _Optional[bool] = ..., value: _Optional[str] = ...) -> None: ...

class ListStepsRequest(_message.Message):
    __slots__ = ("id", "agent", "lease_token", "limit", "cursor")
    ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    id: str
    agent: str
    lease_token: str
    limit: int
    cursor: str
    def __init__(self, id: _Optional[str] = ..., agent: _Optional[str] = ..., lease_token: _Optional[str] = ..., limit: _Optional[int] = ..., cursor: _Optional[str] = ...) -> None: ...

class ListStepsResponse(_message.Message):
    __slots__ = ("steps", "cursor", "more")
    STEPS_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    steps: _containers.RepeatedCompositeFieldContainer[Step]
    cursor: str
    more: bool
    def __init__(self, steps: _Optional[_Iterable[_Union[Step, _Mapping]]] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ("key", "value")
    KEY_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    key: str
    value: str
    def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...

class SuspendRequest(_message.Message):
    __slots__ = ("id", "lease_token", "state", "children", "any", "question_id", "until", "replay", "usage", "agent")
    ID_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    CHILDREN_FIELD_NUMBER: _ClassVar[int]
    ANY_FIELD_NUMBER: _ClassVar[int]
    QUESTION_ID_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    REPLAY_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    id: str
    lease_token: str
    state: str
    children: _containers.RepeatedScalarFieldContainer[str]
    any: bool
    question_id: str
    until: float
    replay: bool
    usage: _accounts_pb2.Usage
    agent: str
    def __init__(self, id: _Optional[str] = ..., lease_token: _Optional[str] = ..., state: _Optional[str] = ..., children: _Optional[_Iterable[str]] = ..., any: _Optional[bool] = ..., question_id: _Optional[str] = ..., until: _Optional[float] = ..., replay: _Optional[bool] = ..., usage: _Optional[_Union[_accounts_pb2.Usage, _Mapping]] = ..., agent: _Optional[str] = ...) -> None: ...

class SuspendResponse(_message.Message):
    __slots__ = ("status",)
    STATUS_FIELD_NUMBER: _ClassVar[int]
    status: _envelope_pb2.Status
    def __init__(self, status: _Optional[_Union[_envelope_pb2.Status, str]] = ...) -> None: ...

class ListChildEndsRequest(_message.Message):
    __slots__ = ("id", "limit", "cursor", "wait_s")
    ID_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    WAIT_S_FIELD_NUMBER: _ClassVar[int]
    id: str
    limit: int
    cursor: str
    wait_s: float
    def __init__(self, id: _Optional[str] = ..., limit: _Optional[int] = ..., cursor: _Optional[str] = ..., wait_s: _Optional[float] = ...) -> None: ...

class ListChildEndsResponse(_message.Message):
    __slots__ = ("children", "cursor", "more", "status")
    CHILDREN_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    children: _containers.RepeatedCompositeFieldContainer[_work_pb2.Child]
    cursor: str
    more: bool
    status: _envelope_pb2.Status
    def __init__(self, children: _Optional[_Iterable[_Union[_work_pb2.Child, _Mapping]]] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ..., status: _Optional[_Union[_envelope_pb2.Status, str]] = ...) -> None: ...

class EmitRequest(_message.Message):
    __slots__ = ("id", "lease_token", "output", "key", "agent")
    ID_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    id: str
    lease_token: str
    output: str
    key: str
    agent: str
    def __init__(self, id: _Optional[str] = ..., lease_token: _Optional[str] = ..., output: _Optional[str] = ..., key: _Optional[str] = ..., agent: _Optional[str] = ...) -> None: ...

class EmitResponse(_message.Message):
    __slots__ = ("repeat",)
    REPEAT_FIELD_NUMBER: _ClassVar[int]
    repeat: bool
    def __init__(self, repeat: _Optional[bool] = ...) -> None: ...

class ListEventsRequest(_message.Message):
    __slots__ = ("id", "cursor", "tree", "limit", "wait_s")
    ID_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    WAIT_S_FIELD_NUMBER: _ClassVar[int]
    id: str
    cursor: str
    tree: bool
    limit: int
    wait_s: float
    def __init__(self, id: _Optional[str] = ..., cursor: _Optional[str] = ..., tree: _Optional[bool] = ..., limit: _Optional[int] = ..., wait_s: _Optional[float] = ...) -> None: ...

class ListEventsResponse(_message.Message):
    __slots__ = ("events", "cursor", "more", "ended")
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    ENDED_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[EnvelopeEvent]
    cursor: str
    more: bool
    ended: bool
    def __init__(self, events: _Optional[_Iterable[_Union[EnvelopeEvent, _Mapping]]] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ..., ended: _Optional[bool] = ...) -> None: ...

class EnvelopeEvent(_message.Message):
    __slots__ = ("cursor", "seq", "at", "id", "parent_id", "move", "status", "agent", "attempt", "reason", "output", "withheld", "progress", "question")
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    PARENT_ID_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    WITHHELD_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    cursor: str
    seq: int
    at: float
    id: str
    parent_id: str
    move: str
    status: _envelope_pb2.Status
    agent: str
    attempt: int
    reason: str
    output: str
    withheld: bool
    progress: str
    question: _questions_pb2.Question
    def __init__(self, cursor: _Optional[str] = ..., seq: _Optional[int] = ..., at: _Optional[float] = ..., id: _Optional[str] = ..., parent_id: _Optional[str] = ..., move: _Optional[str] = ..., status: _Optional[_Union[_envelope_pb2.Status, str]] = ..., agent: _Optional[str] = ..., attempt: _Optional[int] = ..., reason: _Optional[str] = ..., output: _Optional[str] = ..., withheld: _Optional[bool] = ..., progress: _Optional[str] = ..., question: _Optional[_Union[_questions_pb2.Question, _Mapping]] = ...) -> None: ...
