"""Who may do what. Every call through every transport passes here, and nowhere else is it decided.

A handler names one of the rules below. The rule refuses the call, or sets `call.agent` to the
name under which it acts.
"""

import hashlib
import hmac
from collections.abc import Iterator
from typing import Any, Protocol

from soma.names import ANONYMOUS, ANYONE, OPERATOR_NAME, agent_name
from soma.refusal import Code, Refusal, invalid, quoted
from soma.v1 import envelope_pb2
from soma.wire.rpc import Rpc
from soma.work import leases, router
from soma.work.agents import Agent
from soma.work.lifecycle import State
from soma.work.record import Record
from soma_server.service.access.pins import Pins
from soma_server.service.access.rate_limit import RateLimit
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import HANDLERS, Call, Caller, Credential, Handler
from soma_server.service.engine.node import Node
from soma_server.settings import Profile
from soma_server.store import Transaction

OPERATOR = Caller(operator=True)
STRANGER = Caller()


def token_digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()


def _unauthenticated(detail: str) -> Refusal:
    return Refusal(Code.UNAUTHENTICATED, "token", detail)


def check_entry(node: Node, rpc: Rpc | None, credential: Credential) -> None:
    """What can be refused before a request is even read. `rpc` is None for any other route."""
    managed = node.settings.profile is Profile.MANAGED
    if not (managed or credential.outsider):
        return
    if managed and not node.operator_tokens:
        raise _unauthenticated(
            "this hub is managed and has no SOMA_TOKEN, so it refuses everything"
        )
    needs_token = rpc is None or HANDLERS[rpc].access not in (key_proof, token_grant, peer)
    if needs_token and not (credential.token or credential.embedded):
        advice = "give a token in SOMA_TOKEN, or as 'Authorization: Bearer'"
        if managed:
            raise _unauthenticated(f"this hub is managed; {advice}")
        advice += ", or start the hub with that user in SOMA_ALLOWED_USERS"
        raise _unauthenticated(f"{credential.outsider}; {advice}")


def admit(node: Node, call: Call[Any]) -> None:
    """Runs once for each call, before any work is done for it."""
    credential, profile = call.credential, node.settings.profile
    if profile is Profile.MANAGED or credential.outsider:
        check_entry(node, call.rpc, credential)
    elif profile is Profile.PUBLIC and not (credential.embedded or credential.continuing):
        node.part(RateLimit).count(credential.address)


def _identify(batch: Batch, credential: Credential) -> Caller | None:
    """None for a token that is not good."""
    if not credential.token:
        return OPERATOR if credential.embedded else STRANGER
    digest = token_digest(credential.token)
    if any(hmac.compare_digest(digest, token_digest(t)) for t in batch.node.operator_tokens):
        return OPERATOR
    name = batch.tx.agents.bearer_of(digest, batch.now)
    return None if name is None else Caller(name=name)


def _limited(batch: Batch, caller: Caller, agent: str) -> Caller:
    """The caller with no more rights than that agent has, and with none that it lacked."""
    name = agent_name("agent", agent)
    if caller.operator:
        if batch.agent(name).revoked:
            raise _revoked(name)
        return Caller(name=name)
    if caller.name not in ("", name):
        raise _acts_only_as(caller.name, name)
    return caller if caller.name else Caller(only=name)


def _acts_only_as(own: str, name: str) -> Refusal:
    detail = f"this caller acts only as {quoted(own)}, not as {quoted(name)}"
    return Refusal(Code.FORBIDDEN, "identity", detail)


def _revoked(name: str) -> Refusal:
    detail = f"{quoted(name)} is revoked; the operator lets it back in with a new token"
    return Refusal(Code.FORBIDDEN, "agent", detail)


def forget_callers(batch: Batch) -> None:
    """After tokens were ended, so that later calls of the same batch feel it."""
    batch.callers.clear()


def authorize(batch: Batch, call: Call[Any], handler: Handler) -> None:
    """Runs each time that a call is decided, so a waiting call loses a revoked token's rights."""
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
        proving = handler.access in (key_proof, peer) or (
            handler.access is token_grant and call.request.signature
        )
        if not proving:
            raise _unauthenticated("the token is unknown, lapsed or revoked")
    call.caller = caller or STRANGER
    node = batch.node
    if node.plugins.problems and handler.writes and node.settings.profile is Profile.MANAGED:
        detail = "a plugin did not load, so this managed hub refuses writes; see /healthz"
        raise Refusal(Code.UNAVAILABLE, "plugin", detail)
    handler.access(batch, call)


class Directory(Protocol):
    """A batch, or a snapshot."""

    node: Node
    tx: Transaction

    def agent(self, name: str) -> Agent: ...

    def find(self, id: str) -> Record | None: ...


def acts_as(view: Directory, caller: Caller, name: str) -> bool:
    if caller.operator or caller.name:
        return caller.operator or caller.name == name
    return caller.only in ("", name) and "@" not in name and not view.agent(name).registered


def ancestors(view: Directory, record: Record) -> Iterator[Record]:
    while record.parent_id and (parent := view.find(record.parent_id)):
        yield (record := parent)


def is_hidden_on_public_node(view: Directory, record: Record) -> bool:
    """Whether a public node must hide it: a hub of another profile put it in the same store."""
    if view.node.settings.profile is not Profile.PUBLIC:
        return False
    envelope = envelope_pb2.Envelope.FromString(view.tx.queue.body(record))
    return envelope.visibility != envelope_pb2.VISIBILITY_PUBLIC


def _is_able(view: Directory, name: str, record: Record) -> bool:
    """Whether an agent passes the router's filters."""
    if record.ledger is None:
        return True
    ledgers = [each.ledger for each in (record, *ancestors(view, record)) if each.ledger]
    try:
        router.check_able(view.agent(name), ledgers)
    except Refusal:
        return False
    return True


def _is_between_registered(view: Directory, record: Record) -> bool:
    """Whether both parties are registered. A caller with no token then has no say in the work."""
    executor = record.holder if record.addressee == ANYONE else record.addressee
    return all(name and view.agent(name).registered for name in (record.sender, executor))


def may_read(view: Directory, caller: Caller, record: Record) -> bool:
    """True of whoever sent it, was sent it, worked on it or may claim it, or oversees it."""
    if caller.operator:
        return True
    if view.node.settings.profile is Profile.PUBLIC:
        return not is_hidden_on_public_node(view, record)
    names = [record.sender, record.holder, *(attempt.agent for attempt in record.ended)]
    if record.addressee != ANYONE:
        names.append(record.addressee)
    elif record.status is State.QUEUED and _is_able(view, caller.name, record):
        return True
    if any(name and acts_as(view, caller, name) for name in names):
        return True
    if not caller.name and _is_between_registered(view, record):
        return False
    return any(
        name and acts_as(view, caller, name)
        for above in ancestors(view, record)
        for name in (above.sender, above.holder)
    )


def may_watch(view: Directory, caller: Caller, name: str) -> bool:
    """Whether it may see how much work an agent has, and under which rules it was refused."""
    return view.node.settings.profile is Profile.PUBLIC or acts_as(view, caller, name)


def may_watch_peers(node: Node, caller: Caller) -> bool:
    return caller.operator or (node.settings.profile is Profile.LOCAL and not caller.name)


def sees_only_public(node: Node, caller: Caller = STRANGER) -> bool:
    """Whether the facts and artifacts that another profile left in the store are hidden from it."""
    return node.settings.profile is Profile.PUBLIC and not caller.operator


def _is_hidden(node: Node, tx: Transaction, ref: str) -> bool:
    return sees_only_public(node) and not tx.artifacts.is_public(ref)


def has_artifact(node: Node, tx: Transaction, name: str, ref: str) -> bool:
    """True of whoever stored an artifact or was sent it."""
    return tx.artifacts.has_reader(ref, name) and not _is_hidden(node, tx, ref)


def may_open(view: Directory, name: str, ref: str) -> bool:
    """True of whoever stored an artifact, was sent it, or may claim an envelope that carries it."""
    artifacts = view.tx.artifacts
    if _is_hidden(view.node, view.tx, ref):
        return False
    return artifacts.has_reader(ref, name) or any(
        (record := view.find(id)) and _may_take(view, name, record)
        for id in artifacts.on_offer_with(ref)
    )


def _may_take(view: Directory, name: str, record: Record) -> bool:
    if record.addressee != ANYONE or name in record.declined_by:
        return record.addressee == name
    return _is_able(view, name, record)


def oversees(call: Call[Any]) -> bool:
    """Whether the operator calls as itself. Under an agent's name, it has that one's rights."""
    return call.caller.operator and not call.request.agent


def actor(view: Directory, call: Call[Any]) -> str:
    """The name under which the history records a decision on an envelope.

    The operator decides under its own name, unless it gives one that any caller could use.
    """
    if not call.caller.operator:
        return call.agent
    return OPERATOR_NAME if oversees(call) or view.agent(call.agent).registered else call.agent


def _act_as(batch: Batch, call: Call[Any], name: str) -> None:
    caller = call.caller
    if not acts_as(batch, caller, name):
        if (own := caller.name or caller.only) not in ("", name):
            raise _acts_only_as(own, name)
        if "@" in name:
            detail = f"{quoted(name)} is a peer's agent, for which only the operator can act"
            raise Refusal(Code.UNAUTHENTICATED, "identity", detail)
        detail = f"{quoted(name)} is registered; send its token, which a proof of its key gets"
        raise Refusal(Code.UNAUTHENTICATED, "identity", detail)
    call.agent = name


def _check_not_revoked(batch: Batch, call: Call[Any]) -> None:
    """Its own tokens have ended, but its worker may have the operator's."""
    if call.caller.operator and batch.agent(call.agent).revoked:
        raise _revoked(call.agent)


def _named(call: Call[Any]) -> str:
    """The request's agent, else the token's, else nothing."""
    name = call.request.agent
    return agent_name("agent", name) if name else call.caller.name


def _record(batch: Batch, call: Call[Any], id: str) -> Record:
    record = batch.record(id)
    if not call.caller.operator and is_hidden_on_public_node(batch, record):
        if record.pruned:  # which erased its visibility too
            raise Refusal(Code.NOT_FOUND, "pruned", f"the contents of {record.id} were pruned")
        raise Refusal(Code.FORBIDDEN, "visibility", f"{record.id} is not public, and this node is")
    return record


def _visible(batch: Batch, call: Call[Any], id: str) -> Record:
    record = _record(batch, call, id)
    if not may_read(batch, call.caller, record):
        raise _private(call, record)
    return record


def _private(call: Call[Any], record: Record) -> Refusal:
    code = Code.FORBIDDEN if call.caller.name else Code.UNAUTHENTICATED
    return Refusal(code, "privacy", f"{record.id} is other agents' work; it takes their token")


def _worked_on(batch: Batch, call: Call[Any]) -> Record:
    """The record of a worker's call. A token learns nothing of work that is addressed to others."""
    record = _record(batch, call, call.request.id)
    if call.caller.name and record.recipient not in (call.caller.name, ANYONE):
        _visible(batch, call, record.id)
    if "@" in record.recipient:
        detail = f"{record.id} is for {quoted(record.recipient)}, so no agent here can work on it"
        raise Refusal(Code.FORBIDDEN, "addressee", detail)
    return record


# The rules.


def anyone(batch: Batch, call: Call[Any]) -> None:
    """Whoever the profile lets in."""


def key_proof(batch: Batch, call: Call[Any]) -> None:
    """Open even on a managed hub, since a proof is how an agent gets its token."""


def peer(batch: Batch, call: Call[Any]) -> None:
    """A pinned hub, with no token. The handler's `prepare` has checked its signature."""
    pin = batch.part(Pins).with_key(call.request.public_key)
    if pin is None:
        detail = f"this hub has not pinned the key {call.request.public_key}"
        raise Refusal(Code.UNAUTHENTICATED, "peer", detail)
    call.agent = pin.name


def token_grant(batch: Batch, call: Call[Any]) -> None:
    """The operator, or whoever brings a proof, which the handler checks."""
    if not call.request.signature:
        operator(batch, call)


def operator(batch: Batch, call: Call[Any]) -> None:
    if not call.caller.operator:
        if batch.node.settings.profile is Profile.PUBLIC:
            raise Refusal(Code.FORBIDDEN, "operator", "a public node has no operator's calls")
        code = Code.FORBIDDEN if call.caller.name else Code.UNAUTHENTICATED
        raise Refusal(code, "operator", f"this {call.rpc.name} takes the operator's token")


def agent(batch: Batch, call: Call[Any]) -> None:
    """The agent that the request names, or the operator for it."""
    name = _named(call)
    if not name:
        raise invalid("required", "agent is missing or empty")
    _act_as(batch, call, name)


def agent_or_anonymous(batch: Batch, call: Call[Any]) -> None:
    """As `agent`, but one that is left out is `anonymous`."""
    _act_as(batch, call, _named(call) or ANONYMOUS)


def own_rows(batch: Batch, call: Call[Any]) -> None:
    """As `agent`, but it may be left out. The handler then keeps to those that `acts_as` allows."""
    if _named(call):
        agent(batch, call)


def claimer(batch: Batch, call: Call[Any]) -> None:
    agent(batch, call)
    _check_not_revoked(batch, call)
    if call.request.HasField("id"):
        _worked_on(batch, call)


def holder(batch: Batch, call: Call[Any]) -> None:
    """The agent that holds the envelope, or would. The lease's own rules then apply to it."""
    record = _worked_on(batch, call)
    _act_as(batch, call, leases.acting_agent(record, _named(call), call.request.lease_token))
    _check_not_revoked(batch, call)


def reader(batch: Batch, call: Call[Any]) -> None:
    _visible(batch, call, call.request.id)


def context_reader(batch: Batch, call: Call[Any]) -> None:
    """Its sender or its last holder. An overseer may not read the facts and artifacts in it."""
    record = _visible(batch, call, call.request.id)
    parties = filter(None, (record.sender, record.holder))
    if not any(acts_as(batch, call.caller, name) for name in parties):
        code = Code.FORBIDDEN if call.caller.name else Code.UNAUTHENTICATED
        detail = f"the context of {record.id} is for its sender and the agent that claimed it"
        raise Refusal(code, "privacy", detail)


def prover(batch: Batch, call: Call[Any]) -> None:
    """Whoever may read the envelope. An imported history knows none of this hub's agents."""
    (operator if call.prepared else reader)(batch, call)


def _one_of(batch: Batch, call: Call[Any], record: Record, names: list[str], role: str) -> None:
    name = _named(call) or names[0]
    _act_as(batch, call, name)
    if name not in names:
        detail = f"only {role} may {call.rpc.name} {call.request.id}, and not {quoted(name)}"
        raise Refusal(Code.FORBIDDEN, "sender", detail)
    if not (call.caller.operator or call.caller.name) and _is_between_registered(batch, record):
        detail = f"{record.id} is between registered agents, so to {call.rpc.name} it takes a token"
        raise Refusal(Code.UNAUTHENTICATED, "privacy", detail)


def its_sender(batch: Batch, call: Call[Any]) -> None:
    record = _record(batch, call, call.request.id)
    _one_of(batch, call, record, [record.sender], "its sender")


def any_sender_above(batch: Batch, call: Call[Any]) -> None:
    record = _record(batch, call, call.request.id)
    senders = [record.sender, *(above.sender for above in ancestors(batch, record))]
    _one_of(batch, call, record, senders, "its sender or an ancestor's")


def root_sender(batch: Batch, call: Call[Any]) -> None:
    record = _record(batch, call, call.request.id)
    _one_of(batch, call, record, [_root(batch, record).sender], "the sender of its root")


def _root(view: Directory, record: Record) -> Record:
    return [record, *ancestors(view, record)][-1]


def denies_approval(batch: Batch, call: Call[Any], record: Record) -> bool:
    """Whether a decline answers a request for approval, in time or not, or is a worker's."""
    if leases.awaits_or_lacks_approval(record):
        return True
    approved = record.parent_id and record.ledger and record.ledger.approved
    if not approved or call.request.lease_token:
        return False
    return _named(call) in ("", _root(batch, record).sender)


def decliner(batch: Batch, call: Call[Any]) -> None:
    record = _record(batch, call, call.request.id)
    if denies_approval(batch, call, record):
        root_sender(batch, call)
        return
    holder(batch, call)
    # Or an agent could write into the history of `*` work that was never offered to it.
    if call.caller.operator or record.recipient != ANYONE or call.agent in record.declined_by:
        return
    if not may_read(batch, Caller(name=call.agent), record):
        raise _private(call, record)


def sender(batch: Batch, call: Call[Any]) -> None:
    """The envelope's sender. One that it leaves out is the token's agent or the parent's holder."""
    draft, caller = call.prepared, call.caller
    parent = _visible(batch, call, draft.parent_id) if draft.parent_id is not None else None
    name = draft.sender or caller.name or (parent and parent.holder) or ANONYMOUS
    # Elsewhere a signature proves nothing of who is calling: its recipient could replay it.
    signed_by_them = (
        draft.proven_key
        and caller in (STRANGER, Caller(only=name))
        and batch.node.settings.profile is Profile.LOCAL
        and draft.proven_key == batch.agent(name).public_key
    )
    if signed_by_them:
        call.agent = name
    else:
        _act_as(batch, call, name)


def registrant(batch: Batch, call: Call[Any]) -> None:
    """A free name is anyone's, except on a managed hub. The handler checks the proof."""
    request = call.request
    known = batch.agent(agent_name("agent", request.agent))
    call.agent = known.name
    if call.caller.operator or call.caller.name == known.name:
        return
    if batch.node.settings.profile is not Profile.MANAGED and not call.caller.name:
        if known.registered and known.public_key == request.public_key:
            return
        in_use = known.registered or known.last_seen or batch.tx.queue.is_addressed(known.name)
        if not in_use:
            return
        detail = f"the name {quoted(known.name)} is in use, so only the operator can register it"
        raise Refusal(Code.FORBIDDEN, "operator", detail)
    operator(batch, call)
