"""A request's worst case, and the output limit that makes it fit the money."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import orjson

from soma.refusal import Code, Refusal, quoted
from soma_server.gateway.apis import fingerprints
from soma_server.gateway.apis.body import (
    as_object,
    as_text,
    bad_request,
    count,
    edit,
    encode,
    select,
)
from soma_server.gateway.apis.prompt import Contents
from soma_server.gateway.apis.request import MESSAGE_OVERHEAD, Request
from soma_server.gateway.providers import id_digest
from soma_server.prices import Rates
from soma_server.prices.rates import MILLION, to_nanos

# A request with no output limit is left alone while it can cost only one part in so many.
_SMALL_PART = 10
# Otherwise it gets half of what can be paid for, so that other calls have room, or at least this.
_USEFUL_LIMIT = 4_096
# With no cap, a model whose limits are unknown is taken to have this context window.
_ASSUMED_CONTEXT = 128_000


class Bound(NamedTuple):
    """A worst case: `input` nano-dollars, and `output_rate` for a million tokens of the limit."""

    input: int
    output_rate: int

    def cost(self, limit: int) -> int:
        return self.input + to_nanos(limit * self.output_rate)

    def affordable(self, available: int, most: int) -> int:
        """The highest limit, up to `most`, that `available` pays for. Negative if none does."""
        if available < self.input:
            return -1
        if not self.output_rate:
            return most
        return min(most, (available - self.input) * MILLION // self.output_rate)


@dataclass(frozen=True, slots=True)
class Plan:
    """How to make one call."""

    quote: "Quote"
    # The most that the call can cost, which is the amount to reserve.
    cost: int
    # The most output tokens that it can have, and whether the gateway set that limit.
    limit: int
    sets_limit: bool
    # Whether more money, or a tighter quote, would allow more output.
    constrained: bool
    capped: bool

    @property
    def lowered(self) -> bool:
        """Whether the caller's own limit is cut, which waiting for other calls may avoid."""
        return self.sets_limit and self.quote.request.limit is not None

    @property
    def cramped(self) -> bool:
        """Whether the money leaves it so little output that a tighter quote is worth a request."""
        return self.constrained and self.limit < _USEFUL_LIMIT

    def is_much_worse_than(self, best: "Plan") -> bool:
        """Whether it is worth waiting for the money that `best` needs."""
        if not self.lowered:
            return self.limit < min(best.limit, _USEFUL_LIMIT)
        return not best.lowered or 2 * self.limit < best.limit

    @property
    def reply_headers(self) -> dict[str, str]:
        return {"Soma-Output-Limit": str(self.limit)} if self.sets_limit else {}

    def body(self) -> bytes:
        """What to forward: the caller's own bytes, unless something has to change."""
        request = self.quote.request
        limit = self.limit if self.sets_limit else None
        changes = request.changes(limit, self.quote.rates, self.capped)
        return edit(request.body, changes) if changes else request.body


class Quote:
    """A request at a model's rates. `provider` is the provider's name, for advice in refusals."""

    def __init__(self, request: Request, rates: Rates | None, provider: str) -> None:
        self.request = request
        self.rates = rates
        self._provider = provider
        self._context = max(request.context, (rates and rates.context) or 0) or None
        self._image_tokens = rates.image_tokens if rates else None
        self._text_tokens = (
            len(request.body)
            - request.contents.media_bytes
            + MESSAGE_OVERHEAD * len(request.conversation)
            + request.overhead
        )
        # The most tokens that the prompt can be, or None if nothing bounds it.
        self._tokens = self._measure(self._text_tokens, request.contents, {})

    @property
    def input_tokens(self) -> int:
        return self._tokens or max(self._text_tokens, _ASSUMED_CONTEXT)

    def bound(self, limit: int) -> Bound:
        """The worst case for output limits up to `limit`."""
        request, uses = self.request, self.request.tool_uses
        if self.rates is None:
            return Bound(0, 0)
        tokens, rereads = self.input_tokens, 0
        # After each use of its own tools the provider reads everything again, with the result.
        if uses and request.tool_result_tokens:
            tokens += uses * tokens + request.tool_result_tokens * uses * (uses + 1) // 2
            rereads = uses
        elif uses:
            tokens += uses * (self._context or _ASSUMED_CONTEXT)
        rate = self.rates.ceiling(
            tokens + rereads * limit,
            request.tier,
            request.contents.cache,
            request.contents.audio,
            request.us_only,
        )
        output_rate = rate.output * request.outputs
        fixed = rate.request + uses * rate.tool_use + request.extra_output * output_rate
        return Bound(to_nanos(tokens * rate.input + fixed), output_rate + rereads * rate.input)

    @property
    def least(self) -> int:
        """The least money for which `plan` finds a way."""
        return self._cost(self._floor())

    def plan(self, available: int | None) -> Plan | None:
        """Fits the call to `available`, which is None where no cap applies.

        Returns None if the money is too little. Under a cap, refuses a call that has no bound.
        """
        request, rates = self.request, self.rates
        own = request.limit if request.outputs else 0
        natural = own if own is not None else (rates and rates.max_output) or self._context
        most = _ASSUMED_CONTEXT if natural is None else natural
        cost = self._cost(most)
        as_it_is = Plan(self, cost, most, False, False, available is not None)
        if available is None:
            return as_it_is
        if rates is None:
            raise self._no_price(f"the price of {quoted(request.model)} is not known")
        if not cost and not request.unbounded:
            return as_it_is
        self._require_bound(rates)
        if natural is not None and cost * (_SMALL_PART if own is None else 1) <= available:
            return as_it_is
        floor = self._floor()
        if self._cost(floor) > available:
            return None
        wanted = max(floor, self._fitting_limit(rates) if own is None else own)
        # Rates can rise with the limit, so the limit found at the lowest rates is checked again.
        limit = self.bound(floor).affordable(available, 2 * wanted)
        limit = self.bound(limit).affordable(available, limit)
        if own is None:
            limit = min(limit, max(limit // 2, _USEFUL_LIMIT))
        limit = max(floor, min(limit, wanted, rates.max_output or wanted))
        return Plan(self, self._cost(limit), limit, True, limit < wanted, True)

    def _cost(self, limit: int) -> int:
        return self.bound(limit).cost(limit)

    def _floor(self) -> int:
        request = self.request
        if request.limit is not None:
            return min(request.floor, request.limit)
        return min(request.floor, (self.rates and self.rates.max_output) or request.floor)

    def _fitting_limit(self, rates: Rates) -> int:
        """The highest limit that the model accepts. Some count it against the context window."""
        if self._context is None:
            return rates.safe_output
        likely_tokens = min(self.input_tokens, self._text_tokens // 3 + self.request.overhead)
        return min(rates.safe_output, self._context - likely_tokens)

    def _require_bound(self, rates: Rates) -> None:
        request = self.request
        if request.unbounded:
            raise bad_request(f"under a budget, {request.unbounded}")
        if request.tier not in rates.tiers and request.tier != "flex":
            raise bad_request(f"the price of the tier {quoted(request.tier)} is not known")
        if request.contents.audio and not rates.prices_audio:
            raise self._no_price(f"the price of audio for {quoted(request.model)} is not known")
        open_ended = request.tool_uses and not request.tool_result_tokens
        if self._tokens is None or (open_ended and self._context is None):
            cause = f"only the context window of {quoted(request.model)} bounds this request"
            raise self._no_price(f"{cause}, and it is not known", " --context TOKENS")

    def _no_price(self, cause: str, options: str = "") -> Refusal:
        names = shlex.join([self._provider, self.request.model])
        line = f"soma providers price {names} --input USD --output USD{options}"
        return Refusal(Code.PAYMENT_REQUIRED, "model_price", f"{cause}; set it with: {line}")

    def _measure(self, text: int, contents: Contents, counts: Mapping[bytes, int]) -> int | None:
        """The most tokens in `text` bytes of prompt and the other things that it holds."""
        tokens = text + sum(self._tool_sizes.get(name, 0) for name in contents.loaded_tools)
        stored = [counts.get(id_digest(id)) for id in contents.stored]
        if contents.documents or None in stored or (contents.images and not self._image_tokens):
            if self._context is None:
                return None
            tokens = max(tokens, self._context)
        else:
            tokens += sum(filter(None, stored))
        return tokens + contents.images * (self._image_tokens or 0)

    @cached_property
    def _tool_sizes(self) -> dict[str, int]:
        tools = self.request.tools + self.request.contents.tools
        return {as_text(tool.get("name")): len(encode(tool)) for tool in tools}

    # A token for each byte is about four times too many. The rest tightens that.

    @cached_property
    def _prefixes(self) -> dict[bytes, int]:
        return fingerprints.of_prefixes(self.request)

    def tighten(self, counts: Mapping[bytes, int]) -> None:
        """Takes in the `Outcome.counts` of earlier calls to this provider."""
        request = self.request
        self._lower(self._measure(self._text_tokens, request.contents, counts))
        if known := [(length, key) for key, length in self._prefixes.items() if key in counts]:
            length, key = max(known)
            messages, added = request.conversation[length:], Contents()
            added.add(messages)
            text = len(encode(messages)) - added.media_bytes + MESSAGE_OVERHEAD * len(messages)
            if (more := self._measure(text, added, counts)) is not None:
                self._lower_to_count(counts[key] + more)

    @property
    def can_be_counted(self) -> bool:
        """Whether the provider offers a free count that could tighten this quote."""
        request = self.request
        # Anthropic's count would leave out the turns that a thread has stored.
        uncounted = request.contents.linked_documents or "thread" in request.members
        return bool(request.COUNT_PATH) and not uncounted

    def count_request(self) -> tuple[str, bytes]:
        """The path and body of that count. Post it with the call's headers."""
        request = self.request
        return request.COUNT_PATH, select(request.body, request.COUNT_MEMBERS)

    def tighten_by_count(self, reply: bytes) -> None:
        """Takes in the reply to `count_request()`. One that holds no count changes nothing."""
        try:
            tokens = count(as_object(orjson.loads(reply)), "input_tokens")
        except ValueError:
            return
        if tokens:
            # Anthropic calls its count an estimate, which may be off by a small amount.
            self._lower_to_count(tokens + tokens // 50)

    def _lower_to_count(self, tokens: int) -> None:
        contents = self.request.contents
        if contents.linked_documents or (contents.linked_images and not self._image_tokens):
            return
        linked = contents.linked_images * (self._image_tokens or 0)
        self._lower(tokens + linked + self.request.overhead)

    def _lower(self, tokens: int | None) -> None:
        if tokens is not None and (self._tokens is None or tokens < self._tokens):
            self._tokens = tokens
