"""Checkpoints, proofs, and the history as a whole."""

from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any

from soma import proofs
from soma.v1 import models
from soma.wire.mapping import to_json
from soma_client.api.session import Members, Session


class HistoryApi(Session):
    async def checkpoint(self, since: int = 0) -> models.GetCheckpointResponse:
        """Returns a signed checkpoint of all events so far, with proof that it extends `since`."""
        response = await self._call("get_checkpoint", since=since)
        return models.GetCheckpointResponse.from_proto(response)

    async def prove(self, id: str, hub: str | None = None) -> Members:
        """Returns a proof file's members, which `soma.proofs.verify_proof` checks offline.

        `hub` is the key of the hub whose imported history has the envelope.
        """
        return to_json((await self._call("prove", id=id, hub=hub)).proof)

    async def verify_history(self, checkpoints: Iterable[str] = ()) -> models.VerifyHistoryResponse:
        """Has the hub recompute its history, and check it against `checkpoints` and its anchors."""
        notes, cursor, erased = list(checkpoints), "", 0
        while True:
            verdict = await self._call("verify_history", cursor=cursor, checkpoints=notes)
            cursor, erased = verdict.cursor, erased + verdict.erased
            if not verdict.more:
                verdict.erased = erased
                return models.VerifyHistoryResponse.from_proto(verdict)

    async def export_history(self, hub: str | None = None) -> AsyncIterator[Members]:
        """Yields the pages of this hub's history, or of the imported history of the key `hub`."""
        after, checkpoint, more = 0, "", True
        while more:
            reply = await self._call("export_history", hub=hub, after=after, checkpoint=checkpoint)
            after += len(reply.page.entries)
            checkpoint, more = reply.page.checkpoint, reply.more
            yield to_json(reply.page)

    async def import_history(
        self, pages: Iterable[Any] | Callable[[], Iterable[Any]]
    ) -> models.ImportHistoryResponse:
        """Imports another hub's export. Nothing is stored unless all of it verifies.

        The pages are read more than once. To avoid holding them all in memory, pass a function that
        opens them.
        """
        if not callable(pages):
            pages = list(pages).__iter__
        hub = proofs.hub_of(pages())
        since = next((held.size for held in await self.histories() if held.hub == hub), 0)
        consistency = proofs.verify_export(pages(), since=since).consistency
        for page in pages():
            response = await self._call(
                "import_history", page=page, since=since, consistency=consistency
            )
        return models.ImportHistoryResponse.from_proto(response)

    async def histories(self) -> list[models.HeldHistory]:
        """Returns the histories held of other hubs, with any evidence of a fork or a rollback."""
        return models.ListHistoriesResponse.from_proto(await self._call("list_histories")).hubs
