"""Fills a hub with all that the console can show, in the most awkward texts and amounts."""

import time

import soma_client
from soma import Key
from soma_server.demo import stand_in
from tests.service.payments.steps import enrol, finish_paid, payment_when
from tests.support import job
from tests.support.federation import NOWHERE, Puppet
from tests.support.helpers import refused

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
TEXT = f"{MARKUP} مراجعة العقد 契約書を確認する Проверка {'W' * 90} 🙂"
LONG = "w" * 64
FOREIGN = f"وكيل-調査員-{MARKUP}"
IDLE = "m" * 64
PEER = "p" * 32
MODEL = f"{'x' * 60}-model"
MUCH = 123_456.78


class Past:
    """A clock that starts an hour ago. `skip` moves it on."""

    def __init__(self):
        self.lag = 3600

    def __call__(self):
        return time.time() - self.lag

    def skip(self, seconds):
        self.lag -= seconds


def work(id, clock, **members):
    texts = {"goal": TEXT, "task": TEXT, "sender": LONG, "to": FOREIGN}
    return job(id=id, created_at=clock(), ttl_s=86_400, **texts | members)


def fill(site, clock, payee, models):
    """Returns the ids that the hub chose, by name."""
    hub = site.hub
    models.add_to(hub)
    models.wait = clock.skip
    hub.set_model_price(stand_in.PROVIDER, MODEL, input=20, output=80)
    for name in (LONG, FOREIGN):
        offer = {"capabilities": [LONG, MARKUP], "description": TEXT}
        hub.register(name, Key(), cost_per_call=1000 if name == LONG else 0, **offer)
    hub.remember([f"pricing {n} {TEXT}" for n in range(3)])
    _ended(hub, clock)
    # Only a claim that comes through the server is told where the gateway is.
    with soma_client.connect(site.url, token=site.engine.node.home.operator_token()) as remote:
        _tree(remote, clock)
    _peers(site, clock)
    hub.send(work("unserved", clock, to=IDLE, mandate={"max_cost_usd": MUCH}))
    clock.lag = 0
    enrol(hub)
    payee.faults["settle"].append("insufficient_funds")
    payment_when(hub, withheld := finish_paid(hub), "failed")
    _settings(hub, clock, models)
    return {"withheld": withheld}


def _settings(hub, clock, models):
    """They come last, so that no limit stops the work, and the webhook has nothing to post."""
    hub.set_limit(hub=True, budget_usd=8 * MUCH, period="month")
    hub.set_limit(LONG, budget_usd=MUCH, period="week", max_in_flight=0)
    hub.set_limit(FOREIGN, budget_usd=0, period="day", max_in_flight=99_999, rate=99_999)
    zone = "America/Argentina/ComodRivadavia"
    hub.add_schedule(LONG, work("", clock), cron="0,5,10,15,20,25,30,35 3 1 1 *", timezone=zone)
    hub.add_schedule("often", work("", clock), every_s=123_456.5)
    hub.pause_schedule(LONG)
    hub.add_webhook(f"https://{LONG[:63]}.invalid/path", ["declined", "cancelled"])
    place = {"base_url": f"{models.url}/{LONG}", "key_env": f"{'W' * 50}_API_KEY"}
    hub.add_provider(LONG[:63], api="openai", shared_ids=[TEXT], **place)
    hub.set_model_price(LONG[:63], MARKUP, input=MUCH, output=0.000123, context=100_000_000)
    about = {"space": LONG, "author": TEXT, "origin": TEXT, "tags": [LONG, MARKUP], "key": "price"}
    for text in (TEXT, f"{TEXT}\n" * 20):
        hub.remember(text, FOREIGN, **about)
    hub.remember(TEXT, FOREIGN, private=True, space=LONG)


def _ended(hub, clock):
    hub.complete(hub.send(work("pruned", clock)).id, "gone")
    hub.prune(0)
    hub.send(work("failed", clock, max_attempts=2))
    for attempt in (1, 2):
        hub.claim("failed", FOREIGN)
        hub.fail("failed", f"Traceback {attempt}:\n" + f"  {TEXT}\n" * 20, retry_after_s=0)
    asked = {"task": f"{TEXT}\n" * 30, "input": {TEXT: [TEXT] * 40}, "token_budget": 20_000}
    hub.send(work("large", clock, context_query="pricing", **asked))
    hub.complete("large", {TEXT: [TEXT] * 1000})


def _call_models(claim, clock, times):
    for _ in range(times):
        clock.skip(20)
        assert stand_in.call(claim.llm, "Hello", MODEL, 1000)


def _tree(hub, clock):
    """The root waits. One child is done after a failure, one runs and asks, and one is held."""

    def child(id, parent="root", **members):
        hub.send(work(id, clock, parent_id=parent, sender=FOREIGN, **members))

    limits = {"max_cost_usd": 8 * MUCH, "approve_over_usd": 2 * MUCH}
    hub.send(work("root", clock, mandate=limits))
    clock.skip(120)
    hub.claim("root", FOREIGN, lease_s=86_400)
    clock.skip(60)
    child("done", to=LONG, mandate={"max_cost_usd": 2 * MUCH})
    child("running", mandate={"max_cost_usd": 1000})
    child("held", to=LONG, mandate={"max_cost_usd": 3 * MUCH})
    hub.ask("root", TEXT, options=["yes", TEXT], expires_at=clock() + 86_400)
    hub.suspend("root", children=["done", "running"])

    clock.skip(300)
    hub.claim("done", LONG)
    clock.skip(200)
    hub.fail("done", TEXT, retry_after_s=0)
    clock.skip(100)
    _call_models(hub.claim("done", LONG), clock, 3)
    hub.spend("done", MUCH, payee=LONG)
    clock.skip(400)
    hub.complete("done", TEXT)

    _call_models(hub.claim("running", FOREIGN, lease_s=86_400), clock, 2)
    child("leaf", "running", to=IDLE)
    hub.emit("running", "the first part")
    hub.emit("running", TEXT)
    hub.ask("running", f"{TEXT}\n" * 15)
    with refused(403, "amount"):
        hub.spend("running", MUCH, payee=LONG)


def _peers(site, clock):
    key = Key()
    site.hub.add_peer(PEER, NOWHERE, key.public_key)
    site.hub.send(work("outbound", clock, to=f"{'r' * 30}@{PEER}", visibility="shared"))
    far = work("inbound", clock, to="worker@home", sender="s" * 30, visibility="shared")
    Puppet(site, key).hand_over(far)
