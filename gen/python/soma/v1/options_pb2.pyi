from google.protobuf import descriptor_pb2 as _descriptor_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor
FIELD_FIELD_NUMBER: _ClassVar[int]
field: _descriptor.FieldDescriptor

class FieldRules(_message.Message):
    __slots__ = ("json_text", "required", "hub_owned", "omit_empty", "refuse_empty", "header", "time", "other_members")
    JSON_TEXT_FIELD_NUMBER: _ClassVar[int]
    REQUIRED_FIELD_NUMBER: _ClassVar[int]
    HUB_OWNED_FIELD_NUMBER: _ClassVar[int]
    OMIT_EMPTY_FIELD_NUMBER: _ClassVar[int]
    REFUSE_EMPTY_FIELD_NUMBER: _ClassVar[int]
    HEADER_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    OTHER_MEMBERS_FIELD_NUMBER: _ClassVar[int]
    json_text: bool
    required: bool
    hub_owned: bool
    omit_empty: bool
    refuse_empty: bool
    header: str
    time: bool
    other_members: bool
    def __init__(self, json_text: _Optional[bool] = ..., required: _Optional[bool] = ..., hub_owned: _Optional[bool] = ..., omit_empty: _Optional[bool] = ..., refuse_empty: _Optional[bool] = ..., header: _Optional[str] = ..., time: _Optional[bool] = ..., other_members: _Optional[bool] = ...) -> None: ...
