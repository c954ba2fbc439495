"""The Vercel AI SDK example, on the real framework and the stand-in provider."""

import os
import subprocess
from contextlib import ExitStack

import pytest

from soma.accounting.money import NANO
from soma_client.home import Home
from tests.project.test_languages import built
from tests.support import HubProcess, job
from tests.support.gateway import KEY_ENV, add_providers
from tests.support.helpers import PATIENCE_S
from tests.support.provider import KEY, Provider

pytestmark = [pytest.mark.tools, pytest.mark.timeout(300)]


def test_its_calls_are_metered_once_across_a_stop_and_refused_past_the_budget(home):
    command = built("ts", "ai-sdk")
    with ExitStack() as stack:
        provider = stack.enter_context(Provider())
        provider.behave(tool_rounds=1)
        served = stack.enter_context(HubProcess(home, {KEY_ENV: KEY}))
        hub = stack.enter_context(served.connect(token=Home(home).operator_token()))
        add_providers(hub, provider)

        def start():
            env = {"PATH": os.environ["PATH"], "SOMA_HOME": str(home), "SOMA_URL": served.grpc}
            worker = stack.enter_context(subprocess.Popen(command, env=env))
            stack.callback(worker.kill)
            return worker

        id = hub.send(job(to="writer", mandate={"max_cost_usd": 1})).id
        first = start()
        child = hub.claim(agent="researcher", wait_s=PATIENCE_S).envelope
        first.terminate()
        assert first.wait(PATIENCE_S) == 0
        assert hub.get(id).envelope.status == "waiting"
        hub.complete(child.id, "the second queue")
        start()

        found = hub.wait(id, PATIENCE_S)
        assert found.envelope.result["text"]
        assert len(provider.calls) == 2 and b"the second queue" in provider.calls[1].body
        assert round(found.budget.spent_usd * NANO) == provider.bill > 0

        poor = hub.send(job(to="writer", mandate={"max_cost_usd": 1e-7}, max_attempts=1)).id
        assert "amount" in hub.wait(poor, PATIENCE_S).reason
        assert len(provider.calls) == 2
