"""After an interruption, a run gets the replies that the last one paid for."""

import pytest

from soma_server.service.gateway import replies
from tests.support import eventually, job, run_cli
from tests.support.gateway import BODIES, CHAT, KEY_ENV

LEASE_S = 901
KEEPING = {
    "lapse": lambda hub, id, clock: clock.advance(LEASE_S),
    "shutdown": lambda hub, id, clock: hub.fail(id, "stopped", interrupted=True),
    "kill": lambda hub, id, clock: hub.fail(id, "killed", replay=True),
    "suspension": lambda hub, id, clock: hub.suspend(id, until=clock() + 1, replay=True),
}
DISCARDING = {
    "failure": lambda hub, id, clock: hub.fail(id, "wrong"),
    "suspension": lambda hub, id, clock: hub.suspend(id, until=clock() + 1),
}


@pytest.fixture
def again(gateway, clock):
    def again(agent, end=KEEPING["shutdown"], name="worker"):
        end(gateway.hub, agent.id, clock)
        clock.advance(5)
        return gateway.claim(agent.id, name)

    return again


@pytest.fixture
def kept(served):
    def kept():
        with served.engine.node.store.read() as tx:
            return tx.sql.rows("SELECT count(*) FROM model_replies")[0][0]

    return kept


@pytest.mark.parametrize("end", KEEPING)
def test_every_reply_is_replayed_byte_for_byte_and_costs_nothing(gateway, provider, again, end):
    def run(agent):
        got = [agent.post(path, stream=stream) for path in BODIES for stream in (False, True)]
        return [(reply.headers["content-type"], reply.content) for reply in got]

    first = gateway.agent(1, mandate={"max_calls": 6})
    paid_for = run(first)
    second = again(first, KEEPING[end])
    assert run(second) == paid_for
    assert (len(provider.calls), second.spent) == (6, provider.bill)
    listed = [(call.attempt, call.replayed, call.cost_usd > 0) for call in second.calls]
    assert listed == [(1, False, True)] * 6 + [(2, True, False)] * 6


@pytest.mark.parametrize("end", DISCARDING)
def test_another_end_discards_the_replies(gateway, provider, again, kept, end):
    first = gateway.agent(1)
    first.post()
    second = again(first, DISCARDING[end])
    assert kept() == 0
    fresh = second.post()
    assert again(second).post().content == fresh.content
    assert len(provider.calls) == 2


def test_equal_requests_get_their_replies_in_order_across_many_runs(gateway, provider, again):
    first = gateway.agent(1)
    paid_for = [first.post().content for _ in range(3)]
    second = again(first)
    reply = second.post()
    assert (reply.content, reply.headers["soma-replayed"]) == (paid_for[0], "true")
    assert run_cli("model-calls", first.id).stdout.endswith("(replayed)\n")
    third = again(second)
    got = [third.post().content for _ in range(4)]
    assert got[:3] == paid_for
    assert len(set(got)) == len(provider.calls) == 4


def test_only_an_equal_request_is_replayed(gateway, provider, again):
    first = gateway.agent(1)
    first.post("messages", metadata={"user_id": "session 1"})
    second = again(first)
    said = [{"role": "user", "content": "Bye"}]
    beta = {"headers": {"anthropic-beta": "another"}}
    for change in ({"temperature": 0}, {"max_tokens": 99}, {"stream": True}, beta):
        assert "soma-replayed" not in second.post("messages", **change).headers
    assert "soma-replayed" not in second.post("messages", messages=said).headers
    assert "soma-replayed" in second.post("messages", metadata={"user_id": "session 2"}).headers


def test_only_whole_successful_replies_count(gateway, provider, again):
    provider.script({"status": 429}, {"error_after": 2}, {"status": 502})
    first = gateway.agent(1)
    got = [first.post(stream=True).content for _ in range(4)]
    assert again(first).post(stream=True).content == got[3]


def test_a_run_that_claims_again_with_its_token_goes_on(gateway, provider, clock):
    first = gateway.agent(1)
    first.post()
    clock.advance(LEASE_S)
    gateway.hub.claim(first.id, "worker", lease_token=first.claim.lease.token)
    assert first.post().content == provider.calls[1].reply


def test_another_agent_inherits_no_reply(gateway, provider, again):
    first = gateway.claim(gateway.hub.send(job(to="*")).id)
    first.post()
    assert again(first, name="other").post().content == provider.calls[1].reply


def test_a_spent_budget_still_replays_and_reported_tokens_are_not_charged(gateway, provider, again):
    first = gateway.agent(0.01)
    first.post()
    gateway.hub.spend(first.id, first.budget.remaining_usd)
    second = again(first)
    assert [second.post().status_code for _ in range(2)] == [200, 402]
    gateway.hub.complete(second.id, "done", usage={"tokens": 1000})
    assert second.budget.spent_usd == pytest.approx(0.01)


@pytest.mark.parametrize(("end", "said"), [("complete", [1]), ("cancel", []), ("fail", ["no"])])
def test_nothing_outlives_the_end_even_from_a_late_call(gateway, provider, kept, end, said):
    agent = gateway.agent(1)
    agent.post()
    provider.behave(hang_after=2)
    late = agent.stream()
    assert kept() == 1
    getattr(gateway.hub, end)(agent.id, *said)
    provider.release()
    eventually(lambda: len(agent.calls) == 2)
    late.close()
    assert kept() == 0


def test_a_provider_can_turn_it_off(gateway, provider, kept):
    settings = {"base_url": f"{provider.url}/v1", "key_env": KEY_ENV, "no_replay": True}
    gateway.hub.add_provider("openai", **settings, replace=True)
    gateway.agent(1).openai.chat.completions.create(**CHAT)
    assert kept() == 0


@pytest.mark.parametrize("limit", ["MAX_REPLY_BYTES", "MAX_ENVELOPE_BYTES"])
def test_a_reply_past_a_limit_passes_and_is_not_kept(gateway, kept, monkeypatch, limit):
    monkeypatch.setattr(replies, limit, 2000)
    agent = gateway.agent(1)
    assert len(agent.post(stream=True).content) > 2000 > len(agent.post().content)
    assert kept() == 1
