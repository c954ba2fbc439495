from google.api import annotations_pb2 as _annotations_pb2
from soma.v1 import work_pb2 as _work_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class BatchRequest(_message.Message):
    __slots__ = ("operations", "abandon")
    OPERATIONS_FIELD_NUMBER: _ClassVar[int]
    ABANDON_FIELD_NUMBER: _ClassVar[int]
    operations: _containers.RepeatedCompositeFieldContainer[Operation]
    abandon: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, operations: _Optional[_Iterable[_Union[Operation, _Mapping]]] = ..., abandon: _Optional[_Iterable[int]] = ...) -> None: ...

class BatchResponse(_message.Message):
    __slots__ = ("outcomes",)
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    outcomes: _containers.RepeatedCompositeFieldContainer[Outcome]
    def __init__(self, outcomes: _Optional[_Iterable[_Union[Outcome, _Mapping]]] = ...) -> None: ...

class Operation(_message.Message):
    __slots__ = ("tag", "send", "list_inbox", "claim", "heartbeat", "complete", "fail", "decline", "cancel", "get", "list", "verify", "stats", "health")
    TAG_FIELD_NUMBER: _ClassVar[int]
    SEND_FIELD_NUMBER: _ClassVar[int]
    LIST_INBOX_FIELD_NUMBER: _ClassVar[int]
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    HEARTBEAT_FIELD_NUMBER: _ClassVar[int]
    COMPLETE_FIELD_NUMBER: _ClassVar[int]
    FAIL_FIELD_NUMBER: _ClassVar[int]
    DECLINE_FIELD_NUMBER: _ClassVar[int]
    CANCEL_FIELD_NUMBER: _ClassVar[int]
    GET_FIELD_NUMBER: _ClassVar[int]
    LIST_FIELD_NUMBER: _ClassVar[int]
    VERIFY_FIELD_NUMBER: _ClassVar[int]
    STATS_FIELD_NUMBER: _ClassVar[int]
    HEALTH_FIELD_NUMBER: _ClassVar[int]
    tag: int
    send: _work_pb2.SendRequest
    list_inbox: _work_pb2.ListInboxRequest
    claim: _work_pb2.ClaimRequest
    heartbeat: _work_pb2.HeartbeatRequest
    complete: _work_pb2.CompleteRequest
    fail: _work_pb2.FailRequest
    decline: _work_pb2.DeclineRequest
    cancel: _work_pb2.CancelRequest
    get: _work_pb2.GetRequest
    list: _work_pb2.ListRequest
    verify: _work_pb2.VerifyRequest
    stats: _work_pb2.StatsRequest
    health: _work_pb2.HealthRequest
    def __init__(self, tag: _Optional[int] = ..., send: _Optional[_Union[_work_pb2.SendRequest, _Mapping]] = ..., list_inbox: _Optional[_Union[_work_pb2.ListInboxRequest, _Mapping]] = ..., claim: _Optional[_Union[_work_pb2.ClaimRequest, _Mapping]] = ..., heartbeat: _Optional[_Union[_work_pb2.HeartbeatRequest, _Mapping]] = ..., complete: _Optional[_Union[_work_pb2.CompleteRequest, _Mapping]] = ..., fail: _Optional[_Union[_work_pb2.FailRequest, _Mapping]] = ..., decline: _Optional[_Union[_work_pb2.DeclineRequest, _Mapping]] = ..., cancel: _Optional[_Union[_work_pb2.CancelRequest, _Mapping]] = ..., get: _Optional[_Union[_work_pb2.GetRequest, _Mapping]] = ..., list: _Optional[_Union[_work_pb2.ListRequest, _Mapping]] = ..., verify: _Optional[_Union[_work_pb2.VerifyRequest, _Mapping]] = ..., stats: _Optional[_Union[_work_pb2.StatsRequest, _Mapping]] = ..., health: _Optional[_Union[_work_pb2.HealthRequest, _Mapping]] = ...) -> None: ...

class Outcome(_message.Message):
    __slots__ = ("tag", "refusal", "send", "list_inbox", "claim", "heartbeat", "complete", "fail", "decline", "cancel", "get", "list", "verify", "stats", "health")
    TAG_FIELD_NUMBER: _ClassVar[int]
    REFUSAL_FIELD_NUMBER: _ClassVar[int]
    SEND_FIELD_NUMBER: _ClassVar[int]
    LIST_INBOX_FIELD_NUMBER: _ClassVar[int]
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    HEARTBEAT_FIELD_NUMBER: _ClassVar[int]
    COMPLETE_FIELD_NUMBER: _ClassVar[int]
    FAIL_FIELD_NUMBER: _ClassVar[int]
    DECLINE_FIELD_NUMBER: _ClassVar[int]
    CANCEL_FIELD_NUMBER: _ClassVar[int]
    GET_FIELD_NUMBER: _ClassVar[int]
    LIST_FIELD_NUMBER: _ClassVar[int]
    VERIFY_FIELD_NUMBER: _ClassVar[int]
    STATS_FIELD_NUMBER: _ClassVar[int]
    HEALTH_FIELD_NUMBER: _ClassVar[int]
    tag: int
    refusal: Refusal
    send: _work_pb2.SendResponse
    list_inbox: _work_pb2.ListInboxResponse
    claim: _work_pb2.ClaimResponse
    heartbeat: _work_pb2.HeartbeatResponse
    complete: _work_pb2.CompleteResponse
    fail: _work_pb2.FailResponse
    decline: _work_pb2.DeclineResponse
    cancel: _work_pb2.CancelResponse
    get: _work_pb2.GetResponse
    list: _work_pb2.ListResponse
    verify: _work_pb2.VerifyResponse
    stats: _work_pb2.StatsResponse
    health: _work_pb2.HealthResponse
    def __init__(self, tag: _Optional[int] = ..., refusal: _Optional[_Union[Refusal, _Mapping]] = ..., send: _Optional[_Union[_work_pb2.SendResponse, _Mapping]] = ..., list_inbox: _Optional[_Union[_work_pb2.ListInboxResponse, _Mapping]] = ..., claim: _Optional[_Union[_work_pb2.ClaimResponse, _Mapping]] = ..., heartbeat: _Optional[_Union[_work_pb2.HeartbeatResponse, _Mapping]] = ..., complete: _Optional[_Union[_work_pb2.CompleteResponse, _Mapping]] = ..., fail: _Optional[_Union[_work_pb2.FailResponse, _Mapping]] = ..., decline: _Optional[_Union[_work_pb2.DeclineResponse, _Mapping]] = ..., cancel: _Optional[_Union[_work_pb2.CancelResponse, _Mapping]] = ..., get: _Optional[_Union[_work_pb2.GetResponse, _Mapping]] = ..., list: _Optional[_Union[_work_pb2.ListResponse, _Mapping]] = ..., verify: _Optional[_Union[_work_pb2.VerifyResponse, _Mapping]] = ..., stats: _Optional[_Union[_work_pb2.StatsResponse, _Mapping]] = ..., health: _Optional[_Union[_work_pb2.HealthResponse, _Mapping]] = ...) -> None: ...

class Refusal(_message.Message):
    __slots__ = ("code", "rule", "reason", "retry_after_s")
    CODE_FIELD_NUMBER: _ClassVar[int]
    RULE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    RETRY_AFTER_S_FIELD_NUMBER: _ClassVar[int]
    code: str
    rule: str
    reason: str
    retry_after_s: float
    def __init__(self, code: _Optional[str] = ..., rule: _Optional[str] = ..., reason: _Optional[str] = ..., retry_after_s: _Optional[float] = ...) -> None: ...
