"""A2A, in both directions. The SDK is an extra, and is loaded only when it is first needed."""

import importlib
import logging
import os
from types import ModuleType

from soma.extras import missing_extra
from soma.refusal import Code, Refusal


def load(name: str) -> ModuleType:
    """One of this package's modules that are built on the SDK."""
    # Its older tracing is deprecated, and costs every call a span that goes nowhere.
    os.environ.setdefault("OTEL_INSTRUMENTATION_A2A_SDK_ENABLED", "false")
    # It logs a traceback for each bad request, of which the caller is told anyway.
    logging.getLogger("a2a").setLevel(logging.CRITICAL)
    try:
        importlib.import_module("a2a")
    except ModuleNotFoundError:
        raise Refusal(Code.UNAVAILABLE, "extra", missing_extra("A2A", "a2a")) from None
    return importlib.import_module(f"{__name__}.{name}")
