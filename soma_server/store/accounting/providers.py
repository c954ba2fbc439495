"""Model providers, the operator's prices, and the ids that providers gave to agents."""

import json
import secrets
from collections.abc import Iterable, Sequence

from soma_server.gateway.providers import Provider
from soma_server.prices import OwnPrice
from soma_server.store.driver import Row, Sql

# It is 0 with no provider, and changes with any provider or price. Revisions are random, so that
# a change that is rolled back cannot be mistaken for a later one.
PROVIDERS_VERSION = "(SELECT CAST(coalesce(sum(revision), 0) AS bigint) FROM providers)"
_COLUMNS = ("name", "api", "base_url", "key_env", "no_replay", "shared_ids")
_PRICE_COLUMNS = (
    *("provider", "model", "input_usd", "output_usd", "cache_read_usd", "cache_write_usd"),
    *("long_cache_write_usd", "context_tokens", "max_output_tokens"),
)
_ID_COLUMNS = ("digest", "provider", "agent", "tokens", "envelope")


def _revision() -> int:
    return 1 + secrets.randbits(48)


class Providers:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def version(self) -> int:
        return int(self._sql.rows(f"SELECT {PROVIDERS_VERSION}")[0][0])

    def all(self) -> list[Provider]:
        prices: dict[str, dict[str, OwnPrice]] = {}
        query = f"SELECT {', '.join(_PRICE_COLUMNS)} FROM model_prices ORDER BY provider, model"
        for provider, model, *price in self._sql.rows(query):
            prices.setdefault(provider, {})[model] = OwnPrice(*price)
        rows = self._sql.rows(f"SELECT {', '.join(_COLUMNS)} FROM providers ORDER BY name")
        return [
            Provider(
                name,
                api,
                base_url,
                key_env,
                bool(no_replay),
                frozenset(json.loads(shared_ids)),
                prices.get(name, {}),
            )
            for name, api, base_url, key_env, no_replay, shared_ids in rows
        ]

    def put(self, provider: Provider) -> None:
        """Adds or replaces a provider. Its prices are left as they are."""
        self._sql.write("providers", "DELETE FROM providers WHERE name = ?", [(provider.name,)])
        row = (
            *(provider.name, provider.api, provider.base_url, provider.key_env),
            *(int(provider.no_replay), json.dumps(sorted(provider.shared_ids)), _revision()),
        )
        self._sql.insert("providers", (*_COLUMNS, "revision"), [row])

    def remove(self, name: str) -> None:
        self._sql.write("providers", "DELETE FROM providers WHERE name = ?", [(name,)])
        self._sql.write("model_prices", "DELETE FROM model_prices WHERE provider = ?", [(name,)])

    def set_price(self, provider: str, model: str, price: OwnPrice | None) -> None:
        statement = "DELETE FROM model_prices WHERE provider = ? AND model = ?"
        self._sql.write("model_prices", statement, [(provider, model)])
        if price:
            self._sql.insert("model_prices", _PRICE_COLUMNS, [(provider, model, *price)])
        self._sql.update("providers", ("revision",), "name", [(_revision(), provider)])

    def add_ids(self, rows: Sequence[Row]) -> None:
        """Each has an id's digest, the provider, the agent, its tokens and the envelope."""
        self._sql.insert("provider_ids", _ID_COLUMNS, rows, skip_existing=True)

    def ids_of(
        self, provider: str, agent: str, digests: Iterable[bytes]
    ) -> dict[bytes, int | None]:
        """Those of the ids that the agent was given, each with the most tokens that it holds."""
        query = "SELECT digest, provider, agent, tokens FROM provider_ids WHERE digest = ?"
        rows = self._sql.rows_for(query, digests)
        return {row[0]: row[3] for row in rows if row[1:3] == (provider, agent)}
