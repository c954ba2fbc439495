"""A handler reserves around a paid call, and reports what its model cost."""

import pytest

from tests.support import job
from tests.support.callers import inside
from tests.support.helpers import PATIENCE_S
from tests.support.workers import working


def run(served, handler):
    hub = inside(served.engine)
    id = hub.send(job(mandate={"max_cost_usd": 1}, max_attempts=1)).id
    with working(handler, served.grpc):
        return hub.wait(id, PATIENCE_S)


def plain(work):
    with work.reserve(0.07, payee="search") as held:
        held.settle(0.011)
    with work.reserve(0.5):
        raise TimeoutError("the tool did not answer")


async def awaiting(work):
    async with work.reserve(0.07, payee="search") as held:
        await held.settle(0.011)
    async with work.reserve(0.5):
        raise TimeoutError("the tool did not answer")


@pytest.mark.parametrize("handler", [plain, awaiting])
def test_a_block_is_charged_what_it_settles_or_else_in_full(served, handler):
    ended = run(served, handler)
    settled = [event.reason for event in ended.history if event.move == "settle"]
    assert settled == ["$0.011 to search", "$0.50 (estimated)"]
    assert ended.budget.reserved_usd == 0
    assert "the tool did not answer" in ended.reason


def test_the_wrong_kind_of_block_says_so(served):
    async def handler(work):
        with work.reserve(0.07):
            pass

    assert "async with" in run(served, handler).reason


@pytest.mark.parametrize(
    "usage",
    [{"cost_usd": 0.25}, {"model": "claude-haiku-4-5", "input_tokens": 0, "output_tokens": 50_000}],
)
def test_a_job_reports_its_cost_or_its_model(served, usage):
    done = run(served, lambda work: work.usage.update(usage))
    assert done.budget.spent_usd == pytest.approx(0.25, abs=0.001)


def test_measured_time_does_not_push_a_stated_cost_over_the_budget(served):
    done = run(served, lambda work: work.usage.update(cost_usd=1))
    assert (done.budget.spent_usd, done.history[-1].move) == (1, "complete")
