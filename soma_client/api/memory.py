"""Facts and artifacts."""

import hashlib
import io
import os
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any, BinaryIO

from soma.limits import MAX_BODY
from soma.memory.artifacts import CHUNK_BYTES, MAX_ARTIFACT, damaged, ref_of
from soma.refusal import Refusal, invalid, quoted, too_large
from soma.v1 import models
from soma_client.api.session import PAGE, Members, Session, new_token

# A text, or the members of a `soma.v1.NewFact`.
NewFact = str | Mapping[str, Any]
Moment = float | str | date

MAX_FACTS_PER_CALL = 1000
# JSON may take six bytes for a character. Even so, this many characters fit in a request, with room
# for one more fact.
MAX_CHARACTERS_PER_CALL = MAX_BODY // 9
MIN_CHUNK_BYTES = 512


def fact_members(facts: NewFact | Iterable[NewFact], **common: Any) -> Iterator[Any]:
    """Yields each fact's members, filling in from `common` those that it lacks."""
    common = {name: value for name, value in common.items() if value is not None}
    for fact in [facts] if isinstance(facts, str | Mapping) else facts:
        if isinstance(fact, str):
            yield {"text": fact, **common}
        else:
            yield {**common, **fact} if isinstance(fact, Mapping) else fact


def _characters(fact: Any) -> int:
    return sum(map(len, map(str, fact.values()))) + 12 if isinstance(fact, dict) else 0


def _files_in_calls(files: Iterable[Members]) -> Iterator[list[Members]]:
    part: list[Members] = []
    count = size = 0
    for file in files:
        facts = [*fact_members(file.get("facts") or ())]
        own = len(str(file.get("path"))) + 40 + sum(map(_characters, facts))
        count, size = count + max(1, len(facts)), size + own
        if part and (count > MAX_FACTS_PER_CALL or size > MAX_CHARACTERS_PER_CALL):
            yield part
            part, count, size = [], max(1, len(facts)), own
        part.append({**file, "facts": facts})
    if part:
        yield part


def in_calls(facts: Iterable[Any]) -> Iterator[list[Any]]:
    """Cuts facts into lists that each fit one call."""
    part: list[Any] = []
    size = 0
    for fact in facts:
        part.append(fact)
        size += _characters(fact)
        if len(part) == MAX_FACTS_PER_CALL or size > MAX_CHARACTERS_PER_CALL:
            yield part
            part, size = [], 0
    if part:
        yield part


class MemoryApi(Session):
    async def remember(
        self,
        facts: NewFact | Iterable[NewFact],
        agent: str | None = None,
        *,
        space: str | None = None,
        author: str | None = None,
        thread: str | None = None,
        at: Moment | None = None,
        key: str | None = None,
        supersedes: str | None = None,
        private: bool | None = None,
        tags: Sequence[str] | None = None,
        importance: float | None = None,
        origin: str | None = None,
        request_id: str | None = None,
    ) -> models.RememberResponse:
        """Stores one fact or many, each a text or a dict. The keywords fill in what a fact lacks.

        A long list goes in several calls, and a refusal then leaves the earlier ones stored.
        """
        each = fact_members(
            facts,
            author=author,
            thread=thread,
            at=at,
            key=key,
            supersedes=supersedes,
            private=private,
            tags=tags or None,
            importance=importance,
            origin=origin,
        )
        ids: list[str] = []
        request_id = request_id or new_token()
        for part in in_calls(each):
            stored = await self._call(
                "remember",
                facts=part,
                agent=agent or self._agent,
                space=space,
                request_id=f"{request_id}+{len(ids)}" if ids else request_id,
            )
            ids += stored.ids
        return models.RememberResponse(ids)

    async def mirror(
        self, files: Iterable[Members], agent: str | None = None, *, space: str | None = None
    ) -> models.MirrorResponse:
        """Makes each file's facts those given. A file is a dict of `path`, `digest` and `facts`.

        One with only a `path` is gone, and its facts are erased.
        """
        count = added = removed = 0
        for part in _files_in_calls(files):
            while part:
                done = await self._call(
                    "mirror", files=part, agent=agent or self._agent, space=space
                )
                del part[: done.files]
                count, added, removed = (
                    count + done.files,
                    added + done.added,
                    removed + done.removed,
                )
        return models.MirrorResponse(count, added, removed)

    async def mirrored(
        self, path: str, agent: str | None = None, *, space: str | None = None
    ) -> dict[str, str]:
        """Returns the digests of the mirrored file at `path`, or of those below it, by path."""
        digests: dict[str, str] = {}
        asked: Members = {"path": path, "agent": agent or self._agent, "space": space}
        cursor, more = "", True
        while more:
            page = await self._call("list_mirrored", cursor=cursor, **asked)
            digests.update(page.digests.items())
            cursor, more = page.cursor, page.more
        return digests

    async def recall(
        self,
        query: str,
        agent: str | None = None,
        *,
        space: str | None = None,
        limit: int | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        as_of: Moment | None = None,
        token_budget: int | None = None,
        abstain: bool | None = None,
        tags: Sequence[str] | None = None,
        timezone: str | None = None,
    ) -> models.RecallResponse:
        """Returns the facts that answer a question, best first.

        With `abstain`, there may be none.
        """
        response = await self._call(
            "recall",
            query=query,
            agent=agent or self._agent,
            space=space,
            limit=limit,
            since=since,
            until=until,
            as_of=as_of,
            token_budget=token_budget,
            abstain=abstain,
            tags=tags,
            timezone=timezone,
        )
        return models.RecallResponse.from_proto(response)

    async def forget(self, id: str, agent: str | None = None) -> None:
        """Erases a fact, for its owner or the operator."""
        await self._call("forget", id=id, agent=agent or self._agent, request_id=new_token())

    async def forget_all(
        self,
        agent: str | None = None,
        *,
        origin: str | None = None,
        tag: str | None = None,
        space: str | None = None,
        path: str | None = None,
    ) -> int:
        """Erases the agent's facts that have an origin, a tag, or both. Returns how many.

        An origin is a place, a file or a folder. The operator, naming no agent, erases anyone's.
        `path` is the origin's absolute path, for mirrored folders that are cited alike.
        """
        asked: Members = {"agent": agent or self._agent, "origin": origin, "tag": tag, "path": path}
        count, more = 0, True
        while more:
            erased = await self._call("forget", space=space, request_id=new_token(), **asked)
            count, more = count + erased.forgotten, erased.more
        return count

    async def fact(self, id: str, agent: str | None = None) -> models.Fact:
        found = await self._call("get_fact", id=id, agent=agent or self._agent)
        return models.Fact.from_proto(found.fact)

    async def facts(
        self,
        agent: str | None = None,
        *,
        space: str | None = None,
        only_private: bool = False,
        origin: str | None = None,
        tag: str | None = None,
        path: str | None = None,
    ) -> AsyncIterator[models.Fact]:
        """Yields a space's facts, superseded ones too: shared facts in stored order, then
        private.
        """
        asked: Members = {
            "agent": agent or self._agent,
            "space": space,
            "only_private": only_private,
            "origin": origin,
            "tag": tag,
            "path": path,
        }
        cursor, more = "", True
        while more:
            page = await self._call("list_facts", limit=PAGE, cursor=cursor, **asked)
            for fact in page.facts:
                yield models.Fact.from_proto(fact)
            cursor, more = page.cursor, page.more

    async def spaces(self, agent: str | None = None) -> list[models.Space]:
        found = await self._call("list_spaces", agent=agent or self._agent)
        return models.ListSpacesResponse.from_proto(found).spaces

    async def embed_facts(self, progress: Callable[[int], object] | None = None) -> int:
        """Gives a vector to every fact that has none from the hub's model, and counts them.

        It is for the operator. `progress` is called with the number done in each step.
        """
        total, cursor, more = 0, "", True
        while more:
            step = await self._call("embed_facts", cursor=cursor)
            total, cursor, more = total + step.embedded, step.cursor, step.more
            if progress:
                progress(step.embedded)
        return total

    async def put_artifact(
        self, content: bytes | os.PathLike[str] | BinaryIO, agent: str | None = None
    ) -> str:
        """Stores bytes, the file at a `Path`, or an open binary file. Returns its `sha256:` ref."""
        if isinstance(content, str | io.TextIOBase):
            raise invalid("type", "an artifact is bytes, a Path or a binary file; encode any text")
        if isinstance(content, os.PathLike):
            with Path(content).open("rb") as opened:
                return await self.put_artifact(opened, agent)
        file = io.BytesIO(content) if isinstance(content, bytes | bytearray) else content
        if file.seekable():
            start = file.tell()
            if file.seek(0, os.SEEK_END) - start > MAX_ARTIFACT:
                raise too_large("the artifact", MAX_ARTIFACT)
            file.seek(start)
        return await self._upload(file, {"upload_id": new_token(), "agent": agent or self._agent})

    async def _upload(self, file: BinaryIO, named: Members) -> str:
        digest, offset, size = hashlib.sha256(), 0, CHUNK_BYTES
        unsent, ended = b"", False
        while True:
            while not ended and len(unsent) <= size:
                data = file.read(size)
                digest.update(data)
                unsent, ended = unsent + data, not data
            last = ended and len(unsent) <= size
            ref = ref_of(digest) if last else ""
            try:
                await self._call(
                    "write_chunk", offset=offset, data=unsent[:size], last=last, ref=ref, **named
                )
            except Refusal as refusal:
                if offset or refusal.rule != "size" or size <= MIN_CHUNK_BYTES:
                    raise
                size //= 2  # The hub's SOMA_MAX_BODY is lower than the default.
                continue
            if last:
                return ref
            unsent, offset = unsent[size:], offset + size

    async def stream_artifact(self, ref: str, agent: str | None = None) -> AsyncIterator[bytes]:
        """Yields an artifact in pieces. The last is yielded only if the whole matches `ref`."""
        digest, offset, size = hashlib.sha256(), 0, -1
        while offset != size:
            chunk = await self._call(
                "read_chunk", ref=ref, offset=offset, agent=agent or self._agent
            )
            data, size = chunk.data, chunk.size
            digest.update(data)
            offset += len(data)
            if (offset >= size or not data) and ref_of(digest) != ref:
                raise damaged(ref)
            yield data

    async def get_artifact(self, ref: str, agent: str | None = None) -> bytes:
        """Returns a whole artifact in memory. For a large one, use `save_artifact`."""
        return b"".join([data async for data in self.stream_artifact(ref, agent)])

    async def save_artifact(
        self, ref: str, path: str | os.PathLike[str], agent: str | None = None
    ) -> None:
        """Writes an artifact to a file, which appears or changes only once all of it is checked."""
        target = Path(path).resolve()
        if not target.parent.is_dir() or (Path(path).exists() and not target.is_file()):
            raise invalid(
                "type", f"{quoted(str(path))} is not a plain file in a folder that exists"
            )
        partial = target.with_name(f".{new_token()}.part")
        try:
            with partial.open("xb") as file:
                async for data in self.stream_artifact(ref, agent):
                    file.write(data)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
