"""The operator's calls on peers."""

from collections.abc import Iterable

from soma.v1 import models
from soma_client.api.session import Session


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


class FederationApi(Session):
    async def add_peer(
        self,
        name: str,
        address: str,
        public_key: str,
        *,
        agents: Iterable[str] | None = None,
        spaces: Iterable[str] = (),
        ca: str | None = None,
        replace: bool = False,
    ) -> models.Peer:
        """Pins another hub as a peer, whose agents are then addressed as `agent@name`.

        The peer may address `agents` (by default all), and its envelopes may recall from `spaces`.
        `ca` is PEM text.
        """
        response = await self._call(
            "add_peer",
            name=name,
            address=address,
            public_key=public_key,
            agents=None if agents is None else _listed(agents),
            spaces=_listed(spaces),
            ca=ca,
            replace=replace,
        )
        return models.Peer.from_proto(response.peer)

    async def peers(self) -> list[models.Peer]:
        """Returns the pinned peers, each with the depth and lag of its outbox, and any problems."""
        return models.ListPeersResponse.from_proto(await self._call("list_peers")).peers

    async def remove_peer(self, name: str, *, force: bool = False) -> models.RemovePeerResponse:
        """Unpins a peer.

        This is refused while work with it is open, unless `force` ends that work.
        """
        response = await self._call("remove_peer", name=name, force=force)
        return models.RemovePeerResponse.from_proto(response)
