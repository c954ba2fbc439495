"""The rules of suspending an envelope, and of the keys that its children keep across attempts."""

from soma import limits
from soma.work import leases
from soma.work.journal import check_room
from soma.work.lifecycle import Move, State
from soma.work.questions import Question
from soma.work.record import Exemption, Record


def check_suspend(record: Record, agent: str, token: str) -> None:
    leases.check_holder(record, agent, token, "suspend")
    count = sum(attempt.move == Move.SUSPEND for attempt in record.ended)
    check_room(record.id, "suspensions", count, limits.MAX_SUSPENSIONS)


def suspend(
    record: Record,
    by: str,
    now: float,
    *,
    children: int | None,
    question: Question | None,
    until: float | None,
    replay: bool,
) -> None:
    """Ends the run of a resumable record's holder. `children` is how many more must end."""
    journal = record.journal
    assert journal and record.holder
    journal.since, journal.until, journal.replay = now, until, replay
    journal.children_awaited = children or 0
    journal.question_id = question.id if question else ""
    expiry = question.expires_at if question else None
    times = [time for time in (until, expiry) if time is not None]
    journal.wake_at = min(times, default=None)
    # Work that was sent to `*` stays with the agent whose steps and state it has.
    record.mailbox = record.holder
    conditions = [
        "" if children is None else f"{children:,} of its children to end",
        "" if question is None else f"an answer to {question.id}",
        "" if until is None else f"{max(0, until - now):,.0f} s to pass",
    ]
    leases.note_end(record, Move.SUSPEND, Exemption.SUSPENDED)
    record.move(Move.SUSPEND, by, f"it waits for {', or '.join(filter(None, conditions))}")
    if children == 0:
        leases.wake(record, "its children have ended", now)
    elif question and not question.open:
        leases.wake(record, f"its question is {question.status}", now)
    leases.apply_timeouts(record, now)


def count_child_end(parent: Record, now: float) -> None:
    """Notes the end of a child that a waiting parent has named."""
    assert parent.journal
    parent.journal.children_awaited -= 1
    if not parent.journal.children_awaited:
        leases.wake(parent, "its children have ended", now)
        leases.apply_timeouts(parent, now)


def failures(record: Record) -> int:
    """How many attempts its holders have failed. A crash, a shutdown or a suspension is none."""
    return sum(
        attempt.move == Move.FAIL and attempt.exemption != Exemption.INTERRUPTED
        for attempt in record.ended
    )


def is_key_free(parent: Record, child: Record, failures_when_used: int) -> bool:
    """Whether a retry of the parent should send this keyed child's work again."""
    no_result = child.closed and child.status is not State.DONE
    return no_result and failures(parent) > failures_when_used
