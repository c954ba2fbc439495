"""Small things that most tests want."""

import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from soma import Envelope, Refusal
from soma.envelope import new_id

ROOT = Path(__file__).parents[2]
# How long a test waits for what must happen. Only a failing test waits that long.
PATIENCE_S = 30.0


class Clock:
    """Unix time that starts at the present and stands still until it is moved."""

    def __init__(self):
        self.now = float(int(time.time()))

    def __call__(self):
        return self.now

    def advance(self, seconds):
        self.now += seconds


def job(**members):
    """An envelope from `lead` to `worker`. It has an id, so the hub's clock dates it."""
    usual = {"goal": "ship 1.4", "task": "review the diff", "to": "worker", "sender": "lead"}
    return Envelope(**usual | {"id": new_id()} | members)


def moves(hub, id):
    return [event.move for event in hub.get(id).history]


@contextmanager
def refused(status, rule=None, naming=None):
    """Expects a refusal with this HTTP status, under this rule, whose reason holds `naming`."""
    with pytest.raises(Refusal) as caught:
        yield caught
    refusal = caught.value
    assert (refusal.status, refusal.rule) == (status, rule or refusal.rule), refusal.reason
    assert refusal.reason.startswith(f"{refusal.rule}: ")
    assert (naming or "") in refusal.reason


def eventually(condition, patience_s=PATIENCE_S):
    """What `condition` returns, once that is true."""
    deadline = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.005)
    return value


def shared(name):
    """The path of outside data, which is kept beside the checkout. Skips the test without it."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"../shared/{name} is absent")
    return path
