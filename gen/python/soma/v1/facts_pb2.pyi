from soma.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class NewFact(_message.Message):
    __slots__ = ("text", "author", "thread", "at", "key", "supersedes", "private", "tags", "importance", "origin", "utc_offset_s")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    SUPERSEDES_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    IMPORTANCE_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    UTC_OFFSET_S_FIELD_NUMBER: _ClassVar[int]
    text: str
    author: str
    thread: str
    at: float
    key: str
    supersedes: str
    private: bool
    tags: _containers.RepeatedScalarFieldContainer[str]
    importance: float
    origin: str
    utc_offset_s: int
    def __init__(self, text: _Optional[str] = ..., author: _Optional[str] = ..., thread: _Optional[str] = ..., at: _Optional[float] = ..., key: _Optional[str] = ..., supersedes: _Optional[str] = ..., private: _Optional[bool] = ..., tags: _Optional[_Iterable[str]] = ..., importance: _Optional[float] = ..., origin: _Optional[str] = ..., utc_offset_s: _Optional[int] = ...) -> None: ...

class Fact(_message.Message):
    __slots__ = ("id", "text", "score", "author", "thread", "at", "key", "supersedes", "replaced_by", "private", "space", "owner", "source", "tokens", "tags", "importance", "origin", "utc_offset_s")
    ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    SUPERSEDES_FIELD_NUMBER: _ClassVar[int]
    REPLACED_BY_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    IMPORTANCE_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    UTC_OFFSET_S_FIELD_NUMBER: _ClassVar[int]
    id: str
    text: str
    score: float
    author: str
    thread: str
    at: float
    key: str
    supersedes: str
    replaced_by: str
    private: bool
    space: str
    owner: str
    source: str
    tokens: int
    tags: _containers.RepeatedScalarFieldContainer[str]
    importance: float
    origin: str
    utc_offset_s: int
    def __init__(self, id: _Optional[str] = ..., text: _Optional[str] = ..., score: _Optional[float] = ..., author: _Optional[str] = ..., thread: _Optional[str] = ..., at: _Optional[float] = ..., key: _Optional[str] = ..., supersedes: _Optional[str] = ..., replaced_by: _Optional[str] = ..., private: _Optional[bool] = ..., space: _Optional[str] = ..., owner: _Optional[str] = ..., source: _Optional[str] = ..., tokens: _Optional[int] = ..., tags: _Optional[_Iterable[str]] = ..., importance: _Optional[float] = ..., origin: _Optional[str] = ..., utc_offset_s: _Optional[int] = ...) -> None: ...
