"""One job's way to the model gateway. Its key never goes where another job could find it."""

import logging
import os
import ssl
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from contextvars import ContextVar
from functools import cache, cached_property
from typing import Any
from urllib.parse import urlsplit

import httpx2

from soma.host.addresses import is_loopback
from soma.refusal import Refusal
from soma_client.frameworks.current import AsyncJob, current_job, running
from soma_client.worker import Fail
from soma_client.worker.llm import ProviderChoice, chosen

log = logging.getLogger("soma")
_gateway: ContextVar["Gateway"] = ContextVar("soma_gateway")


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class Gateway:
    """`provider` names the hub's provider, where several speak one API."""

    def __init__(self, job: AsyncJob, provider: str | None, closing: AsyncExitStack) -> None:
        self.provider = provider
        self._llm = job.llm
        self._closing = closing

    def address(self, api: str) -> tuple[str, str]:
        """Returns the base URL and the key for the `openai` or the `anthropic` API."""
        try:
            names = chosen(self._llm, [self.provider] if self.provider else [])
        except ProviderChoice as unclear:
            raise Fail(unclear.reason.replace("--provider", "`provider=`")) from None
        for name in names:
            if self._llm and self._llm.apis[name].name == api:
                return self._llm.base_urls[name], self._llm.key
        raise Fail(f"the hub has no provider for the {api} API; add one with `soma providers add`")

    @cached_property
    def http(self) -> httpx2.AsyncClient:
        client = httpx2.AsyncClient(**self._options())
        self._closing.push_async_callback(client.aclose)
        return client

    @cached_property
    def blocking_http(self) -> httpx2.Client:
        return self._closing.enter_context(httpx2.Client(**self._options()))

    def _options(self) -> dict[str, Any]:
        # A proxy that the environment names could not reach this machine's hub.
        urls = self._llm.base_urls.values() if self._llm else ()
        local = all(is_loopback(urlsplit(url).hostname or "") for url in urls)
        return {"trust_env": not local, "verify": _certificates()}


def current_gateway() -> Gateway:
    current_job()  # It explains a call from outside a job.
    return _gateway.get()


@asynccontextmanager
async def serving(job: AsyncJob, provider: str | None) -> AsyncIterator[Gateway]:
    """Makes `job` the current one, for this task and for those that it starts."""
    async with AsyncExitStack() as closing:
        closing.enter_context(running(job))
        gateway = Gateway(job, provider, closing)
        closing.callback(_gateway.reset, _gateway.set(gateway))
        for api in job.llm.apis.values() if job.llm else ():
            if os.environ.get(api.key_env):
                _warn_of_key(api.key_env)
        yield gateway
    with suppress(Refusal):  # The result is worth more than the warning.
        if not await job.hub.model_calls(job.id, limit=1):
            log.warning(
                "%s: no model call came through the gateway. If the agent reached a model, it did"
                " so with a key of its own, which no budget binds",
                job.id,
            )


@cache
def _warn_of_key(name: str) -> None:
    """Once is enough. An agent with one model on the gateway and one off it shows no other sign."""
    log.warning(
        "this worker has %s, with which a model that is left off the gateway would spend outside"
        " every budget; start the worker without it",
        name,
    )
