"""Who may make and change a schedule, and with whose rights it sends."""

from soma.refusal import Code, Refusal, quoted
from soma.work.schedules import Creator, Schedule
from soma_server.service.access import permissions
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import OPERATOR, STRANGER, Caller
from soma_server.service.engine.directory import Directory
from soma_server.settings import Profile


def may_change(view: Directory, caller: Caller, schedule: Schedule) -> bool:
    """What the operator made stays the operator's, even if it is sent in an agent's name."""
    if schedule.creator == Creator.OPERATOR:
        return caller.operator
    return permissions.acts_as(view, caller, schedule.sender)


def kind_of(caller: Caller) -> Creator:
    if caller.operator:
        return Creator.OPERATOR
    return Creator.AGENT if caller.name else Creator.STRANGER


def creator_of(schedule: Schedule) -> Caller:
    if schedule.creator == Creator.OPERATOR:
        return OPERATOR
    return Caller(name=schedule.sender) if schedule.creator == Creator.AGENT else STRANGER


def caller_of(batch: Batch, schedule: Schedule) -> Caller:
    """Returns the caller that a schedule sends as. Refuses once that one could not send."""
    sender = batch.agent(schedule.sender)
    if sender.revoked:
        raise permissions.revoked(sender.name)
    needs_token = sender.registered or batch.node.settings.profile is not Profile.LOCAL
    if needs_token and schedule.creator == Creator.STRANGER:
        detail = f"it was made with no token, and to send as {quoted(sender.name)} now takes one"
        raise Refusal(Code.FORBIDDEN, "schedule", f"{detail}; add it again")
    return creator_of(schedule)
