"""The operator's limits on how much of an agent's work runs at once, and how often it starts."""

from dataclasses import dataclass

from soma.refusal import Code, Refusal, quoted
from soma.work.record import NEVER, Place, Reason

DEFAULT_RATE_PERIOD_S = 60.0


@dataclass(slots=True)
class WorkLimit:
    agent: str
    max_in_flight: int | None = None
    # How many holders have a place, and how many idle ones have asked for one again.
    in_flight: int = 0
    resuming: int = 0
    # No window of `rate_period_s` has more than `rate` starts.
    rate: int | None = None
    rate_period_s: float = DEFAULT_RATE_PERIOD_S
    # The number of the latest start that was counted against the rate.
    starts: int = 0
    # When a rate that is used up allows the next start.
    opens_at: float = NEVER

    @property
    def has_place(self) -> bool:
        """Whether an idle holder may go on."""
        return self.max_in_flight is None or self.in_flight < self.max_in_flight

    @property
    def is_full(self) -> bool:
        """Whether no place is left for a new claim. Holders that want theirs back come first."""
        most = self.max_in_flight
        return most is not None and self.in_flight + self.resuming >= most

    def is_too_soon(self, now: float) -> bool:
        return now < self.opens_at < NEVER

    def admits(self, now: float) -> bool:
        return not (self.is_full or self.is_too_soon(now))

    def count(self, place: str, change: int) -> None:
        if place == Place.RUNNING:
            self.in_flight += change
        elif place == Place.RESUMING:
            self.resuming += change

    def refusal(self, now: float) -> Refusal:
        """For a limit that does not admit a claim."""
        name = quoted(self.agent)
        if self.is_full:
            detail = f"{name} is at its limit of {self.max_in_flight:,} in flight"
            return Refusal(Code.RATE_LIMITED, Reason.MAX_IN_FLIGHT.value, detail)
        detail = f"{name} is at its limit of {self.rate:,} started in {self.rate_period_s:g} s"
        return Refusal(Code.RATE_LIMITED, Reason.RATE.value, detail, self.opens_at - now)
