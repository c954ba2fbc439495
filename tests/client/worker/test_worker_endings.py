"""How a worker ends an attempt: how often the work runs, what the reason says, and what is paid."""

import asyncio
import datetime
import functools
import io
import threading
import time

import pytest

import soma_client
from soma import Key
from soma_client.api import memory
from soma_client.worker import Command, Decline, Fail, Worker
from soma_server.settings import Profile, Settings
from tests.support import ServedHub, eventually, job, moves, refused
from tests.support.helpers import PATIENCE_S
from tests.support.workers import SOMA_LINE, lines, working


@pytest.fixture
def hub(served):
    with soma_client.connect(served.grpc) as client:
        yield client


def outcome(hub, **members):
    return hub.wait(hub.send(job(**members)).id, PATIENCE_S)


def closed_file():
    with io.BytesIO(b"x") as file:
        return file


@pytest.mark.parametrize(
    "handler",
    [Command(f"{SOMA_LINE} spend --amount 2 || exit 1"), lambda work: work.hub.spend(work.id, 2)],
    ids=["command", "function"],
)
def test_a_budget_refusal_makes_one_attempt(served, hub, handler):
    with working(handler, served.grpc):
        closed = outcome(hub, mandate={"max_cost_usd": 1})
    assert (closed.envelope.status, closed.attempts) == ("failed", 1)
    assert "$1.00 of the budget remains" in closed.reason


@pytest.mark.parametrize(
    ("handler", "naming"),
    [
        (lambda work: datetime.datetime.now(datetime.UTC), "datetime"),
        (lambda work: {"mean": float("nan")}, "cannot be written as JSON"),
        (lambda work: "\ud800", "surrogate"),
        (lambda work: functools.reduce(lambda inner, _: [inner], range(100), []), "levels deep"),
        (lambda work: functools.reduce(lambda inner, _: [inner], range(9000), []), "levels deep"),
        (lambda work: bytes(2000), "the artifact"),
        (lambda work: closed_file(), "closed file"),
        (Command("echo NaN", json=True), "not a finite number"),
    ],
)
def test_a_result_that_can_never_be_stored_fails_once(served, hub, monkeypatch, handler, naming):
    monkeypatch.setattr(memory, "MAX_ARTIFACT", 1000)
    with working(handler, served.grpc):
        closed = outcome(hub)
    assert (closed.envelope.status, closed.attempts) == ("failed", 1)
    assert naming in closed.reason


def test_a_pause_that_the_hub_would_refuse_does_not_lose_the_failure(served, hub):
    def handler(work):
        raise Fail("later", retry_after_s=-1)

    with working(handler, served.grpc, lease_s=3000):
        assert "retry_after_s is -1" in outcome(hub, max_attempts=1).reason


@pytest.mark.parametrize("settings", [Settings(), Settings(max_body=3000)])
@pytest.mark.parametrize(
    ("line", "timeout_s", "ending"),
    [
        ("echo rate limit reached; exit 1", None, "exited with 1: rate limit reached"),
        ("yes | head -c 900000; echo out; echo err >&2; exit 1", None, "y\nout\nerr"),
        (r"printf 'a\0b\351'; exit 1", None, "a\0b\ufffd"),
        ("echo stuck here; sleep 60", 1, "time limit of 1 s: stuck here"),
    ],
)
def test_the_reason_has_the_end_of_a_commands_output(served, hub, line, timeout_s, ending):
    with working(Command(line), served.grpc, timeout_s=timeout_s):
        assert outcome(hub, max_attempts=1).reason.endswith(ending)


def test_neither_stream_crowds_out_the_other_and_no_token_is_shown(served, hub):
    key = Key()
    hub.register("worker", key)
    line = 'echo "denied: $SOMA_TOKEN"; yes | head -c 90000 >&2; exit 1'
    with working(Command(line), served.grpc, key=key):
        assert "exited with 1: denied: [SOMA_TOKEN]\n" in outcome(hub, max_attempts=1).reason


@pytest.mark.parametrize("credential", ["operator", "key"])
def test_after_its_tokens_are_revoked_a_worker_lends_a_new_one(home, tmp_path, credential):
    line = (
        f"if grep -q running; then echo >> {tmp_path}/started;"
        f" until [ -e {tmp_path}/revoked ]; do sleep 0.02; done; fi; {SOMA_LINE} heartbeat"
    )
    with (
        ServedHub(home, settings=Settings(Profile.MANAGED, "secret")) as served,
        soma_client.connect(served.grpc, token="secret") as hub,
    ):
        key = Key()
        hub.register("worker", key)
        options = {"operator": {"token": "secret"}, "key": {"key": key}}[credential]
        with working(Command(line), served.url, concurrency=2, **options):
            running = hub.send(job(task="running", max_attempts=1)).id
            lines(tmp_path / "started")
            hub.revoke("worker", tokens_only=True)
            later = outcome(hub, max_attempts=1)
            assert (later.envelope.status, later.attempts) == ("done", 1), later.reason
            (tmp_path / "revoked").touch()
            eventually(lambda: "fail" in moves(hub, running))
            assert hub.get(running).envelope.status != "failed"


def test_a_worker_with_only_a_revoked_token_stops_and_its_work_is_queued_again(home, clock):
    with (
        ServedHub(home, clock=clock, settings=Settings(Profile.MANAGED, "secret")) as served,
        soma_client.connect(served.grpc, token="secret") as hub,
    ):

        def handler(work):
            hub.revoke("worker", tokens_only=True)

        token = hub.create_token("worker").token
        held, queued = (hub.send(job(max_attempts=1)).id for _ in range(2))
        with refused(401, "token"):
            Worker(handler, "worker", served.grpc, token=token).run()
        clock.advance(31)
        assert (moves(hub, held), moves(hub, queued)) == (["send", "claim", "lapse"], ["send"])


@pytest.mark.parametrize("kind", ["plain", "async"])
@pytest.mark.parametrize("ending", ["cancel", "time limit", "lapse", "decline"])
def test_what_a_function_used_is_recorded_however_it_ends(served, hub, clock, kind, ending):
    started = threading.Event()

    def begin(work):
        work.usage["tokens"] = 100
        started.set()
        if ending == "decline":
            raise Decline("not mine")

    def plain(work):
        try:
            begin(work)
            work.cancelled.wait(PATIENCE_S)
        finally:
            work.usage["tokens"] += 20

    async def awaiting(work):
        try:
            begin(work)
            await asyncio.sleep(PATIENCE_S)
        finally:
            work.usage["tokens"] += 20

    options = {"timeout_s": 0.2} if ending == "time limit" else {}
    with working(plain if kind == "plain" else awaiting, served.grpc, **options):
        id = hub.send(job(max_attempts=1)).id
        assert started.wait(PATIENCE_S)
        if ending == "cancel":
            hub.cancel(id)
        elif ending == "lapse":
            clock.advance(31)
        hub.wait(id, PATIENCE_S)
    assert hub.tree(id).nodes[0].usage.reported.tokens == 120


@pytest.mark.parametrize("timeout_s", [None, 0.1], ids=["cancel", "time limit"])
def test_what_a_function_used_long_after_its_end_is_recorded(served, hub, timeout_s):
    release = threading.Event()

    def handler(work):
        work.usage["tokens"] = 100
        release.wait(PATIENCE_S)
        work.usage["tokens"] += 20

    def tokens():
        return hub.tree(id).nodes[0].usage.reported.tokens

    with working(handler, served.grpc, timeout_s=timeout_s):
        id = hub.send(job(max_attempts=1)).id
        eventually(lambda: hub.get(id).attempts)
        if timeout_s is None:
            hub.cancel(id)
        eventually(lambda: tokens() == 100)
        release.set()
        eventually(lambda: tokens() != 100)
    assert tokens() == 120


def test_the_processor_time_of_a_cancelled_command_is_recorded(served, hub, tmp_path):
    line = f"yes | head -c 50000000 | wc -l > {tmp_path}/count; sleep 60"
    with working(Command(line), served.grpc):
        id = hub.send(job()).id
        lines(tmp_path / "count")
        hub.cancel(id)
    assert hub.tree(id).nodes[0].usage.reported.cpu_seconds > 0


def test_an_async_function_that_blocks_keeps_its_lease(hub_process):
    async def blocks(work):
        time.sleep(3)

    with hub_process.connect() as hub, working(blocks, hub_process.grpc, lease_s=2):
        assert moves(hub, outcome(hub, max_attempts=1).envelope.id) == ["send", "claim", "complete"]


@pytest.mark.parametrize(
    ("member", "tokens"),
    [
        ({"tokens": 1.5}, 2),
        ({"tokens": None}, 0),
        ({"tokens": -1}, 0),
        ({"tokens": "many"}, 0),
        ({"tokns": 1}, 0),
        ({"cpu_seconds": float("nan")}, 0),
    ],
    ids=str,
)
def test_an_odd_member_of_usage_loses_none_of_the_others(served, hub, member, tokens):
    def handler(work):
        work.usage.update(member, external_calls=100)
        return "fine"

    with working(handler, served.grpc):
        closed = outcome(hub, mandate={"max_cost_usd": 1})
    assert closed.envelope.result == "fine"
    used = hub.tree(closed.envelope.id).nodes[0].usage.reported
    assert (used.external_calls, used.tokens) == (100, tokens)


def test_an_exception_that_cannot_be_printed_fails_only_its_own_job(served, hub):
    class StatusError(Exception):
        def __str__(self):
            return 503

    def handler(work):
        if work.envelope.task != "healthy":
            raise StatusError
        return "fine"

    with working(handler, served.grpc, lease_s=3000):
        assert "StatusError" in outcome(hub, max_attempts=1).reason
        assert outcome(hub, task="healthy").envelope.result == "fine"
