from soma.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Payment(_message.Message):
    __slots__ = ("id", "state", "amount_usdc", "asset", "network", "payer", "pay_to", "transaction", "reason", "withheld", "updated_at")
    ID_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    AMOUNT_USDC_FIELD_NUMBER: _ClassVar[int]
    ASSET_FIELD_NUMBER: _ClassVar[int]
    NETWORK_FIELD_NUMBER: _ClassVar[int]
    PAYER_FIELD_NUMBER: _ClassVar[int]
    PAY_TO_FIELD_NUMBER: _ClassVar[int]
    TRANSACTION_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    WITHHELD_FIELD_NUMBER: _ClassVar[int]
    UPDATED_AT_FIELD_NUMBER: _ClassVar[int]
    id: str
    state: str
    amount_usdc: float
    asset: str
    network: str
    payer: str
    pay_to: str
    transaction: str
    reason: str
    withheld: bool
    updated_at: float
    def __init__(self, id: _Optional[str] = ..., state: _Optional[str] = ..., amount_usdc: _Optional[float] = ..., asset: _Optional[str] = ..., network: _Optional[str] = ..., payer: _Optional[str] = ..., pay_to: _Optional[str] = ..., transaction: _Optional[str] = ..., reason: _Optional[str] = ..., withheld: _Optional[bool] = ..., updated_at: _Optional[float] = ...) -> None: ...

class PayRequest(_message.Message):
    __slots__ = ("id", "payment", "agent")
    ID_FIELD_NUMBER: _ClassVar[int]
    PAYMENT_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    id: str
    payment: str
    agent: str
    def __init__(self, id: _Optional[str] = ..., payment: _Optional[str] = ..., agent: _Optional[str] = ...) -> None: ...

class PayResponse(_message.Message):
    __slots__ = ("payment",)
    PAYMENT_FIELD_NUMBER: _ClassVar[int]
    payment: Payment
    def __init__(self, payment: _Optional[_Union[Payment, _Mapping]] = ...) -> None: ...

class ListPaymentsRequest(_message.Message):
    __slots__ = ("state", "limit", "cursor")
    STATE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    state: str
    limit: int
    cursor: str
    def __init__(self, state: _Optional[str] = ..., limit: _Optional[int] = ..., cursor: _Optional[str] = ...) -> None: ...

class ListPaymentsResponse(_message.Message):
    __slots__ = ("payments", "cursor", "more")
    PAYMENTS_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    payments: _containers.RepeatedCompositeFieldContainer[Payment]
    cursor: str
    more: bool
    def __init__(self, payments: _Optional[_Iterable[_Union[Payment, _Mapping]]] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ...) -> None: ...

class ResolvePaymentRequest(_message.Message):
    __slots__ = ("id", "transaction", "unpaid")
    ID_FIELD_NUMBER: _ClassVar[int]
    TRANSACTION_FIELD_NUMBER: _ClassVar[int]
    UNPAID_FIELD_NUMBER: _ClassVar[int]
    id: str
    transaction: str
    unpaid: bool
    def __init__(self, id: _Optional[str] = ..., transaction: _Optional[str] = ..., unpaid: _Optional[bool] = ...) -> None: ...

class ResolvePaymentResponse(_message.Message):
    __slots__ = ("payment",)
    PAYMENT_FIELD_NUMBER: _ClassVar[int]
    payment: Payment
    def __init__(self, payment: _Optional[_Union[Payment, _Mapping]] = ...) -> None: ...
