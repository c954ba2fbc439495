"""Runs a level's cases against a hub."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from soma.envelope import new_id
from soma_server.conformance.cases import Case, Level, Step
from soma_server.conformance.matching import at, filled, mismatch, shown
from soma_server.conformance.subject import Failed, NotOffered, Refused, Reply, Subject

# Refusals that are about who runs the suite, or how often, and say nothing of the hub's conduct.
_BARRING_RULES = ("rate", "quota", "token", "origin", "visibility", "operator")
_LONG_TEXT = " ".join(f"Check step {number} of the list." for number in range(150))


class Verdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_OFFERED = "not offered"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Finding:
    level: str
    case: str
    verdict: Verdict
    detail: str
    citation: str


class _Barred(Exception):
    pass


def check(hub: Subject, level: Level, pause: Callable[[float], None] = time.sleep) -> list[Finding]:
    """A finding for each case. `pause` lets the hub's time pass."""
    run = _Run(hub, level, pause)
    findings = [
        Finding(level.name, case.name, *run.judge(case), case.citation) for case in level.cases
    ]
    run.tidy()
    return findings


class _Run:
    def __init__(self, hub: Subject, level: Level, pause: Callable[[float], None]) -> None:
        self._hub, self._level, self._pause = hub, level, pause
        # Names that no one else uses keep a run apart from others' work, and from other runs.
        name = f"conformance-{new_id()}"
        self._known: dict[str, Any] = {"run": name, "long_text": _LONG_TEXT}
        self._known |= {role: f"{name}-{role}" for role in ("sender", "worker", "rival")}
        self._setups: dict[str, Exception | None] = {}
        # The addressee of each envelope that this run sent, and that may still be open.
        self._open: dict[str, str] = {}
        # The owner of each fact that this run stored.
        self._facts: dict[str, str] = {}
        self._ended: tuple[Verdict, str] | None = None
        self._offered = False

    def judge(self, case: Case) -> tuple[Verdict, str]:
        if self._ended:
            return self._ended
        try:
            self._probe()
            for setup in case.given:
                self._set_up(setup)
            self._take(case.steps)
        except _Barred as barred:
            self._ended = Verdict.NOT_RUN, str(barred)
        except NotOffered as missing:
            if self._offered:
                return Verdict.FAILED, str(missing)
            self._ended = Verdict.NOT_OFFERED, str(missing)
        except Failed as failure:
            return Verdict.FAILED, str(failure)
        return self._ended or (Verdict.PASSED, "")

    def _probe(self) -> None:
        if not self._offered:
            self._take(self._level.probes)
            self._offered = True

    def _set_up(self, name: str) -> None:
        if name not in self._setups:
            self._setups[name] = None
            try:
                self._take(self._level.setups[name])
            except (Failed, NotOffered) as failure:
                self._setups[name] = Failed(f"while setting up: {failure}")
        if earlier := self._setups[name]:
            raise earlier

    def _take(self, steps: list[Step]) -> None:
        for step in steps:
            if step.only_if and not at(self._known, step.only_if):
                continue
            if step.pause_s:
                self._pause(step.pause_s)
            usual = self._level.envelope if step.call == "send" else {}
            members = filled(usual | step.members, self._known)
            if step.change:
                members["envelope"] = members["envelope"] | step.change
            rule = step.expect.get("rule")
            reply = self._call(step.call, members, rule) if step.call else self._known
            if step.save:
                self._known[step.save] = reply
            choices = filled(step.expect_one_of or [step.expect], self._known)
            faults = [mismatch(reply, choice) for choice in choices]
            if all(faults):
                said = f"; the hub said {shown(reply['reason'])}" if "reason" in reply else ""
                where = f"{step.call}: " if step.call else ""
                raise Failed(f"{where}{', or else '.join(faults)}{said}")

    def _call(self, operation: str, members: Reply, expected_rule: str | None = None) -> Reply:
        """An agent's `rate` has the name of a public node's, so an expected rule bars nothing."""
        try:
            reply = self._ask(operation, members)
        except Refused as refused:
            reply = refused.reply
            if reply.get("rule") not in _BARRING_RULES:
                raise Failed(f"{operation} was refused: {shown(reply)}") from None
        except (Failed, NotOffered):
            raise
        except ConnectionError as error:
            raise _Barred(str(error)) from None
        except Exception as error:
            raise Failed(f"{operation} raised {error!r}") from error
        if not isinstance(reply, dict):
            raise Failed(f"{operation} gave {shown(reply)}, which is no object")
        if reply.get("rule") in _BARRING_RULES and reply["rule"] != expected_rule:
            raise _Barred(str(reply.get("reason")))
        if reply.get("ok") and operation == "send" and isinstance(reply.get("id"), str):
            self._open[reply["id"]] = members["to"]
        elif reply.get("ok") and operation in ("complete", "cancel"):
            self._open.pop(members["id"], None)
        elif operation == "remember" and isinstance(reply.get("ids"), list):
            self._facts |= {str(id): members["agent"] for id in reply["ids"]}
        return reply

    def _ask(self, operation: str, members: Reply) -> Any:
        hub = self._hub
        match operation, sorted(members):
            case "send", _:
                return hub.send(**members)
            case "inbox", _:
                items = hub.inbox(members["agent"])
                found = [item for item in items if at(item, "envelope.id") == members["id"]]
                return {"item": found[0] if found else None, "times": len(found)}
            case "claim", ["agent", "id"]:
                return hub.claim(members["id"], members["agent"])
            case "complete", ["agent", "id", "result"]:
                return hub.complete(members["id"], members["result"], members["agent"])
            case "route", ["id"]:
                return hub.route(members["id"])
            case "stats", []:
                return hub.stats()
            case "verify", _:
                ok, reason = hub.verify(members["envelope"])
                return {"ok": ok, "reason": reason}
        if not hasattr(hub, "call"):
            raise NotOffered("the implementation has no `call` method")
        return hub.call(operation, **members)

    def tidy(self) -> None:
        """Closes what is left open. What cannot be closed soon expires, and is for no one real."""
        result = {"text": "closed by the conformance suite"}
        for id, agent in list(self._open.items()):
            held = {"id": id, "agent": agent}
            with suppress(Failed, NotOffered, _Barred):
                closing = self._call("complete", held | {"result": result})
                # A hub that names no rule may only have wanted a claim first.
                if not (closing.get("ok") or "rule" in closing):
                    if self._call("claim", held).get("ok"):
                        self._call("complete", held | {"result": result})
                elif not closing.get("ok") and self._level.probes:
                    self._call("cancel", {"id": id})
        for id, agent in self._facts.items():
            with suppress(Failed, NotOffered, _Barred):
                self._call("forget", {"id": id, "agent": agent})
