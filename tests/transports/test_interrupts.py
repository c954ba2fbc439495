"""Ctrl-C ends an embedded hub's call wherever it lands, and leaves the hub usable."""

import itertools
import signal
import sys
import threading

import pytest

from soma_server.service import Engine
from tests.support import eventually, job
from tests.support.callers import api_of
from tests.support.helpers import PATIENCE_S


@pytest.fixture(params=[signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def number(request):
    before = signal.signal(request.param, signal.default_int_handler)
    yield request.param
    signal.signal(request.param, before)


def test_a_signal_at_any_step_of_a_batch_leaves_the_hub_usable(embedded, background, number):
    def interrupt_at(step):
        """Returns whether a batch had so many steps, which are its calls and their returns."""
        steps, driving, raised = itertools.count(), [], []

        def profile(frame, event, argument):
            if frame.f_code is Engine.drive.__code__:
                driving[:] = [] if event == "return" else [frame]
            if driving and next(steps) == step:
                raised.append(step)
                signal.raise_signal(number)

        interrupted = False
        sys.setprofile(profile)
        try:
            embedded.stats()
        except KeyboardInterrupt:
            interrupted = True
        finally:
            sys.setprofile(None)
        assert interrupted == bool(raised)
        return interrupted

    reached = 0
    for step in range(300):
        reached += interrupt_at(step)
        assert background(embedded.stats).result(PATIENCE_S).envelopes == 0
    assert reached > 20
    assert signal.getsignal(number) is signal.default_int_handler


def test_ctrl_c_that_does_not_wake_the_main_thread_still_ends_its_wait(embedded, background):
    def signal_this_thread():
        main = threading.main_thread().ident
        eventually(lambda: api_of(embedded)._link._engine._waiters)
        eventually(lambda: sys._current_frames()[main].f_code.co_name == "get_interruptibly")
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)

    signalled = background(signal_this_thread)
    with pytest.raises(KeyboardInterrupt):
        embedded.claim(agent="worker", wait_s=600)
    signalled.result(PATIENCE_S)
    assert embedded.get(embedded.send(job()).id).attempts == 0
