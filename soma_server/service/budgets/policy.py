"""Asks the mandate plugin, once the signed limits have allowed an action."""

import copy
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

from soma.accounting import money
from soma.accounting.budget import Ledger
from soma.mandate import Mandate
from soma.refusal import Code, Refusal
from soma.work import router
from soma.work.agents import Agent
from soma_server.plugins import verdict
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Requester
from soma_server.service.engine.node import Node

REFUSED_S = 60.0
# How many envelopes one claim asks about, or agents one route, before it gives up.
MAX_ASKED = 50
MAX_SET_ASIDE = 100_000


def mandate_of(ledger: Ledger | None) -> dict[str, Any]:
    """The limits that apply to an envelope: its own, with those that it inherits."""
    if ledger is None:
        return {}
    own = {} if ledger.limit is None else {"max_cost_usd": money.usd(ledger.limit)}
    return ledger.mandate | own


def consult(
    batch: Batch,
    by: Requester,
    kind: str,
    id: str,
    ledger: Ledger | None,
    *,
    payee: str | None,
    amount: int,
    calls: int = 0,
    agent: str | None = None,
    model: str | None = None,
) -> None:
    """Asks about an action by `agent`, which is the caller unless it is given."""
    plugins = batch.node.plugins
    if "mandate" not in plugins.parts:
        return
    agent = agent or by.agent
    action = {
        "kind": kind,
        "id": id,
        "agent": agent,
        "payee": payee,
        "amount": money.usd(amount),
        "calls": calls + (ledger.calls if ledger else 0),
        "depth": ledger.depth if ledger else 0,
        "at": batch.now,
    }
    if model is not None:
        action["model"] = model
    # A copy, since the plugin runs on another thread.
    limits = copy.deepcopy(mandate_of(ledger))
    allowed, reason = by.ask(
        (kind, id, agent),
        lambda: plugins.call(
            "mandate", lambda part: verdict(part.check(action, Mandate(**limits)))
        ),
    )
    if not allowed:
        raise Refusal(Code.MANDATE, "policy", reason or f"{plugins.name('mandate')} refuses it")


def objection(
    batch: Batch, by: Requester, id: str, ledger: Ledger
) -> Callable[[Agent], str | None]:
    """For one choice of the router: why the mandate plugin would refuse an agent's claim."""
    refused: list[str] = []

    def ask(agent: Agent) -> str | None:
        if len(refused) == MAX_ASKED:
            return f"policy: it was not asked, having refused {len(refused)} better agents"
        name, price = agent.name, router.price_of(agent, ledger)
        try:
            consult(batch, by, "claim", id, ledger, payee=name, amount=price, agent=name)
        except Refusal as refusal:
            if refusal.rule != "policy":
                raise
            refused.append(name)
            return refusal.reason
        return None

    return ask


class SetAside:
    """Envelopes that an agent's claims pass over, while the plugin is asked or after it refused."""

    def __init__(self, node: Node) -> None:
        self.asking_s = node.settings.plugin_timeout_s + 1
        self._until: OrderedDict[tuple[str, str], float] = OrderedDict()

    def has(self, id: str, agent: str) -> bool:
        return self._until.get((id, agent), 0) > time.monotonic()

    def put(self, id: str, agent: str, seconds: float) -> None:
        self._until[id, agent] = time.monotonic() + seconds
        if len(self._until) > MAX_SET_ASIDE:
            self._until.popitem(last=False)
