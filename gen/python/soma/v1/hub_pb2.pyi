from google.api import annotations_pb2 as _annotations_pb2
from soma.v1 import delegation_pb2 as _delegation_pb2
from soma.v1 import federation_pb2 as _federation_pb2
from soma.v1 import gateway_pb2 as _gateway_pb2
from soma.v1 import history_pb2 as _history_pb2
from soma.v1 import inspection_pb2 as _inspection_pb2
from soma.v1 import limits_pb2 as _limits_pb2
from soma.v1 import memory_pb2 as _memory_pb2
from soma.v1 import operations_pb2 as _operations_pb2
from soma.v1 import options_pb2 as _options_pb2
from soma.v1 import payment_pb2 as _payment_pb2
from soma.v1 import registry_pb2 as _registry_pb2
from soma.v1 import work_pb2 as _work_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class BatchRequest(_message.Message):
    __slots__ = ("operations", "abandon", "token")
    OPERATIONS_FIELD_NUMBER: _ClassVar[int]
    ABANDON_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    operations: _containers.RepeatedCompositeFieldContainer[Operation]
    abandon: _containers.RepeatedScalarFieldContainer[int]
    token: str
    def __init__(self, operations: _Optional[_Iterable[_Union[Operation, _Mapping]]] = ..., abandon: _Optional[_Iterable[int]] = ..., token: _Optional[str] = ...) -> None: ...

class BatchResponse(_message.Message):
    __slots__ = ("outcomes",)
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    outcomes: _containers.RepeatedCompositeFieldContainer[Outcome]
    def __init__(self, outcomes: _Optional[_Iterable[_Union[Outcome, _Mapping]]] = ...) -> None: ...

class Operation(_message.Message):
    __slots__ = ("tag", "send", "list_inbox", "claim", "heartbeat", "complete", "fail", "decline", "cancel", "get", "list", "verify", "stats", "health", "spend", "reserve", "settle", "set_limit", "list_limits", "remove_limit", "approve", "route", "tree", "usage", "create_nonce", "register", "create_token", "update_agent", "revoke", "list_agents", "import_agents", "reputation", "list_evidence", "get_checkpoint", "prove", "verify_history", "export_history", "import_history", "list_histories", "remember", "recall", "forget", "list_facts", "get_fact", "list_spaces", "write_chunk", "read_chunk", "pay", "list_payments", "resolve_payment", "retry", "activity", "search", "list_trees", "get_context", "latest_evidence", "storefront", "identify", "prune", "add_peer", "list_peers", "remove_peer", "exchange", "add_provider", "list_providers", "set_model_price", "remove_provider", "list_model_calls")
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
    SPEND_FIELD_NUMBER: _ClassVar[int]
    RESERVE_FIELD_NUMBER: _ClassVar[int]
    SETTLE_FIELD_NUMBER: _ClassVar[int]
    SET_LIMIT_FIELD_NUMBER: _ClassVar[int]
    LIST_LIMITS_FIELD_NUMBER: _ClassVar[int]
    REMOVE_LIMIT_FIELD_NUMBER: _ClassVar[int]
    APPROVE_FIELD_NUMBER: _ClassVar[int]
    ROUTE_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    CREATE_NONCE_FIELD_NUMBER: _ClassVar[int]
    REGISTER_FIELD_NUMBER: _ClassVar[int]
    CREATE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    UPDATE_AGENT_FIELD_NUMBER: _ClassVar[int]
    REVOKE_FIELD_NUMBER: _ClassVar[int]
    LIST_AGENTS_FIELD_NUMBER: _ClassVar[int]
    IMPORT_AGENTS_FIELD_NUMBER: _ClassVar[int]
    REPUTATION_FIELD_NUMBER: _ClassVar[int]
    LIST_EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    GET_CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    PROVE_FIELD_NUMBER: _ClassVar[int]
    VERIFY_HISTORY_FIELD_NUMBER: _ClassVar[int]
    EXPORT_HISTORY_FIELD_NUMBER: _ClassVar[int]
    IMPORT_HISTORY_FIELD_NUMBER: _ClassVar[int]
    LIST_HISTORIES_FIELD_NUMBER: _ClassVar[int]
    REMEMBER_FIELD_NUMBER: _ClassVar[int]
    RECALL_FIELD_NUMBER: _ClassVar[int]
    FORGET_FIELD_NUMBER: _ClassVar[int]
    LIST_FACTS_FIELD_NUMBER: _ClassVar[int]
    GET_FACT_FIELD_NUMBER: _ClassVar[int]
    LIST_SPACES_FIELD_NUMBER: _ClassVar[int]
    WRITE_CHUNK_FIELD_NUMBER: _ClassVar[int]
    READ_CHUNK_FIELD_NUMBER: _ClassVar[int]
    PAY_FIELD_NUMBER: _ClassVar[int]
    LIST_PAYMENTS_FIELD_NUMBER: _ClassVar[int]
    RESOLVE_PAYMENT_FIELD_NUMBER: _ClassVar[int]
    RETRY_FIELD_NUMBER: _ClassVar[int]
    ACTIVITY_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    LIST_TREES_FIELD_NUMBER: _ClassVar[int]
    GET_CONTEXT_FIELD_NUMBER: _ClassVar[int]
    LATEST_EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    STOREFRONT_FIELD_NUMBER: _ClassVar[int]
    IDENTIFY_FIELD_NUMBER: _ClassVar[int]
    PRUNE_FIELD_NUMBER: _ClassVar[int]
    ADD_PEER_FIELD_NUMBER: _ClassVar[int]
    LIST_PEERS_FIELD_NUMBER: _ClassVar[int]
    REMOVE_PEER_FIELD_NUMBER: _ClassVar[int]
    EXCHANGE_FIELD_NUMBER: _ClassVar[int]
    ADD_PROVIDER_FIELD_NUMBER: _ClassVar[int]
    LIST_PROVIDERS_FIELD_NUMBER: _ClassVar[int]
    SET_MODEL_PRICE_FIELD_NUMBER: _ClassVar[int]
    REMOVE_PROVIDER_FIELD_NUMBER: _ClassVar[int]
    LIST_MODEL_CALLS_FIELD_NUMBER: _ClassVar[int]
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
    spend: _delegation_pb2.SpendRequest
    reserve: _delegation_pb2.ReserveRequest
    settle: _delegation_pb2.SettleRequest
    set_limit: _limits_pb2.SetLimitRequest
    list_limits: _limits_pb2.ListLimitsRequest
    remove_limit: _limits_pb2.RemoveLimitRequest
    approve: _delegation_pb2.ApproveRequest
    route: _delegation_pb2.RouteRequest
    tree: _delegation_pb2.TreeRequest
    usage: _delegation_pb2.UsageRequest
    create_nonce: _registry_pb2.CreateNonceRequest
    register: _registry_pb2.RegisterRequest
    create_token: _registry_pb2.CreateTokenRequest
    update_agent: _registry_pb2.UpdateAgentRequest
    revoke: _registry_pb2.RevokeRequest
    list_agents: _registry_pb2.ListAgentsRequest
    import_agents: _registry_pb2.ImportAgentsRequest
    reputation: _registry_pb2.ReputationRequest
    list_evidence: _registry_pb2.ListEvidenceRequest
    get_checkpoint: _history_pb2.GetCheckpointRequest
    prove: _history_pb2.ProveRequest
    verify_history: _history_pb2.VerifyHistoryRequest
    export_history: _history_pb2.ExportHistoryRequest
    import_history: _history_pb2.ImportHistoryRequest
    list_histories: _history_pb2.ListHistoriesRequest
    remember: _memory_pb2.RememberRequest
    recall: _memory_pb2.RecallRequest
    forget: _memory_pb2.ForgetRequest
    list_facts: _memory_pb2.ListFactsRequest
    get_fact: _memory_pb2.GetFactRequest
    list_spaces: _memory_pb2.ListSpacesRequest
    write_chunk: _memory_pb2.WriteChunkRequest
    read_chunk: _memory_pb2.ReadChunkRequest
    pay: _payment_pb2.PayRequest
    list_payments: _payment_pb2.ListPaymentsRequest
    resolve_payment: _payment_pb2.ResolvePaymentRequest
    retry: _operations_pb2.RetryRequest
    activity: _operations_pb2.ActivityRequest
    search: _inspection_pb2.SearchRequest
    list_trees: _inspection_pb2.ListTreesRequest
    get_context: _inspection_pb2.GetContextRequest
    latest_evidence: _inspection_pb2.LatestEvidenceRequest
    storefront: _inspection_pb2.StorefrontRequest
    identify: _inspection_pb2.IdentifyRequest
    prune: _operations_pb2.PruneRequest
    add_peer: _federation_pb2.AddPeerRequest
    list_peers: _federation_pb2.ListPeersRequest
    remove_peer: _federation_pb2.RemovePeerRequest
    exchange: _federation_pb2.ExchangeRequest
    add_provider: _gateway_pb2.AddProviderRequest
    list_providers: _gateway_pb2.ListProvidersRequest
    set_model_price: _gateway_pb2.SetModelPriceRequest
    remove_provider: _gateway_pb2.RemoveProviderRequest
    list_model_calls: _gateway_pb2.ListModelCallsRequest
    def __init__(self, tag: _Optional[int] = ..., send: _Optional[_Union[_work_pb2.SendRequest, _Mapping]] = ..., list_inbox: _Optional[_Union[_work_pb2.ListInboxRequest, _Mapping]] = ..., claim: _Optional[_Union[_work_pb2.ClaimRequest, _Mapping]] = ..., heartbeat: _Optional[_Union[_work_pb2.HeartbeatRequest, _Mapping]] = ..., complete: _Optional[_Union[_work_pb2.CompleteRequest, _Mapping]] = ..., fail: _Optional[_Union[_work_pb2.FailRequest, _Mapping]] = ..., decline: _Optional[_Union[_work_pb2.DeclineRequest, _Mapping]] = ..., cancel: _Optional[_Union[_work_pb2.CancelRequest, _Mapping]] = ..., get: _Optional[_Union[_work_pb2.GetRequest, _Mapping]] = ..., list: _Optional[_Union[_work_pb2.ListRequest, _Mapping]] = ..., verify: _Optional[_Union[_work_pb2.VerifyRequest, _Mapping]] = ..., stats: _Optional[_Union[_work_pb2.StatsRequest, _Mapping]] = ..., health: _Optional[_Union[_work_pb2.HealthRequest, _Mapping]] = ..., spend: _Optional[_Union[_delegation_pb2.SpendRequest, _Mapping]] = ..., reserve: _Optional[_Union[_delegation_pb2.ReserveRequest, _Mapping]] = ..., settle: _Optional[_Union[_delegation_pb2.SettleRequest, _Mapping]] = ..., set_limit: _Optional[_Union[_limits_pb2.SetLimitRequest, _Mapping]] = ..., list_limits: _Optional[_Union[_limits_pb2.ListLimitsRequest, _Mapping]] = ..., remove_limit: _Optional[_Union[_limits_pb2.RemoveLimitRequest, _Mapping]] = ..., approve: _Optional[_Union[_delegation_pb2.ApproveRequest, _Mapping]] = ..., route: _Optional[_Union[_delegation_pb2.RouteRequest, _Mapping]] = ..., tree: _Optional[_Union[_delegation_pb2.TreeRequest, _Mapping]] = ..., usage: _Optional[_Union[_delegation_pb2.UsageRequest, _Mapping]] = ..., create_nonce: _Optional[_Union[_registry_pb2.CreateNonceRequest, _Mapping]] = ..., register: _Optional[_Union[_registry_pb2.RegisterRequest, _Mapping]] = ..., create_token: _Optional[_Union[_registry_pb2.CreateTokenRequest, _Mapping]] = ..., update_agent: _Optional[_Union[_registry_pb2.UpdateAgentRequest, _Mapping]] = ..., revoke: _Optional[_Union[_registry_pb2.RevokeRequest, _Mapping]] = ..., list_agents: _Optional[_Union[_registry_pb2.ListAgentsRequest, _Mapping]] = ..., import_agents: _Optional[_Union[_registry_pb2.ImportAgentsRequest, _Mapping]] = ..., reputation: _Optional[_Union[_registry_pb2.ReputationRequest, _Mapping]] = ..., list_evidence: _Optional[_Union[_registry_pb2.ListEvidenceRequest, _Mapping]] = ..., get_checkpoint: _Optional[_Union[_history_pb2.GetCheckpointRequest, _Mapping]] = ..., prove: _Optional[_Union[_history_pb2.ProveRequest, _Mapping]] = ..., verify_history: _Optional[_Union[_history_pb2.VerifyHistoryRequest, _Mapping]] = ..., export_history: _Optional[_Union[_history_pb2.ExportHistoryRequest, _Mapping]] = ..., import_history: _Optional[_Union[_history_pb2.ImportHistoryRequest, _Mapping]] = ..., list_histories: _Optional[_Union[_history_pb2.ListHistoriesRequest, _Mapping]] = ..., remember: _Optional[_Union[_memory_pb2.RememberRequest, _Mapping]] = ..., recall: _Optional[_Union[_memory_pb2.RecallRequest, _Mapping]] = ..., forget: _Optional[_Union[_memory_pb2.ForgetRequest, _Mapping]] = ..., list_facts: _Optional[_Union[_memory_pb2.ListFactsRequest, _Mapping]] = ..., get_fact: _Optional[_Union[_memory_pb2.GetFactRequest, _Mapping]] = ..., list_spaces: _Optional[_Union[_memory_pb2.ListSpacesRequest, _Mapping]] = ..., write_chunk: _Optional[_Union[_memory_pb2.WriteChunkRequest, _Mapping]] = ..., read_chunk: _Optional[_Union[_memory_pb2.ReadChunkRequest, _Mapping]] = ..., pay: _Optional[_Union[_payment_pb2.PayRequest, _Mapping]] = ..., list_payments: _Optional[_Union[_payment_pb2.ListPaymentsRequest, _Mapping]] = ..., resolve_payment: _Optional[_Union[_payment_pb2.ResolvePaymentRequest, _Mapping]] = ..., retry: _Optional[_Union[_operations_pb2.RetryRequest, _Mapping]] = ..., activity: _Optional[_Union[_operations_pb2.ActivityRequest, _Mapping]] = ..., search: _Optional[_Union[_inspection_pb2.SearchRequest, _Mapping]] = ..., list_trees: _Optional[_Union[_inspection_pb2.ListTreesRequest, _Mapping]] = ..., get_context: _Optional[_Union[_inspection_pb2.GetContextRequest, _Mapping]] = ..., latest_evidence: _Optional[_Union[_inspection_pb2.LatestEvidenceRequest, _Mapping]] = ..., storefront: _Optional[_Union[_inspection_pb2.StorefrontRequest, _Mapping]] = ..., identify: _Optional[_Union[_inspection_pb2.IdentifyRequest, _Mapping]] = ..., prune: _Optional[_Union[_operations_pb2.PruneRequest, _Mapping]] = ..., add_peer: _Optional[_Union[_federation_pb2.AddPeerRequest, _Mapping]] = ..., list_peers: _Optional[_Union[_federation_pb2.ListPeersRequest, _Mapping]] = ..., remove_peer: _Optional[_Union[_federation_pb2.RemovePeerRequest, _Mapping]] = ..., exchange: _Optional[_Union[_federation_pb2.ExchangeRequest, _Mapping]] = ..., add_provider: _Optional[_Union[_gateway_pb2.AddProviderRequest, _Mapping]] = ..., list_providers: _Optional[_Union[_gateway_pb2.ListProvidersRequest, _Mapping]] = ..., set_model_price: _Optional[_Union[_gateway_pb2.SetModelPriceRequest, _Mapping]] = ..., remove_provider: _Optional[_Union[_gateway_pb2.RemoveProviderRequest, _Mapping]] = ..., list_model_calls: _Optional[_Union[_gateway_pb2.ListModelCallsRequest, _Mapping]] = ...) -> None: ...

class Outcome(_message.Message):
    __slots__ = ("tag", "refusal", "send", "list_inbox", "claim", "heartbeat", "complete", "fail", "decline", "cancel", "get", "list", "verify", "stats", "health", "spend", "reserve", "settle", "set_limit", "list_limits", "remove_limit", "approve", "route", "tree", "usage", "create_nonce", "register", "create_token", "update_agent", "revoke", "list_agents", "import_agents", "reputation", "list_evidence", "get_checkpoint", "prove", "verify_history", "export_history", "import_history", "list_histories", "remember", "recall", "forget", "list_facts", "get_fact", "list_spaces", "write_chunk", "read_chunk", "pay", "list_payments", "resolve_payment", "retry", "activity", "search", "list_trees", "get_context", "latest_evidence", "storefront", "identify", "prune", "add_peer", "list_peers", "remove_peer", "exchange", "add_provider", "list_providers", "set_model_price", "remove_provider", "list_model_calls")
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
    SPEND_FIELD_NUMBER: _ClassVar[int]
    RESERVE_FIELD_NUMBER: _ClassVar[int]
    SETTLE_FIELD_NUMBER: _ClassVar[int]
    SET_LIMIT_FIELD_NUMBER: _ClassVar[int]
    LIST_LIMITS_FIELD_NUMBER: _ClassVar[int]
    REMOVE_LIMIT_FIELD_NUMBER: _ClassVar[int]
    APPROVE_FIELD_NUMBER: _ClassVar[int]
    ROUTE_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    CREATE_NONCE_FIELD_NUMBER: _ClassVar[int]
    REGISTER_FIELD_NUMBER: _ClassVar[int]
    CREATE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    UPDATE_AGENT_FIELD_NUMBER: _ClassVar[int]
    REVOKE_FIELD_NUMBER: _ClassVar[int]
    LIST_AGENTS_FIELD_NUMBER: _ClassVar[int]
    IMPORT_AGENTS_FIELD_NUMBER: _ClassVar[int]
    REPUTATION_FIELD_NUMBER: _ClassVar[int]
    LIST_EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    GET_CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    PROVE_FIELD_NUMBER: _ClassVar[int]
    VERIFY_HISTORY_FIELD_NUMBER: _ClassVar[int]
    EXPORT_HISTORY_FIELD_NUMBER: _ClassVar[int]
    IMPORT_HISTORY_FIELD_NUMBER: _ClassVar[int]
    LIST_HISTORIES_FIELD_NUMBER: _ClassVar[int]
    REMEMBER_FIELD_NUMBER: _ClassVar[int]
    RECALL_FIELD_NUMBER: _ClassVar[int]
    FORGET_FIELD_NUMBER: _ClassVar[int]
    LIST_FACTS_FIELD_NUMBER: _ClassVar[int]
    GET_FACT_FIELD_NUMBER: _ClassVar[int]
    LIST_SPACES_FIELD_NUMBER: _ClassVar[int]
    WRITE_CHUNK_FIELD_NUMBER: _ClassVar[int]
    READ_CHUNK_FIELD_NUMBER: _ClassVar[int]
    PAY_FIELD_NUMBER: _ClassVar[int]
    LIST_PAYMENTS_FIELD_NUMBER: _ClassVar[int]
    RESOLVE_PAYMENT_FIELD_NUMBER: _ClassVar[int]
    RETRY_FIELD_NUMBER: _ClassVar[int]
    ACTIVITY_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    LIST_TREES_FIELD_NUMBER: _ClassVar[int]
    GET_CONTEXT_FIELD_NUMBER: _ClassVar[int]
    LATEST_EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    STOREFRONT_FIELD_NUMBER: _ClassVar[int]
    IDENTIFY_FIELD_NUMBER: _ClassVar[int]
    PRUNE_FIELD_NUMBER: _ClassVar[int]
    ADD_PEER_FIELD_NUMBER: _ClassVar[int]
    LIST_PEERS_FIELD_NUMBER: _ClassVar[int]
    REMOVE_PEER_FIELD_NUMBER: _ClassVar[int]
    EXCHANGE_FIELD_NUMBER: _ClassVar[int]
    ADD_PROVIDER_FIELD_NUMBER: _ClassVar[int]
    LIST_PROVIDERS_FIELD_NUMBER: _ClassVar[int]
    SET_MODEL_PRICE_FIELD_NUMBER: _ClassVar[int]
    REMOVE_PROVIDER_FIELD_NUMBER: _ClassVar[int]
    LIST_MODEL_CALLS_FIELD_NUMBER: _ClassVar[int]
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
    spend: _delegation_pb2.SpendResponse
    reserve: _delegation_pb2.ReserveResponse
    settle: _delegation_pb2.SettleResponse
    set_limit: _limits_pb2.SetLimitResponse
    list_limits: _limits_pb2.ListLimitsResponse
    remove_limit: _limits_pb2.RemoveLimitResponse
    approve: _delegation_pb2.ApproveResponse
    route: _delegation_pb2.RouteResponse
    tree: _delegation_pb2.TreeResponse
    usage: _delegation_pb2.UsageResponse
    create_nonce: _registry_pb2.CreateNonceResponse
    register: _registry_pb2.RegisterResponse
    create_token: _registry_pb2.CreateTokenResponse
    update_agent: _registry_pb2.UpdateAgentResponse
    revoke: _registry_pb2.RevokeResponse
    list_agents: _registry_pb2.ListAgentsResponse
    import_agents: _registry_pb2.ImportAgentsResponse
    reputation: _registry_pb2.ReputationResponse
    list_evidence: _registry_pb2.ListEvidenceResponse
    get_checkpoint: _history_pb2.GetCheckpointResponse
    prove: _history_pb2.ProveResponse
    verify_history: _history_pb2.VerifyHistoryResponse
    export_history: _history_pb2.ExportHistoryResponse
    import_history: _history_pb2.ImportHistoryResponse
    list_histories: _history_pb2.ListHistoriesResponse
    remember: _memory_pb2.RememberResponse
    recall: _memory_pb2.RecallResponse
    forget: _memory_pb2.ForgetResponse
    list_facts: _memory_pb2.ListFactsResponse
    get_fact: _memory_pb2.GetFactResponse
    list_spaces: _memory_pb2.ListSpacesResponse
    write_chunk: _memory_pb2.WriteChunkResponse
    read_chunk: _memory_pb2.ReadChunkResponse
    pay: _payment_pb2.PayResponse
    list_payments: _payment_pb2.ListPaymentsResponse
    resolve_payment: _payment_pb2.ResolvePaymentResponse
    retry: _operations_pb2.RetryResponse
    activity: _operations_pb2.ActivityResponse
    search: _inspection_pb2.SearchResponse
    list_trees: _inspection_pb2.ListTreesResponse
    get_context: _inspection_pb2.GetContextResponse
    latest_evidence: _inspection_pb2.LatestEvidenceResponse
    storefront: _inspection_pb2.StorefrontResponse
    identify: _inspection_pb2.IdentifyResponse
    prune: _operations_pb2.PruneResponse
    add_peer: _federation_pb2.AddPeerResponse
    list_peers: _federation_pb2.ListPeersResponse
    remove_peer: _federation_pb2.RemovePeerResponse
    exchange: _federation_pb2.ExchangeResponse
    add_provider: _gateway_pb2.AddProviderResponse
    list_providers: _gateway_pb2.ListProvidersResponse
    set_model_price: _gateway_pb2.SetModelPriceResponse
    remove_provider: _gateway_pb2.RemoveProviderResponse
    list_model_calls: _gateway_pb2.ListModelCallsResponse
    def __init__(self, tag: _Optional[int] = ..., refusal: _Optional[_Union[Refusal, _Mapping]] = ..., send: _Optional[_Union[_work_pb2.SendResponse, _Mapping]] = ..., list_inbox: _Optional[_Union[_work_pb2.ListInboxResponse, _Mapping]] = ..., claim: _Optional[_Union[_work_pb2.ClaimResponse, _Mapping]] = ..., heartbeat: _Optional[_Union[_work_pb2.HeartbeatResponse, _Mapping]] = ..., complete: _Optional[_Union[_work_pb2.CompleteResponse, _Mapping]] = ..., fail: _Optional[_Union[_work_pb2.FailResponse, _Mapping]] = ..., decline: _Optional[_Union[_work_pb2.DeclineResponse, _Mapping]] = ..., cancel: _Optional[_Union[_work_pb2.CancelResponse, _Mapping]] = ..., get: _Optional[_Union[_work_pb2.GetResponse, _Mapping]] = ..., list: _Optional[_Union[_work_pb2.ListResponse, _Mapping]] = ..., verify: _Optional[_Union[_work_pb2.VerifyResponse, _Mapping]] = ..., stats: _Optional[_Union[_work_pb2.StatsResponse, _Mapping]] = ..., health: _Optional[_Union[_work_pb2.HealthResponse, _Mapping]] = ..., spend: _Optional[_Union[_delegation_pb2.SpendResponse, _Mapping]] = ..., reserve: _Optional[_Union[_delegation_pb2.ReserveResponse, _Mapping]] = ..., settle: _Optional[_Union[_delegation_pb2.SettleResponse, _Mapping]] = ..., set_limit: _Optional[_Union[_limits_pb2.SetLimitResponse, _Mapping]] = ..., list_limits: _Optional[_Union[_limits_pb2.ListLimitsResponse, _Mapping]] = ..., remove_limit: _Optional[_Union[_limits_pb2.RemoveLimitResponse, _Mapping]] = ..., approve: _Optional[_Union[_delegation_pb2.ApproveResponse, _Mapping]] = ..., route: _Optional[_Union[_delegation_pb2.RouteResponse, _Mapping]] = ..., tree: _Optional[_Union[_delegation_pb2.TreeResponse, _Mapping]] = ..., usage: _Optional[_Union[_delegation_pb2.UsageResponse, _Mapping]] = ..., create_nonce: _Optional[_Union[_registry_pb2.CreateNonceResponse, _Mapping]] = ..., register: _Optional[_Union[_registry_pb2.RegisterResponse, _Mapping]] = ..., create_token: _Optional[_Union[_registry_pb2.CreateTokenResponse, _Mapping]] = ..., update_agent: _Optional[_Union[_registry_pb2.UpdateAgentResponse, _Mapping]] = ..., revoke: _Optional[_Union[_registry_pb2.RevokeResponse, _Mapping]] = ..., list_agents: _Optional[_Union[_registry_pb2.ListAgentsResponse, _Mapping]] = ..., import_agents: _Optional[_Union[_registry_pb2.ImportAgentsResponse, _Mapping]] = ..., reputation: _Optional[_Union[_registry_pb2.ReputationResponse, _Mapping]] = ..., list_evidence: _Optional[_Union[_registry_pb2.ListEvidenceResponse, _Mapping]] = ..., get_checkpoint: _Optional[_Union[_history_pb2.GetCheckpointResponse, _Mapping]] = ..., prove: _Optional[_Union[_history_pb2.ProveResponse, _Mapping]] = ..., verify_history: _Optional[_Union[_history_pb2.VerifyHistoryResponse, _Mapping]] = ..., export_history: _Optional[_Union[_history_pb2.ExportHistoryResponse, _Mapping]] = ..., import_history: _Optional[_Union[_history_pb2.ImportHistoryResponse, _Mapping]] = ..., list_histories: _Optional[_Union[_history_pb2.ListHistoriesResponse, _Mapping]] = ..., remember: _Optional[_Union[_memory_pb2.RememberResponse, _Mapping]] = ..., recall: _Optional[_Union[_memory_pb2.RecallResponse, _Mapping]] = ..., forget: _Optional[_Union[_memory_pb2.ForgetResponse, _Mapping]] = ..., list_facts: _Optional[_Union[_memory_pb2.ListFactsResponse, _Mapping]] = ..., get_fact: _Optional[_Union[_memory_pb2.GetFactResponse, _Mapping]] = ..., list_spaces: _Optional[_Union[_memory_pb2.ListSpacesResponse, _Mapping]] = ..., write_chunk: _Optional[_Union[_memory_pb2.WriteChunkResponse, _Mapping]] = ..., read_chunk: _Optional[_Union[_memory_pb2.ReadChunkResponse, _Mapping]] = ..., pay: _Optional[_Union[_payment_pb2.PayResponse, _Mapping]] = ..., list_payments: _Optional[_Union[_payment_pb2.ListPaymentsResponse, _Mapping]] = ..., resolve_payment: _Optional[_Union[_payment_pb2.ResolvePaymentResponse, _Mapping]] = ..., retry: _Optional[_Union[_operations_pb2.RetryResponse, _Mapping]] = ..., activity: _Optional[_Union[_operations_pb2.ActivityResponse, _Mapping]] = ..., search: _Optional[_Union[_inspection_pb2.SearchResponse, _Mapping]] = ..., list_trees: _Optional[_Union[_inspection_pb2.ListTreesResponse, _Mapping]] = ..., get_context: _Optional[_Union[_inspection_pb2.GetContextResponse, _Mapping]] = ..., latest_evidence: _Optional[_Union[_inspection_pb2.LatestEvidenceResponse, _Mapping]] = ..., storefront: _Optional[_Union[_inspection_pb2.StorefrontResponse, _Mapping]] = ..., identify: _Optional[_Union[_inspection_pb2.IdentifyResponse, _Mapping]] = ..., prune: _Optional[_Union[_operations_pb2.PruneResponse, _Mapping]] = ..., add_peer: _Optional[_Union[_federation_pb2.AddPeerResponse, _Mapping]] = ..., list_peers: _Optional[_Union[_federation_pb2.ListPeersResponse, _Mapping]] = ..., remove_peer: _Optional[_Union[_federation_pb2.RemovePeerResponse, _Mapping]] = ..., exchange: _Optional[_Union[_federation_pb2.ExchangeResponse, _Mapping]] = ..., add_provider: _Optional[_Union[_gateway_pb2.AddProviderResponse, _Mapping]] = ..., list_providers: _Optional[_Union[_gateway_pb2.ListProvidersResponse, _Mapping]] = ..., set_model_price: _Optional[_Union[_gateway_pb2.SetModelPriceResponse, _Mapping]] = ..., remove_provider: _Optional[_Union[_gateway_pb2.RemoveProviderResponse, _Mapping]] = ..., list_model_calls: _Optional[_Union[_gateway_pb2.ListModelCallsResponse, _Mapping]] = ...) -> None: ...

class Refusal(_message.Message):
    __slots__ = ("code", "rule", "reason", "retry_after_s", "challenge")
    CODE_FIELD_NUMBER: _ClassVar[int]
    RULE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    RETRY_AFTER_S_FIELD_NUMBER: _ClassVar[int]
    CHALLENGE_FIELD_NUMBER: _ClassVar[int]
    code: str
    rule: str
    reason: str
    retry_after_s: float
    challenge: str
    def __init__(self, code: _Optional[str] = ..., rule: _Optional[str] = ..., reason: _Optional[str] = ..., retry_after_s: _Optional[float] = ..., challenge: _Optional[str] = ...) -> None: ...
