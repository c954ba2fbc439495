"""What a hub keeps beside an envelope that records steps, asks, emits output or suspends."""

from dataclasses import dataclass

from soma import limits
from soma.refusal import Code, Refusal

# The names of events in the history.
STEP = "step"
OUTPUT = "output"
PROGRESS = "progress"

# Work that is never woken or claimed still ends, so that it holds no money for ever.
MAX_WAITING_S = 30 * 86_400
MIN_QUEUED_S = 7 * 86_400


@dataclass(slots=True)
class Journal:
    # How many of each it has, over all attempts, and their size in bytes.
    steps: int = 0
    questions: int = 0
    outputs: int = 0
    progress_events: int = 0
    size: int = 0
    # The last number that was given to a child's end, and to an event for a peer.
    child_ends: int = 0
    forwarded: int = 0

    # Once it is resumable: how long it may stay queued, in place of its time to live.
    queued_s: float = 0
    # When it last became queued or waiting.
    since: float = 0

    # The latest suspension. `wake_at` is the earlier of `until` and its question's expiry.
    children_awaited: int = 0
    question_id: str = ""
    until: float | None = None
    wake_at: float | None = None
    replay: bool = False

    @property
    def resumable(self) -> bool:
        """Whether it has suspended, asked, or recorded a step or a keyed child."""
        return self.queued_s > 0


def check_room(id: str, what: str, count: int, most: int) -> None:
    """Refuses one more of `what`, if the envelope has the most that it may."""
    if count >= most:
        detail = f"{id} has {most:,} {what}, which is the most; delegate the rest to children"
        raise Refusal(Code.TOO_LARGE, "limit", detail)


def check_size(id: str, journal: Journal, added: int) -> None:
    if journal.size + added > limits.MAX_JOURNAL:
        detail = (
            f"the steps, questions and output of {id} would pass {limits.MAX_JOURNAL:,} bytes;"
            " store large values as artifacts"
        )
        raise Refusal(Code.TOO_LARGE, "limit", detail)
