"""Gives a new hub its agents, facts, provider and a day of work, under a clock set back."""

import math
import random
import time
from contextlib import ExitStack
from functools import partial

from soma import Hub
from soma_client.home import Home
from soma_server.demo import sample, stand_in
from soma_server.settings import Settings

HOURS = 23


def fill(home: Home, provider_url: str) -> None:
    chance, now = random.Random(1), time.time()
    moment = now - (HOURS + 1) * 3600
    opened = partial(Hub, home.path, settings=Settings(), clock=lambda: moment, gateway=False)
    with opened() as operator, ExitStack() as stack:
        for name, (cost, capabilities, description, _) in sample.AGENTS.items():
            key = home.key(name)
            operator.register(
                name, key, capabilities=capabilities, cost_per_call=cost, description=description
            )
        operator.add_provider(stand_in.PROVIDER, api="openai", base_url=provider_url)
        operator.set_model_price(
            stand_in.PROVIDER,
            stand_in.MODEL,
            input=stand_in.INPUT_PRICE,
            output=stand_in.OUTPUT_PRICE,
        )
        operator.remember(sample.FACTS, sample.SENDER, author="sample handbook")
        agents = {
            name: stack.enter_context(opened(agent=name, key=home.key(name)))
            for name in sample.ROUTINE
        }
        for hours_ago in range(HOURS, 0, -1):
            moment = now - hours_ago * 3600
            for _ in range(round(5 + 3 * math.sin(hours_ago / 3.5)) + chance.randrange(3)):
                name = chance.choice(sample.ROUTINE)
                envelope = sample.routine(chance, name)
                envelope.created_at = moment
                id = operator.send(envelope).id
                agents[name].claim(id)
                moment += chance.uniform(4, 12)
                agents[name].spend(id, chance.randrange(1, 6) / 100, payee="sample-search")
                agents[name].complete(id, sample.result(envelope), usage=sample.usage(chance))
