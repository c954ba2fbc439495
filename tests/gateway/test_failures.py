"""Whatever ends a call, the books cover the bill, and no reservation is left behind."""

import signal
import time
from types import SimpleNamespace

import httpx
import openai
import pytest

from soma import Hub
from soma_server.service.gateway import books
from soma_server.store.accounting.model_calls import ModelCalls
from soma_server.store.driver import StoreError
from tests.support import HubProcess, ServedHub, eventually, free_port, soma
from tests.support.callers import inside
from tests.support.gateway import BODIES, CHAT, KEY_ENV, Gateway
from tests.support.provider import KEY

pytestmark = pytest.mark.slow


def assert_estimated(agent, provider):
    [call] = eventually(lambda: agent.calls)
    assert call.estimated
    assert agent.spent >= provider.bill > 0
    assert agent.budget.reserved_usd == 0


@pytest.mark.parametrize("status", [307, 400, 429, 500])
def test_a_providers_error_passes_through_and_costs_nothing(gateway, provider, status):
    provider.behave(status=status)
    agent = gateway.agent(1)
    reply = agent.post()
    [call] = provider.calls
    assert (reply.status_code, reply.content) == (status, call.reply)
    assert reply.headers.get("retry-after") == ("7" if status == 429 else None)
    assert "location" not in reply.headers
    assert (agent.spent, agent.budget.reserved_usd, agent.calls[0].http_status) == (0, 0, status)


def test_a_provider_that_cannot_be_reached_costs_nothing(gateway):
    gateway.hub.add_provider("openai", base_url=f"http://127.0.0.1:{free_port()}", replace=True)
    agent = gateway.agent(1)
    reply = agent.post()
    assert reply.status_code == 503
    assert "openai cannot be reached" in reply.json()["error"]["message"]
    assert (agent.spent, agent.budget.reserved_usd) == (0, 0)


def test_a_missing_key_is_named_and_not_worth_a_retry(gateway, provider, monkeypatch):
    monkeypatch.delenv(KEY_ENV)
    reply = gateway.agent(1).post()
    assert f"{KEY_ENV}, the key of openai, is not set" in reply.json()["error"]["message"]
    assert (reply.status_code, reply.headers["x-should-retry"]) == (503, "false")
    assert not provider.calls


@pytest.mark.parametrize("trouble", [{"status": 502}, {"error_after": 1}, {"cut_after": 1}])
def test_an_unknown_outcome_is_charged_as_an_estimate(gateway, provider, trouble):
    provider.behave(**trouble)
    agent = gateway.agent(1)
    assert "error" in agent.post().json()
    assert_estimated(agent, provider)


@pytest.mark.parametrize("path", BODIES)
def test_a_cut_stream_is_cut_for_the_caller_too(gateway, provider, path):
    provider.behave(cut_after=3)
    agent = gateway.agent(1)
    with pytest.raises(httpx.RemoteProtocolError):
        agent.post(path, stream=True)
    assert_estimated(agent, provider)


def test_a_caller_that_hangs_up_closes_the_providers_call(gateway, provider):
    provider.behave(hang_after=2)
    agent = gateway.agent(1)
    agent.stream().close()
    eventually(lambda: provider.calls[0].hung_up)
    assert_estimated(agent, provider)


def test_cancelling_above_closes_the_call_even_from_another_hub(gateway, provider, home, clock):
    provider.behave(hang_after=2)
    root = gateway.agent(1)
    agent = gateway.agent(sender="worker", parent_id=root.id)
    chunks = agent.openai.chat.completions.create(**CHAT, stream=True)
    next(chunks)
    with ServedHub(home, clock) as other:
        inside(other.engine).cancel(root.id)
    with pytest.raises(openai.APIError, match="is cancelled"):
        list(chunks)
    eventually(lambda: provider.calls[0].hung_up)
    assert_estimated(agent, provider)


def test_a_call_that_outlasts_its_completed_envelope_is_charged_exactly(gateway, provider):
    provider.behave(hang_after=2)
    agent = gateway.agent(1)
    reply = agent.stream()
    gateway.hub.complete(agent.id, "done")
    provider.release()
    assert reply.read().endswith(b"[DONE]\n\n")
    assert agent.spent == provider.bill


def test_a_long_call_keeps_its_reservation(gateway, provider, served, clock, monkeypatch):
    def expiry():
        with served.engine.node.store.read() as tx:
            return tx.sql.rows("SELECT expires_at FROM reservations")[0][0]

    monkeypatch.setattr(books, "RENEW_EVERY_S", 0.02)
    provider.behave(hang_after=2)
    agent = gateway.agent(1)
    reply = agent.stream()
    for _ in range(3):
        clock.advance(books.RESERVATION_TTL_S - 1)
        eventually(lambda: expiry() == clock() + books.RESERVATION_TTL_S)
    assert agent.spent == 0
    reply.close()


def test_a_late_settlement_corrects_the_estimate(gateway, provider, clock):
    provider.behave(hang_after=2)
    agent = gateway.agent(1)
    reply = agent.stream()
    clock.advance(books.RESERVATION_TTL_S + 1)
    assert_estimated(agent, provider)
    provider.release()
    reply.read()
    [call], [total] = agent.calls, gateway.hub.get(agent.id).model_usage
    [row] = gateway.hub.usage().rows
    assert row.usage.model == [total]
    assert (call.estimated, total.calls, total.estimated_usd) == (False, 1, 0)
    assert call.cost_usd == total.cost_usd == agent.budget.spent_usd == provider.bill / 1e9


def test_a_stopping_hub_settles_its_calls(provider, home):
    provider.behave(hang_after=2)
    with HubProcess(home, {KEY_ENV: KEY}) as hub, Gateway(hub.url, provider) as gateway:
        agent = gateway.agent(1)
        reply = agent.stream()
        assert hub.stop(signal.SIGTERM) == 0
        with pytest.raises(httpx.RemoteProtocolError):
            reply.read()
        assert hub.log == ""
        hub.start()
        assert_estimated(agent, provider)


def test_a_killed_hubs_reservation_is_charged_in_full(provider, home, clock):
    provider.behave(hang_after=2)
    with HubProcess(home, {KEY_ENV: KEY}) as hub, Gateway(hub.url, provider) as gateway:
        agent = gateway.agent(1)
        reply = agent.stream()
        hub.kill()
        reply.close()
    clock.now = time.time() + books.RESERVATION_TTL_S
    with Hub(home, clock=clock) as agent.hub:
        assert_estimated(agent, provider)
        assert agent.calls[0].cost_usd == agent.calls[0].reserved_usd


@pytest.mark.sqlite
def test_neither_the_key_nor_a_prompt_is_in_a_reply_log_store_or_backup(provider, home, tmp_path):
    prompt = [{"role": "user", "content": "the quartz heron"}]
    env = {KEY_ENV: KEY, "SOMA_LOG_LEVEL": "debug"}
    troubles = [{}, {"status": 401}, {"error_after": 2}, {"status": 502}]
    provider.script(*(trouble | {"quote_key": "whole"} for trouble in troubles))
    with HubProcess(home, env) as hub, Gateway(hub.url, provider) as gateway:
        agent = gateway.agent(1)
        replies = [agent.post("messages", stream=True, messages=prompt) for _ in troubles]
        assert [b"[redacted]" in reply.content for reply in replies] == [False, True, True, True]
        assert soma(home, "backup", tmp_path / "backup").returncode == 0
        seen = [hub.log.encode(), repr((gateway.hub.providers(), agent.claim)).encode()]
    seen += [reply.content + repr(reply.headers).encode() for reply in replies]
    restored = tmp_path / "restored"
    assert soma(restored, "restore", tmp_path / "backup").returncode == 0
    seen += [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in data or b"quartz heron" in data for data in seen)
    with Hub(restored) as again:
        assert (len(again.providers()), len(again.model_calls(agent.id))) == (2, 4)


@pytest.fixture
def store(monkeypatch):
    """Refuses to record model calls while `away`. It comes before the hub, which binds `add`."""
    store, add = SimpleNamespace(away=False, refusals=0), ModelCalls.add

    def add_unless_away(self, calls):
        if store.away:
            store.refusals += 1
            raise StoreError("the database is away")
        add(self, calls)

    monkeypatch.setattr(ModelCalls, "add", add_unless_away)
    return store


def test_a_reply_waits_while_its_settlement_cannot_be_written(store, gateway, provider, background):
    agent = gateway.agent(1)
    store.away = True
    reply = background(agent.post)
    eventually(lambda: store.refusals >= 2)
    assert not reply.done()
    store.away = False
    assert reply.result().status_code == 200
    assert (agent.spent, len(agent.calls)) == (provider.bill, 1)
