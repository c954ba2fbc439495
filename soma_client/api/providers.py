"""Model providers, and the calls that the gateway has made to them."""

from collections.abc import Iterable

from soma.v1 import models
from soma_client.api.session import Session


class ProvidersApi(Session):
    async def add_provider(
        self,
        name: str,
        *,
        api: str | None = None,
        base_url: str | None = None,
        key_env: str | None = None,
        no_replay: bool = False,
        shared_ids: Iterable[str] = (),
        replace: bool = False,
    ) -> models.Provider:
        """Lets agents call a provider through the gateway. `openai` and `anthropic` need no more.

        `key_env` names the variable of the hub's environment that holds the key. Every agent may
        use `shared_ids`, such as those of files that were uploaded to the provider.
        """
        response = await self._call(
            "add_provider",
            name=name,
            api=api,
            base_url=base_url,
            key_env=key_env,
            no_replay=no_replay,
            shared_ids=[shared_ids] if isinstance(shared_ids, str) else list(shared_ids),
            replace=replace,
        )
        return models.Provider.from_proto(response.provider)

    async def providers(self) -> list[models.Provider]:
        """The providers, each with the prices that were set for it."""
        return models.ListProvidersResponse.from_proto(await self._call("list_providers")).providers

    async def set_model_price(
        self,
        provider: str,
        model: str,
        *,
        input: float,
        output: float,
        cache_read: float | None = None,
        cache_write: float | None = None,
        long_cache_write: float | None = None,
        context: int | None = None,
        max_output: int | None = None,
    ) -> models.Provider:
        """Sets a model's price in USD for a million tokens, and its limits in tokens."""
        price = {
            "model": model,
            "input": input,
            "output": output,
            "cache_read": cache_read,
            "cache_write": cache_write,
            "long_cache_write": long_cache_write,
            "context": context,
            "max_output": max_output,
        }
        response = await self._call("set_model_price", provider=provider, price=price)
        return models.Provider.from_proto(response.provider)

    async def remove_model_price(self, provider: str, model: str) -> models.Provider:
        """Returns a model to its listed price, if it has one."""
        price = {"model": model}
        response = await self._call("set_model_price", provider=provider, price=price, remove=True)
        return models.Provider.from_proto(response.provider)

    async def remove_provider(self, name: str) -> models.RemoveProviderResponse:
        """Removes a provider and its prices."""
        response = await self._call("remove_provider", name=name)
        return models.RemoveProviderResponse.from_proto(response)

    async def model_calls(self, id: str, *, limit: int | None = None) -> list[models.ModelCall]:
        """An envelope's settled model calls, oldest first."""
        calls = await self._pages("list_model_calls", "calls", limit, id=id)
        return [models.ModelCall.from_proto(call) for call in calls]
