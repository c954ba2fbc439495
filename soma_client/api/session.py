"""What all of a client's methods share: its link, who it is, and the claims that it holds."""

import copy
import logging
import os
import sys
import threading
import time
import weakref
from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, Self

from soma.names import agent_name, fold
from soma.refusal import Code, Refusal, quoted
from soma.signing import Key
from soma.wire.mapping import from_json
from soma.wire.rpc import RPCS, Rpc
from soma.work.agents import proof_bytes
from soma_client.links.base import Link, Unreachable, unless_refused
from soma_client.links.retrying import RetryingLink, Sleep
from soma_client.payer import Payer

log = logging.getLogger("soma")

# The length of one long poll. Some gateways cut a request that is silent for a minute.
POLL_S = 25.0
PAGE = 1000
REMEMBERED_CLAIMS = 100_000

Members = dict[str, Any]
# An RPC with its request, or with the refusal that was raised while building the request.
Prepared = tuple[Rpc, Any]


class Held(NamedTuple):
    """A claim that this client made."""

    agent: str
    token: str
    # The hash to sign in a receipt, or "" if no receipt is due.
    envelope_hash: str


def _caller() -> object:
    """Returns a weak reference to the running task, or else to the current thread."""
    asyncio = sys.modules.get("asyncio")  # A blocking program need not load asyncio.
    try:
        task = asyncio.current_task() if asyncio else None
    except (RuntimeError, AttributeError):  # No loop runs, or asyncio is still loading.
        task = None
    return weakref.ref(task or threading.current_thread())


def new_token() -> str:
    """Returns a random token, by which the hub recognises a call repeated after a lost reply."""
    return os.urandom(16).hex()


def unauthenticated(outcome: Any) -> bool:
    return isinstance(outcome, Refusal) and outcome.code is Code.UNAUTHENTICATED


def prepared(name: str, build: Callable[..., Members], *arguments: Any) -> Prepared:
    rpc = RPCS[name]
    try:
        return rpc, from_json(rpc.request, build(*arguments))
    except Refusal as refusal:
        return rpc, refusal


class Session:
    def __init__(
        self,
        link: Link,
        *,
        agent: str | None = None,
        key: Key | None = None,
        token: str | None = None,
        hub_key: str | None = None,
        payer: Payer | None = None,
    ) -> None:
        self._link = link
        self._agent = agent
        self._key = key
        self._hub_key = hub_key
        self._payer = payer
        link.token = token or ""
        # The agent whose key this client has proved.
        self._proved = ""
        self._proof_due = bool(agent and key)
        # For each envelope, the latest claim under three kinds of key: each agent's name, "" for
        # any agent, and each `_caller()`. The last keeps a task or thread whose lease lapsed from
        # acting under its successor's claim.
        self._claims: OrderedDict[str, dict[object, Held]] = OrderedDict()

    async def close(self) -> None:
        await self._link.close()

    def holding(self, id: str, lease_token: str, agent: str) -> Self:
        """Returns a client on the same connection that knows of this claim and no other."""
        held = self._held(id, agent)
        clone = copy.copy(self)
        clone._claims = OrderedDict()
        if held and held.token == lease_token:
            clone._remember(id, held)
            del self._claims[id]  # The new client will end this claim.
        else:
            clone._remember(id, Held(fold(agent), lease_token, ""))
        return clone

    def _patient(self, sleep: Sleep) -> Self:
        """Returns a client on the same connection whose calls wait out any outage of the hub."""
        clone = copy.copy(self)
        clone._link = RetryingLink(self._link, sleep)
        return clone

    async def _plain(self, name: str, /, **members: Any) -> Any:
        """Makes one call with the current token, without signing in, and returns its outcome."""
        rpc = RPCS[name]
        return await self._link.call(rpc, from_json(rpc.request, members))

    async def _call(self, name: str, /, **members: Any) -> Any:
        if self._proof_due:
            await self._sign_in(self._agent)
        rpc = RPCS[name]
        request = from_json(rpc.request, members)
        outcome = await self._link.call(rpc, request)
        if isinstance(outcome, Refusal):
            if not (unauthenticated(outcome) and await self._sign_in(self._actor(request))):
                raise outcome
            return unless_refused(await self._link.call(rpc, request))
        return outcome

    async def _call_many(
        self, name: str, each: Iterable[Any], build: Callable[[Any], Members]
    ) -> list[Any]:
        """Makes a call for each item, with the members that `build` gives. Returns the outcomes."""
        if self._proof_due:  # Sign in first, since `build` may use the agent's name.
            await self._sign_in(self._agent)
        return await self._together([prepared(name, build, item) for item in each])

    async def _together(self, calls: list[Prepared]) -> list[Any]:
        """Makes the calls as one batch, and returns the outcome of each."""
        if self._proof_due:
            await self._sign_in(self._agent)
        valid = [call for call in calls if type(call[1]) is not Refusal]
        outcomes = await self._link.call_many(valid)
        if len(valid) < len(calls):
            answers = iter(outcomes)
            outcomes = [made if type(made) is Refusal else next(answers) for _, made in calls]
        if Refusal in map(type, outcomes):
            denied = [index for index, outcome in enumerate(outcomes) if unauthenticated(outcome)]
            if denied and await self._sign_in(self._actor(calls[denied[0]][1])):
                again = await self._link.call_many([calls[index] for index in denied])
                for index, outcome in zip(denied, again, strict=True):
                    outcomes[index] = outcome
        return outcomes

    async def _poll(self, name: str, until: float, /, **members: Any) -> Any:
        """Makes a long poll, and retries it through any outage that ends before `until`."""
        while True:
            try:
                wait_s = min(POLL_S, max(0, until - time.monotonic()))
                return await self._call(name, wait_s=wait_s, **members)
            except Unreachable as error:
                if error.lasting or time.monotonic() >= until:
                    raise
                log.warning("%s; still trying", error)

    async def _pages(
        self, name: str, listed: str, limit: int | None, /, **members: Any
    ) -> list[Any]:
        return list(getattr(await self._merged_pages(name, listed, limit, **members), listed))

    async def _merged_pages(
        self, name: str, listed: str, limit: int | None, /, **members: Any
    ) -> Any:
        """One response with what all the pages hold, and the last one's `cursor` and `more`."""
        first = PAGE if limit is None else min(PAGE, limit)
        merged = await self._call(name, limit=first, cursor="", **members)
        while merged.more and (count := len(getattr(merged, listed))) != limit:
            size = PAGE if limit is None else min(PAGE, limit - count)
            page = await self._call(name, limit=size, cursor=merged.cursor, **members)
            merged.MergeFrom(page)
            merged.cursor, merged.more = page.cursor, page.more
        return merged

    def _actor(self, request: Any) -> str | None:
        """Returns the agent to sign in as after a request was refused as unauthenticated."""
        sender = getattr(getattr(request, "envelope", None), "sender", None)
        return self._agent or self._proved or getattr(request, "agent", None) or sender

    async def _sign_in(self, agent: str | None, key: Key | None = None) -> bool:
        """Proves a key (by default the client's) and keeps its token. Returns whether it worked."""
        key = key or self._key
        if not (key and agent):
            return False
        outcome = await self._prove("create_token", "token", agent, key)
        if isinstance(outcome, Refusal) and outcome.code in (Code.UNAVAILABLE, Code.RATE_LIMITED):
            raise outcome  # The hub has not checked the key.
        self._proof_due = False
        if isinstance(outcome, Refusal):
            return False
        self._link.token, self._proved = outcome.token, fold(agent)
        return True

    async def _prove(
        self,
        name: str,
        purpose: Literal["register", "token"],
        agent: str,
        key: Key,
        /,
        **members: Any,
    ) -> Any:
        """Makes a call that carries a proof of `key`, and returns its outcome."""
        # There are two tries, since a call repeated after a lost reply finds its nonce used.
        for _ in range(2):
            asked = unless_refused(await self._plain("create_nonce"))
            if self._hub_key not in (None, asked.hub_key):
                detail = f"the hub's key is {quoted(asked.hub_key)}, not the one that was expected"
                raise Refusal(Code.FORBIDDEN, "proof", detail)
            data = proof_bytes(purpose, asked.hub_key, agent_name("agent", agent), asked.nonce)
            proof = {"agent": agent, "nonce": asked.nonce, "signature": key.sign(data)["signature"]}
            outcome = await self._plain(name, **proof, **members)
            if getattr(outcome, "rule", None) != "nonce":
                break
        return outcome

    def _remember(self, id: str, held: Held) -> None:
        claims = self._claims.setdefault(id, {})
        claims[""] = claims[held.agent] = claims[_caller()] = held
        if len(self._claims) > REMEMBERED_CLAIMS:
            self._claims.popitem(last=False)

    def _held(self, id: Any, agent: Any) -> Held | None:
        claims = self._claims.get(id) if isinstance(id, str) else None
        if not claims:
            return None
        name = fold(str(agent)) if agent else ""
        own = claims.get(_caller())
        return own if own and name in ("", own.agent) else claims.get(name)

    def _let_go(self, id: str) -> None:
        """Forgets this task's or thread's own claim, so that it can act on a later attempt."""
        self._claims.get(id, {}).pop(_caller(), None)

    def _holder(self, id: str, agent: str | None, lease_token: str | None) -> Members:
        """Returns the members that prove a claim, with the remembered token if none is given."""
        held = self._held(id, agent)
        if held and lease_token in (None, held.token):
            return {"id": id, "agent": agent or held.agent, "lease_token": held.token}
        return {"id": id, "agent": agent or self._agent, "lease_token": lease_token}


def typed(model: Any, outcome: Any) -> Any:
    return outcome if isinstance(outcome, Refusal) else model.from_proto(outcome)
