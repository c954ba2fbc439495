"""Whatever happens to model calls and their hubs, the bill stays within the books and limits."""

from collections import Counter
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import cycle

import pytest

from soma import Refusal
from soma.accounting.money import NANO
from soma_server.store.locate import open_store
from tests.faults.conftest import SEEDS
from tests.faults.model_traffic import (
    CAPPED,
    ModelTraffic,
    bills,
    check_books,
    plant,
    shorten_waits,
)
from tests.faults.victim import Victim
from tests.support import eventually
from tests.support.gateway import add_providers
from tests.support.provider import KEY, Provider

pytestmark = [
    pytest.mark.timeout(1800),
    pytest.mark.parametrize("seed", range(SEEDS or 1)),
    pytest.mark.slow,
]


def kill(chance, hub, victims, tree):
    victim = chance.choice(victims)
    victim.kill()
    victim.start()


def cancellation(chance, hub, victims, tree):
    hub.cancel(chance.choice(tree.subtree).id)


def interruption(chance, hub, victims, tree):
    for member in tree.subtree:
        hub.fail(member.id, "stopped", member.agent, interrupted=True)
        with suppress(Refusal):  # Its budget may be used up.
            member.claim(hub)


EVENTS = (kill, cancellation, interruption)


def test_model_calls_on_sqlite(run):
    torment(run, hubs=1, database="", rounds=run.rounds(3))


@pytest.mark.tools
def test_model_calls_on_three_hubs_on_postgres(run, database):
    torment(run, hubs=3, database=database, rounds=run.rounds(3))


def torment(run, hubs, database, rounds):
    chance, setup = run.chance, partial(shorten_waits, database)
    standing_usd = 0.03 * len(rounds)
    with ExitStack() as stack:
        provider = stack.enter_context(Provider())
        # The model writes all that it may. With one byte to a token, it reads the most too.
        provider.behave(output_tokens=None, bytes_per_token=(1, 4)[run.seed % 2])
        homes = [run.folder / f"home-{number}" for number in range(hubs)]
        victims = [stack.enter_context(Victim(home, setup=setup)) for home in homes]
        hub = stack.enter_context(victims[0].connect())
        add_providers(hub, provider)
        hub.set_limit(CAPPED, budget_usd=standing_usd, period="month")
        urls, trees = [victim.url for victim in victims], [plant(hub, chance)]
        with ModelTraffic(urls, provider, trees[0], run.seed) as traffic:
            for event, _ in zip(cycle(EVENTS), rounds):
                traffic.let_answer(chance.randint(10, 40))
                event(chance, hub, victims, traffic.tree)
                run.counts[f"{event.__name__}s"] += 1
                traffic.let_answer(60)
                trees.append(plant(hub, chance))
                traffic.tree = trees[-1]
        for root in trees:
            hub.cancel(root.id)
        eventually(lambda: not any(hub.get(root.id).budget.reserved_usd for root in trees))

        billed = bills(provider)
        for root in trees:
            check_books(hub, root, billed)
        capped = sum(billed[root.children[1].children[0].id] for root in trees)
        standing = hub.limits()[0].budget
        assert capped <= round(standing.spent_usd * NANO) <= round(standing_usd * NANO)
        assert standing.reserved_usd == 0
        check_nothing_is_left(database, victims[0])

    # A run in which no limit was reached, or no call got through, would prove nothing.
    seen = Counter(traffic.seen)
    assert seen[200] and seen[402]
    assert not any(
        KEY.encode() in path.read_bytes() for path in run.folder.rglob("*") if path.is_file()
    )
    run.counts["billed calls"] += sum(call.cost > 0 for call in provider.calls)
    run.counts.update(refusals=seen[402], replays=seen["replayed"])
    assert "Traceback" not in victims[0].log


def check_nothing_is_left(database, victim):
    with closing(open_store(database, victim.store)) as store, store.read() as tx:
        assert not tx.sql.rows("SELECT id FROM reservations WHERE charged IS NULL")
        assert not tx.sql.rows("SELECT envelope FROM model_replies")
