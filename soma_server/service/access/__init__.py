"""The access rules, which say who may call each operation through any transport.

A handler names one of them. The rule refuses the call, or sets `call.agent` to the name under which
it acts. `authentication` has found out by then who is calling.
"""

from typing import Any

from soma.names import ANONYMOUS, ANYONE, OPERATOR_NAME, agent_name
from soma.refusal import Code, Refusal, invalid, quoted
from soma.work import leases
from soma.work.questions import Question, no_such_question
from soma.work.record import Record
from soma.work.schedules import schedule_name
from soma_server.service.access import permissions, schedules
from soma_server.service.access.pins import Pins
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import STRANGER, Call, Caller
from soma_server.service.engine.directory import ancestors, root_of
from soma_server.settings import Profile


def act_as(batch: Batch, call: Call[Any], name: str) -> None:
    caller = call.caller
    if not permissions.acts_as(batch, caller, name):
        if (own := caller.name or caller.only) not in ("", name):
            raise permissions.acts_only_as(own, name)
        if "@" in name:
            detail = f"{quoted(name)} is a peer's agent, for which only the operator can act"
            raise Refusal(Code.UNAUTHENTICATED, "identity", detail)
        detail = (
            f"{quoted(name)} is registered; give the client its key, or send a token from"
            " `soma agents token`"
        )
        raise Refusal(Code.UNAUTHENTICATED, "identity", detail)
    call.agent = name


def _check_not_revoked(batch: Batch, call: Call[Any]) -> None:
    """Refuses the operator's token for a revoked agent, whose worker may be running with it."""
    if call.caller.operator and batch.agent(call.agent).revoked:
        raise permissions.revoked(call.agent)


def _named(call: Call[Any]) -> str:
    """Returns the agent that the request names, or else the token's, or else an empty string."""
    name = call.request.agent
    return agent_name("agent", name) if name else call.caller.name


def _record(batch: Batch, call: Call[Any], id: str) -> Record:
    record = batch.record(id)
    if not call.caller.operator and permissions.is_hidden_on_public_node(batch, record):
        if record.pruned:  # which erased its visibility too
            raise Refusal(Code.NOT_FOUND, "pruned", f"the contents of {record.id} were pruned")
        raise Refusal(Code.FORBIDDEN, "visibility", f"{record.id} is not public, and this node is")
    return record


def _visible(batch: Batch, call: Call[Any], id: str) -> Record:
    record = _record(batch, call, id)
    if not permissions.may_read(batch, call.caller, record):
        raise _private(call, record)
    return record


def _private(call: Call[Any], record: Record) -> Refusal:
    code = Code.FORBIDDEN if call.caller.name else Code.UNAUTHENTICATED
    return Refusal(code, "privacy", f"{record.id} is other agents' work; it takes their token")


def _worked_on(batch: Batch, call: Call[Any]) -> Record:
    """Returns the record that a worker's call is about.

    An agent with a token learns nothing of work that is addressed to others.
    """
    record = _record(batch, call, call.request.id)
    if call.caller.name and record.recipient not in (call.caller.name, ANYONE):
        _visible(batch, call, record.id)
    if "@" in record.recipient:
        detail = f"{record.id} is for {quoted(record.recipient)}, so no agent here can work on it"
        raise Refusal(Code.FORBIDDEN, "addressee", detail)
    return record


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
    act_as(batch, call, name)


def agent_or_anonymous(batch: Batch, call: Call[Any]) -> None:
    """As `agent`, but one that is left out is `anonymous`."""
    act_as(batch, call, _named(call) or ANONYMOUS)


def own_rows(batch: Batch, call: Call[Any]) -> None:
    """As `agent`, but it may be left out. The handler then filters its rows with `acts_as`."""
    if _named(call):
        agent(batch, call)


def claimer(batch: Batch, call: Call[Any]) -> None:
    agent(batch, call)
    _check_not_revoked(batch, call)
    if call.request.HasField("id"):
        _worked_on(batch, call)
    if call.request.below:
        _visible(batch, call, call.request.below)


def holder(batch: Batch, call: Call[Any]) -> None:
    """The agent that holds the envelope, or would. The lease's own rules then apply to it."""
    record = _worked_on(batch, call)
    act_as(batch, call, leases.acting_agent(record, _named(call), call.request.lease_token))
    _check_not_revoked(batch, call)


def reader(batch: Batch, call: Call[Any]) -> None:
    _visible(batch, call, call.request.id)


def _readable_question(batch: Batch, call: Call[Any]) -> Question:
    question = batch.tx.questions.get(call.request.question_id)
    if question is None:
        raise no_such_question(call.request.question_id)
    if not permissions.may_read_question(batch, call.caller, question):
        code = Code.FORBIDDEN if call.caller.name else Code.UNAUTHENTICATED
        raise Refusal(code, "privacy", f"{question.id} is other agents' work; it takes their token")
    return question


def question_reader(batch: Batch, call: Call[Any]) -> None:
    _readable_question(batch, call)


def question_lister(batch: Batch, call: Call[Any]) -> None:
    """Whoever may read the envelope, if one is named. The handler filters the questions."""
    if call.request.id:
        reader(batch, call)
    if call.request.agent or not call.request.id:
        own_rows(batch, call)


def answerer(batch: Batch, call: Call[Any]) -> None:
    """The question's addressee or the operator, and never its asker."""
    question = _readable_question(batch, call)
    name = _named(call) or call.caller.only
    if not name and (call.caller.operator or question.addressee == OPERATOR_NAME):
        operator(batch, call)
        return
    act_as(batch, call, name or question.addressee)
    _check_not_revoked(batch, call)
    if call.agent == question.asker:
        raise Refusal(
            Code.FORBIDDEN, "asker", f"{quoted(name)} asked {question.id}, so cannot answer"
        )
    if call.agent != question.addressee:
        detail = f"{question.id} is for {quoted(question.addressee)}, not {quoted(name)}"
        raise Refusal(Code.FORBIDDEN, "addressee", detail)


def context_reader(batch: Batch, call: Call[Any]) -> None:
    """Its sender or its last holder. An overseer may not read the facts and artifacts in it."""
    record = _visible(batch, call, call.request.id)
    parties = filter(None, (record.sender, record.holder))
    if not any(permissions.acts_as(batch, call.caller, name) for name in parties):
        code = Code.FORBIDDEN if call.caller.name else Code.UNAUTHENTICATED
        detail = f"the context of {record.id} is for its sender and the agent that claimed it"
        raise Refusal(code, "privacy", detail)


def prover(batch: Batch, call: Call[Any]) -> None:
    """Whoever may read the envelope. For an imported history, only the operator."""
    (operator if call.prepared else reader)(batch, call)


def _one_of(batch: Batch, call: Call[Any], record: Record, names: list[str], role: str) -> None:
    name = _named(call) or names[0]
    act_as(batch, call, name)
    if name not in names:
        detail = f"only {role} may {call.rpc.name} {call.request.id}, and not {quoted(name)}"
        raise Refusal(Code.FORBIDDEN, "sender", detail)
    if not (call.caller.operator or call.caller.name) and permissions.is_between_registered(
        batch, record
    ):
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
    _one_of(batch, call, record, [root_of(batch, record).sender], "the sender of its root")


def denies_approval(batch: Batch, call: Call[Any], record: Record) -> bool:
    """Whether a decline answers a request for approval, in time or not, or is a worker's."""
    if leases.awaits_or_lacks_approval(record):
        return True
    approved = record.parent_id and record.ledger and record.ledger.approved
    if not approved or call.request.lease_token:
        return False
    return _named(call) in ("", root_of(batch, record).sender)


def decliner(batch: Batch, call: Call[Any]) -> None:
    record = _record(batch, call, call.request.id)
    if denies_approval(batch, call, record):
        root_sender(batch, call)
        return
    holder(batch, call)
    # Or an agent could write into the history of `*` work that was never offered to it.
    if call.caller.operator or record.recipient != ANYONE or call.agent in record.declined_by:
        return
    if not permissions.may_read(batch, Caller(name=call.agent), record):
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
        act_as(batch, call, name)


def schedule_owner(batch: Batch, call: Call[Any]) -> None:
    """The operator, or the agent that made it. Schedules would evade a public node's rate limit."""
    if batch.node.settings.profile is Profile.PUBLIC:
        operator(batch, call)
    schedule = batch.tx.schedules.get(schedule_name(call.request.name))
    if schedule and not schedules.may_change(batch, call.caller, schedule):
        code = Code.FORBIDDEN if call.caller.name else Code.UNAUTHENTICATED
        detail = f"the schedule {quoted(schedule.name)} is another's; it takes its creator's token"
        raise Refusal(code, "schedule", detail)


def schedule_creator(batch: Batch, call: Call[Any]) -> None:
    """As `schedule_owner`, and able to act as the envelope's sender."""
    schedule_owner(batch, call)
    caller = call.caller
    act_as(batch, call, call.prepared.sender or caller.name or caller.only or ANONYMOUS)


def registrant(batch: Batch, call: Call[Any]) -> None:
    """Anyone may register an unused name, except on a managed hub.

    The handler checks the proof of the key.
    """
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
