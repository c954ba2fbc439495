"""Questions that a holder asks, and the rules of asking and answering them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from soma import limits
from soma.names import ANONYMOUS, OPERATOR_NAME
from soma.refusal import Code, Refusal, each_quoted, invalid, quoted
from soma.wire import jsontext

# The names of their events in the history.
ASK = "ask"
ANSWER = "answer"
QUESTION_EXPIRED = "question_expired"
QUESTION_WITHDRAWN = "question_withdrawn"
EVENTS = frozenset({ASK, ANSWER, QUESTION_EXPIRED, QUESTION_WITHDRAWN})


class QuestionState(StrEnum):
    OPEN = "open"
    ANSWERED = "answered"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"


@dataclass(slots=True)
class Question:
    """Names are folded, and times are Unix seconds."""

    # The number of its `ask` event.
    seq: int
    id: str
    envelope_id: str
    asker: str
    # The asker's name for it. For a question from a peer, its id at that peer.
    key: str
    addressee: str
    text: str
    options: list[str]
    asked_at: float
    expires_at: float | None
    status: str = QuestionState.OPEN
    # JSON text.
    answer: str | None = None
    answered_by: str | None = None
    message_id: str | None = None

    @property
    def open(self) -> bool:
        return self.status == QuestionState.OPEN


def no_such_question(id: str) -> Refusal:
    return Refusal(Code.NOT_FOUND, "question", f"there is no question {quoted(id)}")


def _check_length(member: str, text: str) -> None:
    if len(text) > limits.MAX_QUESTION:
        detail = f"{member} has {len(text):,} characters; the most is {limits.MAX_QUESTION:,}"
        raise Refusal(Code.TOO_LARGE, "size", detail)


def check_question(text: str, options: Sequence[str]) -> None:
    if not text.strip():
        raise invalid("required", "question is missing or empty")
    _check_length("question", text)
    limits.within("the number of options", len(options), 0, limits.MAX_OPTIONS)
    for option in options:
        limits.short("an option", option, limits.MAX_OPTION)


def read_answer(text: str) -> str:
    """Returns an answer's JSON text in one spelling, so that a repeat is recognised."""
    _check_length("answer", text)
    answer = jsontext.parse(text, "answer")
    if answer is None:
        raise invalid("required", "answer is missing or null")
    return json.dumps(answer, ensure_ascii=False, separators=(",", ":"), sort_keys=True)


def addressee_for(asker: str, wanted: str) -> str:
    """Whatever the asker could answer itself, or nobody could, goes to the operator."""
    return OPERATOR_NAME if wanted in (asker, ANONYMOUS) else wanted


def check_answer(question: Question, answer: str) -> None:
    if question.status == QuestionState.ANSWERED:
        detail = f"{quoted(question.answered_by or '')} has answered {question.id}, and that stands"
        raise Refusal(Code.DUPLICATE, "answer", detail)
    if not question.open:
        detail = f"{question.id} is {question.status}, and takes no answer"
        raise Refusal(Code.WRONG_STATE, "question", detail)
    if question.options and json.loads(answer) not in question.options:
        raise invalid("options", f"the answer must be one of {each_quoted(question.options)}")
