"""The sample agents, facts and work. All of it is invented."""

import random
from typing import Any, NamedTuple

from soma import Envelope, Mandate
from soma_server.demo import stand_in

SENDER = "lead"


class Offer(NamedTuple):
    cost_per_call: float
    capabilities: list[str]
    description: str
    tasks: tuple[str, ...] = ()


AGENTS = {
    "researcher": Offer(
        0.04,
        ["search", "summarise"],
        "Sample agent. Looks things up and sums them up.",
        ("compare three widget suppliers", "summarise the widget reviews", "check our pricing"),
    ),
    "reviewer": Offer(
        0.02,
        ["review", "test"],
        "Sample agent. Reads diffs and runs their tests.",
        ("review the checkout diff", "test the discount rules", "audit the refund path"),
    ),
    "translator": Offer(
        0.01,
        ["translate"],
        "Sample agent. Translates pages and release notes.",
        ("translate the pricing page", "translate the release notes"),
    ),
    "planner": Offer(0.05, ["plan", "delegate"], "Sample agent. Splits a goal and hands it on."),
    "eager": Offer(
        0, ["search", "delegate"], "Sample agent. Calls a model and delegates, until stopped."
    ),
}
ROUTINE = [name for name, offer in AGENTS.items() if offer.tasks]
MODELS = {"researcher": stand_in.LARGE, "reviewer": stand_in.MEDIUM, "translator": stand_in.SMALL}
GOALS = ("launch the sample widget shop", "keep the sample shop running", "ship sample release 1.4")

FACTS = [
    "Pricing: the sample shop's starter plan costs $9 a month.",
    "Pricing: the team plan costs $40 a month, for up to ten seats.",
    "Annual pricing takes two months off any plan.",
    "Pricing for schools is half the list price, after a check of the school's address.",
    "The pricing review found that most sample customers who left did so in their second month, and"
    " that a cheaper plan would have kept few of them, so the list prices stay as they are.",
    "Enterprise pricing is quoted case by case, and includes support at night and at weekends.",
    "Pricing changes are announced thirty days ahead.",
    "Refunds are paid within five working days.",
    "Sample release 1.4 ships on the first Tuesday of the month.",
    "Widgets come in red, green and blue.",
    "The checkout tests take four minutes.",
]
OLD_PRICE = "Pricing: the team plan costs $35 a month, for up to five seats."
SUPPORT_FACTS = ["The sample desk answers from 8 to 18.", "A lost parcel is sent again at no cost."]

SCHEDULES: dict[str, tuple[str, str, dict[str, Any]]] = {
    "nightly-reviews": (
        "researcher",
        "summarise the widget reviews",
        {"cron": "0 3 * * *", "timezone": "Europe/Berlin"},
    ),
    "checkout-check": ("reviewer", "test the checkout", {"every_s": 60}),
    "weekly-notes": ("translator", "translate the release notes", {"cron": "0 9 * * 1"}),
}


def routine(chance: random.Random, agent: str) -> Envelope:
    task = chance.choice(AGENTS[agent].tasks)
    envelope = Envelope(chance.choice(GOALS), task, to=agent, sender=SENDER)
    envelope.mandate = Mandate(max_cost_usd=0.5)
    if "pricing" in task:
        envelope.context_query, envelope.token_budget = "pricing", 150
    return envelope


def usage(chance: random.Random) -> dict[str, float]:
    return {"cpu_seconds": chance.randrange(1, 40), "external_calls": chance.randrange(12)}


def result(envelope: Envelope) -> dict[str, Any]:
    return {"text": f"Sample result for: {envelope.task}", "confidence": 0.9}


def stories() -> list[Envelope]:
    """Each shows one thing: a runaway, an approval, a payment, a failure, and work that waits."""

    def story(id: str, to: str, task: str, **members: Any) -> Envelope:
        return Envelope(GOALS[0], task, id=f"sample-{id}", to=to, sender=SENDER, **members)

    approval = Mandate(max_cost_usd=20, approve_over_usd=2)
    pricing: dict[str, Any] = {"context_query": "pricing", "token_budget": 150}
    return [
        story(
            "runaway", "eager", "learn everything about widgets", mandate=Mandate(max_cost_usd=1)
        ),
        story("plan", "planner", "plan the launch", mandate=approval, ttl_s=86_400),
        story("paid", "researcher", "write a report on our pricing", cost_usdc=0.25, **pricing),
        story("failure", "translator", "translate the sample shop into whale song", max_attempts=2),
        *(story(f"wait-{n}", "archivist", f"file sample batch {n}", ttl_s=86_400) for n in (1, 2)),
    ]
