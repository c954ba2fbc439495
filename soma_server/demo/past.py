"""Gives a new hub its agents, facts, settings and a day of work, under a clock set back."""

import math
import random
import time
from contextlib import ExitStack
from functools import partial

from soma import Envelope, Hub, Mandate
from soma_client.home import Home
from soma_server.demo import brief, sample, stand_in
from soma_server.settings import Settings

HOURS = 23
BRIEF_AGO_S = 150


def _set_up(operator: Hub, home: Home) -> None:
    for name, (cost, capabilities, description, _) in sample.AGENTS.items():
        key = home.key(name)
        operator.register(
            name, key, capabilities=capabilities, cost_per_call=cost, description=description
        )
    operator.set_limit(hub=True, budget_usd=500, period="month")
    operator.set_limit("eager", budget_usd=1.5, period="day", max_in_flight=1)
    operator.set_limit("planner", budget_usd=5, period="week")
    operator.set_limit("reviewer", max_in_flight=2, rate=30)


def _remember(operator: Hub, now: float) -> None:
    remember = partial(operator.remember, agent=sample.SENDER, author="sample handbook")
    remember(sample.OLD_PRICE, at=now - 40 * 86_400, key="team-plan", origin="old-handbook.md:5")
    for line, text in enumerate(sample.FACTS, 4):
        key = "team-plan" if "team plan" in text else None
        tags = ["pricing"] if "pricing" in text.lower() else None
        remember(text, origin=f"handbook.md:{line}", key=key, tags=tags)
    remember(sample.SUPPORT_FACTS, space="support", author="sample support desk")


def _automate(operator: Hub, stand_in_url: str) -> None:
    """It comes last, so that nothing ticks or is posted for the day that is made up."""
    for name, (to, task, timing) in sample.SCHEDULES.items():
        work = Envelope(sample.GOALS[1], task, to=to, sender=sample.SENDER)
        work.mandate = Mandate(max_cost_usd=0.5)
        operator.add_schedule(name, work, **timing)
    operator.run_schedule("nightly-reviews")
    operator.pause_schedule("weekly-notes")
    operator.add_webhook(stand_in_url, ["failed", "held", "question"])


def fill(home: Home, provider: stand_in.StandIn) -> None:
    chance, now = random.Random(1), time.time()
    moment = now - (HOURS + 1) * 3600

    def wait(seconds: float) -> None:
        nonlocal moment
        moment += seconds

    opened = partial(Hub, home.path, settings=Settings(), clock=lambda: moment)
    with opened() as operator, ExitStack() as stack:
        provider.wait = wait
        provider.add_to(operator)
        _set_up(operator, home)
        _remember(operator, moment)
        agents = {
            name: stack.enter_context(opened(agent=name, key=home.key(name)))
            for name in (*sample.ROUTINE, "planner")
        }
        for hours_ago in range(HOURS, 0, -1):
            moment = now - hours_ago * 3600
            for _ in range(round(5 + 3 * math.sin(hours_ago / 3.5)) + chance.randrange(3)):
                name = chance.choice(sample.ROUTINE)
                envelope = sample.routine(chance, name)
                envelope.created_at = moment
                id = operator.send(envelope).id
                llm = brief.llm_for(agents[name], id)
                stand_in.call(llm, envelope.task, sample.MODELS[name], chance.randrange(300, 2500))
                wait(chance.uniform(4, 12))
                agents[name].spend(id, chance.randrange(1, 6) / 100, payee="sample-search")
                agents[name].complete(id, sample.result(envelope), usage=sample.usage(chance))
        moment = now - BRIEF_AGO_S
        brief.play(operator, agents, moment, wait)
        moment, provider.wait = now, None
        _automate(operator, provider.url)
