"""Webhooks, posted to a real server and checked with the Standard Webhooks library."""

import threading

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from soma_server.service.webhooks import notices, outbox, posting
from soma_server.store.automation.webhooks import Delivery
from tests.support import eventually, free_port, job, refused, run_cli
from tests.support.receivers import Receiver

SECRET_TEXT = "the-secret-text"


@pytest.fixture
def pump(engine):
    """Runs rounds until a condition holds."""

    def once(condition):
        notices.follow_history.round(engine)
        outbox.deliver.round(engine)
        return condition()

    return lambda condition: eventually(lambda: once(condition))


def cancelled(hub, count=1):
    ids = [hub.send(job()).id for _ in range(count)]
    for id in ids:
        hub.cancel(id)
    return ids


def ids_in(messages):
    return [message["data"]["id"] for message in messages]


def test_every_event_arrives_signed_and_without_text(embedded, clock, receiver, pump):
    hub = embedded
    cancelled(hub)  # before the webhook, so not for it
    secret = hub.add_webhook(receiver.url, ["closed", "held", "question", "overrun"]).secret

    def claimed(**members):
        envelope = job(goal=SECRET_TEXT, task=SECRET_TEXT, **members)
        return hub.claim(hub.send(envelope).id, "worker").envelope.id

    root = claimed(mandate={"max_cost_usd": 5, "approve_over_usd": 1})
    question = hub.ask(root, SECRET_TEXT).question_id
    child = hub.send(job(sender="worker", parent_id=root, mandate={"max_cost_usd": 2})).id
    pump(lambda: len(receiver.heard) == 2)
    hub.cancel(child)
    hub.complete(root, SECRET_TEXT, usage={"cost_usd": 6})
    hub.fail(claimed(max_attempts=1), SECRET_TEXT)
    hub.decline(claimed(), reason=SECRET_TEXT)
    hub.send(job(ttl_s=1))
    clock.advance(2)
    pump(lambda: len(receiver.heard) == 8)

    data = {m["type"].removeprefix("envelope."): m["data"] for m in receiver.taken(secret)}
    assert set(data) == set(notices.EVENTS)
    assert (data["question"]["question_id"], data["question"]["asked_of"]) == (question, "lead")
    assert (data["held"]["id"], data["held"]["approval_usd"]) == (child, 2)
    assert (data["done"]["spent_usd"], data["done"]["limit_usd"]) == (6, 5)
    assert not any(SECRET_TEXT.encode() in each.body for each in receiver.heard)
    with pytest.raises(WebhookVerificationError):
        Webhook(secret).verify(receiver.heard[0].body, receiver.heard[1].headers)


def test_a_standing_budget_warns_once_at_each_level_of_each_period(embedded, clock, receiver, pump):
    secret = embedded.add_webhook(receiver.url, "budget").secret
    embedded.set_limit("worker", budget_usd=10, period="day")
    for amounts in ([7.9, 0.1, 1, 1], [9]):
        id = embedded.claim(embedded.send(job()).id, "worker").envelope.id
        for amount in amounts:
            embedded.spend(id, amount)
        embedded.complete(id, "done")
        clock.advance(86_400)
    pump(lambda: not embedded.webhooks()[0].backlog)
    assert [(m["type"], m["data"]["spent_usd"]) for m in receiver.taken(secret)] == [
        ("budget.warning", 8),
        ("budget.used_up", 10),
        ("budget.warning", 9),
    ]


def test_a_standing_budget_that_refuses_before_it_is_empty_is_announced(
    embedded, clock, receiver, pump
):
    secret = embedded.add_webhook(receiver.url, "budget").secret
    embedded.set_limit("worker", budget_usd=10, period="day")

    def is_refused(amount):
        for _ in range(2):
            with refused(403, "standing_budget"):
                embedded.reserve(id, amount)

    for last in (0.1, 0):
        id = embedded.claim(embedded.send(job()).id, "worker").envelope.id
        held = embedded.reserve(id, 7).reservation
        is_refused(4)  # which will fit if the reservation returns its money
        embedded.settle(held, 1)
        is_refused(9.5)
        embedded.spend(id, 8.9)
        is_refused(0.2)
        embedded.spend(id, last)
        embedded.complete(id, "done")
        clock.advance(86_400)
    pump(lambda: not embedded.webhooks()[0].backlog)
    told = [(m["type"], m["data"]["spent_usd"]) for m in receiver.taken(secret)]
    assert told == [("budget.warning", 1), ("budget.used_up", 9.9)] * 2
    assert all(message["data"]["refused"] for message in receiver.taken(secret))


def test_an_outage_shows_in_health_and_loses_nothing(embedded, clock, receiver, pump, monkeypatch):
    monkeypatch.setattr(outbox, "MAX_BACKLOG", 4)
    receiver.answer = lambda body: 503
    added = embedded.add_webhook(f"{receiver.url}/{SECRET_TEXT}", "cancelled")
    ids = cancelled(embedded, 10)
    [problem] = pump(lambda: embedded.webhooks()[0].backlog == 4 and embedded.health().problems)
    assert problem.startswith(f"webhook {added.webhook.id}: it answered with status 503 (4 in")
    assert SECRET_TEXT not in str(embedded.webhooks())
    assert len(receiver.heard) == 1  # The clock has not moved, so its back-off has not ended.
    receiver.answer = lambda body: 200
    clock.advance(1)
    pump(lambda: len(receiver.taken()) == 10 and not embedded.webhooks()[0].backlog)
    assert ids_in(receiver.taken(added.secret)) == ids
    assert receiver.heard[0].headers["webhook-id"] == receiver.heard[1].headers["webhook-id"]
    assert (embedded.health().problems, embedded.webhooks()[0].dropped) == ([], 0)


def test_a_rejected_message_holds_up_no_other_and_is_given_up(embedded, clock, receiver, pump):
    embedded.add_webhook(receiver.url, "cancelled")
    receiver.answer = lambda body: 400 if b'"bad"' in body else 200
    embedded.cancel(embedded.send(job(id="bad")).id)
    others = cancelled(embedded, 2)
    pump(lambda: ids_in(receiver.taken()) == others and embedded.webhooks()[0].backlog == 1)
    clock.advance(outbox.KEPT_S + 1)
    pump(lambda: embedded.webhooks()[0].dropped == 1)
    assert embedded.health().problems == []


def test_a_receiver_that_hangs_delays_no_other(embedded, receiver, pump):
    reached, release = threading.Event(), threading.Event()
    with Receiver() as stuck:
        stuck.answer = lambda body: reached.set() or (release.wait(30) and 200)
        for each in (stuck, receiver):
            embedded.add_webhook(each.url, "cancelled")
        ids = cancelled(embedded)
        pump(reached.is_set)
        ids += cancelled(embedded)
        pump(lambda: ids_in(receiver.taken()) == ids)
        assert stuck.heard == []
        release.set()
        pump(lambda: ids_in(stuck.taken()) == ids)


def test_the_test_message_says_how_the_receiver_answered(embedded, receiver, monkeypatch):
    hub = embedded
    added = hub.add_webhook(receiver.url.replace("//", "//user:word@"))
    id = added.webhook.id
    assert hub.test_webhook(id).delivered
    assert receiver.taken(added.secret)[0]["type"] == "webhook.test"
    assert receiver.heard[0].headers["authorization"] == "Basic dXNlcjp3b3Jk"
    receiver.answer = lambda body: 307
    assert "redirect" in hub.test_webhook(id).problem
    assert [each.path for each in receiver.heard] == ["/", "/"]
    monkeypatch.setattr(posting, "TIMEOUT_S", 0.05)
    receiver.answer = lambda body: threading.Event().wait(5) or 200
    assert hub.test_webhook(id).problem == "no answer within 0.05 s"


def test_the_secret_is_told_once(embedded, receiver):
    first = embedded.add_webhook(receiver.url)
    again = embedded.add_webhook(receiver.url, "done")
    assert (again.webhook.id, again.webhook.on, again.secret) == (first.webhook.id, ["done"], None)
    assert embedded.add_webhook(id=first.webhook.id, on=["held"]).webhook.on == ["held"]
    assert [embedded.remove_webhook(receiver.url) for _ in range(2)] == [True, False]


@pytest.mark.parametrize(
    ("url", "on", "naming"),
    [
        ("localhost/hook", [], "https://"),
        ("http://localhost/a\nb", [], "control character"),
        ("http://localhost:port/", [], "host and port"),
        ("http://localhost/", ["faild"], "did you mean 'failed'"),
    ],
)
def test_a_bad_webhook_is_refused(embedded, url, on, naming):
    with refused(400, naming=naming):
        embedded.add_webhook(url, on)


def test_the_outbox_takes_any_message(engine, receiver, clock, pump):
    delivery = Delivery("1", receiver.url, '{"X-Token": "t"}', b"{}", "", clock.now)
    engine.transact(lambda batch: outbox.add(batch, "another feature", [delivery]))
    [heard] = pump(lambda: receiver.heard)
    assert (heard.headers["x-token"], "webhook-signature" in heard.headers) == ("t", False)


def test_the_commands(home, receiver):
    added = run_cli("webhooks", "add", receiver.url, "--on", "failed, held")
    secret = added.stdout.split()[-1]
    assert "failed,held" in run_cli("webhooks", "list").stdout
    assert run_cli("webhooks", "test", receiver.url).exit_code == 0
    assert len(receiver.taken(secret)) == 1
    closed = f"http://127.0.0.1:{free_port()}/{SECRET_TEXT}"
    run_cli("webhooks", "add", closed)
    failed = run_cli("webhooks", "test", closed)
    assert failed.exit_code == 1
    assert "Cannot connect" in failed.stderr and SECRET_TEXT not in failed.output
