"""A2A's file parts as artifacts, and back. The hub never fetches a file's URL."""

from base64 import b64decode
from collections.abc import Iterable, Sequence
from contextlib import aclosing
from urllib.parse import quote

from a2a.types import Part

from soma import limits
from soma.memory.files import File
from soma.names import ANONYMOUS, fold
from soma.refusal import Code, Refusal
from soma.v1 import memory_pb2
from soma_server.transports.a2a import parts
from soma_server.transports.a2a.exchange import Exchange
from soma_server.transports.artifact_streams import Upload, download

# How many bytes of a task's files go in the task itself. gRPC's clients take 4 MiB by default.
INLINE_BYTES = 2 << 20


async def stored(exchange: Exchange, given: Sequence[Part], agent: str) -> list[File]:
    """Stores the bytes of the file parts among these, as `agent` or else as the caller."""
    chosen = [part for part in given if parts.is_file(part)]
    limits.within("the number of files", len(chosen), 0, limits.MAX_LIST)
    files = [parts.described(part) for part in chosen]
    for part, file in zip(chosen, files, strict=True):
        if part.HasField("raw"):
            upload = Upload(exchange.dispatcher, exchange.next_credential(), agent)
            await upload.add(part.raw)
            file["artifact"] = (await upload.finish("")).ref
    return files


class Reader:
    """Makes parts of one task's files: of their bytes while there is room, and then of URLs."""

    def __init__(self, exchange: Exchange, sender: str, room: int = INLINE_BYTES) -> None:
        self._exchange = exchange
        # A caller with no token reads under the name that sent the task.
        self._agent = "" if exchange.credential.token else fold(sender)
        self._room = room

    async def parts_of(self, files: Iterable[File]) -> list[Part]:
        return [await self._part_of(file) for file in files]

    async def _part_of(self, file: File) -> Part:
        part = parts.named(file)
        if "base64" in file:
            part.raw = b64decode(file["base64"])
        elif "artifact" not in file:
            part.url = file["url"]
        elif (data := await self._if_it_fits(file["artifact"])) is not None:
            part.raw = data
        else:
            named = "" if self._agent in ("", ANONYMOUS) else f"?agent={quote(self._agent)}"
            part.url = f"{self._exchange.credential.hub_url}/v1/artifacts/{file['artifact']}{named}"
        return part

    async def _if_it_fits(self, ref: str) -> bytes | None:
        if not self._room:
            return None
        exchange, data = self._exchange, bytearray()
        asked = memory_pb2.GetArtifactRequest(ref=ref, agent=self._agent)
        try:
            pieces = download(exchange.dispatcher, asked, exchange.next_credential())
            async with aclosing(pieces):
                async for piece in pieces:
                    if piece.size > self._room:
                        return None
                    data += piece.data
        except Refusal as refusal:
            # Whoever may read a task but not its file is told so at the file's URL.
            if refusal.code not in (Code.NOT_FOUND, Code.UNAUTHENTICATED, Code.FORBIDDEN):
                raise
            return None
        self._room -= len(data)
        return bytes(data)
