"""Sets a hub up with the stand-in provider, and calls models through it as agents do."""

from contextlib import ExitStack
from functools import cached_property

import anthropic
import httpx
import httpx2
import openai

import soma_client
from soma.accounting.money import NANO
from soma_client.home import Home
from tests.support.helpers import PATIENCE_S, job

KEY_ENV = "STAND_IN_API_KEY"
HELLO = [{"role": "user", "content": "Hello"}]
CHAT = {"model": "gpt-4o", "messages": HELLO, "max_tokens": 100}
MESSAGE = {"model": "claude-sonnet-4-6", "messages": HELLO, "max_tokens": 100}
RESPONSE = {"model": "gpt-5", "input": "Hello", "max_output_tokens": 100}
BODIES = {"chat/completions": CHAT, "messages": MESSAGE, "responses": RESPONSE}


def add_providers(hub, provider):
    """The hub's environment needs the stand-in's key in `KEY_ENV`."""
    hub.add_provider("openai", base_url=f"{provider.url}/v1", key_env=KEY_ENV)
    hub.add_provider("anthropic", base_url=provider.url, key_env=KEY_ENV)


class Gateway(ExitStack):
    """`hub` is the operator's client of the hub at `url`, whose home is `SOMA_HOME`."""

    def __init__(self, url, provider, token=None):
        super().__init__()
        self.hub = self.enter_context(
            soma_client.connect(url, token=token or Home().operator_token())
        )
        add_providers(self.hub, provider)

    def agent(self, max_cost_usd=None, to="worker", mandate=None, **members):
        """Sends an envelope, and returns the agent that has claimed it."""
        limits = (mandate or {}) | ({} if max_cost_usd is None else {"max_cost_usd": max_cost_usd})
        members |= {"mandate": limits} if limits else {}
        return self.claim(self.hub.send(job(to=to, **members)).id, to)

    def claim(self, id, name="worker"):
        return self.enter_context(Agent(self.hub, self.hub.claim(id, name)))


class Agent(ExitStack):
    """The holder of a claim, with clients that use its `llm`. None of them retries."""

    def __init__(self, hub, claim, verify=False):
        super().__init__()
        self.hub, self.claim, self.id, self.llm = hub, claim, claim.envelope.id, claim.llm
        # Loading the usual certificates takes longer than most tests.
        self._options = {"trust_env": False, "verify": verify, "timeout": PATIENCE_S}
        self.http = self.enter_context(httpx.Client(**self._options))

    def _sdk(self, kind, name):
        client = httpx2.Client(**self._options)
        url = self.llm.base_urls[name]
        return self.enter_context(
            kind(base_url=url, api_key=self.llm.key, max_retries=0, http_client=client)
        )

    @cached_property
    def openai(self):
        return self._sdk(openai.OpenAI, "openai")

    @cached_property
    def anthropic(self):
        return self._sdk(anthropic.Anthropic, "anthropic")

    def request(self, path, headers=None, **members):
        urls = self.llm.base_urls
        base = f"{urls['anthropic']}/v1" if path.startswith("messages") else urls["openai"]
        headers = {"authorization": f"Bearer {self.llm.key}"} | (headers or {})
        body = BODIES.get(path, {}) | members
        body = {name: value for name, value in body.items() if value is not None}
        return self.http.build_request("POST", f"{base}/{path}", json=body, headers=headers)

    def post(self, path="chat/completions", headers=None, **members):
        """A member that is None is left out."""
        return self.http.send(self.request(path, headers, **members))

    def stream(self, path="chat/completions", **members):
        """Returns once the reply's head has come."""
        return self.http.send(self.request(path, stream=True, **members), stream=True)

    @property
    def budget(self):
        return self.hub.get(self.id).budget

    @property
    def spent(self):
        """In nano-dollars, as the stand-in's bill is."""
        return round(self.budget.spent_usd * NANO)

    @property
    def calls(self):
        return self.hub.model_calls(self.id)
