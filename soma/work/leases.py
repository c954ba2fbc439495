"""The rules of claims, attempts and time. Each refuses before it changes a record.

They expect a record that `apply_timeouts` has brought up to `now`, and a folded agent's name.
"""

from soma.names import ANYONE
from soma.refusal import Code, Refusal, invalid, quoted
from soma.work.lifecycle import Move, State
from soma.work.record import Ended, Event, Exemption, Reason, Record

DEFAULT_LEASE_S = 900.0
MAX_BACKOFF_S = 300.0
# Exempt attempts are limited too, so that work which is always interrupted still ends.
MAX_EXEMPT_ATTEMPTS = 20
LATE_RESULT = "late_result"
CANCEL_REQUEST = "cancel_request"


def apply_timeouts(record: Record, now: float) -> None:
    """Applies every timeout that is due: a lapsed lease, an expiry or the end of a back-off."""
    while (due := record.due_at) is not None and due <= now:
        if record.status is State.CLAIMED:
            _end_attempt(record, Move.LAPSE, f"its lease of {record.lease_s:g} s lapsed")
            _note_queued(record, now)
        elif record.status is State.WAITING and due < record.deadline:
            by_until = record.journal and record.journal.until == due
            wake(record, "its time has come" if by_until else "its question is expired", now)
        elif record.deadline <= now:
            record.move(Move.EXPIRE, reason=_why_expired(record))
        else:
            record.retry_at = None
            record.move(Move.RELEASE)


def _why_expired(record: Record) -> str:
    if record.ledger and record.ledger.mandate.get("expires_at") == record.deadline:
        return "its mandate ended"
    if not (record.journal and record.journal.resumable):
        return "its time to live ran out"
    if record.ledger and record.ledger.work_until == record.deadline:
        return "its payment's validity ended"
    days = (record.deadline - record.journal.since) / 86_400
    return f"it was {record.status} for {days:g} days"


def _note_queued(record: Record, now: float) -> None:
    if record.journal:
        record.journal.since = now


def wake(record: Record, reason: str, now: float) -> None:
    """Queues a waiting record again."""
    record.move(Move.WAKE, reason=reason)
    _note_queued(record, now)


def acting_agent(record: Record, agent: str, token: str) -> str:
    """Returns who is acting: the named agent, else the token's holder, else the addressee."""
    if agent:
        return agent
    if token and token != record.lease_token:
        for attempt in record.ended:
            if attempt.token == token:
                return attempt.agent
    if record.holder and record.addressee in (record.holder, ANYONE):
        return record.holder
    if record.addressee == ANYONE:
        raise invalid("required", f"agent is missing, and {record.id} has no holder or addressee")
    return record.addressee


def check_addressee(record: Record, agent: str) -> None:
    if record.addressee not in (agent, ANYONE):
        raise Refusal(
            Code.FORBIDDEN,
            "addressee",
            f"{record.id} is for {quoted(record.addressee)}, not {quoted(agent)}",
        )


def holds(record: Record, agent: str, token: str) -> bool:
    """Returns whether the caller made the latest claim, be it live or not."""
    if record.holder != agent:
        return False
    return token == record.lease_token if token else record.attempt == 1


def check_holder(record: Record, agent: str, token: str, action: str) -> None:
    """Refuses anyone but the holder of a live lease."""
    if not (record.status is State.CLAIMED and holds(record, agent, token)):
        raise not_holder(record, agent, token, action)


def not_holder(record: Record, agent: str, token: str, action: str) -> Refusal:
    """Returns the refusal for a caller who holds no live lease."""
    check_addressee(record, agent)
    replaced = token != record.lease_token and any(token == past.token for past in record.ended)
    if not record.attempt or (record.closed and not replaced):
        return record.wrong_state(action)
    if holds(record, agent, token):
        detail = f"the lease on {record.id} has ended, and it is {record.status}"
    elif record.holder == agent and not token:
        detail = f"{record.id} is on attempt {record.attempt}, so its lease_token is needed"
    elif record.holder == agent or any(agent == past.agent for past in record.ended):
        detail = f"{record.id} is on attempt {record.attempt}, under another lease; stop working"
    else:
        return Refusal(Code.FORBIDDEN, "holder", f"{quoted(agent)} does not hold {record.id}")
    return Refusal(Code.LEASE_LOST, "lease", detail)


def check_claimable(record: Record, agent: str, now: float) -> None:
    check_addressee(record, agent)
    record.allow(Move.CLAIM)
    if agent in record.declined_by:
        raise Refusal(Code.FORBIDDEN, "addressee", f"{quoted(agent)} has declined {record.id}")
    if record.retry_at is not None:
        wait, reason = record.retry_at - now, record.held_back
        if reason is Reason.ORDER_KEY:
            detail = f"{record.id} is behind earlier work with its order_key"
            raise Refusal(Code.WRONG_STATE, "order_key", detail)
        if reason is Reason.NOT_DUE:
            detail = f"{record.id} is not due for another {wait:,.1f} s"
            raise Refusal(Code.WRONG_STATE, "not_before", detail, retry_after_s=wait)
        detail = f"{record.id} failed, and can be claimed again in {wait:.1f} s"
        raise Refusal(Code.WRONG_STATE, "backoff", detail, retry_after_s=wait)


def claim(
    record: Record, agent: str, token: str, lease_s: float, now: float, *, by: str = ""
) -> None:
    """Starts an attempt on a record that passed `check_claimable`."""
    record.attempt += 1
    record.holder = agent
    record.lease_token = token
    record.claimed_at = now
    record.progress = None
    renew(record, lease_s, now)
    record.move(Move.CLAIM, by or agent)


def dispatch(record: Record, now: float) -> None:
    """Marks a record as handed to its peer. The peer has no lease, so no timeout applies."""
    record.attempt, record.holder, record.claimed_at = 1, record.recipient, now
    record.move(Move.DISPATCH, record.recipient)


def renew(record: Record, lease_s: float, now: float) -> None:
    record.lease_s, record.lease_extended_at = lease_s, None
    hold_until(record, now + lease_s)


def hold_until(record: Record, until: float) -> None:
    """Sets the end of a lease, early enough to leave time to settle its payment."""
    record.lease_until = until
    if record.ledger and record.ledger.work_until is not None:
        record.lease_until = min(record.lease_until, record.ledger.work_until)


def may_complete(record: Record, agent: str, token: str) -> bool:
    """Returns whether the caller is the holder, or a late holder with no claim since its own."""
    still_theirs = record.addressee in (agent, ANYONE) and agent not in record.declined_by
    live = record.status is State.CLAIMED
    gave_up = not live and bool(record.ended) and record.ended[-1].move == Move.SUSPEND
    return not (record.closed or gave_up) and holds(record, agent, token) and still_theirs


def complete(record: Record, by: str, result: str | None) -> None:
    record.move(Move.COMPLETE, by)
    record.result = result
    record.retry_at = None


def keep_late_result(record: Record, agent: str, token: str, result: str | None) -> None:
    """Records a result that came too late to count, at most once for each attempt."""
    for index, attempt in enumerate(record.ended):
        if _is_attempt(attempt, index, agent, token) and not attempt.output_kept:
            kept = attempt._replace(output_kept=True)
            record.ended = (*record.ended[:index], kept, *record.ended[index + 1 :])
            record.events.append(Event(LATE_RESULT, record.status, agent, index + 1, "", result))
            return


def attempt_of(record: Record, agent: str, token: str) -> int | None:
    """Returns the number of the attempt that the caller made, be it live or not."""
    if holds(record, agent, token):
        return record.attempt
    for index, attempt in enumerate(record.ended):
        if _is_attempt(attempt, index, agent, token):
            return index + 1
    return None


def has_failed(record: Record, agent: str, token: str) -> bool:
    return has_ended(record, agent, token, Move.FAIL)


def has_ended(record: Record, agent: str, token: str, move: Move) -> bool:
    """Returns whether a `fail` or a `suspend` by this caller is a repeat."""
    if record.status is State.CLAIMED and holds(record, agent, token):
        return False
    return bool(token or record.attempt == 1) and any(
        attempt.move == move and _is_attempt(attempt, index, agent, token)
        for index, attempt in enumerate(record.ended)
    )


def fail(
    record: Record,
    reason: str,
    now: float,
    *,
    retry_after_s: float | None,
    give_up: str = "",
    exemption: str = "",
    by: str = "",
) -> None:
    """Ends the attempt of a holder who passed `check_holder`. `give_up` says why none follows.

    `by` is whom the history names, if not the holder.
    """
    _end_attempt(record, Move.FAIL, reason or "no reason was given", give_up, exemption, by)
    _note_queued(record, now)
    if retry_after_s is None and record.ended[-1].exemption != Exemption.INTERRUPTED:
        failures = sum(
            attempt.move not in (Move.PASS, Move.SUSPEND)
            and attempt.exemption != Exemption.INTERRUPTED
            for attempt in record.ended
        )
        retry_after_s = min(2.0 ** (failures - 1), MAX_BACKOFF_S)
    if retry_after_s and not record.closed:
        record.retry_at = now + retry_after_s
    apply_timeouts(record, now)


def decline(record: Record, agent: str, token: str, reason: str, now: float, *, by: str) -> None:
    """Declines for `agent`. `by` is whom the history names."""
    if agent in record.declined_by:
        return  # This is a repeated call.
    check_addressee(record, agent)
    move = Move.PASS if record.recipient == ANYONE and not record.has_payee else Move.DECLINE
    record.allow(move)
    if record.status is State.CLAIMED:
        check_holder(record, agent, token, "decline")
        note_end(record, move)
        _note_queued(record, now)
    elif token and not holds(record, agent, token):
        raise not_holder(record, agent, token, "decline")
    record.declined_by += (agent,)
    if move is Move.PASS:
        record.mailbox, record.routing = ANYONE, None
    record.move(move, by, reason)
    apply_timeouts(record, now)


def awaits_or_lacks_approval(record: Record) -> bool:
    """Returns whether the envelope is held for approval, or was declined while it was held."""
    return record.status is State.HELD or (
        record.status is State.DECLINED and not record.declined_by
    )


def deny_approval(record: Record, agent: str, reason: str) -> None:
    if not awaits_or_lacks_approval(record):
        advice = "" if record.closed else "; cancel it to stop it"
        detail = f"cannot decline {record.id}: it was approved, and is {record.status}{advice}"
        raise Refusal(Code.WRONG_STATE, "state", detail)
    if record.status is State.HELD:  # Otherwise this is a repeated call.
        record.move(Move.DECLINE, agent, reason)


def cancel(record: Record, agent: str, reason: str) -> None:
    if record.status is State.CANCELLED:
        return  # This is a repeated call.
    if record.status is State.CLAIMED:
        if record.dispatched:
            request_cancel(record, agent, reason)
            return
        note_end(record, Move.CANCEL)
    record.move(Move.CANCEL, agent, reason)


def request_cancel(record: Record, agent: str, reason: str) -> None:
    """Records, once, a request that the peer cancel whatever of this work is still open."""
    if not is_cancel_requested(record):
        note_end(record, Move.CANCEL)
        record.note(CANCEL_REQUEST, agent, reason)


def is_cancel_requested(record: Record) -> bool:
    return record.dispatched and bool(record.ended)


def _is_attempt(attempt: Ended, index: int, agent: str, token: str) -> bool:
    return attempt.agent == agent and (attempt.token == token if token else index == 0)


def _attempts_used(record: Record) -> int:
    """Counts the attempts that count against `max_attempts`. Passing work on is not one."""
    return sum(attempt.move != Move.PASS and not attempt.exemption for attempt in record.ended)


def note_end(record: Record, move: Move, exemption: str = "") -> None:
    ended = Ended(record.lease_token or "", record.holder or "", move, exemption=exemption)
    record.ended += (ended,)
    record.tokens_revoked = False
    if record.ledger:
        record.ledger.refusal = ""


def _end_attempt(
    record: Record, move: Move, reason: str, give_up: str = "", exemption: str = "", by: str = ""
) -> None:
    if record.tokens_revoked:
        exemption = exemption or Exemption.TOKENS_REVOKED
    exempt = sum(past.exemption not in ("", Exemption.SUSPENDED) for past in record.ended)
    if give_up or exempt >= MAX_EXEMPT_ATTEMPTS:
        exemption = ""
    note_end(record, move, exemption)
    if exemption:
        reason = f"{reason} ({exemption}, so no attempt is used)"
    by = by or record.holder or ""
    record.move(move, by, reason)
    if give_up:
        record.move(Move.GIVE_UP, by, give_up)
    elif _attempts_used(record) >= record.max_attempts:
        record.move(Move.GIVE_UP, reason=f"no attempt is left of {record.max_attempts}")
