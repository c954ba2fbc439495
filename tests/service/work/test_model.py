"""A state machine that holds the hub to a plain model of the lifecycle.

The model shares no code with the hub. It predicts each call's outcome as "ok" or an HTTP status.
"""

import tempfile
from collections import Counter
from dataclasses import dataclass, field
from functools import partial

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from soma import Hub, Refusal
from tests.support import Clock, job

pytestmark = pytest.mark.slow

AGENTS = ("ann", "bob")
OPEN = ("queued", "claimed", "waiting")
DAY = 86_400
RATE_PERIOD_S = 6


@dataclass(eq=False)
class Work:
    id: str
    to: str
    expires_at: float
    attempts_left: int
    status: str = "queued"
    # The agent and the token of every claim so far.
    claims: list = field(default_factory=list)
    failed_claims: set = field(default_factory=set)
    declined_by: set = field(default_factory=set)
    lease_until: float = 0
    not_before: float = 0
    result: object = None
    children: list = field(default_factory=list)
    # By key: the child, and how many attempts had failed when the key was last used.
    keyed: dict = field(default_factory=dict)
    # By agent and key.
    steps: dict = field(default_factory=dict)
    states: dict = field(default_factory=dict)
    suspended_claims: set = field(default_factory=set)
    resumable: bool = False
    # While it waits: whether a condition is met, given the time.
    is_woken: object = None
    # The agent that suspended it, to which it returns.
    kept_by: str = ""
    priority: int = 0
    # Its sender, addressee and order key, and all that were sent before it with the same.
    line: tuple = None
    earlier: list = field(default_factory=list)
    ancestors: list = field(default_factory=list)
    # Under its latest claim: "running", "idle", or "resuming" once it has asked for a place again.
    place: str = "running"

    def catch_up(self, now):
        if self.status == "claimed" and self.lease_until <= now:
            self.spend_attempt(now)
        if self.status == "waiting" and self.is_woken(now):
            self.queue(now)
        if self.status in ("queued", "waiting") and self.expires_at <= now:
            self.status = "expired"
        if self.status not in (*OPEN, "done"):
            self.cancel_below()

    def has_open_below(self):
        return any(child.status in OPEN or child.has_open_below() for child in self.children)

    def cancel_below(self):
        for child in self.children:
            child.status = "cancelled" if child.status in OPEN else child.status
            child.cancel_below()

    def queue(self, now):
        self.status = "queued"
        if self.resumable:
            self.expires_at = now + 7 * DAY

    def spend_attempt(self, now):
        self.attempts_left -= 1
        self.queue(now)
        self.status = "queued" if self.attempts_left else "failed"

    @property
    def addressee(self):
        return self.kept_by or self.to

    def is_for(self, agent):
        return self.addressee in (agent, "*")

    def is_behind(self):
        return any(work.status in OPEN for work in self.earlier)

    def offered_to(self, agent, now):
        ready = self.status == "queued" and self.not_before <= now
        ready = ready and not self.is_behind()
        return ready and self.is_for(agent) and agent not in self.declined_by

    def held_by(self, claim):
        return self.status == "claimed" and claim == self.claims[-1]


@dataclass
class Question:
    id: str
    work: Work
    asker: str
    answer: str = None


def outcome(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except Refusal as refusal:
        return refusal.status
    return "ok"


def refusal_of(work, claim):
    """For a claim that is not live."""
    return 409 if work.is_for(claim[0]) else 403


agents = st.sampled_from(AGENTS)
lease_lengths = st.sampled_from([5, 20])
# Counted from the newest, so that the small numbers which Hypothesis prefers meet live work.
picks = st.sampled_from([0, 0, 0, 1, 1, 2, 3])
sends = {
    "to": st.sampled_from([*AGENTS, "*"]),
    "ttl_s": st.sampled_from([1000, 30, 8]),
    "max_attempts": st.sampled_from([3, 2, 1]),
    "priority": st.sampled_from([None, None, 5, -5, 0]),
    "delay_s": st.sampled_from([0, 0, 0, 4, 9]),
    "order_key": st.sampled_from([None, "x", "x", "y"]),
}


def pick(items, number):
    return items[-1 - number % len(items)]


class Lifecycle(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = tempfile.TemporaryDirectory()
        self.clock = Clock()
        self.hub = Hub(self.home.name, clock=self.clock)
        self.works = []
        self.claims = []
        self.questions = []
        # By agent: each limit, and when the attempts under its rate started.
        self.max_in_flight, self.rate, self.starts = {}, {}, {agent: [] for agent in AGENTS}
        # What a subscriber of each agent's has been shown, and not seen claimed since.
        self.shown = {agent: set() for agent in AGENTS}
        self.cursors = dict.fromkeys(AGENTS, -1)

    def teardown(self):
        assert self.hub.verify_history().ok
        self.hub.close()
        self.home.cleanup()

    @initialize(**sends)
    def start_with_a_claim(self, to, **terms):
        self.send(to=to, **terms | {"delay_s": 0})
        self.claim_next(to.replace("*", "ann"), 5)

    def draft(self, sender, parent, to, ttl_s, max_attempts, priority, delay_s, order_key):
        """An envelope, and the work that it becomes if it is accepted."""
        due, order_key = self.clock.now + delay_s, None if to == "*" else order_key
        envelope = job(sender=sender, to=to, ttl_s=ttl_s, max_attempts=max_attempts)
        envelope.priority, envelope.order_key = priority, order_key
        envelope.not_before, envelope.parent_id = due if delay_s else None, parent and parent.id
        work = Work(envelope.id, to, due + ttl_s, max_attempts, not_before=due)
        work.priority = (parent.priority if parent else 0) if priority is None else priority
        work.ancestors = [parent, *parent.ancestors] if parent else []
        if order_key:
            work.line = (sender, to, order_key)
            work.earlier = [each for each in self.works if each.line == work.line]
        return envelope, work

    @rule(**sends)
    def send(self, **terms):
        envelope, work = self.draft("lead", None, **terms)
        self.hub.send(envelope)
        self.works.append(work)

    @rule(agent=agents, most=st.sampled_from([1, 2, None, 0]))
    def limit_work_in_flight(self, agent, most):
        self.max_in_flight[agent] = most
        if most is None:
            self.hub.remove_limit(agent, only=["max_in_flight"])
        else:
            self.hub.set_limit(agent, max_in_flight=most)

    @rule(agent=agents, rate=st.sampled_from([2, 1, None]))
    def limit_the_rate(self, agent, rate):
        self.rate[agent] = rate
        if rate is None:
            self.hub.remove_limit(agent, only=["rate"])
            self.starts[agent] = []
        else:
            self.hub.set_limit(agent, rate=rate, rate_period_s=RATE_PERIOD_S)

    def places(self, agent):
        held = [w for w in self.works if w.status == "claimed" and w.claims[-1][0] == agent]
        return Counter(work.place for work in held)

    def limit_reached(self, agent):
        most, rate, places = self.max_in_flight.get(agent), self.rate.get(agent), self.places(agent)
        if most is not None and places["running"] + places["resuming"] >= most:
            return "max_in_flight"
        recent = [at for at in self.starts[agent] if at > self.clock.now - RATE_PERIOD_S]
        return "rate" if rate and len(recent) >= rate else None

    @rule(seconds=st.sampled_from([5, 1, 4, 21]))
    def let_time_pass(self, seconds):
        self.clock.advance(seconds)
        self.catch_up()

    def catch_up(self):
        """Twice, since a parent's end cancels its children, and a child's end wakes it."""
        for work in self.works * 2:
            work.catch_up(self.clock.now)

    @rule()
    def reopen(self):
        self.hub.close()
        self.hub = Hub(self.home.name, clock=self.clock)

    def note_claim(self, work, agent, token, lease_s):
        work.status, work.lease_until = "claimed", self.clock.now + lease_s
        work.claims.append((agent, token))
        work.place = "running"
        if self.rate.get(agent):
            self.starts[agent].append(self.clock.now)
        self.claims.append((work, (agent, token)))
        for shown in self.shown.values():
            shown.discard(work.id)

    def offers(self, agent):
        offered = [work for work in self.works if work.offered_to(agent, self.clock.now)]
        return sorted(offered, key=lambda work: -work.priority)

    @rule(agent=agents, lease_s=lease_lengths)
    def claim_next(self, agent, lease_s):
        claim = self.hub.claim(agent=agent, lease_s=lease_s)
        offers = [] if self.limit_reached(agent) else self.offers(agent)
        assert (claim and claim.envelope.id) == (offers[0].id if offers else None)
        if claim:
            self.note_claim(offers[0], agent, claim.lease.token, lease_s)
            assert claim.lease.attempt == len(offers[0].claims)
            assert claim.state == offers[0].states.get(agent)
            if offers[0].resumable:
                ends = [(child.id, child.status, child.result) for child in offers[0].children]
                assert [(child.id, child.status, child.result) for child in claim.children] == ends

    @rule(number=picks, agent=agents, lease_s=lease_lengths)
    def claim_by_id(self, number, agent, lease_s):
        work, token = pick(self.works, number), f"token {len(self.claims)}"
        got = outcome(self.hub.claim, work.id, agent, lease_s=lease_s, lease_token=token)
        if work.offered_to(agent, self.clock.now) and self.limit_reached(agent):
            assert got == 429
        elif work.offered_to(agent, self.clock.now):
            assert got == "ok"
            self.note_claim(work, agent, token, lease_s)
        elif agent in work.declined_by:
            assert got in (403, 409)
        else:
            assert got == (409 if work.is_for(agent) else 403)

    @rule(number=picks, agent=agents)
    def complete_without_a_claim(self, number, agent):
        work = pick(self.works, number)
        if work.claims:
            return
        got = outcome(self.hub.complete, work.id, 3, agent=agent)
        if not work.offered_to(agent, self.clock.now):
            assert got in (403, 409)
        elif self.limit_reached(agent):
            assert got == 429
        else:
            assert got == "ok"
            self.note_claim(work, agent, "", 0)
            self.claims.pop()  # Nobody has its token.
            work.status, work.result = "done", 3
            self.catch_up()

    @rule(number=picks, idle=st.booleans())
    def idle_or_resume(self, number, idle):
        work, (agent, token) = pick(self.claims, number)
        if not work.held_by((agent, token)):
            return
        most = self.max_in_flight.get(agent)
        if idle:
            work.place = "idle"
        elif work.place != "running":
            has_place = most is None or self.places(agent)["running"] < most
            work.place = "running" if has_place else "resuming"
        reply = self.hub.heartbeat(work.id, agent=agent, lease_token=token, lease_s=20, idle=idle)
        work.lease_until = self.clock.now + 20
        assert bool(reply.idle) == (work.place != "running")

    def as_holder(self, number, call, **options):
        """Acts with any claim that was ever made, be it live, lapsed or replaced."""
        work, claim = pick(self.claims, number)
        return work, claim, outcome(call, work.id, agent=claim[0], lease_token=claim[1], **options)

    @rule(number=picks, lease_s=lease_lengths)
    def heartbeat(self, number, lease_s):
        work, claim, got = self.as_holder(number, self.hub.heartbeat, lease_s=lease_s)
        assert got == ("ok" if work.held_by(claim) else refusal_of(work, claim))
        if got == "ok":
            work.lease_until = self.clock.now + lease_s

    @rule(number=picks, result=st.integers(1, 2))
    def complete(self, number, result):
        work, claim, got = self.as_holder(number, self.hub.complete, result=result)
        latest = claim == work.claims[-1]
        gave_up = claim[0] in work.declined_by or claim in work.suspended_claims
        if latest and work.status in OPEN and not gave_up:
            assert got == "ok"
            work.status, work.result = "done", result
            self.catch_up()
        else:
            assert got == ("ok" if latest and work.result == result else refusal_of(work, claim))

    @rule(number=picks, pause=st.sampled_from([0, 4]), final=st.sampled_from([False] * 4 + [True]))
    def fail(self, number, pause, final):
        work, claim, got = self.as_holder(number, self.hub.fail, retry_after_s=pause, final=final)
        if work.held_by(claim):
            work.failed_claims.add(claim)
            work.not_before = self.clock.now + pause
            work.attempts_left = 1 if final else work.attempts_left
            work.spend_attempt(self.clock.now)
            self.catch_up()
        assert got == ("ok" if claim in work.failed_claims else refusal_of(work, claim))

    @rule(number=picks, key=st.sampled_from("ab"), **sends)
    def send_a_keyed_child(self, number, key, **terms):
        work, claim = pick(self.claims, number)
        envelope, new = self.draft(claim[0], work, **terms)
        send = partial(self.hub.send, envelope, child_key=key, lease_token=claim[1])
        if not work.held_by(claim):
            assert outcome(send) == refusal_of(work, claim)
            return
        child, failures = work.keyed.get(key, (None, 0))
        retried = (
            child and child.status not in (*OPEN, "done") and len(work.failed_claims) > failures
        )
        if child is None or retried:
            if any(each in new.ancestors and each.status in OPEN for each in new.earlier):
                assert outcome(send) == 400
                return
            child = new
            work.children.append(child)
            self.works.append(child)
        sent = send()
        assert (sent.id, sent.repeat) == (child.id, child.id != envelope.id)
        work.keyed[key], work.resumable = (child, len(work.failed_claims)), True

    @rule(number=picks, key=st.sampled_from("ab"), value=st.sampled_from([None, 1, 2]))
    def record_a_step(self, number, key, value):
        work, claim, got = self.as_holder(number, self.hub.record_step, key=key, value=value)
        assert got == ("ok" if work.held_by(claim) else refusal_of(work, claim))
        if got == "ok":
            work.steps.setdefault(claim[0], {}).setdefault(key, value)
            work.resumable = True
        assert self.hub.steps(work.id, agent=claim[0]) == work.steps.get(claim[0], {})

    @rule(number=picks)
    def ask(self, number):
        work, claim = pick(self.claims, number)
        if work.held_by(claim):
            asked = self.hub.ask(work.id, "Go on?", agent=claim[0], lease_token=claim[1])
            self.questions.append(Question(asked.question_id, work, claim[0]))
            work.resumable = True

    @precondition(lambda self: self.questions)
    @rule(number=picks, answer=st.sampled_from(["yes", "no"]))
    def answer(self, number, answer):
        question = pick(self.questions, number)
        got = outcome(self.hub.answer, question.id, answer, "lead")
        if question.answer is None and question.work.status in OPEN:
            question.answer = answer
            self.catch_up()
        assert got == ("ok" if question.answer == answer else 409)

    @rule(
        number=picks,
        pause=st.sampled_from([None, 4, 0]),
        any_=st.booleans(),
        state=st.integers(1, 9),
    )
    def suspend(self, number, pause, any_, state):
        """On all that it has: its children, its last question and perhaps a time."""
        work, claim = pick(self.claims, number)
        children, until = work.children[:], None if pause is None else self.clock.now + pause
        asked = [q for q in self.questions if q.work is work and q.asker == claim[0]][-1:]
        *_, got = self.as_holder(
            number,
            self.hub.suspend,
            state=state,
            children=[child.id for child in children],
            any=any_ and bool(children),
            question_id=asked[0].id if asked else None,
            until=until,
        )
        if not (children or asked or until):
            assert got == 400
            return

        def is_woken(now):
            ended = [child.status not in OPEN for child in children]
            by_children = children and (any if any_ else all)(ended)
            return by_children or any(q.answer for q in asked) or (until and until <= now)

        if work.held_by(claim):
            work.suspended_claims.add(claim)
            work.status, work.is_woken, work.expires_at = (
                "waiting",
                is_woken,
                self.clock.now + 30 * DAY,
            )
            work.kept_by, work.states[claim[0]], work.resumable = claim[0], state, True
            self.catch_up()
        assert got == ("ok" if claim in work.suspended_claims else refusal_of(work, claim))

    @rule(number=picks, agent=agents)
    def decline(self, number, agent):
        work = pick(self.works, number)
        token = work.claims[-1][1] if work.claims and work.claims[-1][0] == agent else ""
        got = outcome(self.hub.decline, work.id, agent=agent, lease_token=token)
        if work.is_for(agent) and (work.status == "queued" or work.held_by((agent, token))):
            work.declined_by.add(agent)
            if work.status == "claimed":
                work.queue(self.clock.now)
            work.status, work.kept_by = "queued" if work.to == "*" else "declined", ""
            self.catch_up()
        assert got in (("ok",) if agent in work.declined_by else (403, 409))

    @rule(number=picks, agent=st.sampled_from(["stranger", "lead"]))
    def cancel(self, number, agent):
        work = pick(self.works, number)
        got = outcome(self.hub.cancel, work.id, agent=agent)
        remains = work.status == "done" and work.has_open_below()
        if agent == "lead" and (remains or work.status in OPEN):
            work.status = "done" if remains else "cancelled"
            work.cancel_below()
            self.catch_up()
        ended = remains or work.status == "cancelled"
        assert got == (403 if agent != "lead" else "ok" if ended else 409)

    @rule(number=picks)
    def read_the_history(self, number):
        work = pick(self.works, number)
        found = self.hub.get(work.id)
        made = Counter(event.move for event in found.history)
        assert found.envelope.status == found.history[-1].status == work.status
        assert found.attempts == made["claim"] == len(work.claims)
        assert made["complete"] == (work.status == "done")
        assert made["suspend"] == len(work.suspended_claims)
        ends = [child.id for child in self.hub.child_ends(work.id).children]
        assert sorted(ends) == sorted(c.id for c in work.children if c.status not in OPEN)

    @invariant()
    def the_hub_shows_what_the_model_holds(self):
        listed = [(e.id, e.status, e.result) for e in self.hub.list(limit=None)]
        assert listed[::-1] == [(work.id, work.status, work.result) for work in self.works]
        stats = self.hub.stats()
        unanswered = [q.id for q in self.questions if not q.answer and q.work.status in OPEN]
        assert [question.question_id for question in self.hub.questions()] == unanswered
        assert stats.envelopes == len(self.works)
        assert Counter(stats.by_status) == Counter(work.status for work in self.works)
        assert stats.queued == Counter(
            work.addressee for work in self.works if work.status == "queued"
        )

    def why_it_waits(self, work):
        if work.is_behind():
            return "order_key"
        if work.not_before > self.clock.now:
            return "backoff" if work.claims else "not_due"
        return (work.addressee != "*" and self.limit_reached(work.addressee)) or "worker"

    @rule()
    def ask_why_work_waits(self):
        def named(reason):
            return "worker" if reason in ("no_worker", "backlog") else reason

        queued = [work for work in self.works if work.status == "queued"]
        for work in queued:
            assert named(self.hub.get(work.id).wait_reason.reason) == self.why_it_waits(work)
        shown = {
            (each.agent, named(reason)): count
            for each in self.hub.activity().agents
            for reason, count in each.wait_reasons.items()
        }
        assert shown == Counter((work.addressee, self.why_it_waits(work)) for work in queued)
        for limit in self.hub.limits():
            assert limit.in_flight == self.places(limit.agent)["running"]

    @invariant()
    def an_inbox_holds_the_offers_and_a_subscriber_misses_none(self):
        for agent in AGENTS:
            items = self.hub.inbox(agent)
            offers = {work.id for work in self.offers(agent)}
            assert sorted(item.envelope.id for item in items) == sorted(offers)
            for item in items:
                if int(item.cursor) > self.cursors[agent]:
                    self.cursors[agent] = int(item.cursor)
                    self.shown[agent].add(item.envelope.id)
            assert offers <= self.shown[agent]


TestLifecycle = Lifecycle.TestCase
TestLifecycle.settings = settings(max_examples=80, stateful_step_count=50)
