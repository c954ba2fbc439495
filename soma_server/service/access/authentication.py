"""Finds out who is calling, and then runs the handler's access rule."""

import hashlib
import hmac
from typing import Any

from soma.names import agent_name
from soma.refusal import Code, Refusal
from soma.wire.rpc import Rpc
from soma_server.service import access
from soma_server.service.access import permissions
from soma_server.service.access.rate_limit import RateLimit
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import OPERATOR, STRANGER, Call, Caller, Credential, Handler
from soma_server.service.engine.node import Node
from soma_server.service.engine.wiring import Catalog
from soma_server.settings import Profile


def token_digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()


def _unauthenticated(detail: str) -> Refusal:
    return Refusal(Code.UNAUTHENTICATED, "token", detail)


def check_entry(node: Node, rpc: Rpc | None, credential: Credential) -> None:
    """Refuses a missing token before the request is read. `rpc` is None for other routes."""
    managed = node.settings.profile is Profile.MANAGED
    if not (managed or credential.outsider):
        return
    if managed and not node.operator_tokens:
        raise _unauthenticated(
            "this hub is managed and has no SOMA_TOKEN, so it refuses everything"
        )
    tokenless = (access.key_proof, access.token_grant, access.peer)
    needs_token = rpc is None or node.provided(Catalog).handlers[rpc].access not in tokenless
    if needs_token and not (credential.token or credential.embedded):
        advice = "give a token in SOMA_TOKEN, or as 'Authorization: Bearer'"
        if managed:
            raise _unauthenticated(f"this hub is managed; {advice}")
        advice += ", or start the hub with that user in SOMA_ALLOWED_USERS"
        raise _unauthenticated(f"{credential.outsider}; {advice}")


def screen(node: Node, call: Call[Any]) -> None:
    """Checks a call's token and a public node's rate limit, once, before any other work."""
    credential, profile = call.credential, node.settings.profile
    if profile is Profile.MANAGED or credential.outsider:
        check_entry(node, call.rpc, credential)
    elif profile is Profile.PUBLIC and not (credential.embedded or credential.continuing):
        node.part(RateLimit).count(credential.address)


def _identify(batch: Batch, credential: Credential) -> Caller | None:
    """Returns the caller, or None if its token is unknown, lapsed or revoked."""
    if not credential.token:
        return OPERATOR if credential.embedded else STRANGER
    digest = token_digest(credential.token)
    if any(hmac.compare_digest(digest, token_digest(t)) for t in batch.node.operator_tokens):
        return OPERATOR
    name = batch.tx.agents.bearer_of(digest, batch.now)
    return None if name is None else Caller(name=name)


def _limited(batch: Batch, caller: Caller, agent: str) -> Caller:
    """Narrows a caller to the rights of one agent. It never gains a right that it lacked."""
    name = agent_name("agent", agent)
    if caller.operator:
        if batch.agent(name).revoked:
            raise permissions.revoked(name)
        return Caller(name=name)
    if caller.name not in ("", name):
        raise permissions.acts_only_as(caller.name, name)
    return caller if caller.name else Caller(only=name)


def forget_callers(batch: Batch) -> None:
    """Clears the batch's cache of callers, so that a revocation applies to its later calls."""
    batch.callers.clear()


def authorize(batch: Batch, call: Call[Any], handler: Handler) -> None:
    """Identifies the caller, and applies the handler's access rule.

    It runs each time that a call is decided, so a waiting call loses a revoked token's rights.
    """
    if handler.access is None:
        raise Refusal(Code.FORBIDDEN, "access", f"no rule says who may call {call.rpc.name}")
    try:
        caller = batch.callers[call.credential]
    except KeyError:
        caller = _identify(batch, call.credential)
        if caller is not None and call.credential.agent:
            caller = _limited(batch, caller, call.credential.agent)
        batch.callers[call.credential] = caller
    if caller is None:
        proving = handler.access in (access.key_proof, access.peer) or (
            handler.access is access.token_grant and call.request.signature
        )
        if not proving:
            raise _unauthenticated("the token is unknown, lapsed or revoked")
    call.caller = caller or STRANGER
    node = batch.node
    if node.plugins.problems and handler.writes and node.settings.profile is Profile.MANAGED:
        detail = "a plugin did not load, so this managed hub refuses writes; see /healthz"
        raise Refusal(Code.UNAVAILABLE, "plugin", detail)
    handler.access(batch, call)
