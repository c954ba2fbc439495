"""Receipts and breaches: what counts as one, and the export from which anyone can count them."""

import hashlib
import math
from collections import Counter
from typing import Any

from soma.accounting import receipts
from soma.accounting.budget import Ledger
from soma.accounting.metering import Usage
from soma.history.commitments import receipt_hash
from soma.names import agent_name
from soma.refusal import Code, Refusal, invalid, quoted
from soma.v1 import accounts_pb2
from soma.v1 import registry_pb2 as pb
from soma.wire.mapping import to_json
from soma.work.record import Record
from soma_server.service import access
from soma_server.service.engine import results, views
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, Deferred, Requester, Wait, handles
from soma_server.service.engine.snapshot import Snapshot, from_snapshot


class Receipts:
    """One batch's."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._new: dict[int, tuple[str, float, int, bytes]] = {}
        self._released: list[int] = []
        batch.at_end(self._write)

    def add(
        self,
        record: Record,
        receipt: accounts_pb2.Receipt,
        members: receipts.Members,
        *,
        counted: bool = True,
    ) -> None:
        """Before the completion is saved, since its commitment covers the receipt.

        That of a peer's agent is kept under no name, so it adds to no namesake's reputation.
        So is that of a withheld result, whose hash would give it away, until it is released.
        """
        assert record.events
        record.receipt_hash = receipt_hash(members)
        agent = members["agent"] if counted and results.released(record) else ""
        row = (agent, self._batch.now, record.seq, receipt.SerializeToString())
        self._new[record.seq] = row

    def release(self, envelope: int) -> None:
        self._released.append(envelope)

    def of(self, result: results.Result) -> accounts_pb2.Receipt | None:
        return self._stored(result.record)

    def has(self, record: Record, receipt: accounts_pb2.Receipt) -> bool:
        return self._stored(record) == receipt

    def has_signature(self, record: Record, signature: str) -> bool:
        stored = self._stored(record)
        return stored is not None and stored.signature == signature

    def _stored(self, record: Record) -> accounts_pb2.Receipt | None:
        new = self._new.get(record.seq)
        stored = new[-1] if new else self._batch.tx.accounts.receipt(record.seq)
        return None if stored is None else accounts_pb2.Receipt.FromString(stored)

    def _write(self) -> None:
        tx, rows = self._batch.tx, list(self._new.values())
        tx.accounts.add_receipts(rows)
        counts = Counter(agent for agent, *_ in rows)
        for envelope in self._released:
            # It is entered anew, so that whoever has read on past its place still meets it.
            if stored := tx.accounts.take_nameless_receipt(envelope):
                agent = accounts_pb2.Receipt.FromString(stored).agent
                tx.accounts.add_receipts([(agent, self._batch.now, envelope, stored)])
                counts[agent] += 1
        tx.agents.count_evidence([(count, 0, agent) for agent, count in counts.items()])


def read_receipt(receipt: accounts_pb2.Receipt) -> dict[str, Any]:
    """The members of a receipt whose signature is good."""
    if receipt.HasField("other_members"):
        raise invalid("member", "only a hub's reply has other_members")
    receipt.usage.SetInParent()
    members = to_json(receipt)
    if not receipts.is_signed("receipt", members):
        raise invalid("receipt", "its signature does not match its members")
    return members


def fill_listed(receipt: accounts_pb2.Receipt, stored: bytes) -> None:
    """A receipt as anyone may see it: without the salt, by which its result could be guessed."""
    receipt.MergeFromString(stored)
    receipt.ClearField("result_salt")


def check_receipt(
    batch: Batch,
    record: Record,
    agent: str,
    result: str | None,
    usage: Usage,
    given: dict[str, Any],
) -> None:
    if record.sender == agent:
        raise Refusal(Code.FORBIDDEN, "receipt", "an agent earns none for an envelope of its own")
    if given["public_key"] != batch.agent(agent).public_key:
        raise Refusal(
            Code.FORBIDDEN, "receipt", f"its key is not the registered one of {quoted(agent)}"
        )
    digest, salt = f"sha256:{record.digest.hex()}", given.get(receipts.SALT)
    expected = receipts.statement(agent, digest, result, usage, salt)
    for member, value in expected.items():
        if given[member] != value:
            raise invalid("receipt", f"its {member} must be {value}")


def add_breach(batch: Batch, agent: str, offence: str, rule: str) -> None:
    """`offence` tells one attempt from another, so that a repeat counts once."""
    name = hashlib.sha256(f"{agent}\n{rule}\n{offence}".encode()).digest()
    if batch.tx.accounts.add_breach(agent, batch.now, name, rule):
        batch.tx.agents.count_evidence([(0, 1, agent)])


def judge(
    batch: Batch,
    by: Requester,
    refusal: Refusal,
    offence: str,
    held: Ledger | None,
    *,
    amount: int = 0,
    calls: int = 0,
) -> None:
    """Counts a mandate's refusal against a caller who proved who it is, and could have known.

    `held` is the ledger of the envelope that it holds. What others took from the same budget
    since its claim is not its fault, or anyone could ruin its name.
    """
    if refusal.code is not Code.MANDATE or by.caller.name != by.agent:
        return
    if refusal.rule == "amount" and not (held and held.shown is not None and amount > held.shown):
        return
    if held and refusal.rule == "validity_window":
        return  # it was open at the claim, and the sender chose when it would close
    most_calls = held.mandate.get("max_calls", 0) if held else 0
    if held and refusal.rule == "calls" and held.own_calls + calls <= most_calls:
        return
    if held and refusal.rule == "depth" and held.depth < held.mandate.get("max_depth", math.inf):
        return  # the hub's own limit, to which a sender can bring anyone
    add_breach(batch, by.agent, offence, refusal.rule)


@handles("reputation", access.anyone)
def reputation(batch: Batch, call: Call[pb.ReputationRequest]) -> Deferred | Wait:
    only = call.request.agent and agent_name("agent", call.request.agent)

    def read(view: Snapshot) -> pb.ReputationResponse:
        rows = [row for row in view.tx.agents.standings() if only in ("", row[0])]
        return pb.ReputationResponse(agents=[receipts.standing(*row) for row in rows])

    return from_snapshot(batch, call, read)


@handles("list_evidence", access.anyone)
def list_evidence(batch: Batch, call: Call[pb.ListEvidenceRequest]) -> Deferred | Wait:
    request = call.request
    only = request.agent and agent_name("agent", request.agent)
    suffix, limit = batch.tx.lineage.suffix(), views.page_limit(request)
    after = views.ForwardCursor.read(request.cursor).require_current(suffix)

    def read(view: Snapshot) -> pb.ListEvidenceResponse:
        rows = view.tx.accounts.evidence(only, after, limit + 1)
        page = pb.ListEvidenceResponse(
            agent=only, after=request.cursor, cursor=f"{after}{suffix}", more=len(rows) > limit
        )
        for seq, agent, at, receipt, rule in rows[:limit]:
            entry = page.entries.add(agent=agent, at=at, breach=rule)
            if receipt:
                fill_listed(entry.receipt, receipt)
            page.cursor = f"{seq}{suffix}"
        signed = receipts.signed("evidence", to_json(page), view.node.key)
        page.public_key, page.signature = signed["public_key"], signed["signature"]
        return page

    return from_snapshot(batch, call, read)
