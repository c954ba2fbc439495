"""The log of a hub: JSON lines, or plain ones on a terminal, with nothing that a caller sent.

Any exception's message, and any other library's, may quote a token or a task. So neither is
written: the log names the exception's type and the lines of code.
"""

import json
import logging
import os
import sys
import threading
import traceback
from datetime import UTC, datetime
from typing import Any

from soma.refusal import Refusal, invalid, quoted
from soma_server.settings import text
from soma_server.store.driver import StoreError

LEVELS = ("debug", "info", "warning", "error")

log = logging.getLogger("soma")


def _named(error: BaseException) -> str:
    """Describes an error for the log, using only text that the hub or the system wrote."""
    if isinstance(error, StoreError):
        return str(error)
    if isinstance(error, Refusal):
        return f"Refusal: {error.rule}"
    number = error.errno if isinstance(error, OSError) else None
    return type(error).__name__ + (f": {os.strerror(number)}" if isinstance(number, int) else "")


def _traceback(error: BaseException, seen: set[int]) -> list[str]:
    """Returns a traceback's lines without any messages. Causes come first, as in Python's own."""
    seen.add(id(error))
    causes = [error.__cause__ or error.__context__]
    if isinstance(error, BaseExceptionGroup):
        causes += error.exceptions
    lines = [line for e in causes if e and id(e) not in seen for line in _traceback(e, seen)]
    lines.append("Traceback (most recent call last):")
    for frame, line in traceback.walk_tb(error.__traceback__):
        lines.append(f'  File "{frame.f_code.co_filename}", line {line}, in {frame.f_code.co_name}')
    return [*lines, _named(error)]


def _message(record: logging.LogRecord) -> str:
    if record.name.partition(".")[0] != "soma":
        return f"reported at {record.pathname}, line {record.lineno}"
    if not record.args:
        return str(record.msg)
    return str(record.msg) % tuple(
        _named(each) if isinstance(each, BaseException) else each for each in record.args
    )


class Formatter(logging.Formatter):
    """Formats a log record. Pass further members as `extra={"fields": {...}}`."""

    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _message(record),
        }
        fields = getattr(record, "fields", {}) if record.name == "soma" else {}
        error = record.exc_info[1] if record.exc_info else None
        stack = _traceback(error, set()) if error else []
        if self._as_json:
            return json.dumps(entry | fields | ({"exception": "\n".join(stack)} if stack else {}))
        words = [*entry.values(), *(f"{name}={value!r}" for name, value in fields.items())]
        return "\n".join([" ".join(words), *stack])


def _uncaught(error: BaseException | None) -> None:
    log.error("an exception was not caught", exc_info=error)


def start() -> None:
    """Takes over all that this process would write to standard error through Python."""
    level = text(os.environ, "SOMA_LOG_LEVEL").lower() or "warning"
    if level not in LEVELS:
        raise invalid("setting", f"SOMA_LOG_LEVEL is {quoted(level)}; use {', '.join(LEVELS)}")
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(Formatter(as_json=not sys.stderr.isatty()))
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    # Otherwise a failure to log would print the record's arguments.
    logging.raiseExceptions = False
    log.setLevel(level.upper())
    sys.excepthook = lambda kind, error, stack: _uncaught(error)
    sys.unraisablehook = lambda told: _uncaught(told.exc_value)
    threading.excepthook = lambda told: _uncaught(told.exc_value)
