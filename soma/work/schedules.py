"""A schedule, its ticks, and the ids of its runs."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from hashlib import blake2b

from soma import limits
from soma.accounting.standing import time_zone
from soma.refusal import invalid, quoted

MAX_CRON = 256
MIN_EVERY_S = 1
# A clock that steps back further is taken to have been wrong before, and the ticks are planned
# again. After a smaller step, the schedule waits for the tick that it had planned.
MAX_STEP_BACK_S = 3600
_ALIASES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}


class Creator(StrEnum):
    OPERATOR = "operator"
    # The sender, with its token.
    AGENT = "agent"
    # A caller with no token, under a name that was free.
    STRANGER = "stranger"


def schedule_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", name):
        wanted = "up to 64 letters, digits, dots, hyphens and underscores, such as nightly-report"
        raise invalid("name", f"a schedule cannot be named {quoted(name)}; use {wanted}")
    return name.lower()


def next_cron_tick(cron: str, timezone: str, after: float) -> float:
    """Follows Debian's cron where daylight saving skips or repeats an hour."""
    from cronsim import CronSim, CronSimError  # A hub with no schedule never loads it.

    fields = _ALIASES.get(cron.lower(), limits.short("cron", cron, MAX_CRON))
    start = datetime.fromtimestamp(after, time_zone(timezone))
    problem = "it needs five fields: minute, hour, day of month, month and day of week"
    if len(fields.split()) == 5:
        try:
            # In a repeated hour, the library's first answer can lie in the first pass of it.
            ticks = (tick.timestamp() for tick in CronSim(fields, start))
            return next(tick for tick in ticks if tick > after)
        except CronSimError as error:
            problem = str(error).lower()
        except TypeError:
            problem = "a step cannot follow that term"
        except StopIteration:
            problem = "no date matches it"
    raise invalid("cron", f"{quoted(cron)} is no schedule: {problem}; '0 3 * * *' is 03:00 daily")


@dataclass(slots=True)
class Schedule:
    """The store's columns are named and ordered as these fields are."""

    name: str
    salt: bytes
    sender: str
    creator: str
    # A `soma.v1.Envelope`, and its `cold_refs` parted by spaces.
    envelope: bytes
    artifacts: str
    cron: str
    timezone: str
    every_s: float | None
    overlap: int
    started_at: float
    planned_at: float = 0.0
    # None while it is paused.
    next_at: float | None = None
    last_id: str | None = None
    last_at: float | None = None
    problem: str = ""

    @property
    def timing(self) -> tuple[str, str, float | None]:
        return self.cron, self.timezone, self.every_s

    def plan(self, now: float) -> None:
        """Sets the first tick after `now`, so that all the ticks that were missed make one run."""
        self.planned_at = now
        if self.every_s is None:
            self.next_at = next_cron_tick(self.cron, self.timezone, now)
            return
        passed = math.floor((now - self.started_at) / self.every_s)
        ticks = (self.started_at + (passed + n) * self.every_s for n in (1, 2))
        self.next_at = next(tick for tick in ticks if tick > now)  # The division is rounded.

    def tick_id(self, tick: float) -> str:
        """The same tick always has the same id, so it cannot be sent twice."""
        return self._run_id(f"{datetime.fromtimestamp(tick, UTC):%Y%m%dT%H%M%SZ}", repr(tick))

    def manual_id(self, request_id: str) -> str:
        return self._run_id("manual", request_id)

    def _run_id(self, label: str, unique: str) -> str:
        tag = blake2b(f"{label} {unique}".encode(), key=self.salt, digest_size=6).hexdigest()
        return f"{self.name}-{label}-{tag}"
