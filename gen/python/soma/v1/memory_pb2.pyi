from google.api import annotations_pb2 as _annotations_pb2
from soma.v1 import facts_pb2 as _facts_pb2
from soma.v1 import options_pb2 as _options_pb2
from soma.v1 import work_pb2 as _work_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RememberRequest(_message.Message):
    __slots__ = ("facts", "agent", "space", "request_id")
    FACTS_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    facts: _containers.RepeatedCompositeFieldContainer[_facts_pb2.NewFact]
    agent: str
    space: str
    request_id: str
    def __init__(self, facts: _Optional[_Iterable[_Union[_facts_pb2.NewFact, _Mapping]]] = ..., agent: _Optional[str] = ..., space: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class RememberResponse(_message.Message):
    __slots__ = ("ids",)
    IDS_FIELD_NUMBER: _ClassVar[int]
    ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, ids: _Optional[_Iterable[str]] = ...) -> None: ...

class RecallRequest(_message.Message):
    __slots__ = ("query", "agent", "space", "limit", "since", "until", "as_of", "token_budget", "abstain", "tags", "timezone")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    TOKEN_BUDGET_FIELD_NUMBER: _ClassVar[int]
    ABSTAIN_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    TIMEZONE_FIELD_NUMBER: _ClassVar[int]
    query: str
    agent: str
    space: str
    limit: int
    since: float
    until: float
    as_of: float
    token_budget: int
    abstain: bool
    tags: _containers.RepeatedScalarFieldContainer[str]
    timezone: str
    def __init__(self, query: _Optional[str] = ..., agent: _Optional[str] = ..., space: _Optional[str] = ..., limit: _Optional[int] = ..., since: _Optional[float] = ..., until: _Optional[float] = ..., as_of: _Optional[float] = ..., token_budget: _Optional[int] = ..., abstain: _Optional[bool] = ..., tags: _Optional[_Iterable[str]] = ..., timezone: _Optional[str] = ...) -> None: ...

class RecallResponse(_message.Message):
    __slots__ = ("facts", "dropped", "tokens")
    FACTS_FIELD_NUMBER: _ClassVar[int]
    DROPPED_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    facts: _containers.RepeatedCompositeFieldContainer[_facts_pb2.Fact]
    dropped: _containers.RepeatedCompositeFieldContainer[_work_pb2.Dropped]
    tokens: int
    def __init__(self, facts: _Optional[_Iterable[_Union[_facts_pb2.Fact, _Mapping]]] = ..., dropped: _Optional[_Iterable[_Union[_work_pb2.Dropped, _Mapping]]] = ..., tokens: _Optional[int] = ...) -> None: ...

class ForgetRequest(_message.Message):
    __slots__ = ("id", "agent", "request_id", "origin", "tag", "space", "path")
    ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    id: str
    agent: str
    request_id: str
    origin: str
    tag: str
    space: str
    path: str
    def __init__(self, id: _Optional[str] = ..., agent: _Optional[str] = ..., request_id: _Optional[str] = ..., origin: _Optional[str] = ..., tag: _Optional[str] = ..., space: _Optional[str] = ..., path: _Optional[str] = ...) -> None: ...

class ForgetResponse(_message.Message):
    __slots__ = ("forgotten", "more")
    FORGOTTEN_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    forgotten: int
    more: bool
    def __init__(self, forgotten: _Optional[int] = ..., more: _Optional[bool] = ...) -> None: ...

class ListFactsRequest(_message.Message):
    __slots__ = ("agent", "space", "limit", "cursor", "only_private", "origin", "tag", "reverse", "path")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    ONLY_PRIVATE_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    REVERSE_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    agent: str
    space: str
    limit: int
    cursor: str
    only_private: bool
    origin: str
    tag: str
    reverse: bool
    path: str
    def __init__(self, agent: _Optional[str] = ..., space: _Optional[str] = ..., limit: _Optional[int] = ..., cursor: _Optional[str] = ..., only_private: _Optional[bool] = ..., origin: _Optional[str] = ..., tag: _Optional[str] = ..., reverse: _Optional[bool] = ..., path: _Optional[str] = ...) -> None: ...

class ListFactsResponse(_message.Message):
    __slots__ = ("facts", "cursor", "more")
    FACTS_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    facts: _containers.RepeatedCompositeFieldContainer[_facts_pb2.Fact]
    cursor: str
    more: bool
    def __init__(self, facts: _Optional[_Iterable[_Union[_facts_pb2.Fact, _Mapping]]] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ...) -> None: ...

class GetFactRequest(_message.Message):
    __slots__ = ("id", "agent")
    ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    id: str
    agent: str
    def __init__(self, id: _Optional[str] = ..., agent: _Optional[str] = ...) -> None: ...

class GetFactResponse(_message.Message):
    __slots__ = ("fact",)
    FACT_FIELD_NUMBER: _ClassVar[int]
    fact: _facts_pb2.Fact
    def __init__(self, fact: _Optional[_Union[_facts_pb2.Fact, _Mapping]] = ...) -> None: ...

class ListSpacesRequest(_message.Message):
    __slots__ = ("agent",)
    AGENT_FIELD_NUMBER: _ClassVar[int]
    agent: str
    def __init__(self, agent: _Optional[str] = ...) -> None: ...

class ListSpacesResponse(_message.Message):
    __slots__ = ("spaces",)
    SPACES_FIELD_NUMBER: _ClassVar[int]
    spaces: _containers.RepeatedCompositeFieldContainer[Space]
    def __init__(self, spaces: _Optional[_Iterable[_Union[Space, _Mapping]]] = ...) -> None: ...

class Space(_message.Message):
    __slots__ = ("name", "shared", "private")
    class PrivateEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    NAME_FIELD_NUMBER: _ClassVar[int]
    SHARED_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_FIELD_NUMBER: _ClassVar[int]
    name: str
    shared: int
    private: _containers.ScalarMap[str, int]
    def __init__(self, name: _Optional[str] = ..., shared: _Optional[int] = ..., private: _Optional[_Mapping[str, int]] = ...) -> None: ...

class MirrorRequest(_message.Message):
    __slots__ = ("files", "agent", "space")
    FILES_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedCompositeFieldContainer[MirroredFile]
    agent: str
    space: str
    def __init__(self, files: _Optional[_Iterable[_Union[MirroredFile, _Mapping]]] = ..., agent: _Optional[str] = ..., space: _Optional[str] = ...) -> None: ...

class MirroredFile(_message.Message):
    __slots__ = ("path", "digest", "facts")
    PATH_FIELD_NUMBER: _ClassVar[int]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    path: str
    digest: str
    facts: _containers.RepeatedCompositeFieldContainer[_facts_pb2.NewFact]
    def __init__(self, path: _Optional[str] = ..., digest: _Optional[str] = ..., facts: _Optional[_Iterable[_Union[_facts_pb2.NewFact, _Mapping]]] = ...) -> None: ...

class MirrorResponse(_message.Message):
    __slots__ = ("files", "added", "removed")
    FILES_FIELD_NUMBER: _ClassVar[int]
    ADDED_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    files: int
    added: int
    removed: int
    def __init__(self, files: _Optional[int] = ..., added: _Optional[int] = ..., removed: _Optional[int] = ...) -> None: ...

class ListMirroredRequest(_message.Message):
    __slots__ = ("path", "agent", "space", "cursor")
    PATH_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    path: str
    agent: str
    space: str
    cursor: str
    def __init__(self, path: _Optional[str] = ..., agent: _Optional[str] = ..., space: _Optional[str] = ..., cursor: _Optional[str] = ...) -> None: ...

class ListMirroredResponse(_message.Message):
    __slots__ = ("digests", "cursor", "more")
    class DigestsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    DIGESTS_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    digests: _containers.ScalarMap[str, str]
    cursor: str
    more: bool
    def __init__(self, digests: _Optional[_Mapping[str, str]] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ...) -> None: ...

class EmbedFactsRequest(_message.Message):
    __slots__ = ("cursor",)
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    cursor: str
    def __init__(self, cursor: _Optional[str] = ...) -> None: ...

class EmbedFactsResponse(_message.Message):
    __slots__ = ("embedded", "cursor", "more")
    EMBEDDED_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    embedded: int
    cursor: str
    more: bool
    def __init__(self, embedded: _Optional[int] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ...) -> None: ...

class PutArtifactRequest(_message.Message):
    __slots__ = ("data", "agent", "ref")
    DATA_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    REF_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    agent: str
    ref: str
    def __init__(self, data: _Optional[bytes] = ..., agent: _Optional[str] = ..., ref: _Optional[str] = ...) -> None: ...

class PutArtifactResponse(_message.Message):
    __slots__ = ("ref", "size")
    REF_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    ref: str
    size: int
    def __init__(self, ref: _Optional[str] = ..., size: _Optional[int] = ...) -> None: ...

class GetArtifactRequest(_message.Message):
    __slots__ = ("ref", "agent")
    REF_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ref: str
    agent: str
    def __init__(self, ref: _Optional[str] = ..., agent: _Optional[str] = ...) -> None: ...

class GetArtifactResponse(_message.Message):
    __slots__ = ("data", "size")
    DATA_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    size: int
    def __init__(self, data: _Optional[bytes] = ..., size: _Optional[int] = ...) -> None: ...

class WriteChunkRequest(_message.Message):
    __slots__ = ("upload_id", "offset", "data", "last", "ref", "agent")
    UPLOAD_ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    REF_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    upload_id: str
    offset: int
    data: bytes
    last: bool
    ref: str
    agent: str
    def __init__(self, upload_id: _Optional[str] = ..., offset: _Optional[int] = ..., data: _Optional[bytes] = ..., last: _Optional[bool] = ..., ref: _Optional[str] = ..., agent: _Optional[str] = ...) -> None: ...

class WriteChunkResponse(_message.Message):
    __slots__ = ("ref", "size")
    REF_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    ref: str
    size: int
    def __init__(self, ref: _Optional[str] = ..., size: _Optional[int] = ...) -> None: ...

class ReadChunkRequest(_message.Message):
    __slots__ = ("ref", "offset", "agent")
    REF_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ref: str
    offset: int
    agent: str
    def __init__(self, ref: _Optional[str] = ..., offset: _Optional[int] = ..., agent: _Optional[str] = ...) -> None: ...

class ReadChunkResponse(_message.Message):
    __slots__ = ("data", "size")
    DATA_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    size: int
    def __init__(self, data: _Optional[bytes] = ..., size: _Optional[int] = ...) -> None: ...
