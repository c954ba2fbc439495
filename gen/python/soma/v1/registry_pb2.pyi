from google.api import annotations_pb2 as _annotations_pb2
from soma.v1 import accounts_pb2 as _accounts_pb2
from soma.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Agent(_message.Message):
    __slots__ = ("name", "public_key", "capabilities", "cost_per_call", "description", "revoked", "old_keys", "last_seen", "wallet")
    NAME_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    CAPABILITIES_FIELD_NUMBER: _ClassVar[int]
    COST_PER_CALL_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    REVOKED_FIELD_NUMBER: _ClassVar[int]
    OLD_KEYS_FIELD_NUMBER: _ClassVar[int]
    LAST_SEEN_FIELD_NUMBER: _ClassVar[int]
    WALLET_FIELD_NUMBER: _ClassVar[int]
    name: str
    public_key: str
    capabilities: _containers.RepeatedScalarFieldContainer[str]
    cost_per_call: float
    description: str
    revoked: bool
    old_keys: _containers.RepeatedCompositeFieldContainer[OldKey]
    last_seen: float
    wallet: str
    def __init__(self, name: _Optional[str] = ..., public_key: _Optional[str] = ..., capabilities: _Optional[_Iterable[str]] = ..., cost_per_call: _Optional[float] = ..., description: _Optional[str] = ..., revoked: _Optional[bool] = ..., old_keys: _Optional[_Iterable[_Union[OldKey, _Mapping]]] = ..., last_seen: _Optional[float] = ..., wallet: _Optional[str] = ...) -> None: ...

class OldKey(_message.Message):
    __slots__ = ("public_key", "retired_at", "revoked")
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    RETIRED_AT_FIELD_NUMBER: _ClassVar[int]
    REVOKED_FIELD_NUMBER: _ClassVar[int]
    public_key: str
    retired_at: float
    revoked: bool
    def __init__(self, public_key: _Optional[str] = ..., retired_at: _Optional[float] = ..., revoked: _Optional[bool] = ...) -> None: ...

class CreateNonceRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class CreateNonceResponse(_message.Message):
    __slots__ = ("nonce", "hub_key", "expires_at")
    NONCE_FIELD_NUMBER: _ClassVar[int]
    HUB_KEY_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    nonce: str
    hub_key: str
    expires_at: float
    def __init__(self, nonce: _Optional[str] = ..., hub_key: _Optional[str] = ..., expires_at: _Optional[float] = ...) -> None: ...

class RegisterRequest(_message.Message):
    __slots__ = ("agent", "public_key", "nonce", "signature", "capabilities", "cost_per_call", "description", "rotate", "wallet")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    NONCE_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    CAPABILITIES_FIELD_NUMBER: _ClassVar[int]
    COST_PER_CALL_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    ROTATE_FIELD_NUMBER: _ClassVar[int]
    WALLET_FIELD_NUMBER: _ClassVar[int]
    agent: str
    public_key: str
    nonce: str
    signature: str
    capabilities: _containers.RepeatedScalarFieldContainer[str]
    cost_per_call: float
    description: str
    rotate: bool
    wallet: str
    def __init__(self, agent: _Optional[str] = ..., public_key: _Optional[str] = ..., nonce: _Optional[str] = ..., signature: _Optional[str] = ..., capabilities: _Optional[_Iterable[str]] = ..., cost_per_call: _Optional[float] = ..., description: _Optional[str] = ..., rotate: _Optional[bool] = ..., wallet: _Optional[str] = ...) -> None: ...

class RegisterResponse(_message.Message):
    __slots__ = ("agent", "token", "expires_at")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    agent: Agent
    token: str
    expires_at: float
    def __init__(self, agent: _Optional[_Union[Agent, _Mapping]] = ..., token: _Optional[str] = ..., expires_at: _Optional[float] = ...) -> None: ...

class CreateTokenRequest(_message.Message):
    __slots__ = ("agent", "nonce", "signature", "ttl_s")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    NONCE_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    TTL_S_FIELD_NUMBER: _ClassVar[int]
    agent: str
    nonce: str
    signature: str
    ttl_s: float
    def __init__(self, agent: _Optional[str] = ..., nonce: _Optional[str] = ..., signature: _Optional[str] = ..., ttl_s: _Optional[float] = ...) -> None: ...

class CreateTokenResponse(_message.Message):
    __slots__ = ("token", "expires_at")
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    token: str
    expires_at: float
    def __init__(self, token: _Optional[str] = ..., expires_at: _Optional[float] = ...) -> None: ...

class UpdateAgentRequest(_message.Message):
    __slots__ = ("agent", "capabilities", "cost_per_call", "description", "no_capabilities", "wallet")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    CAPABILITIES_FIELD_NUMBER: _ClassVar[int]
    COST_PER_CALL_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    NO_CAPABILITIES_FIELD_NUMBER: _ClassVar[int]
    WALLET_FIELD_NUMBER: _ClassVar[int]
    agent: str
    capabilities: _containers.RepeatedScalarFieldContainer[str]
    cost_per_call: float
    description: str
    no_capabilities: bool
    wallet: str
    def __init__(self, agent: _Optional[str] = ..., capabilities: _Optional[_Iterable[str]] = ..., cost_per_call: _Optional[float] = ..., description: _Optional[str] = ..., no_capabilities: _Optional[bool] = ..., wallet: _Optional[str] = ...) -> None: ...

class UpdateAgentResponse(_message.Message):
    __slots__ = ("agent",)
    AGENT_FIELD_NUMBER: _ClassVar[int]
    agent: Agent
    def __init__(self, agent: _Optional[_Union[Agent, _Mapping]] = ...) -> None: ...

class RevokeRequest(_message.Message):
    __slots__ = ("agent", "tokens_only")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    TOKENS_ONLY_FIELD_NUMBER: _ClassVar[int]
    agent: str
    tokens_only: bool
    def __init__(self, agent: _Optional[str] = ..., tokens_only: _Optional[bool] = ...) -> None: ...

class RevokeResponse(_message.Message):
    __slots__ = ("agent",)
    AGENT_FIELD_NUMBER: _ClassVar[int]
    agent: Agent
    def __init__(self, agent: _Optional[_Union[Agent, _Mapping]] = ...) -> None: ...

class ListAgentsRequest(_message.Message):
    __slots__ = ("agent", "capability", "limit", "cursor")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    CAPABILITY_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    agent: str
    capability: str
    limit: int
    cursor: str
    def __init__(self, agent: _Optional[str] = ..., capability: _Optional[str] = ..., limit: _Optional[int] = ..., cursor: _Optional[str] = ...) -> None: ...

class ListAgentsResponse(_message.Message):
    __slots__ = ("agents", "cursor", "more")
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    agents: _containers.RepeatedCompositeFieldContainer[Agent]
    cursor: str
    more: bool
    def __init__(self, agents: _Optional[_Iterable[_Union[Agent, _Mapping]]] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ...) -> None: ...

class ImportAgentsRequest(_message.Message):
    __slots__ = ("agents", "only_new")
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    ONLY_NEW_FIELD_NUMBER: _ClassVar[int]
    agents: _containers.RepeatedCompositeFieldContainer[Agent]
    only_new: bool
    def __init__(self, agents: _Optional[_Iterable[_Union[Agent, _Mapping]]] = ..., only_new: _Optional[bool] = ...) -> None: ...

class ImportAgentsResponse(_message.Message):
    __slots__ = ("imported", "conflicts")
    IMPORTED_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    imported: _containers.RepeatedScalarFieldContainer[str]
    conflicts: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, imported: _Optional[_Iterable[str]] = ..., conflicts: _Optional[_Iterable[str]] = ...) -> None: ...

class ReputationRequest(_message.Message):
    __slots__ = ("agent",)
    AGENT_FIELD_NUMBER: _ClassVar[int]
    agent: str
    def __init__(self, agent: _Optional[str] = ...) -> None: ...

class ReputationResponse(_message.Message):
    __slots__ = ("agents",)
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    agents: _containers.RepeatedCompositeFieldContainer[Standing]
    def __init__(self, agents: _Optional[_Iterable[_Union[Standing, _Mapping]]] = ...) -> None: ...

class Standing(_message.Message):
    __slots__ = ("agent", "verified_receipts", "breaches", "reputation")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    VERIFIED_RECEIPTS_FIELD_NUMBER: _ClassVar[int]
    BREACHES_FIELD_NUMBER: _ClassVar[int]
    REPUTATION_FIELD_NUMBER: _ClassVar[int]
    agent: str
    verified_receipts: int
    breaches: int
    reputation: int
    def __init__(self, agent: _Optional[str] = ..., verified_receipts: _Optional[int] = ..., breaches: _Optional[int] = ..., reputation: _Optional[int] = ...) -> None: ...

class ListEvidenceRequest(_message.Message):
    __slots__ = ("agent", "limit", "cursor")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    agent: str
    limit: int
    cursor: str
    def __init__(self, agent: _Optional[str] = ..., limit: _Optional[int] = ..., cursor: _Optional[str] = ...) -> None: ...

class ListEvidenceResponse(_message.Message):
    __slots__ = ("agent", "after", "entries", "cursor", "more", "public_key", "signature")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    agent: str
    after: str
    entries: _containers.RepeatedCompositeFieldContainer[Evidence]
    cursor: str
    more: bool
    public_key: str
    signature: str
    def __init__(self, agent: _Optional[str] = ..., after: _Optional[str] = ..., entries: _Optional[_Iterable[_Union[Evidence, _Mapping]]] = ..., cursor: _Optional[str] = ..., more: _Optional[bool] = ..., public_key: _Optional[str] = ..., signature: _Optional[str] = ...) -> None: ...

class Evidence(_message.Message):
    __slots__ = ("agent", "at", "receipt", "breach")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    BREACH_FIELD_NUMBER: _ClassVar[int]
    agent: str
    at: float
    receipt: _accounts_pb2.Receipt
    breach: str
    def __init__(self, agent: _Optional[str] = ..., at: _Optional[float] = ..., receipt: _Optional[_Union[_accounts_pb2.Receipt, _Mapping]] = ..., breach: _Optional[str] = ...) -> None: ...
