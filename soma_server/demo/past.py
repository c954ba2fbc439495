"""Gives a new hub its agents, its facts and a day of work, under a clock that is set back."""

import math
import random
import time
from contextlib import ExitStack
from functools import partial

from soma import Hub
from soma_client.home import Home
from soma_server.demo import sample
from soma_server.settings import Settings

HOURS = 23


def fill(home: Home) -> None:
    chance, now = random.Random(1), time.time()
    moment = now - (HOURS + 1) * 3600
    opened = partial(Hub, home.path, settings=Settings(), clock=lambda: moment)
    with opened() as operator, ExitStack() as stack:
        for name, (cost, capabilities, description, _) in sample.AGENTS.items():
            key = home.key(name)
            operator.register(
                name, key, capabilities=capabilities, cost_per_call=cost, description=description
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
