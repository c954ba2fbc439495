"""Following work as it happens: `soma watch`, and what a wait shows and asks meanwhile."""

import math
import os
import select
import shlex
import sys
import time

import click

from soma import limits
from soma.names import OPERATOR_NAME, fold
from soma.refusal import Refusal
from soma.v1 import models
from soma.work import questions as rules
from soma.work.lifecycle import CLOSED
from soma_client import Client, Unreachable
from soma_client.api.session import POLL_S
from soma_server.cli import inputs, output
from soma_server.cli.app import command
from soma_server.cli.connection import open_hub
from soma_server.cli.work.idling import idling
from soma_server.cli.work.questions import how_to_answer, question_text

# How often a prompt checks that its question is still open.
PROMPT_CHECK_S = 0.5


@command()
@click.argument("id")
@click.option("--tree", is_flag=True, help="Include everything that was delegated from it.")
@click.option("--cursor", default="", help="Start after this event, as --json names it.")
@inputs.agent_option
def watch(id: str, tree: bool, cursor: str, agent: str | None) -> None:
    """Print an envelope's events, past and new, until it ends. With --json, one on each line."""
    for event in open_hub(agent).watch(id, cursor=cursor, tree=tree):
        if output.wants_json():
            output.say_json(event)
        else:
            output.say(event_text(event))


def event_text(event: models.EnvelopeEvent) -> str:
    """Formats an event. Its later lines are indented, so that none can pose as another event."""
    said, question = event.reason, event.question
    if question and event.move == rules.ASK:
        said = f"{question.question} (to {question.to}, as {question.question_id})"
    elif question and event.move == rules.ANSWER:
        said = output.value_text(question.answer)
    elif event.withheld:
        said = "(withheld until it is paid for)"
    elif event.output is not None or event.progress is not None:
        said = output.value_text(event.progress if event.output is None else event.output)
    at = time.strftime("%H:%M:%SZ", time.gmtime(event.at))
    line = "  ".join(filter(None, (at, event.id, event.move.ljust(8), event.agent, said)))
    return line.rstrip().replace("\n", "\n    ")


def wait_for(hub: Client, id: str, timeout: float | None, agent: str | None) -> models.GetResponse:
    """Waits as `hub.wait` does. A terminal shows events meanwhile, and any caller the questions."""
    limits.within("timeout", timeout or 0, 0, math.inf)
    with idling(hub):
        try:
            return _wait_for(hub, id, timeout, agent)
        except KeyboardInterrupt:
            output.say(f"the work goes on; to stop it: soma cancel {shlex.quote(id)}", err=True)
            raise


def _wait_for(hub: Client, id: str, timeout: float | None, agent: str | None) -> models.GetResponse:
    until = math.inf if timeout is None else time.monotonic() + timeout
    after = 0
    if sys.stderr.isatty() and not output.wants_json():
        after = _show_live(hub, id, until, agent)
    while True:
        left = None if timeout is None else max(0, until - time.monotonic())
        try:
            found = hub.wait(id, left, return_on="question", questions_after=after)
        except Unreachable:
            raise
        except TimeoutError as error:
            state = str(error).rpartition(" after ")[0]
            raise TimeoutError(f"{state} after {timeout:g} s") from None
        if not found.questions:
            return found
        for question in found.questions:
            output.say(f"{question_text(question)}\n{how_to_answer(question)}", err=True)
        after = found.questions[-1].seq


def _show_live(hub: Client, id: str, until: float, agent: str | None) -> int:
    """Shows a tree's events until its top closes or time is up. Returns the last one's `seq`."""
    cursor, last = "", 0
    while (left := until - time.monotonic()) > 0:
        try:
            page = hub.events(id, cursor=cursor, tree=True, wait_s=min(left, POLL_S))
            for event in page.events:
                output.say(event_text(event), err=True)
                last, cursor = event.seq, event.cursor
                if event.id == id and event.status in CLOSED:
                    return last
                if event.move == rules.ASK and event.question:
                    _put_to_user(hub, event.question, until, agent)
        except Unreachable as error:
            if error.lasting:
                raise
            output.say(f"{error}; still trying", err=True)
            continue
        if page.ended:
            break
        cursor = page.cursor
    return last


def _put_to_user(hub: Client, question: models.Question, until: float, agent: str | None) -> None:
    """Prompts until the question closes, unless it is another's, or the user passes it over."""
    if question.status != rules.QuestionState.OPEN:
        return
    is_theirs = question.to in (OPERATOR_NAME, fold(agent or ""))
    if not (is_theirs and _has_keyboard()):
        output.say(how_to_answer(question), err=True)
        return
    import termios  # Windows has none.

    # What was typed before the question was shown is no answer to it.
    termios.tcflush(sys.stdin, termios.TCIFLUSH)
    output.say(f"\n{question_text(question)}", err=True)
    answerer = open_hub() if agent and question.to == OPERATOR_NAME else hub
    hub = hub.patient() if until == math.inf else hub
    while (typed := _read_answer(hub, question, until)) is not None:
        if not typed:
            output.say(how_to_answer(question), err=True)
            return
        # A person may type an option in either case.
        matching = [option for option in question.options if option.casefold() == typed.casefold()]
        try:
            answerer.answer(question.question_id, matching[0] if len(matching) == 1 else typed)
            return
        except Refusal as refusal:
            output.say(f"soma: {refusal.reason}", err=True)
            if refusal.rule != "options":
                return


def _has_keyboard() -> bool:
    """A job in the background has none, and would be stopped if it read the terminal."""
    try:
        return os.name == "posix" and os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:
        return False


def _read_answer(hub: Client, question: models.Question, until: float) -> str | None:
    """Returns the next line, or None once the question has closed or time is up."""
    output.say("your answer (Enter leaves it open): ", err=True, end_line=False)
    while not select.select([sys.stdin], [], [], PROMPT_CHECK_S)[0]:
        status = hub.question(question.question_id).status
        if status != rules.QuestionState.OPEN or time.monotonic() >= until:
            output.say("", err=True)
            return None
    # Unbuffered, so that a second line stays in the terminal, and is not the next answer.
    line = os.read(sys.stdin.fileno(), 1 << 16)
    return line.decode(sys.stdin.encoding, "replace").strip()
