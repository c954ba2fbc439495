"""A plugin that takes sealing out of a hub, to measure its cost. It ruins the history."""

from typing import Any

from soma.work.record import Event, Record
from soma_server.service import catalog
from soma_server.service.engine import batch, sealing


def _plain_row(self: object, seq: int, at: float, record: Record, event: Event) -> tuple[Any, ...]:
    return (seq, record.seq, at, *event, b"", b"")


def components() -> dict[str, Any]:
    sealing.Sealer.row = _plain_row  # type: ignore[method-assign,assignment]
    vars(batch)["seal_tiles"] = lambda tx: None
    catalog.PERIODIC_TASKS[:] = [task for task in catalog.PERIODIC_TASKS if task.name != "history"]
    return {}
