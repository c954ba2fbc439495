"""The least that passes the core level: a hub in memory, for one thread, with no authentication.

MITRA_CONFORMANCE_IMPL=examples.small_hub:SmallHub pytest tests/test_conformance.py
"""

import os
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from soma import Key, signing
from soma.canonical import canonical_bytes, signed_members
from soma.mandate import check_mandate

Json = dict[str, Any]


def refusal(reason: str) -> Json:
    return {"ok": False, "reason": reason}


class SmallHub:
    def __init__(self, directory: Path, clock: Callable[[], float] = time.time) -> None:
        self.clock = clock
        self.key = Key()
        self.envelopes: dict[str, Json] = {}

    def send(self, **members: Any) -> Json:
        envelope = signed_members({"id": os.urandom(8).hex(), "created_at": self.clock()} | members)
        if envelope["id"] in self.envelopes:
            return refusal("id: it is taken, and the first stands")
        signature = self.key.sign(canonical_bytes(envelope)) | {"signer": "hub"}
        envelope |= {"signature": members.get("signature") or signature, "status": "queued"}
        ok, reason = signing.verify(envelope)
        if not ok:
            return refusal(reason)
        self.envelopes[envelope["id"]] = envelope
        return {"ok": True, "id": envelope["id"], "signature": "ed25519", "warnings": []}

    def verify(self, envelope: Json) -> tuple[bool, str]:
        return signing.verify(envelope)

    def expired(self, envelope: Json) -> bool:
        return bool(self.clock() >= envelope["created_at"] + envelope["ttl_s"])

    def obstacle(self, envelope: Json, agent: str) -> str:
        """Why the agent cannot claim it, or nothing."""
        if envelope["to"] not in (agent, "*"):
            return f"addressee: it is for {envelope['to']}"
        if envelope["status"] != "queued":
            return f"state: it is {envelope['status']}"
        if self.expired(envelope):
            return "state: it has expired"
        ok, reason = check_mandate(
            {"at": self.clock(), "payee": agent}, envelope.get("mandate", {})
        )
        return "" if ok else reason

    def context(self, envelope: Json) -> Json:
        """It counts a token for each byte, which is never too few."""
        whole = f"Goal: {envelope['goal']}\nTask: {envelope['task']}"
        budget = envelope["token_budget"]
        text = whole.encode()[:budget].decode(errors="ignore")
        cut = {"source": "task", "reason": f"its end is beyond the budget of {budget}"}
        return {
            "text": text,
            "tokens": len(text.encode()),
            "budget": budget,
            "sources": ["goal", "task"],
            "dropped": [] if text == whole else [cut],
        }

    def inbox(self, agent: str) -> list[Json]:
        return [
            {"envelope": dict(e), "signature_ok": self.verify(e)[0], "context": self.context(e)}
            for e in self.envelopes.values()
            if not self.obstacle(e, agent)
        ]

    def claim(self, id: str, agent: str) -> Json:
        if id not in self.envelopes:
            return refusal("id: there is no such envelope")
        envelope = self.envelopes[id]
        if reason := self.obstacle(envelope, agent):
            return refusal(reason)
        envelope |= {"status": "claimed", "claimed_by": agent, "claimed_at": self.clock()}
        return {"ok": True, "envelope": dict(envelope), "context": self.context(envelope)}

    def complete(self, id: str, result: Any, agent: str) -> Json:
        envelope = self.envelopes.get(id, {})
        if (envelope.get("status"), envelope.get("claimed_by")) != ("claimed", agent):
            return refusal(f"holder: {agent} does not hold it")
        envelope |= {"status": "done", "result": result}
        return {"ok": True}

    def route(self, id: str) -> Json:
        if id not in self.envelopes:
            return refusal("id: there is no such envelope")
        reason = "no agent is registered, so nothing has changed"
        return {"ok": True, "agent": "", "reason": reason, "cost_per_call": 0, "rejected": []}

    def stats(self) -> Json:
        by_status = Counter(envelope["status"] for envelope in self.envelopes.values())
        return {"ok": True, "envelopes": len(self.envelopes), "by_status": dict(by_status)}


if __name__ == "__main__":
    from soma_server.conformance import check, load_level

    for finding in check(SmallHub(Path()), load_level("core")):
        print(f"{finding.verdict}: {finding.case} {finding.detail}".rstrip())
