"""Add, list, price and remove model providers."""

from dataclasses import replace

from soma import limits
from soma.names import label
from soma.refusal import Code, Refusal, invalid
from soma.v1 import gateway_pb2 as pb
from soma_server.gateway.providers import Provider, provider_name, with_defaults
from soma_server.prices import OwnPrice
from soma_server.prices.own import MAX_MODEL_NAME
from soma_server.service import access
from soma_server.service.budgets.providers import Providers
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Deferred, Wait, handles
from soma_server.service.engine.node import Node
from soma_server.service.engine.snapshot import Snapshot, from_snapshot

# Every claim lists them all.
MAX_PROVIDERS = 100
MAX_PRICES = 1_000
MAX_SHARED_IDS = 1_000
MAX_ID = 512
MAX_RATE_USD = 1_000_000
MAX_TOKENS = 100_000_000
RECENT_HOURS = 24
_TOKEN_LIMITS = ("context", "max_output")


def _shown(provider: Provider) -> pb.Provider:
    return pb.Provider(
        name=provider.name,
        api=provider.api,
        base_url=provider.base_url,
        key_env=provider.key_env,
        key_set=provider.key_is_set,
        no_replay=provider.no_replay,
        shared_ids=sorted(provider.shared_ids),
        prices=[{"model": model, **price._asdict()} for model, price in provider.prices.items()],
    )


def _read_provider(node: Node, request: pb.AddProviderRequest) -> Provider:
    provider = with_defaults(request.name, request.api, request.base_url, request.key_env)
    limits.within("the length of shared_ids", len(request.shared_ids), 0, MAX_SHARED_IDS)
    shared = frozenset(label("a shared id", id, MAX_ID) for id in request.shared_ids)
    return replace(provider, no_replay=request.no_replay, shared_ids=shared)


@handles("add_provider", access.operator, prepare=_read_provider)
def add_provider(batch: Batch, call: Call[pb.AddProviderRequest]) -> pb.AddProviderResponse:
    wanted: Provider = call.prepared
    providers = batch.part(Providers)
    known = providers.named.get(wanted.name)
    if known is None:
        limits.within("the number of providers", len(providers.named) + 1, 1, MAX_PROVIDERS)
    elif known != wanted and not call.request.replace:
        reason = f"{wanted.name} is a provider with other settings; to change them, give --replace"
        raise Refusal(Code.DUPLICATE, "provider", reason)
    if known != wanted:
        batch.tx.providers.put(wanted)
        providers.refresh()
    return pb.AddProviderResponse(provider=_shown(providers.get(wanted.name)))


@handles("list_providers", access.operator)
def list_providers(batch: Batch, call: Call[pb.ListProvidersRequest]) -> Deferred | Wait:
    listed = pb.ListProvidersResponse(providers=map(_shown, batch.part(Providers).named.values()))
    first_hour = int(batch.now // 3600) - RECENT_HOURS + 1

    def read(view: Snapshot) -> pb.ListProvidersResponse:
        recent = view.tx.model_calls.outcomes(first_hour)
        for provider in listed.providers:
            if provider.name in recent:
                calls, (failed, at, status) = recent[provider.name]
                provider.recent.CopyFrom(
                    pb.RecentCalls(calls=calls, failed=failed, last_at=at, last_http_status=status)
                )
        return listed

    return from_snapshot(batch, call, read)


def _read_price(node: Node, request: pb.SetModelPriceRequest) -> OwnPrice | None:
    label("price.model", request.price.model, MAX_MODEL_NAME)
    if request.remove:
        return None
    stated = {field.name: value for field, value in request.price.ListFields()}
    del stated["model"]
    if not stated.keys() >= {"input", "output"}:
        raise invalid("required", "a price needs both input and output, in USD a million tokens")
    for name, value in stated.items():
        low, high = (1, MAX_TOKENS) if name in _TOKEN_LIMITS else (0, MAX_RATE_USD)
        limits.within(f"price.{name}", value, low, high)
    return OwnPrice(**stated)


@handles("set_model_price", access.operator, prepare=_read_price)
def set_model_price(batch: Batch, call: Call[pb.SetModelPriceRequest]) -> pb.SetModelPriceResponse:
    providers, model = batch.part(Providers), call.request.price.model
    provider = providers.get(provider_name(call.request.provider))
    if call.prepared and model not in provider.prices:
        limits.within("the number of a provider's prices", len(provider.prices) + 1, 1, MAX_PRICES)
    batch.tx.providers.set_price(provider.name, model, call.prepared)
    providers.refresh()
    return pb.SetModelPriceResponse(provider=_shown(providers.get(provider.name)))


@handles("remove_provider", access.operator)
def remove_provider(
    batch: Batch, call: Call[pb.RemoveProviderRequest]
) -> pb.RemoveProviderResponse:
    providers, name = batch.part(Providers), provider_name(call.request.name)
    removed = name in providers.named
    batch.tx.providers.remove(name)
    providers.refresh()
    return pb.RemoveProviderResponse(removed=removed)
