"""How an A2A task is spelt in an envelope. It needs no SDK."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from soma import limits
from soma.envelope import Envelope
from soma.memory.files import File, is_file
from soma.refusal import Refusal
from soma.wire import jsontext
from soma.work.lifecycle import State

# The state of a task that has no open question for its sender, and no withheld result.
STATES = {
    State.HELD: "submitted",
    State.QUEUED: "submitted",
    State.CLAIMED: "working",
    State.WAITING: "working",
    State.DONE: "completed",
    State.FAILED: "failed",
    State.EXPIRED: "failed",
    State.DECLINED: "rejected",
    State.CANCELLED: "canceled",
}
INPUT_REQUIRED = "input-required"

_PREFIX = "a2a-"
_DIGITS = 16
MAX_CONTEXT = limits.MAX_NAME - len(_PREFIX) - _DIGITS - 1
_OWN_ID = re.compile(rf"{_PREFIX}[0-9a-f]{{{_DIGITS}}}(~.+)?")
# Stores also hold ids of 20 digits with no prefix.
_WITH_CONTEXT = re.compile(rf"(?:{_PREFIX}[0-9a-f]{{{_DIGITS}}}|[0-9a-f]{{20}})~(.+)")
_STRING = r'"(?:[^"\\]|\\.)*"'
_GOAL = re.compile(rf"answer the A2A message ({_STRING}) in the context {_STRING}")
_FILE = "File: "


class Origin(NamedTuple):
    """The A2A message that an envelope was made from."""

    # It is empty if the message stated a goal of its own, or if there was no message.
    message_id: str
    context_id: str
    # The task without the lines that list the files.
    text: str
    files: list[File]


def state_name(state: str) -> str:
    """Returns a state as A2A 1.0 spells it."""
    return "TASK_STATE_" + state.upper().replace("-", "_")


def task_id(digest: bytes, context_id: str) -> str:
    return _PREFIX + digest.hex()[:_DIGITS] + (context_id and f"~{context_id}")


def is_task_id(id: str) -> bool:
    return _OWN_ID.fullmatch(id) is not None


def context_of(id: str) -> str:
    found = _WITH_CONTEXT.fullmatch(id)
    return found[1] if found else id


def goal_of(message_id: str, context_id: str) -> str:
    message, context = map(jsontext.dumps, (message_id, context_id))
    return f"answer the A2A message {message} in the context {context}"


def with_files(text: str, files: list[File]) -> str:
    """Returns a task's text with a line for each file, which any worker's context then shows."""
    return "\n".join(filter(None, [text, *(_FILE + jsontext.dumps(file) for file in files)]))


def origin(envelope: Envelope | Any) -> Origin:
    message_id, task = "", envelope.task
    files: list[File] = []
    with suppress(Refusal):  # Any sender may write such a goal or such lines, and wrongly.
        if found := _GOAL.fullmatch(envelope.goal):
            message_id = jsontext.parse(found[1], "goal")
    end = len(task)
    with suppress(Refusal):
        while len(files) < limits.MAX_LIST:
            start = task.rfind("\n", 0, end) + 1
            if not task.startswith(_FILE, start, end):
                break
            if not is_file(file := jsontext.parse(task[start + len(_FILE) : end], "task")):
                break
            files.append(file)
            end = max(0, start - 1)
    return Origin(message_id, context_of(envelope.id), task[:end], files[::-1])
