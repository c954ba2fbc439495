"""Keeps exact what several trees draw on: standing budgets, limits on work and order keys."""

from collections.abc import Iterable
from dataclasses import replace

from soma.accounting.standing import StandingBudget
from soma.work.work_limit import WorkLimit
from soma_server.store.accounting.standing import BY_NAME, StandingBudgets
from soma_server.store.driver import Row
from soma_server.store.flow import work_limits
from soma_server.store.flow.order_keys import OrderKeys
from soma_server.store.parallel import NeedsTurn, Plan
from soma_server.store.postgres.shared.sql import SharedSql

# Each takes an entry in the server's table of locks, which is small.
MAX_LINES = 32

_ADD_TO_BUDGET = (
    "UPDATE standing_budgets SET spent = spent + ?, reserved = reserved + ? WHERE name = ?"
    " RETURNING confirm(spent >= ? AND spent < ? AND spent + reserved <= ?)"
)
_LOCK_LINE = (
    "SELECT confirm(pg_try_advisory_xact_lock('order_keys'::regclass::oid::int, hashtext(?)))"
)
_NONE_BEHIND = "SELECT confirm(NOT EXISTS (SELECT FROM order_queue WHERE line = ? AND seq > ?))"


class SharedBudgets(StandingBudgets):
    """A budget is not locked. A batch adds its sums at the commit, if they fit then too."""

    def __init__(self, sql: SharedSql) -> None:
        super().__init__(sql)
        self._read: dict[str, StandingBudget] = {}

    def named(self, names: Iterable[str]) -> list[StandingBudget]:
        # One query for each, so that those in use come with the next batch's first round trip.
        found = [StandingBudget(*row) for name in names for row in self._sql.rows(BY_NAME, (name,))]
        self._read.update((budget.name, replace(budget)) for budget in found)
        return found

    def save(self, budgets: Iterable[StandingBudget]) -> None:
        for budget in budgets:
            was, self._read[budget.name] = self._read[budget.name], replace(budget)
            spent, reserved = budget.spent - was.spent, budget.reserved - was.reserved
            only_sums = replace(was, spent=budget.spent, reserved=budget.reserved) == budget
            # These wake work or notify webhooks, and a refund stops at nothing spent.
            crosses = budget.level != was.level or (spent < 0 and not budget.spent)
            if crosses or not only_sums or budget.awaited is not None:
                raise NeedsTurn("a standing budget is near one of its marks")
            most = max(budget.amount, budget.spent + budget.reserved)
            row = (spent, reserved, budget.name, *budget.level_range, most)
            self._sql.write("standing_budgets", _ADD_TO_BUDGET, [row])


class SharedWorkLimits(work_limits.WorkLimits):
    """An agent's row is locked, so batches take turns only over the same limited agent."""

    def __init__(self, sql: SharedSql, plan: Plan, *, any_set: bool) -> None:
        super().__init__(sql)
        self._plan = plan
        self._planned: dict[str, WorkLimit | None] = {}
        if any_set and plan.agents:
            self._planned = dict.fromkeys(plan.agents)
            query = f"{work_limits.LIMITS} WHERE agent = ANY (?) ORDER BY agent FOR UPDATE"
            sql.pipeline.add(query, ([*plan.agents],), self._keep)

    def _keep(self, rows: list[Row]) -> None:
        self._planned.update((row[0], WorkLimit(*row)) for row in rows)

    def of(self, agent: str) -> WorkLimit | None:
        if agent in self._planned:
            return self._planned.pop(agent)
        self._plan.agents.add(agent)
        rows = self._sql.rows(f"{work_limits.LIMITS} WHERE agent = ? FOR UPDATE NOWAIT", (agent,))
        return WorkLimit(*rows[0]) if rows else None


class SharedOrderKeys(OrderKeys):
    """A line may have no row yet, so its name is locked. Every use begins with one of these."""

    def __init__(self, sql: SharedSql) -> None:
        super().__init__(sql)
        self._pipeline = sql.pipeline
        self._locked: set[str] = set()

    def _lock(self, line: str) -> None:
        if line not in self._locked:
            if len(self._locked) == MAX_LINES:
                raise NeedsTurn("it uses many order keys")
            self._locked.add(line)
            self._pipeline.add(_LOCK_LINE, (line,))

    def head(self, line: str) -> str | None:
        self._lock(line)
        return super().head(line)

    def set_head(self, line: str, id: str) -> None:
        self._lock(line)
        super().set_head(line, id)

    def leave(self, line: str, seq: int) -> None:
        self._lock(line)
        super().leave(line, seq)

    def join(self, line: str, seq: int) -> None:
        # A key that was drawn before the lock must not pass one that the history puts first.
        self._pipeline.add(_NONE_BEHIND, (line, seq))
        super().join(line, seq)
