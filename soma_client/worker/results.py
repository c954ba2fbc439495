"""Records a handler's result. One that cannot be a result becomes an artifact."""

import io
import os
from typing import Any, BinaryIO

from soma import jsontext, limits
from soma.metering import Usage
from soma.refusal import Code, Refusal
from soma_client.api import Api
from soma_client.worker.job import Job
from soma_client.worker.patience import patiently

PREVIEW_BYTES = 400


async def complete(hub: Api, job: Job[Any], result: Any, usage: Usage | None) -> None:
    if not isinstance(result, bytes | io.BufferedIOBase):
        spelt = jsontext.dumps(result, "result")
        try:
            if len(spelt) <= limits.MAX_BODY:
                await patiently(lambda: hub.complete(job.id, result, usage=usage))
                return
        except Refusal as refusal:
            if refusal.code is not Code.TOO_LARGE:
                raise
        only_text = isinstance(result, dict) and result.keys() == {"text"}
        result = (result["text"] if only_text and type(result["text"]) is str else spelt).encode()
    file: Any = io.BytesIO(result) if isinstance(result, bytes) else result
    with file:
        pointer = await patiently(lambda: _stored(hub, file))
    refs = [pointer["artifact"]]
    await patiently(lambda: hub.complete(job.id, pointer, usage=usage, artifacts=refs))


async def _stored(hub: Api, file: BinaryIO) -> dict[str, Any]:
    file.seek(0)
    preview = file.read(PREVIEW_BYTES).decode(errors="ignore")
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    return {"artifact": await hub.put_artifact(file), "size": size, "preview": preview}
