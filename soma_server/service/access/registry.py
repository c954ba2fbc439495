"""Agents: their keys, their tokens and what they offer."""

import hmac
import os
import secrets
from dataclasses import replace
from typing import Any, Literal

from soma import limits, signing
from soma.accounting import money, payments
from soma.names import agent_name, fold, label
from soma.refusal import Code, Refusal, invalid, quoted
from soma.v1 import registry_pb2 as pb
from soma.wire.mapping import to_json
from soma.work.agents import Agent, proof_bytes, registrable
from soma.work.lifecycle import State
from soma_server.service import access
from soma_server.service.access import authentication
from soma_server.service.engine import views
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Deferred, Wait, handles
from soma_server.service.engine.node import Node
from soma_server.service.engine.snapshot import Snapshot, from_snapshot

NONCE_S = 300
PROVED_TOKEN_S = 86_400
MAX_DESCRIPTION = 1024


def _nonce_seal(node: Node, body: str) -> str:
    return hmac.new(node.key.seed, f"nonce {body}".encode(), "sha256").hexdigest()[:32]


@handles("create_nonce", access.key_proof, writes=False)
def create_nonce(batch: Batch, call: Call[pb.CreateNonceRequest]) -> pb.CreateNonceResponse:
    # A nonce carries a MAC and is not stored, so that strangers cannot fill the store with them.
    expires_at = int(batch.now) + NONCE_S
    body = f"{expires_at}.{os.urandom(12).hex()}"
    return pb.CreateNonceResponse(
        nonce=f"{body}.{_nonce_seal(batch.node, body)}",
        hub_key=batch.node.key.public_key,
        expires_at=expires_at,
    )


def use_nonce(batch: Batch, nonce: str) -> None:
    """Marks a nonce as used. Refuses one that is forged, expired or already used."""
    body, _, seal = nonce.rpartition(".")
    if not hmac.compare_digest(seal.encode(), _nonce_seal(batch.node, body).encode()):
        raise Refusal(Code.UNAUTHENTICATED, "nonce", "this hub did not give it out")
    expires_at = int(body.partition(".")[0])
    if expires_at <= batch.now or batch.tx.agents.is_used(nonce):
        raise Refusal(Code.UNAUTHENTICATED, "nonce", "it is used or has lapsed; ask for another")
    # Kept for a day more, in case the clock steps back.
    batch.tx.agents.use(nonce, expires_at, batch.now - 86_400)


def _take_proof(
    batch: Batch, request: Any, purpose: Literal["register", "token"], name: str, key: str
) -> None:
    data = proof_bytes(purpose, batch.node.key.public_key, name, request.nonce)
    if not signing.signed_by(data, request.signature, key):
        whose = f"the registered key of {quoted(name)}" if purpose == "token" else "that key"
        raise Refusal(Code.UNAUTHENTICATED, "proof", f"the signature is no proof of {whose}")
    use_nonce(batch, request.nonce)


def _new_token(batch: Batch, name: str, ttl_s: float | None) -> dict[str, Any]:
    token = f"soma_{secrets.token_urlsafe(32)}"
    expires_at = None if ttl_s is None else batch.now + ttl_s
    batch.tx.agents.add_token(authentication.token_digest(token), name, expires_at, batch.now)
    return {"token": token, "expires_at": expires_at}


def _end_tokens(batch: Batch, name: str) -> None:
    batch.tx.agents.end_tokens(name)
    # Its schedules stop too, since a stolen token may have made them.
    batch.tx.schedules.stop_all_of(name, "stopped: its creator's tokens were ended")
    authentication.forget_callers(batch)
    # What its running work then meets is not that work's fault.
    batch.flush()
    for stored in batch.tx.queue.held_by(name):
        record = batch.adopt(stored)
        if record.status is State.CLAIMED:
            record.tokens_revoked = True
            batch.save(record)


def _offer(node: Node, request: Any) -> dict[str, Any]:
    """What a request says that an agent offers, as fields of `Agent`."""
    stated = {field.name for field, _ in request.ListFields()}
    offer: dict[str, Any] = {}
    if stated & {"capabilities", "no_capabilities"}:
        limits.within("the number of capabilities", len(request.capabilities), 0, limits.MAX_LIST)
        offer["capabilities"] = sorted(
            {fold(label("a capability", c)) for c in request.capabilities}
        )
    if "cost_per_call" in stated:
        limits.within("cost_per_call", request.cost_per_call, 0, limits.MAX_USD)
        offer["cost"] = money.charge(request.cost_per_call)
    if "description" in stated:
        offer["description"] = limits.short("description", request.description, MAX_DESCRIPTION)
    if "wallet" in stated:
        offer["wallet"] = payments.wallet(request.wallet)
        if offer["wallet"] and node.settings.x402:
            _check_spelling(offer["wallet"])
    return offer


def _check_spelling(wallet: str) -> None:
    """Refuses a wallet address whose EIP-55 checksum fails, since money sent there is lost."""
    from eth_utils.address import is_checksum_address, is_checksum_formatted_address

    if is_checksum_formatted_address(wallet) and not is_checksum_address(wallet):
        raise invalid("wallet", f"{wallet} fails its checksum, so it is mistyped")


def shown(agent: Agent) -> pb.Agent:
    return pb.Agent(
        name=agent.name,
        public_key=agent.public_key,
        capabilities=agent.capabilities,
        cost_per_call=money.usd(agent.cost),
        description=agent.description,
        wallet=agent.wallet,
        revoked=agent.revoked,
        old_keys=agent.old_keys,
        last_seen=agent.last_seen,
    )


def _retired(agent: Agent, now: float, *, revoked: bool) -> list[dict[str, Any]]:
    """The agent's old keys, with its current one among them."""
    current = {"public_key": agent.public_key, "retired_at": now, "revoked": revoked}
    return [*agent.old_keys, current] if agent.public_key else agent.old_keys


def _registered(batch: Batch, name: str) -> Agent:
    agent = batch.agent(name)
    if not agent.registered:
        raise Refusal(Code.NOT_FOUND, "agent", f"{quoted(name)} is not registered")
    return agent


@handles("register", access.registrant, prepare=_offer)
def register(batch: Batch, call: Call[pb.RegisterRequest]) -> pb.RegisterResponse:
    request = call.request
    known, key = batch.agent(registrable(request.agent)), signing.plain_key(request.public_key)
    rotating = known.public_key not in ("", key)
    if rotating and not request.rotate:
        detail = f"{quoted(known.name)} is registered with another key; rotate it to replace that"
        raise Refusal(Code.DUPLICATE, "agent", detail)
    if any(old["public_key"] == key for old in known.old_keys):
        raise Refusal(
            Code.FORBIDDEN, "key", "this key was retired, and cannot return; make a new one"
        )
    _take_proof(batch, request, "register", known.name, key)
    agent = replace(known, registered=True, revoked=False, public_key=key, **call.prepared)
    if rotating:
        agent.old_keys = _retired(known, batch.now, revoked=False)
        _end_tokens(batch, agent.name)
    batch.register(agent)
    return pb.RegisterResponse(agent=shown(agent), **_new_token(batch, agent.name, PROVED_TOKEN_S))


@handles("create_token", access.token_grant, writes=False)
def create_token(batch: Batch, call: Call[pb.CreateTokenRequest]) -> pb.CreateTokenResponse:
    request = call.request
    agent = batch.agent(registrable(request.agent))
    ttl_s: float | None = PROVED_TOKEN_S if request.signature else None
    if request.HasField("ttl_s"):
        ttl_s = limits.seconds("ttl_s", request.ttl_s, limits.MAX_TTL_S)
    if request.signature:
        _take_proof(batch, request, "token", agent.name, agent.public_key)
    elif agent.revoked or not agent.registered:
        batch.register(replace(agent, registered=True, revoked=False))
    return pb.CreateTokenResponse(**_new_token(batch, agent.name, ttl_s))


@handles("update_agent", access.agent, prepare=_offer)
def update_agent(batch: Batch, call: Call[pb.UpdateAgentRequest]) -> pb.UpdateAgentResponse:
    agent = replace(_registered(batch, call.agent), **call.prepared)
    batch.register(agent)
    return pb.UpdateAgentResponse(agent=shown(agent))


@handles("revoke", access.agent)
def revoke(batch: Batch, call: Call[pb.RevokeRequest]) -> pb.RevokeResponse:
    agent = _registered(batch, call.agent)
    _end_tokens(batch, agent.name)
    if not call.request.tokens_only:
        old_keys = _retired(agent, batch.now, revoked=True)
        agent = replace(agent, revoked=True, public_key="", old_keys=old_keys)
        batch.register(agent)
    return pb.RevokeResponse(agent=shown(agent))


@handles("list_agents", access.anyone)
def list_agents(batch: Batch, call: Call[pb.ListAgentsRequest]) -> Deferred | Wait:
    request, limit = call.request, views.page_limit(call.request)
    only, capability = (
        request.agent and agent_name("agent", request.agent),
        fold(request.capability),
    )

    def read(view: Snapshot) -> pb.ListAgentsResponse:
        most = 2**31 if capability else limit + 1
        known = [view.agent(only)] if only else view.tx.agents.registered(request.cursor, most)
        found = [
            a for a in known if a.registered and (not capability or capability in a.capabilities)
        ]
        page = pb.ListAgentsResponse(agents=map(shown, found[:limit]), more=len(found) > limit)
        page.cursor = page.agents[-1].name if page.agents else request.cursor
        return page

    return from_snapshot(batch, call, read)


def _read_agent(node: Node, stated: pb.Agent) -> Agent:
    for old in stated.old_keys:
        old.public_key = signing.plain_key(old.public_key)
        limits.seconds("retired_at", old.retired_at, limits.MAX_UNIX_S)
    key = stated.public_key and not stated.revoked and signing.plain_key(stated.public_key)
    return Agent(
        registrable(stated.name),
        registered=True,
        revoked=stated.revoked,
        public_key=key or "",
        old_keys=[to_json(old) for old in stated.old_keys],
        **_offer(node, stated),
    )


def _read_agents(node: Node, request: pb.ImportAgentsRequest) -> list[Agent]:
    agents = []
    for number, stated in enumerate(request.agents, 1):
        try:
            agents.append(_read_agent(node, stated))
        except Refusal as refusal:
            detail = refusal.reason.removeprefix(f"{refusal.rule}: ")
            raise Refusal(refusal.code, refusal.rule, f"item {number}: {detail}") from None
    return agents


@handles("import_agents", access.operator, prepare=_read_agents)
def import_agents(batch: Batch, call: Call[pb.ImportAgentsRequest]) -> pb.ImportAgentsResponse:
    response = pb.ImportAgentsResponse()
    for stated in call.prepared:
        known = batch.agent(stated.name)
        agent = replace(stated, last_seen=known.last_seen)
        if known.registered:
            if known.public_key != agent.public_key:
                response.conflicts.append(agent.name)
                continue
            agent.old_keys, agent.revoked = known.old_keys, known.revoked
            if call.request.only_new or agent == known:
                continue
        batch.register(agent)
        response.imported.append(agent.name)
    return response
