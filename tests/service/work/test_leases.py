"""Claims, leases, attempts and time, through every transport."""

import pytest

from tests.support import job, moves, refused


@pytest.fixture
def id(hub):
    return hub.send(job()).id


def test_a_claim_and_a_completion_give_the_sender_the_result(hub, clock, id):
    claim = hub.claim(id, "worker")
    assert (claim.envelope.status, claim.envelope.claimed_by) == ("claimed", "worker")
    assert (claim.lease.attempt, claim.lease.expires_at) == (1, clock.now + 900)
    assert claim.envelope.verify()[0]
    clock.advance(2)
    assert hub.complete(id, {"text": "approved"}).status == "done"
    done = hub.wait(id)
    assert (done.envelope.result, done.attempts, done.reason) == ({"text": "approved"}, 1, "")
    assert (done.envelope.claimed_at, done.signature_ok) == (clock.now - 2, True)
    assert [(e.move, e.status, e.agent, e.at) for e in done.history] == [
        ("send", "queued", "lead", clock.now - 2),
        ("claim", "claimed", "worker", clock.now - 2),
        ("complete", "done", "worker", clock.now),
    ]


def test_a_result_is_any_json_value_and_keeps_large_integers(hub):
    for result in [None, 0, False, "", "-", "words", [], {"n": [2**53 + 1, -(10**40), 1.0, None]}]:
        id = hub.send(job()).id
        hub.complete(id, result, "worker")
        assert repr(hub.get(id).envelope.result) == repr(result)


def test_claims_without_an_id_take_the_oldest_first_whoever_it_names(hub):
    for id, to in [("z", "worker"), ("theirs", "other"), ("a", "*"), ("m", "worker")]:
        hub.send(job(id=id, to=to))
    assert [hub.claim(agent="worker").envelope.id for _ in range(3)] == ["z", "a", "m"]
    assert hub.claim(agent="worker") is None


def test_nobody_but_the_addressee_may_act_on_an_envelope(hub, id):
    for _ in ("queued", "claimed"):
        before = hub.get(id)
        for act in (
            lambda: hub.claim(id, "stranger"),
            lambda: hub.complete(id, 1, "stranger"),
            lambda: hub.heartbeat(id, agent="stranger"),
            lambda: hub.fail(id, "no", "stranger"),
            lambda: hub.decline(id, "no", "stranger"),
        ):
            with refused(403, naming="stranger"):
                act()
        assert hub.get(id) == before
        hub.claim(id, "worker", lease_token="mine")


def test_every_operation_on_an_unknown_id_is_not_found(hub):
    for act in (hub.get, hub.wait, hub.heartbeat, hub.complete, hub.fail, hub.decline, hub.cancel):
        with refused(404, naming="nothing"):
            act("nothing")
    with refused(404, naming="nothing"):
        hub.claim("nothing", "worker")


@pytest.mark.not_transports("cli")
def test_an_empty_id_is_not_taken_for_no_id(hub, id):
    with refused(404):
        hub.claim("", "worker")
    assert hub.get(id).envelope.status == "queued"


def test_a_live_lease_keeps_the_rest_of_the_pool_out(hub, clock, id):
    hub.claim(id, "worker", lease_s=30)
    clock.advance(29.9)
    with refused(409, naming="claimed"):
        hub.claim(id, "worker")
    with refused(409, "lease"):
        hub.complete(id, "guess", "worker", lease_token="not the token")
    assert hub.claim(agent="worker") is None
    assert hub.inbox("worker") == []


def test_a_claim_repeated_with_its_token_is_the_same_claim(hub, clock, id):
    hub.send(job(id="next"))
    first = hub.claim(agent="worker", lease_token="mine")
    clock.advance(1)
    assert hub.claim(agent="worker", lease_token="mine") == first
    assert hub.claim(id, "worker", lease_token="mine") == first
    assert (moves(hub, id), moves(hub, "next")) == (["send", "claim"], ["send"])


def test_the_addressee_may_complete_an_unclaimed_envelope(hub, id):
    hub.complete(id, "at once")
    found = hub.get(id)
    assert (found.envelope.claimed_by, found.attempts) == ("worker", 1)
    assert moves(hub, id) == ["send", "claim", "complete"]


def test_a_repeated_completion_is_ok_and_another_result_is_refused(hub, id):
    token = hub.claim(id, "worker").lease.token
    hub.complete(id, {"n": 1})
    assert hub.complete(id, {"n": 1}, lease_token=token).status == "done"
    with refused(409):
        hub.complete(id, {"n": 2}, lease_token=token)
    assert hub.get(id).envelope.result == {"n": 1}
    assert moves(hub, id).count("complete") == 1


@pytest.mark.transports("grpc", "http")
def test_a_completion_repeated_in_another_spelling_is_the_same_completion(hub, id):
    hub.complete(id, {"a": 1, "b": 2})
    assert hub.complete(id, {"b": 2, "a": 1}).status == "done"


def test_a_renewed_lease_of_two_seconds_covers_seven_seconds_of_work(hub, connect, clock, id):
    rival = connect()
    hub.claim(id, "worker", lease_s=2)
    for second in range(7):
        clock.advance(1)
        assert hub.heartbeat(id, progress=f"step {second}").lease.expires_at == clock.now + 2
        assert rival.claim(agent="worker") is None
    assert hub.get(id).progress == "step 6"
    assert hub.heartbeat(id, lease_s=60).lease.expires_at == clock.now + 60
    hub.complete(id, "once")
    assert moves(hub, id) == ["send", "claim", "complete"]


def test_a_worker_with_one_slot_runs_each_of_three_tasks_once(hub, clock):
    ids = [hub.send(job()).id for _ in range(3)]
    for id in ids:
        assert hub.claim(agent="worker", lease_s=3).envelope.id == id
        clock.advance(2)
        hub.complete(id)
    assert [moves(hub, id) for id in ids] == [["send", "claim", "complete"]] * 3


def test_a_lapsed_lease_queues_the_envelope_again_and_cannot_be_renewed(hub, clock, id):
    first = hub.claim(id, "worker", lease_s=30)
    clock.advance(31)
    lapsed = hub.get(id).envelope
    assert (lapsed.status, lapsed.claimed_by) == ("queued", None)
    with refused(409, "lease"):
        hub.heartbeat(id)
    second = hub.claim(agent="worker")
    assert second.lease.attempt == 2
    assert second.lease.token != first.lease.token


def test_a_task_that_kills_its_worker_fails_and_the_one_behind_it_runs(hub, clock, id):
    healthy = hub.send(job()).id
    for attempt in (1, 2, 3):
        claim = hub.claim(agent="worker", lease_s=10)
        assert (claim.envelope.id, claim.lease.attempt) == (id, attempt)
        clock.advance(11)
    ended = hub.wait(id)
    assert (ended.envelope.status, ended.reason.count("lapsed")) == ("failed", 3)
    assert hub.claim(agent="worker").envelope.id == healthy


@pytest.mark.parametrize("elapsed", [29.999, 30, 30.001])
def test_a_completion_as_the_lease_lapses_stays_finished(hub, clock, id, elapsed):
    hub.claim(id, "worker", lease_s=30)
    clock.advance(elapsed)
    hub.complete(id, "just now")
    clock.advance(100_000)
    assert hub.claim(agent="worker") is None
    done = hub.get(id)
    assert (done.envelope.status, done.envelope.result, done.attempts) == ("done", "just now", 1)


def test_a_replaced_holder_is_refused_and_its_result_is_kept_as_output(hub, connect, clock, id):
    successor = connect()
    hub.claim(id, "worker", lease_s=30)
    clock.advance(31)
    successor.claim(id, "worker")
    for act in (hub.heartbeat, hub.fail, hub.decline, *[lambda id: hub.complete(id, "late")] * 2):
        with refused(409, "lease"):
            act(id)
    assert (hub.get(id).envelope.status, hub.get(id).envelope.result) == ("claimed", None)
    successor.complete(id, "in time")
    done = hub.get(id)
    assert done.envelope.result == "in time"
    assert [(event.attempt, event.output) for event in done.history if event.output] == [
        (1, "late")
    ]


def test_a_replaced_holder_cannot_decline_the_work_that_its_successor_failed(
    hub, connect, clock, id
):
    successor = connect()
    hub.claim(id, "worker", lease_s=30)
    clock.advance(31)
    successor.claim(id, "worker")
    successor.fail(id, retry_after_s=0)
    for act in (hub.complete, hub.decline):
        with refused(409, "lease"):
            act(id)
    assert hub.get(id).envelope.status == "queued"


def test_the_token_may_be_left_out_on_a_first_attempt_only(hub, connect, clock, id):
    forgetful = connect()
    hub.claim(id, "worker", lease_s=30)
    assert forgetful.heartbeat(id).lease.attempt == 1
    clock.advance(31)
    hub.claim(id, "worker")
    for act in (forgetful.heartbeat, forgetful.complete, forgetful.fail, forgetful.decline):
        with refused(409, "lease", naming="lease_token"):
            act(id)
    assert hub.complete(id, "remembered").status == "done"


def test_a_failure_backs_off_for_longer_each_time_and_then_gives_every_reason(hub, clock):
    id = hub.send(job(max_attempts=4)).id
    for pause in (1, 2, 4):
        hub.claim(id, "worker")
        failed = hub.fail(id, f"trouble {pause}")
        assert (failed.status, failed.retry_at) == ("queued", clock.now + pause)
        clock.advance(pause - 0.25)
        assert (hub.inbox("worker"), hub.claim(agent="worker")) == ([], None)
        with refused(409, "backoff") as caught:
            hub.claim(id, "worker")
        assert caught.value.retry_after_s == 0.25
        clock.advance(0.25)
    hub.claim(id, "worker")
    assert hub.fail(id, "trouble 8").status == "failed"
    assert all(f"trouble {pause}" in hub.get(id).reason for pause in (1, 2, 4, 8))


def test_a_holder_may_choose_the_back_off_or_give_up(hub, clock, id):
    hub.claim(id, "worker")
    assert hub.fail(id, retry_after_s=120).retry_at == clock.now + 120
    clock.advance(120)
    hub.claim(id, "worker")
    assert hub.fail(id, "hopeless", final=True).status == "failed"
    assert "hopeless" in hub.get(id).reason


def test_a_repeated_failure_spends_one_attempt_and_spares_the_next_holder(hub, connect, id):
    hub.claim(id, "worker")
    hub.fail(id, "once", retry_after_s=0)
    assert hub.fail(id, "once", retry_after_s=0).status == "queued"
    connect().claim(id, "worker")
    hub.fail(id, "once", retry_after_s=0)
    assert moves(hub, id) == ["send", "claim", "fail", "claim"]


def test_an_unclaimed_envelope_cannot_be_renewed_or_failed(hub, id):
    for act in (hub.heartbeat, hub.fail):
        with refused(409, naming="queued"):
            act(id)


def test_every_read_shows_an_expiry_at_once(hub, clock):
    ids = [hub.send(job(ttl_s=ttl)).id for ttl in (10, 20, 30, 40)]
    clock.advance(10.5)
    assert hub.get(ids[0]).envelope.status == "expired"
    clock.advance(10)
    assert [item.envelope.id for item in hub.inbox("worker")] == ids[2:]
    clock.advance(10)
    assert hub.stats().by_status["expired"] == 3
    clock.advance(10)
    assert len(hub.list(status="expired")) == 4


def test_a_ttl_of_zero_is_not_the_default(hub):
    assert hub.get(hub.send(job(ttl_s=0)).id).envelope.status == "expired"


def test_a_live_lease_outlasts_the_ttl_but_nothing_is_delivered_after_it(hub, clock):
    kept, dropped = (hub.send(job(ttl_s=10)).id for _ in range(2))
    hub.claim_many("worker", 2, lease_s=60)
    clock.advance(59)
    assert hub.complete(kept, "slow").status == "done"
    clock.advance(2)
    assert hub.claim(agent="worker") is None
    assert moves(hub, dropped) == ["send", "claim", "lapse", "expire"]


def test_a_back_off_ends_with_the_ttl(hub, clock):
    id = hub.send(job(ttl_s=10)).id
    hub.claim(id, "worker")
    hub.fail(id, retry_after_s=60)
    clock.advance(11)
    assert hub.get(id).envelope.status == "expired"


@pytest.mark.parametrize("claimed", [False, True])
def test_the_addressee_may_decline(hub, id, claimed):
    if claimed:
        hub.claim(id, "worker")
    assert [hub.decline(id, "not my field").status for _ in range(2)] == ["declined"] * 2
    assert hub.wait(id).reason == "not my field"
    assert moves(hub, id).count("decline") == 1


def test_only_the_sender_may_cancel_and_the_holder_then_learns_of_it(hub, id):
    hub.claim(id, "worker")
    with refused(403):
        hub.cancel(id, agent="worker")
    assert [hub.cancel(id, "obsolete", agent).status for agent in ("lead", None)] == [
        "cancelled"
    ] * 2
    for act in (hub.heartbeat, hub.complete):
        with refused(409, naming="cancelled"):
            act(id)
    closed = hub.wait(id)
    assert (closed.reason, closed.envelope.result) == ("obsolete", None)


def test_a_closed_envelope_never_moves_again(hub, clock):
    for id in ("done", "failed", "declined", "cancelled", "expired"):
        hub.send(job(id=id, ttl_s=10))
    hub.complete("done", "first")
    hub.claim("failed", "worker")
    hub.fail("failed", final=True)
    hub.decline("declined")
    hub.cancel("cancelled")
    clock.advance(11)
    acts = {
        "claimed": lambda id: hub.claim(id, "worker"),
        "renewed": hub.heartbeat,
        "completed again": lambda id: hub.complete(id, "second"),
        "failed": hub.fail,
        "declined": hub.decline,
        "cancelled": hub.cancel,
    }
    before = hub.list()
    for envelope in before:
        assert envelope.status == envelope.id
        for act in (act for repeat_of, act in acts.items() if repeat_of != envelope.id):
            with refused(409, naming=envelope.status):
                act(envelope.id)
    assert hub.list() == before


def test_an_envelope_for_anyone_goes_to_one_agent(hub):
    id = hub.send(job(to="*")).id
    assert len(hub.inbox("ann")) == len(hub.inbox("bob")) == 1
    with refused(400, naming="agent"):
        hub.complete(id, "by nobody")
    hub.claim(id, "ann")
    assert (hub.inbox("bob"), hub.claim(agent="bob")) == ([], None)
    with refused(403):
        hub.complete(id, "not mine", "bob")
    hub.complete(id, "mine")
    assert hub.get(id).envelope.claimed_by == "ann"


def test_one_agents_decline_leaves_an_envelope_for_anyone_to_the_others(hub):
    id = hub.send(job(to="*", max_attempts=1)).id
    assert hub.decline(id, "busy", "ann").status == "queued"
    hub.claim(id, "bob")
    assert hub.decline(id, "busy", "bob").status == "queued"
    for agent in ("ann", "bob"):
        assert (hub.inbox(agent), hub.claim(agent=agent)) == ([], None)
        with refused(403):
            hub.claim(id, agent)
    assert hub.claim(agent="cy").envelope.id == id


def test_names_match_whatever_their_case_and_surrounding_spaces(hub):
    id = hub.send(job(to=" Ревьюер ", sender="LEAD ")).id
    assert [item.envelope.to for item in hub.inbox("РЕВЬЮЕР")] == [" Ревьюер "]
    assert len(hub.list(to="ревьюер ", sender=" lead")) == 1
    hub.claim(id, "  ревьюер")
    hub.fail(id, agent="РЕВЬЮЕР", retry_after_s=0)
    hub.claim(id, "Ревьюер")
    assert hub.heartbeat(id, agent=" РевьюеР").lease.attempt == 2
    assert hub.cancel(id, agent="Lead").status == "cancelled"


def test_bulk_claims_and_completions_answer_each_in_order(hub):
    ids = [sent.id for sent in hub.send_many([job() for _ in range(5)])]
    assert [claim.envelope.id for claim in hub.claim_many("worker", 3)] == ids[:3]
    assert [claim.envelope.id for claim in hub.claim_many("worker", 3)] == ids[3:]
    hub.cancel(ids[1])
    outcomes = hub.complete_many({id: id for id in [*ids[:3], "nothing"]})
    assert [outcome.status for outcome in outcomes] == ["done", 409, "done", 404]
    assert hub.get(ids[2]).envelope.result == ids[2]
    with refused(400, naming="agent"):
        hub.claim_many("*", 2)
