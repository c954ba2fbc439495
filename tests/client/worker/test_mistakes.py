"""Mistakes in calling a job's waiting methods, such as a missing `await`."""

import asyncio

import pytest

import soma_client
from tests.support import job, refused
from tests.support.helpers import PATIENCE_S
from tests.support.workers import working

CALLS = {
    "step": ("pay", dict),
    "call": ("helper", "help"),
    "gather": ([("helper", "help")],),
    "ask": ("Publish it?",),
    "sleep": (60,),
    "emit": ("half",),
}


@pytest.fixture
def hub(served):
    with soma_client.connect(served.grpc) as client:
        yield client


def test_a_missing_await_fails_the_envelope_and_names_the_method(hub, served):
    async def forgetful(job):
        getattr(job, job.envelope.task)(*CALLS[job.envelope.task])
        await job.emit("awaited")
        return "all is done"

    with working(forgetful, served.grpc):
        for method in CALLS:
            found = hub.wait(hub.send(job(task=method)).id, PATIENCE_S)
            assert found.envelope.status == "failed"
            assert f"attempt 1: job.{method} did nothing, since it lacks `await`" in found.reason


def test_one_that_is_given_to_a_task_or_closed_is_no_mistake(hub, served):
    async def careful(job):
        tasks = [asyncio.create_task(job.sleep(seconds)) for seconds in (60, 61)]
        tasks[0].cancel()
        job.sleep(62).close()
        return "done"

    with working(careful, served.grpc):
        assert hub.wait(hub.send(job()).id, PATIENCE_S).envelope.status == "done"


def test_a_misspelt_limit_or_a_duration_in_words_is_named(hub, served):
    def mistaken(job):
        with pytest.raises(TypeError, match="did you mean 'max_cost_usd'"):
            job.call("helper", "help", max_cost=0.1)
        with refused(400, "type", "a number of seconds, not str"):
            job.sleep("10m")
        return "both were named"

    with working(mistaken, served.grpc):
        assert hub.wait(hub.send(job()).id, PATIENCE_S).envelope.result == "both were named"
