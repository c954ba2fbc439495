"""The operator's calls that add, list, test and remove webhooks."""

import secrets
from base64 import b64encode

from soma import limits, urls
from soma.refusal import Code, Refusal, invalid, nearest, quoted
from soma.v1 import webhooks_pb2 as pb
from soma.work.lifecycle import CLOSED
from soma_server.service import access
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Call, handles
from soma_server.service.engine.node import Node
from soma_server.service.webhooks import notices, outbox
from soma_server.store.automation.webhooks import Receiver, Webhook

MAX_WEBHOOKS = 20
MAX_URL = 2048
EVENTS = (*map(str, notices.EVENTS), notices.BUDGET)
DEFAULT_EVENTS = ("failed", "expired", "held", "question", "overrun", notices.BUDGET)


def check_url(url: str) -> None:
    """The URL is never quoted whole, since any part of it may be a secret."""
    limits.short("url", url, MAX_URL)
    if not url.lower().startswith(("https://", "http://")):
        raise invalid("type", "url must begin with https:// or http://")
    if " " in url or not url.isprintable():
        raise invalid("type", "url cannot hold a space or a control character")
    try:
        urls.Endpoint.parse(url)
    except ValueError as error:
        raise invalid("type", f"url: {error}") from None


def _read_events(node: Node, request: pb.AddWebhookRequest) -> str:
    if bool(request.url) == bool(request.id):
        raise invalid("required", "give either url or id")
    if request.url:
        check_url(request.url)
    limits.short("request_id", request.request_id, limits.MAX_NAME)
    wanted: set[str] = set()
    for given in request.on or DEFAULT_EVENTS:
        name = given.strip().lower().removeprefix("envelope.")
        if name not in (*EVENTS, "closed"):
            advice = nearest(name, (*EVENTS, "closed"))
            raise invalid("type", f"there is no event {quoted(given)}; {advice}")
        wanted.update(CLOSED if name == "closed" else (name,))
    return " ".join(name for name in EVENTS if name in wanted)


def _find(batch: Batch, id_or_url: str) -> Webhook | None:
    found = (each for each in batch.tx.webhooks.all() if id_or_url in (each.id, each.url))
    return next(found, None)


def _named(batch: Batch, id_or_url: str) -> Webhook:
    if webhook := _find(batch, id_or_url):
        return webhook
    detail = f"there is no webhook {quoted(urls.shown(id_or_url))}"
    raise Refusal(Code.NOT_FOUND, "webhook", detail)


@handles("add_webhook", access.operator, prepare=_read_events)
def add_webhook(batch: Batch, call: Call[pb.AddWebhookRequest]) -> pb.AddWebhookResponse:
    request, events = call.request, call.prepared
    if known := _named(batch, request.id) if request.id else _find(batch, request.url):
        webhook = known._replace(events=events)
    elif len(batch.tx.webhooks.all()) >= MAX_WEBHOOKS:
        detail = f"this hub has {MAX_WEBHOOKS} webhooks, the most; remove one first"
        raise Refusal(Code.FORBIDDEN, "webhook", detail)
    else:
        id, secret = f"wh_{secrets.token_hex(4)}", b64encode(secrets.token_bytes(32)).decode()
        webhook = Webhook(
            id, request.url, f"whsec_{secret}", events, request.request_id, batch.last_seq
        )
    batch.tx.webhooks.put(webhook)
    made_it = not known or (request.request_id and request.request_id == webhook.request_id)
    return pb.AddWebhookResponse(
        webhook=_shown(batch, webhook), secret=webhook.secret if made_it else None
    )


@handles("list_webhooks", access.operator)
def list_webhooks(batch: Batch, call: Call[pb.ListWebhooksRequest]) -> pb.ListWebhooksResponse:
    return pb.ListWebhooksResponse(webhooks=[_shown(batch, w) for w in batch.tx.webhooks.all()])


@handles("test_webhook", access.operator)
def test_webhook(batch: Batch, call: Call[pb.TestWebhookRequest]) -> pb.TestWebhookResponse:
    webhook = _named(batch, call.request.id)
    delivery = notices.message(webhook, "webhook.test", batch.now, {"webhook": webhook.id})

    def post() -> pb.TestWebhookResponse:
        from soma_server.service.webhooks import posting  # It is slow to load.

        [(status, problem)] = posting.post_in_turn([delivery])
        return pb.TestWebhookResponse(delivered=not problem, http_status=status, problem=problem)

    response = call.ask("test", post)
    if response.delivered:
        outbox.try_again_now(batch, webhook.id)
    return response


@handles("remove_webhook", access.operator)
def remove_webhook(batch: Batch, call: Call[pb.RemoveWebhookRequest]) -> pb.RemoveWebhookResponse:
    if webhook := _find(batch, call.request.id):
        batch.tx.webhooks.remove(webhook.id)
        batch.tx.deliveries.remove_receiver(webhook.id)
    return pb.RemoveWebhookResponse(removed=webhook is not None)


def _shown(batch: Batch, webhook: Webhook) -> pb.Webhook:
    receiver = batch.tx.deliveries.receiver(webhook.id) or Receiver(webhook.id)
    return pb.Webhook(
        id=webhook.id,
        url=urls.shown(webhook.url),
        on=webhook.events.split(),
        backlog=receiver.backlog,
        dropped=receiver.dropped,
        delivered_at=receiver.delivered_at,
        problem=outbox.problem_of(batch.tx, receiver, batch.now),
    )


def problems(batch: Batch, *, detailed: bool) -> list[str]:
    """The details can name an address, so they are for the operator."""
    shown = (_shown(batch, webhook) for webhook in batch.tx.webhooks.all())
    return [
        f"webhook {each.id}: {each.problem if detailed else 'see `soma webhooks list`'}"
        for each in shown
        if each.problem
    ]
