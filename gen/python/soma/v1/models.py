"""Generated from proto/soma/v1. Do not edit."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from soma.envelope import Envelope, Mandate
from soma.wire.jsontext import loads
from soma.wire.mapping import unknown_name
from soma.wire.model import Model

Origin = Literal['unknown', 'hub', 'sender']
_Origin = {1: 'unknown', 2: 'hub', 3: 'sender'}
Status = Literal['held', 'queued', 'claimed', 'done', 'failed', 'declined', 'cancelled', 'expired', 'waiting']
_Status = {1: 'held', 2: 'queued', 3: 'claimed', 4: 'done', 5: 'failed', 6: 'declined', 7: 'cancelled', 8: 'expired', 9: 'waiting'}


@dataclass(slots=True, init=False, repr=False, eq=False)
class SendResponse(Model):
    """The envelope is on disk."""

    id: str
    """Its id."""
    signature: str
    """The algorithm of its signature."""
    warnings: list[str]
    """What may not be as the sender meant, such as an addressee that the hub has never seen."""
    payment: Payment | None
    """How its `cost_usdc` is paid."""
    repeat: bool | None
    """With `child_key`: whether the key already had a child, which is the one returned."""

    def __init__(self, id: str, signature: str, warnings: list[str], payment: Payment | None, repeat: bool | None) -> None:
        self.id = id
        self.signature = signature
        self.warnings = warnings
        self.payment = payment
        self.repeat = repeat

    @classmethod
    def from_proto(cls, m: Any) -> SendResponse:
        return cls(
            m.id,
            m.signature,
            m.warnings[:],
            Payment.from_proto(m.payment) if m.HasField('payment') else None,
            m.repeat if m.HasField('repeat') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Payment(Model):
    """How an envelope's `cost_usdc` is paid. It never holds the authorisation itself."""

    id: str
    """The envelope."""
    state: str
    """`unpaid`, `declared`, `authorized`, `pending`, `settled`, `failed` or `void`."""
    amount_usdc: float
    """The charge."""
    asset: str
    """The token's address, or `USDC` for a declared payment."""
    network: str
    """The chain, such as `eip155:8453`."""
    payer: str
    """The wallet that pays."""
    pay_to: str
    """The wallet that is paid."""
    transaction: str
    """The settlement's hash. Empty in a settled payment if the reply that held it was lost."""
    reason: str
    """Why it failed, or is still pending."""
    withheld: bool
    """Whether the work is done and its result is kept back until this is settled."""
    updated_at: float
    """When its state last changed, in Unix seconds."""

    def __init__(self, id: str, state: str, amount_usdc: float, asset: str, network: str, payer: str, pay_to: str, transaction: str, reason: str, withheld: bool, updated_at: float) -> None:
        self.id = id
        self.state = state
        self.amount_usdc = amount_usdc
        self.asset = asset
        self.network = network
        self.payer = payer
        self.pay_to = pay_to
        self.transaction = transaction
        self.reason = reason
        self.withheld = withheld
        self.updated_at = updated_at

    @classmethod
    def from_proto(cls, m: Any) -> Payment:
        return cls(
            m.id,
            m.state,
            m.amount_usdc,
            m.asset,
            m.network,
            m.payer,
            m.pay_to,
            m.transaction,
            m.reason,
            m.withheld,
            m.updated_at,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListInboxResponse(Model):
    """One page of an inbox."""

    agent: str
    """Whose inbox."""
    items: list[InboxItem]
    """The items, in the order in which they became claimable."""
    cursor: str
    """Resumes the inbox after this page."""
    more: bool
    """Whether more items wait behind this page."""

    def __init__(self, agent: str, items: list[InboxItem], cursor: str, more: bool) -> None:
        self.agent = agent
        self.items = items
        self.cursor = cursor
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> ListInboxResponse:
        return cls(
            m.agent,
            [InboxItem.from_proto(v) for v in m.items[:]],
            m.cursor,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class InboxItem(Model):
    """One envelope that an agent could claim."""

    envelope: Envelope
    """The envelope."""
    signature_ok: bool
    """Whether the stored envelope verifies now."""
    context: Context
    """What a claim would hand over."""
    cursor: str
    """Resumes the inbox after this item."""

    def __init__(self, envelope: Envelope, signature_ok: bool, context: Context, cursor: str) -> None:
        self.envelope = envelope
        self.signature_ok = signature_ok
        self.context = context
        self.cursor = cursor

    @classmethod
    def from_proto(cls, m: Any) -> InboxItem:
        return cls(
            Envelope.from_proto(m.envelope),
            m.signature_ok,
            Context.from_proto(m.context),
            m.cursor,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Context(Model):
    """What the receiver should read, within the envelope's token budget."""

    text: str
    """Goal and task, then whatever else fitted."""
    tokens: int
    """A conservative count of the text's tokens, never above `budget`."""
    budget: int
    """The envelope's `token_budget`."""
    sources: list[str]
    """What the text holds, in order: `goal`, `task` and so on."""
    dropped: list[Dropped]
    """What was left out."""

    def __init__(self, text: str, tokens: int, budget: int, sources: list[str], dropped: list[Dropped]) -> None:
        self.text = text
        self.tokens = tokens
        self.budget = budget
        self.sources = sources
        self.dropped = dropped

    @classmethod
    def from_proto(cls, m: Any) -> Context:
        return cls(
            m.text,
            m.tokens,
            m.budget,
            m.sources[:],
            [Dropped.from_proto(v) for v in m.dropped[:]],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Dropped(Model):
    """One thing that was left out of a context."""

    source: str
    """What it was."""
    reason: str
    """Why it was left out."""

    def __init__(self, source: str, reason: str) -> None:
        self.source = source
        self.reason = reason

    @classmethod
    def from_proto(cls, m: Any) -> Dropped:
        return cls(
            m.source,
            m.reason,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ClaimResponse(Model):
    """A claim, or nothing at all if there is no work."""

    envelope: Envelope
    """The claimed envelope."""
    context: Context
    """What to read."""
    lease: Lease
    """The lease."""
    budget: Budget
    """What may be spent."""
    mandate: Mandate | None
    """The limits that apply: the envelope's own, with those that it inherits."""
    children: list[Child]
    """The first 1000 children that earlier attempts sent."""
    more_children: bool
    """Whether it has more children than that. `List` with `parent_id` gives them all."""
    llm: Llm | None
    """How to call models under this lease. Absent while the hub has no provider."""
    traceparent: str | None
    """The sender's W3C trace context, if it gave one. No signature covers it."""
    tracestate: str | None
    """Its vendors' part."""
    state: Any | None
    """What this agent last gave to `Suspend`."""
    question: Question | None
    """The question that this agent last suspended on, with any answer."""
    resumed: bool | None
    """Set if an earlier attempt suspended, asked, or recorded a step or a keyed child."""

    def __init__(self, envelope: Envelope, context: Context, lease: Lease, budget: Budget, mandate: Mandate | None, children: list[Child], more_children: bool, llm: Llm | None, traceparent: str | None, tracestate: str | None, state: Any | None, question: Question | None, resumed: bool | None) -> None:
        self.envelope = envelope
        self.context = context
        self.lease = lease
        self.budget = budget
        self.mandate = mandate
        self.children = children
        self.more_children = more_children
        self.llm = llm
        self.traceparent = traceparent
        self.tracestate = tracestate
        self.state = state
        self.question = question
        self.resumed = resumed

    @classmethod
    def from_proto(cls, m: Any) -> ClaimResponse:
        return cls(
            Envelope.from_proto(m.envelope),
            Context.from_proto(m.context),
            Lease.from_proto(m.lease),
            Budget.from_proto(m.budget),
            Mandate.from_proto(m.mandate) if m.HasField('mandate') else None,
            [Child.from_proto(v) for v in m.children[:]],
            m.more_children,
            Llm.from_proto(m.llm) if m.HasField('llm') else None,
            m.traceparent if m.HasField('traceparent') else None,
            m.tracestate if m.HasField('tracestate') else None,
            loads(m.state) if m.HasField('state') else None,
            Question.from_proto(m.question) if m.HasField('question') else None,
            m.resumed if m.HasField('resumed') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Lease(Model):
    """The right to work on an envelope, for a time."""

    token: str
    """Proves the claim in what the holder does next."""
    expires_at: float
    """When the claim lapses unless renewed, in Unix seconds."""
    attempt: int
    """Which claim of the envelope this is, from 1."""

    def __init__(self, token: str, expires_at: float, attempt: int) -> None:
        self.token = token
        self.expires_at = expires_at
        self.attempt = attempt

    @classmethod
    def from_proto(cls, m: Any) -> Lease:
        return cls(
            m.token,
            m.expires_at,
            m.attempt,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Budget(Model):
    """The money of one envelope and all below it, in USD."""

    limit_usd: float | None
    """Its own `max_cost_usd`, if it states one."""
    spent_usd: float
    """What has been spent."""
    reserved_usd: float
    """What is set aside for prices, reservations and children's limits, and not yet spent."""
    remaining_usd: float | None
    """What it may still be granted. Absent if nothing above it sets a limit either."""
    calls: int
    """The children and paid calls so far."""
    approval_usd: float | None
    """What an approval would grant. Present only while the envelope is held."""

    def __init__(self, limit_usd: float | None, spent_usd: float, reserved_usd: float, remaining_usd: float | None, calls: int, approval_usd: float | None) -> None:
        self.limit_usd = limit_usd
        self.spent_usd = spent_usd
        self.reserved_usd = reserved_usd
        self.remaining_usd = remaining_usd
        self.calls = calls
        self.approval_usd = approval_usd

    @classmethod
    def from_proto(cls, m: Any) -> Budget:
        return cls(
            m.limit_usd if m.HasField('limit_usd') else None,
            m.spent_usd,
            m.reserved_usd,
            m.remaining_usd if m.HasField('remaining_usd') else None,
            m.calls,
            m.approval_usd if m.HasField('approval_usd') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Child(Model):
    """An envelope that was delegated."""

    id: str
    """Its id."""
    to: str
    """To whom it is addressed."""
    status: Status
    """Its state."""
    key: str | None
    """Its `child_key`."""
    result: Any | None
    """Its result, if it is done and its parent is resumable."""
    reason: str | None
    """Why it closed without a result."""
    withheld: bool | None
    """It is done, but its result awaits payment, so it has not ended."""
    truncated: bool | None
    """Its result or reason did not fit in this reply. `Get` gives it."""

    def __init__(self, id: str, to: str, status: Status, key: str | None, result: Any | None, reason: str | None, withheld: bool | None, truncated: bool | None) -> None:
        self.id = id
        self.to = to
        self.status = status
        self.key = key
        self.result = result
        self.reason = reason
        self.withheld = withheld
        self.truncated = truncated

    @classmethod
    def from_proto(cls, m: Any) -> Child:
        return cls(
            m.id,
            m.to,
            _Status.get(m.status) or unknown_name(m.status),
            m.key if m.HasField('key') else None,
            loads(m.result) if m.HasField('result') else None,
            m.reason if m.HasField('reason') else None,
            m.withheld if m.HasField('withheld') else None,
            m.truncated if m.HasField('truncated') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Llm(Model):
    """How the holder of a lease calls models."""

    key: str
    """Goes where an SDK puts any API key. It is good only for model calls under this lease token."""
    base_urls: dict[str, str]
    """By provider, each as its API's SDK takes it. Empty from a hub that serves no HTTP."""
    apis: dict[str, LlmApi]
    """By provider, which API it speaks and how that API's SDKs are set up."""
    unset_env: list[str]
    """Variables that may hold a provider's real key, which a command should not inherit."""

    def __init__(self, key: str, base_urls: dict[str, str], apis: dict[str, LlmApi], unset_env: list[str]) -> None:
        self.key = key
        self.base_urls = base_urls
        self.apis = apis
        self.unset_env = unset_env

    @classmethod
    def from_proto(cls, m: Any) -> Llm:
        return cls(
            m.key,
            {k: v for k, v in sorted(m.base_urls.items())},
            {k: LlmApi.from_proto(v) for k, v in sorted(m.apis.items())},
            m.unset_env[:],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class LlmApi(Model):
    """An API, and the variables that its SDKs read."""

    name: str
    """`openai` or `anthropic`."""
    base_url_env: str
    """The variable for the base URL."""
    key_env: str
    """The variable for the key."""

    def __init__(self, name: str, base_url_env: str, key_env: str) -> None:
        self.name = name
        self.base_url_env = base_url_env
        self.key_env = key_env

    @classmethod
    def from_proto(cls, m: Any) -> LlmApi:
        return cls(
            m.name,
            m.base_url_env,
            m.key_env,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Question(Model):
    """What the holder of an envelope has asked."""

    question_id: str
    """Its id."""
    envelope_id: str
    """The envelope whose holder asks. For a question from a peer, the envelope that was sent there."""
    asker: str
    """The agent that asks."""
    to: str
    """The agent that should answer, or `*operator`."""
    question: str
    """The text."""
    options: list[str]
    """The only answers that are accepted. Empty accepts any JSON."""
    status: str
    """`open`, `answered`, `expired`, or `withdrawn` if its envelope closed first."""
    asked_at: float
    """When it was asked, in Unix seconds."""
    expires_at: float | None
    """When it stops taking an answer, in Unix seconds."""
    answer: Any | None
    """The answer that stands."""
    answered_by: str | None
    """Who gave it: an agent, or `*operator`."""
    seq: int
    """The place of its `ask` event in the hub's history."""
    message_id: str | None
    """The id of the message that brought the answer, if its answerer gave one."""

    def __init__(self, question_id: str, envelope_id: str, asker: str, to: str, question: str, options: list[str], status: str, asked_at: float, expires_at: float | None, answer: Any | None, answered_by: str | None, seq: int, message_id: str | None) -> None:
        self.question_id = question_id
        self.envelope_id = envelope_id
        self.asker = asker
        self.to = to
        self.question = question
        self.options = options
        self.status = status
        self.asked_at = asked_at
        self.expires_at = expires_at
        self.answer = answer
        self.answered_by = answered_by
        self.seq = seq
        self.message_id = message_id

    @classmethod
    def from_proto(cls, m: Any) -> Question:
        return cls(
            m.question_id,
            m.envelope_id,
            m.asker,
            m.to,
            m.question,
            m.options[:],
            m.status,
            m.asked_at,
            m.expires_at if m.HasField('expires_at') else None,
            loads(m.answer) if m.HasField('answer') else None,
            m.answered_by if m.HasField('answered_by') else None,
            m.seq,
            m.message_id if m.HasField('message_id') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class HeartbeatResponse(Model):
    """The lease is renewed."""

    lease: Lease
    """The lease, with its new end."""
    idle: bool | None
    """Set while the holder has no place, and so should not go on."""

    def __init__(self, lease: Lease, idle: bool | None) -> None:
        self.lease = lease
        self.idle = idle

    @classmethod
    def from_proto(cls, m: Any) -> HeartbeatResponse:
        return cls(
            Lease.from_proto(m.lease),
            m.idle if m.HasField('idle') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class CompleteResponse(Model):
    """The result is on disk."""

    status: Status
    """The envelope's state: done."""
    fact_ids: list[str]
    """The ids of the facts that came with the result, in order."""

    def __init__(self, status: Status, fact_ids: list[str]) -> None:
        self.status = status
        self.fact_ids = fact_ids

    @classmethod
    def from_proto(cls, m: Any) -> CompleteResponse:
        return cls(
            _Status.get(m.status) or unknown_name(m.status),
            m.fact_ids[:],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class FailResponse(Model):
    """The attempt is over."""

    status: Status
    """The envelope's state: queued if it will be tried again."""
    retry_at: float | None
    """When it can be claimed again, in Unix seconds, if it is backing off."""

    def __init__(self, status: Status, retry_at: float | None) -> None:
        self.status = status
        self.retry_at = retry_at

    @classmethod
    def from_proto(cls, m: Any) -> FailResponse:
        return cls(
            _Status.get(m.status) or unknown_name(m.status),
            m.retry_at if m.HasField('retry_at') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class DeclineResponse(Model):
    """The agent will not be offered the envelope again."""

    status: Status
    """The envelope's state: declined, or queued for the others if it was sent to `*`."""

    def __init__(self, status: Status) -> None:
        self.status = status

    @classmethod
    def from_proto(cls, m: Any) -> DeclineResponse:
        return cls(
            _Status.get(m.status) or unknown_name(m.status),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class CancelResponse(Model):
    """The envelope is withdrawn."""

    status: Status
    """The envelope's state: cancelled, or done if only what was below it was cancelled, or claimed while its peer is asked."""

    def __init__(self, status: Status) -> None:
        self.status = status

    @classmethod
    def from_proto(cls, m: Any) -> CancelResponse:
        return cls(
            _Status.get(m.status) or unknown_name(m.status),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RetryResponse(Model):
    """The copy is on disk."""

    id: str
    """The copy's id. An envelope has at most one copy, so a repeat gives the same."""
    warnings: list[str]
    """What may not be as the caller meant."""

    def __init__(self, id: str, warnings: list[str]) -> None:
        self.id = id
        self.warnings = warnings

    @classmethod
    def from_proto(cls, m: Any) -> RetryResponse:
        return cls(
            m.id,
            m.warnings[:],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class GetResponse(Model):
    """An envelope and what has happened to it."""

    envelope: Envelope
    """The envelope, with its state and any result."""
    signature_ok: bool
    """Whether the stored envelope verifies now."""
    history: list[Event]
    """Its events, oldest first, without progress and partial output. `ListEvents` gives them all."""
    reason: str
    """Why it closed without a result. For a failure, every attempt's reason."""
    attempts: int
    """How many times it has been claimed."""
    progress: Any | None
    """What its holder last reported."""
    budget: Budget
    """Its money, with all below it."""
    receipt: Receipt | None
    """Its executor's receipt."""
    artifacts: list[str]
    """Refs of the artifacts that came back with its result."""
    payment: Payment | None
    """How its `cost_usdc` is paid."""
    pruned: bool
    """Whether its contents were erased. Its goal and task then read `(pruned)`."""
    result_text: str | None
    """The result's JSON text as its receipt hashes it, only where the hub would spell it otherwise."""
    model_usage: list[ModelUsage]
    """What model calls cost, with all below it, by model and dearest first."""
    questions: list[Question]
    """With `return_on`, the oldest open questions at or below it."""
    suspension: Suspension | None
    """What it waits for, while it is waiting."""
    wait_reason: WaitReason | None
    """Why nobody works on it, while it is queued."""
    priority: int | None
    """The priority in force, its own or an inherited one, unless that is 0."""
    omitted_if_empty = ('model_usage', 'questions')

    def __init__(self, envelope: Envelope, signature_ok: bool, history: list[Event], reason: str, attempts: int, progress: Any | None, budget: Budget, receipt: Receipt | None, artifacts: list[str], payment: Payment | None, pruned: bool, result_text: str | None, model_usage: list[ModelUsage], questions: list[Question], suspension: Suspension | None, wait_reason: WaitReason | None, priority: int | None) -> None:
        self.envelope = envelope
        self.signature_ok = signature_ok
        self.history = history
        self.reason = reason
        self.attempts = attempts
        self.progress = progress
        self.budget = budget
        self.receipt = receipt
        self.artifacts = artifacts
        self.payment = payment
        self.pruned = pruned
        self.result_text = result_text
        self.model_usage = model_usage
        self.questions = questions
        self.suspension = suspension
        self.wait_reason = wait_reason
        self.priority = priority

    @classmethod
    def from_proto(cls, m: Any) -> GetResponse:
        return cls(
            Envelope.from_proto(m.envelope),
            m.signature_ok,
            [Event.from_proto(v) for v in m.history[:]],
            m.reason,
            m.attempts,
            loads(m.progress) if m.HasField('progress') else None,
            Budget.from_proto(m.budget),
            Receipt.from_proto(m.receipt) if m.HasField('receipt') else None,
            m.artifacts[:],
            Payment.from_proto(m.payment) if m.HasField('payment') else None,
            m.pruned,
            m.result_text if m.HasField('result_text') else None,
            [ModelUsage.from_proto(v) for v in m.model_usage[:]],
            [Question.from_proto(v) for v in m.questions[:]],
            Suspension.from_proto(m.suspension) if m.HasField('suspension') else None,
            WaitReason.from_proto(m.wait_reason) if m.HasField('wait_reason') else None,
            m.priority if m.HasField('priority') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Event(Model):
    """One move in an envelope's life."""

    seq: int
    """Its place in the hub's history."""
    at: float
    """When it happened, in Unix seconds."""
    move: str
    """The move, as the lifecycle table names it."""
    status: Status
    """The state after it."""
    agent: str
    """Who made it: an agent, or `*operator`, which is no agent's name. Empty for the hub's own moves."""
    attempt: int
    """The attempt that it belongs to. 0 before the first claim."""
    reason: str
    """Why, where a reason was given."""
    output: Any | None
    """A result that came after its lease was lost."""

    def __init__(self, seq: int, at: float, move: str, status: Status, agent: str, attempt: int, reason: str, output: Any | None) -> None:
        self.seq = seq
        self.at = at
        self.move = move
        self.status = status
        self.agent = agent
        self.attempt = attempt
        self.reason = reason
        self.output = output

    @classmethod
    def from_proto(cls, m: Any) -> Event:
        return cls(
            m.seq,
            m.at,
            m.move,
            _Status.get(m.status) or unknown_name(m.status),
            m.agent,
            m.attempt,
            m.reason,
            loads(m.output) if m.HasField('output') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Receipt(Model):
    """An executor's signed statement that it did a piece of work."""

    agent: str
    """The executor's folded name."""
    envelope_hash: str
    """`sha256:` and the hex digest of the envelope's canonical form."""
    result_hash: str
    """`sha256:` and the hex digest of the result's JSON text, as stored, after any salt and a colon."""
    usage: Usage
    """The usage that was reported with the result."""
    public_key: str
    """The executor's registered key, in base64."""
    signature: str
    """Its Ed25519 signature, in base64."""
    result_salt: str | None
    """32 lower-case hex digits that keep the result from being guessed. The signature does not cover them, and lists of receipts leave them out."""
    other_members: Any | None
    """In a reply, the members that were added after this field, so that any client can verify them."""

    def __init__(self, agent: str, envelope_hash: str, result_hash: str, usage: Usage, public_key: str, signature: str, result_salt: str | None, other_members: Any | None) -> None:
        self.agent = agent
        self.envelope_hash = envelope_hash
        self.result_hash = result_hash
        self.usage = usage
        self.public_key = public_key
        self.signature = signature
        self.result_salt = result_salt
        self.other_members = other_members

    @classmethod
    def from_proto(cls, m: Any) -> Receipt:
        return cls(
            m.agent,
            m.envelope_hash,
            m.result_hash,
            Usage.from_proto(m.usage),
            m.public_key,
            m.signature,
            m.result_salt if m.HasField('result_salt') else None,
            loads(m.other_members) if m.HasField('other_members') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Usage(Model):
    """Resources that work took."""

    tokens: int
    """A model's tokens."""
    cpu_seconds: float
    """Processor time."""
    bytes_out: int
    """Bytes sent out."""
    storage_writes: int
    """Writes to storage."""
    external_calls: int
    """Calls to other services."""
    cost_usd: float | None
    """In a report: what the attempt paid to models, in USD. Its tokens then have no other price."""
    model: str | None
    """In a report: the model whose prices apply to `input_tokens` and `output_tokens`."""
    input_tokens: int | None
    """In a report: those of the tokens that the model read."""
    output_tokens: int | None
    """In a report: those of the tokens that the model wrote."""

    def __init__(self, tokens: int, cpu_seconds: float, bytes_out: int, storage_writes: int, external_calls: int, cost_usd: float | None, model: str | None, input_tokens: int | None, output_tokens: int | None) -> None:
        self.tokens = tokens
        self.cpu_seconds = cpu_seconds
        self.bytes_out = bytes_out
        self.storage_writes = storage_writes
        self.external_calls = external_calls
        self.cost_usd = cost_usd
        self.model = model
        self.input_tokens = input_tokens
        self.output_tokens = output_tokens

    @classmethod
    def from_proto(cls, m: Any) -> Usage:
        return cls(
            m.tokens,
            m.cpu_seconds,
            m.bytes_out,
            m.storage_writes,
            m.external_calls,
            m.cost_usd if m.HasField('cost_usd') else None,
            m.model if m.HasField('model') else None,
            m.input_tokens if m.HasField('input_tokens') else None,
            m.output_tokens if m.HasField('output_tokens') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ModelUsage(Model):
    """The sums of the gateway's calls to one model."""

    provider: str
    """The provider's name."""
    model: str
    """The model. Beyond 64 models in one tree, the rest are summed as `(other)`."""
    calls: int
    """How many calls were settled."""
    input_tokens: int
    """All the tokens that they read, cached ones included."""
    output_tokens: int
    """All the tokens that they wrote, reasoning included."""
    cache_read_tokens: int
    """Of the input, those read from a cache."""
    cache_write_tokens: int
    """Of the input, those written to a cache."""
    reasoning_tokens: int
    """Of the output, those spent on reasoning."""
    cost_usd: float
    """What was charged, in USD."""
    estimated_usd: float
    """The part of that which is a bound, because the provider's own usage never came."""

    def __init__(self, provider: str, model: str, calls: int, input_tokens: int, output_tokens: int, cache_read_tokens: int, cache_write_tokens: int, reasoning_tokens: int, cost_usd: float, estimated_usd: float) -> None:
        self.provider = provider
        self.model = model
        self.calls = calls
        self.input_tokens = input_tokens
        self.output_tokens = output_tokens
        self.cache_read_tokens = cache_read_tokens
        self.cache_write_tokens = cache_write_tokens
        self.reasoning_tokens = reasoning_tokens
        self.cost_usd = cost_usd
        self.estimated_usd = estimated_usd

    @classmethod
    def from_proto(cls, m: Any) -> ModelUsage:
        return cls(
            m.provider,
            m.model,
            m.calls,
            m.input_tokens,
            m.output_tokens,
            m.cache_read_tokens,
            m.cache_write_tokens,
            m.reasoning_tokens,
            m.cost_usd,
            m.estimated_usd,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Suspension(Model):
    """What a waiting envelope waits for. The first of these wakes it."""

    children: int | None
    """How many more of the named children must end."""
    question_id: str | None
    """The question whose answer it awaits."""
    until: float | None
    """When it wakes at the latest, in Unix seconds."""

    def __init__(self, children: int | None, question_id: str | None, until: float | None) -> None:
        self.children = children
        self.question_id = question_id
        self.until = until

    @classmethod
    def from_proto(cls, m: Any) -> Suspension:
        return cls(
            m.children if m.HasField('children') else None,
            m.question_id if m.HasField('question_id') else None,
            m.until if m.HasField('until') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class WaitReason(Model):
    """Why a queued envelope has not been claimed."""

    reason: str
    """`not_due`, `backoff`, `order_key`, `budget`, `max_in_flight`, `rate`, `unpaid`, `peer`, `no_worker`, or `backlog` if its workers have not got to it yet."""
    detail: str
    """The same in words."""
    until: float | None
    """When the reason ends, in Unix seconds, if that is known."""
    behind: str | None
    """With `order_key`, the envelope that has the key now."""

    def __init__(self, reason: str, detail: str, until: float | None, behind: str | None) -> None:
        self.reason = reason
        self.detail = detail
        self.until = until
        self.behind = behind

    @classmethod
    def from_proto(cls, m: Any) -> WaitReason:
        return cls(
            m.reason,
            m.detail,
            m.until if m.HasField('until') else None,
            m.behind if m.HasField('behind') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListResponse(Model):
    """One page of envelopes."""

    envelopes: list[Envelope]
    """The envelopes, newest first."""
    cursor: str
    """Continues after this page."""
    more: bool
    """Whether there are more."""
    approval_usd: dict[str, float]
    """For each held envelope of this page, by id, what an approval would grant, in USD."""

    def __init__(self, envelopes: list[Envelope], cursor: str, more: bool, approval_usd: dict[str, float]) -> None:
        self.envelopes = envelopes
        self.cursor = cursor
        self.more = more
        self.approval_usd = approval_usd

    @classmethod
    def from_proto(cls, m: Any) -> ListResponse:
        return cls(
            [Envelope.from_proto(v) for v in m.envelopes[:]],
            m.cursor,
            m.more,
            {k: v for k, v in sorted(m.approval_usd.items())},
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RecordStepResponse(Model):
    """The step is on disk."""

    value: Any | None
    """The value that stands, which is the first that was recorded."""
    repeat: bool
    """Whether the step had been recorded before."""

    def __init__(self, value: Any | None, repeat: bool) -> None:
        self.value = value
        self.repeat = repeat

    @classmethod
    def from_proto(cls, m: Any) -> RecordStepResponse:
        return cls(
            loads(m.value) if m.HasField('value') else None,
            m.repeat,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class GetStepResponse(Model):
    """One step, if it was recorded."""

    found: bool
    """Whether it was."""
    value: Any | None
    """Its value."""

    def __init__(self, found: bool, value: Any | None) -> None:
        self.found = found
        self.value = value

    @classmethod
    def from_proto(cls, m: Any) -> GetStepResponse:
        return cls(
            m.found,
            loads(m.value) if m.HasField('value') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListStepsResponse(Model):
    """One page of steps."""

    steps: list[Step]
    """The steps, in the order in which they were recorded."""
    cursor: str
    """Continues after this page."""
    more: bool
    """Whether there are more."""

    def __init__(self, steps: list[Step], cursor: str, more: bool) -> None:
        self.steps = steps
        self.cursor = cursor
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> ListStepsResponse:
        return cls(
            [Step.from_proto(v) for v in m.steps[:]],
            m.cursor,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Step(Model):
    """A recorded step."""

    key: str
    """Its name."""
    value: Any | None
    """Its value."""

    def __init__(self, key: str, value: Any | None) -> None:
        self.key = key
        self.value = value

    @classmethod
    def from_proto(cls, m: Any) -> Step:
        return cls(
            m.key,
            loads(m.value) if m.HasField('value') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class SuspendResponse(Model):
    """The lease is given up."""

    status: Status
    """The envelope's state: waiting, or queued if a condition was already met."""

    def __init__(self, status: Status) -> None:
        self.status = status

    @classmethod
    def from_proto(cls, m: Any) -> SuspendResponse:
        return cls(
            _Status.get(m.status) or unknown_name(m.status),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListChildEndsResponse(Model):
    """One page of ended children."""

    children: list[Child]
    """The children, in the order in which they ended, each with its result or its reason."""
    cursor: str
    """Continues after this page."""
    more: bool
    """Whether there are more."""
    status: Status
    """The parent's state."""

    def __init__(self, children: list[Child], cursor: str, more: bool, status: Status) -> None:
        self.children = children
        self.cursor = cursor
        self.more = more
        self.status = status

    @classmethod
    def from_proto(cls, m: Any) -> ListChildEndsResponse:
        return cls(
            [Child.from_proto(v) for v in m.children[:]],
            m.cursor,
            m.more,
            _Status.get(m.status) or unknown_name(m.status),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class AskResponse(Model):
    """The question is on disk."""

    question_id: str
    """Its id."""
    question: Question
    """The question as it stands, with any answer that it has by now."""

    def __init__(self, question_id: str, question: Question) -> None:
        self.question_id = question_id
        self.question = question

    @classmethod
    def from_proto(cls, m: Any) -> AskResponse:
        return cls(
            m.question_id,
            Question.from_proto(m.question),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class AnswerResponse(Model):
    """The answer is on disk."""

    question: Question
    """The question, with its answer."""

    def __init__(self, question: Question) -> None:
        self.question = question

    @classmethod
    def from_proto(cls, m: Any) -> AnswerResponse:
        return cls(
            Question.from_proto(m.question),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class GetQuestionResponse(Model):
    """One question."""

    question: Question
    """The question, with any answer."""

    def __init__(self, question: Question) -> None:
        self.question = question

    @classmethod
    def from_proto(cls, m: Any) -> GetQuestionResponse:
        return cls(
            Question.from_proto(m.question),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListQuestionsResponse(Model):
    """One page of open questions."""

    questions: list[Question]
    """The questions, oldest first."""
    cursor: str
    """Continues after this page."""
    more: bool
    """Whether there are more."""

    def __init__(self, questions: list[Question], cursor: str, more: bool) -> None:
        self.questions = questions
        self.cursor = cursor
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> ListQuestionsResponse:
        return cls(
            [Question.from_proto(v) for v in m.questions[:]],
            m.cursor,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class EmitResponse(Model):
    """The output is on disk."""

    repeat: bool
    """Whether the key had been used before."""

    def __init__(self, repeat: bool) -> None:
        self.repeat = repeat

    @classmethod
    def from_proto(cls, m: Any) -> EmitResponse:
        return cls(
            m.repeat,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListEventsResponse(Model):
    """One page of events."""

    events: list[EnvelopeEvent]
    """The events, oldest first."""
    cursor: str
    """Continues after this page."""
    more: bool
    """Whether more events wait behind this page."""
    ended: bool
    """Whether this is the last page: the envelope has ended, and with `tree`, so has all below it."""

    def __init__(self, events: list[EnvelopeEvent], cursor: str, more: bool, ended: bool) -> None:
        self.events = events
        self.cursor = cursor
        self.more = more
        self.ended = ended

    @classmethod
    def from_proto(cls, m: Any) -> ListEventsResponse:
        return cls(
            [EnvelopeEvent.from_proto(v) for v in m.events[:]],
            m.cursor,
            m.more,
            m.ended,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class EnvelopeEvent(Model):
    """One thing that happened to an envelope."""

    cursor: str
    """Resumes the stream after this event."""
    seq: int
    """Its place in the hub's history."""
    at: float
    """When it happened, in Unix seconds."""
    id: str
    """The envelope."""
    parent_id: str | None
    """That envelope's parent."""
    move: str
    """A move of the lifecycle, or `progress`, `output`, `step`, `ask`, `answer`, `spend` and so on."""
    status: Status
    """The envelope's state after it."""
    agent: str
    """Who made it. Empty for the hub's own moves."""
    attempt: int
    """The attempt that it belongs to. 0 before the first claim."""
    reason: str
    """Why, or in words what: a step's key, a question's text, the amount spent."""
    output: Any | None
    """Partial output, or a result that came after its lease was lost."""
    withheld: bool | None
    """It has an output, which is shown once the envelope's payment has settled."""
    progress: Any | None
    """What the holder reported."""
    question: Question | None
    """The question that it is about, as that stands now."""

    def __init__(self, cursor: str, seq: int, at: float, id: str, parent_id: str | None, move: str, status: Status, agent: str, attempt: int, reason: str, output: Any | None, withheld: bool | None, progress: Any | None, question: Question | None) -> None:
        self.cursor = cursor
        self.seq = seq
        self.at = at
        self.id = id
        self.parent_id = parent_id
        self.move = move
        self.status = status
        self.agent = agent
        self.attempt = attempt
        self.reason = reason
        self.output = output
        self.withheld = withheld
        self.progress = progress
        self.question = question

    @classmethod
    def from_proto(cls, m: Any) -> EnvelopeEvent:
        return cls(
            m.cursor,
            m.seq,
            m.at,
            m.id,
            m.parent_id if m.HasField('parent_id') else None,
            m.move,
            _Status.get(m.status) or unknown_name(m.status),
            m.agent,
            m.attempt,
            m.reason,
            loads(m.output) if m.HasField('output') else None,
            m.withheld if m.HasField('withheld') else None,
            loads(m.progress) if m.HasField('progress') else None,
            Question.from_proto(m.question) if m.HasField('question') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class SpendResponse(Model):
    """The money is granted."""

    budget: Budget
    """The envelope's budget after it."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    @classmethod
    def from_proto(cls, m: Any) -> SpendResponse:
        return cls(
            Budget.from_proto(m.budget),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ReserveResponse(Model):
    """The money is set aside."""

    reservation: str
    """What `Settle` takes. It is the caller's secret."""
    budget: Budget
    """The envelope's budget after it."""

    def __init__(self, reservation: str, budget: Budget) -> None:
        self.reservation = reservation
        self.budget = budget

    @classmethod
    def from_proto(cls, m: Any) -> ReserveResponse:
        return cls(
            m.reservation,
            Budget.from_proto(m.budget),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class SettleResponse(Model):
    """The cost is recorded."""

    budget: Budget
    """The envelope's budget after it."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    @classmethod
    def from_proto(cls, m: Any) -> SettleResponse:
        return cls(
            Budget.from_proto(m.budget),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class SetLimitResponse(Model):
    """The limit is set."""

    limit: Limit
    """As it stands."""

    def __init__(self, limit: Limit) -> None:
        self.limit = limit

    @classmethod
    def from_proto(cls, m: Any) -> SetLimitResponse:
        return cls(
            Limit.from_proto(m.limit),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Limit(Model):
    """What the operator allows one agent, or the whole hub."""

    agent: str
    """The agent's folded name. Empty for the hub's limit."""
    hub: bool
    """Whether this is the limit of the whole hub."""
    budget: StandingBudget | None
    """Its standing budget."""
    max_in_flight: int | None
    """The most envelopes that the agent may work on at once."""
    in_flight: int | None
    """How many it works on now, apart from idle ones. Set with `max_in_flight` or `rate`."""
    rate: int | None
    """The most attempts that it may start in any `rate_period_s`."""
    rate_period_s: float | None
    """The length of that window, in seconds."""

    def __init__(self, agent: str, hub: bool, budget: StandingBudget | None, max_in_flight: int | None, in_flight: int | None, rate: int | None, rate_period_s: float | None) -> None:
        self.agent = agent
        self.hub = hub
        self.budget = budget
        self.max_in_flight = max_in_flight
        self.in_flight = in_flight
        self.rate = rate
        self.rate_period_s = rate_period_s

    @classmethod
    def from_proto(cls, m: Any) -> Limit:
        return cls(
            m.agent,
            m.hub,
            StandingBudget.from_proto(m.budget) if m.HasField('budget') else None,
            m.max_in_flight if m.HasField('max_in_flight') else None,
            m.in_flight if m.HasField('in_flight') else None,
            m.rate if m.HasField('rate') else None,
            m.rate_period_s if m.HasField('rate_period_s') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class StandingBudget(Model):
    """Money that renews every day, week or month, in USD."""

    limit_usd: float
    """What may be granted in one period."""
    period: str
    """`day`, `week` or `month`."""
    timezone: str
    """The IANA time zone in which periods begin."""
    spent_usd: float
    """What has been spent in this period."""
    reserved_usd: float
    """What is set aside, and not yet spent."""
    remaining_usd: float
    """What may still be granted."""
    renews_at: float
    """When the next period begins, in Unix seconds."""

    def __init__(self, limit_usd: float, period: str, timezone: str, spent_usd: float, reserved_usd: float, remaining_usd: float, renews_at: float) -> None:
        self.limit_usd = limit_usd
        self.period = period
        self.timezone = timezone
        self.spent_usd = spent_usd
        self.reserved_usd = reserved_usd
        self.remaining_usd = remaining_usd
        self.renews_at = renews_at

    @classmethod
    def from_proto(cls, m: Any) -> StandingBudget:
        return cls(
            m.limit_usd,
            m.period,
            m.timezone,
            m.spent_usd,
            m.reserved_usd,
            m.remaining_usd,
            m.renews_at,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListLimitsResponse(Model):
    """Every limit, with what is used and left."""

    limits: list[Limit]
    """The hub's comes first, and then the agents' by name."""

    def __init__(self, limits: list[Limit]) -> None:
        self.limits = limits

    @classmethod
    def from_proto(cls, m: Any) -> ListLimitsResponse:
        return cls(
            [Limit.from_proto(v) for v in m.limits[:]],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RemoveLimitResponse(Model):
    """No such limit is left."""

    removed: bool
    """Whether there was one."""

    def __init__(self, removed: bool) -> None:
        self.removed = removed

    @classmethod
    def from_proto(cls, m: Any) -> RemoveLimitResponse:
        return cls(
            m.removed,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ApproveResponse(Model):
    """The envelope is approved."""

    status: Status
    """Its state."""

    def __init__(self, status: Status) -> None:
        self.status = status

    @classmethod
    def from_proto(cls, m: Any) -> ApproveResponse:
        return cls(
            _Status.get(m.status) or unknown_name(m.status),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RouteResponse(Model):
    """The router's choice."""

    agent: str
    """The cheapest agent that passes. Empty if none does."""
    reason: str
    """Why, and what was done about it."""
    cost_per_call: float
    """What that agent charges, in USD."""
    rejected: list[Rejection]
    """Every other registered agent, by name."""

    def __init__(self, agent: str, reason: str, cost_per_call: float, rejected: list[Rejection]) -> None:
        self.agent = agent
        self.reason = reason
        self.cost_per_call = cost_per_call
        self.rejected = rejected

    @classmethod
    def from_proto(cls, m: Any) -> RouteResponse:
        return cls(
            m.agent,
            m.reason,
            m.cost_per_call,
            [Rejection.from_proto(v) for v in m.rejected[:]],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Rejection(Model):
    """One agent that the router passed over."""

    agent: str
    """Its name."""
    reason: str
    """Why."""

    def __init__(self, agent: str, reason: str) -> None:
        self.agent = agent
        self.reason = reason

    @classmethod
    def from_proto(cls, m: Any) -> Rejection:
        return cls(
            m.agent,
            m.reason,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class TreeResponse(Model):
    """A tree of delegations."""

    nodes: list[TreeNode]
    """Each parent comes before its children, and those in the order in which they were sent."""
    size: int
    """How many nodes the tree has, listed or not."""
    at: float | None
    """With `timeline`, the hub's time, in Unix seconds."""

    def __init__(self, nodes: list[TreeNode], size: int, at: float | None) -> None:
        self.nodes = nodes
        self.size = size
        self.at = at

    @classmethod
    def from_proto(cls, m: Any) -> TreeResponse:
        return cls(
            [TreeNode.from_proto(v) for v in m.nodes[:]],
            m.size,
            m.at if m.HasField('at') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class TreeNode(Model):
    """One envelope of a tree."""

    id: str
    """Its id."""
    parent_id: str
    """Its parent's id. Empty for a root."""
    depth: int
    """How far it is below the root."""
    sender: str
    """Who sent it."""
    agent: str
    """Who does or did it, or else to whom it is addressed."""
    status: Status
    """Its state."""
    task: str
    """The first 120 characters of its task."""
    budget: Budget
    """Its money, with all below it."""
    usage: Metered
    """Its usage, with all below it."""
    refusal: str | None
    """The reason of the latest refusal by a limit, at or below it. It starts with its rule."""
    timeline: Timeline | None
    """What it did when, if that was asked for."""

    def __init__(self, id: str, parent_id: str, depth: int, sender: str, agent: str, status: Status, task: str, budget: Budget, usage: Metered, refusal: str | None, timeline: Timeline | None) -> None:
        self.id = id
        self.parent_id = parent_id
        self.depth = depth
        self.sender = sender
        self.agent = agent
        self.status = status
        self.task = task
        self.budget = budget
        self.usage = usage
        self.refusal = refusal
        self.timeline = timeline

    @classmethod
    def from_proto(cls, m: Any) -> TreeNode:
        return cls(
            m.id,
            m.parent_id,
            m.depth,
            m.sender,
            m.agent,
            _Status.get(m.status) or unknown_name(m.status),
            m.task,
            Budget.from_proto(m.budget),
            Metered.from_proto(m.usage),
            m.refusal if m.HasField('refusal') else None,
            Timeline.from_proto(m.timeline) if m.HasField('timeline') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Metered(Model):
    """Usage with its price, by who counted it."""

    reported: Usage
    """What workers reported. Its cost is drawn from the budget."""
    reported_usd: float
    """What that cost, in USD."""
    measured: Usage
    """What the hub measured of its own work. Its cost is never drawn from a budget."""
    measured_usd: float
    """What that would cost, in USD."""
    model: list[ModelUsage]
    """What the gateway's calls used, by model, dearest first. Its cost is drawn from the budget."""
    model_usd: float
    """What that cost, in USD."""

    def __init__(self, reported: Usage, reported_usd: float, measured: Usage, measured_usd: float, model: list[ModelUsage], model_usd: float) -> None:
        self.reported = reported
        self.reported_usd = reported_usd
        self.measured = measured
        self.measured_usd = measured_usd
        self.model = model
        self.model_usd = model_usd

    @classmethod
    def from_proto(cls, m: Any) -> Metered:
        return cls(
            Usage.from_proto(m.reported),
            m.reported_usd,
            Usage.from_proto(m.measured),
            m.measured_usd,
            [ModelUsage.from_proto(v) for v in m.model[:]],
            m.model_usd,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Timeline(Model):
    """One envelope's course in time."""

    changes: list[StateChange]
    """Its changes of state, oldest first: at most the first 199, and the last."""
    model_calls: list[TimedCall]
    """Its settled model calls. One reply has 2000 at most."""
    more: bool
    """Whether some changes or calls were left out."""
    output: Any | None
    """Its latest partial output, until the reply has 512 KiB of those."""

    def __init__(self, changes: list[StateChange], model_calls: list[TimedCall], more: bool, output: Any | None) -> None:
        self.changes = changes
        self.model_calls = model_calls
        self.more = more
        self.output = output

    @classmethod
    def from_proto(cls, m: Any) -> Timeline:
        return cls(
            [StateChange.from_proto(v) for v in m.changes[:]],
            [TimedCall.from_proto(v) for v in m.model_calls[:]],
            m.more,
            loads(m.output) if m.HasField('output') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class StateChange(Model):
    """A move of the lifecycle."""

    at: float
    """When, in Unix seconds."""
    move: str
    """The move."""
    status: Status
    """The state after it."""

    def __init__(self, at: float, move: str, status: Status) -> None:
        self.at = at
        self.move = move
        self.status = status

    @classmethod
    def from_proto(cls, m: Any) -> StateChange:
        return cls(
            m.at,
            m.move,
            _Status.get(m.status) or unknown_name(m.status),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class TimedCall(Model):
    """A model call in brief. `ListModelCalls` gives all of it."""

    model: str
    """The model that it asked for."""
    started_at: float
    """When it began, in Unix seconds."""
    duration_s: float
    """How long it took."""
    input_tokens: int
    """The tokens that it read."""
    output_tokens: int
    """The tokens that it wrote."""
    cost_usd: float
    """What was charged, in USD."""
    estimated: bool
    """Whether the charge is a bound."""
    replayed: bool
    """Whether it got a recorded reply."""

    def __init__(self, model: str, started_at: float, duration_s: float, input_tokens: int, output_tokens: int, cost_usd: float, estimated: bool, replayed: bool) -> None:
        self.model = model
        self.started_at = started_at
        self.duration_s = duration_s
        self.input_tokens = input_tokens
        self.output_tokens = output_tokens
        self.cost_usd = cost_usd
        self.estimated = estimated
        self.replayed = replayed

    @classmethod
    def from_proto(cls, m: Any) -> TimedCall:
        return cls(
            m.model,
            m.started_at,
            m.duration_s,
            m.input_tokens,
            m.output_tokens,
            m.cost_usd,
            m.estimated,
            m.replayed,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class UsageResponse(Model):
    """Usage by agent and period."""

    rows: list[UsageRow]
    """By period, then by agent."""
    rates: dict[str, float]
    """The built-in meter's price of one unit of each resource, in USD. Empty under a meter plugin."""

    def __init__(self, rows: list[UsageRow], rates: dict[str, float]) -> None:
        self.rows = rows
        self.rates = rates

    @classmethod
    def from_proto(cls, m: Any) -> UsageResponse:
        return cls(
            [UsageRow.from_proto(v) for v in m.rows[:]],
            {k: v for k, v in sorted(m.rates.items())},
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class UsageRow(Model):
    """What one agent used in one period."""

    agent: str
    """The agent."""
    period: str
    """The period, such as `2027-01-31`, or `total`."""
    completed: int
    """How many envelopes it completed."""
    spent_usd: float
    """What it was granted by `Spend` or charged by `Settle`, in USD."""
    usage: Metered
    """What it used."""
    prices_usd: float
    """The prices of the envelopes that it completed, in USD."""

    def __init__(self, agent: str, period: str, completed: int, spent_usd: float, usage: Metered, prices_usd: float) -> None:
        self.agent = agent
        self.period = period
        self.completed = completed
        self.spent_usd = spent_usd
        self.usage = usage
        self.prices_usd = prices_usd

    @classmethod
    def from_proto(cls, m: Any) -> UsageRow:
        return cls(
            m.agent,
            m.period,
            m.completed,
            m.spent_usd,
            Metered.from_proto(m.usage),
            m.prices_usd,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class VerifyResponse(Model):
    """The verdict on a document."""

    ok: bool
    """Whether every part that can be checked is sound. It says nothing of those in `unproved`."""
    reason: str
    """The verdict in words."""
    origin: Origin
    """Whose key signed the envelope, or a proof's history."""
    unproved: list[str]
    """With `ok`: the path of each part of the document that anyone may have changed."""

    def __init__(self, ok: bool, reason: str, origin: Origin, unproved: list[str]) -> None:
        self.ok = ok
        self.reason = reason
        self.origin = origin
        self.unproved = unproved

    @classmethod
    def from_proto(cls, m: Any) -> VerifyResponse:
        return cls(
            m.ok,
            m.reason,
            _Origin.get(m.origin) or unknown_name(m.origin),
            m.unproved[:],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class PayResponse(Model):
    """Nothing more is asked for the envelope."""

    payment: Payment
    """The payment."""

    def __init__(self, payment: Payment) -> None:
        self.payment = payment

    @classmethod
    def from_proto(cls, m: Any) -> PayResponse:
        return cls(
            Payment.from_proto(m.payment),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListPaymentsResponse(Model):
    """One page of payments."""

    payments: list[Payment]
    """The payments of the envelopes that the caller may read."""
    cursor: str
    """Continues after this page."""
    more: bool
    """Whether there are more."""

    def __init__(self, payments: list[Payment], cursor: str, more: bool) -> None:
        self.payments = payments
        self.cursor = cursor
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> ListPaymentsResponse:
        return cls(
            [Payment.from_proto(v) for v in m.payments[:]],
            m.cursor,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ResolvePaymentResponse(Model):
    """The finding is on disk."""

    payment: Payment
    """The payment."""

    def __init__(self, payment: Payment) -> None:
        self.payment = payment

    @classmethod
    def from_proto(cls, m: Any) -> ResolvePaymentResponse:
        return cls(
            Payment.from_proto(m.payment),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class StatsResponse(Model):
    """The hub's counts."""

    envelopes: int
    """How many envelopes it holds."""
    by_status: dict[str, int]
    """How many are in each state."""
    queued: dict[str, int]
    """How many are queued for each agent, and for `*`. An agent's token sees no other agent's."""
    facts: int
    """How many facts it holds, apart from private ones that the caller could not read."""

    def __init__(self, envelopes: int, by_status: dict[str, int], queued: dict[str, int], facts: int) -> None:
        self.envelopes = envelopes
        self.by_status = by_status
        self.queued = queued
        self.facts = facts

    @classmethod
    def from_proto(cls, m: Any) -> StatsResponse:
        return cls(
            m.envelopes,
            {k: v for k, v in sorted(m.by_status.items())},
            {k: v for k, v in sorted(m.queued.items())},
            m.facts,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ActivityResponse(Model):
    """What the hub is doing, as far as the caller may see."""

    at: float
    """The hub's time, in Unix seconds."""
    agents: list[AgentActivity]
    """The agents that have open work, and `*`. Those with the most come first."""
    total: AgentActivity
    """The sums over all of them, listed or not, and the greatest age among the listed."""
    refusals: list[RefusalNote]
    """The latest refusals of the process that answers, newest first. A restart forgets them."""
    outboxes: list[OutboxActivity]
    """Each peer's outbox. For the operator, and in the local profile for any caller with no token."""

    def __init__(self, at: float, agents: list[AgentActivity], total: AgentActivity, refusals: list[RefusalNote], outboxes: list[OutboxActivity]) -> None:
        self.at = at
        self.agents = agents
        self.total = total
        self.refusals = refusals
        self.outboxes = outboxes

    @classmethod
    def from_proto(cls, m: Any) -> ActivityResponse:
        return cls(
            m.at,
            [AgentActivity.from_proto(v) for v in m.agents[:]],
            AgentActivity.from_proto(m.total),
            [RefusalNote.from_proto(v) for v in m.refusals[:]],
            [OutboxActivity.from_proto(v) for v in m.outboxes[:]],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class AgentActivity(Model):
    """One agent's open work."""

    agent: str
    """Its name, or `*` for work that is open to any agent."""
    queued: int
    """How many envelopes are queued for it, with those that are backing off."""
    oldest_age_s: float
    """Seconds since the oldest that it could claim was sent. 0 if there is none."""
    in_flight: int
    """How many it has claimed and not yet ended."""
    held: int
    """How many for it await approval."""
    waiting: int
    """How many it has suspended."""
    wait_reasons: dict[str, int]
    """How many of the queued wait for each reason, named as in `WaitReason`."""

    def __init__(self, agent: str, queued: int, oldest_age_s: float, in_flight: int, held: int, waiting: int, wait_reasons: dict[str, int]) -> None:
        self.agent = agent
        self.queued = queued
        self.oldest_age_s = oldest_age_s
        self.in_flight = in_flight
        self.held = held
        self.waiting = waiting
        self.wait_reasons = wait_reasons

    @classmethod
    def from_proto(cls, m: Any) -> AgentActivity:
        return cls(
            m.agent,
            m.queued,
            m.oldest_age_s,
            m.in_flight,
            m.held,
            m.waiting,
            {k: v for k, v in sorted(m.wait_reasons.items())},
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RefusalNote(Model):
    """One refusal, without its reason, which could quote a caller's text."""

    at: float
    """When, in Unix seconds."""
    operation: str
    """The RPC, named as in a batch. Empty for a request that named none."""
    code: str
    """The kind of refusal."""
    rule: str
    """The rule that applied."""
    agent: str
    """Who was refused, where the hub had established that."""

    def __init__(self, at: float, operation: str, code: str, rule: str, agent: str) -> None:
        self.at = at
        self.operation = operation
        self.code = code
        self.rule = rule
        self.agent = agent

    @classmethod
    def from_proto(cls, m: Any) -> RefusalNote:
        return cls(
            m.at,
            m.operation,
            m.code,
            m.rule,
            m.agent,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class OutboxActivity(Model):
    """What waits for one peer."""

    peer: str
    """The peer's name."""
    depth: int
    """How many messages wait."""
    lag_s: float
    """How long the oldest of them has waited, in seconds."""

    def __init__(self, peer: str, depth: int, lag_s: float) -> None:
        self.peer = peer
        self.depth = depth
        self.lag_s = lag_s

    @classmethod
    def from_proto(cls, m: Any) -> OutboxActivity:
        return cls(
            m.peer,
            m.depth,
            m.lag_s,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class PruneResponse(Model):
    """What one step erased."""

    envelopes: int
    """How many envelopes lost their contents."""
    artifacts: int
    """How many artifacts went."""
    spared: int
    """How many envelopes that were sent as long ago were left whole."""
    cursor: str
    """Continues after this step."""
    more: bool
    """Whether there are more steps."""

    def __init__(self, envelopes: int, artifacts: int, spared: int, cursor: str, more: bool) -> None:
        self.envelopes = envelopes
        self.artifacts = artifacts
        self.spared = spared
        self.cursor = cursor
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> PruneResponse:
        return cls(
            m.envelopes,
            m.artifacts,
            m.spared,
            m.cursor,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class SearchResponse(Model):
    """What one call found."""

    envelopes: list[Summary]
    """The envelope whose id is the query, alone. Or else the matches, newest first."""
    scanned: int
    """How many envelopes it looked at."""
    cursor: str
    """Continues where it stopped."""
    more: bool
    """Whether there are older ones to look at."""

    def __init__(self, envelopes: list[Summary], scanned: int, cursor: str, more: bool) -> None:
        self.envelopes = envelopes
        self.scanned = scanned
        self.cursor = cursor
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> SearchResponse:
        return cls(
            [Summary.from_proto(v) for v in m.envelopes[:]],
            m.scanned,
            m.cursor,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Summary(Model):
    """An envelope in brief, for a list."""

    id: str
    """Its id."""
    goal: str
    """The first 200 characters of its goal."""
    task: str
    """The first 200 characters of its task."""
    sender: str
    """Who sent it."""
    agent: str
    """Who does or did it, or else to whom it is addressed."""
    status: Status
    """Its state."""
    created_at: float
    """Its `created_at`."""
    budget: Budget
    """Its money, with all below it."""
    top_id: str
    """The highest envelope above it that the caller may read, or else its own id."""
    refusal: str | None
    """The reason of the latest refusal by a limit, at or below it. It starts with its rule."""

    def __init__(self, id: str, goal: str, task: str, sender: str, agent: str, status: Status, created_at: float, budget: Budget, top_id: str, refusal: str | None) -> None:
        self.id = id
        self.goal = goal
        self.task = task
        self.sender = sender
        self.agent = agent
        self.status = status
        self.created_at = created_at
        self.budget = budget
        self.top_id = top_id
        self.refusal = refusal

    @classmethod
    def from_proto(cls, m: Any) -> Summary:
        return cls(
            m.id,
            m.goal,
            m.task,
            m.sender,
            m.agent,
            _Status.get(m.status) or unknown_name(m.status),
            m.created_at,
            Budget.from_proto(m.budget),
            m.top_id,
            m.refusal if m.HasField('refusal') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class GetSummaryResponse(Model):
    """One envelope in brief."""

    summary: Summary
    """The envelope."""
    actions: list[str]
    """Those of `decline` (an approval), `approve`, `cancel` and `retry` that the caller can use now."""
    active: bool
    """Whether its state, its payment or the money below it may still change."""
    has_output: bool
    """Whether its events hold partial output."""

    def __init__(self, summary: Summary, actions: list[str], active: bool, has_output: bool) -> None:
        self.summary = summary
        self.actions = actions
        self.active = active
        self.has_output = has_output

    @classmethod
    def from_proto(cls, m: Any) -> GetSummaryResponse:
        return cls(
            Summary.from_proto(m.summary),
            m.actions[:],
            m.active,
            m.has_output,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class CountDecisionsResponse(Model):
    """What awaits the caller."""

    questions: int
    """The open questions that it may answer."""
    approvals: int
    """The held envelopes that it may approve."""
    more: bool
    """Whether there may be more approvals. For an agent, only the newest 2000 held are looked at."""

    def __init__(self, questions: int, approvals: int, more: bool) -> None:
        self.questions = questions
        self.approvals = approvals
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> CountDecisionsResponse:
        return cls(
            m.questions,
            m.approvals,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListTreesResponse(Model):
    """One page of trees."""

    trees: list[Summary]
    """Each tree's top, the latest to grow first. A tree may be on several pages."""
    cursor: str
    """Continues after this page."""
    more: bool
    """Whether there are more. With `spent_since`: whether it stopped at 200 before it had found 20."""

    def __init__(self, trees: list[Summary], cursor: str, more: bool) -> None:
        self.trees = trees
        self.cursor = cursor
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> ListTreesResponse:
        return cls(
            [Summary.from_proto(v) for v in m.trees[:]],
            m.cursor,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class GetContextResponse(Model):
    """A context."""

    context: Context
    """As it would be packed now. A hub keeps no copy of what a claim handed over."""

    def __init__(self, context: Context) -> None:
        self.context = context

    @classmethod
    def from_proto(cls, m: Any) -> GetContextResponse:
        return cls(
            Context.from_proto(m.context),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class LatestEvidenceResponse(Model):
    """One page of receipts or breaches. Unlike an export, it is not signed."""

    entries: list[LinkedEvidence]
    """Newest first."""
    cursor: str
    """Continues after this page."""
    more: bool
    """Whether there are more."""

    def __init__(self, entries: list[LinkedEvidence], cursor: str, more: bool) -> None:
        self.entries = entries
        self.cursor = cursor
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> LatestEvidenceResponse:
        return cls(
            [LinkedEvidence.from_proto(v) for v in m.entries[:]],
            m.cursor,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class LinkedEvidence(Model):
    """A receipt or a breach, with the work that it is for."""

    evidence: Evidence
    """The receipt or breach."""
    envelope_id: str
    """A receipt's envelope, if the caller may read that."""

    def __init__(self, evidence: Evidence, envelope_id: str) -> None:
        self.evidence = evidence
        self.envelope_id = envelope_id

    @classmethod
    def from_proto(cls, m: Any) -> LinkedEvidence:
        return cls(
            Evidence.from_proto(m.evidence),
            m.envelope_id,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Evidence(Model):
    """One receipt or one breach."""

    agent: str
    """Whose it is."""
    at: float
    """When the hub recorded it, in Unix seconds."""
    receipt: Receipt | None
    """The receipt, if it is one."""
    breach: str | None
    """The rule that was broken, if it is a breach."""

    def __init__(self, agent: str, at: float, receipt: Receipt | None, breach: str | None) -> None:
        self.agent = agent
        self.at = at
        self.receipt = receipt
        self.breach = breach

    @classmethod
    def from_proto(cls, m: Any) -> Evidence:
        return cls(
            m.agent,
            m.at,
            Receipt.from_proto(m.receipt) if m.HasField('receipt') else None,
            m.breach if m.HasField('breach') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class StorefrontResponse(Model):
    """What a hub offers, in one reply, since a public node counts requests."""

    offers: list[Offer]
    """The first 1000 registered agents, by name."""
    more: bool
    """Whether there are more, which `ListAgents` pages through."""
    rates: dict[str, float]
    """The built-in meter's price of one unit of each resource, in USD. Empty under a meter plugin."""
    public_key: str
    """The key with which the hub signs, in base64."""
    grpc_port: int
    """The port on which the process that answers serves gRPC. 0 if it serves none."""

    def __init__(self, offers: list[Offer], more: bool, rates: dict[str, float], public_key: str, grpc_port: int) -> None:
        self.offers = offers
        self.more = more
        self.rates = rates
        self.public_key = public_key
        self.grpc_port = grpc_port

    @classmethod
    def from_proto(cls, m: Any) -> StorefrontResponse:
        return cls(
            [Offer.from_proto(v) for v in m.offers[:]],
            m.more,
            {k: v for k, v in sorted(m.rates.items())},
            m.public_key,
            m.grpc_port,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Offer(Model):
    """One agent on offer."""

    agent: Agent
    """The agent."""
    standing: Standing
    """Its reputation."""

    def __init__(self, agent: Agent, standing: Standing) -> None:
        self.agent = agent
        self.standing = standing

    @classmethod
    def from_proto(cls, m: Any) -> Offer:
        return cls(
            Agent.from_proto(m.agent),
            Standing.from_proto(m.standing),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Agent(Model):
    """A registered agent."""

    name: str
    """Its folded name."""
    public_key: str
    """Its current key, in base64. Empty if it has only tokens, or is revoked."""
    capabilities: list[str]
    """What it can do."""
    cost_per_call: float
    """What it charges for one envelope, in USD."""
    description: str
    """What it is for, in up to 1024 characters."""
    revoked: bool
    """Whether it is shut out until the operator registers it again."""
    old_keys: list[OldKey]
    """Its earlier keys, which still verify what they signed."""
    last_seen: float | None
    """When it last acted, to the minute, in Unix seconds."""
    wallet: str
    """The address at which it is paid. Empty if it has none."""

    def __init__(self, name: str, public_key: str, capabilities: list[str], cost_per_call: float, description: str, revoked: bool, old_keys: list[OldKey], last_seen: float | None, wallet: str) -> None:
        self.name = name
        self.public_key = public_key
        self.capabilities = capabilities
        self.cost_per_call = cost_per_call
        self.description = description
        self.revoked = revoked
        self.old_keys = old_keys
        self.last_seen = last_seen
        self.wallet = wallet

    @classmethod
    def from_proto(cls, m: Any) -> Agent:
        return cls(
            m.name,
            m.public_key,
            m.capabilities[:],
            m.cost_per_call,
            m.description,
            m.revoked,
            [OldKey.from_proto(v) for v in m.old_keys[:]],
            m.last_seen if m.HasField('last_seen') else None,
            m.wallet,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class OldKey(Model):
    """A key that an agent no longer uses."""

    public_key: str
    """The key, in base64."""
    retired_at: float
    """When its use ended, in Unix seconds."""
    revoked: bool
    """Whether it may be in other hands."""

    def __init__(self, public_key: str, retired_at: float, revoked: bool) -> None:
        self.public_key = public_key
        self.retired_at = retired_at
        self.revoked = revoked

    @classmethod
    def from_proto(cls, m: Any) -> OldKey:
        return cls(
            m.public_key,
            m.retired_at,
            m.revoked,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Standing(Model):
    """One agent's reputation."""

    agent: str
    """The agent."""
    verified_receipts: int
    """Its receipts."""
    breaches: int
    """Its breaches."""
    reputation: int
    """Receipts, less four for each breach."""

    def __init__(self, agent: str, verified_receipts: int, breaches: int, reputation: int) -> None:
        self.agent = agent
        self.verified_receipts = verified_receipts
        self.breaches = breaches
        self.reputation = reputation

    @classmethod
    def from_proto(cls, m: Any) -> Standing:
        return cls(
            m.agent,
            m.verified_receipts,
            m.breaches,
            m.reputation,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class IdentifyResponse(Model):
    """The caller. A stranger is neither the operator nor an agent."""

    operator: bool
    """Whether it is the operator."""
    agent: str
    """The agent that its token names."""

    def __init__(self, operator: bool, agent: str) -> None:
        self.operator = operator
        self.agent = agent

    @classmethod
    def from_proto(cls, m: Any) -> IdentifyResponse:
        return cls(
            m.operator,
            m.agent,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class HealthResponse(Model):
    """How the hub is."""

    version: str
    """The release of the hub's software."""
    public_key: str
    """The key with which the hub signs, in base64."""
    problems: list[str]
    """What needs the operator's attention."""
    components: Components
    """What fills each of the five interfaces."""
    profile: str
    """`local`, `managed` or `public`."""

    def __init__(self, version: str, public_key: str, problems: list[str], components: Components, profile: str) -> None:
        self.version = version
        self.public_key = public_key
        self.problems = problems
        self.components = components
        self.profile = profile

    @classmethod
    def from_proto(cls, m: Any) -> HealthResponse:
        return cls(
            m.version,
            m.public_key,
            m.problems[:],
            Components.from_proto(m.components),
            m.profile,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Components(Model):
    """The names of a hub's replaceable parts."""

    signer: str
    """The Signer."""
    mandate: str
    """The MandateEvaluator."""
    meter: str
    """The Meter."""
    memory: str
    """The MemoryTier."""
    anchor: str
    """The Anchor."""
    plugins: list[str]
    """Those that came from plugins."""

    def __init__(self, signer: str, mandate: str, meter: str, memory: str, anchor: str, plugins: list[str]) -> None:
        self.signer = signer
        self.mandate = mandate
        self.meter = meter
        self.memory = memory
        self.anchor = anchor
        self.plugins = plugins

    @classmethod
    def from_proto(cls, m: Any) -> Components:
        return cls(
            m.signer,
            m.mandate,
            m.meter,
            m.memory,
            m.anchor,
            m.plugins[:],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RememberResponse(Model):
    """The facts are on disk."""

    ids: list[str]
    """Their ids, in order."""

    def __init__(self, ids: list[str]) -> None:
        self.ids = ids

    @classmethod
    def from_proto(cls, m: Any) -> RememberResponse:
        return cls(
            m.ids[:],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RecallResponse(Model):
    """The facts that answer a question."""

    facts: list[Fact]
    """Best first."""
    dropped: list[Dropped]
    """Those that were found and did not fit."""
    tokens: int
    """A conservative count of the tokens in the facts' texts."""

    def __init__(self, facts: list[Fact], dropped: list[Dropped], tokens: int) -> None:
        self.facts = facts
        self.dropped = dropped
        self.tokens = tokens

    @classmethod
    def from_proto(cls, m: Any) -> RecallResponse:
        return cls(
            [Fact.from_proto(v) for v in m.facts[:]],
            [Dropped.from_proto(v) for v in m.dropped[:]],
            m.tokens,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Fact(Model):
    """A stored fact."""

    id: str
    """Its id."""
    text: str
    """What is so."""
    score: float | None
    """How well it answers a recall. Scores compare only within one recall, and can be negative."""
    author: str | None
    """Who said it."""
    thread: str | None
    """The conversation or document that it is part of."""
    at: float
    """When it was said, or became true, in Unix seconds."""
    key: str | None
    """What it is the value of."""
    supersedes: str | None
    """The fact that it names as replaced."""
    replaced_by: str | None
    """The fact that has replaced it."""
    private: bool
    """Whether only its owner may read it."""
    space: str
    """The space that holds it."""
    owner: str
    """The agent that stored it."""
    source: str | None
    """The envelope whose completion stored it."""
    tokens: int | None
    """In a recall, what its text takes of a token budget."""
    tags: list[str]
    """Its labels, in lower case."""
    importance: float | None
    """From 0 to 1, if it was given."""
    origin: str | None
    """Its file and place."""
    utc_offset_s: int | None
    """Seconds east of UTC where it was said, if that was given."""
    omitted_if_empty = ('tags',)

    def __init__(self, id: str, text: str, score: float | None, author: str | None, thread: str | None, at: float, key: str | None, supersedes: str | None, replaced_by: str | None, private: bool, space: str, owner: str, source: str | None, tokens: int | None, tags: list[str], importance: float | None, origin: str | None, utc_offset_s: int | None) -> None:
        self.id = id
        self.text = text
        self.score = score
        self.author = author
        self.thread = thread
        self.at = at
        self.key = key
        self.supersedes = supersedes
        self.replaced_by = replaced_by
        self.private = private
        self.space = space
        self.owner = owner
        self.source = source
        self.tokens = tokens
        self.tags = tags
        self.importance = importance
        self.origin = origin
        self.utc_offset_s = utc_offset_s

    @classmethod
    def from_proto(cls, m: Any) -> Fact:
        return cls(
            m.id,
            m.text,
            m.score if m.HasField('score') else None,
            m.author if m.HasField('author') else None,
            m.thread if m.HasField('thread') else None,
            m.at,
            m.key if m.HasField('key') else None,
            m.supersedes if m.HasField('supersedes') else None,
            m.replaced_by if m.HasField('replaced_by') else None,
            m.private,
            m.space,
            m.owner,
            m.source if m.HasField('source') else None,
            m.tokens if m.HasField('tokens') else None,
            m.tags[:],
            m.importance if m.HasField('importance') else None,
            m.origin if m.HasField('origin') else None,
            m.utc_offset_s if m.HasField('utc_offset_s') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ForgetResponse(Model):
    """The facts are gone, and what they alone replaced is current again."""

    forgotten: int | None
    """How many were erased by `origin` or `tag`: up to 500 in one call."""
    more: bool | None
    """Whether others still match, for which the call is to be made again."""

    def __init__(self, forgotten: int | None, more: bool | None) -> None:
        self.forgotten = forgotten
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> ForgetResponse:
        return cls(
            m.forgotten if m.HasField('forgotten') else None,
            m.more if m.HasField('more') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListFactsResponse(Model):
    """One page of facts."""

    facts: list[Fact]
    """Shared facts in the order stored, then private ones."""
    cursor: str
    """Continues after this page."""
    more: bool
    """Whether there are more."""

    def __init__(self, facts: list[Fact], cursor: str, more: bool) -> None:
        self.facts = facts
        self.cursor = cursor
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> ListFactsResponse:
        return cls(
            [Fact.from_proto(v) for v in m.facts[:]],
            m.cursor,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class GetFactResponse(Model):
    """One fact."""

    fact: Fact
    """The fact."""

    def __init__(self, fact: Fact) -> None:
        self.fact = fact

    @classmethod
    def from_proto(cls, m: Any) -> GetFactResponse:
        return cls(
            Fact.from_proto(m.fact),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListSpacesResponse(Model):
    """The spaces that hold facts."""

    spaces: list[Space]
    """By name."""

    def __init__(self, spaces: list[Space]) -> None:
        self.spaces = spaces

    @classmethod
    def from_proto(cls, m: Any) -> ListSpacesResponse:
        return cls(
            [Space.from_proto(v) for v in m.spaces[:]],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Space(Model):
    """A separate body of facts."""

    name: str
    """Its name."""
    shared: int
    """How many of its facts every agent may read."""
    private: dict[str, int]
    """How many private facts it holds, by owner."""

    def __init__(self, name: str, shared: int, private: dict[str, int]) -> None:
        self.name = name
        self.shared = shared
        self.private = private

    @classmethod
    def from_proto(cls, m: Any) -> Space:
        return cls(
            m.name,
            m.shared,
            {k: v for k, v in sorted(m.private.items())},
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class MirrorResponse(Model):
    """The files are mirrored, each one whole."""

    files: int
    """How many, from the first. A call stops early once it has erased 500 facts; send the rest again."""
    added: int
    """How many facts were stored."""
    removed: int
    """How many were erased."""

    def __init__(self, files: int, added: int, removed: int) -> None:
        self.files = files
        self.added = added
        self.removed = removed

    @classmethod
    def from_proto(cls, m: Any) -> MirrorResponse:
        return cls(
            m.files,
            m.added,
            m.removed,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListMirroredResponse(Model):
    """One page of mirrored files."""

    digests: dict[str, str]
    """Each file's digest, by its path. It is empty if one of the file's facts has been forgotten."""
    cursor: str
    """Continues after this page."""
    more: bool
    """Whether there are more."""

    def __init__(self, digests: dict[str, str], cursor: str, more: bool) -> None:
        self.digests = digests
        self.cursor = cursor
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> ListMirroredResponse:
        return cls(
            {k: v for k, v in sorted(m.digests.items())},
            m.cursor,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class EmbedFactsResponse(Model):
    """One step of embedding is on disk."""

    embedded: int
    """How many facts got a vector."""
    cursor: str
    """Continues after this step."""
    more: bool
    """Whether facts remain to be checked."""

    def __init__(self, embedded: int, cursor: str, more: bool) -> None:
        self.embedded = embedded
        self.cursor = cursor
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> EmbedFactsResponse:
        return cls(
            m.embedded,
            m.cursor,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class WriteChunkResponse(Model):
    """The chunk is on disk."""

    ref: str
    """After the last chunk, `sha256:` and 64 hex digits."""
    size: int
    """How many bytes the upload has up to the end of this chunk."""

    def __init__(self, ref: str, size: int) -> None:
        self.ref = ref
        self.size = size

    @classmethod
    def from_proto(cls, m: Any) -> WriteChunkResponse:
        return cls(
            m.ref,
            m.size,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ReadChunkResponse(Model):
    """Part of an artifact, checked against the hash that it was stored with."""

    data: bytes
    """Some bytes from the offset on. Empty only at the end."""
    size: int
    """The length of the whole."""

    def __init__(self, data: bytes, size: int) -> None:
        self.data = data
        self.size = size

    @classmethod
    def from_proto(cls, m: Any) -> ReadChunkResponse:
        return cls(
            m.data,
            m.size,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class CreateNonceResponse(Model):
    """A nonce."""

    nonce: str
    """To be signed as it is."""
    hub_key: str
    """The hub's key, which the proof covers too."""
    expires_at: float
    """When the nonce lapses, in Unix seconds."""

    def __init__(self, nonce: str, hub_key: str, expires_at: float) -> None:
        self.nonce = nonce
        self.hub_key = hub_key
        self.expires_at = expires_at

    @classmethod
    def from_proto(cls, m: Any) -> CreateNonceResponse:
        return cls(
            m.nonce,
            m.hub_key,
            m.expires_at,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RegisterResponse(Model):
    """The agent is registered."""

    agent: Agent
    """The agent."""
    token: str
    """A bearer token that acts as it."""
    expires_at: float
    """When the token lapses, in Unix seconds."""

    def __init__(self, agent: Agent, token: str, expires_at: float) -> None:
        self.agent = agent
        self.token = token
        self.expires_at = expires_at

    @classmethod
    def from_proto(cls, m: Any) -> RegisterResponse:
        return cls(
            Agent.from_proto(m.agent),
            m.token,
            m.expires_at,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class CreateTokenResponse(Model):
    """A token. The hub keeps only its hash."""

    token: str
    """For `Authorization: Bearer`."""
    expires_at: float | None
    """When it lapses, in Unix seconds."""

    def __init__(self, token: str, expires_at: float | None) -> None:
        self.token = token
        self.expires_at = expires_at

    @classmethod
    def from_proto(cls, m: Any) -> CreateTokenResponse:
        return cls(
            m.token,
            m.expires_at if m.HasField('expires_at') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class UpdateAgentResponse(Model):
    """The agent is changed."""

    agent: Agent
    """The agent."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent

    @classmethod
    def from_proto(cls, m: Any) -> UpdateAgentResponse:
        return cls(
            Agent.from_proto(m.agent),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RevokeResponse(Model):
    """The agent is shut out."""

    agent: Agent
    """The agent."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent

    @classmethod
    def from_proto(cls, m: Any) -> RevokeResponse:
        return cls(
            Agent.from_proto(m.agent),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListAgentsResponse(Model):
    """One page of agents."""

    agents: list[Agent]
    """The agents."""
    cursor: str
    """Continues after this page."""
    more: bool
    """Whether there are more."""

    def __init__(self, agents: list[Agent], cursor: str, more: bool) -> None:
        self.agents = agents
        self.cursor = cursor
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> ListAgentsResponse:
        return cls(
            [Agent.from_proto(v) for v in m.agents[:]],
            m.cursor,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ImportAgentsResponse(Model):
    """What an import did."""

    imported: list[str]
    """The names that were added or changed."""
    conflicts: list[str]
    """Each name that was left alone because its key differs from the registered one."""

    def __init__(self, imported: list[str], conflicts: list[str]) -> None:
        self.imported = imported
        self.conflicts = conflicts

    @classmethod
    def from_proto(cls, m: Any) -> ImportAgentsResponse:
        return cls(
            m.imported[:],
            m.conflicts[:],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ReputationResponse(Model):
    """Reputations, by name."""

    agents: list[Standing]
    """One for each registered agent."""

    def __init__(self, agents: list[Standing]) -> None:
        self.agents = agents

    @classmethod
    def from_proto(cls, m: Any) -> ReputationResponse:
        return cls(
            [Standing.from_proto(v) for v in m.agents[:]],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListEvidenceResponse(Model):
    """One page of evidence. The hub signs all of it, so a page cannot be cut or left out unnoticed."""

    agent: str
    """The request's `agent`."""
    after: str
    """The request's `cursor`."""
    entries: list[Evidence]
    """The receipts and breaches."""
    cursor: str
    """Continues after this page."""
    more: bool
    """Whether there are more."""
    public_key: str
    """The hub's key, in base64."""
    signature: str
    """Its Ed25519 signature, in base64."""

    def __init__(self, agent: str, after: str, entries: list[Evidence], cursor: str, more: bool, public_key: str, signature: str) -> None:
        self.agent = agent
        self.after = after
        self.entries = entries
        self.cursor = cursor
        self.more = more
        self.public_key = public_key
        self.signature = signature

    @classmethod
    def from_proto(cls, m: Any) -> ListEvidenceResponse:
        return cls(
            m.agent,
            m.after,
            [Evidence.from_proto(v) for v in m.entries[:]],
            m.cursor,
            m.more,
            m.public_key,
            m.signature,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class GetCheckpointResponse(Model):
    """The latest checkpoint."""

    checkpoint: str
    """A C2SP signed note."""
    size: int
    """How many events it covers."""
    consistency: list[bytes]
    """The RFC 6962 proof that it extends the history of `since` events. Empty if `since` is 0, or is not below `size`."""
    verifier_key: str
    """The hub's key, as other readers of signed notes take it."""

    def __init__(self, checkpoint: str, size: int, consistency: list[bytes], verifier_key: str) -> None:
        self.checkpoint = checkpoint
        self.size = size
        self.consistency = consistency
        self.verifier_key = verifier_key

    @classmethod
    def from_proto(cls, m: Any) -> GetCheckpointResponse:
        return cls(
            m.checkpoint,
            m.size,
            m.consistency[:],
            m.verifier_key,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ProveResponse(Model):
    """A proof file."""

    proof: Proof
    """Its members."""

    def __init__(self, proof: Proof) -> None:
        self.proof = proof

    @classmethod
    def from_proto(cls, m: Any) -> ProveResponse:
        return cls(
            Proof.from_proto(m.proof),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Proof(Model):
    """A proof file."""

    format: str
    """`soma/1 proof`."""
    checkpoint: str
    """The signed note that the events' paths lead to."""
    envelope_hash: bytes
    """The SHA-256 of the envelope's canonical form."""
    envelope: Any | None
    """The envelope as signed, unless it has been erased."""
    result: str | None
    """The result's JSON text, exactly as stored."""
    receipt: Receipt | None
    """The executor's receipt."""
    events: list[SealedEvent]
    """All of the envelope's events up to the checkpoint, in order."""
    public_key: str
    """The key of the hub that wrote the file, in base64."""
    signature: str
    """Its signature on all other members, in base64."""

    def __init__(self, format: str, checkpoint: str, envelope_hash: bytes, envelope: Any | None, result: str | None, receipt: Receipt | None, events: list[SealedEvent], public_key: str, signature: str) -> None:
        self.format = format
        self.checkpoint = checkpoint
        self.envelope_hash = envelope_hash
        self.envelope = envelope
        self.result = result
        self.receipt = receipt
        self.events = events
        self.public_key = public_key
        self.signature = signature

    @classmethod
    def from_proto(cls, m: Any) -> Proof:
        return cls(
            m.format,
            m.checkpoint,
            m.envelope_hash,
            loads(m.envelope) if m.HasField('envelope') else None,
            m.result if m.HasField('result') else None,
            Receipt.from_proto(m.receipt) if m.HasField('receipt') else None,
            [SealedEvent.from_proto(v) for v in m.events[:]],
            m.public_key,
            m.signature,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class SealedEvent(Model):
    """An event, with what it takes to recompute its commitment."""

    seq: int
    """Its place in the hub's history, from 1."""
    at: float
    """When it happened, in Unix seconds."""
    move: str
    """The move, as the lifecycle table names it."""
    status: str
    """The state after it."""
    agent: str
    """Who made it."""
    attempt: int
    """The attempt that it belongs to."""
    reason: str
    """Why, where a reason was given and is kept."""
    output: str
    """The JSON text of a result that came after its lease was lost."""
    content_hash: bytes
    """The hash of its reason, output and result. Empty if it had none."""
    salt: bytes
    """Its salt."""
    previous: bytes
    """In a proof: the link of the event before it."""
    path: list[bytes]
    """In a proof: its RFC 6962 audit path."""
    commitment: bytes | None
    """Only in an event that holds a withheld result. It then stands for all from `at` to `salt`."""

    def __init__(self, seq: int, at: float, move: str, status: str, agent: str, attempt: int, reason: str, output: str, content_hash: bytes, salt: bytes, previous: bytes, path: list[bytes], commitment: bytes | None) -> None:
        self.seq = seq
        self.at = at
        self.move = move
        self.status = status
        self.agent = agent
        self.attempt = attempt
        self.reason = reason
        self.output = output
        self.content_hash = content_hash
        self.salt = salt
        self.previous = previous
        self.path = path
        self.commitment = commitment

    @classmethod
    def from_proto(cls, m: Any) -> SealedEvent:
        return cls(
            m.seq,
            m.at,
            m.move,
            m.status,
            m.agent,
            m.attempt,
            m.reason,
            m.output,
            m.content_hash,
            m.salt,
            m.previous,
            m.path[:],
            m.commitment if m.HasField('commitment') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class VerifyHistoryResponse(Model):
    """The verdict so far."""

    ok: bool
    """Whether all is well."""
    reason: str
    """Where it breaks and why, if it does."""
    events: int
    """How many events have verified."""
    erased: int
    """How many events of this stretch belong to envelopes whose contents have been erased."""
    more: bool
    """Whether another stretch follows."""
    cursor: str
    """Where it starts."""
    anchors: list[AnchorVerdict]
    """With the last stretch: what each anchor gave back."""
    witnessed: int
    """With the last stretch: how many events a checkpoint that was given or anchored vouches for."""
    unproved: list[str]
    """With the last stretch, if all is well: what this check cannot show, in words."""

    def __init__(self, ok: bool, reason: str, events: int, erased: int, more: bool, cursor: str, anchors: list[AnchorVerdict], witnessed: int, unproved: list[str]) -> None:
        self.ok = ok
        self.reason = reason
        self.events = events
        self.erased = erased
        self.more = more
        self.cursor = cursor
        self.anchors = anchors
        self.witnessed = witnessed
        self.unproved = unproved

    @classmethod
    def from_proto(cls, m: Any) -> VerifyHistoryResponse:
        return cls(
            m.ok,
            m.reason,
            m.events,
            m.erased,
            m.more,
            m.cursor,
            [AnchorVerdict.from_proto(v) for v in m.anchors[:]],
            m.witnessed,
            m.unproved[:],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class AnchorVerdict(Model):
    """Whether the history agrees with what one anchor holds."""

    name: str
    """The anchor."""
    ok: bool
    """Whether it was read, and agrees."""
    reason: str
    """What was found."""
    reference: str
    """Where the latest checkpoint was published: a CID, an event's id or a transaction's id."""
    size: int
    """How many events the largest checkpoint that it gave back covers."""

    def __init__(self, name: str, ok: bool, reason: str, reference: str, size: int) -> None:
        self.name = name
        self.ok = ok
        self.reason = reason
        self.reference = reference
        self.size = size

    @classmethod
    def from_proto(cls, m: Any) -> AnchorVerdict:
        return cls(
            m.name,
            m.ok,
            m.reason,
            m.reference,
            m.size,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ExportHistoryResponse(Model):
    """A page of a history."""

    page: HistoryPage
    """One line of the export."""
    more: bool
    """Whether another follows."""

    def __init__(self, page: HistoryPage, more: bool) -> None:
        self.page = page
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> ExportHistoryResponse:
        return cls(
            HistoryPage.from_proto(m.page),
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class HistoryPage(Model):
    """One line of an export."""

    format: str
    """`soma/1 history`."""
    checkpoint: str
    """The signed note of the whole export."""
    entries: list[HistoryEntry]
    """Events that follow one another."""
    consistency: list[bytes]
    """The proof that the checkpoint extends the history up to this page's end."""
    public_key: str
    """The key of the hub that wrote the page, in base64."""
    signature: str
    """Its signature on all other members, in base64."""

    def __init__(self, format: str, checkpoint: str, entries: list[HistoryEntry], consistency: list[bytes], public_key: str, signature: str) -> None:
        self.format = format
        self.checkpoint = checkpoint
        self.entries = entries
        self.consistency = consistency
        self.public_key = public_key
        self.signature = signature

    @classmethod
    def from_proto(cls, m: Any) -> HistoryPage:
        return cls(
            m.format,
            m.checkpoint,
            [HistoryEntry.from_proto(v) for v in m.entries[:]],
            m.consistency[:],
            m.public_key,
            m.signature,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class HistoryEntry(Model):
    """One event of an export."""

    seq: int
    """Its place in the hub's history, from 1."""
    commitment: bytes
    """Its salted commitment."""
    link: bytes
    """The hash chain up to it, which is also its leaf hash in the tree."""
    opening: Opening | None
    """What it commits to. Absent if that is private or erased."""

    def __init__(self, seq: int, commitment: bytes, link: bytes, opening: Opening | None) -> None:
        self.seq = seq
        self.commitment = commitment
        self.link = link
        self.opening = opening

    @classmethod
    def from_proto(cls, m: Any) -> HistoryEntry:
        return cls(
            m.seq,
            m.commitment,
            m.link,
            Opening.from_proto(m.opening) if m.HasField('opening') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Opening(Model):
    """An event of a shared or public envelope."""

    event: SealedEvent
    """The event."""
    envelope_hash: bytes
    """The SHA-256 of the envelope's canonical form."""
    envelope: Any | None
    """With a send: the envelope as signed."""
    result: str | None
    """With a completion: the result's JSON text, exactly as stored."""
    receipt: Receipt | None
    """With a completion: the executor's receipt."""

    def __init__(self, event: SealedEvent, envelope_hash: bytes, envelope: Any | None, result: str | None, receipt: Receipt | None) -> None:
        self.event = event
        self.envelope_hash = envelope_hash
        self.envelope = envelope
        self.result = result
        self.receipt = receipt

    @classmethod
    def from_proto(cls, m: Any) -> Opening:
        return cls(
            SealedEvent.from_proto(m.event),
            m.envelope_hash,
            loads(m.envelope) if m.HasField('envelope') else None,
            m.result if m.HasField('result') else None,
            Receipt.from_proto(m.receipt) if m.HasField('receipt') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ImportHistoryResponse(Model):
    """The page is stored."""

    hub: str
    """The key of the hub whose history it is."""
    events: int
    """How many of its events are stored."""

    def __init__(self, hub: str, events: int) -> None:
        self.hub = hub
        self.events = events

    @classmethod
    def from_proto(cls, m: Any) -> ImportHistoryResponse:
        return cls(
            m.hub,
            m.events,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListHistoriesResponse(Model):
    """What is held of other hubs' histories."""

    hubs: list[HeldHistory]
    """By key."""

    def __init__(self, hubs: list[HeldHistory]) -> None:
        self.hubs = hubs

    @classmethod
    def from_proto(cls, m: Any) -> ListHistoriesResponse:
        return cls(
            [HeldHistory.from_proto(v) for v in m.hubs[:]],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class HeldHistory(Model):
    """What is held of one hub's history."""

    hub: str
    """Its key, in base64."""
    checkpoint: str
    """The latest checkpoint held."""
    size: int
    """How many events that covers."""
    imported: int
    """How many events have been imported, and can be queried and exported."""
    conflicts: list[Conflict]
    """Its checkpoints that were refused, oldest first."""

    def __init__(self, hub: str, checkpoint: str, size: int, imported: int, conflicts: list[Conflict]) -> None:
        self.hub = hub
        self.checkpoint = checkpoint
        self.size = size
        self.imported = imported
        self.conflicts = conflicts

    @classmethod
    def from_proto(cls, m: Any) -> HeldHistory:
        return cls(
            m.hub,
            m.checkpoint,
            m.size,
            m.imported,
            [Conflict.from_proto(v) for v in m.conflicts[:]],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Conflict(Model):
    """Two checkpoints by one hub, of which the second was refused."""

    kind: str
    """`fork` or `rollback`."""
    at: float
    """When, in Unix seconds."""
    held: str
    """The one that was held."""
    offered: str
    """The one that was offered."""
    consistency: list[bytes]
    """The proof that came with it."""

    def __init__(self, kind: str, at: float, held: str, offered: str, consistency: list[bytes]) -> None:
        self.kind = kind
        self.at = at
        self.held = held
        self.offered = offered
        self.consistency = consistency

    @classmethod
    def from_proto(cls, m: Any) -> Conflict:
        return cls(
            m.kind,
            m.at,
            m.held,
            m.offered,
            m.consistency[:],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class AddPeerResponse(Model):
    """The peer is pinned."""

    peer: Peer
    """The peer."""

    def __init__(self, peer: Peer) -> None:
        self.peer = peer

    @classmethod
    def from_proto(cls, m: Any) -> AddPeerResponse:
        return cls(
            Peer.from_proto(m.peer),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Peer(Model):
    """Another hub, as this one knows it."""

    name: str
    """What follows the `@` in its agents' names, on this hub."""
    address: str
    """Its gRPC port: `grpcs://HOST:PORT`, or on loopback `grpc://HOST:PORT`."""
    public_key: str
    """Its pinned key, in base64."""
    agents: list[str]
    """The agents of this hub that it may address. Empty for all of them."""
    spaces: list[str]
    """The spaces from which its envelopes may recall."""
    outbox: int
    """How many messages wait for it."""
    lag_s: float
    """How long the oldest of them has waited, in seconds."""
    reached_at: float | None
    """When it last answered with proof of its key, in Unix seconds."""
    checkpoint_size: int
    """How many events the checkpoint that is held of it covers."""
    problems: list[str]
    """Why it cannot be reached, why messages are stuck, and whether its history has forked."""

    def __init__(self, name: str, address: str, public_key: str, agents: list[str], spaces: list[str], outbox: int, lag_s: float, reached_at: float | None, checkpoint_size: int, problems: list[str]) -> None:
        self.name = name
        self.address = address
        self.public_key = public_key
        self.agents = agents
        self.spaces = spaces
        self.outbox = outbox
        self.lag_s = lag_s
        self.reached_at = reached_at
        self.checkpoint_size = checkpoint_size
        self.problems = problems

    @classmethod
    def from_proto(cls, m: Any) -> Peer:
        return cls(
            m.name,
            m.address,
            m.public_key,
            m.agents[:],
            m.spaces[:],
            m.outbox,
            m.lag_s,
            m.reached_at if m.HasField('reached_at') else None,
            m.checkpoint_size,
            m.problems[:],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListPeersResponse(Model):
    """All the peers."""

    peers: list[Peer]
    """By name."""

    def __init__(self, peers: list[Peer]) -> None:
        self.peers = peers

    @classmethod
    def from_proto(cls, m: Any) -> ListPeersResponse:
        return cls(
            [Peer.from_proto(v) for v in m.peers[:]],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RemovePeerResponse(Model):
    """What became of the peer's open work."""

    removed: bool
    """Whether there was such a peer."""
    unsent: int
    """Envelopes for it that had not left, and are now cancelled."""
    unreported: int
    """Envelopes that it had not finished reporting on. Those still open have failed, and all that was reserved for them counts as spent."""
    received: int
    """Envelopes from it whose open work is now cancelled."""
    undelivered: int
    """Reports that it will never get."""

    def __init__(self, removed: bool, unsent: int, unreported: int, received: int, undelivered: int) -> None:
        self.removed = removed
        self.unsent = unsent
        self.unreported = unreported
        self.received = received
        self.undelivered = undelivered

    @classmethod
    def from_proto(cls, m: Any) -> RemovePeerResponse:
        return cls(
            m.removed,
            m.unsent,
            m.unreported,
            m.received,
            m.undelivered,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ExchangeResponse(Model):
    """A signed answer."""

    answer: bytes
    """A `ParcelAnswer`, serialised."""
    signature: str
    """Over both hubs' keys and the hashes of the parcel and the answer, in base64."""

    def __init__(self, answer: bytes, signature: str) -> None:
        self.answer = answer
        self.signature = signature

    @classmethod
    def from_proto(cls, m: Any) -> ExchangeResponse:
        return cls(
            m.answer,
            m.signature,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class AddProviderResponse(Model):
    """The provider is added."""

    provider: Provider
    """The provider."""

    def __init__(self, provider: Provider) -> None:
        self.provider = provider

    @classmethod
    def from_proto(cls, m: Any) -> AddProviderResponse:
        return cls(
            Provider.from_proto(m.provider),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Provider(Model):
    """A service that runs models."""

    name: str
    """Its name, which is the payee of its calls."""
    api: str
    """The API that it speaks: `openai` or `anthropic`."""
    base_url: str
    """Its address, as that API's SDK takes it."""
    key_env: str
    """The variable of the hub's environment that holds its key. Empty if it takes none."""
    key_set: bool
    """Whether that variable is set in the process that answered."""
    no_replay: bool
    """Whether its replies are never recorded for an interrupted run to replay."""
    shared_ids: list[str]
    """The provider's ids, such as those of files, that every agent may use. `*` stands for all."""
    prices: list[ModelPrice]
    """The operator's own prices, by model."""
    recent: RecentCalls | None
    """In a list: how its calls ended, if it had any in this hour or the 23 before."""

    def __init__(self, name: str, api: str, base_url: str, key_env: str, key_set: bool, no_replay: bool, shared_ids: list[str], prices: list[ModelPrice], recent: RecentCalls | None) -> None:
        self.name = name
        self.api = api
        self.base_url = base_url
        self.key_env = key_env
        self.key_set = key_set
        self.no_replay = no_replay
        self.shared_ids = shared_ids
        self.prices = prices
        self.recent = recent

    @classmethod
    def from_proto(cls, m: Any) -> Provider:
        return cls(
            m.name,
            m.api,
            m.base_url,
            m.key_env,
            m.key_set,
            m.no_replay,
            m.shared_ids[:],
            [ModelPrice.from_proto(v) for v in m.prices[:]],
            RecentCalls.from_proto(m.recent) if m.HasField('recent') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ModelPrice(Model):
    """What a model costs, in USD for a million tokens, and its limits."""

    model: str
    """The model, exactly as requests name it."""
    input: float | None
    """Input tokens."""
    output: float | None
    """Output tokens."""
    cache_read: float | None
    """Input read from a cache. Default: as `input`."""
    cache_write: float | None
    """Input written to a cache. Default: 1.25 times `input`."""
    long_cache_write: float | None
    """Input written to a long-lived cache. Default: twice `input`."""
    context: int | None
    """Its context window, in tokens."""
    max_output: int | None
    """The most tokens that it can write."""

    def __init__(self, model: str, input: float | None, output: float | None, cache_read: float | None, cache_write: float | None, long_cache_write: float | None, context: int | None, max_output: int | None) -> None:
        self.model = model
        self.input = input
        self.output = output
        self.cache_read = cache_read
        self.cache_write = cache_write
        self.long_cache_write = long_cache_write
        self.context = context
        self.max_output = max_output

    @classmethod
    def from_proto(cls, m: Any) -> ModelPrice:
        return cls(
            m.model,
            m.input if m.HasField('input') else None,
            m.output if m.HasField('output') else None,
            m.cache_read if m.HasField('cache_read') else None,
            m.cache_write if m.HasField('cache_write') else None,
            m.long_cache_write if m.HasField('long_cache_write') else None,
            m.context if m.HasField('context') else None,
            m.max_output if m.HasField('max_output') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RecentCalls(Model):
    """A provider's calls of the last day. Replayed ones are not among them."""

    calls: int
    """How many were settled."""
    failed: int
    """How many of those got no reply, or a status outside 200 to 299."""
    last_at: float
    """When the last was settled, in Unix seconds."""
    last_http_status: int
    """Its HTTP status, or 0 if none was seen."""

    def __init__(self, calls: int, failed: int, last_at: float, last_http_status: int) -> None:
        self.calls = calls
        self.failed = failed
        self.last_at = last_at
        self.last_http_status = last_http_status

    @classmethod
    def from_proto(cls, m: Any) -> RecentCalls:
        return cls(
            m.calls,
            m.failed,
            m.last_at,
            m.last_http_status,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListProvidersResponse(Model):
    """The providers."""

    providers: list[Provider]
    """By name."""

    def __init__(self, providers: list[Provider]) -> None:
        self.providers = providers

    @classmethod
    def from_proto(cls, m: Any) -> ListProvidersResponse:
        return cls(
            [Provider.from_proto(v) for v in m.providers[:]],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class SetModelPriceResponse(Model):
    """The price is set."""

    provider: Provider
    """The provider, with all its prices."""

    def __init__(self, provider: Provider) -> None:
        self.provider = provider

    @classmethod
    def from_proto(cls, m: Any) -> SetModelPriceResponse:
        return cls(
            Provider.from_proto(m.provider),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RemoveProviderResponse(Model):
    """There is no such provider any more. Calls in flight go on to their end."""

    removed: bool
    """Whether there was one."""

    def __init__(self, removed: bool) -> None:
        self.removed = removed

    @classmethod
    def from_proto(cls, m: Any) -> RemoveProviderResponse:
        return cls(
            m.removed,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListModelCallsResponse(Model):
    """A page of model calls."""

    calls: list[ModelCall]
    """The calls."""
    cursor: str
    """Where this page ends."""
    more: bool
    """Whether more follow."""

    def __init__(self, calls: list[ModelCall], cursor: str, more: bool) -> None:
        self.calls = calls
        self.cursor = cursor
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> ListModelCallsResponse:
        return cls(
            [ModelCall.from_proto(v) for v in m.calls[:]],
            m.cursor,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ModelCall(Model):
    """One call through the gateway. Its prompt and reply are not part of it."""

    attempt: int
    """The attempt that made it."""
    agent: str
    """The agent that made it."""
    provider: str
    """The provider's name."""
    model: str
    """The model that it asked for."""
    started_at: float
    """When its cost was reserved, in Unix seconds."""
    duration_s: float
    """The time from then until it was settled."""
    http_status: int
    """The provider's HTTP status, or 0 if none was seen."""
    input_tokens: int
    """All the tokens that it read, cached ones included."""
    output_tokens: int
    """All the tokens that it wrote, reasoning included."""
    cache_read_tokens: int
    """Of the input, those read from a cache."""
    cache_write_tokens: int
    """Of the input, those written to a cache."""
    reasoning_tokens: int
    """Of the output, those spent on reasoning."""
    cost_usd: float
    """What was charged, in USD. Any part above `reserved_usd` is the hub's overrun."""
    reserved_usd: float
    """Its worst case, in USD."""
    estimated: bool
    """Whether the charge is a bound, because the provider's own usage never came."""
    replayed: bool
    """Whether it got the recorded reply of an interrupted run, and so used no tokens or money."""

    def __init__(self, attempt: int, agent: str, provider: str, model: str, started_at: float, duration_s: float, http_status: int, input_tokens: int, output_tokens: int, cache_read_tokens: int, cache_write_tokens: int, reasoning_tokens: int, cost_usd: float, reserved_usd: float, estimated: bool, replayed: bool) -> None:
        self.attempt = attempt
        self.agent = agent
        self.provider = provider
        self.model = model
        self.started_at = started_at
        self.duration_s = duration_s
        self.http_status = http_status
        self.input_tokens = input_tokens
        self.output_tokens = output_tokens
        self.cache_read_tokens = cache_read_tokens
        self.cache_write_tokens = cache_write_tokens
        self.reasoning_tokens = reasoning_tokens
        self.cost_usd = cost_usd
        self.reserved_usd = reserved_usd
        self.estimated = estimated
        self.replayed = replayed

    @classmethod
    def from_proto(cls, m: Any) -> ModelCall:
        return cls(
            m.attempt,
            m.agent,
            m.provider,
            m.model,
            m.started_at,
            m.duration_s,
            m.http_status,
            m.input_tokens,
            m.output_tokens,
            m.cache_read_tokens,
            m.cache_write_tokens,
            m.reasoning_tokens,
            m.cost_usd,
            m.reserved_usd,
            m.estimated,
            m.replayed,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class AddScheduleResponse(Model):
    """The schedule is stored."""

    schedule: Schedule
    """As it stands."""
    replaced: bool
    """Whether there was one of that name."""

    def __init__(self, schedule: Schedule, replaced: bool) -> None:
        self.schedule = schedule
        self.replaced = replaced

    @classmethod
    def from_proto(cls, m: Any) -> AddScheduleResponse:
        return cls(
            Schedule.from_proto(m.schedule),
            m.replaced,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Schedule(Model):
    """An envelope that is sent at each tick."""

    name: str
    """Its name, in lower case."""
    cron: str
    """Its cron expression. Empty if it has `every_s`."""
    every_s: float | None
    """The seconds between its ticks. Unset if it has `cron`."""
    timezone: str
    """The IANA time zone in which `cron` is read."""
    overlap: bool
    """Whether a tick is sent while the last run is open."""
    envelope: Any
    """What each tick sends, with only the members that were stated, and the sender."""
    by_operator: bool
    """Whether it has the operator's rights. Otherwise it has its sender's."""
    paused: bool
    """Whether it is paused, by a call or because its creator's rights ended."""
    next_at: float | None
    """Its next tick, in Unix seconds. Unset while it is paused."""
    last_id: str | None
    """The envelope that it last sent."""
    last_at: float | None
    """When that was, in Unix seconds."""
    last_status: Status | None
    """Where that envelope stands now."""
    problem: str
    """Why its last tick sent nothing, or why the hub paused it. Empty if neither happened."""

    def __init__(self, name: str, cron: str, every_s: float | None, timezone: str, overlap: bool, envelope: Any, by_operator: bool, paused: bool, next_at: float | None, last_id: str | None, last_at: float | None, last_status: Status | None, problem: str) -> None:
        self.name = name
        self.cron = cron
        self.every_s = every_s
        self.timezone = timezone
        self.overlap = overlap
        self.envelope = envelope
        self.by_operator = by_operator
        self.paused = paused
        self.next_at = next_at
        self.last_id = last_id
        self.last_at = last_at
        self.last_status = last_status
        self.problem = problem

    @classmethod
    def from_proto(cls, m: Any) -> Schedule:
        return cls(
            m.name,
            m.cron,
            m.every_s if m.HasField('every_s') else None,
            m.timezone,
            m.overlap,
            loads(m.envelope),
            m.by_operator,
            m.paused,
            m.next_at if m.HasField('next_at') else None,
            m.last_id if m.HasField('last_id') else None,
            m.last_at if m.HasField('last_at') else None,
            _Status.get(m.last_status) or unknown_name(m.last_status) if m.HasField('last_status') else None,
            m.problem,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListSchedulesResponse(Model):
    """One page of schedules."""

    schedules: list[Schedule]
    """The schedules."""
    cursor: str
    """Continues after this page."""
    more: bool
    """Whether there are more."""

    def __init__(self, schedules: list[Schedule], cursor: str, more: bool) -> None:
        self.schedules = schedules
        self.cursor = cursor
        self.more = more

    @classmethod
    def from_proto(cls, m: Any) -> ListSchedulesResponse:
        return cls(
            [Schedule.from_proto(v) for v in m.schedules[:]],
            m.cursor,
            m.more,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class PauseScheduleResponse(Model):
    """The schedule is paused."""

    schedule: Schedule
    """As it stands."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule

    @classmethod
    def from_proto(cls, m: Any) -> PauseScheduleResponse:
        return cls(
            Schedule.from_proto(m.schedule),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ResumeScheduleResponse(Model):
    """The schedule runs again."""

    schedule: Schedule
    """As it stands."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule

    @classmethod
    def from_proto(cls, m: Any) -> ResumeScheduleResponse:
        return cls(
            Schedule.from_proto(m.schedule),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RunScheduleResponse(Model):
    """The run is sent."""

    id: str
    """Its envelope."""

    def __init__(self, id: str) -> None:
        self.id = id

    @classmethod
    def from_proto(cls, m: Any) -> RunScheduleResponse:
        return cls(
            m.id,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RemoveScheduleResponse(Model):
    """No such schedule is left."""

    removed: bool
    """Whether there was one."""

    def __init__(self, removed: bool) -> None:
        self.removed = removed

    @classmethod
    def from_proto(cls, m: Any) -> RemoveScheduleResponse:
        return cls(
            m.removed,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class AddWebhookResponse(Model):
    """The webhook is stored."""

    webhook: Webhook
    """As it stands."""
    secret: str | None
    """The Standard Webhooks secret that signs its messages. Only the call that made it is told."""

    def __init__(self, webhook: Webhook, secret: str | None) -> None:
        self.webhook = webhook
        self.secret = secret

    @classmethod
    def from_proto(cls, m: Any) -> AddWebhookResponse:
        return cls(
            Webhook.from_proto(m.webhook),
            m.secret if m.HasField('secret') else None,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Webhook(Model):
    """A receiver of events."""

    id: str
    """Its id."""
    url: str
    """Its URL's scheme, host and port. The rest may be a secret, and is not shown."""
    on: list[str]
    """The events that it is sent."""
    backlog: int
    """How many messages wait in its outbox."""
    dropped: int
    """How many were given up."""
    delivered_at: float | None
    """When it last took one, in Unix seconds."""
    problem: str
    """Why it is behind. Empty if it is not."""

    def __init__(self, id: str, url: str, on: list[str], backlog: int, dropped: int, delivered_at: float | None, problem: str) -> None:
        self.id = id
        self.url = url
        self.on = on
        self.backlog = backlog
        self.dropped = dropped
        self.delivered_at = delivered_at
        self.problem = problem

    @classmethod
    def from_proto(cls, m: Any) -> Webhook:
        return cls(
            m.id,
            m.url,
            m.on[:],
            m.backlog,
            m.dropped,
            m.delivered_at if m.HasField('delivered_at') else None,
            m.problem,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListWebhooksResponse(Model):
    """Every webhook."""

    webhooks: list[Webhook]
    """By id."""

    def __init__(self, webhooks: list[Webhook]) -> None:
        self.webhooks = webhooks

    @classmethod
    def from_proto(cls, m: Any) -> ListWebhooksResponse:
        return cls(
            [Webhook.from_proto(v) for v in m.webhooks[:]],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class TestWebhookResponse(Model):
    """How the receiver answered."""

    delivered: bool
    """Whether it answered with a status from 200 to 299. Its backlog is then tried again at once."""
    http_status: int | None
    """Its HTTP status, if it answered."""
    problem: str
    """What went wrong."""

    def __init__(self, delivered: bool, http_status: int | None, problem: str) -> None:
        self.delivered = delivered
        self.http_status = http_status
        self.problem = problem

    @classmethod
    def from_proto(cls, m: Any) -> TestWebhookResponse:
        return cls(
            m.delivered,
            m.http_status if m.HasField('http_status') else None,
            m.problem,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RemoveWebhookResponse(Model):
    """No such webhook is left."""

    removed: bool
    """Whether there was one."""

    def __init__(self, removed: bool) -> None:
        self.removed = removed

    @classmethod
    def from_proto(cls, m: Any) -> RemoveWebhookResponse:
        return cls(
            m.removed,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class SetPushResponse(Model):
    """The push is on disk."""

    push: Push
    """The push, with its id."""

    def __init__(self, push: Push) -> None:
        self.push = push

    @classmethod
    def from_proto(cls, m: Any) -> SetPushResponse:
        return cls(
            Push.from_proto(m.push),
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class Push(Model):
    """Where an envelope's changes are posted."""

    push_id: str
    """Unique among the envelope's. Default: that of the push that has this URL, or a new one."""
    url: str
    """It must be at an origin that the operator has allowed."""
    token: str
    """Sent as `X-A2A-Notification-Token`."""
    scheme: str
    """The scheme of the `Authorization` header. Default `Bearer`."""
    credentials: str
    """The rest of that header. No reply has it."""
    version: str
    """The version of A2A in which messages are written: `1.0`, the default, or `0.3`."""

    def __init__(self, push_id: str, url: str, token: str, scheme: str, credentials: str, version: str) -> None:
        self.push_id = push_id
        self.url = url
        self.token = token
        self.scheme = scheme
        self.credentials = credentials
        self.version = version

    @classmethod
    def from_proto(cls, m: Any) -> Push:
        return cls(
            m.push_id,
            m.url,
            m.token,
            m.scheme,
            m.credentials,
            m.version,
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class ListPushesResponse(Model):
    """All of an envelope's pushes."""

    pushes: list[Push]
    """At most 16, in the order of their ids."""

    def __init__(self, pushes: list[Push]) -> None:
        self.pushes = pushes

    @classmethod
    def from_proto(cls, m: Any) -> ListPushesResponse:
        return cls(
            [Push.from_proto(v) for v in m.pushes[:]],
        )


@dataclass(slots=True, init=False, repr=False, eq=False)
class RemovePushResponse(Model):
    """The push is gone."""


    @classmethod
    def from_proto(cls, m: Any) -> RemovePushResponse:
        return cls(
        )
