"""Posts deliveries over HTTP, signed as Standard Webhooks says."""

import asyncio
import json
import time
import urllib.request
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import aiohttp
from standardwebhooks import Webhook

import soma
from soma import urls
from soma.host.addresses import is_this_machine
from soma_server.store.automation.webhooks import Delivery

# For one whole request, however slowly its answer trickles in.
TIMEOUT_S = 10.0
# No further request of a turn begins after so long.
TURN_S = 3.0
MAX_ANSWER_BYTES = 64 << 10


class Answer(NamedTuple):
    # None if the receiver did not answer.
    status: int | None
    # Empty if it took the message.
    problem: str = ""

    @property
    def is_outage(self) -> bool:
        """Whether the receiver itself is down, as opposed to rejecting this one message."""
        return self.status in (None, 408, 429, 502, 503, 504)


def post_in_turn(deliveries: Sequence[Delivery]) -> list[Answer]:
    """Returns the answers to the first few. It stops at an outage, or when its time is up."""
    return asyncio.run(_post_in_turn(deliveries))


async def _post_in_turn(deliveries: Sequence[Delivery]) -> list[Answer]:
    answers, until = [], time.monotonic() + TURN_S
    timeout = aiohttp.ClientTimeout(total=TIMEOUT_S)
    async with aiohttp.ClientSession(timeout=timeout, cookie_jar=aiohttp.DummyCookieJar()) as http:
        for delivery in deliveries:
            answers.append(await _post(http, delivery))
            if answers[-1].is_outage or time.monotonic() > until:
                break
    return answers


def _headers(delivery: Delivery) -> dict[str, str]:
    headers = {"Content-Type": "application/json", "User-Agent": f"soma/{soma.__version__}"}
    if delivery.secret:
        now = datetime.now(UTC)
        headers["webhook-id"] = delivery.id
        headers["webhook-timestamp"] = str(int(now.timestamp()))
        signer = Webhook(delivery.secret)
        headers["webhook-signature"] = signer.sign(delivery.id, now, delivery.body.decode())
    return headers | dict(json.loads(delivery.headers))


def _proxy(endpoint: urls.Endpoint) -> str | None:
    if is_this_machine(endpoint.host) or urllib.request.proxy_bypass(endpoint.host):
        return None
    return urllib.request.getproxies().get(endpoint.url.partition(":")[0].lower())


async def _post(http: aiohttp.ClientSession, delivery: Delivery) -> Answer:
    endpoint = urls.Endpoint.parse(delivery.url)
    try:
        async with http.post(
            endpoint.url,
            data=delivery.body,
            headers=endpoint.headers | _headers(delivery),
            proxy=_proxy(endpoint),
            allow_redirects=False,
        ) as reply:
            status = reply.status
            if (reply.content_length or MAX_ANSWER_BYTES) < MAX_ANSWER_BYTES:
                await reply.content.read(MAX_ANSWER_BYTES)  # so that the connection is used again
    except TimeoutError:
        return Answer(None, f"no answer within {TIMEOUT_S:g} s")
    except (aiohttp.ClientError, ValueError) as error:
        return Answer(None, urls.scrubbed(str(error) or type(error).__name__, delivery.url)[:300])
    if 200 <= status < 300:
        return Answer(status)
    redirect = ", a redirect, which is not followed" if 300 <= status < 400 else ""
    return Answer(status, f"it answered with status {status}{redirect}")
