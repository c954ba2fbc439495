"""Commands for whoever is asked: questions and answer."""

import shlex

import click

from soma.refusal import Code, Refusal, quoted
from soma.v1 import models
from soma.wire import jsontext
from soma_client import Client
from soma_server.cli import inputs, output
from soma_server.cli.app import command
from soma_server.cli.connection import open_hub

MAX_HINTS = 3


def question_text(question: models.Question) -> str:
    expiry = question.expires_at
    return output.details(
        [
            ("question", question.question_id),
            ("from", f"{question.asker}, working on {question.envelope_id}"),
            ("to", question.to),
            ("asks", question.question),
            ("options", " / ".join(map(shlex.quote, question.options))),
            ("expires", None if expiry is None else output.moment(expiry)),
        ]
    )


def how_to_answer(question: models.Question) -> str:
    return f"answer with: soma answer {shlex.quote(question.question_id)} ANSWER"


@command()
@inputs.agent_option
@click.option("--below", "id", metavar="ID", help="Those asked at or below this envelope.")
@click.option("--wait", "wait_s", type=inputs.SECONDS, help="Seconds to wait for one.")
@click.option("--limit", type=click.IntRange(1), default=50, help="[default: 50]")
def questions(agent: str | None, id: str | None, wait_s: float | None, limit: int) -> None:
    """List the open questions that you may answer, oldest first."""
    found = open_hub(agent).questions(id=id, limit=limit + 1, wait_s=wait_s)
    output.report_list(
        "questions", found, limit, lambda shown: "\n\n".join(map(question_text, shown))
    )


@command()
@click.argument("question_id")
@click.argument("text", metavar="ANSWER")
@click.option("--parse", is_flag=True, help="ANSWER is JSON, not text.")
@inputs.agent_option
def answer(question_id: str, text: str, parse: bool, agent: str | None) -> None:
    """Answer a question. The first answer stands. ANSWER '-' reads standard input."""
    text = inputs.text_or_stdin(text)
    if not text.strip():  # An unset variable in a script must not use up the one answer.
        raise click.UsageError("ANSWER is empty")
    hub = open_hub(agent)
    try:
        given = hub.answer(question_id, jsontext.parse(text, "ANSWER") if parse else text)
    except Refusal as refusal:
        if refusal.code != Code.NOT_FOUND:
            raise
        raise Refusal(refusal.code, refusal.rule, _not_a_question(hub, question_id)) from None
    output.report(given, lambda: f"{question_id} is answered by {given.question.answered_by}")


def _not_a_question(hub: Client, id: str) -> str:
    try:
        hub.get(id)
        found = hub.questions(id=id, limit=MAX_HINTS)
    except Refusal:
        return f"there is no question {quoted(id)}; `soma questions` lists the open ones"
    hints = [f"for {quoted(each.question)}, {how_to_answer(each)}" for each in found]
    advice = "; ".join(hints) or "it has no open question for you"
    return f"{id} is an envelope, not a question; {advice}"
