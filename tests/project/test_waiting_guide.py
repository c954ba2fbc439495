"""The first program of docs/waiting.md, run as printed."""

import subprocess
import sys

import pytest

from tests.project.test_manual_blocks import fences, on_ports_of
from tests.support import job
from tests.support.helpers import PATIENCE_S
from tests.support.workers import working


@pytest.mark.tools
def test_the_lead_goes_on_after_it_is_stopped(hub_process):
    program = on_ports_of(hub_process, fences("docs/waiting.md")[0].content)

    def lead_until(reached):
        with subprocess.Popen([sys.executable, "-c", program], env=hub_process.env) as lead:
            try:
                return reached()
            finally:
                lead.terminate()

    with (
        hub_process.connect() as hub,
        working(lambda job: job.envelope.task.upper(), hub_process.grpc, "researcher"),
    ):
        id = hub.send(job(to="lead", mandate={"max_cost_usd": 1})).id
        [question] = lead_until(lambda: hub.questions("editor", wait_s=PATIENCE_S))
        assert hub.get(id).envelope.status == "waiting"
        hub.answer(question.question_id, "yes", "editor")
        done = lead_until(lambda: hub.wait(id, PATIENCE_S))
        assert done.envelope.result == ["COMPARE SPEED", "COMPARE PRICE"]
        assert len(hub.list(parent_id=id)) == 2
