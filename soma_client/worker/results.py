"""Records a handler's result. A result that is binary or too large becomes an artifact."""

import io
import os
from collections.abc import Awaitable, Callable
from typing import Any, BinaryIO

from soma import limits
from soma.memory.files import files_in, refs_of
from soma.refusal import Code, Refusal
from soma.wire import jsontext
from soma_client.api import Api
from soma_client.worker.job import Fail
from soma_client.worker.retries import retry_transient

PREVIEW_BYTES = 400


async def record(hub: Api, result: Any, complete: Callable[..., Awaitable[None]]) -> None:
    """Records a result by calling `complete` with its value and the refs of any artifacts.

    Raises `Fail` if the result was not stored. The failure is final if the result itself is at
    fault.
    """
    try:
        await _record(hub, result, complete)
    except Refusal as refusal:
        if refusal.code in (Code.LEASE_LOST, Code.WRONG_STATE):
            raise
        final = refusal.code in (Code.INVALID, Code.TOO_LARGE)
        raise Fail(f"its result was not recorded: {refusal}", final=final) from None
    except Exception as error:
        # The cause may be a closed file, or a value that cannot be compared.
        final = isinstance(error, ValueError) or not isinstance(error, OSError)
        raise Fail(f"its result was not recorded: {error!r}", final=final) from None


async def _record(hub: Api, result: Any, complete: Callable[..., Awaitable[None]]) -> None:
    if not isinstance(result, bytes | io.BufferedIOBase):
        spelt = jsontext.dumps(result, "result")
        try:
            if len(spelt) <= limits.MAX_BODY:
                await retry_transient(lambda: complete(result, refs_of(files_in(result)) or None))
                return
        except Refusal as refusal:
            if refusal.code is not Code.TOO_LARGE:
                raise
        only_text = isinstance(result, dict) and result.keys() == {"text"}
        result = (result["text"] if only_text and type(result["text"]) is str else spelt).encode()
    file: Any = io.BytesIO(result) if isinstance(result, bytes) else result
    with file:
        pointer = await retry_transient(lambda: _stored(hub, file))
    await retry_transient(lambda: complete(pointer, [pointer["artifact"]]))


async def _stored(hub: Api, file: BinaryIO) -> dict[str, Any]:
    file.seek(0)
    preview = file.read(PREVIEW_BYTES).decode(errors="ignore")
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    return {"artifact": await hub.put_artifact(file), "size": size, "preview": preview}
