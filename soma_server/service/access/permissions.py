"""What a caller may see, and under which names it may act."""

from typing import Any

from soma.names import ANYONE, OPERATOR_NAME
from soma.refusal import Code, Refusal, quoted
from soma.v1 import envelope_pb2
from soma.work import router
from soma.work.lifecycle import State
from soma.work.questions import Question
from soma.work.record import Record
from soma_server.service.engine.calls import STRANGER, Call, Caller
from soma_server.service.engine.directory import Directory, ancestors
from soma_server.service.engine.node import Node
from soma_server.settings import Profile
from soma_server.store import Transaction


def acts_as(view: Directory, caller: Caller, name: str) -> bool:
    if caller.operator or caller.name:
        return caller.operator or caller.name == name
    return caller.only in ("", name) and "@" not in name and not view.agent(name).registered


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


def is_between_registered(view: Directory, record: Record) -> bool:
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
    if not caller.name and is_between_registered(view, record):
        return False
    return any(
        name and acts_as(view, caller, name)
        for above in ancestors(view, record)
        for name in (above.sender, above.holder)
    )


def decides_as(view: Directory, caller: Caller, record: Record, names: list[str]) -> bool:
    """Whether a call that names no agent may decide on a record as one of `names`."""
    if caller.operator or caller.name:
        return caller.operator or caller.name in names
    return acts_as(view, caller, names[0]) and not is_between_registered(view, record)


def answers_for(view: Directory, caller: Caller, addressee: str) -> bool:
    """Whether a caller may answer questions put to `addressee`. The operator may answer any."""
    return caller.operator if addressee == OPERATOR_NAME else acts_as(view, caller, addressee)


def may_read_question(view: Directory, caller: Caller, question: Question) -> bool:
    """Whether a caller may read a question's envelope, or is the question's addressee.

    An addressee need have no other part in the work, and sees nothing else of it.
    """
    record = view.find(question.envelope_id)
    if record is None or (not caller.operator and is_hidden_on_public_node(view, record)):
        return False
    return answers_for(view, caller, question.addressee) or may_read(view, caller, record)


def may_watch(view: Directory, caller: Caller, name: str) -> bool:
    """Whether a caller may see how much work an agent has, and which rules refused it."""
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


def acts_only_as(own: str, name: str) -> Refusal:
    detail = f"this caller acts only as {quoted(own)}, not as {quoted(name)}"
    return Refusal(Code.FORBIDDEN, "identity", detail)


def revoked(name: str) -> Refusal:
    detail = f"{quoted(name)} is revoked; the operator lets it back in with a new token"
    return Refusal(Code.FORBIDDEN, "agent", detail)
