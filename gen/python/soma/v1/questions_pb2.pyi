from soma.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Question(_message.Message):
    __slots__ = ("question_id", "envelope_id", "asker", "to", "question", "options", "status", "asked_at", "expires_at", "answer", "answered_by", "seq", "message_id")
    QUESTION_ID_FIELD_NUMBER: _ClassVar[int]
    ENVELOPE_ID_FIELD_NUMBER: _ClassVar[int]
    ASKER_FIELD_NUMBER: _ClassVar[int]
    TO_FIELD_NUMBER: _ClassVar[int]
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    ASKED_AT_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    ANSWERED_BY_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_ID_FIELD_NUMBER: _ClassVar[int]
    question_id: str
    envelope_id: str
    asker: str
    to: str
    question: str
    options: _containers.RepeatedScalarFieldContainer[str]
    status: str
    asked_at: float
    expires_at: float
    answer: str
    answered_by: str
    seq: int
    message_id: str
    def __init__(self, question_id: _Optional[str] = ..., envelope_id: _Optional[str] = ..., asker: _Optional[str] = ..., to: _Optional[str] = ..., question: _Optional[str] = ..., options: _Optional[_Iterable[str]] = ..., status: _Optional[str] = ..., asked_at: _Optional[float] = ..., expires_at: _Optional[float] = ..., answer: _Optional[str] = ..., answered_by: _Optional[str] = ..., seq: _Optional[int] = ..., message_id: _Optional[str] = ...) -> None: ...

class AskRequest(_message.Message):
    __slots__ = ("id", "lease_token", "question", "options", "to", "key", "expires_at", "agent")
    ID_FIELD_NUMBER: _ClassVar[int]
    LEASE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    TO_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    id: str
    lease_token: str
    question: str
    options: _containers.RepeatedScalarFieldContainer[str]
    to: str
    key: str
    expires_at: float
    agent: str
    def __init__(self, id: _Optional[str] = ..., lease_token: _Optional[str] = ..., question: _Optional[str] = ..., options: _Optional[_Iterable[str]] = ..., to: _Optional[str] = ..., key: _Optional[str] = ..., expires_at: _Optional[float] = ..., agent: _Optional[str] = ...) -> None: ...

class AskResponse(_message.Message):
    __slots__ = ("question_id", "question")
    QUESTION_ID_FIELD_NUMBER: _ClassVar[int]
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    question_id: str
    question: Question
    def __init__(self, question_id: _Optional[str] = ..., question: _Optional[_Union[Question, _Mapping]] = ...) -> None: ...

class AnswerRequest(_message.Message):
    __slots__ = ("question_id", "answer", "agent", "message_id", "artifacts")
    QUESTION_ID_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_ID_FIELD_NUMBER: _ClassVar[int]
    ARTIFACTS_FIELD_NUMBER: _ClassVar[int]
    question_id: str
    answer: str
    agent: str
    message_id: str
    artifacts: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, question_id: _Optional[str] = ..., answer: _Optional[str] = ..., agent: _Optional[str] = ..., message_id: _Optional[str] = ..., artifacts: _Optional[_Iterable[str]] = ...) -> None: ...

class AnswerResponse(_message.Message):
    __slots__ = ("question",)
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    question: Question
    def __init__(self, question: _Optional[_Union[Question, _Mapping]] = ...) -> None: ...

class GetQuestionRequest(_message.Message):
    __slots__ = ("question_id", "wait_s")
    QUESTION_ID_FIELD_NUMBER: _ClassVar[int]
    WAIT_S_FIELD_NUMBER: _ClassVar[int]
    question_id: str
    wait_s: float
    def __init__(self, question_id: _Optional[str] = ..., wait_s: _Optional[float] = ...) -> None: ...

class GetQuestionResponse(_message.Message):
    __slots__ = ("question",)
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    question: Question
    def __init__(self, question: _Optional[_Union[Question, _Mapping]] = ...) -> None: ...

class ListQuestionsRequest(_message.Message):
    __slots__ = ("agent", "id", "limit", "cursor", "wait_s")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    WAIT_S_FIELD_NUMBER: _ClassVar[int]
    agent: str
    id: str
    limit: int
    cursor: str
    wait_s: float
    def __init__(self, agent: _Optional[str] = ..., id: _Optional[str] = ..., limit: _Optional[int] = ..., cursor: _Optional[str] = ..., wait_s: _Optional[float] = ...) -> None: ...

class ListQuestionsResponse(_message.Message):
    __slots__ = ("questions", "cursor", "more")
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    questions: _containers.RepeatedCompositeFieldContainer[Question]
    cursor: str
    more: bool
    def __init__(self, questions: _Optional[_Iterable[_Union[Question, _Mapping]]] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ...) -> None: ...
