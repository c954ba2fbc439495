"""The model providers and the operator's prices, which each process keeps in memory."""

from soma.refusal import Code, Refusal, each_quoted, quoted
from soma_server.gateway.providers import Provider
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.node import Node


class KnownProviders:
    """The providers as this process last read them. Any thread may read `named`."""

    def __init__(self, node: Node) -> None:
        self.named: dict[str, Provider] = {}
        self.version = 0


class Providers:
    """The providers as a batch sees them. They are read again only when they have changed."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._load(batch.providers_version)

    def refresh(self) -> None:
        """Call it after changing a provider or a price."""
        self._batch.providers_version = self._batch.tx.providers.version()
        self._load(self._batch.providers_version)

    def _load(self, version: int) -> None:
        known = self._batch.node.part(KnownProviders)
        if version != known.version:
            known.named = {provider.name: provider for provider in self._batch.tx.providers.all()}
            known.version = version
        self.named = known.named

    def get(self, name: str) -> Provider:
        if name not in self.named:
            others = f"it has {each_quoted(list(self.named))}" if self.named else "it has none"
            reason = f"this hub has no provider {quoted(name)}; {others}"
            raise Refusal(Code.NOT_FOUND, "provider", reason)
        return self.named[name]
