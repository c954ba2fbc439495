"""Each check fails on the fault that it is for. test_crashes.py shows it of the others."""

from contextlib import closing
from dataclasses import replace

import apsw
import pytest

from soma import Hub
from soma.envelope import Mandate
from soma_server.settings import Settings
from tests.faults import traffic
from tests.faults.traffic import Acknowledged
from tests.support import crashes, job


def test_lost_and_excess_spending_are_caught(embedded):
    embedded.send(job(id="root", mandate=Mandate(max_cost_usd=1)))
    embedded.claim("root", "worker")
    embedded.send(job(id="child", parent_id="root", sender="worker"))
    embedded.claim("child", "worker")
    embedded.spend("child", 0.75)
    stored, true = crashes.read_everything(embedded), Acknowledged(spends=[("child", 0.75)])
    more = Acknowledged(spends=[("child", 0.75), ("root", 0.5)])
    overdrawn = replace(stored["root"], budget=replace(stored["root"].budget, reserved_usd=0.5))
    for guarantee, acknowledged, seen, complaint in [
        (traffic.no_acknowledged_spend_is_lost, more, stored, "root lost a spend"),
        (traffic.no_budget_is_exceeded, more, stored, "root is over"),
        (traffic.no_budget_is_exceeded, true, stored | {"root": overdrawn}, "root is over"),
    ]:
        guarantee(true, stored)
        with pytest.raises(AssertionError, match=complaint):
            guarantee(acknowledged, seen)


def test_a_lost_or_doubled_fact_is_caught(embedded):
    [id] = embedded.remember("the transport is red", "lead").ids
    traffic.no_acknowledged_fact_is_lost(
        Acknowledged(facts=[(id, "the transport is red")]), embedded
    )
    with pytest.raises(AssertionError, match="was lost"):
        traffic.no_acknowledged_fact_is_lost(Acknowledged(facts=[("gone", "text")]), embedded)
    embedded.remember("the transport is red", "lead", author="another")
    with pytest.raises(AssertionError, match="twice"):
        traffic.no_acknowledged_fact_is_lost(Acknowledged(), embedded)


def test_a_changed_history_and_a_damaged_file_are_caught(run):
    store = run.home / "soma.db"
    with Hub(run.home, settings=Settings(database="sqlite:")) as hub:
        hub.send(job())
        acknowledged = Acknowledged(checkpoints=[hub.checkpoint().checkpoint])
        traffic.history_verifies(acknowledged, hub)
        with closing(apsw.Connection(str(store))) as connection:
            connection.set_busy_timeout(10_000)
            connection.execute("UPDATE events SET agent = 'another'")
        with pytest.raises(AssertionError, match="event 1"):
            traffic.history_verifies(acknowledged, hub)
    traffic.the_file_is_sound(store)
    with store.open("r+b") as file:
        file.seek(4096)
        file.write(bytes(4096))
    with pytest.raises(AssertionError):
        traffic.the_file_is_sound(store)
