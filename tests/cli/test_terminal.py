"""`soma send --wait` and `soma watch` as a person meets them, on a real terminal."""

import os
import select
import subprocess
from contextlib import contextmanager

import pytest

import soma_client
from soma_client.home import Home
from tests.support import environment, job
from tests.support.helpers import PATIENCE_S
from tests.support.process import SOMA

PROMPT = "your answer"


class Terminal:
    def __init__(self, descriptor, process):
        self._descriptor, self.process, self._unread = descriptor, process, b""

    def shows(self, words):
        """Reads up to these words, and returns what came before them."""
        while words.encode() not in self._unread:
            assert select.select([self._descriptor], [], [], PATIENCE_S)[0], self._unread
            self._unread += os.read(self._descriptor, 4096)
        before, _, self._unread = self._unread.partition(words.encode())
        return before.decode()

    def type(self, line):
        os.write(self._descriptor, f"{line}\n".encode())


@contextmanager
def on_terminal(home, served, *words, **settings):
    ours, theirs = os.openpty()
    # A new session's first terminal becomes its controlling one.
    opening = ["sh", "-c", 'exec "$@" <>"$0" >&0 2>&0', os.ttyname(theirs)]
    env = environment(home, SOMA_URL=served.url, **settings)
    with subprocess.Popen([*opening, *SOMA, *words], env=env, start_new_session=True) as process:
        try:
            yield Terminal(ours, process)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@pytest.fixture
def hub(served):
    with soma_client.connect(served.grpc) as client:
        yield client


def test_a_waiting_sender_sees_progress_and_is_asked(home, served, hub):
    send = ["send", "--from", "lead", "--to", "worker", "--goal", "g", "--task", "t", "--wait"]
    with on_terminal(home, served, *send) as terminal:
        id = hub.claim(agent="worker", wait_s=PATIENCE_S).envelope.id
        terminal.type("yes")
        hub.heartbeat(id, progress="half\x1b[2J way")
        terminal.shows("half\\u001b[2J way")

        asked = hub.ask(id, "Publish?", options=["yes", "no"]).question_id
        assert "yes / no" in terminal.shows(PROMPT)
        terminal.type("perhaps")
        assert "must be one of" in terminal.shows(PROMPT)
        terminal.type("NO")
        question = hub.wait_for_answer(asked, PATIENCE_S)
        assert (question.answer, question.answered_by) == ("no", "lead")

        elsewhere = hub.ask(id, "And this?").question_id
        terminal.shows(PROMPT)
        hub.answer(elsewhere, "from another window")
        terminal.shows("from another window")

        anothers = hub.ask(id, "For the editor", to="editor").question_id
        terminal.shows(f"soma answer {anothers}")
        hub.complete(id, {"text": "the result"})
        assert PROMPT not in terminal.shows("the result")
        assert terminal.process.wait(PATIENCE_S) == 0


def test_the_operator_is_asked_for_an_anonymous_sender(home, served, hub):
    id = hub.claim(hub.send(job(sender=None)).id, "worker").envelope.id
    first, second = (hub.ask(id, text).question_id for text in ("First?", "Second?"))
    with on_terminal(home, served, "wait", id, SOMA_TOKEN=Home(home).operator_token()) as terminal:
        terminal.shows(PROMPT)
        terminal.type("")
        terminal.shows(f"soma answer {first}")
        terminal.shows(PROMPT)
        terminal.type("så")
        question = hub.wait_for_answer(second, PATIENCE_S)
        assert (question.answer, question.answered_by) == ("så", "*operator")
    with on_terminal(home, served, "wait", id, "--timeout", "0.2") as terminal:
        assert terminal.process.wait(PATIENCE_S) == 3
    assert hub.question(first).status == "open"


def test_watch_shows_a_tree_as_it_happens(home, served, hub):
    id = hub.claim(hub.send(job()).id, "worker").envelope.id
    with on_terminal(home, served, "watch", id, "--tree") as terminal:
        terminal.shows("claim")
        child = hub.send(job(sender="worker", to="helper", parent_id=id)).id
        hub.claim(child, "helper")
        hub.emit(child, "a first draft")
        terminal.shows(f"{child}  output    helper  a first draft")
        hub.cancel(id)
        assert terminal.process.wait(PATIENCE_S) == 0
