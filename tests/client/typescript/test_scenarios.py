"""The same scenarios for the Python and the TypeScript worker, and for a handover between them."""

import json
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

import pytest
import yaml

import soma_client
from soma import Envelope
from soma_client.home import Home
from tests.support import environment
from tests.support.helpers import PATIENCE_S, eventually

pytestmark = [pytest.mark.tools, pytest.mark.timeout(300)]

HERE = Path(__file__).parent
SCENARIOS = yaml.safe_load((HERE / "scenarios.yaml").read_text(encoding="utf-8"))


def casts():
    """Each scenario's name, with the kind of each worker that it starts."""
    for name, scenario in SCENARIOS.items():
        kinds = [["python"] * 2, ["typescript"] * 2]
        if "then" in scenario:
            kinds.append(["typescript over http"] * 2)
        if {"start": None} in scenario.get("then", []):
            kinds += [["python", "typescript"], ["typescript", "python"]]
        for cast in kinds:
            yield pytest.param(name, cast, id=f"{name}: {' then '.join(dict.fromkeys(cast))}")


class Stage(ExitStack):
    """One envelope and its workers. Each method that takes an argument is an action of `then`."""

    def __init__(self, served, project, folder, scenario, cast):
        super().__init__()
        self.served, self.project, self.cast = served, project, iter(cast)
        self.agent, self.output, home = uuid4().hex, folder / "said", Home(served.home)
        with served.connect(agent=self.agent, key=home.key(self.agent)) as own:
            own.register()
        self.options = scenario.get("worker", {}) | {"agent": self.agent}
        self.options["key"] = str(home.key_path(self.agent))
        self.hub = self.enter_context(soma_client.connect(served.grpc, token=home.operator_token()))
        members = {"goal": "ship 1.4", "task": "go", "sender": "lead", "to": self.agent}
        members |= scenario.get("envelope", {}) | {"input": scenario["does"]}
        self.id = self.hub.send(Envelope.from_dict(members)).id

    def start(self, _):
        kind = next(self.cast)
        command = ["node", self.project / "scenario-worker.js"]
        if kind == "python":
            command = [sys.executable, HERE / "scenario_worker.py"]
        url = self.served.url if "http" in kind else self.served.grpc
        env = environment(self.served.home, SOMA_URL=url)
        with self.output.open("a") as output:
            worker = subprocess.Popen([*command, json.dumps(self.options)], env=env, stdout=output)
        self.worker = self.enter_context(worker)
        self.callback(worker.kill)

    def hear(self, line):
        eventually(lambda: line in self.output.read_text().splitlines())

    def signal(self, name):
        self.worker.send_signal(signal.Signals[f"SIG{name}"])

    def exit(self, _):
        assert self.worker.wait(PATIENCE_S) == 0

    def cancel(self, _):
        self.hub.cancel(self.id)

    def status(self, wanted):
        eventually(lambda: self.hub.get(self.id).envelope.status == wanted)

    def asked(self, _):
        [self.question] = self.hub.wait(self.id, PATIENCE_S, return_on="question").questions

    def answer(self, text):
        self.hub.answer(self.question.question_id, text)

    def restart_hub(self, _):
        self.served.restart()

    def observers(self):
        """Waits for the end, stops the worker, and returns how to read each expectation."""
        hub, id = self.hub, self.id
        hub.wait(id, PATIENCE_S)
        self.signal("TERM")
        self.exit(None)
        found = hub.get(id)
        return {
            "status": lambda: found.envelope.status,
            "result": lambda: found.envelope.result,
            "reason": lambda: found.reason,
            "attempts": lambda: found.attempts,
            "moves": lambda: [event.move for event in found.history],
            "spent_usd": lambda: pytest.approx(found.budget.spent_usd, abs=0.001),
            "receipt_tokens": lambda: found.receipt.usage.tokens,
            "artifact_size": lambda: len(hub.get_artifact(*found.artifacts)),
            "said": lambda: self.output.read_text().splitlines(),
            "children": lambda: len(hub.list(parent_id=id)),
            "steps": lambda: list(hub.steps(id, agent=self.agent)),
            "outputs": lambda: [e.output for e in hub.events(id).events if e.output is not None],
        }


@pytest.mark.parametrize(("name", "cast"), list(casts()))
def test_a_worker_does_as_the_scenario_says(served, project, tmp_path, name, cast):
    scenario = SCENARIOS[name]
    with Stage(served, project, tmp_path, scenario, cast) as stage:
        for action in [{"start": None}, *scenario.get("then", [])]:
            [(method, argument)] = action.items()
            getattr(stage, method)(argument)
        observers = stage.observers()
        for what, wanted in ({"status": "done"} | scenario["expect"]).items():
            seen = observers[what]()
            assert wanted in seen if what == "reason" else seen == wanted, observers["reason"]()
