"""A lead with children, steps and a question, and ways to die at each of its writes."""

import os
import signal
from pathlib import Path

from soma_client.links.loop import LoopLink
from soma_client.worker import Worker
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.core import Engine

WRITES = {"record_step", "send", "emit", "ask", "suspend", "complete"}


def lead(job):
    """A step that ran again would have a new value. The log has each that a run was given."""

    def step(name):
        value = job.step(name, lambda: os.urandom(4).hex())
        with Path(job.envelope.input).open("a") as log:
            log.write(f"{name} {value}\n")
        return value

    plan = step("plan")
    reworded = {"to": "helper", "task": os.urandom(4).hex(), "key": "reworded"}
    found = job.gather([("helper", plan), reworded])
    answer = job.ask("Publish it?", to="editor", options=["yes", "no"])
    job.emit(answer)
    return [plan, found, answer, step("publish")]


def count_down(points):
    """Dies at the point that the shared number names. At 0 or less it never does."""
    points.value -= 1
    if points.value == 0:
        os.kill(os.getpid(), signal.SIGKILL)


def doomed_worker(address, max_waiting, points):
    """Its points are just before and just after each write, and just after each claim."""
    call, together = LoopLink.call, LoopLink._together

    async def counted(rpc, sending):
        if rpc.name in WRITES:
            count_down(points)
        outcome = await sending
        if rpc.name in WRITES or (rpc.name == "claim" and outcome.HasField("envelope")):
            count_down(points)
        return outcome

    LoopLink.call = lambda link, rpc, request: counted(rpc, call(link, rpc, request))
    LoopLink._together = lambda link, calls: counted(calls[0][0], together(link, calls))
    Worker(lead, "worker", address, max_waiting=max_waiting).run()


def doom_hub(database, points):
    """Its points are just before each commit that has events, and between that and the replies."""
    if database:
        os.environ["SOMA_DATABASE"] = database
    begin, finish, answer, committing = Batch.__init__, Batch.finish, Engine._answer, []

    def counted_begin(batch, *args, **options):
        begin(batch, *args, **options)
        committing[:] = [batch.last_seq, False]

    def counted_finish(batch):
        finish(batch)
        committing[1] = batch.last_seq > committing[0]
        if committing[1]:
            count_down(points)

    def counted_answer(engine, calls):
        if committing and committing[1]:
            committing[1] = False
            count_down(points)
        answer(engine, calls)

    Batch.__init__, Batch.finish, Engine._answer = counted_begin, counted_finish, counted_answer
