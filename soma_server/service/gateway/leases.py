"""Adds the gateway's URLs and key to a claim, and finds the lease that a key belongs to."""

import hmac

from soma.refusal import Code, Refusal
from soma.v1 import gateway_pb2, work_pb2
from soma.work.lifecycle import State
from soma.work.record import Record
from soma_server.gateway.keys import Keys, Lease, bad_key
from soma_server.gateway.providers import SDKS
from soma_server.service.budgets.providers import Providers
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call
from soma_server.service.engine.node import Node
from soma_server.settings import Profile


def keys_of(node: Node) -> Keys:
    """For `Node.part`. Every hub on a store has the same signing key, and so the same keys."""
    return Keys(node.key.seed)


def check_has_gateway(node: Node) -> None:
    if node.settings.profile is Profile.PUBLIC:
        raise Refusal(Code.FORBIDDEN, "provider", "a public node has no model gateway")


def add_llm(
    batch: Batch,
    call: Call[work_pb2.ClaimRequest],
    record: Record,
    response: work_pb2.ClaimResponse,
) -> None:
    if batch.node.settings.profile is Profile.PUBLIC:
        return
    node, described = batch.node, batch.part(_descriptions)
    hub_url = node.settings.gateway_url or call.credential.hub_url
    if (terms := (batch.providers_version, hub_url)) not in described:
        described[terms] = _describe(batch, hub_url)
    response.llm.CopyFrom(described[terms])
    response.llm.key = node.part(keys_of).issue(record)


def _descriptions(batch: Batch) -> dict[tuple[int, str], gateway_pb2.Llm]:
    """For `Batch.part`. The claims of a batch differ only in their keys."""
    return {}


def _describe(batch: Batch, hub_url: str) -> gateway_pb2.Llm:
    llm, unset = gateway_pb2.Llm(), set()
    for name, provider in batch.part(Providers).named.items():
        sdk, api = SDKS[provider.api], llm.apis[name]
        api.name, api.base_url_env, api.key_env = provider.api, sdk.base_url_env, sdk.key_env
        unset |= {provider.key_env, sdk.key_env, *sdk.other_key_envs, *sdk.other_url_envs}
    llm.unset_env.extend(sorted(unset - {""}))
    if hub_url:
        add_base_urls(llm, hub_url)
    return llm


def add_base_urls(llm: gateway_pb2.Llm, hub_url: str) -> None:
    for name, api in llm.apis.items():
        llm.base_urls[name] = f"{hub_url}/llm/{name}{SDKS[api.name].suffix}"


def held_record(batch: Batch, lease: Lease) -> Record:
    """Returns the record that a key is for, and refuses unless the key's lease is live."""
    record = batch.find(lease.envelope_id)
    if record is None or not hmac.compare_digest(lease.tag, batch.node.part(keys_of).tag(record)):
        raise bad_key(f"this key's lease on {lease.envelope_id} has ended; stop working on it")
    if record.status is not State.CLAIMED:
        raise bad_key(f"this key's lease has ended, and {record.id} is {record.status}")
    if record.tokens_revoked:
        raise bad_key("the tokens of this key's agent were revoked")
    return record
