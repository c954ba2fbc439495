"""The tools that wait: for work to end, or for an answer. Meanwhile the caller's leases last."""

import math
import time
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from soma import limits
from soma.refusal import Code, Refusal, invalid
from soma.v1 import questions_pb2
from soma.wire import jsontext
from soma.wire.mapping import from_json
from soma.wire.rpc import RPCS
from soma.work.lifecycle import CLOSED
from soma.work.questions import QuestionState
from soma_server.transports.http.replies import members_of
from soma_server.transports.mcp.arguments import Members
from soma_server.transports.mcp.tools import Tool

# A function that makes a tool's request as the caller, and returns the response or raises the
# refusal.
Relay = Callable[[Tool, Members], Awaitable[Any]]
# A function that sends a progress notification: a rising number, no total, and a message.
Notify = Callable[[float, None, str], Awaitable[None]]

# How often a wait looks for progress to report.
PROGRESS_S = 2.0
MESSAGE_CHARACTERS = 300
RENEWALS_PER_LEASE = 3
MIN_RENEWAL_S = 0.2
# What a poll of open work keeps. The caller has the task, and gets the rest when it ends.
_POLLED_ENVELOPE = ("id", "status", "to", "claimed_by", "assigned_to")
_LEFT_OUT_OF_A_POLL = ("history", "signature_ok", "artifacts", "pruned")

_GET, _ASK, _QUESTION, _RENEW = (
    Tool(name, RPCS[name], "") for name in ("get", "ask", "get_question", "heartbeat")
)


class Waiter:
    """One call of a tool that waits. `held` has the ids of the claims that the relay knows."""

    def __init__(self, relay: Relay, held: Iterable[str], notify: Notify | None) -> None:
        self._relay = relay
        self._notify = notify
        self._leases: dict[str, Members] = {id: {} for id in held}
        self._renew_at = 0.0
        self._warnings: list[str] = []

    async def wait(self, members: Members) -> Members:
        token = members.pop("lease_token", None)
        wait_s = from_json(_GET.rpc.request, members).wait_s
        if not wait_s:
            return members_of(await self._relay(_GET, members))
        if token:
            looked = await self._relay(_GET, members | {"wait_s": 0})
            if parent_id := looked.envelope.parent_id:
                self._leases[parent_id] = {"lease_token": token}
            else:
                self._warnings.append(f"{members['id']} has no parent, so lease_token is not used")
        reply = await self._poll(_GET, members, wait_s, _work_in_progress)
        if reply["envelope"]["status"] not in CLOSED:
            reply = {name: v for name, v in reply.items() if name not in _LEFT_OUT_OF_A_POLL}
            reply["envelope"] = {
                n: v for n, v in reply["envelope"].items() if n in _POLLED_ENVELOPE
            }
        if questions := reply.get("questions"):
            reply["next"] = (
                "Answer with soma_answer what is put to you, asking your user if it is theirs to"
                f" decide. Then call soma_wait with questions_after {questions[-1]['seq']}."
            )
        return reply

    async def ask(self, members: Members) -> Members:
        asked = {"question_id": members.pop("question_id", None), "wait_s": members.pop("wait_s")}
        wait_s = from_json(questions_pb2.GetQuestionRequest, asked).wait_s
        limits.seconds("wait_s", wait_s, limits.MAX_WAIT_S)
        id = from_json(_ASK.rpc.request, members).id
        if not asked["question_id"]:
            asked["question_id"] = (await self._relay(_ASK, members)).question_id
        elif (await self._relay(_QUESTION, asked | {"wait_s": 0})).question.envelope_id != id:
            raise invalid("question", f"question_id is not that of a question about the task {id}")
        self._leases[id] = {n: members[n] for n in ("agent", "lease_token") if n in members}
        reply = await self._poll(_QUESTION, asked, wait_s, _question_in_progress)
        if reply["question"]["status"] == QuestionState.OPEN:
            reply["next"] = "No answer yet. Call soma_ask again, adding this question_id."
        return {"ok": True, "question_id": asked["question_id"]} | reply

    async def _poll(
        self, tool: Tool, members: Members, wait_s: float, progress: Callable[[Members], str | None]
    ) -> Members:
        """Repeats a long poll until `progress` gives None, pausing to renew and to notify."""
        limits.seconds("wait_s", wait_s, limits.MAX_WAIT_S)
        started = time.monotonic()
        until, look_at = started + wait_s, started if self._notify else math.inf
        while True:
            if time.monotonic() >= self._renew_at:
                await self._renew()
            pause_at = min(until, look_at, self._renew_at)
            polled = members | {"wait_s": max(0, pause_at - time.monotonic())}
            reply = members_of(await self._relay(tool, polled))
            message, now = progress(reply), time.monotonic()
            # A hub that is stopping answers early, and must not be asked again at once.
            if message is None or pause_at == until or now < pause_at - MIN_RENEWAL_S:
                return reply | {"warnings": self._warnings} if self._warnings else reply
            if self._notify and pause_at == look_at:
                await self._notify(now - started, None, message[:MESSAGE_CHARACTERS])
                look_at = now + PROGRESS_S

    async def _renew(self) -> None:
        pause_s = math.inf
        for id, holder in list(self._leases.items()):
            try:
                lease = (await self._relay(_RENEW, {"id": id, **holder})).lease
            except Refusal as refusal:
                if refusal.code is Code.UNAVAILABLE:
                    raise
                del self._leases[id]
                self._warnings.append(f"the lease on {id} was not renewed: {refusal.reason}")
            else:
                pause_s = min(pause_s, (lease.expires_at - time.time()) / RENEWALS_PER_LEASE)
        self._renew_at = time.monotonic() + max(pause_s, MIN_RENEWAL_S)


def _work_in_progress(reply: Members) -> str | None:
    envelope, progress = reply["envelope"], reply.get("progress")
    withheld = reply.get("payment", {}).get("withheld")
    if reply.get("questions") or (envelope["status"] in CLOSED and not withheld):
        return None
    if progress is None:
        return str(envelope["status"])
    said = progress if isinstance(progress, str) else jsontext.dumps(progress)
    return f"{envelope['status']}: {said}"


def _question_in_progress(reply: Members) -> str | None:
    question = reply["question"]
    return f"waiting for {question['to']}" if question["status"] == QuestionState.OPEN else None
