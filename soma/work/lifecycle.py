"""The states of an envelope, and the only table of the moves between them."""

from enum import StrEnum


class State(StrEnum):
    HELD = "held"
    QUEUED = "queued"
    CLAIMED = "claimed"
    WAITING = "waiting"
    DONE = "done"
    FAILED = "failed"
    DECLINED = "declined"
    CANCELLED = "cancelled"
    EXPIRED = "expired"


class Move(StrEnum):
    SEND = "send"
    APPROVE = "approve"
    ROUTE = "route"
    CLAIM = "claim"
    # The envelope left for a peer, which holds it with no lease and alone decides how it ends.
    DISPATCH = "dispatch"
    COMPLETE = "complete"
    # Its holder gave up the lease until something happens, and then that happened.
    SUSPEND = "suspend"
    WAKE = "wake"
    # An attempt failed or lapsed, and the envelope may be tried again.
    FAIL = "fail"
    LAPSE = "lapse"
    # What held it back has ended: a back-off, its `not_before`, its order key or a budget.
    RELEASE = "release"
    GIVE_UP = "give_up"
    DECLINE = "decline"
    # One agent declined a `*` envelope, which stays open to the others.
    PASS = "pass"
    CANCEL = "cancel"
    EXPIRE = "expire"


MOVES: dict[State, dict[Move, State]] = {
    State.HELD: {
        Move.APPROVE: State.QUEUED,
        Move.DECLINE: State.DECLINED,
        Move.CANCEL: State.CANCELLED,
        Move.EXPIRE: State.EXPIRED,
    },
    State.QUEUED: {
        Move.ROUTE: State.QUEUED,
        Move.CLAIM: State.CLAIMED,
        Move.DISPATCH: State.CLAIMED,
        Move.COMPLETE: State.DONE,
        Move.RELEASE: State.QUEUED,
        Move.GIVE_UP: State.FAILED,
        Move.DECLINE: State.DECLINED,
        Move.PASS: State.QUEUED,
        Move.CANCEL: State.CANCELLED,
        Move.EXPIRE: State.EXPIRED,
    },
    State.CLAIMED: {
        Move.COMPLETE: State.DONE,
        Move.FAIL: State.QUEUED,
        Move.LAPSE: State.QUEUED,
        Move.SUSPEND: State.WAITING,
        Move.DECLINE: State.DECLINED,
        Move.PASS: State.QUEUED,
        Move.CANCEL: State.CANCELLED,
        # Only a peer's report makes these two moves.
        Move.GIVE_UP: State.FAILED,
        Move.EXPIRE: State.EXPIRED,
    },
    State.WAITING: {
        Move.WAKE: State.QUEUED,
        Move.GIVE_UP: State.FAILED,
        Move.CANCEL: State.CANCELLED,
        Move.EXPIRE: State.EXPIRED,
    },
    State.DONE: {},
    State.FAILED: {},
    State.DECLINED: {},
    State.CANCELLED: {},
    State.EXPIRED: {},
}

CLOSED = frozenset(state for state, moves in MOVES.items() if not moves)
