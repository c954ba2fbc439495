"""A worker's handler that hands each envelope to an A2A agent."""

import asyncio
from typing import Any

import httpx
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory
from a2a.utils.errors import A2AError

from soma.host.addresses import is_this_machine
from soma.names import label
from soma.refusal import Refusal, invalid, quoted
from soma.urls import Endpoint, scrubbed, shown
from soma_client.links.base import Address
from soma_client.worker import Fail, Job
from soma_server.transports.a2a.cards import CARD_PATH
from soma_server.transports.a2a.remote import CALL_S, RemoteTask

BINDINGS = ["JSONRPC", "HTTP+JSON"]


class Forwarder:
    """Forwards each job to an A2A agent.

    `url` is that of the agent or of its card. The URL's password, or `token`, is sent only to that
    origin.
    """

    def __init__(self, url: str, token: str = "") -> None:
        self._stated = url.strip()
        try:
            endpoint = Endpoint.parse(self._stated)
            self._base = endpoint.url.removesuffix(CARD_PATH)
            self._url = httpx.URL(self._base)
            valid = self._url.scheme and Address.parse(self._base).http
        except (httpx.InvalidURL, Refusal, ValueError):
            valid = False
        if not valid:
            detail = f"{quoted(shown(self._stated))} is not the http(s):// URL of an A2A agent"
            raise invalid("address", detail)
        if token and endpoint.headers:
            raise invalid("address", "give the A2A agent a password or SOMA_A2A_TOKEN, not both")
        self._headers = endpoint.headers
        if token:
            bearer = label("SOMA_A2A_TOKEN", token, max_length=16_384)
            self._headers = {"Authorization": f"Bearer {bearer}"}
        self._tls = httpx.create_ssl_context()

    async def __call__(self, job: Job[Any]) -> Any:
        async with httpx.AsyncClient(
            verify=self._tls,
            # An agent may think for long between the events of a stream.
            timeout=httpx.Timeout(CALL_S, read=None),
            trust_env=not is_this_machine(self._url.host),
            event_hooks={"request": [self._authorize]},
        ) as http:
            config = ClientConfig(
                httpx_client=http, polling=True, supported_protocol_bindings=BINDINGS
            )
            try:
                async with asyncio.timeout(CALL_S):
                    card = await A2ACardResolver(http, self._base).get_agent_card()
                return await RemoteTask(ClientFactory(config).create(card), card, job).do()
            except (A2AError, TimeoutError, ValueError) as error:
                # The envelope's sender reads this reason.
                cause = scrubbed(str(error), self._stated.removesuffix(CARD_PATH))
                raise Fail(f"the A2A agent: {cause or 'it did not answer'}") from None

    async def _authorize(self, request: httpx.Request) -> None:
        url = request.url
        if (url.scheme, url.netloc) == (self._url.scheme, self._url.netloc):
            request.headers.update(self._headers)
